//! Reads from a `CMakeLists.txt` which sources form each executable.
//!
//! Only lists that are written out are understood, directly or through variables. Conditions are
//! not evaluated, and nothing is run.

use crate::files::normalized;
use regex::Regex;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// A list of files that would grow longer than this counts as unknown.
const MAX_LIST_LENGTH: usize = 1000;
/// The number of commands that are read. Later ones are ignored.
const MAX_COMMANDS: usize = 1000;
/// The variables that a project's only `CMakeLists.txt` uses to name its own folder.
const OWN_FOLDER: [&str; 4] = [
    "${CMAKE_CURRENT_SOURCE_DIR}/",
    "${CMAKE_CURRENT_LIST_DIR}/",
    "${CMAKE_SOURCE_DIR}/",
    "${PROJECT_SOURCE_DIR}/",
];

static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"([A-Za-z_]+)[ \t]*\(([^()]*)\)").expect("the pattern is well-formed")
});
static ARGUMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""[^"]*"|[^"\s]+"#).expect("the pattern is well-formed"));

/// A list of words, or `None` if only CMake can work it out, as after `file(GLOB …)`.
type Words<'a> = Option<Vec<&'a str>>;

fn joined<'a>(first: Words<'a>, second: Words<'a>) -> Words<'a> {
    Some([first?, second?].concat()).filter(|words| words.len() <= MAX_LIST_LENGTH)
}

fn expand<'a>(
    arguments: impl Iterator<Item = &'a str>,
    variables: &HashMap<&str, Words<'a>>,
) -> Words<'a> {
    let mut words = Vec::new();
    for argument in arguments {
        let relative = OWN_FOLDER.iter().find_map(|it| argument.strip_prefix(it));
        let word = relative.unwrap_or(argument);
        match word.strip_prefix("${").and_then(|it| it.strip_suffix('}')) {
            Some(name) => words.extend(variables.get(name)?.as_ref()?),
            None if word.contains('$') => return None,
            None => words.push(word),
        }
        if words.len() > MAX_LIST_LENGTH {
            return None;
        }
    }
    Some(words)
}

/// Returns the files of each executable, in order, as paths below `folder`. The files of the
/// project's libraries count as part of every executable. Returns nothing if any list is unknown.
pub fn executables(folder: &Path, text: &str) -> Vec<Vec<PathBuf>> {
    let lines = text.lines().filter_map(|line| line.split('#').next());
    let code = Vec::from_iter(lines).join("\n");
    let (mut variables, mut targets) = (HashMap::new(), Vec::new());
    let mut shared = Some(Vec::new());
    for command in COMMAND.captures_iter(&code).take(MAX_COMMANDS) {
        let (_, [name, arguments]) = command.extract();
        let mut arguments = (ARGUMENT.find_iter(arguments)).map(|it| it.as_str().trim_matches('"'));
        let subject = arguments.next().unwrap_or_default();
        match &*name.to_lowercase() {
            "set" => drop(variables.insert(subject, expand(arguments, &variables))),
            "list" => {
                let list = arguments.next().unwrap_or_default();
                let more = expand(arguments, &variables).filter(|_| subject == "APPEND");
                let old = variables.remove(list).flatten();
                variables.insert(list, joined(old, more));
            }
            "add_executable" => targets.push(expand(arguments, &variables)),
            "add_library" | "target_sources" => {
                shared = joined(shared, expand(arguments, &variables))
            }
            "add_subdirectory" => shared = None,
            _ => {}
        }
    }
    let paths = |own| {
        let words = joined(own, shared.clone())?.into_iter();
        Some(words.map(|word| normalized(&folder.join(word))).collect())
    };
    (targets.into_iter().map(paths).collect::<Option<_>>()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn written_lists_are_read_and_any_other_gives_nothing() {
        let doubling = "set(A ${A} ${A})\n".repeat(100);
        for (text, expected) in [
            (
                "ADD_EXECUTABLE (a a.c # b.c )\r\n \"my c.c\")",
                "p/a.c,p/my c.c",
            ),
            (
                "add_executable(a a.c)\n#add_executable(b b.c)\nadd_executable(c ../c.c)",
                "p/a.c|c.c",
            ),
            (
                "set(S a.c)\nlist(APPEND S ${CMAKE_SOURCE_DIR}/b.c)\nadd_executable(${PROJECT_NAME} ${S})",
                "p/a.c,p/b.c",
            ),
            ("add_executable(a a.c)\nadd_library(l l.c)", "p/a.c,p/l.c"),
            (
                "add_executable(a a.c)\nfile(GLOB S *.c)\nadd_executable(b ${S})",
                "",
            ),
            ("add_executable(a a.c)\nadd_subdirectory(lib)", ""),
            (
                &format!("set(A a.c)\n{doubling}add_executable(a ${{A}})"),
                "",
            ),
            ("add_executable(a a.c", ""),
        ] {
            let shown = |files: &Vec<PathBuf>| {
                Vec::from_iter(files.iter().map(|file| file.to_str().unwrap())).join(",")
            };
            let found = executables(Path::new("p"), text);
            assert_eq!(
                Vec::from_iter(found.iter().map(shown)).join("|"),
                expected,
                "{text}"
            );
        }
    }
}
