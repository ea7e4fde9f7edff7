//! The flags that several commands take.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use crate::config::{CompareSettings, FileSettings, LimitSettings};
use crate::error::{Error, Result};
use crate::model::{NamedFiles, Protocol, SandboxMode, units};
use crate::problem::Overrides;
use crate::{files, library, text};

#[derive(Args, Clone, Default)]
pub struct LibraryArgs {
    /// Also take problems from this folder, git URL or URL#REV; repeatable
    #[arg(long, value_name = "PATH_OR_URL")]
    pub library: Vec<String>,
}

#[derive(Args, Default)]
pub struct JudgingArgs {
    /// A problem's name, alias, folder or zip [default: as each path says]
    #[arg(short, long)]
    pub problem: Option<String>,
    /// Grade any program that names no problem on the examples beside it
    #[arg(long)]
    pub examples: bool,
    #[command(flatten)]
    pub libraries: LibraryArgs,
    /// Prefer this language where several could apply, such as pypy
    #[arg(short, long)]
    pub language: Option<String>,
    /// Build with sanitizers, checks and warnings, under wider limits
    #[arg(long)]
    pub debug: bool,
    #[command(flatten)]
    pub limits: LimitArgs,
    /// Judge outputs with this program
    #[arg(long, value_name = "FILE", conflicts_with = "tolerance")]
    pub checker: Option<PathBuf>,
    /// How the checker is called: testlib or kattis [default: testlib]
    #[arg(long, requires = "checker", hide_possible_values = true)]
    pub protocol: Option<Protocol>,
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "E", value_parser = tolerance)]
    pub tolerance: Option<f64>,
    /// Put each input in this file too, for a solution that opens it
    #[arg(long, value_name = "NAME", value_parser = file_name)]
    pub input_file: Option<String>,
    /// Judge this file, and not standard output
    #[arg(long, value_name = "NAME", value_parser = file_name)]
    pub output_file: Option<String>,
}

#[derive(Args, Clone, Default)]
pub struct LimitArgs {
    /// CPU time for each case, such as 2s or 500ms, before allowances
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    pub time_limit: Option<Duration>,
    /// Peak memory, such as 256MiB, before allowances
    #[arg(long, value_name = "SIZE", value_parser = memory_limit)]
    pub memory_limit: Option<u64>,
}

#[derive(Args, Default)]
pub struct MachineArgs {
    /// How many programs run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Isolation: auto, require (in full, or exit 2) or off
    // A list of values that have their own help would put all of `--help` in clap's long layout.
    #[arg(long, value_name = "MODE", default_value = "auto", hide_possible_values = true)]
    pub sandbox: SandboxMode,
}

#[derive(Args)]
pub struct HuntArgs {
    /// Repeat the hunt that had this seed
    #[arg(long)]
    pub seed: Option<u64>,
    /// Keep a spec's counts, or a generator's size, at N or less
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub max_size: Option<u64>,
    /// Start a process for each input, and keep no runtime started
    #[arg(long)]
    pub fresh: bool,
}

impl HuntArgs {
    /// Without `--seed`, each call draws a new one.
    pub fn draw_seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000)
    }

    /// The flags that repeat the hunt with this seed.
    pub fn repeated(&self, seed: u64) -> String {
        let flags = [
            ("max-size", self.max_size.map(|size| size.to_string())),
            ("seed", Some(seed.to_string())),
        ];
        let fresh = if self.fresh { " --fresh" } else { "" };
        format!("{fresh}{}", typed(flags.into_iter()))
    }
}

impl LimitArgs {
    pub fn overrides(&self) -> Overrides {
        let limits = LimitSettings {
            time: self.time_limit,
            memory: self.memory_limit,
            ..LimitSettings::default()
        };
        Overrides { limits, ..Overrides::default() }
    }
}

impl JudgingArgs {
    pub fn overrides(&self) -> Result<Overrides> {
        let compare = CompareSettings {
            checker: existing("checker", self.checker.as_deref())?,
            protocol: self.protocol,
            tolerance: self.tolerance,
            ..CompareSettings::default()
        };
        let files =
            FileSettings { input: self.input_file.clone(), output: self.output_file.clone() };
        Ok(Overrides { compare, files, ..self.limits.overrides() })
    }

    /// The flags that can change a verdict, as they would be typed again.
    pub fn repeated(&self, machine: &MachineArgs) -> String {
        let flags = [
            ("problem", self.problem.clone()),
            ("language", self.language.clone()),
            ("time-limit", self.limits.time_limit.map(typed_time)),
            (
                "memory-limit",
                self.limits
                    .memory_limit
                    .map(|bytes| format!("{}MiB", bytes as f64 / units::MIB as f64)),
            ),
            ("checker", self.checker.as_deref().map(files::slashed)),
            ("protocol", self.protocol.map(|protocol| format!("{protocol:?}").to_lowercase())),
            ("tolerance", self.tolerance.map(|bound| format!("{bound:e}"))),
            ("input-file", self.input_file.clone()),
            ("output-file", self.output_file.clone()),
            ("sandbox", (machine.sandbox == SandboxMode::Off).then(|| "off".to_owned())),
        ];
        let examples = if self.examples { " --examples" } else { "" };
        let debug = if self.debug { " --debug" } else { "" };
        let libraries = self.libraries.library.iter();
        let libraries = libraries.map(|place| ("library", Some(library::without_password(place))));
        format!("{examples}{debug}{}", typed(flags.into_iter().chain(libraries)))
    }
}

/// The flags that have a value, each after a space.
pub(super) fn typed<'a>(flags: impl Iterator<Item = (&'a str, Option<String>)>) -> String {
    flags
        .filter_map(|(name, value)| Some(format!(" --{name} {}", text::shell_word(&value?))))
        .collect()
}

pub(super) fn typed_time(time: Duration) -> String {
    format!("{}ms", units::millis(time))
}

/// The absolute path of the program with this `role`, if a flag names one.
pub(super) fn existing(role: &str, path: Option<&Path>) -> Result<Option<PathBuf>> {
    match path.map(files::absolute) {
        Some(path) if !path.exists() => {
            Err(Error::new(format!("the {role} {} does not exist", files::shown(&path)))
                .help("check the path"))
        }
        path => Ok(path),
    }
}

pub(super) fn time_limit(text: &str) -> Result<Duration, String> {
    units::parse_time_limit(text).map_err(for_clap)
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.trim_end_matches('s').parse().unwrap_or(f64::NAN);
    Duration::try_from_secs_f64(number).map_err(|_| "write a number of seconds, such as 30")
}

fn memory_limit(text: &str) -> Result<u64, String> {
    units::parse_memory_limit(text).map_err(for_clap)
}

fn tolerance(text: &str) -> Result<f64, String> {
    units::check_tolerance(text.parse().unwrap_or(f64::NAN)).map_err(for_clap)
}

fn file_name(text: &str) -> Result<String, String> {
    NamedFiles::plain_name(text).map_err(for_clap)
}

/// clap names the flag and the value just before these words.
pub(super) fn for_clap(error: Error) -> String {
    error.about("it").to_string()
}
