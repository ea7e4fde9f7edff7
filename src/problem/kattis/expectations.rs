//! What the submissions of a 2025-09 package must get: by their folder, and by submissions.yaml.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use serde_json::{Map, Value, json};

use super::metadata::words_of;
use crate::error::{Error, Result};
use crate::model::{Expectation, Group, KnownSolution, Problem, Verdict};
use crate::{config, files};

type Rule = Map<String, Value>;

const SUPPORTED_KEYS: [&str; 7] = [
    "permitted",
    "required",
    "score",
    "use_for_time_limit",
    "entrypoint",
    "authors",
    "model_solution",
];
const UNSUPPORTED_KEYS: [&str; 2] = ["language", "message"];

/// Gives `solutions` the expectations of this version, in place of those that they have.
/// Returns what is demanded of them and cannot be checked.
pub fn read(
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
    if file.exists() {
        for (pattern, rule) in config::read_yaml::<BTreeMap<String, Option<Rule>>>(&file)? {
            let pattern = pattern.trim_end_matches('/').to_owned();
            rules.entry(pattern).or_default().extend(rule.unwrap_or_default());
        }
    }
    for solution in &mut *solutions {
        // The older version's folder for these is still in use.
        solution.expectations.retain(|expectation| matches!(expectation, Expectation::Partial));
        solution.bounds_time = false;
    }
    let place = files::shown(&file);
    let mut unchecked = BTreeSet::new();
    for (pattern, rule) in &rules {
        apply_rule(problem, pattern, rule, solutions, &mut unchecked)
            .map_err(|error| error.about(format!("under `{pattern}`,")).at(&place))?;
    }
    Ok(unchecked.into_iter().map(|what| format!("{place}: {what}")).collect())
}

fn apply_rule(
    problem: &Problem,
    pattern: &str,
    rule: &Rule,
    solutions: &mut [KnownSolution],
    unchecked: &mut BTreeSet<String>,
) -> Result<()> {
    let expectations = expectations_of(problem, rule, unchecked)?;
    let bounds_time = match rule.get("use_for_time_limit") {
        Some(Value::Bool(false)) => false,
        Some(bound) if bound == "lower" => true,
        _ => !verdicts(rule.get("permitted"))?.contains(&Verdict::TimeLimit),
    };
    let glob = glob(pattern)?;
    for solution in solutions {
        if !Path::new(&solution.name).ancestors().any(|path| glob.is_match(path)) {
            continue;
        }
        solution.expectations.extend_from_slice(&expectations);
        solution.bounds_time |= bounds_time;
        if let Some(main) = rule.get("entrypoint").and_then(Value::as_str)
            && solution.program.path.is_dir()
        {
            let file = solution.program.path.join(main);
            if file.is_file() {
                solution.program.path = file;
            } else {
                unchecked.insert(format!("the entrypoint `{main}` is not a file"));
            }
        }
    }
    Ok(())
}

/// What a rule expects of all cases, and then of each group that one of its keys names.
fn expectations_of(
    problem: &Problem,
    rule: &Rule,
    unchecked: &mut BTreeSet<String>,
) -> Result<Vec<Expectation>> {
    let all_cases = problem.cases.iter().map(|case| case.name.clone()).collect();
    let mut expectations = Vec::new();
    expectations.extend(expectation(rule, Group { name: String::new(), cases: all_cases })?);
    expectations.extend(score(rule, None)?);
    for (key, value) in rule {
        let is_keyword =
            SUPPORTED_KEYS.contains(&key.as_str()) || UNSUPPORTED_KEYS.contains(&key.as_str());
        match value.as_object() {
            Some(of_group) if !is_keyword => {
                let glob = glob(key)?;
                let cases = Vec::from_iter(problem.cases_matching(|name| glob.is_match(name)));
                if cases.is_empty() {
                    unchecked.insert(format!("`{key}` matches no case"));
                }
                unchecked.extend(of_group.keys().filter_map(|key| remark_on(key)));
                expectations.extend(expectation(of_group, Group { name: key.clone(), cases })?);
                let groups = problem.scoring.iter().flat_map(|scoring| &scoring.groups);
                let scored: Vec<_> = groups.filter(|group| glob.is_match(&group.name)).collect();
                if scored.is_empty() && of_group.contains_key("score") {
                    unchecked.insert(format!("`{key}` has a `score`, and is no group with one"));
                }
                for group in scored.into_iter().filter(|group| group.name != "sample") {
                    expectations.extend(score(of_group, group.is_subtask.then_some(&group.name))?);
                }
            }
            _ => unchecked.extend(remark_on(key)),
        }
    }
    Ok(expectations)
}

fn remark_on(key: &str) -> Option<String> {
    let why = if UNSUPPORTED_KEYS.contains(&key) { "is not supported" } else { "is not known" };
    (!SUPPORTED_KEYS.contains(&key)).then(|| format!("the key `{key}` {why}"))
}

fn glob(pattern: &str) -> Result<GlobMatcher> {
    let glob = GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).build()?;
    Ok(glob.compile_matcher())
}

fn expectation(rule: &Rule, group: Group) -> Result<Option<Expectation>> {
    if !rule.contains_key("permitted") && !rule.contains_key("required") {
        return Ok(None);
    }
    let permitted = verdicts(rule.get("permitted"))?;
    let required = verdicts(rule.get("required"))?;
    Ok(Some(Expectation::InGroup { group, permitted, required }))
}

fn score(rule: &Rule, subtask: Option<&String>) -> Result<Option<Expectation>> {
    let Some(written) = rule.get("score").map(words_of) else { return Ok(None) };
    let range = match written.iter().map(|word| word.parse().ok()).collect::<Vec<Option<f64>>>()[..]
    {
        [Some(exactly)] => exactly..=exactly,
        [Some(least), Some(most)] if least <= most => least..=most,
        _ => {
            return Err(Error::new(format!("`{}` is not a score", written.join(" ")))
                .help("write a number, or a list of the least and the most"));
        }
    };
    Ok(Some(Expectation::Score { subtask: subtask.cloned(), range }))
}

/// The format has four verdicts, and each stands for one or two of ours.
fn verdicts(list: Option<&Value>) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for word in words_of(list.unwrap_or(&json!(["AC", "WA", "TLE", "RTE"]))) {
        match word.as_str() {
            "AC" => verdicts.extend([Verdict::Accepted, Verdict::PartlyAccepted]),
            "WA" => verdicts.extend([Verdict::WrongAnswer, Verdict::OutputLimit]),
            "TLE" => verdicts.push(Verdict::TimeLimit),
            "RTE" => verdicts.extend([Verdict::RuntimeError, Verdict::MemoryLimit]),
            _ => {
                return Err(
                    Error::new(format!("`{word}` is not a verdict")).help("use AC, WA, TLE or RTE")
                );
            }
        }
    }
    Ok(verdicts)
}
