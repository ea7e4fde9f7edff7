//! What the submissions of a 2025-09 package must score: by their folder, and by submissions.yaml.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, anyhow};
use globset::GlobBuilder;
use serde_json::{Map, Value, json};

use crate::model::{Expectation, KnownSolution, Problem, Verdict};
use crate::{config, files};

type Rule = Map<String, Value>;

const HEEDED_KEYS: [&str; 6] =
    ["permitted", "required", "use_for_time_limit", "entrypoint", "authors", "model_solution"];
const UNSUPPORTED_KEYS: [&str; 3] = ["language", "score", "message"];

/// Returns, in words, what submissions.yaml asks for and is not checked.
pub fn apply_expectations(
    problem: &Problem,
    root: &Path,
    solutions: &mut [KnownSolution],
) -> Result<Vec<String>> {
    let mut rules: BTreeMap<String, Rule> = serde_json::from_value(json!({
        "accepted": { "permitted": ["AC"] },
        "rejected": { "required": ["RTE", "TLE", "WA"] },
        "wrong_answer": { "permitted": ["AC", "WA"], "required": ["WA"] },
        "time_limit_exceeded": { "permitted": ["AC", "TLE"], "required": ["TLE"] },
        "run_time_error": { "permitted": ["AC", "RTE"], "required": ["RTE"] },
        "brute_force": { "permitted": ["AC", "RTE", "TLE"], "required": ["RTE", "TLE"] },
    }))?;
    let file = root.join("submissions.yaml");
    let mut unheeded = BTreeSet::new();
    if file.exists() {
        for (pattern, rule) in config::read_yaml::<BTreeMap<String, Option<Rule>>>(&file)? {
            let pattern = pattern.trim_end_matches('/').to_owned();
            rules.entry(pattern).or_default().extend(rule.unwrap_or_default());
        }
    }
    for solution in &mut *solutions {
        (solution.expectations, solution.bounds_time) = (Vec::new(), false);
    }
    for (pattern, rule) in &rules {
        apply_rule(problem, pattern, rule, solutions, &mut unheeded)
            .map_err(|error| anyhow!("{}: under `{pattern}`, {error}", files::shown(&file)))?;
    }
    Ok(unheeded.into_iter().map(|what| format!("{}: {what}", files::shown(&file))).collect())
}

fn apply_rule(
    problem: &Problem,
    pattern: &str,
    rule: &Rule,
    solutions: &mut [KnownSolution],
    unheeded: &mut BTreeSet<String>,
) -> Result<()> {
    let all = 0..problem.cases.len();
    let mut expectations = Vec::from_iter(expectation(rule, all.clone().collect())?);
    for (key, value) in rule {
        let is_group = !HEEDED_KEYS.iter().chain(&UNSUPPORTED_KEYS).any(|it| it == key);
        let Some(of_group) = value.as_object().filter(|_| is_group) else {
            unheeded.extend(remark_on(key));
            continue;
        };
        let selects = matcher(key)?;
        let cases: Vec<_> = all.clone().filter(|&it| selects(&problem.cases[it].name)).collect();
        unheeded.extend(cases.is_empty().then(|| format!("`{key}` matches no case")));
        unheeded.extend(of_group.keys().filter_map(|key| remark_on(key)));
        expectations.extend(expectation(of_group, cases)?);
    }
    let bounds_time = match rule.get("use_for_time_limit") {
        Some(Value::Bool(false)) => false,
        Some(bound) if bound == "lower" => true,
        _ => !verdicts(rule.get("permitted"))?.contains(&Verdict::TimeLimit),
    };
    let selects = matcher(pattern)?;
    for solution in solutions.iter_mut().filter(|solution| selects(&solution.name)) {
        solution.expectations.extend_from_slice(&expectations);
        solution.bounds_time |= bounds_time;
        if let Some(main) = rule.get("entrypoint").and_then(Value::as_str)
            && solution.path.is_dir()
        {
            match solution.path.join(main) {
                file if file.is_file() => solution.path = file,
                _ => drop(unheeded.insert(format!("the entrypoint `{main}` is not a file"))),
            }
        }
    }
    Ok(())
}

fn remark_on(key: &str) -> Option<String> {
    let why = if UNSUPPORTED_KEYS.contains(&key) { "is not supported" } else { "is not known" };
    (!HEEDED_KEYS.contains(&key)).then(|| format!("the key `{key}` {why}"))
}

/// A pattern matches a path or any folder above it.
fn matcher(pattern: &str) -> Result<impl Fn(&str) -> bool> {
    let glob = GlobBuilder::new(pattern.trim_end_matches('/'))
        .literal_separator(true)
        .build()?
        .compile_matcher();
    Ok(move |name: &str| Path::new(name).ancestors().any(|path| glob.is_match(path)))
}

fn expectation(rule: &Rule, cases: Vec<usize>) -> Result<Option<Expectation>> {
    if !rule.contains_key("permitted") && !rule.contains_key("required") {
        return Ok(None);
    }
    let (permitted, required) = (verdicts(rule.get("permitted"))?, verdicts(rule.get("required"))?);
    Ok(Some(Expectation::Cases { cases, permitted, required }))
}

/// The format has four verdicts, and each stands for one or two of ours.
fn verdicts(list: Option<&Value>) -> Result<Vec<Verdict>> {
    let all = json!(["AC", "WA", "TLE", "RTE"]);
    let words = super::metadata::Words(list.unwrap_or(&all).clone()).words();
    let ours = words.iter().map(|word| match word.as_str() {
        "AC" => Ok(&[Verdict::Accepted][..]),
        "WA" => Ok(&[Verdict::WrongAnswer, Verdict::OutputLimit][..]),
        "TLE" => Ok(&[Verdict::TimeLimit][..]),
        "RTE" => Ok(&[Verdict::RuntimeError, Verdict::MemoryLimit][..]),
        other => Err(anyhow!("`{other}` is not a verdict\n  help: use AC, WA, TLE or RTE")),
    });
    Ok(ours.collect::<Result<Vec<_>>>()?.concat())
}
