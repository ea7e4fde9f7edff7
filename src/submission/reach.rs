//! The rule for which files a program may have. A build gets copies, and can read nothing else.
//!
//! A file must pass two tests: `admits`, on what and where it is, and `claim_on`, on whether it is
//! someone's solution. The rest of this module only suggests files, so a mistake there can make a
//! build fail, and cannot give it a file that it must not have.

use std::path::{Path, PathBuf};

use super::outline::Outline;
use super::references::Reference;
use crate::config::{Language, Languages, Workspace};
use crate::files;

/// How far above a main file a `src` folder marks the top of its project.
const PROJECT_DEPTH: usize = 6;
const MAIN_NAMES: [&str; 6] = ["main", "__main__", "index", "solution", "sol", "solve"];

/// Whose the files around a program are.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    /// A person's folder in submissions/, or a problem's for the jury's programs.
    One,
    /// submissions/ itself.
    Several,
    /// Any other folder, which may hold one person's work or a class's.
    Unknown,
}

/// What a program may do with a file that it refers to.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    /// The file belongs to the program, and is no submission itself.
    Part,
    /// The program may read the file, which is still a submission itself.
    Borrowed,
    Refused,
}

pub struct Reach<'a> {
    pub main: &'a Path,
    pub language: &'a Language,
    pub languages: &'a Languages,
    pub owner: Owner,
    /// Where its references are looked up.
    pub project: Project,
    /// The folders in which its files may lie.
    pub homes: Vec<PathBuf>,
    /// Folders that stay closed even inside a home: the problems', and submissions/.
    pub closed: &'a [PathBuf],
    /// Whether a link counts as lying where it is, and not where it leads. Only for the jury.
    pub trusts_links: bool,
    pub names_problem: &'a dyn Fn(&Path) -> bool,
}

impl Reach<'_> {
    /// Only code, so never an example or an answer; only from a home; and never a dotfile.
    pub fn admits(&self, file: &Path) -> bool {
        let target = if self.trusts_links { file.to_owned() } else { files::real(file) };
        let Some(home) = self.homes.iter().find(|home| target.starts_with(home)) else {
            return false;
        };
        let is_closed =
            self.closed.iter().any(|dir| target.starts_with(dir) && !home.starts_with(dir));
        let mut names_below_home = target.iter().skip(home.iter().count());
        let is_dotted = names_below_home.any(|name| name.as_encoded_bytes().starts_with(b"."));
        let is_in_anothers_folder = self.owner == Owner::Several && target.parent() != Some(home);

        self.is_code(file)
            && self.is_code(&target)
            && target.is_file()
            && !is_closed
            && !is_dotted
            && !is_in_anothers_folder
    }

    /// For a file that is admitted, and that `reference` leads to.
    pub fn claim_on(&self, file: &Path, outline: &Outline, reference: Reference) -> Claim {
        if !outline.is_solution {
            // Among several people's work, even a broken attempt is someone's hand-in.
            let is_hand_in = self.owner == Owner::Several && self.is_named_for_problem(file);
            return if is_hand_in { Claim::Refused } else { Claim::Part };
        }
        match self.owner {
            Owner::One if self.main_leads(file, outline) => Claim::Part,
            // A practice file called heapq.py is not what `import heapq` asks for.
            Owner::One if self.language.is_standard_name(&files::stem_of(file)) => Claim::Refused,
            Owner::One => Claim::Borrowed,
            Owner::Unknown if self.is_named_for_problem(file) => Claim::Refused,
            Owner::Unknown if outline.has_entry && reference == Reference::Text => Claim::Refused,
            Owner::Unknown if self.main_leads(file, outline) => Claim::Part,
            Owner::Unknown | Owner::Several => Claim::Refused,
        }
    }

    /// Whether the main file is plainly the program, and `file` its helper, though both could run.
    fn main_leads(&self, file: &Path, outline: &Outline) -> bool {
        if is_named_main(self.main) {
            return true;
        }
        let is_module_with_self_test = outline.is_guarded && !outline.has_function;
        let main_name = Path::new(self.main.file_name().unwrap_or_default());
        is_module_with_self_test && !is_named_main(file) && (self.names_problem)(main_name)
    }

    /// By its own name, or by a folder that the main file is not in.
    fn is_named_for_problem(&self, file: &Path) -> bool {
        let unshared = self.main.ancestors().find_map(|dir| file.strip_prefix(dir).ok());
        !self.language.is_header(file) && (self.names_problem)(unshared.unwrap_or(file))
    }

    /// A source or a header in the program's language.
    pub fn is_code(&self, file: &Path) -> bool {
        self.language.is_source(file)
            || self.language.is_header(file)
            || self.languages.base_of(self.language).is_some_and(|base| base.is_source(file))
    }
}

pub fn is_named_main(file: &Path) -> bool {
    MAIN_NAMES.contains(&files::stem_of(file).to_lowercase().as_str())
}

/// The folders that make up the project of a main file.
pub struct Project {
    /// The main file's folder, or a `src` folder above it.
    pub top: PathBuf,
    /// The `include` folder beside a `src`.
    pub include: Option<PathBuf>,
}

impl Project {
    pub fn in_folder(top: &Path) -> Self {
        Self { top: top.to_owned(), include: None }
    }

    /// It never reaches out of a person's folder, or up to the workspace's root.
    pub fn around(main: &Path, workspace: &Workspace) -> Self {
        let dir = main.parent().unwrap_or(main);
        let person_dir = workspace.person_dir_of(main);
        let is_own = |folder: &Path| person_dir.as_ref().is_none_or(|own| folder.starts_with(own));
        let top = dir
            .ancestors()
            .take(PROJECT_DEPTH)
            .take_while(|folder| is_own(folder) && !workspace.root.starts_with(folder))
            .find(|folder| folder.ends_with("src"))
            .unwrap_or(dir);
        let include = top.with_file_name("include");
        let has_include = top.ends_with("src") && is_own(&include) && !include.is_symlink();
        Self { top: top.to_owned(), include: has_include.then_some(include) }
    }

    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.top).chain(&self.include)
    }
}
