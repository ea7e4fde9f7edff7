//! Adds a problem's included code to a solution, and decides which of the two starts the program.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::stage::{SourceCopy, Staged};
use super::{BuildError, BuildRequest};
use crate::config::{Language, Languages};
use crate::error::Error;
use crate::files;
use crate::model::{IncludedCode, SourceFile};
use crate::submission::{LARGEST_SOURCE, identifiers};

/// What an included file is called if it is the program's main one.
const DRIVERS: [&str; 3] = ["main", "__main__", "grader"];
const USUAL_MODULE: &str = "solution";

/// Afterwards the first of `used` is the main file, whosever that is.
pub fn add(
    staged: &mut Staged,
    used: &mut Vec<SourceCopy>,
    request: &BuildRequest,
    language: &Language,
    languages: &Languages,
) -> Result<(), BuildError> {
    let Some(included) = request.included else { return Ok(()) };
    let theirs = read_sources(staged, included, language, languages)?;
    if theirs.is_empty() {
        return Ok(());
    }
    let driver = driver_among(&theirs, &used[0], language).filter(|_| request.function.is_none());
    make_room(staged, used, &theirs, driver, included, language)?;

    let driver = driver.map(|driver| driver.file.name.clone());
    staged.required.push(used[0].file.name.clone());
    for copy in theirs {
        staged.required.push(copy.file.name.clone());
        match used.iter_mut().find(|own| own.file.name == copy.file.name) {
            Some(own) => *own = copy,
            None => used.push(copy),
        }
    }
    if let Some(position) = used.iter().position(|copy| Some(&copy.file.name) == driver.as_ref()) {
        used[..=position].rotate_right(1);
    }
    Ok(())
}

/// The files that are no code are staged as data.
fn read_sources(
    staged: &mut Staged,
    included: &IncludedCode,
    language: &Language,
    languages: &Languages,
) -> Result<Vec<SourceCopy>, BuildError> {
    let base = languages.base_of(language).unwrap_or(language);
    let is_code =
        |path| language.is_source(path) || language.is_header(path) || base.is_source(path);
    let mut sources = Vec::new();
    for SourceFile { path, name } in included.files_for(&language.name, language.like.as_deref()) {
        let file = SourceFile { path: path.clone(), name: staged.build_dir.join(name) };
        if is_code(path) {
            sources.push(SourceCopy::read(&file, language, Some(&included.constants))?);
        } else {
            staged.contents.insert(file.name.clone(), files::read(path, LARGEST_SOURCE)?);
            staged.data.push(file.name);
        }
    }
    Ok(sources)
}

fn driver_among<'c>(
    theirs: &'c [SourceCopy],
    solution: &SourceCopy,
    language: &Language,
) -> Option<&'c SourceCopy> {
    let mut sources = theirs.iter().filter(|copy| !language.is_header(&copy.file.name));
    let is_named = |copy: &&SourceCopy| {
        DRIVERS.contains(&files::stem_of(&copy.file.name).to_lowercase().as_str())
    };
    let has_entry = |copy: &SourceCopy| language.entry.is_match(&copy.code(language));
    // Where a program must have a `main`, that tells too.
    let lacks_main = language.needs_main() && !has_entry(solution);
    sources.clone().find(is_named).or_else(|| sources.find(|copy| lacks_main && has_entry(copy)))
}

/// Gives the solution the name that the driver imports, or else one that is not taken.
fn make_room(
    staged: &Staged,
    used: &mut [SourceCopy],
    theirs: &[SourceCopy],
    driver: Option<&SourceCopy>,
    included: &IncludedCode,
    language: &Language,
) -> Result<(), BuildError> {
    let is_taken = |name: &Path| theirs.iter().any(|copy| copy.file.name == name);
    let imported = driver.map(|driver| imported_by(driver, language)).unwrap_or_default();
    let Some(position) = solution_among(used, &is_taken, &imported, language) else {
        return Ok(());
    };
    let solution = &used[position];
    let clashes = is_taken(&solution.file.name);
    if solution.public_class(language).is_some() {
        return if clashes { Err(class_is_taken(solution)) } else { Ok(()) };
    }
    let name_for = |stem: &str| -> PathBuf {
        staged.build_dir.join(solution.renamed(stem, language).file_name().unwrap_or_default())
    };
    let usurper = theirs.iter().find(|copy| copy.file.name == name_for(USUAL_MODULE));
    if let Some(usurper) = usurper.filter(|_| imported.contains(USUAL_MODULE)) {
        let cause =
            format!("{} would be run in the solution's place", files::shown(&usurper.file.path));
        return Err(Error::new(cause).help("move it out of the included code").into());
    }

    let own = files::stem_of(&solution.file.path);
    let stems = [USUAL_MODULE.to_owned(), included.module.replace('-', "_"), own];
    let wanted = stems.iter().filter(|stem| imported.contains(*stem)).map(|stem| name_for(stem));
    // A driver may as well look for the one file that is not its own.
    let must_move = clashes || (used.len() == 1 && driver.is_some());
    let unasked = (0..).map(|tries| name_for(&(USUAL_MODULE.to_owned() + &"_".repeat(tries))));
    let is_free = |name: &PathBuf| {
        !is_taken(name)
            && (*name == solution.file.name || used.iter().all(|it| it.file.name != *name))
    };
    if let Some(name) = wanted.chain(unasked.take_while(|_| must_move)).find(is_free) {
        used[position].file.name = name;
    }
    Ok(())
}

/// The main file, unless that is the student's copy of the driver. The solution is then the one
/// source beside it. `None` if no file needs another name, or it cannot be told which.
fn solution_among(
    used: &[SourceCopy],
    is_taken: &dyn Fn(&Path) -> bool,
    imported: &HashSet<String>,
    language: &Language,
) -> Option<usize> {
    let name = |position: usize| &used[position].file.name;
    let others: Vec<_> = (1..used.len())
        .filter(|&it| !is_taken(name(it)) && !language.is_header(name(it)))
        .collect();
    if others.is_empty() || !is_taken(name(0)) {
        return Some(0);
    }
    if others.iter().any(|&other| imported.contains(&files::stem_of(name(other)))) {
        return None;
    }
    let code = used[0].code(language);
    let has_what_is_imported =
        imported.iter().any(|word| language.definition_of(word).is_match(&code));
    match others[..] {
        _ if has_what_is_imported || !language.entry.is_match(&code) => Some(0),
        [only] => Some(only),
        _ => None,
    }
}

/// The words in its imports, less the names of standard modules.
fn imported_by(driver: &SourceCopy, language: &Language) -> HashSet<String> {
    let text = driver.text();
    let imports = language.imports.groups(&text).chain(language.includes.groups(&text));
    let words = imports.flatten().flat_map(identifiers);
    words.filter(|word| !language.is_standard_name(word)).map(str::to_owned).collect()
}

fn class_is_taken(solution: &SourceCopy) -> BuildError {
    let (path, class) = (files::shown(&solution.file.path), files::stem_of(&solution.file.name));
    BuildError::Compile(
        Error::new(format!(
            "{path} has a class {class}, and so has the code that the problem adds"
        ))
        .help("hand in only the class that the problem asks for"),
    )
}
