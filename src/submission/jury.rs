//! The source of one of the jury's programs, which may be whole folders.

use std::path::{Path, PathBuf};

use super::kind::{Kind, executable_kind, kind_of};
use super::outline::SourceIndex;
use super::parts::{Parts, common_folder};
use super::reach::{Reach, is_named_main};
use super::{LARGEST_SOURCE, read_source};
use crate::config::{Language, Languages};
use crate::error::{Error, Result};
use crate::files;
use crate::model::{JuryProgram, Source, SourceFile, Standalone, is_checktestdata};

/// How the main file of a checker, a validator or an interactor tends to be named.
const ROLES: [&str; 3] = ["check", "validat", "interact"];
/// Where a standalone program's headers go. Beside it, they would hide their precompiled forms.
const HEADERS: &str = "headers";

pub fn jury_source(program: &JuryProgram, languages: &Languages) -> Result<Source> {
    let JuryProgram { path, home, standalone, .. } = program;
    if let Some(standalone) = standalone {
        return standalone_source(path, standalone, languages);
    }
    if is_checktestdata(path) {
        return Ok(Source::Executable(path.clone()));
    }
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

fn standalone_source(path: &Path, how: &Standalone, languages: &Languages) -> Result<Source> {
    let language = match how.language {
        Some(name) => languages.named(name)?,
        None => match language_of(path, languages)? {
            Some(language) => language,
            None => return Ok(Source::Executable(path.to_owned())),
        },
    };
    let mut code = Parts::alone(path).to_code(language);
    code.variants.extend(how.standard.clone());

    let mut texts = read_source(path)?;
    let mut headers: Vec<_> = how.headers.iter().filter(|it| language.is_header(it)).collect();
    while let Some(position) = headers.iter().position(|it| texts.contains(&files::name_of(it))) {
        let header = headers.remove(position);
        texts += &read_source(header)?;
        let name = Path::new(HEADERS).join(files::name_of(header));
        code.spare.push(SourceFile { path: header.clone(), name });
    }
    code.include_dirs.extend((!code.spare.is_empty()).then(|| HEADERS.into()));
    for (name, variant) in language.variants.iter().filter(|_| how.is_tool) {
        let is_its_header =
            |file: &SourceFile| variant.header.as_ref().is_some_and(|it| file.name.ends_with(it));
        code.variants.extend(code.spare.iter().any(is_its_header).then(|| name.clone()));
    }
    Ok(Source::Code(code))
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
