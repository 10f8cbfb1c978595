//! Finds the first place at which a returned value differs from the answer, and explains it.

use super::value::{JsonValue, items, offset_in};
use crate::compare::scan::{exact_value, same_value};
use crate::compare::unordered::unpaired;
use crate::compare::{CompareMode, CompareRules, cause, highlight, lowercase};
use crate::model::{CauseKind, DiffRow, DiffSide, FailureCause, OutputDiff, pluralize, quoted};

/// The diff shows this many bytes of each value before the difference.
const SHOWN_BEFORE: usize = 24;
const SHOWN_BYTES: usize = 400;

pub struct ValueMismatch {
    pub message: String,
    pub diff: OutputDiff,
    pub cause: Option<FailureCause>,
    /// Advice that names a tolerance under which the values are equal.
    pub tolerance_hint: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum ValueKind {
    Null,
    Boolean,
    Number,
    String,
    List,
    Object,
}

impl ValueKind {
    fn of(value: &str) -> Self {
        match value.as_bytes()[0] {
            b'n' => Self::Null,
            b't' | b'f' => Self::Boolean,
            b'"' => Self::String,
            b'[' => Self::List,
            b'{' => Self::Object,
            _ => Self::Number,
        }
    }
}

/// Quotes a value with its kind, as in "the string `"1"`".
fn with_kind(value: &str) -> String {
    let kind = match ValueKind::of(value) {
        ValueKind::Null => "",
        ValueKind::Boolean => "the boolean ",
        ValueKind::Number => "the number ",
        ValueKind::String => "the string ",
        ValueKind::List => "the list ",
        ValueKind::Object => "the object ",
    };
    format!("{kind}{}", quoted(value))
}

struct ValueDifference<'a> {
    /// The indices and keys that lead to the difference, such as `[2][0]`.
    path: String,
    what: String,
    /// The parts of the answer and of the returned value to highlight. One may be empty.
    parts: [&'a str; 2],
}

impl<'a> ValueDifference<'a> {
    fn new(what: String, parts: [&'a str; 2]) -> Self {
        let path = String::new();
        Self { path, what, parts }
    }

    fn of_values(expected: &'a str, actual: &'a str) -> Self {
        let [wanted, got] = match ValueKind::of(expected) == ValueKind::of(actual) {
            true => [expected, actual].map(quoted),
            false => [expected, actual].map(with_kind),
        };
        Self::new(format!("expected {wanted}, got {got}"), [expected, actual])
    }

    fn inside(mut self, index: impl std::fmt::Display) -> Self {
        self.path.insert_str(0, &format!("[{index}]"));
        self
    }
}

fn same_number(expected: &str, actual: &str, rules: &CompareRules) -> bool {
    if same_value(expected, actual) {
        return true;
    }
    let is_whole = |(_, digits, point): (bool, String, i64)| digits.len() as i64 <= point;
    if !expected.contains(['.', 'e', 'E']) && exact_value(actual).is_some_and(is_whole) {
        return false;
    }
    // Languages write the same floating-point number with different numbers of digits.
    let float = |number: &str| number.parse::<f64>().ok().filter(|value| value.is_finite());
    let is_same_float = expected.contains(['.', 'e', 'E'])
        && float(expected).is_some_and(|value| Some(value) == float(actual));
    is_same_float || rules.is_close(expected.as_bytes(), actual.as_bytes()) == Some(true)
}

/// Returns the empty text before the closing bracket of a list or an object.
fn end_of(value: &str) -> &str {
    &value[value.len() - 1..value.len() - 1]
}

fn of_lists<'a>(
    expected: &'a str,
    actual: &'a str,
    rules: &CompareRules,
) -> Option<ValueDifference<'a>> {
    let (mut wanted, mut got) = (items(expected), items(actual));
    let mut index = 0;
    let parts = loop {
        match (wanted.next(), got.next()) {
            (None, None) => return None,
            (Some(a), Some(b)) => match first_difference(a, b, rules) {
                Some(difference) => return Some(difference.inside(index)),
                None => index += 1,
            },
            (a, b) => break [a.unwrap_or(end_of(expected)), b.unwrap_or(end_of(actual))],
        }
    };
    let (wanted, got) = (items(expected).count(), items(actual).count());
    let what = format!(
        "expected a list of {}, got {got}",
        pluralize(wanted, "item")
    );
    Some(ValueDifference::new(what, parts))
}

fn of_objects<'a>(
    expected: &'a str,
    actual: &'a str,
    rules: &CompareRules,
) -> Option<ValueDifference<'a>> {
    let keys = |object| items(object).step_by(2);
    let [missing, extra] = unpaired(keys(expected), keys(actual), |key| key);
    if let Some(difference) = of_unpaired("the key", [expected, actual], [&missing, &extra]) {
        return Some(difference);
    }
    let values = |object| items(object).skip(1).step_by(2);
    let mut members = keys(expected).zip(values(expected).zip(values(actual)));
    members.find_map(|(key, (a, b))| {
        Some(first_difference(a, b, rules)?.inside(quoted(key).trim_matches('`')))
    })
}

/// Describes the first item that only the answer has, and the first that only the returned value has.
fn of_unpaired<'a>(
    noun: &str,
    [expected, actual]: [&'a str; 2],
    unpaired: [&[&'a str]; 2],
) -> Option<ValueDifference<'a>> {
    let [missing, extra] = unpaired.map(|items| items.first().copied());
    let clauses = [(missing, "missing"), (extra, "extra")]
        .map(|(item, state)| Some(format!("{noun} {} is {state}", quoted(item?))));
    let what = Vec::from_iter(clauses.into_iter().flatten()).join(", and ");
    let parts = [
        missing.unwrap_or(end_of(expected)),
        extra.unwrap_or(end_of(actual)),
    ];
    (!what.is_empty()).then(|| ValueDifference::new(what, parts))
}

fn first_difference<'a>(
    expected: &'a str,
    actual: &'a str,
    rules: &CompareRules,
) -> Option<ValueDifference<'a>> {
    use ValueKind::*;
    let is_same = match (ValueKind::of(expected), ValueKind::of(actual)) {
        _ if expected == actual => true,
        (List, List) => return of_lists(expected, actual, rules),
        (Object, Object) => return of_objects(expected, actual, rules),
        (Number, Number) => same_number(expected, actual, rules),
        (String, String) => rules.same_letters(expected.as_bytes(), actual.as_bytes()),
        _ => false,
    };
    (!is_same).then(|| ValueDifference::of_values(expected, actual))
}

/// Returns a text that is equal for values which are equal without a tolerance.
fn sort_key(value: &str, rules: &CompareRules) -> Vec<u8> {
    match ValueKind::of(value) {
        ValueKind::List | ValueKind::Object => {
            let keys = items(value).flat_map(|item| sort_key(item, rules).into_iter().chain(*b","));
            value.bytes().take(1).chain(keys).chain(*b"]").collect()
        }
        ValueKind::Number => match exact_value(value) {
            Some((is_negative, digits, point)) => format!("{is_negative} {digits} {point}").into(),
            None => value.into(),
        },
        _ if rules.ignore_case => lowercase(value.as_bytes()),
        _ => value.into(),
    }
}

fn difference<'a>(
    expected: &'a str,
    actual: &'a str,
    rules: &CompareRules,
) -> Option<ValueDifference<'a>> {
    let are_lists = [expected, actual].map(ValueKind::of) == [ValueKind::List; 2];
    if rules.mode != CompareMode::Unordered || !are_lists {
        return first_difference(expected, actual, rules);
    }
    let [missing, extra] = unpaired(items(expected), items(actual), |item| sort_key(item, rules));
    of_unpaired("the item", [expected, actual], [&missing, &extra])
}

/// Returns the row of a diff that shows `whole` around `part`. Of two strings, the start that
/// they share is not highlighted.
fn row(side: DiffSide, whole: &str, part: &str, shared: usize) -> DiffRow {
    let marked = offset_in(whole, part) + shared..offset_in(whole, part) + part.len();
    let start = whole.floor_char_boundary(marked.start.saturating_sub(SHOWN_BEFORE));
    let shown = &whole[start..whole.floor_char_boundary(start + SHOWN_BYTES)];
    let marks = shown
        .char_indices()
        .map(|(at, _)| marked.contains(&(start + at)));
    DiffRow {
        side,
        line: 1,
        spans: highlight::spans(shown.as_bytes(), &Vec::from_iter(marks), start > 0),
    }
}

fn diff(expected: &str, actual: &str, [wanted, got]: [&str; 2]) -> OutputDiff {
    let same_start = wanted.chars().zip(got.chars()).take_while(|(a, b)| a == b);
    let shared = match wanted.starts_with('"') {
        true => same_start.map(|(c, _)| c.len_utf8()).sum(),
        false => 0,
    };
    OutputDiff {
        line: 1,
        column: actual[..offset_in(actual, got) + shared].chars().count() as u64 + 1,
        rows: vec![
            row(DiffSide::Expected, expected, wanted, shared),
            row(DiffSide::Actual, actual, got, shared),
        ],
    }
}

/// Returns the cause, if a more lenient comparison accepts the value.
fn cause_of(expected: &str, actual: &str, rules: &CompareRules) -> Option<FailureCause> {
    let passes = |mode, ignore_case| {
        let lenient = CompareRules {
            mode,
            ignore_case,
            ..rules.clone()
        };
        difference(expected, actual, &lenient).is_none()
    };
    let (kind, text) = if passes(rules.mode, true) {
        (CauseKind::LetterCase, "It is right except for letter case.")
    } else if passes(CompareMode::Unordered, rules.ignore_case) {
        (
            CauseKind::Order,
            "It has the right items, but in another order.",
        )
    } else {
        return None;
    };
    Some(FailureCause::new(kind, text))
}

/// Returns `None` if the returned value equals the answer under `rules`.
pub fn compare_values(
    answer: &JsonValue,
    returned: &JsonValue,
    rules: &CompareRules,
) -> Option<ValueMismatch> {
    let (expected, actual) = (answer.as_str(), returned.as_str());
    let ValueDifference { path, what, parts } = difference(expected, actual, rules)?;
    let is_short = expected.len().max(actual.len()) <= cause::MAX_BYTES;
    let passes = |rules: &CompareRules| is_short && difference(expected, actual, rules).is_none();
    Some(ValueMismatch {
        message: match path.is_empty() {
            true => what,
            false => format!("at {path}: {what}"),
        },
        diff: diff(expected, actual, parts),
        cause: is_short
            .then(|| cause_of(expected, actual, rules))
            .flatten(),
        tolerance_hint: cause::tolerance_hint(parts.concat().as_bytes(), rules, passes),
    })
}
