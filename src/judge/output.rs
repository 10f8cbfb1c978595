//! Holds a program's output. As long as the output equals the start of the answer, its bytes are
//! only counted, and not stored.

use crate::files::{Blob, text::decoded};
use crate::model::truncate;
use crate::sandbox::{OutputExcerpt, open_result_file};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

const MAX_IN_MEMORY: usize = 256 * 1024;

#[derive(Clone)]
pub struct AnswerFile {
    pub blob: Blob,
    pub is_text: bool,
}

impl AnswerFile {
    pub fn open(&self) -> io::Result<Box<dyn Read>> {
        let file = self.blob.open()?;
        Ok(if self.is_text {
            Box::new(decoded(file))
        } else {
            Box::new(file)
        })
    }
}

pub struct ProgramOutput {
    answer: Option<AnswerFile>,
    /// The unread rest of the answer. It becomes `None` once the output differs from the answer.
    unmatched: Option<BufReader<Box<dyn Read>>>,
    matched: u64,
    rest: Vec<u8>,
    overflow: Option<NamedTempFile>,
    scratch: PathBuf,
}

impl ProgramOutput {
    pub(super) fn new(answer: Option<&AnswerFile>, scratch: &Path) -> io::Result<Self> {
        let reader = answer.map(|answer| {
            let capacity = answer.blob.size().clamp(64, 64 * 1024) as usize;
            io::Result::Ok(BufReader::with_capacity(capacity, answer.open()?))
        });
        Ok(Self {
            answer: answer.cloned(),
            unmatched: reader.transpose()?,
            matched: 0,
            rest: Vec::new(),
            overflow: None,
            scratch: scratch.to_owned(),
        })
    }

    /// Reads the file that a program left at `path`. Returns `None` if there is no regular file.
    pub(super) fn of_file(path: &Path, scratch: &Path) -> io::Result<Option<Self>> {
        let Ok(mut file) = open_result_file(path) else {
            return Ok(None);
        };
        let mut output = Self::new(None, scratch)?;
        io::copy(&mut file, &mut output).map(|_| Some(output))
    }

    pub(super) fn equals_answer(&mut self) -> io::Result<bool> {
        self.unmatched
            .as_mut()
            .map_or(Ok(false), |answer| Ok(answer.fill_buf()?.is_empty()))
    }

    pub fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        let start = self
            .answer
            .as_ref()
            .map_or(Ok(Box::new(io::empty()) as _), AnswerFile::open)?;
        let start = start.take(self.matched).chain(&self.rest[..]);
        Ok(match &self.overflow {
            Some(file) => Box::new(start.chain(File::open(file.path())?)),
            None => Box::new(start),
        })
    }

    /// Returns the output's first lines, for a report.
    pub(super) fn start(&self) -> Option<String> {
        const MAX_LINES: usize = 10;
        const MAX_BYTES: usize = 2048;
        let mut start = Vec::new();
        self.open()
            .ok()?
            .take(MAX_BYTES as u64)
            .read_to_end(&mut start)
            .ok()?;
        let text = String::from_utf8_lossy(&start);
        let mut lines: Vec<String> = text
            .lines()
            .take(MAX_LINES)
            .map(|line| truncate(line, 200))
            .collect();
        if start.len() == MAX_BYTES || text.lines().nth(MAX_LINES).is_some() {
            lines.push("[the rest is not shown]".into());
        }
        Some(lines.join("\n")).filter(|text| !text.is_empty())
    }

    /// Returns the start and the end of the output, as text of bounded length.
    pub(super) fn excerpt(&self) -> String {
        let mut excerpt = OutputExcerpt::default();
        let _ = self.write_to(&mut excerpt);
        excerpt.text()
    }

    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes).map(|()| bytes)
    }

    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        io::copy(&mut self.open()?, out).map(drop)
    }
}

impl Write for ProgramOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(answer) = &mut self.unmatched {
            let wanted = answer.fill_buf()?;
            let count = wanted.len().min(bytes.len());
            if bytes.is_empty() || count > 0 && wanted[..count] == bytes[..count] {
                answer.consume(count);
                self.matched += count as u64;
                return Ok(count);
            }
            self.unmatched = None;
        }
        if self.overflow.is_none() && self.rest.len() + bytes.len() > MAX_IN_MEMORY {
            self.overflow = Some(NamedTempFile::new_in(&self.scratch)?);
        }
        match &mut self.overflow {
            Some(file) => file.write(bytes),
            None => self.rest.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
