//! File access whose errors name the file, and whose writes are all or nothing.

mod abandoned;
mod atomic;
mod data;
mod kind;
mod originals;
mod path;
mod stamp;
mod zip;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::model::units;
use crate::text::natural_order;
pub use abandoned::{is_abandoned, own_prefix};
pub use atomic::{check_writable, create_new, replace, replace_with, sweep_drafts};
pub use data::{copy, spool, spool_trimmed};
pub use kind::{
    OWN_SYSTEM, WINDOWS_PROGRAMS, has_extension_in, is_archive, is_build_folder, is_data,
    is_in_other_language, is_litter, is_native, is_passed_over, is_tool_file, is_zip, system_of,
};
pub use originals::{original, show_as};
pub use path::{
    absolute, current_dir, decoded_name, extension_of, join, name_of, real, shown, slashed,
    stem_of, without_extensions,
};
pub use stamp::{stamp, stamp_of};
pub use zip::{ZipLimits, unpack};

/// The error for a failure to `verb` the file at `path`.
pub fn failed(verb: &str, path: &Path, error: impl Into<io::Error>) -> Error {
    let error = error.into();
    let text = error.to_string();
    // The number adds nothing to the system's own words.
    let cause = text.split(" (os error").next().unwrap_or_default();
    let failure = Error::new(format!("cannot {verb} {}: {cause}", shown(path)));
    match error.kind() {
        io::ErrorKind::PermissionDenied => failure.help("check its owner and permissions"),
        io::ErrorKind::NotFound => failure.help("check the path, and that its folder exists"),
        io::ErrorKind::ReadOnlyFilesystem => failure.help("choose a place that can be written"),
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            failure.help("free some space on that disk, and run the command again")
        }
        io::ErrorKind::FileTooLarge => {
            failure.help("use a shell in which `ulimit -f` is unlimited")
        }
        _ => failure,
    }
}

/// Opens a regular file. A pipe or a device in its place could block for ever.
pub fn open(path: &Path) -> Result<File> {
    #[cfg(unix)]
    let file = {
        use rustix::fs::{Mode, OFlags};
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        rustix::fs::open(path, flags, Mode::empty()).map(File::from)
    };
    #[cfg(not(unix))]
    let file = File::open(path);
    let file = file.map_err(|error| failed("read", path, error))?;
    if !file.metadata().is_ok_and(|metadata| metadata.is_file()) {
        return Err(Error::new(format!("cannot read {}: it is not a regular file", shown(path))));
    }
    Ok(file)
}

/// Up to `most` bytes from the start of a file.
pub fn read_start(path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(most.min(8192) as usize);
    open(path)?.take(most).read_to_end(&mut bytes).map_err(|error| failed("read", path, error))?;
    Ok(bytes)
}

/// A whole file, unless it is longer than `most` bytes.
pub fn read(path: &Path, most: u64) -> Result<Vec<u8>> {
    let bytes = read_start(path, most + 1)?;
    if bytes.len() as u64 > most {
        let cause = format!("{} is larger than {}", shown(path), units::show_size(most));
        return Err(Error::new(cause).help("check that it is the file that you meant"));
    }
    Ok(bytes)
}

/// The entries of a folder in natural order, without litter. A missing folder has none.
pub fn list(dir: &Path) -> Result<Vec<PathBuf>> {
    let names =
        fs::read_dir(dir).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    let mut names: Vec<std::ffi::OsString> = match names {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        names => names.map_err(|error| failed("read", dir, error))?,
    };
    names.retain(|name| !is_litter(&name.to_string_lossy()));
    names.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(names.into_iter().map(|name| dir.join(name)).collect())
}

/// Every file under `dir` by name, through links and without litter. A missing folder has none.
pub fn walk(dir: &Path) -> Result<Vec<PathBuf>> {
    walk_except(dir, &[])
}

/// The same, less those in some of its own `folders`.
pub fn walk_except(dir: &Path, folders: &[&str]) -> Result<Vec<PathBuf>> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !is_litter(&name) && (entry.depth() > 1 || !folders.contains(&&*name))
    };
    let mut found = Vec::new();
    let entries = walkdir::WalkDir::new(dir).follow_links(true).min_depth(1).into_iter();
    for entry in entries.filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => found.push(entry.into_path()),
            Err(error) if error.depth() == 0 && !dir.exists() => {}
            Err(error) => return Err(walk_failed(error)),
        }
    }
    found.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(found)
}

pub fn walk_failed(error: walkdir::Error) -> Error {
    let path = error.path().map(Path::to_owned).unwrap_or_default();
    let cause = error.into_io_error().unwrap_or_else(|| io::Error::other("its links form a loop"));
    failed("read", &path, cause)
}

pub fn create_dir(dir: &Path) -> Result<()> {
    fs::create_dir_all(dir).map_err(|error| failed("create", dir, error))
}

pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(failed("remove", path, error)),
        _ => Ok(()),
    }
}

#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
pub fn is_executable(path: &Path) -> bool {
    path.is_file() && kind::is_windows_program(path)
}

/// The bytes that can still be written on the disk that holds `dir`, if it says.
pub fn room_on_disk(dir: &Path) -> Option<u64> {
    #[cfg(unix)]
    {
        let disk = rustix::fs::statvfs(dir).ok().filter(|disk| disk.f_blocks > 0)?;
        // A disk is full too when it has no entries left, and each stands for a block at least.
        let entries = if disk.f_files > 0 { disk.f_favail } else { u64::MAX };
        let blocks = if entries < 1000 { entries.min(disk.f_bavail) } else { disk.f_bavail };
        Some(blocks.saturating_mul(disk.f_frsize))
    }
    #[cfg(not(unix))]
    {
        let _ = dir;
        None
    }
}

/// Sets the Unix permission bits of `path`, on systems that have them.
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    #[cfg(unix)]
    return fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    {
        let _ = (path, mode);
        Ok(())
    }
}
