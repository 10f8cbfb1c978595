//! Prepares a program's input and work directory for one case.

use super::feedback_dir::FeedbackDir;
use crate::files::text::copy_normalized;
use crate::files::{Blob, NamedBlob, create_in};
use crate::model::{Bytes, Fault, Limits};
use crate::problem::{Case, CaseInput, IoSettings, ProblemSpec, SubmissionRules};
use crate::program::Program;
use crate::sandbox::{HelperLease, SandboxJob, SandboxRunner, memory_file};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

/// A program is stopped at this multiple of its time limit, so that the result shows whether it
/// exceeded the limit slightly or by a lot.
pub const OVERRUN: f64 = 1.3;
/// A case's files have a size limit because the input is held in memory while the program runs.
const MAX_CASE_FILE_SIZE: Bytes = Bytes::mib(2048);

/// Everything that is needed to run one program on one case.
pub struct RunSetup<'a> {
    pub runner: SandboxRunner<'a>,
    pub spec: &'a ProblemSpec,
    pub case: &'a Case,
    pub program: &'a Program,
    pub limits: Limits,
    /// Set for a multi-pass problem, whose checker keeps its files between passes.
    pub feedback: Option<&'a FeedbackDir>,
}

pub fn unreadable(blob: &Blob, error: io::Error) -> Fault {
    match error.kind() {
        // These errors come from writing the copy of the file, so they are the machine's fault.
        io::ErrorKind::StorageFull | io::ErrorKind::OutOfMemory | io::ErrorKind::FileTooLarge => {
            error.into()
        }
        _ if matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE)) => error.into(),
        _ => Fault::Problem(format!("cannot read {}: {error}", blob.display_path())),
    }
}

/// Copies one of a case's files, and normalises its line ends if the problem asks for that.
pub fn copy_case_file(blob: &Blob, io: &IoSettings, out: &mut impl Write) -> Result<(), Fault> {
    let copied = blob.open().and_then(|mut file| match io.normalize {
        _ if file.metadata()?.len() > MAX_CASE_FILE_SIZE.0 => Err(io::Error::other(format!(
            "it is larger than {MAX_CASE_FILE_SIZE}"
        ))),
        true => copy_normalized(file, out),
        false => io::copy(&mut file, out).map(drop),
    });
    copied.map_err(|error| unreadable(blob, error))
}

pub fn input_of(case: &Case, io: &IoSettings) -> Result<File, Fault> {
    memory_file(|file| copy_case_file(case.input(), io, file))
}

pub fn place_files(files: &[NamedBlob], work: &Path) -> Result<(), Fault> {
    for NamedBlob { name, blob } in files {
        let mut file = blob.open().map_err(|error| unreadable(blob, error))?;
        io::copy(&mut file, &mut create_in(work, name)?)?;
    }
    Ok(())
}

impl<'a> RunSetup<'a> {
    /// Reserves a sandbox helper process, and copies the case's files into its work directory.
    /// Returns the helper and the job to run.
    pub fn lease(&self) -> Result<(HelperLease<'a>, SandboxJob), Fault> {
        let (invocation, io) = (&self.case.invocation, &self.spec.io);
        let lease = self.runner.lease(self.program.isolation)?;
        let work = lease.work_folder();
        let mut job = match &invocation.shell {
            Some(line) => (self.program).job_in_shell(line, CaseInput::PROGRAM, &self.limits, work),
            None => self.program.job(&self.limits, &invocation.args, work),
        };
        job.limits.cpu = self.limits.time.0.mul_f64(OVERRUN) + Duration::from_millis(20);
        place_files(&invocation.files, work)?;
        if let Some(name) = &io.input {
            copy_case_file(&invocation.input, io, &mut create_in(work, name)?)?;
        }
        let writes = &self.case.expectation.writes;
        let is_output = |name: &str| {
            io.output.as_deref() == Some(name) || writes.iter().any(|file| file.name == name)
        };
        self.program.place_work_files(work, is_output)?;
        job.output_file = match self.spec.rules.call {
            Some(_) => Some(SubmissionRules::CALL_RESULT_FILE.into()),
            None => io.output.clone(),
        };
        job.in_work_folder |= io.input.is_some() || io.output.is_some() || !writes.is_empty();
        job.in_work_folder |= !invocation.files.is_empty() && !self.spec.imported;
        lease.exclude_contents_from_disk_limit(&mut job);
        Ok((lease, job))
    }
}
