//! The files that a search finds beside the programs. One that may be all of someone's work fails
//! the run; one of no known kind is named; the rest are harmless.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::discover::{Found, Search};
use super::download::sender_of;
use super::kind::{Kind, interpreter_of, kind_of, reads_as_program};
use super::reach::{TopFolder, is_named_main};
use crate::config::Languages;
use crate::model::SkipReason;
use crate::{files, text};

const DOCUMENTS: &str = "pdf doc docx hwp hwpx odt rtf ppt pptx";
const PICTURES: &str = "png jpg jpeg gif bmp webp heic";
/// Whole programs, which people hand in by mistake.
const BUILT_PROGRAMS: &str = "exe jar out";
/// Pieces, which a compiler leaves beside a source under names of its own.
const BUILT_PIECES: &str = "class pyc o obj";
/// The build folders whose names could be a person's or a project's.
const PLAIN_NAMES: [&str; 7] = ["target", "build", "dist", "obj", "Debug", "Release", "x64"];
/// The folders of a project, which could otherwise be taken for people.
const PROJECT_FOLDERS: &str = "bin out classes lib libs include doc docs img images assets";
const BUILD_FOLDER_DEPTH: usize = 3;

const NO_SOURCE: &str = "left out, being no program's source:";
const WRAPPED: &str = "left out, being an archive, a notebook or code in a text file:";

pub enum Other {
    Data(PathBuf),
    Unknown(PathBuf, SkipReason),
    /// A program in a folder that was not searched.
    InBuildFolder(PathBuf),
}

impl Other {
    pub fn in_build_folder(dir: &Path, languages: &Languages) -> Option<Self> {
        // Cargo and CMake mark theirs.
        let is_marked =
            ["CACHEDIR.TAG", "CMakeCache.txt"].iter().any(|mark| dir.join(mark).exists());
        if is_marked || !PLAIN_NAMES.iter().any(|name| dir.ends_with(name)) {
            return None;
        }
        let entries =
            WalkDir::new(dir).max_depth(BUILD_FOLDER_DEPTH).sort_by_file_name().into_iter();
        let mut paths = entries
            .filter_entry(|entry| !files::is_litter(&entry.file_name().to_string_lossy()))
            .flatten()
            .filter(|entry| entry.file_type().is_file())
            .map(walkdir::DirEntry::into_path);
        let is_written_by_hand = |path: &PathBuf| {
            matches!(kind_of(path, languages), Kind::Code(_)) || interpreter_of(path).is_some()
        };
        paths.find(is_written_by_hand).map(Self::InBuildFolder)
    }

    pub fn path(&self) -> &PathBuf {
        let (Self::Data(path) | Self::Unknown(path, _) | Self::InBuildFolder(path)) = self;
        path
    }
}

enum Fate {
    Harmless,
    /// With words that its path can follow.
    Named(&'static str),
    /// It is named too. Its owner has a program, and it may still hold one that they lack.
    MayHoldWork(SkipReason),
    HandIn(SkipReason),
}

/// Where the programs are, to tell whose work is there in a form that can be graded.
#[derive(Default)]
struct Programs {
    /// Each one's path without its extension, and every folder above it.
    places: HashSet<PathBuf>,
    /// The folders that have a main file, and so are one project.
    projects: HashSet<PathBuf>,
    /// The problems that each person's programs name.
    by_person: HashMap<PathBuf, HashSet<Vec<String>>>,
}

impl Programs {
    /// Whether `path` is in the folder of someone with no program, inside a folder for a problem.
    fn miss_a_person(&self, problem_dir: &Path, path: &Path) -> bool {
        let theirs = path.ancestors().skip(1).find(|dir| dir.parent() == Some(problem_dir));
        theirs.is_some_and(|dir| {
            !self.places.contains(dir)
                && !self.projects.contains(problem_dir)
                && !is_project_folder(dir)
        })
    }
}

impl Search<'_> {
    /// Gives each of `others` its fate, unless it is among the `parts` of a program.
    pub(super) fn sort_out_others(&mut self, parts: &HashSet<PathBuf>) {
        let mut others = std::mem::take(&mut self.others);
        let mut seen: HashSet<_> = self.result.found.iter().map(|file| file.path.clone()).collect();
        others.retain(|other| !parts.contains(other.path()) && seen.insert(other.path().clone()));
        if others.is_empty() {
            return;
        }
        let programs = self.programs(parts);
        for other in others {
            let path = other.path().clone();
            match self.fate_of(other, &programs) {
                // Each file of a download was handed in on purpose.
                Fate::Harmless if self.is_sent_itself(&path) => self.leave_out(NO_SOURCE, &[path]),
                Fate::Harmless => {}
                Fate::MayHoldWork(reason) => {
                    self.result.may_hold_work.push(self.hand_in(path.clone(), reason));
                    self.leave_out(WRAPPED, &[path]);
                }
                Fate::Named(reason) => self.leave_out(reason, &[path]),
                Fate::HandIn(reason) => self.result.found.push(self.hand_in(path, reason)),
            }
        }
    }

    /// Work in a form that cannot be graded.
    pub(super) fn hand_in(&self, path: PathBuf, reason: SkipReason) -> Found {
        Found {
            named_as: self.naming_path(&path),
            person: self.person_of(&path),
            path,
            source: Err(reason),
            on_command_line: false,
            is_wrapped: true,
            not_submissions: Vec::new(),
        }
    }

    fn programs(&self, parts: &HashSet<PathBuf>) -> Programs {
        let mut programs = Programs::default();
        for Found { path, .. } in &self.result.found {
            programs.places.insert(path.with_extension(""));
            programs.places.extend(path.ancestors().skip(1).map(Path::to_owned));
            if is_named_main(path) {
                programs.projects.extend(path.parent().map(Path::to_owned));
            }
            for person in self.classes.person_dir_of(path).into_iter().chain(self.sender_of(path)) {
                programs.by_person.entry(person).or_default().insert(self.problems_of(path));
            }
        }
        programs.projects.retain(|dir| self.classes.folders.iter().all(|class| class.dir != *dir));
        // A folder of headers that programs use is a library, and nobody's work.
        for library in parts.iter().filter_map(|part| self.classes.person_dir_of(part)) {
            programs.by_person.entry(library).or_default();
        }
        programs
    }

    fn fate_of(&self, other: Other, programs: &Programs) -> Fate {
        let path = other.path();
        let is_submitted = self.classes.around(path).is_some();
        let (person, is_all_they_have) = match (self.sender_of(path), self.top_folder_of(path)) {
            (Some(person), _) | (None, Some(TopFolder::Person(person))) => {
                let has_program = programs.by_person.contains_key(&person);
                (Some(person), !has_program)
            }
            (None, Some(TopFolder::Problem(dir))) => (None, programs.miss_a_person(&dir, path)),
            (None, None) => (None, false),
        };
        let is_missed = || !self.has_program_beside(path, person.as_ref(), programs);

        match &other {
            Other::InBuildFolder(_) if person.is_some() && is_missed() => {
                Fate::HandIn(SkipReason::InBuildFolder)
            }
            Other::InBuildFolder(_) => Fate::Named("left out, being in a build folder:"),
            Other::Unknown(_, reason) => {
                let is_for_a_problem = !self.is_unmatched(path) && path.extension().is_some();
                if is_all_they_have || (is_submitted && is_for_a_problem && is_missed()) {
                    Fate::HandIn(reason.clone())
                } else {
                    Fate::Named("left out, being of no known kind:")
                }
            }
            Other::Data(_) => match wrapping(path, self.workspace.languages()) {
                Some(reason) if (is_submitted || !self.is_unmatched(path)) && is_missed() => {
                    Fate::HandIn(reason)
                }
                Some(_) if programs.places.contains(&files::without_extensions(path)) => {
                    Fate::Named(WRAPPED)
                }
                Some(reason) => Fate::MayHoldWork(reason),
                None if (is_submitted || self.is_from_download(path)) && is_missed() => {
                    self.stand_in(path, person.is_some(), is_all_they_have, programs)
                }
                None => Fate::Harmless,
            },
        }
    }

    /// For a file of a kind that is usually harmless, whether it seems to be handed in for a source.
    fn stand_in(
        &self,
        path: &Path,
        has_owner: bool,
        is_all_they_have: bool,
        programs: &Programs,
    ) -> Fate {
        let is_a = |kinds| files::has_extension_in(kinds, path);
        let folder = path.parent().unwrap_or(path);
        // `sum/sum.pdf` is the statement, and `sum/sum.exe` what a project was built to.
        let is_folders_own =
            folder.ends_with(files::stem_of(path)) && programs.places.contains(folder);
        let is_named = self.is_named_for_problem(path) && !is_folders_own;
        let mut languages = self.workspace.languages().iter();

        // Its owner has no program for the problem that its path names.
        let is_for_unsolved = has_owner && !self.problems_of(path).is_empty();

        let is_built_program =
            is_a(BUILT_PROGRAMS) && (!is_a("out") || files::system_of(path).is_some());
        let (reason, is_hand_in) = if is_built_program {
            let is_generic = is_named_main(path) || files::stem_of(path) == "a" || is_folders_own;
            let is_someones = !self.is_unmatched(path) && !is_generic;
            (SkipReason::Compiled, is_all_they_have || is_named || is_someones || is_for_unsolved)
        } else if is_a(BUILT_PIECES) {
            let is_alone = (is_named || is_for_unsolved) && !programs.places.contains(folder);
            (SkipReason::Compiled, is_all_they_have || is_alone)
        } else if is_a(DOCUMENTS) {
            (SkipReason::Document, is_all_they_have || is_named)
        } else if is_a(PICTURES) && (is_named || self.is_from_download(path)) {
            (SkipReason::Document, is_all_they_have || (is_named && !is_project_folder(folder)))
        } else if languages.any(|language| language.is_header(path)) {
            (SkipReason::Header, is_for_unsolved || (is_all_they_have && !self.is_unmatched(path)))
        } else {
            return Fate::Harmless;
        };
        if is_hand_in {
            Fate::HandIn(reason)
        } else if is_folders_own || is_project_folder(folder) {
            Fate::Harmless
        } else {
            Fate::Named(NO_SOURCE)
        }
    }

    fn is_sent_itself(&self, path: &Path) -> bool {
        self.classes.is_in_download(path)
            && path.parent().is_some_and(|dir| self.classes.is_person_dir(dir))
    }

    fn sender_of(&self, path: &Path) -> Option<PathBuf> {
        sender_of(path).filter(|_| !self.classes.is_in_download(path))
    }

    fn is_from_download(&self, path: &Path) -> bool {
        self.classes.is_in_download(path) || sender_of(path).is_some()
    }

    /// Whether the owner of `path` also has a program that it could be a copy or a product of.
    fn has_program_beside(
        &self,
        path: &Path,
        person: Option<&PathBuf>,
        programs: &Programs,
    ) -> bool {
        if programs.places.contains(&files::without_extensions(path)) {
            return true;
        }
        let problems = self.problems_of(path);
        let is_for_the_same = |theirs: &Vec<String>| {
            // With `--problem`, a program need not name its problem.
            *theirs == problems
                || problems.is_empty()
                || (theirs.is_empty() && !self.name_is_needed)
        };
        let theirs = person.and_then(|dir| programs.by_person.get(dir));
        theirs.is_some_and(|all| all.iter().any(is_for_the_same))
            || (!self.is_from_download(path)
                && path.parent().is_some_and(|dir| programs.projects.contains(dir)))
    }
}

fn is_project_folder(dir: &Path) -> bool {
    PROJECT_FOLDERS.split(' ').any(|name| dir.ends_with(name))
}

/// Why a data file that may hold a solution cannot be graded as it is.
fn wrapping(path: &Path, languages: &Languages) -> Option<SkipReason> {
    match files::extension_of(path).as_str() {
        _ if files::is_archive(path) => Some(SkipReason::Archive),
        "ipynb" => Some(SkipReason::Notebook),
        "txt" if prints(path) && reads_as_program(path, languages) => {
            Some(SkipReason::ProgramInTextFile)
        }
        _ => None,
    }
}

/// Notes on a problem can quote a call, and seldom one that prints.
fn prints(path: &Path) -> bool {
    let text = text::decode(&files::read_start(path, 64 * 1024).unwrap_or_default());
    text::contains_any(&text, &["print", "Print", "cout", "console.log", "stdout"])
}
