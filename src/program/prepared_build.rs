//! Compiles one build plan in a directory of its own, or takes its result from the cache.

use super::builder::BuildContext;
use super::bundle::{pack, unpack};
use super::command::run_variables;
use super::compile::{CompileFailureKind, Compiler, FailedCompileAttempt};
use super::error_origin::{self, CompileErrorOrigin};
use super::external_files::{IncludedHeaders, unique_key};
use super::launch::{BuiltProgram, LaunchMethod, Program};
use super::plan::{
    BuildPlan, BuildReuse, CompileErrorVerdict, Compiled, ScriptKind, WARNINGS_FILE,
};
use super::resolve::compilers_in;
use super::retries::{MACHINE_FAILURE, compile_with_retries};
use super::sanitizers::{self};
use super::toolchain::Toolchain;
use super::warm_javac;
use crate::cache::DiskCache;
use crate::files::{Digest, FileStamp, files_under, is_native_code};
use crate::model::{Fault, join_list};
use crate::sandbox::Isolation;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;
use std::sync::Arc;
use tempfile::SpooledTempFile;

/// A build that is ready to start: a [`BuildPlan`] and the toolchain that will compile it. No file
/// is written yet.
pub struct PreparedBuild {
    pub plan: BuildPlan,
    pub isolation: Isolation,
    /// The digest of everything that affects the build's result, except the headers that the
    /// compiler reads.
    key: Digest,
    pub(super) toolchain: Arc<Toolchain>,
}

impl PreparedBuild {
    pub(super) fn of_plan(builder: BuildContext, plan: BuildPlan) -> Result<Self, Fault> {
        let toolchain = builder.toolchain_for(&plan)?;
        // A framework that is upgraded may give its tests other names.
        let packages = plan
            .suite
            .is_some()
            .then(|| toolchain.python_package_stamps());
        let external = (builder.external_files_key(&plan.config), packages);
        Ok(Self {
            key: DiskCache::key(&(&plan, toolchain.identity(), builder.isolation, external)),
            plan,
            isolation: builder.isolation,
            toolchain: Arc::new(toolchain),
        })
    }

    /// Builds the plan as it is. `explain` turns the compiler's errors into the verdict's message.
    pub(super) fn run_once(
        &self,
        builder: BuildContext,
        explain: impl FnOnce(&str) -> CompileErrorVerdict,
    ) -> Result<Compiled<(Program, Digest)>, Fault> {
        let (plan, info) = (&self.plan, &self.plan.source_info);
        let workspace = builder.runner.sandbox.folder()?;
        plan.write_files(workspace.path())?;
        let mut key = IncludedHeaders::default().key(self.key);
        if let Some(compiler) = Compiler::of(builder, plan, &self.toolchain) {
            // Identical programs are compiled only once. The other builds wait for this lock, and
            // then find the result in the cache.
            let compile = || self.compile_into(&compiler, workspace.path());
            key = match builder.state.builds.with_lock(self.key, compile)? {
                Ok(key) => key,
                Err(CompileErrorVerdict(errors)) => return Ok(Err(explain(&errors))),
            };
        }
        // The compiler's own errors are more useful than ours, so this is checked after compiling.
        if plan.config.uses("{class}") && plan.placeholders.class.is_none() {
            return Ok(Err(CompileErrorVerdict(
                "no class has a `main` method".into(),
            )));
        }
        if self.is_library(workspace.path()) {
            let what = "the source builds a library, and not a program";
            return Ok(Err(CompileErrorVerdict(what.into())));
        }
        for name in &plan.hidden_sources {
            fs::remove_file(workspace.path().join(name))?;
        }
        let warnings = fs::read_to_string(workspace.path().join(WARNINGS_FILE)).ok();
        let warnings = warnings.filter(|_| info.sandbox_hints.is_some() || plan.is_for_diagnosis);
        let made = match self.made_by_project(workspace.path())? {
            Ok(made) => made,
            Err(error) => return Ok(Err(error)),
        };
        let mut access = builder.access(&plan.config, &self.toolchain);
        access.allow(workspace.path());
        let mut env = run_variables(&plan.config);
        if plan.options.sanitize {
            env.extend(sanitizers::environment(plan));
        }
        let program = Program {
            language: plan.language.clone(),
            isolation: builder.isolation,
            allowance: plan.config.allowance.unwrap_or_default(),
            sanitized: plan.options.sanitize,
            fixed_input: info.fixed_input.clone(),
            inventory: info.inventory.clone(),
            void_main: info.void_main.clone(),
            sources: info.source_texts.clone(),
            warnings: warnings.map(|text| {
                format!(
                    "the compiler warns:\n{}",
                    info.original_names.restore(&text)
                )
            }),
            sandbox_hints: info.sandbox_hints.clone(),
            variables: Vec::new(),
            preloaded: None,
            uncompiled_tests: Arc::default(),
            launch: LaunchMethod::Built(Arc::new(BuiltProgram {
                workspace,
                run: plan.config.run.clone().unwrap_or_default(),
                placeholders: plan.placeholders.clone(),
                work_files: plan.work_files.clone(),
                made,
                toolchain: self.toolchain.clone(),
                env,
                access,
                names: info.original_names.clone(),
            })),
        };
        Ok(Ok((program, key)))
    }

    /// Returns the cache for this build's own result.
    fn cache<'a>(&self, builder: BuildContext<'a>) -> &'a DiskCache {
        static NO_CACHE: DiskCache = DiskCache::disabled();
        match self.plan.reuse {
            BuildReuse::Cached => &builder.state.cache,
            BuildReuse::Once | BuildReuse::OnceWithoutRetries => &NO_CACHE,
        }
    }

    /// Returns the program's cache key, assuming that the program includes the same headers as in
    /// its last build.
    pub fn last_known_key(&self, builder: BuildContext) -> Digest {
        let listed = builder
            .state
            .cache
            .read_json(&format!("{}.headers", self.key));
        IncludedHeaders(listed.unwrap_or_default()).key(self.key)
    }

    /// Records that this build depends on the headers that `other` has read.
    pub(super) fn share_header_list(&self, other: &Self, builder: BuildContext) {
        let cache = self.cache(builder);
        if let Some(mut list) = cache
            .read(&format!("{}.headers", other.key))
            .filter(|_| other.key != self.key)
        {
            cache.store_without_sync(&format!("{}.headers", self.key), |out| {
                io::copy(&mut list, out).map(drop)
            });
        }
    }

    /// Fills `workspace` from the cache or by compiling, and returns the key of what was built.
    fn compile_into(
        &self,
        compiler: &Compiler,
        workspace: &Path,
    ) -> Result<Compiled<Digest>, Fault> {
        let (builder, cache) = (compiler.builder, self.cache(compiler.builder));
        let key = self.last_known_key(builder);
        // A damaged cache entry fails its checksum test, and the program is then compiled again.
        let entry = cache.read(&format!("{key}.build"));
        if entry.is_some_and(|entry| unpack(entry, workspace).is_ok()) {
            tracing::debug!(%key, "build cache hit");
            return Ok(Ok(key));
        }
        if let Some(errors) = cache.read_json(&format!("{key}.errors")) {
            tracing::debug!(%key, "build cache hit, with a compile error");
            return Ok(Err(CompileErrorVerdict(errors)));
        }
        tracing::debug!(%key, language = %self.plan.language, "build cache miss");
        let keep = |key: Digest, mut bundle: SpooledTempFile| {
            bundle.rewind()?;
            cache.store_without_sync(&format!("{key}.build"), |out| {
                io::copy(&mut bundle, out).map(drop)
            });
            unpack(bundle, workspace)?;
            Ok(Ok(key))
        };
        if let Some(bundle) = warm_javac::compile(compiler) {
            return keep(key, bundle);
        }
        let begun = FileStamp::of(workspace);
        let blame =
            |outcome: &Result<_, Fault>| outcome.as_ref().err().and_then(Fault::fault_source);
        let outcome = builder
            .runner
            .retry_transient(|| compile_with_retries(compiler), blame)?;
        let headers = compiler.headers.take();
        let mut key = headers.key(self.key);
        if headers.changed_since(begun) {
            key = unique_key();
        } else if !headers.0.is_empty() {
            let list = |out: &mut dyn io::Write| Ok(serde_json::to_writer(out, &headers.0)?);
            cache.store_without_sync(&format!("{}.headers", self.key), list);
        }
        let FailedCompileAttempt {
            message,
            printed,
            cause,
        } = match outcome {
            Ok(lease) => {
                let scratch = builder.runner.sandbox.scratch();
                return keep(key, pack(lease.work_folder(), &self.plan, scratch)?);
            }
            Err(failure) => failure,
        };
        if cause == MACHINE_FAILURE {
            let what = format!("the compiler could not work:\n{message}");
            return Err(Fault::Machine(what));
        }
        if self.plan.options.sanitize && sanitizers::is_runtime_error(&printed) {
            return Err(Fault::Toolchain(format!(
                "the code that minejudge adds for the sanitizers does not compile; a flag, a macro \
                 or a header of the same name may be in its way:\n{message}"
            )));
        }
        // The student is not to blame if the Makefile's compiler is not installed.
        if let Some(ScriptKind::Make(_)) = self.plan.script {
            let commands = printed.lines().filter_map(missing_command);
            for compiler in commands.flat_map(compilers_in) {
                builder.executable(compiler)?;
            }
        }
        // An error about a missing header is not cached. The header may be installed or made
        // readable later, and that would not change the cache key.
        let markers = ["No such file", "file not found", "Permission denied"];
        let lacks_file = markers.iter().any(|marker| message.contains(marker));
        if cause == CompileFailureKind::Error(CompileErrorOrigin::Source) && !lacks_file {
            let errors = |out: &mut dyn io::Write| Ok(serde_json::to_writer(out, &message)?);
            cache.store_without_sync(&format!("{key}.errors"), errors);
        }
        Ok(Err(CompileErrorVerdict(message)))
    }

    /// Returns the names of the files that `make` created. The list is empty for other builds.
    fn made_by_project(&self, workspace: &Path) -> io::Result<Compiled<Vec<String>>> {
        let Some(ScriptKind::Make(tools)) = &self.plan.script else {
            return Ok(Ok(Vec::new()));
        };
        let tool = &tools[0];
        let names = files_under(workspace)?.into_iter().map(|file| file.name);
        let made: Vec<String> = names
            .filter(|name| !self.plan.files.contains_key(name))
            .collect();
        let Some(program) = self.run_program().strip_prefix("{dir}/") else {
            return Ok(Ok(made));
        };
        let path = workspace.join(program);
        let start = magic_number(&path).unwrap_or_default();
        let error = if !path.is_file() {
            let instead = match join_list(made.iter().filter(|name| !name.ends_with(".o"))) {
                others if others.is_empty() => others,
                others => format!("; it made {others}"),
            };
            format!("`{tool}` did not make {program}, which is the program to run{instead}")
        } else if !is_native_code(&start) && !start.starts_with(b"#!") {
            format!("{program} is neither an executable nor a script that starts with #!")
        } else {
            return Ok(Ok(made));
        };
        Ok(Err(CompileErrorVerdict(error)))
    }

    /// Returns the first word of the run command.
    fn run_program(&self) -> &str {
        let words = self.plan.config.run.iter().flat_map(|run| &run.0);
        words.map(String::as_str).next().unwrap_or_default()
    }

    /// Returns whether the result is a library, which compiles without errors but cannot be run.
    fn is_library(&self, workspace: &Path) -> bool {
        let binary = workspace.join(&self.plan.placeholders.binary);
        self.run_program() == "{binary}" && magic_number(&binary) == Some(*b"!<ar")
    }

    /// Returns the compiler's errors with the original file names restored, and with any hints
    /// added.
    pub(super) fn explained(&self, errors: &str) -> CompileErrorVerdict {
        let info = &self.plan.source_info;
        let denied = info
            .sandbox_hints
            .iter()
            .flat_map(|own| own.for_build(errors));
        let hints = info.compile_hints.iter().cloned().chain(denied);
        let hints = hints.chain(error_origin::toolchain_hint(errors));
        let hints: String = hints.map(|hint| format!("\nhint: {hint}")).collect();
        let missing = info.inventory.as_ref().and_then(|own| own.explain(errors));
        let lead = missing.map(|line| line + "\n").unwrap_or_default();
        CompileErrorVerdict(lead + &info.original_names.restore(errors) + &hints)
    }
}

/// Returns the command that this line from `make` or a shell says was not found.
fn missing_command(line: &str) -> Option<&str> {
    let mut parts = line.rsplit(": ");
    let reason = parts.next()?.to_lowercase();
    let is_missing = reason.ends_with("not found") || reason == "no such file or directory";
    // The first part names the tool that complains. A compiler that lacks a file is not missing.
    parts
        .next()
        .filter(|_| is_missing && parts.next().is_some())
}

/// Returns the first four bytes of a file, which identify its format.
fn magic_number(path: &Path) -> Option<[u8; 4]> {
    let mut start = [0; 4];
    File::open(path).ok()?.read_exact(&mut start).ok()?;
    Some(start)
}
