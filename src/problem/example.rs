//! The problem's own submissions, and the verdicts that they are meant to get.

use super::{CasePatterns, ProgramPath, walk};
use crate::model::Verdict::{self, *};
use std::path::Path;

pub const WRONG: &[Verdict] = &[WrongAnswer, PresentationError];
/// Kattis has no verdicts of its own for memory and output.
pub const CRASHED: &[Verdict] = &[RuntimeError, MemoryLimit, OutputLimit];

pub fn any_failure() -> Vec<Verdict> {
    [WRONG, &[TimeLimit], CRASHED].concat()
}

#[derive(Clone, Debug)]
pub struct ExampleSolution {
    /// Its path from the folder of submissions.
    pub name: String,
    pub program: ProgramPath,
    pub expected: ExpectedResult,
    /// Whether an inferred time limit must leave room for it.
    pub bounds_time: bool,
}

#[derive(Clone, Debug, Default)]
pub struct ExpectedResult {
    /// The verdict of the whole submission is one of these, unless there are none.
    pub verdict: Vec<Verdict>,
    /// It scores more than nothing and less than everything.
    pub partial: bool,
    pub requirements: Vec<Requirement>,
}

#[derive(Clone, Debug, Default)]
pub struct Requirement {
    /// The cases or groups that it speaks of; all without it.
    pub scope: Option<CasePatterns>,
    /// Every case has one of these.
    pub permitted: Option<Vec<Verdict>>,
    /// Some case has one of these.
    pub required: Option<Vec<Verdict>>,
    pub score: Option<(f64, f64)>,
    /// The checker says this about some case.
    pub message: Option<String>,
}

impl ExpectedResult {
    pub fn verdict(verdict: &[Verdict]) -> Self {
        Self {
            verdict: verdict.to_vec(),
            ..Self::default()
        }
    }

    pub fn is_accepted(&self) -> bool {
        let all_accepted =
            |r: &Requirement| r.scope.is_none() && r.permitted == Some(vec![Accepted]);
        self.verdict == [Accepted] || self.requirements.iter().any(all_accepted)
    }

    pub fn of_folder(name: &str) -> Option<Self> {
        Some(match name {
            "accepted" => Self::verdict(&[Accepted]),
            "wrong_answer" => Self::verdict(WRONG),
            "time_limit_exceeded" => Self::verdict(&[TimeLimit]),
            "memory_limit_exceeded" => Self::verdict(&[MemoryLimit]),
            "run_time_error" => Self::verdict(CRASHED),
            "compile_error" => Self::verdict(&[CompileError]),
            "rejected" => Self::verdict(&any_failure()),
            "partially_accepted" => Self {
                partial: true,
                ..Self::default()
            },
            _ => return None,
        })
    }
}

/// Each program in a folder of `root/submissions`, with the folder's name and its own.
pub fn submissions(root: &Path) -> impl Iterator<Item = (String, String, ProgramPath)> {
    let last_name = |path: &Path| walk::name_of(path.file_name().unwrap_or_default().as_ref());
    walk::entries(&root.join("submissions"))
        .into_iter()
        .flat_map(move |folder| {
            walk::entries(&folder).into_iter().map(move |path| {
                let name = format!("{}/{}", last_name(&folder), last_name(&path));
                (last_name(&folder), name, ProgramPath::at(path))
            })
        })
}

/// Submissions that are held to the name of their folder. `skipped` gets the others.
pub fn by_folder(root: &Path, skipped: &mut Vec<String>) -> Vec<ExampleSolution> {
    let mut examples = Vec::new();
    for (folder, name, program) in submissions(root) {
        match ExpectedResult::of_folder(&folder) {
            Some(expected) => examples.push(ExampleSolution {
                name,
                program,
                bounds_time: expected.is_accepted(),
                expected,
            }),
            None => skipped.push(format!("{name} is skipped: `{folder}` names no verdict")),
        }
    }
    examples
}
