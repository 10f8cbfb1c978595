//! Runs the compiler once, under limits of its own.

use super::builder::Builder;
use super::cache::Cache;
use super::command::{command_line, environment};
use super::plan::{BuildPlan, Placeholders};
use super::toolchain::Toolchain;
use crate::files::Digest;
use crate::model::{Bytes, Fault, Limits, Seconds, clip};
use crate::problem::CommandLine;
use crate::sandbox::{Bounds, Excerpt, Exit, Job, Lease, Stderr, Stop, no_input, signal_name};
use std::path::{Path, PathBuf};
use std::time::Duration;

const MOST_MESSAGE_LINES: usize = 24;
const WORK_FOLDER: Bytes = Bytes::mib(512);

/// Flags to add to the language's command, and the files that they refer to.
#[derive(Default)]
pub struct Extra {
    pub flags: Vec<String>,
    pub readable: Vec<PathBuf>,
}

impl Extra {
    pub fn flags(flags: &[String]) -> Self {
        Self {
            flags: flags.to_vec(),
            readable: Vec::new(),
        }
    }
}

pub struct Rejection {
    pub message: String,
    /// The compiler's own answer, as against a limit that stopped it.
    pub is_final: bool,
}

/// On success the lease's work folder holds the results.
type Outcome<'a> = Result<Result<Lease<'a>, Rejection>, Fault>;

pub struct Compiler<'a> {
    pub builder: Builder<'a>,
    pub plan: &'a BuildPlan,
    pub command: &'a CommandLine,
    toolchain: &'a Toolchain,
}

/// A full disk or a kill from outside says nothing about the source.
fn is_machine_fault(line: &str) -> bool {
    line.ends_with(": No space left on device") || line.contains("fatal error: Killed signal")
}

fn first_errors(text: &str) -> String {
    let lines = text.lines().take(MOST_MESSAGE_LINES + 1);
    let mut lines: Vec<String> = lines.map(|line| clip(line, 300)).collect();
    if let Some(last) = lines.get_mut(MOST_MESSAGE_LINES) {
        *last = "[the rest is not shown]".into();
    }
    lines.join("\n")
}

impl<'a> Compiler<'a> {
    /// `None` for a language that is not compiled.
    pub fn of(builder: Builder<'a>, plan: &'a BuildPlan, toolchain: &'a Toolchain) -> Option<Self> {
        let command = plan.row.compile.as_ref();
        Some(Self {
            command: command.filter(|line| !line.0.is_empty())?,
            builder,
            plan,
            toolchain,
        })
    }

    /// The digest of all that decides a build, except the sources.
    pub fn key(&self) -> Digest {
        let (plan, tools) = (self.plan, self.toolchain.identity());
        Cache::key(&(
            &plan.row,
            tools,
            plan.options.sanitize,
            self.builder.isolation,
        ))
    }

    fn limits(&self) -> Limits {
        let row = &self.plan.row;
        Limits {
            time: row.compile_time.unwrap_or(Seconds(Duration::from_secs(60))),
            memory: row.compile_memory.unwrap_or(Bytes::mib(2048)),
            output: Bytes::mib(4),
            stack: Bytes::mib(64),
        }
    }

    /// A compiler that is broken, or cannot work in the sandbox, must not cost anyone marks.
    pub fn require_working(&self) -> Result<(), Fault> {
        let (row, state) = (&self.plan.row, self.builder.state);
        let (Some(canary), Some(extension)) = (&row.canary, row.extensions().next()) else {
            return Ok(());
        };
        state.builds.in_turn(self.key(), || {
            let proof = format!("{}.works", self.key());
            if state.cache.read(&proof).is_some() {
                return Ok(());
            }
            match self.compile_text(&format!("main.{extension}"), canary)? {
                Ok(_) => state.cache.append(&proof, b""),
                Err(Rejection { message, .. }) => {
                    return Err(Fault::Machine(format!(
                        "the {} compiler fails even on an empty program; if it works outside the sandbox, \
                         list what it needs as `readable` under [languages.{0}]\n{message}",
                        self.plan.language
                    )));
                }
            }
            Ok(())
        })
    }

    /// Compiles a file of our own as the plan's would be compiled.
    pub fn compile_text(&self, name: &str, text: &str) -> Outcome<'a> {
        let lease = self.builder.runner.lease(self.builder.isolation)?;
        std::fs::write(lease.work_folder().join(name), text)?;
        let job = self.job(&Placeholders::of_one(name), &Extra::default(), &lease);
        self.run(lease, &job)
    }

    pub fn compile(&self, placeholders: &Placeholders, extra: &Extra) -> Outcome<'a> {
        let lease = self.builder.runner.lease(self.builder.isolation)?;
        self.plan.write_files(lease.work_folder())?;
        let mut job = self.job(placeholders, extra, &lease);
        if !self.plan.include_folders.is_empty() {
            // GCC and Clang read this as they do `-I`, whatever command starts them.
            let folders = self.plan.include_folders.join(":");
            job.env.push(format!("CPATH={folders}").into());
        }
        self.run(lease, &job)
    }

    fn job(&self, placeholders: &Placeholders, extra: &Extra, lease: &Lease) -> Job {
        let (row, limits, here) = (&self.plan.row, self.limits(), Path::new("."));
        let mut job = Job {
            argv: command_line(self.toolchain, self.command, placeholders, here, &limits),
            env: row.env.iter().flatten().map(Into::into).collect(),
            in_work_folder: true,
            access: self.builder.access(row, self.toolchain),
            output_file: None,
            bounds: Bounds::of(&limits),
        };
        if let (true, Some(flags)) = (self.plan.options.sanitize, &row.sanitize) {
            job.argv.extend(flags.0.iter().map(Into::into));
        }
        job.argv.extend(extra.flags.iter().map(Into::into));
        let (work, isolation) = (lease.work_folder(), self.builder.isolation);
        job.env.extend(environment(self.toolchain, work, isolation));
        job.bounds.disk_bytes = WORK_FOLDER.0;
        // Its limits are loose, and a compiler is several processes, each of which costs a sample.
        job.bounds.sample_every = Duration::from_millis(50);
        for path in &extra.readable {
            job.access.allow(path);
        }
        job
    }

    fn run(&self, mut lease: Lease<'a>, job: &Job) -> Outcome<'a> {
        let (limits, nothing) = (self.limits(), no_input()?);
        let mut printed = Excerpt::default();
        let run = || lease.run(job, &nothing, &mut printed, Stderr::Merge);
        let execution = self.builder.runner.shared(run)?;
        let work = format!("{}/", lease.work_folder().display());
        let errors = first_errors(&printed.text().replace(&work, ""));
        let limit = match (execution.stop, execution.exit) {
            (None, Exit::Code(0)) => return Ok(Ok(lease)),
            _ if errors.lines().any(is_machine_fault) => {
                let what = format!("the compiler could not work:\n{errors}");
                return Err(Fault::Machine(what));
            }
            (None, Exit::Signal(signal)) => {
                let what = format!("the compiler died of {}", signal_name(signal));
                return Err(Fault::Machine(what));
            }
            (None, Exit::Code(code)) if errors.is_empty() => {
                Some(format!("ended with exit code {code}"))
            }
            (None, Exit::Code(_)) => None,
            (Some(Stop::Cpu | Stop::Wall | Stop::Cancelled), _) => {
                Some(format!("took more than {}", limits.time))
            }
            (Some(Stop::Memory), _) => Some(format!("took more than {} of memory", limits.memory)),
            (Some(Stop::Output), _) => Some(format!("printed more than {}", limits.output)),
            (Some(Stop::Disk), _) => Some(format!("wrote more than {WORK_FOLDER} of files")),
            (Some(Stop::Tasks), _) => Some("started too many processes".into()),
        };
        Ok(Err(Rejection {
            message: match limit {
                Some(limit) => format!("compiling {limit}\n{errors}").trim_end().into(),
                None => errors,
            },
            is_final: execution.stop.is_none(),
        }))
    }
}
