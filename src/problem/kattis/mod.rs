//! The loader of Kattis problem packages, legacy and 2025-09, which are read where they lie.

mod domjudge;
mod expectations;
mod groups;
mod legacy_scores;
mod metadata;
mod names;
mod scores;
mod self_tests;
mod support;
mod test_data;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::solutions::{self, by_verdict_folder};
use super::{Overrides, ProblemFolder, answers, groups_by_folder, included};
use crate::config::{self, Workspace};
use crate::error::{Error, Result};
use crate::files;
use crate::model::units::{GIB, MIB};
use crate::model::{
    Checker, Evidence, IncludedCode, JuryProgram, KnownSolutions, Limits, NamedFiles, Origin,
    Policy, Problem, Protocol, StressInputs, Task, Worth,
};
use groups::{Scores, TestGroup};
use metadata::{Metadata, Package};
use test_data::TestDataReader;

const METADATA: &str = "problem.yaml";
const DOMJUDGE_INI: &str = "domjudge-problem.ini";

/// What the format calls the typical system defaults.
const TYPICAL: Limits = Limits { memory: 2 * GIB, output: 8 * MIB, ..Limits::DEFAULT };
const VALIDATION: Limits = Limits { time: Duration::from_secs(60), ..Limits::TOOL };

/// DOMjudge's packages need no problem.yaml.
pub fn is_package(dir: &Path) -> bool {
    dir.join(METADATA).exists() || dir.join(DOMJUDGE_INI).exists()
}

pub fn load(
    folder: &ProblemFolder,
    workspace: &Workspace,
    overrides: &Overrides,
) -> Result<Problem> {
    let (dir, settings) = (&folder.dir, folder.settings()?);
    let file = dir.join(METADATA);
    let in_metadata = |error: Error| error.at(files::shown(&file));
    let metadata = if file.exists() { config::read_yaml(&file)? } else { Metadata::default() };
    support::refuse_native_settings(folder)?;
    let domjudge_time = domjudge::time_limit(dir)?;
    let package = metadata.check().map_err(in_metadata)?;

    let validators = output_validators(dir, &package)?;
    let has_validator = !validators.is_empty();
    let (task, mut checkers) = task_and_checkers(validators, dir, &package).map_err(in_metadata)?;
    if task.is_interactive() || package.most_passes > 1 {
        overrides.require_no_comparison(&folder.name)?;
    }
    let flags = &overrides.compare;
    let is_replaced = flags.checker.is_some() || (has_validator && flags.tolerance.is_some());
    if is_replaced {
        checkers.clear();
        checkers.extend(flags.checker.clone().map(|path| Checker {
            program: JuryProgram::new(path, dir),
            protocol: flags.protocol.unwrap_or_default(),
        }));
    }

    let reader = TestDataReader {
        package: &package,
        data_dir: dir.join("data"),
        passes_flags: !is_replaced,
        compares: checkers.is_empty() && !task.is_interactive(),
        tolerance: flags.tolerance,
    };
    let data = reader.read(workspace)?;
    let mut notes = support::notes(dir, &package);
    notes.extend(data.leftovers.note());
    notes.extend(names::note_on_ignored(dir));
    let (included, note_on_included) = included::read(dir, &files::name_of(dir), workspace)?;
    notes.extend(note_on_included);
    let takes_answers = package.is("submit-answer");
    let has_one_output = !task.is_interactive() && package.most_passes == 1;
    let (self_tests, unchecked) = self_tests::read(&reader, has_one_output);
    // The format's limits are for output validators. Input validators only ever gain by them.
    let stated = package.checker_limits.apply(VALIDATION);
    let input_validation = Limits {
        time: stated.time.max(VALIDATION.time),
        memory: stated.memory.max(VALIDATION.memory),
        ..VALIDATION
    };
    let stated_time = settings.limits.time.or(package.limits.time).or(domjudge_time);
    let mut limits = settings.limits.apply(package.limits.apply(workspace.limits.apply(TYPICAL)));
    limits.time = stated_time.unwrap_or(limits.time);

    let mut problem = Problem {
        name: folder.name.clone(),
        other_names: settings.title_and_aliases(),
        dir: dir.clone(),
        origin: Origin::default(),
        task,
        files: NamedFiles::default(),
        most_passes: package.most_passes,
        included: IncludedCode { constants: package.constants.clone(), ..included },
        answer_names: takes_answers.then(|| answers::names_for(&data.cases)),
        checkers,
        policy: policy(&package),
        scoring: None,
        subtasks: Vec::new(),
        limits,
        time_rule: (stated_time.is_none() && !takes_answers).then_some(package.time_rule),
        allowances: settings.limits.allowances.unwrap_or(false),
        build_limits: package.build_limits,
        checker_limits: settings.tools.apply(package.checker_limits.apply(VALIDATION)),
        tool_limits: settings.tools.apply(input_validation),
        groups: groups_by_folder(data.cases.iter().map(|case| &*case.name)),
        recipe: None,
        dropped: Vec::new(),
        evidence: Evidence::Cases,
        obstacle: None,
        cases: data.cases,
        rules: data.rules,
        hidden: settings.hidden.clone(),
        stray_answers: data.stray_answers,
        unpaired: data.leftovers.like_cases,
        references: Vec::new(),
        generators: Vec::new(),
        validators: input_validators(dir)?,
        known_solutions: Ok(KnownSolutions::default()),
        self_tests,
        generated: Vec::new(),
        stress: StressInputs::default(),
        constants: package.constants.clone(),
        notes,
        unchecked,
        cases_dir: reader.data_dir,
    };
    let root = TestGroup::root(&problem.cases_dir, &problem.cases);
    problem.notes.extend(root.iter().flat_map(|root| root.notes_on_keys(&package)));
    if package.has_scores() {
        add_scores(&mut problem, &package, &root?)?;
    }
    // These refer to the problem's groups, so they come last.
    problem.known_solutions = known_solutions(&problem, &package);
    Ok(problem)
}

fn add_scores(problem: &mut Problem, package: &Package, root: &TestGroup) -> Result<()> {
    let has_validator = !problem.checkers.is_empty() || problem.task.is_interactive();
    let scores = if package.legacy {
        Some(legacy_scores::read(&problem.dir, package, root)?)
    } else {
        scores::read(package, root, has_validator)?
    };
    let Some(Scores { scoring, worths, notes }) = scores else {
        problem
            .notes
            .push("its score needs a static validator, so it is graded as pass/fail".into());
        return Ok(());
    };
    Arc::make_mut(&mut problem.rules).worth = Worth::Open { full: None };
    for case in &mut problem.cases {
        Arc::make_mut(&mut case.rules).worth = worths[&case.name];
    }
    problem.scoring = Some(scoring);
    problem.notes.extend(notes);
    Ok(())
}

fn policy(package: &Package) -> Policy {
    Policy {
        read_only: Some("a package"),
        valid_exit_codes: &[42],
        // Packages repeat samples on purpose, and use languages that this machine may lack.
        strict: false,
        expects_reference: false,
        validates_as_saved: true,
        limits_stderr: !package.legacy,
        provides_data_files: true,
        drops_flawed_inputs: false,
        least_runtime_memory: 0,
        help_for_no_cases: "add a pair such as secret/1.in and secret/1.ans there, or run the package's generators",
        help_for_unpaired: "name a pair like 1.in and 1.ans, in data/sample or data/secret",
        regen_command: None,
    }
}

fn known_solutions(problem: &Problem, package: &Package) -> Result<KnownSolutions> {
    let root = problem.dir.join("submissions");
    let mut known = by_verdict_folder(&root, &problem.dir)?;
    known.solutions.retain(|solution| !names::is_ignored(&solution.name));
    if package.legacy {
        // That folder means something only in the newer version.
        for solution in known.solutions.iter_mut().filter(|it| it.name.starts_with("rejected/")) {
            solution.expectations.clear();
        }
    } else {
        known.unchecked = expectations::read(problem, &root, &mut known.solutions)?;
    }
    Ok(known)
}

fn programs_in(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = solutions::programs_in(dir)?;
    paths.retain(|path| !names::is_ignored(&files::name_of(path)));
    Ok(paths)
}

fn input_validators(dir: &Path) -> Result<Vec<JuryProgram>> {
    let mut paths = programs_in(&dir.join("input_validators"))?;
    paths.extend(programs_in(&dir.join("input_format_validators"))?);
    Ok(paths.into_iter().map(|path| JuryProgram::new(path, dir)).collect())
}

/// Packages from the years between the two versions mix their folder names.
fn output_validators(dir: &Path, package: &Package) -> Result<Vec<PathBuf>> {
    if package.legacy && !package.is("custom") {
        return Ok(Vec::new());
    }
    let single = dir.join("output_validator");
    match &programs_in(&single)?[..] {
        [] => programs_in(&dir.join("output_validators")),
        [only] if only.is_dir() => Ok(vec![only.clone()]),
        _ => Ok(vec![single]),
    }
}

/// In an interactive package, the output validator is the interactor.
fn task_and_checkers(
    validators: Vec<PathBuf>,
    dir: &Path,
    package: &Package,
) -> Result<(Task, Vec<Checker>)> {
    let mut checkers: Vec<_> = validators
        .into_iter()
        .map(|path| Checker { program: JuryProgram::new(path, dir), protocol: Protocol::Kattis })
        .collect();
    let is_interactive = package.is("interactive");
    match checkers.len() {
        0 if is_interactive || package.most_passes > 1 || package.is("custom") => {
            let folder =
                if package.legacy { "output_validators/<name>/" } else { "output_validator/" };
            Err(Error::new("it needs an output validator, and has none")
                .help(format!("put it in {folder}")))
        }
        1 if is_interactive => Ok((Task::Interactive(checkers.remove(0)), checkers)),
        several @ 2.. if is_interactive || package.most_passes > 1 => {
            let kind = if is_interactive { "interactive" } else { "multi-pass" };
            Err(Error::new(format!("it is {kind}, and has {several} output validators"))
                .help("keep one, with all of its files in one folder"))
        }
        _ => Ok((Task::Batch, checkers)),
    }
}
