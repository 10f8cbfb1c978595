//! The mode `unordered`: the same lines, each as often, in any order.

use super::rules::{NO_BREAK_SPACE, is_space};
use super::{CompareRules, lowercase};
use crate::model::{CauseKind, FailureCause, pluralize, quoted, truncate, visible};
use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::Hash;

/// At most this many missing items are kept, and as many extra ones.
const MAX_KEPT: usize = 1000;
const MAX_SHOWN: usize = 10;

/// A line without the white space at its end, and its number.
type NumberedLine<'a> = (usize, &'a [u8]);

/// Pairs the items that have equal keys. Returns the first of the expected items that are left
/// over, and the first of the actual ones.
pub(super) fn unpaired<T: Copy, K: Eq + Hash>(
    expected: impl Iterator<Item = T>,
    actual: impl Iterator<Item = T>,
    key: impl Fn(T) -> K,
) -> [Vec<T>; 2] {
    let expected = Vec::from_iter(expected);
    // For each key, how often it is expected and how often it has been found.
    let mut counts: HashMap<K, (usize, usize)> = HashMap::new();
    for &item in &expected {
        counts.entry(key(item)).or_default().0 += 1;
    }
    let mut extra = Vec::new();
    for item in actual {
        match counts.get_mut(&key(item)) {
            Some((wanted, found)) if *found < *wanted => *found += 1,
            _ => extra.extend((extra.len() < MAX_KEPT).then_some(item)),
        }
    }
    let is_missing = |&item: &T| match counts.get_mut(&key(item)) {
        Some((_, found @ 1..)) => {
            *found -= 1;
            false
        }
        _ => true,
    };
    let missing = expected.into_iter().filter(is_missing).take(MAX_KEPT);
    [missing.collect(), extra]
}

fn lines<'a>(text: &'a [u8]) -> impl Iterator<Item = NumberedLine<'a>> {
    let trimmed = |mut line: &'a [u8]| loop {
        line = match (line, line.strip_suffix(NO_BREAK_SPACE)) {
            ([rest @ .., last], _) if is_space(*last) => rest,
            (_, Some(rest)) => rest,
            _ => return line,
        };
    };
    let lines = (1..).zip(text.split(|&byte| byte == b'\n').map(trimmed));
    lines.filter(|(_, line)| !line.is_empty())
}

fn key<'a>(line: &'a [u8], rules: &CompareRules) -> Cow<'a, [u8]> {
    match rules.ignore_case {
        true => lowercase(line).into(),
        false => line.into(),
    }
}

/// Returns the lines that count, sorted. Outputs that differ only in their order give one text.
pub(super) fn sorted(text: &[u8], rules: &CompareRules) -> Vec<u8> {
    let mut keys = Vec::from_iter(lines(text).map(|(_, line)| key(line, rules)));
    keys.sort_unstable();
    keys.join(&b'\n')
}

/// The lines that only the answer has, and those that only the output has.
pub(super) struct UnpairedLines<'a> {
    missing: Vec<NumberedLine<'a>>,
    extra: Vec<NumberedLine<'a>>,
    texts: [&'a [u8]; 2],
    rules: &'a CompareRules,
}

fn count(lines: &[NumberedLine], noun: &str) -> String {
    let at_least = if lines.len() == MAX_KEPT {
        "at least "
    } else {
        ""
    };
    format!("{at_least}{}", pluralize(lines.len(), noun))
}

fn listed(lines: &[NumberedLine]) -> String {
    let shown = lines.iter().take(MAX_SHOWN);
    let shown = shown.map(|(_, line)| truncate(&visible(&line[..line.len().min(1024)]), 200));
    let rest = (lines.len() > MAX_SHOWN).then(|| "[the rest is not shown]".into());
    Vec::from_iter(shown.chain(rest)).join("\n")
}

impl<'a> UnpairedLines<'a> {
    /// Returns `None` if the output has the lines of the answer and no others.
    pub fn of(answer: &'a [u8], output: &'a [u8], rules: &'a CompareRules) -> Option<Self> {
        let (expected, actual) = (lines(answer), lines(output));
        let [missing, extra] = unpaired(expected, actual, |(_, line)| key(line, rules));
        (!missing.is_empty() || !extra.is_empty()).then_some(Self {
            missing,
            extra,
            texts: [answer, output],
            rules,
        })
    }

    /// Describes the first of `unpaired`, which are lines of the answer or of the output.
    fn describe(&self, unpaired: &[NumberedLine], side: &str, state: &str) -> Option<String> {
        let &(number, line) = unpaired.first()?;
        let wanted = key(line, self.rules);
        let [in_answer, in_output] = self.texts.map(|text| {
            let all = lines(text);
            all.filter(|(_, other)| key(other, self.rules) == wanted)
                .count()
        });
        // The values that `extract` finds are numbered, and not the lines that hold them.
        let noun = if self.rules.extract.is_some() {
            "value"
        } else {
            "line"
        };
        let mut text = format!(
            "{noun} {number} of the {side}, {}, is {state}",
            quoted(line)
        );
        if in_answer.min(in_output) > 0 {
            let times = pluralize(in_answer, "time");
            text += &format!(" (expected {times}, got {in_output})");
        }
        if unpaired.len() > 1 {
            text += &format!(", one of {}", count(unpaired, &format!("{state} {noun}")));
        }
        Some(text)
    }

    pub fn message(&self) -> String {
        let clauses = [
            self.describe(&self.missing, "answer", "missing"),
            self.describe(&self.extra, "output", "extra"),
        ];
        Vec::from_iter(clauses.into_iter().flatten()).join("; ")
    }

    /// Returns the first missing lines and the first extra lines, or "nothing else" for either.
    pub fn excerpts(&self) -> [String; 2] {
        [&self.missing, &self.extra].map(|lines| match lines.is_empty() {
            true => "nothing else".into(),
            false => listed(lines),
        })
    }

    pub fn cause(&self) -> Option<FailureCause> {
        let (kind, what) = match (&self.missing[..], &self.extra[..]) {
            ([], extra) => (CauseKind::ExtraOutput, count(extra, "extra line")),
            (missing, []) => (CauseKind::MissingOutput, count(missing, "missing line")),
            _ => return None,
        };
        Some(FailureCause::new(
            kind,
            format!("It is right except for {what}."),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn message(answer: &str, output: &str) -> Option<String> {
        let rules = CompareRules::default();
        UnpairedLines::of(answer.as_bytes(), output.as_bytes(), &rules).map(|lines| lines.message())
    }

    #[test]
    fn a_missing_or_extra_line_is_named() {
        assert_eq!(message("a\n\nb c\n", "b c\u{a0} \na"), None);
        for (output, said) in [
            ("b\nb\n", "line 1 of the answer, `a`, is missing"),
            (
                "b\na\n",
                "line 3 of the answer, `b`, is missing (expected 2 times, got 1)",
            ),
            (
                "b\nx\na\nb\ny\n",
                "line 2 of the output, `x`, is extra, one of 2 extra lines",
            ),
            (
                "b\nb\n a\n",
                "line 1 of the answer, `a`, is missing; line 3 of the output, ` a`, is extra",
            ),
        ] {
            assert_eq!(message("a\nb\nb\n", output).as_deref(), Some(said));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn an_output_passes_exactly_when_sorting_makes_it_the_answer(
            mut answer in prop::collection::vec("[ab]", 0..5),
            mut output in prop::collection::vec("[ab]", 0..5),
        ) {
            let passes = message(&answer.join("\n"), &output.join("\n")).is_none();
            answer.sort();
            output.sort();
            prop_assert_eq!(passes, answer == output);
        }
    }
}
