//! Adds the driver for Python or JavaScript. The compile command still checks the student's file,
//! and the run command starts the driver with that file as its argument.

use super::source::{FunctionSource, lacks_placeholder, replace_in_messages, write_file};
use crate::language::{StudentMainHandling, describe_file};
use crate::model::Fault;
use crate::program::plan::BuildPlan;
use crate::program::resolve::driver::with_main_call_guarded;
use crate::program::resolve::outline::file_name;
use std::path::Path;

/// A function that is not exported can be reached only from inside its file. So the driver loads a
/// copy of the file, which has this line at its end.
const LOOK_UP_LINE: &str =
    "\n;globalThis.minejudgeLookUp = (minejudgeName) => eval(minejudgeName);\n";
const COPY_PREFIX: &str = "minejudge-copy-of-";

fn without_main_call(source: &FunctionSource) -> String {
    match describe_file(&source.file).main_under_driver {
        StudentMainHandling::GuardCall(guard) => {
            with_main_call_guarded(&source.file, &source.text, guard)
        }
        _ => source.text.clone(),
    }
}

fn start_with(
    plan: &mut BuildPlan,
    source: &FunctionSource,
    name: &str,
    driver: &str,
) -> Result<(), Fault> {
    const SOURCE: &str = "{source}";
    let name = plan.add_tool(name, &source.fill_in(driver));
    plan.placeholders.entry.clone_from(&source.file);
    if !plan.placeholders.sources.contains(&source.file) {
        plan.placeholders.sources.push(source.file.clone());
    }
    let words = &mut plan.config.run.get_or_insert_default().0;
    match words.iter().position(|word| word.contains(SOURCE)) {
        Some(at) if words[at] == SOURCE => words.insert(at, format!("{{dir}}/{name}")),
        // The word is a line for a shell.
        Some(at) => words[at] = words[at].replace(SOURCE, &format!("{{dir}}/{name} {SOURCE}")),
        None => return Err(lacks_placeholder(plan, SOURCE)),
    }
    Ok(())
}

pub fn add_python_driver(plan: &mut BuildPlan, source: &FunctionSource) -> Result<(), Fault> {
    write_file(plan, &source.file, without_main_call(source));
    start_with(plan, source, "call.py", include_str!("driver.py"))
}

pub fn add_javascript_driver(plan: &mut BuildPlan, source: &FunctionSource) -> Result<(), Fault> {
    let copy_name = format!("{COPY_PREFIX}{}", file_name(&source.file));
    let copy = Path::new(&source.file).with_file_name(copy_name);
    write_file(
        plan,
        &copy.to_string_lossy(),
        without_main_call(source) + LOOK_UP_LINE,
    );
    replace_in_messages(plan, COPY_PREFIX.into(), "");
    plan.add_tool("queues.cjs", include_str!("queues.js"));
    let is_void = (source.definitions().iter()).any(|one| one.is_documented_as_void);
    let driver = include_str!("driver.js")
        .replace("@COPY_PREFIX@", COPY_PREFIX)
        .replace("@RETURNS@", if is_void { "nothing" } else { "a value" });
    start_with(plan, source, "call.cjs", &driver)
}
