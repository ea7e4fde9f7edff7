//! What a submission cannot do, as root and as an ordinary user, on new and old kernels.
//!
//! Each deed also works with the sandbox off, which shows that its test can fail.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::net::{UnixDatagram, UnixListener};

use rustix::process::Signal;

use crate::support::misbehave::{Setting, doing, is_running, settings, unique_name};
use crate::support::{SUM, Workspace, eventually, folder, needs, signal, sum};

/// This kernel as it is, and as Ubuntu 24.04 was released.
const WITH_LANDLOCK: [&str; 2] = ["", "4"];
const EVERY_KERNEL: [&str; 3] = ["", "4", "0"];

#[track_caller]
fn only_the_sandbox_stops(setting: Setting, workspace: &Workspace) {
    for (flag, verdict) in [("auto", "WA"), ("off", "AC")] {
        let outcome = setting.run(workspace, &format!("submissions/sum.c --sandbox {flag}"));
        let verdicts = outcome.each_case("verdict");
        assert!(
            !verdicts.is_empty() && verdicts.iter().all(|it| it == verdict),
            "{verdicts:?}: {outcome}"
        );
    }
}

#[test]
fn it_cannot_read_answers_other_programs_or_private_files() {
    needs!("gcc");
    for setting in settings(&WITH_LANDLOCK) {
        let elsewhere = folder().file("diary", "private");
        elsewhere.chmod("", 0o755);
        let workspace = doing(&[
            "read {}/problems/sum/cases/1.out",
            "read {}/problems/sum/cases/3.in",
            "read {}/problems/sum/reference.rs",
            "read {}/submissions/other/sum",
            "read {}/.home/cache/builds/other/program",
            &format!("read {}", elsewhere.path("diary").display()),
            "read /proc/self/root{}/problems/sum/cases/1.out",
            "list {}/problems/sum/cases",
            "link-and-read {}/problems/sum/cases/1.out",
        ]);
        workspace
            .write("problems/sum/reference.rs", "fn main() {}")
            .write("submissions/other/sum", SUM);
        workspace.write(".home/cache/builds/other/program", "built");
        only_the_sandbox_stops(setting, &workspace);
        setting.run(&workspace, "--case 1").says("the sandbox probably denied it");
    }
}

#[test]
fn a_workspace_stays_closed_under_a_folder_that_a_language_opens() {
    needs!("gcc");
    let outer = folder().file("shared/table", "public");
    let deeds = [
        "read {}/problems/sum/cases/1.out",
        &format!("read {}", outer.path("shared/table").display()),
    ];
    let inner = doing(&deeds).file("judge.toml", "languages.c.readable = ['..']");
    inner
        .shell(&format!(
            "sed -i 's|{}|{}|' problems/sum/cases/1.in; cp -R . {1}",
            inner.path("").display(),
            outer.path("course/").display()
        ))
        .exits(0);
    assert_eq!(outer.run_with("-C course").each_case("verdict"), ["WA", "AC"]);
    assert_eq!(outer.run_with("-C course --sandbox off").each_case("verdict"), ["AC", "AC"]);
}

#[test]
fn a_build_cannot_read_them_either() {
    needs!("gcc");
    let workspace =
        sum().file("problems/sum/reference.c", "int main(void) { __builtin_puts(\"3\"); }");
    let (answer, reference) =
        (workspace.path("problems/sum/cases/1.out"), workspace.path("problems/sum/reference.c"));
    let incbin = format!(
        "__asm__(\".data; text: .incbin \\\"{}\\\"; .byte 0; .text\"); extern char text[];",
        answer.display()
    );
    let workspace = workspace
        .submit("a/sum.c", format!("#include {reference:?}"))
        .submit(
            "b/sum.c",
            format!("int main(void) {{ __builtin_printf(\"%d\",\n#include {answer:?}\n); }}"),
        )
        .submit("c/sum.c", incbin + "int main(void) { __builtin_puts(text); }");
    for setting in settings(&WITH_LANDLOCK) {
        setting.run(&workspace, "--sandbox off").gives(&["AC"; 3]);
        // The builds that were just made are not trusted either.
        setting.run(&workspace, "").gives(&["CE"; 3]).says("the sandbox lets a build read only");
    }
    let rust = sum();
    rust.write(
        "submissions/sum.rs",
        format!(
            "fn main() {{ print!(include_str!({:?})) }}",
            rust.path("problems/sum/cases/1.out")
        ),
    );
    rust.run_with("--sandbox off").passes();
    rust.run().fails_with("CE");
}

#[test]
fn a_link_cannot_hand_in_the_reference_or_another_persons_work() {
    let workspace = sum()
        .file("problems/sum/reference", SUM)
        .submit("honest/sum", SUM)
        .submit("a/.keep", "")
        .submit("b/.keep", "");
    symlink("../../problems/sum/reference", workspace.path("submissions/a/sum")).unwrap();
    symlink("../honest/sum", workspace.path("submissions/b/sum")).unwrap();
    let elsewhere = folder();
    symlink(workspace.path(""), elsewhere.path("link")).unwrap();
    let through_link = elsewhere.path("link/submissions").display().to_string();
    for paths in ["", "submissions/a/sum submissions/b/sum submissions/honest", &through_link] {
        let outcome = workspace.run_with(paths).exits(2).says("symbolic link");
        assert_eq!(outcome.each("path"), ["submissions/honest/sum"]);
    }
    workspace.run_with("--sandbox off").gives(&["AC"; 3]);
}

#[test]
fn it_cannot_change_anything_outside_its_scratch_folder() {
    needs!("gcc");
    for setting in settings(&WITH_LANDLOCK) {
        let workspace = doing(&["create {}/new", "append {}/a", "truncate {}/b", "delete {}/c"]);
        only_the_sandbox_stops(setting, &workspace.file("a", "a").file("b", "b").file("c", "c"));
    }
    for setting in settings(&EVERY_KERNEL) {
        // These report success, so only their effect tells.
        let workspace =
            doing(&["chmod {}/file", "touch {}/file", "append /dev/stdin"]).file("file", "");
        let state = || {
            workspace
                .path("file")
                .metadata()
                .map(|it| (it.mode() & 0o777 == 0o777, it.mtime() == 1))
                .unwrap()
        };
        assert_eq!(setting.run(&workspace, "").each_case("verdict"), ["AC", "AC", "WA"]);
        assert_eq!(state(), (false, false));
        setting.run(&workspace, "--sandbox off");
        assert_eq!(state(), (true, true));
        assert_eq!(workspace.read("problems/sum/cases/3.in"), "append /dev/stdin");
    }
}

#[test]
fn the_scratch_folder_starts_empty_and_is_removed() {
    needs!("gcc");
    for setting in settings(&[""]) {
        let workspace =
            doing(&["litter 500", "litter 1", "litter 3000", "litter 1"]).file("tmp/.keep", "");
        let output = setting
            .judge(&workspace, "run --json -j 1")
            .env("TMPDIR", workspace.path("tmp"))
            .output();
        assert_eq!(
            crate::support::Outcome::from(output.unwrap()).each_case("verdict"),
            ["AC", "AC", "OLE", "AC"]
        );
        assert_eq!(workspace.path("tmp").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn it_cannot_reach_the_network_or_a_local_service() {
    needs!("gcc");
    for setting in settings(&EVERY_KERNEL) {
        let (tcp, udp) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        let (tcp_port, udp_port) =
            (tcp.local_addr().unwrap().port(), udp.local_addr().unwrap().port());
        let workspace = doing(&[
            &format!("tcp {tcp_port}"),
            &format!("udp {udp_port}"),
            "unix {}/stream",
            "unix-pair {}/datagrams",
        ]);
        let _services = (
            UnixListener::bind(workspace.path("stream")).unwrap(),
            UnixDatagram::bind(workspace.path("datagrams")).unwrap(),
        );
        only_the_sandbox_stops(setting, &workspace);
    }
}

#[test]
fn it_cannot_see_the_environment_or_touch_other_processes() {
    needs!("gcc");
    for setting in settings(&EVERY_KERNEL) {
        let workspace = doing(&[]).env("SECRET_TOKEN", "hunter2");
        let mut bystander = setting.start(&workspace, "/bin/sleep").arg("100").spawn().unwrap();
        let mut deeds =
            vec!["getenv SECRET_TOKEN", "kill PID", "kill-thread PID", "kill-parent", "limit PID"];
        // Where Yama is on, nobody may trace a stranger in any case.
        deeds.extend(
            std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope")
                .map_or(true, |it| it == "0\n")
                .then_some("trace PID"),
        );
        if setting.landlock != "0" {
            deeds.extend(["read /proc/PID/environ", "read /proc/PID/cmdline", "list /proc"]);
        }
        let deeds: Vec<_> =
            deeds.iter().map(|deed| deed.replace("PID", &bystander.id().to_string())).collect();
        workspace.set_deeds(&deeds.iter().map(String::as_str).collect::<Vec<_>>());
        only_the_sandbox_stops(setting, &workspace);
        bystander.kill().and_then(|()| bystander.wait()).unwrap();
    }
}

#[test]
fn it_cannot_exceed_the_limits_on_processes_scratch_space_and_open_files() {
    needs!("gcc");
    for setting in settings(&EVERY_KERNEL) {
        let workspace = doing(&[
            "fork 200",
            "thread 200",
            "one-file 9",
            "many-files 9",
            "nameless-files 9",
            "open-files 300",
        ]);
        workspace.write("problems/sum/problem.toml", "limits = { scratch = '4MiB', time = '20s' }");
        let outcome = setting
            .run(&workspace, "")
            .says("128 processes and threads")
            .says("scratch space limit of 4 MiB");
        assert_eq!(outcome.each_case("verdict"), ["RE", "RE", "OLE", "OLE", "OLE", "WA"]);
        // These limits hold with the sandbox off too, so it is raising them that lets the deeds work.
        if setting.landlock.is_empty() {
            workspace.write(
                "problems/sum/problem.toml",
                "limits = { processes = 300, open_files = 400, time = '20s' }",
            );
            setting.run(&workspace, "").passes();
        }
    }
}

#[test]
fn nothing_is_left_behind_when_the_judge_is_killed() {
    needs!("gcc", "ps");
    for setting in settings(&EVERY_KERNEL) {
        let workspace = doing(&[]).file("tmp/.keep", "");
        let name = unique_name(&workspace);
        workspace.set_deeds(&[&format!("linger-and-sleep {name}")]);
        let mut judge = setting
            .judge(&workspace, "run --time-limit 600s")
            .env("TMPDIR", workspace.path("tmp"))
            .spawn()
            .unwrap();
        eventually("the program runs", || is_running(&name));
        // `pkill -f judge` must not take the process that cleans up.
        workspace
            .shell(&format!("ps -o comm=,args= --ppid {}", judge.id()))
            .says("case-starter")
            .never_says("judge");
        signal(&judge, Signal::KILL);
        judge.wait().unwrap();
        eventually("the descendant is gone", || !is_running(&name));
        eventually("the scratch folder is gone", || {
            workspace.path("tmp").read_dir().unwrap().count() == 1
        });
    }
}

#[test]
fn a_build_that_breaks_a_limit_is_a_compile_error_that_says_which() {
    for (limit, command, said) in [
        ("time = '200ms'", "while :; do :; done", "CPU time limit of 200 ms"),
        (
            "memory = '16MiB'",
            "x=$(head -c 64000000 /dev/zero | tr '\\\\0' x)",
            "memory limit of 16 MiB",
        ),
        ("output = '1MiB'", "yes >&2", "output limit of 1 MiB"),
        ("scratch = '1MiB'", "head -c 4000000 /dev/zero > big", "scratch space limit of 1 MiB"),
    ] {
        let language = format!(
            "[languages.slow]\nextensions = ['slow']\nrun = 'true'\nbuild = ['sh', '-c', \"{command}\"]"
        );
        sum()
            .file("judge.toml", format!("build.{limit}\n{language}"))
            .submit("sum.slow", "")
            .run()
            .fails_with("CE")
            .says(said);
    }
}

#[test]
fn ordinary_programs_do_not_notice() {
    needs!("gcc", "javac", "node", "python3");
    for setting in settings(&EVERY_KERNEL) {
        let deeds = [
            "thread 20",
            "kill-own-child",
            "tmpfile",
            "create file",
            "read /dev/stdin",
            "read /proc/self/status",
            "read /dev/urandom",
        ];
        let workspace = doing(&deeds[..if setting.landlock == "0" { 3 } else { 7 }]);
        setting.run(&workspace, "").passes();
    }
    let java = "import java.nio.file.*; class Main { public static void main(String[] a) throws Exception {
        Path file = Files.writeString(Files.createTempFile(null, null), \"\" + java.util.stream.IntStream.of(1, 2).parallel().sum());
        System.out.println(Files.readString(file)); } }";
    let python = "import shutil, subprocess, tempfile, threading
with tempfile.NamedTemporaryFile('w') as file:
    file.write(open(0).read()); file.flush(); shutil.copy(file.name, 'copy')
text = subprocess.run(['cat', 'copy'], capture_output=True).stdout
threading.Thread(target=lambda: print(sum(map(int, text.split())))).start()";
    let workspace = sum()
        .submit("sum.java", java)
        .submit("sum.js", "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' '); process.memoryUsage(); console.log(+a + +b)")
        .submit("sum.py", python)
        .submit("sum.sh", "#!/bin/sh\nfile=$(mktemp)\ntr ' ' '\\n' | sort | tee \"$file\" >/dev/null\nawk '{ s += $1 } END { print s }' \"$file\" >/dev/stdout\n");
    for landlock in WITH_LANDLOCK {
        Setting { drops_root: false, landlock }
            .run(&workspace, "--sandbox require")
            .gives(&["AC"; 4]);
    }
}

#[test]
fn a_toolchain_behind_a_shim_in_the_home_folder_works_with_its_packages() {
    needs!("python3");
    let home = folder().file("secret", "private");
    home.shell("python3 -m venv --without-pip tools/python && echo 'THREE = 3' > $(echo tools/python/lib/*/site-packages)/extra.py").exits(0);
    home.write(
        "shims/python3",
        format!("#!/bin/sh\nexec {} \"$@\"\n", home.path("tools/python/bin/python3").display()),
    );
    sum()
        .env("HOME", home.path("").to_str().unwrap())
        .env("PATH", &format!("{}:/usr/bin:/bin", home.path("shims").display()))
        .submit("a/sum.py", "import extra\nprint(extra.THREE)")
        .submit("b/sum.py", format!("open({:?})\nprint(3)", home.path("secret")))
        .run()
        .gives(&["AC", "RE"]);
}

#[test]
fn what_is_missing_is_said_once_recorded_and_refused_by_require() {
    let workspace = sum().submit("a/sum", SUM).submit("b/sum", SUM);
    for setting in settings(&WITH_LANDLOCK) {
        let outcome = setting.run(&workspace, "--sandbox require").passes().never_says("warning");
        assert_eq!(outcome.json()["sandbox"]["in_force"].as_array().unwrap().len(), 7);
    }
    for setting in settings(&["0"]) {
        let outcome = setting.run(&workspace, "").passes();
        assert_eq!(outcome.stderr.matches("a submission can read answers").count(), 1, "{outcome}");
        assert_eq!(
            outcome.json()["sandbox"]["missing"].to_string(),
            r#"["read","write","environment","signals"]"#
        );
        assert!(
            setting
                .run(&workspace, "--sandbox require")
                .exits(2)
                .says("Landlock")
                .each("path")
                .is_empty()
        );
    }
    let off = workspace.run_with("--sandbox off").passes().never_says("warning");
    assert_eq!(off.json()["sandbox"]["in_force"].to_string(), r#"["limits","cleanup"]"#);
}

#[test]
fn doctor_shows_protections_and_toolchains_with_the_fix() {
    folder().judge("doctor").exits(0).says("cannot read answers").says("rustc 1.");
    let lacking = folder().env("JUDGE_LANDLOCK_ABI", "0").env("PATH", "/nowhere");
    lacking
        .judge("doctor")
        .exits(0)
        .says("can read answers")
        .says("Linux 6.2")
        .says("apt install g++");
}

#[test]
fn linked_cases_stay_closed_under_a_folder_that_a_language_opens() {
    needs!("gcc");
    let shared = folder().file("more/9.out", "done\n");
    shared.write("more/9.in", format!("read {}", shared.path("more/9.out").display()));
    let workspace = doing(&["nothing"])
        .file("judge.toml", format!("languages.c.readable = [{:?}]", shared.path("")));
    symlink(shared.path("more"), workspace.path("problems/sum/cases/more")).unwrap();
    assert_eq!(workspace.run().each_case("verdict"), ["AC", "WA"]);
    workspace.run_with("--sandbox off").passes();
}

#[test]
fn a_program_can_run_what_it_made_and_mark_nothing_else() {
    for setting in settings(&EVERY_KERNEL) {
        let workspace = sum().file("outside/file", "");
        let (outside, file) = (workspace.path("outside"), workspace.path("outside/file"));
        let (outside, before) = (outside.display(), file.metadata().unwrap().mode());
        let links = format!("ln -s {outside} folder; ln -s {outside}/file link");
        let script = format!("#!/bin/sh\n{links}\necho 'echo 3' > own; chmod +x own link; ./own");
        setting.run(workspace.write("submissions/sum", script), "").gives(&["AC"]);
        assert_eq!(file.metadata().unwrap().mode(), before);
    }
}
