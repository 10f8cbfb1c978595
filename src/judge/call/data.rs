//! Reads a case's arguments and its answer as JSON.

use crate::compare::{JsonError, JsonValue};
use crate::files::{Blob, text::copy_normalized};
use crate::judge::setup::unreadable;
use crate::model::{Bytes, Fault, truncate, visible};
use crate::problem::Case;
use crate::sandbox::memory_file;
use std::fs::File;
use std::io::Write;

/// The size limit for a case's arguments, for its answer and for a returned value. They are held in
/// memory.
pub const MAX_VALUE_SIZE: Bytes = Bytes::mib(64);
/// A report shows this many columns of each argument.
const SHOWN_COLUMNS: usize = 300;
const MAX_SHOWN_ARGUMENTS: usize = 12;

pub struct CallArguments {
    pub function: String,
    pub values: Vec<JsonValue>,
}

/// One of a case's two texts, which is a file or the value of `key` in a `[[case]]` table.
struct CaseText<'a> {
    case: &'a Case,
    blob: &'a Blob,
    key: &'static str,
}

impl CaseText<'_> {
    fn name(&self) -> String {
        let (key, case, path) = (self.key, &self.case.name, self.blob.display_path());
        match self.blob.is_inline() {
            true => format!("`{key}` of the case `{case}` in {path}"),
            false => path,
        }
    }

    fn read(&self) -> Result<Vec<u8>, Fault> {
        if self.blob.size() > MAX_VALUE_SIZE.0 {
            let what = format!(
                "{} is larger than {MAX_VALUE_SIZE}, the limit under `call`",
                self.name()
            );
            return Err(Fault::Problem(what));
        }
        let mut text = Vec::new();
        let copied = self
            .blob
            .open()
            .and_then(|file| copy_normalized(file, &mut text));
        copied.map_err(|error| unreadable(self.blob, error))?;
        Ok(text)
    }

    fn not_json(&self, JsonError { line, what }: JsonError, advice: &str) -> Fault {
        Fault::Problem(format!(
            "{}, line {line}: this is not JSON ({what}); {advice}, such as [1, 2], \"text\" or true",
            self.name()
        ))
    }
}

pub fn read_answer(case: &Case) -> Result<JsonValue, Fault> {
    let (blob, key) = (case.answer(), "stdout");
    let text = CaseText { case, blob, key };
    JsonValue::parse(&text.read()?)
        .map_err(|error| text.not_json(error, "write the returned value"))
}

impl CallArguments {
    /// Reads one argument from each line of the input that is not blank.
    pub fn read(function: &str, case: &Case) -> Result<Self, Fault> {
        let (blob, key) = (case.input(), "stdin");
        let text = CaseText { case, blob, key };
        let values = JsonValue::parse_lines(&text.read()?)
            .map_err(|error| text.not_json(error, "write one argument on each line"))?;
        Ok(Self {
            function: function.into(),
            values,
        })
    }

    pub fn as_driver_input(&self) -> Result<File, Fault> {
        let lines = self.values.iter().flat_map(|value| [value.as_str(), "\n"]);
        memory_file(|file| Ok(file.write_all(String::from_iter(lines).as_bytes())?))
    }

    /// Returns the call as it would be written in a program, with long arguments cut.
    pub fn as_call(&self) -> String {
        let shown = self.values.iter().take(MAX_SHOWN_ARGUMENTS).map(|value| {
            let text = value.as_str();
            let start = &text[..text.floor_char_boundary(8 * SHOWN_COLUMNS)];
            truncate(&visible(start), SHOWN_COLUMNS)
        });
        let rest = (self.values.len() > MAX_SHOWN_ARGUMENTS).then(|| "…".into());
        format!(
            "{}({})",
            self.function,
            Vec::from_iter(shown.chain(rest)).join(", ")
        )
    }
}
