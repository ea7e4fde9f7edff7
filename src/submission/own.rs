//! The programs that come with a problem, which are trusted and may be whole folders.

use std::path::Path;

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::LARGEST_SOURCE;
use super::bundle::{Bundler, Reach, is_named_main};
use super::kind::{Kind, executable_kind, kind_of};
use crate::config::Languages;
use crate::files;
use crate::model::Source;

/// How the main file of a checker, a validator or an interactor tends to be named.
const ROLES: [&str; 3] = ["check", "validat", "interact"];

/// One of a problem's own programs: a file whose parts lie anywhere under `top`, or a folder.
pub fn program_at(path: &Path, top: &Path, languages: &Languages) -> Result<Source> {
    let reach = Reach {
        top: if path.starts_with(top) { top } else { path.parent().unwrap_or(top) },
        headers: None,
        shared: false,
        trusted: true,
        closed: &[],
        is_personal: true,
        names_problem: &|_| false,
    };
    let mut bundler = Bundler::default();
    if !path.is_dir() {
        files::open(path)?;
        let kind = match kind_of(path, languages) {
            Kind::Data => {
                executable_kind(path).unwrap_or(Kind::Unknown("it is not a program".to_owned()))
            }
            kind => kind,
        };
        return match kind {
            Kind::Code(language) => Ok(bundler.gather(path, language, &reach)),
            Kind::Executable | Kind::Data => Ok(Source::Executable(path.to_owned())),
            Kind::Unusable(reason) | Kind::Unknown(reason) => {
                bail!("{}: {reason}", files::shown(path))
            }
        };
    }
    if ["build", "run"].iter().any(|script| path.join(script).is_file()) {
        return Ok(Source::Scripted(path.to_owned()));
    }

    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|it| !files::is_litter(&it.file_name().to_string_lossy()));
    let all: Vec<_> = entries
        .filter(|it| !it.as_ref().is_ok_and(|it| it.file_type().is_dir()))
        .map(|it| it.map(walkdir::DirEntry::into_path))
        .collect::<Result<_, _>>()
        .map_err(files::walk_failed)?;
    let sources = all.iter().filter_map(|file| Some((file, languages.for_extension(file)?)));
    let likeliest = sources.min_by_key(|(file, language)| {
        let (stem, is_program) =
            (files::stem_of(file).to_lowercase(), bundler.is_program(file, language));
        let has_role = is_program && ROLES.iter().any(|role| stem.starts_with(role));
        (stem.trim_matches('_') != "main", !has_role, !is_named_main(file), !is_program)
    });
    let Some((main, _)) = likeliest else {
        // A script has no language, and a package may keep even one file in a folder.
        if let [script] = &all[..] {
            return program_at(script, top, languages);
        }
        bail!("{}: it holds no source in a language that is set up", files::shown(path))
    };
    // The folder is the program, so all of it belongs, whether or not a reference can be seen.
    let mut source = program_at(main, top, languages)?;
    if let Source::Code { language, root, files } = &mut source {
        let language = languages.named(language)?;
        let rest = all.iter().filter(|it| {
            let is_table =
                files::is_data(it) && it.metadata().is_ok_and(|it| it.len() <= LARGEST_SOURCE);
            is_table
                || language.is_header(it)
                || (language.is_source(it) && !bundler.is_program(it, language))
        });
        files.extend(rest.filter(|it| !files.contains(it)).cloned().collect::<Vec<_>>());
        *root = if path.starts_with(&*root) { root.clone() } else { path.to_owned() };
    }
    Ok(source)
}
