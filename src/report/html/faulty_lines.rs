//! Finds the source lines that a compiler's errors or a crash report refer to.

use crate::model::{CauseLineRole, Verdict, innermost_call, join_list, line_named};
use crate::report::view::ResultView;
use std::collections::BTreeMap;

/// A compiler's message with one of these words is about a line that is not the error.
const NOT_AN_ERROR: [&str; 4] = [": warning", ": note", "included from", "    from "];

/// Returns a remark for each faulty line of the source called `name`, by line number.
pub fn remarks(result: &ResultView, name: &str) -> BTreeMap<usize, String> {
    if result.verdict == Verdict::CompileError {
        let lines = result.message.lines();
        let errors = lines.filter(|line| !NOT_AN_ERROR.iter().any(|aside| line.contains(aside)));
        let numbers = errors.filter_map(|line| line_named(line, name));
        return numbers.map(|at| (at, "compile error".into())).collect();
    }
    let mut faults: BTreeMap<usize, (&str, Vec<&str>)> = BTreeMap::new();
    for case in &result.cases {
        let has_crashed = matches!(case.verdict, Verdict::RuntimeError | Verdict::MemoryLimit);
        let stderr = case.explanation.stderr;
        let traced = || innermost_call(result.sources, stderr.filter(|_| has_crashed)?);
        let cause = case.explanation.cause;
        let found = cause.and_then(|cause| cause.location.clone());
        if let Some(place) = found.or_else(traced).filter(|place| place.file == name) {
            let words = match cause.map(|cause| cause.line_role) {
                Some(CauseLineRole::Related) => "see the explanation of",
                _ if has_crashed => "crashed here on",
                _ => "went wrong here on",
            };
            let (_, cases) = faults.entry(place.line).or_insert((words, Vec::new()));
            cases.push(case.name);
        }
    }
    let remark = |(at, (words, cases))| (at, format!("{words} {}", join_list(cases)));
    faults.into_iter().map(remark).collect()
}
