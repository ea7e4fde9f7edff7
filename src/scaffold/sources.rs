//! Finds what there is to import under a path.

use std::path::{Path, PathBuf};

use super::Import;
use crate::config::{ProblemSettings, Workspace};
use crate::error::{Error, Result};
use crate::examples::{self, Examples, Readmes};
use crate::model::{Cancel, Source};
use crate::submission::{Classes, Search, SearchOptions, Starter};
use crate::{files, problem};

/// A problem to import, or why one cannot be.
pub struct Found {
    pub import: Result<Import>,
    /// A solution that it lay beside.
    pub solution: Option<PathBuf>,
}

/// `path` is a README, a JSON file, a solution, a folder of cases or a folder of solutions.
pub fn find(path: &Path, workspace: &Workspace, cancel: &Cancel) -> Result<Vec<Found>> {
    let alone = |import| Found { import, solution: None };
    let found = if path.is_dir() {
        let mut found = beside_solutions(path, workspace, cancel)?;
        if found.is_empty() && problem::holds_cases(path) {
            found.push(alone(Ok(of_folder(path.to_owned()))));
        } else if found.is_empty() {
            let pages = files::list(path)?.into_iter().filter(|it| examples::is_page(it));
            found.extend(pages.filter_map(|page| in_readme(&page, workspace, cancel)));
        }
        found
    } else if examples::is_page(path) {
        files::open(path)?;
        Vec::from_iter(in_readme(path, workspace, cancel))
    } else if files::is_data(path) || !path.exists() {
        Examples::in_json(path)?.into_iter().map(|it| alone(it.map(of_examples))).collect()
    } else {
        beside_solutions(path, workspace, cancel)?
    };
    if found.is_empty() {
        return Err(Error::new(format!("there are no examples in or beside {}", files::shown(path))).help(
            "name a README of Programmers or LeetCode, a .prob file, Competitive Companion's JSON or a folder of cases",
        ));
    }
    Ok(found)
}

pub fn of_examples(examples: Examples) -> Import {
    Import { examples, test_folder: None }
}

/// A folder called `test` says less than the one that it lies in.
fn of_folder(dir: PathBuf) -> Import {
    let is_plain = |name: &String| ["test", "tests", "cases"].contains(&name.as_str());
    let title = dir.ancestors().map(files::name_of).find(|name| !is_plain(name));
    let settings = ProblemSettings { title, ..ProblemSettings::default() };
    let examples = Examples { settings, cases: Vec::new(), statement: None, notes: Vec::new() };
    Import { examples, test_folder: Some(dir) }
}

/// The first solution beside it that tells its function counts.
fn in_readme(page: &Path, workspace: &Workspace, cancel: &Cancel) -> Option<Found> {
    let languages = workspace.languages();
    let mut neighbours = files::list(page.parent()?).unwrap_or_default();
    neighbours.retain(|path| languages.for_extension(path).is_some());
    neighbours.sort_by_key(|path| path.file_stem() != page.file_stem());
    let solutions = programs_in(&neighbours, workspace, cancel).unwrap_or_default();
    let read = |solution: Option<&Source>| {
        let import = Examples::in_readme(page, solution, languages)?.map(of_examples);
        let import = import.map_err(|error| error.at(files::shown(page.parent().unwrap_or(page))));
        Some(Found { import, solution: solution.map(|it| it.main_file().to_owned()) })
    };
    let mut tries = solutions.iter().filter_map(|solution| read(Some(solution)));
    tries.find(|found| found.import.is_ok()).or_else(|| read(solutions.first()))
}

fn beside_solutions(path: &Path, workspace: &Workspace, cancel: &Cancel) -> Result<Vec<Found>> {
    let (mut found, readmes) = (Vec::new(), Readmes::default());
    for solution in programs_in(&[path.to_owned()], workspace, cancel)? {
        let main = solution.main_file();
        let import = match (
            examples::test_folder_beside(main),
            Examples::beside(&solution, &readmes, workspace.languages()),
        ) {
            (Err(error), _) | (Ok(None), Some(Err(error))) => Err(error),
            (Ok(None), None) => continue,
            (Ok(test_folder), Some(Ok((_, examples)))) => Ok(Import { examples, test_folder }),
            (Ok(Some(dir)), unusable) => {
                let mut import = of_folder(dir);
                import
                    .examples
                    .notes
                    .extend(unusable.and_then(Result::err).map(|error| error.cause));
                Ok(import)
            }
        };
        let import = import.map_err(|error| error.at(files::shown(main)));
        found.push(Found { import, solution: Some(main.to_owned()) });
    }
    Ok(found)
}

fn programs_in(paths: &[PathBuf], workspace: &Workspace, cancel: &Cancel) -> Result<Vec<Source>> {
    let options = SearchOptions {
        folder_of_answer: &|_| None,
        problems_in: &|_| Vec::new(),
        may_have_examples: &|_| true,
        functions: vec![crate::model::Signature::USUAL_NAME.to_owned()],
        given_problem: None,
        libraries: Vec::new(),
        follow_any_link: false,
        classes: &Classes::of(workspace),
        starter: &Starter::default(),
    };
    let found = Search::new(workspace, options).run(paths, cancel)?.found;
    Ok(found.into_iter().filter_map(|file| file.source.ok()).collect())
}
