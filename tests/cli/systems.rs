//! What must hold on every system. These tests need no shell, and run under Wine too.

use crate::support::{
    PYTHON, RUNNERS, Workspace, bundled, eventually, folder, needs, sum, workspace,
};

const SUM_IN_C: &str = "#include <stdio.h>\n\
    int main(void) { long long a, b; scanf(\"%lld %lld\", &a, &b); printf(\"%lld\\n\", a + b); }\n";
const SUM_IN_PYTHON: &str = "print(sum(map(int, input().split())))\n";

/// `sum()`, under the runner that systems other than Linux have.
fn portable_sum() -> Workspace {
    sum().on("portable")
}

fn in_c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(void) {{ {body} }}\n"
    )
}

#[test]
fn init_names_the_next_step_as_the_systems_shell_takes_it() {
    let enter = if cfg!(windows) { r#"cd "내 연습", then "# } else { "cd '내 연습' && " };
    let outcome = folder().judge("init '내 연습'").exits(0);
    outcome.says(&format!("next: {enter}judge run submissions/example"));
}

#[test]
fn a_new_workspace_grades_its_examples_in_each_language() {
    needs!("javac", "node", PYTHON);
    let workspace = bundled().on("portable");
    let examples = std::fs::read_dir(workspace.path("submissions/polyglot")).unwrap();
    let paths: Vec<_> = examples
        .map(|entry| format!("submissions/polyglot/{}", entry.unwrap().file_name().display()))
        .filter(|path| [".java", ".js", ".py"].iter().any(|extension| path.ends_with(extension)))
        .collect();
    let outcome = workspace.run_with(&format!("--case sample {}", paths.join(" "))).passes();
    assert_eq!(outcome.each("verdict").len(), paths.len());
}

#[test]
fn each_way_to_fail_gets_its_verdict() {
    needs!("gcc");
    let fill = "volatile char *all = malloc(200 << 20);
        for (int at = 0; at < 200 << 20; at += 4096) all[at] = 1;
        sleep(2);";
    let programs = [
        ("a", SUM_IN_C.to_owned(), "AC"),
        ("b", in_c("puts(\"4\");"), "WA"),
        ("c", in_c("for (volatile int spin = 0;; spin++) {}"), "TLE"),
        ("d", in_c("sleep(60);"), "TLE"),
        ("e", in_c(fill), "MLE"),
        ("f", in_c("for (;;) puts(\"3333333333333333333333333333333333333333\");"), "OLE"),
        ("g", in_c("*(volatile int *)0 = 1;"), "RE"),
        ("h", in_c("puts(\"3\"); return -1;"), "RE"),
        ("i", in_c("oops"), "CE"),
    ];
    for runner in RUNNERS {
        let limits = "limits = { time = '2s', memory = '64MiB', output = '1MiB' }";
        let workspace = sum().on(runner).settings(limits);
        for (person, source, _) in &programs {
            workspace.write(format!("submissions/{person}/sum.c"), source);
        }
        (workspace.run().gives(&programs.each_ref().map(|(_, _, verdict)| *verdict)))
            .says("segmentation fault")
            .says("submissions/i/sum.c:4");
    }
}

#[test]
fn a_deep_recursion_passes_and_untouched_memory_is_free() {
    needs!("gcc", "javac");
    let c = "#include <stdio.h>
        volatile char unused[400 << 20];
        int depth(int n) { volatile char frame[100]; frame[0] = 1; return n ? depth(n - 1) + frame[0] : 0; }
        int main(void) { printf(\"%d\\n\", depth(1000000) - 999997 + unused[0]); }";
    let java = "class Main { static int f(int n) { return n == 0 ? 0 : 1 + f(n - 1); }
        public static void main(String[] a) { System.out.println(f(1000000) - 999997); } }";
    let workspace = portable_sum().settings("limits = { time = '10s', memory = '256MiB' }");
    workspace.submit("sum.c", c).submit("sum.java", java).run().gives(&["AC"; 2]);
}

#[test]
fn a_programs_children_end_with_it() {
    needs!(PYTHON);
    let workspace = portable_sum();
    let port = workspace.path("port");
    let child = "import socket, time; s = socket.create_server(('127.0.0.1', 0)); \
        print(s.getsockname()[1], flush=True); time.sleep(100)";
    let program = format!(
        "import subprocess, sys
child = subprocess.Popen([sys.executable, '-c', {child:?}], stdout=subprocess.PIPE, start_new_session=True)
with open({port:?}, 'wb') as file: file.write(child.stdout.readline())
print(3)"
    );
    let workspace = workspace.settings("limits.time = '10s'").submit("sum.py", program);
    workspace.run().passes();
    let port: u16 = workspace.read("port").trim().parse().unwrap();
    let started = std::time::Instant::now();
    eventually("the child has gone", || std::net::TcpStream::connect(("127.0.0.1", port)).is_err());
    assert!(started.elapsed().as_secs() < 90, "it ended only by itself");
}

#[test]
fn hangul_works_in_paths_sources_outputs_and_reports() {
    needs!("gcc", "javac", "node", PYTHON);
    let java = "class Main { public static void main(String[] a) { System.out.println(\"예\"); } }";
    let workspace = (workspace().on("portable"))
        .file("내 문서/judge.toml", "")
        .file("내 문서/problems/인사/cases/예제.in", "안녕\n")
        .file("내 문서/problems/인사/cases/예제.out", "예\n")
        .file("내 문서/submissions/가/인사.c", in_c("puts(\"예\");"))
        .file("내 문서/submissions/가/인사.java", java)
        .file("내 문서/submissions/가/인사.py", "print('예' if input() == '안녕' else '?')")
        .file("내 문서/submissions/나/인사.js", "console.log('아니오')");
    let reports = "--report 결과.html --report 결과.csv --report 결과.json";
    (workspace.judge(&format!("-C '내 문서' run --json {reports}")))
        .gives(&["AC", "AC", "AC", "WA"])
        .says("submissions/나/인사.js")
        .says("아니오");
    assert!(workspace.read("내 문서/결과.html").contains("아니오"));
    assert!(workspace.read("내 문서/결과.csv").contains("submissions/가/인사.py"));
    workspace.judge("report '내 문서/결과.json'").exits(1).says("아니오");
}

#[test]
fn regen_writes_the_same_bytes_on_every_system() {
    needs!("gcc", PYTHON);
    let generator = "import sys\nprint(sys.argv[1], 2)\n";
    let validator = "import sys\nsys.exit(b'\\r' in sys.stdin.buffer.read())\n";
    let workspace = (workspace().on("portable"))
        .settings("[[generate]]\ngroup = 'random'\nargs = ['{seed}']\nseeds = [1, 2]\n")
        .file("problems/sum/generator.py", generator)
        .file("problems/sum/validator.py", validator)
        .file("problems/sum/reference.c", SUM_IN_C);
    workspace.judge("regen").passes();
    assert_eq!(workspace.read("problems/sum/cases/random/2.in"), "2 2\n");
    assert_eq!(workspace.read("problems/sum/cases/random/2.out"), "4\n");
    workspace.judge("regen --check").passes();
    workspace.judge("check").passes();
}

#[test]
fn a_hunt_finds_a_counterexample() {
    needs!("gcc");
    let wrong = SUM_IN_C.replace("a + b", "a > 5 ? 0 : a + b");
    (workspace().on("portable").file("right.c", SUM_IN_C).file("wrong.c", wrong))
        .file("input.spec", "a in 1..100, b in 1..100\n")
        .judge("stress wrong.c --reference right.c --spec input.spec --seed 1 --seconds 100")
        .exits(1)
        .says("6 1");
}

#[test]
fn a_solution_talks_with_an_interactor() {
    needs!(PYTHON);
    let interactor = "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\n\
        sys.exit(0 if sys.stdin.buffer.readline() == b'3\\n' else 1)\n";
    (portable_sum().settings("compare.interactor = 'interactor.py'\nlimits.time = '5s'"))
        .file("problems/sum/interactor.py", interactor)
        .submit("a/sum.py", SUM_IN_PYTHON)
        .submit("b/sum.py", "input(); print(4)")
        .run()
        .gives(&["AC", "WA"]);
}

#[test]
fn a_crash_is_shown_at_the_users_own_line() {
    needs!("node", PYTHON);
    let workspace = portable_sum().submit("sum.js", "\nnull.x").submit("sum.py", "\n\n1 // 0");
    workspace.run().gives(&["RE"; 2]).says("submissions/sum.js:2").says("submissions/sum.py:3");
}

#[test]
fn javascript_reads_dev_stdin() {
    needs!("node");
    let add = "console.log(text.split(' ').map(Number).reduce((a, b) => a + b))";
    let required = "const text = require('fs').readFileSync('/dev/stdin').toString();";
    let imported =
        "import { readFileSync } from 'fs'; const text = readFileSync('./dev/stdin', 'utf8');";
    (portable_sum().submit("sum.js", format!("{required} {add}")))
        .submit("sum.mjs", format!("{imported} {add}"))
        .run()
        .gives(&["AC"; 2]);
}

#[test]
fn go_and_cpp_build() {
    needs!("go", "g++");
    let go = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }";
    let cpp = "#include <bits/stdc++.h>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b << std::endl; }";
    // Go's first build compiles its standard library.
    let workspace = portable_sum().file("judge.toml", "build.time = '300s'");
    workspace.submit("sum.cpp", cpp).submit("sum.go", go).run().gives(&["AC"; 2]);
}

#[cfg(unix)]
#[test]
fn clang_gets_an_all_in_one_header_and_advice_on_what_only_gcc_has() {
    needs!("clang++");
    let commands = "[languages.cpp]
        build = 'clang++ -stdlib=libc++ {flags} -idirafter {files} -o {exe} {sources}'
        fallback = []";
    let program = "#include <bits/stdc++.h>\nusing namespace std;
        int main() { vector<int> all(2); for (int &it : all) cin >> it;
            cout << accumulate(all.begin(), all.end(), 0) * __gcd(-6, -9) / -3 * __lg(3); }";
    (sum().file("judge.toml", commands).submit("sum-1.cpp", program))
        .submit("sum-2.cpp", "#include <ext/pb_ds/assoc_container.hpp>\nint main() {}")
        .run()
        .gives(&["AC", "CE"])
        .says("only GCC has this header");
}

#[test]
fn a_tool_is_found_by_its_other_name() {
    needs!(PYTHON);
    let settings = format!(
        "[languages.python]\ntool = 'absent'\nother_tools = ['absent-too', '{PYTHON}']\n\
         build = []\nrun = 'absent {{source}}'"
    );
    sum().file("judge.toml", settings).submit("sum.py", SUM_IN_PYTHON).run().passes();
}

#[test]
fn the_lack_of_a_sandbox_is_told_by_doctor_and_the_json_and_refused_on_request() {
    needs!("gcc");
    let workspace = portable_sum().submit("sum.c", SUM_IN_C);
    let outcome = workspace.run().passes().never_says("warning");
    let sandbox = &outcome.json()["sandbox"];
    assert_eq!(sandbox["runner"], "portable");
    assert_eq!(sandbox["in_force"], serde_json::json!(["limits", "cleanup"]));
    assert_eq!(sandbox["missing"][0], "read");
    workspace.run_with("--sandbox require").exits(2).says("has no sandbox");
    let doctor = workspace.judge("doctor").exits(0);
    assert_eq!(doctor.stdout.matches("no sandbox").count(), 1, "{doctor}");
}

#[cfg(windows)]
mod windows {
    use super::*;

    #[test]
    fn batch_files_and_executables_are_programs_unless_built_from_the_source_beside_them() {
        needs!("gcc");
        let workspace =
            (sum().submit("a/sum.bat", "@echo 3\r\n").submit("b/sum.cmd", "@echo 4\r\n"))
                .submit("c/sum.c", SUM_IN_C)
                .submit("d/notes.txt", "");
        let mut gcc = workspace.start("gcc");
        assert!(
            gcc.args(["submissions/c/sum.c", "-o", "submissions/c/sum.exe"])
                .status()
                .unwrap()
                .success()
        );
        std::fs::copy(
            workspace.path("submissions/c/sum.exe"),
            workspace.path("submissions/d/sum.exe"),
        )
        .unwrap();
        workspace.run().gives(&["AC", "WA", "AC", "AC"]);
        workspace.run_with("submissions/c/sum.exe").passes();
    }

    #[test]
    fn a_script_runs_by_its_first_line_and_one_for_sh_is_told_where_to_get_that() {
        needs!(PYTHON);
        sum().submit("sum", format!("#!/usr/bin/env python3\n{SUM_IN_PYTHON}")).run().passes();
        let workspace = sum().env("PATH", "C:\\nowhere").submit("sum.sh", crate::support::SUM);
        workspace.run().exits(2).says("Git Bash");
    }

    #[test]
    fn a_recursion_that_only_windows_cannot_hold_is_told_so() {
        needs!("node");
        let program =
            |depth| format!("const f = (n) => n ? Math.abs(f(n - 1)) : 3; console.log(f({depth}))");
        let workspace =
            sum().submit("sum-1.js", program(50_000)).submit("sum-2.js", program(1_000_000));
        workspace.run().gives(&["AC", "RE"]).says("a smaller stack than a judge would");
    }

    #[test]
    fn the_cache_is_in_the_local_application_data() {
        let workspace = sum().env("JUDGE_CACHE_DIR", "").env("XDG_CACHE_HOME", "");
        let folder = workspace.path("local");
        let workspace =
            workspace.env("LOCALAPPDATA", folder.to_str().unwrap()).env("PATH", "C:\\nowhere");
        workspace
            .judge("doctor")
            .says(folder.join("judge").to_str().unwrap())
            .says("winget install");
    }
}
