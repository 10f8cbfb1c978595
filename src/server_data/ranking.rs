//! Computes the cells, the totals and the ranks of a scoreboard.

use super::counting::{Attempt, AttemptCountingRules};
use super::settings::Ranking;
use super::time::Time;
use crate::classroom::Lateness;
use crate::model::Verdict;
use crate::problem::round_score;
use std::cmp::{Ordering, Reverse};

const PENALTY_MINUTES: u64 = 20;

/// One contestant's standing on one problem.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScoreboardCell {
    /// The score of the attempt that counts, if there is one.
    pub points: Option<f64>,
    /// The minute of the first accepted attempt that was on time.
    pub solved_at: Option<u64>,
    /// The number of rejected attempts before that one. CE and JE are not among them.
    pub rejected: u64,
    /// The number of attempts that are not judged yet, or whose results are frozen.
    pub pending: u64,
}

impl ScoreboardCell {
    /// The results of attempts from `frozen_from` on are not used in any way.
    pub fn of(
        attempts: &[Attempt],
        rules: &AttemptCountingRules,
        frozen_from: Option<Time>,
    ) -> Self {
        let mut shown = attempts.to_vec();
        shown.retain(|attempt| {
            rules.ranking != Ranking::Icpc || rules.lateness(attempt) == Lateness::OnTime
        });
        for attempt in shown
            .iter_mut()
            .filter(|attempt| frozen_from.is_some_and(|time| attempt.time >= time))
        {
            attempt.summary = None;
        }
        let mut cell = Self {
            points: rules.counted(&shown).map(|counted| counted.score),
            ..Self::default()
        };
        for attempt in &shown {
            match attempt
                .summary
                .map(|summary| rules.outcome(&summary).verdict)
            {
                None => cell.pending += 1,
                Some(Verdict::CompileError | Verdict::JudgeError) => {}
                Some(Verdict::Accepted) => {
                    cell.solved_at
                        .get_or_insert(attempt.time.since(rules.starts).as_secs() / 60);
                    if rules.ranking == Ranking::Icpc {
                        break;
                    }
                }
                Some(_) => cell.rejected += 1,
            }
        }
        cell
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScoreboardTotal {
    pub points: f64,
    pub solved: u64,
    pub penalty: u64,
    /// The minute in which the last problem was solved.
    pub last_solved_at: u64,
}

impl ScoreboardTotal {
    pub fn of(cells: &[ScoreboardCell]) -> Self {
        let mut total = Self::default();
        for cell in cells {
            total.points = round_score(total.points + cell.points.unwrap_or(0.0));
            if let Some(minute) = cell.solved_at {
                total.solved += 1;
                total.penalty += minute + cell.rejected * PENALTY_MINUTES;
                total.last_solved_at = total.last_solved_at.max(minute);
            }
        }
        total
    }

    /// The better total is the smaller one.
    fn compare(&self, other: &Self, ranking: Ranking) -> Ordering {
        let icpc = |total: &Self| (Reverse(total.solved), total.penalty, total.last_solved_at);
        match ranking {
            Ranking::Icpc => icpc(self).cmp(&icpc(other)),
            Ranking::None | Ranking::Points => other.points.total_cmp(&self.points),
        }
    }
}

/// Sorts the rows, the best first, and gives each its rank. Equal totals keep their order and share a rank.
pub fn rank<T>(
    mut rows: Vec<(ScoreboardTotal, T)>,
    ranking: Ranking,
) -> Vec<(usize, ScoreboardTotal, T)> {
    rows.sort_by(|(a, _), (b, _)| a.compare(b, ranking));
    let mut ranked: Vec<(usize, ScoreboardTotal, T)> = Vec::with_capacity(rows.len());
    for (total, row) in rows {
        let equal = ranked
            .last()
            .filter(|(_, above, _)| above.compare(&total, ranking).is_eq());
        ranked.push((
            equal.map_or(ranked.len() + 1, |(rank, ..)| *rank),
            total,
            row,
        ));
    }
    ranked
}

#[cfg(test)]
mod tests {
    use super::super::counting::tests::{attempts, rules};
    use super::*;

    /// Each contestant has a name, and the attempts on each problem between bars.
    fn standings(ranking: Ranking, contestants: &[(&str, &str)]) -> String {
        let cell = |text| ScoreboardCell::of(&attempts(text), &rules(ranking, true), None);
        let rows = contestants.iter().map(|(name, text)| {
            (
                ScoreboardTotal::of(&Vec::from_iter(text.split('|').map(cell))),
                name,
            )
        });
        Vec::from_iter(
            rank(rows.collect(), ranking)
                .iter()
                .map(|(rank, _, name)| format!("{rank}{name}")),
        )
        .join(" ")
    }

    #[test]
    fn icpc_ranks_by_solved_problems_then_penalty_then_the_last_solve() {
        let contestants = [
            ("a", "1:WA 2:WA | 101:AC"),
            ("b", "10:AC | 50:AC"),
            ("c", "1:WA 10.9:AC 11:WA | 2:CE 3:JE 30:AC"),
            ("d", "30:AC | 30.5:AC"),
            ("e", "1:AC | 2:WA"),
            ("f", ""),
        ];
        assert_eq!(standings(Ranking::Icpc, &contestants), "1c 1d 3b 4e 5a 5f");
    }

    #[test]
    fn equal_points_share_a_rank() {
        let contestants = [
            ("a", "1:WA:0.3"),
            ("b", "1:WA:50 2:WA:0"),
            ("c", "1:WA:0.1 | 1:WA:0.2"),
            ("d", ""),
        ];
        assert_eq!(standings(Ranking::Points, &contestants), "1b 2a 2c 4d");
    }

    #[test]
    fn a_frozen_cell_is_the_same_whatever_the_frozen_attempts_got() {
        for ranking in [Ranking::Icpc, Ranking::Points] {
            let cell = |text| {
                ScoreboardCell::of(
                    &attempts(text),
                    &rules(ranking, true),
                    Some(Time(3_000_000)),
                )
            };
            assert_eq!(
                (cell("1:WA:0 50 60").pending, cell("1:WA:0 50 60").rejected),
                (2, 1)
            );
            for text in [
                "1:WA:0 50:AC:100 60:WA:0",
                "1:WA:0 50:CE:0 60:JE",
                "1:WA:0 50:WA:9 60:AC:100",
            ] {
                assert_eq!(cell(text), cell("1:WA:0 50 60"), "{text}");
            }
        }
    }
}
