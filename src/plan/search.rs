//! Searches for programs, with what that needs to know of the problems.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::class::Places;
use crate::config::Workspace;
use crate::error::Result;
use crate::examples;
use crate::model::{Cancel, Signature};
use crate::problem::{self, Catalog, Overrides, ProblemFolder};
use crate::submission::{Search, SearchOptions, SearchResult};

/// What the flags say of a search.
pub struct Scope<'a> {
    /// The problem of `--problem`.
    pub given: Option<&'a ProblemFolder>,
    pub examples: bool,
    pub follow_any_link: bool,
}

/// The programs in `places`.
pub fn search(
    workspace: &Workspace,
    catalog: &Catalog,
    scope: &Scope,
    places: &Places,
    cancel: &Cancel,
) -> Result<SearchResult> {
    let &Scope { given, examples, follow_any_link } = scope;
    let readmes = examples::Readmes::default();
    let may_have_examples = |path: &Path| {
        examples && examples::places_beside(path, &readmes).iter().any(|it| it.exists())
    };
    let problems = match given {
        Some(given) => std::slice::from_ref(given),
        None => catalog.own()?,
    };
    let problems_in = |path: &Path| catalog.names_in(path);
    let packages = RefCell::new(HashMap::new());
    let folder_of_answer = |file: &Path| {
        if !problem::may_be_answer(file) {
            return None;
        }
        let folder = given.cloned().or_else(|| {
            let named_as = places.classes.naming_path(file, |path| !problems_in(path).is_empty());
            catalog.named_in(&named_as).ok()?.pop()
        })?;
        let load = || {
            let package = Some(&folder).filter(|folder| folder.may_take_answers())?;
            problem::load(package, workspace, &Overrides::default()).ok()
        };
        let mut packages = packages.borrow_mut();
        problem::folder_of_answer(
            packages.entry(folder.dir.clone()).or_insert_with(load).as_ref()?,
            file,
        )
    };
    let options = SearchOptions {
        folder_of_answer: &folder_of_answer,
        problems_in: &problems_in,
        may_have_examples: &may_have_examples,
        functions: function_names(problems),
        given_problem: given.map(|folder| folder.dir.as_path()),
        libraries: catalog.libraries().iter().map(|it| it.library.root.clone()).collect(),
        follow_any_link,
        classes: &places.classes,
        starter: &places.starter,
    };
    Search::new(workspace, options).run(&places.paths, cancel)
}

/// Always includes `solution`, since a repository also solves problems that the workspace lacks.
fn function_names(problems: &[ProblemFolder]) -> Vec<String> {
    let signatures = problems.iter().filter_map(|folder| folder.settings().ok()?.function.as_ref());
    let mut names: BTreeSet<_> = signatures.map(|signature| signature.name.as_str()).collect();
    names.insert(Signature::USUAL_NAME);
    names.into_iter().map(str::to_owned).collect()
}
