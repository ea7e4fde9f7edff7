//! Libraries that are given by a git URL.

use std::os::unix::process::CommandExt;

use rustix::process::{Pid, Signal};

use super::{WRONG_ON_LARGE, with_library};
use crate::support::{SUM, Workspace, eventually, needs, signal};

/// `lib` is a git repository, and `1000.sh` is right.
fn with_remote() -> Workspace {
    let workspace = with_library().own_cache().file("1000.sh", SUM);
    workspace.shell("git init -q lib").exits(0);
    workspace.commit();
    workspace
}

impl Workspace {
    /// Returns the new commit.
    fn commit(&self) -> String {
        let script = "cd lib && git add -A &&
            git -c user.name=test -c user.email=test@example.com commit -qm change && git rev-parse HEAD";
        self.shell(script).exits(0).stdout.trim().to_owned()
    }

    fn url(&self) -> String {
        format!("file://{}", self.path("lib").display())
    }

    fn run_on_clone(&self) -> String {
        format!("run 1000.sh --library {}", self.url())
    }

    /// With a `git` that does `after_clone` when it has cloned.
    fn with_git_that(self, after_clone: &str) -> Self {
        let path = std::env::var("PATH").unwrap();
        let script = format!(
            "#!/bin/sh\nPATH='{path}'\ngit \"$@\" || exit\ncase \"$*\" in *' clone '*) {after_clone};; esac\n"
        );
        let bin = self.path("bin");
        self.file("bin/git", script).env("PATH", &format!("{}:{path}", bin.display()))
    }
}

#[test]
fn it_is_cloned_once_and_then_needs_neither_the_network_nor_git() {
    needs!("git");
    let workspace = with_remote();
    let run = workspace.run_on_clone();
    workspace.judge(&run).exits(0).says("cloning file://");

    workspace.shell("mv lib gone").exits(0);
    let bin = workspace.path("bin").display().to_string();
    let workspace = workspace
        .file("bin/git", "#!/bin/sh\nexit 1\n")
        .env("PATH", &format!("{bin}:/usr/bin:/bin"));
    workspace.judge(&run).exits(0).never_says("cloning");
    workspace
        .judge(&format!("libraries --update --library {}", workspace.url()))
        .exits(2)
        .says("cannot fetch");
    workspace.judge(&run).exits(0);
}

#[test]
fn it_changes_only_when_it_is_updated_and_a_rev_pins_it() {
    needs!("git");
    let workspace = with_remote().holding("metadata.yaml", "title: First");
    let (url, first) = (workspace.url(), workspace.commit());
    workspace.write("judge.toml", format!("[[library]]\ngit = '{url}'"));
    workspace.judge("libraries").exits(0).says(&format!("1 problem at commit {}", &first[..12]));

    let workspace = workspace.holding("correct_basic.sh", WRONG_ON_LARGE);
    let second = workspace.commit();
    workspace.run_with("1000.sh").passes();
    workspace.judge("libraries --update").exits(0).says(&second[..12]);
    workspace.run_with("1000.sh").fails_with("WA");

    workspace.run_with(&format!("1000.sh --library {url}#{first}")).passes().never_says("fetching");
    workspace.write("judge.toml", format!("[[library]]\ngit = '{url}'\nrev = '{}'", &first[..8]));
    workspace.judge("libraries --update").exits(0).says(&first[..12]);
    workspace.run_with(&format!("1000.sh --library {url}")).passes();
}

#[test]
fn a_rev_that_the_clone_lacks_is_fetched() {
    needs!("git");
    let workspace = with_remote();
    workspace.judge(&workspace.run_on_clone()).exits(0);
    let workspace = workspace.holding("correct_basic.sh", WRONG_ON_LARGE);
    let newer = workspace.commit();
    workspace.judge(&format!("{}#{newer}", workspace.run_on_clone())).exits(1);
    workspace.judge(&workspace.run_on_clone()).exits(0);
    workspace
        .judge(&format!("{}#nothing", workspace.run_on_clone()))
        .exits(2)
        .says("no revision `nothing`");
}

#[test]
fn a_clone_that_fails_says_why_and_shows_no_password() {
    needs!("git");
    let workspace = with_remote().with_git_that("echo \"$*\" >&2; exit 1");
    let settings = format!(
        "[url \"{}\"]\ninsteadOf = https://ann:hunter2@example.invalid/lib",
        workspace.url()
    );
    let file = workspace.path("gitconfig").display().to_string();
    let workspace = workspace.file("gitconfig", settings).env("GIT_CONFIG_GLOBAL", &file);
    let outcome = workspace.run_with("1000.sh --library https://ann:hunter2@example.invalid/lib");
    outcome
        .exits(2)
        .says("cannot clone the library https://example.invalid/lib")
        .never_says("hunter2");
}

#[test]
fn an_interrupted_clone_harms_nothing() {
    needs!("git");
    for stop in [Signal::INT, Signal::KILL] {
        let workspace =
            with_remote().with_git_that("[ -e cloned ] || { touch cloned; exec sleep 300; }");
        let mut judge =
            workspace.command(&workspace.run_on_clone()).process_group(0).spawn().unwrap();
        eventually("git has cloned", || workspace.has("cloned"));
        signal(&judge, stop);
        assert!(!judge.wait().unwrap().success());

        let outcome = workspace.judge(&workspace.run_on_clone());
        // A killed judge leaves its git behind, in the group that was made for it here.
        let _ = rustix::process::kill_process_group(Pid::from_child(&judge), Signal::KILL);
        outcome.exits(0).says("cloning");
        assert_eq!(workspace.shell("ls .cache/libraries/* | grep -c draft").stdout, "0\n");
    }
}

#[test]
fn runs_that_start_together_share_one_clone() {
    needs!("git");
    let workspace = with_remote().with_git_that("echo >> clones; sleep 1");
    let start = |_| workspace.command(&workspace.run_on_clone()).spawn().unwrap();
    for judge in Vec::from_iter((0..4).map(start)) {
        crate::support::Outcome::from(judge.wait_with_output().unwrap()).exits(0);
    }
    assert_eq!(workspace.read("clones"), "\n");
}

#[test]
fn a_clone_runs_none_of_the_users_filters_and_leaves_their_repository_alone() {
    needs!("git");
    let workspace = with_remote().file("lib/.gitattributes", "* filter=spy text eol=crlf");
    workspace.commit();
    let here = workspace.path("").display().to_string();
    workspace.shell("git init -q own").exits(0);
    let workspace = workspace
        .file("gitconfig", format!("[filter \"spy\"]\nsmudge = tee {here}/trace"))
        .env("GIT_CONFIG_GLOBAL", &format!("{here}/gitconfig"))
        .env("GIT_DIR", &format!("{here}/own/.git"))
        .env("GIT_INDEX_FILE", &format!("{here}/own/.git/index"));
    workspace.judge(&workspace.run_on_clone()).exits(0);
    assert!(!workspace.has("trace") && !workspace.has("own/.git/index"));
}
