//! Finds the programs in files and folders as people keep them. Knows nothing of running.

mod answers;
mod classes;
mod declarations;
mod discover;
mod download;
mod hand_ins;
mod jury;
mod kind;
mod left_out;
mod links;
mod mentions;
mod missing;
mod outline;
mod own_data;
mod parts;
mod people;
mod project;
mod reach;
mod starter;
mod syntax;
mod unit_test;

use std::path::Path;

use crate::error::Result;
use crate::model::units::MIB;
use crate::{files, text};
pub use classes::{ClassFolder, ClassKind, Classes, name_of};
pub use declarations::{Declaration, Declarations, SOLUTION_CLASS, is_same_name};
pub use discover::{Found, Search, SearchOptions, SearchResult};
pub use download::DownloadName;
pub use jury::jury_source;
pub use kind::{Shebang, interpreter_of};
pub use starter::Starter;
pub use syntax::{Strings, blank, identifiers};

pub const LARGEST_SOURCE: u64 = 16 * MIB;

/// Whether a tool made `dir`. A `venv` may be someone's own folder, so it must show that it is not.
pub fn is_build_folder(dir: &Path) -> bool {
    const SIGNS_OF_VENV: [&str; 5] =
        ["pyvenv.cfg", "conda-meta", "bin/activate", "Scripts/activate", "Lib/site-packages"];
    match &*files::name_of(dir) {
        "venv" => SIGNS_OF_VENV.iter().any(|sign| dir.join(sign).exists()),
        name => files::is_build_folder(name),
    }
}

pub fn read_source(path: &Path) -> Result<String> {
    Ok(text::decode(&files::read(path, LARGEST_SOURCE)?))
}
