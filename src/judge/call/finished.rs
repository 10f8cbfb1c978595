//! Decides the verdict of a call that has ended, and explains a failure.

use super::data::CallArguments;
use super::outcome::{CallOutcome, DriverReport};
use crate::compare::{CompareRules, JsonValue, compare_values};
use crate::files::Digest;
use crate::judge::verdict::Judgement;
use crate::model::{
    CauseKind, CommandKind, FailureCause, FailureDetail, Hint, Verdict, last_lines, pluralize,
    quoted,
};
use crate::program::Program;
use crate::program::resolve::missing_function_message;
use std::collections::BTreeSet;
use std::io;
use std::path::Path;

const SUPPORTED: &str = "numbers, strings, booleans and lists";

pub struct FinishedFunctionCall {
    arguments: CallArguments,
    report: DriverReport,
    /// The start and the end of standard output.
    printed: String,
}

/// Returns a text such as "2 arguments", "1 or 3 arguments" or "at least 1 argument".
fn describe_counts(counts: &BTreeSet<usize>) -> String {
    const MAX_LISTED: usize = 10;
    let (first, last) = (counts.first().unwrap_or(&0), counts.last().unwrap_or(&0));
    if counts.len() > MAX_LISTED {
        return format!("at least {}", pluralize(*first, "argument"));
    }
    let others = counts.range(..last).map(|count| format!("{count} or "));
    String::from_iter(others) + &pluralize(*last, "argument")
}

impl FinishedFunctionCall {
    pub fn read(arguments: CallArguments, result_file: &Path, printed: String) -> io::Result<Self> {
        Ok(Self {
            arguments,
            report: DriverReport::read(result_file)?,
            printed,
        })
    }

    /// Returns the value that is compared with the answer, if the call gave one.
    pub fn value(&self) -> Option<JsonValue> {
        match &self.report.outcome {
            CallOutcome::Returned(value) | CallOutcome::FirstArgument(value) => Some(value.clone()),
            CallOutcome::Nothing(_) => JsonValue::parse(b"null").ok(),
            _ => None,
        }
    }

    /// Returns the failure of a call that gave no value, although its program ended normally.
    pub fn failure(&self, program: &Program) -> Option<Judgement> {
        use CallOutcome::*;
        let (name, arguments) = (&self.arguments.function, &self.arguments.values);
        let message = match &self.report.outcome {
            Returned(_) | FirstArgument(_) | Nothing(_) => return None,
            UnsupportedValue(what) => {
                let message = format!(
                    "`{name}` returns {what}, but a result can hold only finite {SUPPORTED}"
                );
                return Some(Judgement::new(Verdict::WrongAnswer, message));
            }
            Missing => missing_function_message(name, &program.sources),
            OtherCount(counts) => format!(
                "`{name}` takes {}, but the case gives {}, one on each line of its input",
                describe_counts(counts),
                arguments.len()
            ),
            Misfit { index, type_name } => format!(
                "argument {} is {}, which does not fit the type `{type_name}` that `{name}` has for it",
                index.saturating_add(1),
                quoted(arguments.get(*index).map_or("", JsonValue::as_str))
            ),
            UnsupportedParameter(type_name) => {
                format!(
                    "`{name}` takes a value of the type `{type_name}`, but `call` passes only {SUPPORTED}"
                )
            }
            Uncallable(why) => format!("the tests cannot call your `{name}`: {why}"),
            Unfinished => format!(
                "the program ended before `{name}` returned; return the result, and do not exit"
            ),
        };
        Some(Judgement::new(Verdict::RuntimeError, message))
    }

    /// Returns the cause for a wrong value, if the function did not return one.
    fn returns_nothing(&self, answer: &JsonValue, rules: &CompareRules) -> Option<FailureCause> {
        let name = &self.arguments.function;
        let is_right = |value: &JsonValue| compare_values(answer, value, rules).is_none();
        let is_unchanged = |value| {
            self.arguments.values.first().is_some_and(|given| {
                compare_values(given, value, &CompareRules::default()).is_none()
            })
        };
        let text = match &self.report.outcome {
            CallOutcome::Nothing(first) if !is_unchanged(first) && is_right(first) => format!(
                "`{name}` leaves the right value in its first argument, but returns nothing. Return the value, or \
                 declare that it returns nothing: `-> None` in Python, `@return {{void}}` in JavaScript."
            ),
            CallOutcome::Nothing(_) if !self.printed.trim().is_empty() => format!(
                "`{name}` returns nothing. What it prints is not compared, so give the result with `return`."
            ),
            CallOutcome::Nothing(_) => {
                format!("`{name}` returns nothing; give the result with `return`.")
            }
            CallOutcome::FirstArgument(first) if is_unchanged(first) => format!(
                "`{name}` is declared to return nothing, so its first argument is compared, and the call leaves \
                 that unchanged. Change the argument in place, or return the result."
            ),
            _ => return None,
        };
        Some(FailureCause::new(CauseKind::ReturnsNothing, text))
    }

    pub fn compare(&self, answer: &JsonValue, rules: &CompareRules) -> Judgement {
        let Some(value) = self.value() else {
            let message = format!(
                "expected {}, but `{}` did not return",
                quoted(answer.as_str()),
                self.arguments.function
            );
            return Judgement::new(Verdict::WrongAnswer, message);
        };
        let Some(mismatch) = compare_values(answer, &value, rules) else {
            return Judgement::new(Verdict::Accepted, "");
        };
        let subject = match self.report.outcome {
            CallOutcome::FirstArgument(_) => "the first argument after the call",
            _ => "the returned value",
        };
        let mut judgement = Judgement::new(
            Verdict::WrongAnswer,
            format!("{subject}: {}", mismatch.message),
        );
        judgement.detail.difference = Some(mismatch.diff);
        (judgement.detail.hints).extend(mismatch.tolerance_hint.map(Hint::Tolerance));
        judgement.cause = self.returns_nothing(answer, rules).or(mismatch.cause);
        judgement.output = Some(Digest::of_bytes(value.as_str().as_bytes()));
        judgement
    }

    /// Shows the call in place of the input, and what the function printed in place of the output.
    pub fn describe_in(&self, detail: &mut FailureDetail) {
        detail.command = Some(self.arguments.as_call());
        detail.command_kind = CommandKind::Function;
        detail.file_excerpts.retain(|file| file.name.is_some());
        (detail.input, detail.output) = (None, last_lines(&self.printed));
        if let Some(count) = self.report.declared_count {
            detail.hints.push(Hint::LanguageSpecific(format!(
                "`{}` has {}, but the case gives {}",
                self.arguments.function,
                pluralize(count, "parameter"),
                pluralize(self.arguments.values.len(), "argument")
            )));
        }
    }
}
