//! The flags of `judge stress`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::shared::{
    HuntArgs, JudgingArgs, MachineArgs, existing, seconds, time_limit, typed, typed_time,
};
use crate::error::{Error, Result};
use crate::files;
use crate::problem::LooseFiles;
use crate::stress::{Goal, HuntOptions};

const USUAL_HUNT: Duration = Duration::from_secs(10);
const HUNT: &str = "The hunt";

#[derive(Args)]
pub struct StressArgs {
    /// The solution
    pub file: PathBuf,
    /// Taken only to say which flags they need.
    #[arg(hide = true)]
    strays: Vec<PathBuf>,
    #[command(flatten)]
    pub judging: JudgingArgs,
    /// Print JSON, and move the text for people to standard error
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub machine: MachineArgs,
    /// Take the answers from this program, such as a brute force
    #[arg(long, value_name = "FILE", help_heading = HUNT)]
    pub reference: Option<PathBuf>,
    /// Generate, validate and shrink inputs by this input spec
    #[arg(long, value_name = "FILE", help_heading = HUNT)]
    pub spec: Option<PathBuf>,
    /// Take inputs from this program; its first argument is a seed
    #[arg(long, value_name = "FILE", help_heading = HUNT)]
    pub generator: Option<PathBuf>,
    /// Check the inputs with this program
    #[arg(long, value_name = "FILE", help_heading = HUNT)]
    pub validator: Option<PathBuf>,
    /// Search for the input that takes longest, and compare nothing
    #[arg(long, conflicts_with = "case", help_heading = HUNT)]
    pub slowest: bool,
    /// The reference's CPU time; past it, inputs are kept smaller
    #[arg(long, value_name = "TIME", value_parser = time_limit, help_heading = HUNT)]
    pub reference_time_limit: Option<Duration>,
    /// Only shrink this case: a name, a folder of cases or a glob
    #[arg(
        long,
        value_name = "GLOB",
        allow_hyphen_values = true,
        conflicts_with_all = ["runs", "seconds"],
        help_heading = HUNT
    )]
    pub case: Vec<String>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", help_heading = HUNT)]
    pub runs: Option<NonZeroUsize>,
    /// Stop after this long [default: 10, unless --runs is given]
    #[arg(long, value_name = "S", value_parser = seconds, help_heading = HUNT)]
    pub seconds: Option<Duration>,
    #[command(flatten, next_help_heading = HUNT)]
    pub hunt: HuntArgs,
    /// The time for shrinking a failure; 0 for none
    #[arg(long, value_name = "S", default_value = "20", value_parser = seconds, help_heading = HUNT)]
    pub shrink_seconds: Duration,
    /// Add the input to the problem's cases, or else to this folder
    #[arg(long, help_heading = HUNT)]
    pub save: bool,
}

impl StressArgs {
    pub fn loose_files(&self) -> Result<LooseFiles> {
        if let Some(stray) = self.strays.first() {
            let error =
                Error::new(format!("{} is a second file, and has no flag", files::slashed(stray)));
            return Err(error.help("give a brute force as --reference FILE, and the inputs by --spec FILE or --generator FILE"));
        }
        Ok(LooseFiles {
            reference: existing("reference", self.reference.as_deref())?,
            generator: existing("generator", self.generator.as_deref())?,
            validator: existing("validator", self.validator.as_deref())?,
            spec: existing("spec", self.spec.as_deref())?,
        })
    }

    /// Without `--seed`, each call draws a new one.
    pub fn hunt_options(&self) -> HuntOptions {
        HuntOptions {
            goal: match (self.slowest, self.case.is_empty()) {
                (true, _) => Goal::Slowest,
                (false, true) => Goal::Failure,
                (false, false) => Goal::FailedCase,
            },
            seed: self.hunt.draw_seed(),
            runs: self.runs.map(usize::from),
            time: self
                .seconds
                .or((self.runs.is_none() && self.case.is_empty()).then_some(USUAL_HUNT)),
            shrink_time: self.shrink_seconds,
            max_size: self.hunt.max_size,
            reference_time: self.reference_time_limit,
            has_loose_reference: self.reference.is_some(),
            has_loose_generator: self.generator.is_some(),
            is_saving: self.save,
        }
    }

    /// The flags that repeat the hunt with this seed.
    pub fn repeated(&self, seed: u64) -> String {
        let path = |path: &Option<PathBuf>| path.as_deref().map(files::slashed);
        let files = [
            ("reference", path(&self.reference)),
            ("spec", path(&self.spec)),
            ("generator", path(&self.generator)),
            ("validator", path(&self.validator)),
            ("reference-time-limit", self.reference_time_limit.map(typed_time)),
        ];
        let cases = self.case.iter().map(|case| ("case", Some(case.clone())));
        let bounds = [
            ("runs", self.runs.map(|runs| runs.to_string())),
            ("seconds", self.seconds.map(|time| time.as_secs_f64().to_string())),
        ];
        self.judging.repeated(&self.machine)
            + &typed(files.into_iter())
            + &self.hunt.repeated(seed)
            + &typed(cases.chain(bounds))
    }
}
