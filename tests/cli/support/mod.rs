//! A throw-away workspace, so that a test reads as a user's story.

mod both_ways;
#[cfg(unix)]
pub mod misbehave;
mod outcome;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

pub use outcome::Outcome;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// The values of JUDGE_RUNNER that differ on this system.
pub const RUNNERS: &[&str] =
    if cfg!(target_os = "linux") { &["auto", "portable"] } else { &["auto"] };

/// Python's name, which an installation on Windows gives no number.
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// A right solution of the problem `sum` that needs no toolchain.
pub const SUM: &str = "#!/bin/sh\nread a b\necho $((a + b))\n";

/// Right on the case of `sum()`, and on no other.
pub const ALWAYS_3: &str = "#!/bin/sh\necho 3\n";

/// A solution of `sum` that is wrong where the first number is one of these, such as `3|5`.
pub fn wrong_on(numbers: &str) -> String {
    format!("#!/bin/sh\nread a b\ncase $a in {numbers}) echo wrong;; *) echo $((a + b));; esac\n")
}

/// Leaves the test, saying so, unless the commands are installed. In CI they must be.
macro_rules! needs {
    ($($command:expr),+) => {
        if ![$($command),+].into_iter().all($crate::support::is_installed) {
            return;
        }
    };
}
pub(crate) use needs;

pub fn is_installed(command: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let file = format!("{command}{}", std::env::consts::EXE_SUFFIX);
    let found = std::env::split_paths(&path).any(|dir| dir.join(&file).is_file());
    found || skip(&format!("`{command}` is not installed"))
}

/// Always false.
pub fn skip(why: &str) -> bool {
    use std::io::Write;
    assert!(std::env::var_os("CI").is_none(), "{why}, and CI must not skip tests");
    // Straight to the terminal, since the harness hides what a passing test prints.
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr().write_all(format!("skipped {test}: {why}\n").as_bytes()).unwrap();
    false
}

pub struct Workspace {
    dir: TempDir,
    env: Vec<(String, String)>,
}

/// An empty folder: not even a judge.toml.
pub fn folder() -> Workspace {
    // Builds are keyed by content, so tests can share them.
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
    let dir = tempfile::tempdir_in(dunce::canonicalize(std::env::temp_dir()).unwrap()).unwrap();
    Workspace { dir, env: Vec::new() }.env("JUDGE_CACHE_DIR", cache.to_str().unwrap())
}

/// A workspace with no problem yet.
pub fn workspace() -> Workspace {
    folder().file("judge.toml", "")
}

/// A workspace whose problem `sum` has the one case `1`: `1 2` gives `3`.
pub fn sum() -> Workspace {
    workspace().case("1", "1 2\n", "3\n")
}

/// A workspace as `judge init` makes it.
pub fn bundled() -> Workspace {
    let workspace = folder();
    workspace.judge("init").exits(0);
    workspace
}

impl Workspace {
    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.dir.path().join(relative)
    }

    /// Writes a file and its folders. One that starts with `#!` is made executable.
    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, &content).unwrap();
        #[cfg(unix)]
        if content.as_ref().starts_with(b"#!") {
            self.chmod(path, 0o755);
        }
        self
    }

    #[cfg(unix)]
    pub fn chmod(&self, relative: impl AsRef<Path>, mode: u32) {
        use std::os::unix::fs::PermissionsExt;
        fs::set_permissions(self.path(relative), fs::Permissions::from_mode(mode)).unwrap();
    }

    pub fn read(&self, relative: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn has(&self, relative: impl AsRef<Path>) -> bool {
        self.path(relative).exists()
    }

    pub fn file(self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Self {
        self.write(relative, content);
        self
    }

    /// A case of the problem `sum`.
    pub fn case(self, name: &str, input: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> Self {
        let path = |extension| format!("problems/sum/cases/{name}.{extension}");
        self.file(path("in"), input).file(path("out"), output)
    }

    /// The problem.toml of the problem `sum`.
    pub fn settings(self, toml: impl AsRef<[u8]>) -> Self {
        self.file("problems/sum/problem.toml", toml)
    }

    pub fn submit(self, name: &str, source: impl AsRef<[u8]>) -> Self {
        self.file(format!("submissions/{name}"), source)
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn on(self, runner: &str) -> Self {
        println!("JUDGE_RUNNER={runner}");
        self.env("JUDGE_RUNNER", runner)
    }

    /// A cache that no other test has used.
    pub fn own_cache(self) -> Self {
        let cache = self.path(".cache");
        self.env("JUDGE_CACHE_DIR", cache.to_str().unwrap())
    }

    /// `program`, set to start in this workspace with its environment.
    pub fn start(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.dir.path()).env_remove("GITHUB_ACTIONS").env_remove("NO_COLOR");
        command.envs(self.env.iter().cloned());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `judge` with arguments as they would be typed in a shell.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.start(JUDGE);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn judge(&self, arguments: &str) -> Outcome {
        let outcome = Outcome::from(self.command(arguments).output().unwrap());
        if cfg!(target_os = "linux") && arguments.starts_with("run") {
            both_ways::require_agreement(self, &outcome);
        }
        outcome
    }

    /// `judge run --json`, whose outcome has both the text and the verdicts.
    pub fn run_with(&self, arguments: &str) -> Outcome {
        self.judge(&format!("run --json {arguments}"))
    }

    pub fn run(&self) -> Outcome {
        self.run_with("")
    }

    /// `judge` on a terminal of 80 columns, as a person runs it. Needs `script`.
    pub fn on_terminal(&self, arguments: &str) -> Outcome {
        let typed = format!("stty cols 80 rows 24; '{JUDGE}' {arguments} --color never");
        let mut command = self.start("script");
        command.args(["-qec", &typed, "/dev/null"]).env("TERM", "xterm").env_remove("CI");
        Outcome::from(command.envs(self.env.iter().cloned()).output().unwrap())
    }

    /// A shell command in which `judge` is the program under test.
    pub fn shell(&self, script: &str) -> Outcome {
        let script = format!("judge() {{ '{JUDGE}' \"$@\"; }}\n{script}");
        Outcome::from(self.start("sh").args(["-c", &script]).output().unwrap())
    }
}

/// Waits for something that must happen, with enough patience for a busy machine.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[cfg(unix)]
pub fn signal(child: &std::process::Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

/// For a property test that runs the judge: a few inputs, and the same on every run.
pub fn seeded(cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(19236);
    Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 50, ..Config::default() }
}
