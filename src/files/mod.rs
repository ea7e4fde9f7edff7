//! File access whose errors name the file, and whose writes are all or nothing.

mod kind;

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail};
use tempfile::NamedTempFile;

use crate::model::{advice, units};
pub use kind::{OWN_SYSTEM, is_data, is_litter, is_native, system_of};

/// Files with this prefix are unfinished writes, and are safe to delete.
const UNFINISHED: &str = ".judge-tmp-";

/// The current folder, read once: it is set before any work starts.
pub fn current_dir() -> &'static Path {
    static CURRENT: OnceLock<PathBuf> = OnceLock::new();
    CURRENT.get_or_init(|| std::env::current_dir().unwrap_or_else(|_| PathBuf::from(".")))
}

/// `path` from the root, without `.` and `..`, and with its symbolic links left alone.
pub fn absolute(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for component in current_dir().join(path).components() {
        if component == Component::ParentDir {
            // The parent of a link is the parent of its target.
            whole = if whole.is_symlink() { real(&whole) } else { whole };
            whole.pop();
        } else {
            whole.push(component);
        }
    }
    whole
}

/// `path` with its symbolic links resolved, where it exists.
pub fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// `path` as the user would type it here.
pub fn shown(path: &Path) -> String {
    match path.strip_prefix(current_dir()) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".to_owned(),
        Ok(inside) => slashed(inside),
        Err(_) => slashed(path),
    }
}

pub fn slashed(path: &Path) -> String {
    let text = crate::text::escape_invalid(path.as_os_str().as_encoded_bytes());
    if cfg!(windows) { text.replace('\\', "/") } else { text }
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The name as its author saw it, in whatever encoding it was saved.
pub fn decoded_name(path: &Path) -> String {
    crate::text::decode(path.file_name().unwrap_or_default().as_encoded_bytes())
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The error for a failure to `verb` the file at `path`.
pub fn failed(verb: &str, path: &Path, error: impl Into<io::Error>) -> anyhow::Error {
    let error = error.into();
    let text = error.to_string();
    let cause = text.split(" (os error").next().unwrap_or_default();
    let cause = cause.replace("entity not found", "No such file or directory");
    let cause = format!("cannot {verb} {}: {cause}", shown(path));
    match error.kind() {
        io::ErrorKind::PermissionDenied => advice(cause, "check its owner and permissions"),
        io::ErrorKind::NotFound => advice(cause, "check the path, and that its folder exists"),
        io::ErrorKind::ReadOnlyFilesystem => advice(cause, "choose a place that can be written"),
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            advice(cause, "free some space on that disk, and run the command again")
        }
        _ => anyhow::Error::msg(cause),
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
        bail!("cannot read {}: it is not a regular file", shown(path));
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
        return Err(advice(cause, "check that it is the file that you meant"));
    }
    Ok(bytes)
}

/// The entries of a folder in natural order, without litter. A missing folder has none.
pub fn list(dir: &Path) -> Result<Vec<PathBuf>> {
    let names =
        fs::read_dir(dir).and_then(|entries| entries.map(|it| Ok(it?.file_name())).collect());
    let mut names: Vec<std::ffi::OsString> = match names {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        names => names.map_err(|error| failed("read", dir, error))?,
    };
    names.retain(|name| !is_litter(&name.to_string_lossy()));
    names.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(names.into_iter().map(|name| dir.join(name)).collect())
}

/// Orders "2" before "10".
pub fn natural_order(a: &str, b: &str) -> std::cmp::Ordering {
    fn run(text: &[u8]) -> (&[u8], &[u8]) {
        let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let zeros = text[..digits].iter().take_while(|&&byte| byte == b'0').count();
        (&text[zeros..digits], &text[digits..])
    }
    let (mut left, mut right) = (a.as_bytes(), b.as_bytes());
    while let ([x, left_rest @ ..], [y, right_rest @ ..]) = (left, right) {
        let order = if x.is_ascii_digit() && y.is_ascii_digit() {
            let (m, n);
            ((m, left), (n, right)) = (run(left), run(right));
            m.len().cmp(&n.len()).then(m.cmp(n))
        } else {
            (left, right) = (left_rest, right_rest);
            x.cmp(y)
        };
        if order.is_ne() {
            return order;
        }
    }
    left.len().cmp(&right.len()).then(a.cmp(b))
}

pub fn walk_failed(error: walkdir::Error) -> anyhow::Error {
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

/// A file beside `path` that can later take its place in one step.
fn draft(path: &Path) -> Result<NamedTempFile> {
    let dir = path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let create = |name: &Path| File::options().read(true).write(true).create_new(true).open(name);
    let draft = tempfile::Builder::new().prefix(UNFINISHED).make_in(dir, create);
    draft.map_err(|error| failed("write", path, error))
}

/// Fails now if `replace` would fail later. A missing folder is an error, as it may be a slip.
pub fn check_writable(path: &Path) -> Result<()> {
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        bail!("cannot write {}: it is not a regular file", shown(path));
    }
    draft(path).map(drop)
}

/// Replaces the file at `path` with what `fill` writes: a reader sees the old or the new.
pub fn replace_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let draft = draft(path)?;
    let mut writer = BufWriter::new(draft.as_file());
    let written = fill(&mut writer).and_then(|()| writer.flush());
    drop(writer);
    if let Ok(old) = fs::metadata(path) {
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    let placed = written.and_then(|()| Ok(draft.persist(path).map(drop)?));
    placed.map_err(|error| failed("write", path, error))
}

pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_with(path, |file| file.write_all(bytes))
}

/// Writes a file and its folders, unless it exists. Returns whether it was written.
pub fn create_new(path: &Path, bytes: &[u8]) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    create_dir(path.parent().unwrap_or(Path::new(".")))?;
    let mut draft = draft(path)?;
    let written = draft.as_file_mut().write_all(bytes);
    match written.and_then(|()| Ok(draft.persist_noclobber(path)?)) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        outcome => outcome.map(|_| true).map_err(|error| failed("write", path, error)),
    }
}

/// Deletes the drafts that a killed run left under `dir`.
pub fn sweep_drafts(dir: &Path) {
    for entry in walkdir::WalkDir::new(dir).into_iter().flatten() {
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(path).is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
pub fn is_executable(path: &Path) -> bool {
    path.is_file() && ["exe", "bat", "cmd"].contains(&extension_of(path).as_str())
}

/// Whether the disk that holds `dir` has less room than a build may need, or cannot say.
pub fn is_nearly_full(dir: &Path) -> bool {
    #[cfg(unix)]
    if let Ok(disk) = rustix::fs::statvfs(dir) {
        let lacks_entries = disk.f_files > 0 && disk.f_favail < 1000;
        return lacks_entries || disk.f_bavail.saturating_mul(disk.f_frsize) < 512 * units::MIB;
    }
    dir.exists()
}

/// Sets the Unix permission bits of `path`, on systems that have them.
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    #[cfg(unix)]
    return fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    return (fs::metadata(path), mode).0.map(drop);
}
