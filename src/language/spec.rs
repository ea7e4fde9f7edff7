//! Works out how a source will be built and run, and the key that stands for the result.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::stage::{self, Staged};
use super::toolchain::Toolchain;
use super::{BuildError, BuildRequest, Builder, Calling, Footing, SYSTEM_HEADERS, headers, script};
use crate::cache::Key;
use crate::config::{
    CommandTemplate, DebugBuild, FunctionSupport, Language, Variant, fill_constants,
};
use crate::error::{Error, Result};
use crate::model::{Data, Limits, Protection, Source, SourceFile, TrackedFile};
use crate::submission::LARGEST_SOURCE;
use crate::{files, text};

/// All that is known of a program before it is built.
pub struct BuildSpec<'a> {
    /// Covers everything that the build is given or can read, short of the system's own libraries.
    pub key: Key,
    /// For running it, allowances included.
    pub limits: Limits,
    pub(super) build_limits: Limits,
    pub(super) method: Method<'a>,
    /// Whose allowances apply. A script may have one too.
    pub(super) language: Option<&'a Language>,
    pub footing: Footing,
    pub(super) staged: Staged,
    pub(super) main_file: PathBuf,
    pub(super) variants: Vec<&'a Variant>,
    pub(super) debug: Option<&'a DebugBuild>,
    /// Set where it is less than the memory limit.
    pub(super) stack_limit: Option<u64>,
    pub(super) site_macro: Option<&'static str>,
    pub(super) is_foreign: bool,
    pub(super) needs_fresh_process: bool,
}

pub(super) enum Method<'a> {
    Native,
    /// A `#!` script with its interpreter's arguments. It is copied only if it must be changed.
    Script(Vec<OsString>),
    Code(&'a Language),
    /// A folder's own `build` and `run`.
    OwnScripts,
}

impl<'a> Builder<'a> {
    pub fn specify(&self, request: &BuildRequest) -> Result<BuildSpec<'a>, BuildError> {
        let mut spec = BuildSpec {
            key: Key::new(),
            limits: request.limits,
            method: Method::Native,
            language: None,
            build_limits: request.build_limits.apply(self.workspace.build_limits),
            footing: Footing::default(),
            staged: Staged::default(),
            main_file: request.source.main_file().to_owned(),
            variants: Vec::new(),
            debug: None,
            stack_limit: None,
            site_macro: request.site_macro,
            is_foreign: request.is_foreign,
            needs_fresh_process: request.needs_fresh_process,
        };
        match request.source {
            Source::Code(code) => {
                let language = self.workspace.languages().named(&code.language)?;
                spec.method = Method::Code(language);
                spec.language = Some(language);
                spec.variants.extend(code.variants.iter().flat_map(|it| language.variants.get(it)));
                spec.debug = language.debug_build().filter(|_| request.is_debug);
                spec.footing.toolchain = self.toolchains.of(language)?;
                spec.staged = stage::stage(request, code, language, self.workspace)?;
            }
            Source::Executable(path) => {
                let file = Arc::new(TrackedFile::new(path.clone()));
                file.look();
                if !files::is_native(path) {
                    self.specify_script(path, request, &mut spec)?;
                }
                spec.footing.in_place = spec.staged.contents.is_empty().then_some(file);
            }
            Source::Scripted(dir) => self.specify_own_scripts(dir, request, &mut spec)?,
            Source::Answers(dir) => {
                let cause = format!("{} holds answers, and is no program", files::shown(dir));
                return Err(Error::new(cause).help("`judge run` grades them").into());
            }
        }
        if let Some(language) = spec.language
            && let Some(least_memory) = request.allowances
        {
            if language.memory_factor.is_some() {
                spec.limits.memory = spec.limits.memory.max(least_memory);
            }
            spec.limits = language.allow(spec.limits);
        }
        if let Some(debug) = spec.debug {
            let usual = spec.limits.memory;
            spec.limits = debug.allow(spec.limits);
            // A runaway recursion must meet the end of its stack first, for that to be reported.
            spec.stack_limit = Some(usual.max(spec.limits.memory / 2));
        }
        spec.key = self.key_of(&spec);
        Ok(spec)
    }

    fn key_of(&self, spec: &BuildSpec) -> Key {
        let staged = &spec.staged;
        let mut key = Key::new()
            .value((spec.language, &spec.variants, spec.debug, spec.site_macro, spec.is_foreign))
            .bytes(spec.toolchain().identity())
            .value((&self.protections, spec.build_limits, &staged.flags))
            .value((&staged.build_dir, &staged.main, &staged.compiled, &staged.include_dirs))
            .value(&staged.required);
        if let Method::Code(language) = spec.method {
            key = key.bytes(self.crates.digest_of(language));
            if language.has_preprocessor() {
                let sources = staged.contents.values().map(Vec::as_slice);
                key = headers::add_installed(key, sources, &language.includes, &SYSTEM_HEADERS);
            }
            if !self.protections.contains(&Protection::Read) {
                key = headers::add_flagged(key, language);
            }
        }
        for (name, bytes) in &staged.contents {
            key = key.value(name).bytes(bytes);
        }
        key
    }

    fn specify_script(
        &self,
        path: &Path,
        request: &BuildRequest,
        spec: &mut BuildSpec<'a>,
    ) -> Result<()> {
        let saved = files::read(path, LARGEST_SOURCE)?;
        let decoded = text::decode(&saved);
        let interpreter =
            script::interpreter(path, &decoded, self.workspace.languages(), &self.toolchains)?;
        if request.is_foreign {
            interpreter.require_ordinary(path)?;
        }
        spec.staged.reads_relative_stdin = stage::names_relative_stdin(&saved);
        let first_line = saved.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let mut script = match interpreter.language {
            Some(language) => stage::for_toolchain(saved.clone(), language),
            // A shell takes any bytes as they are, except a byte order mark and CRLF.
            None if first_line.starts_with(b"#!") && !first_line.ends_with(b"\r") => saved.clone(),
            None => decoded.into_bytes(),
        };
        if let Some(constants) = request.constants {
            script = fill_constants(&script, constants);
        }
        if script != saved {
            let name = PathBuf::from(files::name_of(path));
            spec.staged.contents.insert(name.clone(), script);
            spec.staged.originals.push(SourceFile { path: path.to_owned(), name: name.clone() });
            spec.staged.main = name;
        }
        spec.method = Method::Script(interpreter.args);
        spec.language = interpreter.language;
        spec.footing.toolchain = interpreter.toolchain.into();
        Ok(())
    }

    fn specify_own_scripts(
        &self,
        dir: &Path,
        request: &BuildRequest,
        spec: &mut BuildSpec<'a>,
    ) -> Result<()> {
        let mut toolchain = Toolchain::default();
        for entry in WalkDir::new(dir).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(files::walk_failed)?;
            if !entry.file_type().is_file() {
                continue;
            }
            let mut bytes = files::read(entry.path(), LARGEST_SOURCE)?;
            if let Ok(text) = str::from_utf8(&bytes) {
                if entry.file_name() == "build" || entry.file_name() == "run" {
                    script::add_mentioned(
                        &mut toolchain,
                        text,
                        self.workspace.languages(),
                        &self.toolchains,
                    );
                }
                bytes = text.replace("\r\n", "\n").into_bytes();
                if let Some(constants) = request.constants {
                    bytes = fill_constants(&bytes, constants);
                }
            }
            spec.staged.contents.insert(entry.path().strip_prefix(dir)?.to_owned(), bytes);
        }
        spec.method = Method::OwnScripts;
        spec.footing.toolchain = toolchain.into();
        Ok(())
    }
}

impl BuildSpec<'_> {
    /// `key`, with what only a run reads: installed packages, and a program that runs where it lies.
    pub fn run_key(&self) -> Result<Key> {
        let key = self.key.clone().bytes(self.toolchain().packages()).value(self.limits);
        match &self.footing.in_place {
            Some(file) => Ok(key.bytes(Data::File(Arc::clone(file)).digest(false)?)),
            None => Ok(key),
        }
    }

    pub(super) fn toolchain(&self) -> &Toolchain {
        &self.footing.toolchain
    }

    pub(super) fn build_command<'l>(&self, language: &'l Language) -> &'l CommandTemplate {
        match self.driver_support(language) {
            Some(support) if !support.build.0.is_empty() => &support.build,
            _ => &language.build,
        }
    }

    pub(super) fn run_command<'l>(&self, language: &'l Language) -> &'l CommandTemplate {
        match self.driver_support(language) {
            Some(support) if !support.run.0.is_empty() => &support.run,
            _ => &language.run,
        }
    }

    fn driver_support<'l>(&self, language: &'l Language) -> Option<&'l FunctionSupport> {
        language.function.as_ref().filter(|_| self.staged.calling != Calling::Whole)
    }
}
