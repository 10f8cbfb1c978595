//! Runs the compiler once, under the limits for compiling.

use super::builder::BuildContext;
use super::bundle::unpack;
use super::command::{command_line, env_entry, environment};
use super::error_origin::{CompileErrorOrigin, error_origin};
use super::external_files::IncludedHeaders;
use super::plan::{BuildPlan, CommandPlaceholders, NO_UNINITIALISED_FILE, WARNINGS_FILE};
use super::toolchain::Toolchain;
use crate::cache::DiskCache;
use crate::files::Digest;
use crate::language::CommandLine;
use crate::model::{Bytes, Fault, Limits, Seconds, truncate};
use crate::sandbox::{
    HelperLease, OutputExcerpt, ProcessExit, ResourceLimits, SandboxJob, StderrDestination,
    StopReason, Ulimit, no_input, open_result_file, signal_name,
};
use std::cell::RefCell;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const MAX_MESSAGE_LINES: usize = 24;
const MAX_WORK_FOLDER_SIZE: Bytes = Bytes::mib(512);
/// This setting makes glibc grow the heap in large increments. Without it, GCC spends a fifth of a
/// short build on page faults.
const LARGE_PAGES: &str = "GLIBC_TUNABLES=glibc.malloc.top_pad=4194304:glibc.malloc.hugetlb=1";

/// Ends each of GCC's warnings about an uninitialised variable.
pub const UNINITIALISED_WARNING: &str = "uninitialized]";

/// The flags that one compile attempt adds to the language's compile command, and the files that
/// those flags refer to.
#[derive(Default)]
pub struct ExtraCompilerArgs {
    pub flags: Vec<String>,
    pub readable: Vec<PathBuf>,
    /// A zip file to unpack into the compiler's home directory.
    pub home: Option<File>,
    /// Whether GCC is asked to warn about uninitialised variables. If it finds none, the build gets
    /// the file [`NO_UNINITIALISED_FILE`].
    pub checks_initialisation: bool,
}

impl ExtraCompilerArgs {
    pub fn flags(flags: &[String]) -> Self {
        Self {
            flags: flags.to_vec(),
            ..Self::default()
        }
    }
}

/// One compiler run that produced no program. It is not yet a verdict, because another attempt may
/// succeed.
pub struct FailedCompileAttempt {
    /// The first lines of the compiler's output.
    pub message: String,
    /// The start and the end of the compiler's output.
    pub printed: String,
    pub cause: CompileFailureKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CompileFailureKind {
    /// The compiler reported an error itself.
    Error(CompileErrorOrigin),
    /// The compiler exceeded one of its limits.
    Limit,
}

/// Whether other jobs may run at the same time as the compiler.
#[derive(Clone, Copy)]
pub enum CompileConcurrency {
    Shared,
    Alone,
}

/// Whether the compiler must be tested again with the language's trivial `canary` program, or a
/// cached success is enough.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CanaryCachePolicy {
    Cached,
    Fresh,
}

/// The result of one compiler run. On success, the output files are in the work directory of the
/// [`HelperLease`].
pub type CompileResult<'a> = Result<Result<HelperLease<'a>, FailedCompileAttempt>, Fault>;

/// The compile command for one [`BuildPlan`]. It can be run several times with different flags.
pub struct Compiler<'a> {
    pub builder: BuildContext<'a>,
    pub plan: &'a BuildPlan,
    pub command: &'a CommandLine,
    toolchain: &'a Toolchain,
    /// The headers that the compiler has read in all attempts so far.
    pub headers: RefCell<IncludedHeaders>,
}

pub fn first_errors(text: &str) -> String {
    let lines = text.lines().take(MAX_MESSAGE_LINES + 1);
    let mut lines: Vec<String> = lines.map(|line| truncate(line, 300)).collect();
    if let Some(last) = lines.get_mut(MAX_MESSAGE_LINES) {
        *last = "[the rest is not shown]".into();
    }
    lines.join("\n")
}

/// Writes a new file, or does nothing if the path already exists. An existing path may be a
/// symbolic link that the build created.
fn create_new(path: &Path, text: &str) {
    let _ = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
}

impl<'a> Compiler<'a> {
    /// Returns the compiler for `plan`, or `None` if the language has no compile command.
    pub fn of(
        builder: BuildContext<'a>,
        plan: &'a BuildPlan,
        toolchain: &'a Toolchain,
    ) -> Option<Self> {
        let command = plan.config.compile.as_ref();
        Some(Self {
            command: command.filter(|line| !line.0.is_empty())?,
            builder,
            plan,
            toolchain,
            headers: RefCell::default(),
        })
    }

    /// Returns the digest of everything that affects a build, except the sources.
    pub fn key(&self) -> Digest {
        let (plan, tools) = (self.plan, self.toolchain.identity());
        let (isolation, external) = (
            self.builder.isolation,
            self.builder.external_files_key(&plan.config),
        );
        DiskCache::key(&(
            &plan.config,
            tools,
            plan.options.sanitize,
            isolation,
            external,
        ))
    }

    /// Returns whether this build may use a precompiled header, gold, a running `javac` or a primed
    /// home directory. Under `--plain` it may not, and its cache is disabled.
    pub fn may_use_shortcuts(&self) -> bool {
        self.builder.state.cache.is_enabled()
    }

    pub fn tool(&self) -> Option<&Path> {
        Some(&self.toolchain.0.get(self.command.0.first()?)?.path)
    }

    pub fn is_system_gcc(&self) -> bool {
        let paths = ["/usr/bin/gcc", "/usr/bin/g++"].map(Path::new);
        self.tool().is_some_and(|tool| paths.contains(&tool))
    }

    fn limits(&self) -> Limits {
        let config = &self.plan.config;
        Limits {
            time: config
                .compile_time
                .unwrap_or(Seconds(Duration::from_secs(60))),
            memory: config.compile_memory.unwrap_or(Bytes::mib(2048)),
            output: Bytes::mib(4),
            stack: Bytes::mib(64),
        }
    }

    /// Tests the compiler with the language's trivial `canary` program, and returns a fault if that
    /// fails. No student may lose marks because a compiler is broken or cannot work in the sandbox.
    pub fn require_working(&self, wanted: CanaryCachePolicy) -> Result<(), Fault> {
        let (config, state) = (&self.plan.config, self.builder.state);
        let (Some(canary), Some(extension)) = (&config.canary, config.extensions().next()) else {
            return Ok(());
        };
        state.builds.with_lock(self.key(), || {
            let proof = format!("{}.works", self.key());
            if wanted == CanaryCachePolicy::Cached && state.cache.read(&proof).is_some() {
                return Ok(());
            }
            let name = format!("main.{extension}");
            let Err(FailedCompileAttempt { message, .. }) =
                self.compile_text(&name, canary, &ExtraCompilerArgs::default())?
            else {
                state.cache.append(&proof, b"");
                return Ok(());
            };
            let (language, flags) = (
                &self.plan.language,
                self.plan.source_info.added_flags.join(" "),
            );
            let fails = format!("the {language} compiler fails even on an empty program");
            Err(match flags.is_empty() {
                false => Fault::Toolchain(format!("{fails} with the flags `{flags}`\n{message}")),
                true => Fault::Machine(format!(
                    "{fails}; if it works outside the sandbox, list what it needs as `readable` \
                     under [languages.{language}]\n{message}"
                )),
            })
        })
    }

    /// Compiles a file that minejudge supplies, with the same command as the program's sources.
    pub fn compile_text(
        &self,
        name: &str,
        text: &str,
        extra: &ExtraCompilerArgs,
    ) -> CompileResult<'a> {
        let lease = self.builder.runner.lease(self.builder.isolation)?;
        std::fs::write(lease.work_folder().join(name), text)?;
        let job = self.job(&CommandPlaceholders::of_one(name), extra, &lease);
        self.run(lease, &job, extra, CompileConcurrency::Shared)
    }

    pub fn compile(
        &self,
        placeholders: &CommandPlaceholders,
        extra: &ExtraCompilerArgs,
        concurrency: CompileConcurrency,
    ) -> CompileResult<'a> {
        let lease = self.builder.runner.lease(self.builder.isolation)?;
        self.plan.write_files(lease.work_folder())?;
        if let Some(home) = &extra.home {
            // Errors are ignored. If the zip file is damaged, the compiler creates the missing
            // cache files again.
            let _ = unpack(home.try_clone()?, lease.work_folder());
        }
        let mut job = self.job(placeholders, extra, &lease);
        job.argv.extend(self.plan.flags.iter().map(Into::into));
        for folder in &self.plan.user_headers.quote_folders {
            job.argv.extend(["-iquote".into(), folder.clone()]);
        }
        if !self.plan.include_folders.is_empty() {
            // GCC and Clang treat `CPATH` like `-I`. Unlike a flag, the variable works whichever
            // command starts the compiler.
            let folders = self.plan.include_folders.join(":");
            job.env.push(format!("CPATH={folders}").into());
        }
        let rules = lease.work_folder().join(IncludedHeaders::FILE);
        job.env.push(env_entry(IncludedHeaders::VARIABLE, rules));
        self.run(lease, &job, extra, concurrency)
    }

    pub fn words(&self, placeholders: &CommandPlaceholders) -> Vec<OsString> {
        let (folder, limits) = (Path::new("."), self.limits());
        command_line(self.toolchain, self.command, placeholders, folder, &limits)
    }

    pub fn job(
        &self,
        placeholders: &CommandPlaceholders,
        extra: &ExtraCompilerArgs,
        lease: &HelperLease,
    ) -> SandboxJob {
        let (config, limits) = (&self.plan.config, self.limits());
        let mut job = SandboxJob {
            argv: self.words(placeholders),
            env: config.env.iter().flatten().map(Into::into).collect(),
            ignores_metadata_changes: true,
            in_work_folder: true,
            access: self.builder.access(config, self.toolchain),
            output_file: None,
            limits: ResourceLimits::of(&limits),
        };
        if let (true, Some(flags)) = (self.plan.options.sanitize, &config.sanitize) {
            job.argv.extend(flags.0.iter().map(Into::into));
        }
        for flag in &extra.flags {
            // Remove any earlier value of this option, because `rustc` rejects a second
            // `--edition`.
            if let Some((name, _)) = flag.split_once('=').filter(|_| flag.starts_with("--")) {
                let start = format!("{name}=");
                job.argv
                    .retain(|word| !word.as_encoded_bytes().starts_with(start.as_bytes()));
            }
            job.argv.push(flag.into());
        }
        if extra.checks_initialisation {
            job.argv.push("-Wuninitialized".into());
        }
        let (work, isolation) = (lease.work_folder(), self.builder.isolation);
        job.env.extend(environment(self.toolchain, work, isolation));
        job.env
            .extend(self.is_system_gcc().then(|| LARGE_PAGES.into()));
        job.limits.disk_bytes = MAX_WORK_FOLDER_SIZE.0;
        // Measure resource use less often. The compile limits are generous, and measuring a
        // compiler's many processes is costly.
        job.limits.sample_every = Duration::from_millis(50);
        let own = self.plan.user_headers.files.keys().map(Path::new);
        for path in extra.readable.iter().map(PathBuf::as_path).chain(own) {
            job.access.allow(path);
        }
        job
    }

    fn run(
        &self,
        mut lease: HelperLease<'a>,
        job: &SandboxJob,
        extra: &ExtraCompilerArgs,
        concurrency: CompileConcurrency,
    ) -> CompileResult<'a> {
        let (limits, nothing, runner) = (self.limits(), no_input()?, self.builder.runner);
        // Every error in a test suite is needed, to find the tests that do not compile.
        let keeps_all = self.plan.suite.is_some();
        let mut printed = OutputExcerpt::with_capacity(keeps_all.then_some(limits.output));
        let run = || lease.run(job, &nothing, &mut printed, StderrDestination::Merge);
        let execution = match concurrency {
            CompileConcurrency::Shared => runner.shared(run),
            CompileConcurrency::Alone => runner.alone(run),
        }?;
        let (exit, cpu) = (execution.exit, execution.cpu);
        tracing::debug!(compiler = ?self.tool(), ?exit, ?cpu, "ran the compiler");
        let rules = open_result_file(&lease.work_folder().join(IncludedHeaders::FILE));
        if let Ok(rules) = rules.and_then(io::read_to_string) {
            // The list of headers serves only the cache's keys. A disabled cache has the empty path, which is a
            // prefix of every path, so the list then stays empty.
            let ours = [runner.sandbox.scratch(), self.builder.state.cache.folder()];
            self.headers.borrow_mut().add_rules(&rules, &ours);
        }
        let work = format!("{}/", lease.work_folder().display());
        let printed = printed.text().replace(&work, "");
        let errors = if keeps_all {
            printed.clone()
        } else {
            first_errors(&printed)
        };
        let ending = match (execution.stop, exit) {
            (None, ProcessExit::Code(0)) => {
                let mut flags = self.plan.source_info.added_flags.iter();
                if !errors.is_empty() && flags.any(|flag| flag.starts_with("-W")) {
                    create_new(&lease.work_folder().join(WARNINGS_FILE), &errors);
                }
                if extra.checks_initialisation && !printed.contains(UNINITIALISED_WARNING) {
                    create_new(&lease.work_folder().join(NO_UNINITIALISED_FILE), "");
                }
                return Ok(Ok(lease));
            }
            _ if execution.may_have_been_killed() => {
                let what = "the compiler was killed from outside";
                return Err(Fault::Machine(what.into()));
            }
            (_, ProcessExit::Signal(libc::SIGXFSZ)) if Ulimit::FileSize.hard_limit().is_some() => {
                let limit = Ulimit::FileSize.name();
                let what = format!("the compiler passed this machine's {limit}");
                return Err(Fault::Machine(what));
            }
            (None, ProcessExit::Signal(signal)) => format!("ended with {}", signal_name(signal)),
            (None, ProcessExit::Code(code)) => format!("ended with exit code {code}"),
            (Some(StopReason::Cpu | StopReason::Wall | StopReason::Cancelled), _) => {
                format!("took more than {}", limits.time)
            }
            (Some(StopReason::Memory), _) => format!("took more than {} of memory", limits.memory),
            (Some(StopReason::Output), _) => format!("printed more than {}", limits.output),
            (Some(StopReason::Disk), _) => {
                format!("wrote more than {MAX_WORK_FOLDER_SIZE} of files")
            }
            (Some(StopReason::Tasks), _) => "started too many processes".into(),
        };
        Ok(Err(FailedCompileAttempt {
            message: match (execution.stop, exit) {
                (None, ProcessExit::Code(_)) if !errors.is_empty() => errors,
                _ => format!("compiling {ending}\n{errors}").trim_end().into(),
            },
            cause: match execution.stop {
                Some(_) => CompileFailureKind::Limit,
                None => CompileFailureKind::Error(error_origin(&printed)),
            },
            printed,
        }))
    }
}
