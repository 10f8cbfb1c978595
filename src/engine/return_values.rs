//! Finds out whether a C or C++ program fails because a function returns no value, or returns the
//! address of a local variable. The sanitizers see only what the caller then does with that value.
//!
//! The compiler also warns of paths that never run, and of values that nobody uses. So a statement
//! is inserted at the place of the warning, which counts only if that changes the result.

use super::compiler_warnings::CompilerWarning;
use super::prepared::{BuildComparison, PreparedProgram};
use crate::model::{CauseKind, FailureCause};
use crate::problem::Case;
use memchr::memmem;

/// Each warning that is tested takes up to three builds.
const MAX_TESTED_WARNINGS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum ReturnFault {
    /// The warning points to the function's closing brace.
    ReachesEnd,
    /// The warning points to a `return` without a value.
    BareReturn,
    /// The warning points into the expression after `return`.
    LocalAddress,
}

impl ReturnFault {
    fn of(warning: &CompilerWarning) -> Option<Self> {
        let has = |words| warning.message.contains(words);
        match () {
            // What `main` returns is the exit code, which has a cause of its own.
            _ if warning.is_in_main => None,
            _ if has("control reaches end") || has("no return statement") => Some(Self::ReachesEnd),
            _ if has("with no value") => Some(Self::BareReturn),
            _ if has("return-local-addr") && !has("may return") => Some(Self::LocalAddress),
            _ => None,
        }
    }

    fn cause(self, warning: &CompilerWarning) -> FailureCause {
        let (kind, what) = match self {
            Self::LocalAddress => (
                CauseKind::MemoryError,
                "returns the address of a local variable, which no longer exists after the call",
            ),
            _ => (
                CauseKind::ReturnsNothing,
                "ends a function without returning a value",
            ),
        };
        let location = &warning.location;
        let text = format!("The compiler warns that {location} {what}. This case runs that line.");
        FailureCause::new(kind, text).with_related_line(location.clone())
    }

    /// Returns `source` with `statement` running in place of the faulty return.
    fn with_statement(
        self,
        statement: &str,
        warning: &CompilerWarning,
        source: &[u8],
    ) -> Option<Vec<u8>> {
        let lines = source.split_inclusive(|&byte| byte == b'\n');
        let line_start: usize = lines
            .take(warning.location.line.checked_sub(1)?)
            .map(<[u8]>::len)
            .sum();
        let warned = line_start + warning.column.checked_sub(1)?;
        let (at, rest) = match self {
            Self::ReachesEnd => (
                Some(warned).filter(|&at| source.get(at) == Some(&b'}'))?,
                ";",
            ),
            _ => (
                memmem::rfind(
                    source.get(..warned + "return".len()).unwrap_or(source),
                    b"return",
                )?,
                "",
            ),
        };
        // The `else` joins the new statement and the old one into a single statement. That is needed where
        // the old one is the body of an `if` without braces.
        let inserted = format!("if (1) {statement}; else {rest}");
        Some([&source[..at], inserted.as_bytes(), &source[at..]].concat())
    }
}

impl PreparedProgram {
    /// `unchanged` is the build that gave the `warning`.
    fn return_test(&self, unchanged: &Self, warning: &CompilerWarning) -> Option<BuildComparison> {
        let fault = ReturnFault::of(warning)?;
        let build = |statement| {
            let edit = |name: &str, source: &[u8]| {
                let source = Some(source).filter(|_| name == warning.location.file)?;
                fault.with_statement(statement, warning, source)
            };
            // This flag makes `return 1` an error in a function that returns a pointer.
            self.variant_of_warning_build(&["-Werror=int-conversion"], Some(&edit))
        };
        // Students often declare `int` for a function whose value is never used, so a number counts
        // only if its value matters. For any other type, it is enough that the line runs.
        let by_value = || Some((build("return 1")?, build("return 0")?));
        let by_line = || Some((unchanged.clone(), build("__builtin_trap()")?));
        let (first, second) = match fault {
            ReturnFault::LocalAddress => by_line(),
            _ => by_value().or_else(by_line),
        }?;
        let cause = fault.cause(warning);
        Some(BuildComparison {
            first,
            second,
            cause,
        })
    }

    /// Returns a cause if the result on `case` depends on a missing or invalid return value.
    pub(super) fn find_bad_return(&self, case: &Case) -> Option<FailureCause> {
        let (unchanged, mut warnings) = self.with_warnings()?;
        warnings.retain(|warning| ReturnFault::of(warning).is_some());
        warnings.truncate(MAX_TESTED_WARNINGS);
        let test = |warning| self.return_test(unchanged, warning);
        let build_all = || warnings.iter().filter_map(test).collect();
        let tests = self
            .warning_check_builds
            .return_values
            .get_or_init(build_all);
        tests.iter().find_map(|test| test.confirmed_on(case))
    }
}
