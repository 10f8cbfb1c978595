//! Reads a program's files, enforces the limits on their number and size, and converts sources to
//! UTF-8.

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

/// Returns the decoded text and, if some bytes were not valid, the encoding that was used.
pub fn decode(bytes: &[u8], encoding: &'static Encoding) -> (String, Option<&'static Encoding>) {
    let (text, encoding, is_damaged) = encoding.decode(bytes);
    (text.into_owned(), is_damaged.then_some(encoding))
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

/// Records the notes, hints and text that reports show for one submitted source.
pub fn record_source(
    info: &mut SourceReportInfo,
    name: &str,
    text: &str,
    damaged: Option<&'static Encoding>,
) {
    if let Some(encoding) = damaged {
        let remedy = match encoding == encoding_rs::UTF_8 {
            true => "name its encoding, as in --source-encoding cp949",
            false => "judge it without --source-encoding, since it may be UTF-8",
        };
        info.notes.push(format!(
            "{name} is not valid {}, so some characters were replaced. That is harmless in comments; \
             otherwise {remedy}",
            encoding.name()
        ));
    }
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
            false => text.into(),
        },
    });
}
