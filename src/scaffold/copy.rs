//! `judge new NAME --from PROBLEM`: a library's problem as one of the workspace's own.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use toml::Value;

use super::settings::keys;
use super::write_problem;
use crate::config::{self, Workspace};
use crate::error::Result;
use crate::model::units::{MIB, millis};
use crate::model::{Data, JuryProgram, Problem, Source};
use crate::problem::ProblemFolder;
use crate::{files, submission};

const LICENCES: [&str; 3] = ["LICENSE", "LICENSE.md", "LICENSE.txt"];

/// The folder appears whole or not at all. `made` is the problem with its cases, where those are
/// to be made and could be.
pub fn copy_of(
    workspace: &Workspace,
    name: &str,
    folder: &ProblemFolder,
    original: &Problem,
    made: Option<&Problem>,
) -> Result<PathBuf> {
    write_problem(workspace, name, |dir| {
        let copy = Copy { dir: dir.to_owned(), workspace, folder, original };
        if original.policy.drops_flawed_inputs {
            copy.convert(made)?
        } else {
            copy.duplicate()?
        }
        copy.add_licence()
    })
}

struct Copy<'a> {
    dir: PathBuf,
    workspace: &'a Workspace,
    folder: &'a ProblemFolder,
    original: &'a Problem,
}

impl Copy<'_> {
    /// For a layout that a workspace reads as it is.
    fn duplicate(&self) -> Result<()> {
        for path in files::walk(&self.original.dir)? {
            self.add_file(&path, path.strip_prefix(&self.original.dir)?)?;
        }
        let file = self.dir.join("problem.toml");
        let rest = if file.exists() { config::read_text(&file)? } else { String::new() };
        let stated: toml::Table = toml::from_str(&rest)?;
        let mut names = self.names();
        names.retain(|(key, _)| !stated.contains_key(*key));
        files::create_dir(&self.dir)?;
        files::replace(&file, (keys(&names) + &rest).as_bytes())
    }

    /// From programs that are named for their roles to our own layout.
    fn convert(&self, made: Option<&Problem>) -> Result<()> {
        let original = self.original;
        let mut settings = keys(&self.names());
        let (time, memory) = (millis(original.limits.time), original.limits.memory.div_ceil(MIB));
        writeln!(settings, "\n[limits]\ntime = \"{time}ms\"\nmemory = \"{memory}MiB\"")?;
        writeln!(settings, "\n[compare]\nmode = \"spaces\"")?;
        if let Some(checker) = original.checkers.first() {
            let file = self.add_program(&checker.program, "checker")?;
            writeln!(settings, "checker = {}", Value::from(file))?;
        }
        self.add_programs()?;

        let cases = &made.unwrap_or(original).cases;
        for case in cases {
            self.add_data(&case.input, format!("cases/{}.in", case.name))?;
            if let Some(answer) = &case.answer {
                self.add_data(answer, format!("cases/{}.out", case.name))?;
            }
        }
        if !original.generators.is_empty() {
            settings += &self.generation(made)?;
        }
        self.add_data(&Data::of(settings.as_bytes()), "problem.toml")
    }

    fn add_programs(&self) -> Result<()> {
        let original = self.original;
        let mut references: Vec<_> = original.references.iter().collect();
        references.sort_by_key(|it| self.workspace.languages().for_extension(&it.path).is_none());
        let firsts = [
            ("reference", references.first().copied()),
            ("generator", original.generators.first()),
            ("validator", original.validators.first()),
        ];
        for (role, program) in firsts {
            program.map(|program| self.add_program(program, role)).transpose()?;
        }
        let is_first = |program: &JuryProgram| {
            firsts.iter().any(|(_, first)| first.is_some_and(|it| it.path == program.path))
        };

        let batches = original.recipe.iter().flat_map(|recipe| &recipe.batches);
        let mut others =
            Vec::from_iter(batches.map(|batch| ("generators", batch.generator.clone())));
        for solution in original.known_solutions.clone()?.solutions {
            let folder =
                if solution.accepted { "solutions/accepted" } else { "solutions/rejected" };
            others.push((folder, solution.program));
        }
        for (folder, program) in others.iter().filter(|(_, program)| !is_first(program)) {
            self.add_program(program, &format!("{folder}/{}", files::stem_of(&program.path)))?;
        }
        Ok(())
    }

    /// The tables by which `regen` and `stress` call the first generator.
    fn generation(&self, made: Option<&Problem>) -> Result<String> {
        let mut tables = String::new();
        let first_batch = self.original.recipe.iter().flat_map(|recipe| &recipe.batches).take(1);
        let names = first_batch.flat_map(|batch| &batch.inputs).map(|input| &*input.case_name);
        let mut kept: Vec<_> = names.collect();
        // A generator that gave no case at all is about to be mended.
        let is_made = |name: &&str| made.is_some_and(|it| it.case_names().any(|it| it == *name));
        if kept.iter().any(is_made) {
            kept.retain(is_made);
        }
        let (groups, seeds): (Vec<_>, Vec<_>) =
            kept.iter().filter_map(|name| name.split_once('/')).unzip();
        if let Some(&group) = groups.first().filter(|_| !self.original.references.is_empty()) {
            let (group, seeds) = (Value::from(group), seeds.join(", "));
            writeln!(tables, "\n[[generate]]\ngroup = {group}\nseeds = [{seeds}]")?;
        }
        writeln!(tables, "\n[stress]\nargs = [\"{{seed}}\"]\nmax_size = 1")?;
        Ok(tables)
    }

    /// The settings by which paths that named the original name the copy.
    fn names(&self) -> Vec<(&'static str, Option<Value>)> {
        let origin = &self.original.origin;
        vec![
            ("title", self.folder.title().map(Value::from)),
            ("site", origin.site.clone().map(Value::from)),
            ("url", origin.url.clone().map(Value::from)),
            ("aliases", Some(vec![self.folder.id()].into())),
        ]
    }

    /// With the headers that it includes. Returns the name that it gets.
    fn add_program(&self, program: &JuryProgram, stem: &str) -> Result<String> {
        let languages = self.workspace.languages();
        let mut extension = files::extension_of(&program.path);
        if let Ok(Source::Code(code)) = submission::jury_source(program, languages) {
            if languages
                .for_extension(&program.path)
                .is_none_or(|usual| usual.name != code.language)
            {
                extension.clone_from(&languages.named(&code.language)?.extensions[0]);
            }
            for header in &code.spare {
                self.add_file(&header.path, files::name_of(&header.path))?;
            }
        }
        let name = format!("{stem}.{extension}");
        self.add_file(&program.path, &name)?;
        Ok(name)
    }

    fn add_licence(&self) -> Result<()> {
        if let Some(root) = &self.folder.library {
            for name in LICENCES.iter().filter(|name| !self.dir.join(name).exists()) {
                let path = root.join(name);
                if path.is_file() && !path.is_symlink() {
                    self.add_file(&path, name)?;
                }
            }
        }
        Ok(())
    }

    fn add_file(&self, from: &Path, name: impl AsRef<Path>) -> Result<()> {
        self.add_data(&Data::file(from.to_owned()), &name)?;
        if files::is_executable(from) {
            let path = self.dir.join(name);
            files::set_mode(&path, 0o755).map_err(|error| files::failed("write", &path, error))?;
        }
        Ok(())
    }

    fn add_data(&self, data: &Data, name: impl AsRef<Path>) -> Result<()> {
        let path = self.dir.join(name);
        files::create_dir(path.parent().unwrap_or(&self.dir))?;
        data.copy_to(&path, false)
    }
}
