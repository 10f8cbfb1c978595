//! Builds a program together with a test suite. If some tests do not compile with the program, it
//! is built again without them.

use super::build::PreparedBuild;
use super::builder::BuildContext;
use super::compile::first_errors;
use super::launch::{LaunchMethod, Program};
use super::plan::{
    BuildFileContents, BuildPlan, CompileErrorVerdict, Compiled, SuiteBuild, TOOLS_FOLDER,
    UncompiledTests,
};
use super::resolve::{missing_framework, remove_failed_tests};
use crate::files::{Blob, Digest};
use crate::model::Fault;
use std::sync::Arc;

/// Removing one test can uncover errors in others, so several attempts may be needed.
const MAX_ATTEMPTS: usize = 8;

/// With these flags the linker accepts a function that has no definition, and a call of it crashes.
const LENIENT_LINKER: &[&str] = match cfg!(target_os = "macos") {
    true => &["-Wl,-undefined,dynamic_lookup"],
    false => &["-no-pie", "-Wl,--unresolved-symbols=ignore-all"],
};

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

/// Lets the next attempt link a program that lacks some functions. Returns false if `errors` are not
/// about such functions, or if that has been tried.
fn allow_undefined_functions(
    errors: &str,
    plan: &mut BuildPlan,
    uncompiled: &mut UncompiledTests,
) -> bool {
    let is_undefined =
        |line: &&str| line.contains("undefined reference") || line.contains("Undefined symbols");
    let lines = Vec::from_iter(errors.lines().filter(is_undefined));
    if lines.is_empty() || uncompiled.link_errors.is_some() || errors.contains("to `main'") {
        return false;
    }
    uncompiled.link_errors = Some(first_errors(&lines.join("\n")));
    match plan.script {
        Some(_) => plan
            .config
            .env
            .get_or_insert_default()
            .push(format!("LDFLAGS={}", LENIENT_LINKER.join(" "))),
        None => plan
            .flags
            .extend(LENIENT_LINKER.iter().map(|&flag| flag.into())),
    }
    true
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
            || allow_undefined_functions(&errors, &mut plan, &mut uncompiled);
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
