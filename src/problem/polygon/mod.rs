//! The loader of Polygon's packages, which Codeforces uses.

mod descriptor;
mod points;
mod programs;
mod solutions;
mod testsets;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::{Overrides, ProblemFolder};
use crate::config::{LimitSettings, Workspace};
use crate::error::{Error, Result};
use crate::files;
use crate::model::units::{self, GIB};
use crate::model::{
    BuildLimits, CaseRules, Checker, Comparison, Evidence, JuryProgram, KnownSolutions, Limits,
    NamedFiles, Origin, Policy, Problem, Protocol, Recipe, Spacing, StressInputs, Task, Tolerance,
};
use descriptor::{Descriptor, Testset};
use programs::Programs;

const DESCRIPTOR: &str = "problem.xml";
/// Its folders that hold no tests of solutions, whatever their files are called.
pub const OTHER_FOLDERS: &[&str] = &["files", "scripts", "statements", "statement-sections"];
const MAIN_TESTSET: &str = "tests";

/// A generator may write all the tests at once.
const TOOLS: Limits =
    Limits { time: std::time::Duration::from_secs(60), scratch: GIB, ..Limits::TOOL };

const POLICY: Policy = Policy {
    read_only: Some("a package"),
    valid_exit_codes: &[0],
    strict: false,
    expects_reference: false,
    // Its files have the line ends of the system that it was packed for.
    validates_as_saved: false,
    limits_stderr: false,
    provides_data_files: false,
    drops_flawed_inputs: false,
    least_runtime_memory: 0,
    help_for_no_cases: "add tests in Polygon, and download the package again",
    help_for_unpaired: "",
    regen_command: None,
};

pub fn is_package(dir: &Path) -> bool {
    dir.join(DESCRIPTOR).is_file()
}

pub fn load(
    folder: &ProblemFolder,
    workspace: &Workspace,
    overrides: &Overrides,
) -> Result<Problem> {
    let file = folder.dir.join(DESCRIPTOR);
    let descriptor = Descriptor::read(&file)?;
    if descriptor.assets.interactor.is_some() {
        overrides.require_no_comparison(&folder.name)?;
    }
    read(&descriptor, folder, workspace, overrides).map_err(|error| error.at(files::shown(&file)))
}

fn read(
    descriptor: &Descriptor,
    folder: &ProblemFolder,
    workspace: &Workspace,
    overrides: &Overrides,
) -> Result<Problem> {
    let (dir, settings) = (&folder.dir, folder.settings()?);
    if descriptor.judging.run_count.is_some_and(|runs| runs > 1) {
        return Err(Error::new("a solution that is run twice (`run-count`) is not supported"));
    }
    let (testset, mut notes) = main_testset(descriptor)?;
    let programs = Programs::new(dir, descriptor, workspace)?;
    let task = match &descriptor.assets.interactor {
        Some(interactor) => Task::Interactive(programs.checker("interactor", interactor)?),
        None => Task::Batch,
    };
    let (comparison, checkers) = judging(descriptor, &programs, overrides, dir)?;
    let rules = Arc::new(CaseRules::comparing(comparison));
    let tells_checker = !task.is_interactive() && programs::asks_for_its_group(&checkers);
    let tests = testsets::read(testset, dir, &programs, &rules, tells_checker)?;
    let references = Vec::from_iter(programs.main_solution()?);
    let lacks_answers = tests.cases.iter().any(|case| case.answer.is_none());
    // An interactor alone reads no answer but one that the package has.
    let needs_answers = lacks_answers && !(task.is_interactive() && checkers.is_empty());
    if needs_answers && references.is_empty() {
        return Err(Error::new("it lacks answers, and has no main solution here to make them")
            .help("download the full package"));
    }
    let recipe = (needs_answers || !tests.gaps.is_empty())
        .then(|| Recipe { batches: Vec::new(), gaps: tests.gaps });
    notes.extend(recipe.as_ref().and_then(|it| programs::note_on_windows_code(it, &references)));
    let limits = stated_limits(testset)?.apply(workspace.limits.apply(Limits::DEFAULT));
    let names = descriptor.names.items.iter().map(|name| name.value.clone());

    let mut problem = Problem {
        name: folder.name.clone(),
        other_names: settings.title_and_aliases().into_iter().chain(names).collect(),
        dir: dir.clone(),
        origin: Origin::default(),
        files: if task.is_interactive() { NamedFiles::default() } else { named_files(descriptor)? },
        task,
        most_passes: 1,
        included: programs.included()?,
        answer_names: None,
        checkers,
        policy: POLICY,
        scoring: None,
        subtasks: Vec::new(),
        limits: settings.limits.apply(limits),
        time_rule: None,
        allowances: settings.limits.allowances.unwrap_or(false),
        build_limits: BuildLimits::default(),
        checker_limits: settings.tools.apply(TOOLS),
        tool_limits: settings.tools.apply(TOOLS),
        cases: tests.cases,
        groups: tests.groups,
        recipe,
        dropped: Vec::new(),
        evidence: Evidence::Cases,
        obstacle: None,
        cases_dir: dir.join(MAIN_TESTSET),
        rules,
        hidden: settings.hidden.clone(),
        stray_answers: Vec::new(),
        unpaired: Vec::new(),
        references,
        generators: Vec::new(),
        validators: descriptor.validators().map(|it| programs.tool(it)).collect::<Result<_>>()?,
        known_solutions: Ok(KnownSolutions::default()),
        self_tests: Ok(Vec::new()),
        generated: Vec::new(),
        stress: StressInputs::default(),
        constants: BTreeMap::new(),
        notes,
        unchecked: Vec::new(),
    };
    problem.files = settings.files.apply(problem.files);
    points::add(&mut problem, testset, descriptor.judging.points_are_percent)?;
    problem.known_solutions = solutions::read(descriptor, &programs, &problem, &testset.name);
    problem.self_tests = testsets::self_tests(descriptor, &mut problem);
    Ok(problem)
}

/// With a note on any others, such as pretests.
fn main_testset(descriptor: &Descriptor) -> Result<(&Testset, Vec<String>)> {
    let all = &descriptor.judging.testset;
    let main = all.iter().find(|testset| testset.name == MAIN_TESTSET).or(all.first());
    let main = main.ok_or_else(|| {
        Error::new("it has no testset, as a Polygon package does").help(
            "to grade on the tests alone, put a problem.toml there with the limits and any checker",
        )
    })?;
    let others = all.iter().filter(|testset| testset.name != main.name);
    Ok((main, others.map(|other| format!("its testset `{}` is not run", other.name)).collect()))
}

/// A flag replaces the package's checker.
fn judging(
    descriptor: &Descriptor,
    programs: &Programs,
    overrides: &Overrides,
    dir: &Path,
) -> Result<(Comparison, Vec<Checker>)> {
    let flags = &overrides.compare;
    let tolerance = flags.tolerance.map(Tolerance::either);
    let checker = match (&flags.checker, &descriptor.assets.checker) {
        (Some(path), _) => Some(Checker {
            program: JuryProgram::new(path.clone(), dir),
            protocol: flags.protocol.unwrap_or(Protocol::Testlib),
        }),
        (None, Some(own)) if tolerance.is_none() => Some(programs.checker("checker", own)?),
        (None, _) => None,
    };
    let comparison = Comparison { spacing: Spacing::Tokens, tolerance, ..Comparison::default() };
    Ok((comparison, Vec::from_iter(checker)))
}

fn stated_limits(testset: &Testset) -> Result<LimitSettings> {
    let time = testset.time_limit.map(|millis| units::parse_time_limit(&format!("{millis}ms")));
    let memory = testset.memory_limit.map(|bytes| units::parse_memory_limit(&format!("{bytes}B")));
    Ok(LimitSettings {
        time: time.transpose().map_err(|error| error.about("its time-limit"))?,
        memory: memory.transpose().map_err(|error| error.about("its memory-limit"))?,
        ..LimitSettings::default()
    })
}

fn named_files(descriptor: &Descriptor) -> Result<NamedFiles> {
    let named = |name: &str, stream: &str| {
        let name = Some(name).filter(|name| !name.is_empty() && *name != stream);
        let plain = |name| NamedFiles::plain_name(name).map_err(|it| it.about(format!("`{name}`")));
        name.map(plain).transpose()
    };
    let judging = &descriptor.judging;
    Ok(NamedFiles {
        input: named(&judging.input_file, "stdin")?,
        output: named(&judging.output_file, "stdout")?,
    })
}

/// The file that problem.xml means by `path`, which may not lead out of the package.
fn inside(dir: &Path, path: &str) -> Result<PathBuf> {
    let relative = PathBuf::from(path.replace('\\', "/"));
    if path.is_empty() || !relative.components().all(|part| matches!(part, Component::Normal(_))) {
        return Err(Error::new(format!("`{path}` is not a path inside the package")));
    }
    Ok(dir.join(relative))
}
