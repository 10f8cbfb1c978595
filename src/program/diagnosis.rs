//! Tells from a compiler's words whether it rejected the source, or could not do its work.
//!
//! A source can make a compiler say anything, so words that blame the machine only raise a doubt.

/// How compilers and their runtimes speak of a machine that denies them something.
const MACHINE_WORDS: [&str; 13] = [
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
const LINKER_WORDS: [&str; 3] = [
    "undefined reference",
    "multiple definition",
    "relocation truncated",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diagnosis {
    /// It points into the source, and blames nothing else.
    Source,
    /// It blames the machine, and points at no source.
    Machine,
    /// It does both, or neither.
    Unclear,
}

pub fn diagnose(printed: &str) -> Diagnosis {
    let printed = printed.to_lowercase();
    let is_numbered = |lead| {
        let mut after = printed.split(lead).skip(1);
        after.any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let has_any = |words: &[&str]| words.iter().any(|word| printed.contains(word));
    let is_placed = is_numbered(":") || is_numbered(", line ") || has_any(&LINKER_WORDS);
    match (is_placed, has_any(&MACHINE_WORDS)) {
        (true, false) => Diagnosis::Source,
        (false, true) => Diagnosis::Machine,
        _ => Diagnosis::Unclear,
    }
}

/// Clang's words for a header that only GCC's library has.
pub fn toolchain_hint(errors: &str) -> Option<String> {
    let hint = "bits/stdc++.h comes with GCC, and this g++ is clang, as Apple's is. Install GCC \
                (`brew install gcc`) and link its g++-N as g++ into a folder early on PATH, or \
                include the standard headers by name";
    (errors.contains("'bits/stdc++.h' file not found")).then(|| hint.into())
}

#[cfg(test)]
mod tests {
    use super::{Diagnosis::*, diagnose};

    #[test]
    fn only_words_that_no_source_is_behind_blame_the_machine() {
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
            assert_eq!(diagnose(printed), diagnosis, "{printed}");
        }
    }
}
