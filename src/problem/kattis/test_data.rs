//! A package's test data, with the arguments that each group and case inherits.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::metadata::{Package, words_of};
use super::{METADATA, names};
use crate::config::Workspace;
use crate::error::{Error, Result};
use crate::model::{Case, CaseFile, CaseRules, Comparison, Data, Spacing, Tolerance, units};
use crate::problem::leftovers::Leftovers;
use crate::problem::pairs::{TestFile, test_files};
use crate::{config, files};

/// The folders of data/ in which the format, or a tool for it, tests the package's own programs.
const NOT_FOR_SOLUTIONS: [&str; 10] = [
    "invalid_input",
    "invalid_inputs",
    "invalid_output",
    "invalid_outputs",
    "invalid_answer",
    "invalid_answers",
    "valid_output",
    "bad",
    "fuzz",
    "testing_tool_test",
];

/// A test_group.yaml, a testdata.yaml, or a case's own .yaml.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct GroupSettings {
    args: Option<Value>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Value>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Value>,
}

/// Saves reading a file twice.
#[derive(Default)]
pub struct KnownSettings(HashMap<PathBuf, GroupSettings>);

pub struct TestDataReader<'a> {
    pub package: &'a Package,
    pub data_dir: PathBuf,
    /// False when `--checker` or `--tolerance` has replaced the validator that its flags are for.
    pub passes_flags: bool,
    /// Whether the flags are meant for the default comparison.
    pub compares: bool,
    /// From `--tolerance`.
    pub tolerance: Option<f64>,
}

pub struct TestData {
    /// In the format's order.
    pub cases: Vec<Case>,
    /// The rules of a case in no group.
    pub rules: Arc<CaseRules>,
    pub stray_answers: Vec<PathBuf>,
    pub leftovers: Leftovers,
}

impl TestDataReader<'_> {
    pub fn read(&self, workspace: &Workspace) -> Result<TestData> {
        let mut all = test_files(&self.data_dir, &NOT_FOR_SOLUTIONS)?;
        all.retain(|file| !names::is_ignored(&file.relative));
        // "sample" sorts before "secret".
        all.sort_by(|a, b| order(&a.relative).cmp(order(&b.relative)));

        let mut cases = Vec::new();
        let mut stray_answers = Vec::new();
        let mut settings_files = KnownSettings::default();
        let mut used = HashSet::new();
        for TestFile { relative, path } in &all {
            let Some((group @ ("sample" | "secret"), _)) = relative.split_once('/') else {
                continue;
            };
            if let Some((case, _)) = relative.split_once(".files/") {
                if self.data_dir.join(format!("{case}.in")).exists() {
                    used.insert(path.as_path());
                } else {
                    stray_answers.push(path.clone());
                }
                continue;
            }
            if relative.ends_with(".ans") && !path.with_extension("in").exists() {
                stray_answers.push(path.clone());
            }
            // A case's .out is only there to be shown.
            let is_shown_output = relative.ends_with(".out") && path.with_extension("in").exists();
            if relative.ends_with(".in")
                || relative.ends_with(".ans")
                || is_shown_output
                || relative.ends_with(".yaml")
            {
                used.insert(path.as_path());
            }
            let Some(name) = relative.strip_suffix(".in") else { continue };
            let case = self.case_at(name, path, &mut settings_files)?;
            cases.push(Case { sample: group == "sample", ..case });
        }
        let rules =
            self.rules(&GroupSettings::default(), &self.data_dir.with_file_name(METADATA))?;
        let mut leftovers = Leftovers::among(&all, &used, workspace);
        // Olympiads keep in data/ itself what their generating script reads, under any name.
        let is_material = |path: &mut PathBuf| {
            path.parent() == Some(&self.data_dir)
                && !files::is_archive(path)
                && !files::has_extension_in("in ans out", path)
        };
        leftovers.unknown.extend(leftovers.like_cases.extract_if(.., is_material));
        Ok(TestData { cases, rules, stray_answers, leftovers })
    }

    pub fn case_at(&self, name: &str, input: &Path, known: &mut KnownSettings) -> Result<Case> {
        let mut case = Case::new(name, Data::file(input.to_owned()), &self.rules_of(input, known)?);
        let files_dir = input.with_extension("files");
        for path in if files_dir.is_dir() { files::walk(&files_dir)? } else { Vec::new() } {
            let name = path.strip_prefix(&files_dir)?.to_owned();
            case.files.push(CaseFile { name, data: Data::file(path) });
        }
        let answer = input.with_extension("ans");
        let has_answer = answer.exists();
        Ok(case.with_answer_at(answer, has_answer))
    }

    /// The nearest file that gives a key decides it.
    fn rules_of(
        &self,
        input: &Path,
        KnownSettings(known): &mut KnownSettings,
    ) -> Result<Arc<CaseRules>> {
        let mut nearest_first = Vec::new();
        if !self.package.legacy {
            nearest_first.push(input.with_extension("yaml"));
        }
        for dir in input.ancestors().skip(1).take_while(|dir| dir.starts_with(&self.data_dir)) {
            nearest_first.extend([dir.join("test_group.yaml"), dir.join("testdata.yaml")]);
        }

        let mut settings = GroupSettings::default();
        let mut flags_file = self.data_dir.with_file_name(METADATA);
        for file in nearest_first {
            if !known.contains_key(&file) {
                known.insert(file.clone(), self.read_settings(&file)?);
            }
            let farther = known[&file].clone();
            if settings.output_validator_args.is_none() && farther.output_validator_args.is_some() {
                settings.output_validator_args = farther.output_validator_args;
                flags_file = file;
            }
            settings.args = settings.args.or(farther.args);
            settings.input_validator_args =
                settings.input_validator_args.or(farther.input_validator_args);
        }
        self.rules(&settings, &flags_file)
    }

    fn read_settings(&self, file: &Path) -> Result<GroupSettings> {
        if !file.exists() {
            return Ok(GroupSettings::default());
        }
        config::read_yaml_with(file, &self.package.constants)
    }

    /// A bad flag is blamed on `flags_file`.
    fn rules(&self, settings: &GroupSettings, flags_file: &Path) -> Result<Arc<CaseRules>> {
        let mut flags = Vec::new();
        if self.passes_flags {
            flags.clone_from(&self.package.validator_flags);
            flags.extend(
                by_validator(settings.output_validator_args.as_ref()).into_values().flatten(),
            );
        }
        let mut comparison = comparison(if self.compares { &flags } else { &[] })
            .map_err(|error| error.at(files::shown(flags_file)))?;
        comparison.tolerance = self.tolerance.map(Tolerance::either).or(comparison.tolerance);
        Ok(Arc::new(CaseRules {
            program_args: settings.args.as_ref().map(words_of).unwrap_or_default(),
            checker_args: flags,
            validator_args: by_validator(settings.input_validator_args.as_ref()),
            ..CaseRules::comparing(comparison)
        }))
    }
}

/// Cases and groups sort by their names, which have no extension.
fn order(relative: &str) -> std::str::Split<'_, char> {
    relative.strip_suffix(".in").unwrap_or(relative).split('/')
}

fn by_validator(args: Option<&Value>) -> BTreeMap<String, Vec<String>> {
    match args {
        None => BTreeMap::new(),
        Some(Value::Object(map)) => match (map.get("name"), map.get("flags")) {
            (Some(name), Some(flags)) => {
                BTreeMap::from([(words_of(name).concat(), words_of(flags))])
            }
            _ => map.iter().map(|(name, args)| (name.clone(), words_of(args))).collect(),
        },
        Some(for_all) => BTreeMap::from([(String::new(), words_of(for_all))]),
    }
}

/// The format's default output validator, with these flags.
fn comparison(flags: &[String]) -> Result<Comparison> {
    let mut rules = Comparison {
        spacing: Spacing::Tokens,
        ignore_case: true,
        strict_bom: true,
        ..Comparison::default()
    };
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        match flag {
            "case_sensitive" => rules.ignore_case = false,
            "space_change_sensitive" => rules.spacing = Spacing::Exact,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let number = flags.next().and_then(|word| word.parse().ok()).unwrap_or(f64::NAN);
                let bound = units::check_tolerance(number)
                    .map_err(|error| error.about(format!("the value after {flag}")))?;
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
                return Err(Error::new(format!(
                    "the default output validator has no flag `{flag}`"
                ))
                .help(fix));
            }
        }
    }
    Ok(rules)
}
