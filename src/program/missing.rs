//! Says in the student's terms what the problem's driver looked for in their code, and did not find.

use crate::compare::closest;
use crate::model::join_list;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

#[derive(Clone, Copy)]
enum Complaint {
    /// Under this name there is nothing, or nothing that can be reached.
    Unlinked,
    Unexported,
    Undeclared,
    OtherParameters,
    NoFile,
}

/// In the words of GCC, Clang, the linkers, javac, Python and Node. The first group is the name.
static COMPLAINTS: LazyLock<Vec<(Regex, Complaint)>> = LazyLock::new(|| {
    use Complaint::*;
    let all = [
        (
            r"fatal error: '?([\w./-]+)(?:: No such file|' file not found)",
            NoFile,
        ),
        (r"No module named '(\w+)'", NoFile),
        (r"Cannot find module '(?:[^']*/)?([\w.-]+)'", NoFile),
        (
            r"undefined (?:reference to|symbol:) [`'‘]?(?:\w+::)*(\w+)",
            Unlinked,
        ),
        (
            r"error: [‘'](\w+)[’'] (?:was not declared|does not name a type)",
            Undeclared,
        ),
        (
            r"error: .*(?:no member named|unknown type name|undeclared identifier|declaration of function) [‘'](\w+)",
            Undeclared,
        ),
        (r"symbol: +(?:method|class|variable) (\w+)", Undeclared),
        (
            r"error: (?:method|constructor) (\w+) in class \S+ cannot be applied",
            OtherParameters,
        ),
        (
            r"error: (?:conflicting types for|too (?:many|few) arguments to function) [‘'](?:[^’'(]* )?(\w+)",
            OtherParameters,
        ),
        (
            r"TypeError: (?:\w+\.)?(\w+)\(\) (?:takes|missing)",
            OtherParameters,
        ),
        (
            r"(?:cannot import name|has no attribute|NameError: name) '(\w+)'",
            Undeclared,
        ),
        (
            r"TypeError: (?:[\w$]+\.)*([\w$]+) is not a (?:function|constructor)",
            Unexported,
        ),
        (
            r"(?:provide an export named|Named export) '([\w$]+)'",
            Unexported,
        ),
    ];
    let compiled = |(pattern, complaint)| {
        (
            Regex::new(pattern).expect("the pattern is valid"),
            complaint,
        )
    };
    all.into_iter().map(compiled).collect()
});

/// What a student's own sources hold.
#[derive(Debug, Default)]
pub struct Inventory {
    pub defined: BTreeSet<String>,
    pub mentioned: BTreeSet<String>,
    pub files: Vec<String>,
    /// Their files that have the name of a provided one.
    pub replaced: Vec<String>,
    pub provided_text: String,
}

impl Inventory {
    fn likeness(&self, name: &str) -> Option<&str> {
        let plain = |name: &str| name.to_lowercase().replace('_', "");
        let all: Vec<&str> = self
            .defined
            .iter()
            .map(String::as_str)
            .filter(|&own| own != "main" && own.len() < 100)
            .collect();
        let respelled = all.iter().copied().find(|own| plain(own) == plain(name));
        respelled.or_else(|| closest(name, &all, 0.6))
    }

    fn lacks(&self, name: &str) -> String {
        let advice = match (self.likeness(name), &self.replaced[..]) {
            (Some(own), _) => format!("; it has `{own}`, so check the spelling"),
            (None, [_, ..]) if self.files.is_empty() => {
                format!(
                    "; the teacher's {} replaces yours, so put your code in a file of its own",
                    join_list(&self.replaced)
                )
            }
            _ => String::new(),
        };
        format!("the tests use `{name}`, which your code does not define{advice}")
    }

    fn meaning(&self, name: &str, complaint: Complaint) -> Option<String> {
        let (is_defined, is_theirs) = (
            self.defined.contains(name),
            self.provided_text.contains(name),
        );
        Some(match complaint {
            Complaint::NoFile if is_theirs && !self.mentioned.contains(name) => format!(
                "the tests need `{name}`, which is neither installed nor among your files ({})",
                join_list(&self.files)
            ),
            Complaint::NoFile => return None,
            Complaint::Unlinked if is_defined && is_theirs => format!(
                "the tests cannot call your `{name}`: it is `static`, or its parameters are not those of the assignment"
            ),
            Complaint::Unexported if is_defined && is_theirs => {
                format!(
                    "your code defines `{name}`, but does not export it; add it to `module.exports`"
                )
            }
            Complaint::OtherParameters if is_defined && is_theirs => {
                format!(
                    "your `{name}` is called with other parameters or types than it has; compare it with the assignment"
                )
            }
            // A name that the student never wrote can only have come from the other side.
            Complaint::Unlinked | Complaint::Undeclared | Complaint::Unexported
                if !self.mentioned.contains(name) =>
            {
                self.lacks(name)
            }
            _ => return None,
        })
    }

    /// `printed` is what a compiler said, or a program that crashed.
    pub fn explain(&self, printed: &str) -> Option<String> {
        COMPLAINTS.iter().find_map(|(pattern, complaint)| {
            let mut names = pattern
                .captures_iter(printed)
                .map(|found| found.extract::<1>().1[0]);
            names.find_map(|name| self.meaning(name, *complaint))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_driver_misses_is_explained() {
        let inventory = Inventory {
            defined: ["isPrime", "gcd"].map(String::from).into(),
            mentioned: ["isPrime", "gcd", "sqrt", "Scanner"]
                .map(String::from)
                .into(),
            files: vec!["hw.c".into()],
            provided_text: "is_prime gcd sqrt Scanner solution".into(),
            ..Inventory::default()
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
