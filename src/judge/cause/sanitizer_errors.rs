//! Rewords a sanitizer's report for a beginner.

use super::CrashDescription;
use crate::judge::sanitizer::SanitizerReport;
use crate::model::{CauseKind::*, pluralize, printable, truncate};

fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}

/// Returns a phrase such as "past the end of the array `a`", with as much detail as the report has.
fn outside(report: &str) -> String {
    let local = report
        .lines()
        .find(|line| line.contains("<== Memory access"));
    let name = local.and_then(|line| between(line, "'", "'"));
    let name = name.or_else(|| between(report, "global variable '", "'"));
    let what = match name {
        Some(name) if name.starts_with("*.") => "a string constant".into(),
        Some(name) if !name.starts_with('<') => format!("`{}`", truncate(&printable(name), 40)),
        _ if report.contains("heap-buffer-overflow") => "the memory that was allocated".into(),
        _ => "an array".into(),
    };
    let place = local.or_else(|| report.lines().find(|line| line.contains(" is located ")));
    let place = place.unwrap_or_default();
    match ["underflows", "to the left of", "bytes before"]
        .iter()
        .any(|words| place.contains(words))
    {
        true => format!("before the start of {what}"),
        false => format!("past the end of {what}"),
    }
}

/// Rewords a message such as "index 10 out of bounds for type 'int [10]'".
fn bad_index(what: &str) -> Option<String> {
    let index = between(what, "index ", " out of bounds")?;
    Some(
        match between(what, "[", "]").and_then(|size| size.parse().ok()) {
            Some(size @ 1..) => format!(
                "uses index {index} of an array of {}, whose indexes run from 0 to {}",
                pluralize(size, "element"),
                size - 1
            ),
            _ => format!("uses index {index}, which is outside its array"),
        },
    )
}

/// The sanitizer's versions of the functions that read a string up to its terminating zero.
const STRING_READERS: [&str; 4] = ["printf_common", "_puts ", "_fputs ", "_strlen "];

/// Describes the error that the sanitizer has `found`. `report` is all that it printed.
pub(super) fn describe(found: &SanitizerReport, report: &str) -> Option<CrashDescription> {
    let what = &*found.what;
    let has = |words: &str| what.contains(words);
    let is_inside = |function: &&str| found.stack.contains(function);
    let is_write = report.contains("\nWRITE of size")
        || report.contains("by a WRITE")
        || what.starts_with("store to");
    let verb = if is_write { "writes" } else { "reads" };
    let memory = |what: String| Some(CrashDescription::new(MemoryError, what));
    let words = truncate(&printable(what), 160);
    if let Some(text) = bad_index(what) {
        return memory(text);
    }
    if let Some(sum) = between(what, "signed integer overflow: ", " cannot be") {
        let kind = between(what, "in type '", "'").unwrap_or("integer");
        return Some(CrashDescription::new(
            Overflow,
            format!("computes {sum}, which does not fit in the type `{kind}`"),
        ));
    }
    match () {
        // The program itself called `abort`. The sanitizer found no error, and only printed the
        // stack.
        _ if has("ABRT") => None,
        _ if has("division by zero") || has("FPE") => {
            Some(CrashDescription::new(DivisionByZero, "divides by zero"))
        }
        _ if has("cannot be represented") => Some(CrashDescription::new(
            Overflow,
            format!("overflows: {words}"),
        )),
        _ if has("end of a value-returning function") => Some(CrashDescription::new(
            ReturnsNothing,
            "starts a function that ends without returning a value",
        )),
        _ if has("buffer-overflow") && !is_write && STRING_READERS.iter().any(is_inside) => {
            let place = outside(report);
            memory(format!(
                r"reads a string {place}, and finds no `'\0'` to end it"
            ))
        }
        _ if has("buffer-overflow") || has("buffer-underflow") => {
            memory(format!("{verb} {}", outside(report)))
        }
        _ if has("insufficient space") => memory(format!("{verb} outside an array")),
        _ if has("use-after-free") => memory(format!("{verb} memory that has been freed")),
        _ if has("use-after-") => memory(format!("{verb} a local variable that no longer exists")),
        _ if has("double-free") => memory("frees memory that has already been freed".into()),
        // Freeing a string constant crashes inside the sanitizer's allocator.
        _ if has("attempting free") || has("SEGV") && is_inside(&"::Deallocate") => {
            let allocator = if is_inside(&"operator delete") {
                "new"
            } else {
                "malloc"
            };
            memory(format!(
                "frees a pointer that did not come from `{allocator}`"
            ))
        }
        _ if has("param-overlap") => {
            memory("copies between two places that overlap; use `memmove`".into())
        }
        _ if has("stack-overflow") => memory(
            "overflows the stack, by recursion that is too deep or a local array that is too large"
                .into(),
        ),
        _ if has("null pointer") => memory("uses a null pointer".into()),
        _ if has("SEGV") && report.contains("points to the zero page") => memory(format!(
            "{verb} through a null pointer, or a number that is taken for an address"
        )),
        _ if has("SEGV") => memory(format!(
            "{verb} memory that is not its own, as through a wrong index or pointer"
        )),
        _ if has("variable length array bound") => {
            let size = what.rsplit(' ').next().unwrap_or_default();
            memory(format!(
                "declares an array of {size} elements; set its size before this line"
            ))
        }
        _ if found.is_leak() => memory("allocates memory that is never freed".into()),
        _ if report.contains("AddressSanitizer") => memory(format!("has a memory error: {words}")),
        _ => Some(CrashDescription::new(
            UndefinedBehaviour,
            format!("does what the language leaves undefined: {words}"),
        )),
    }
}
