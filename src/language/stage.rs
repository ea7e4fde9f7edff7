//! Works out the copies that a program is built from. The user's files are only read.

use std::path::{Path, PathBuf};

use anyhow::Result;
use minijinja::context;

use super::blame::Blame;
use super::classes::Classes;
use super::function::Function;
use super::{BuildError, Calling, Recipe};
use crate::config::{Language, fill_constants};
use crate::files;
use crate::model::{Signature, advice};
use crate::submission::{LARGEST_SOURCE, Strings, blank, identifiers, read_source};

#[derive(Debug, Default)]
pub struct Staged {
    pub files: Vec<(PathBuf, Vec<u8>)>,
    pub main: PathBuf,
    /// The files that are named to the compiler.
    pub compiled: Vec<PathBuf>,
    pub class: String,
    pub driver: PathBuf,
    pub calling: Calling,
    pub wanted: Option<String>,
    pub blame: Option<Blame>,
}

struct Copy {
    original: PathBuf,
    name: PathBuf,
    text: String,
}

/// Also returns the name of each copy with the path of its original.
pub fn stage(
    recipe: &Recipe,
    language: &Language,
    (root, originals): (&Path, &[PathBuf]),
    workspace: &Path,
) -> Result<(Staged, Vec<(String, String)>), BuildError> {
    let (mut staged, mut copies) = (Staged::default(), Vec::new());
    for original in originals {
        if !language.is_source(original) && files::is_data(original) {
            let name = original.strip_prefix(root)?.to_owned();
            staged.files.push((name, files::read(original, LARGEST_SOURCE)?));
            continue;
        }
        let text = fill_constants(read_source(original)?, recipe.constants);
        let name =
            name_of_copy(language, original.strip_prefix(root)?, &text, originals.len() == 1);
        copies.push(Copy { original: original.clone(), name, text });
    }

    if let Some(beside) = &language.beside
        && beside.when.is_match(&blank(language, &copies[0].text, Strings::Blank))
    {
        staged
            .files
            .extend(beside.files.iter().map(|(name, it)| (name.clone(), it.clone().into())));
    }
    if let Some(signature) = recipe.function {
        add_driver(&mut staged, &mut copies, language, signature, workspace)?;
    }
    if language.classes && staged.calling == Calling::Whole {
        staged.class = main_class(language, &copies[0])?;
    }

    // A file that another includes as text must not be compiled a second time.
    let others = if copies.len() > 1 { &copies[..] } else { &[] };
    let included: Vec<_> =
        others.iter().flat_map(|it| language.includes.groups(&it.text).flatten()).collect();
    let is_included =
        |name: &Path| included.iter().any(|it| Path::new(it).file_name() == name.file_name());
    let parts =
        copies[1..].iter().filter(|it| !language.is_header(&it.name) && !is_included(&it.name));
    staged.compiled.splice(0..0, copies[..1].iter().chain(parts).map(|copy| copy.name.clone()));
    staged.main.clone_from(&copies[0].name);

    let mut names = Vec::new();
    for Copy { original, name, text } in copies {
        names.push((files::slashed(&name), files::shown(&original)));
        // Java's stack traces leave the folder out.
        if language.classes {
            names.push((files::name_of(&name), files::shown(&original)));
        }
        staged.files.push((name, text.into_bytes()));
    }
    Ok((staged, names))
}

/// A lone file gets a plain name, as on a real judge: compilers balk at many that people use.
fn name_of_copy(language: &Language, own: &Path, text: &str, is_alone: bool) -> PathBuf {
    let extension = own.extension().unwrap_or_default().to_string_lossy();
    let known = language.extensions.iter().find(|known| **known == extension);
    let extension = known.unwrap_or(&language.extensions[0]);
    let public = language
        .classes
        .then(|| Classes::of(&blank(language, text, Strings::Blank)).public)
        .flatten();
    match public {
        Some(class) => own.with_file_name(format!("{class}.{extension}")),
        None if is_alone => {
            format!("{}.{extension}", if language.classes { "Main" } else { "main" }).into()
        }
        None => own.to_owned(),
    }
}

fn main_class(language: &Language, main: &Copy) -> Result<String, BuildError> {
    let code = blank(language, &main.text, Strings::Blank);
    let classes = Classes::of(&code);
    let entries = language.entry.regex().into_iter().flat_map(|entry| entry.find_iter(&code));
    let owners: Vec<_> = entries.map(|entry| classes.around(entry.start())).collect();
    let named_for_file = classes.qualified(&files::stem_of(&main.name));
    match owners.first() {
        None => Err(BuildError::Compile(format!(
            "{} has no `public static void main(String[] args)`",
            files::shown(&main.original)
        ))),
        Some(Some(first)) if !owners.contains(&Some(&named_for_file)) => Ok((*first).to_owned()),
        Some(_) => Ok(named_for_file),
    }
}

/// A lone function in a language with no driver is no fault of the submission's.
fn require_whole_program(language: &Language, main: &Copy) -> Result<(), BuildError> {
    let code = blank(language, &main.text, Strings::Blank);
    if language.entry.is_empty() || language.entry.is_match(&code) {
        return Ok(());
    }
    let (path, name) = (files::shown(&main.original), &language.name);
    Err(BuildError::Judge(advice(
        format!("{path} is not a whole program, and {name} has no driver to call a function"),
        format!(
            "read the JSON from standard input, or add [languages.{name}.function] to judge.toml"
        ),
    )))
}

fn add_driver(
    staged: &mut Staged,
    copies: &mut Vec<Copy>,
    language: &Language,
    signature: &Signature,
    workspace: &Path,
) -> Result<(), BuildError> {
    let Some(support) = &language.function else {
        return require_whole_program(language, &copies[0]);
    };
    let function = Function { support, signature };
    let wanted = staged.wanted.insert(function.wanted()?);
    let codes: Vec<_> =
        copies.iter().map(|copy| blank(language, &copy.text, Strings::Blank)).collect();
    let sources =
        codes.iter().enumerate().filter(|(index, _)| !language.is_header(&copies[*index].name));
    let mut definitions = sources.map(|(index, code)| (index, function.find_in(code)));
    let Some((index, places)) = definitions.find(|(_, places)| !places.is_empty()) else {
        let whole =
            if support.whole_program.is_empty() { &language.entry } else { &support.whole_program };
        if whole.is_empty() || whole.is_match(&codes[0]) {
            return Ok(());
        }
        let path = files::shown(&copies[0].original);
        let flaw = match language.definition_of(&signature.name).is_match(&codes[0]) {
            true => format!("gives `{}` the wrong number of parameters", signature.name),
            false => "does not define the function".to_owned(),
        };
        return Err(BuildError::Compile(format!("{path} {flaw}\n  help: write `{wanted}`")));
    };
    // When another file holds the function, the main file is only someone's test of it.
    if index > 0 {
        copies.swap(0, index);
        copies.remove(index);
    }

    let (main, code) = (&mut copies[0], &codes[index]);
    let classes = Classes::of(if language.classes { code } else { "" });
    // Other classes may hold earlier attempts, or a brute force to compare with.
    let is_in_solution = |&&at: &&usize| {
        classes.around(at).and_then(|class| class.rsplit(['.', '$']).next()) == Some("Solution")
    };
    let at = *places.iter().find(is_in_solution).unwrap_or(&places[0]);
    let macros: Vec<_> = codes.iter().flat_map(|code| lower_case_macros(code)).collect();
    let values = || context! { class => classes.around(at), package => classes.package, macros };
    let entries = language.entry.regex().into_iter().flat_map(|entry| entry.captures_iter(code));
    let leftovers: Vec<_> =
        entries.filter_map(|entry| entry.get(1)).map(|name| name.end()).collect();
    leftovers.into_iter().rev().for_each(|end| main.text.insert(end, '_'));
    main.text = format!("{}\n{}\n", main.text, function.render(&support.append, values())?);

    staged.driver = main.name.with_file_name(&support.file);
    let names = (files::slashed(&main.name), support.file.clone());
    staged.blame = Some(Blame::new(names, wanted, code, at));
    let driver = function.render(&function.driver_template(workspace)?, values())?;
    staged.files.push((staged.driver.clone(), driver.into_bytes()));
    if support.append.is_empty() && support.run.0.is_empty() {
        staged.compiled.push(staged.driver.clone());
    }
    staged.class = classes.qualified(&files::stem_of(&staged.driver));
    let needs_lengths = support.lengths && signature.returns.depth > 0;
    staged.calling = if needs_lengths { Calling::DrivenWithLengths } else { Calling::Driven };
    Ok(())
}

/// The names given to `#define` that a library's own code could use too.
fn lower_case_macros(code: &str) -> impl Iterator<Item = &str> {
    let directives = code.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
    let names =
        directives.filter_map(|it| identifiers(it.trim_start().strip_prefix("define")?).next());
    names.filter(|name| name.starts_with(|c: char| c.is_ascii_lowercase()))
}
