//! Adds hints for the commonest failures.

use super::run::ProgramRun;
use super::verdict::Judgement;
use crate::compare::cause::read_if_short;
use crate::files::Blob;
use crate::language::{TokenizedSource, runtime_messages};
use crate::model::{
    Bytes, CauseKind, FailureCause, Hint, SourceLocation, SourceText, Verdict, join_list, truncate,
};
use crate::problem::IoSettings;
use crate::sandbox::{ProcessExit, StopReason, signal_name};

/// Returns hints about an expected output whose first bytes are `start`.
pub fn about_answer(start: &[u8], is_text: bool) -> Vec<Hint> {
    let mut hints = Vec::new();
    if is_text && str::from_utf8(start).is_err_and(|error| error.error_len().is_some()) {
        hints.push(Hint::AnswerNotUtf8);
    }
    if start.contains(&b'\r') && !start.contains(&b'\n') {
        hints.push(Hint::AnswerHasLoneCr);
    }
    hints
}

/// Returns the line on which `source` splits a text at Windows line ends.
fn split_at_crlf(source: &SourceText) -> Option<SourceLocation> {
    const CRLF: &str = r"\r\n";
    if !source.text.contains(CRLF) {
        return None;
    }
    let mut calls = TokenizedSource::of_file(&source.name, &source.text).windows();
    let [.., separator] = calls.find(|[_, function, _, separator]| {
        function.text.eq_ignore_ascii_case("split")
            && separator.text.trim_matches(['"', '\'', '`', '/']) == CRLF
    })?;
    Some(SourceLocation {
        file: source.name.clone(),
        line: source.text[..separator.start].matches('\n').count() + 1,
    })
}

fn has_no_cr(input: &Blob) -> bool {
    matches!(input.open().and_then(read_if_short), Ok(Some(text)) if !text.contains(&b'\r'))
}

pub fn add(judgement: &mut Judgement, run: &ProgramRun, io: &IoSettings) {
    let (execution, stack) = (&run.execution, run.limits.stack);
    let exit = run.exit();
    if judgement.verdict == Verdict::RuntimeError && execution.stop.is_none() {
        if let (ProcessExit::Signal(signal), true) = (exit, exit != execution.exit) {
            judgement.message += &format!(", the shell's way to report {}", signal_name(signal));
        }
        if let Some(missing) = run.program.explain_missing_symbol(&run.stderr) {
            // The exception was raised in the problem's driver code, which calls the student's
            // code. This message about the missing symbol is more useful, so it replaces the
            // exception.
            let (first, rest) = missing.split_at(missing.ceil_char_boundary(1));
            judgement.cause = Some(FailureCause::new(
                CauseKind::Exception,
                format!("{}{rest}.", first.to_uppercase()),
            ));
            judgement.message = missing;
            return;
        }
    }
    let mut hint = |hint: Hint| judgement.detail.hints.push(hint);
    if runtime_messages(|of| of.stack_overflow).any(|marker| run.stderr.contains(marker)) {
        hint(Hint::StackOverflow(stack));
    } else if exit == ProcessExit::SEGFAULT && Bytes(execution.memory_bytes) >= stack {
        hint(Hint::PossibleStackOverflow(stack));
    } else if execution.stop == Some(StopReason::Memory)
        && execution.stack_bytes > execution.memory_bytes / 2
    {
        hint(Hint::MemoryIsMostlyStack);
    } else if exit == ProcessExit::SEGFAULT
        && judgement.verdict == Verdict::RuntimeError
        && !run.program.sanitized
        && run.program.language.description().is_c_or_cpp()
    {
        hint(Hint::TrySanitizers);
    }
    for (marker, text) in runtime_messages(|of| of.hints) {
        // The driver for a function has already raised Python's limit on recursion.
        let is_settled = run.call.is_some() && marker == "RecursionError";
        if run.stderr.contains(marker) && !is_settled {
            hint(Hint::LanguageSpecific(text.into()));
        }
    }
    let closed = run.program.denied_path_hints(&run.stderr);
    for text in &closed {
        hint(Hint::BlockedPath(text.clone()));
    }
    if run.stderr.contains("ModuleNotFoundError") && !run.program.is_shell() && closed.is_empty() {
        hint(Hint::MissingModule);
    }
    let is_lost = run.stderr.contains("No such file") || run.stderr.contains("not found");
    let has_files =
        !run.case.invocation.files.is_empty() || !run.case.expectation.writes.is_empty();
    if is_lost && run.program.is_shell() && (io.input.is_some() || io.output.is_some() || has_files)
    {
        hint(Hint::CommandInWorkDirectory);
    }
    if !execution.refused_syscalls.is_empty() {
        let calls = join_list(execution.refused_syscall_names());
        hint(Hint::BlockedSystemCalls(calls));
    }
    let is_plain = !has_files && run.case.invocation.command_line("").is_none();
    if let (Some(fixed), None, true) = (&run.program.fixed_input, &io.input, is_plain) {
        hint(Hint::OpensInputFile {
            location: fixed.place.to_string(),
            file: truncate(&fixed.file, 60),
        });
    }
    if let Some(location) = run.program.sources.iter().find_map(split_at_crlf)
        && (io.normalize || has_no_cr(run.case.input()))
    {
        hint(Hint::SplitsAtCrLf(location));
    }
}
