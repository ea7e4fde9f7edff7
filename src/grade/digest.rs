//! Digests of content, the same in any checkout on any machine.

use walkdir::WalkDir;

use crate::cache::{Key, digest_file};
use crate::config::Workspace;
use crate::error::Result;
use crate::model::{Case, Problem, Scoring, Source};
use crate::{files, submission};

/// Covers everything about a problem that can change a result.
pub fn problem_digest(problem: &Problem, workspace: &Workspace) -> Result<Key> {
    // Taken apart in full, so that a new field cannot be forgotten here.
    let Problem {
        name,
        task,
        files: named_files,
        checkers,
        policy,
        limits,
        time_rule,
        scoring,
        most_passes,
        included,
        answer_names,
        allowances,
        build_limits,
        checker_limits,
        cases,
        constants,
        origin,
        evidence,
        recipe,
        references,
        validators,
        subtasks: _,
        self_tests: _,
        dropped: _,
        obstacle: _,
        other_names: _,
        dir: _,
        groups: _,
        cases_dir: _,
        rules: _,
        hidden: _,
        stray_answers: _,
        unpaired: _,
        tool_limits: _,
        generators: _,
        known_solutions: _,
        generated: _,
        stress: _,
        notes: _,
        unchecked: _,
    } = problem;
    let mut key = Key::new()
        .value((name, task.signature(), task.is_interactive(), policy, constants))
        .value((limits, time_rule, allowances, build_limits, checker_limits))
        .value((origin.site_macro, &origin.site, evidence, named_files))
        .value((most_passes, answer_names));
    for (language, files) in &included.files {
        for file in files {
            key = key.value((language, &file.name)).file(&file.path)?;
        }
    }
    for checker in task.interactor().into_iter().chain(checkers) {
        let source = submission::jury_source(&checker.program, workspace.languages())?;
        key = key.value(checker.protocol).bytes(source_digest(&source)?.to_string());
    }
    if let Some(Scoring { groups, custom_grader, testlib_unit, lower_is_better }) = scoring {
        key = key.value((groups, testlib_unit, lower_is_better));
        if let Some(grader) = custom_grader {
            let source = submission::jury_source(grader, workspace.languages())?;
            key = key.bytes(source_digest(&source)?.to_string());
        }
    }
    if let Some(recipe) = recipe {
        for gap in &recipe.gaps {
            key = key.value((&gap.args, &gap.cases));
        }
        for program in recipe.generators().chain(references).chain(validators) {
            key = key.bytes(files::name_of(&program.path)).file(&program.path)?;
        }
        for input in recipe.inputs() {
            let answer = input.answer.as_deref().map(digest_file).transpose()?;
            key = key.value((&input.case_name, &input.args, answer));
        }
    }
    Ok(key.bytes(cases_digest(cases)?.to_string()))
}

pub fn cases_digest(cases: &[Case]) -> Result<Key> {
    let mut key = Key::new();
    for case in cases {
        let answer = case.answer.as_ref().map(|answer| answer.digest(false)).transpose()?;
        key = key.value((&case.name, case.hidden, &case.rules, &case.reference));
        key = key.value((case.input.digest(false)?, answer));
        for file in &case.files {
            key = key.value((&file.name, file.data.digest(false)?));
        }
    }
    Ok(key)
}

/// Covers every file that the program can read of its own.
pub fn source_digest(source: &Source) -> Result<Key> {
    let mut key = Key::new().bytes(source.language());
    match source {
        Source::Executable(path) => key = key.bytes(files::name_of(path)).file(path)?,
        Source::Code(code) => {
            for file in code.files() {
                key = key.value(&file.name).file(&file.path)?;
            }
        }
        Source::Scripted(dir) | Source::Answers(dir) => {
            for entry in
                WalkDir::new(dir).follow_links(true).sort_by_file_name().into_iter().flatten()
            {
                if entry.file_type().is_file() {
                    key = key.value(entry.path().strip_prefix(dir)).file(entry.path())?;
                }
            }
        }
    }
    Ok(key)
}
