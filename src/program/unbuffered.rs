//! Makes a program write its output at once, so that a crash or a kill loses none of it.

use super::builder::BuildContext;
use super::launch::Program;
use super::prepared_build::PreparedBuild;
use crate::language::CommandLine;
use crate::problem::ProblemSpec;

/// The source of a library that is preloaded into the program to turn off output buffering.
/// `unitbuf` stays in effect after `sync_with_stdio(false)`.
const LIBRARY: &str = r#"
#include <stdio.h>
#ifdef __cplusplus
#include <iostream>
static struct Unbuffered { Unbuffered() { std::cout << std::unitbuf; } } unbuffered;
#endif
__attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, 0, _IONBF, 0); }
"#;

/// Builds the library with the compiler that built `program`.
fn library(program: &Program, builder: BuildContext, spec: &ProblemSpec) -> Option<Program> {
    let mut config = spec.languages.config(&program.language)?.clone();
    config.flags = Some(CommandLine(vec!["-shared".into(), "-fPIC".into()]));
    PreparedBuild::build_own_source(builder, &program.language, config, LIBRARY)
        .ok()?
        .ok()
}

/// Returns `program` with output buffering turned off. Returns `None` if the runtime does not
/// buffer output, or if its buffering cannot be turned off.
pub fn unbuffered(program: &Program, builder: BuildContext, spec: &ProblemSpec) -> Option<Program> {
    let config = spec.languages.config(&program.language)?;
    if program.is_shell() {
        None
    } else if config.is_c_or_cpp() {
        program.preloading(library(program, builder, spec)?)
    } else {
        Some(program.with_variable(config.description().unbuffered_variable?.into()))
    }
}
