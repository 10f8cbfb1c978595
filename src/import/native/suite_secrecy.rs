//! Decides which of a suite's files are kept from the open tests, and so from students.

use crate::files::NamedBlob;
use crate::model::{Visibility, join_list};
use crate::problem::{ProblemDraft, TestSuite};
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

/// The frameworks read these files by themselves, so a mention of one does not show who needs it.
const IMPLICIT_FILES: [&str; 5] = [
    "conftest.py",
    "__init__.py",
    "pytest.ini",
    "CMakeLists.txt",
    "Makefile",
];

/// Returns the words of a file, which include the names of the files and modules that it mentions.
fn words_of(file: &NamedBlob) -> HashSet<String> {
    let mut bytes = Vec::new();
    let _ = file
        .blob
        .open()
        .and_then(|mut file| std::io::copy(&mut file, &mut bytes));
    let text = String::from_utf8_lossy(&bytes);
    let words = text.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
    words
        .flat_map(|word| word.split('.').chain([word]))
        .map(Into::into)
        .collect()
}

/// Returns the secrecy of the files that hold no test, such as helpers and data. Such a file is as
/// secret as the most open test in its folder, or in the nearest folder above it that has tests. It
/// is more secret if all the sources that mention it are.
fn secrecy_of_helpers(
    suite: &TestSuite,
    is_source: impl Fn(&str) -> bool,
) -> BTreeMap<String, Visibility> {
    let tests = &suite.secrecy;
    let by_folder = |name: &str| {
        let most_open = |folder: &Path| {
            let inside = tests
                .iter()
                .filter(|(test, _)| Path::new(test).starts_with(folder));
            inside.map(|(_, &secrecy)| secrecy).min()
        };
        Path::new(name)
            .ancestors()
            .find_map(most_open)
            .unwrap_or_default()
    };
    let sources = suite.files.iter().filter(|file| is_source(&file.name));
    let sources = Vec::from_iter(sources.map(|file| (&file.name, words_of(file))));
    let helpers = suite
        .files
        .iter()
        .filter(|file| !tests.contains_key(&file.name));
    let secrecy = |NamedBlob { name, .. }: &NamedBlob| {
        let path = Path::new(name);
        let word = if is_source(name) {
            path.file_stem()
        } else {
            path.file_name()
        };
        let word = word.unwrap_or_default().to_string_lossy();
        let is_implicit = IMPLICIT_FILES.iter().any(|file| path.ends_with(file));
        let users = sources
            .iter()
            .filter(|(user, words)| !is_implicit && *user != name && words.contains(&*word));
        let by_users = users.map(|(user, _)| by_folder(user)).min();
        (
            name.clone(),
            by_folder(name).max(by_users.unwrap_or_default()),
        )
    };
    helpers.map(secrecy).collect()
}

/// Gives each file the secrecy of its most secret test. The file's other tests become hidden,
/// because their output could quote that test.
pub fn settle(problem: &mut ProblemDraft) {
    let spec = &mut problem.spec;
    let Some(suite) = spec
        .suite
        .as_mut()
        .filter(|_| !spec.cases.iter().all(|case| case.is_open()))
    else {
        return;
    };
    for case in &spec.cases {
        if let Some(test) = &case.invocation.test {
            let secrecy = suite.secrecy.entry(test.file.clone()).or_default();
            *secrecy = case.secrecy().max(*secrecy);
        }
    }
    let helpers = secrecy_of_helpers(suite, |name| spec.languages.of_file(name).is_some());
    suite.secrecy.extend(helpers);
    suite.secrecy.retain(|_, secrecy| !secrecy.is_visible());
    let mut exposed = BTreeMap::<String, Vec<String>>::new();
    for case in &mut spec.cases {
        if let Some(test) = &case.invocation.test
            && case.secrecy() < suite.secrecy_of(&test.file)
        {
            case.hidden = true;
            exposed
                .entry(test.file.clone())
                .or_default()
                .push(case.name.clone());
        }
    }
    suite.mixed_files = exposed.keys().cloned().collect();
    for (file, names) in exposed {
        problem.tools.verify_warnings.push(format!(
            "{file} holds both open and hidden tests, so students see only the verdicts of {}; move the hidden tests to a file of their own",
            join_list(names)
        ));
    }
}
