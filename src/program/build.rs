//! Builds sources into a program: a solution, one of the jury's programs, or a build for diagnosis.

use super::builder::BuildContext;
use super::compile::{CanaryCachePolicy, Compiler};
use super::launch::{LaunchMethod, Program};
use super::plan::{
    BuildFileContents, BuildPlan, CompileErrorVerdict, Compiled, NO_UNINITIALISED_FILE,
};
use super::prepared_build::PreparedBuild;
use super::resolve::resolve;
use super::sanitizers::{self, LEAK_DETECTOR_HEADER};
use super::suite_build;
use crate::files::{Blob, Digest};
use crate::language::{Language, LanguageConfig};
use crate::model::Fault;
use crate::problem::{
    JuryProgram, JuryRole, LanguageChoice, PathProblemMatch, ProblemSpec, ProgramRole,
    ProgramSources, SourceFile, SourceLayout,
};
use std::borrow::Cow;

/// Takes the original name and the content of a file, and returns new content if that file changes.
pub type SourceEditor<'a> = &'a dyn Fn(&str, &[u8]) -> Option<Vec<u8>>;

/// How a build that tests an explanation differs from the ordinary build.
#[derive(Clone, Copy)]
pub struct DiagnosticChanges<'a> {
    /// The flags that are added to the compile command.
    pub flags: &'a [&'a str],
    pub edit: Option<SourceEditor<'a>>,
}

impl PreparedBuild {
    pub fn new(
        builder: BuildContext,
        sources: &ProgramSources,
        spec: &ProblemSpec,
    ) -> Result<Compiled<Self>, Fault> {
        let plan = match resolve(sources, spec)? {
            Ok(plan) => plan,
            Err(error) => return Ok(Err(error)),
        };
        if plan.options.find_leaks && lacks_leak_detector(builder, &plan.language, spec)? {
            let mut spec = spec.clone();
            spec.build.find_leaks = false;
            let mut build = Self::new(builder, sources, &spec)?;
            if let Ok(build) = &mut build {
                build.plan.source_info.notes.push(format!(
                    "memory leaks are not checked, because this system has no <{LEAK_DETECTOR_HEADER}>"
                ));
            }
            return Ok(build);
        }
        Self::of_plan(builder.for_role(sources.role), plan).map(Ok)
    }

    /// Builds a source that minejudge supplies, with these settings for its language.
    pub(super) fn build_own_source(
        builder: BuildContext,
        language: &Language,
        config: LanguageConfig,
        text: &str,
    ) -> Result<Compiled<Program>, Fault> {
        let mut spec = ProblemSpec::new(String::new());
        spec.languages.extend(language.clone(), config);
        let file = SourceFile {
            name: "main".into(),
            blob: Blob::inline(text, "main".as_ref()),
            problem_match: PathProblemMatch::Unnamed,
        };
        let (role, layout) = (ProgramRole::Jury, SourceLayout::File);
        let mut sources = ProgramSources::new(String::new(), role, layout, vec![file]);
        sources.language = LanguageChoice::Forced(language.clone());
        match Self::new(builder, &sources, &spec)? {
            Ok(build) => Ok(build.run(builder)?.map(|(program, _)| program)),
            Err(error) => Ok(Err(error)),
        }
    }

    /// Builds the same sources with the sanitizers, to find out why they fail. Returns `None` if
    /// that build is not possible.
    pub fn for_diagnosis(
        builder: BuildContext,
        sources: &ProgramSources,
        spec: &ProblemSpec,
    ) -> Option<Program> {
        let mut spec = spec.clone();
        (spec.build.sanitize, spec.build.find_leaks) = (true, false);
        let mut plan = resolve(sources, &spec).ok()?.ok()?;
        let mut cases = spec.cases.iter();
        let has_shell = cases.any(|case| case.invocation.shell.is_some());
        sanitizers::tune_for_diagnosis(&mut plan, has_shell);
        if let Some(flags) = &mut plan.config.sanitize
            && !builder.state.cache.is_enabled()
        {
            // `--plain` uses the default linker here too.
            flags.0.retain(|flag| flag != "-fuse-ld=gold");
        }
        let program = Self::run_if_supported(builder.for_role(sources.role), plan)?;
        program.sanitized.then_some(program)
    }

    /// Builds the same sources with `changes` and without the sanitizers, to find out why they fail.
    /// The program keeps the compiler's warnings. Returns `None` if that build is not possible.
    pub fn with_diagnostic_changes(
        builder: BuildContext,
        sources: &ProgramSources,
        spec: &ProblemSpec,
        changes: DiagnosticChanges,
    ) -> Option<Program> {
        let mut spec = Cow::Borrowed(spec);
        if spec.build.sanitize {
            spec.to_mut().build.sanitize = false;
        }
        let mut plan = resolve(sources, &spec).ok()?.ok()?;
        if plan.script.is_some() {
            return None;
        }
        let flags = changes.flags.iter().map(|&flag| flag.to_owned());
        plan.config.compile.as_mut()?.0.extend(flags.clone());
        plan.source_info.added_flags.extend(flags);
        for (staged, file) in &mut plan.files {
            let name = plan.source_info.original_names.of(staged);
            if let Some(edited) = changes.edit.and_then(|edit| edit(name, file.bytes())) {
                *file = BuildFileContents::Bytes(edited);
            }
        }
        plan.is_for_diagnosis = true;
        Self::run_if_supported(builder.for_role(sources.role), plan)
    }

    /// Builds a plan whose flags this machine's compiler may not support. A trivial program is
    /// compiled first, because that fails faster than the full build.
    fn run_if_supported(builder: BuildContext, plan: BuildPlan) -> Option<Program> {
        let build = Self::of_plan(builder, plan).ok()?;
        let compiler = Compiler::of(builder, &build.plan, &build.toolchain)?;
        compiler.require_working(CanaryCachePolicy::Cached).ok()?;
        Some(build.run(builder).ok()?.ok()?.0)
    }

    /// Builds the program, and returns it with the digest of all inputs of the build. The build
    /// directory is removed when the last clone of the program is dropped.
    pub fn run(&self, builder: BuildContext) -> Result<Compiled<(Program, Digest)>, Fault> {
        let isolation = self.isolation;
        let builder = BuildContext {
            isolation,
            ..builder
        };
        match self.plan.suite {
            Some(_) => suite_build::run(self, builder),
            None => self.run_once(builder, |errors| self.explained(errors)),
        }
    }
}

impl Program {
    /// Returns whether the compiler looked for uninitialised variables while it built this program,
    /// and found none.
    pub fn has_no_uninitialised_warning(&self) -> bool {
        matches!(&self.launch, LaunchMethod::Built(built)
            if built.workspace.path().join(NO_UNINITIALISED_FILE).exists())
    }
}

/// Returns whether the language's compiler lacks the header that the leak detector needs.
fn lacks_leak_detector(
    builder: BuildContext,
    language: &Language,
    spec: &ProblemSpec,
) -> Result<bool, Fault> {
    let config = spec.languages.config(language).cloned().unwrap_or_default();
    let text = format!("#include <{LEAK_DETECTOR_HEADER}>\nint main(void) {{ return 0; }}\n");
    let built = PreparedBuild::build_own_source(builder, language, config, &text)?;
    Ok(built.is_err_and(|CompileErrorVerdict(errors)| errors.contains(LEAK_DETECTOR_HEADER)))
}

/// Builds a program that belongs to the problem, such as a checker. A failure is returned as a
/// [`Fault`], and never becomes a contestant's verdict.
pub fn build_problem_program(
    builder: BuildContext,
    what: &str,
    sources: &ProgramSources,
    spec: &ProblemSpec,
) -> Result<(Program, Digest), Fault> {
    let built = PreparedBuild::new(builder, sources, spec).and_then(|build| match build {
        Ok(build) => build.run(builder),
        Err(error) => Ok(Err(error)),
    });
    let name = &sources.name;
    let unusable = |why| format!("the {what} {name} cannot be used: {why}");
    built
        .map_err(|fault| fault.in_jury_program().reworded(unusable))?
        .map_err(|CompileErrorVerdict(errors)| {
            Fault::Problem(format!("the {what} {name} does not compile:\n{errors}"))
        })
}

/// Builds the problem's reference, validator or generator.
pub fn build_jury_program(
    builder: BuildContext,
    role: JuryRole,
    program: &JuryProgram,
    spec: &ProblemSpec,
) -> Result<Program, Fault> {
    let sources = match (program, role) {
        (JuryProgram::Builtin(builtin), _) => return Ok(Program::builtin(builtin.name(), role)),
        (JuryProgram::Program(path), JuryRole::Reference) => path.list(ProgramRole::Reference),
        (JuryProgram::Program(path), _) => path.list(ProgramRole::Jury),
    };
    let sources = sources.map_err(Fault::in_jury_program)?;
    Ok(build_problem_program(builder, role.name(), &sources, spec)?.0)
}
