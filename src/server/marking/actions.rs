//! Carries out what a marker does on a marking page. Each action is stored before it is answered, and
//! sending it twice does no harm.

use super::history::describe;
use super::student::StudentMarks;
use crate::model::printable;
use crate::report::number;
use crate::server::access::Viewer;
use crate::server::changes::ChangeTopic;
use crate::server::error::{HttpError, Result};
use crate::server::request::Request;
use crate::server::state::{ServedProblem, ServerState};
use crate::server_data::{
    AccountId, CommentNumber, DecisionId, DecisionKey, DecisionSubject, DecisionValue,
    MarkingDecision, ProblemId, ProblemMarks, SubmissionFilter, SubmissionId,
};
use unicode_normalization::UnicodeNormalization;

const MAX_COMMENT_CHARACTERS: usize = 1000;
const MAX_DAYS_LATE: f64 = 1000.0;

type Change = (DecisionKey, Option<DecisionValue>);

/// Reads a number of points with at most two decimals. An empty text is `None`.
fn points(text: &str, range: std::ops::RangeInclusive<f64>) -> Result<Option<f64>> {
    let typed = String::from_iter(text.nfkc()).replace(',', ".");
    let has_short_fraction = typed
        .split_once('.')
        .is_none_or(|(_, fraction)| fraction.len() <= 2);
    let value = typed
        .parse::<f64>()
        .ok()
        .filter(|value| range.contains(value) && has_short_fraction && !typed.contains(['e', 'E']));
    let invalid = || {
        HttpError::invalid(format!(
            "`{text}` is not a number from {} to {} with at most two decimals.",
            number(*range.start()),
            number(*range.end())
        ))
    };
    (!text.is_empty())
        .then(|| value.map(|value| value + 0.0).ok_or_else(invalid))
        .transpose()
}

fn shared_key(number: CommentNumber) -> DecisionKey {
    DecisionKey {
        work: None,
        subject: DecisionSubject::SharedComment(number),
    }
}

/// Works out which decisions one request makes.
struct ActionReader<'a> {
    request: &'a Request,
    state: &'a ServerState,
    problem: &'a ServedProblem,
    marks: ProblemMarks<'a>,
}

impl ActionReader<'_> {
    /// Fails if the student's graded files are no longer those that the marker has seen.
    fn student_with(&self, account: AccountId, version: &str) -> Result<StudentMarks> {
        let account = self
            .state
            .database
            .account(account)?
            .ok_or_else(HttpError::not_found)?;
        let student = StudentMarks::read(self.state, self.problem, &self.marks, account)?
            .ok_or_else(HttpError::not_found)?;
        match student.submission.code_version == version {
            true => Ok(student),
            false => Err(HttpError::conflict(format!(
                "{} has new files. Load the page again, and look at them first.",
                student.shown_name
            ))),
        }
    }

    fn student(&self) -> Result<StudentMarks> {
        self.student_with(self.request.id("account")?, self.request.text("version"))
    }

    /// Fails if the change would replace a decision other than the one that the marker has `seen`.
    fn require_seen(&self, (key, value): &Change, seen: DecisionId) -> Result<()> {
        match self.state.database.current_decision(self.problem.id, key)? {
            Some(current) if current.id != seen && current.value != *value => {
                Err(HttpError::conflict(format!(
                    "{} has just changed this ({}). Their change stands; make yours again if you still want it.",
                    current.author_name,
                    describe(&current, &self.marks)
                )))
            }
            _ => Ok(()),
        }
    }

    fn seen(&self) -> Result<DecisionId> {
        Ok(self.request.optional_id("seen")?.unwrap_or_default())
    }

    /// Sets a rubric item, the whole mark, the days late or the graded file.
    fn set(&self) -> Result<Vec<Change>> {
        let (student, problem, text) = (
            self.student()?,
            &self.problem.loaded.problem,
            self.request.text("value"),
        );
        let up_to = |max| points(text, 0.0..=max);
        let subject = DecisionSubject::of_column(self.request.text("subject"));
        let value = match &subject {
            DecisionSubject::File => (!text.is_empty()).then(|| DecisionValue::File(text.into())),
            DecisionSubject::DaysLate => {
                up_to(MAX_DAYS_LATE)?.map(|days| DecisionValue::Number(days.ceil()))
            }
            DecisionSubject::Rubric(name) => {
                let item = problem
                    .rubric
                    .iter()
                    .find(|item| item.name == *name)
                    .ok_or_else(HttpError::not_found)?;
                up_to(item.points)?.map(DecisionValue::Number)
            }
            _ => up_to(problem.max_mark())?.map(DecisionValue::Number),
        };
        let replaced = student
            .outdated()
            .filter(|old| old.key.subject == subject)
            .map(|old| (old.key.clone(), None));
        let change = (student.submission.decision_key(subject.clone()), value);
        self.require_seen(&change, self.seen()?)?;
        Ok([change].into_iter().chain(replaced).collect())
    }

    /// Reads a comment's text, as one line, and its deduction if one is typed.
    fn typed_comment(&self) -> Result<(String, Option<f64>)> {
        let text = printable(String::from_iter(
            Vec::from_iter(self.request.text("text").split_whitespace())
                .join(" ")
                .nfc(),
        ));
        if text.chars().count() > MAX_COMMENT_CHARACTERS {
            return Err(HttpError::too_large(format!(
                "A comment may have at most {MAX_COMMENT_CHARACTERS} characters. Shorten it."
            )));
        }
        // Markers write a deduction both as 2 and as -2.
        Ok((
            text,
            points(
                self.request
                    .text("deduction")
                    .trim_start_matches(['-', '−']),
                0.0..=self.problem.loaded.problem.max_mark(),
            )?,
        ))
    }

    /// Returns the shared comment that the request names by its number or its text. If the text is new,
    /// also returns the change that creates it.
    fn shared_comment(&self) -> Result<(CommentNumber, Option<Change>)> {
        if let Some(number) = self.request.optional_id("comment")? {
            return self
                .marks
                .comments
                .contains_key(&number)
                .then_some((number, None))
                .ok_or_else(HttpError::not_found);
        }
        let (text, deduction) = self.typed_comment()?;
        let mut comments = self.marks.comments.iter();
        if let Some((&number, _)) = comments.find(|(_, known)| {
            known.text == text && deduction.is_none_or(|it| it == known.deduction)
        }) {
            return Ok((number, None));
        } else if text.is_empty() {
            return Err(HttpError::invalid("Write the comment first."));
        }
        // Each comment has at least one decision, so no earlier comment has had this number.
        let number =
            self.state.database.decisions(self.problem.id, None)?.len() as CommentNumber + 1;
        Ok((
            number,
            Some((
                shared_key(number),
                Some(DecisionValue::Comment {
                    text,
                    deduction: deduction.unwrap_or(0.0),
                }),
            )),
        ))
    }

    fn comment(&self, value: Option<DecisionValue>) -> Result<Vec<Change>> {
        let (student, (number, created)) = (self.student()?, self.shared_comment()?);
        let line = self.request.optional_id::<std::num::NonZeroUsize>("line")?;
        let place = line.map(|line| (printable(self.request.text("file")), line.get()));
        Ok(created
            .into_iter()
            .chain([(
                student
                    .submission
                    .decision_key(DecisionSubject::Comment { number, place }),
                value,
            )])
            .collect())
    }

    /// Gives a comment to each of the listed students who does not have it yet, on any line.
    fn comment_on_group(&self) -> Result<Vec<Change>> {
        let (number, created) = self.shared_comment()?;
        let mut changes = Vec::from_iter(created);
        for (account, version) in self
            .request
            .text("students")
            .split_whitespace()
            .filter_map(|pair| pair.split_once(':'))
        {
            let student = self.student_with(
                account.parse().map_err(|_| HttpError::not_found())?,
                version,
            )?;
            if !student
                .decisions
                .iter()
                .any(|it| it.is_on(version) && it.comment_number() == Some(number))
            {
                changes.push((
                    student.submission.decision_key(DecisionSubject::Comment {
                        number,
                        place: None,
                    }),
                    Some(DecisionValue::Present),
                ));
            }
        }
        Ok(changes)
    }

    /// Changes a shared comment for everybody who has it. An empty text removes it from everybody.
    fn edit_comment(&self) -> Result<Vec<Change>> {
        let (number, (text, deduction)) = (self.request.id("comment")?, self.typed_comment()?);
        let deduction = deduction.unwrap_or(0.0);
        self.marks
            .comments
            .get(&number)
            .ok_or_else(HttpError::not_found)?;
        if self.marks.comments.iter().any(|(&other, known)| {
            other != number && known.text == text && known.deduction == deduction
        }) {
            return Err(HttpError::conflict(
                "Another comment has the same text and deduction. Word this one differently.",
            ));
        }
        let change = (
            shared_key(number),
            (!text.is_empty()).then_some(DecisionValue::Comment { text, deduction }),
        );
        self.require_seen(&change, self.seen()?)?;
        Ok(vec![change])
    }

    /// Ends the decisions on earlier versions. If `keeps` is set, they are made again on the graded version,
    /// except where that already has a decision of its own.
    fn settle_outdated(&self, keeps: bool) -> Result<Vec<Change>> {
        let (student, mut changes) = (self.student()?, Vec::new());
        for old in student.outdated() {
            let key = student.submission.decision_key(old.key.subject.clone());
            changes.push((old.key.clone(), None));
            if keeps && student.decisions.iter().all(|it| it.key != key) {
                changes.push((key, old.value.clone()));
            }
        }
        Ok(changes)
    }

    /// Takes back an earlier action. A shared comment that it created stays, since others may have it by now.
    fn undo(&self) -> Result<Vec<Change>> {
        let mut decisions = self
            .state
            .database
            .decisions_of_action(self.problem.id, self.request.id("undone")?)?;
        decisions.retain(|it| it.key.work.is_some() || it.previous.is_some() || it.value.is_none());
        let reverse = |it: MarkingDecision| {
            let change = (it.key, it.previous);
            self.require_seen(&change, it.id).map(|()| change)
        };
        decisions.into_iter().map(reverse).collect()
    }

    fn changes(&self, action: &str) -> Result<Vec<Change>> {
        match action {
            "set" => self.set(),
            "give" => self.comment(Some(DecisionValue::Present)),
            "take-back" => self.comment(None),
            "give-to-group" => self.comment_on_group(),
            "edit" => self.edit_comment(),
            "confirm" => self.settle_outdated(true),
            "discard" => self.settle_outdated(false),
            "undo" => self.undo(),
            "done" => Ok(vec![(
                self.student()?
                    .submission
                    .decision_key(DecisionSubject::Reviewed),
                Some(DecisionValue::Present),
            )]),
            _ => Err(HttpError::invalid(
                "There is no such action. Load the page again.",
            )),
        }
    }

    /// Returns the submissions that must be judged again, because the changes choose another file in them.
    fn to_judge_again(&self, changes: &[Change]) -> Result<Vec<(SubmissionId, AccountId)>> {
        let mut found = Vec::new();
        for work in changes
            .iter()
            .filter(|(key, _)| key.subject == DecisionSubject::File)
            .filter_map(|(key, _)| key.work.as_ref())
        {
            let filter = SubmissionFilter::of(work.account, self.problem.id);
            let own = self
                .state
                .database
                .submissions(filter, u32::MAX)?
                .into_iter();
            found.extend(
                own.filter(|it| it.code_version == work.code_version)
                    .map(|it| (it.id, it.account)),
            );
        }
        Ok(found)
    }
}

/// What a page needs to know after an action.
#[derive(Default, serde::Serialize)]
pub struct SavedAction {
    /// The ID with which the action can be undone, unless it has changed nothing.
    pub action: Option<DecisionId>,
    /// The decision that now stands for the value that was set.
    pub revision: Option<DecisionId>,
}

pub fn decide(
    request: &Request,
    viewer: &Viewer,
    state: &mut ServerState,
    problem: ProblemId,
    action: &str,
) -> Result<SavedAction> {
    let served = state.problem(problem).ok_or_else(HttpError::not_found)?;
    let reader = ActionReader {
        request,
        state,
        problem: served,
        marks: served.marks(state)?,
    };
    let (changes, database) = (reader.changes(action)?, &state.database);
    let to_judge = reader.to_judge_again(&changes)?;
    let action = database.transaction(|| {
        let action = database.decide(problem, &changes, viewer.account.id, viewer.now)?;
        to_judge
            .iter()
            .filter(|_| action.is_some())
            .try_for_each(|&(id, _)| database.remove_results(id))?;
        Ok(action)
    })?;
    let current = changes
        .first()
        .map(|(key, _)| database.current_decision(problem, key))
        .transpose()?
        .flatten();
    for &(id, account) in &to_judge {
        state.waiting.add(id, account);
        state.cells.remove(&account);
        request.server.work_arrived.notify_all();
    }
    // These decisions settle items of "Needs you".
    if changes.iter().any(|(key, _)| {
        matches!(
            key.subject,
            DecisionSubject::Score | DecisionSubject::File | DecisionSubject::DaysLate
        )
    }) {
        state.results_revision += 1;
    }
    request.server.changes.announce(ChangeTopic::Staff);
    for (key, _) in changes.iter().filter(|_| state.rules.settings.is_published) {
        request
            .server
            .changes
            .announce(key.work.as_ref().map_or(ChangeTopic::Everyone, |work| {
                ChangeTopic::Account(work.account)
            }));
    }
    Ok(SavedAction {
        action,
        revision: current.map(|it| it.id),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_read_as_markers_type_them() {
        let read = |text| points(text, 0.0..=20.0).ok();
        assert_eq!(
            ["7.5", "7,50", "７.５", ""].map(read),
            [
                Some(Some(7.5)),
                Some(Some(7.5)),
                Some(Some(7.5)),
                Some(None)
            ]
        );
        assert!(
            ["21", "-1", "1.125", "NaN", "1e1", "7/10"]
                .into_iter()
                .all(|text| read(text).is_none())
        );
    }
}
