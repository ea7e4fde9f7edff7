//! Measures the files that a program has unlinked, and keeps on the disk by holding them open or
//! mapped.

use std::collections::HashMap;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Sizes by inode.
type Sizes = HashMap<u64, u64>;

#[derive(Default)]
pub struct NamelessFiles {
    /// As of the last sample.
    sizes: Sizes,
    /// How many bytes the program had written by then, to files and to pipes.
    written: u64,
}

impl NamelessFiles {
    /// Takes a sample of the processes `pids`, and returns the total size.
    pub fn measure(&mut self, pids: &[i32], scratch: &Path) -> u64 {
        let Ok(disk) = fs::metadata(scratch).map(|folder| folder.dev()) else { return 0 };
        let mut sizes = open_files(pids, disk);
        let mut mapped = mapped_files(pids, scratch);
        mapped.retain(|inode, _| !sizes.contains_key(inode));

        // The size of a file that is only mapped cannot be asked for, and a mapping may cover just
        // a part of it. So those that are new share what was written since the last sample.
        let written = pids.iter().filter_map(|&pid| bytes_written(pid)).sum::<u64>();
        let new = mapped.keys().filter(|inode| !self.sizes.contains_key(inode)).count();
        let share = written.saturating_sub(self.written) / new.max(1) as u64;
        for (inode, extent) in mapped {
            sizes.insert(inode, extent.max(*self.sizes.get(&inode).unwrap_or(&share)));
        }
        *self = Self { sizes, written };
        self.sizes.values().sum()
    }
}

fn open_files(pids: &[i32], disk: u64) -> Sizes {
    let listings = pids.iter().filter_map(|pid| fs::read_dir(format!("/proc/{pid}/fd")).ok());
    let open = listings.flatten().filter_map(|entry| fs::metadata(entry.ok()?.path()).ok());
    let nameless = open.filter(|file| file.nlink() == 0 && file.dev() == disk);
    nameless.map(|file| (file.ino(), file.len())).collect()
}

/// How far into each unlinked file of `scratch` a mapping reaches.
fn mapped_files(pids: &[i32], scratch: &Path) -> Sizes {
    let folder = scratch.file_name().unwrap_or_default().as_bytes();
    let mut extents = Sizes::new();
    for maps in pids.iter().filter_map(|pid| fs::read(format!("/proc/{pid}/maps")).ok()) {
        for line in maps.split(|&byte| byte == b'\n') {
            if line.ends_with(b" (deleted)")
                && memchr::memmem::find(line, folder).is_some()
                && let Some((inode, extent)) = parse_mapping(&String::from_utf8_lossy(line))
            {
                let known = extents.entry(inode).or_default();
                *known = extent.max(*known);
            }
        }
    }
    extents
}

/// The inode, and where in the file the mapping ends, from `start-end access offset disk inode`.
fn parse_mapping(line: &str) -> Option<(u64, u64)> {
    let fields: Vec<_> = line.split_whitespace().take(5).collect();
    let [range, _, offset, _, inode] = fields[..] else { return None };
    let (start, end) = range.split_once('-')?;
    let [start, end, offset] = [start, end, offset].map(|hex| u64::from_str_radix(hex, 16).ok());
    Some((inode.parse().ok()?, offset?.saturating_add(end? - start?)))
}

fn bytes_written(pid: i32) -> Option<u64> {
    let counters = fs::read_to_string(format!("/proc/{pid}/io")).ok()?;
    counters.lines().find_map(|line| line.strip_prefix("wchar: ")?.parse().ok())
}
