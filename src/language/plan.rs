//! Works out how a source will be built and run, and the key that stands for the result.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use walkdir::WalkDir;

use super::stage::{self, Staged};
use super::toolchain::Toolchain;
use super::{BuildError, Builder, Calling, Recipe, script};
use crate::cache::Key;
use crate::config::{Command, FunctionSupport, Language, fill_constants};
use crate::files;
use crate::model::{Limits, Source};
use crate::submission::{self, LARGEST_SOURCE};

/// All that is known of a program before it is built.
pub struct Plan<'a> {
    /// Covers everything that the program is made from.
    pub key: Key,
    pub limits: Limits,
    pub(super) method: Method<'a>,
    pub(super) language: Option<&'a Language>,
    pub(super) toolchain: Arc<Toolchain>,
    pub(super) staged: Staged,
    pub(super) names: Vec<(String, String)>,
    pub(super) main_file: PathBuf,
}

pub(super) enum Method<'a> {
    Native,
    /// A `#!` script with its interpreter's arguments. It is copied only if it needs cleaning.
    Script(Vec<OsString>),
    Code(&'a Language),
    OwnScripts,
}

impl<'a> Builder<'a> {
    pub fn plan(&self, recipe: &Recipe) -> Result<Plan<'a>, BuildError> {
        let languages = self.workspace.languages();
        let mut plan = Plan {
            key: Key::new(),
            limits: recipe.limits,
            method: Method::Native,
            language: None,
            toolchain: Arc::default(),
            staged: Staged::default(),
            names: Vec::new(),
            main_file: recipe.source.main_file().to_owned(),
        };
        match recipe.source {
            Source::Code { language, root, files } => {
                let language = languages.named(language)?;
                plan.toolchain = self.toolchains.of(language)?;
                (plan.staged, plan.names) =
                    stage::stage(recipe, language, (root, files), &self.workspace.root)?;
                (plan.method, plan.language) = (Method::Code(language), Some(language));
            }
            Source::Executable(path) if files::is_native(path) => {}
            Source::Executable(path) => self.plan_script(path, recipe, &mut plan)?,
            Source::Scripted(dir) => self.plan_own_scripts(dir, recipe, &mut plan)?,
        }
        if let Some(language) = plan.language.filter(|_| recipe.allowances) {
            plan.limits = language.allow(plan.limits);
        }
        let settings = (
            plan.language,
            plan.toolchain.identity(),
            &self.isolation,
            self.workspace.build_limits,
        );
        let key = Key::new().value(settings);
        plan.key =
            plan.staged.files.iter().fold(key, |key, (name, bytes)| key.value(name).bytes(bytes));
        Ok(plan)
    }

    fn plan_script(&self, path: &Path, recipe: &Recipe, plan: &mut Plan<'a>) -> Result<()> {
        let bytes = files::read(path, LARGEST_SOURCE)?;
        let clean = submission::clean_source(&bytes);
        let found =
            script::interpreter(path, &clean, self.workspace.languages(), &self.toolchains)?;
        // A shell takes any bytes as they are, and other interpreters want UTF-8.
        let starts_badly = !bytes.starts_with(b"#!")
            || bytes.split(|&it| it == b'\n').next().is_some_and(|it| it.ends_with(b"\r"));
        let filled = fill_constants(clean.clone(), recipe.constants);
        if starts_badly
            || filled != clean
            || (found.language.is_some() && clean.as_bytes() != bytes)
        {
            plan.staged.main = files::name_of(path).into();
            plan.staged.files.push((plan.staged.main.clone(), filled.into_bytes()));
            plan.names.push((files::name_of(path), files::shown(path)));
        }
        (plan.method, plan.language, plan.toolchain) =
            (Method::Script(found.args), found.language, found.toolchain.into());
        Ok(())
    }

    fn plan_own_scripts(&self, dir: &Path, recipe: &Recipe, plan: &mut Plan<'a>) -> Result<()> {
        let mut toolchain = Toolchain::default();
        for entry in WalkDir::new(dir).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(files::walk_failed)?;
            if entry.file_type().is_file() {
                let mut bytes = files::read(entry.path(), LARGEST_SOURCE)?;
                if let Ok(text) = str::from_utf8(&bytes) {
                    if ["build", "run"].iter().any(|name| entry.file_name() == *name) {
                        script::add_mentioned(
                            &mut toolchain,
                            text,
                            self.workspace.languages(),
                            &self.toolchains,
                        );
                    }
                    bytes =
                        fill_constants(text.replace("\r\n", "\n"), recipe.constants).into_bytes();
                }
                plan.staged.files.push((entry.path().strip_prefix(dir)?.to_owned(), bytes));
            }
        }
        (plan.method, plan.toolchain) = (Method::OwnScripts, toolchain.into());
        Ok(())
    }
}

impl Plan<'_> {
    /// The key, with what is read only by a run: packages, and a program that runs where it lies.
    pub fn content_key(&self) -> Result<Key> {
        let key = self.key.clone().bytes(self.toolchain.packages());
        if self.staged.files.is_empty() { key.file(&self.main_file) } else { Ok(key) }
    }

    /// The command that takes the usual one's place when there is a driver.
    pub(super) fn driven<'l>(
        &self,
        language: &'l Language,
        pick: fn(&FunctionSupport) -> &Command,
    ) -> Option<&'l Command> {
        let command =
            language.function.as_ref().filter(|_| self.staged.calling != Calling::Whole).map(pick);
        command.filter(|command| !command.0.is_empty())
    }
}
