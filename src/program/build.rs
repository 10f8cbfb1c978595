//! From sources to a program in a workspace of its own, by way of the cache.

use super::attempts::{MACHINE, attempts};
use super::builder::Builder;
use super::bundle::{pack, unpack};
use super::compile::{Cause, Compiler, Proof, Rejection};
use super::diagnosis::{self, Diagnosis};
use super::launch::{Built, Launch, Program};
use super::outside::{Headers, unique_key};
use super::plan::{BuildPlan, CompileError, Compiled, Script, WARNINGS};
use super::resolve::resolve;
use super::sanitizers;
use super::toolchain::Toolchain;
use super::warm_javac;
use crate::cache::Cache;
use crate::files::{Digest, Stamp, files_under, is_native_code};
use crate::model::{Fault, join_list};
use crate::problem::{JuryProgram, JuryRole, ProblemSpec, ProgramRole, Sources};
use crate::sandbox::Isolation;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;
use std::sync::Arc;
use tempfile::SpooledTempFile;

/// A plan with the tools that will carry it out. Nothing is on disk yet.
pub struct Build {
    pub plan: BuildPlan,
    pub isolation: Isolation,
    /// The digest of all that decides what is built, but for the headers that it turns out to read.
    key: Digest,
    toolchain: Arc<Toolchain>,
}

impl Build {
    pub fn new(
        builder: Builder,
        sources: &Sources,
        spec: &ProblemSpec,
    ) -> Result<Compiled<Self>, Fault> {
        match resolve(sources, spec)? {
            Ok(plan) => Self::of_plan(builder.for_role(sources.role), plan).map(Ok),
            Err(error) => Ok(Err(error)),
        }
    }

    fn of_plan(builder: Builder, plan: BuildPlan) -> Result<Self, Fault> {
        let toolchain = builder.toolchain_for(&plan)?;
        Ok(Self {
            key: Cache::key(&(
                &plan,
                toolchain.identity(),
                builder.isolation,
                builder.outside_key(&plan.row),
            )),
            plan,
            isolation: builder.isolation,
            toolchain: Arc::new(toolchain),
        })
    }

    /// The same sources under the sanitizers, to find out why they fail. Nothing if that cannot be built.
    pub fn for_diagnosis(
        builder: Builder,
        sources: &Sources,
        spec: &ProblemSpec,
    ) -> Option<Program> {
        let mut spec = spec.clone();
        (spec.build.sanitize, spec.build.find_leaks) = (true, false);
        let mut plan = resolve(sources, &spec).ok()?.ok()?;
        let has_shell = spec
            .cases
            .iter()
            .any(|case| case.invocation.shell.is_some());
        sanitizers::tune_for_diagnosis(&mut plan, has_shell);
        let builder = builder.for_role(sources.role);
        let build = Self::of_plan(builder, plan).ok()?;
        // Where their libraries are not installed, this finds out sooner than the build would.
        let compiler = Compiler::of(builder, &build.plan, &build.toolchain)?;
        compiler.require_working(Proof::Earlier).ok()?;
        let (program, _) = build.run(builder).ok()?.ok()?;
        program.sanitized.then_some(program)
    }

    /// The program with the digest of all that decided it. Its workspace goes when its last copy does.
    pub fn run(&self, builder: Builder) -> Result<Compiled<(Program, Digest)>, Fault> {
        let isolation = self.isolation;
        let builder = Builder {
            isolation,
            ..builder
        };
        let (plan, about) = (&self.plan, &self.plan.about);
        let workspace = builder.runner.sandbox.folder()?;
        plan.write_files(workspace.path())?;
        let mut key = Headers::default().key(self.key);
        if let Some(compiler) = Compiler::of(builder, plan, &self.toolchain) {
            // Equal programs wait for one compilation, and then find it in the cache.
            let compile = || self.compile_into(&compiler, workspace.path());
            key = match builder.state.builds.in_turn(self.key, compile)? {
                Ok(key) => key,
                Err(CompileError(errors)) => {
                    let obstacles = about.obstacles.iter().flat_map(|own| own.of_build(&errors));
                    let hints = about.compile_hints.iter().cloned().chain(obstacles);
                    let hints = hints.chain(diagnosis::toolchain_hint(&errors));
                    let hints: String = hints.map(|hint| format!("\nhint: {hint}")).collect();
                    let missing = about
                        .inventory
                        .as_ref()
                        .and_then(|own| own.explain(&errors));
                    let lead = missing.map(|line| line + "\n").unwrap_or_default();
                    return Ok(Err(CompileError(
                        lead + &about.names.restore(&errors) + &hints,
                    )));
                }
            };
        }
        // The compiler's own errors are more use than ours, so this is reported after them.
        if plan.row.uses("{class}") && plan.placeholders.class.is_none() {
            return Ok(Err(CompileError("no class has a `main` method".into())));
        }
        if self.made_no_program(workspace.path()) {
            return Ok(Err(CompileError(
                "the source builds a library, and not a program".into(),
            )));
        }
        for name in &plan.concealed {
            fs::remove_file(workspace.path().join(name))?;
        }
        let warnings = fs::read_to_string(workspace.path().join(WARNINGS)).ok();
        let warnings = warnings.filter(|_| about.obstacles.is_some());
        let made = match self.made_by_project(workspace.path())? {
            Ok(made) => made,
            Err(error) => return Ok(Err(error)),
        };
        let mut access = builder.access(&plan.row, &self.toolchain);
        access.allow(workspace.path());
        let mut env = plan.row.env.clone().unwrap_or_default();
        if plan.options.sanitize {
            env.extend(sanitizers::environment(plan));
        }
        let program = Program {
            language: plan.language.clone(),
            isolation: builder.isolation,
            allowance: plan.row.allowance.unwrap_or_default(),
            sanitized: plan.options.sanitize,
            fixed_input: about.fixed_input.clone(),
            inventory: about.inventory.clone(),
            void_main: about.void_main.clone(),
            sources: about.shown.clone(),
            warnings: warnings
                .map(|text| format!("the compiler warns:\n{}", about.names.restore(&text))),
            obstacles: about.obstacles.clone(),
            variables: Vec::new(),
            preloaded: None,
            launch: Launch::Built(Arc::new(Built {
                workspace,
                run: plan.row.run.clone().unwrap_or_default(),
                placeholders: plan.placeholders.clone(),
                work_files: plan.work_files.clone(),
                made,
                toolchain: self.toolchain.clone(),
                env,
                access,
                names: about.names.clone(),
            })),
        };
        Ok(Ok((program, key)))
    }

    /// The digest of all that decides how the built program behaves. Sources that differ only in
    /// comments, layout or local names can have the same.
    pub fn identity(&self, builder: Builder, program: &Program) -> Option<Digest> {
        let (plan, row) = (&self.plan, &self.plan.row);
        let Launch::Built(built) = &program.launch else {
            return None;
        };
        let is_spent = |name: &String| {
            let is_given = plan.work_files.iter().any(|(_, staged)| staged == name);
            !row.is_interpreted() && row.has_extension_of(name) && !is_given
        };
        let mut files = files_under(built.workspace.path()).ok()?;
        files.retain(|file| !is_spent(&file.name));
        let entry = row.is_interpreted().then_some(&plan.placeholders.entry);
        let start = (
            row,
            entry,
            &plan.placeholders.class,
            &plan.work_files,
            plan.options,
        );
        let machine = (
            self.toolchain.identity(),
            self.isolation,
            builder.outside_key(row),
        );
        Some(Cache::key(&(files, start, machine)))
    }

    /// The key of the program, if the headers that it read when it was last built are all it reads.
    pub fn known_key(&self, builder: Builder) -> Digest {
        let listed = builder.state.cache.read(&format!("{}.headers", self.key));
        let listed = listed.and_then(|entry| serde_json::from_reader(BufReader::new(entry)).ok());
        Headers(listed.unwrap_or_default()).key(self.key)
    }

    /// Returns the key of what was built.
    fn compile_into(
        &self,
        compiler: &Compiler,
        workspace: &Path,
    ) -> Result<Compiled<Digest>, Fault> {
        let (builder, cache) = (compiler.builder, &compiler.builder.state.cache);
        let key = self.known_key(builder);
        // A damaged entry fails its checksums, and is built again.
        if (cache.read(&format!("{key}.build")))
            .is_some_and(|entry| unpack(entry, workspace).is_ok())
        {
            return Ok(Ok(key));
        }
        if let Some(Ok(errors)) = cache
            .read(&format!("{key}.errors"))
            .map(|entry| serde_json::from_reader(BufReader::new(entry)))
        {
            return Ok(Err(CompileError(errors)));
        }
        let keep = |key: Digest, mut bundle: SpooledTempFile| {
            bundle.rewind()?;
            cache.store_quickly(&format!("{key}.build"), |out| {
                io::copy(&mut bundle, out).map(drop)
            });
            unpack(bundle, workspace)?;
            Ok(Ok(key))
        };
        if let Some(bundle) = warm_javac::compile(compiler) {
            return keep(key, bundle);
        }
        let begun = Stamp::of(workspace);
        let blame = |outcome: &Result<_, Fault>| outcome.as_ref().err().and_then(Fault::blame);
        let outcome = builder
            .runner
            .retry_transient(|| attempts(compiler), blame)?;
        let headers = compiler.headers.take();
        let mut key = headers.key(self.key);
        if headers.changed_since(begun) {
            key = unique_key();
        } else if !headers.0.is_empty() {
            let list = |out: &mut dyn io::Write| Ok(serde_json::to_writer(out, &headers.0)?);
            cache.store_quickly(&format!("{}.headers", self.key), list);
        }
        match outcome {
            Ok(lease) => {
                let scratch = builder.runner.sandbox.scratch();
                keep(key, pack(lease.work_folder(), &self.plan, scratch)?)
            }
            Err(Rejection {
                message,
                cause: MACHINE,
            }) => Err(Fault::Machine(format!(
                "the compiler could not work:\n{message}"
            ))),
            Err(Rejection { message, cause }) => {
                // A header may be installed or opened later, which changes no key.
                let lacks_file = ["No such file", "file not found", "Permission denied"]
                    .iter()
                    .any(|w| message.contains(w));
                if cause == Cause::Error(Diagnosis::Source) && !lacks_file {
                    cache.store_quickly(&format!("{key}.errors"), |out| {
                        Ok(serde_json::to_writer(out, &message)?)
                    });
                }
                Ok(Err(CompileError(message)))
            }
        }
    }

    /// The names of the files that `make` added. Nothing for any other build.
    fn made_by_project(&self, workspace: &Path) -> io::Result<Compiled<Vec<String>>> {
        if !matches!(self.plan.script, Some(Script::Make(_))) {
            return Ok(Ok(Vec::new()));
        }
        let names = files_under(workspace)?.into_iter().map(|file| file.name);
        let made: Vec<String> = names
            .filter(|name| !self.plan.files.contains_key(name))
            .collect();
        let first_word = self.plan.row.run.as_ref().and_then(|run| run.0.first());
        Ok(
            match first_word.and_then(|word| word.strip_prefix("{dir}/")) {
                Some(program) if !workspace.join(program).is_file() => {
                    let others: Vec<&String> =
                        made.iter().filter(|name| !name.ends_with(".o")).collect();
                    let instead = if others.is_empty() {
                        String::new()
                    } else {
                        format!("; it made {}", join_list(others))
                    };
                    Err(CompileError(format!(
                        "`make` did not make {program}, which is the program to run{instead}"
                    )))
                }
                Some(program) if !can_start(&workspace.join(program)) => Err(CompileError(
                    format!("{program} is neither an executable nor a script that starts with #!"),
                )),
                _ => Ok(made),
            },
        )
    }

    /// A library compiles without an error, and cannot be started.
    fn made_no_program(&self, workspace: &Path) -> bool {
        let first_word = self.plan.row.run.as_ref().and_then(|run| run.0.first());
        let mut start = [0; 4];
        let read = File::open(workspace.join(&self.plan.placeholders.binary))
            .and_then(|mut file| file.read_exact(&mut start));
        first_word.is_some_and(|word| word == "{binary}") && read.is_ok() && start == *b"!<ar"
    }
}

fn can_start(program: &Path) -> bool {
    let mut start = [0; 4];
    let read = File::open(program).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && (is_native_code(&start) || start.starts_with(b"#!"))
}

/// Builds one of the problem's own programs, whose failure is never a contestant's.
pub fn build_own(
    builder: Builder,
    what: &str,
    sources: &Sources,
    spec: &ProblemSpec,
) -> Result<(Program, Digest), Fault> {
    let built = Build::new(builder, sources, spec).and_then(|build| match build {
        Ok(build) => build.run(builder),
        Err(error) => Ok(Err(error)),
    });
    let name = &sources.name;
    let unusable = |why| format!("the {what} {name} cannot be used: {why}");
    built
        .map_err(|fault| fault.in_own_program().reworded(unusable))?
        .map_err(|CompileError(errors)| {
            Fault::Problem(format!("the {what} {name} does not compile:\n{errors}"))
        })
}

/// Builds the problem's reference, validator or generator.
pub fn build_jury_program(
    builder: Builder,
    role: JuryRole,
    program: &JuryProgram,
    spec: &ProblemSpec,
) -> Result<Program, Fault> {
    let sources = match (program, role) {
        (JuryProgram::Builtin(builtin), _) => return Ok(Program::builtin(builtin.name(), role)),
        (JuryProgram::Program(path), JuryRole::Reference) => path.list(ProgramRole::Reference),
        (JuryProgram::Program(path), _) => path.list(ProgramRole::Jury),
    };
    let sources = sources.map_err(Fault::in_own_program)?;
    Ok(build_own(builder, role.name(), &sources, spec)?.0)
}
