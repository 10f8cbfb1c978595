//! Reads a program's files, enforces the limits on their number and size, and converts sources
//! between bytes and text.

use super::source_hints;
use crate::files::Blob;
use crate::language::LanguageConfig;
use crate::model::{Bytes, Fault, SourceText};
use crate::problem::SubmissionRules;
use crate::program::plan::{CompileErrorVerdict, Compiled, SourceReportInfo, unreadable};
use encoding_rs::Encoding;
use std::io::Read;

const MAX_FILES: usize = 1000;
pub const MAX_BYTES: Bytes = Bytes::mib(16);
/// The maximum number of bytes of a program's source code that reports show.
const MAX_SHOWN_BYTES: usize = 64 * 1024;
/// In a decoded source, a byte that is not UTF-8 is the private-use character with this number plus
/// the byte. So the byte survives edits to the text, and can be given to the compiler.
const RAW_BYTE_BASE: u32 = 0x10_FF00;

/// The number of files and bytes that can still be added to a program before it exceeds its size
/// limits.
pub struct ProgramSizeQuota {
    files: usize,
    bytes: u64,
}

impl ProgramSizeQuota {
    pub fn new() -> Self {
        Self {
            files: MAX_FILES,
            bytes: MAX_BYTES.0,
        }
    }

    pub fn take(&mut self, size: u64) -> bool {
        let fits = self.files > 0 && size <= self.bytes;
        if fits {
            (self.files, self.bytes) = (self.files - 1, self.bytes - size);
        }
        fits
    }

    pub fn read(&mut self, blob: &Blob) -> Result<Compiled<Vec<u8>>, Fault> {
        let mut bytes = Vec::new();
        let read = (blob.open()).and_then(|file| file.take(self.bytes + 1).read_to_end(&mut bytes));
        let size = read.map_err(|error| unreadable(blob, error))?;
        Ok(match self.take(size as u64) {
            true => Ok(bytes),
            false => Err(CompileErrorVerdict(format!(
                "the program is too large: the most is {MAX_BYTES} in {MAX_FILES} files"
            ))),
        })
    }
}

pub fn with_constants(bytes: Vec<u8>, rules: &SubmissionRules) -> Vec<u8> {
    match String::from_utf8(bytes) {
        Ok(text) => rules.substitute_constants(text).into_bytes(),
        Err(binary) => binary.into_bytes(),
    }
}

/// Returns the decoded text and, if some bytes were not valid, the encoding that was used. The text
/// must go through [`for_compiler`] or [`for_reader`] before it leaves minejudge.
pub fn decode(bytes: &[u8], encoding: &'static Encoding) -> (String, Option<&'static Encoding>) {
    let (text, encoding, is_damaged) = encoding.decode(bytes);
    if !is_damaged || encoding != encoding_rs::UTF_8 {
        return (text.into_owned(), is_damaged.then_some(encoding));
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let raw = |&byte: &u8| char::from_u32(RAW_BYTE_BASE + u32::from(byte));
    let characters = bytes
        .utf8_chunks()
        .flat_map(|chunk| (chunk.valid().chars()).chain(chunk.invalid().iter().filter_map(raw)));
    (characters.collect(), Some(encoding))
}

/// Returns decoded text as UTF-8, with the bytes that were not UTF-8 as they were.
pub fn with_raw_bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match u32::from(character).checked_sub(RAW_BYTE_BASE) {
            Some(byte @ 0x80..) => bytes.push(byte as u8),
            _ => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

/// Returns decoded text with U+FFFD in place of the bytes that are not UTF-8.
pub fn for_reader(text: &str) -> String {
    String::from_utf8_lossy(&with_raw_bytes(text)).into_owned()
}

/// Returns the bytes of a decoded source for the build directory. C and C++ compilers copy a string
/// literal's bytes into the program, so they get the original bytes. The others need valid UTF-8.
pub fn for_compiler(text: &str, config: &LanguageConfig) -> Vec<u8> {
    match config.is_c_or_cpp() {
        true => with_raw_bytes(text),
        false => for_reader(text).into_bytes(),
    }
}

/// Removes the encoding declaration from the first two lines of a source, because the copy in the
/// build directory is always UTF-8.
pub fn without_encoding_declaration(text: String, config: &LanguageConfig) -> String {
    if !config.description().has_encoding_declaration {
        return text;
    }
    let is_declaration = |line: &str| line.starts_with('#') && line.contains("coding");
    let mut lines: Vec<&str> = text.splitn(3, '\n').collect();
    for line in lines.iter_mut().take(2).filter(|line| is_declaration(line)) {
        *line = "#";
    }
    lines.join("\n")
}

/// Returns the note for a source that is not valid in `encoding`.
pub fn encoding_note(name: &str, encoding: &'static Encoding, config: &LanguageConfig) -> String {
    const REPLACED: &str = "some characters were replaced. That is harmless in comments; otherwise";
    const NAME_IT: &str = "save it as UTF-8, or name its encoding, as in --source-encoding cp949";
    let (effect, remedy) = match (encoding == encoding_rs::UTF_8, config.is_c_or_cpp()) {
        (true, true) => (
            "its strings are not printed as UTF-8 either. If the answers need that,",
            NAME_IT,
        ),
        (true, false) => (REPLACED, NAME_IT),
        (false, _) => (
            REPLACED,
            "judge it without --source-encoding, since it may be UTF-8",
        ),
    };
    let encoding = encoding.name();
    format!("{name} is not valid {encoding}, so {effect} {remedy}")
}

/// Records the hints and the text that reports show for one submitted source.
pub fn record_source(info: &mut SourceReportInfo, name: &str, text: &str) {
    let text = &for_reader(text);
    if info.fixed_input.is_none() {
        info.fixed_input = source_hints::fixed_input(name, text);
    }
    if info.void_main.is_none() {
        info.void_main = source_hints::void_main(name, text);
    }
    (info.compile_hints).extend(source_hints::no_break_space(name, text));
    let room = MAX_SHOWN_BYTES.saturating_sub(info.source_texts.iter().map(|s| s.text.len()).sum());
    let start = &text[..text.floor_char_boundary(room)];
    info.source_texts.push(SourceText {
        name: name.to_owned(),
        text: match text.len() > room {
            true => format!("{start}\n[the rest is not shown]").into(),
            false => text.as_str().into(),
        },
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn any_bytes_come_back_from_their_decoded_text(rest: Vec<u8>) {
            let bytes = [b"//", &rest[..]].concat();
            let text = decode(&bytes, encoding_rs::UTF_8).0;
            prop_assert_eq!(for_reader(&text), String::from_utf8_lossy(&bytes));
            prop_assert_eq!(with_raw_bytes(&text), bytes);
        }
    }
}
