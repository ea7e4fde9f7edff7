//! Kattis problem packages, legacy and 2025-09, read where they lie.

mod domjudge;
mod expectations;
mod groups;
mod metadata;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::{Entry, Overrides, programs_in};
use crate::config::{self, CompareSettings, ProblemSettings, Workspace};
use crate::files;
use crate::model::units::{GIB, MIB};
use crate::model::{External, Judging, Layout, Limits, Problem, Protocol, TimeRule, advice};
pub use expectations::apply_expectations;
use metadata::Metadata;

const METADATA: &str = "problem.yaml";
const DOMJUDGE_INI: &str = "domjudge-problem.ini";
const ELSEWHERE: &str = "grade this package with problemtools or BAPCtools";

/// What the format calls the typical system defaults.
const TYPICAL: Limits = Limits { memory: 2 * GIB, output: 8 * MIB, ..Limits::DEFAULT };
const VALIDATION: Limits = Limits { time: Duration::from_secs(60), ..Limits::TOOL };

/// DOMjudge's packages need no problem.yaml.
pub fn is_package(dir: &Path) -> bool {
    dir.join(METADATA).exists() || dir.join(DOMJUDGE_INI).exists()
}

pub fn load(
    entry: &Entry,
    settings: &ProblemSettings,
    workspace: &Workspace,
    overrides: &Overrides,
) -> Result<Problem> {
    let (dir, file) = (&entry.dir, entry.dir.join(METADATA));
    let metadata: Metadata =
        if file.exists() { config::read_yaml(&file)? } else { Metadata::default() };
    refuse_native_settings(entry, settings)?;
    let domjudge = domjudge::Settings::read(dir)?;
    let place = |error| anyhow!("{}: {error}", files::shown(&file));
    let legacy = metadata.is_legacy().map_err(place)?;
    let kinds = metadata.kinds().map_err(place)?;
    let is = |kind: &str| kinds.iter().any(|it| it == kind);

    let has_files =
        |folder: &str| super::cases::files_under(&dir.join(folder)).is_ok_and(|it| !it.is_empty());
    let unsupported = [
        (is("multi-pass"), "multi-pass problems are"),
        (is("submit-answer"), "submit-answer problems are"),
        (has_files("include"), "included code (include/) is"),
    ];
    if let Some((_, what)) = unsupported.iter().find(|(applies, _)| *applies) {
        return Err(place(advice(format!("{what} not supported"), ELSEWHERE)));
    }
    let notes = [
        (
            is("scoring") || is("score"),
            "scores are not supported, so this scoring package is graded as pass/fail",
        ),
        (has_files("static_validator"), "its static validator is not supported, and is not run"),
        (
            legacy
                && !is("custom")
                && ["output_validator", "output_validators"].into_iter().any(has_files),
            "its output validator is not used, because problem.yaml has neither `validation: custom` nor a newer problem_format_version",
        ),
        (
            has_ungrouped_inputs(&dir.join("data")),
            "inputs outside data/sample and data/secret are not graded",
        ),
        (has_files("graders"), "its grader is not supported, so every case must pass"),
    ];

    let validators = output_validators(dir, legacy, is("custom"))?;
    let has_validator = !validators.is_empty();
    let own = own_judging(validators, legacy, is("custom"), is("interactive")).map_err(place)?;
    overrides.refuse_for_interactive(&entry.name, own.is_interactive())?;
    let has_tolerance = overrides.compare.tolerance.is_some();
    let judging = match &overrides.compare.checker {
        Some(path) => Judging::Checkers(vec![External {
            path: path.clone(),
            protocol: overrides.compare.protocol.unwrap_or_default(),
        }]),
        None if has_tolerance => Judging::Compare,
        None => own,
    };

    let constants = metadata.constants().map_err(place)?;
    let reader = groups::Reader {
        legacy,
        flags: metadata.validator_flags.words(),
        replaced: overrides.compare.checker.is_some() || (has_tolerance && has_validator),
        compares: matches!(judging, Judging::Compare),
        tolerance: overrides.compare.tolerance,
        constants: &constants,
    };
    let cases_dir = dir.join("data");
    let (cases, rules, strays) = reader.read(&cases_dir)?;

    let given = metadata
        .limits
        .as_ref()
        .map(|it| it.settings())
        .transpose()
        .map_err(place)?
        .unwrap_or_default();
    let stated_time = settings.limits.time.or(given.limits.time).or(domjudge.time);
    let mut limits = settings.limits.apply(given.limits.apply(workspace.limits.apply(TYPICAL)));
    limits.time = stated_time.unwrap_or(limits.time);
    let multiplier = if legacy { given.legacy_multiplier } else { given.multiplier };
    let time_rule = TimeRule {
        multiplier: multiplier.unwrap_or(if legacy { 5.0 } else { 2.0 }),
        resolution: given.resolution.unwrap_or(Duration::from_secs(1)),
    };

    Ok(Problem {
        name: entry.name.clone(),
        dir: dir.clone(),
        layout: Layout::Package { legacy },
        limits,
        time_rule: stated_time.is_none().then_some(time_rule),
        allowances: settings.limits.allowances.unwrap_or(false),
        tool_limits: settings.tools.apply(given.tools.apply(VALIDATION)),
        judging,
        function: None,
        cases_dir,
        cases,
        rules,
        reference: None,
        generator: None,
        validators: [
            programs_in(&dir.join("input_validators"))?,
            programs_in(&dir.join("input_format_validators"))?,
        ]
        .concat(),
        generated: Vec::new(),
        stress: None,
        constants,
        notes: notes
            .iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, note)| (*note).to_owned())
            .collect(),
        strays,
        hidden: settings.hidden.clone(),
    })
}

/// The folders that test a package's own validators hold no cases.
fn has_ungrouped_inputs(data: &Path) -> bool {
    let is_known =
        |name: &str| ["sample", "secret", "bad"].contains(&name) || name.contains("valid_");
    let unknown =
        files::list(data).into_iter().flatten().filter(|it| !is_known(&files::name_of(it)));
    let mut entries = unknown.flat_map(walkdir::WalkDir::new).flatten();
    entries.any(|entry| files::extension_of(entry.path()) == "in")
}

/// Packages from the years between the two versions mix their folder names.
fn output_validators(dir: &Path, legacy: bool, is_custom: bool) -> Result<Vec<PathBuf>> {
    if legacy && !is_custom {
        return Ok(Vec::new());
    }
    let single = dir.join("output_validator");
    match &programs_in(&single)?[..] {
        [] => programs_in(&dir.join("output_validators")),
        [only] if only.is_dir() => Ok(vec![only.clone()]),
        _ => Ok(vec![single]),
    }
}

fn own_judging(
    validators: Vec<PathBuf>,
    legacy: bool,
    is_custom: bool,
    is_interactive: bool,
) -> Result<Judging> {
    let validators: Vec<_> =
        validators.into_iter().map(|path| External { path, protocol: Protocol::Kattis }).collect();
    match validators.len() {
        0 if is_custom || is_interactive => {
            let folder = if legacy { "output_validators/<name>/" } else { "output_validator/" };
            Err(advice("it needs an output validator, and has none", format!("put it in {folder}")))
        }
        0 => Ok(Judging::Compare),
        1 if is_interactive => Ok(Judging::Interactor(validators)),
        several if is_interactive => Err(advice(
            format!("it is interactive, and has {several} output validators"),
            "keep one, with all of its files in one folder",
        )),
        _ => Ok(Judging::Checkers(validators)),
    }
}

/// A problem.toml in a package may name it and set limits. The rest would go unheeded.
fn refuse_native_settings(entry: &Entry, settings: &ProblemSettings) -> Result<()> {
    let CompareSettings { mode, tolerance, checker, interactor, protocol } = &settings.compare;
    let compares = mode.is_some()
        || tolerance.is_some()
        || checker.is_some()
        || interactor.is_some()
        || protocol.is_some();
    let tables = [
        (compares, "[compare]"),
        (settings.function.is_some(), "[function]"),
        (!settings.generate.is_empty(), "[[generate]]"),
    ];
    match tables.iter().find(|(is_set, _)| *is_set) {
        Some((_, table)) => Err(advice(
            format!(
                "{}: {table} does not apply to a package",
                files::shown(&entry.settings_file())
            ),
            "remove it; the package's own files say how it is judged",
        )),
        None => Ok(()),
    }
}
