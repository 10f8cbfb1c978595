//! Gives each row of the `--adjust` sheet to its student and problems.

use super::decisions::{Amount, Decision, quoted};
use super::directory::Directory;
use super::names::{ProblemNames, key};
use super::sheet::SheetError;
use super::student::Student;
use super::used;
use crate::model::join_list;
use crate::problem::Problem;
use std::collections::HashMap;

pub fn apply(
    decisions: &[Decision],
    students: &mut [Student],
    problems: &[Problem],
) -> Result<(), SheetError> {
    let (directory, names) = (Directory::new(students), ProblemNames::of(problems));
    let mut sheet = Applier {
        students,
        problems,
        set_on: HashMap::new(),
    };
    // A row for one problem outranks a row for all.
    let (general, particular): (Vec<_>, Vec<_>) =
        decisions.iter().partition(|row| row.problem.is_none());
    for row in general.into_iter().chain(particular) {
        let applied = problems_of(row, problems, &names).and_then(|covered| {
            let mut students = directory.find(&row.student)?.into_iter();
            students.try_for_each(|student| sheet.apply(row, student, &covered))
        });
        applied.map_err(|message| row.record.error(message))?;
    }
    Ok(())
}

fn problems_of(
    row: &Decision,
    problems: &[Problem],
    names: &ProblemNames,
) -> Result<Vec<usize>, String> {
    let all = || join_list(problems.iter().map(|problem| &problem.spec.name));
    let Some(name) = &row.problem else {
        if problems.len() > 1 && row.score.or(row.change).is_some() {
            return Err(format!(
                "a score or change needs its problem, as there are {}",
                all()
            ));
        }
        return Ok((0..problems.len()).collect());
    };
    let exact = problems
        .iter()
        .position(|problem| problem.spec.name == *name);
    match (exact, &names.called(&key(name))[..]) {
        (Some(index), _) | (None, &[index]) => Ok(vec![index]),
        _ => Err(format!(
            "the problem {} is not one of {}",
            quoted(name),
            all()
        )),
    }
}

struct Applier<'a> {
    students: &'a mut [Student],
    problems: &'a [Problem],
    /// The line that set a column, by student, problem, column and whether the row is for all problems.
    set_on: HashMap<(usize, usize, &'static str, bool), usize>,
}

impl Applier<'_> {
    fn apply(&mut self, row: &Decision, student: usize, covered: &[usize]) -> Result<(), String> {
        let file =
            (row.file.as_ref()).map(|name| used::take(name, student, covered, self.students));
        let file = file.transpose()?;
        for &problem in covered {
            let file = file
                .as_ref()
                .filter(|file| file.problems.contains(&problem));
            let given = [
                ("score", row.score.is_some()),
                ("use", file.is_some()),
                ("days_late", row.days_late.is_some()),
            ];
            for (column, _) in given.into_iter().filter(|(_, is_given)| *is_given) {
                let cell = (
                    student,
                    problem,
                    column,
                    row.problem.is_none() && self.problems.len() > 1,
                );
                if let Some(line) = self.set_on.insert(cell, row.record.line) {
                    let label = quoted(&self.students[student].label);
                    return Err(format!(
                        "line {line} also gives {label} a `{column}`; keep one of them"
                    ));
                }
            }
            let most = self.problems[problem].spec.max_score();
            let points =
                |amount: Option<Amount>| amount.map(|amount| points(amount, most)).transpose();
            let (score, change) = (points(row.score)?, points(row.change)?);
            if let Some(score) = score.filter(|&score| score > most) {
                let name = &self.problems[problem].spec.name;
                return Err(format!(
                    "the score {score} is over the maximum of {name}, which is {most}"
                ));
            }
            let adjustment = self.students[student]
                .adjustments
                .entry(problem)
                .or_default();
            adjustment.score = score.or(adjustment.score);
            adjustment.changes.extend(change);
            adjustment.comments.extend(row.comment.clone());
            adjustment.days_late = row.days_late.or(adjustment.days_late);
            if let Some(file) = file {
                adjustment.file = Some(file.shown.clone());
            }
        }
        Ok(())
    }
}

fn points(amount: Amount, most: f64) -> Result<f64, String> {
    let (small, large) = (amount.value, (amount.value * 1000.0).round());
    match amount.may_be_thousands && large.abs() <= most {
        true => Err(format!(
            "the number may be {small} or {large}; write it with no separator or two decimals"
        )),
        false => Ok(small),
    }
}
