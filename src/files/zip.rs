//! Unpacks a zip within limits, and never outside its folder.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Component, Path, PathBuf};

use ::zip::ZipArchive;
use unicode_normalization::UnicodeNormalization;

use super::{absolute, copy, create_dir, open, set_mode, slashed, walk};
use crate::error::{Error, Result};
use crate::model::units::show_size;
use crate::text;

const LONGEST_LINK: u64 = 4096;

/// What a zip may come to. A link counts as a copy of its target, which is what it becomes.
#[derive(Clone, Copy)]
pub struct ZipLimits {
    pub bytes: u64,
    pub entries: usize,
}

impl ZipLimits {
    pub fn at_most(self, other: Self) -> Self {
        Self { bytes: self.bytes.min(other.bytes), entries: self.entries.min(other.entries) }
    }

    pub fn less(self, used: Self) -> Self {
        Self { bytes: self.bytes - used.bytes, entries: self.entries - used.entries }
    }
}

struct Unpacking<'a> {
    dir: &'a Path,
    limits: ZipLimits,
    used: ZipLimits,
}

struct Link {
    path: PathBuf,
    target: PathBuf,
}

/// `dir` must be empty or missing. Returns what it came to.
/// An error leaves the caller to name the zip.
pub fn unpack(zip: &Path, dir: &Path, limits: ZipLimits) -> Result<ZipLimits> {
    let mut unpacking = Unpacking { dir, limits, used: ZipLimits { bytes: 0, entries: 0 } };
    unpacking.unpack(open(zip)?)?;
    Ok(unpacking.used)
}

impl Unpacking<'_> {
    fn unpack(&mut self, file: File) -> Result<()> {
        let mut zip = ZipArchive::new(BufReader::new(file))
            .map_err(|error| damaged(error).context("it is cut short, or is no zip"))?;
        // The list of contents is enough to refuse it, before anything is written.
        let mut paths = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(damaged)?;
            self.count(entry.size())?;
            if entry.encrypted() {
                return Err(Error::new("it has a password").help("unpack it yourself"));
            }
            paths.push(self.place_of(&text::decode(entry.name_raw()))?);
        }
        let mut links = Vec::new();
        for (index, path) in paths.into_iter().enumerate() {
            let mut entry = zip.by_index(index).map_err(damaged)?;
            if entry.is_symlink() {
                let mut target = String::new();
                entry.take(LONGEST_LINK).read_to_string(&mut target).map_err(damaged)?;
                links.push(Link { target: absolute(&path.with_file_name(target)), path });
            } else if entry.is_dir() {
                create_dir(&path)?;
            } else if !text::decode(entry.name_raw()).ends_with('\\') {
                let size = entry.size();
                self.write(&mut entry, size, &path)?;
            }
        }
        self.copy_links(links)
    }

    fn count(&mut self, bytes: u64) -> Result<()> {
        self.used.bytes = self.used.bytes.saturating_add(bytes);
        self.used.entries += 1;
        let excess = if self.used.bytes > self.limits.bytes {
            show_size(self.limits.bytes)
        } else if self.used.entries > self.limits.entries {
            format!("{} files", self.limits.entries)
        } else {
            return Ok(());
        };
        Err(Error::new(format!("it holds more than {excess}"))
            .help("if that is right, unpack it yourself"))
    }

    fn place_of(&self, name: &str) -> Result<PathBuf> {
        // Some programs on Windows write its separator, and macOS decomposes Hangul.
        let relative = PathBuf::from(name.replace('\\', "/").nfc().collect::<String>());
        let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !relative.components().all(is_plain) {
            return Err(leads_out(name));
        }
        Ok(absolute(&self.dir.join(relative)))
    }

    fn write(&self, content: &mut dyn Read, size: u64, path: &Path) -> Result<()> {
        let in_entry = |error: Error| error.context(self.name_of(path));
        create_dir(path.parent().unwrap_or(self.dir))?;
        let mut file = File::create_new(path).map_err(|error| in_entry(error.into()))?;
        // One byte more shows a size that is a lie, and lets the checksum be read.
        copy(&mut content.take(size + 1), &mut file).map_err(|error| in_entry(error.into()))?;
        if file.metadata()?.len() != size {
            return Err(in_entry(damaged("its size is not the one that is listed")));
        }
        // A zip from Windows does not say which files are programs. Their content does.
        Ok(set_mode(path, 0o755)?)
    }

    /// No link is ever made, so nothing can be written through one.
    fn copy_links(&mut self, mut links: Vec<Link>) -> Result<()> {
        // Links to folders go last, as those may hold links to files.
        for is_ready in [Path::is_file, Path::exists] {
            while let ready @ [_, ..] =
                &Vec::from_iter(links.extract_if(.., |link| {
                    link.target.starts_with(self.dir) && is_ready(&link.target)
                }))[..]
            {
                ready.iter().try_for_each(|link| self.copy_target(link))?;
            }
        }
        links.first().map_or(Ok(()), |link| Err(leads_out(&self.name_of(&link.path))))
    }

    fn copy_target(&mut self, Link { path, target }: &Link) -> Result<()> {
        for original in if target.is_dir() { walk(target)? } else { vec![target.clone()] } {
            let size = fs::metadata(&original)?.len();
            self.count(size)?;
            let copy = super::join(path, original.strip_prefix(target)?);
            self.write(&mut open(&original)?, size, &copy)?;
        }
        Ok(())
    }

    fn name_of(&self, path: &Path) -> String {
        slashed(path.strip_prefix(self.dir).unwrap_or(path))
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(cause).help("get it again, or unpack it yourself")
}

fn leads_out(name: &str) -> Error {
    Error::new(format!("`{}` leads out of it, or nowhere", text::clip(name, 200)))
        .help("pack it again with the files themselves, and only those in its folder")
}
