//! Gathers the files of one program: its main file, and what that mentions and may have.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::mentions::{Mention, Resolver};
use super::outline::SourceIndex;
use super::reach::{Claim, Reach};
use crate::config::Language;
use crate::model::units::MIB;
use crate::model::{Code, SourceFile};
use crate::{files, text};

/// A larger file is copied only for a program that mentions it.
const LARGEST_SPARE: u64 = MIB;

pub struct Parts {
    /// The main file, and then the files that are built with it.
    pub used: Vec<PathBuf>,
    /// The files that it can read and that are not named to the compiler.
    pub spare: Vec<PathBuf>,
    /// Its files that are no code.
    pub data: Vec<PathBuf>,
    /// Each file that it mentions, directly or through another.
    pub claims: Vec<Claimed>,
    /// The folders from which the names in its includes lead to those files.
    include_dirs: Vec<PathBuf>,
    /// The folder in which its build starts.
    pub build_dir: PathBuf,
}

pub struct Claimed {
    pub file: PathBuf,
    pub claim: Claim,
    /// False if the program may mean something else of that name.
    pub is_sure: bool,
}

impl Parts {
    pub fn alone(main: &Path) -> Self {
        Self {
            used: vec![main.to_owned()],
            spare: Vec::new(),
            data: Vec::new(),
            claims: Vec::new(),
            include_dirs: Vec::new(),
            build_dir: main.parent().unwrap_or(main).to_owned(),
        }
    }

    /// Follows what the main file mentions, and then adds the rest of its spares.
    pub fn gather(reach: &Reach, index: &mut SourceIndex) -> Self {
        let spares = spares_of(reach, index);
        let mut parts = Self::alone(reach.main);
        let mut resolver = Resolver::new(reach, index, &spares);
        // Each file with whether it is built with the program.
        let mut to_follow = VecDeque::from([(reach.main.to_owned(), true)]);
        while let Some((from, is_used)) = to_follow.pop_front() {
            for (mention, file) in resolver.mentioned_by(&from) {
                if resolver.has(&file) {
                    continue;
                }
                let claim = reach.claim_on(&file, mention, resolver.index);
                if claim == Claim::Refused {
                    continue;
                }
                let is_sure = mention != Mention::Perhaps;
                // A file that the program may not need must not be able to fail its build.
                let is_used = is_used && is_sure && claim == Claim::Part;
                if is_used { &mut parts.used } else { &mut parts.spare }.push(file.clone());
                if let Some(folder) = resolver.found_from.get(&file)
                    && !parts.include_dirs.contains(folder)
                {
                    parts.include_dirs.push(folder.clone());
                }
                resolver.add(&file);
                to_follow.push_back((file.clone(), is_used));
                parts.claims.push(Claimed { file, claim, is_sure });
            }
        }

        // A file elsewhere in the owner's folder must not move the build out of its project.
        let reached = parts.claims.iter().map(|claimed| &claimed.file);
        let is_in_project =
            |file: &&PathBuf| reach.project.folders().any(|dir| file.starts_with(dir));
        parts.build_dir = common_folder(&parts.build_dir, reached.filter(is_in_project));
        parts.spare.extend(spares.iter().filter(|file| !resolver.has(file)).cloned());
        parts
    }

    /// The copies keep their places relative to each other.
    pub fn to_code(&self, language: &Language) -> Code {
        let root = common_folder(
            &self.build_dir,
            self.used.iter().chain(&self.spare).chain(&self.include_dirs),
        );
        let name_of = |path: &Path| -> PathBuf {
            let below_root = path.iter().skip(root.iter().count());
            // Runtimes cannot open a path that is not UTF-8.
            below_root.map(|name| text::decode(name.as_encoded_bytes())).collect()
        };
        let file = |path: &PathBuf| SourceFile { path: path.clone(), name: name_of(path) };
        Code {
            language: language.name.clone(),
            used: self.used.iter().map(file).collect(),
            spare: self.spare.iter().map(file).collect(),
            data: self.data.iter().map(file).collect(),
            include_dirs: self.include_dirs.iter().map(|dir| name_of(dir)).collect(),
            build_dir: name_of(&self.build_dir),
            variants: Vec::new(),
        }
    }
}

fn spares_of(reach: &Reach, index: &mut SourceIndex) -> Vec<PathBuf> {
    let mut spares = Vec::new();
    for folder in &reach.spare_folders {
        for file in index.tree(folder).iter() {
            if file != reach.main && reach.is_spare(file, index) && is_small_and_readable(file) {
                spares.push(file.clone());
            }
        }
    }
    spares
}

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
