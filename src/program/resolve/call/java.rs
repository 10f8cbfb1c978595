//! Adds the driver for Java, and the imports that LeetCode supplies.

use super::source::{
    FunctionSource, SOLUTION_CLASS, lacks_placeholder, replace_in_messages, staged_sources,
    write_file,
};
use crate::language::TokenizedSource;
use crate::model::Fault;
use crate::program::plan::{BuildPlan, Compiled};
use crate::program::resolve::{java, symbols};

const DRIVER_CLASS: &str = "MinejudgeCall";
const SUPPLIED_PACKAGES: [&str; 8] = [
    "java.io",
    "java.math",
    "java.util",
    "java.util.concurrent",
    "java.util.concurrent.atomic",
    "java.util.function",
    "java.util.regex",
    "java.util.stream",
];
const PAIR_PACKAGE: &str = "javafx.util";

/// Returns the source with `imports` added. They share a line with the student's code, so that line
/// numbers do not change.
fn with_imports(file: &str, text: &str, imports: &str) -> String {
    let tokens = Vec::from_iter(
        TokenizedSource::of_file(file, text)
            .tokens()
            .map(|t| t.text),
    );
    // A class of the student's own package, such as `Stack`, would become ambiguous.
    let imports_own_package = tokens.split(|&token| token == ";").any(|statement| {
        matches!(statement, ["import", first, .., "*"] if !["java", "javax", "javafx", "static"].contains(first))
    });
    if imports_own_package {
        return text.to_owned();
    }
    let at = java::layout(text).package.map_or(0, |(_, range)| range.end);
    let (before, after) = text.split_at_checked(at).unwrap_or(("", text));
    format!("{before}{imports}{after}")
}

fn add_source(plan: &mut BuildPlan, class: &str, text: String) {
    let name = plan.add_tool(&format!("{class}.java"), &text);
    plan.placeholders.sources.push(name);
}

pub fn add_driver(plan: &mut BuildPlan, source: &FunctionSource) -> Result<Compiled<()>, Fault> {
    if !plan.config.uses("{class}") {
        return Err(lacks_placeholder(plan, "{class}"));
    }
    // Java has no function outside a class, so the method may be in a class of any name.
    let owners = source.definitions().into_iter().map(|one| one.classes);
    let owner = owners.min_by_key(|classes| classes.last() != Some(&SOLUTION_CLASS));
    let Some(owner) = owner.filter(|classes| !classes.is_empty()) else {
        return Ok(Err(source.missing(plan)));
    };
    let package = java::layout(&source.text).package;
    let class = package.map_or(String::new(), |(name, _)| name + ".") + &owner.join("$");
    let (sources, mut packages) = (staged_sources(plan), SUPPLIED_PACKAGES.to_vec());
    let uses_pair =
        |(name, text): &(String, String)| symbols::mentioned(name, text).contains("Pair");
    if sources.iter().any(uses_pair) {
        add_source(plan, "Pair", include_str!("Pair.java").into());
        packages.push(PAIR_PACKAGE);
    }
    let imports = String::from_iter(packages.iter().map(|name| format!("import {name}.*;")));
    for (name, text) in &sources {
        write_file(plan, name, with_imports(name, text, &imports));
    }
    // `javac` quotes a faulty line, and indents a caret below it.
    replace_in_messages(plan, format!("\n{}", " ".repeat(imports.len())), "\n");
    replace_in_messages(plan, imports, "");
    if !plan.placeholders.sources.contains(&source.file) {
        plan.optional_sources.retain(|name| *name != source.file);
        plan.placeholders.sources.push(source.file.clone());
    }
    let driver = source.fill_in(include_str!("MinejudgeCall.java"));
    add_source(plan, DRIVER_CLASS, driver.replace("@CLASS@", &class));
    plan.placeholders.class = Some(format!("minejudge.{DRIVER_CLASS}"));
    Ok(Ok(()))
}
