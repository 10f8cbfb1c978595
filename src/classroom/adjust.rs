//! Applies each row of the `--adjust` sheet to the students and problems that it names.

use super::adjust_sheet::AdjustmentRow;
use super::adjust_use;
use super::names::{ProblemNames, name_key};
use super::sheet::{CsvError, quoted};
use super::student::Student;
use super::student_index::StudentIndex;
use crate::model::join_list;
use crate::problem::Problem;
use std::collections::HashMap;

/// Records `rows` in the students' adjustments. An error gives the line number of the invalid row.
pub fn apply(
    rows: &[AdjustmentRow],
    students: &mut [Student],
    problems: &[Problem],
) -> Result<(), CsvError> {
    let (index, names) = (StudentIndex::new(students), ProblemNames::new(problems));
    let mut applier = AdjustmentApplier {
        students,
        problems,
        set_on: HashMap::new(),
    };
    // Rows for one problem are applied last, so that they override rows for all problems.
    let (general, particular): (Vec<_>, Vec<_>) =
        rows.iter().partition(|row| row.problem.is_none());
    for row in general.into_iter().chain(particular) {
        let applied = problems_of(row, problems, &names).and_then(|covered| {
            let mut students = index.find(&row.student)?.into_iter();
            students.try_for_each(|student| applier.apply(row, student, &covered))
        });
        applied.map_err(|message| row.record.error(message))?;
    }
    Ok(())
}

/// Returns the indices of the problems that `row` applies to.
fn problems_of(
    row: &AdjustmentRow,
    problems: &[Problem],
    names: &ProblemNames,
) -> Result<Vec<usize>, String> {
    let all = join_list(problems.iter().map(|problem| &problem.spec.name));
    let Some(name) = &row.problem else {
        if problems.len() > 1 && row.score.or(row.change).is_some() {
            return Err(format!(
                "a score or change needs its problem; the problems are {all}"
            ));
        }
        return Ok((0..problems.len()).collect());
    };
    let exact = problems.iter().position(|p| p.spec.name == *name);
    match (exact, &names.with_key(&name_key(name))[..]) {
        (Some(index), _) | (None, &[index]) => Ok(vec![index]),
        _ => Err(format!("the problem {} is not one of {all}", quoted(name))),
    }
}

/// Applies rows one at a time, and rejects two rows that set the same value.
struct AdjustmentApplier<'a> {
    students: &'a mut [Student],
    problems: &'a [Problem],
    /// For each value that is set, the number of the line that set it. The key is the student, the
    /// problem, the column, and whether the row applies to all problems.
    set_on: HashMap<(usize, usize, &'static str, bool), usize>,
}

impl AdjustmentApplier<'_> {
    fn apply(
        &mut self,
        row: &AdjustmentRow,
        index: usize,
        covered: &[usize],
    ) -> Result<(), String> {
        let choose = |name: &String| adjust_use::resolve(name, index, covered, self.students);
        let file = row.file.as_ref().map(choose).transpose()?;
        let student = &mut self.students[index];
        let is_for_all = row.problem.is_none() && self.problems.len() > 1;
        for &problem in covered {
            let file = file.as_ref().filter(|f| f.problems.contains(&problem));
            let given = [
                ("score", row.score.is_some()),
                ("use", file.is_some()),
                ("days_late", row.days_late.is_some()),
            ];
            for (column, _) in given.into_iter().filter(|(_, is_given)| *is_given) {
                let cell = (index, problem, column, is_for_all);
                if let Some(line) = self.set_on.insert(cell, row.record.line) {
                    let label = quoted(&student.label);
                    return Err(format!(
                        "line {line} also gives {label} a `{column}`; keep one of them"
                    ));
                }
            }
            let spec = &self.problems[problem].spec;
            let (name, max) = (&spec.name, spec.max_score());
            let score = row.score.map(|score| score.points(max)).transpose()?;
            let change = row.change.map(|change| change.points(max)).transpose()?;
            if let Some(score) = score.filter(|&score| score > max) {
                return Err(format!(
                    "the score {score} is over the maximum of {name}, which is {max}"
                ));
            }
            let adjustment = student.adjustments.entry(problem).or_default();
            adjustment.score = score.or(adjustment.score);
            adjustment.changes.extend(change);
            adjustment.comments.extend(row.comment.clone());
            adjustment.days_late = row.days_late.or(adjustment.days_late);
            if let Some(file) = file {
                adjustment.file = Some(file.path.clone());
            }
        }
        Ok(())
    }
}
