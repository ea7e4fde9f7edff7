//! `judge init` and `judge new`. Neither overwrites anything.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Context;
use crate::config::Workspace;
use crate::model::units::count;
use crate::model::{Status, advice};
use crate::problem::Catalog;
use crate::text::{printable, shell_word};
use crate::{files, language};

/// Each bundled file's path and content, listed by the build script.
const BUNDLED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

const NEW_PROBLEM: &str = r#"title = "{name}"
# aliases = ["1000"]   # numbers and titles by which solutions name this problem

[limits]
time = "2s"
memory = "512MiB"

# [compare]
# tolerance = 1e-6
"#;

const NEW_STATEMENT: &str = "# {name}\n\nPrint the sum of the integers on the input.\n";

const NEW_REFERENCE: &str = r#"use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let numbers = input.split_whitespace().map(|word| word.parse::<i64>().expect("an integer"));
    println!("{}", numbers.sum::<i64>());
}
"#;

pub fn init(context: &Context, dir: &Path) -> Result<Status> {
    let root = files::absolute(dir);
    // A folder that the user has made their own gets none of our files mixed into it.
    let unit = |name: &str| Path::new(name).iter().take(2).collect::<PathBuf>();
    let is_foreign = |entry: walkdir::DirEntry| {
        let is_ours = |(name, bytes): &(&str, &[u8])| {
            entry.path() == root.join(name)
                && std::fs::read(entry.path()).is_ok_and(|it| it == *bytes)
        };
        let is_litter = files::is_litter(&entry.file_name().to_string_lossy());
        !entry.file_type().is_dir() && !is_litter && !BUNDLED.iter().any(is_ours)
    };
    let mut taken: BTreeSet<_> = BUNDLED.iter().map(|(name, _)| unit(name)).collect();
    taken.retain(|folder| {
        let entries = walkdir::WalkDir::new(root.join(folder)).min_depth(1).into_iter();
        folder.starts_with("problems") && entries.flatten().any(is_foreign)
    });

    let mut written = 0;
    for (name, bytes) in BUNDLED.iter().filter(|(name, _)| !taken.contains(&unit(name))) {
        let path = root.join(name);
        if files::create_new(&path, bytes)? {
            written += 1;
            if bytes.starts_with(b"#!") {
                files::set_mode(&path, 0o755)
                    .map_err(|error| files::failed("mark as executable", &path, error))?;
            }
        }
    }
    let (place, kept) = (files::shown(&root), BUNDLED.len() - written);
    let kept = if kept == 0 {
        String::new()
    } else {
        format!("; kept what was already there in place of {kept}")
    };
    let enter = if place == "." { String::new() } else { format!("cd {} && ", shell_word(&place)) };
    context.console.line(printable(&format!("wrote {} in {place}{kept}", count(written, "file"))));
    context.console.line(printable(&format!("next: {enter}judge run submissions/example")));
    Ok(Status::Passed)
}

pub fn problem(context: &Context, name: &str, language: &str) -> Result<Status> {
    if !name.starts_with(char::is_alphanumeric)
        || !name.chars().all(|c| c.is_alphanumeric() || "-_. ".contains(c))
    {
        return Err(advice(
            format!("`{name}` cannot be a problem's name"),
            "use letters, digits and `-`, as in two-sum",
        ));
    }
    let workspace = Workspace::find(files::current_dir())?;
    let (dir, language) =
        (workspace.problems_dir().join(name), workspace.languages().named(language)?);
    if dir.symlink_metadata().is_ok() {
        return Err(advice(
            format!("{} already exists", files::shown(&dir)),
            "choose another name",
        ));
    }
    let catalog = Catalog::of(&workspace);
    if let Some(other) = catalog.find(name).ok().filter(|it| it.dir.parent() == dir.parent()) {
        return Err(advice(
            format!("`{name}` already names {}", other.name),
            "choose another name",
        ));
    }
    let (reference, step) = match language.name.as_str() {
        "rust" => (NEW_REFERENCE.to_owned(), "edit them"),
        _ => (language::starter(language, None)?, "write the reference, edit the rest"),
    };
    let reference_name = format!("reference.{}", language.extensions[0]);
    for (file, text) in [
        ("problem.toml", NEW_PROBLEM),
        ("statement.md", NEW_STATEMENT),
        (&reference_name, &reference),
        ("cases/sample/1.in", "1 2\n"),
        ("cases/sample/1.out", "3\n"),
    ] {
        files::create_new(&dir.join(file), text.replace("{name}", name).as_bytes())?;
        context.console.line(printable(&format!("wrote {}", files::shown(&dir.join(file)))));
    }
    context.console.line(format!(
        "next: {step}, add inputs under cases/, and run `judge regen {}`",
        shell_word(name)
    ));
    Ok(Status::Passed)
}

pub fn solution(context: &Context, problem: &str, language: &str) -> Result<Status> {
    let workspace = Workspace::find(files::current_dir())?;
    let entry = Catalog::of(&workspace).find(problem)?;
    let starter = language::starter(
        workspace.languages().named(language)?,
        entry.settings()?.function.as_ref(),
    )?;
    context.console.data(|out| out.write_all(starter.as_bytes()));
    Ok(Status::Passed)
}
