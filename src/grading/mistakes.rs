//! Groups a class's failing programs by how they fail.

use super::copies::ProgramFingerprints;
use super::first_error::first_error;
use super::same_fix::group_by_fix;
use crate::engine::{SettledProblem, Submission, Task};
use crate::model::{
    CaseResult, CauseKind, MistakeGroup, SubmissionResult, Verdict, join_list, message_pattern,
    pluralize, truncate,
};
use crate::problem::{CaseSelection, ExampleSolution, Problem};
use crate::report::verdict_tally;
use crate::session::Session;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

const MAX_REASON_COLUMNS: usize = 400;

/// For each case that a program fails: the case's name, the verdict, and a digest of how the
/// program failed.
type Behaviour<'a> = Vec<(&'a str, Verdict, Option<&'a str>)>;

#[derive(PartialEq, Eq, Hash)]
enum MistakeKey<'a> {
    /// The programs behave like the problem's example solution of this name.
    Example(&'a str),
    /// The programs compute every answer correctly, but make these mistakes in formatting it.
    Form(BTreeSet<CauseKind>),
    /// The programs have this kind of memory error or undefined behaviour on these cases. Their
    /// output is then a matter of chance, so it is not compared.
    Broken(CauseKind, Vec<&'a str>),
    Exactly(Behaviour<'a>),
    CompileError(String),
    /// The programs have no code but the starter code.
    StarterCode,
}

fn behaviour(result: &SubmissionResult) -> Behaviour<'_> {
    result
        .failed_cases()
        .map(|case| (&*case.name, case.verdict, case.behaviour()))
        .collect()
}

fn likeness(result: &SubmissionResult) -> MistakeKey<'_> {
    if result.verdict == Verdict::CompileError {
        let cause = result.cause.as_ref().map(|cause| cause.text.clone());
        let words = || message_pattern(first_error(&result.message));
        return MistakeKey::CompileError(cause.unwrap_or_else(words));
    }
    let kinds: Option<BTreeSet<_>> = result.failed_cases().map(CaseResult::cause_kind).collect();
    if let Some(kinds) = kinds.filter(|kinds| kinds.iter().all(|kind| kind.is_presentation())) {
        return MistakeKey::Form(kinds);
    }
    use CauseKind::*;
    let is_chance = |kind: &CauseKind| {
        matches!(
            kind,
            MemoryError | UndefinedBehaviour | Uninitialised | Unprintable
        )
    };
    match result
        .failed_cases()
        .filter_map(CaseResult::cause_kind)
        .filter(is_chance)
        .min()
    {
        Some(kind) => MistakeKey::Broken(
            kind,
            result.failed_cases().map(|case| &*case.name).collect(),
        ),
        None => MistakeKey::Exactly(behaviour(result)),
    }
}

fn judge_examples<'a>(
    examples: Vec<&'a ExampleSolution>,
    cases: &CaseSelection,
    settled: &SettledProblem,
    session: &Session,
) -> Vec<(&'a ExampleSolution, SubmissionResult)> {
    let with_task = |example: &'a ExampleSolution| {
        let task = Task::new(
            settled.clone(),
            cases.clone(),
            Submission::of_example(example).ok()?,
        );
        Some((example, task.cached()))
    };
    let (examples, tasks): (Vec<_>, _) = examples.into_iter().filter_map(with_task).unzip();
    let judged = examples.into_iter().zip(session.judge(tasks));
    judged
        .map(|(e, result)| (e, result.into_report(&e.name, settled.spec())))
        .collect()
}

/// Judges those wrong example solutions of the problem that may behave like some student's program.
/// A package may have dozens of slow examples, so each example is first run only on the smallest
/// case that each student fails.
fn likely_examples(
    problem: &Problem,
    settled: &SettledProblem,
    failing: &[&SubmissionResult],
    session: &Session,
) -> Vec<SubmissionResult> {
    let smallest = failing
        .iter()
        .filter_map(|result| result.failed_cases().min_by_key(|case| case.case_bytes()));
    let smallest: HashSet<_> = smallest
        .map(|case| (&*case.name, case.behaviour()))
        .collect();
    let verdicts: HashSet<Verdict> = failing
        .iter()
        .flat_map(|r| r.failed_cases())
        .map(|c| c.verdict)
        .collect();
    let may_match = |example: &&ExampleSolution| {
        let promised = &example.expected.verdict;
        !example.expected.is_accepted()
            && (promised.is_empty() || promised.iter().any(|v| verdicts.contains(v)))
    };
    let examples: Vec<&ExampleSolution> = problem.tools.examples.iter().filter(may_match).collect();
    if examples.is_empty() || smallest.is_empty() {
        return Vec::new();
    }
    let names: HashSet<&str> = smallest.iter().map(|&(name, _)| name).collect();
    let indexes = problem.selection.0.iter().copied();
    let telling = CaseSelection(
        indexes
            .filter(|&at| names.contains(&*problem.spec.cases[at].name))
            .collect(),
    );
    let tried = judge_examples(examples, &telling, settled, session).into_iter();
    let likely = tried.filter(|(_, result)| {
        result
            .failed_cases()
            .any(|case| smallest.contains(&(&*case.name, case.behaviour())))
    });
    let likely = likely.map(|(example, _)| example).collect();
    let judged = judge_examples(likely, &problem.selection, settled, session);
    judged.into_iter().map(|(_, result)| result).collect()
}

/// Returns one sentence about a failed case.
fn reason(case: &CaseResult) -> String {
    let first_line = case.message.lines().next().unwrap_or_default();
    let text = match &case.cause {
        Some(cause) => cause.text.clone(),
        None => format!("{}: {}.", case.verdict, first_line.trim_end_matches('.')),
    };
    truncate(&text, MAX_REASON_COLUMNS)
}

fn describe(likeness: &MistakeKey, members: &[&SubmissionResult]) -> MistakeGroup {
    let example = members[0];
    let mut failures = Vec::from_iter(example.failed_cases());
    failures.sort_by_key(|case| case.case_bytes());
    let shows_it = |case: &&&CaseResult| match likeness {
        MistakeKey::Broken(broken, _) => case.cause_kind() == Some(*broken),
        _ => true,
    };
    let case = failures.iter().find(shows_it);
    let cause = case.map_or(&example.cause, |case| &case.cause).as_ref();
    let verdicts = || failures.iter().map(|case| case.verdict);
    let mut cases = format!(
        "{} of {}",
        failures.len(),
        pluralize(example.cases.len(), "case")
    );
    if verdicts().min() != verdicts().max() {
        cases += &format!(" ({})", verdict_tally(verdicts()));
    }
    // Programs that crash or time out on the same cases may do so for different reasons.
    let has_same_output = members.len() > 1
        && verdicts().all(|it| matches!(it, Verdict::WrongAnswer | Verdict::PresentationError));
    let like = match likeness {
        MistakeKey::Example(name) => Some(format!("submissions/{name}")),
        _ => None,
    };
    let what = match likeness {
        MistakeKey::Example(name) => format!("Fails {cases} exactly as submissions/{name} does"),
        MistakeKey::Form(kinds) => format!(
            "Fails only through {}",
            join_list(kinds.iter().map(|kind| kind.title()))
        ),
        MistakeKey::Broken(kind, _) => format!("Fails {cases}, with {}", kind.title()),
        MistakeKey::Exactly(_) if has_same_output => format!("Fails {cases} in the same way"),
        MistakeKey::Exactly(_) => format!("Fails {cases}"),
        MistakeKey::StarterCode => "Has no code but the starter code".into(),
        MistakeKey::CompileError(_) => "Does not compile".into(),
    };
    // Each verdict is explained by its smallest case.
    let mut explained = HashSet::new();
    let shown = (case.into_iter().chain(&failures)).filter(|case| explained.insert(case.verdict));
    let why = match (cause, case) {
        (_, Some(_)) => Vec::from_iter(shown.map(|case| reason(case))).join(" "),
        (Some(cause), None) => cause.text.clone(),
        (None, None) => truncate(first_error(&example.message), MAX_REASON_COLUMNS),
    };
    MistakeGroup {
        problem: example.problem.clone(),
        summary: format!("{what}. {why}"),
        students: members
            .iter()
            .map(|result| result.submission.clone())
            .collect(),
        example: example.submission.clone(),
        verdict: case.map_or(example.verdict, |case| case.verdict),
        cause: cause.map(|cause| cause.kind),
        case: case.map(|case| case.name.clone()),
        like,
        fix: None,
        is_starter_code: *likeness == MistakeKey::StarterCode,
    }
}

fn group(failing: &[&SubmissionResult], examples: &[SubmissionResult]) -> Vec<MistakeGroup> {
    let examples = examples
        .iter()
        .rev()
        .map(|result| (behaviour(result), &*result.submission));
    let examples: HashMap<_, _> = examples
        .filter(|(failures, _)| !failures.is_empty())
        .collect();
    let mut groups: HashMap<MistakeKey, (usize, Vec<&SubmissionResult>)> = HashMap::new();
    for (at, &result) in failing.iter().enumerate() {
        let like = examples
            .get(&behaviour(result))
            .map(|name| MistakeKey::Example(name));
        let key = like.unwrap_or_else(|| likeness(result));
        groups.entry(key).or_insert((at, Vec::new())).1.push(result);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, (first, _))| *first);
    groups
        .iter()
        .map(|(likeness, (_, members))| describe(likeness, members))
        .collect()
}

/// Returns the groups, the largest first. `results` must be ordered by student and then by problem.
pub fn find(
    problems: &[Problem],
    settled: &[SettledProblem],
    results: &[SubmissionResult],
    programs: &[ProgramFingerprints],
    session: &Session,
) -> Vec<MistakeGroup> {
    let unchanged = programs.iter().filter(|it| it.own_code.is_empty());
    let unchanged: HashSet<_> = unchanged
        .map(|it| (it.program.problem, &it.program.student.label))
        .collect();
    let has_failed = |result: &&SubmissionResult| {
        let is_judged = result.cases.iter().all(|case| case.verdict.is_conclusive());
        result.verdict == Verdict::CompileError
            || is_judged && result.failed_cases().next().is_some()
    };
    let mut mistakes = Vec::new();
    for (at, (problem, settled)) in problems.iter().zip(settled).enumerate() {
        let own = results.iter().skip(at).step_by(problems.len());
        let (starters, mut failing): (Vec<_>, Vec<_>) = (own.filter(has_failed))
            .partition(|result| unchanged.contains(&(at, &result.submission)));
        if !starters.is_empty() {
            mistakes.push(describe(&MistakeKey::StarterCode, &starters));
        }
        mistakes.extend(group_by_fix(&failing));
        failing.retain(|result| result.fix().is_none());
        mistakes.extend(group(
            &failing,
            &likely_examples(problem, settled, &failing, session),
        ));
    }
    mistakes.sort_by_key(|mistake| (mistake.is_starter_code, Reverse(mistake.students.len())));
    mistakes
}
