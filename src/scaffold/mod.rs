//! Starts a workspace or a problem. Nothing is ever overwritten.

mod copy;
mod import;
mod settings;
pub mod sources;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::config::Workspace;
use crate::error::{Error, Result};
use crate::model::Cancel;
use crate::problem::{self, Catalog, Overrides, ProblemFolder, starter};
use crate::{files, language};
pub use copy::copy_of;
pub use import::{Import, Imported, start_solution};

/// Each bundled file's path and content, listed by the build script.
const BUNDLED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

const NEW_PROBLEM: &str = r#"title = "{name}"
# aliases = ["1000"]   # numbers and titles by which solutions name this problem

[limits]
time = "2s"
memory = "512MiB"

# [compare]
# tolerance = 1e-6

# [[generate]]         # cases that `judge regen` makes from input.spec
# group = "random"
# seeds = [1, 2, 3, 4, 5]
"#;

const NEW_STATEMENT: &str = "# {name}\n\nPrint the sum of the integers on the input.\n";

const NEW_REFERENCE: &str = r#"use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let numbers = input.split_whitespace().map(|word| word.parse::<i64>().expect("an integer"));
    println!("{}", numbers.sum::<i64>());
}
"#;

/// How many of the bundled files were written, and how many gave way to what was there.
pub struct Initialised {
    pub written: usize,
    pub kept: usize,
}

pub fn workspace(root: &Path, cancel: &Cancel) -> Result<Initialised> {
    // A problem that the user has made their own gets none of our files mixed into it.
    let mut edited: BTreeSet<_> = BUNDLED.iter().filter_map(|(name, _)| problem_of(name)).collect();
    edited.retain(|folder| has_users_files(root, folder));

    let folders: BTreeSet<_> =
        BUNDLED.iter().filter_map(|(name, _)| Path::new(name).parent()).collect();
    for folder in folders {
        files::sweep_drafts(&root.join(folder), 1);
    }

    let mut written = 0;
    for (name, bytes) in BUNDLED {
        cancel.check()?;
        let path = root.join(name);
        if problem_of(name).is_some_and(|folder| edited.contains(&folder))
            || !files::create_new(&path, bytes)?
        {
            continue;
        }
        written += 1;
        if bytes.starts_with(b"#!") {
            files::set_mode(&path, 0o755)
                .map_err(|error| files::failed("mark as executable", &path, error))?;
        }
    }
    Ok(Initialised { written, kept: BUNDLED.len() - written })
}

/// `problems/<name>`, for a bundled file that lies in one.
fn problem_of(name: &str) -> Option<PathBuf> {
    name.starts_with("problems/").then(|| Path::new(name).iter().take(2).collect())
}

fn has_users_files(root: &Path, folder: &Path) -> bool {
    let is_bundled = |path: &Path| {
        let bundled = BUNDLED.iter().find(|(name, _)| path == root.join(name));
        bundled.is_some_and(|(_, bytes)| {
            files::read(path, bytes.len() as u64).is_ok_and(|content| content == *bytes)
        })
    };
    WalkDir::new(root.join(folder)).min_depth(1).into_iter().flatten().any(|entry| {
        !entry.file_type().is_dir()
            && !files::is_litter(&entry.file_name().to_string_lossy())
            && !is_bundled(entry.path())
    })
}

pub struct NewProblem {
    pub files: Vec<PathBuf>,
    /// In most languages the reference is only a file to start from.
    pub reference_works: bool,
}

pub fn problem(workspace: &Workspace, name: &str, language: &str) -> Result<NewProblem> {
    require_free_name(workspace, name)?;
    let language = workspace.languages().named(language)?;
    let reference_works = language.name == "rust";
    let reference = if reference_works {
        NEW_REFERENCE.to_owned()
    } else {
        language::starting_file(language, None, None)?
    };
    let mut written = Vec::new();
    for (file, text) in [
        ("problem.toml", NEW_PROBLEM),
        ("statement.md", NEW_STATEMENT),
        (&format!("reference.{}", language.extensions[0]), &reference),
        (starter::SPEC_FILE, starter::SPEC),
        (starter::SAMPLE_FILE, starter::SAMPLE),
        ("cases/sample/1.out", "3\n"),
    ] {
        let path = workspace.problems_dir().join(name).join(file);
        files::create_new(&path, text.replace("{name}", name).as_bytes())?;
        written.push(path);
    }
    Ok(NewProblem { files: written, reference_works })
}

pub fn require_free_name(workspace: &Workspace, name: &str) -> Result<()> {
    if !name.starts_with(char::is_alphanumeric)
        || !name.chars().all(|c| c.is_alphanumeric() || "-_. ".contains(c))
    {
        let error = Error::new(format!("`{name}` cannot be a problem's name"));
        return Err(error.help("use letters, digits and `-`, as in two-sum"));
    }
    match name_clash(workspace, name)? {
        Some(cause) => Err(Error::new(cause).help("choose another name")),
        None => Ok(()),
    }
}

/// Why a new problem cannot have this name.
fn name_clash(workspace: &Workspace, name: &str) -> Result<Option<String>> {
    let dir = workspace.problems_dir().join(name);
    if dir.symlink_metadata().is_ok() {
        return Ok(Some(format!("{} already exists", files::shown(&dir))));
    }
    let other = Catalog::new(workspace, &[])?.find(name).ok();
    let other = other.filter(|other| other.dir.parent() == dir.parent());
    Ok(other.map(|other| format!("`{name}` already names {}", other.name)))
}

/// Makes problems/`name` from what `fill` writes in a draft. It appears whole and readable, or not
/// at all.
fn write_problem(
    workspace: &Workspace,
    name: &str,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let problems = workspace.problems_dir();
    files::create_dir(&problems)?;
    let drafts = tempfile::Builder::new().prefix(".judge-copy-").tempdir_in(&problems);
    let drafts = drafts.map_err(|error| files::failed("write in", &problems, error))?;
    let draft = drafts.path().join(name);
    fill(&draft)?;

    problem::load(&ProblemFolder::at(draft.clone()), workspace, &Overrides::default())
        .map_err(|error| error.without_place().context(format!("{name} cannot stand alone")))?;
    let dir = problems.join(name);
    std::fs::rename(&draft, &dir).map_err(|error| files::failed("create", &dir, error))?;
    Ok(dir)
}
