//! Brings libraries onto this machine. Knows nothing of what is in them.

mod git;
mod store;

use std::path::Path;

use crate::cache::Cache;
use crate::config::{LibraryChoice, LibraryPlace, Workspace};
use crate::error::{Error, Result};
use crate::files;
use crate::model::{Cancel, Event, Library};
use git::Git;
pub use git::without_password;
use store::Store;

pub struct LibraryRequest<'a> {
    /// `--library`.
    pub flags: &'a [String],
    /// Whether clones are brought up to date.
    pub update: bool,
    /// Whether git may show its progress, and ask for a password.
    pub has_terminal: bool,
}

/// Those of the flags, and then those of judge.toml.
pub fn open_all(
    workspace: &Workspace,
    request: &LibraryRequest,
    cancel: &Cancel,
    emit: &mut dyn FnMut(Event),
) -> Result<Vec<Library>> {
    let mut listed = workspace.libraries.clone();
    let mut choices = Vec::new();
    for flag in request.flags {
        let place = LibraryPlace::of_flag(flag).map_err(|error| error.context("--library"))?;
        choices.push(match listed.iter().position(|choice| place.means(&choice.place)) {
            Some(position) if matches!(place, LibraryPlace::Git { rev: Some(_), .. }) => {
                LibraryChoice { place, ..listed.remove(position) }
            }
            Some(position) => listed.remove(position),
            None => LibraryChoice { place, exclude: Vec::new() },
        });
    }
    choices.extend(listed);

    let mut libraries = Vec::new();
    for (position, LibraryChoice { place, exclude }) in choices.into_iter().enumerate() {
        let (origin, dir, commit) = match place {
            LibraryPlace::Folder(dir) => (files::shown(require_folder(&dir)?), dir, None),
            LibraryPlace::Git { url, rev } => {
                let git = Git { has_terminal: request.has_terminal, cancel };
                let store = Store::new(&Cache::locate()?, &url, git);
                let checkout = store.check_out(rev.as_deref(), request.update, emit)?;
                (without_password(&url), checkout.dir, Some(checkout.commit))
            }
        };
        let on_command_line = position < request.flags.len();
        libraries.push(Library {
            origin,
            root: files::real(&dir),
            commit,
            exclude,
            on_command_line,
        });
    }
    Ok(libraries)
}

fn require_folder(dir: &Path) -> Result<&Path> {
    if dir.is_dir() {
        return Ok(dir);
    }
    let fault = if dir.exists() { "is no folder" } else { "does not exist" };
    Err(Error::new(format!("the library {} {fault}", files::shown(dir)))
        .help("give a folder of problems, or a git URL with its https:// or git@"))
}
