//! One small program with many ways to misbehave, and the people and kernels to try it with.

use std::os::unix::process::CommandExt;
use std::process::Command;

use super::{JUDGE, Outcome, Workspace, workspace};

const SOURCE: &str = include_str!("../../fixtures/misbehave.c");
const NOBODY: u32 = 65534;

/// A workspace whose one submission does these deeds, one for each case. A deed that works is AC.
pub fn doing(deeds: &[&str]) -> Workspace {
    let workspace = workspace().submit("sum.c", SOURCE);
    workspace.set_deeds(deeds);
    workspace
}

impl Workspace {
    /// `{}` in a deed stands for the workspace's own path.
    pub fn set_deeds(&self, deeds: &[&str]) {
        for (index, deed) in deeds.iter().enumerate() {
            let deed = deed.replace("{}/", self.path("").to_str().unwrap());
            self.write(format!("problems/sum/cases/{}.in", index + 1), deed);
            self.write(format!("problems/sum/cases/{}.out", index + 1), "done\n");
        }
    }
}

/// Who runs the judge, and on how old a kernel.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub drops_root: bool,
    pub landlock: &'static str,
}

/// Root and an ordinary user where the tests run as root, each with these caps on Landlock.
pub fn settings(caps: &[&'static str]) -> Vec<Setting> {
    let users: &[bool] =
        if rustix::process::geteuid().is_root() { &[false, true] } else { &[false] };
    users
        .iter()
        .flat_map(|&drops_root| caps.iter().map(move |&landlock| Setting { drops_root, landlock }))
        .collect()
}

impl Setting {
    pub fn start(self, workspace: &Workspace, program: &str) -> Command {
        let mut command = workspace.start(program);
        if self.drops_root {
            // Root's toolchains and build folder are usually closed to others.
            command.uid(NOBODY).gid(NOBODY).env("PATH", "/usr/local/bin:/usr/bin:/bin");
            command
                .env("HOME", workspace.path(".home"))
                .env("JUDGE_CACHE_DIR", workspace.path(".home/cache"));
        }
        command.env("JUDGE_LANDLOCK_ABI", self.landlock);
        command
    }

    pub fn judge(self, workspace: &Workspace, arguments: &str) -> Command {
        let copy = workspace.path(".judge");
        if self.drops_root {
            let give =
                format!("[ -e .judge ] || ln '{JUDGE}' .judge 2>/dev/null || cp '{JUDGE}' .judge");
            workspace
                .shell(&format!(
                    "{give}; find . ! -name .judge -exec chown -h {NOBODY}:{NOBODY} {{}} +"
                ))
                .exits(0);
        }
        let mut command =
            self.start(workspace, if self.drops_root { copy.to_str().unwrap() } else { JUDGE });
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(self, workspace: &Workspace, arguments: &str) -> Outcome {
        println!("{self:?}");
        self.judge(workspace, &format!("run --json {arguments}")).output().unwrap().into()
    }
}

/// A name for a lingering process that no other test uses.
pub fn unique_name(workspace: &Workspace) -> String {
    format!("lingering{}", workspace.path("").file_name().unwrap().display())
}

pub fn is_running(name: &str) -> bool {
    let listed = Command::new("ps").args(["-A", "-ww", "-o", "command="]).output().unwrap().stdout;
    String::from_utf8_lossy(&listed).lines().any(|command| command.starts_with(name))
}
