//! Executables that are too large to start.

use std::path::Path;

use elf::ElfStream;
use elf::endian::AnyEndian;

use crate::files;

/// The size of a program's static data, if this machine cannot promise so much. The kernel then
/// ends it during `exec`, by a SIGSEGV that looks like any other.
pub fn unloadable_size(program: &Path) -> Option<u64> {
    let image = ElfStream::<AnyEndian, _>::open_stream(files::open(program).ok()?).ok()?;
    let size = image.segments().iter().map(|segment| segment.p_memsz).max()?;
    let mut as_large = Vec::<u8>::new();
    let is_refused =
        as_large.try_reserve_exact(usize::try_from(size).unwrap_or(usize::MAX)).is_err();
    // The optimiser would take an allocation that is never used for one that succeeded.
    std::hint::black_box(as_large);
    is_refused.then_some(size)
}
