//! What the paths of a command hold: downloads, folders of people, or neither.

use std::path::{Path, PathBuf};

use super::PlanRequest;
use crate::config::Workspace;
use crate::download::Opener;
use crate::error::Result;
use crate::files;
use crate::model::Cancel;
use crate::problem::Catalog;
use crate::session::Session;
use crate::submission::{ClassFolder, ClassKind, Classes, Starter};

/// What the flags say of the people in a run.
#[derive(Default)]
pub struct ClassRequest<'a> {
    pub expected: Expected,
    /// `--set`.
    pub set: &'a [String],
    /// `--starter`.
    pub starter: &'a [String],
    /// `--feedback`, which may lie among the people's folders.
    pub feedback_dir: Option<&'a Path>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Expected {
    #[default]
    Anything,
    /// Marks are wanted for whoever is found.
    Class,
    /// And for those on a roster.
    Roster,
    /// All of it is one person's.
    OnePerson,
}

impl Expected {
    pub fn is_class(self) -> bool {
        matches!(self, Self::Class | Self::Roster)
    }
}

pub struct Places {
    /// What to search.
    pub paths: Vec<PathBuf>,
    pub classes: Classes,
    pub starter: Starter,
}

impl Places {
    pub fn as_they_are(paths: Vec<PathBuf>, workspace: &Workspace) -> Self {
        Self { paths, classes: Classes::of(workspace), starter: Starter::default() }
    }
}

pub fn open(
    session: &Session,
    catalog: &Catalog,
    request: &PlanRequest,
    cancel: &Cancel,
) -> Result<Places> {
    let (workspace, wanted) = (&session.workspace, &request.class);
    let of_settings = workspace.starter.iter().map(|entry| (&*workspace.root, entry));
    let of_flags = wanted.starter.iter().map(|entry| (files::current_dir(), entry));
    let starter = Starter::new(of_settings.chain(of_flags))?;
    let is_class = wanted.expected.is_class() || !wanted.starter.is_empty();

    let mut classes = Classes::of(workspace);
    classes.passed_over.extend(starter.folders.iter().cloned());
    classes.passed_over.extend(wanted.feedback_dir.map(files::absolute));
    let problems_in = |path: &Path| catalog.names_in(path);
    let mut opener = Opener::new(&session.cache, cancel, &problems_in, is_class, &mut classes);
    let (mut paths, mut of_people) = (Vec::new(), Vec::new());
    for path in &request.paths {
        let opened = opener.open(&workspace.through_root(path))?;
        if let Some(dir) = opened.rest.as_ref().filter(|path| path.is_dir()) {
            let is_project = dir.join("src").is_dir();
            if is_class || (opened.is_whole_zip && !is_project) {
                of_people.push(class_dir_of(dir, request.paths.len() > 1 && !opened.is_whole_zip));
            }
        }
        paths.extend(opened.rest.into_iter().chain(opened.in_downloads));
    }

    if wanted.expected != Expected::OnePerson {
        let submissions = workspace.submissions_dir();
        // In or around submissions/, that says who is who.
        of_people.retain(|dir| !dir.starts_with(&submissions));
        let holds_submissions =
            |dir: &PathBuf| submissions.starts_with(dir) && submissions.is_dir();
        of_people.retain(|dir| !(paths.contains(dir) && holds_submissions(dir)));
        of_people.extend(is_class.then_some(submissions));
        of_people.dedup();
        for dir in of_people {
            add_people(&mut classes, dir, catalog);
        }
    }
    Ok(Places { paths, classes, starter })
}

/// Among several, as `repositories/*` gives, one that is a repository or has code is a person's.
fn class_dir_of(dir: &Path, is_one_of_several: bool) -> PathBuf {
    let is_work =
        |path: &PathBuf| path.ends_with("src") || !(path.is_dir() || files::is_data(path));
    let is_persons = || {
        let listing = files::list(dir).unwrap_or_default();
        dir.join(".git").exists()
            || listing.iter().any(is_work)
            || !listing.iter().any(|path| path.is_dir())
    };
    dir.parent().filter(|_| is_one_of_several && is_persons()).unwrap_or(dir).to_owned()
}

/// A folder in it that is called just as a problem is holds people in turn.
fn add_people(classes: &mut Classes, dir: PathBuf, catalog: &Catalog) {
    let mut dirs = files::list(&dir).unwrap_or_default();
    dirs.retain(|path| path.is_dir() && catalog.has_own_called(&files::decoded_name(path)));
    dirs.push(dir);
    classes
        .folders
        .extend(dirs.into_iter().map(|dir| ClassFolder { dir, kind: ClassKind::People }));
}
