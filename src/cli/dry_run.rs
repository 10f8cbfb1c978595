//! Prints the output of `grade --dry-run`: which student and problem each file was matched to.

use crate::classroom::{Lateness, StudentWork};
use crate::grading::ClassSubmissions;
use crate::model::{pluralize, printable};
use std::io::{self, Write};

pub fn write(class: &ClassSubmissions, out: &mut dyn Write) -> io::Result<()> {
    for (student, work) in &class.students {
        let id = student
            .id
            .as_ref()
            .map(|id| format!(" ({})", printable(id)))
            .unwrap_or_default();
        writeln!(out, "{}{id}", printable(&student.label))?;
        for (index, (work, problem)) in work.iter().zip(&class.problems).enumerate() {
            let matched = match work {
                StudentWork::Missing => "nothing handed in".into(),
                StudentWork::Program {
                    description, late, ..
                } => match student.lateness(index, *late) {
                    Lateness::OnTime => description.clone(),
                    Lateness::Late => format!("{description} (late)"),
                    Lateness::Days(days) => {
                        format!(
                            "{description} (late by {})",
                            pluralize(days as usize, "day")
                        )
                    }
                },
                StudentWork::Undecided { reason, .. } => format!("undecided: {reason}"),
            };
            writeln!(out, "  {}: {}", problem.spec.name, printable(matched))?;
        }
    }
    let owner_warnings = class.students.iter().filter_map(|(student, _)| {
        Some(format!(
            "{}: {}",
            student.label,
            student.owner_warning.as_ref()?
        ))
    });
    let notices = class.notices.iter().map(ToString::to_string);
    let unmatched: Vec<String> = notices.chain(owner_warnings).collect();
    for line in &unmatched {
        writeln!(out, "unmatched: {}", printable(line))?;
    }
    writeln!(
        out,
        "{}, {} unmatched",
        pluralize(class.students.len(), "student"),
        unmatched.len()
    )
}
