//! A library in testcase.ac's layout: what its size costs, and what a first verdict waits for.

use std::cell::Cell;

use crate::bench::{Bench, Runner, SUM, race};

const REFERENCE: &str = "#include <bits/stdc++.h>
int main() {
    std::vector<long> numbers(2);
    std::cin >> numbers[0] >> numbers[1];
    std::sort(numbers.begin(), numbers.end());
    std::cout << numbers[0] + numbers[1] << '\\n';
}";

const GENERATOR: &str = r#"#include "testlib.h"
int main(int, char **words) { std::cout << tally0(words[1]).size() + atoi(words[1]) << " 7\n"; }"#;

const VALIDATOR: &str = r#"#include "testlib.h"
int main() { std::string line; std::getline(std::cin, line); return tally0(line).empty(); }"#;

/// Of the header's functions, those that every program reaches, and all of them.
const USED: usize = 12;
const FUNCTIONS: usize = 60;

pub fn library(bench: &Bench) {
    bench.compile("1001", SUM);
    for (name, problems) in [("small", 3), ("large", 8000)] {
        bench.write(&format!("{name}/third_party/testlib/testlib.h"), header());
        for number in 1000..1000 + problems {
            write_problem(bench, &format!("{name}/testcase/boj/{number}"), 0);
        }
    }
    let among =
        |title, name| bench.runner(title, 0, format!("judge run 1001 --library {name}"), "31/31");
    let runners = vec![among("among 3 problems", "small"), among("among 8,000 problems", "large")];
    race("One solution of a library's problem, on 31 cases that are made", 31, runners);

    let (dir, edits) = ("small/testcase/boj/1001", Cell::new(0));
    let after_edit = |name, line: String| -> Runner {
        let edits = &edits;
        let work = move || {
            edits.set(edits.get() + 1);
            write_problem(bench, dir, edits.get());
            bench.succeeds(&line);
        };
        (name, Box::new(work))
    };
    let plain = format!(
        "sh -c 'for source in {dir}/*.cpp; do g++ -O2 -Ismall/third_party/testlib $source -o plain || exit; done'"
    );
    let runners = vec![
        after_edit("g++ -O2 on its three programs", plain),
        after_edit("judge run, 1 job", "judge run 1001 --library small -j 1".to_owned()),
        after_edit("judge run, 2 jobs", "judge run 1001 --library small -j 2".to_owned()),
    ];
    race("A problem's first verdict, once the headers are precompiled", 3, runners);
}

fn write_problem(bench: &Bench, dir: &str, edit: usize) {
    for (file, source) in
        [("correct", REFERENCE), ("generator", GENERATOR), ("validator", VALIDATOR)]
    {
        bench.write(&format!("{dir}/{file}.cpp"), format!("{source}\n// edit {edit}\n"));
    }
    bench.write(&format!("{dir}/metadata.yaml"), "title: Sum\ntimeLimitMs: 1000\n");
    bench.write(&format!("{dir}/sample_1.in"), "1 2\n");
    bench.write(&format!("{dir}/sample_1.out"), "3\n");
}

/// Stands in for testlib.h, which is not ours to ship. Like that, it defines its functions in
/// full, and a program uses a part of them.
fn header() -> String {
    let mut text = String::new();
    for name in
        "algorithm cmath fstream functional iostream map set sstream string vector".split(' ')
    {
        text += &format!("#include <{name}>\n");
    }
    for number in (0..FUNCTIONS).rev() {
        let next = if number + 1 < USED {
            format!("tally{}(line)", number + 1)
        } else {
            "line".to_owned()
        };
        text += &format!(
            r#"std::string tally{number}(const std::string &line) {{
    std::istringstream words({next});
    std::map<std::string, std::set<long>> places;
    std::vector<std::string> order;
    for (std::string word; words >> word; order.push_back(word)) places[word].insert(order.size());
    std::sort(order.begin(), order.end());
    std::ostringstream out;
    for (auto &word : order) out << word << " " + std::to_string({number}).substr(0, places[word].size() / 99);
    return out.str();
}}
"#
        );
    }
    text
}
