//! The language table: the built-in entries, with judge.toml laid over them.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Result, anyhow};
use regex_lite::Regex;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::{Table, Value};

use super::settings::with_unit;
use crate::files;
use crate::model::{Limits, advice, closest, units};

const BUILT_IN: &str = include_str!("languages.toml");

const PLACEHOLDERS: [&str; 11] = [
    "source",
    "sources",
    "exe",
    "dir",
    "class",
    "flags",
    "prepared",
    "memory_mib",
    "heap_mib",
    "stack_kib",
    "driver",
];

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    pub like: Option<String>,
    pub extensions: Vec<String>,
    pub headers: Vec<String>,
    pub shebangs: Vec<String>,

    pub tool: Option<String>,
    pub needs: Vec<String>,
    pub version: Option<Command>,
    pub locate: Command,
    pub install: Option<String>,
    pub readable: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub files: BTreeMap<PathBuf, String>,

    pub flags: Command,
    pub beside: Option<Companions>,
    pub prepare: Option<Preparation>,
    pub build: Command,
    pub fallback: Command,
    /// For each text that a failed build may print, the fix.
    pub build_help: BTreeMap<String, String>,
    pub run: Command,

    #[serde(deserialize_with = "factor")]
    pub time_factor: Option<f64>,
    #[serde(deserialize_with = "extra_time")]
    pub extra_time: Duration,
    #[serde(deserialize_with = "factor")]
    pub memory_factor: Option<f64>,
    #[serde(deserialize_with = "extra_memory")]
    pub extra_memory: u64,
    pub out_of_memory: Vec<String>,

    pub comment: Option<String>,
    /// Whether single quotes hold one character, so that any other `'` starts nothing.
    pub char_quotes: bool,
    /// Whether files must be named for their public class.
    pub classes: bool,
    pub entry: Pattern,
    pub includes: Pattern,
    pub imports: Pattern,
    pub defines: Pattern,
    pub uses: Pattern,

    pub starter: Option<String>,
    pub function: Option<FunctionSupport>,
}

/// Files that some programs need beside their sources.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Companions {
    pub when: Pattern,
    pub files: BTreeMap<PathBuf, String>,
}

/// Work that is done once for a toolchain, and speeds up later builds.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preparation {
    pub when: Pattern,
    #[serde(default)]
    pub files: BTreeMap<PathBuf, String>,
    pub command: Command,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FunctionSupport {
    /// A regular expression with `{name}` in it, up to the parenthesis before the parameters.
    pub definition: String,
    pub whole_program: Pattern,
    /// Whether an array is a pointer that comes with its lengths.
    pub lengths: bool,
    pub types: BTreeMap<String, String>,
    pub signature: String,
    pub starter: String,
    pub driver: String,
    pub file: String,
    pub append: String,
    pub build: Command,
    pub run: Command,
}

impl Language {
    /// The program that must be installed.
    pub fn tool(&self) -> Option<&str> {
        let first = self.build.0.first().or(self.run.0.first());
        self.tool.as_ref().or(first).map(String::as_str).filter(|tool| !tool.contains('{'))
    }

    pub fn allow(&self, limits: Limits) -> Limits {
        Limits {
            time: limits.time.mul_f64(self.time_factor.unwrap_or(1.0)) + self.extra_time,
            memory: (limits.memory as f64 * self.memory_factor.unwrap_or(1.0)) as u64
                + self.extra_memory,
            ..limits
        }
    }

    /// Matches a definition of the function `name`, up to its parameters.
    pub fn definition_of(&self, name: &str) -> Pattern {
        let template = self.function.as_ref().map_or("", |function| &function.definition);
        Pattern::from(template.replace("{name}", name))
    }

    /// Whether a file without an `entry` is surely no program. In a scripting language it may be one.
    pub fn needs_main(&self) -> bool {
        !self.defines.is_empty() || self.run.0.first().is_some_and(|word| word == "{exe}")
    }

    pub fn is_source(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    pub fn is_header(&self, path: &Path) -> bool {
        self.headers.contains(&files::extension_of(path))
    }

    fn validate(&self, all: &Languages) -> Result<()> {
        if self.extensions.is_empty() || self.run.0.is_empty() {
            let fix = "write at least extensions = [\"rb\"] and run = \"ruby {source}\"";
            let others = all.iter().map(|it| it.name.as_str()).filter(|name| *name != self.name);
            let fix = match closest(&self.name, others) {
                Some(likely) => {
                    format!("did you mean [languages.{likely}]? For a new language, {fix}")
                }
                None => fix.to_owned(),
            };
            return Err(advice("needs `extensions` and `run`", fix));
        }
        let mut patterns =
            vec![&self.entry, &self.includes, &self.imports, &self.defines, &self.uses];
        patterns.extend(self.prepare.as_ref().map(|prepare| &prepare.when));
        patterns.extend(self.beside.as_ref().map(|beside| &beside.when));
        let mut texts: Vec<_> = patterns.into_iter().map(|pattern| pattern.text.clone()).collect();
        if let Some(function) = &self.function {
            if [&function.definition, &function.driver, &function.file]
                .iter()
                .any(|it| it.is_empty())
            {
                return Err(advice(
                    "has an incomplete `function` table",
                    "give `definition`, `driver` and `file`",
                ));
            }
            texts.extend([
                function.definition.replace("{name}", "name"),
                function.whole_program.text.clone(),
            ]);
        }
        texts.iter().try_for_each(|text| {
            let refuse = |error| advice(format!("has the bad pattern `{text}`"), error);
            Regex::new(text).map(drop).map_err(refuse)
        })
    }
}

/// In order of precedence: where two claim an extension, the user's choice comes first.
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn built_in() -> Self {
        Self::from_tables(Table::new()).expect("the built-in table is valid")
    }

    pub(super) fn extended(file: &Path) -> Result<Self> {
        let mut settings: Table = super::read_toml(file)?;
        let own =
            settings.remove("languages").and_then(|it| it.try_into().ok()).unwrap_or_default();
        let place = |error| anyhow!("{}: {error}", files::shown(file));
        let languages = Self::from_tables(own).map_err(place)?;
        for language in &languages.0 {
            language
                .validate(&languages)
                .map_err(|error| place(anyhow!("[languages.{}] {error}", language.name)))?;
        }
        Ok(languages)
    }

    fn from_tables(own: Table) -> Result<Self> {
        let chosen: Vec<_> = own
            .iter()
            .filter(|it| it.1.get("extensions").is_some())
            .map(|it| it.0.clone())
            .collect();
        let mut tables: Table = toml::from_str(BUILT_IN)?;
        overlay(&mut tables, own);
        let mut languages = Vec::new();
        for name in tables.keys() {
            let mut language: Language = with_inherited(name, &tables)?.try_into()?;
            language.name.clone_from(name);
            language
                .extensions
                .iter_mut()
                .for_each(|it| *it = it.trim_start_matches('.').to_owned());
            languages.push(language);
        }
        languages
            .sort_by_key(|language| (!chosen.contains(&language.name), language.like.is_some()));
        Ok(Self(languages))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Language> {
        self.0.iter()
    }

    /// By its name or one of its extensions, as in `python` or `py`.
    pub fn named(&self, name: &str) -> Result<&Language> {
        let wanted = name.to_lowercase();
        let found = self.iter().find(|it| it.name == name || it.name == wanted);
        found.or_else(|| self.iter().find(|it| it.extensions.contains(&wanted))).ok_or_else(|| {
            let names: Vec<_> = self.iter().map(|language| language.name.as_str()).collect();
            advice(
                format!("there is no language `{name}`"),
                format!("choose from {}", names.join(", ")),
            )
        })
    }

    pub fn for_extension(&self, path: &Path) -> Option<&Language> {
        // The exact spelling goes first, because `.C` is C++ and `.c` is C.
        let extension = path.extension()?.to_str()?;
        let exact = self.iter().find(|it| it.extensions.iter().any(|known| known == extension));
        exact.or_else(|| self.iter().find(|language| language.is_source(path)))
    }

    /// By the command on a `#!` line.
    pub fn for_interpreter(&self, command: &str) -> Option<&Language> {
        self.iter().find(|language| language.shebangs.iter().any(|known| known == command))
    }

    /// Makes `name` the language of every file that it could be meant for.
    pub fn prefer(&mut self, name: &str) -> Result<()> {
        let chosen = self.named(name)?;
        let base = chosen.like.as_deref().and_then(|base| self.named(base).ok());
        let (name, inherited) = (chosen.name.clone(), base.map(|it| it.extensions.clone()));
        self.0.sort_by_key(|language| language.name != name);
        self.0[0].extensions.extend(inherited.unwrap_or_default());
        Ok(())
    }
}

/// A language's own keys over those of the language that it is `like`, and so on.
fn with_inherited(name: &str, tables: &Table) -> Result<Table> {
    let mut line = vec![name];
    while let Some(base) = tables[line[line.len() - 1]].get("like").and_then(Value::as_str) {
        if !tables.contains_key(base) || line.contains(&base) {
            let flaw = if line.contains(&base) { "leads back to it" } else { "is unknown" };
            let cause = format!("[languages.{name}] is like `{base}`, which {flaw}");
            return Err(advice(cause, "name another language; `judge doctor` lists them"));
        }
        line.push(base);
    }
    let mut whole = Table::new();
    for name in line.into_iter().rev() {
        overlay(&mut whole, tables[name].as_table().cloned().unwrap_or_default());
    }
    Ok(whole)
}

fn overlay(base: &mut Table, over: Table) {
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(over)) => overlay(base, over),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

/// Words with placeholders, written as a list or as one line. No shell is involved.
#[derive(Debug, Default)]
pub struct Command(pub Vec<String>);

impl<'de> Deserialize<'de> for Command {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let words: Option<Vec<String>> = match Value::deserialize(deserializer)? {
            Value::String(line) => shlex::split(&line),
            list => list.try_into().ok(),
        };
        let fix = "write one line with balanced quotes, or a list of words";
        let words = words.ok_or_else(|| Error::custom(advice("is not a command", fix)))?;
        let braces = words
            .iter()
            .flat_map(|word| word.match_indices('{').map(move |(at, _)| word.split_at(at)));
        let names = braces
            .filter(|(before, _)| !before.ends_with('$'))
            .filter_map(|(_, rest)| rest[1..].split_once('}'));
        let is_name = |name: &&str| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || c == '_')
        };
        match names.map(|(name, _)| name).filter(is_name).find(|name| !PLACEHOLDERS.contains(name))
        {
            None => Ok(Self(words)),
            Some(name) => {
                let fix = format!("use {{{}}}", PLACEHOLDERS.join("}, {"));
                Err(Error::custom(advice(format!("has the unknown placeholder {{{name}}}"), fix)))
            }
        }
    }
}

/// A regular expression that is compiled when it is first needed. An empty one matches nothing.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    text: String,
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub fn regex(&self) -> Option<&Regex> {
        self.compiled
            .get_or_init(|| Regex::new(&self.text).ok().filter(|_| !self.is_empty()))
            .as_ref()
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(text))
    }

    /// The groups that took part in each match.
    pub fn groups<'t>(&self, text: &'t str) -> impl Iterator<Item = Vec<&'t str>> {
        let matches = self.regex().into_iter().flat_map(move |regex| regex.captures_iter(text));
        matches.map(|found| found.iter().skip(1).flatten().map(|group| group.as_str()).collect())
    }
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self { text, compiled: OnceLock::new() }
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn factor<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    with_unit(deserializer, |text| match text.parse() {
        Ok(factor @ 0.01..=100.0) => Ok(Some(factor)),
        _ => Err(advice("is out of range", "write a number from 0.01 to 100")),
    })
}

fn extra_time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    with_unit(deserializer, units::parse_time)
}

fn extra_memory<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    with_unit(deserializer, units::parse_size)
}
