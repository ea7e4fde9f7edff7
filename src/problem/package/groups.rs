//! A package's test data, with the arguments that each group and case inherits.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde_json::Value;

use super::metadata::Words;
use crate::model::{Case, CaseRules, Comparison, Spacing, Tolerance, advice, units};
use crate::problem::cases::files_under;
use crate::{config, files};

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct GroupSettings {
    args: Option<Words>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Words>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Words>,
}

pub struct Reader<'a> {
    pub legacy: bool,
    /// From problem.yaml, for every case.
    pub flags: Vec<String>,
    /// Whether a flag has replaced the validator that the arguments were written for.
    pub replaced: bool,
    /// Whether the arguments are meant for the default comparison.
    pub compares: bool,
    pub tolerance: Option<f64>,
    pub constants: &'a BTreeMap<String, String>,
}

impl Reader<'_> {
    /// The cases in the format's order, the rules without any group's, and the answers with no input.
    pub fn read(&self, data: &Path) -> Result<(Vec<Case>, Arc<CaseRules>, Vec<PathBuf>)> {
        let (mut cases, mut strays) = (Vec::new(), Vec::new());
        let mut known = HashMap::new();
        for group in ["sample", "secret"] {
            let mut found = files_under(&data.join(group))?;
            found.sort_by(|a, b| order(&a.0).cmp(order(&b.0)));
            for (relative, path) in found {
                if relative.contains(".files/") {
                    let cause = format!(
                        "{}: input files for a case (.files) are not supported",
                        files::shown(&path)
                    );
                    return Err(advice(cause, super::ELSEWHERE));
                }
                if relative.ends_with(".ans") && !path.with_extension("in").exists() {
                    strays.push(path.clone());
                }
                let Some(name) = relative.strip_suffix(".in") else { continue };
                let rules = self.rules_of(data, &path, &mut known)?;
                let answer = path.with_extension("ans");
                let (name, has_answer) = (format!("{group}/{name}").into(), answer.exists());
                cases.push(Case {
                    name,
                    input: path,
                    answer,
                    has_answer,
                    sample: group == "sample",
                    hidden: false,
                    rules,
                });
            }
        }
        Ok((
            cases,
            self.rules(&GroupSettings::default(), &data.with_file_name(super::METADATA))?,
            strays,
        ))
    }

    fn rules_of(
        &self,
        data: &Path,
        input: &Path,
        known: &mut HashMap<PathBuf, Option<GroupSettings>>,
    ) -> Result<Arc<CaseRules>> {
        let folders = input.ancestors().skip(1).take_while(|dir| dir.starts_with(data));
        let of_groups =
            folders.flat_map(|dir| ["test_group.yaml", "testdata.yaml"].map(|name| dir.join(name)));
        let of_case = (!self.legacy).then(|| input.with_extension("yaml"));
        let (mut settings, mut source) =
            (GroupSettings::default(), data.with_file_name(super::METADATA));
        // The nearest file that gives a key decides it.
        for file in of_case.into_iter().chain(of_groups) {
            if !known.contains_key(&file) {
                known.insert(
                    file.clone(),
                    file.exists()
                        .then(|| config::read_yaml_with(&file, self.constants))
                        .transpose()?,
                );
            }
            let Some(farther) = known[&file].clone() else { continue };
            if settings.output_validator_args.is_none() && farther.output_validator_args.is_some() {
                (settings.output_validator_args, source) = (farther.output_validator_args, file);
            }
            settings.args = settings.args.or(farther.args);
            settings.input_validator_args =
                settings.input_validator_args.or(farther.input_validator_args);
        }
        self.rules(&settings, &source)
    }

    fn rules(&self, settings: &GroupSettings, source: &Path) -> Result<Arc<CaseRules>> {
        let of_group =
            by_validator(settings.output_validator_args.as_ref()).into_values().flatten();
        let checker_args: Vec<_> =
            self.flags.iter().cloned().chain(of_group).filter(|_| !self.replaced).collect();
        let flags = if self.compares { &checker_args[..] } else { &[] };
        let mut comparison =
            comparison(flags).map_err(|error| anyhow!("{}: {error}", files::shown(source)))?;
        comparison.tolerance = self.tolerance.map(Tolerance::either).or(comparison.tolerance);
        let program_args = settings.args.as_ref().map(Words::words).unwrap_or_default();
        let validator_args = by_validator(settings.input_validator_args.as_ref());
        Ok(Arc::new(CaseRules { comparison, program_args, checker_args, validator_args }))
    }
}

/// Cases and groups sort by their names, which have no extension.
fn order(relative: &str) -> std::str::Split<'_, char> {
    relative.strip_suffix(".in").unwrap_or(relative).split('/')
}

fn by_validator(args: Option<&Words>) -> BTreeMap<String, Vec<String>> {
    let words = |value: &Value| Words(value.clone()).words();
    match args.map(|args| &args.0) {
        None => BTreeMap::new(),
        Some(Value::Object(map)) => match (map.get("name"), map.get("flags")) {
            (Some(name), Some(flags)) => BTreeMap::from([(words(name).concat(), words(flags))]),
            _ => map.iter().map(|(name, args)| (name.clone(), words(args))).collect(),
        },
        Some(for_all) => BTreeMap::from([(String::new(), words(for_all))]),
    }
}

/// The format's default output validator, with these flags.
fn comparison(flags: &[String]) -> Result<Comparison> {
    let mut rules = Comparison {
        spacing: Spacing::Tokens,
        ignore_case: true,
        strict_bom: true,
        tolerance: None,
    };
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        match flag {
            "case_sensitive" => rules.ignore_case = false,
            "space_change_sensitive" => rules.spacing = Spacing::Exact,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let number = flags.next().and_then(|word| word.parse().ok()).unwrap_or(f64::NAN);
                let bound = units::check_tolerance(number)
                    .map_err(|error| anyhow!("the value after {flag} {error}"))?;
                let tolerance = rules.tolerance.get_or_insert_default();
                if flag != "float_relative_tolerance" {
                    tolerance.absolute = bound;
                }
                if flag != "float_absolute_tolerance" {
                    tolerance.relative = bound;
                }
            }
            _ => {
                let fix = "use case_sensitive, space_change_sensitive or float_[absolute_|relative_]tolerance E";
                return Err(advice(
                    format!("the default output validator has no flag `{flag}`"),
                    fix,
                ));
            }
        }
    }
    Ok(rules)
}
