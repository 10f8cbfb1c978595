//! Turns markers' decisions into the adjustments that `grade` uses, and into an `--adjust` sheet.

use super::accounts::Account;
use super::database::{AccountId, Database, DecisionId, ProblemId};
use super::decisions::{CommentNumber, DecisionSubject, DecisionValue, MarkingDecision};
use super::error::Result;
use super::submissions::SubmissionFilter;
use crate::classroom::GradeAdjustment;
use crate::model::MarkComment;
use crate::problem::{ADJUST_COLUMNS, Problem, heading_key};
use crate::report::spreadsheet_text;
use std::collections::BTreeMap;

/// A comment that markers can give to any number of students.
#[derive(Clone, Debug)]
pub struct SharedComment {
    pub text: String,
    pub deduction: f64,
    /// The decision that gave it this text and deduction.
    pub revision: DecisionId,
}

/// The shared comments of one problem, with which the decisions about its students are read.
pub struct ProblemMarks<'a> {
    database: &'a Database,
    id: ProblemId,
    problem: &'a Problem,
    pub comments: BTreeMap<CommentNumber, SharedComment>,
}

impl<'a> ProblemMarks<'a> {
    pub fn read(database: &'a Database, id: ProblemId, problem: &'a Problem) -> Result<Self> {
        let shared = |decision: MarkingDecision| match (decision.key.subject, decision.value) {
            (
                DecisionSubject::SharedComment(number),
                Some(DecisionValue::Comment { text, deduction }),
            ) if decision.is_current => Some((
                number,
                SharedComment {
                    text,
                    deduction,
                    revision: decision.id,
                },
            )),
            _ => None,
        };
        Ok(Self {
            database,
            id,
            problem,
            comments: database
                .decisions(id, None)?
                .into_iter()
                .filter_map(shared)
                .collect(),
        })
    }

    /// Returns what one decision adds to a student's adjustment. That is nothing if the problem has been
    /// reloaded since, and no longer has the rubric item or that many points.
    fn effect(&self, decision: &MarkingDecision) -> Option<GradeAdjustment> {
        let mut effect = GradeAdjustment::default();
        match (&decision.key.subject, decision.value.as_ref()?) {
            (DecisionSubject::Rubric(name), &DecisionValue::Number(points)) => {
                self.problem
                    .rubric
                    .iter()
                    .find(|item| item.name == *name && points <= item.points)?;
                effect.rubric.insert(name.clone(), points);
            }
            (DecisionSubject::Score, &DecisionValue::Number(score))
                if score <= self.problem.max_mark() =>
            {
                effect.score = Some(score)
            }
            (DecisionSubject::DaysLate, &DecisionValue::Number(days)) => {
                effect.days_late = Some(days as u32)
            }
            (DecisionSubject::File, DecisionValue::File(name)) => effect.file = Some(name.clone()),
            (DecisionSubject::Comment { number, place }, _) => {
                let (shared, (file, line)) = (self.comments.get(number)?, place.clone().unzip());
                let change = Some(-shared.deduction).filter(|&change| change != 0.0);
                effect.changes.extend(change);
                effect.comments.push(MarkComment {
                    text: shared.text.clone(),
                    change,
                    file,
                    line,
                });
            }
            _ => return None,
        }
        effect.markers.insert(decision.author_name.clone());
        Some(effect)
    }

    /// Returns the decisions about a student that have not been replaced or taken back, on any version.
    pub fn standing_decisions(&self, account: AccountId) -> Result<Vec<MarkingDecision>> {
        let mut decisions = self.database.decisions(self.id, Some(account))?;
        decisions.retain(|decision| {
            decision.is_current
                && (self.effect(decision).is_some()
                    || decision.key.subject == DecisionSubject::Reviewed
                        && decision.value.is_some())
        });
        Ok(decisions)
    }

    /// Adds up those of `decisions` that were made on this version of the student's files.
    pub fn adjustment(&self, decisions: &[MarkingDecision], code_version: &str) -> GradeAdjustment {
        let mut sum = GradeAdjustment::default();
        for effect in decisions
            .iter()
            .filter(|it| it.is_on(code_version))
            .filter_map(|it| self.effect(it))
        {
            (sum.score, sum.days_late, sum.file) = (
                effect.score.or(sum.score),
                effect.days_late.or(sum.days_late),
                effect.file.or(sum.file),
            );
            sum.changes.extend(effect.changes);
            sum.comments.extend(effect.comments);
            sum.rubric.extend(effect.rubric);
            sum.markers.extend(effect.markers);
        }
        sum
    }

    /// Returns a row for each of a student's decisions, with the columns of `ADJUST_COLUMNS` and `items`.
    fn rows(&self, account: &Account, items: &[&str]) -> Result<Vec<Vec<String>>> {
        let filter = SubmissionFilter::of(account.id, self.id);
        let decisions = self.standing_decisions(account.id)?;
        let submissions = self
            .database
            .submissions(filter, if decisions.is_empty() { 0 } else { u32::MAX })?;
        // In the download, reassigned files are not the student's own, so they are not part of the
        // student's version there. The rows about them name no version.
        let reassigned = submissions.first().filter(|it| {
            it.origin
                .as_ref()
                .is_some_and(|origin| origin.account != it.account)
        });
        let row = |decision: &MarkingDecision| {
            let (effect, version) = (
                self.effect(decision)?,
                &decision.key.work.as_ref()?.code_version,
            );
            let mut files = submissions
                .iter()
                .filter(|it| it.code_version == *version)
                .flat_map(|it| &it.files);
            let chosen = files.find(|file| Some(&file.name) == effect.file.as_ref());
            let (comment, text) = (effect.comments.first(), |text: Option<&String>| {
                text.map(|text| spreadsheet_text(text))
            });
            let number = |number: Option<f64>| number.map(|number| number.to_string());
            let cells: [_; ADJUST_COLUMNS.len()] = [
                text(account.student_id.as_ref().or(Some(&account.name))),
                text(Some(&self.problem.spec.name)),
                number(effect.score),
                number(effect.changes.first().copied()),
                text(comment.map(|it| &it.text)),
                text(
                    chosen
                        .and_then(|file| file.download_path.as_ref())
                        .or(effect.file.as_ref()),
                ),
                number(effect.days_late.map(f64::from)),
                text(comment.and_then(|it| it.file.as_ref())),
                number(comment.and_then(|it| it.line).map(|line| line as f64)),
                text(Some(&decision.author_name)),
                Some(version.clone())
                    .filter(|version| reassigned.is_none_or(|it| it.code_version != *version)),
            ];
            let points = |item: &&str| {
                number(
                    effect
                        .rubric
                        .iter()
                        .find(|(name, _)| heading_key(name) == heading_key(item))
                        .map(|(_, points)| *points),
                )
            };
            Some(Vec::from_iter(
                cells
                    .into_iter()
                    .chain(items.iter().map(points))
                    .map(Option::unwrap_or_default),
            ))
        };
        Ok(decisions.iter().filter_map(row).collect())
    }
}

impl MarkingDecision {
    /// Returns the shared comment that this decision gives to a student.
    pub fn comment_number(&self) -> Option<CommentNumber> {
        match self.key.subject {
            DecisionSubject::Comment { number, .. } => Some(number),
            _ => None,
        }
    }

    pub fn is_on(&self, code_version: &str) -> bool {
        self.key
            .work
            .as_ref()
            .is_some_and(|work| work.code_version == code_version)
    }
}

/// Returns the decisions about these students and problems as an `--adjust` sheet.
pub fn adjust_sheet<'a>(
    database: &Database,
    problems: impl Iterator<Item = (ProblemId, &'a Problem)> + Clone,
    accounts: &[Account],
) -> Result<Vec<u8>> {
    let mut items = Vec::<&str>::new();
    for item in problems.clone().flat_map(|(_, problem)| &problem.rubric) {
        if items
            .iter()
            .all(|known| heading_key(known) != heading_key(&item.name))
        {
            items.push(&item.name);
        }
    }
    let mut rows = vec![Vec::from_iter(
        ADJUST_COLUMNS
            .iter()
            .chain(&items)
            .map(|name| spreadsheet_text(name)),
    )];
    for (id, problem) in problems {
        let marks = ProblemMarks::read(database, id, problem)?;
        for account in accounts {
            rows.extend(marks.rows(account, &items)?);
        }
    }
    // Without a BOM, Excel reads the file in the system's legacy code page.
    let mut sheet = csv::Writer::from_writer(Vec::from("\u{feff}"));
    rows.iter()
        .try_for_each(|row| sheet.write_record(row))
        .map_err(std::io::Error::from)?;
    Ok(sheet.into_inner().map_err(|error| error.into_error())?)
}
