//! Judges many programs on many cases with one pool of workers.

use super::Context;
use super::candidate::Candidate;
use super::memory::{Log, case_key};
use crate::judge::{self, Judge, Scored};
use crate::model::{CaseResult, SubmissionResult, Verdict};
use crate::problem::{Case, Problem};
use crate::program::{BuildError, Program};
use crate::sandbox::{Isolation, interrupt};
use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Later failures of one program keep their message but lose their diff, which bounds memory.
const MOST_EXPLAINED: usize = 100;

pub struct Entry<'a> {
    pub label: String,
    pub judge: &'a Judge<'a>,
    pub candidate: Candidate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    Everything,
    FailFast,
    /// Take results from the cache, and add new ones to it.
    Remember,
}

/// The results of one entry so far.
struct Sheet {
    results: Vec<Option<CaseResult>>,
    explained: BTreeSet<usize>,
}

impl Sheet {
    fn put(&mut self, index: usize, result: CaseResult) {
        self.explained
            .extend(result.verdict.is_failure().then_some(index));
        self.results[index] = Some(result);
        if self.explained.len() > MOST_EXPLAINED {
            let latest = self
                .explained
                .pop_last()
                .and_then(|latest| self.results[latest].as_mut());
            latest.into_iter().for_each(|result| result.detail = None);
        }
    }

    fn has_failed_before(&self, index: usize) -> bool {
        self.explained.first().is_some_and(|&first| first < index)
    }
}

struct Unit<'a> {
    entry: &'a Entry<'a>,
    log: Option<Log<'a>>,
    sheet: Mutex<Sheet>,
    /// Absent when every result was remembered.
    program: Option<Result<Program, BuildError>>,
}

/// The digests of the cases, by problem and index. A case that cannot be read has none.
type CaseKeys<'a> = HashMap<(&'a str, usize), String>;

impl<'a> Unit<'a> {
    fn prepare(
        context: Context<'a>,
        entry: &'a Entry<'a>,
        policy: Policy,
        keys: &CaseKeys,
    ) -> Self {
        let problem = entry.judge.problem;
        let mut sheet = Sheet {
            results: vec![None; problem.cases.len()],
            explained: BTreeSet::new(),
        };
        let log = match &entry.candidate {
            Candidate::Staged(staged) if policy == Policy::Remember => {
                Some(Log::new(&context.builder.cache, entry.judge, staged))
            }
            _ => None,
        };
        let remembered = log.as_ref().map(Log::read).unwrap_or_default();
        for (index, case) in problem.selected_cases() {
            if let Some(result) = keys
                .get(&(&problem.name, index))
                .and_then(|key| remembered.get(key))
            {
                let (name, hidden) = (case.name.clone(), case.hidden);
                sheet.put(
                    index,
                    CaseResult {
                        name,
                        hidden,
                        ..result.clone()
                    },
                );
            }
        }
        let has_work = problem
            .selected_cases()
            .any(|(index, _)| sheet.results[index].is_none());
        Self {
            program: has_work.then(|| entry.candidate.build(context)),
            sheet: Mutex::new(sheet),
            entry,
            log,
        }
    }

    fn sheet(&self) -> MutexGuard<'_, Sheet> {
        self.sheet.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tasks(&self) -> Vec<(&Self, &Program, usize, &Case)> {
        let Some(Ok(program)) = &self.program else {
            return Vec::new();
        };
        let sheet = self.sheet();
        let open = self
            .entry
            .judge
            .problem
            .selected_cases()
            .filter(|&(index, _)| sheet.results[index].is_none());
        open.map(|(index, case)| (self, program, index, case))
            .collect()
    }

    fn finish(self, context: Context, policy: Policy) -> SubmissionResult {
        let (entry, problem) = (self.entry, self.entry.judge.problem);
        let mut result = match self.program {
            Some(Err(error)) => unjudged(&entry.label, problem, error),
            _ => {
                let mut sheet = self
                    .sheet
                    .into_inner()
                    .unwrap_or_else(PoisonError::into_inner);
                for (index, case) in problem.selected_cases() {
                    // Later cases that happened to finish are dropped too, so that -j changes nothing.
                    if sheet.results[index].is_none()
                        || policy == Policy::FailFast && sheet.has_failed_before(index)
                    {
                        sheet.results[index] =
                            Some(CaseResult::unrun(&case.name, Verdict::Skipped, ""));
                    }
                }
                summed_up(&entry.label, problem, sheet.results)
            }
        };
        match &entry.candidate {
            Candidate::Ready(program) => result.language = Some(program.language.clone()),
            Candidate::Staged(staged) => {
                result.language = Some(staged.language.clone());
                result.sandboxed = context.builder.options.isolation == Isolation::Isolated;
                (result.notes, result.sources) = (staged.notes.clone(), staged.sources.clone());
            }
            Candidate::Unfit(_) => {}
        }
        result
    }
}

fn summed_up(label: &str, problem: &Problem, results: Vec<Option<CaseResult>>) -> SubmissionResult {
    let Scored {
        score,
        max_score,
        groups,
    } = judge::score(problem.scoring.as_ref(), &results);
    let cases: Vec<CaseResult> = results.into_iter().flatten().collect();
    let verdict = judge::overall_verdict(cases.iter().map(|case| case.verdict));
    let first = cases
        .iter()
        .find(|case| case.verdict == verdict && verdict.is_failure());
    let message = first
        .filter(|case| !case.hidden && verdict == Verdict::JudgeError)
        .map(|case| case.message.clone());
    SubmissionResult {
        score,
        groups,
        message: message.unwrap_or_default(),
        cases,
        ..SubmissionResult::empty(label, &problem.name, verdict, max_score)
    }
}

/// The result of a submission on which no case was run.
pub fn without_cases(
    label: &str,
    problem: &Problem,
    verdict: Verdict,
    message: String,
) -> SubmissionResult {
    let max_score =
        judge::score(problem.scoring.as_ref(), &vec![None; problem.cases.len()]).max_score;
    SubmissionResult {
        message,
        ..SubmissionResult::empty(label, &problem.name, verdict, max_score)
    }
}

fn unjudged(label: &str, problem: &Problem, error: BuildError) -> SubmissionResult {
    let verdict = match error {
        BuildError::Rejected(_) => Verdict::CompileError,
        BuildError::Interrupted => Verdict::Skipped,
        _ => Verdict::JudgeError,
    };
    without_cases(label, problem, verdict, error.to_string())
}

fn case_keys<'a>(entries: &[Entry<'a>]) -> CaseKeys<'a> {
    let problems: HashMap<&str, &Problem> = entries
        .iter()
        .map(|e| (&*e.judge.problem.name, e.judge.problem))
        .collect();
    let cases = problems.into_iter().flat_map(|(name, p)| {
        p.selected_cases()
            .map(move |(index, case)| ((name, index), case))
    });
    let keys =
        judge::schedule::map_in_order(cases, |(place, case)| Some((place, case_key(case).ok()?)));
    keys.into_iter().flatten().collect()
}

/// One result for each entry, in order. After Ctrl-C, the cases not yet run are SKIP.
pub fn judge_all<'a>(
    context: Context<'a>,
    entries: &'a [Entry<'a>],
    policy: Policy,
) -> Vec<SubmissionResult> {
    let keys = if policy == Policy::Remember {
        case_keys(entries)
    } else {
        CaseKeys::new()
    };
    let units = context.stage("compiling", entries.iter().collect(), |entry| {
        Unit::prepare(context, entry, policy, &keys)
    });
    let tasks = units.iter().flat_map(Unit::tasks).collect();
    context.stage(
        "judging",
        tasks,
        |(unit, program, index, case): (&Unit, _, _, _)| {
            if interrupt::requested()
                || policy == Policy::FailFast && unit.sheet().has_failed_before(index)
            {
                return;
            }
            let judge = unit.entry.judge;
            let result = judge.judge(program, case);
            if let (Some(log), Some(key)) = (&unit.log, keys.get(&(&judge.problem.name, index))) {
                log.record(key, &result);
            }
            unit.sheet().put(index, result);
        },
    );
    units
        .into_iter()
        .map(|unit| unit.finish(context, policy))
        .collect()
}
