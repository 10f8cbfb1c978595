//! Sets those who handed in against the roster, and gives every student a label of their own.

use super::handin::{Handin, Notice};
use super::lookup::{Evidence, Index, Match};
use super::names::student_number;
use super::platform::PlatformId;
use super::roster::Row;
use super::student::{Adjustment, Student};
use super::submitter::Who;
use super::teams::Teams;
use crate::model::{join_list, printable};
use std::collections::{HashMap, HashSet};

pub fn enrol(
    handed_in: Vec<(Who, Handin)>,
    roster: Option<&[Row]>,
    notices: &mut Vec<Notice>,
) -> Vec<Student> {
    if let Some((who, _)) = handed_in.iter().find(|(who, _)| who.name.contains("\\x")) {
        let advice = "names such as this one did not decode; try --source-encoding cp949";
        notices.push(Notice::urgent(&who.name, advice));
    }
    let rows = roster.unwrap_or_default();
    let (index, everybody) = (Index::new(rows), || handed_in.iter().map(|(who, _)| who));
    let teams = Teams::new(rows, everybody());
    let matches: Vec<Match> = everybody().map(|who| index.find(who, &teams)).collect();
    // For each row, how many found it by an ID or a team, and how many by a name.
    let mut claims = vec![[0, 0]; rows.len()];
    let rank = |found: &Match| usize::from(found.by == Evidence::Name);
    for found in &matches {
        for &row in &found.rows {
            claims[row][rank(found)] += 1;
        }
    }

    let mut students = Vec::new();
    for ((who, handin), found) in handed_in.into_iter().zip(matches) {
        let open = found.rows.iter().copied();
        let open: Vec<usize> = open
            .filter(|&row| rank(&found) == 0 || claims[row][0] == 0)
            .collect();
        let (sure, unsure): (Vec<usize>, Vec<usize>) = open.iter().partition(|&&row| {
            claims[row][rank(&found)] == 1 && (open.len() == 1 || found.by == Evidence::Team)
        });
        for &row in &sure {
            students.push(on_row(&rows[row], &who, handin.clone(), found.by));
        }
        let doubt = match unsure[..] {
            [] if !sure.is_empty() => continue,
            [] => roster.map(|_| "handed in, but is not on the roster".into()),
            [row] => Some(format!(
                "more than one submission fits {} of the roster; each keeps its own name",
                described(&rows[row])
            )),
            _ => Some(format!(
                "fits {} of the roster; none of them is marked as absent",
                join_list(unsure.iter().map(|&row| described(&rows[row])))
            )),
        };
        // A folder that the roster does not explain may be a team's, whose number is somebody else's.
        let is_sure =
            roster.is_none() || matches!(who.platform_id, Some(PlatformId::CanvasUser(_)));
        students.push(Student {
            account: who.platform_id.clone().filter(|_| is_sure),
            may_be: unsure.iter().map(|&row| rows[row].line).collect(),
            label: who.name.clone(),
            id: own_id(&who),
            handin,
            doubt,
            ..Student::default()
        });
    }
    let placed: HashSet<usize> = students
        .iter()
        .filter_map(|s| Some(s.row.as_ref()?.line))
        .collect();
    let rest = rows.iter().filter(|row| !placed.contains(&row.line));
    students.extend(rest.map(Student::of_row));
    make_labels_unique(&mut students);
    students.sort_by(|a, b| alphanumeric_sort::compare_str(&a.label, &b.label));
    students
}

/// Once the teacher has had their say: drops the stand-ins for work that has found its student, and
/// the rows that would read as absent while some work may be theirs.
pub fn close(students: &mut Vec<Student>) {
    students.retain(|student| !student.is_given_away);
    let in_doubt: HashSet<usize> = students.iter().flat_map(|s| s.may_be.clone()).collect();
    let is_decided = |student: &Student| {
        student
            .adjustments
            .values()
            .any(|a| *a != Adjustment::default())
    };
    students.retain(|student| {
        let is_in_doubt = student
            .row
            .as_ref()
            .is_some_and(|row| in_doubt.contains(&row.line));
        let has_mark = student.adjustments.values().any(|a| a.score.is_some());
        !is_in_doubt || student.handin.origin.is_some() || has_mark
    });
    // One who is simply not on the roster is settled by any row of their own.
    for student in students
        .iter_mut()
        .filter(|s| s.row.is_none() && s.may_be.is_empty())
    {
        if is_decided(student) {
            student.doubt = None;
        }
    }
}

fn on_row(row: &Row, who: &Who, handin: Handin, by: Evidence) -> Student {
    let mut student = Student {
        handin,
        ..Student::of_row(row)
    };
    student.is_in_team = by == Evidence::Team;
    if !student.is_in_team {
        student.account = who.platform_id.clone().or(student.account);
        student.label = row.names.first().map_or(who.name.clone(), printable);
        student.id = student.id.or(own_id(who));
    }
    student.doubt = match (by, &who.platform_id, &row.platform_id) {
        (Evidence::IdAlone, ..) => Some(format!(
            "handed in as `{}`; if that is a team, its other members have no mark for it \
             until the roster has a `team` column",
            who.name
        )),
        (
            Evidence::Name,
            Some(PlatformId::MoodleParticipant(own)),
            Some(PlatformId::MoodleParticipant(listed)),
        ) => Some(format!(
            "is participant {own} in the download and {listed} in the worksheet, and was matched \
             by name; is the worksheet that of another assignment?"
        )),
        _ => None,
    };
    student
}

fn own_id(who: &Who) -> Option<String> {
    match (student_number(&who.name), &who.platform_id) {
        (_, Some(PlatformId::CanvasUser(user))) => Some(user.clone()),
        (Some(number), _) => Some(who.name[number].into()),
        // As in Moodle's grading worksheet, and not to be mistaken for a student number.
        (_, Some(PlatformId::MoodleParticipant(number))) => Some(format!("Participant {number}")),
        (None, None) => None,
    }
}

fn described(row: &Row) -> String {
    format!("`{}` (line {})", printable(row.label()), row.line)
}

fn with_id(student: &Student) -> String {
    match &student.id {
        Some(id) if !student.label.contains(id) => format!("{} ({id})", student.label),
        _ => student.label.clone(),
    }
}

fn make_labels_unique(students: &mut [Student]) {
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
