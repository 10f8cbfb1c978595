//! Decides which of a student's attempts on a problem counts.

use super::database::SubmissionId;
use super::results::{ResultStage, ResultSummary, StageOutcome};
use super::settings::Ranking;
use super::time::Time;
use crate::classroom::{LatePenalty, Lateness};
use crate::model::Verdict;

const DAY_MILLISECONDS: u128 = 24 * 3600 * 1000;

#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    pub id: SubmissionId,
    pub time: Time,
    /// `None` until the attempt has been judged.
    pub summary: Option<ResultSummary>,
    /// Set if the attempt was imported from a download, which says how late it is.
    pub imported: Option<Lateness>,
}

impl Attempt {
    pub fn is_judge_error(&self) -> bool {
        self.summary.is_some_and(|summary| {
            summary.at(ResultStage::Published).verdict == Verdict::JudgeError
        })
    }
}

/// The rules for one student on one problem.
#[derive(Clone, Copy, Debug)]
pub struct AttemptCountingRules {
    pub ranking: Ranking,
    pub counts_best: bool,
    /// The moment from which the ICPC ranking counts minutes.
    pub starts: Time,
    pub closes: Option<Time>,
    pub penalty: Option<LatePenalty>,
    /// Only the cases that are shown at this stage are used, so that the choice gives nothing away.
    pub stage: ResultStage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CountedAttempt {
    pub id: SubmissionId,
    pub verdict: Verdict,
    /// The score after any late penalty.
    pub score: f64,
    pub lateness: Lateness,
}

impl AttemptCountingRules {
    pub fn lateness(&self, attempt: &Attempt) -> Lateness {
        if let Some(lateness) = attempt.imported {
            return lateness;
        }
        match self.closes.filter(|closes| attempt.time > *closes) {
            Some(closes) => Lateness::Days(
                attempt
                    .time
                    .since(closes)
                    .as_millis()
                    .div_ceil(DAY_MILLISECONDS) as u32,
            ),
            None => Lateness::OnTime,
        }
    }

    /// Returns the verdict, and the score before any late penalty.
    pub fn outcome(&self, summary: &ResultSummary) -> StageOutcome {
        let mut outcome = summary.at(self.stage);
        if self.ranking == Ranking::Icpc && outcome.verdict != Verdict::JudgeError {
            outcome.score = Some(if outcome.verdict == Verdict::Accepted {
                summary.max_score
            } else {
                0.0
            });
        }
        outcome
    }

    /// Returns what the attempt would be worth if it counted. A JE never counts.
    pub fn worth(&self, attempt: &Attempt) -> Option<CountedAttempt> {
        let StageOutcome { verdict, score } = self.outcome(
            attempt
                .summary
                .as_ref()
                .filter(|_| !attempt.is_judge_error())?,
        );
        let (lateness, score) = (self.lateness(attempt), score.unwrap_or(0.0));
        let score = self
            .penalty
            .map_or(score, |penalty| penalty.deducted_from(score, lateness));
        Some(CountedAttempt {
            id: attempt.id,
            verdict,
            score,
            lateness,
        })
    }

    /// Returns the attempt that is graded and marked. If none counts, that is the last one, so that the
    /// student is not shown as absent.
    pub fn graded<'a>(&self, attempts: &'a [Attempt]) -> Option<&'a Attempt> {
        let counted = self.counted(attempts).map(|counted| counted.id);
        attempts
            .iter()
            .find(|attempt| Some(attempt.id) == counted)
            .or(attempts.last())
    }

    /// `attempts` must be in the order of their arrival.
    pub fn counted(&self, attempts: &[Attempt]) -> Option<CountedAttempt> {
        // A download holds the work that counts on its platform, so it replaces all that came before it.
        let attempts = &attempts[attempts
            .iter()
            .rposition(|attempt| attempt.imported.is_some())
            .unwrap_or(0)..];
        let is_accepted = |attempt: &CountedAttempt| attempt.verdict == Verdict::Accepted;
        let replaces = |new: &CountedAttempt, old: &CountedAttempt| match self.ranking {
            Ranking::Icpc => !is_accepted(old),
            _ => {
                !self.counts_best || (new.score, is_accepted(new)) >= (old.score, is_accepted(old))
            }
        };
        let choose = |is_late: bool| {
            let judged = attempts.iter().filter_map(|attempt| self.worth(attempt));
            let candidates =
                judged.filter(|attempt| (attempt.lateness != Lateness::OnTime) == is_late);
            candidates.reduce(|old, new| if replaces(&new, &old) { new } else { old })
        };
        match (choose(false), choose(true)) {
            (Some(on_time), Some(late)) if late.score > on_time.score => Some(late),
            (on_time, late) => on_time.or(late),
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Reads attempts such as `5:WA:40 9:AC:100 12`, each with its minute, its verdict and its score.
    pub fn attempts(text: &str) -> Vec<Attempt> {
        let attempt = |(word, id): (&str, i64)| {
            let parts = Vec::from_iter(word.split(':'));
            let summary = parts.get(1).map(|verdict| ResultSummary {
                outcomes: [StageOutcome {
                    verdict: serde_json::from_value((*verdict).into()).unwrap(),
                    score: parts.get(2).map(|score| score.parse().unwrap()),
                }; 3],
                max_score: 100.0,
                fault: None,
                is_incomplete: false,
            });
            Attempt {
                id: SubmissionId(id),
                time: Time((parts[0].parse::<f64>().unwrap() * 60_000.0) as i64),
                summary,
                imported: None,
            }
        };
        text.split_whitespace().zip(1..).map(attempt).collect()
    }

    /// Returns rules under which the problem closes after 100 minutes.
    pub fn rules(ranking: Ranking, counts_best: bool) -> AttemptCountingRules {
        AttemptCountingRules {
            ranking,
            counts_best,
            starts: Time(0),
            closes: Some(Time(6_000_000)),
            penalty: "10%/day".parse().ok(),
            stage: ResultStage::Published,
        }
    }

    #[test]
    fn the_attempt_that_counts_follows_the_rules() {
        let (last, best, icpc) = (
            rules(Ranking::None, false),
            rules(Ranking::None, true),
            rules(Ranking::Icpc, true),
        );
        for (rules, text, expected) in [
            (last, "1:AC:100 2:WA:40", Some((2, 40.0))),
            (best, "1:AC:100 2:WA:40", Some((1, 100.0))),
            (last, "1:WA:40 2:JE 3", Some((1, 40.0))),
            (last, "1:JE 2", None),
            (last, "100:WA:90 101:AC:100", Some((1, 90.0))),
            (last, "100:WA:89 101:AC:100", Some((2, 90.0))),
            (last, "1540:AC:100", Some((1, 90.0))),
            (last, "1541:AC:100", Some((1, 80.0))),
            (icpc, "1:WA:90 2:AC:100 3:AC:100 4:WA", Some((2, 100.0))),
            (icpc, "1:WA:90 2:TLE", Some((2, 0.0))),
        ] {
            assert_eq!(
                rules.counted(&attempts(text)).map(|it| (it.id.0, it.score)),
                expected,
                "{text}"
            );
        }
    }
}
