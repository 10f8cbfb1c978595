//! Explains the commonest failures in the author's terms.

use super::run::Run;
use super::verdict::Ruling;
use crate::language::runtime_messages;
use crate::model::{Bytes, Cause, CauseKind, Verdict, clip, join_list};
use crate::problem::IoSettings;
use crate::sandbox::{ProcessExit, StopReason, signal_name};

pub const SANITIZE_HINT: &str =
    "--sanitize shows the line of a bad index, a bad pointer or a stack overflow";

/// What may be wrong with an expected output that starts so.
pub fn about_answer(start: &[u8], is_text: bool) -> Vec<String> {
    let mut hints = Vec::new();
    if is_text && str::from_utf8(start).is_err_and(|error| error.error_len().is_some()) {
        hints.push(
            "the expected output is not UTF-8; if it was saved as CP949, save it again as UTF-8"
                .into(),
        );
    }
    if start.contains(&b'\r') && !start.contains(&b'\n') {
        hints.push(
            "the expected output ends its lines with CR alone; save it with LF or CRLF".into(),
        );
    }
    hints
}

pub fn add(ruling: &mut Ruling, run: &Run, io: &IoSettings) {
    let (execution, stack) = (&run.execution, run.limits.stack);
    let exit = run.exit();
    if ruling.verdict == Verdict::RuntimeError && execution.stop.is_none() {
        if let (ProcessExit::Signal(signal), true) = (exit, exit != execution.exit) {
            ruling.message += &format!(", the shell's way to report {}", signal_name(signal));
        }
        if let Some(missing) = run.program.missing_part(&run.stderr) {
            // The exception is the driver's, and says less than this.
            let (first, rest) = missing.split_at(missing.ceil_char_boundary(1));
            ruling.cause = Some(Cause::new(
                CauseKind::Exception,
                format!("{}{rest}.", first.to_uppercase()),
            ));
            ruling.message = missing;
            return;
        }
    }
    let mut hint = |text: String| ruling.detail.hints.push(text);
    let advice = "look for recursion that is too deep or endless, or a large local array";
    if runtime_messages(|of| of.stack_overflow).any(|marker| run.stderr.contains(marker)) {
        hint(format!("a stack overflow (the limit is {stack}): {advice}"));
    } else if exit == ProcessExit::SEGFAULT && Bytes(execution.memory_bytes) >= stack {
        hint(format!(
            "this may be a stack overflow (the limit is {stack}): {advice}"
        ));
    } else if execution.stop == Some(StopReason::Memory)
        && execution.stack_bytes > execution.memory_bytes / 2
    {
        hint(format!(
            "most of the memory is stack, as in a stack overflow: {advice}"
        ));
    } else if exit == ProcessExit::SEGFAULT
        && ruling.verdict == Verdict::RuntimeError
        && !run.program.sanitized
        && run.program.language.description().is_c_or_cpp()
    {
        hint(SANITIZE_HINT.into());
    }
    for (marker, text) in runtime_messages(|of| of.hints) {
        if run.stderr.contains(marker) {
            hint(text.into());
        }
    }
    let closed = run.program.closed_paths(&run.stderr);
    closed.iter().cloned().for_each(&mut hint);
    if run.stderr.contains("ModuleNotFoundError") && !run.program.is_shell() && closed.is_empty() {
        hint(
            "if that module is a file of yours, give --solution the folder that holds both".into(),
        );
    }
    let is_lost = run.stderr.contains("No such file") || run.stderr.contains("not found");
    let has_files =
        !run.case.invocation.files.is_empty() || !run.case.expectation.writes.is_empty();
    if is_lost && run.program.is_shell() && (io.input.is_some() || io.output.is_some() || has_files)
    {
        hint(
            "the command runs in a fresh folder; name your own files as \"$MINEJUDGE_CWD\"/NAME"
                .into(),
        );
    }
    if !execution.closed_calls.is_empty() {
        let calls = join_list(execution.closed_call_names());
        hint(format!(
            "the sandbox does not allow {calls}, which the program called"
        ));
    }
    let is_plain = !has_files && run.case.invocation.command_line("").is_none();
    if let (Some(fixed), None, true) = (&run.program.fixed_input, &io.input, is_plain) {
        hint(format!(
            "{} opens the file {}, but the input comes on standard input, as on a real judge; \
             remove that line, or pass --input-file if the problem does use a file",
            fixed.place,
            clip(&fixed.file, 60)
        ));
    }
}
