//! A library is other people's work, and must not reach for the user's files.

use std::path::Path;

use walkdir::WalkDir;

use crate::config::CompareSettings;
use crate::error::{Error, Result};
use crate::files;
use crate::model::units::GIB;
use crate::model::{Limits, Problem};
use crate::problem::ProblemFolder;

/// Links can make a small folder endless.
const MOST_ENTRIES: usize = 100_000;

/// A problem may ask for no more than these, however its settings read.
const MOST_MEMORY: u64 = 8 * GIB;
const MOST_BYTES: u64 = GIB;
const MOST_PROCESSES: u64 = Limits::BUILD.processes;

/// `root` is a real path. Its `.git` counts as outside, since a password may be kept there.
pub fn require_inside(path: &Path, root: &Path) -> Result<()> {
    let real = dunce::canonicalize(path).ok();
    let below = real.as_deref().and_then(|real| real.strip_prefix(root).ok());
    if below.is_some_and(|below| below.iter().all(|name| name != ".git")) {
        return Ok(());
    }
    Err(Error::new(format!("{} leads out of its library, or nowhere", files::shown(path)))
        .help("a library may use only its own files; mend it, or put this problem under `exclude`"))
}

/// To be called before anything else of the problem is read.
pub fn require_contained(folder: &ProblemFolder, root: &Path) -> Result<()> {
    require_tree_inside(&folder.dir, root)?;
    let CompareSettings { checker, interactor, .. } = &folder.settings()?.compare;
    for program in checker.iter().chain(interactor) {
        let program = files::absolute(&folder.dir.join(program));
        require_inside(&program, root)?;
        // It can use the files around it.
        if !program.starts_with(&folder.dir) {
            require_tree_inside(program.parent().unwrap_or(&program), root)?;
        }
    }
    Ok(())
}

fn require_tree_inside(dir: &Path, root: &Path) -> Result<()> {
    require_inside(dir, root)?;
    let entries = WalkDir::new(dir).follow_links(true).min_depth(1).into_iter();
    for (number, entry) in entries.enumerate() {
        if number == MOST_ENTRIES {
            let cause = format!("{} holds more than {MOST_ENTRIES} files", files::shown(dir));
            return Err(Error::new(cause).help("put this problem under `exclude`"));
        }
        match entry {
            Ok(entry) if entry.path_is_symlink() => require_inside(entry.path(), root)?,
            Ok(_) => {}
            Err(error) => {
                error.path().iter().try_for_each(|path| require_inside(path, root))?;
                return Err(files::walk_failed(error));
            }
        }
    }
    Ok(())
}

/// Makes a problem that was loaded from a library read-only, and bounds what its programs may take.
pub fn confine(problem: &mut Problem) {
    problem.policy.read_only = Some("a library's problem");
    problem.policy.regen_command = None;
    for limits in [&mut problem.limits, &mut problem.checker_limits, &mut problem.tool_limits] {
        limits.memory = limits.memory.min(MOST_MEMORY);
        limits.output = limits.output.min(MOST_BYTES);
        limits.scratch = limits.scratch.min(MOST_BYTES);
        limits.processes = limits.processes.min(MOST_PROCESSES);
    }
    let build_memory = &mut problem.build_limits.memory;
    *build_memory = build_memory.map(|memory| memory.min(MOST_MEMORY));
}
