//! Walks the paths on the command line, and says what program each file belongs to.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::classes::{ClassKind, Classes};
use super::hand_ins::Other;
use super::kind::{Kind, executable_kind, kind_of, reads_as_program};
use super::outline::SourceIndex;
use super::parts::{Claimed, Parts};
use super::reach::{Claim, ClosedFolders, Reach, TopFolder};
use super::starter::Starter;
use super::{is_build_folder, links, missing, own_data};
use crate::config::{Language, Workspace};
use crate::error::{Error, Result};
use crate::model::{Cancel, LeftOut, SkipReason, Source};
use crate::{files, text};

/// A file that is, or may be meant as, a program of its own.
pub struct Found {
    pub path: PathBuf,
    /// The path that says which problem it is for.
    pub named_as: PathBuf,
    pub source: Result<Source, SkipReason>,
    /// Whether it was given by its own path, and not just found in a folder.
    pub on_command_line: bool,
    /// Whether it is work in a form that cannot be graded, whatever problem it is for.
    pub is_wrapped: bool,
    /// What `Sender::key` gives for its owner.
    pub person: Option<String>,
    /// Its other files, which are not graded by themselves if this one is.
    pub(super) not_submissions: Vec<PathBuf>,
}

#[derive(Default)]
pub struct SearchResult {
    pub found: Vec<Found>,
    /// Archives and the like that are left out, because their owners have programs too.
    pub may_hold_work: Vec<Found>,
    /// Folders that could not be read.
    pub unreadable: Vec<(PathBuf, Error)>,
    /// Those with no program too.
    pub person_dirs: Vec<PathBuf>,
    /// What does not fail the run, and is still named.
    pub left_out: Vec<LeftOut>,
}

/// What a search needs to know of the problems.
pub struct SearchOptions<'a> {
    /// The names of the problems that a path names.
    pub problems_in: &'a dyn Fn(&Path) -> Vec<String>,
    /// Whether a file that names no problem may still be graded, on examples beside it.
    pub may_have_examples: &'a dyn Fn(&Path) -> bool,
    /// The folder of answers that a file is one of, if its problem takes such.
    pub folder_of_answer: &'a dyn Fn(&Path) -> Option<PathBuf>,
    /// The names of the functions that problems ask for.
    pub functions: Vec<String>,
    /// The folder of `--problem`.
    pub given_problem: Option<&'a Path>,
    /// The real paths of the libraries of problems.
    pub libraries: Vec<PathBuf>,
    /// Whether a link may lead out of its owner's folder.
    pub follow_any_link: bool,
    pub classes: &'a Classes,
    pub starter: &'a Starter,
}

pub struct Search<'a> {
    pub(super) workspace: &'a Workspace,
    pub(super) problems_in: &'a dyn Fn(&Path) -> Vec<String>,
    /// Whether a file in a folder is graded only if its path names a problem.
    pub(super) name_is_needed: bool,
    /// Whether a `test` folder beside a file can stand in for a name.
    takes_test_folders: bool,
    may_have_examples: &'a dyn Fn(&Path) -> bool,
    pub(super) folder_of_answer: &'a dyn Fn(&Path) -> Option<PathBuf>,
    libraries: Vec<PathBuf>,
    follow_any_link: bool,
    pub(super) classes: &'a Classes,
    pub(super) starter: &'a Starter,
    closed: ClosedFolders,
    pub(super) index: SourceIndex,
    /// The files that are no programs, or not surely.
    pub(super) others: Vec<Other>,
    /// The files that some program surely uses.
    pub(super) surely_used: HashSet<PathBuf>,
    pub(super) person_dirs: Vec<PathBuf>,
    pub(super) result: SearchResult,
}

impl<'a> Search<'a> {
    pub fn new(workspace: &'a Workspace, options: SearchOptions<'a>) -> Self {
        let mut problem_dirs = vec![files::real(&workspace.problems_dir())];
        problem_dirs.extend(options.given_problem.map(files::real));
        problem_dirs.extend_from_slice(&options.libraries);
        let has_own_problems = workspace.problems_dir().exists();
        Self {
            workspace,
            problems_in: options.problems_in,
            name_is_needed: options.given_problem.is_none()
                && (has_own_problems || !options.libraries.is_empty()),
            takes_test_folders: !has_own_problems,
            may_have_examples: options.may_have_examples,
            folder_of_answer: options.folder_of_answer,
            libraries: options.libraries,
            follow_any_link: options.follow_any_link,
            classes: options.classes,
            starter: options.starter,
            closed: ClosedFolders {
                problems: problem_dirs,
                classes: options.classes.folders.iter().map(|it| files::real(&it.dir)).collect(),
            },
            index: SourceIndex::new(options.functions),
            others: Vec::new(),
            surely_used: HashSet::new(),
            person_dirs: Vec::new(),
            result: SearchResult::default(),
        }
    }

    /// Every program in `paths`, once, in order.
    pub fn run(mut self, paths: &[PathBuf], cancel: &Cancel) -> Result<SearchResult> {
        for path in paths {
            let path = &self.workspace.through_root(path);
            match path.symlink_metadata() {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                    return Err(missing::not_found(path, self.workspace));
                }
                Err(error) => return Err(files::failed("read", path, error)),
                Ok(_) if path.is_dir() && !self.leads_out(path, None) => self.walk(path, cancel)?,
                Ok(_) => self.examine(path, None),
            }
        }
        let starters = self.take_starters(paths);
        self.take_answers();
        // Before parts are assigned, or a test would take the solution that it imports with it.
        let mut unit_tests = self.take_unit_tests();
        let parts = self.parts_of_others();
        unit_tests.retain(|path| !parts.contains(path));
        self.take_parts(&parts);

        self.leave_out("left out, being the starter's:", &starters);
        self.leave_out("left out as unit tests:", &unit_tests);
        self.leave_out_unused_code();
        self.sort_out_others(&parts);
        self.list_people(&parts, &starters);
        Ok(self.result)
    }

    fn walk(&mut self, folder: &Path, cancel: &Cancel) -> Result<()> {
        self.person_dirs.extend(self.classes.is_person_dir(folder).then(|| folder.to_owned()));
        let by_name = |a: &DirEntry, b: &DirEntry| {
            text::natural_order(&a.file_name().to_string_lossy(), &b.file_name().to_string_lossy())
        };
        let mut entries = WalkDir::new(folder).min_depth(1).sort_by(by_name).into_iter();
        while let Some(entry) = entries.next() {
            cancel.check()?;
            match entry {
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    self.result.unreadable.push((path, files::walk_failed(error)));
                }
                Ok(entry) if self.classes.passed_over.contains(entry.path()) => {
                    if entry.file_type().is_dir() {
                        entries.skip_current_dir();
                    }
                }
                Ok(entry) if !entry.file_type().is_dir() => {
                    let name = entry.file_name().to_string_lossy();
                    if !files::is_litter(&name) && !files::is_tool_file(&name) {
                        self.examine(entry.path(), Some(folder));
                    }
                }
                Ok(entry) if !self.enters(entry.path()) => entries.skip_current_dir(),
                Ok(entry) if self.classes.is_person_dir(entry.path()) => {
                    self.person_dirs.push(entry.into_path());
                }
                Ok(_) => {}
            }
        }
        Ok(())
    }

    /// Whether a search goes into `dir`.
    fn enters(&mut self, dir: &Path) -> bool {
        let (name, problems) = (files::name_of(dir), self.workspace.problems_dir());
        if files::is_litter(&name) || dir == problems {
            return false;
        }
        if !self.libraries.is_empty() && self.libraries.contains(&files::real(dir)) {
            return false;
        }
        // A problem can be called `dist` or `target`.
        if !is_build_folder(dir) || problems.join(&name).is_dir() {
            return true;
        }
        self.others.extend(Other::in_build_folder(dir, self.workspace.languages()));
        false
    }

    /// `searched` is the folder in which it was found, unless it was named itself.
    fn examine(&mut self, path: &Path, searched: Option<&Path>) {
        let on_command_line = searched.is_none();
        if let Some(error) = self.classes.unopened.get(path) {
            let hand_in = self.hand_in(path.to_owned(), SkipReason::Unreadable(error.clone()));
            return self.result.found.push(hand_in);
        }
        let Some(kind) = self.kind_of(path, searched) else { return };
        let mut not_submissions = Vec::new();
        let source = match kind {
            // Most of a repository is for other problems, and need not be read.
            Kind::Code(language) if !on_command_line && self.is_unmatched(path) => {
                Ok(Source::Code(Parts::alone(path).to_code(language)))
            }
            Kind::Code(language) => {
                let parts = self.gather(path, language, searched.is_some());
                for Claimed { file, claim, is_sure } in &parts.claims {
                    // A borrowed solution that names no problem could not be graded in any case.
                    if *claim == Claim::Part || self.is_unmatched(file) {
                        not_submissions.push(file.clone());
                    }
                    self.surely_used.extend(is_sure.then(|| file.clone()));
                }
                not_submissions.extend_from_slice(&parts.data);
                Ok(Source::Code(parts.to_code(language)))
            }
            Kind::Executable => Ok(Source::Executable(path.to_owned())),
            // It is a misnamed solution if its own name or its text says so.
            Kind::Unknown(reason)
                if !on_command_line
                    && !self.is_named_for_problem(path)
                    && !reads_as_program(path, self.workspace.languages()) =>
            {
                return self.others.push(Other::Unknown(path.to_owned(), reason));
            }
            Kind::Unusable(reason) | Kind::Unknown(reason) => Err(reason),
            Kind::Data => Err(SkipReason::NotAProgram),
        };
        self.result.found.push(Found {
            path: path.to_owned(),
            named_as: self.naming_path(path),
            source,
            on_command_line,
            is_wrapped: false,
            person: self.person_of(path),
            not_submissions,
        });
    }

    /// `None` for what is no program.
    fn kind_of(&mut self, path: &Path, searched: Option<&Path>) -> Option<Kind<'a>> {
        let leads_out = self.leads_out(path, searched);
        let kind = kind_of(path, self.workspace.languages());
        let is_data = matches!(kind, Kind::Data);
        if is_data && searched.is_some() && !path.is_dir() {
            self.others.push(Other::Data(path.to_owned()));
            None
        } else if leads_out {
            Some(Kind::Unusable(SkipReason::LinkLeadsOut))
        } else if path.is_dir() {
            // A link that stays inside leads to a folder which a search finds where it lies.
            if searched.is_some_and(|folder| files::real(path).starts_with(files::real(folder))) {
                return None;
            }
            if self.follow_any_link {
                return Some(Kind::Unusable(SkipReason::LinkToFolder));
            }
            self.leave_out("left out, being a link to a folder:", &[path.to_owned()]);
            None
        } else if is_data {
            Some(executable_kind(path).unwrap_or(Kind::Data))
        } else {
            Some(kind)
        }
    }

    fn gather(&mut self, main: &Path, language: &Language, is_searched: bool) -> Parts {
        let names_problem = |path: &Path| !(self.problems_in)(path).is_empty();
        let top_folder = self.top_folder_of(main);
        let reach = Reach::of_submission(
            main,
            language,
            self.workspace,
            top_folder,
            &self.closed,
            &names_problem,
        );
        let mut parts = Parts::gather(&reach, &mut self.index);
        parts.data =
            own_data::of(&reach, &parts.used, is_searched, self.workspace, &mut self.index);
        parts
    }

    pub(super) fn top_folder_of(&self, file: &Path) -> Option<TopFolder> {
        let dir = self.classes.person_dir_of(file)?;
        // A file whose own name says nothing has the problem that the folder names.
        let is_for_problem = matches!(self.classes.around(file)?.kind, ClassKind::Submissions)
            && !self.problems_of(&dir.join("_")).is_empty();
        Some(if is_for_problem { TopFolder::Problem(dir) } else { TopFolder::Person(dir) })
    }

    /// The files that belong to another program, and so are no submissions.
    fn parts_of_others(&mut self) -> HashSet<PathBuf> {
        let languages = self.workspace.languages();
        let mut programs: Vec<_> =
            self.result.found.iter().filter(|file| !file.not_submissions.is_empty()).collect();
        // Of files that refer to each other, the one with a `main`, or else the first, stands for all.
        programs.sort_by_cached_key(|program| {
            let language = languages.for_extension(&program.path);
            !language.is_some_and(|language| self.index.outline(&program.path, language).has_entry)
        });
        let mut parts = HashSet::new();
        for program in programs {
            if parts.contains(&program.path) {
                continue;
            }
            let problems = self.problems_of(&program.path);
            for part in &program.not_submissions {
                // A file that is named for another problem is a solution too, whoever imports it.
                let its_problems = self.problems_of(part);
                if !matches!((&problems[..], &its_problems[..]), ([ours], [its]) if ours != its) {
                    parts.insert(part.clone());
                }
            }
        }
        parts
    }

    /// By its own name, whatever folder it lies in.
    pub(super) fn is_named_for_problem(&self, path: &Path) -> bool {
        !(self.problems_in)(path.file_name().unwrap_or_default().as_ref()).is_empty()
    }

    pub(super) fn is_unmatched(&self, path: &Path) -> bool {
        self.name_is_needed
            && self.problems_of(path).is_empty()
            && !(self.takes_test_folders && path.with_file_name("test").is_dir())
            && !(self.may_have_examples)(path)
    }

    pub(super) fn problems_of(&self, path: &Path) -> Vec<String> {
        (self.problems_in)(&self.naming_path(path))
    }

    pub(super) fn naming_path(&self, path: &Path) -> PathBuf {
        self.classes.naming_path(path, |path| !(self.problems_in)(path).is_empty())
    }

    fn leads_out(&self, path: &Path, searched: Option<&Path>) -> bool {
        !self.follow_any_link
            && links::leads_out(path, searched, self.classes, &self.closed.problems)
    }
}
