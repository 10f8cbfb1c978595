//! Runs one process of a suite, and records how each of its tests ended.

use super::events::{RunnerEvent, TestOutcome, TestReport, request};
use crate::judge::sanitizer;
use crate::judge::setup::{OVERRUN, RunSetup};
use crate::model::{Fault, Limits, Seconds};
use crate::problem::{DiscoveredTest, TestFramework};
use crate::sandbox::{FinishedStep, OutputExcerpt, ResourceLimits, SandboxJob, SteppedRun};
use std::collections::BTreeSet;
use std::time::Duration;

/// The time for each step that is not a test, such as starting the framework, loading a file or
/// setting up a class. A longer time limit of the problem applies to these steps too.
const SET_UP_TIME: Duration = Duration::from_secs(10);
const MAX_TESTS: usize = 10_000;

#[derive(Clone)]
pub enum TestEnding {
    Reported(TestReport),
    /// The process ended, or was stopped, before the framework reported the test.
    ProcessEnded,
    /// The framework ran to its end without coming to the test.
    NotFound,
}

#[derive(Clone)]
pub struct TestRecord {
    pub id: String,
    pub ending: TestEnding,
    pub step: FinishedStep,
    /// The limits of that step.
    pub limits: Limits,
    /// Whether the test itself was started. If not, loading or setting it up failed.
    pub was_started: bool,
}

#[derive(Default)]
pub struct ProcessRecord {
    /// The wanted tests that have a result. If any tests were wanted, this is never empty.
    pub tests: Vec<TestRecord>,
    pub listed: Vec<DiscoveredTest>,
    /// The ids of the methods that create tests when they run, and that have not run yet.
    pub generators: Vec<String>,
    /// The failures outside the wanted tests, such as a file that could not be loaded.
    pub other_failures: Vec<TestRecord>,
    pub is_done: bool,
}

/// Tells a C++ framework which tests to run. The other runners read them from the socket.
fn select_tests(framework: TestFramework, ids: &[&str], job: &mut SandboxJob) {
    match framework {
        TestFramework::Googletest if !ids.is_empty() => job
            .env
            .push(format!("GTEST_FILTER={}", ids.join(":")).into()),
        TestFramework::Catch2 => {
            let quoted = |id: &&str| {
                let escaped = ["\\", ",", "\"", "[", "]"]
                    .iter()
                    .fold(id.to_string(), |id, mark| {
                        id.replace(mark, &format!("\\{mark}"))
                    });
                format!("\"{escaped}\"")
            };
            job.argv
                .extend(["--order", "decl", "--out", "/dev/null"].map(Into::into));
            job.argv.extend(
                (!ids.is_empty()).then(|| Vec::from_iter(ids.iter().map(quoted)).join(",").into()),
            );
        }
        _ => {}
    }
}

fn step_limits(limits: &Limits) -> ResourceLimits {
    ResourceLimits {
        cpu: limits.time.0.mul_f64(OVERRUN) + Duration::from_millis(20),
        ..ResourceLimits::of(limits)
    }
}

/// Follows the events of one process.
struct ProcessObserver {
    record: ProcessRecord,
    /// The wanted tests that have no result yet.
    pending: BTreeSet<String>,
    /// The start of the ids of the tests that are being loaded or set up.
    entered: String,
    running: Option<String>,
    test_limits: Limits,
    set_up_limits: Limits,
}

impl ProcessObserver {
    /// Records the ending of the running test, or else of the tests that were entered last.
    fn add(&mut self, ending: TestEnding, step: FinishedStep) {
        let running = self.running.take();
        let test = TestRecord {
            was_started: running.is_some(),
            limits: if running.is_some() {
                self.test_limits
            } else {
                self.set_up_limits
            },
            id: running.unwrap_or_else(|| self.entered.clone()),
            ending,
            step,
        };
        let ids: Vec<String> = match test.was_started {
            true => self.pending.take(&test.id).into_iter().collect(),
            false => self
                .pending
                .extract_if(.., |id| id.starts_with(&test.id))
                .collect(),
        };
        if ids.is_empty() && !test.was_started {
            self.record.other_failures.push(test.clone());
        }
        self.record
            .tests
            .extend(ids.into_iter().map(|id| TestRecord { id, ..test.clone() }));
    }

    /// Handles one event, and returns whether the process may go on.
    fn handle(&mut self, event: RunnerEvent, run: &mut SteppedRun) -> Result<bool, Fault> {
        match event {
            RunnerEvent::Listed(_) if self.record.listed.len() == MAX_TESTS => {
                return Err(Fault::Problem(format!(
                    "the suite has more than {MAX_TESTS} tests; split the problem"
                )));
            }
            RunnerEvent::Listed(test) => {
                self.pending.insert(test.test.id.clone());
                self.record.listed.push(test);
            }
            RunnerEvent::Generates(id) => self.record.generators.push(id),
            RunnerEvent::Enter(prefix) => {
                self.record.generators.retain(|id| *id != prefix);
                run.next_step(&step_limits(&self.set_up_limits))?;
                (self.entered, self.running) = (prefix, None);
                run.send("\n");
            }
            RunnerEvent::Start(id) => {
                run.next_step(&step_limits(&self.test_limits))?;
                self.running = Some(id).filter(|_| !run.has_ended());
                run.send("\n");
            }
            RunnerEvent::End(report) => {
                // A test that timed out may still be running in another thread, and one that ran out
                // of memory may have damaged the framework.
                let is_damaged = report.outcome == TestOutcome::TimedOut
                    || report.message.contains("MemoryError");
                let step = run.next_step(&step_limits(&self.set_up_limits))?;
                self.add(TestEnding::Reported(report), step);
                run.send("\n");
                return Ok(!is_damaged);
            }
            RunnerEvent::MissingPackage(package) => {
                let package = package.replace('_', "-");
                return Err(Fault::Toolchain(format!(
                    "the tests need {package}, which the `python3` on PATH lacks; install it with `python3 -m pip install {package}`"
                )));
            }
            RunnerEvent::Done => self.record.is_done = true,
        }
        Ok(true)
    }

    /// Decides which tests the end of the process counts against.
    fn finish(mut self, last: FinishedStep) -> ProcessRecord {
        // If other tests have run, it is unknown whether their clean-up ended the process, or the
        // set-up of the next test. The next process shows that.
        if self.running.is_some() || self.record.tests.is_empty() {
            let is_entered = |id: &String| id.starts_with(&self.entered);
            if self.record.is_done
                || !self.pending.is_empty() && !self.pending.iter().any(is_entered)
            {
                self.entered.clear();
            }
            let ending = if self.record.is_done {
                TestEnding::NotFound
            } else {
                TestEnding::ProcessEnded
            };
            self.add(ending.clone(), last.clone());
            if self.record.tests.is_empty() && !self.pending.is_empty() {
                // The process ended in a test that nobody asked for.
                self.entered.clear();
                self.add(ending, last);
            }
        }
        self.record
    }
}

/// Runs the tests `ids`, or lists and runs all tests if there are none. With `checks_leaks`, a
/// sanitizer's report at the end of the process counts against its only test.
pub fn run(setup: &RunSetup, ids: &[&str], checks_leaks: bool) -> Result<ProcessRecord, Fault> {
    let time = Seconds(setup.limits.time.0.max(SET_UP_TIME));
    let set_up_limits = Limits {
        time,
        ..setup.limits
    };
    let (lease, mut job) = RunSetup {
        limits: set_up_limits,
        ..*setup
    }
    .lease()?;
    if let Some(suite) = &setup.spec.suite {
        select_tests(suite.framework, ids, &mut job);
    }
    let mut run = SteppedRun::start(
        lease,
        job,
        OutputExcerpt::with_capacity(setup.case.capture_limit),
    )?;
    let secret = crate::program::unique_key().to_string();
    run.send(&request(&secret, ids));
    let mut observer = ProcessObserver {
        record: ProcessRecord::default(),
        pending: ids.iter().map(|&id| id.to_owned()).collect(),
        entered: String::new(),
        running: None,
        test_limits: setup.limits,
        set_up_limits,
    };
    while let Some(line) = run.next_line()? {
        let Some(event) = RunnerEvent::parse(&line, &secret) else {
            continue;
        };
        if !observer.handle(event, &mut run)? || observer.record.is_done && !checks_leaks {
            break;
        }
    }
    let last = run.finish()?;
    if let (true, [test]) = (checks_leaks, &mut observer.record.tests[..])
        && matches!(&test.ending, TestEnding::Reported(report) if report.outcome == TestOutcome::Passed)
        && sanitizer::finding(
            setup.program,
            &setup.program.with_original_names(&last.stderr),
        )
        .is_some()
    {
        (test.ending, test.step) = (TestEnding::ProcessEnded, last.clone());
    }
    Ok(observer.finish(last))
}
