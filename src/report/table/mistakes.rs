//! Lists the groups of students who made the same mistake.

use super::fix::write_change;
use super::layout::{BOLD, DIM, PLAIN, paint, write_wrapped};
use crate::model::{MistakeGroup, pluralize};
use std::io::{self, Write};

const MISTAKES_SHOWN: usize = 5;
const STUDENTS_SHOWN: usize = 4;

pub fn write_mistakes(
    mistakes: &[MistakeGroup],
    verbose: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    if mistakes.is_empty() {
        return Ok(());
    }
    let most = |shown| if verbose { usize::MAX } else { shown };
    writeln!(out, "{}", paint(BOLD, "The class by mistake"))?;
    for mistake in mistakes.iter().take(most(MISTAKES_SHOWN)) {
        let count = mistake.students.len();
        let names = mistake.students[..count.min(most(STUDENTS_SHOWN))].join("; ");
        let more = if count > most(STUDENTS_SHOWN) {
            "; …"
        } else {
            ""
        };
        let heading = format!(
            "{} on {}: {names}{more}",
            pluralize(count, "student"),
            mistake.problem
        );
        write_wrapped("  ", &heading, PLAIN, out)?;
        write_wrapped("    ", &mistake.summary, PLAIN, out)?;
        if let Some(fix) = &mistake.fix {
            write_change("    ", fix, out)?;
        }
        let case = mistake
            .case
            .as_ref()
            .map(|case| format!("Smallest case: {case}. "));
        let example = (count > 1).then(|| format!("Example: {}", mistake.example));
        let pointers = case.unwrap_or_default() + &example.unwrap_or_default();
        write_wrapped("    ", pointers.trim_end(), DIM, out)?;
    }
    if let rest @ 1.. = mistakes.len().saturating_sub(most(MISTAKES_SHOWN)) {
        write_wrapped("  ", &format!("{rest} more; -v shows all"), DIM, out)?;
    }
    writeln!(out)
}
