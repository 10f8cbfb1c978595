//! Applies each row of the `--adjust` sheets to the students and problems that it names.

use super::adjust_sheet::{AdjustmentRow, CsvNumber};
use super::adjust_use;
use super::names::{ProblemNames, name_key};
use super::sheet::{CsvError, quoted};
use super::student::Student;
use super::student_index::StudentIndex;
use crate::model::{MarkComment, join_list};
use crate::problem::{Problem, heading_key};
use std::collections::HashMap;

/// The rows of one sheet, and the name by which messages call the sheet.
pub struct AdjustmentSheet {
    pub name: String,
    pub rows: Vec<AdjustmentRow>,
}

/// Records the rows of `sheets` in the students' adjustments. An error comes with the index of the sheet
/// that has the invalid row.
pub fn apply(
    sheets: &[AdjustmentSheet],
    students: &mut [Student],
    problems: &[Problem],
) -> Result<(), (usize, CsvError)> {
    let (index, names) = (StudentIndex::new(students), ProblemNames::new(problems));
    let mut applier = AdjustmentApplier {
        sheets,
        students,
        problems,
        set_on: HashMap::new(),
        applied: HashMap::new(),
    };
    let mut rows = Vec::from_iter(
        sheets
            .iter()
            .enumerate()
            .flat_map(|(at, sheet)| sheet.rows.iter().map(move |row| (at, row))),
    );
    // Rows for one problem are applied last, so that they override rows for all problems.
    rows.sort_by_key(|(_, row)| row.problem.is_some());
    for (sheet, row) in rows {
        let applied = problems_of(row, problems, &names).and_then(|covered| {
            let mut students = index.find(&row.student)?.into_iter();
            students.try_for_each(|student| applier.apply(sheet, row, student, &covered))
        });
        applied.map_err(|message| (sheet, CsvError::Line(row.line, message)))?;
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
        if problems.len() > 1
            && (!row.rubric.is_empty()
                || row.code_version.is_some()
                || row.code_file.is_some()
                || row.code_line.is_some())
        {
            return Err(format!(
                "rubric points, a place in the code and a code_version need their problem; the problems are {all}"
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

/// The place of a row: the index of its sheet, and its line.
type RowPlace = (usize, usize);

/// The index of a row's sheet, and the row without its line, student and problem.
type RowContent = (usize, AdjustmentRow);

/// Applies rows one at a time, and rejects two rows that set the same value differently.
struct AdjustmentApplier<'a> {
    sheets: &'a [AdjustmentSheet],
    students: &'a mut [Student],
    problems: &'a [Problem],
    /// For each value that is set, the row that set it and the value as text. The key is the student, the
    /// problem, the column, and whether the row applies to all problems.
    set_on: HashMap<(usize, usize, &'a str, bool), (RowPlace, String)>,
    /// The rows so far, by student and problems.
    applied: HashMap<(usize, Vec<usize>), Vec<RowContent>>,
}

impl<'a> AdjustmentApplier<'a> {
    /// Returns whether another sheet has had a row that says the same about the same student.
    fn is_repeated(
        &mut self,
        sheet: usize,
        row: &AdjustmentRow,
        student: usize,
        covered: &[usize],
    ) -> bool {
        let content = AdjustmentRow {
            line: 0,
            student: String::new(),
            problem: None,
            ..row.clone()
        };
        let earlier = self.applied.entry((student, covered.to_vec())).or_default();
        let is_repeated = earlier
            .iter()
            .any(|(other, same)| *other != sheet && *same == content);
        earlier.push((sheet, content));
        is_repeated
    }

    /// Fails if an earlier row has set this value, unless that row is in another sheet and agrees.
    fn set_once(
        &mut self,
        key: (usize, usize, &'a str, bool),
        place: RowPlace,
        value: String,
    ) -> Result<(), String> {
        let (label, column) = (quoted(&self.students[key.0].label), key.2);
        match self.set_on.insert(key, (place, value.clone())) {
            Some(((sheet, line), _)) if sheet == place.0 => Err(format!(
                "line {line} also gives {label} a `{column}`; keep one of them"
            )),
            Some(((sheet, line), other)) if other != value => {
                let name = &self.sheets[sheet].name;
                Err(format!(
                    "it gives {label} the `{column}` {value}, and line {line} of {name} gives {other}; keep one of them"
                ))
            }
            _ => Ok(()),
        }
    }

    /// Returns the points that the row gives for the items of a problem's rubric.
    fn rubric_points(
        row: &AdjustmentRow,
        problem: &'a Problem,
    ) -> Result<Vec<(&'a str, f64)>, String> {
        let points = |(name, number): &(String, CsvNumber)| {
            let item = problem
                .rubric
                .iter()
                .find(|item| heading_key(&item.name) == heading_key(name));
            let item = item.ok_or_else(|| {
                format!("the rubric of {} has no item `{name}`", problem.spec.name)
            })?;
            match number.points(item.points)? {
                points if points > item.points => Err(format!(
                    "{points} is over the maximum of `{name}`, which is {}",
                    item.points
                )),
                points => Ok((&*item.name, points)),
            }
        };
        row.rubric.iter().map(points).collect()
    }

    fn apply(
        &mut self,
        sheet: usize,
        row: &AdjustmentRow,
        index: usize,
        covered: &[usize],
    ) -> Result<(), String> {
        if self.is_repeated(sheet, row, index, covered) {
            return Ok(());
        }
        let student = &mut self.students[index];
        if row.code_version.is_some() && row.code_version != student.code_version(covered[0]) {
            let place = format!("line {} of {}", row.line, self.sheets[sheet].name);
            student
                .adjustments
                .entry(covered[0])
                .or_default()
                .outdated
                .push(place);
            return Ok(());
        }
        let choose = |name: &String| adjust_use::resolve(name, index, covered, self.students);
        let file = row.file.as_ref().map(choose).transpose()?;
        let is_for_all = row.problem.is_none() && self.problems.len() > 1;
        for &at in covered {
            let (problem, file) = (
                &self.problems[at],
                file.as_ref().filter(|f| f.problems.contains(&at)),
            );
            let (name, max) = (&problem.spec.name, problem.max_mark());
            let score = row.score.map(|score| score.points(max)).transpose()?;
            let change = row.change.map(|change| change.points(max)).transpose()?;
            if let Some(score) = score.filter(|&score| score > max) {
                return Err(format!(
                    "the score {score} is over the maximum of {name}, which is {max}"
                ));
            }
            let rubric = Self::rubric_points(row, problem)?;
            let numbers = [
                ("score", score),
                ("days_late", row.days_late.map(f64::from)),
            ]
            .into_iter()
            .filter_map(|(column, value)| Some((column, value?)));
            let values = numbers
                .chain(rubric.iter().copied())
                .map(|(column, value)| (column, value.to_string()));
            for (column, value) in values.chain(file.map(|file| ("use", quoted(&file.path)))) {
                self.set_once((index, at, column, is_for_all), (sheet, row.line), value)?;
            }
            let adjustment = self.students[index].adjustments.entry(at).or_default();
            adjustment.score = score.or(adjustment.score);
            adjustment.changes.extend(change);
            adjustment
                .comments
                .extend(row.comment.clone().map(|text| MarkComment {
                    text,
                    change,
                    file: row.code_file.clone(),
                    line: row.code_line,
                }));
            adjustment.rubric.extend(
                rubric
                    .into_iter()
                    .map(|(name, points)| (name.to_owned(), points)),
            );
            adjustment.markers.extend(row.marker.clone());
            adjustment.days_late = row.days_late.or(adjustment.days_late);
            if let Some(file) = file {
                adjustment.file = Some(file.path.clone());
            }
        }
        Ok(())
    }
}
