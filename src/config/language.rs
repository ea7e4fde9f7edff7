//! One entry of the language table. docs/languages.md explains each key.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Deserializer};

use super::settings::with_unit;
use super::{CommandTemplate, Languages, Pattern};
use crate::error::{Error, Result};
use crate::model::{Limits, units};
use crate::{files, text};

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
    /// What the tool may be called instead. The first that works stands for it in every command.
    pub other_tools: Vec<String>,
    pub needs: Vec<String>,
    pub version: Option<CommandTemplate>,
    pub locate: CommandTemplate,
    pub install: Option<String>,
    pub readable: Vec<String>,
    /// Environment variables that list folders of libraries.
    pub search_paths: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub files: BTreeMap<PathBuf, String>,

    pub flags: CommandTemplate,
    pub beside: Option<Companions>,
    pub prepare: Option<Preparation>,
    pub build: CommandTemplate,
    pub fallback: CommandTemplate,
    /// Added to `flags` for one more try, after `build` and `fallback` have failed.
    pub retry_flags: CommandTemplate,
    /// The flag that adds a folder to those in which headers are looked for.
    pub include_flag: Option<String>,
    /// The word that `{site}` stands for, with `{}` for the macro of the problem's site.
    pub site_flag: Option<String>,
    /// Other ways to build it, which a library's programs ask for by name.
    pub variants: BTreeMap<String, Variant>,
    /// As under `[dependencies]` in a Cargo.toml.
    pub crates: toml::Table,
    /// For each text that a failed build may print, the fix.
    pub build_help: BTreeMap<String, String>,
    pub run: CommandTemplate,
    pub runtime: Runtime,
    /// Whether its programs make their stacks themselves, and need no large one from the system.
    pub own_stack: bool,
    debug: Option<DebugBuild>,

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
    pub extends: Pattern,
    /// Modules and classes of the standard library that people name their practice files after.
    pub standard_names: String,

    pub starter: Option<String>,
    pub function: Option<FunctionSupport>,
}

/// A runtime that the judge knows how to start quickly, and to keep started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Runtime {
    #[default]
    None,
    Jvm,
    Python,
    Node,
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
    pub command: CommandTemplate,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Variant {
    /// They follow the language's own.
    pub flags: CommandTemplate,
    /// A header of the program's, which `precompile` works on in the place of `prepare`.
    pub header: Option<PathBuf>,
    pub precompile: CommandTemplate,
}

/// What `--debug` adds to a language.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DebugBuild {
    /// They follow the language's own.
    pub flags: CommandTemplate,
    /// The words of `{debug}`.
    pub run_flags: CommandTemplate,
    pub env: BTreeMap<String, String>,
    #[serde(deserialize_with = "factor")]
    time_factor: Option<f64>,
    #[serde(deserialize_with = "extra_time")]
    extra_time: Duration,
    #[serde(deserialize_with = "factor")]
    memory_factor: Option<f64>,
    #[serde(deserialize_with = "extra_memory")]
    extra_memory: u64,
    /// Whether only this build can tell the line of a crash, and so is worth making unasked.
    pub locates_crashes: bool,
}

impl DebugBuild {
    pub fn allow(&self, limits: Limits) -> Limits {
        limits
            .with_more_time(self.time_factor.unwrap_or(1.0), self.extra_time)
            .with_more_memory(self.memory_factor.unwrap_or(1.0), self.extra_memory)
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FunctionSupport {
    /// A regular expression with `{name}` in it, up to the parenthesis before the parameters.
    pub definition: String,
    pub whole_program: Pattern,
    /// These four find any function and its types, by their named groups.
    pub declaration: Pattern,
    pub class: Pattern,
    pub parameter: Pattern,
    pub documented: Pattern,
    /// Whether an array is a pointer that comes with its lengths.
    pub lengths: bool,
    pub types: BTreeMap<String, String>,
    pub signature: String,
    pub starter: String,
    /// The starting file in LeetCode's form.
    pub class_starter: String,
    pub driver: String,
    pub file: String,
    pub append: String,
    pub build: CommandTemplate,
    pub run: CommandTemplate,
}

impl Language {
    /// The program that must be installed.
    pub fn tool(&self) -> Option<&str> {
        let first = self.build.0.first().or(self.run.0.first());
        self.tool.as_ref().or(first).map(String::as_str).filter(|tool| !tool.contains('{'))
    }

    pub fn allow(&self, limits: Limits) -> Limits {
        limits
            .with_more_time(self.time_factor.unwrap_or(1.0), self.extra_time)
            .with_more_memory(self.memory_factor.unwrap_or(1.0), self.extra_memory)
    }

    /// `None` also where a workspace's own commands have no place for its flags.
    pub fn debug_build(&self) -> Option<&DebugBuild> {
        self.debug.as_ref().filter(|debug| {
            (debug.flags.0.is_empty() || self.build.has_word("{flags}"))
                && (debug.run_flags.0.is_empty() || self.run.has_word("{debug}"))
        })
    }

    /// Matches a definition of the function `name`, up to its parameters.
    pub fn definition_of(&self, name: &str) -> Pattern {
        let template = self.function.as_ref().map_or("", |function| &function.definition);
        Pattern::from(template.replace("{name}", name))
    }

    /// Whether a file without an `entry` is surely no program. In a scripting language it may be one.
    pub fn needs_main(&self) -> bool {
        !self.defines.is_empty() || self.makes_executable()
    }

    pub fn makes_executable(&self) -> bool {
        self.run.0.first().is_some_and(|word| word == "{exe}")
    }

    pub fn is_source(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    pub fn is_standard_name(&self, name: &str) -> bool {
        self.standard_names.split_whitespace().any(|standard| standard == name)
    }

    /// Whether its toolchain looks files up by itself. Java's and Go's are handed every file.
    pub fn finds_its_files(&self) -> bool {
        self.defines.is_empty() || !self.includes.is_empty()
    }

    pub fn is_header(&self, path: &Path) -> bool {
        self.headers.contains(&files::extension_of(path))
    }

    /// As in C and C++, where an include spells a file's whole name, and that needs no extension.
    pub fn has_preprocessor(&self) -> bool {
        self.include_flag.is_some()
    }

    /// For a file that is already known to be code.
    pub fn is_only_included(&self, path: &Path) -> bool {
        self.is_header(path) || (self.has_preprocessor() && path.extension().is_none())
    }

    pub(super) fn validate(&self, all: &Languages) -> Result<()> {
        if self.extensions.is_empty() || self.run.0.is_empty() {
            let fix = "write at least extensions = [\"rb\"] and run = \"ruby {source}\"";
            let others =
                all.iter().map(|other| other.name.as_str()).filter(|name| *name != self.name);
            let fix = match text::closest(&self.name, others) {
                Some(likely) => {
                    format!("did you mean [languages.{likely}]? For a new language, {fix}")
                }
                None => fix.to_owned(),
            };
            return Err(Error::new("needs `extensions` and `run`").help(fix));
        }
        let mut patterns = vec![
            &self.entry,
            &self.includes,
            &self.imports,
            &self.defines,
            &self.uses,
            &self.extends,
        ];
        patterns.extend(self.prepare.as_ref().map(|prepare| &prepare.when));
        patterns.extend(self.beside.as_ref().map(|beside| &beside.when));
        let definition = self.definition_of("name");
        if let Some(function) = &self.function {
            if function.definition.is_empty()
                || function.driver.is_empty()
                || function.file.is_empty()
            {
                let error = Error::new("has an incomplete `function` table");
                return Err(error.help("give `definition`, `driver` and `file`"));
            }
            patterns.extend([&definition, &function.whole_program, &function.declaration]);
            patterns.extend([&function.class, &function.parameter, &function.documented]);
        }
        patterns.into_iter().try_for_each(Pattern::validate)
    }
}

fn factor<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    with_unit(deserializer, |text| match text.parse() {
        Ok(factor @ 0.01..=100.0) => Ok(Some(factor)),
        _ => Err(Error::new("is out of range").help("write a number from 0.01 to 100")),
    })
}

fn extra_time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    with_unit(deserializer, units::parse_time)
}

fn extra_memory<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    with_unit(deserializer, units::parse_size)
}
