//! Walks the paths on the command line, and says what program each file belongs to.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::bundle::{Bundler, Reach};
use super::kind::{Kind, executable_kind, is_passed_over, kind_of, reads_as_program};
use super::leftovers::Seen;
use crate::config::{Language, Workspace};
use crate::files;
use crate::model::{Cancel, Source, advice, closest};

/// How far above a main file a `src` folder marks the top of its project.
const PROJECT_DEPTH: usize = 6;

pub struct Found {
    pub path: PathBuf,
    /// The program, or why it cannot be run.
    pub source: Result<Source, String>,
    /// Whether it was named on the command line, and not just found in a folder.
    pub named: bool,
    /// Whether it is surely a program, and not just a file of an unknown kind.
    pub certain: bool,
    pub person: Option<String>,
}

/// What there is to say about what was not searched, or was left out.
#[derive(Default)]
pub struct Remarks {
    pub errors: Vec<String>,
    pub notes: Vec<String>,
}

/// What tells a solution from a part of one.
pub struct Signs<'a> {
    /// The problems that a path names, by their numbers.
    pub problems_in: &'a dyn Fn(&Path) -> Vec<usize>,
    /// The names of the functions that problems ask for.
    pub functions: Vec<String>,
    /// Whether a file in a folder is graded only if its path names a problem.
    pub name_is_needed: bool,
}

pub struct Search<'a> {
    pub(super) workspace: &'a Workspace,
    pub(super) problems_in: &'a dyn Fn(&Path) -> Vec<usize>,
    pub(super) name_is_needed: bool,
    /// The real path of the submissions folder.
    submissions: PathBuf,
    /// The real paths of the problems' folders.
    closed: Vec<PathBuf>,
    /// Whether a link may lead out of its owner's folder.
    follow_any_link: bool,
    pub(super) bundler: Bundler,
    seen: Seen,
}

impl<'a> Search<'a> {
    pub fn new(
        workspace: &'a Workspace,
        problem: Option<&Path>,
        signs: Signs<'a>,
        follow_any_link: bool,
    ) -> Self {
        let closed =
            [&*workspace.problems_dir()].into_iter().chain(problem).map(files::real).collect();
        let submissions = files::real(&workspace.submissions_dir());
        let Signs { problems_in, functions, name_is_needed } = signs;
        let bundler = Bundler::knowing(functions);
        Self {
            workspace,
            problems_in,
            name_is_needed,
            submissions,
            closed,
            follow_any_link,
            bundler,
            seen: Seen::default(),
        }
    }

    /// Every program in `paths`, once, in order.
    pub fn run(
        mut self,
        paths: &[PathBuf],
        remarks: &mut Remarks,
        cancel: &Cancel,
    ) -> Result<Vec<Found>> {
        let mut found = Vec::new();
        for path in paths {
            let path = &self.workspace.through_root(path);
            match path.symlink_metadata() {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                    return Err(self.not_found(path));
                }
                Err(error) => return Err(files::failed("read", path, error)),
                Ok(_) if path.is_dir() && self.refuse_link(path, None).is_none() => {
                    self.walk(path, &mut found, remarks, cancel)?
                }
                Ok(_) => found.extend(self.examine(path, None)),
            }
        }

        let mut unit_tests = self.take_unit_tests(&mut found);
        let bundles = found.iter().filter_map(|it| match &it.source {
            Ok(Source::Code { files, .. }) => Some(&files[..]),
            _ => None,
        });
        // Of files that refer to each other, the one with a `main`, or else the first, stands for all.
        let mut bundles: Vec<_> = bundles.filter(|files| files.len() > 1).collect();
        let languages = self.workspace.languages();
        bundles.sort_by_cached_key(|files| {
            !languages
                .for_extension(&files[0])
                .is_some_and(|it| self.bundler.is_program(&files[0], it))
        });
        let mut parts = HashSet::new();
        for files in bundles {
            if !parts.contains(&files[0]) {
                // A file that is named for another problem is a solution too, whoever imports it.
                let own = self.problems_of(&files[0]);
                let is_part = |file: &&PathBuf| match (&own[..], &self.problems_of(file)[..]) {
                    ([own], [its]) => own == its,
                    _ => true,
                };
                parts.extend(files[1..].iter().filter(is_part).cloned());
            }
        }
        unit_tests.retain(|path| !parts.contains(path));
        found.retain(|it| !parts.contains(&it.path) && parts.insert(it.path.clone()));
        let seen = std::mem::take(&mut self.seen);
        remarks.notes.extend(self.sift(&mut found, seen, unit_tests));
        Ok(found)
    }

    fn walk(
        &mut self,
        folder: &Path,
        found: &mut Vec<Found>,
        Remarks { errors, notes }: &mut Remarks,
        cancel: &Cancel,
    ) -> Result<()> {
        let order = |a: &walkdir::DirEntry, b: &walkdir::DirEntry| {
            files::natural_order(&a.file_name().to_string_lossy(), &b.file_name().to_string_lossy())
        };
        let (problems, submissions) =
            (self.workspace.problems_dir(), self.workspace.submissions_dir());
        let wanted = |entry: &walkdir::DirEntry| {
            let (name, is_dir) = (entry.file_name().to_string_lossy(), entry.file_type().is_dir());
            // A problem can be called `dist` or `target`.
            let is_problem =
                || is_dir && !files::is_litter(&name) && problems.join(&*name).is_dir();
            let passed_over = entry.depth() > 0 && is_passed_over(&name, is_dir) && !is_problem();
            let could_be_person = || {
                is_dir && !files::is_litter(&name) && entry.path().parent() == Some(&submissions)
            };
            if passed_over && could_be_person() {
                let path = files::shown(entry.path());
                notes.push(format!(
                    "{path} is taken for a build folder; to grade it, rename it or give its path"
                ));
            }
            !passed_over && (entry.depth() == 0 || entry.path() != problems)
        };
        for entry in WalkDir::new(folder).sort_by(order).into_iter().filter_entry(wanted) {
            cancel.check()?;
            match entry {
                Ok(entry) if entry.depth() == 0 => {}
                Ok(entry) if entry.file_type().is_dir() => {
                    if entry.path().parent() == Some(&submissions) {
                        self.seen.owners.push(entry.into_path());
                    }
                }
                Ok(entry) => found.extend(self.examine(entry.path(), Some(folder))),
                Err(error) => errors.push(format!("{:#}", files::walk_failed(error))),
            }
        }
        Ok(())
    }

    fn examine(&mut self, path: &Path, searched: Option<&Path>) -> Option<Found> {
        let named = searched.is_none();
        let kind =
            match (self.refuse_link(path, searched), kind_of(path, self.workspace.languages())) {
                (refusal, Kind::Data) if !named => {
                    self.seen.data.extend(refusal.is_none().then(|| path.to_owned()));
                    return None;
                }
                (Some(reason), _) => Kind::Unusable(reason),
                // What a link to a folder leads to is either found where it lies, or out of reach.
                _ if path.is_dir() && !self.follow_any_link => return None,
                _ if path.is_dir() => {
                    Kind::Unusable("it is a link to a folder; name that folder instead".to_owned())
                }
                (None, Kind::Data) => executable_kind(path).unwrap_or(Kind::Data),
                (None, kind) => kind,
            };
        let certain =
            !matches!(kind, Kind::Unknown(_)) || reads_as_program(path, self.workspace.languages());
        let owner = self.owner_of(path);
        // Archives from Korean Windows have names in CP949, and macOS decomposes Hangul.
        let person = owner.as_deref().map(|dir| files::decoded_name(dir).nfc().collect::<String>());
        let source = match kind {
            // Most of a repository is for other problems, and need not be read.
            Kind::Code(language) if !named && self.is_unmatched(path) => Ok(Source::Code {
                language: language.name.clone(),
                root: path.parent()?.to_owned(),
                files: vec![path.to_owned()],
            }),
            Kind::Code(language) => Ok(self.gather(path, language, owner.as_deref())?),
            Kind::Executable => Ok(Source::Executable(path.to_owned())),
            Kind::Unusable(reason) | Kind::Unknown(reason) => Err(reason),
            Kind::Data => {
                Err("it is neither source code nor a program that this system can run".to_owned())
            }
        };
        Some(Found { path: path.to_owned(), source, named, certain, person })
    }

    /// The program whose main file is `path`, with the parts that are within its reach.
    fn gather(&mut self, path: &Path, language: &Language, owner: Option<&Path>) -> Option<Source> {
        let dir = path.parent()?;
        let is_own = |dir: &&Path| owner.is_none_or(|owner| dir.starts_with(owner));
        let is_above_workspace = |dir: &&Path| self.workspace.root.starts_with(dir);
        let above = dir
            .ancestors()
            .take(PROJECT_DEPTH)
            .take_while(|dir| is_own(dir) && !is_above_workspace(dir));
        let top = { above }.find(|dir| dir.ends_with("src")).unwrap_or(dir);
        let project = top.parent().filter(|dir| top.ends_with("src") && is_own(dir));
        let shared = owner.is_none() && files::real(dir) == self.submissions;
        let problem = self.closed.iter().find(|problem| path.starts_with(problem));
        let problems_in = self.problems_in;
        let reach = Reach {
            top: problem.map_or(top, PathBuf::as_path),
            headers: project.map(|dir| files::real(dir).join("include")),
            shared,
            trusted: false,
            closed: &self.closed,
            is_personal: owner.is_some(),
            names_problem: &|path| !problems_in(path).is_empty(),
        };
        Some(self.bundler.gather(path, language, &reach))
    }

    pub(super) fn is_unmatched(&self, path: &Path) -> bool {
        self.name_is_needed && self.problems_of(path).is_empty()
    }

    pub(super) fn problems_of(&self, path: &Path) -> Vec<usize> {
        (self.problems_in)(&self.workspace.relative(path))
    }

    /// The folder of the person whose file it is.
    pub(super) fn owner_of(&self, path: &Path) -> Option<PathBuf> {
        let submissions = self.workspace.submissions_dir();
        let folder = path.parent()?.strip_prefix(&submissions).ok()?;
        Some(submissions.join(folder.iter().next()?))
    }

    /// A link among other people's files could hand in the reference, or show a private file.
    fn refuse_link(&self, path: &Path, searched: Option<&Path>) -> Option<String> {
        let inside = path
            .strip_prefix(self.workspace.submissions_dir())
            .ok()
            .filter(|it| !it.as_os_str().is_empty());
        let is_link =
            |inside: &Path| path.ancestors().take(inside.iter().count()).any(Path::is_symlink);
        if self.follow_any_link || !inside.map_or_else(|| path.is_symlink(), is_link) {
            return None;
        }
        let own = match inside {
            Some(inside) => self.submissions.join(inside.iter().next()?),
            None => files::real(searched?),
        };
        let target = files::real(path);
        let stays = target.starts_with(own)
            && !self.closed.iter().any(|dir| target.starts_with(dir))
            && path.exists();
        (!stays).then(|| "it is a symbolic link that leads out of its owner's folder; name its target instead".to_owned())
    }

    fn not_found(&self, path: &Path) -> anyhow::Error {
        // The first part of the path that is missing is where the slip is.
        let missing = path.ancestors().take_while(|it| !it.exists()).last().unwrap_or(path);
        let beside = missing.parent().and_then(|dir| files::list(dir).ok()).unwrap_or_default();
        let names: Vec<_> = beside.iter().map(|path| files::name_of(path)).collect();
        let rest = path.strip_prefix(missing).unwrap_or(Path::new(""));
        let similar = closest(&files::name_of(missing), names.iter().map(String::as_str));
        let moved = path
            .strip_prefix(files::current_dir())
            .ok()
            .map(|it| self.workspace.submissions_dir().join(it));
        let likely = moved
            .filter(|it| it.exists())
            .or(similar.map(|name| missing.with_file_name(name).join(rest).components().collect()));
        let fix = match likely {
            Some(likely) => format!("did you mean {}?", files::shown(&likely)),
            None if path == self.workspace.submissions_dir() => {
                "name a file or folder to grade, or start a workspace with `judge init`".to_owned()
            }
            None => "check the path; it is taken from the current folder".to_owned(),
        };
        advice(format!("{} does not exist", files::shown(path)), fix)
    }
}
