//! Compares the marks with those in an earlier JSON report, for `--baseline`.

use crate::files::text::{decoded, open_regular};
use crate::model::{CaseChange, ScoreChange, SubmissionResult, Verdict};
use crate::session::{Error, Result};
use serde::Deserialize;
use std::collections::{HashMap, HashSet};
use std::io::BufReader;
use std::path::Path;

#[derive(Deserialize)]
pub struct BaselineReport {
    results: Vec<BaselineResult>,
}

#[derive(Deserialize)]
struct BaselineResult {
    submission: String,
    student_id: Option<String>,
    problem: String,
    verdict: Verdict,
    score: Option<f64>,
    judged_score: Option<f64>,
    cases: Vec<BaselineCase>,
}

#[derive(Deserialize)]
struct BaselineCase {
    name: String,
    verdict: Verdict,
    credit: Option<f64>,
    points: Option<f64>,
}

fn differ(a: Option<f64>, b: Option<f64>) -> bool {
    a.zip(b).map_or(a != b, |(a, b)| (a - b).abs() > 1e-6)
}

impl BaselineReport {
    pub fn read(path: &Path) -> Result<Self> {
        let fail = |what: String| Error::Usage(format!("--baseline {}: {what}", path.display()));
        let file = open_regular(path).map_err(|error| fail(error.to_string()))?;
        serde_json::from_reader(BufReader::new(decoded(file))).map_err(|error| {
            fail(format!(
                "it is not a report that `--report FILE.json` wrote: {error}"
            ))
        })
    }

    pub fn changes(&self, results: &[SubmissionResult]) -> Vec<ScoreChange> {
        let mut by_id: HashMap<_, Vec<usize>> = HashMap::new();
        let mut by_label = HashMap::new();
        for (at, old) in self.results.iter().enumerate() {
            by_label.insert((&old.problem, &old.submission), at);
            if let Some(id) = &old.student_id {
                by_id.entry((&old.problem, id)).or_default().push(at);
            }
        }
        let mut met = HashSet::new();
        let mut changes = Vec::new();
        for new in results {
            // Students are matched by ID, or else by label, because either can change. A label
            // changes when a student with the same name joins, and an ID changes when a roster is
            // added.
            let with_id = new
                .student_id
                .as_ref()
                .and_then(|id| by_id.get(&(&new.problem, id)));
            let found = match with_id.map(Vec::as_slice) {
                Some(&[at]) => Some(at),
                _ => by_label.get(&(&new.problem, &new.submission)).copied(),
            };
            let old = found
                .filter(|&at| met.insert(at))
                .map(|at| &self.results[at]);
            if old.is_none_or(|old| differ(old.score, new.score)) {
                let (cases, reason) = old
                    .map_or((Vec::new(), "not in the baseline".into()), |old| {
                        causes(old, new)
                    });
                changes.push(ScoreChange {
                    submission: new.submission.clone(),
                    problem: new.problem.clone(),
                    before: old.and_then(|old| old.score),
                    after: new.score,
                    cases,
                    reason,
                });
            }
        }
        let graded: HashSet<&String> = results.iter().map(|result| &result.problem).collect();
        let gone = self.results.iter().enumerate();
        let gone = gone.filter(|(at, old)| !met.contains(at) && graded.contains(&old.problem));
        changes.extend(gone.map(|(_, old)| ScoreChange {
            submission: old.submission.clone(),
            problem: old.problem.clone(),
            before: old.score,
            after: None,
            cases: Vec::new(),
            reason: "only in the baseline".into(),
        }));
        changes
    }
}

fn causes(old: &BaselineResult, new: &SubmissionResult) -> (Vec<CaseChange>, String) {
    let mut earlier: HashMap<&String, _> =
        old.cases.iter().map(|case| (&case.name, case)).collect();
    let mut cases = Vec::new();
    for case in &new.cases {
        let before = earlier.remove(&case.name);
        if before.is_none_or(|b| {
            b.verdict != case.verdict
                || differ(b.credit, case.credit())
                || differ(b.points, case.points())
        }) {
            cases.push(CaseChange {
                name: case.name.clone(),
                before: before.map(|b| b.verdict),
                after: Some(case.verdict),
            });
        }
    }
    let dropped = old
        .cases
        .iter()
        .filter(|case| earlier.contains_key(&case.name));
    cases.extend(dropped.map(|case| CaseChange {
        name: case.name.clone(),
        before: Some(case.verdict),
        after: None,
    }));

    let judged_before = old
        .judged_score
        .or(old.score.filter(|_| old.verdict != Verdict::JudgeError));
    let judged_after = new
        .adjusted
        .as_ref()
        .map_or(new.score, |adjusted| adjusted.judged_score);
    let reason = if !differ(judged_before, judged_after) {
        "the penalty or the adjustment differs".into()
    } else if old.cases.is_empty() || new.cases.is_empty() {
        format!("{} before, and {} now", old.verdict, new.verdict)
    } else if cases.is_empty() {
        "the cases are weighed differently".into()
    } else {
        String::new()
    };
    (cases, reason)
}
