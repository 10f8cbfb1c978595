//! Computes the final mark from the cases' score: first the rubric's points are added, then the
//! late penalty applies, and then the teacher's other decisions.

use crate::classroom::{GradeAdjustment, LatePenalty, Lateness, Student, StudentWork};
use crate::model::{RubricScore, ScoreAdjustment, SubmissionResult, Verdict};
use crate::problem::RubricItem;
use crate::report::{Score, number};

/// Rounds to nine decimal places, to remove floating-point error.
fn round_points(points: f64) -> f64 {
    (points * 1e9).round() / 1e9 + 0.0
}

pub fn mark(
    result: &mut SubmissionResult,
    (student, problem, work): (&Student, usize, &StudentWork),
    rubric: &[RubricItem],
    penalty: Option<LatePenalty>,
) {
    let is_marked_late = match work {
        StudentWork::Program { late, .. } => *late,
        _ => student.submitted.files.iter().any(|file| file.late),
    };
    let (lateness, on_platform) = match work {
        StudentWork::Missing => (Lateness::OnTime, Lateness::OnTime),
        _ => (
            student.lateness(problem, is_marked_late),
            student.lateness_on_platform(problem, is_marked_late),
        ),
    };
    let none = GradeAdjustment::default();
    let adjustment = student.adjustments.get(&problem).unwrap_or(&none);
    result.code_version = student
        .code_version(problem)
        .filter(|_| !matches!(work, StudentWork::Missing));
    adjust_score(result, (lateness, on_platform), adjustment, rubric, penalty);
}

/// Applies the late penalty and the teacher's decisions to a result. `lateness` is how late the work
/// counts as, and `on_platform` is how late it was before the teacher's decisions.
pub fn adjust_score(
    result: &mut SubmissionResult,
    (lateness, on_platform): (Lateness, Lateness),
    adjustment: &GradeAdjustment,
    rubric: &[RubricItem],
    penalty: Option<LatePenalty>,
) {
    result.late = lateness != Lateness::OnTime;
    let mut steps = Vec::new();
    if let Some(file) = &adjustment.file {
        steps.push(format!("Graded from {file}"));
    }
    if !result.late && on_platform != Lateness::OnTime {
        steps.push("Extension: not counted as late".into());
    }
    let judged_score = result.score;
    let penalty = penalty.and_then(|penalty| penalty.on(lateness));
    let earned = add_rubric(result, rubric, adjustment, &mut steps);
    result.score = arithmetic(earned, result.max_score, penalty, adjustment, &mut steps);
    if !steps.is_empty() || !adjustment.comments.is_empty() {
        result.adjusted = Some(ScoreAdjustment {
            judged_score,
            comments: adjustment.comments.clone(),
            markers: adjustment.markers.clone(),
            steps,
        });
    }
}

/// Adds the rubric to the result and to its maximum. Returns the points of the cases and the rubric
/// together, which are unknown while an item is unmarked.
fn add_rubric(
    result: &mut SubmissionResult,
    rubric: &[RubricItem],
    adjustment: &GradeAdjustment,
    steps: &mut Vec<String>,
) -> Option<f64> {
    let is_absent = result.verdict == Verdict::Missing;
    let cases = Score::of(result);
    result.rubric = Vec::from_iter(rubric.iter().map(
        |RubricItem {
             name,
             points,
             description,
         }| {
            RubricScore {
                name: name.clone(),
                points: *points,
                description: description.clone(),
                score: adjustment
                    .rubric
                    .get(name)
                    .copied()
                    .or(is_absent.then_some(0.0)),
            }
        },
    ));
    if rubric.is_empty() {
        return result.score;
    }
    let items = result
        .rubric
        .iter()
        .map(|item| Score::new(item.score, item.points));
    let total = Score::total(items.clone().chain([cases]));
    if !is_absent || !adjustment.rubric.is_empty() {
        let terms = String::from_iter(
            items
                .zip(rubric)
                .map(|(score, item)| format!(" + {} for {}", score.earned(), item.name)),
        );
        steps.push(format!(
            "{} from the cases{terms} = {}",
            cases.earned(),
            total.earned()
        ));
    }
    result.max_score = round_points(total.max);
    total.points.map(round_points)
}

fn arithmetic(
    judged: Option<f64>,
    max_score: f64,
    penalty: Option<(f64, String)>,
    adjustment: &GradeAdjustment,
    steps: &mut Vec<String>,
) -> Option<f64> {
    let mut score = judged;
    if let (Some(earned), Some((percent, why))) = (score, penalty) {
        let left = round_points(earned * (100.0 - percent) / 100.0);
        let [earned, percent, shown] = [earned, percent, left].map(number);
        steps.push(format!("{why}: {earned} - {percent}% = {shown}"));
        score = Some(left);
    }
    if let Some(set) = adjustment.score {
        steps.push(format!("Set by the teacher: {}", number(set)));
        score = Some(set);
    }
    if let (Some(before), [_, ..]) = (score, &adjustment.changes[..]) {
        let sum = round_points(before + adjustment.changes.iter().sum::<f64>());
        let after = sum.min(max_score).max(0.0);
        let term = |&change: &f64| {
            format!(
                " {} {}",
                if change < 0.0 { '-' } else { '+' },
                number(change.abs())
            )
        };
        let terms: String = adjustment.changes.iter().map(term).collect();
        let mut step = format!(
            "Changed by the teacher: {}{terms} = {}",
            number(before),
            number(sum)
        );
        if after != sum {
            step += &format!(", held at {}", number(after));
        }
        steps.push(step);
        score = Some(after);
    }
    score
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_penalty_comes_first_and_the_mark_stays_in_range() {
        let mark = |judged, rule: &str, days, score, changes: &[f64]| {
            let penalty = rule
                .parse::<LatePenalty>()
                .unwrap()
                .on(Lateness::Days(days));
            let adjustment = GradeAdjustment {
                score,
                changes: changes.into(),
                ..GradeAdjustment::default()
            };
            arithmetic(judged, 100.0, penalty, &adjustment, &mut Vec::new())
        };
        assert_eq!(mark(Some(80.0), "10%", 3, None, &[]), Some(72.0));
        assert_eq!(mark(Some(80.0), "10%/day", 3, None, &[5.0]), Some(61.0));
        assert_eq!(mark(Some(80.0), "10%/day", 11, None, &[]), Some(0.0));
        assert_eq!(mark(Some(80.0), "10%", 1, Some(90.0), &[]), Some(90.0));
        assert_eq!(mark(Some(80.0), "0%", 1, None, &[50.0, -10.0]), Some(100.0));
        assert_eq!(mark(Some(5.0), "0%", 1, None, &[-10.0]), Some(0.0));
        assert_eq!(mark(None, "10%", 1, None, &[5.0]), None);
        for bad in ["10", "-1%", "101%", "nan%", "10%/week", ""] {
            assert!(bad.parse::<LatePenalty>().is_err(), "{bad}");
        }
    }
}
