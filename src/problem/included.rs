//! The code under include/, in a folder for each language, as our layout and Kattis's have it.

use std::path::Path;

use crate::config::Workspace;
use crate::error::Result;
use crate::model::{IncludedCode, SourceFile};
use crate::{files, text};

pub const FOLDER: &str = "include";

/// Also gives a note on the sources there that no solution gets.
pub fn read(
    dir: &Path,
    name: &str,
    workspace: &Workspace,
) -> Result<(IncludedCode, Option<String>)> {
    let mut included = IncludedCode { module: name.to_owned(), ..IncludedCode::default() };
    let root = dir.join(FOLDER);
    let mut unused = Vec::new();
    for folder in if root.is_dir() { files::list(&root)? } else { Vec::new() } {
        let paths = if folder.is_dir() { files::walk(&folder)? } else { vec![folder.clone()] };
        let Some(language) = language_of(&folder, workspace) else {
            let is_source = |path: &_| workspace.languages().for_extension(path).is_some();
            unused.extend(paths.iter().filter(|path| is_source(path)).map(|it| files::shown(it)));
            continue;
        };
        for path in paths {
            let name = path.strip_prefix(&folder)?.to_owned();
            included.files.entry(language.clone()).or_default().push(SourceFile { path, name });
        }
    }
    let note = (!unused.is_empty()).then(|| {
        let names = text::some_of(unused.iter());
        format!("no solution gets {names}; included code lies in a folder such as include/python")
    });
    Ok((included, note))
}

fn language_of(folder: &Path, workspace: &Workspace) -> Option<String> {
    match files::name_of(folder).as_str() {
        _ if !folder.is_dir() => None,
        IncludedCode::DEFAULT => Some(IncludedCode::DEFAULT.to_owned()),
        // The only one of the Kattis codes that is not ours too.
        "python3" => Some("python".to_owned()),
        name => Some(workspace.languages().named(name).ok()?.name.clone()),
    }
}
