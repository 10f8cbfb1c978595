//! Runs the program under test on one input, and dresses the outcome as a result.

use super::output::{Answer, Output};
use super::verdict::{self, Ruling};
use super::{Judge, Result, Trouble, hints, schedule};
use crate::files::copy_tree;
use crate::files::text::{copy_normalized, open_regular};
use crate::model::{Bytes, CaseResult, Detail, Limits, Verdict, clip};
use crate::problem::Case;
use crate::program::Program;
use crate::sandbox::{
    Excerpt, Execution, Exit, Job, Lease, SandboxError, Stderr, memory_file, no_input, read_result,
};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

/// A program runs on this far past its limit, which tells a narrow miss from a clear one.
const OVERRUN: f64 = 1.3;
/// A program's input is held in memory while it runs.
const LARGEST_CASE_FILE: Bytes = Bytes::mib(2048);
const SMALL_INPUT_BYTES: u64 = 1024;
const SMALL_INPUT_LINES: usize = 30;
const STDERR_LINES: usize = 12;

pub(super) struct Run<'a> {
    pub program: &'a Program,
    pub limits: Limits,
    pub execution: Execution,
    pub stderr: String,
}

impl Run<'_> {
    pub fn failure(&self) -> Option<Ruling> {
        let could_not_start =
            matches!(self.execution.exit, Exit::Code(126 | 127)) && self.program.is_shell();
        if let Some(complaint) = self
            .stderr
            .lines()
            .rfind(|line| could_not_start && line.starts_with("sh: "))
        {
            return Some(Ruling::new(
                Verdict::JudgeError,
                format!("cannot start the command: {complaint}"),
            ));
        }
        verdict::failure(
            &self.execution,
            &self.limits,
            self.program.allowance,
            &self.stderr,
        )
    }

    pub fn is_doubtful(&self) -> bool {
        verdict::is_doubtful(&self.execution, &self.limits, self.program.allowance)
    }
}

pub(super) struct Attempt<'a> {
    pub run: Run<'a>,
    pub output: Output,
    /// The output file that the program did not leave.
    lost_file: Option<String>,
}

impl Attempt<'_> {
    pub fn failure(&self) -> Option<Ruling> {
        let lost = || {
            self.lost_file.as_ref().map(|name| {
                Ruling::new(
                    Verdict::WrongAnswer,
                    format!("the program left no file {name}"),
                )
            })
        };
        self.run.failure().or_else(lost)
    }
}

pub(super) fn last_lines(text: &str) -> Option<String> {
    let mut lines: Vec<String> = text
        .trim_end()
        .lines()
        .rev()
        .take(STDERR_LINES)
        .map(|line| clip(line, 200))
        .collect();
    lines.reverse();
    Some(lines.join("\n")).filter(|tail| !tail.is_empty())
}

fn millis(time: Duration) -> f64 {
    (time.as_secs_f64() * 1e5).round() / 100.0
}

impl Judge<'_> {
    /// Copies a case's file as programs are to see it.
    pub(super) fn copy_case_file(&self, path: &Path, out: &mut impl Write) -> Result<()> {
        let copied = open_regular(path).and_then(|mut file| match self.problem.io.normalize {
            _ if file.metadata()?.len() > LARGEST_CASE_FILE.0 => Err(io::Error::other(format!(
                "it is larger than {LARGEST_CASE_FILE}"
            ))),
            true => copy_normalized(file, out),
            false => io::copy(&mut file, out).map(drop),
        });
        copied.map_err(|error| Trouble::unreadable(path, error))
    }

    pub fn input_of(&self, case: &Case) -> Result<File> {
        memory_file(|file| self.copy_case_file(&case.input, file))
    }

    /// A helper whose work folder holds what the program is to find there, and the job for it.
    pub(super) fn set_up(
        &self,
        program: &Program,
        limits: &Limits,
        case: &Case,
    ) -> Result<(Lease<'_>, Job)> {
        let lease = self.sandbox.lease(program.isolation)?;
        let work = lease.work_folder();
        let mut job = program.job(limits, &case.settings.program_args, work);
        job.bounds.cpu = limits.time.0.mul_f64(OVERRUN) + Duration::from_millis(20);
        for (name, file) in &program.work_files {
            let target = work.join(name);
            fs::create_dir_all(target.parent().unwrap_or(work))?;
            fs::copy(file, target)?;
        }
        if let Some(files) = &case.settings.files {
            copy_tree(files, work).map_err(|error| Trouble::unreadable(files, error))?;
        }
        if let Some(name) = &self.problem.io.input {
            self.copy_case_file(&case.input, &mut File::create(work.join(name))?)?;
        }
        job.output_file.clone_from(&self.problem.io.output);
        job.in_work_folder |= self.problem.io.input.is_some() || job.output_file.is_some();
        lease.allow_for_contents(&mut job);
        Ok((lease, job))
    }

    pub(super) fn limits_for(&self, program: &Program) -> Limits {
        program.adjusted(self.problem.limits_for(&program.language))
    }

    pub(super) fn attempt<'p>(
        &self,
        program: &'p Program,
        case: &Case,
        answer: Option<&Answer>,
    ) -> Result<Attempt<'p>> {
        let limits = self.limits_for(program);
        let once = || {
            let stdin = match self.problem.io.input {
                Some(_) => no_input()?,
                None => self.input_of(case)?,
            };
            let mut output = Output::new(answer, self.sandbox.scratch())
                .map_err(|e| Trouble::unreadable(&case.answer, e))?;
            let (mut lease, job) = self.set_up(program, &limits, case)?;
            let mut stderr = Excerpt::default();
            let stdout: &mut dyn Write = if job.output_file.is_some() {
                &mut io::sink()
            } else {
                &mut output
            };
            let execution = lease
                .run(&job, &stdin, stdout, Stderr::Keep(&mut stderr))
                .map_err(|error| match error {
                    SandboxError::CannotStart { .. } => {
                        Trouble::Failed(program.in_own_terms(&error.to_string()))
                    }
                    other => other.into(),
                })?;
            let mut lost_file = None;
            if let Some(name) = job.output_file.filter(|_| execution.succeeded()) {
                match read_result(&lease.work_folder().join(&name)) {
                    Ok(mut file) => drop(io::copy(&mut file, &mut output)?),
                    Err(_) => lost_file = Some(name),
                }
            }
            let stderr = program.in_own_terms(&stderr.text());
            let run = Run {
                program,
                limits,
                execution,
                stderr,
            };
            Ok(Attempt {
                run,
                output,
                lost_file,
            })
        };
        schedule::until_sure(once, |attempt| attempt.run.is_doubtful())
    }

    fn small_input(&self, case: &Case) -> Option<String> {
        let mut bytes = Vec::new();
        case.input
            .metadata()
            .ok()
            .filter(|file| file.len() <= SMALL_INPUT_BYTES)?;
        self.copy_case_file(&case.input, &mut bytes).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        (1..=SMALL_INPUT_LINES)
            .contains(&text.lines().count())
            .then(|| text.into_owned())
    }

    pub(super) fn conclude(&self, run: &Run, case: &Case, mut ruling: Ruling) -> CaseResult {
        let mut detail = None;
        if ruling.verdict.is_failure() {
            ruling.detail.stderr = ruling
                .detail
                .stderr
                .take()
                .or_else(|| last_lines(&run.stderr));
            hints::add(&mut ruling, run, &self.problem.io);
            let input = self.small_input(case);
            detail = Some(Box::new(Detail {
                input,
                ..ruling.detail
            }));
        }
        CaseResult {
            cpu_ms: millis(run.execution.cpu),
            wall_ms: millis(run.execution.wall),
            memory_kib: run.execution.memory_bytes / 1024,
            credit: ruling.credit,
            points: ruling.points,
            detail,
            ..CaseResult::unrun(&case.name, ruling.verdict, ruling.message)
        }
    }
}
