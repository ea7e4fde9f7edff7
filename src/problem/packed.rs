//! A problem in a zip, which is unpacked into the cache once.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::is_package;
use crate::cache::{Cache, Key};
use crate::error::{Context, Result};
use crate::files::{self, ZipLimits};
use crate::model::units::GIB;

const KIND: &str = "packages";
const LIMITS: ZipLimits = ZipLimits { bytes: 4 * GIB, entries: 100_000 };
/// A problem's own folders, which are not just wrapped around it.
const INNER_FOLDERS: [&str; 2] = ["cases", "data"];

/// The problem's folder. `name` is what that is called if the zip does not say.
pub fn unpacked(zip: &Path, name: &str) -> Result<PathBuf> {
    let (cache, key) = (Cache::locate()?, Key::new().bytes(name).file(zip)?);
    let entry = cache.folder_or_fill(KIND, &key, |draft| {
        files::create_dir(&draft.join(name))?;
        let unpacked = files::unpack(zip, &draft.join(name), LIMITS);
        unpacked.map(drop).context(format!("cannot unpack {}", files::shown(zip)))
    })?;
    let mut dir = entry.dir.join(name);
    while let Some(inner) = wrapped_in(&dir)? {
        dir = inner;
    }
    Ok(dir)
}

/// The one folder that `dir` only wraps. Beside a package, a file such as a README does not count.
fn wrapped_in(dir: &Path) -> Result<Option<PathBuf>> {
    let (mut folders, others): (Vec<_>, Vec<_>) =
        files::list(dir)?.into_iter().partition(|it| it.is_dir());
    folders.retain(|folder| holds_a_file(folder));
    let [only] = &folders[..] else { return Ok(None) };
    let is_wrapped = if others.is_empty() {
        !INNER_FOLDERS.iter().any(|name| only.ends_with(name))
    } else {
        is_package(only) && !is_package(dir)
    };
    Ok(is_wrapped.then(|| only.clone()))
}

fn holds_a_file(dir: &Path) -> bool {
    WalkDir::new(dir).into_iter().flatten().any(|entry| entry.file_type().is_file())
}

/// The name of the problem in an archive. Polygon adds a revision and a system: `sum-7$linux.zip`.
pub fn name_of(archive: &Path) -> String {
    let name = files::name_of(&files::without_extensions(archive));
    let with_revision = ["$linux", "$windows"].iter().find_map(|system| name.strip_suffix(system));
    match with_revision.and_then(|name| name.rsplit_once('-')) {
        Some((short, revision)) if !short.is_empty() && revision.parse::<u32>().is_ok() => {
            short.to_owned()
        }
        _ => name,
    }
}
