//! Adds the driver that calls a solution's function.

use std::ops::Range;
use std::path::Path;

use minijinja::context;

use super::blame::Blame;
use super::call::{self, Call};
use super::classes::Classes;
use super::function::Function;
use super::stage::{SourceCopy, Staged};
use super::template::{Additions, Driver};
use super::{BuildError, Calling};
use crate::config::Language;
use crate::error::{Error, Result};
use crate::files;
use crate::model::Signature;
use crate::submission::{Strings, blank, identifiers};

/// A source that does not define the function is left to run as a whole program, if it is one.
pub fn add(
    staged: &mut Staged,
    copies: &mut Vec<SourceCopy>,
    language: &Language,
    signature: &Signature,
    site: Option<&str>,
    workspace_root: &Path,
) -> Result<(), BuildError> {
    let Some(support) = &language.function else {
        return require_entry(&copies[0], language);
    };
    let function = Function { support, signature, site };
    let spelled = function.spelled()?;
    staged.signature = Some(spelled.clone());
    let mut sources =
        copies.iter().enumerate().filter(|(_, copy)| !language.is_only_included(&copy.file.name));
    let found = sources
        .find_map(|(index, copy)| Some((index, call::find(&function, language, &copy.text())?)));
    let Some((index, call)) = found else {
        return require_whole_program(&copies[0], language, &function);
    };

    // When another file holds the function, the main file is only someone's test of it.
    let mut driven = copies.clone();
    if index > 0 {
        driven.swap(0, index);
        driven.remove(index);
    }
    let (driver, appended) = render(function, &call, &driven, language, workspace_root)?;
    let can_call = call.is_by_definition || driver.handles.iter().any(|it| it == "class");
    if driver.reads_input && !function.has_class_form() {
        return Ok(());
    }
    require_features(&driver, signature, language)?;
    if !can_call {
        return require_whole_program(&copies[0], language, &function);
    }
    *copies = driven;

    let code = copies[0].code(language);
    rename_entries(&mut copies[0], &code, language);
    copies[0].bytes.extend(format!("\n{appended}\n").bytes());
    for (copy, additions) in copies.iter_mut().zip(driver.additions) {
        surround(copy, additions, language);
    }
    let main = &copies[0].file.name;
    staged.driver = main.with_file_name(&support.file);
    staged.contents.insert(staged.driver.clone(), driver.text.into_bytes());
    staged.flags = driver.flags;
    if support.append.is_empty() && support.run.0.is_empty() {
        staged.compiled.push(staged.driver.clone());
    }
    if language.classes {
        staged.class = Classes::of(&code).qualified(&files::stem_of(&staged.driver));
    }
    let source = files::slashed(&staged.as_seen_by_build(main));
    staged.blame = Some(Blame::new(&source, &support.file, &spelled, &code, call.at));
    let needs_lengths = support.lengths && signature.returns.depth > 0;
    staged.calling = if needs_lengths { Calling::DrivenWithLengths } else { Calling::Driven };
    Ok(())
}

/// The driver, and the text for the end of the first of `copies`, which has the function.
fn render(
    function: Function,
    call: &Call,
    copies: &[SourceCopy],
    language: &Language,
    workspace_root: &Path,
) -> Result<(Driver, String)> {
    let codes: Vec<_> = copies.iter().map(|copy| copy.code(language)).collect();
    let texts: Vec<_> =
        copies.iter().map(|it| blank(language, &it.text(), Strings::Keep)).collect();
    let sources = texts.iter().zip(&codes).enumerate().map(|(index, (text, code))| {
        let clause = &code[package_clause(code)];
        context! { code => text, package_clause => clause, is_main => index == 0 }
    });
    let package = codes[0][package_clause(&codes[0])].strip_prefix("package");
    let values = Function { signature: &call.signature, ..function }.values(context! {
        class => call.class,
        package => package.map(|name| name.replace([' ', '\t', ';'], "")),
        macros => codes.iter().flat_map(|code| lower_case_macros(code)).collect::<Vec<_>>(),
        code => texts.join("\n"),
    })?;
    let support = function.support;
    let appended = super::template::render(support, &support.append, values.clone())?;
    Ok((Driver::render(support, workspace_root, values, &sources.collect::<Vec<_>>())?, appended))
}

/// As in Java, Kotlin and Go. It is empty, and at the start, if there is none.
fn package_clause(code: &str) -> Range<usize> {
    let rest = code.trim_start();
    if !rest.starts_with("package ") && !rest.starts_with("package\t") {
        return 0..0;
    }
    let start = code.len() - rest.len();
    let length =
        rest.find([';', '\n']).map_or(rest.len(), |at| at + usize::from(&rest[at..=at] == ";"));
    start..start + length
}

/// No line moves, so that messages name the right ones.
fn surround(copy: &mut SourceCopy, additions: Additions, language: &Language) {
    if let Some(before) = additions.before {
        copy.bytes.splice(package_clause(&copy.code(language)), before.bytes());
    }
    if let Some(after) = additions.after {
        copy.bytes.extend(format!("\n{after}\n").bytes());
    }
}

/// What a driver cannot pass is no fault of the submission's.
fn require_features(driver: &Driver, signature: &Signature, language: &Language) -> Result<()> {
    let mut lacking = signature.features();
    lacking.retain(|feature| !driver.handles.iter().any(|handled| handled == feature));
    if lacking.is_empty() {
        return Ok(());
    }
    let (name, lacking) = (&language.name, Vec::from_iter(lacking).join(", "));
    Err(Error::new(format!("the driver for {name} cannot call `{signature}`: it lacks {lacking}"))
        .help("use another language, or write a whole program that reads the JSON"))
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
    let cause = if function.signature.is_design() {
        format!("{path} does not define the class")
    } else if language.definition_of(name).is_match(&code) {
        format!("{path} gives `{name}` the wrong number of parameters")
    } else {
        format!("{path} does not define the function")
    };
    Err(BuildError::Compile(Error::new(cause).help(format!("write `{}`", function.spelled()?))))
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
