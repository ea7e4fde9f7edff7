//! Checks a problem's inputs and expected outputs.

use std::collections::{HashMap, HashSet};

use super::cannot_build;
use crate::error::Result;
use crate::grade::{self, Grader, Validator};
use crate::model::units::count;
use crate::model::{Cancel, Dropped, Finding, FlawKind, Level, Problem};
use crate::{files, regen};

struct Checked {
    findings: Vec<Finding>,
    validators_run: usize,
    inputs_are_valid: bool,
}

/// The first finding says what is known of the inputs.
pub fn check_files(grader: &Grader, problem: &Problem, cancel: &Cancel) -> Result<Vec<Finding>> {
    let Checked { mut findings, validators_run, inputs_are_valid } = match problem
        .references
        .first()
    {
        _ if problem.policy.drops_flawed_inputs => as_made(problem),
        Some(_) if problem.policy.expects_reference => against_reference(grader, problem, cancel)?,
        _ => without_reference(grader, problem, cancel)?,
    };
    if validators_run == 0 {
        findings.insert(0, Finding::unchecked("no validator ran, so the inputs are not checked"));
    } else if inputs_are_valid {
        findings.insert(0, Finding::new(Level::Good, "valid", count(problem.cases.len(), "input")));
    }
    Ok(findings)
}

/// Making the cases has tried every input already.
fn as_made(problem: &Problem) -> Checked {
    let (mut findings, mut seen) = (Vec::new(), HashSet::new());
    for Dropped { case_name, flaw } in &problem.dropped {
        let is_expected = flaw.kind == FlawKind::OverBudget
            || (problem.references.is_empty() && flaw.kind == FlawKind::Unanswered);
        let level = if is_expected { Level::Unchecked } else { Level::Failed };
        // Thirty seeds can fail with the same traceback.
        let (first_line, quote) = flaw.cause.split_once('\n').unwrap_or((&flaw.cause, ""));
        let cause = if seen.insert(quote) { &flaw.cause } else { first_line };
        findings.push(Finding::new(level, flaw.kind.in_words(), format!("{case_name}: {cause}")));
    }
    Checked { findings, validators_run: problem.validators.len(), inputs_are_valid: true }
}

/// What `regen --check` would say.
fn against_reference(grader: &Grader, problem: &Problem, cancel: &Cancel) -> Result<Checked> {
    let mut update = regen::work_out(grader, problem.clone(), cancel)?;
    Ok(Checked {
        validators_run: problem.validators.len(),
        inputs_are_valid: update.inputs_are_valid,
        findings: if update.has_failures() {
            update.findings
        } else {
            update.describe(regen::Mode::Check)
        },
    })
}

fn without_reference(grader: &Grader, problem: &Problem, cancel: &Cancel) -> Result<Checked> {
    let mut findings = Vec::new();
    let validators = build_validators(grader, problem, cancel, &mut findings)?;
    let invalid = regen::validate(grader, problem, |_| &validators, cancel)?;
    let misfits = misfits(problem);
    let inputs_are_valid = invalid.is_empty() && misfits.is_empty();

    findings.extend(invalid);
    findings.extend(regen::missing_files(problem));
    findings.extend(misfits);
    if problem.policy.expects_reference && !problem.task.is_interactive() {
        findings.push(Finding::unchecked("there is no reference, so the outputs are not checked"));
    }
    Ok(Checked { findings, validators_run: validators.len(), inputs_are_valid })
}

/// Those that build. Each of the others gets a finding.
pub fn build_validators(
    grader: &Grader,
    problem: &Problem,
    cancel: &Cancel,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Validator>> {
    let attempts = grader.map(&problem.validators, cancel, |worker, program, cancel| {
        if let Err(error) = grader.require_toolchain(problem, program) {
            let name = format!("the validator {}", files::name_of(&program.path));
            return Ok(Err(cannot_build(problem, &name, program, error)));
        }
        let built = worker.build_validator(problem, program, cancel);
        Ok(built.map_err(|error| Finding::new(Level::Broken, "error", error.to_string())))
    })?;
    let mut validators = Vec::new();
    for attempt in attempts {
        match attempt {
            Ok(validator) => validators.push(validator),
            Err(finding) => findings.push(finding),
        }
    }
    Ok(validators)
}

/// The cases of a function problem on which every submission would get a JE.
fn misfits(problem: &Problem) -> Vec<Finding> {
    let Some(signature) = problem.task.signature() else { return Vec::new() };
    let errors = problem.cases.iter().filter_map(|case| grade::require_fit(signature, case).err());
    errors.map(|error| Finding::new(Level::Failed, "invalid", error.to_string())).collect()
}

pub fn duplicates(problem: &Problem) -> Result<Vec<Finding>> {
    let level = if problem.policy.strict { Level::Failed } else { Level::Warning };
    let mut seen = HashMap::new();
    let mut findings = Vec::new();
    for case in problem.cases.iter().filter(|case| case.files.is_empty()) {
        // A package's groups share a case by each having it.
        let is_shared = problem.scoring.is_some() && !problem.policy.strict;
        let group = case.name.rsplit_once('/').filter(|_| is_shared).map(|(group, _)| group);
        if let Some(earlier) =
            seen.insert((case.input.digest(true)?, &case.rules.program_args, group), case)
        {
            // Naming both would say what a hidden input is.
            let text = match (case.hidden, earlier.hidden) {
                (true, false) => format!("{} has the same input as another case", case.name),
                (false, true) => format!("{} has the same input as another case", earlier.name),
                _ => format!("{} has the same input as {}", case.name, earlier.name),
            };
            findings.push(Finding::new(level, "duplicate", text));
        }
    }
    Ok(findings)
}
