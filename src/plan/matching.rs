//! Finds the programs under the paths, and decides by each one's path which problem it is for.

use std::path::Path;
use std::rc::Rc;

use super::PlanRequest;
use super::beside::{Beside, is_in_test_folder};
use super::class::{self, Expected};
use super::people::{People, set_problem};
use super::problems::{LoadedProblem, Loader};
use super::search::{Scope, search};
use crate::config::Workspace;
use crate::error::{Error, Result};
use crate::model::units::count;
use crate::model::{Cancel, LeftOut, Person, SandboxMode, SetProblem, SkipReason, Skipped, Source};
use crate::problem::{Catalog, ProblemFolder};
use crate::session::Session;
use crate::submission::{Found, SearchResult};
use crate::{files, text};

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
    pub people: Vec<Person>,
    pub set: Vec<SetProblem>,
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
    /// `--problem` or `--set` leaves it out.
    ForOtherProblem,
}

impl Match {
    fn problem(&self) -> Option<&str> {
        match self {
            Self::Graded(Target::Named(it) | Target::OnlyProblem(it)) => Some(&it.folder.name),
            _ => None,
        }
    }
}

pub fn match_paths(session: &Session, request: &PlanRequest, cancel: &Cancel) -> Result<Matches> {
    let (workspace, catalog) = (&session.workspace, session.catalog()?);
    let given = request.problem.map(|name| catalog.find(name)).transpose()?;
    let set = request.class.set.iter().map(|name| catalog.find(name)).collect::<Result<_>>()?;
    let places = class::open(session, &catalog, request, cancel)?;
    let follow_any_link = session.sandbox == SandboxMode::Off;
    let scope = Scope { given: given.as_ref(), examples: request.examples, follow_any_link };
    let SearchResult { found, may_hold_work, unreadable, person_dirs, left_out } =
        search(workspace, &catalog, &scope, &places, cancel)?;

    let skip_unmatched = request.selection.skip_unmatched;
    let mut matcher = Matcher {
        workspace,
        catalog: &catalog,
        given,
        set,
        request,
        loader: Loader::new(workspace, request),
        beside: Beside::new(workspace, request.examples),
        people: People::new(&person_dirs, &places, request.class.expected, skip_unmatched),
        for_others: Vec::new(),
        matches: Matches { left_out, ..Matches::default() },
    };
    for (path, error) in unreadable {
        if let Some(dir) = places.classes.person_dir_of(&path.join("_")) {
            let owner = places.classes.sender_in(&dir).key();
            matcher.people.add_unreadable(&owner, &path, error.to_string());
        }
        matcher.matches.errors.push(error);
    }
    // A checker that lies among the submissions is not one of them.
    let checker = request.overrides.compare.checker.as_ref();
    for file in found {
        if Some(&file.path) != checker && !(request.examples && is_in_test_folder(&file)) {
            matcher.add(file)?;
        }
    }
    for file in may_hold_work.iter().filter(|_| request.class.expected != Expected::Anything) {
        let found = matcher.match_file(file)?;
        if !matches!(found, Match::ForOtherProblem) {
            matcher.people.hand_in(file, found.problem(), file.source.as_ref().err());
        }
    }
    matcher.finish()
}

struct Matcher<'a> {
    workspace: &'a Workspace,
    catalog: &'a Catalog<'a>,
    given: Option<ProblemFolder>,
    /// Those of `--set`.
    set: Vec<ProblemFolder>,
    request: &'a PlanRequest<'a>,
    loader: Loader<'a>,
    beside: Beside<'a>,
    people: People,
    /// The paths of what is left out for being another problem's.
    for_others: Vec<String>,
    matches: Matches,
}

impl Matcher<'_> {
    fn add(&mut self, file: Found) -> Result<()> {
        let path = files::shown(&file.path);
        let found = self.match_file(&file)?;
        let problem = found.problem().map(str::to_owned);
        let reason = match (found, &file.source) {
            (Match::ForOtherProblem, _) => {
                if !self.catalog.has_own_called(&files::stem_of(&file.path)) {
                    self.people.add_left_out(&file);
                }
                self.for_others.push(path);
                return Ok(());
            }
            (Match::Graded(target), Ok(source)) => {
                let person = self.people.hand_in(&file, problem.as_deref(), None);
                let source = source.clone();
                self.matches.candidates.push(Candidate { path, source, person, target });
                return Ok(());
            }
            (_, Err(reason)) if file.is_wrapped => reason.clone(),
            (Match::Ambiguous(names), _) => {
                let error = Error::new(format!("{path} names both {}", names.join(" and ")));
                self.matches.errors.push(error.help("rename it, or choose with --problem"));
                self.people.hand_in(&file, None, Some(&SkipReason::NamesSeveral(names)));
                return Ok(());
            }
            (Match::Skipped(reason), _) => reason,
            (Match::Graded(_), Err(reason)) => reason.clone(),
        };
        self.people.hand_in(&file, problem.as_deref(), Some(&reason));
        self.matches.skipped.push(Skipped { path, reason });
        Ok(())
    }

    fn finish(mut self) -> Result<Matches> {
        let has_people = !self.people.is_empty() || self.request.class.expected.is_class();
        let set = if has_people { self.problems_set()? } else { Vec::new() };
        let mut matches = self.matches;
        let flag = if self.given.is_some() { "--problem" } else { "--set" };
        let programs = count(self.for_others.len(), "program");
        let reason = format!("{flag} leaves out {programs} named for another:");
        let left_out = |path| LeftOut { path, reason: reason.clone() };
        matches.left_out.extend(self.for_others.into_iter().map(left_out));
        if matches.skipped.iter().any(|skipped| skipped.reason == SkipReason::NamesNoProblem) {
            matches.errors.extend(self.catalog.settings_errors()?);
        }
        matches.notes.extend(self.beside.note());
        let (problems, people) = (self.loader.into_loaded(), self.people.finish());
        Ok(Matches { problems, people, set, ..matches })
    }

    /// Those that the flags name, or else the workspace's; and any other that someone handed in.
    fn problems_set(&mut self) -> Result<Vec<SetProblem>> {
        let expected = match &self.given {
            Some(given) => std::slice::from_ref(given),
            None if self.set.is_empty() && self.people.want_every_problem() => {
                self.catalog.own()?
            }
            None => &self.set,
        };
        for folder in expected {
            self.loader.load(folder);
        }
        let mut set: Vec<_> = self.loader.loaded().map(set_problem).collect();
        set.sort_by(|a, b| text::natural_order(&a.name, &b.name));
        set.dedup_by(|a, b| a.name == b.name);
        Ok(set)
    }

    fn match_file(&mut self, file: &Found) -> Result<Match> {
        if let Some(given) = &self.given {
            if !file.on_command_line && self.names_only_others(&file.named_as, given)? {
                return Ok(Match::ForOtherProblem);
            }
            return Ok(Match::Graded(Target::Named(self.loader.load(given))));
        }
        let is_set = |folder: &ProblemFolder| self.set.iter().any(|set| set.dir == folder.dir);
        match &self.catalog.named_in(&file.named_as)?[..] {
            [] => self.match_unnamed(file),
            named if !self.set.is_empty() && !named.iter().any(is_set) => {
                Ok(Match::ForOtherProblem)
            }
            [folder] => Ok(self.match_named(folder)),
            several => Ok(Match::Ambiguous(several.iter().map(|it| it.name.clone()).collect())),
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
        Ok(match &self.catalog.possible_for(&file.named_as)?[..] {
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
