//! Adapts a student's sources to the problem's driver, so that their own `main` does not clash.

use super::outline::{file_name, is_free_main, references, starts_by_itself, stem};
use super::staged_source::{BuildSourceFile, SourceRole};
use super::symbols::{defined, mentioned};
use super::{directives, java};
use crate::language::{TokenizedSource, describe_file, is_header, parse};
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

/// Returns the names that these sources use, and that none of them defines.
fn wanted<'a>(texts: impl Iterator<Item = &'a BuildSourceFile>) -> BTreeSet<String> {
    let (mut used, mut known) = (BTreeSet::new(), BTreeSet::new());
    for BuildSourceFile { name, text, .. } in texts {
        used.extend(mentioned(name, text));
        known.extend(defined(name, text));
    }
    &used - &known
}

/// Returns whether a script with this name starts, packages or configures a project, and so is not
/// the module that a driver tests.
fn is_support_script(name: &str) -> bool {
    let usual = ["main", "__main__", "__init__", "setup", "conftest"];
    !describe_file(name).compiles_together && usual.contains(&stem(name))
}

/// Returns the indices of the scripts that `first` imports, directly or indirectly, with `first`.
pub fn imported_by(first: usize, own: &[BuildSourceFile]) -> Vec<usize> {
    let modules = own.iter().map(|text| stem(&text.name)).collect();
    let (mut found, mut next) = (vec![first], 0);
    while let Some(&at) = found.get(next).filter(|_| own.len() > 1) {
        let uses = references(describe_file(&own[at].name), &own[at].text, &modules).uses;
        let is_new =
            |&other: &usize| uses.contains(stem(&own[other].name)) && !found.contains(&other);
        found.extend(Vec::from_iter((0..own.len()).filter(is_new)));
        next += 1;
    }
    found
}

/// Removes the student's scripts that have the name of a standard module and that no source
/// imports, and returns their names. The driver's libraries would load such a script in place of the
/// standard module. `kept` is the name of the script that the problem asks for.
pub fn remove_shadowing_modules(
    own: &mut Vec<BuildSourceFile>,
    provided: &[BuildSourceFile],
    kept: &str,
) -> Vec<String> {
    let shadows = |name: &str| {
        let mut standard = describe_file(name).standard_modules.split_whitespace();
        stem(name) != stem(kept) && standard.any(|module| module == stem(name))
    };
    let names = own
        .iter()
        .map(|text| &*text.name)
        .filter(|name| shadows(name));
    let mut unused: HashSet<&str> = names.map(stem).collect();
    for text in own.iter().chain(provided) {
        if !unused.is_empty() && !shadows(&text.name) {
            unused = &unused - &references(describe_file(&text.name), &text.text, &unused).uses;
        }
    }
    let unused: HashSet<String> = unused.into_iter().map(Into::into).collect();
    let removed = own.extract_if(.., |text| {
        shadows(&text.name) && unused.contains(stem(&text.name))
    });
    removed.map(|text| text.name).collect()
}

/// Returns the index of the student's solution file, ignoring the student's own test files. Returns
/// `None` unless there is exactly one such file.
pub fn only_work_file(own: &[BuildSourceFile], provided: &[BuildSourceFile]) -> Option<usize> {
    let mut sources: Vec<usize> = (0..own.len())
        .filter(|&at| !is_header(&own[at].name))
        .collect();
    if sources.len() > 1 {
        let wanted = wanted(provided.iter());
        sources.retain(|&at| !defined(&own[at].name, &own[at].text).is_disjoint(&wanted));
    }
    if sources.is_empty() {
        // The tests are not among the provided files, so it is unknown which names they use.
        sources.extend(
            (0..own.len())
                .filter(|&at| !is_header(&own[at].name) && !is_support_script(&own[at].name)),
        );
    }
    match (&sources[..], own) {
        (&[only], _) => Some(only),
        ([], [_]) => Some(0),
        _ => None,
    }
}

/// Marks the student's own test files as optional sources, because they may conflict with the
/// driver or fail to compile. A file counts as a test if it has a `main` and defines nothing that
/// the other files need.
pub fn mark_own_tests_optional(own: &mut [BuildSourceFile], provided: &[BuildSourceFile]) {
    let has_main = |text: &BuildSourceFile| {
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
        let BuildSourceFile { name, text, role } = &mut own[at];
        if defined(name, text).is_disjoint(&wanted) && !included.contains(file_name(name)) {
            *role = SourceRole::Optional;
        }
    }
}

/// Returns the source with `main` renamed to `other`. Line numbers do not change.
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

/// Returns a script with `guard` before each top-level call of `main`, so that the call does not run
/// when the driver imports the script.
pub fn with_main_call_guarded(name: &str, text: &str, guard: &str) -> String {
    const CALLS: [&str; 4] = [
        "main()",
        "sys.exit(main())",
        "exit(main())",
        "raiseSystemExit(main())",
    ];
    let language = describe_file(name);
    let tree = text.contains("main").then(|| parse(language, text));
    let Some(Some(tree)) = tree else {
        return text.to_owned();
    };
    // The call must be alone on its line, or the rest of the line would be wrongly indented.
    let line_of_call = |statement: tree_sitter::Node| {
        let start =
            Some(statement.start_byte()).filter(|_| statement.start_position().column == 0)?;
        let line = text.get(start..)?.split(['\r', '\n']).next()?;
        let source = line
            .contains("main")
            .then(|| TokenizedSource::new(language, line))?;
        let code: String = source.tokens().map(|token| token.text).collect();
        CALLS.contains(&code.trim_end_matches(';')).then_some(start)
    };
    let mut cursor = tree.walk();
    let statements = tree.root_node().named_children(&mut cursor);
    let (mut guarded, mut done) = (String::new(), 0);
    for start in statements.filter_map(line_of_call) {
        guarded.extend([&text[done..start], guard]);
        done = start;
    }
    guarded + &text[done..]
}

/// Returns `text` with these ranges overwritten by spaces. Line numbers do not change.
fn blanked(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for at in ranges.flatten() {
        if let Some(byte) = bytes.get_mut(at).filter(|byte| **byte != b'\n') {
            *byte = b' ';
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Removes the student's copies of the classes that the problem provides. Also removes the
/// student's packages, if the problem's classes are in the default package and need the student's
/// classes without importing them.
pub fn adapt_java(own: &mut [BuildSourceFile], provided: &[BuildSourceFile]) {
    let is_java = |text: &&BuildSourceFile| describe_file(&text.name).starts_by_class;
    let theirs = provided.iter().filter(is_java);
    let theirs: Vec<_> = theirs.map(|text| java::layout(&text.text)).collect();
    let own = own.iter_mut().filter(|text| is_java(&&**text));
    let mut own = Vec::from_iter(own.map(|text| (java::layout(&text.text), text)));
    let package_of = |layout: &java::JavaDeclarations| Some(layout.package.as_ref()?.0.clone());
    let packages: HashSet<_> = own.iter().map(|(layout, _)| package_of(layout)).collect();
    let is_imported = |package: &str| {
        let first = package.split('.').next().unwrap_or_default();
        let mentions = |text: &BuildSourceFile| mentioned(&text.name, &text.text).contains(first);
        provided.iter().any(mentions)
    };
    let provided_types = theirs.iter().flat_map(|layout| &layout.types);
    let provided_types: HashSet<&String> = provided_types.map(|(name, _)| name).collect();
    let types_where = |is_packaged: bool| -> BTreeSet<String> {
        let layouts = own
            .iter()
            .filter(|(layout, _)| layout.package.is_some() == is_packaged);
        let names = layouts
            .flat_map(|(layout, _)| &layout.types)
            .map(|(name, _)| name);
        names
            .filter(|name| !provided_types.contains(name))
            .cloned()
            .collect()
    };
    let is_needed = || {
        let only_in_packages = &types_where(true) - &types_where(false);
        provided
            .iter()
            .any(|text| !mentioned(&text.name, &text.text).is_disjoint(&only_in_packages))
    };
    let named = Vec::from_iter(packages.iter().flatten());
    let drops_package = !named.is_empty()
        && theirs.iter().all(|layout| layout.package.is_none())
        && !named.iter().any(|package| is_imported(package))
        && (packages.len() == 1 || is_needed());
    for (layout, text) in &mut own {
        let types = layout.types.iter();
        let copies = types.filter(|(name, _)| provided_types.contains(name));
        let removed = copies.chain(layout.package.iter().filter(|_| drops_package));
        let mut ranges = Vec::from_iter(removed.map(|(_, range)| range.clone()));
        if drops_package {
            ranges.extend(java::uses_of_packages(&text.text, &named));
        }
        text.text = blanked(&text.text, ranges.into_iter());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(files: &[(&str, &str)]) -> Vec<BuildSourceFile> {
        let text = |&(name, text): &(&str, &str)| BuildSourceFile {
            name: name.into(),
            text: text.into(),
            role: SourceRole::Own,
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
    fn only_a_call_of_main_at_the_top_level_is_guarded() {
        let source = "def main():\n  main()\n\"\"\"\nmain()\n\"\"\"\nmain() # go\n";
        assert_eq!(
            with_main_call_guarded("a.py", source, "if x: "),
            source.replace("main() # go", "if x: main() # go")
        );
        let source = "function f() {\nmain();\n}\nmain();\n";
        assert_eq!(
            with_main_call_guarded("a.js", source, "if (x) "),
            "function f() {\nmain();\n}\nif (x) main();\n"
        );
    }

    #[test]
    fn a_file_with_main_is_optional_unless_it_holds_some_of_the_work() {
        let provided = texts(&[("driver.c", "int main() { push(); pop(); }")]);
        let mut own = texts(&[
            ("a.c", "void push() {}"),
            ("b.c", "void pop() {} int main() {}"),
            ("c.c", "void show() {} int main() { push(); }"),
        ]);
        mark_own_tests_optional(&mut own, &provided);
        assert_eq!(
            Vec::from_iter(own.iter().map(|text| text.role)),
            [SourceRole::Own, SourceRole::Own, SourceRole::Optional]
        );
    }

    #[test]
    fn a_pasted_base_class_and_an_ide_s_package_are_blanked_without_moving_lines() {
        let provided = texts(&[("Shape.java", "public abstract class Shape {}")]);
        let mut own = texts(&[(
            "A.java",
            "package hw.one;\nimport a.B;\nabstract class Shape {\n void f() {} }\nclass Circle extends Shape {}",
        )]);
        adapt_java(&mut own, &provided);
        let lines: Vec<&str> = own[0].text.lines().map(str::trim).collect();
        assert_eq!(
            lines,
            ["", "import a.B;", "", "", "class Circle extends Shape {}"]
        );
    }
}
