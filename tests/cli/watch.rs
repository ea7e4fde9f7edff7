//! `judge run --watch`.

use std::fs::{self, File};
use std::process::{Child, Command};

use rustix::process::Signal;

use crate::support::{JUDGE, SUM, Workspace, eventually, needs, signal, sum};

const WRONG: &str = "#!/bin/sh\necho 3\n";

struct Watching<'a> {
    workspace: &'a Workspace,
    judge: Child,
}

impl<'a> Watching<'a> {
    fn start(workspace: &'a Workspace, arguments: &str) -> Self {
        Self::spawn(workspace, workspace.command(&format!("run --watch {arguments}")))
    }

    fn spawn(workspace: &'a Workspace, mut command: Command) -> Self {
        let log = File::create(workspace.path(".log")).unwrap();
        let judge = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        Self { workspace, judge }
    }

    /// Waits until the newest run has finished and said `text`, and returns all that it said.
    #[track_caller]
    fn sees(&self, text: &str) -> String {
        let newest =
            || self.workspace.read(".log").rsplit("grading again").next().unwrap().to_owned();
        let mut said = String::new();
        eventually(text, || {
            said = newest();
            said.contains(text) && said.contains("watching for changes")
        });
        said
    }

    /// As editors do that write a copy and rename it.
    fn save(&self, path: &str, content: &str) {
        let draft = format!("{path}~");
        self.workspace.write(&draft, content);
        fs::rename(self.workspace.path(draft), self.workspace.path(path)).unwrap();
    }
}

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        if self.judge.try_wait().unwrap().is_none() {
            signal(&self.judge, Signal::TERM);
            self.judge.wait().unwrap();
        }
    }
}

#[test]
fn each_save_is_graded_until_it_is_interrupted() {
    let workspace = sum().submit("sum.sh", "#!/bin/sh\necho 0");
    let mut watching = Watching::start(&workspace, "submissions/sum.sh");
    watching.sees("wrong answer");
    watching.save("submissions/sum.sh", SUM);
    watching.sees("PASS");
    watching.save("submissions/sum.sh", "#!/bin/sh\nexit 7");
    watching.sees("FAIL");
    workspace.write("submissions/sum.sh", SUM);
    watching.sees("PASS");
    signal(&watching.judge, Signal::INT);
    assert_eq!(watching.judge.wait().unwrap().code(), Some(130));
}

#[test]
fn cases_settings_and_new_folders_are_watched_too() {
    let workspace = sum().submit("sum.sh", SUM).file("elsewhere/sum.sh", SUM);
    let watching = Watching::start(&workspace, "");
    watching.sees("PASS");
    watching.save("problems/sum/cases/1.out", "4");
    watching.sees("wrong answer");
    watching.save("judge.toml", "oops");
    watching.sees("judge.toml:1");
    watching.save("judge.toml", "[compare]\ntolerance = 0.5");
    watching.sees("PASS");
    fs::rename(workspace.path("elsewhere"), workspace.path("submissions/bob")).unwrap();
    watching.sees("2 of 2");
}

#[test]
fn a_part_in_another_folder_is_watched() {
    let workspace = (sum().file("sum/main.rs", "mod sea;\nfn main() { print!(\"{}\", sea::N) }"))
        .file("sum/sea/mod.rs", "pub const N: i32 = 4;");
    let watching = Watching::start(&workspace, "sum/main.rs");
    watching.sees("wrong answer");
    watching.save("sum/sea/mod.rs", "pub const N: i32 = 3;");
    watching.sees("PASS");
}

#[test]
fn the_last_failure_is_tried_first() {
    let workspace = sum().case("2", "2 2", "4").submit("a-sum.sh", SUM).submit("b-sum.sh", WRONG);
    let watching = Watching::start(&workspace, "");
    watching.sees("--case 2");
    // Now both cases fail, and the one that was being mended is still the one shown.
    watching.save("submissions/b-sum.sh", "#!/bin/sh\necho 77");
    let said = watching.sees("+ 77");
    assert!(said.contains("--case 2") && said.find("b-sum") < said.find("a-sum"), "{said}");
}

#[test]
fn a_save_cancels_the_run_in_progress() {
    // The sleep outlasts the test's patience, and the first line shows that the run is under way.
    let workspace = (sum().settings("[limits]\ntime = \"200s\"").submit("a-sum.sh", SUM))
        .submit("b-sum.sh", "#!/bin/sh\nsleep 300");
    let watching = Watching::start(&workspace, "");
    eventually("the run is under way", || workspace.read(".log").contains("PASS"));
    watching.save("submissions/b-sum.sh", SUM);
    watching.sees("2 of 2");
}

#[test]
fn a_folder_that_is_replaced_is_still_watched() {
    for given in ["submissions/me", "submissions/me/sum.sh"] {
        let workspace = sum().submit("me/sum.sh", SUM);
        let watching = Watching::start(&workspace, given);
        watching.sees("PASS");
        fs::remove_dir_all(workspace.path("submissions/me")).unwrap();
        watching.sees("does not exist");
        watching.save("submissions/me/sum.sh", "#!/bin/sh\necho 77");
        watching.sees("+ 77");
        watching.save("submissions/me/sum.sh", SUM);
        watching.sees("PASS");
    }
}

#[test]
fn the_target_of_a_link_is_watched() {
    let workspace = sum().file("elsewhere/a.sh", SUM);
    std::os::unix::fs::symlink("elsewhere/a.sh", workspace.path("sum.sh")).unwrap();
    let watching = Watching::start(&workspace, "sum.sh");
    watching.sees("PASS");
    watching.save("elsewhere/a.sh", "#!/bin/sh\necho 77");
    watching.sees("+ 77");
}

#[test]
fn a_checker_that_is_given_by_the_flag_is_watched() {
    let workspace = sum().submit("sum.sh", SUM).file("tools/check.sh", "#!/bin/sh\nexit 1");
    let watching = Watching::start(&workspace, "--checker tools/check.sh");
    watching.sees("wrong answer");
    watching.save("tools/check.sh", "#!/bin/sh\nexit 0");
    watching.sees("PASS");
}

#[test]
fn build_folders_are_not_watched() {
    let workspace = sum().submit("me/sum.sh", SUM);
    for package in 0..50 {
        workspace.write(format!("submissions/me/node_modules/{package}/index.js"), "");
    }
    let watching = Watching::start(&workspace, "");
    watching.sees("PASS");
    let watches = workspace.shell(&format!("cat /proc/{}/fdinfo/*", watching.judge.id())).stdout;
    assert!((1..20).contains(&watches.matches("inotify wd:").count()), "{watches}");
}

#[test]
fn a_save_is_noticed_where_there_are_no_events() {
    needs!("strace");
    let workspace = sum().submit("sum.sh", SUM);
    let mut command = workspace.start("strace");
    command.args([
        "-Dqqo/dev/null",
        "-einject=inotify_init1:error=ENOSYS",
        JUDGE,
        "run",
        "--watch",
    ]);
    let watching = Watching::spawn(&workspace, command);
    watching.sees("PASS");
    watching.save("submissions/sum.sh", "#!/bin/sh\necho 77");
    watching.sees("+ 77");
}

#[test]
fn a_terminal_is_cleared_for_each_new_run() {
    needs!("script");
    let workspace = sum().submit("sum.sh", SUM).env("TERM", "xterm");
    let mut command = workspace.start("script");
    command.args(["-qfec", &format!("exec '{JUDGE}' run --watch"), "/dev/null"]);
    let watching = Watching::spawn(&workspace, command);
    watching.sees("PASS");
    assert!(!workspace.read(".log").contains("\x1b[2J"));
    watching.save("submissions/sum.sh", "#!/bin/sh\necho 77");
    watching.sees("FAIL");
    assert!(workspace.read(".log").contains("\x1b[2J"));
}

#[test]
fn try_runs_again_when_the_solution_or_its_input_file_is_saved() {
    let workspace = sum().submit("sum.sh", SUM).file("inputs/a.txt", "20 1\n");
    let command = workspace.command("try submissions/sum.sh --input inputs/a.txt --watch");
    let watching = Watching::spawn(&workspace, command);
    watching.sees("21\n");
    watching.save("inputs/a.txt", "40 2\n");
    watching.sees("42\n");
    watching.save("submissions/sum.sh", "#!/bin/sh\nexit 9\n");
    watching.sees("exit code 9");
}

#[test]
fn try_keeps_piped_input_for_the_next_save() {
    let workspace = sum().submit("sum.sh", SUM).file(".input", "20 1\n");
    let mut command = workspace.command("try submissions/sum.sh --watch");
    command.stdin(File::open(workspace.path(".input")).unwrap());
    let watching = Watching::spawn(&workspace, command);
    watching.sees("21\n");
    watching.save("submissions/sum.sh", "#!/bin/sh\nread a b\necho $((a - b))\n");
    watching.sees("19\n");
}
