//! Contest libraries: headers laid out as the AtCoder Library's are, and Rust crates.

use crate::support::{Workspace, folder, needs, skip, sum};

const USES_HEADERS: &str =
    "#include <atcoder/all>\n#include <cstdio>\nint main() { printf(\"%d\", three()); }";

fn add_headers(workspace: &Workspace, dir: &str) {
    for (name, text) in [
        ("all", "#include \"atcoder/three\"\n"),
        ("three", "#include \"atcoder/three.hpp\"\n"),
        ("three.hpp", "inline int three() { return 3; }"),
        ("unused", "#pragma once\n"),
    ] {
        workspace.write(format!("{dir}/atcoder/{name}"), text);
    }
}

#[test]
fn headers_with_no_extension_are_found_below_the_source_or_in_a_persons_folder() {
    needs!("g++");
    for (source, library) in [
        ("submissions/sum.cpp", "submissions"),
        ("submissions/amy/sum.cpp", "submissions/amy"),
        ("submissions/amy/abc300/sum.cpp", "submissions/amy/lib/acl"),
        ("mine/sum.cpp", "mine"),
        ("mine/sum.cpp", "mine/ac-library"),
    ] {
        let workspace = sum().file(source, USES_HEADERS);
        add_headers(&workspace, library);
        let top = source.split('/').next().unwrap();
        workspace.run_with(top).gives(&["AC"]).never_says("note:");
    }
}

#[test]
fn a_folder_in_the_compilers_search_path_is_opened_and_keys_the_build() {
    needs!("g++");
    let (workspace, library) = (sum().submit("sum.cpp", USES_HEADERS), folder());
    add_headers(&library, ".");
    workspace.run().fails_with("CE").says("set CPLUS_INCLUDE_PATH");
    let workspace = workspace.env("CPLUS_INCLUDE_PATH", library.path("").to_str().unwrap());
    workspace.run_with("--reuse").gives(&["AC"]);
    library.write("atcoder/three.hpp", "inline int three() { return 4; }");
    workspace.run_with("--reuse").fails_with("WA");
}

#[test]
fn an_answer_with_no_extension_is_no_header() {
    needs!("gcc");
    let program = "#include <stdio.h>\nint main() { printf(\"%d\",\n#include \"answer\"\n); }";
    sum().submit("amy/answer", "3").submit("amy/sum.c", program).run().fails_with("CE");
}

fn with_own_crate(settings: &str) -> Workspace {
    (sum().own_cache().file("judge.toml", format!("[languages.rust.crates]\n{settings}")))
        .file(
            "vendor/three/Cargo.toml",
            "package = { name = 'the-three', version = '1.0.0', edition = '2021' }",
        )
        .file("vendor/three/src/lib.rs", "pub const N: i32 = 3;")
        .submit("a/sum.rs", "fn main() { print!(\"{}\", the_three::N) }")
}

#[test]
fn a_crate_that_the_workspace_offers_is_built_once_and_again_when_it_changes() {
    let workspace = with_own_crate("the-three = { path = 'vendor/three' }");
    workspace.run().gives(&["AC"]);
    // From here on Cargo would fail, as it does with no network.
    workspace
        .write(".cargo/config.toml", "broken")
        .write("submissions/b/sum.rs", "use the_three::N;\nfn main() { print!(\"{N}\") }");
    workspace.run().gives(&["AC"; 2]);
    std::fs::remove_file(workspace.path(".cargo/config.toml")).unwrap();
    workspace
        .write("vendor/three/src/lib.rs", "pub const N: i32 = 4;")
        .run_with("--reuse")
        .gives(&["WA"; 2]);
}

#[test]
fn crates_that_cannot_be_built_are_a_judge_error_only_for_those_who_need_them() {
    (with_own_crate("the-three = { path = 'nowhere' }"))
        .submit("b/sum.rs", "fn main() { print!(\"3\") }")
        .submit("c/sum.rs", "fn main() { oops }")
        .run()
        .gives(&["JE", "AC", "CE"])
        .says("cannot build the crates");
}

#[test]
fn proconio_works_once_the_help_line_is_followed() {
    let program = "use proconio::{fastout, input};\n#[fastout]\nfn main() { input! { a: i32, b: i32 } println!(\"{}\", a + b); }";
    let workspace = sum().submit("sum.rs", program);
    workspace.run().fails_with("CE").says("under [languages.rust.crates], write proconio = ");
    if workspace.shell("cargo info --quiet proconio").code != Some(0) {
        skip("the registry of crates cannot be reached");
        return;
    }
    let offer =
        |line: &str| workspace.write("judge.toml", format!("[languages.rust.crates]\n{line}"));
    let with_macros = r#"proconio = { version = "0.5", features = ["derive"] }"#;
    offer("proconio = '0.5'").run().fails_with("CE").says(with_macros);
    offer(with_macros).run().gives(&["AC"]);
}
