//! Runs the compiler under limits of its own, and keeps what it makes in the cache.

use super::bundle::{pack, unpack};
use super::launch::{Layout, bounds};
use super::{BuildError, Builder, Key, Result, Staged};
use crate::files::copy_tree;
use crate::model::{Bytes, Limits, Seconds, clip};
use crate::problem::CommandLine;
use crate::sandbox::{Excerpt, Exit, Job, Lease, Stderr, Stop, no_input, signal_name};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

const MOST_MESSAGE_LINES: usize = 24;
const WORK_FOLDER: Bytes = Bytes::mib(512);

/// Flags to add to the language's command, and the files that they refer to.
#[derive(Default)]
pub(super) struct Extra {
    pub flags: Vec<String>,
    pub readable: Vec<PathBuf>,
}

pub(super) struct Refusal {
    message: String,
    /// The compiler's own answer, as against a limit that stopped it.
    is_final: bool,
}

fn limits(staged: &Staged) -> Limits {
    Limits {
        time: staged
            .settings
            .compile_time
            .unwrap_or(Seconds(Duration::from_secs(60))),
        memory: staged.settings.compile_memory.unwrap_or(Bytes::mib(2048)),
        output: Bytes::mib(4),
        stack: Bytes::mib(64),
    }
}

/// A full disk or a kill from outside says nothing about the source.
fn is_machine_trouble(line: &str) -> bool {
    line.ends_with(": No space left on device") || line.contains("fatal error: Killed signal")
}

fn first_errors(text: &str) -> String {
    let mut lines: Vec<String> = text
        .lines()
        .take(MOST_MESSAGE_LINES + 1)
        .map(|line| clip(line, 300))
        .collect();
    if let Some(last) = lines.get_mut(MOST_MESSAGE_LINES) {
        *last = "[the rest is not shown]".into();
    }
    lines.join("\n")
}

impl Builder {
    /// The folder from which the program runs.
    pub(super) fn compiled(&self, staged: &Staged) -> Result<PathBuf> {
        let Some(command) = staged
            .settings
            .compile
            .as_ref()
            .filter(|line| !line.0.is_empty())
        else {
            return Ok(staged.folder.clone());
        };
        let (built, refused) = (
            format!("{}.build", staged.key),
            format!("{}.errors", staged.key),
        );
        // A damaged entry fails its checksums, and is built again.
        if let Some(folder) = self
            .cache
            .read(&built)
            .and_then(|entry| unpack(entry, &self.sandbox).ok())
        {
            return Ok(folder);
        }
        if let Some(message) = self
            .cache
            .read(&refused)
            .and_then(|entry| serde_json::from_reader(entry).ok())
        {
            return Err(BuildError::Rejected(message));
        }
        match self.compile_with_retry(staged, command)? {
            Ok(lease) => {
                let mut entry = pack(lease.work_folder(), self.sandbox.scratch())?;
                self.cache.store(&built, |out| {
                    entry
                        .rewind()
                        .and_then(|()| io::copy(&mut entry, out))
                        .map(drop)
                });
                Ok(unpack(entry, &self.sandbox)?)
            }
            Err(Refusal { message, is_final }) => {
                self.require_working_compiler(staged, command)?;
                // A missing header may be installed later, which changes no key.
                if is_final && !message.contains("No such file") {
                    self.cache
                        .store(&refused, |out| Ok(serde_json::to_writer(out, &message)?));
                }
                Err(BuildError::Rejected(message))
            }
        }
    }

    /// A compiler that is broken, or cannot work in the sandbox, must not cost anyone marks.
    fn require_working_compiler(&self, staged: &Staged, command: &CommandLine) -> Result<()> {
        let (Some(canary), Some(extension)) =
            (&staged.settings.canary, staged.settings.extensions().next())
        else {
            return Ok(());
        };
        let key = self.toolchain_key(staged);
        self.checked_compilers.get(key.clone(), || {
            let proof = format!("{key}.works");
            if self.cache.read(&proof).is_some() {
                return Ok(());
            }
            match self.compile_text(staged, command, &format!("main.{extension}"), canary)? {
                Ok(_) => self.cache.append(&proof, b""),
                Err(Refusal { message, .. }) => {
                    return Err(BuildError::NoToolchain(format!(
                        "the {} compiler fails even on an empty program; if it works outside the sandbox, \
                         list what it needs as `readable` under [languages.{0}]\n{message}",
                        staged.language
                    )));
                }
            }
            Ok(())
        })
    }

    /// The digest of all that decides a build, except the sources.
    pub(super) fn toolchain_key(&self, staged: &Staged) -> String {
        let tools = (
            &staged.settings,
            staged.toolchain.identity(),
            staged.sanitized,
        );
        Key::new().add(&tools).add(&self.options.isolation).finish()
    }

    /// Compiles a file of our own as `staged` would be compiled.
    pub(super) fn compile_text(
        &self,
        staged: &Staged,
        command: &CommandLine,
        name: &str,
        text: &str,
    ) -> Result<Result<Lease<'_>, Refusal>> {
        let folder = self.sandbox.folder()?;
        std::fs::write(folder.join(name), text)?;
        let layout = Layout {
            sources: vec![name.into()],
            entry: name.into(),
            class: String::new(),
        };
        self.run_compiler(staged, command, &layout, &folder, Extra::default())
    }

    fn compile_with_retry(
        &self,
        staged: &Staged,
        command: &CommandLine,
    ) -> Result<Result<Lease<'_>, Refusal>> {
        let attempt =
            |extra| self.run_compiler(staged, command, &staged.layout, &staged.folder, extra);
        let first = attempt(self.precompiled_header(staged, command).unwrap_or_default())?;
        let (Err(refusal @ Refusal { is_final: true, .. }), Some(retry)) =
            (&first, &staged.settings.retry)
        else {
            return Ok(first);
        };
        let second = attempt(Extra {
            flags: retry.0.clone(),
            ..Extra::default()
        })?;
        // The attempt with fewer errors is likelier to be in the dialect that the author meant.
        let errors = |refusal: &Refusal| refusal.message.matches("error").count();
        Ok(match &second {
            Err(other) if errors(other) >= errors(refusal) || !other.is_final => first,
            _ => second,
        })
    }

    /// Compiles a copy of `sources`. On success the lease's work folder holds the results.
    fn run_compiler(
        &self,
        staged: &Staged,
        command: &CommandLine,
        layout: &Layout,
        sources: &Path,
        extra: Extra,
    ) -> Result<Result<Lease<'_>, Refusal>> {
        let mut lease = self.sandbox.lease(self.options.isolation)?;
        let work = lease.work_folder().to_owned();
        copy_tree(sources, &work)?;
        let limits = limits(staged);
        let mut job = Job {
            argv: staged
                .toolchain
                .command(command, layout, Path::new("."), &limits),
            env: staged
                .settings
                .env
                .iter()
                .flatten()
                .map(Into::into)
                .collect(),
            in_work_folder: true,
            access: self.access(staged),
            output_file: None,
            bounds: bounds(&limits),
        };
        let sanitizers = staged.settings.sanitize.iter().filter(|_| staged.sanitized);
        job.argv.extend(
            sanitizers
                .flat_map(|flags| &flags.0)
                .chain(&extra.flags)
                .map(Into::into),
        );
        job.env
            .extend(staged.toolchain.environment(&work, self.options.isolation));
        job.bounds.disk_bytes = WORK_FOLDER.0;
        // Its limits are loose, and a compiler is several processes, each of which costs a sample.
        job.bounds.sample_every = Duration::from_millis(50);
        extra
            .readable
            .iter()
            .for_each(|path| job.access.allow(path));
        let mut said = Excerpt::default();
        let execution = lease.run(&job, &no_input()?, &mut said, Stderr::Merge)?;
        let errors = first_errors(&said.text().replace(&format!("{}/", work.display()), ""));
        let limit = match (execution.stop, execution.exit) {
            (None, Exit::Code(0)) => return Ok(Ok(lease)),
            _ if errors.lines().any(is_machine_trouble) => {
                return Err(BuildError::Failed(format!(
                    "the compiler could not work:\n{errors}"
                )));
            }
            (None, Exit::Signal(signal)) => {
                return Err(BuildError::Failed(format!(
                    "the compiler died of {}",
                    signal_name(signal)
                )));
            }
            (None, Exit::Code(code)) if errors.is_empty() => format!("ended with exit code {code}"),
            (None, Exit::Code(_)) => String::new(),
            (Some(Stop::Cpu | Stop::Wall | Stop::Cancelled), _) => {
                format!("took more than {}", limits.time)
            }
            (Some(Stop::Memory), _) => format!("took more than {} of memory", limits.memory),
            (Some(Stop::Output), _) => format!("printed more than {}", limits.output),
            (Some(Stop::Disk), _) => format!("wrote more than {WORK_FOLDER} of files"),
            (Some(Stop::Tasks), _) => "started too many processes".into(),
        };
        Ok(Err(Refusal {
            message: if limit.is_empty() {
                errors
            } else {
                format!("compiling {limit}\n{errors}").trim_end().into()
            },
            is_final: execution.stop.is_none(),
        }))
    }
}
