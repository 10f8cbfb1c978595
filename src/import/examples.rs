//! Reads the example solutions under `submissions/`, where a folder's name gives the verdict.

use super::{expected_tag, walk};
use crate::model::Verdict::{self, *};
use crate::problem::{CRASHED, ExampleSolution, ExpectedResult, ProblemDraft, ProgramPath, WRONG};
use std::path::Path;

pub fn any_failure() -> Vec<Verdict> {
    [WRONG, &[TimeLimit], CRASHED].concat()
}

/// Returns the result that is expected of the solutions in `folder`, or `None` if the folder's name
/// is not a verdict.
pub fn expected_in(folder: &str) -> Option<ExpectedResult> {
    let mut expected = ExpectedResult::default();
    match folder {
        "accepted" => expected.verdict = vec![Accepted],
        "wrong_answer" => expected.verdict = WRONG.into(),
        "time_limit_exceeded" => expected.verdict = vec![TimeLimit],
        "memory_limit_exceeded" => expected.verdict = vec![MemoryLimit],
        "run_time_error" => expected.verdict = CRASHED.into(),
        "compile_error" => expected.verdict = vec![CompileError],
        "rejected" => expected.verdict = any_failure(),
        "partially_accepted" => expected.partial = true,
        _ => return None,
    }
    Some(expected)
}

/// Returns each program in a subfolder of `root/submissions`, with that subfolder's name. The
/// programs' expected results are not set yet.
pub fn list(root: &Path) -> Vec<(String, ExampleSolution)> {
    let mut examples = Vec::new();
    for folder in walk::entries(&root.join("submissions")) {
        for path in walk::entries(&folder) {
            let example = ExampleSolution {
                name: format!("{}/{}", walk::base_name(&folder), walk::base_name(&path)),
                program: ProgramPath::at(path),
                expected: ExpectedResult::default(),
                must_fit_time_limit: false,
            };
            examples.push((walk::base_name(&folder), example));
        }
    }
    examples
}

/// Returns the result that DOMjudge's tags in the example's source ask for. They outrank the name of
/// its folder.
pub fn tagged_result(
    problem: &mut ProblemDraft,
    example: &ExampleSolution,
) -> Option<ExpectedResult> {
    expected_tag::read(&example.program.path).unwrap_or_else(|why| {
        problem.skip_in_verify(format!("the tag in {} is not read: {why}", example.name));
        None
    })
}

pub fn skip(problem: &mut ProblemDraft, name: &str, folder: &str) {
    problem.skip_in_verify(format!("{name} is skipped: `{folder}` names no verdict"));
}

/// Adds each solution whose folder name is a verdict, and records the other solutions as skipped.
pub fn read(problem: &mut ProblemDraft) {
    for (folder, mut example) in list(&problem.root) {
        let Some(expected) = expected_in(&folder) else {
            skip(problem, &example.name, &folder);
            continue;
        };
        let expected = tagged_result(problem, &example).unwrap_or(expected);
        (example.must_fit_time_limit, example.expected) = (expected.is_accepted(), expected);
        problem.tools.examples.push(example);
    }
}
