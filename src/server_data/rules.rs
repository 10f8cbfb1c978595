//! Combines the settings with the dates for single problems and students.

use super::counting::AttemptCountingRules;
use super::database::{AccountId, Database, ProblemId};
use super::error::Result;
use super::results::ResultStage;
use super::settings::{Ranking, ServerSettings};
use super::time::Time;
use serde::{Deserialize, Serialize};

/// Dates that replace the general ones for one problem, for one student, or for one student on one
/// problem.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScheduleOverride {
    pub account: Option<AccountId>,
    pub problem: Option<ProblemId>,
    pub opens: Option<Time>,
    pub closes: Option<Time>,
}

impl ScheduleOverride {
    fn key(&self) -> (Option<AccountId>, Option<ProblemId>) {
        (self.account, self.problem)
    }
}

/// Everything that staff have set, which decides when work is taken and which of it counts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CourseRules {
    pub settings: ServerSettings,
    /// Sorted by account and problem.
    overrides: Vec<ScheduleOverride>,
}

impl CourseRules {
    pub fn read(database: &Database) -> Result<Self> {
        database.setting("rules")
    }

    pub fn write(&self, database: &Database) -> Result<()> {
        database.set_setting("rules", self)
    }

    pub fn overrides(&self) -> &[ScheduleOverride] {
        &self.overrides
    }

    /// Replaces the dates for the same student and problem. If `dates` has neither date, they are removed.
    pub fn set_override(&mut self, dates: ScheduleOverride) {
        self.overrides.retain(|old| old.key() != dates.key());
        self.overrides
            .extend(dates.opens.or(dates.closes).map(|_| dates));
        self.overrides.sort_by_key(ScheduleOverride::key);
    }

    /// Returns the most specific date. A student's own date outranks a problem's.
    fn date(
        &self,
        account: Option<AccountId>,
        problem: Option<ProblemId>,
        of: fn(&ScheduleOverride) -> Option<Time>,
    ) -> Option<Time> {
        [(account, problem), (account, None), (None, problem)]
            .iter()
            .find_map(|key| {
                of(&self.overrides[self
                    .overrides
                    .binary_search_by_key(key, ScheduleOverride::key)
                    .ok()?])
            })
    }

    pub fn opens(&self, account: Option<AccountId>, problem: Option<ProblemId>) -> Option<Time> {
        self.date(account, problem, |dates| dates.opens)
            .or(self.settings.opens)
    }

    pub fn closes(&self, account: Option<AccountId>, problem: Option<ProblemId>) -> Option<Time> {
        self.date(account, problem, |dates| dates.closes)
            .or(self.settings.closes)
    }

    /// Returns how much of their results on a problem students see. The due date has passed only once
    /// nobody can submit any more, since a student could otherwise pass on what the cases hold.
    pub fn stage(&self, problem: ProblemId, now: Time) -> ResultStage {
        let mut accounts = self
            .overrides
            .iter()
            .map(|dates| dates.account)
            .chain([None]);
        let has_closed = |account| {
            self.closes(account, Some(problem))
                .is_some_and(|closes| closes < now)
        };
        match self.settings.is_published {
            true => ResultStage::Published,
            false if !self.settings.allows_late && accounts.all(has_closed) => {
                ResultStage::AfterDue
            }
            false => ResultStage::BeforeDue,
        }
    }

    pub fn counting(
        &self,
        account: AccountId,
        problem: ProblemId,
        stage: ResultStage,
    ) -> AttemptCountingRules {
        let ServerSettings {
            ranking,
            counts_best,
            late_penalty,
            ..
        } = self.settings;
        AttemptCountingRules {
            ranking,
            counts_best: counts_best || ranking != Ranking::None,
            starts: self.opens(Some(account), None).unwrap_or_default(),
            closes: self.closes(Some(account), Some(problem)),
            penalty: late_penalty,
            // Under ICPC rules, students always see the overall verdict.
            stage: if ranking == Ranking::Icpc {
                ResultStage::Published
            } else {
                stage
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_specific_date_applies_and_an_extension_delays_the_due_date_of_the_cases() {
        let (kim, lee, first, second) = (
            Some(AccountId(1)),
            Some(AccountId(2)),
            Some(ProblemId(1)),
            Some(ProblemId(2)),
        );
        let mut rules = CourseRules::default();
        rules.settings.closes = Some(Time(10));
        for (account, problem, closes) in [(kim, second, 40), (None, first, 20), (kim, None, 30)] {
            rules.set_override(ScheduleOverride {
                account,
                problem,
                opens: None,
                closes: Some(Time(closes)),
            });
        }
        let closes = [(lee, second), (lee, first), (kim, first), (kim, second)]
            .map(|(account, problem)| rules.closes(account, problem).unwrap().0);
        assert_eq!(closes, [10, 20, 30, 40]);
        assert_eq!(
            [30, 31].map(|now| rules.stage(ProblemId(1), Time(now))),
            [ResultStage::BeforeDue, ResultStage::AfterDue]
        );
        rules.settings.allows_late = true;
        assert_eq!(rules.stage(ProblemId(1), Time(99)), ResultStage::BeforeDue);
    }
}
