//! Builds a program together with a test suite. If some tests do not compile with the program, it
//! is built again without them.

use super::builder::BuildContext;
use super::compile::first_errors;
use super::launch::{LaunchMethod, Program};
use super::plan::{
    BuildFileContents, BuildPlan, CompileErrorVerdict, Compiled, SuiteBuild, TOOLS_FOLDER,
    UncompiledTests,
};
use super::prepared_build::PreparedBuild;
use super::resolve::{missing_framework, remove_failed_tests};
use crate::files::{Blob, Digest};
use crate::language::is_header;
use crate::model::{Fault, join_list};
use std::sync::Arc;

/// Removing one test can uncover errors in others, so several attempts may be needed.
const MAX_ATTEMPTS: usize = 10;

/// Builds `plan`, and returns the build or all of the compiler's errors.
fn attempt(
    builder: BuildContext,
    plan: &BuildPlan,
    suite: &SuiteBuild,
) -> Result<(PreparedBuild, Compiled<Program>), Fault> {
    let build = PreparedBuild::of_plan(builder, plan.clone())?;
    let built = build.run_once(builder, |errors| CompileErrorVerdict(errors.into()))?;
    match built
        .as_ref()
        .err()
        .and_then(|errors| missing_framework(&errors.0, suite))
    {
        Some(fault) => Err(fault),
        None => Ok((build, built.map(|(program, _)| program))),
    }
}

/// Compiles the framework, or takes it from the cache, and adds it to `plan`. The returned value
/// holds the object file, and must be kept until the plan is built.
fn add_framework(
    builder: BuildContext,
    object: &BuildPlan,
    plan: &mut BuildPlan,
) -> Result<Program, Fault> {
    let (_, built) = attempt(builder, object, &object.suite.clone().unwrap_or_default())?;
    let program = built.map_err(|errors| {
        Fault::Problem(format!(
            "the test framework does not compile:\n{}",
            first_errors(&errors.0)
        ))
    })?;
    if let LaunchMethod::Built(built) = &program.launch {
        let name = format!("{TOOLS_FOLDER}/framework.o");
        let file = Blob::at(built.workspace.path().join(&built.placeholders.binary));
        plan.files
            .insert(name.clone(), BuildFileContents::Copy(file));
        plan.flags.insert(0, name);
    }
    Ok(program)
}

/// Returns each symbol that the linker's `errors` call undefined, in the order of the errors.
fn undefined_symbols(errors: &str) -> Vec<String> {
    let mut symbols = Vec::new();
    for line in errors.lines() {
        if let Some((_, quoted)) = line.split_once("undefined reference to ")
            && let symbol = quoted.trim_matches(['`', '\'']).to_owned()
            && !symbols.contains(&symbol)
        {
            symbols.push(symbol);
        }
    }
    symbols
}

/// Defines the functions that the program lacks, so that only the tests that call one fail. That
/// takes two attempts: the linker prints either readable names or the symbols that must be defined.
#[derive(Default)]
struct MissingFunctions {
    readable_names: Option<Vec<String>>,
}

impl MissingFunctions {
    /// Changes `plan` for the next attempt. Returns false if that cannot fix `errors`.
    fn define(
        &mut self,
        errors: &str,
        plan: &mut BuildPlan,
        uncompiled: &mut UncompiledTests,
    ) -> bool {
        const MANGLED_NAMES: &str = "-Wl,--no-demangle";
        let symbols = undefined_symbols(errors);
        let Some(names) = &mut self.readable_names else {
            match plan.script {
                Some(_) => plan
                    .config
                    .env
                    .get_or_insert_default()
                    .push(format!("LDFLAGS={MANGLED_NAMES}")),
                None => plan.flags.push(MANGLED_NAMES.into()),
            }
            // A static member or a class's table of virtual functions is not a function.
            let is_function =
                |name: &String| name.contains('(') || !name.contains([':', ' ']) && name != "main";
            let can_help = !symbols.is_empty() && symbols.iter().all(is_function);
            self.readable_names = Some(symbols);
            return can_help;
        };
        let names = std::mem::take(names);
        let mut tests = plan.suite.iter().flat_map(|suite| &suite.test_sources);
        let is_compiled = |name: &String| {
            plan.script.is_some() && !is_header(name) || plan.placeholders.sources.contains(name)
        };
        let Some((source, _)) = tests
            .find(|(name, _)| is_compiled(name))
            .filter(|_| !names.is_empty() && !symbols.is_empty())
        else {
            return false;
        };
        let mut text = plan.files[source].bytes().to_vec();
        for (at, symbol) in symbols.iter().enumerate() {
            // A constructor has several symbols, and the two lists then differ.
            let name = if names.len() == symbols.len() {
                names[at].clone()
            } else {
                join_list(&names)
            };
            let body = uncompiled.add_function(format!("undefined reference to `{name}'"), false);
            let function = format!("void minejudge_missing_{at}()");
            text.extend(
                format!("\n{function} asm(\"{symbol}\");\n{function} {{ {body} }}\n").bytes(),
            );
        }
        plan.files
            .insert(source.clone(), BuildFileContents::Bytes(text));
        true
    }
}

pub fn run(
    whole: &PreparedBuild,
    builder: BuildContext,
) -> Result<Compiled<(Program, Digest)>, Fault> {
    let (mut plan, suite) = (
        whole.plan.clone(),
        whole.plan.suite.clone().unwrap_or_default(),
    );
    let framework = suite
        .framework_object
        .as_ref()
        .map(|object| add_framework(builder, object, &mut plan));
    let _framework = framework.transpose()?;
    let (mut uncompiled, mut original_errors) = (UncompiledTests::default(), None);
    let mut missing = MissingFunctions::default();
    for _ in 0..MAX_ATTEMPTS {
        let (build, built) = attempt(builder, &plan, &suite)?;
        let errors = match built {
            Err(CompileErrorVerdict(errors)) => errors,
            Ok(program) => {
                whole.share_header_list(&build, builder);
                let uncompiled_tests = Arc::new(uncompiled);
                return Ok(Ok((
                    Program {
                        uncompiled_tests,
                        ..program
                    },
                    whole.last_known_key(builder),
                )));
            }
        };
        let can_go_on = remove_failed_tests(&errors, &mut plan, &mut uncompiled)
            || missing.define(&errors, &mut plan, &mut uncompiled);
        original_errors.get_or_insert(errors);
        let mut sources = suite.test_sources.iter();
        let has_no_test_left = suite.has_all_tests
            && sources.all(|(staged, file)| {
                uncompiled.files.contains_key(file) || !plan.placeholders.sources.contains(staged)
            });
        if !can_go_on || has_no_test_left {
            break;
        }
    }
    Ok(Err(whole.explained(&first_errors(
        &original_errors.unwrap_or_default(),
    ))))
}
