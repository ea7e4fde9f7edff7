//! Holds a problem's validators and checker to the tests that it brings for them.

use super::data::build_validators;
use super::left_out;
use crate::error::Result;
use crate::grade::{Grader, PreparedProblem, Validator, Worker};
use crate::model::units::count;
use crate::model::{Cancel, Finding, Level, SelfTest};

pub fn check(grader: &Grader, prepared: &PreparedProblem, cancel: &Cancel) -> Result<Vec<Finding>> {
    let problem = &prepared.problem;
    let mut tests = problem.self_tests.clone()?;
    if tests.is_empty() {
        return Ok(Vec::new());
    }
    // Those that cannot be built have been named already.
    let validators = build_validators(grader, problem, cancel, &mut Vec::new())?;
    tests.retain(|test| test.output.is_some() || !test.is_valid || !validators.is_empty());
    let objections = grader.map(&tests, cancel, |worker, test, cancel| {
        objection(worker, prepared, &validators, test, cancel)
    })?;

    let mut findings = Vec::new();
    for (test, objection) in tests.iter().zip(objections) {
        let name = &test.case.name;
        let (what, judge) = match test.output {
            Some(_) => ("output", "the checker"),
            None => ("input", "every validator"),
        };
        let text = match (test.is_valid, objection) {
            (true, None) | (false, Some(_)) => continue,
            (true, Some(why)) => format!("the {what} of {name} should be accepted, and {why}"),
            (false, None)
                if test.output.is_none() && validators.len() < problem.validators.len() =>
            {
                findings
                    .push(left_out(format!("{name}: it may be for a validator that did not run")));
                continue;
            }
            (false, None) if test.output.is_none() && validators.is_empty() => {
                findings.push(left_out(format!("{name}: there is no validator to refuse it")));
                continue;
            }
            (false, None) => {
                format!("the {what} of {name} should be refused, and {judge} accepts it")
            }
        };
        findings.push(Finding::new(Level::Failed, "failed", text));
    }
    if findings.is_empty() && !tests.is_empty() {
        let mut names: Vec<_> = tests.iter().map(|test| &test.case.name).collect();
        names.dedup();
        let text = format!("{} of the validators and the checker", count(names.len(), "test"));
        findings.push(Finding::new(Level::Good, "passed", text));
    }
    Ok(findings)
}

/// Why it is refused, if it is.
fn objection(
    worker: &mut Worker,
    prepared: &PreparedProblem,
    validators: &[Validator],
    test: &SelfTest,
    cancel: &Cancel,
) -> Result<Option<String>> {
    let Some(output) = &test.output else { return worker.validate(validators, &test.case, cancel) };
    let rejection = worker.judge_output(prepared, &test.case, output, cancel);
    let rejection = rejection.map_err(|error| error.context(format!("on {}", test.case.name)))?;
    Ok(rejection.map(|(message, _)| format!("is not: {message}")))
}
