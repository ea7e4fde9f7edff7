//! `judge libraries`, and the libraries of every other command.

use super::Context;
use super::args::LibraryArgs;
use crate::config::Workspace;
use crate::error::{Error, Result};
use crate::library::{self, LibraryRequest};
use crate::model::{Library, Status};
use crate::problem::Catalog;
use crate::{files, report};

impl Context {
    /// Clones those that are not on this machine yet.
    pub fn open_libraries(
        &self,
        workspace: &Workspace,
        args: &LibraryArgs,
    ) -> Result<Vec<Library>> {
        self.libraries(workspace, args, false)
    }

    fn libraries(
        &self,
        workspace: &Workspace,
        args: &LibraryArgs,
        update: bool,
    ) -> Result<Vec<Library>> {
        let has_terminal = self.console.shows_progress();
        let request = LibraryRequest { flags: &args.library, update, has_terminal };
        library::open_all(workspace, &request, &self.cancel, &mut |event| {
            self.console.tell_aside(&event)
        })
    }
}

pub fn show(context: &Context, args: &LibraryArgs, update: bool) -> Result<Status> {
    let workspace = Workspace::find(files::current_dir())?;
    let libraries = context.libraries(&workspace, args, update)?;
    require_some(&libraries)?;
    for shelves in Catalog::new(&workspace, &libraries)?.libraries() {
        let problems = shelves.all()?.len();
        context.console.text(|out| report::libraries::write(shelves.library, problems, out));
    }
    Ok(Status::Passed)
}

pub fn require_some(libraries: &[Library]) -> Result<()> {
    if !libraries.is_empty() {
        return Ok(());
    }
    Err(Error::new("no library is set up")
        .help("give --library a folder or a git URL, or add a [[library]] to judge.toml"))
}
