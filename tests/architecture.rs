//! Holds the code to the table in ARCHITECTURE.md.

use std::fs;
use std::path::Path;

use regex_lite::Regex;

/// The row of each module, from the top.
fn rows() -> Vec<(String, usize)> {
    let lines = include_str!("../ARCHITECTURE.md").lines().filter(|line| line.starts_with("| `"));
    let names = |line: &'static str| line.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
    lines
        .enumerate()
        .flat_map(|(row, line)| names(line).map(move |name| (name.to_owned(), row)))
        .collect()
}

/// Each source file's path below src/, and its text.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = walkdir::WalkDir::new(&root)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let code = paths.filter(|path| {
        path.extension().is_some_and(|it| it == "rs") && *path != root.join("main.rs")
    });
    code.map(|path| {
        let name = path.strip_prefix(&root).unwrap().display().to_string().replace('\\', "/");
        (name, fs::read_to_string(path).unwrap())
    })
    .collect()
}

#[test]
fn a_module_imports_only_from_the_rows_above_it() {
    let (rows, import) = (rows(), Regex::new(r"crate::(\w+|\{[^;]*\})").unwrap());
    let row_of = |module: &str| rows.iter().find(|(name, _)| name == module).map(|(_, row)| *row);
    for (path, text) in sources() {
        let module = path.split(['/', '.']).next().unwrap();
        let own = row_of(module).unwrap_or_else(|| panic!("{module} is not in the table"));
        for found in import.captures_iter(&text) {
            for other in
                found[1].split([',', '{', '}']).map(str::trim).filter(|other| *other != module)
            {
                assert!(row_of(other).is_none_or(|row| row < own), "{path} imports {other}");
            }
        }
    }
}

#[test]
fn only_one_file_for_each_system_may_be_unsafe() {
    let unsafe_code = Regex::new(r"\bunsafe\s+(\{|fn|impl|extern)").unwrap();
    let files: Vec<_> = sources()
        .into_iter()
        .filter(|(_, text)| unsafe_code.is_match(text))
        .map(|(path, _)| path)
        .collect();
    assert_eq!(
        files,
        ["linux", "portable/unix", "portable/windows"].map(|it| format!("process/{it}/sys.rs"))
    );
}
