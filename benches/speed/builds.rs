//! From saving a file to its verdict.

use std::cell::Cell;

use crate::bench::{Bench, Runner, installed, race};

const FLAGS: &str = "-O2 -std=gnu++20 -DONLINE_JUDGE -pipe -pthread";

const CPP: &str = "int main() {
    std::vector<long> numbers(2);
    std::cin >> numbers[0] >> numbers[1];
    std::sort(numbers.begin(), numbers.end());
    std::cout << numbers[0] + numbers[1] << '\\n';
}";

const JAVA: &str = "public class Sum { public static void main(String[] args) {
    java.util.Scanner in = new java.util.Scanner(System.in);
    System.out.println(in.nextLong() + in.nextLong());
} }";

pub fn edit_to_verdict(bench: &Bench) {
    bench.sums("sum", 1);
    let edits = Cell::new(0);
    let after_edit = |name, file: &'static str, source: String, line: String| -> Runner {
        let edits = &edits;
        let work = move || {
            bench.write(file, format!("{source}\n// edit {}\n", edits.replace(edits.get() + 1)));
            bench.succeeds(&line);
        };
        (name, Box::new(work))
    };
    let contest = |title, plain_name, file, source: String, plain: String| {
        let ours = after_edit("judge run", file, source.clone(), format!("judge run {file}"));
        race(title, 5, vec![ours, after_edit(plain_name, file, source, plain)]);
    };
    for (title, headers) in [
        ("Edit to verdict, C++ with bits/stdc++.h", "#include <bits/stdc++.h>"),
        (
            "Edit to verdict, C++ without it",
            "#include <algorithm>\n#include <iostream>\n#include <vector>",
        ),
    ] {
        contest(
            title,
            "g++ alone",
            "sum.cpp",
            format!("{headers}\n{CPP}"),
            format!("g++ {FLAGS} sum.cpp -o sum"),
        );
    }
    if installed("javac").is_some() {
        let plain = "sh -c 'javac Sum.java && java Sum < problems/sum/cases/0.in'";
        contest(
            "Edit to verdict, Java",
            "javac and java",
            "Sum.java",
            JAVA.to_owned(),
            plain.to_owned(),
        );
    }
    if installed("python3").is_some() {
        bench.sums("twenty", 20);
        bench.write("twenty.py", "print(sum(map(int, input().split())))");
        let plain =
            "sh -c 'for case in problems/twenty/cases/*.in; do python3 twenty.py < $case; done'";
        let ours = bench.runner("judge run", 0, "judge run twenty.py -j 1", "20/20");
        race("20 cases, Python", 5, vec![ours, bench.runner("python3 from PATH", 0, plain, "26")]);
    }
}
