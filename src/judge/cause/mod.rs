//! Finds the cause of a failure from the way the program ended. `compare::cause` finds causes from
//! the program's output.

mod compile_errors;
mod exception;
mod missing_file;
mod returned_nothing;
mod sanitizer_errors;

pub use compile_errors::of_compile_error;
pub use missing_file::{OutputWrittenElsewhere, of_missing_file};
pub use returned_nothing::of_returned_nothing;

use super::run::ProgramRun;
use super::sanitizer::{self, SanitizerReport};
use super::verdict::Judgement;
use crate::model::{
    Bytes, CaseResult, CauseKind, CauseLineRole, FailureCause, SourceLocation, SourceText, Verdict,
    message_pattern, printable, truncate,
};
use crate::problem::Case;
use crate::sandbox::ProcessExit;

/// Two wrong outputs may be equal by chance. So at least this many are needed before minejudge says
/// that the program always prints the same output.
const MIN_FOR_SAME_OUTPUT: usize = 3;
/// What the C library prints when it aborts a program that has corrupted its memory, and what that
/// means.
const CORRUPTION_MESSAGES: [(&str, &str); 6] = [
    (
        "stack smashing detected",
        "writes past the end of a local array",
    ),
    (
        "buffer overflow detected",
        "writes past the end of an array",
    ),
    (
        "double free",
        "frees memory twice, or has written outside it",
    ),
    (
        "free(): invalid",
        "frees a pointer that did not come from `malloc`, or has written outside its memory",
    ),
    (
        "malloc(): ",
        "has written outside the memory that it allocated",
    ),
    (
        "munmap_chunk(): ",
        "frees a pointer that did not come from `malloc`, or has written outside its memory",
    ),
];

/// Describes the error that crashed a program. It does not include the source line.
struct CrashDescription {
    kind: CauseKind,
    /// A verb phrase, such as "divides by zero". The full sentence puts the word "It" or the source
    /// line before this phrase.
    what: String,
}

impl CrashDescription {
    fn new(kind: CauseKind, what: impl Into<String>) -> Self {
        Self {
            kind,
            what: what.into(),
        }
    }

    fn at(self, site: CrashSite, sources: &[SourceText]) -> FailureCause {
        let (subject, location) = match site {
            CrashSite::Line(location) => (quoted_line(&location, sources), Some(location)),
            CrashSite::TestCode => ("The test code".into(), None),
            CrashSite::OwnCode => ("It".into(), None),
            CrashSite::OwnOrTestCode => ("Your code or the test code".into(), None),
        };
        FailureCause {
            location,
            ..FailureCause::new(self.kind, format!("{subject} {}.", self.what))
        }
    }
}

/// Whose code was running when the program crashed, as far as that is known.
enum CrashSite {
    Line(SourceLocation),
    /// The code that the problem adds to the program, such as a driver.
    TestCode,
    OwnCode,
    OwnOrTestCode,
}

impl CrashSite {
    /// `location` is the innermost of the student's lines in the stack trace. `has_trace` says
    /// whether there is a stack trace at all.
    fn of(run: &ProgramRun, location: Option<SourceLocation>, has_trace: bool) -> Self {
        match (location, run.has_test_code(), has_trace) {
            (Some(location), ..) => Self::Line(location),
            (None, false, _) => Self::OwnCode,
            (None, true, true) => Self::TestCode,
            (None, true, false) => Self::OwnOrTestCode,
        }
    }
}

/// Returns the subject of a sentence about a line, such as "Line 4 of main.c, `n++;`,".
fn quoted_line(SourceLocation { file, line }: &SourceLocation, sources: &[SourceText]) -> String {
    let source = sources.iter().find(|source| source.name == *file);
    let code = source.and_then(|source| source.text.lines().nth(line.checked_sub(1)?));
    let code = code.map(|code| format!(", `{}`,", truncate(&printable(code.trim()), 60)));
    format!("Line {line} of {file}{}", code.unwrap_or_default())
}

/// If none of the student's lines was running, the cause names the line that the memory comes from.
fn of_sanitizer_report(run: &ProgramRun, found: SanitizerReport) -> Option<FailureCause> {
    let sources = &run.program.sources;
    let description = sanitizer_errors::describe(&found, &run.stderr)?;
    let is_leak = found.is_leak();
    let site = CrashSite::of(run, found.location, found.stack.contains(" main "));
    let mut cause = description.at(site, sources);
    if is_leak {
        cause.line_role = CauseLineRole::Related;
    }
    let Some(origin) = found.origin.filter(|_| cause.location.is_none()) else {
        return Some(cause);
    };
    let line = quoted_line(&origin.location, sources);
    cause.text += &format!(" {line} {} that memory.", origin.verb);
    Some(cause.with_related_line(origin.location))
}

fn of_signal(run: &ProgramRun) -> Option<CrashDescription> {
    let memory = |what| Some(CrashDescription::new(CauseKind::MemoryError, what));
    match run.exit() {
        ProcessExit::Signal(libc::SIGFPE) => Some(CrashDescription::new(
            CauseKind::DivisionByZero,
            "divides an integer by zero with `/` or `%`, or the smallest integer by -1",
        )),
        ProcessExit::SEGFAULT if Bytes(run.execution.memory_bytes) >= run.limits.stack => {
            memory("uses memory that is not its own, or more stack than there is")
        }
        ProcessExit::SEGFAULT | ProcessExit::Signal(libc::SIGBUS) => {
            memory("uses memory that is not its own, as through a wrong index or pointer")
        }
        ProcessExit::Signal(libc::SIGABRT) => {
            let mut known = CORRUPTION_MESSAGES
                .iter()
                .filter(|(words, _)| run.stderr.contains(words));
            memory(known.next()?.1)
        }
        _ => None,
    }
}

/// Returns the type and the message of the exception that ended the run, if one did. The names and
/// values in the message are left out, since they differ between programs with the same mistake.
pub fn exception_pattern(run: &ProgramRun) -> Option<(String, String)> {
    let exception = exception::find(&run.stderr)?;
    Some((exception.name, message_pattern(exception.message)))
}

pub fn of_crash(run: &ProgramRun, verdict: Verdict) -> Option<FailureCause> {
    let (sources, stderr) = (&run.program.sources, &run.stderr);
    // A thread can die of an exception while the program still exits with 0.
    let has_crashed = matches!(verdict, Verdict::RuntimeError | Verdict::MemoryLimit)
        || verdict == Verdict::WrongAnswer && stderr.contains("Exception in thread ");
    if !has_crashed || run.execution.stop.is_some() {
        return None;
    }
    let found = sanitizer::finding(run.program, stderr);
    if let Some(exception) = exception::find(stderr) {
        let traced = found.and_then(|found| found.location);
        let location = exception.location(sources).or(traced);
        let site = CrashSite::of(run, location, exception.has_stack_trace());
        return Some(exception.describe(run.call.is_some()).at(site, sources));
    }
    if let Some(found) = found {
        return of_sanitizer_report(run, found);
    }
    if let (ProcessExit::Code(code), Some(location)) = (run.exit(), &run.program.void_main) {
        let line = quoted_line(location, sources);
        let text = format!(
            "{line} leaves the exit code to chance, here {code}: write `int main(void)`, and end it with `return 0;`."
        );
        let cause = FailureCause::new(CauseKind::VoidMain, text);
        return Some(cause.with_related_line(location.clone()));
    }
    let description = of_signal(run).filter(|_| verdict == Verdict::RuntimeError)?;
    Some(description.at(CrashSite::of(run, None, false), sources))
}

/// Returns the cause for a program that crashed or timed out after printing the right output.
/// `judged` compares that output with the answer.
pub fn despite_right_output(
    run: &ProgramRun,
    verdict: Verdict,
    judged: impl FnOnce() -> Option<Judgement>,
) -> Option<FailureCause> {
    match (verdict, run.exit(), run.execution.stop) {
        (Verdict::RuntimeError, ProcessExit::Code(code @ 1..), None) => {
            let judgement = judged()?;
            let text = match judgement.cause.filter(|cause| cause.kind.is_presentation()) {
                Some(cause) => format!(
                    "{}, and for exit code {code} in place of 0.",
                    cause.text.trim_end_matches('.')
                ),
                None if judgement.verdict.is_failure() => return None,
                None => format!(
                    "The output is right, but the program ends with exit code {code}; end it with 0."
                ),
            };
            Some(FailureCause::new(CauseKind::ExitCode, text))
        }
        (Verdict::TimeLimit, _, Some(_)) if !judged()?.verdict.is_failure() => {
            Some(FailureCause::new(
                CauseKind::DoesNotEnd,
                "The output is right and complete, but the program then runs on until it is stopped.",
            ))
        }
        _ => None,
    }
}

/// Checks whether the program prints the same wrong output on every case. If so, that becomes the
/// cause of each failure that has no cause yet.
pub fn mark_constant_output(cases: &[Case], results: &mut [Option<CaseResult>]) {
    let judged = || {
        cases
            .iter()
            .zip(&*results)
            .filter_map(|(case, result)| Some((case, result.as_ref()?)))
    };
    let Some((first_case, first)) = judged().next() else {
        return;
    };
    let is_same = |result: &CaseResult| {
        result.verdict == Verdict::WrongAnswer && result.behaviour() == first.behaviour()
    };
    let has_compared_all =
        |case: &Case| !case.expectation.rules.is_selective() && !case.expectation.has_assertions();
    if judged().count() < MIN_FOR_SAME_OUTPUT
        || !judged().all(|(case, result)| is_same(result) && has_compared_all(case))
        || judged().all(|(case, _)| case.answer().digest() == first_case.answer().digest())
    {
        return;
    }
    let text = "It gives the same result on every case, though the answers differ; check that the result depends on the input.";
    for result in results.iter_mut().flatten() {
        result
            .cause
            .get_or_insert_with(|| FailureCause::new(CauseKind::SameOutput, text));
    }
}
