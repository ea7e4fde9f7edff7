//! The source of one of the jury's programs, which are trusted and may be whole folders.

use std::path::{Path, PathBuf};

use super::LARGEST_SOURCE;
use super::kind::{Kind, executable_kind, kind_of};
use super::outline::SourceIndex;
use super::parts::{Parts, common_folder};
use super::reach::{Reach, is_named_main};
use crate::config::{Language, Languages};
use crate::error::{Error, Result};
use crate::files;
use crate::model::{JuryProgram, Source};

/// How the main file of a checker, a validator or an interactor tends to be named.
const ROLES: [&str; 3] = ["check", "validat", "interact"];

pub fn jury_source(program: &JuryProgram, languages: &Languages) -> Result<Source> {
    let JuryProgram { path, home } = program;
    if ["build", "run"].iter().any(|script| path.join(script).is_file()) {
        return Ok(Source::Scripted(path.clone()));
    }
    let mut index = SourceIndex::default();
    let in_folder = if path.is_dir() { files::walk(path)? } else { Vec::new() };
    let main = if path.is_dir() {
        main_among(&in_folder, languages, &mut index).ok_or_else(|| {
            Error::new("it holds no source in a language that is set up").at(files::shown(path))
        })?
    } else {
        path
    };
    let Some(language) = language_of(main, languages)? else {
        return Ok(Source::Executable(main.clone()));
    };

    let mut parts = Parts::gather(&Reach::of_jury(main, language, languages, home), &mut index);
    if path.is_dir() {
        add_the_rest(&mut parts, &in_folder, language, &mut index);
        parts.build_dir = common_folder(&parts.build_dir, [path]);
    }
    Ok(Source::Code(parts.to_code(language)))
}

/// `None` for an executable.
fn language_of<'l>(file: &Path, languages: &'l Languages) -> Result<Option<&'l Language>> {
    files::open(file)?;
    let kind = match kind_of(file, languages) {
        Kind::Data => executable_kind(file).unwrap_or(Kind::Data),
        kind => kind,
    };
    let error = match kind {
        Kind::Code(language) => return Ok(Some(language)),
        Kind::Executable => return Ok(None),
        Kind::Unusable(reason) | Kind::Unknown(reason) => Error::new(reason),
        Kind::Data => Error::new("it is not a program"),
    };
    Err(error.at(files::shown(file)))
}

/// What speaks for a file being the main one of a folder, strongest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    CalledMain,
    NamedForItsRole,
    RunsAndNamedLikeMain,
    NamedLikeMain,
    Runs,
    Other,
}

fn main_among<'p>(
    paths: &'p [PathBuf],
    languages: &Languages,
    index: &mut SourceIndex,
) -> Option<&'p PathBuf> {
    // A script has no language, and a package may keep even one file in a folder.
    if let [only] = paths {
        return Some(only);
    }
    let sources = paths.iter().filter_map(|path| Some((path, languages.for_extension(path)?)));
    let likeliest = sources.min_by_key(|(path, language)| {
        let stem = files::stem_of(path).to_lowercase();
        let has_entry = index.outline(path, language).has_entry;
        if stem.trim_matches('_') == "main" {
            Rank::CalledMain
        } else if has_entry && ROLES.iter().any(|role| stem.starts_with(role)) {
            Rank::NamedForItsRole
        } else {
            match (is_named_main(path), has_entry) {
                (true, true) => Rank::RunsAndNamedLikeMain,
                (true, false) => Rank::NamedLikeMain,
                (false, true) => Rank::Runs,
                (false, false) => Rank::Other,
            }
        }
    });
    likeliest.map(|(path, _)| path)
}

/// A folder is one program, so its files belong to it whether or not they are mentioned.
fn add_the_rest(
    parts: &mut Parts,
    paths: &[PathBuf],
    language: &Language,
    index: &mut SourceIndex,
) {
    for path in paths {
        if parts.used.contains(path) || parts.spare.contains(path) {
            continue;
        }
        if language.is_source(path) || language.is_header(path) {
            if !index.outline(path, language).has_entry {
                parts.used.push(path.clone());
            }
        } else if path.metadata().is_ok_and(|file| file.len() <= LARGEST_SOURCE) {
            parts.data.push(path.clone());
        }
    }
}
