//! Gathers the files of one program: its main file, and what that refers to and may have.

use std::path::{Path, PathBuf};

use super::outline::SourceIndex;
use super::reach::{Claim, Reach};
use super::references::Resolver;
use crate::config::Language;
use crate::model::units::MIB;
use crate::model::{Code, SourceFile};
use crate::{files, text};

const MOST_FILES: usize = 200;
/// A larger file is copied only for a program that is seen to use it.
const LARGEST_SPARE: u64 = MIB;

pub struct Parts {
    /// The main file, and then the files that belong to it.
    pub used: Vec<PathBuf>,
    /// The other solutions that it refers to, with their own parts.
    pub borrowed: Vec<PathBuf>,
    /// Files that it may read, whether or not it is seen to.
    pub spare: Vec<PathBuf>,
    /// The folder in which its build starts.
    pub build_dir: PathBuf,
}

impl Parts {
    pub fn alone(main: &Path) -> Self {
        Self {
            used: vec![main.to_owned()],
            borrowed: Vec::new(),
            spare: Vec::new(),
            build_dir: main.parent().unwrap_or(main).to_owned(),
        }
    }

    /// Follows references from the main file. `library` is what it gets without asking.
    pub fn gather(reach: &Reach, index: &mut SourceIndex, library: Vec<PathBuf>) -> Self {
        let mut parts = Self::alone(reach.main);
        let mut resolver = Resolver { reach, index, library: &library };
        let mut reached = vec![reach.main.to_owned()];
        let mut next = 0;
        while next < reached.len() && reached.len() < MOST_FILES {
            let is_used = parts.used.contains(&reached[next]);
            for (reference, file) in resolver.referred_to_by(&reached[next], &reached) {
                if reached.contains(&file) || !reach.admits(&file) {
                    continue;
                }
                let outline = resolver.index.outline(&file, reach.language);
                match reach.claim_on(&file, &outline, reference) {
                    Claim::Refused => continue,
                    Claim::Part if is_used => parts.used.push(file.clone()),
                    Claim::Part | Claim::Borrowed => parts.borrowed.push(file.clone()),
                }
                reached.push(file);
            }
            next += 1;
        }

        // A library elsewhere in the owner's folder must not move the build out of its project.
        let is_in_project =
            |file: &&PathBuf| reach.project.folders().any(|dir| file.starts_with(dir));
        parts.build_dir = common_folder(&parts.build_dir, reached.iter().filter(is_in_project));
        parts.spare = library.into_iter().filter(|file| !reached.contains(file)).collect();
        parts
    }

    /// The copies keep their places relative to each other.
    pub fn to_code(&self, language: &Language) -> Code {
        let spare = || self.borrowed.iter().chain(&self.spare);
        let root = common_folder(&self.build_dir, self.used.iter().chain(spare()));
        let name_of = |path: &Path| -> PathBuf {
            let below_root = path.iter().skip(root.iter().count());
            // Runtimes cannot open a path that is not UTF-8.
            below_root.map(|name| text::decode(name.as_encoded_bytes())).collect()
        };
        let file = |path: &PathBuf| SourceFile { path: path.clone(), name: name_of(path) };
        Code {
            language: language.name.clone(),
            used: self.used.iter().map(file).collect(),
            spare: spare().map(file).collect(),
            build_dir: name_of(&self.build_dir),
        }
    }
}

/// The code under `folder` that is no solution. With it at hand, a toolchain finds what no pattern
/// here could, such as a header that a macro names.
pub fn library_in(folder: &Path, reach: &Reach, index: &mut SourceIndex) -> Vec<PathBuf> {
    let language = reach.language;
    let mut library = Vec::new();
    for file in index.tree(folder).iter() {
        if file != reach.main
            && reach.is_code(file)
            && !language.is_standard_name(&files::stem_of(file))
            && !index.outline(file, language).is_solution
            && reach.admits(file)
            && is_small_and_readable(file)
        {
            library.push(file.clone());
        }
    }
    library
}

/// A file that the program may never want must not be able to fail its build.
fn is_small_and_readable(path: &Path) -> bool {
    let size = files::open(path).ok().and_then(|file| file.metadata().ok()).map(|file| file.len());
    size.is_some_and(|size| size <= LARGEST_SPARE)
}

/// The nearest folder, from `start` upward, that holds all of `paths`.
pub fn common_folder<'p>(start: &Path, paths: impl IntoIterator<Item = &'p PathBuf>) -> PathBuf {
    let mut folder = start.to_owned();
    for path in paths {
        while !path.starts_with(&folder) && folder.pop() {}
    }
    folder
}
