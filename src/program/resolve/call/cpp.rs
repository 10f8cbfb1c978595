//! Adds the driver for C++, which includes the student's source.

use super::source::{
    FunctionSource, SOLUTION_CLASS, replace_in_messages, staged_sources, write_file,
};
use crate::language::CommandLine;
use crate::program::plan::{BuildPlan, Compiled, TOOLS_FOLDER};
use crate::program::resolve::directives::includes;
use crate::program::resolve::driver::with_main_renamed;
use crate::program::resolve::outline::starts_by_itself;

const DRIVER: &str = "minejudge-driver.cpp";
/// The macro that reverses the first choice of whether the standard library is supplied.
const OTHER_CHOICE: &str = "MINEJUDGE_OTHER_HEADERS";

/// Returns the driver's first lines, which may supply the whole standard library.
///
/// LeetCode supplies it, and Programmers does not. A source from Programmers may have a global such
/// as `int map[9][9]`, which the library makes ambiguous. So a source with includes of its own is
/// compiled in the more likely way first, and in the other way if that fails.
fn library_lines(plan: &mut BuildPlan, source: &FunctionSource, is_method: bool) -> String {
    let library = include_str!("library.hpp");
    let own = includes(&source.text);
    if own.is_empty() {
        return library.into();
    }
    if let Some(retries) = &mut plan.config.retry {
        let flag = CommandLine(vec![format!("-D{OTHER_CHOICE}")]);
        retries.0.insert(0, flag);
    }
    // GCC uses a precompiled header only if the driver itself includes it.
    if is_method || own.iter().any(|include| include.path == "bits/stdc++.h") {
        return format!("#ifndef {OTHER_CHOICE}\n{library}#endif");
    }
    let name = plan.add_tool("library.hpp", library);
    format!("#ifdef {OTHER_CHOICE}\n#include \"{name}\"\n#endif")
}

/// Renames each `main` of the student's. Another source that has one is most likely a test, which
/// may include the function's source, so it is compiled only if the program needs it.
fn set_mains_aside(plan: &mut BuildPlan) {
    for (at, (name, text)) in staged_sources(plan).into_iter().enumerate() {
        if !starts_by_itself(&name, &text) {
            continue;
        }
        let other = format!("main_{at}_set_aside");
        write_file(plan, &name, with_main_renamed(&name, &text, &other));
        (plan.source_info.original_names.0).push((other, "main".into()));
        let compiled = plan.placeholders.sources.extract_if(.., |own| *own == name);
        plan.optional_sources.extend(compiled);
    }
}

pub fn add_driver(plan: &mut BuildPlan, source: &FunctionSource) -> Compiled<()> {
    let (name, definitions) = (source.function, source.definitions());
    let is_in = |classes: &[&str]| definitions.iter().any(|one| one.classes == classes);
    let is_method = is_in(&[SOLUTION_CLASS]);
    let target = if is_method {
        let object = "minejudge::minejudge_object<minejudge_owner>()";
        format!("{SOLUTION_CLASS}, minejudge_owner::{name}, {object}.{name}")
    } else if is_in(&[]) {
        format!("void, ::{name}, ::{name}")
    } else {
        return Err(source.missing(plan));
    };
    set_mains_aside(plan);
    for sources in [&mut plan.placeholders.sources, &mut plan.optional_sources] {
        sources.retain(|own| *own != source.file);
    }
    let driver = include_str!("driver.cpp")
        .replace("@LIBRARY@", &library_lines(plan, source, is_method))
        .replace("@TOOLS@", TOOLS_FOLDER)
        .replace("@TARGET@", &target)
        .replace("@SOURCE@", &source.file);
    // The compiler's errors need not say that the driver has included the student's source.
    let include_line = driver.lines().count() - 1;
    let lead = format!("In file included from ./{DRIVER}:{include_line}:\n");
    replace_in_messages(plan, lead, "");
    write_file(plan, DRIVER, driver);
    let headers = [
        ("call", include_str!("call.hpp")),
        ("json", include_str!("json.hpp")),
    ];
    for (name, text) in headers {
        plan.add_tool(&format!("{name}.hpp"), &source.fill_in(text));
    }
    plan.placeholders.sources.insert(0, DRIVER.into());
    plan.placeholders.entry = DRIVER.into();
    Ok(())
}
