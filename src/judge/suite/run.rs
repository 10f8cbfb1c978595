//! Starts a process for the tests that have not run yet, until every test has a verdict.

use super::process::{self, ProcessRecord};
use super::verdict;
use crate::judge::case::CaseJudge;
use crate::judge::setup::RunSetup;
use crate::model::{CaseResult, Fault, Limits};
use crate::problem::Case;
use crate::program::Program;
use crate::sandbox::SandboxRunner;
use std::collections::HashMap;

/// A C++ framework gets the wanted tests as one argument, whose length the system limits.
const MAX_ID_BYTES: usize = 60_000;

/// A program that was built with a suite, and what is needed to run its tests.
#[derive(Clone, Copy)]
pub struct SuiteJudge<'a> {
    pub runner: SandboxRunner<'a>,
    pub judge: &'a CaseJudge,
    pub program: &'a Program,
    pub limits: Limits,
}

fn id_of(case: &Case) -> &str {
    case.invocation.test.as_ref().map_or("", |test| &test.id)
}

impl<'a> SuiteJudge<'a> {
    pub(super) fn setup(&self, case: &'a Case) -> RunSetup<'a> {
        RunSetup {
            runner: self.runner,
            spec: &self.judge.spec,
            case,
            program: self.program,
            limits: self.program.effective_limits(self.limits),
            feedback: None,
        }
    }

    /// Returns as many of the `pending` tests as one process runs.
    pub(super) fn next_batch<'p>(&self, pending: impl Iterator<Item = &'p str>) -> Vec<&'p str> {
        // A leak is found when a process ends, so each test then needs a process of its own.
        let max_tests = if self.checks_leaks() { 1 } else { usize::MAX };
        let mut bytes = 0;
        let fits = |id: &&str| {
            bytes += id.len() + 3;
            bytes <= MAX_ID_BYTES
        };
        pending.take_while(fits).take(max_tests).collect()
    }

    fn checks_leaks(&self) -> bool {
        self.program.sanitized && self.judge.spec.build.find_leaks
    }

    /// Starts one process for the tests `ids`, or for all tests if there are none. `case` gives the
    /// files for the work folder.
    pub(super) fn run_process(
        &self,
        case: &Case,
        ids: &[&str],
        is_alone: bool,
    ) -> Result<ProcessRecord, Fault> {
        let run = || {
            process::run(
                &self.setup(case),
                ids,
                self.checks_leaks() && ids.len() == 1,
            )
        };
        let attempt = || match is_alone {
            true => self.runner.alone(run),
            false => self.runner.shared(run),
        };
        self.runner.retry_transient(attempt, |record| {
            record.as_ref().err().and_then(Fault::fault_source)
        })
    }

    /// Runs the tests of `cases`, and passes each result to `report` with its position in `cases`.
    /// A test is left out if `is_wanted` returns false for it when a process is about to start.
    pub fn run(
        &self,
        cases: &[&Case],
        is_wanted: impl Fn(usize) -> bool,
        mut report: impl FnMut(usize, CaseResult),
    ) {
        let positions: HashMap<&str, usize> = cases
            .iter()
            .enumerate()
            .map(|(at, case)| (id_of(case), at))
            .collect();
        let mut is_pending = vec![true; cases.len()];
        for (at, case) in cases.iter().enumerate() {
            if let Some(result) = verdict::of_uncompiled_file(case, self.program) {
                is_pending[at] = false;
                report(at, result);
            }
        }
        // The tests whose failure other programs may have caused. They are run again alone.
        let mut doubtful: Vec<&str> = Vec::new();
        loop {
            let is_alone = !doubtful.is_empty();
            let pending = (0..cases.len()).filter(|&at| is_pending[at] && is_wanted(at));
            let batch = match is_alone {
                true => std::mem::take(&mut doubtful),
                false => self.next_batch(pending.map(|at| id_of(cases[at]))),
            };
            let Some(first) = batch.first() else { return };
            let tests = match self.run_process(cases[positions[first]], &batch, is_alone) {
                Ok(record) => record.tests,
                Err(fault) => {
                    for at in (0..cases.len()).filter(|&at| is_pending[at]) {
                        report(at, CaseResult::of_fault(&cases[at].name, &fault));
                    }
                    return;
                }
            };
            for test in &tests {
                let at = positions[&*test.id];
                let (result, is_doubtful) = verdict::of_test(&self.setup(cases[at]), test);
                if is_doubtful && !is_alone {
                    doubtful.push(id_of(cases[at]));
                } else {
                    is_pending[at] = false;
                    report(at, result);
                }
            }
        }
    }
}
