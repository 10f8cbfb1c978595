//! Matches the submitters to the rows of the roster, and gives every student a unique label.

use super::names::student_number;
use super::platform::LmsUserId;
use super::roster::RosterRow;
use super::roster_index::{RosterIndex, RosterMatch, RosterMatchKind, is_own_name};
use super::student::{GradeAdjustment, Student};
use super::submitted_files::{DownloadWarning, SubmittedFiles};
use super::submitter::Submitter;
use super::teams::TeamMemberIndex;
use crate::model::{join_list, printable};
use std::collections::{HashMap, HashSet};

/// Returns the students in natural sort order (`s2` before `s10`). There is one student for each
/// row of the roster, and one for each submitter who cannot be matched to a row with certainty.
pub fn match_roster(
    submissions: Vec<(Submitter, SubmittedFiles)>,
    roster: Option<&[RosterRow]>,
    notices: &mut Vec<DownloadWarning>,
) -> Vec<Student> {
    let submitters = || submissions.iter().map(|(submitter, _)| submitter);
    if let Some(garbled) = submitters().find(|s| s.name.contains("\\x")) {
        let advice = "names such as this one did not decode; try --source-encoding cp949";
        notices.push(DownloadWarning::urgent(&garbled.name, advice));
    }
    let rows = roster.unwrap_or_default();
    let (index, teams) = (
        RosterIndex::new(rows),
        TeamMemberIndex::new(rows, submitters()),
    );
    let matches: Vec<RosterMatch> = submitters().map(|s| index.find(s, &teams)).collect();
    // For each roster row, count the submitters that match it by ID or team, by name, and by a part
    // of their name. A match is used only if nobody matches the row in a more certain way.
    let mut counts = vec![[0; 3]; rows.len()];
    let rank = |found: &RosterMatch| match found.by {
        RosterMatchKind::Id | RosterMatchKind::CanvasIdOnly | RosterMatchKind::Team => 0,
        RosterMatchKind::Name => 1,
        RosterMatchKind::NamePart => 2,
    };
    let is_team_assignment = matches.iter().any(|found| {
        matches!(
            found.by,
            RosterMatchKind::CanvasIdOnly | RosterMatchKind::Team
        )
    });
    for found in &matches {
        for &row in &found.rows {
            counts[row][rank(found)] += 1;
        }
    }

    let mut students = Vec::new();
    for ((submitter, submitted), found) in submissions.into_iter().zip(matches) {
        let mut open = found.rows.clone();
        open.retain(|&row| counts[row][..rank(&found)].iter().all(|&count| count == 0));
        let (sure, unsure): (Vec<usize>, Vec<usize>) = open.iter().partition(|&&row| {
            counts[row][rank(&found)] == 1 && (open.len() == 1 || found.by == RosterMatchKind::Team)
        });
        for &row in &sure {
            let row = &rows[row];
            let mut student = matched_student(row, &submitter, submitted.clone(), found.by);
            // A team's name may resemble the name of its member, as `teamred` does `Red, Ann`.
            student.has_unknown_teammates = is_team_assignment
                && !student.is_in_team
                && matches!(submitter.platform_id, Some(LmsUserId::CanvasUser(_)))
                && !is_own_name(&submitter.name, row);
            if found.by == RosterMatchKind::NamePart {
                let reason = format!(
                    "taken as the work of {}, whose name it holds",
                    describe(row)
                );
                notices.push(DownloadWarning::new(&submitter.name, reason));
            }
            students.push(student);
        }
        let warning = match unsure[..] {
            [] if !sure.is_empty() => continue,
            [] => roster.map(|_| "handed in, but is not on the roster".into()),
            [row] => Some(format!(
                "more than one submission matches {} on the roster; each keeps its own name",
                describe(&rows[row])
            )),
            _ => Some(format!(
                "matches {} on the roster; none of them is marked as absent",
                join_list(unsure.iter().map(|&row| describe(&rows[row])))
            )),
        };
        // A Moodle folder that matches no roster row may belong to a team. Its number is not
        // trusted, because a team's number can equal the number of an unrelated participant.
        let is_sure =
            roster.is_none() || matches!(submitter.platform_id, Some(LmsUserId::CanvasUser(_)));
        students.push(Student {
            platform_id: submitter.platform_id.clone().filter(|_| is_sure),
            candidate_lines: unsure.iter().map(|&row| rows[row].line).collect(),
            label: submitter.name.clone(),
            id: own_id(&submitter),
            submitted,
            owner_warning: warning,
            ..Student::default()
        });
    }
    let matched_rows = students.iter().filter_map(|student| student.row.as_ref());
    let placed: HashSet<usize> = matched_rows.map(|row| row.line).collect();
    let rest = rows.iter().filter(|row| !placed.contains(&row.line));
    students.extend(rest.map(Student::from_row));
    make_labels_unique(&mut students);
    students.sort_by(|a, b| alphanumeric_sort::compare_str(&a.label, &b.label));
    students
}

/// Cleans up the list of students after the `--adjust` sheet is applied. Removes each unmatched
/// submitter whose work the teacher gave to a student. Also removes each student on the roster who
/// would be marked absent but may be the owner of some unmatched work.
pub fn drop_resolved(students: &mut Vec<Student>) {
    students.retain(|student| !student.is_reassigned);
    let candidates: HashSet<usize> = students
        .iter()
        .flat_map(|s| s.candidate_lines.clone())
        .collect();
    students.retain(|student| {
        let line = student.row.as_ref().map(|row| row.line);
        let may_own_work = line.is_some_and(|line| candidates.contains(&line));
        let has_mark = student.adjustments.values().any(|a| a.score.is_some());
        !may_own_work || student.submitted.submitter.is_some() || has_mark
    });
    // If the teacher wrote an adjustment for a student who is not on the roster, the teacher
    // already knows about that student, so no warning is needed.
    let none = GradeAdjustment::default();
    for student in students {
        let is_adjusted = student.adjustments.values().any(|a| *a != none);
        if is_adjusted && student.row.is_none() && student.candidate_lines.is_empty() {
            student.owner_warning = None;
        }
    }
}

/// Returns the student for a roster row that `submitter` matches.
fn matched_student(
    row: &RosterRow,
    submitter: &Submitter,
    submitted: SubmittedFiles,
    by: RosterMatchKind,
) -> Student {
    let mut student = Student::from_row(row);
    student.submitted = submitted;
    student.is_in_team = by == RosterMatchKind::Team;
    if !student.is_in_team {
        student.platform_id = submitter.platform_id.clone().or(student.platform_id);
        student.label = row.names.first().map_or(submitter.name.clone(), printable);
        student.id = student.id.or(own_id(submitter));
    }
    student.owner_warning = match (by, &submitter.platform_id, &row.platform_id) {
        (RosterMatchKind::CanvasIdOnly, ..) => Some(format!(
            "handed in as `{}`; if that is a team, its other members have no mark for it \
             until the roster has a `team` column",
            submitter.name
        )),
        (
            RosterMatchKind::Name,
            Some(LmsUserId::MoodleParticipant(own)),
            Some(LmsUserId::MoodleParticipant(listed)),
        ) => Some(format!(
            "is participant {own} in the download and {listed} in the worksheet, and was matched \
             by name; is the worksheet that of another assignment?"
        )),
        _ => None,
    };
    student
}

/// Returns the ID that the download itself gives to a submitter.
fn own_id(submitter: &Submitter) -> Option<String> {
    match (student_number(&submitter.name), &submitter.platform_id) {
        (_, Some(LmsUserId::CanvasUser(user))) => Some(user.clone()),
        (Some(number), _) => Some(submitter.name[number].into()),
        // Moodle's grading worksheet writes the ID in this form, which cannot be mistaken for a
        // student number.
        (_, Some(LmsUserId::MoodleParticipant(number))) => Some(format!("Participant {number}")),
        (None, None) => None,
    }
}

fn describe(row: &RosterRow) -> String {
    format!("`{}` (line {})", printable(row.label()), row.line)
}

fn with_id(student: &Student) -> String {
    match &student.id {
        Some(id) if !student.label.contains(id) => format!("{} ({id})", student.label),
        _ => student.label.clone(),
    }
}

/// Makes the labels unique. Labels that are equal when letter case is ignored get the student's ID,
/// and then a number if they are still equal.
pub fn make_labels_unique(students: &mut [Student]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for student in students.iter() {
        *counts.entry(student.label.to_lowercase()).or_default() += 1;
    }
    let mut taken = HashSet::new();
    for student in students {
        if counts[&student.label.to_lowercase()] > 1 {
            student.label = with_id(student);
        }
        let base = student.label.clone();
        let mut number = 1;
        while !taken.insert(student.label.to_lowercase()) {
            number += 1;
            student.label = format!("{base} ({number})");
        }
    }
}
