//! Tells a project's unit tests from solutions. In doubt it is a solution, and gets graded.

use std::path::Path;

use super::{Strings, blank, read_source};
use crate::config::Language;
use crate::{files, text};

const FRAMEWORKS: [&str; 10] = [
    "unittest",
    "pytest",
    "\ndef test_",
    "org.junit",
    "org.testng",
    "kotlin.test",
    "gtest/",
    "catch2/",
    "\ndescribe(",
    "\ntest(",
];
const INPUT_AND_OUTPUT: [&str; 6] =
    ["input(", "stdin", "open(0", "readFileSync", "print(", "console.log"];

/// A name alone says little: `Test.java` and `sw_test_19236.py` are usually solutions.
pub fn is_unit_test(path: &Path, language: &Language, functions: &[String]) -> bool {
    let name = files::name_of(path).to_lowercase();
    let is_in_tests = path.parent().is_some_and(|dir| dir.ends_with("tests"));
    if !name.contains("test") && !name.contains(".spec.") && !is_in_tests {
        return false;
    }
    let Ok(source) = read_source(path) else { return false };
    let code = format!("\n{}", blank(language, &source, Strings::Keep));
    let says = |signs: &[&str]| text::contains_any(&code, signs);
    let is_program = if language.needs_main() {
        language.entry.is_match(&code)
    } else {
        says(&INPUT_AND_OUTPUT)
    };
    // In Java a call such as `return solution(…)` looks like one too, which errs on the safe side.
    let is_function = functions.iter().any(|name| language.definition_of(name).is_match(&code));
    (says(&FRAMEWORKS) || name == "conftest.py") && !is_program && !is_function
}
