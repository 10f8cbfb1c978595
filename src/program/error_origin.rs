//! Decides from a compiler's output whether the source or the machine caused the failure.
//!
//! A source can make a compiler print anything, so a message about a machine problem does not prove
//! that there was one.

/// What compilers and their runtimes print when the machine denies them a resource.
const MACHINE_ERRORS: [&str; 13] = [
    "resource temporarily unavailable",
    "no space left on device",
    "disk quota exceeded",
    "cannot allocate memory",
    "out of memory",
    "outofmemoryerror",
    "insufficient memory",
    "could not reserve",
    "too many open files",
    "file size limit exceeded",
    "file too large",
    "signal terminated program",
    "terminated with signal",
];
const LINKER_ERRORS: [&str; 3] = [
    "undefined reference",
    "multiple definition",
    "relocation truncated",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompileErrorOrigin {
    /// The output names a location in the source, and reports no machine problem.
    Source,
    /// The output reports a machine problem, and names no location in the source.
    Machine,
    /// The output has both a source location and a machine problem, or has neither.
    Unclear,
}

pub fn error_origin(printed: &str) -> CompileErrorOrigin {
    let printed = printed.to_lowercase();
    let is_numbered = |lead| {
        let mut after = printed.split(lead).skip(1);
        after.any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let has_any = |words: &[&str]| words.iter().any(|word| printed.contains(word));
    let is_placed = is_numbered(":") || is_numbered(", line ") || has_any(&LINKER_ERRORS);
    match (is_placed, has_any(&MACHINE_ERRORS)) {
        (true, false) => CompileErrorOrigin::Source,
        (false, true) => CompileErrorOrigin::Machine,
        _ => CompileErrorOrigin::Unclear,
    }
}

/// Returns a hint if Clang could not find a header that only GCC's library has.
pub fn toolchain_hint(errors: &str) -> Option<String> {
    let hint = "bits/stdc++.h comes with GCC, and this g++ is clang, as Apple's is. Install GCC \
                (`brew install gcc`) and link its g++-N as g++ into a folder early on PATH, or \
                include the standard headers by name";
    (errors.contains("'bits/stdc++.h' file not found")).then(|| hint.into())
}

#[cfg(test)]
mod tests {
    use super::{CompileErrorOrigin::*, error_origin};

    #[test]
    fn the_machine_is_blamed_only_if_no_source_location_is_named() {
        for (printed, diagnosis) in [
            ("main.c:2:3: error: expected ';'", Source),
            ("  File \"./main.py\", line 1\nSyntaxError", Source),
            ("ld: undefined reference to `main'", Source),
            (
                "gcc: fatal error: cannot execute 'cc1': vfork: Resource temporarily unavailable",
                Machine,
            ),
            (
                "g++: fatal error: Killed signal terminated program cc1plus",
                Machine,
            ),
            ("main.c:1:2: error: #error No space left on device", Unclear),
            ("", Unclear),
        ] {
            assert_eq!(error_origin(printed), diagnosis, "{printed}");
        }
    }
}
