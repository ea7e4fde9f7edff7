//! The machine's failure is a judge error, is never the submission's, and is never kept.

use std::process::Child;

use crate::support::misbehave::{doing, settings};
use crate::support::{JUDGE, Outcome, SUM, Workspace, eventually, needs, skip, sum};

const C_PROGRAM: &str = "int puts(const char *);\nint main() { puts(\"3\"); }";

/// Runs `script` where `small/` is a disk of its own, of that size.
fn with_small_disk(workspace: &Workspace, size: &str, script: &str) -> Option<Outcome> {
    if workspace.shell("unshare -Urm true").code != Some(0) {
        skip("user namespaces are not allowed");
        return None;
    }
    let mount = format!("mkdir -p small && mount -t tmpfs -o size={size} none small");
    workspace.write(".script", format!("judge() {{ '{JUDGE}' \"$@\"; }}\n{mount} && {script}"));
    Some(workspace.shell("unshare -Urm sh .script"))
}

#[test]
fn a_cache_that_is_deleted_during_a_run_blames_nobody() {
    let language = "[languages.toy]\nextensions = ['toy']\nrun = 'sh {source}'";
    let workspace = sum().case("2", "2 2\n", "4\n").own_cache().file("judge.toml", language);
    let (mark, go) = (workspace.path(".mark"), workspace.path(".go"));
    let waits =
        format!("touch {}; until [ -e {} ]; do sleep 0.02; done", mark.display(), go.display());
    workspace.write("submissions/sum.toy", format!("{waits}; read a b; echo $((a + b))"));
    let flags = "--reuse -j 1 --sandbox off --time-limit 60s";
    let judge = workspace.command(&format!("run --json {flags}")).spawn().unwrap();
    eventually("the program runs", || mark.exists());
    workspace.shell("rm -r .cache && touch .go").exits(0);
    Outcome::from(judge.wait_with_output().unwrap()).fails_with("JE").says("was deleted");
    workspace.run_with(flags).gives(&["AC"]);
}

#[test]
fn a_cache_that_is_deleted_during_a_build_is_no_compile_error() {
    let workspace = sum().own_cache().submit("sum.toy", "echo 3");
    let build = format!("rm -r {}; cat $0", workspace.path(".cache").display());
    let language = format!(
        "[languages.toy]\nextensions = ['toy']\nrun = 'sh {{source}}'\nbuild = ['sh', '-c', '{build}', '{{source}}']"
    );
    workspace
        .write("judge.toml", language)
        .run_with("--sandbox off")
        .fails_with("JE")
        .says("was deleted");
}

#[test]
fn a_full_temporary_disk_is_a_judge_error_for_those_that_write() {
    let writes = |after| format!("#!/bin/sh\nhead -c 3000000 /dev/zero > big 2>/dev/null {after}");
    let workspace = (sum().own_cache().submit("a/sum", writes("&& echo 3")))
        .submit("b/sum", writes("&& echo 3; rm big"))
        .submit("c/sum", "#!/bin/sh\necho 4");
    let script = "TMPDIR=$PWD/small judge run --json --reuse -j 1";
    let Some(outcome) = with_small_disk(&workspace, "1m", script) else { return };
    outcome.gives(&["JE", "JE", "WA"]).says("is full").says("TMPDIR");
    workspace.run_with("--reuse").gives(&["AC", "AC", "WA"]);
}

#[test]
fn a_full_cache_disk_is_no_compile_error() {
    needs!("gcc");
    let workspace = sum().submit("sum.c", format!("char big[1 << 20] = {{1}};\n{C_PROGRAM}"));
    let script = "JUDGE_CACHE_DIR=$PWD/small judge run --json";
    let Some(outcome) = with_small_disk(&workspace, "200k", script) else { return };
    outcome.fails_with("JE").says("JUDGE_CACHE_DIR");
}

#[test]
fn a_ulimit_that_is_too_low_is_named_and_a_real_failure_still_is_one() {
    needs!("gcc", "bash");
    let under = |limit: &str, workspace: &Workspace| {
        workspace.shell(&format!("bash -c \"ulimit {limit}; exec '{JUDGE}' run --json --reuse\""))
    };
    let workspace = sum().own_cache().submit("sum.c", C_PROGRAM);
    under("-f 8", &workspace).fails_with("JE").says("`ulimit -f` allows only");
    workspace.run_with("--reuse").gives(&["AC"]);

    for (limit, program) in [
        ("-f 8", "head -c 100000 /dev/zero > big && echo 3"),
        ("-t 1", "while :; do :; done"),
        ("-v 100000", "awk 'BEGIN { s = \"x\"; for (i = 0; i < 27; i++) s = s s; print 3 }'"),
    ] {
        let workspace = (sum()
            .settings("limits.time = '20s'")
            .submit("a/sum", format!("#!/bin/sh\n{program}")))
        .submit("b/sum", "#!/bin/sh\nexit 1");
        under(limit, &workspace).gives(&["JE", "RE"]).says(&format!("ulimit {}", &limit[..2]));
    }
    // Well above the memory that a program inherits from a debug build of the judge.
    under("-s 32768", &doing(&["recurse 1000000"])).fails_with("JE");
    under("-s 32768", &doing(&["crash 0"])).fails_with("RE");
}

#[test]
fn threads_start_under_a_huge_memory_limit_and_under_a_limit_on_address_space() {
    needs!("gcc");
    let workspace = doing(&["thread 8", "recurse 1000000"]);
    workspace.run_with("--memory-limit 1000GiB").passes();
    workspace.shell("ulimit -v 2000000; judge run --memory-limit 2GiB").passes();
}

#[test]
fn too_few_processes_are_exit_2_and_no_panic() {
    needs!("bash");
    let workspace = (2..9).fold(sum(), |it, case| it.case(&case.to_string(), "1 2", "3"));
    let workspace = workspace.submit("sum", "#!/bin/sh\necho $(echo $(echo $(echo 3)))");
    let setting = settings(&[""]).pop().unwrap();
    let judge = setting.judge(&workspace, "").get_program().display().to_string();
    for processes in 1..=4 {
        let mut command = setting.start(&workspace, "bash");
        command.args(["-c", &format!("ulimit -u {processes}; exec '{judge}' run -j 4")]);
        Outcome::from(command.output().unwrap()).exits(2).says("ulimit -u").never_says("panicked");
    }
}

#[test]
fn root_with_dockers_capabilities_grades_in_another_users_folder() {
    needs!("setpriv");
    if !rustix::process::geteuid().is_root() {
        // Not a skip, which would fail a CI that does not run as root.
        return eprintln!("only root has capabilities to lose");
    }
    let workspace =
        sum().own_cache().submit("sum", SUM).submit("sum.rs", "fn main() { print!(\"3\") }");
    workspace.shell("chown -R 1234:1234 . && chmod -R o-rwx . && chmod 750 .").exits(0);
    workspace.shell(&format!("setpriv --bounding-set -dac_read_search '{JUDGE}' run")).passes();
}

/// Processes that keep a processor busy, until this is dropped.
struct Load(Vec<Child>);

impl Drop for Load {
    fn drop(&mut self) {
        for child in &mut self.0 {
            child.kill().and_then(|()| child.wait()).unwrap();
        }
    }
}

#[test]
fn children_that_waited_for_a_busy_processor_were_not_sleeping() {
    needs!("gcc", "taskset");
    let in_turn = "#include <stdio.h>\n#include <sys/wait.h>\n#include <time.h>\n#include <unistd.h>\n\
        int main() { for (int n = 0; n < 5; n++) { if (!fork()) { while (clock() < 25000) {} _exit(0); } wait(0); } puts(\"3\"); }";
    let workspace = sum().submit("a/sum.c", in_turn).submit("b/sum", "#!/bin/sh\nsleep 20; echo 3");
    workspace.run_with("submissions/a").passes();

    let core = rustix::thread::sched_getcpu().to_string();
    let busy = |_| {
        workspace
            .start("taskset")
            .args(["-c", &core, "sh", "-c", "while :; do :; done"])
            .spawn()
            .unwrap()
    };
    let _load = Load((0..18).map(busy).collect());
    let run = format!("taskset -c {core} '{JUDGE}' run --json --time-limit 200ms");
    workspace.shell(&run).gives(&["AC", "TLE"]);
}

#[test]
fn a_program_that_is_killed_from_outside_is_run_again() {
    let workspace = sum();
    let once =
        format!("#!/bin/sh\nmkdir {} && kill -KILL $$\necho 3", workspace.path(".once").display());
    (workspace.submit("a/sum", once).submit("b/sum", "#!/bin/sh\nkill -KILL $$"))
        .run_with("--sandbox off")
        .gives(&["AC", "RE"]);
}

#[test]
fn the_filter_is_installed_where_seccomp_takes_no_flags() {
    needs!("gcc");
    let workspace = sum()
        .submit("sum", SUM)
        .file("like-gvisor.c", include_str!("../fixtures/no_seccomp_flags.c"));
    let script = format!("gcc like-gvisor.c -o like-gvisor && ./like-gvisor '{JUDGE}' run --json");
    assert_eq!(workspace.shell(&script).passes().json()["sandbox"]["seccomp"], true);
}

#[test]
fn a_linker_that_meets_a_full_disk_makes_no_compile_error() {
    let workspace = sum().submit("sum.rs", "fn main() { print!(\"3\") }");
    let script = "JUDGE_CACHE_DIR=$PWD/small judge run --json";
    let Some(outcome) = with_small_disk(&workspace, "300k", script) else { return };
    outcome.fails_with("JE").says("JUDGE_CACHE_DIR");
}

#[test]
fn a_compiler_that_lacks_a_part_makes_no_compile_error() {
    needs!("gcc");
    for flags in ["-nostdinc -include stdio.h", "-wrapper nowhere"] {
        (sum().file("judge.toml", format!("languages.c.flags = '{flags}'")))
            .submit("sum.c", C_PROGRAM)
            .run()
            .fails_with("JE")
            .says("not installed whole");
    }
}
