//! Searches for the lines of a transcript at which the input was typed.
//!
//! The output usually leaves one choice at each line, so the search takes linear time. With many
//! equal lines, both choices can fit, and no method is known that is always faster than quadratic.
//! So the search has a budget that is proportional to the size of the transcript.

use super::matcher::OutputMatcher;
use super::typed::TypedLines;
use std::collections::HashSet;
use std::ops::Range;

/// The search may read the transcript this many times, and `EXTRA_BUDGET_BYTES` more.
const MAX_PASSES: usize = 8;
const EXTRA_BUDGET_BYTES: usize = 16 << 20;
/// Trying a line costs this much of the budget, beside its length.
const STEP_BYTES: usize = 16;

/// At most this many choices are remembered as tried, which limits the search's memory.
const MAX_SEEN_CHOICES: usize = 1 << 20;

/// The place at which one line of the input was typed.
#[derive(Clone)]
pub(super) struct TypedLineRemoval {
    pub line: usize,
    /// The spaces of the output that belong to the prompt, although the transcript lacks them.
    pub spaces: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SearchEnd {
    Found,
    NothingFits,
    GaveUp,
}

/// How far the search has come in the output, in the transcript and in the input.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct EchoMatchPosition {
    position: usize,
    line: usize,
    removed: usize,
}

/// The furthest point that any attempt has reached, and the removals that lead to it.
#[derive(Default)]
struct BestAttempt {
    progress: EchoMatchPosition,
    removals: Vec<TypedLineRemoval>,
    /// How many of these removals the current attempt shares, so that they need not be copied.
    shared: usize,
}

impl BestAttempt {
    fn offer(&mut self, progress: EchoMatchPosition, removals: &[TypedLineRemoval]) {
        if progress > self.progress {
            self.removals.truncate(self.shared);
            self.removals.extend_from_slice(&removals[self.shared..]);
            (self.progress, self.shared) = (progress, removals.len());
        }
    }

    /// Removes the rest of the input without the output as a guide: each line at the first place
    /// that looks like a prompt. The result is used to show the difference.
    fn completed(mut self, typed: &TypedLines) -> Vec<TypedLineRemoval> {
        for line in self.progress.line..typed.lines.len() {
            let index = self.removals.len();
            let is_likely =
                |prompt: &[u8]| prompt.last().is_none_or(|last| b" \t:?>=".contains(last));
            if let Some(prompt) = typed
                .prompt(line, index)
                .filter(|_| typed.is_required(index))
                && (is_likely(prompt) || !typed.can_wait(line, index))
            {
                self.removals.push(TypedLineRemoval { line, spaces: 0..0 });
            }
        }
        self.removals
    }
}

/// Returns a removal for each line of the input, in order. It is a depth-first search that removes
/// a line as early as it can.
pub(super) fn search(
    typed: &TypedLines,
    output: &OutputMatcher,
) -> (Vec<TypedLineRemoval>, SearchEnd) {
    let cost = |line: &[u8]| line.len() + STEP_BYTES;
    let mut budget = typed
        .lines
        .iter()
        .map(|line| MAX_PASSES * cost(line))
        .sum::<usize>()
        + EXTRA_BUDGET_BYTES;
    let (mut removals, mut best) = (Vec::new(), BestAttempt::default());
    // The attempts to continue later, each with the removal that leads to it, if there is one.
    let mut pending: Vec<(EchoMatchPosition, Option<TypedLineRemoval>)> = vec![Default::default()];
    let mut seen_choices = HashSet::new();
    while let Some((progress, removal)) = pending.pop() {
        let EchoMatchPosition {
            position,
            line,
            removed,
        } = progress;
        removals.truncate(removed - usize::from(removal.is_some()));
        best.shared = best.shared.min(removals.len());
        removals.extend(removal);
        let Some(&whole) = typed.lines.get(line) else {
            if output.is_end(position) {
                return (removals, SearchEnd::Found);
            }
            best.offer(progress, &removals);
            continue;
        };
        best.offer(progress, &removals);
        let Some(left) = budget.checked_sub(cost(whole)) else {
            return (best.completed(typed), SearchEnd::GaveUp);
        };
        budget = left;
        let next = |position, removed| EchoMatchPosition {
            position,
            line: line + 1,
            removed,
        };
        let start = pending.len();
        if typed.can_wait(line, removed) {
            let kept = output.advance(whole, position);
            pending.extend(kept.map(|end| (next(end, removed), None)));
        }
        let prompt = typed.prompt(line, removed);
        if let Some(end) = prompt.and_then(|prompt| output.advance(prompt, position)) {
            let may_lack_spaces = typed.is_blank(removed)
                && prompt.is_some_and(|p| p.last().is_some_and(|last| !last.is_ascii_whitespace()));
            let spaces = Some(output.spaces_after_prompt(end))
                .filter(|spaces| may_lack_spaces && !spaces.is_empty());
            for spaces in spaces.into_iter().chain(Some(end..end)) {
                pending.push((
                    next(spaces.end, removed + 1),
                    Some(TypedLineRemoval { line, spaces }),
                ));
            }
        }
        let is_choice = pending.len() > start + 1;
        if is_choice && seen_choices.contains(&progress) {
            pending.truncate(start);
        } else if is_choice && seen_choices.len() < MAX_SEEN_CHOICES {
            seen_choices.insert(progress);
        }
    }
    (best.completed(typed), SearchEnd::NothingFits)
}
