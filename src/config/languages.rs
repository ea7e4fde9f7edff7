//! The language table: the built-in entries, with judge.toml laid over them.

use std::path::Path;

use toml::{Table, Value};

use super::Language;
use crate::error::{Error, Result};
use crate::files;

const BUILT_IN: &str = include_str!("languages.toml");

/// What differs on this system.
const OF_THIS_SYSTEM: &str = if cfg!(windows) {
    include_str!("windows.toml")
} else if cfg!(target_os = "macos") {
    include_str!("macos.toml")
} else {
    ""
};
const ALL_HEADERS: &str = include_str!("stdc++.h");

/// In order of precedence: where two claim an extension, the user's choice comes first.
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn built_in() -> Self {
        Self::from_tables(Table::new()).expect("the built-in table is valid")
    }

    /// The built-in table with the `[languages]` of a judge.toml.
    pub(super) fn extended(file: &Path) -> Result<Self> {
        let mut settings: Table = super::read_toml(file)?;
        let Some(Value::Table(changes)) = settings.remove("languages") else {
            return Ok(Self::built_in());
        };
        let languages = Self::from_tables(changes).map_err(|error| error.at(files::shown(file)))?;
        for language in languages.iter() {
            language.validate(&languages).map_err(|error| {
                error.about(format!("[languages.{}]", language.name)).at(files::shown(file))
            })?;
        }
        Ok(languages)
    }

    fn from_tables(mut changes: Table) -> Result<Self> {
        for keys in changes.iter_mut().filter_map(|(_, keys)| keys.as_table_mut()) {
            // Someone who has chosen a standard does not want a newer one to pass.
            if keys.contains_key("flags") || keys.contains_key("build") {
                keys.entry("retry_flags").or_insert(Value::Array(Vec::new()));
            }
            // Nor does someone who has chosen a tool want another.
            if keys.contains_key("tool") {
                keys.entry("other_tools").or_insert(Value::Array(Vec::new()));
            }
        }
        let claims_extensions: Vec<_> = changes
            .iter()
            .filter(|(_, keys)| keys.get("extensions").is_some())
            .map(|(name, _)| name.clone())
            .collect();
        let mut tables = built_in_tables(OF_THIS_SYSTEM)?;
        for (name, keys) in changes {
            match (tables.get_mut(&name), keys) {
                (Some(Value::Table(built_in)), Value::Table(keys)) => {
                    overlay_language(built_in, keys)
                }
                (_, keys) => drop(tables.insert(name, keys)),
            }
        }
        let mut languages = Vec::new();
        for name in tables.keys() {
            let mut language: Language = with_inherited(name, &tables)?.try_into()?;
            language.name.clone_from(name);
            for extension in &mut language.extensions {
                *extension = extension.trim_start_matches('.').to_owned();
            }
            languages.push(language);
        }
        languages.sort_by_key(|language| {
            (!claims_extensions.contains(&language.name), language.like.is_some())
        });
        Ok(Self(languages))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Language> {
        self.0.iter()
    }

    /// By its name or one of its extensions, as in `python` or `py`.
    pub fn named(&self, name: &str) -> Result<&Language> {
        let wanted = name.to_lowercase();
        let by_name = self.iter().find(|language| language.name == name || language.name == wanted);
        let by_extension = || self.iter().find(|language| language.extensions.contains(&wanted));
        by_name.or_else(by_extension).ok_or_else(|| {
            let names: Vec<_> = self.iter().map(|language| language.name.as_str()).collect();
            Error::new(format!("there is no language `{name}`"))
                .help(format!("choose from {}", names.join(", ")))
        })
    }

    pub fn for_extension(&self, path: &Path) -> Option<&Language> {
        // The exact spelling goes first, because `.C` is C++ and `.c` is C.
        let extension = path.extension()?.to_str()?;
        let exact =
            self.iter().find(|language| language.extensions.iter().any(|known| known == extension));
        exact.or_else(|| self.iter().find(|language| language.is_source(path)))
    }

    /// By the command on a `#!` line.
    pub fn for_interpreter(&self, command: &str) -> Option<&Language> {
        self.iter().find(|language| language.shebangs.iter().any(|known| known == command))
    }

    /// The language that `language` is `like`.
    pub fn base_of(&self, language: &Language) -> Option<&Language> {
        self.named(language.like.as_deref()?).ok()
    }

    /// Makes `name` the language of every file that it could be meant for.
    pub fn prefer(&mut self, name: &str) -> Result<()> {
        let chosen = self.named(name)?;
        let name = chosen.name.clone();
        let inherited = self.base_of(chosen).map(|base| base.extensions.clone());
        self.0.sort_by_key(|language| language.name != name);
        self.0[0].extensions.extend(inherited.unwrap_or_default());
        Ok(())
    }
}

fn built_in_tables(of_system: &str) -> Result<Table> {
    let mut tables: Table = toml::from_str(BUILT_IN)?;
    tables["cpp"]["files"]["bits/stdc++.h"] = ALL_HEADERS.into();
    overlay(&mut tables, toml::from_str(of_system)?);
    Ok(tables)
}

/// A language's own keys over those of the language that it is `like`, and so on.
fn with_inherited(name: &str, tables: &Table) -> Result<Table> {
    let mut lineage = vec![name];
    while let Some(base) = tables[lineage[lineage.len() - 1]].get("like").and_then(Value::as_str) {
        if !tables.contains_key(base) || lineage.contains(&base) {
            let flaw = if lineage.contains(&base) { "leads back to it" } else { "is unknown" };
            let cause = format!("[languages.{name}] is like `{base}`, which {flaw}");
            return Err(Error::new(cause).help("name another language; `judge doctor` lists them"));
        }
        lineage.push(base);
    }
    let mut whole = Table::new();
    for name in lineage.into_iter().rev() {
        overlay_language(&mut whole, tables[name].as_table().cloned().unwrap_or_default());
    }
    Ok(whole)
}

/// A workspace that brings a whole driver for Go or Kotlin counts on no key of the built-in one.
fn overlay_language(base: &mut Table, over: Table) {
    let key_of = |language: &Table, key: &str| language.get("function")?.get(key).cloned();
    let is_whole = ["definition", "driver", "file"].iter().all(|key| key_of(&over, key).is_some());
    let gives_way = |driver: &str| key_of(base, "driver") == Some(driver.into());
    if is_whole && (gives_way("built-in:go") || gives_way("built-in:kotlin")) {
        base.remove("function");
    }
    overlay(base, over);
}

fn overlay(base: &mut Table, over: Table) {
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(over)) => overlay(base, over),
            (_, value) => {
                base.insert(key, value);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_system_has_valid_languages_with_its_own_advice() {
        for of_system in [include_str!("macos.toml"), include_str!("windows.toml")] {
            let tables = built_in_tables(of_system).unwrap();
            for name in tables.keys() {
                let keys = with_inherited(name, &tables).unwrap();
                let language: Language = keys.try_into().unwrap();
                language.validate(&Languages::built_in()).unwrap();
                assert!(!language.install.unwrap().contains("apt install"), "{name}");
            }
        }
    }
}
