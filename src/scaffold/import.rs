//! `judge import`: examples as an ordinary problem.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{settings, write_problem};
use crate::config::{Language, Workspace};
use crate::error::Result;
use crate::examples::Examples;
use crate::model::Data;
use crate::problem::{Catalog, ProblemFolder};
use crate::{files, language};

const SETTINGS: &str = "problem.toml";
const STATEMENT: &str = "statement.md";

/// What one problem is made from. It has at least one of the two.
pub struct Import {
    pub examples: Examples,
    /// A folder of cases, which is copied as it is.
    pub test_folder: Option<PathBuf>,
}

pub struct Imported {
    pub folder: ProblemFolder,
    /// False if the workspace had it already, in which case nothing was written.
    pub is_new: bool,
}

impl Import {
    pub fn write(&self, workspace: &Workspace) -> Result<Imported> {
        let catalog = Catalog::new(workspace, &[])?;
        let (own, url) = (catalog.own()?, &self.examples.settings.url);
        let has_url = |folder: &&ProblemFolder| {
            url.is_some() && folder.settings().is_ok_and(|it| it.url == *url)
        };
        if let Some(folder) = own.iter().find(has_url) {
            return Ok(Imported { folder: folder.clone(), is_new: false });
        }

        let contents = self.contents()?;
        let wanted = self.examples.name();
        let mut name = wanted.clone();
        // Every contest has a problem called "A. Sum".
        for number in 2.. {
            let dir = workspace.problems_dir().join(&name);
            if holds(&dir, &contents) {
                return Ok(Imported { folder: ProblemFolder::at(dir), is_new: false });
            }
            if super::name_clash(workspace, &name)?.is_none() {
                break;
            }
            name = format!("{wanted}-{number}");
        }
        let dir = write_problem(workspace, &name, |dir| {
            for (path, data) in &contents {
                files::create_new(&dir.join(path), &data.read(false)?)?;
                if data.path().is_some_and(files::is_executable) {
                    files::set_mode(&dir.join(path), 0o755)?;
                }
            }
            Ok(())
        })?;
        Ok(Imported { folder: ProblemFolder::at(dir), is_new: true })
    }

    fn contents(&self) -> Result<BTreeMap<PathBuf, Data>> {
        let mut contents = BTreeMap::new();
        let mut add = |path: String, text: &str| {
            contents.insert(path.into(), Data::of(text.as_bytes()));
        };
        add(SETTINGS.to_owned(), &settings::to_toml(&self.examples.settings)?);
        self.examples.statement.iter().for_each(|text| add(STATEMENT.to_owned(), text));
        for (number, example) in (1..).zip(&self.examples.cases) {
            add(format!("cases/sample/{number}.in"), &example.input);
            add(format!("cases/sample/{number}.out"), &example.output);
        }
        let Some(dir) = &self.test_folder else { return Ok(contents) };
        // One that is a problem already keeps its layout.
        let is_problem = dir.join(SETTINGS).exists() || dir.join("cases").is_dir();
        for path in files::walk(dir)? {
            let inside = path.strip_prefix(dir)?;
            let is_program =
                inside.parent() == Some(Path::new("")) && crate::problem::is_named_for_role(&path);
            let place = if is_problem || is_program {
                inside.to_owned()
            } else {
                Path::new("cases/test").join(inside)
            };
            contents.insert(place, Data::file(path));
        }
        Ok(contents)
    }
}

/// Whether the problem in `dir` was made from the same cases, with the same statement or else the
/// same settings. Two solutions to one statement may name its parameters differently.
fn holds(dir: &Path, contents: &BTreeMap<PathBuf, Data>) -> bool {
    let is_there = |(path, data): (&PathBuf, &Data)| {
        let saved = Data::file(dir.join(path)).digest(true);
        saved.is_ok() && saved == data.digest(true)
    };
    let has_statement = contents.contains_key(Path::new(STATEMENT));
    contents.iter().filter(|(path, _)| !has_statement || *path != Path::new(SETTINGS)).all(is_there)
}

/// Returns its path, and whether it was written now.
pub fn start_solution(
    workspace: &Workspace,
    problem: &ProblemFolder,
    language: &Language,
) -> Result<(PathBuf, bool)> {
    let signature = problem.settings()?.function.as_ref();
    let source = language::starting_file(language, signature, problem.site().as_deref())?;
    let path =
        workspace.submissions_dir().join(format!("{}.{}", problem.name, language.extensions[0]));
    let is_new = files::create_new(&path, source.as_bytes())?;
    Ok((path, is_new))
}
