//! A package's programs: their languages, and what they are built with.

use std::path::{Path, PathBuf};

use super::descriptor::{Descriptor, Program, Resource};
use super::inside;
use crate::config::{Languages, Workspace};
use crate::error::{Error, Result};
use crate::model::{Checker, IncludedCode, JuryProgram, Protocol, Recipe, SourceFile, Standalone};
use crate::problem::labels::start_of;
use crate::{files, text};

const CPP_STANDARDS: [&str; 4] = ["14", "17", "20", "23"];

pub struct Programs<'a> {
    dir: &'a Path,
    descriptor: &'a Descriptor,
    languages: &'a Languages,
    /// What any of them may include, such as testlib.h.
    resources: Vec<PathBuf>,
}

impl<'a> Programs<'a> {
    pub fn new(
        dir: &'a Path,
        descriptor: &'a Descriptor,
        workspace: &'a Workspace,
    ) -> Result<Self> {
        let resources = descriptor.files.resources.items.iter().map(|it| inside(dir, &it.path));
        let resources = resources.collect::<Result<_>>()?;
        Ok(Self { dir, descriptor, languages: workspace.languages(), resources })
    }

    pub fn solution(&self, program: &Program) -> Result<JuryProgram> {
        self.program(program, false)
    }

    pub fn tool(&self, program: &Program) -> Result<JuryProgram> {
        self.program(program, true)
    }

    fn program(&self, program: &Program, is_tool: bool) -> Result<JuryProgram> {
        let kind = &program.source.language;
        let standard = kind.strip_prefix("cpp.").and_then(|compiler| {
            let year = compiler.rsplit_once("++").map_or(compiler, |(_, rest)| rest);
            CPP_STANDARDS.iter().find(|standard| year.contains(*standard))
        });
        let standalone = Standalone {
            language: kind.starts_with("python.pypy3").then_some("pypy"),
            standard: standard.map(|year| format!("cpp{year}")),
            headers: self.resources.clone(),
            is_tool,
        };
        let path = inside(self.dir, &program.source.path)?;
        Ok(JuryProgram { standalone: Some(standalone), ..JuryProgram::new(path, self.dir) })
    }

    /// Why a program cannot be run here, though its extension may be that of a language that can.
    pub fn obstacle(&self, program: &Program) -> Option<String> {
        let (path, kind) = (Path::new(&program.source.path), &program.source.language);
        let is_python_2 = kind == "python.2" || kind.starts_with("python.pypy2");
        let is_script = || start_of(&self.dir.join(path)).starts_with("#!");
        let is_unknown = self.languages.for_extension(path).is_none() && !is_script();
        (is_python_2 || is_unknown).then(|| format!("its language `{kind}` is not set up"))
    }

    pub fn checker(&self, role: &str, program: &Program) -> Result<Checker> {
        let refuse = |why: String| {
            Error::new(format!("the {role} {} is not supported: {why}", program.source.path))
                .help("put a problem.toml there, with the limits and a checker under [compare]")
        };
        if let Some(kind) = program.kind.as_ref().filter(|kind| *kind != "testlib") {
            return Err(refuse(format!("it is of the type `{kind}`")));
        }
        let checker = Checker { program: self.tool(program)?, protocol: Protocol::Testlib };
        self.obstacle(program).map_or(Ok(checker), |why| Err(refuse(why)))
    }

    pub fn main_solution(&self) -> Result<Option<JuryProgram>> {
        let mut solutions = self.descriptor.assets.solutions.items.iter();
        let main = solutions.find(|it| it.tag == "main" && self.obstacle(it).is_none());
        main.map(|main| self.solution(main)).transpose()
    }

    /// By the first word of a test's command.
    pub fn generator(&self, name: &str) -> Result<JuryProgram> {
        let is_called = |program: &&Program| {
            let path = Path::new(&program.source.path);
            [files::stem_of(path), files::name_of(path)]
                .iter()
                .any(|it| it == name.trim_end_matches(".exe"))
        };
        let refuse = |why: &str| {
            Error::new(format!("its generator `{name}` {why}")).help("download the full package")
        };
        let program = self.descriptor.files.executables.items.iter().find(is_called);
        let program = program.ok_or_else(|| refuse("is not among its files"))?;
        match self.obstacle(program) {
            Some(why) => Err(refuse(&format!("cannot be run: {why}"))),
            None => self.tool(program),
        }
    }

    /// The resources that are built with every solution, which Polygon calls graders.
    pub fn included(&self) -> Result<IncludedCode> {
        let module = self.descriptor.short_name.clone().unwrap_or_default();
        let mut included = IncludedCode { module, ..IncludedCode::default() };
        let is_for_solutions =
            |it: &&Resource| it.assets.items.iter().any(|it| it.name == "solution");
        for resource in self.descriptor.files.resources.items.iter().filter(is_for_solutions) {
            let path = inside(self.dir, &resource.path)?;
            let file = SourceFile { name: files::name_of(&path).into(), path };
            for language in self.languages.iter().filter(|language| language.like.is_none()) {
                let is_for = match &resource.for_types {
                    Some(types) => {
                        types.split([';', ',']).any(|kind| family_of(kind) == language.name)
                    }
                    None => language.is_source(&file.path) || language.is_header(&file.path),
                };
                if is_for {
                    included.files.entry(language.name.clone()).or_default().push(file.clone());
                }
            }
        }
        Ok(included)
    }
}

/// `cpp` for `cpp.*`, and `java` for `java11`.
fn family_of(kind: &str) -> &str {
    kind.trim().split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default()
}

pub fn any_mentions(checkers: &[Checker], signs: &[&str]) -> bool {
    checkers.iter().any(|it| text::contains_any(&start_of(&it.program.path), signs))
}

/// An older testlib would take the arguments that say so for the name of a file to write.
pub fn asks_for_its_group(checkers: &[Checker]) -> bool {
    any_mentions(checkers, &["checker.group()", "checker.testset()"])
}

/// Elsewhere `%I64d` reads and prints an `int`, and the cases could be made wrongly.
pub fn note_on_windows_code(recipe: &Recipe, references: &[JuryProgram]) -> Option<String> {
    let is_unguarded = |source: String| source.contains("%I64") && !source.contains("%ll");
    let mut programs = recipe.generators().chain(references).filter(|_| !cfg!(windows));
    let program = programs.find(|program| is_unguarded(start_of(&program.path)))?;
    Some(format!(
        "{} uses %I64d, which works on Windows only, so the cases made here may be wrong; download the full package",
        files::name_of(&program.path)
    ))
}
