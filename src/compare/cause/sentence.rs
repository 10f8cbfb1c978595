//! Describes a list of differences in one sentence.

use super::difference::{OutputDifference, is_question};
use super::number;
use crate::model::{CauseKind, FailureCause, join_list, pluralize, quoted};
use std::collections::BTreeMap;

const MAX_QUOTES: usize = 3;

fn line_at(output: &str, at: usize) -> usize {
    output[..at].matches('\n').count() + 1
}

/// Describes an offset in the output, such as "after `3` on line 2".
fn place(output: &str, at: usize) -> String {
    let (before, line) = (&output[..at], line_at(output, at));
    let same_line = before.rsplit('\n').next().unwrap_or_default();
    match same_line.split_whitespace().next_back() {
        Some(word) => format!("after {} on line {line}", quoted(word)),
        None => format!("at the start of line {line}"),
    }
}

fn blanks(gap: &str) -> String {
    match gap {
        "" => "no space".into(),
        "\t" => "a tab".into(),
        _ if gap.bytes().all(|byte| byte == b' ') => pluralize(gap.len(), "space"),
        _ => quoted(gap),
    }
}

fn white_space(diff: &OutputDifference, output: &str) -> String {
    let (expected, actual, at) = (diff.expected, diff.actual, diff.at);
    let (line, place) = (line_at(output, at), place(output, at));
    let is_last = at + actual.len() == output.len();
    let [want, got] = [expected, actual].map(|gap| Vec::from_iter(gap.split('\n')));
    match (want.len() - 1, got.len() - 1) {
        _ if actual.contains('\r') && !expected.contains('\r') => {
            r"line ends of `\r\n` in place of `\n`".into()
        }
        (1.., 0) if is_last && actual.len() > want[0].len() => {
            format!("{} at the end in place of a newline", blanks(actual))
        }
        (1.., 0) if is_last => "the missing newline at the end".into(),
        (0, 1..) if is_last => "the newline at the end, which this answer does not have".into(),
        (wanted, given) if at == 0 && given > wanted => "an empty line at the start".into(),
        (wanted, given) if at == 0 && given < wanted => "a missing empty line at the start".into(),
        (1.., 0) => format!("a missing line break {place}"),
        (0, 1..) => format!("an extra line break {place}"),
        (wanted, given) if given > wanted => format!("an extra empty line after line {line}"),
        (wanted, given) if given < wanted => format!("a missing empty line after line {line}"),
        (breaks, _) => {
            let index = (0..=breaks).find(|&index| want[index] != got[index]);
            let index = index.unwrap_or(0);
            let place = match index {
                _ if index < breaks || is_last => format!("at the end of line {}", line + index),
                0 => place,
                _ => format!("at the start of line {}", line + index),
            };
            match (want[index], got[index]) {
                ("", extra) => format!("{} too many {place}", blanks(extra)),
                (lacking, "") => format!("{} missing {place}", blanks(lacking)),
                (want, got) => {
                    format!("{} in place of {} {place}", blanks(got), blanks(want))
                }
            }
        }
    }
}

fn separator(diff: &OutputDifference, output: &str) -> String {
    let place = place(output, diff.at);
    let named = |gap: &str| match gap {
        "\n" => "a line break".into(),
        " " => "a space".into(),
        _ => quoted(gap.strip_suffix('\n').unwrap_or(gap)),
    };
    let both_end_lines = diff.expected.ends_with('\n') && diff.actual.ends_with('\n');
    let gaps = [diff.expected, diff.actual];
    match gaps
        .map(|gap| if both_end_lines { gap.trim_end() } else { gap })
        .into()
    {
        ("", extra) => format!("the extra {} {place}", quoted(extra)),
        (lacking, "") if lacking.trim().is_empty() => {
            let lacking = named(lacking);
            format!("values that run together: {lacking} is missing {place}")
        }
        (lacking, "") => format!("the missing {} {place}", quoted(lacking)),
        (want, got) => format!("{} in place of {} {place}", named(got), named(want)),
    }
}

/// Quotes the first few distinct texts, without the line breaks around them.
fn quotes<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut quotes = Vec::new();
    for quote in texts.map(|text| quoted(text.trim_start().trim_end_matches(['\n', '\r']))) {
        if quotes.len() == MAX_QUOTES && !quotes.contains(&quote) {
            quotes.push("more".into());
            break;
        } else if !quotes.contains(&quote) {
            quotes.push(quote);
        }
    }
    quotes
}

/// Describes differences that are all of one kind. The result completes the sentence "It is right
/// except for …".
fn phrase(diffs: &[&OutputDifference], output: &str) -> String {
    let first = diffs[0];
    let (kind, expected, actual, at) = (first.kind, first.expected, first.actual, first.at);
    let blank_lead = actual.len() - actual.trim_start().len();
    let position = match (output[..at].trim(), output[at + actual.len()..].trim()) {
        ("", "") => "where none is expected".into(),
        _ if diffs.len() > 1 => format!("from line {} on", line_at(output, at + blank_lead)),
        ("", _) => "at the start".into(),
        (_, "") => "at the end".into(),
        _ => format!("on line {}", line_at(output, at + blank_lead)),
    };
    let phrase = match kind {
        CauseKind::Prompt => {
            let prompts = quotes(diffs.iter().map(|diff| diff.actual));
            let plural = if prompts.len() > 1 { "s" } else { "" };
            let is_certain = diffs.iter().all(|diff| is_question(diff.actual));
            let or_other = if is_certain { "" } else { " or other text" };
            return format!("the prompt{plural}{or_other} {}", join_list(prompts));
        }
        CauseKind::ExtraOutput => {
            let extra = join_list(quotes(diffs.iter().map(|diff| diff.actual)));
            return format!("the extra output {extra} {position}");
        }
        CauseKind::MissingOutput => {
            let lacking = join_list(quotes(diffs.iter().map(|diff| diff.expected)));
            return format!("the missing {lacking} {position}");
        }
        CauseKind::WhiteSpace => white_space(first, output),
        CauseKind::Separator => separator(first, output),
        CauseKind::Wording | CauseKind::LetterCase => {
            let (want, got) = (quoted(expected.trim()), quoted(actual.trim()));
            format!("{}: {got} should be {want}", kind.title())
        }
        _ => number::phrase(kind, expected, actual),
    };
    let is_like_first =
        |diff: &&OutputDifference| (diff.expected, diff.actual) == (expected, actual);
    let is_gap = matches!(kind, CauseKind::WhiteSpace | CauseKind::Separator);
    match diffs.len() {
        1 => phrase,
        count if is_gap && !diffs.iter().all(is_like_first) => {
            format!(
                "{phrase} (the first of {count} differences in {})",
                kind.title()
            )
        }
        count => format!("{phrase} (the first of {count} such places)"),
    }
}

/// Returns the cause that summarises these differences, or `None` if there are no differences.
pub fn of_differences(diffs: &[OutputDifference], output: &str) -> Option<FailureCause> {
    let mut by_kind: BTreeMap<CauseKind, Vec<&OutputDifference>> = BTreeMap::new();
    for diff in diffs {
        by_kind.entry(diff.kind).or_default().push(diff);
    }
    let &kind = by_kind.keys().next()?;
    if let Some([stop]) = by_kind.remove(&CauseKind::StopsEarly).as_deref() {
        let apart = match join_list(by_kind.keys().map(|kind| kind.title())) {
            others if others.is_empty() => "It".into(),
            others => format!("Apart from {others}, it"),
        };
        let place = place(output, output.trim_end().len());
        let next = quoted(stop.expected.trim());
        let text = format!(
            "{apart} is right as far as it goes, but stops {place}, where {next} should follow."
        );
        return Some(FailureCause::new(CauseKind::StopsEarly, text));
    }
    // The first two kinds of difference are described, and any others are only named.
    let ranked = by_kind.iter().enumerate();
    let phrases = ranked.map(|(rank, (kind, diffs))| match rank {
        0 | 1 => phrase(diffs, output),
        _ => kind.title().into(),
    });
    let phrases = Vec::from_iter(phrases).join(", and for ");
    let text = format!("It is right except for {phrases}.");
    Some(FailureCause::new(kind, text))
}
