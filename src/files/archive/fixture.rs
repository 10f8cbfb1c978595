//! Builds zip files for tests, including damaged ones.

use std::io::{Cursor, Write};
use zip::{ZipWriter, write::SimpleFileOptions};

/// Builds a zip file. An entry whose content starts with `-> ` becomes a symbolic link. An entry
/// whose content starts with `#!` becomes executable.
pub fn zip(entries: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        let (name, content) = (name.as_ref(), content.as_ref());
        let options = SimpleFileOptions::default();
        if let Some(target) = content.strip_prefix(b"-> ") {
            let target = str::from_utf8(target).unwrap();
            writer.add_symlink(name, target, options).unwrap();
        } else {
            let mode = if content.starts_with(b"#!") {
                0o755
            } else {
                0o644
            };
            writer
                .start_file(name, options.unix_permissions(mode))
                .unwrap();
            writer.write_all(content).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

/// Replaces the ASCII file name `from` with the bytes `to`, which must have the same length. The
/// name is not marked as UTF-8.
pub fn rename(mut zip: Vec<u8>, from: &str, to: &[u8]) -> Vec<u8> {
    while let Some(at) = memchr::memmem::find(&zip, from.as_bytes()) {
        zip[at..at + from.len()].copy_from_slice(to);
    }
    zip
}

/// The offset of a field in a central directory header of a zip file (section 4.3.12 of APPNOTE,
/// the zip specification).
pub enum ZipHeaderField {
    Flags = 8,
    Method = 10,
    Checksum = 16,
    Size = 24,
}

/// Overwrites a field of the last entry.
pub fn patch(mut zip: Vec<u8>, field: ZipHeaderField, value: &[u8]) -> Vec<u8> {
    let at = memchr::memmem::rfind(&zip, b"PK\x01\x02").unwrap() + field as usize;
    zip[at..at + value.len()].copy_from_slice(value);
    zip
}
