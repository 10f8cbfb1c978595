//! Explains to a student which function, class or file the problem's driver needs but cannot find
//! in their code.

use crate::compare::closest_name;
use crate::model::join_list;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// The kind of error with which a compiler or runtime reports a missing name.
#[derive(Clone, Copy)]
enum MissingNameError {
    /// The linker found no definition of this name, or only a definition that the driver cannot
    /// call.
    Unlinked,
    Unexported,
    Undeclared,
    OtherParameters,
    NoFile,
}

impl MissingNameError {
    /// Returns the regular expressions that match this kind of error from GCC, Clang, the linkers,
    /// javac, Python and Node. The first group of each one captures the missing name.
    fn patterns(self) -> &'static [&'static str] {
        match self {
            Self::NoFile => &[
                r"fatal error: '?([\w./-]+)(?:: No such file|' file not found)",
                r"No module named '(\w+)'",
                r"Cannot find module '(?:[^']*/)?([\w.-]+)'",
            ],
            Self::Unlinked => &[r"undefined (?:reference to|symbol:) [`'‘]?(?:\w+::)*(\w+)"],
            Self::Undeclared => &[
                r"error: [‘'](\w+)[’'] (?:was not declared|does not name a type)",
                r"error: .*(?:no member named|unknown type name|undeclared identifier|declaration of function) [‘'](\w+)",
                r"symbol: +(?:method|class|variable) (\w+)",
                r"(?:cannot import name|has no attribute|NameError: name) '(\w+)'",
            ],
            Self::OtherParameters => &[
                r"error: (?:method|constructor) (\w+) in class \S+ cannot be applied",
                r"error: (?:conflicting types for|too (?:many|few) arguments to function) [‘'](?:[^’'(]* )?(\w+)",
                r"TypeError: (?:\w+\.)?(\w+)\(\) (?:takes|missing)",
            ],
            Self::Unexported => &[
                r"TypeError: (?:[\w$]+\.)*([\w$]+) is not a (?:function|constructor)",
                r"(?:provide an export named|Named export) '([\w$]+)'",
            ],
        }
    }
}

/// The compiled patterns, in the order in which they are tried.
static ERROR_PATTERNS: LazyLock<Vec<(Regex, MissingNameError)>> = LazyLock::new(|| {
    use MissingNameError::*;
    let compile = |pattern| Regex::new(pattern).expect("the pattern is valid");
    let compiled = |kind: MissingNameError| {
        kind.patterns()
            .iter()
            .map(move |text| (compile(text), kind))
    };
    let kinds = [NoFile, Unlinked, Undeclared, OtherParameters, Unexported];
    kinds.into_iter().flat_map(compiled).collect()
});

/// The names that a student's sources define and use, and the names of the student's files.
#[derive(Debug, Default)]
pub struct StudentSymbols {
    pub defined: BTreeSet<String>,
    pub mentioned: BTreeSet<String>,
    pub files: Vec<String>,
    /// The student's files that were replaced by a provided file of the same name.
    pub replaced: Vec<String>,
    pub provided_text: String,
}

impl StudentSymbols {
    fn similar_name(&self, name: &str) -> Option<&str> {
        let plain = |name: &str| name.to_lowercase().replace('_', "");
        let mut all: Vec<&str> = self.defined.iter().map(String::as_str).collect();
        all.retain(|&own| own != "main" && own.len() < 100);
        let respelled = all.iter().copied().find(|own| plain(own) == plain(name));
        respelled.or_else(|| closest_name(name, &all, 0.6))
    }

    pub(super) fn undefined_message(&self, name: &str) -> String {
        let advice = match (self.similar_name(name), &self.replaced[..]) {
            // That name may be a misspelling, or another function of the assignment.
            (Some(own), _) => format!("; it has `{own}`, which is a similar name"),
            (None, [_, ..]) if self.files.is_empty() => format!(
                "; the teacher's {} replaces yours, so put your code in a file of its own",
                join_list(&self.replaced)
            ),
            _ => String::new(),
        };
        format!("the tests use `{name}`, which your code does not define{advice}")
    }

    fn explain_name(&self, name: &str, kind: MissingNameError) -> Option<String> {
        let is_defined = self.defined.contains(name);
        let is_in_provided = self.provided_text.contains(name);
        Some(match kind {
            MissingNameError::NoFile if is_in_provided && !self.mentioned.contains(name) => {
                let files = if self.files.is_empty() {
                    String::new()
                } else {
                    format!(" ({})", join_list(&self.files))
                };
                format!(
                    "the tests need `{name}`, which is neither installed nor among your files{files}"
                )
            }
            MissingNameError::NoFile => return None,
            MissingNameError::Unlinked if is_defined && is_in_provided => format!(
                "the tests cannot call your `{name}`: it is `static`, or its parameters are not those of the assignment"
            ),
            MissingNameError::Unexported if is_defined && is_in_provided => format!(
                "your code defines `{name}`, but does not export it; add it to `module.exports`"
            ),
            MissingNameError::OtherParameters if is_defined && is_in_provided => format!(
                "your `{name}` is called with other parameters or types than it has; compare it with the assignment"
            ),
            // A name that the student never wrote can only have come from the problem's code.
            MissingNameError::Unlinked
            | MissingNameError::Undeclared
            | MissingNameError::Unexported
                if !self.mentioned.contains(name) =>
            {
                self.undefined_message(name)
            }
            _ => return None,
        })
    }

    /// Returns an explanation if `printed` reports a missing name. `printed` is the output of a
    /// compiler, or of a program that crashed.
    pub fn explain(&self, printed: &str) -> Option<String> {
        ERROR_PATTERNS.iter().find_map(|(pattern, kind)| {
            let mut names = pattern
                .captures_iter(printed)
                .map(|found| found.extract::<1>().1[0]);
            names.find_map(|name| self.explain_name(name, *kind))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_driver_misses_is_explained() {
        let inventory = StudentSymbols {
            defined: ["isPrime", "gcd"].map(String::from).into(),
            mentioned: ["isPrime", "gcd", "sqrt", "Scanner"]
                .map(String::from)
                .into(),
            files: vec!["hw.c".into()],
            provided_text: "is_prime gcd sqrt Scanner solution".into(),
            ..StudentSymbols::default()
        };
        for (printed, words) in [
            (
                "undefined reference to `is_prime'",
                Some("it has `isPrime`"),
            ),
            ("undefined reference to `gcd(int, int)'", Some("`static`")),
            ("undefined reference to `sqrt'", None),
            ("  symbol:   class Scanner", None),
            (
                "NameError: name 'lcm' is not defined",
                Some("`lcm`, which your code does not define"),
            ),
            (
                "TypeError: m.gcd is not a function",
                Some("does not export it"),
            ),
            (
                "No module named 'solution'",
                Some("nor among your files (hw.c)"),
            ),
            ("No module named 'numpy'", None),
        ] {
            let said = inventory.explain(printed);
            assert_eq!(said.is_some(), words.is_some(), "{printed}: {said:?}");
            assert!(
                said.unwrap_or_default().contains(words.unwrap_or_default()),
                "{printed}"
            );
        }
    }
}
