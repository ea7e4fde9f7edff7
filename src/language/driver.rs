//! Adds the driver that calls a solution's function.

use std::path::Path;

use minijinja::context;

use super::blame::Blame;
use super::classes::Classes;
use super::function::Function;
use super::stage::{SourceCopy, Staged};
use super::{BuildError, Calling};
use crate::config::Language;
use crate::error::Error;
use crate::files;
use crate::model::Signature;
use crate::submission::identifiers;

/// A source that does not define the function is left to run as a whole program, if it is one.
pub fn add(
    staged: &mut Staged,
    copies: &mut Vec<SourceCopy>,
    language: &Language,
    signature: &Signature,
    workspace_root: &Path,
) -> Result<(), BuildError> {
    let Some(support) = &language.function else {
        return require_entry(&copies[0], language);
    };
    let function = Function { support, signature };
    let spelled = function.spelled()?;
    staged.signature = Some(spelled.clone());
    let codes: Vec<_> = copies.iter().map(|copy| copy.code(language)).collect();
    let defines_it = |&index: &usize| {
        !language.is_only_included(&copies[index].file.name)
            && !function.find_in(&codes[index]).is_empty()
    };
    let Some(index) = (0..copies.len()).find(defines_it) else {
        return require_whole_program(&copies[0], language, &function);
    };
    // When another file holds the function, the main file is only someone's test of it.
    if index > 0 {
        copies.swap(0, index);
        copies.remove(index);
    }

    let (main, code) = (&mut copies[0], &codes[index]);
    let classes = Classes::of(if language.classes { code } else { "" });
    let at = likeliest(&function.find_in(code), &classes);
    let macros: Vec<_> = codes.iter().flat_map(|code| lower_case_macros(code)).collect();
    let values = || context! { class => classes.around(at), package => classes.package, macros };

    rename_entries(main, code, language);
    main.bytes.extend(format!("\n{}\n", function.render(&support.append, values())?).bytes());
    let driver = function.render(&function.driver_template(workspace_root)?, values())?;
    staged.driver = main.file.name.with_file_name(&support.file);
    staged.contents.insert(staged.driver.clone(), driver.into_bytes());
    if support.append.is_empty() && support.run.0.is_empty() {
        staged.compiled.push(staged.driver.clone());
    }
    if language.classes {
        staged.class = classes.qualified(&files::stem_of(&staged.driver));
    }
    let source = files::slashed(&staged.as_seen_by_build(&main.file.name));
    staged.blame = Some(Blame::new(&source, &support.file, &spelled, code, at));
    let needs_lengths = support.lengths && signature.returns.depth > 0;
    staged.calling = if needs_lengths { Calling::DrivenWithLengths } else { Calling::Driven };
    Ok(())
}

/// A lone function in a language with no driver is no fault of the submission's.
fn require_entry(main: &SourceCopy, language: &Language) -> Result<(), BuildError> {
    if language.entry.is_empty() || language.entry.is_match(&main.code(language)) {
        return Ok(());
    }
    let (path, name) = (files::shown(&main.file.path), &language.name);
    let cause =
        format!("{path} is not a whole program, and {name} has no driver to call a function");
    let fix = format!(
        "read the JSON from standard input, or add [languages.{name}.function] to judge.toml"
    );
    Err(BuildError::Judge(Error::new(cause).help(fix)))
}

fn require_whole_program(
    main: &SourceCopy,
    language: &Language,
    function: &Function,
) -> Result<(), BuildError> {
    let code = main.code(language);
    let own_pattern = &function.support.whole_program;
    let whole_program = if own_pattern.is_empty() { &language.entry } else { own_pattern };
    if whole_program.is_empty() || whole_program.is_match(&code) {
        return Ok(());
    }
    let (path, name) = (files::shown(&main.file.path), &function.signature.name);
    let cause = if language.definition_of(name).is_match(&code) {
        format!("{path} gives `{name}` the wrong number of parameters")
    } else {
        format!("{path} does not define the function")
    };
    Err(BuildError::Compile(Error::new(cause).help(format!("write `{}`", function.spelled()?))))
}

/// Classes other than `Solution` may hold earlier attempts, or a brute force to compare with.
fn likeliest(definitions: &[usize], classes: &Classes) -> usize {
    let is_in_solution = |&&at: &&usize| {
        classes.around(at).and_then(|class| class.rsplit(['.', '$']).next()) == Some("Solution")
    };
    *definitions.iter().find(is_in_solution).unwrap_or(&definitions[0])
}

/// The driver brings a `main` of its own, so the source's becomes `main_`.
fn rename_entries(copy: &mut SourceCopy, code: &str, language: &Language) {
    let entries = language.entry.regex().into_iter().flat_map(|entry| entry.captures_iter(code));
    let ends: Vec<_> = entries.filter_map(|entry| entry.get(1)).map(|name| name.end()).collect();
    for end in ends.into_iter().rev() {
        copy.bytes.insert(end, b'_');
    }
}

/// The names given to `#define` that a library's own code could use too.
fn lower_case_macros(code: &str) -> impl Iterator<Item = &str> {
    let directives = code.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
    let definitions =
        directives.filter_map(|directive| directive.trim_start().strip_prefix("define"));
    let names = definitions.filter_map(|definition| identifiers(definition).next());
    names.filter(|name| name.starts_with(|c: char| c.is_ascii_lowercase()))
}
