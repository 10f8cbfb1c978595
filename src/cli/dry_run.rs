//! Prints the output of `grade --dry-run`: which student and problem each file was matched to.

use crate::classroom::{Lateness, StudentWork};
use crate::grading::Course;
use crate::model::{pluralize, printable};
use std::io::{self, Write};

pub fn write(course: &Course, out: &mut dyn Write) -> io::Result<()> {
    for (student, work) in &course.students {
        let id = student
            .id
            .as_ref()
            .map(|id| format!(" ({})", printable(id)))
            .unwrap_or_default();
        writeln!(out, "{}{id}", printable(&student.label))?;
        for (index, (work, problem)) in work.iter().zip(&course.problems).enumerate() {
            let matched = match work {
                StudentWork::Missing => "nothing handed in".into(),
                StudentWork::Program { shown, late, .. } => match student.lateness(index, *late) {
                    Lateness::OnTime => shown.clone(),
                    Lateness::Late => format!("{shown} (late)"),
                    Lateness::Days(days) => {
                        format!("{shown} (late by {})", pluralize(days as usize, "day"))
                    }
                },
                StudentWork::Undecided { reason, .. } => format!("undecided: {reason}"),
            };
            writeln!(out, "  {}: {}", problem.spec.name, printable(matched))?;
        }
    }
    let doubts = course
        .students
        .iter()
        .filter_map(|(student, _)| Some(format!("{}: {}", student.label, student.doubt.as_ref()?)));
    let notices = course.notices.iter().map(ToString::to_string);
    let unmatched: Vec<String> = notices.chain(doubts).collect();
    for line in &unmatched {
        writeln!(out, "unmatched: {}", printable(line))?;
    }
    writeln!(
        out,
        "{}, {} unmatched",
        pluralize(course.students.len(), "student"),
        unmatched.len()
    )
}
