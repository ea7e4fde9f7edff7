//! Our own layout, of which a plain folder of cases is the simplest form.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::{Entry, Overrides, cases};
use crate::config::{CompareSettings, ProblemSettings, Workspace};
use crate::model::{
    CaseRules, Comparison, External, GeneratedGroup, Judging, Layout, Limits, Problem, Spacing,
    StressPlan, Tolerance, advice,
};
use crate::{files, text};

pub fn load(
    entry: &Entry,
    settings: &ProblemSettings,
    workspace: &Workspace,
    overrides: &Overrides,
) -> Result<Problem> {
    let file = entry.settings_file();
    let refuse = |cause: &str, fix: &str| advice(format!("{}: {cause}", files::shown(&file)), fix);
    let own = settings.compare.clone().located(&file)?;
    let (judging, comparison) = judging(&[&workspace.compare, &own, &overrides.compare]);
    if settings.function.is_some() && judging.is_interactive() {
        return Err(refuse(
            "a function problem cannot be interactive",
            "remove [function] or the interactor",
        ));
    }
    let rules = Arc::new(CaseRules { comparison, ..CaseRules::default() });

    let has_cases_dir = entry.dir.join("cases").is_dir();
    let cases_dir = if has_cases_dir || !settings.generate.is_empty() {
        cases::refuse_outside_cases(&entry.dir)?;
        entry.dir.join("cases")
    } else {
        entry.dir.clone()
    };
    let cases::Scan { cases, strays, unpaired } = cases::scan(&cases_dir, &rules)?;
    let [reference, generator, validator] = own_programs(entry, workspace)?;

    let mut seen = HashSet::new();
    let mut generated = Vec::new();
    for group in settings.generate.iter().cloned() {
        if let Some(seed) =
            group.seeds.iter().find(|&&seed| !seen.insert((group.group.clone(), seed)))
        {
            return Err(refuse(
                &format!("seed {seed} is listed twice for group `{}`", group.group),
                "remove one",
            ));
        }
        generated.push(GeneratedGroup { group: group.group, args: group.args, seeds: group.seeds });
    }
    let stress = settings.stress.clone().map(|it| StressPlan {
        args: it.args,
        max_size: it.max_size.unwrap_or(StressPlan::USUAL_MAX_SIZE),
    });

    let mut problem = Problem {
        name: entry.name.clone(),
        dir: entry.dir.clone(),
        layout: Layout::Native,
        limits: settings.limits.apply(workspace.limits.apply(Limits::DEFAULT)),
        time_rule: None,
        allowances: settings.limits.allowances.or(workspace.limits.allowances).unwrap_or(true),
        tool_limits: settings.tools.apply(Limits::TOOL),
        judging,
        function: settings.function.clone(),
        cases_dir,
        cases,
        rules,
        reference,
        generator,
        validators: validator.into_iter().collect(),
        generated,
        stress,
        constants: BTreeMap::new(),
        notes: Vec::new(),
        strays,
        hidden: settings.hidden.clone(),
    };
    problem.notes = notes_on_gaps(&problem, &unpaired);
    Ok(problem)
}

/// A pass means less when cases that the setter meant to have are not among those graded.
fn notes_on_gaps(problem: &Problem, unpaired: &[PathBuf]) -> Vec<String> {
    let mut notes = Vec::new();
    if !unpaired.is_empty() {
        let names = text::some_of(unpaired.iter().map(|path| files::shown(path)));
        notes.push(format!("no case uses {names}; a pair is named like 1.in and 1.out"));
    }
    if let missing @ [_, ..] = &problem.ungenerated()[..] {
        let names = text::some_of(missing.iter());
        notes.push(format!("it is graded without {names}, which `judge regen` would generate"));
    }
    notes
}

/// Each layer that chooses a way to judge replaces the choice of those before it.
fn judging(layers: &[&CompareSettings]) -> (Judging, Comparison) {
    let protocol = layers.iter().rev().find_map(|layer| layer.protocol).unwrap_or_default();
    let external = |path: &PathBuf| External { path: path.clone(), protocol };
    let (mut judging, mut comparison) = (Judging::Compare, Comparison::default());
    for layer in layers {
        if layer.mode.is_some() || layer.tolerance.is_some() {
            let inherited = comparison.tolerance.filter(|_| layer.mode == Some(Spacing::Tokens));
            comparison.tolerance = layer.tolerance.map(Tolerance::either).or(inherited);
            comparison.spacing =
                layer.mode.filter(|_| layer.tolerance.is_none()).unwrap_or(Spacing::Tokens);
            if matches!(judging, Judging::Checkers(_)) {
                judging = Judging::Compare;
            }
        }
        if let Some(checker) = &layer.checker {
            judging = Judging::Checkers(vec![external(checker)]);
        }
        if let Some(interactor) = &layer.interactor {
            judging = Judging::Interactor(
                [interactor].into_iter().chain(&layer.checker).map(external).collect(),
            );
        }
    }
    (judging, comparison)
}

/// The reference, the generator and the validator, in whatever language.
fn own_programs(entry: &Entry, workspace: &Workspace) -> Result<[Option<PathBuf>; 3]> {
    const ROLES: [&str; 3] = ["reference", "generator", "validator"];
    let listing =
        std::fs::read_dir(&entry.dir).map_err(|error| files::failed("read", &entry.dir, error))?;
    let mut candidates: [Vec<PathBuf>; 3] = Default::default();
    for name in listing.flatten().map(|it| it.file_name()) {
        let lowered = name.to_string_lossy().to_lowercase();
        let (stem, extension) = lowered.split_once('.').unwrap_or((&lowered, ""));
        let role = ROLES.iter().position(|role| *role == stem);
        if let Some(role) = role.filter(|_| !extension.contains(['.', '~'])) {
            candidates[role].push(entry.dir.join(name));
        }
    }

    let is_source = |path: &PathBuf| workspace.languages().for_extension(path).is_some();
    let is_header = |path: &PathBuf| workspace.languages().iter().any(|it| it.is_header(path));
    for (paths, role) in candidates.iter_mut().zip(ROLES) {
        paths.retain(|it| is_source(it) || !(files::is_data(it) || is_header(it)));
        // A binary beside its source is what someone built by hand.
        let rank = |path: &PathBuf| match path.extension() {
            Some(_) if is_source(path) || files::is_executable(path) => 0,
            None => 1,
            Some(_) => 2,
        };
        paths.sort_by_cached_key(|it| (rank(it), it.clone()));
        if let [first, second, ..] = &paths[..]
            && rank(first) == rank(second)
        {
            let (first, second) = (files::shown(first), files::shown(second));
            let fix = "keep one; another solution can go in solutions/accepted/";
            return Err(advice(format!("{first} and {second} are both the {role}"), fix));
        }
    }
    Ok(candidates.map(|paths| paths.into_iter().next()))
}
