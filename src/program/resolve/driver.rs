//! Fits a student's sources to the problem's driver: their own `main` must not get in its way.

use super::names::{defined, mentioned};
use super::outline::{file_name, is_free_main, starts_by_itself};
use super::text::{Part, Text};
use super::{directives, java};
use crate::language::{TokenizedSource, describe_file, is_header, parse};
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

/// The names that these sources use, and that none of them defines.
fn wanted<'a>(texts: impl Iterator<Item = &'a Text>) -> BTreeSet<String> {
    let (mut used, mut known) = (BTreeSet::new(), BTreeSet::new());
    for Text { name, text, .. } in texts {
        used.extend(mentioned(name, text));
        known.extend(defined(name, text));
    }
    &used - &known
}

/// The one source that is the student's work, beside any of their own that only try it out.
pub fn lone_work(own: &[Text], provided: &[Text]) -> Option<usize> {
    let mut sources: Vec<usize> = (0..own.len())
        .filter(|&at| !is_header(&own[at].name))
        .collect();
    if sources.len() > 1 {
        let wanted = wanted(provided.iter());
        sources.retain(|&at| !defined(&own[at].name, &own[at].text).is_disjoint(&wanted));
    }
    match (&sources[..], own) {
        (&[only], _) => Some(only),
        ([], [_]) => Some(0),
        _ => None,
    }
}

/// A file with a `main` and nothing that the rest needs is the student's own test. It may clash
/// with the driver, or not compile at all.
pub fn spare_own_tests(own: &mut [Text], provided: &[Text]) {
    let has_main = |text: &Text| {
        describe_file(&text.name).compiles_together && starts_by_itself(&text.name, &text.text)
    };
    let (tests, work): (Vec<usize>, Vec<usize>) =
        (0..own.len()).partition(|&at| has_main(&own[at]));
    if tests.is_empty() || work.iter().all(|&at| is_header(&own[at].name)) {
        return;
    }
    let rest = || work.iter().map(|&at| &own[at]).chain(provided);
    let includes = rest().flat_map(|text| directives::includes(&text.text));
    let included: HashSet<String> = includes
        .map(|include| file_name(&include.path).into())
        .collect();
    let wanted = wanted(rest());
    for at in tests {
        let Text { name, text, part } = &mut own[at];
        if defined(name, text).is_disjoint(&wanted) && !included.contains(file_name(name)) {
            *part = Part::Spare;
        }
    }
}

/// The source with `main` called `other`. Every line stays where it was.
pub fn with_main_renamed(name: &str, text: &str, other: &str) -> String {
    let (mut renamed, mut done) = (String::new(), 0);
    for [_, _, main, _] in TokenizedSource::of_file(name, text)
        .windows()
        .filter(is_free_main)
    {
        renamed.extend([&text[done..main.start], other]);
        done = main.range().end;
    }
    renamed + &text[done..]
}

/// A script without its bare call of `main`, which would run as soon as the driver imports it.
pub fn without_main_call(name: &str, text: &str) -> String {
    const CALLS: [&str; 4] = [
        "main()",
        "sys.exit(main())",
        "exit(main())",
        "raiseSystemExit(main())",
    ];
    let language = describe_file(name);
    let Some(tree) = text
        .contains("main")
        .then(|| parse(language, text))
        .flatten()
    else {
        return text.to_owned();
    };
    let mut cursor = tree.walk();
    let statements = tree.root_node().named_children(&mut cursor);
    // The whole line must be the call, or the rest of it would be left with a wrong indentation.
    let lines = statements
        .filter(|node| node.start_position().column == 0)
        .filter_map(|node| {
            let line = text.get(node.start_byte()..)?.split(['\r', '\n']).next()?;
            let tokens = line
                .contains("main")
                .then(|| TokenizedSource::new(language, line).tokens())?;
            let code: String = tokens.map(|token| token.text).collect();
            CALLS
                .contains(&code.trim_end_matches(';'))
                .then(|| node.start_byte()..node.start_byte() + line.len())
        });
    blanked(text, lines)
}

/// Returns `text` with spaces in these ranges. Every line stays where it was.
fn blanked(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for at in ranges.flatten() {
        if let Some(byte) = bytes.get_mut(at).filter(|byte| **byte != b'\n') {
            *byte = b' ';
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Leaves out the classes that the problem provides, and a package that the problem's are not in.
pub fn fit_java(own: &mut [Text], provided: &[Text]) {
    let is_java = |text: &&Text| describe_file(&text.name).starts_by_class;
    let theirs: Vec<_> = provided
        .iter()
        .filter(is_java)
        .map(|text| java::layout(&text.text))
        .collect();
    let mut own: Vec<_> = own
        .iter_mut()
        .filter(|text| is_java(&&**text))
        .map(|text| (java::layout(&text.text), text))
        .collect();
    let packages: HashSet<_> = own
        .iter()
        .map(|(layout, _)| layout.package.as_ref().map(|(name, _)| name.clone()))
        .collect();
    let is_imported = |package: &str| {
        let first = package.split('.').next().unwrap_or_default();
        provided
            .iter()
            .any(|text| mentioned(&text.name, &text.text).contains(first))
    };
    let drops_package = match Vec::from_iter(&packages)[..] {
        [Some(package)] => {
            theirs.iter().all(|layout| layout.package.is_none()) && !is_imported(package)
        }
        _ => false,
    };
    let provided_types: HashSet<&String> = theirs
        .iter()
        .flat_map(|layout| &layout.types)
        .map(|(name, _)| name)
        .collect();
    for (layout, text) in &mut own {
        let copies = layout
            .types
            .iter()
            .filter(|(name, _)| provided_types.contains(name));
        let removed = copies.chain(layout.package.iter().filter(|_| drops_package));
        text.text = blanked(&text.text, removed.map(|(_, range)| range.clone()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(files: &[(&str, &str)]) -> Vec<Text> {
        let text = |&(name, text): &(&str, &str)| Text {
            name: name.into(),
            text: text.into(),
            part: Part::Own,
        };
        files.iter().map(text).collect()
    }

    #[test]
    fn only_the_function_main_is_renamed() {
        let source = "// main(\nint main\n(void) { a.main(); puts(\"main(\"); int main_; }";
        let renamed = with_main_renamed("a.c", source, "other");
        assert_eq!(renamed, source.replace("int main\n", "int other\n"));
    }

    #[test]
    fn only_a_call_of_main_at_the_top_level_is_dropped() {
        let source = "def main():\n  main()\n\"\"\"\nmain()\n\"\"\"\nmain() # go\n";
        assert_eq!(
            without_main_call("a.py", source),
            source.replace("main() # go", &" ".repeat(11))
        );
        let source = "function f() {\nmain();\n}\nmain();\n";
        assert_eq!(
            without_main_call("a.js", source),
            "function f() {\nmain();\n}\n       \n"
        );
    }

    #[test]
    fn a_file_with_main_is_spare_unless_it_holds_some_of_the_work() {
        let provided = texts(&[("driver.c", "int main() { push(); pop(); }")]);
        let mut own = texts(&[
            ("a.c", "void push() {}"),
            ("b.c", "void pop() {} int main() {}"),
            ("c.c", "void show() {} int main() { push(); }"),
        ]);
        spare_own_tests(&mut own, &provided);
        assert_eq!(
            Vec::from_iter(own.iter().map(|text| text.part)),
            [Part::Own, Part::Own, Part::Spare]
        );
    }

    #[test]
    fn a_pasted_base_class_and_an_ide_s_package_go_and_the_lines_stay() {
        let provided = texts(&[("Shape.java", "public abstract class Shape {}")]);
        let mut own = texts(&[(
            "A.java",
            "package hw.one;\nimport a.B;\nabstract class Shape {\n void f() {} }\nclass Circle extends Shape {}",
        )]);
        fit_java(&mut own, &provided);
        let lines: Vec<&str> = own[0].text.lines().map(str::trim).collect();
        assert_eq!(
            lines,
            ["", "import a.B;", "", "", "class Circle extends Shape {}"]
        );
    }
}
