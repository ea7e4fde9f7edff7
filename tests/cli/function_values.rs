//! No driver turns a result into another value, and no value is held in memory.

use crate::support::{JUDGE, Workspace, needs, workspace};

fn returning(kind: &str, answer: &str) -> Workspace {
    workspace()
        .settings(format!("[function]\nparams = []\nreturns = '{kind}'"))
        .case("1", "", answer)
}

/// `functions` are graded as C and as C++.
#[track_caller]
fn in_c_and_cpp(kind: &str, answer: &str, functions: &[(&str, &str)]) {
    let workspace = returning(kind, answer);
    for (index, (function, _)) in functions.iter().enumerate() {
        workspace.write(format!("submissions/sum-{index}.c"), function);
        workspace.write(format!("submissions/sum-{index}.cpp"), function);
    }
    let verdicts: Vec<_> = functions.iter().flat_map(|(_, verdict)| [*verdict; 2]).collect();
    workspace.run().gives(&verdicts);
}

#[test]
fn c_and_cpp_results_keep_their_value_whatever_their_type() {
    needs!("gcc", "g++");
    in_c_and_cpp(
        "long",
        "-1",
        &[
            ("unsigned long long solution() { return 18446744073709551615ULL; }", "WA"),
            ("double solution() { return -1.5; }", "WA"),
            ("short solution() { return -1; }", "AC"),
        ],
    );
    in_c_and_cpp(
        "bool",
        "true",
        &[
            ("int solution() { return 2; }", "WA"),
            ("int solution() { return 1; }", "AC"),
            ("const char *solution() { return \"false\"; }", "CE"),
        ],
    );
    let unsigned = "unsigned all[] = {4294967295u};\nunsigned *solution() { return all; }";
    in_c_and_cpp("int[]", "[-1]", &[(unsigned, "CE")]);
}

#[test]
fn an_objects_own_text_is_not_its_value() {
    needs!("python3", "node", "javac");
    let java = "class Solution { Object solution() { return new Object() { public String toString() { return \"\\\"{1}\\\"\"; } }; } }";
    (returning("string", "\"{1}\"").submit("sum.java", java))
        .submit("sum.js", "function solution() { return { toJSON: () => '{1}' }; }")
        .submit("sum.py", "def solution():\n    return {1}")
        .run()
        .gives(&["WA"; 3]);
}

#[test]
fn a_number_is_not_rounded_into_the_expected_one() {
    needs!("node", "javac");
    let float = "class Solution { float solution() { return 0.1f; } }";
    returning("double", "0.1").submit("sum.java", float).run().fails_with("WA");
    for (answer, verdict) in [("1152921504606847000", "WA"), ("1152921504606846976", "AC")] {
        let power = "function solution() { return 2 ** 60; }";
        returning("long", answer).submit("sum.js", power).run().gives(&[verdict]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn values_far_larger_than_the_judges_memory_are_compared() {
    needs!("gcc");
    const ITEMS: usize = 2_000_000;
    let function = "[function]\nparams = [{ name = 'a', type = 'int[]' }]\nreturns = 'int[]'";
    let zeros = format!("[{}0]", "0,".repeat(ITEMS - 1));
    let echo = |change| {
        format!("#include <stddef.h>\nint *solution(int a[], size_t n) {{ {change}; return a; }}")
    };
    let workspace = (workspace()
        .settings(format!("limits.time = '60s'\n{function}"))
        .case("1", &zeros, &zeros))
    .submit("sum-1.c", echo(""))
    .submit("sum-2.c", echo("a[n - 2] = 77"));
    workspace.run().gives(&["AC", "WA"]).says("differs at [1999998]").says("+ 77");
    // Held as values, each of the three arrays would take 64 MB.
    let limited = format!("ulimit -d 60000; exec '{JUDGE}' run --json -j 1");
    workspace.shell(&limited).gives(&["AC", "WA"]);
}
