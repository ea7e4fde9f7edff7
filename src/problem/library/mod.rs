//! Finds problems in a library, which may hold thousands.
//!
//! A *shelf* is the folder of one site's problems. A number is looked up on the shelves by its
//! path, so that no folder of problems is ever listed for it.

pub mod guard;

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::catalog::suits;
use super::matching::{Doubt, Index, Label, LabelKind};
use super::words::names_in;
use super::{ProblemFolder, foreign, kattis, naming, numbers, sites, testcase_ac};
use crate::error::{Error, Result};
use crate::files;
use crate::model::Library;
use crate::text::is_number;

/// How many folders a problem's name may have.
const DEEPEST: usize = 6;

pub struct Shelves<'a> {
    pub library: &'a Library,
    root: Arc<Path>,
    /// The folder from which problems are named.
    top: PathBuf,
    layout: Layout,
    /// The folders in `top` that are named for a site.
    shelves: Vec<String>,
    all: OnceLock<Result<Vec<ProblemFolder>>>,
    index: OnceLock<Index>,
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// Each folder in `testcase` is a shelf. Problems have no aliases, so they need no index.
    TestcaseAc,
    /// Each folder in `problems` is a problem, or a shelf.
    Workspace,
    /// Problems lie at any depth.
    Loose,
}

impl<'a> Shelves<'a> {
    pub fn of(library: &'a Library) -> Result<Self> {
        let root = testcase_ac::whole_collection(&library.root);
        let (top, layout) = match ["testcase", "problems"].map(|name| root.join(name)) {
            [top, _] if top.is_dir() => (top, Layout::TestcaseAc),
            [_, top] if top.is_dir() => (top, Layout::Workspace),
            _ => (root.to_owned(), Layout::Loose),
        };
        guard::require_inside(&top, root)?;
        let entries = files::list(&top)?;
        let is_shelf = |dir: &&PathBuf| match (layout, files::name_of(dir)) {
            (Layout::TestcaseAc, _) => dir.is_dir(),
            (_, name) => !is_number(&name) && sites::is_known(&name) && !is_problem(dir),
        };
        let shelves = Self {
            library,
            root: root.into(),
            shelves: entries.iter().filter(is_shelf).map(|dir| files::name_of(dir)).collect(),
            top,
            layout,
            all: OnceLock::new(),
            index: OnceLock::new(),
        };
        let has_some = !shelves.shelves.is_empty() || entries.iter().any(|dir| is_problem(dir));
        if !has_some && shelves.all()?.is_empty() {
            return Err(Error::new(format!("the library {} holds no problems", library.origin))
                .help(
                    "give the folder above the problems' folders; for one problem, use --problem",
                ));
        }
        Ok(shelves)
    }

    /// In natural order.
    pub fn all(&self) -> Result<&[ProblemFolder]> {
        let all = self.all.get_or_init(|| {
            let mut all = Vec::new();
            self.gather(&self.top, 1, &mut all)?;
            Ok(all)
        });
        all.as_deref().map_err(Error::clone)
    }

    fn gather(&self, dir: &Path, depth: usize, all: &mut Vec<ProblemFolder>) -> Result<()> {
        for dir in files::list(dir)?.into_iter().filter(|path| path.is_dir()) {
            let name = files::slashed(dir.strip_prefix(&self.top)?);
            if self.is_problem_at(&name) {
                all.extend(self.get(&name));
            } else if depth < DEEPEST && !dir.is_symlink() {
                self.gather(&dir, depth + 1, all)?;
            }
        }
        Ok(())
    }

    /// The problems that `path` names. `inside` is the part of it below the workspace's root.
    pub fn named_in(&self, path: &Path, inside: &Path, doubt: Doubt) -> Result<Vec<ProblemFolder>> {
        // The folder that the user is in may be the one that names the site or the problem.
        let names = names_in(path);
        let of_shelves: BTreeSet<_> = self.shelves.iter().map(|it| sites::canonical(it)).collect();
        let (site_at, site) = sites::nearest(&names, &of_shelves).unzip();
        let site = site.as_deref();

        let title_of = |number: &str| {
            let folders = self.with_id(number, site).ok().filter(|it| !it.is_empty())?;
            Some(folders.iter().find_map(ProblemFolder::title).unwrap_or_default())
        };
        let mut named = Vec::from_iter(site_at.and_then(|at| self.spelled_out(&names[at..], site)));
        if named.is_empty() {
            for number in numbers::problems_in(&names, site_at, &title_of) {
                named.extend(self.with_id(&number, site)?);
            }
        }
        if named.is_empty()
            && let Some(index) = self.index()?
        {
            let all = self.all()?;
            let admits = |label: &Label| match label.kind {
                LabelKind::Name => true,
                LabelKind::Title => suits(&all[label.problem], site),
                LabelKind::Number => false,
            };
            let indices = index.named_in(inside, doubt, &admits).indices();
            named.extend(indices.into_iter().map(|index| all[index].clone()));
        }
        Ok(named)
    }

    /// A problem whose id is no number, and is in the path as it is: `koi/2023/1/elem/1.cpp`.
    fn spelled_out(&self, names: &[String], site: Option<&str>) -> Option<ProblemFolder> {
        let shelf = self.shelves_of(site).next()?;
        let runs = (1..=names.len()).rev().flat_map(|end| (1..end).map(move |start| start..end));
        let mut ids = runs.map(|run| names[run].join("/")).filter(|id| !is_number(id));
        ids.find_map(|id| self.get(&format!("{shelf}/{id}")))
    }

    /// The problems that `--problem` could mean.
    pub fn called(&self, wanted: &str) -> Result<Vec<ProblemFolder>> {
        if let Some(folder) = self.get(wanted) {
            return Ok(vec![folder]);
        }
        if let Some((site, id)) = wanted.split_once('/') {
            let site = sites::canonical(site);
            let mut folders = self.with_id(id, Some(&site))?;
            folders.retain(|folder| folder.site().as_ref() == Some(&site));
            if !folders.is_empty() {
                return Ok(folders);
            }
        }
        self.with_id(wanted, None)
    }

    pub fn folder_at(&self, dir: &Path) -> Option<ProblemFolder> {
        self.get(&files::slashed(files::real(dir).strip_prefix(&self.top).ok()?))
    }

    /// Those of `site`, or of any, that have this id or alias.
    fn with_id(&self, id: &str, site: Option<&str>) -> Result<Vec<ProblemFolder>> {
        let names = self.shelves_of(site).map(|shelf| format!("{shelf}/{id}"));
        let mut folders: Vec<_> = names.filter_map(|name| self.get(&name)).collect();
        folders.extend(self.get(id));
        folders.retain(|folder| suits(folder, site));
        if folders.is_empty()
            && let Some(index) = self.index()?
        {
            let all = self.all()?;
            let indexed = index.exactly(id).indices().into_iter().map(|index| &all[index]);
            folders.extend(indexed.filter(|folder| suits(folder, site)).cloned());
        }
        Ok(folders)
    }

    fn shelves_of(&self, site: Option<&str>) -> impl Iterator<Item = &String> {
        let shelves = self.shelves.iter();
        shelves.filter(move |shelf| site.is_none_or(|site| sites::canonical(shelf) == site))
    }

    fn get(&self, name: &str) -> Option<ProblemFolder> {
        let name = name.trim_end_matches('/');
        let is_plain = |part| matches!(part, Component::Normal(it) if !files::is_litter(&it.to_string_lossy()));
        let stays_below = !name.is_empty() && Path::new(name).components().all(is_plain);
        (stays_below && self.is_problem_at(name) && !self.excludes(name))
            .then(|| ProblemFolder::in_library(&self.root, self.top.join(name), name.to_owned()))
    }

    fn is_problem_at(&self, name: &str) -> bool {
        let dir = self.top.join(name);
        match self.layout {
            _ if self.shelves.iter().any(|shelf| shelf == name) => false,
            Layout::Workspace if !name.contains('/') => dir.is_dir(),
            _ => is_problem(&dir),
        }
    }

    /// `name` may lack its site, and so may the entries of `exclude`.
    pub fn excludes(&self, name: &str) -> bool {
        let id_of = |name: &str| name.split_once('/').map(|(_, id)| id.to_owned());
        self.library.exclude.iter().any(|excluded| {
            Path::new(name).starts_with(excluded)
                || id_of(name).as_ref() == Some(excluded)
                || id_of(excluded).as_deref() == Some(name)
        })
    }

    fn index(&self) -> Result<Option<&Index>> {
        if self.layout == Layout::TestcaseAc {
            return Ok(None);
        }
        let all = self.all()?;
        let labels = || Index::new(all.iter().map(|folder| (folder.id(), folder.aliases())));
        Ok(Some(self.index.get_or_init(labels)))
    }
}

/// Whether `dir` is a problem in some format, and not just a folder on the way to one.
fn is_problem(dir: &Path) -> bool {
    let holds_cases = || {
        let paths = files::list(dir).unwrap_or_default();
        paths.iter().any(|path| files::is_data(path) && naming::names_a_side(&files::name_of(path)))
    };
    dir.is_dir()
        && (testcase_ac::is_problem(dir)
            || dir.join("problem.toml").exists()
            || dir.join("cases").is_dir()
            || kattis::is_package(dir)
            || foreign::format_of(dir).is_some()
            || holds_cases())
}
