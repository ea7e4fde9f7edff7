//! A scratch workspace, and a race between several ways to do the same work.

use std::cell::RefCell;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

pub const SUM: &str = r#"#include <stdio.h>
int main(void) { long a, b; if (scanf("%ld %ld", &a, &b) == 2) printf("%ld\n", a + b); }"#;

pub struct Bench(TempDir);

/// A name, and the work to time. The work panics on a wrong verdict.
pub type Runner<'a> = (&'a str, Box<dyn Fn() + 'a>);

impl Bench {
    pub fn new() -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        bench.write("judge.toml", "");
        // Without a fresh note of its own version, oj looks online for a newer one.
        let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
        let note = serde_json::json!({ "time": now, "version": "0" });
        let notes =
            serde_json::json!({ "online-judge-tools": note, "online-judge-api-client": note });
        bench.write("cache/online-judge-tools/pypi.json", notes.to_string());
        bench
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Cases of adding two numbers. Returns the paths of the inputs.
    pub fn sums(&self, problem: &str, count: usize) -> Vec<PathBuf> {
        let write = |case| {
            let stem = format!("problems/{problem}/cases/{case}");
            self.write(&format!("{stem}.in"), format!("{case} 7\n"));
            self.write(&format!("{stem}.out"), format!("{}\n", case + 7));
            self.path(&format!("{stem}.in"))
        };
        (0..count).map(write).collect()
    }

    pub fn compile(&self, name: &str, source: &str) -> PathBuf {
        self.write(&format!("{name}.c"), source);
        self.succeeds(&format!("cc -O2 {name}.c -o {name}"));
        self.path(name)
    }

    /// Cargo's own variables would slow every start of a dynamic program, so they are left out.
    pub fn start(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        let kept = ["PATH", "HOME", "RUSTUP_HOME", "CARGO_HOME"]
            .map(|name| (name, std::env::var_os(name)));
        command.env_clear().envs(kept.into_iter().filter_map(|(name, value)| Some((name, value?))));
        command.env("XDG_CACHE_HOME", self.path("cache")).env("XDG_BIN_HOME", self.path("helpers"));
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    /// Runs a command line in which `judge` is ours, and returns its standard output.
    #[track_caller]
    pub fn exits(&self, code: i32, line: &str) -> String {
        let words = shlex::split(line).unwrap();
        let mut words = words.iter().map(|word| if word == "judge" { JUDGE } else { word });
        let program = words.next().unwrap();
        let output =
            self.start(installed(program).unwrap_or(program.into())).args(words).output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout).into_owned();
        assert_eq!(
            output.status.code(),
            Some(code),
            "{line}\n{text}{}",
            String::from_utf8_lossy(&output.stderr)
        );
        text
    }

    #[track_caller]
    pub fn succeeds(&self, line: &str) -> String {
        self.exits(0, line)
    }

    pub fn runner<'a>(
        &'a self,
        name: &'a str,
        code: i32,
        line: impl Into<String>,
        must_say: impl Into<String>,
    ) -> Runner<'a> {
        let (line, must_say) = (line.into(), must_say.into());
        let work = move || {
            let said = self.exits(code, &line);
            assert!(said.contains(&must_say), "{line} did not say {must_say:?}:\n{said}");
        };
        (name, Box::new(work))
    }

    /// The peak memory of a command in MiB, by GNU time.
    pub fn peak_mib(&self, code: i32, line: &str) -> f64 {
        self.exits(code, &format!("time -q -f %M -o peak {line}"));
        fs::read_to_string(self.path("peak")).unwrap().trim().parse::<f64>().unwrap() / 1024.0
    }

    /// The peak of the `judge` process alone, where GNU time would give that of a larger solution.
    pub fn own_peak_mib(&self, line: &str) -> f64 {
        let mut command = self.start(JUDGE);
        let mut judge =
            command.args(line.split(' ').skip(1)).stdout(Stdio::null()).spawn().unwrap();
        let mut peak = 0.0;
        while judge.try_wait().unwrap().is_none() {
            let status =
                fs::read_to_string(format!("/proc/{}/status", judge.id())).unwrap_or_default();
            let figure =
                status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
            peak = figure.map_or(peak, |kibibytes| kibibytes.trim().parse().unwrap());
            std::thread::sleep(Duration::from_millis(1));
        }
        assert!(judge.wait().unwrap().success(), "{line}");
        peak / 1024.0
    }
}

pub fn installed(program: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|dir| dir.join(program))
        .find(|path| path.is_file())
}

/// The floor for one process: `posix_spawn` and wait, with nothing read or compared.
pub fn spawn_bare(command: &mut Command, input: &Path) {
    assert!(
        command.stdin(File::open(input).unwrap()).stdout(Stdio::null()).status().unwrap().success()
    );
}

/// Shares `items` out among `jobs` threads.
pub fn in_parallel<T: Sync>(jobs: usize, items: &[T], work: impl Fn(&[T]) + Sync) {
    std::thread::scope(|scope| {
        for share in items.chunks(items.len().div_ceil(jobs)) {
            scope.spawn(|| work(share));
        }
    });
}

/// Times the runners in turn after a round to warm up, and prints each median over the first's.
pub fn race(title: &str, rounds: usize, runners: Vec<Runner>) {
    let times: Vec<RefCell<Vec<Duration>>> = runners.iter().map(|_| RefCell::default()).collect();
    for round in 0..=rounds {
        for ((_, work), times) in runners.iter().zip(&times) {
            let started = Instant::now();
            work();
            times.borrow_mut().extend((round > 0).then(|| started.elapsed()));
        }
    }
    let median = |times: RefCell<Vec<Duration>>| {
        let mut times = times.into_inner();
        times.sort();
        times[times.len() / 2].as_secs_f64()
    };
    let medians: Vec<_> = times.into_iter().map(median).collect();
    println!("\n{title} (median of {rounds})");
    for ((name, _), median) in runners.iter().zip(&medians) {
        println!("  {name:<34} {:>10.2} ms {:>7.2}×", median * 1000.0, median / medians[0]);
    }
}

/// The runner, if the grader that it is named for is on PATH.
pub fn peer(runner: Runner) -> Option<Runner> {
    let found = installed(runner.0).is_some();
    if !found {
        println!("({} is not installed; docs/benchmark.md says how to get it)", runner.0);
    }
    found.then_some(runner)
}
