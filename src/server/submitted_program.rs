//! Finds the program among the files of a stored submission.

use super::problem::LoadedProblem;
use super::state::{Server, ServerState};
use crate::classroom::{
    DownloadReader, DownloadScope, Lateness, ProblemUpload, Student, StudentWork, WorkByProblem,
};
use crate::model::{Fault, join_list};
use crate::problem::{LanguageChoice, ProgramSources};
use crate::server_data::{DataError, DecisionSubject, DecisionValue, StoredSubmission};
use std::path::Path;
use tempfile::TempDir;

pub struct SubmittedProgram {
    pub sources: ProgramSources,
    /// The folder that holds the sources.
    pub folder: TempDir,
    /// A note on which program was chosen, if there were several.
    pub choice: Option<String>,
}

/// Returns the file that a marker has chosen as the submission's program.
pub fn chosen_file(
    state: &ServerState,
    submission: &StoredSubmission,
) -> Result<Option<String>, DataError> {
    let key = submission.decision_key(DecisionSubject::File);
    Ok(
        match state
            .database
            .current_decision(submission.problem, &key)?
            .and_then(|it| it.value)
        {
            Some(DecisionValue::File(name)) => Some(name),
            _ => None,
        },
    )
}

/// Writes a submission's files into `temp_dir`, with its zip files unpacked, and lists them.
pub fn unpack(
    server: &Server,
    submission: &StoredSubmission,
    problem: &LoadedProblem,
    temp_dir: &Path,
) -> Result<ProblemUpload, DataError> {
    let (problems, encoding) = (
        std::slice::from_ref(&problem.problem),
        server.session.settings.overrides.build.encoding,
    );
    let reader = DownloadReader {
        scope: DownloadScope::OneStudent,
        problems,
        encoding,
        roster: None,
        adjust: &[],
        temp_dir,
    };
    submission.unpack(&server.directory, &reader, 0, Lateness::OnTime)
}

/// Finds the program in the same way as `grade`.
pub fn find_program(
    server: &Server,
    submission: &StoredSubmission,
    loaded: &LoadedProblem,
    chosen_file: Option<&str>,
) -> Result<SubmittedProgram, Fault> {
    let (folder, problems) = (
        server.session.engine.new_temp_dir()?,
        std::slice::from_ref(&loaded.problem),
    );
    let upload = unpack(server, submission, loaded, folder.path());
    // The label is part of the task, so a queue never takes two submissions for the same task.
    let mut student = Student {
        label: format!("submission {}", submission.id),
        ..Student::default()
    };
    student.add_upload(
        0,
        upload.map_err(|error| Fault::Machine(error.to_string()))?,
    );
    student.adjustments.entry(0).or_default().file =
        chosen_file.map(|name| format!("{}/{name}", submission.folder_name()));
    let (sources, choice) = match WorkByProblem::new(&student, problems, &LanguageChoice::default())
        .work
        .remove(0)
    {
        StudentWork::Program {
            sources,
            entry,
            passed_over,
            ..
        } => (
            sources,
            (!passed_over.is_empty()).then(|| {
                format!(
                    "{entry} was taken as the program, and not {}",
                    join_list(passed_over)
                )
            }),
        ),
        StudentWork::Missing => return Err(Fault::Submission("No program was found".into())),
        StudentWork::Undecided { reason, .. } => return Err(Fault::Submission(reason)),
    };
    Ok(SubmittedProgram {
        sources,
        folder,
        choice,
    })
}
