//! Runs the compiler once, under limits of its own.

use super::builder::Builder;
use super::bundle::unpack;
use super::command::{command_line, environment};
use super::diagnosis::{Diagnosis, diagnose};
use super::outside::Headers;
use super::plan::{BuildPlan, Placeholders, WARNINGS};
use super::toolchain::Toolchain;
use crate::cache::Cache;
use crate::files::Digest;
use crate::language::CommandLine;
use crate::model::{Bytes, Fault, Limits, Seconds, clip};
use crate::sandbox::{
    HelperLease, Job, OutputExcerpt, ProcessExit, ResourceLimits, Stderr, StopReason, Ulimit,
    no_input, read_result, signal_name,
};
use std::cell::RefCell;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const MAX_MESSAGE_LINES: usize = 24;
const WORK_FOLDER: Bytes = Bytes::mib(512);
/// GCC spends a fifth of a short build on page faults, as its heap grows page by page.
const LARGE_PAGES: &str = "GLIBC_TUNABLES=glibc.malloc.top_pad=4194304:glibc.malloc.hugetlb=1";

/// Flags to add to the language's command, and the files that they refer to.
#[derive(Default)]
pub struct Extra {
    pub flags: Vec<String>,
    pub readable: Vec<PathBuf>,
    /// A bundle of what the compiler is to find in its home folder.
    pub home: Option<File>,
}

impl Extra {
    pub fn flags(flags: &[String]) -> Self {
        Self {
            flags: flags.to_vec(),
            ..Self::default()
        }
    }
}

pub struct Rejection {
    pub message: String,
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// The compiler's own answer.
    Error(Diagnosis),
    /// It passed one of its limits.
    Limit,
}

#[derive(Clone, Copy)]
pub enum Company {
    Shared,
    Alone,
}

/// What shows that a compiler works.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    Earlier,
    Fresh,
}

/// On success the lease's work folder holds the results.
pub type Outcome<'a> = Result<Result<HelperLease<'a>, Rejection>, Fault>;

pub struct Compiler<'a> {
    pub builder: Builder<'a>,
    pub plan: &'a BuildPlan,
    pub command: &'a CommandLine,
    toolchain: &'a Toolchain,
    /// Those that any attempt has read.
    pub headers: RefCell<Headers>,
}

fn first_errors(text: &str) -> String {
    let lines = text.lines().take(MAX_MESSAGE_LINES + 1);
    let mut lines: Vec<String> = lines.map(|line| clip(line, 300)).collect();
    if let Some(last) = lines.get_mut(MAX_MESSAGE_LINES) {
        *last = "[the rest is not shown]".into();
    }
    lines.join("\n")
}

/// The name may be taken, even by a link that the build made.
fn create_new(path: &Path, text: &str) {
    let _ = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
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
            headers: RefCell::default(),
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
            self.builder.outside_key(&plan.row),
        ))
    }

    pub fn tool(&self) -> Option<&Path> {
        Some(&self.toolchain.0.get(self.command.0.first()?)?.path)
    }

    pub fn is_system_gcc(&self) -> bool {
        let paths = ["/usr/bin/gcc", "/usr/bin/g++"].map(Path::new);
        self.tool().is_some_and(|tool| paths.contains(&tool))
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
    pub fn require_working(&self, wanted: Proof) -> Result<(), Fault> {
        let (row, state) = (&self.plan.row, self.builder.state);
        let (Some(canary), Some(extension)) = (&row.canary, row.extensions().next()) else {
            return Ok(());
        };
        state.builds.in_turn(self.key(), || {
            let proof = format!("{}.works", self.key());
            if wanted == Proof::Earlier && state.cache.read(&proof).is_some() {
                return Ok(());
            }
            match self.compile_text(&format!("main.{extension}"), canary, &Extra::default())? {
                Ok(_) => state.cache.append(&proof, b""),
                Err(Rejection { message, .. }) if !self.plan.about.added_flags.is_empty() => {
                    return Err(Fault::Toolchain(format!(
                        "the {} compiler fails even on an empty program with the flags `{}`\n{message}",
                        self.plan.language,
                        self.plan.about.added_flags.join(" ")
                    )));
                }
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
    pub fn compile_text(&self, name: &str, text: &str, extra: &Extra) -> Outcome<'a> {
        let lease = self.builder.runner.lease(self.builder.isolation)?;
        std::fs::write(lease.work_folder().join(name), text)?;
        let job = self.job(&Placeholders::of_one(name), extra, &lease);
        self.run(lease, &job, Company::Shared)
    }

    pub fn compile(
        &self,
        placeholders: &Placeholders,
        extra: &Extra,
        company: Company,
    ) -> Outcome<'a> {
        let lease = self.builder.runner.lease(self.builder.isolation)?;
        self.plan.write_files(lease.work_folder())?;
        if let Some(home) = &extra.home {
            // What a damaged bundle lacks, the compiler makes again.
            let _ = unpack(home.try_clone()?, lease.work_folder());
        }
        let mut job = self.job(placeholders, extra, &lease);
        job.argv.extend(self.plan.flags.iter().map(Into::into));
        for folder in &self.plan.own_headers.quote_folders {
            job.argv.extend(["-iquote".into(), folder.clone()]);
        }
        if !self.plan.include_folders.is_empty() {
            // GCC and Clang read this as they do `-I`, whatever command starts them.
            let folders = self.plan.include_folders.join(":");
            job.env.push(format!("CPATH={folders}").into());
        }
        let rules = lease.work_folder().join(Headers::FILE);
        job.env
            .push(format!("{}={}", Headers::VARIABLE, rules.display()).into());
        self.run(lease, &job, company)
    }

    pub fn words(&self, placeholders: &Placeholders) -> Vec<OsString> {
        command_line(
            self.toolchain,
            self.command,
            placeholders,
            Path::new("."),
            &self.limits(),
        )
    }

    pub fn job(&self, placeholders: &Placeholders, extra: &Extra, lease: &HelperLease) -> Job {
        let (row, limits) = (&self.plan.row, self.limits());
        let mut job = Job {
            argv: self.words(placeholders),
            env: row.env.iter().flatten().map(Into::into).collect(),
            in_work_folder: true,
            access: self.builder.access(row, self.toolchain),
            output_file: None,
            bounds: ResourceLimits::of(&limits),
        };
        if let (true, Some(flags)) = (self.plan.options.sanitize, &row.sanitize) {
            job.argv.extend(flags.0.iter().map(Into::into));
        }
        for flag in &extra.flags {
            // `rustc` refuses to be given an edition twice.
            if let Some((name, _)) = flag.split_once('=').filter(|_| flag.starts_with("--")) {
                job.argv.retain(|word| {
                    !word
                        .as_encoded_bytes()
                        .starts_with(format!("{name}=").as_bytes())
                });
            }
            job.argv.push(flag.into());
        }
        let (work, isolation) = (lease.work_folder(), self.builder.isolation);
        job.env.extend(environment(self.toolchain, work, isolation));
        job.env
            .extend(self.is_system_gcc().then(|| LARGE_PAGES.into()));
        job.bounds.disk_bytes = WORK_FOLDER.0;
        // Its limits are loose, and a compiler is several processes, each of which costs a sample.
        job.bounds.sample_every = Duration::from_millis(50);
        let own = self.plan.own_headers.files.keys().map(Path::new);
        for path in extra.readable.iter().map(PathBuf::as_path).chain(own) {
            job.access.allow(path);
        }
        job
    }

    fn run(&self, mut lease: HelperLease<'a>, job: &Job, company: Company) -> Outcome<'a> {
        let (limits, nothing, runner) = (self.limits(), no_input()?, self.builder.runner);
        let mut printed = OutputExcerpt::default();
        let run = || lease.run(job, &nothing, &mut printed, Stderr::Merge);
        let execution = match company {
            Company::Shared => runner.shared(run),
            Company::Alone => runner.alone(run),
        }?;
        if let Ok(rules) =
            read_result(&lease.work_folder().join(Headers::FILE)).and_then(io::read_to_string)
        {
            let ours = [runner.sandbox.scratch(), self.builder.state.cache.folder()];
            self.headers.borrow_mut().add_rules(&rules, &ours);
        }
        let work = format!("{}/", lease.work_folder().display());
        let printed = printed.text().replace(&work, "");
        let errors = first_errors(&printed);
        let limit = match (execution.stop, execution.exit) {
            (None, ProcessExit::Code(0)) => {
                let mut flags = self.plan.about.added_flags.iter();
                if !errors.is_empty() && flags.any(|flag| flag.starts_with("-W")) {
                    create_new(&lease.work_folder().join(WARNINGS), &errors);
                }
                return Ok(Ok(lease));
            }
            _ if execution.may_have_been_killed() => {
                return Err(Fault::Machine(
                    "the compiler was killed from outside".into(),
                ));
            }
            (_, ProcessExit::Signal(libc::SIGXFSZ)) if Ulimit::FileSize.granted().is_some() => {
                return Err(Fault::Machine(format!(
                    "the compiler passed this machine's {}",
                    Ulimit::FileSize.name()
                )));
            }
            (None, ProcessExit::Signal(signal)) => {
                Some(format!("ended with {}", signal_name(signal)))
            }
            (None, ProcessExit::Code(code)) if errors.is_empty() => {
                Some(format!("ended with exit code {code}"))
            }
            (None, ProcessExit::Code(_)) => None,
            (Some(StopReason::Cpu | StopReason::Wall | StopReason::Cancelled), _) => {
                Some(format!("took more than {}", limits.time))
            }
            (Some(StopReason::Memory), _) => {
                Some(format!("took more than {} of memory", limits.memory))
            }
            (Some(StopReason::Output), _) => Some(format!("printed more than {}", limits.output)),
            (Some(StopReason::Disk), _) => Some(format!("wrote more than {WORK_FOLDER} of files")),
            (Some(StopReason::Tasks), _) => Some("started too many processes".into()),
        };
        Ok(Err(Rejection {
            message: match limit {
                Some(limit) => format!("compiling {limit}\n{errors}").trim_end().into(),
                None => errors,
            },
            cause: match execution.stop {
                Some(_) => Cause::Limit,
                None => Cause::Error(diagnose(&printed)),
            },
        }))
    }
}
