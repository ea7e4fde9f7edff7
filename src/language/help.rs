//! The fix for what a failed build printed.

use std::path::Path;

use super::crates;
use crate::config::{self, Language};
use crate::error::{Error, Result};
use crate::{files, text};

const NO_FILE: &str = ": No such file or directory";

/// What the build of any language may say, and the fix.
const GENERAL: [(&str, &str); 2] = [
    (
        "Permission denied",
        "the sandbox lets a build read only the submission's own files and the toolchain; `readable` in judge.toml opens more",
    ),
    ("relocation truncated to fit", "its static arrays come to more than 2 GiB; make them smaller"),
];

/// What rustc adds when the name that it cannot find could be a crate's.
const PERHAPS_A_CRATE: [&str; 4] =
    ["unlinked crate", "undeclared crate", "missing crate", "can't find crate"];

/// What a build says when a part of its toolchain is missing, whatever the source is.
const BROKEN_TOOLCHAIN: [&str; 17] = [
    "fatal error: cannot execute ",
    "fatal error: cannot find 'ld'",
    "fatal error: cannot find ‘ld’",
    "fatal error: execvp: ",
    "fatal error: posix_spawnp: ",
    "fatal error: stdio.h: No such file",
    "ld: cannot find Scrt1.o",
    "ld: cannot find -lstdc++",
    "error while loading shared libraries",
    "error: linker `cc` not found",
    "error: could not exec the linker",
    "can't find crate for `std`",
    "error: linker `link.exe` not found",
    "fatal error: 'stdio.h' file not found",
    // Apple's `gcc` is there before the compiler is.
    "xcrun: error: ",
    "xcode-select: note: ",
    "You have not agreed to the Xcode license",
];

const WHOLE_TOOLCHAIN: &str = if cfg!(windows) {
    "for Rust: winget install Microsoft.VisualStudio.2022.BuildTools, with its C++ tools"
} else if cfg!(target_os = "macos") {
    "xcode-select --install"
} else {
    "Debian and Ubuntu: apt install build-essential"
};

/// The sanitizers' libraries are a package of their own on many systems.
const NO_SANITIZERS: [&str; 4] = [
    "cannot find -lasan",
    "cannot find -lubsan",
    "cannot find libasan",
    "cannot find /usr/lib64/libasan",
];

/// Fails if what a build printed shows that no program could have been built.
pub fn require_working_toolchain(printed: &str, language: Option<&Language>) -> Result<()> {
    if let Some(line) = printed.lines().find(|line| text::contains_any(line, &NO_SANITIZERS)) {
        return Err(Error::new("the compiler's sanitizers are not installed")
            .quoting(line)
            .help("install them (Fedora: dnf install libasan libubsan), or leave --debug out"));
    }
    let is_telling = |line: &&str| text::contains_any(line, &BROKEN_TOOLCHAIN);
    let (Some(line), Some(language)) = (printed.lines().find(is_telling), language) else {
        return Ok(());
    };
    Err(Error::new(format!("the toolchain for {} is not installed whole", language.name))
        .quoting(line)
        .help(format!(
            "install it again, with the C library's headers and a linker ({WHOLE_TOOLCHAIN})"
        )))
}

pub fn for_build(printed: &str, language: Option<&Language>, main_file: &Path) -> Option<String> {
    let own = language.into_iter().flat_map(|language| &language.build_help);
    let mut table = own.map(|(sign, fix)| (sign.as_str(), fix.as_str())).chain(GENERAL);
    if let Some((_, fix)) = table.find(|(sign, _)| printed.contains(sign)) {
        return Some(fix.to_owned());
    }
    let language = language?;
    for_crate(printed, language, main_file)
        .or_else(|| for_missing_file(printed, language, main_file))
}

fn for_crate(printed: &str, language: &Language, main_file: &Path) -> Option<String> {
    let is_telling = |line: &&str| text::contains_any(line, &PERHAPS_A_CRATE);
    let line = printed.lines().find(is_telling).filter(|_| crates::is_missing_one(printed))?;
    let name = line.rsplit('`').nth(1)?;
    let is_own_library = main_file.with_file_name("lib.rs").is_file()
        && main_file.ancestors().nth(2).is_some_and(|project| is_package_called(project, name));
    if is_own_library {
        return Some(format!(
            "a program is built as one crate; take its library in with `#[path = \"lib.rs\"] mod {name};`"
        ));
    }
    Some(format!(
        "if `{name}` is a crate, offer it in judge.toml: under [languages.{}.crates], write {name} = \"*\" or its version",
        language.name
    ))
}

fn is_package_called(project: &Path, crate_name: &str) -> bool {
    let manifest = config::read_toml::<toml::Value>(&project.join("Cargo.toml")).ok();
    let name =
        manifest.as_ref().and_then(|manifest| manifest.get("package")?.get("name")?.as_str());
    name.is_some_and(|name| name.replace('-', "_") == crate_name)
}

fn for_missing_file(printed: &str, language: &Language, main_file: &Path) -> Option<String> {
    let (before, _) = printed.split_once(NO_FILE)?;
    let named = before.trim_end_matches('`').rsplit([' ', '`']).next().unwrap_or_default();
    let path = files::absolute(&main_file.with_file_name(named));
    let (shown, name) = (files::shown(&path), &language.name);
    if !path.is_file() {
        let elsewhere = match language.search_paths.last() {
            Some(variable) => format!("; for a library elsewhere, set {variable} to its folder"),
            None => String::new(),
        };
        return Some(format!("put it in the main file's folder{elsewhere}"));
    }

    let is_beside = main_file.parent().is_some_and(|dir| path.parent() == Some(dir));
    let is_code = language.is_source(&path) || language.is_only_included(&path);
    let extension = files::extension_of(&path);
    Some(if named.split('/').any(|part| part.starts_with('.') && !part.ends_with('.')) {
        format!(
            "{shown} is kept from builds, because a name on its way starts with a dot; rename it"
        )
    } else if (!is_beside && is_code) || path.is_symlink() {
        format!(
            "{shown} is not known to be this program's own; copy it into the main file's folder"
        )
    } else if language.is_source(&path) {
        format!("{shown} is a solution itself; move what they share to a file with no main")
    } else if extension.is_empty() {
        format!("{shown} does not read as code; give it an extension such as .h")
    } else {
        let headers = [&language.headers[..], &[extension]].concat();
        format!(
            "{shown} is taken for data, which builds do not get; under [languages.{name}] in judge.toml, write headers = {headers:?}"
        )
    })
}
