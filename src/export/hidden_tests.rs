//! Finds a hidden case's test in a source file that a handout would hold.
//!
//! A case chooses its test by name, in its arguments. So a test is hidden if only closed cases
//! name it.

use crate::files::NamedBlob;
use crate::problem::{Case, ProblemSpec};
use std::collections::{HashMap, HashSet};
use std::path::Path;

fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty())
}

fn arguments(case: &Case) -> Vec<String> {
    let given = &case.invocation;
    let words = given.shell.iter().filter_map(|line| shlex::split(line));
    given.args.iter().cloned().chain(words.flatten()).collect()
}

fn stem(name: &str) -> &str {
    let stem = Path::new(name).file_stem();
    stem.and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// Returns the rest of a name such as `test_empty`, `testEmpty` or `EmptyTest`, in lower case.
fn test_subject(identifier: &str) -> Option<String> {
    let rest = (identifier.strip_prefix("test"))
        .or_else(|| identifier.strip_prefix("Test"))
        .or_else(|| identifier.strip_suffix("Test"))
        .or_else(|| identifier.strip_suffix("_test"))?;
    let is_one_word = identifier.chars().skip(1).all(char::is_lowercase);
    (!is_one_word).then(|| rest.trim_start_matches('_').to_lowercase())
}

/// The names in one source file.
struct SourceNames<'a> {
    file_name: &'a str,
    all: HashSet<&'a str>,
    test_subjects: HashSet<String>,
}

impl<'a> SourceNames<'a> {
    fn new(path: &'a str, text: &'a str) -> Self {
        let all: HashSet<&str> = identifiers(text).chain([stem(path)]).collect();
        Self {
            file_name: path.rsplit('/').next().unwrap_or(path),
            test_subjects: all.iter().filter_map(|name| test_subject(name)).collect(),
            all,
        }
    }

    /// Returns whether `argument` runs a test of this file that `open_arguments` do not run.
    fn has_hidden_test(&self, argument: &str, open: &OpenArguments) -> bool {
        // pytest names a test as `FILE::TEST`, and all the tests of a file as `FILE`.
        let is_this_file = |path: &str| Path::new(path).ends_with(self.file_name);
        let selects = |word: &str| word.split_once("::").is_some_and(|(f, _)| is_this_file(f));
        let runs_whole_file = || open.whole.iter().any(|word| is_this_file(word));
        if selects(argument) {
            let is_run = |outer: &String| argument.starts_with(&format!("{outer}::"));
            return !open.whole.iter().any(is_run);
        } else if is_this_file(argument) && !runs_whole_file() {
            return open.whole.iter().any(|word| selects(word));
        }
        let words = Vec::from_iter(identifiers(argument));
        let is_test_file = self.file_name.to_lowercase().contains("test");
        (0..words.len()).any(|at| {
            let word = words[at];
            // JUnit and GoogleTest name a test as `Suite#name` or `Suite.name`.
            let is_qualified = is_test_file && at > 0 && self.all.contains(words[at - 1]);
            let is_named =
                self.all.contains(word) && (is_qualified || test_subject(word).is_some());
            let is_filter = is_test_file && self.test_subjects.contains(&word.to_lowercase());
            (is_named || is_filter) && !open.identifiers.contains(word)
        })
    }
}

/// The arguments of all open cases.
struct OpenArguments {
    whole: HashSet<String>,
    identifiers: HashSet<String>,
}

impl OpenArguments {
    fn new(whole: HashSet<String>) -> Self {
        let words = whole.iter().flat_map(|argument| identifiers(argument));
        let identifiers = words.map(Into::into).collect();
        Self { whole, identifiers }
    }
}

/// Returns one of the `exported` files that holds the test of a closed case, with that case.
pub fn find_hidden_test<'a>(
    spec: &'a ProblemSpec,
    exported: &'a [NamedBlob],
) -> Option<(&'a NamedBlob, &'a Case)> {
    let (open, closed): (Vec<&Case>, Vec<&Case>) = spec.cases.iter().partition(|c| c.is_open());
    let open = OpenArguments::new(open.into_iter().flat_map(arguments).collect());
    let provided = spec.rules.includes.values().flatten();
    let provided = provided.chain(&spec.rules.default_includes);
    let provided: HashSet<&Path> = provided.map(|file| file.blob.path()).collect();
    let mut users = HashMap::<&Path, Vec<&Case>>::new();
    for &case in &closed {
        for file in &case.invocation.files {
            users.entry(file.blob.path()).or_default().push(case);
        }
    }
    let is_source = |file: &&NamedBlob| spec.languages.of_file(&file.name).is_some();
    exported.iter().filter(is_source).find_map(|file| {
        let path = file.blob.path();
        let cases = (provided.contains(path).then_some(&closed)).or(users.get(path))?;
        let mut bytes = Vec::new();
        std::io::copy(&mut file.blob.open().ok()?, &mut bytes).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let names = SourceNames::new(&file.name, &text);
        let runs_hidden_test = |case: &&&Case| {
            // An argument may name another of the case's files, which this file only mentions.
            let others = case
                .invocation
                .files
                .iter()
                .filter(|f| f.blob.path() != path);
            let others: HashSet<&str> = others.map(|file| stem(&file.name)).collect();
            let is_other_file =
                |argument: &str| identifiers(argument).any(|word| others.contains(word));
            arguments(case).iter().any(|argument| {
                !open.whole.contains(argument)
                    && (argument.contains(names.file_name) || !is_other_file(argument))
                    && names.has_hidden_test(argument, &open)
            })
        };
        Some((file, *cases.iter().find(runs_hidden_test)?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_is_recognised_however_a_framework_names_it() {
        let python = ("test_a.py", "def test_one(): pass\ndef test_two(): pass");
        let java = ("StackTest.java", "void pushes() {} void pops() {}");
        let driver = ("driver.c", "int testing; void sort(); void reverse();");
        for ((file, text), open, hidden, expected) in [
            (python, "test_a.py::test_one", "test_a.py::test_two", true),
            (
                python,
                "test_a.py::test_one[1]",
                "test_a.py::test_one[2]",
                true,
            ),
            (python, "test_a.py::test_one", "test_a.py", true),
            (python, "test_a.test_one", "test_a.test_two", true),
            (python, "one", "two", true),
            (python, "test_b", "test_a", true),
            (java, "StackTest#pushes", "StackTest#pops", true),
            (python, "test_a.py::A", "test_a.py::A::test_two", false),
            (python, "test_a.py::test_one", "test_b.py", false),
            (python, "1", "pass", false),
            (driver, "sort", "reverse", false),
            (driver, "word", "testing", false),
        ] {
            let open = OpenArguments::new([open.to_owned()].into());
            let found = SourceNames::new(file, text).has_hidden_test(hidden, &open);
            assert_eq!(found, expected, "{hidden} in {file}");
        }
    }
}
