//! The stack of a Windows program, whose size is a field that the linker writes in its header.
//!
//! Each linker has a flag of its own for that, and rustc may be using any of them. Setting the
//! field once it is linked serves every compiler, also one that a workspace names.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crate::model::units::{GIB, MIB};

/// Where the DOS header gives the place of the PE header.
const PE_POINTER: u64 = 0x3c;
/// From the start of the PE header.
const MAGIC: u64 = 24;
const STACK_RESERVE: u64 = MAGIC + 72;

/// It is only reserved, so a program is charged for no more than it uses.
pub fn enlarge_stack(program: &Path) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).open(program)?;
    let header = u64::from(u32::from_le_bytes(read_at(&mut file, PE_POINTER)?));
    if read_at(&mut file, header)? != *b"PE\0\0" {
        return Err(io::Error::other("it is not a Windows program"));
    }
    // Each thread reserves as much, and a 32-bit program has 2 GiB for them all.
    let is_64_bit = u16::from_le_bytes(read_at(&mut file, header + MAGIC)?) == 0x20b;
    let (wanted, width) = if is_64_bit { (GIB, 8) } else { (256 * MIB, 4) };
    file.seek(SeekFrom::Start(header + STACK_RESERVE))?;
    file.write_all(&wanted.to_le_bytes()[..width])
}

fn read_at<const N: usize>(file: &mut File, place: u64) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.seek(SeekFrom::Start(place))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
