//! Runs `git` on a repository that is not trusted.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::model::Cancel;
use crate::{files, process, text};

const LONGEST_RUN: Duration = Duration::from_secs(3600);

/// They are set when the judge runs in a hook, and would lead git to the user's own repository.
const OF_OTHER_REPOSITORY: [&str; 9] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
];

const SETTINGS: [&str; 6] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.sparseCheckout=false",
    "protocol.ext.allow=never",
    // Nothing may go on in the background.
    "gc.auto=0",
    "maintenance.auto=false",
];

/// Beats the repository's own attributes, which could name one of the user's filter commands.
/// Files then come out with the same bytes on every machine, too.
const ATTRIBUTES: &str = "* -filter -text -eol -ident -working-tree-encoding\n";

#[derive(Clone, Copy)]
pub struct Git<'a> {
    pub has_terminal: bool,
    pub cancel: &'a Cancel,
}

impl Git<'_> {
    pub fn clone_bare(&self, url: &str, repository: &Path) -> Result<()> {
        let mut command = self.command();
        command.args([
            "clone",
            "--bare",
            "--no-local",
            "--template=",
            "--origin=origin",
            "--",
            url,
        ]);
        self.run(command.arg(repository))?;
        files::create_new(&repository.join("info/attributes"), ATTRIBUTES.as_bytes()).map(drop)
    }

    /// Afterwards `HEAD` is the remote's, even if that is another branch by now.
    pub fn fetch(&self, url: &str, repository: &Path) -> Result<()> {
        const NEWEST: &str = "refs/judge/newest";
        let mut command = self.command_in(repository);
        command.args(["fetch", "--no-recurse-submodules", "--update-head-ok", "--", url]);
        command.args(["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]);
        self.run(command.arg(format!("+HEAD:{NEWEST}")))?;
        self.run(self.command_in(repository).args(["symbolic-ref", "HEAD", NEWEST]))
    }

    /// The commit that `rev` names, if the repository has it.
    pub fn commit_of(&self, rev: &str, repository: &Path) -> Result<Option<String>> {
        let mut command = self.command_in(repository);
        command.args(["rev-parse", "--quiet", "--verify", &format!("{rev}^{{commit}}")]);
        let (status, [stdout, _]) =
            process::run_trusted(&mut command, LONGEST_RUN, self.cancel).map_err(could_not_run)?;
        Ok(status.success().then(|| stdout.trim().to_owned()))
    }

    /// `index` is a file for git's own use.
    pub fn write_tree(
        &self,
        commit: &str,
        repository: &Path,
        to: &Path,
        index: &Path,
    ) -> Result<()> {
        let mut command = self.command_in(repository);
        command.env("GIT_WORK_TREE", to).env("GIT_INDEX_FILE", index).current_dir(to);
        command.args(["read-tree", "--reset", "-u", "--no-recurse-submodules"]);
        self.run(command.args(self.has_terminal.then_some("-v")).arg(commit))
    }

    fn command(&self) -> Command {
        let mut command = Command::new("git");
        for name in OF_OTHER_REPOSITORY {
            command.env_remove(name);
        }
        for setting in SETTINGS {
            command.args(["-c", setting]);
        }
        if !self.has_terminal {
            command.env("GIT_TERMINAL_PROMPT", "0");
        }
        command
    }

    fn command_in(&self, repository: &Path) -> Command {
        let mut command = self.command();
        command.env("GIT_DIR", repository);
        command
    }

    fn run(&self, command: &mut Command) -> Result<()> {
        let ended = if self.has_terminal {
            process::run_in_view(command, LONGEST_RUN, self.cancel)
                .map(|it| (it, Default::default()))
        } else {
            process::run_trusted(command, LONGEST_RUN, self.cancel)
        };
        let (status, [_, stderr]) = ended.map_err(could_not_run)?;
        if status.success() {
            return Ok(());
        }
        Err(Error::new("git failed").quoting(&text::last_lines(&stderr, 6)))
    }
}

fn could_not_run(error: Error) -> Error {
    error.context("git").help("install git, or download the library and give its folder")
}

/// A URL in CI often carries a token, which must reach no log or report.
pub fn without_password(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let host = rest.split('/').next().unwrap_or(rest);
    match host.rfind('@').filter(|_| scheme.starts_with("http") || host.contains(':')) {
        Some(at) => format!("{scheme}://{}", &rest[at + 1..]),
        None => url.to_owned(),
    }
}
