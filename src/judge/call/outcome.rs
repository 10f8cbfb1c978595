//! Reads the result file of a driver. The student's code can write that file too, so nothing in it
//! is trusted to be well-formed.

use super::data::MAX_VALUE_SIZE;
use crate::compare::JsonValue;
use crate::model::{printable, truncate};
use crate::sandbox::open_result_file;
use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::Path;

/// How the call ended.
pub enum CallOutcome {
    Returned(JsonValue),
    /// The function is declared to return nothing. This is its first argument after the call.
    FirstArgument(JsonValue),
    /// The function returned nothing, and is not declared to. This is its first argument after the
    /// call, or `null` if it has none.
    Nothing(JsonValue),
    /// The function returned what this text describes, which is not a JSON value.
    UnsupportedValue(String),
    Missing,
    /// The function takes only these numbers of arguments.
    OtherCount(BTreeSet<usize>),
    Misfit {
        index: usize,
        type_name: String,
    },
    UnsupportedParameter(String),
    Uncallable(String),
    /// The program ended before the function returned.
    Unfinished,
}

pub struct DriverReport {
    pub outcome: CallOutcome,
    /// The number of a JavaScript function's parameters, if it is not the number of arguments.
    pub declared_count: Option<usize>,
}

fn split_at_space(line: &[u8]) -> (&[u8], &[u8]) {
    let mut parts = line.splitn(2, |&byte| byte == b' ');
    (
        parts.next().unwrap_or_default(),
        parts.next().unwrap_or_default(),
    )
}

fn number(text: &[u8]) -> Option<usize> {
    str::from_utf8(text).ok()?.parse().ok()
}

fn words(text: &[u8]) -> String {
    truncate(&printable(&text[..text.len().min(1024)]), 200)
}

fn outcome_of(line: &[u8]) -> Option<CallOutcome> {
    use CallOutcome::*;
    let (kind, rest) = split_at_space(line);
    let value = |outcome: fn(JsonValue) -> CallOutcome| match JsonValue::parse(rest) {
        Ok(value) => outcome(value),
        Err(error) => UnsupportedValue(format!("a value that cannot be compared ({})", error.what)),
    };
    Some(match kind {
        _ if rest.len() as u64 > MAX_VALUE_SIZE.0 => {
            UnsupportedValue(format!("a value of more than {MAX_VALUE_SIZE}"))
        }
        b"returned" => value(Returned),
        b"argument" => value(FirstArgument),
        b"nothing" => value(Nothing),
        b"unsupported" => UnsupportedValue(words(rest)),
        b"missing" => Missing,
        b"takes" => OtherCount(
            rest.split(|&byte| byte == b' ')
                .map(number)
                .collect::<Option<_>>()?,
        ),
        b"misfit" => {
            let (index, type_name) = split_at_space(rest);
            let (index, type_name) = (number(index)?, words(type_name));
            Misfit { index, type_name }
        }
        b"type" => UnsupportedParameter(words(rest)),
        b"uncallable" => Uncallable(words(rest)),
        _ => return None,
    })
}

impl DriverReport {
    /// Reads the file at `path`, which the program may not have written.
    pub fn read(path: &Path) -> io::Result<Self> {
        let mut text = Vec::new();
        if let Ok(file) = open_result_file(path) {
            file.take(MAX_VALUE_SIZE.0 + 1024).read_to_end(&mut text)?;
        }
        let mut lines = text.split(|&byte| byte == b'\n').peekable();
        let declared = lines.next_if(|line| line.starts_with(b"declares "));
        Ok(Self {
            declared_count: declared.and_then(|line| number(split_at_space(line).1)),
            outcome: lines
                .next()
                .and_then(outcome_of)
                .unwrap_or(CallOutcome::Unfinished),
        })
    }
}
