//! The files among a problem's cases that are in no case. Each is of a harmless kind, or is named.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::naming::{composed_name, names_a_side};
use super::pairs::TestFile;
use crate::config::Workspace;
use crate::{files, text};

/// The kinds of data that inputs and outputs are saved as.
const TEST_DATA: &str = "txt text in out ans inp input output dat csv tsv json a o";
/// The kinds that are usually documents or settings, and test data under a name such as `input1`.
const RARE_TEST_DATA: &str = "xml html htm md yaml yml toml ini cfg log";
/// What formats keep beside a case to describe it.
const DESCRIPTIONS: &str = "desc hint interaction statement download md5 sha1 sha256 sha512 sfv";
/// How the names of documents start.
const DOCUMENTS: [&str; 16] = [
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
    "checksum",
    "md5sum",
    "sha1sum",
    "sha256sum",
    "sha512sum",
];
/// How the names of folders and archives of cases start.
const TEST_NAMES: [&str; 5] = ["test", "data", "secret", "hidden", "sample"];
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

    /// Adds the files `outside` a problem's folder of cases, which holds `all`.
    pub fn add_outside(&mut self, outside: &[TestFile], all: &[TestFile], workspace: &Workspace) {
        for file in outside.iter().filter(|file| could_be_test_data(file, workspace)) {
            let is_with_tests = TEST_NAMES.iter().any(|start| file.relative.starts_with(start));
            let is_like_a_case = if files::is_archive(&file.path) {
                (is_with_tests || lists_a_case(&file.path)) && !is_unpacked(&file.path, all)
            } else if is_named_like_a_case(file) {
                is_with_tests && file.relative.contains('/')
            } else {
                continue;
            };
            let list = if is_like_a_case { &mut self.like_cases } else { &mut self.unknown };
            list.push(file.path.clone());
        }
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

fn open_zip(path: &Path) -> Option<ZipArchive<File>> {
    ZipArchive::new(files::open(path).ok()?).ok()
}

fn lists_a_case(archive: &Path) -> bool {
    let is_case =
        |name: &str| files::has_extension_in(TEST_DATA, name.as_ref()) && names_a_side(name);
    open_zip(archive).is_some_and(|zip| zip.file_names().flatten().any(|name| is_case(&name)))
}

/// Whether the files of the archive lie among `all`. Only a zip's own list of them is read.
fn is_unpacked(archive: &Path, all: &[TestFile]) -> bool {
    let Some(mut zip) = open_zip(archive) else {
        return files::without_extensions(archive).exists();
    };
    // By name, the checksums of the entries that no file has matched yet.
    let mut missing: HashMap<_, HashSet<_>> = HashMap::new();
    for index in 0..zip.len() {
        let Ok(entry) = zip.by_index_raw(index) else { return false };
        let Ok(name) = entry.name() else { return false };
        if !entry.is_dir() && !name.split('/').any(files::is_litter) {
            missing.entry(composed_name(Path::new(&*name))).or_default().insert(entry.crc32());
        }
    }
    for file in all {
        if let Some(sums) = missing.get_mut(&composed_name(&file.path))
            && !sums.is_empty()
            && let Some(sum) = checksum(&file.path)
        {
            sums.remove(&sum);
        }
    }
    missing.values().all(HashSet::is_empty)
}

fn checksum(path: &Path) -> Option<u32> {
    let (mut file, mut hasher) = (files::open(path).ok()?, crc32fast::Hasher::new());
    let mut chunk = [0; 64 * 1024];
    loop {
        match file.read(&mut chunk).ok()? {
            0 => return Some(hasher.finalize()),
            length => hasher.update(&chunk[..length]),
        }
    }
}
