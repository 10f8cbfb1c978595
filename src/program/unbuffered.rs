//! Makes a program write its output at once, so that a crash or a kill loses none of it.

use super::build::PreparedBuild;
use super::builder::BuildContext;
use super::launch::Program;
use crate::files::Blob;
use crate::language::CommandLine;
use crate::problem::{
    LanguageChoice, PathProblemMatch, ProblemSpec, ProgramRole, ProgramSources, SourceFile,
    SourceLayout,
};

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
    let name = format!("unbuffered.{}", config.extensions().next()?);
    config.flags = Some(CommandLine(vec!["-shared".into(), "-fPIC".into()]));
    let mut plain = ProblemSpec::new(String::new());
    plain.languages.extend(program.language.clone(), config);
    let file = SourceFile {
        blob: Blob::inline(LIBRARY, name.as_ref()),
        problem_match: PathProblemMatch::Unnamed,
        name,
    };
    let (role, layout) = (ProgramRole::Jury, SourceLayout::File);
    let mut sources = ProgramSources::new(String::new(), role, layout, vec![file]);
    sources.language = LanguageChoice::Forced(program.language.clone());
    let build = PreparedBuild::new(builder, &sources, &plain).ok()?.ok()?;
    Some(build.run(builder).ok()?.ok()?.0)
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
