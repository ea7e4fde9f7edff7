//! The files among a problem's cases that are in no case. Each is of a harmless kind, or is named.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::naming::{composed_name, names_a_side};
use super::pairs::TestFile;
use crate::config::Workspace;
use crate::{files, text};

/// The kinds of data that inputs and outputs are saved as.
const TEST_DATA: &str = "txt text in out ans inp input output dat csv tsv json a o";
/// The kinds that are usually documents or settings, and test data under a name such as `input1`.
const RARE_TEST_DATA: &str = "xml html htm md yaml yml toml ini cfg log";
/// What formats keep beside a case to describe it.
const DESCRIPTIONS: &str = "desc hint interaction statement download";
/// How the names of documents start.
const DOCUMENTS: [&str; 11] = [
    "readme",
    "license",
    "note",
    "statement",
    "problem",
    "description",
    "editorial",
    "todo",
    "requirements",
    "cmakelists",
    "package",
];
/// A file that is named by a longer number alone is a program for that problem.
const LONGEST_CASE_NUMBER: usize = 3;

#[derive(Default)]
pub struct Leftovers {
    /// They look like cases, so no verdict can be trusted without them.
    pub like_cases: Vec<PathBuf>,
    /// They are of no known kind.
    pub unknown: Vec<PathBuf>,
}

impl Leftovers {
    /// Sorts those of `all` that are not `used` by a case.
    pub fn among(all: &[TestFile], used: &HashSet<&Path>, workspace: &Workspace) -> Self {
        let mut leftovers = Self::default();
        let mut rest = all.iter().filter(|file| !used.contains(&*file.path)).peekable();
        if rest.peek().is_none() {
            return leftovers;
        }
        let case_stems: HashSet<_> = used.iter().map(|path| path.with_extension("")).collect();
        for file in rest.filter(|file| could_be_test_data(file, workspace)) {
            let is_like_a_case = if files::is_archive(&file.path) {
                !is_unpacked(&file.path, all)
            } else {
                // Such as `1.err` beside `1.in` and `1.out`.
                !case_stems.contains(&file.path.with_extension("")) && is_named_like_a_case(file)
            };
            let list =
                if is_like_a_case { &mut leftovers.like_cases } else { &mut leftovers.unknown };
            list.push(file.path.clone());
        }
        leftovers
    }

    pub fn note(&self) -> Option<String> {
        let names = text::some_of(self.unknown.iter().map(|path| files::shown(path)));
        (!self.unknown.is_empty()).then(|| format!("no case uses {names}"))
    }
}

/// False for programs, documents, settings and what tools make.
pub fn could_be_test_data(file: &TestFile, workspace: &Workspace) -> bool {
    let (path, name) = (&file.path, files::name_of(&file.path));
    let is_other_data = files::is_data(path)
        && !files::is_archive(path)
        && !files::has_extension_in(TEST_DATA, path)
        && !is_rare_test_data(file);
    let is_document = files::has_extension_in(DESCRIPTIONS, path)
        || (DOCUMENTS.iter().any(|start| name.to_lowercase().starts_with(start))
            && !files::is_archive(path)
            && !names_a_side(&file.relative));
    let is_made_by_tool = files::is_tool_file(&name)
        || file.relative.split('/').rev().skip(1).any(files::is_build_folder);
    if is_other_data || is_document || is_made_by_tool || file.relative.starts_with("solutions/") {
        return false;
    }
    let mut languages = workspace.languages().iter();
    // A static library starts with `!<`.
    let is_program = languages.any(|language| language.is_source(path) || language.is_header(path))
        || files::is_in_other_language(path)
        || files::system_of(path).is_some()
        || files::read_start(path, 2).is_ok_and(|start| start == b"#!" || start == b"!<");
    !is_program
}

fn is_rare_test_data(file: &TestFile) -> bool {
    files::has_extension_in(RARE_TEST_DATA, &file.path)
        && files::name_of(&file.path).contains(|c: char| c.is_ascii_digit())
        && names_a_side(&file.relative)
}

fn is_named_like_a_case(file: &TestFile) -> bool {
    let name = files::name_of(&file.path);
    if name.bytes().all(|byte| byte.is_ascii_digit()) {
        return name.len() <= LONGEST_CASE_NUMBER || name.starts_with('0');
    }
    let folder = file.relative.rsplit('/').nth(1).unwrap_or_default();
    let is_in_numbered_folder = folder.starts_with(|c: char| c.is_ascii_digit());
    names_a_side(&file.relative)
        || name.contains(|c: char| c.is_ascii_digit())
        || is_in_numbered_folder
}

/// Whether the files of the archive lie among `all`. Only a zip's own list of them is read.
fn is_unpacked(archive: &Path, all: &[TestFile]) -> bool {
    let zip = files::open(archive).ok().and_then(|file| zip::ZipArchive::new(file).ok());
    let Some(zip) = zip else { return files::without_extensions(archive).exists() };
    let present: HashSet<_> = all.iter().map(|file| composed_name(&file.path)).collect();
    let is_accounted_for = |name: &str| {
        name.ends_with('/')
            || name.split('/').any(files::is_litter)
            || present.contains(&composed_name(name.as_ref()))
    };
    zip.file_names().all(|name| name.is_ok_and(|name| is_accounted_for(&name)))
}
