//! From sources to a program in a workspace of its own, by way of the cache.

use super::builder::Builder;
use super::bundle::{pack, unpack};
use super::cache::Cache;
use super::compile::{Compiler, Extra, Rejection};
use super::launch::{Built, Launch, Program};
use super::plan::{BuildPlan, CompileError, Compiled};
use super::precompiled::precompiled_header;
use super::resolve::resolve;
use super::toolchain::Toolchain;
use crate::files::Digest;
use crate::model::Fault;
use crate::problem::{Role, Sources, Spec, Tool};
use crate::reference::Builtin;
use crate::sandbox::Lease;
use std::io::{self, Seek};
use std::path::Path;
use std::sync::Arc;

/// Leaks are no fault in a contest, and looking for them needs ptrace.
const SANITIZER_OPTIONS: [&str; 2] = [
    "ASAN_OPTIONS=detect_leaks=0:quarantine_size_mb=32:print_legend=0:color=never",
    "UBSAN_OPTIONS=print_stacktrace=1:color=never",
];

/// A plan with the tools that will carry it out. Nothing is on disk yet.
pub struct Build {
    pub plan: BuildPlan,
    /// The digest of all that decides what is built.
    pub key: Digest,
    toolchain: Arc<Toolchain>,
}

impl Build {
    pub fn new(builder: Builder, sources: &Sources, spec: &Spec) -> Result<Compiled<Self>, Fault> {
        let plan = match resolve(sources, spec)? {
            Ok(plan) => plan,
            Err(error) => return Ok(Err(error)),
        };
        let toolchain = builder.toolchain_for(&plan)?;
        Ok(Ok(Self {
            key: Cache::key(&(&plan, toolchain.identity(), builder.isolation)),
            plan,
            toolchain: Arc::new(toolchain),
        }))
    }

    /// The workspace goes when the last copy of the program does.
    pub fn run(&self, builder: Builder) -> Result<Compiled<Program>, Fault> {
        let (plan, about) = (&self.plan, &self.plan.about);
        let workspace = builder.runner.sandbox.folder()?;
        plan.write_files(workspace.path())?;
        if let Some(compiler) = Compiler::of(builder, plan, &self.toolchain) {
            // Equal programs wait for one compilation, and then find it in the cache.
            let compile = || self.compile_into(&compiler, workspace.path());
            if let Err(CompileError(errors)) = builder.state.builds.in_turn(self.key, compile)? {
                let hints = about.compile_hints.iter();
                let hints: String = hints.map(|hint| format!("\nhint: {hint}")).collect();
                return Ok(Err(CompileError(about.names.restore(&errors) + &hints)));
            }
        }
        // The compiler's own errors are more use than ours, so this is reported after them.
        if plan.row.uses("{class}") && plan.placeholders.class.is_none() {
            return Ok(Err(CompileError("no class has a `main` method".into())));
        }
        let mut access = builder.access(&plan.row, &self.toolchain);
        access.allow(workspace.path());
        let mut env = plan.row.env.clone().unwrap_or_default();
        if plan.options.sanitize {
            env.extend(SANITIZER_OPTIONS.map(String::from));
        }
        Ok(Ok(Program {
            language: plan.language.clone(),
            isolation: builder.isolation,
            allowance: plan.row.allowance.unwrap_or_default(),
            sanitized: plan.options.sanitize,
            fixed_input: about.fixed_input.clone(),
            launch: Launch::Built(Arc::new(Built {
                workspace,
                run: plan.row.run.clone().unwrap_or_default(),
                placeholders: plan.placeholders.clone(),
                work_files: plan.work_files.clone(),
                toolchain: self.toolchain.clone(),
                env,
                access,
                names: about.names.clone(),
            })),
        }))
    }

    fn compile_into(&self, compiler: &Compiler, workspace: &Path) -> Result<Compiled<()>, Fault> {
        let cache = &compiler.builder.state.cache;
        let [built, rejected] = ["build", "errors"].map(|kind| format!("{}.{kind}", self.key));
        // A damaged entry fails its checksums, and is built again.
        if (cache.read(&built)).is_some_and(|entry| unpack(entry, workspace).is_ok()) {
            return Ok(Ok(()));
        }
        if let Some(Ok(errors)) = cache.read(&rejected).map(serde_json::from_reader) {
            return Ok(Err(CompileError(errors)));
        }
        match self.attempts(compiler)? {
            Ok(lease) => {
                let scratch = compiler.builder.runner.sandbox.scratch();
                let mut entry = pack(lease.work_folder(), &self.plan, scratch)?;
                entry.rewind()?;
                cache.store(&built, |out| io::copy(&mut entry, out).map(drop));
                Ok(Ok(unpack(entry, workspace)?))
            }
            Err(Rejection { message, is_final }) => {
                compiler.require_working()?;
                // A missing header may be installed later, which changes no key.
                if is_final && !message.contains("No such file") {
                    cache.store(&rejected, |out| Ok(serde_json::to_writer(out, &message)?));
                }
                Ok(Err(CompileError(message)))
            }
        }
    }

    /// Tries each dialect on the program's own sources, and then with the spare ones.
    fn attempts<'a>(&self, compiler: &Compiler<'a>) -> Result<Result<Lease<'a>, Rejection>, Fault> {
        let plan = &self.plan;
        let first = precompiled_header(compiler).unwrap_or_default();
        let mut best = match compiler.compile(&plan.placeholders, &first)? {
            Err(rejection) if rejection.is_final => rejection,
            settled => return Ok(settled),
        };
        let mut with_spare = plan.placeholders.clone();
        with_spare.sources.extend_from_slice(&plan.spare);
        let retry = plan.row.retry.iter().map(|flags| Extra::flags(&flags.0));
        let mut others: Vec<_> = retry.clone().map(|e| (&plan.placeholders, e)).collect();
        if !plan.spare.is_empty() {
            let dialects = [Extra::default()].into_iter().chain(retry);
            others.extend(dialects.map(|extra| (&with_spare, extra)));
        }
        // The attempt with the fewest errors is likeliest to be what the author meant.
        let errors = |rejection: &Rejection| rejection.message.matches("error").count();
        for (placeholders, extra) in others {
            match compiler.compile(placeholders, &extra)? {
                Ok(lease) => return Ok(Ok(lease)),
                Err(other) if other.is_final && errors(&other) < errors(&best) => best = other,
                Err(_) => {}
            }
        }
        Ok(Err(best))
    }
}

/// Builds one of the problem's own programs, whose failure is never a contestant's.
pub fn build_own(
    builder: Builder,
    what: &str,
    sources: &Sources,
    spec: &Spec,
) -> Result<(Program, Digest), Fault> {
    let built = Build::new(builder, sources, spec).and_then(|build| match build {
        Ok(build) => Ok(build.run(builder)?.map(|program| (program, build.key))),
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

/// A validator or a generator. A built-in one runs in this process.
pub enum BuiltTool {
    Builtin(Builtin),
    Program(Program),
}

impl BuiltTool {
    pub fn new(builder: Builder, what: &str, tool: &Tool, spec: &Spec) -> Result<Self, Fault> {
        Ok(match tool {
            Tool::Builtin(builtin) => Self::Builtin(*builtin),
            Tool::Program(program) => {
                let sources = program.list(Role::Jury).map_err(Fault::in_own_program)?;
                Self::Program(build_own(builder, what, &sources, spec)?.0)
            }
        })
    }
}
