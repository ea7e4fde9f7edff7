//! The folders of data/ in which a package tests its own validators.

use std::sync::Arc;

use super::names;
use super::test_data::{KnownSettings, TestDataReader};
use crate::error::{Error, Result};
use crate::files;
use crate::model::{Data, SelfTest, Worth};
use crate::problem::pairs::{TestFile, test_files};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    InvalidInput,
    InvalidOutput,
    ValidOutput,
}

/// The drafts of the format had the plurals.
const FOLDERS: [(&str, Kind); 5] = [
    ("invalid_input", Kind::InvalidInput),
    ("invalid_inputs", Kind::InvalidInput),
    ("invalid_output", Kind::InvalidOutput),
    ("invalid_outputs", Kind::InvalidOutput),
    ("valid_output", Kind::ValidOutput),
];
/// BAPCtools' own, for programs that the format does not have.
const OTHER_FOLDERS: [&str; 4] = ["invalid_answer", "invalid_answers", "bad", "testing_tool_test"];

/// Also says which such folders are not run. Only a problem that `has_one_output` can test outputs.
pub fn read(reader: &TestDataReader, has_one_output: bool) -> (Result<Vec<SelfTest>>, Vec<String>) {
    let (folders, unfit): (Vec<_>, Vec<_>) =
        FOLDERS.into_iter().partition(|&(_, kind)| has_one_output || kind == Kind::InvalidInput);
    let unfit =
        unfit.into_iter().map(|(name, _)| (name, "such a problem has no one output to test"));
    let others = OTHER_FOLDERS.map(|name| (name, "the format has no such tests"));
    let not_run = unfit.chain(others).map(|(name, why)| (reader.data_dir.join(name), why));
    let not_run = not_run.filter(|(dir, _)| dir.is_dir());
    let tests = folders.into_iter().map(|(folder, kind)| tests_in(reader, folder, kind));
    (
        tests.collect::<Result<Vec<_>>>().map(|tests| tests.concat()),
        not_run.map(|(dir, why)| format!("{}: {why}", files::shown(&dir))).collect(),
    )
}

fn tests_in(reader: &TestDataReader, folder: &str, kind: Kind) -> Result<Vec<SelfTest>> {
    let (mut tests, mut known) = (Vec::new(), KnownSettings::default());
    for TestFile { relative, path } in test_files(&reader.data_dir.join(folder), &[])? {
        let is_case = !names::is_ignored(&relative) && !relative.contains(".files/");
        let Some(name) = relative.strip_suffix(".in").filter(|_| is_case) else { continue };
        let mut case = reader.case_at(&format!("{folder}/{name}"), &path, &mut known)?;
        // Only the verdict is tested.
        Arc::make_mut(&mut case.rules).worth = Worth::Ignored;
        let is_valid = kind != Kind::InvalidInput;
        tests.push(SelfTest { case: case.clone(), output: None, is_valid });
        if is_valid {
            let output = path.with_extension("out");
            if !output.exists() || case.answer.is_none() {
                let cause = format!("{} lacks its .out or its .ans", files::shown(&path));
                return Err(Error::new(cause).help("add it; a test of an output has all three"));
            }
            let output = Some(Data::file(output));
            tests.push(SelfTest { case, output, is_valid: kind == Kind::ValidOutput });
        }
    }
    Ok(tests)
}
