//! The command line.

mod class;
mod overview;
mod shared;
mod strengthen;
mod stress;

use std::path::PathBuf;

use clap::{Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::error::Result;
use crate::grade::{Reuse, Stop};
use crate::model::Shard;
use crate::problem::save;
pub use class::ClassArgs;
use shared::for_clap;
pub use shared::{JudgingArgs, LibraryArgs, LimitArgs, MachineArgs};
pub use strengthen::StrengthenArgs;
pub use stress::StressArgs;

/// An online-judge style grader for solutions on your own machine and in CI
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  judge init practice
  cd practice
  judge run submissions/example

Exit codes: 0 passed, 1 failed, 2 the judge could not do its job, 130 or 143 interrupted."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Start in DIR instead of the current folder
    #[arg(short = 'C', global = true, value_name = "DIR", help_heading = "Everywhere")]
    pub start: Option<PathBuf>,
    /// Colour: auto (which obeys NO_COLOR), always or never
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        hide_possible_values = true,
        help_heading = "Everywhere"
    )]
    pub color: ColorChoice,
    /// List every case with its standard error, and every program passed over
    #[arg(short, long, global = true, overrides_with = "quiet", help_heading = "Everywhere")]
    pub verbose: bool,
    /// Show only failures, without their details, and the summary
    #[arg(short, long, global = true, help_heading = "Everywhere")]
    pub quiet: bool,
}

// `judge --help` lists them in this order, under the headings of `overview`.
#[derive(Subcommand)]
pub enum Command {
    /// Grade files or folders
    #[command(after_help = "\
Examples:
  judge run submissions/example
  judge run shark.py --problem teen-shark --case 'edge/*'
  judge run ~/leetcode --examples
  judge run main.cpp --problem test/ --tolerance 1e-6
  judge run ~/algorithms --library https://github.com/testcase-ac/testcase-ac --skip-unmatched
  judge run --sandbox require --report results.xml
  judge run download.zip --roster grades.csv --gradebook marks.csv --feedback feedback/")]
    Run(RunArgs),
    /// Merge and render saved results
    #[command(after_help = "Example:\n  judge report shard-*.json --report class.html")]
    Report {
        /// Reports written by `judge run --report NAME.json`
        #[arg(required = true, value_name = "JSON")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        output: OutputArgs,
    },
    /// List the problems, or search them
    #[command(
        after_help = "Examples:\n  judge -C practice list\n  judge list 14502 --library ../testcase-ac"
    )]
    List {
        /// List only those whose number, name or title has all of these
        #[arg(value_name = "WORD")]
        words: Vec<String>,
        #[command(flatten)]
        libraries: LibraryArgs,
    },
    /// Print a problem's statement, limits, samples and link
    #[command(after_help = "Examples:\n  judge show teen-shark\n  judge show 15683 --lang ko")]
    Show(ShowArgs),
    /// Run a solution on an input of your own, beside any reference
    #[command(after_help = "\
Examples:
  judge try main.cpp
  echo '1 2' | judge try sum.py --save edge/small
  judge try shark.cpp --problem teen-shark --case sample/2 --debug
  judge try main.cpp --input input.txt --watch")]
    Try(TryArgs),
    /// Name a solution's mistake, and show how the answer comes about
    #[command(after_help = "Example:\n  judge explain submissions/mistakes/teen-shark.rs")]
    Explain(ExplainArgs),
    /// Find a small input on which a solution and the reference disagree
    #[command(after_help = "\
Examples:
  judge stress submissions/mistakes/surveillance.rs
  judge stress shark.py --problem teen-shark --seconds 60 --save
  judge stress fast.cpp --reference brute.py --spec input.spec
  judge stress fast.cpp --generator gen.py --slowest

An input spec has a line for each line of input:
  n in 1..100000
  a[n] in -10^9..10^9")]
    Stress(StressArgs),
    /// Start a problem, or print a file to start a solution from
    #[command(after_help = "\
Examples:
  judge new two-sum
  judge new lab --from boj/14502
  judge new --solution moving-carts --language python > moving-carts.py")]
    New(NewArgs),
    /// Make problems from a README, a cph file or Competitive Companion
    #[command(after_help = "\
Examples:
  judge import 0001-two-sum/README.md --language java
  judge import --listen --language cpp")]
    Import(ImportArgs),
    /// Rebuild generated inputs and expected outputs
    #[command(after_help = "Examples:\n  judge regen surveillance\n  judge regen --check")]
    Regen {
        #[command(flatten)]
        problems: ProblemsArgs,
        /// Write nothing, and exit 1 if anything is stale or missing
        #[arg(long)]
        check: bool,
    },
    /// Check that problems' inputs, outputs and solutions are sound
    #[command(after_help = "Examples:\n  judge check\n  judge check ../contest/hello")]
    Check {
        #[command(flatten)]
        problems: ProblemsArgs,
        /// Print JSON, and move the text for people to standard error
        #[arg(long)]
        json: bool,
    },
    /// Find mistakes that the cases miss, and inputs that catch them
    #[command(after_help = "\
Examples:
  judge strengthen surveillance
  judge strengthen moving-carts submissions --seconds 120 --save")]
    Strengthen(StrengthenArgs),
    /// Start a workspace with the bundled problems and examples
    #[command(after_help = "Example:\n  judge init practice")]
    Init {
        /// Where to put it; nothing there is overwritten
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// Show the libraries of problems, or update their clones
    #[command(
        after_help = "Example:\n  judge libraries --update --library https://github.com/testcase-ac/testcase-ac"
    )]
    Libraries {
        /// Fetch what is new; a library that is pinned to a commit stays there
        #[arg(long)]
        update: bool,
        #[command(flatten)]
        libraries: LibraryArgs,
    },
    /// Show the protections and toolchains of this machine
    #[command(after_help = "Example:\n  judge doctor")]
    Doctor,
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  judge completions bash > ~/.local/share/bash-completion/completions/judge"
    )]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct NewArgs {
    /// The name of the new problem
    #[arg(required_unless_present = "solution", conflicts_with = "solution")]
    pub name: Option<String>,
    /// Make it an editable copy of this problem of a library
    #[arg(long, value_name = "PROBLEM", conflicts_with_all = ["solution", "language"])]
    pub from: Option<String>,
    /// Print a starting file for this problem
    #[arg(long, value_name = "PROBLEM")]
    pub solution: Option<String>,
    /// The language of the solution, or of the new problem's reference
    #[arg(short, long, default_value = "rust")]
    pub language: String,
    #[command(flatten)]
    pub libraries: LibraryArgs,
}

#[derive(Args)]
pub struct ImportArgs {
    /// READMEs, .prob or JSON files, solutions or folders [default: JSON on standard input]
    #[arg(value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    /// Receive problems and contests from the browser extension Competitive Companion
    #[arg(long, conflicts_with = "paths")]
    pub listen: bool,
    /// Listen on this port [default: the first free one that the extension sends to]
    #[arg(long, requires = "listen")]
    pub port: Option<u16>,
    /// Also start a solution in this language, in submissions/
    #[arg(short, long)]
    pub language: Option<String>,
}

#[derive(Args)]
pub struct RunArgs {
    /// Source files, executables, folders or zips [default: the workspace's submissions]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub judging: JudgingArgs,
    /// Run only these cases: a name, a folder of cases or a glob; repeatable
    #[arg(long, value_name = "GLOB", allow_hyphen_values = true)]
    pub case: Vec<String>,
    /// Skip a submission's cases after its first failure
    #[arg(long, conflicts_with = "all")]
    pub fail_fast: bool,
    /// Run the cases after a time limit failure too
    #[arg(long)]
    pub all: bool,
    /// Grade again whenever a file is saved
    #[arg(long, conflicts_with = "shard")]
    pub watch: bool,
    /// Skip submissions for which nothing changed since their last grading
    #[arg(long)]
    pub reuse: bool,
    /// Grade share K of N, counted from 1; `judge report` merges the shares
    #[arg(long, value_name = "K/N", conflicts_with_all = ["gradebook", "feedback", "gradescope"])]
    pub shard: Option<Shard>,
    /// List programs that match no problem, but do not fail for them
    #[arg(long)]
    pub skip_unmatched: bool,
    #[command(flatten)]
    pub machine: MachineArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    /// The problems that count, such as a,b [default: the workspace's]
    #[arg(
        long,
        value_name = "PROBLEMS",
        value_delimiter = ',',
        conflicts_with = "problem",
        help_heading = "A class"
    )]
    pub set: Vec<String>,
    /// What everyone was given: its folder, or a file's name; repeatable
    #[arg(long, value_name = "DIR_OR_GLOB", help_heading = "A class")]
    pub starter: Vec<String>,
}

#[derive(Args)]
pub struct TryArgs {
    /// The solution
    pub file: PathBuf,
    /// Read the input from this file [default: standard input]
    #[arg(short, long, value_name = "FILE", conflicts_with = "case")]
    pub input: Option<PathBuf>,
    /// Take the input and the answer of this case of the problem
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, conflicts_with = "save")]
    pub case: Option<String>,
    /// Keep the input, with the reference's answer, as a case of this name
    #[arg(long, value_name = "NAME", value_parser = case_name)]
    pub save: Option<String>,
    /// Run again whenever a file is saved
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub judging: JudgingArgs,
    #[command(flatten)]
    pub machine: MachineArgs,
}

#[derive(Args)]
pub struct ExplainArgs {
    /// The solution
    pub file: PathBuf,
    #[command(flatten)]
    pub judging: JudgingArgs,
    /// Use only these cases: a name, a folder of cases or a glob; repeatable
    #[arg(long, value_name = "GLOB", allow_hyphen_values = true)]
    pub case: Vec<String>,
    /// Print JSON, and move the text for people to standard error
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub machine: MachineArgs,
}

#[derive(Args)]
pub struct ShowArgs {
    /// A problem's name, alias or folder, or a solution whose path names it
    pub problem: String,
    /// The statement's language, such as ko or en [default: that of the locale, if it has one]
    #[arg(long, value_name = "CODE")]
    pub lang: Option<String>,
    #[command(flatten)]
    pub libraries: LibraryArgs,
}

#[derive(Args)]
pub struct ProblemsArgs {
    /// Names, aliases or folders [default: every problem]
    #[arg(value_name = "PROBLEM")]
    pub names: Vec<String>,
    /// The same, as `run` takes it
    #[arg(short, long, value_name = "PROBLEM")]
    pub problem: Vec<String>,
    #[command(flatten)]
    pub libraries: LibraryArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
    #[command(flatten)]
    pub machine: MachineArgs,
}

#[derive(Args)]
pub struct OutputArgs {
    /// Print JSON, and move the text for people to standard error
    #[arg(long)]
    pub json: bool,
    /// Write a report: .json, .xml (JUnit), .html, .csv or .md; repeatable
    #[arg(long, value_name = "FILE")]
    pub report: Vec<PathBuf>,
    #[command(flatten)]
    pub class: ClassArgs,
}

impl Cli {
    pub fn read() -> Result<Self, clap::Error> {
        let mut matches = overview::with_headings(Self::command()).try_get_matches()?;
        Self::from_arg_matches_mut(&mut matches)
    }
}

impl Command {
    /// Whether standard output is kept for JSON, or for a program's output.
    pub fn keeps_stdout(&self) -> bool {
        match self {
            Self::Run(RunArgs { output, .. }) | Self::Report { output, .. } => output.json,
            Self::Stress(stress) => stress.json,
            Self::Strengthen(strengthen) => strengthen.json,
            Self::Explain(explain) => explain.json,
            Self::Check { json, .. } => *json,
            Self::Try(_) => true,
            _ => false,
        }
    }
}

impl RunArgs {
    /// Results are recorded even without `--reuse`, so that it can resume an interrupted run.
    pub fn reuse(&self) -> Reuse {
        if self.reuse {
            Reuse::Yes
        } else if self.watch {
            Reuse::No
        } else {
            Reuse::Record
        }
    }

    pub fn stop(&self) -> Stop {
        if self.fail_fast {
            Stop::AtFailure
        } else if self.all {
            Stop::Never
        } else {
            Stop::AtTimeout
        }
    }
}

fn case_name(text: &str) -> Result<String, String> {
    save::case_name(text).map_err(for_clap)
}
