//! Is a problem sound? Its inputs valid and distinct, its outputs fresh, its solutions as labelled.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::grade::{Data, Grader, Reuse, Stop, Trial};
use crate::model::units::{count, show_millis};
use crate::model::{
    Cancel, CaseResult, Event, Expectation, Finding, KnownSolution, Layout, Level, Problem, Status,
    SubmissionResult, Verdict,
};
use crate::{files, problem, regen, text};

/// Tells each finding as soon as it is known.
pub fn check(
    grader: &Grader,
    problem: Problem,
    cancel: &Cancel,
    tell: &mut dyn FnMut(Finding),
) -> Result<()> {
    problem::require_sound_cases(&problem)?;
    check_data(grader, &problem, cancel)?.into_iter().for_each(&mut *tell);
    unused_data(&problem).for_each(&mut *tell);
    duplicates(&problem)?.into_iter().for_each(&mut *tell);
    check_solutions(grader, problem, cancel, tell)
}

fn check_data(grader: &Grader, problem: &Problem, cancel: &Cancel) -> Result<Vec<Finding>> {
    let (mut findings, mut validators) = (Vec::new(), problem.validators.len());
    if problem.reference.is_some() {
        let mut plan = regen::plan(grader, problem.clone(), cancel)?;
        findings = if plan.has_failures() { plan.findings } else { plan.describe(false) };
    } else {
        let mut usable = Vec::new();
        for built in grader.map(&problem.validators, cancel, |worker, path, cancel| {
            let name = format!("the validator {}", files::name_of(path));
            Ok(match worker.require_language_of(problem, path) {
                Ok(()) => worker
                    .validator(problem, path, cancel)
                    .map_err(|error| Finding::new(Level::Broken, "error", format!("{error:#}"))),
                Err(error) => Err(left_out(problem, &name, path, &error)),
            })
        })? {
            match built {
                Ok(validator) => usable.push(validator),
                Err(finding) => findings.push(finding),
            }
        }
        cancel.check()?;
        validators = usable.len();
        findings.extend(regen::validate(grader, problem, &usable, cancel)?);
        findings.extend(regen::missing_files(problem));
        findings.extend(misfits(problem));
        if problem.layout == Layout::Native && !problem.judging.is_interactive() {
            let text = "there is no reference, so the outputs are not checked";
            findings.push(Finding::new(Level::Note, "note", text));
        }
    }
    if validators == 0 {
        findings.insert(
            0,
            Finding::new(Level::Note, "note", "no validator ran, so the inputs are not checked"),
        );
    } else if !findings.iter().any(|finding| finding.label == "invalid") {
        findings.insert(0, Finding::new(Level::Good, "valid", count(problem.cases.len(), "input")));
    }
    Ok(findings)
}

/// The cases of a function problem on which every submission would get a JE.
fn misfits(problem: &Problem) -> impl Iterator<Item = Finding> {
    let signatures = problem.function.iter();
    let trials =
        signatures.flat_map(|it| problem.cases.iter().map(move |case| (it, Trial::of(case))));
    let errors = trials.filter_map(|(signature, trial)| trial.require_fit(signature).err());
    errors.map(|error| Finding::new(Level::Failed, "invalid", format!("{error:#}")))
}

/// A package comes from elsewhere, and may well use a language that this machine lacks.
fn left_out(problem: &Problem, name: &str, path: &Path, error: &anyhow::Error) -> Finding {
    let why = format!("{error:#}");
    let why = why.strip_prefix(&format!("{}: ", files::shown(path))).unwrap_or(&why);
    match problem.layout {
        Layout::Native => Finding::new(Level::Broken, "error", format!("{name}: {why}")),
        Layout::Package { .. } => Finding::new(
            Level::Warning,
            "left out",
            format!("{name}: {}", text::first_lines(why, 3)),
        ),
    }
}

/// A package's tests of its own validators.
fn unused_data(problem: &Problem) -> impl Iterator<Item = Finding> {
    let folders = ["invalid_input", "invalid_output", "valid_output"];
    let folders = folders.into_iter().map(|name| problem.cases_dir.join(name));
    folders.filter(|dir| problem.layout != Layout::Native && dir.is_dir()).map(|dir| {
        let text = format!("{}: tests of the validators are not supported", files::shown(&dir));
        Finding::new(Level::Warning, "left out", text)
    })
}

fn duplicates(problem: &Problem) -> Result<Vec<Finding>> {
    // Packages often repeat a sample among their secret cases, on purpose.
    let level = if problem.layout == Layout::Native { Level::Failed } else { Level::Warning };
    let (mut seen, mut findings) = (HashMap::new(), Vec::new());
    for case in &problem.cases {
        let key = (Data::File(&case.input).digest(true)?, &case.rules.program_args);
        if let Some(earlier) = seen.insert(key, case) {
            findings.push(Finding::new(
                level,
                "duplicate",
                format!("{} has the same input as {}", case.name, earlier.name),
            ));
        }
    }
    Ok(findings)
}

fn check_solutions(
    grader: &Grader,
    problem: Problem,
    cancel: &Cancel,
    tell: &mut dyn FnMut(Finding),
) -> Result<()> {
    let problem::Known { solutions, unlabelled, unheeded } = problem::known_solutions(&problem)?;
    unheeded.into_iter().for_each(|text| tell(Finding::new(Level::Warning, "left out", text)));
    for name in unlabelled {
        let (level, label) = match problem.layout {
            Layout::Native => (Level::Failed, "failed"),
            Layout::Package { .. } => (Level::Warning, "left out"),
        };
        let folders = "accepted, wrong_answer, time_limit_exceeded or run_time_error";
        tell(Finding::new(
            level,
            label,
            format!("{name}: its folder names no verdict, such as {folders}"),
        ));
    }
    let exam = Arc::new(grader.exam(problem, cancel)?);
    exam.problem.notes.iter().for_each(|note| tell(Finding::new(Level::Note, "note", note)));

    let (mut entries, mut graded) = (Vec::new(), Vec::new());
    for solution in &solutions {
        match grader.entry_for(&exam, solution, stop_for(solution, exam.problem.cases.len())) {
            Ok(entry) => {
                entries.push(entry);
                graded.push(solution);
            }
            Err(error) => tell(left_out(&exam.problem, &solution.name, &solution.path, &error)),
        }
    }
    grader.grade(&entries, Reuse::No, cancel, &mut |event| {
        let Event::Graded(result) = event else { return };
        if let Some(solution) = graded.iter().find(|solution| solution.name == result.path) {
            assess(solution, &result, tell);
        }
    });
    Ok(cancel.check()?)
}

/// A time-out settles most expectations, and the cases after it are slow to run.
fn stop_for(solution: &KnownSolution, all: usize) -> Stop {
    let is_settled = |expectation: &Expectation| match expectation {
        Expectation::Overall(_) => true,
        Expectation::Cases { cases, permitted, required } => {
            cases.len() == all
                && (required.contains(&Verdict::TimeLimit)
                    || !permitted.contains(&Verdict::TimeLimit))
        }
    };
    if solution.expectations.iter().all(is_settled) { Stop::AtTimeout } else { Stop::Never }
}

fn assess(solution: &KnownSolution, result: &SubmissionResult, tell: &mut dyn FnMut(Finding)) {
    let (name, verdict) = (&solution.name, result.verdict.code());
    if result.verdict == Verdict::CompileError {
        let message = result.message.as_deref().unwrap_or_default();
        let text = format!("{name} does not compile: {message}");
        return tell(Finding::new(Level::Failed, "failed", text));
    }
    let broken = result.judge_error();
    let unmet = solution.expectations.iter().find_map(|expectation| unmet(expectation, result));
    if let Some((wanted, culprit)) =
        broken.map(|case| ("a verdict".to_owned(), Some(case))).or(unmet)
    {
        let level = if result.status() == Status::Broken { Level::Broken } else { Level::Failed };
        let got = match culprit {
            Some(case) => format!(
                "{} on {}: {}",
                case.verdict.code(),
                case.name,
                case.message.as_deref().unwrap_or("it passed")
            ),
            None if result.verdict == Verdict::Accepted => "AC: no case catches it".to_owned(),
            None => format!("{verdict}: {}", result.message.as_deref().unwrap_or_default()),
        };
        let finding =
            Finding::new(level, "failed", format!("{name} should get {wanted}, and gets {got}"));
        return tell(finding.with(culprit.and_then(|case| case.detail.clone())));
    }

    let catchers: Vec<_> = result.failures().map(|case| &*case.name).collect();
    let (slowest, limit) =
        (result.slowest_ms(), result.limits.map_or(f64::MAX, |limits| limits.time_ms));
    let text = match catchers.len() {
        0 => format!("{name}, in {}", show_millis(slowest)),
        _ => format!("{name}, caught by {}", text::some_of(catchers.iter())),
    };
    tell(Finding::new(Level::Good, verdict, text));
    if catchers.len() > text::MOST_NAMED {
        tell(Finding::new(
            Level::Quiet,
            "",
            format!("also by {}", catchers[text::MOST_NAMED..].join(", ")),
        ));
    }
    if solution.is_accepted() && slowest > limit / 2.0 {
        let text = format!(
            "{name} uses {}, over half of its time limit of {}",
            show_millis(slowest),
            show_millis(limit)
        );
        tell(Finding::new(Level::Warning, "warning", text));
    }
}

/// What was wanted, and the case that says otherwise if there is one.
fn unmet<'r>(
    expectation: &Expectation,
    result: &'r SubmissionResult,
) -> Option<(String, Option<&'r CaseResult>)> {
    let either =
        |verdicts: &[Verdict]| verdicts.iter().map(|it| it.code()).collect::<Vec<_>>().join(" or ");
    match expectation {
        Expectation::Overall(verdicts) => (!verdicts.contains(&result.verdict))
            .then(|| (either(verdicts), result.featured_failure())),
        Expectation::Cases { cases, permitted, required } => {
            let ran = || {
                cases
                    .iter()
                    .map(|&index| &result.cases[index])
                    .filter(|case| case.verdict != Verdict::Skipped)
            };
            let forbidden = ran().find(|case| !permitted.contains(&case.verdict));
            let lacking = !cases.is_empty() && !ran().any(|case| required.contains(&case.verdict));
            forbidden
                .map(|case| (format!("only {}", either(permitted)), Some(case)))
                .or_else(|| lacking.then(|| (either(required), None)))
        }
    }
}
