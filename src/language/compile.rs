//! The tries at building source code. It is a compile error only when all of them fail.

use std::path::{Path, PathBuf};

use super::command::{EXECUTABLE, Placeholders};
use super::prepare::prepare;
use super::step::{Step, StepFailure};
use super::{BuildError, crates};
use crate::cache::Entry;
use crate::config::{CommandTemplate, Language};
use crate::error::{Error, Result};
use crate::process::{self, Runner};
use crate::submission::{Strings, blank};
use crate::{files, text};

/// What linkers say of a name that no file defines.
const UNDEFINED: [&str; 3] = ["undefined reference", "undefined symbol", "Undefined symbols"];

struct Compilation<'c> {
    step: &'c Step<'c>,
    language: &'c Language,
    runner: &'c mut Runner,
    prepared: Option<Entry>,
    crates: Option<Entry>,
    /// For its driver, the folders of its headers, and for its crates.
    flags: Vec<String>,
}

pub fn compile(step: &Step, language: &Language, runner: &mut Runner) -> Result<(), BuildError> {
    let staged = &step.spec.staged;
    let mut flags = staged.flags.clone();
    if let Some(flag) = &language.include_flag {
        for dir in &staged.include_dirs {
            let dir = Path::new(".").join(staged.as_seen_by_build(dir));
            flags.extend([flag.clone(), files::slashed(&dir)]);
        }
    }
    let prepared = prepare(step, language, runner);
    let mut compilation = Compilation { step, language, runner, prepared, crates: None, flags };
    if let Some(failure) = compilation.try_all()? {
        return Err(step.compile_error(failure));
    }
    if language.makes_executable() {
        let program = step.dir.join(EXECUTABLE);
        if !program.is_file() {
            return Err(BuildError::Compile(Error::new("the build made no program")));
        }
        // Go refuses to start on a large one.
        if cfg!(windows) && !language.own_stack {
            process::enlarge_stack(&program)
                .map_err(|error| files::failed("set the stack of", &program, error))?;
        }
    }
    Ok(())
}

impl Compilation<'_> {
    /// `None` when one try succeeds, and otherwise the failure that is most worth showing.
    fn try_all(&mut self) -> Result<Option<StepFailure>, BuildError> {
        let (spec, language) = (self.step.spec, self.language);
        let (build, units) = (spec.build_command(language), &spec.staged.compiled);
        let Some(mut failure) = self.run(build, &[], units)? else { return Ok(None) };

        // Only now, so that a program which needs no crate never waits for them.
        if !language.crates.is_empty() && crates::is_missing_one(&failure.message) {
            let entry = crates::build(self.step, language)?;
            self.flags.extend(crates::flags(&entry)?);
            self.crates = Some(entry);
            let Some(with_crates) = self.run(build, &[], units)? else { return Ok(None) };
            failure = with_crates;
        }
        if failure.broke_limit {
            return Ok(Some(failure));
        }
        if !language.fallback.0.is_empty() && self.run(&language.fallback, &[], units)?.is_none() {
            return Ok(None);
        }
        if !language.retry_flags.0.is_empty() {
            let Some(newer) = self.run(build, &language.retry_flags.0, units)? else {
                return Ok(None);
            };
            // Fewer errors mean that it was written for the newer standard.
            let errors = |failure: &StepFailure| failure.message.matches(": error: ").count();
            let is_about_source = newer.message.contains(&files::name_of(&spec.staged.main));
            if is_about_source && (1..errors(&failure)).contains(&errors(&newer)) {
                failure = newer;
            }
        }
        Ok((!self.builds_from_other_files(&failure)?).then_some(failure))
    }

    /// Which files belong to a program was told from their names, and may have been told wrongly.
    fn builds_from_other_files(&mut self, failure: &StepFailure) -> Result<bool> {
        let (spec, language) = (self.step.spec, self.language);
        let (build, staged) = (spec.build_command(language), &spec.staged);
        if language.has_preprocessor() && text::contains_any(&failure.message, &UNDEFINED) {
            let more = self.unlinked_sources();
            let all = [&staged.compiled[..], &more].concat();
            return Ok(!more.is_empty() && self.run(build, &[], &all)?.is_none());
        }

        let is_guess = |name: &&PathBuf| {
            **name != staged.main && **name != staged.driver && !staged.required.contains(name)
        };
        let guesses: Vec<_> = staged
            .contents
            .keys()
            .filter(is_guess)
            .filter(|name| language.is_source(name))
            .collect();
        if language.defines.is_empty() || guesses.is_empty() {
            return Ok(false);
        }
        let alone: Vec<_> =
            staged.compiled.iter().filter(|name| !is_guess(name)).cloned().collect();
        if language.classes {
            // javac would find them by itself.
            guesses.iter().try_for_each(|name| files::remove(&self.step.root.join(name)))?;
        } else if alone == staged.compiled {
            return Ok(false);
        }
        Ok(self.run(build, &[], &alone)?.is_none())
    }

    /// The sources in the build's folder that were not seen to be used, and have no `main`.
    fn unlinked_sources(&self) -> Vec<PathBuf> {
        let (staged, language) = (&self.step.spec.staged, self.language);
        let is_unlinked = |(name, bytes): &(&PathBuf, &Vec<u8>)| {
            let code = || blank(language, &String::from_utf8_lossy(bytes), Strings::Blank);
            language.is_source(name)
                && name.starts_with(&staged.build_dir)
                && !staged.compiled.contains(name)
                && !language.entry.is_match(&code())
        };
        staged.contents.iter().filter(is_unlinked).map(|(name, _)| name.clone()).collect()
    }

    fn run(
        &mut self,
        command: &CommandTemplate,
        last_flags: &[String],
        units: &[PathBuf],
    ) -> Result<Option<StepFailure>> {
        let placeholders = Placeholders {
            prepared: self.prepared.as_ref().map(|entry| &*entry.dir),
            more_flags: &[&self.flags, last_flags].concat(),
            units,
            ..Placeholders::new(self.language, self.step.spec, Path::new("."))
        };
        let entries: Vec<_> = self.prepared.iter().chain(&self.crates).collect();
        self.step.run(placeholders.expand(command), &entries, self.runner)
    }
}
