//! The rule for which files a program may have. A build gets copies of them, and of no others.
//!
//! A file is had in one of two ways: the program mentions it (`claim_on`), or it is among the
//! program's spares (`is_spare`). Both start with `admits`. The rest of this module only
//! suggests files, so a mistake there can fail a build, and cannot hand it someone else's file.
//! There are two additions. In `jury.rs`, a jury program that is a folder has all of that folder.
//! In `own_data.rs`, a solution may have the data files that it names.

use std::path::{Path, PathBuf};

use super::kind::is_bare_header;
use super::mentions::Mention;
use super::outline::SourceIndex;
use super::project::Project;
use crate::config::{Language, Languages, Workspace};
use crate::files;

const MAIN_NAMES: [&str; 6] = ["main", "__main__", "index", "solution", "sol", "solve"];

/// Whose the files around a program are.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    /// A person's folder in submissions/, or a problem's for the jury's programs.
    One,
    /// submissions/ itself.
    Several,
    /// Any other folder, which may hold one person's work or a class's.
    Unknown,
}

/// What a program may do with a file that it mentions.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    /// The file belongs to the program, and is no submission itself.
    Part,
    /// The program may read the file, which is still a submission itself.
    Borrowed,
    Refused,
}

/// The top-level folder of submissions/ that a file lies in.
pub enum TopFolder {
    Person(PathBuf),
    /// It is named for a problem, and holds everyone's solutions to that.
    Problem(PathBuf),
}

impl TopFolder {
    fn dir(&self) -> &Path {
        let (Self::Person(dir) | Self::Problem(dir)) = self;
        dir
    }
}

/// The real paths of the folders that hold what is not a submission's own.
pub struct ClosedFolders {
    pub problems: Vec<PathBuf>,
    pub classes: Vec<PathBuf>,
}

pub struct Reach<'a> {
    pub main: &'a Path,
    pub language: &'a Language,
    /// Where what it mentions is looked up.
    pub project: Project,
    /// Where its spares are looked for.
    pub spare_folders: Vec<PathBuf>,
    /// The real path of the main file's folder.
    real_dir: PathBuf,
    owner: Owner,
    /// The folders in which its files may lie.
    homes: Vec<PathBuf>,
    /// Folders that stay closed even inside a home.
    closed: Vec<&'a PathBuf>,
    /// The jury's programs are trusted: a link counts as lying where it is, and a dotfile is allowed.
    is_jury: bool,
    languages: &'a Languages,
    names_problem: &'a dyn Fn(&Path) -> bool,
}

impl<'a> Reach<'a> {
    pub fn of_submission(
        main: &'a Path,
        language: &'a Language,
        workspace: &'a Workspace,
        top_folder: Option<TopFolder>,
        closed: &'a ClosedFolders,
        names_problem: &'a dyn Fn(&Path) -> bool,
    ) -> Self {
        let dir = main.parent().unwrap_or(main);
        let real_dir = files::real(dir);
        let project = match closed.problems.iter().find(|problem| main.starts_with(problem)) {
            Some(problem) if top_folder.is_none() => Project::in_folder(problem),
            _ => Project::around(main, top_folder.as_ref().map(TopFolder::dir), workspace),
        };
        let in_project = || project.folders().cloned().collect();
        let (owner, homes, has_spares) = match top_folder {
            // A folder in it is one project, and so is the whole if it has a main file.
            Some(TopFolder::Problem(folder)) => {
                (Owner::Unknown, in_project(), project.top != folder || is_named_main(main))
            }
            Some(TopFolder::Person(folder)) => (Owner::One, vec![folder], true),
            None if closed.classes.contains(&real_dir) => {
                (Owner::Several, vec![dir.to_owned()], false)
            }
            None => (Owner::Unknown, in_project(), false),
        };
        Self {
            main,
            language,
            real_dir,
            owner,
            homes: homes.iter().map(|home| files::real(home)).collect(),
            spare_folders: if has_spares && language.finds_its_files() {
                homes
            } else {
                Vec::new()
            },
            project,
            closed: closed.problems.iter().chain(&closed.classes).collect(),
            is_jury: false,
            languages: workspace.languages(),
            names_problem,
        }
    }

    pub fn of_jury(
        main: &'a Path,
        language: &'a Language,
        languages: &'a Languages,
        home: &Path,
    ) -> Self {
        Self {
            main,
            language,
            real_dir: files::real(main.parent().unwrap_or(main)),
            owner: Owner::One,
            homes: vec![home.to_owned()],
            spare_folders: Vec::new(),
            project: Project::in_folder(home),
            closed: Vec::new(),
            is_jury: true,
            languages,
            // It is known to be for its problem, whatever it is called.
            names_problem: &|_| true,
        }
    }

    /// For a file that the program mentions.
    pub fn claim_on(&self, file: &Path, mention: Mention, index: &mut SourceIndex) -> Claim {
        if !self.admits(file, index) {
            return Claim::Refused;
        }
        let outline = index.outline(file, self.language);
        if !outline.is_solution {
            // Among several people's work, even a broken attempt is someone's hand-in.
            let is_hand_in = self.owner == Owner::Several && self.is_named_for_problem(file);
            return if is_hand_in { Claim::Refused } else { Claim::Part };
        }
        // Both files could be graded, so their names must say that one is the other's helper.
        let is_module_with_self_test =
            outline.is_guarded && !outline.has_function && !is_named_main(file);
        let main_stands_out = is_named_main(self.main)
            || (is_module_with_self_test
                && (self.names_problem)(files::name_of(self.main).as_ref()));
        // A second `main` cannot be included or linked, so that mention is probably in dead code.
        let is_helper = main_stands_out && !(outline.has_entry && mention == Mention::Text);
        match self.owner {
            Owner::One if is_helper => Claim::Part,
            Owner::One if self.has_standard_name(file) => Claim::Refused,
            Owner::One => Claim::Borrowed,
            Owner::Unknown if self.is_named_for_problem(file) => Claim::Refused,
            Owner::Unknown if is_helper => Claim::Part,
            Owner::Unknown | Owner::Several => Claim::Refused,
        }
    }

    /// Whether the program gets a file in its `spare_folders` without mentioning it. That lets a
    /// toolchain find what no pattern could, such as a header that a macro names.
    pub fn is_spare(&self, file: &Path, index: &mut SourceIndex) -> bool {
        // `admits` goes last, because resolving links is the slowest test.
        self.is_code(file)
            && !self.has_standard_name(file)
            && !index.outline(file, self.language).is_solution
            && self.admits(file, index)
    }

    /// Only code, so never an example or an answer; only from a home; and never a dotfile.
    fn admits(&self, file: &Path, index: &mut SourceIndex) -> bool {
        let target = if self.is_jury { file.to_owned() } else { files::real(file) };
        let Some(home) = self.homes.iter().find(|home| target.starts_with(home)) else {
            return false;
        };
        let is_code = self.is_code(file) && self.is_code(&target) && target.is_file();
        let is_closed =
            self.closed.iter().any(|dir| target.starts_with(dir) && !home.starts_with(dir));
        let is_dotted = !self.is_jury && self.has_dot_name(&target);
        is_code && !is_closed && !is_dotted && !self.is_in_a_persons_folder(&target, home, index)
    }

    fn is_in_a_persons_folder(&self, file: &Path, home: &Path, index: &mut SourceIndex) -> bool {
        let below = file.parent().and_then(|folder| folder.strip_prefix(home).ok());
        let top = below.and_then(|below| below.iter().next());
        self.owner == Owner::Several
            && top.is_some_and(|top| !self.holds_only_headers(&home.join(top), index))
    }

    /// Such a folder is a library, as `atcoder` is, and nobody's hand-in.
    fn holds_only_headers(&self, dir: &Path, index: &mut SourceIndex) -> bool {
        let tree = index.tree(dir);
        let is_header = |file: &PathBuf| self.language.is_only_included(file);
        !tree.is_empty() && tree.iter().all(is_header) && tree.iter().all(|file| self.is_code(file))
    }

    /// For a file that is no code, in or below the main file's folder.
    pub fn admits_data(&self, file: &Path) -> bool {
        let target = files::real(file);
        let is_closed = self
            .closed
            .iter()
            .any(|dir| target.starts_with(dir) && !self.real_dir.starts_with(dir));
        let is_problem_itself = self.closed.contains(&&self.real_dir);
        target.starts_with(&self.real_dir)
            && !is_closed
            && !is_problem_itself
            && !self.has_dot_name(&target)
            && !self.is_code(file)
    }

    /// Whether all that lies beside the main file is its owner's to hand in.
    pub fn has_own_folder(&self, is_searched: bool, index: &mut SourceIndex) -> bool {
        match self.owner {
            Owner::One => true,
            Owner::Several => false,
            Owner::Unknown => {
                let listing = index.listing(self.main.parent().unwrap_or(self.main));
                let is_other_solution = |file: &PathBuf| {
                    let language = self.languages.for_extension(file).filter(|_| file != self.main);
                    language.is_some_and(|language| index.outline(file, language).is_solution)
                };
                (is_searched || is_named_main(self.main)) && !listing.iter().any(is_other_solution)
            }
        }
    }

    /// A folder that the main file lies in does not count: the user chose to grade from there.
    fn has_dot_name(&self, target: &Path) -> bool {
        unshared(target, &self.real_dir)
            .iter()
            .any(|name| name.as_encoded_bytes().starts_with(b"."))
    }

    /// A source or a header in the program's language.
    fn is_code(&self, file: &Path) -> bool {
        self.language.is_source(file)
            || self.language.is_header(file)
            || is_bare_header(file, self.language)
            || self.languages.base_of(self.language).is_some_and(|base| base.is_source(file))
    }

    /// Such a file, say a practice heapq.py, would hide the module that `import heapq` is after.
    fn has_standard_name(&self, file: &Path) -> bool {
        let module = if file.ends_with("__init__.py") { file.parent() } else { Some(file) };
        module.is_some_and(|module| self.language.is_standard_name(&files::stem_of(module)))
    }

    /// By its own name, or by a folder that the main file is not in.
    fn is_named_for_problem(&self, file: &Path) -> bool {
        !self.language.is_only_included(file) && (self.names_problem)(unshared(file, self.main))
    }
}

/// What is left of `file` after the folders that it shares with `other`.
fn unshared<'p>(file: &'p Path, other: &Path) -> &'p Path {
    other.ancestors().find_map(|dir| file.strip_prefix(dir).ok()).unwrap_or(file)
}

pub fn is_named_main(file: &Path) -> bool {
    MAIN_NAMES.contains(&files::stem_of(file).to_lowercase().as_str())
}
