//! Packages in formats that have no loader. Their limits and checkers would be lost if they were
//! graded as plain folders, so they are refused by name.

use std::path::Path;

use super::pairs::TestFile;
use crate::error::{Error, Result};
use crate::{files, text};

pub struct Format {
    name: &'static str,
    /// The file that gives it away.
    marker: &'static str,
    /// Its folders that hold no tests of solutions, whatever their files are called.
    pub other_folders: &'static [&'static str],
}

const FORMATS: [Format; 10] = [
    Format {
        name: "CMS",
        marker: "task.yaml",
        other_folders: &["att", "gen", "sol", "statement", "testo"],
    },
    Format {
        name: "TPS",
        marker: "problem.json",
        other_folders: &["gen", "logs", "public", "sandbox", "scripts", "solution", "statement"],
    },
    Format { name: "DMOJ", marker: "init.yml", other_folders: &[] },
    Format { name: "Hydro", marker: "config.yaml", other_folders: &[] },
    Format { name: "Hydro", marker: "testdata/config.yaml", other_folders: &["additional_file"] },
    Format { name: "Library Checker", marker: "info.toml", other_folders: &["gen", "sol"] },
    Format { name: "UOJ", marker: "problem.conf", other_folders: &["download"] },
    Format { name: "Sinol or Luogu", marker: "config.yml", other_folders: &["doc", "prog"] },
    Format { name: "SYZOJ", marker: "data.yml", other_folders: &[] },
    Format { name: "rbx", marker: "problem.rbx.yml", other_folders: &[] },
];

/// Other tools write files of these names too.
const COMMON_NAMES: [&str; 3] = ["problem.json", "config.yml", "data.yml"];
/// Where these formats keep their tests, if that is one folder.
const TEST_FOLDERS: [&str; 2] = ["tests", "testdata"];
/// The markers that nothing but a problem has, even deep in a folder.
const PROBLEM_FILES: [&str; 7] = [
    "problem.toml",
    "problem.yaml",
    "domjudge-problem.ini",
    "problem.xml",
    "task.yaml",
    "init.yml",
    "info.toml",
];

pub fn format_of(dir: &Path) -> Option<&'static Format> {
    let is_marked = |format: &&Format| {
        let marker = dir.join(format.marker);
        let is_doubtful = COMMON_NAMES.contains(&format.marker) && dir.join("cases").is_dir();
        marker.is_file() && (!is_doubtful || says_how_to_judge(&marker))
    };
    FORMATS.iter().find(is_marked)
}

fn says_how_to_judge(marker: &Path) -> bool {
    let text = text::decode(&files::read_start(marker, 64 * 1024).unwrap_or_default());
    text::contains_any(&text, &["time_limit", "checker", "subtask", "specialJudge"])
}

/// Whether the user has chosen to grade on the bare tests of the package at `dir`.
pub fn is_overridden(dir: &Path) -> bool {
    dir.join("problem.toml").exists() || TEST_FOLDERS.iter().any(|name| dir.ends_with(name))
}

impl Format {
    pub fn refusal(&self, dir: &Path) -> Error {
        let Self { name, marker, .. } = self;
        let cause = format!(
            "{} is a {name} package (it has {marker}), whose limits and checker cannot be read",
            files::shown(dir)
        );
        let tests = match TEST_FOLDERS.iter().map(|name| dir.join(name)).find(|dir| dir.is_dir()) {
            Some(tests) => format!(
                "name its folder of tests: --problem {}",
                text::shell_word(&files::shown(&tests))
            ),
            None => "give --problem a folder that holds only its tests".to_owned(),
        };
        Error::new(cause).help(format!(
            "to grade on its tests alone, put a problem.toml there with the limits and any checker, or {tests}"
        ))
    }
}

/// A folder of several problems, or one that a package was unpacked into, is not one problem.
pub fn refuse_nested(dir: &Path, all: &[TestFile]) -> Result<()> {
    let is_marker = |file: &&TestFile| {
        file.relative.rsplit_once('/').is_some_and(|(_, name)| PROBLEM_FILES.contains(&name))
    };
    let Some(inner) = all.iter().find(is_marker).and_then(|file| file.path.parent()) else {
        return Ok(());
    };
    let (outer, inner) = (files::shown(dir), files::shown(inner));
    Err(Error::new(format!("{outer} holds a problem of its own, {inner}")).help(format!(
        "move that directly into problems/, or give --problem {}",
        text::shell_word(&inner)
    )))
}

/// The error for a file that is given as a problem.
pub fn not_a_folder(path: &Path) -> Error {
    let shown = files::shown(path);
    if files::is_archive(path) {
        Error::new(format!("{shown} is an archive, and problems are read from folders and zips"))
            .help("unpack it")
    } else {
        Error::new(format!("{shown} is a file, and a problem is a folder")).help("name its folder")
    }
}
