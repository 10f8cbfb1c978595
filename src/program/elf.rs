//! Reads an ELF executable's headers to find how much memory it needs when it is loaded.

use crate::model::Bytes;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

/// The first bytes of a 64-bit, little-endian ELF file.
const MAGIC: u64 = u64::from_le_bytes(*b"\x7fELF\x02\x01\0\0");
const LOADED_SEGMENT: u64 = 1;

pub fn loaded_size(executable: &Path) -> Option<Bytes> {
    let file = File::open(executable).ok()?;
    let number = |at: u64, width: usize| {
        let mut bytes = [0; 8];
        file.read_exact_at(&mut bytes[..width], at).ok()?;
        Some(u64::from_le_bytes(bytes))
    };
    if number(0, 6)? != MAGIC {
        return None;
    }
    // These are `e_phoff`, `e_phentsize` and `e_phnum`. Each segment has `p_type` and `p_memsz`.
    let (table, stride, count) = (number(32, 8)?, number(54, 2)?, number(56, 2)?);
    let mut total = Bytes(0);
    for index in 0..count {
        let segment = table.checked_add(index * stride)?;
        if number(segment, 4)? == LOADED_SEGMENT {
            total = total + Bytes(number(segment + 40, 8)?);
        }
    }
    Some(total)
}
