//! Counts the right answers in outputs numbered `#k …` or `Case #k: …`.

use super::{CompareRules, is_match};
use crate::model::join_list;
use std::collections::HashMap;
use std::io::{self, Read};

/// The answers in a text longer than this are not counted, so that memory use stays bounded.
const MAX_BYTES: u64 = 1 << 20;

fn answer_number(line: &[u8]) -> Option<u64> {
    let line = line.strip_prefix(b"Case ").unwrap_or(line);
    let rest = line.strip_prefix(b"#")?;
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    str::from_utf8(&rest[..digits]).ok()?.parse().ok()
}

/// Splits a text into its answers. Each is a numbered line with the lines that follow it.
fn answers(text: &[u8]) -> Vec<(u64, &[u8])> {
    let mut starts = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        starts.extend(answer_number(line).map(|number| (number, offset)));
        offset += line.len();
    }
    let later_starts = starts.iter().skip(1).map(|&(_, start)| start);
    let bounds = starts.iter().zip(later_starts.chain([text.len()]));
    bounds
        .map(|(&(number, start), end)| (number, &text[start..end]))
        .collect()
}

fn read_if_short(text: impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    text.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= MAX_BYTES).then_some(bytes))
}

/// Returns a summary such as "8 of 10 match; #3 and #7 differ". Returns `None` if the answer is not
/// numbered, or if either text is too long.
pub fn tally(
    expected: impl Read,
    actual: impl Read,
    rules: &CompareRules,
) -> io::Result<Option<String>> {
    let Some(expected) = read_if_short(expected)?.filter(|text| answer_number(text).is_some())
    else {
        return Ok(None);
    };
    let Some(actual) = read_if_short(actual)? else {
        return Ok(None);
    };
    let expected = answers(&expected);
    let given: HashMap<u64, &[u8]> = answers(&actual).into_iter().rev().collect();
    let mut differing = Vec::new();
    for &(number, answer) in &expected {
        let is_right = |&given: &&[u8]| given == answer || is_match(answer, given, rules);
        let matches = given.get(&number).is_some_and(is_right);
        differing.extend((!matches).then_some(number));
    }
    let total = expected.len();
    let count = format!("{} of {total} match", total - differing.len());
    let names = join_list(differing.iter().map(|number| format!("#{number}")));
    Ok(Some(match differing.len() {
        0 => format!("{count}, but the output has more lines or another order"),
        1 => format!("{count}; {names} differs"),
        _ => format!("{count}; {names} differ"),
    }))
}
