//! The teams of a Canvas assignment. Canvas gives one member's mark and feedback file to the whole
//! team.

use super::class::ClassSubmissions;
use crate::classroom::{LmsUserId, Student, Submitter};
use crate::model::{AttentionItem, SubmissionResult, join_list};
use crate::report::number;

const MARK_MAY_DIFFER: &str = "This page shows what the team's program earned. Your own mark may \
    differ from it, through a late penalty or a decision of your teacher.";

/// The students who are known to share one submission, each with a result for every problem.
pub struct CanvasTeam<'a> {
    pub submitter: &'a Submitter,
    pub members: Vec<(&'a Student, &'a [SubmissionResult])>,
}

/// Returns the teams that submitted through Canvas.
pub fn canvas_teams<'a>(
    class: &'a ClassSubmissions,
    results: &'a [SubmissionResult],
) -> Vec<CanvasTeam<'a>> {
    let students = || class.students.iter().map(|(student, _)| student);
    let mut teams: Vec<CanvasTeam> = Vec::new();
    let in_teams = students().filter(|student| student.is_in_team || student.has_unknown_teammates);
    for submitter in in_teams.filter_map(|student| student.submitted.submitter.as_ref()) {
        let is_canvas = matches!(submitter.platform_id, Some(LmsUserId::CanvasUser(_)));
        if is_canvas && teams.iter().all(|team| team.submitter != submitter) {
            let members = students()
                .zip(results.chunks(class.problems.len()))
                .filter(|(student, _)| student.submitted.submitter.as_ref() == Some(submitter))
                .collect();
            teams.push(CanvasTeam { submitter, members });
        }
    }
    teams
}

/// Returns whether `student` has no work and no score from the teacher, and so may belong to a team
/// whose members the roster does not name.
pub(super) fn may_be_teammate(student: &Student) -> bool {
    student.submitted.submitter.is_none() && student.adjustments.values().all(|a| a.score.is_none())
}

impl CanvasTeam<'_> {
    /// Returns the team's results without anything that concerns only some of its members.
    pub fn shared_results(&self) -> Vec<SubmissionResult> {
        let has_own_file = |s: &Student| s.adjustments.values().any(|a| a.file.is_some());
        let typical = self.members.iter().find(|(s, _)| !has_own_file(s));
        let (_, results) = typical.unwrap_or(&self.members[0]);
        let mut results = results.to_vec();
        for (problem, result) in results.iter_mut().enumerate() {
            let is_shared = self.members.iter().all(|(student, own)| {
                let own = &own[problem];
                student.is_in_team && (own.late, &own.adjusted) == (result.late, &result.adjusted)
            });
            (result.submission, result.student_id) = (self.submitter.name.clone(), None);
            if !is_shared {
                result.late = false;
                result.remove_adjustments();
                result.program.notes.push(MARK_MAY_DIFFER.into());
            }
        }
        results
    }

    /// Returns an `AttentionItem` if the members' totals differ.
    pub(super) fn different_totals(&self) -> Option<AttentionItem> {
        let totals = self.members.iter().filter_map(|(student, own)| {
            let total: Option<f64> = own.iter().map(|result| result.score).sum();
            Some((&student.label, number(total?)))
        });
        let totals = Vec::from_iter(totals);
        let differ = totals.iter().any(|(_, total)| *total != totals[0].1);
        differ.then(|| {
            AttentionItem::new(format!(
                "the members of `{}` have different totals: {}; Canvas gives each row's mark to \
                 the whole team, unless the assignment has \"Assign Grades to Each Student \
                 Individually\" ticked",
                self.submitter.name,
                join_list(
                    totals
                        .iter()
                        .map(|(name, total)| format!("{name} ({total})"))
                )
            ))
        })
    }
}
