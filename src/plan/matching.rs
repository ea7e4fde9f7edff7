//! Finds the programs under the paths, and decides by each one's path which problem it is for.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::PlanRequest;
use super::beside::{Beside, is_in_test_folder};
use super::problems::{LoadedProblem, Loader};
use crate::config::Workspace;
use crate::error::{Error, Result};
use crate::model::units::count;
use crate::model::{Cancel, LeftOut, SandboxMode, Signature, SkipReason, Skipped, Source};
use crate::problem::{self, Catalog, Overrides, ProblemFolder};
use crate::session::Session;
use crate::submission::{Found, Search, SearchOptions, SearchResult};
use crate::{examples, files};

/// Among more problems than this, a program that names none is not tried on them.
const MOST_TO_TRY: usize = 20;

#[derive(Default)]
pub struct Matches {
    pub candidates: Vec<Candidate>,
    /// Every problem that a candidate may be graded on.
    pub problems: Vec<Rc<LoadedProblem>>,
    pub skipped: Vec<Skipped>,
    pub errors: Vec<Error>,
    pub left_out: Vec<LeftOut>,
    pub notes: Vec<String>,
}

/// A program that will be graded, unless its problem cannot be guessed.
pub struct Candidate {
    /// As it is shown.
    pub path: String,
    pub source: Source,
    pub person: Option<String>,
    pub target: Target,
}

pub enum Target {
    /// By its path, by `--problem`, or by the examples beside it.
    Named(Rc<LoadedProblem>),
    /// It names none, and the workspace has just this one.
    OnlyProblem(Rc<LoadedProblem>),
    /// It names none, and must be tried on the samples of these.
    OneOf(Vec<Rc<LoadedProblem>>),
    /// It names none and needs none, and gets this empty one.
    Nothing(Rc<LoadedProblem>),
}

enum Match {
    Graded(Target),
    Skipped(SkipReason),
    /// It names these problems, and cannot be for all of them.
    Ambiguous(Vec<String>),
    /// `--problem` leaves it out.
    ForOtherProblem,
}

pub fn match_paths(session: &Session, request: &PlanRequest, cancel: &Cancel) -> Result<Matches> {
    let (workspace, catalog) = (&session.workspace, session.catalog()?);
    let follow_any_link = session.sandbox == SandboxMode::Off;
    let given = request.problem.map(|name| catalog.find(name)).transpose()?;
    let SearchResult { found, errors, left_out } = search(
        workspace,
        &catalog,
        &Scope { given: given.as_ref(), examples: request.examples, follow_any_link },
        &request.paths,
        cancel,
    )?;
    let (loader, beside) =
        (Loader::new(workspace, request), Beside::new(workspace, request.examples));
    let mut matcher = Matcher { workspace, catalog: &catalog, given, request, loader, beside };
    let mut matches = Matches { errors, left_out, ..Matches::default() };
    // A checker that lies among the submissions is not one of them.
    let checker = request.overrides.compare.checker.as_ref();

    let mut for_others = Vec::new();
    let is_submission = |file: &Found| {
        Some(&file.path) != checker && !(request.examples && is_in_test_folder(file))
    };
    for file in found.into_iter().filter(is_submission) {
        let path = files::shown(&file.path);
        match (matcher.match_file(&file)?, file.source) {
            (Match::ForOtherProblem, _) => {
                for_others.push(path);
            }
            (_, Err(reason)) if file.is_wrapped => matches.skipped.push(Skipped { path, reason }),
            (Match::Ambiguous(names), _) => {
                let error = Error::new(format!("{path} names both {}", names.join(" and ")));
                matches.errors.push(error.help("rename it, or choose with --problem"));
            }
            (Match::Skipped(reason), _) | (Match::Graded(_), Err(reason)) => {
                matches.skipped.push(Skipped { path, reason });
            }
            (Match::Graded(target), Ok(source)) => {
                matches.candidates.push(Candidate { path, source, person: file.person, target });
            }
        }
    }
    let programs = count(for_others.len(), "program");
    let reason = format!("--problem leaves out {programs} named for another:");
    matches
        .left_out
        .extend(for_others.into_iter().map(|path| LeftOut { path, reason: reason.clone() }));
    if matches.skipped.iter().any(|skipped| skipped.reason == SkipReason::NamesNoProblem) {
        matches.errors.extend(catalog.settings_errors()?);
    }
    matches.notes.extend(matcher.beside.note());
    matches.problems = matcher.loader.into_loaded();
    Ok(matches)
}

/// What the flags say of a search.
pub struct Scope<'a> {
    /// The problem of `--problem`.
    pub given: Option<&'a ProblemFolder>,
    pub examples: bool,
    pub follow_any_link: bool,
}

/// The programs under `paths`.
pub fn search(
    workspace: &Workspace,
    catalog: &Catalog,
    scope: &Scope,
    paths: &[PathBuf],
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
    let problems_in = |path: &Path| names_of(&catalog.named_in(path).unwrap_or_default());
    let packages = RefCell::new(HashMap::new());
    let folder_of_answer = |file: &Path| {
        if !problem::may_be_answer(file) {
            return None;
        }
        let folder = given.cloned().or_else(|| catalog.named_in(file).ok()?.pop())?;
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
    };
    Search::new(workspace, options).run(paths, cancel)
}

struct Matcher<'a> {
    workspace: &'a Workspace,
    catalog: &'a Catalog<'a>,
    given: Option<ProblemFolder>,
    request: &'a PlanRequest<'a>,
    loader: Loader<'a>,
    beside: Beside<'a>,
}

impl Matcher<'_> {
    fn match_file(&mut self, file: &Found) -> Result<Match> {
        if let Some(given) = &self.given {
            if !file.on_command_line && self.names_only_others(&file.path, given)? {
                return Ok(Match::ForOtherProblem);
            }
            return Ok(Match::Graded(Target::Named(self.loader.load(given))));
        }
        match &self.catalog.named_in(&file.path)?[..] {
            [] => self.match_unnamed(file),
            [folder] => Ok(self.match_named(folder)),
            several => Ok(Match::Ambiguous(names_of(several))),
        }
    }

    fn match_named(&mut self, folder: &ProblemFolder) -> Match {
        let loaded = self.loader.load(folder);
        match loaded.problem.as_ref().ok().and_then(|problem| problem.obstacle.clone()) {
            Some(obstacle) if self.request.needs_problem => {
                Match::Skipped(SkipReason::ProblemNotGradable(obstacle))
            }
            _ => Match::Graded(Target::Named(loaded)),
        }
    }

    /// A problem from outside the workspace and its libraries could be any of those inside, so it leaves nothing out.
    fn names_only_others(&self, path: &Path, given: &ProblemFolder) -> Result<bool> {
        let named = self.catalog.surely_named_in(path)?;
        Ok((given.dir.starts_with(self.workspace.problems_dir()) || given.library.is_some())
            && !named.is_empty()
            && named.iter().all(|folder| folder.dir != given.dir))
    }

    /// For a file whose path names no problem.
    fn match_unnamed(&mut self, file: &Found) -> Result<Match> {
        match self.beside.problem_of(file) {
            Ok(Some(folder)) => return Ok(Match::Graded(Target::Named(self.loader.load(&folder)))),
            Err(error) => return Ok(Match::Skipped(SkipReason::ProblemNotGradable(error))),
            Ok(None) => {}
        }
        if !file.on_command_line {
            return Ok(Match::Skipped(SkipReason::NamesNoProblem));
        }
        if let Err(reason) = &file.source {
            return Ok(Match::Skipped(reason.clone()));
        }
        // Beside a library's thousands, the workspace's problem is not the only one.
        let is_alone = self.catalog.libraries().is_empty() && self.catalog.own()?.len() == 1;
        Ok(match &self.catalog.possible_for(&file.path)?[..] {
            [only] if is_alone && !self.request.overrides.loose.are_complete() => {
                Match::Graded(Target::OnlyProblem(self.loader.load(only)))
            }
            _ if !self.request.needs_problem => Match::Graded(Target::Nothing(
                self.loader.load(&ProblemFolder::empty_for(&file.path)),
            )),
            all if (1..=MOST_TO_TRY).contains(&all.len()) => Match::Graded(Target::OneOf(
                all.iter().map(|folder| self.loader.load(folder)).collect(),
            )),
            _ => {
                let error = Error::new(SkipReason::NamesNoProblem).help(self.catalog.choices()?);
                Match::Skipped(SkipReason::ProblemNotGuessed(error))
            }
        })
    }
}

fn names_of(problems: &[ProblemFolder]) -> Vec<String> {
    problems.iter().map(|folder| folder.name.clone()).collect()
}

/// Always includes `solution`, since a repository also solves problems that the workspace lacks.
fn function_names(problems: &[ProblemFolder]) -> Vec<String> {
    let signatures = problems.iter().filter_map(|folder| folder.settings().ok()?.function.as_ref());
    let mut names: BTreeSet<_> = signatures.map(|signature| signature.name.as_str()).collect();
    names.insert(Signature::USUAL_NAME);
    names.into_iter().map(str::to_owned).collect()
}
