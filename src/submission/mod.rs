//! Finds the programs in files and folders as people keep them. Knows nothing of running.

mod bundle;
mod discover;
mod facts;
mod kind;
mod leftovers;
mod own;
mod syntax;
mod unit_test;

use std::path::Path;

use anyhow::Result;

use crate::model::units::MIB;
use crate::{files, text};
pub use discover::{Found, Remarks, Search, Signs};
pub use kind::{Shebang, interpreter_of, is_passed_over};
pub use own::program_at;
pub use syntax::{Strings, blank, identifiers};

pub const LARGEST_SOURCE: u64 = 16 * MIB;

pub fn read_source(path: &Path) -> Result<String> {
    Ok(clean_source(&files::read(path, LARGEST_SOURCE)?))
}

/// A source as UTF-8 with LF line ends, on the same lines as before.
pub fn clean_source(bytes: &[u8]) -> String {
    let mut source = text::decode(bytes);
    // A comment that declares the old encoding would make Python decode the text a second time.
    let mut start = 0;
    let declaration = source.split_inclusive('\n').take(2).find_map(|line| {
        start += line.len();
        let at = line.find("coding:").or_else(|| line.find("coding="))?;
        line.trim_start().starts_with('#').then_some(start - line.len() + at)
    });
    if let Some(at) = declaration {
        source.replace_range(at..at + "coding:".len(), "coded  ");
    }
    source
}
