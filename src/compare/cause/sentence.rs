//! Says in one sentence what a list of slips comes to.

use super::number;
use super::slip::Slip;
use crate::model::{Cause, CauseKind, join_list, pluralize, quoted};
use std::collections::BTreeMap;

const MAX_QUOTES: usize = 3;

fn line_at(output: &str, at: usize) -> usize {
    output[..at].matches('\n').count() + 1
}

/// "after `3` on line 2"
fn place(output: &str, at: usize) -> String {
    let (before, line) = (&output[..at], line_at(output, at));
    match before
        .rsplit('\n')
        .next()
        .and_then(|text| text.split_whitespace().next_back())
    {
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

fn white_space(slip: &Slip, output: &str) -> String {
    let Slip {
        expected,
        actual,
        at,
        ..
    } = *slip;
    let (line, place) = (line_at(output, at), place(output, at));
    let is_last = at + actual.len() == output.len();
    let (ours, theirs) = (
        Vec::from_iter(expected.split('\n')),
        Vec::from_iter(actual.split('\n')),
    );
    match (ours.len() - 1, theirs.len() - 1) {
        _ if actual.contains('\r') && !expected.contains('\r') => {
            r"line ends of `\r\n` in place of `\n`".into()
        }
        (1.., 0) if is_last && actual.len() > ours[0].len() => {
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
            let index = (0..=breaks)
                .find(|&index| ours[index] != theirs[index])
                .unwrap_or(0);
            let place = match index {
                _ if index < breaks || is_last => format!("at the end of line {}", line + index),
                0 => place,
                _ => format!("at the start of line {}", line + index),
            };
            match (ours[index], theirs[index]) {
                ("", extra) => format!("{} too many {place}", blanks(extra)),
                (lacking, "") => format!("{} missing {place}", blanks(lacking)),
                (ours, theirs) => {
                    format!("{} in place of {} {place}", blanks(theirs), blanks(ours))
                }
            }
        }
    }
}

fn separator(slip: &Slip, output: &str) -> String {
    let place = place(output, slip.at);
    let named = |gap: &str| match gap {
        "\n" => "a line break".into(),
        " " => "a space".into(),
        _ => quoted(gap.strip_suffix('\n').unwrap_or(gap)),
    };
    let both_end_lines = slip.expected.ends_with('\n') && slip.actual.ends_with('\n');
    let own = |gap| {
        if both_end_lines {
            str::trim_end(gap)
        } else {
            gap
        }
    };
    match (own(slip.expected), own(slip.actual)) {
        ("", extra) => format!("the extra {} {place}", quoted(extra)),
        (lacking, "") if lacking.trim().is_empty() => {
            format!(
                "values that run together: {} is missing {place}",
                named(lacking)
            )
        }
        (lacking, "") => format!("the missing {} {place}", quoted(lacking)),
        (ours, theirs) => format!("{} in place of {} {place}", named(theirs), named(ours)),
    }
}

/// The first few different texts, without the line breaks around them.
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

/// What follows "It is right except for", for slips of one kind.
fn phrase(slips: &[&Slip], output: &str) -> String {
    let first @ &Slip {
        kind,
        expected,
        actual,
        at,
    } = slips[0];
    let blank_lead = actual.len() - actual.trim_start().len();
    let position = match (output[..at].trim(), output[at + actual.len()..].trim()) {
        ("", "") => "where none is expected".into(),
        _ if slips.len() > 1 => format!("from line {} on", line_at(output, at + blank_lead)),
        ("", _) => "at the start".into(),
        (_, "") => "at the end".into(),
        _ => format!("on line {}", line_at(output, at + blank_lead)),
    };
    let phrase = match kind {
        CauseKind::Prompt => {
            let prompts = quotes(slips.iter().map(|slip| slip.actual));
            let noun = if prompts.len() > 1 {
                "prompts"
            } else {
                "prompt"
            };
            return format!("the {noun} {}", join_list(prompts));
        }
        CauseKind::ExtraOutput => {
            let extra = join_list(quotes(slips.iter().map(|slip| slip.actual)));
            return format!("the extra output {extra} {position}");
        }
        CauseKind::MissingOutput => {
            let lacking = join_list(quotes(slips.iter().map(|slip| slip.expected)));
            return format!("the missing {lacking} {position}");
        }
        CauseKind::WhiteSpace => white_space(first, output),
        CauseKind::Separator => separator(first, output),
        CauseKind::Wording | CauseKind::LetterCase => {
            let (ours, theirs) = (quoted(expected.trim()), quoted(actual.trim()));
            format!("{}: {theirs} should be {ours}", kind.title())
        }
        _ => number::phrase(kind, expected, actual),
    };
    match slips.len() {
        1 => phrase,
        count => format!("{phrase} (the first of {count} such places)"),
    }
}

pub fn of_slips(slips: &[Slip], output: &str) -> Option<Cause> {
    let mut by_kind: BTreeMap<CauseKind, Vec<&Slip>> = BTreeMap::new();
    for slip in slips {
        by_kind.entry(slip.kind).or_default().push(slip);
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
        return Some(Cause::new(CauseKind::StopsEarly, text));
    }
    // Two faults are spelled out, and any others only named.
    let phrases = by_kind
        .iter()
        .enumerate()
        .map(|(rank, (kind, slips))| match rank {
            0 | 1 => phrase(slips, output),
            _ => kind.title().into(),
        });
    let phrases = Vec::from_iter(phrases).join(", and for ");
    Some(Cause::new(
        kind,
        format!("It is right except for {phrases}."),
    ))
}
