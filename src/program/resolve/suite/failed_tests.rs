//! Takes the tests that do not compile with a student's code out of a Java or C++ build, so that
//! the other tests can still run.
//!
//! The body of each function that has an error is replaced with one that fails when it is called. A
//! file that has an error outside its functions is emptied.

use crate::language::{TokenKind, TokenizedSource, describe_file, is_header};
use crate::model::truncate;
use crate::program::plan::{BuildFileContents, BuildPlan, UncompiledTests};
use regex::Regex;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

/// Matches the first line of a message from javac, GCC or Clang.
static MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(?:\./)?([^\s:][^:\n]*):(\d+):(?:\d+:)? +(.*)$")
        .expect("the pattern is valid")
});

/// A line that the compiler blames for an error.
struct BlamedLine<'a> {
    file: &'a str,
    line: usize,
    /// The error's own message, with the lines that the compiler prints under it.
    error: &'a str,
    /// Whether the error is in a template that another line uses.
    is_in_template: bool,
}

/// Returns the lines of the errors, and the lines that use the templates and macros that have them.
fn blamed_lines(printed: &str) -> Vec<BlamedLine<'_>> {
    let messages = Vec::from_iter(MESSAGE.captures_iter(printed));
    let (mut blamed, mut users, mut last_error) = (Vec::<BlamedLine>::new(), Vec::new(), None);
    for (at, message) in messages.iter().enumerate() {
        let (_, [file, line, text]) = message.extract();
        let line = line.parse().unwrap_or(0);
        if text.starts_with("error") || text.starts_with("fatal error") {
            let end = messages
                .get(at + 1)
                .map_or(printed.len(), |next| next.get_match().start());
            let error = &printed[message.get_match().start()..end];
            // GCC names a template's user before the first of the errors in that template.
            let is_in_template = !users.is_empty()
                || blamed
                    .iter()
                    .any(|earlier| earlier.is_in_template && earlier.file == file);
            let places = [(file, line)].into_iter().chain(users.drain(..));
            blamed.extend(places.map(|(file, line)| BlamedLine {
                file,
                line,
                error,
                is_in_template,
            }));
            last_error = Some(error);
        } else if text.starts_with("warning") {
            (users, last_error) = (Vec::new(), None);
        } else if text.starts_with("required from here") {
            users.push((file, line));
        } else if let Some(error) = last_error
            .filter(|_| text.contains("expansion of macro") || text.ends_with("requested here"))
        {
            blamed.push(BlamedLine {
                file,
                line,
                error,
                is_in_template: false,
            });
        }
    }
    blamed
}

/// Returns the range of each function's body. Functions inside other functions are not listed.
fn function_bodies(name: &str, text: &str) -> Vec<Range<usize>> {
    const TYPE_KEYWORDS: [&str; 7] = [
        "class",
        "struct",
        "namespace",
        "interface",
        "enum",
        "record",
        "union",
    ];
    let tokens = TokenizedSource::of_file(name, text).tokens();
    let mut tokens = tokens.filter(|token| token.kind != TokenKind::String);
    let (mut found, mut parentheses) = (Vec::new(), 0);
    let (mut has_parameters, mut is_other) = (false, false);
    while let Some(token) = tokens.next() {
        match token.text {
            "(" => (parentheses, has_parameters) = (parentheses + 1, true),
            ")" => parentheses -= 1,
            _ if parentheses > 0 => {}
            word if TYPE_KEYWORDS.contains(&word) || word == "=" => is_other = true,
            ";" | "{" | "}" => {
                if token.text == "{" && has_parameters && !is_other {
                    let mut depth = 1;
                    let last = tokens.find(|inner| {
                        depth += i32::from(inner.text == "{") - i32::from(inner.text == "}");
                        depth == 0
                    });
                    found.extend(last.map(|last| token.start..last.range().end));
                }
                (has_parameters, is_other) = (false, false);
            }
            _ => {}
        }
    }
    found
}

/// Removes from `plan` the parts of the tests that have errors in the compiler's output `printed`,
/// and records them in `uncompiled`. Returns false if that cannot make the program compile.
pub fn remove_failed_tests(
    printed: &str,
    plan: &mut BuildPlan,
    uncompiled: &mut UncompiledTests,
) -> bool {
    let Some(suite) = plan.suite.clone() else {
        return false;
    };
    let blamed = blamed_lines(printed);
    let test_file = |staged: &str| {
        Some(
            &suite
                .test_sources
                .iter()
                .find(|(name, _)| name == staged)?
                .1,
        )
    };
    let is_students_error = |place: &BlamedLine| {
        let is_in_header_template =
            is_header(place.file) && (place.is_in_template || printed.contains("requested here"));
        plan.files.contains_key(place.file)
            && !plan.hidden_sources.iter().any(|name| name == place.file)
            && !is_in_header_template
    };
    if blamed.iter().any(is_students_error) {
        return false;
    }
    let mut by_file = BTreeMap::<&str, Vec<&BlamedLine>>::new();
    for place in blamed
        .iter()
        .filter(|place| test_file(place.file).is_some())
    {
        by_file.entry(place.file).or_default().push(place);
    }
    let explained = |place: &BlamedLine| {
        let lines = place.error.lines().take(6).map(|line| truncate(line, 300));
        plan.source_info
            .original_names
            .restore(&Vec::from_iter(lines).join("\n"))
    };
    let mut changed = Vec::new();
    for (name, places) in by_file {
        let old = String::from_utf8_lossy(plan.files[name].bytes());
        let line_starts = Vec::from_iter(old.match_indices('\n').map(|(at, _)| at));
        let line_of = |offset: usize| line_starts.partition_point(|&start| start < offset) + 1;
        let (mut new, mut done) = (String::new(), 0);
        for function in function_bodies(name, &old) {
            let brace = function.start;
            let lines = line_of(brace)..=line_of(function.end - 1);
            let body = &old[brace..function.end];
            if let Some(place) = places.iter().find(|place| lines.contains(&place.line))
                && !body.contains(UncompiledTests::MARKER)
            {
                let code =
                    uncompiled.add_function(explained(place), describe_file(name).starts_by_class);
                // The line ends are kept, so that the other tests keep their line numbers.
                let line_ends = "\n".repeat(body.matches('\n').count());
                new += &format!("{}{{ {code}{line_ends}}}", &old[done..brace]);
                done = function.end;
            }
        }
        if done == 0 {
            uncompiled
                .files
                .extend(test_file(name).map(|file| (file.clone(), explained(places[0]))));
        } else {
            new += &old[done..];
        }
        changed.push((name.to_owned(), BuildFileContents::Bytes(new.into())));
    }
    let has_changed = !changed.is_empty();
    plan.files.extend(changed);
    has_changed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_outermost_functions_are_found() {
        for (name, text, bodies) in [
            (
                "A.java",
                "@RunWith(X.class) class A { int[] a = f() ? new int[]{1} : b; @V(ints = {1}) void t() throws E { if (x) { y(\"}\"); } } }",
                &["{ if (x) { y(\"}\"); } }"][..],
            ),
            (
                "a.cpp",
                "namespace { struct F : T { void SetUp() override { a(); } }; }\nTEST_CASE(\"x\", \"[y]\") { auto f = [](){}; }",
                &["{ a(); }", "{ auto f = [](){}; }"],
            ),
        ] {
            let found = function_bodies(name, text)
                .into_iter()
                .map(|body| &text[body]);
            assert_eq!(Vec::from_iter(found), bodies);
        }
    }

    #[test]
    fn the_user_of_a_template_or_a_macro_is_blamed_but_not_for_a_warning() {
        let printed = "./t.cpp:4:2:   required from here\n./s.h:9:1: error: no f\n\
            /usr/include/g.h:1:1: error: x\n./t.cpp:7:3: note: in expansion of macro 'A'\n./t.cpp:1:1: note: candidate\n\
            ./t.cpp:20:1: warning: w\n./t.cpp:21:3: note: in expansion of macro 'A'\n";
        let found = blamed_lines(printed)
            .into_iter()
            .map(|place| (place.file, place.line));
        assert_eq!(
            Vec::from_iter(found),
            [
                ("s.h", 9),
                ("t.cpp", 4),
                ("/usr/include/g.h", 1),
                ("t.cpp", 7)
            ]
        );
    }
}
