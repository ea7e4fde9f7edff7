//! The files whose change could change a verdict.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Subject;
use crate::config::{WORKSPACE_FILE, Workspace};
use crate::error::Result;
use crate::model::{Cancel, JuryProgram, Source, Stamp};
use crate::plan::{Places, Scope};
use crate::problem::{Catalog, ProblemFolder};
use crate::process::Scratch;
use crate::submission::{Found, is_build_folder};
use crate::{examples, files, plan, submission};

pub struct WatchedFiles {
    /// The paths that are graded.
    submitted: Vec<PathBuf>,
    problems: Vec<PathBuf>,
    /// Settings, checkers and the parts of programs, wherever they lie.
    singles: Vec<PathBuf>,
    reports: Vec<PathBuf>,
}

/// The files as they are at one moment.
#[derive(Default)]
pub struct Look {
    /// `None` for a folder.
    pub stamps: BTreeMap<PathBuf, Option<Stamp>>,
    /// Those that hold them. A file that is saved by renaming is a new file, so it cannot be watched.
    pub folders: Vec<PathBuf>,
}

impl WatchedFiles {
    pub fn of(subject: Subject) -> Result<Self> {
        let workspace = Workspace::find(files::current_dir())?;
        let catalog = Catalog::new(&workspace, subject.libraries)?;
        let given = subject.problem.map(|name| catalog.find(name)).transpose()?;
        let submitted = workspace.paths_or_submissions(subject.paths);

        let mut singles = vec![workspace.root.join(WORKSPACE_FILE)];
        singles.extend(subject.input.map(files::absolute));
        // What is wrong with them is for the run to say.
        let search = plan::search(
            &workspace,
            &catalog,
            &Scope { given: given.as_ref(), examples: subject.examples, follow_any_link: false },
            &Places::as_they_are(submitted.clone(), &workspace),
            &Cancel::default(),
        );
        let found = search.unwrap_or_default().found;
        singles.extend(found.iter().flat_map(|found| &found.source).flat_map(files_of));

        let mut problems = vec![
            given.as_ref().map_or_else(|| workspace.problems_dir(), |folder| folder.dir.clone()),
        ];
        let may_use_examples =
            |file: &&Found| given.is_none() && (subject.examples || file.on_command_line);
        let readmes = examples::Readmes::default();
        let solutions = found.iter().filter(may_use_examples);
        let mut beside: Vec<_> =
            solutions.flat_map(|it| examples::places_beside(&it.path, &readmes)).collect();
        beside.dedup();
        // The files of cph start with a dot, which a look into their folder passes over.
        singles.extend(beside.iter().flat_map(|place| examples::files_at(place)));
        problems.extend(submitted.iter().map(|path| path.with_file_name("test")));
        problems.extend(beside.into_iter().filter(|place| !place.is_file()));
        // Of a library's thousands of problems, only those in use.
        let named = found.iter().flat_map(|found| catalog.named_in(&found.path)).flatten();
        problems.extend(named.filter(|folder| folder.library.is_some()).map(|folder| folder.dir));
        let folders =
            given.as_ref().map_or(catalog.own().unwrap_or_default(), std::slice::from_ref);
        for checker in checkers(subject, &workspace, folders) {
            let source = submission::jury_source(&checker, workspace.languages());
            singles.extend(source.iter().flat_map(files_of));
            problems.push(checker.path);
        }
        let drivers =
            workspace.languages().iter().filter_map(|language| language.function.as_ref());
        singles.extend(drivers.map(|support| workspace.root.join(&support.driver)));
        singles.sort();
        singles.dedup();

        let reports = subject.reports.iter().map(|path| files::absolute(path)).collect();
        Ok(Self { submitted, problems, singles, reports })
    }

    pub fn look(&self) -> Look {
        let mut look = Look::default();
        for path in &self.submitted {
            if path.is_dir() {
                look.add_tree(path, usize::MAX, could_be_work);
            } else {
                // A new neighbour may be a part that it lacked.
                look.add_tree(path.parent().unwrap_or(path), 1, could_be_work);
            }
        }
        for dir in &self.problems {
            look.add_tree(dir, usize::MAX, |_| true);
        }
        for path in self.singles.iter().chain(&self.submitted) {
            if path.is_file() {
                look.stamps.insert(path.clone(), files::stamp(path));
            }
            look.folders.extend(files::real(path).parent().map(Path::to_owned));
        }
        look.stamps.retain(|path, _| !self.reports.contains(path));
        look.folders.sort();
        look.folders.dedup();
        look
    }
}

impl Look {
    /// Never looks into a build folder, which can hold a hundred thousand files.
    fn add_tree(&mut self, root: &Path, depth: usize, is_wanted: fn(&Path) -> bool) {
        let entries = WalkDir::new(root).max_depth(depth).into_iter().filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            let is_passed_over = files::is_litter(&name)
                || (entry.file_type().is_dir() && is_build_folder(entry.path()));
            entry.depth() == 0 || !(is_passed_over || Scratch::is_name_of_one(&name))
        });
        for entry in entries.flatten() {
            if entry.file_type().is_dir() {
                self.folders.extend((entry.depth() < depth).then(|| entry.path().to_owned()));
                self.stamps.insert(entry.into_path(), None);
            } else if is_wanted(entry.path()) {
                self.stamps.insert(entry.path().to_owned(), files::stamp(entry.path()));
            }
        }
    }
}

/// Those of the flag, of the workspace and of the problems.
fn checkers(
    subject: Subject,
    workspace: &Workspace,
    folders: &[ProblemFolder],
) -> Vec<JuryProgram> {
    let root = &workspace.root;
    let shared = [
        subject.checker.map(files::absolute),
        workspace.compare.checker.clone(),
        workspace.compare.interactor.clone(),
    ];
    let mut checkers: Vec<_> =
        shared.into_iter().flatten().map(|path| JuryProgram::new(path, root)).collect();
    for folder in folders {
        let compare = folder.settings().map(|settings| &settings.compare);
        let own =
            compare.iter().flat_map(|compare| [&compare.checker, &compare.interactor]).flatten();
        let paths = own.map(|path| files::absolute(&folder.dir.join(path)));
        checkers.extend(paths.map(|path| JuryProgram::new(path, &folder.dir)));
    }
    checkers
}

fn files_of(source: &Source) -> Vec<PathBuf> {
    match source {
        Source::Code(code) => code.files().map(|file| file.path.clone()).collect(),
        Source::Executable(path) | Source::Scripted(path) | Source::Answers(path) => {
            vec![path.clone()]
        }
    }
}

fn could_be_work(path: &Path) -> bool {
    (!files::is_data(path) || files::is_archive(path))
        && (path.extension().is_some() || files::is_executable(path))
}
