//! Makes a program write its output at once, so that a crash or a kill loses none of it.

use super::build::Build;
use super::builder::Builder;
use super::launch::Program;
use crate::files::Blob;
use crate::language::CommandLine;
use crate::problem::{
    LanguageChoice, ProblemMatch, ProblemSpec, ProgramRole, SourceFile, SourceLayout, Sources,
};

/// Loaded ahead of the program. `unitbuf` outlasts `sync_with_stdio(false)`.
const LIBRARY: &str = r#"
#include <stdio.h>
#ifdef __cplusplus
#include <iostream>
static struct Unbuffered { Unbuffered() { std::cout << std::unitbuf; } } unbuffered;
#endif
__attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, 0, _IONBF, 0); }
"#;

/// The library, built by the compiler that built `program`.
fn library(program: &Program, builder: Builder, spec: &ProblemSpec) -> Option<Program> {
    let mut row = spec.languages.row(&program.language)?.clone();
    let name = format!("unbuffered.{}", row.extensions().next()?);
    row.flags = Some(CommandLine(vec!["-shared".into(), "-fPIC".into()]));
    let mut plain = ProblemSpec::new(String::new());
    plain.languages.extend(program.language.clone(), row);
    let file = SourceFile {
        blob: Blob::inline(LIBRARY, name.as_ref()),
        claim: ProblemMatch::Unnamed,
        name,
    };
    let sources = Sources {
        language: LanguageChoice::Forced(program.language.clone()),
        ..Sources::new(
            String::new(),
            ProgramRole::Jury,
            SourceLayout::File,
            vec![file],
        )
    };
    let build = Build::new(builder, &sources, &plain).ok()?.ok()?;
    Some(build.run(builder).ok()?.ok()?.0)
}

/// `None` where the runtime holds nothing back, or nothing can be done about it.
pub fn unbuffered(program: &Program, builder: Builder, spec: &ProblemSpec) -> Option<Program> {
    let row = spec.languages.row(&program.language)?;
    if program.is_shell() {
        None
    } else if row.is_c_or_cpp() {
        program.preloading(library(program, builder, spec)?)
    } else {
        Some(program.with_variable(row.description().unbuffered_variable?.into()))
    }
}
