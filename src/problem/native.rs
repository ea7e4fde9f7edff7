//! The loader of our own layout, of which a plain folder of cases is the simplest form.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::generators::{generated_groups, stress_generators, stress_inputs};
use super::{
    Overrides, ProblemFolder, foreign, groups_by_folder, included, pairs, solutions, starter,
    subtasks,
};
use crate::config::{CompareSettings, FileSettings, Languages, ProblemSettings, Workspace};
use crate::error::{Error, Result};
use crate::model::{
    BuildLimits, CaseRules, Checker, Comparison, Evidence, JuryProgram, Limits, NamedFiles, Origin,
    Policy, Problem, Signature, Spacing, Task, Tolerance,
};
use crate::{files, text};

/// How checkers and interactors tend to be named.
const DECIDERS: [&str; 3] = ["checker", "check", "interactor"];

const LEFT_OVER: &str =
    "input.spec is still the one that `judge new` wrote, for another sample; edit or delete it";

const NO_TAKER: &str =
    "the subtasks' validator_args: only a program takes them, so add one such as validator.py";

/// No case is looked for in its `other_folders`.
pub fn load(
    folder: &ProblemFolder,
    other_folders: &[&str],
    workspace: &Workspace,
    overrides: &Overrides,
) -> Result<Problem> {
    let (dir, settings) = (&folder.dir, folder.settings()?);
    let in_settings = |error: Error| error.at(files::shown(&folder.settings_file()));
    if settings.compare.interactor.is_some() {
        overrides.require_no_comparison(&folder.name)?;
    }
    let compare = settings.compare.clone().located(&folder.settings_file())?;
    let layers = [&workspace.compare, &compare, &overrides.compare];
    // A library's problem was not written for this workspace's way to judge.
    let judging = Judging::of(&layers[usize::from(folder.library.is_some())..], dir);
    let task = task_of(settings, judging.interactor).map_err(in_settings)?;
    let rules = Arc::new(CaseRules::comparing(judging.comparison));

    let (included, note_on_included) = if folder.is_on_disk() {
        included::read(dir, &folder.name, workspace)?
    } else {
        Default::default()
    };
    let with_included = (!included.files.is_empty()).then_some(included::FOLDER);
    let other_folders = &Vec::from_iter(other_folders.iter().copied().chain(with_included))[..];
    let (cases_dir, mut outside) = if !folder.is_on_disk() {
        (dir.clone(), Vec::new())
    } else if dir.join("cases").is_dir() || !settings.generate.is_empty() {
        (dir.join("cases"), pairs::refuse_outside_cases(dir, other_folders, workspace)?)
    } else {
        (dir.clone(), Vec::new())
    };
    let (mut all, candidates) = if folder.is_on_disk() {
        let passed_over = if cases_dir == *dir { other_folders } else { &[] };
        (pairs::test_files(&cases_dir, passed_over)?, jury_candidates(dir)?)
    } else {
        (Vec::new(), Vec::new())
    };
    let spec = candidates.iter().map(|(_, path)| path).find(|path| is_spec(path));
    for files in [&mut all, &mut outside] {
        files.retain(|file| Some(&file.path) != spec);
    }
    if !folder.settings_file().exists() {
        foreign::refuse_nested(dir, &all)?;
    }
    let mut scan = pairs::scan(&cases_dir, &all, &rules, workspace)?;
    scan.leftovers.add_outside(&outside, &all, workspace);
    let program = |role| find_program(role, &candidates, dir, workspace);
    let known_solutions = solutions::by_verdict_folder(&dir.join("solutions"), dir);
    let mut notes = Vec::from_iter(scan.leftovers.note().into_iter().chain(note_on_included));
    let is_left_over = spec.is_some() && starter::is_spec_left_over(dir);
    let mut unchecked = Vec::from_iter(is_left_over.then(|| LEFT_OVER.to_owned()));
    let spec = spec.filter(|_| !is_left_over);
    let spec = spec.map(|path| JuryProgram::spec(path.clone(), dir));
    let (reference, generator) = (program("reference")?, program("generator")?.or(spec.clone()));
    let validator = program("validator")?;
    if validator.is_none() && settings.subtask.iter().any(|it| !it.validator_args.is_empty()) {
        unchecked.push(NO_TAKER.to_owned());
    }
    let generated = generated_groups(settings, generator.as_ref(), dir).map_err(in_settings)?;
    let generators = stress_generators(settings, generator, dir).map_err(in_settings)?;
    let has_generator = generated.iter().all(|group| group.generator.is_some());
    let tool_limits = settings.tools.apply(Limits::TOOL);
    if judging.checker.is_none() && !task.is_interactive() {
        notes.extend(unused_checker(&candidates, workspace));
    }

    Ok(Problem {
        name: folder.name.clone(),
        other_names: settings.title_and_aliases(),
        dir: dir.clone(),
        origin: Origin::default(),
        task,
        files: settings.files.apply(NamedFiles::default()),
        most_passes: 1,
        included,
        answer_names: None,
        checkers: judging.checker.into_iter().collect(),
        policy: policy(&folder.name, settings, reference.is_some(), has_generator),
        limits: settings.limits.apply(workspace.limits.apply(Limits::DEFAULT)),
        time_rule: None,
        scoring: None,
        subtasks: subtasks::declared(settings).map_err(in_settings)?,
        allowances: settings.limits.allowances.or(workspace.limits.allowances).unwrap_or(true),
        build_limits: BuildLimits::default(),
        checker_limits: tool_limits,
        tool_limits,
        groups: groups_by_folder(scan.cases.iter().map(|case| &*case.name)),
        recipe: None,
        dropped: Vec::new(),
        evidence: Evidence::Cases,
        obstacle: None,
        cases: scan.cases,
        cases_dir,
        rules,
        hidden: settings.hidden.clone(),
        stray_answers: scan.stray_answers,
        unpaired: scan.leftovers.like_cases,
        references: reference.into_iter().collect(),
        generators,
        validators: spec.into_iter().chain(validator).collect(),
        known_solutions,
        self_tests: Ok(Vec::new()),
        generated,
        stress: stress_inputs(settings),
        constants: BTreeMap::new(),
        notes,
        unchecked,
    })
}

fn task_of(settings: &ProblemSettings, interactor: Option<Checker>) -> Result<Task> {
    if settings.files != FileSettings::default()
        && (settings.function.is_some() || interactor.is_some())
    {
        return Err(Error::new("[files] cannot go with a function or an interactor")
            .help("remove one of them"));
    }
    settings.function.iter().try_for_each(Signature::validate)?;
    match (&settings.function, interactor) {
        (None, None) => Ok(Task::Batch),
        (Some(signature), None) => Ok(Task::Function(signature.clone())),
        (None, Some(interactor)) => Ok(Task::Interactive(interactor)),
        (Some(_), Some(_)) => Err(Error::new("a function problem cannot be interactive")
            .help("remove [function] or the interactor")),
    }
}

fn policy(
    name: &str,
    settings: &ProblemSettings,
    has_reference: bool,
    has_generator: bool,
) -> Policy {
    Policy {
        read_only: None,
        valid_exit_codes: &[0, 42],
        strict: true,
        expects_reference: true,
        validates_as_saved: false,
        limits_stderr: false,
        provides_data_files: false,
        drops_flawed_inputs: false,
        least_runtime_memory: 0,
        help_for_no_cases: if !settings.generate.is_empty() && has_reference && has_generator {
            "run `judge regen`"
        } else {
            "add a pair such as 1.in and 1.out there"
        },
        help_for_unpaired: "name a pair like 1.in and 1.out",
        regen_command: has_reference.then(|| format!("judge regen {}", text::shell_word(name))),
    }
}

/// Unlike the other roles, these are not taken by their names.
fn unused_checker(candidates: &[(String, PathBuf)], workspace: &Workspace) -> Option<String> {
    let (role, path) = candidates.iter().find(|(role, path)| {
        DECIDERS.contains(&role.as_str()) && workspace.languages().for_extension(path).is_some()
    })?;
    let key = if role == "interactor" { role } else { "checker" };
    let name = files::name_of(path);
    Some(format!(
        "{name} is not used; for that, write compare.{key} = {name:?} in its problem.toml"
    ))
}

/// What the `[compare]` tables and the flags come to.
#[derive(Default)]
struct Judging {
    comparison: Comparison,
    checker: Option<Checker>,
    interactor: Option<Checker>,
}

impl Judging {
    /// Each layer that chooses a way to judge replaces the choice of those before it.
    fn of(layers: &[&CompareSettings], problem_dir: &Path) -> Self {
        let protocol = layers.iter().rev().find_map(|layer| layer.protocol).unwrap_or_default();
        let checker =
            |path: PathBuf| Checker { program: JuryProgram::new(path, problem_dir), protocol };
        let mut judging = Self::default();
        for layer in layers {
            if layer.mode.is_some() || layer.tolerance.is_some() {
                judging.compare_as(layer);
            }
            if layer.checker.is_some() || layer.interactor.is_some() {
                judging.checker = layer.checker.clone().map(checker);
                judging.interactor = layer.interactor.clone().map(checker);
            }
        }
        judging.comparison.order =
            layers.iter().rev().find_map(|layer| layer.any_order).unwrap_or_default();
        judging.comparison.doubt = layers.iter().rev().find_map(|layer| layer.doubt);
        judging
    }

    fn compare_as(&mut self, layer: &CompareSettings) {
        let comparison = &mut self.comparison;
        match (layer.tolerance, layer.mode) {
            (Some(bound), _) => {
                comparison.spacing = Spacing::Tokens;
                comparison.tolerance = Some(Tolerance::either(bound));
            }
            // An earlier tolerance goes with this mode, and with no other.
            (None, Some(Spacing::Tokens) | None) => comparison.spacing = Spacing::Tokens,
            (None, Some(spacing)) => *comparison = Comparison { spacing, ..Comparison::default() },
        }
        if self.interactor.is_none() {
            self.checker = None;
        }
    }
}

/// The entries of `dir` that are named for a role, such as `reference` or `Validator.cpp`.
fn jury_candidates(dir: &Path) -> Result<Vec<(String, PathBuf)>> {
    let entries = std::fs::read_dir(dir).map_err(|error| files::failed("read", dir, error))?;
    let paths = entries.flatten().map(|entry| entry.path());
    Ok(paths.filter_map(|path| Some((role_of(&path)?, path))).collect())
}

pub fn is_named_for_role(path: &Path) -> bool {
    is_spec(path) || (role_of(path).is_some() && !files::is_data(path))
}

pub fn is_spec(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(starter::SPEC_FILE))
}

fn role_of(path: &Path) -> Option<String> {
    if is_spec(path) {
        return Some("spec".to_owned());
    }
    let name = files::name_of(path).to_lowercase();
    let (role, extension) = name.split_once('.').unwrap_or((&name, ""));
    let is_role =
        ["reference", "generator", "validator"].contains(&role) || DECIDERS.contains(&role);
    (is_role && !extension.contains(['.', '~'])).then(|| role.to_owned())
}

fn find_program(
    role: &str,
    candidates: &[(String, PathBuf)],
    dir: &Path,
    workspace: &Workspace,
) -> Result<Option<JuryProgram>> {
    let mut ranked: Vec<_> = candidates
        .iter()
        .filter(|(named_for, _)| named_for == role)
        .filter_map(|(_, path)| Some((rank_as_program(path, workspace.languages())?, path)))
        .collect();
    ranked.sort();
    if let [(best, first), (next, second), ..] = ranked[..]
        && best == next
    {
        let (first, second) = (files::shown(first), files::shown(second));
        return Err(Error::new(format!("{first} and {second} are both the {role}"))
            .help("keep one; another solution can go in solutions/accepted/"));
    }
    Ok(ranked.first().map(|&(_, path)| JuryProgram::new(path.clone(), dir)))
}

/// How likely a file is to be the program that its name says, likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Program,
    /// With no extension. Beside a source, it is what someone built from that by hand.
    Bare,
    Unknown,
}

/// `None` is for what is no program.
fn rank_as_program(path: &Path, languages: &Languages) -> Option<Rank> {
    if languages.for_extension(path).is_some() {
        Some(Rank::Program)
    } else if files::is_data(path) || languages.iter().any(|language| language.is_header(path)) {
        None
    } else if path.extension().is_none() {
        Some(Rank::Bare)
    } else if files::is_executable(path) {
        Some(Rank::Program)
    } else {
        Some(Rank::Unknown)
    }
}
