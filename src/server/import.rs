//! Imports a download, such as Canvas's zip file, so that it can be marked by hand.

use super::state::ServerState;
use crate::classroom::{
    DownloadScope, ImportedProgram, RosterRow, Student, StudentWork, UndecidedChoice,
};
use crate::grading::{ClassInputPaths, ClassSubmissions};
use crate::problem::PathProblemMatch;
use crate::server_data::{
    AccountId, AccountRole, DataDirectory, DataError, Database, ImportOrigin, StoredFile,
    StoredSubmission, SubmissionId, Time, match_roster,
};
use crate::session::{Result, Session};
use std::collections::{HashMap, HashSet};
use std::path::Path;

fn origin_of(
    student: &Student,
    account: AccountId,
    problem: usize,
    work: &StudentWork,
) -> Option<ImportOrigin> {
    let (program, is_marked_late) = match work {
        StudentWork::Missing => return None,
        StudentWork::Program {
            sources,
            files,
            late,
            ..
        } => (
            ImportedProgram::Entry(sources.files[files[0]].name.clone()),
            *late,
        ),
        StudentWork::Undecided { reason, choice } => (
            match choice {
                UndecidedChoice::Programs { .. } => ImportedProgram::Several,
                UndecidedChoice::File(_) | UndecidedChoice::Nothing => {
                    ImportedProgram::Unusable(reason.clone())
                }
            },
            student.submitted.files.iter().any(|file| file.late),
        ),
    };
    Some(ImportOrigin {
        label: (student.label.clone(), student.id.clone()),
        account,
        submitter: student.submitted.submitter.clone(),
        platform_id: student.platform_id.clone(),
        is_in_team: student.is_in_team,
        has_unknown_teammates: student.has_unknown_teammates,
        lateness: student.lateness_on_platform(problem, is_marked_late),
        program,
    })
}

/// Stores the files that may belong to the problem. The program's own files come first, so that they
/// keep their names if Canvas has several versions of a file.
fn store_files(
    directory: &DataDirectory,
    student: &Student,
    problem: usize,
    work: &StudentWork,
) -> Result<Vec<StoredFile>, DataError> {
    let all = &student.submitted.files;
    let of_program = if let StudentWork::Program { files, .. } = work {
        &files[..]
    } else {
        &[]
    };
    let others = (0..all.len()).filter(|at| {
        !of_program.contains(at)
            && all[*at].named.match_for(problem) != PathProblemMatch::OtherProblem
    });
    let (mut names, mut stored) = (HashSet::new(), Vec::new());
    for file in of_program.iter().copied().chain(others).map(|at| &all[at]) {
        let own = &*file.name;
        let name = if names.insert(own) {
            own.to_owned()
        } else {
            format!("version-{}/{own}", stored.len())
        };
        stored.push(StoredFile {
            name,
            digest: directory.store_file(file.blob.path())?,
            size: file.blob.size(),
            download_path: Some(file.path.clone()),
        });
    }
    Ok(stored)
}

/// Returns the account of each student, and creates those that are missing.
fn accounts_of(
    database: &Database,
    directory: &DataDirectory,
    students: &[&Student],
) -> Result<Vec<Option<AccountId>>, DataError> {
    let unlisted = |student: &Student| RosterRow {
        logins: vec![student.label.clone()],
        ids: Vec::from_iter(student.id.clone()),
        ..RosterRow::default()
    };
    let rows = Vec::from_iter(
        students
            .iter()
            .map(|student| student.row.clone().unwrap_or_else(|| unlisted(student))),
    );
    directory.write_codes(AccountRole::Student, &database.add_roster(&rows)?)?;
    Ok(match_roster(&rows, &database.accounts()?)
        .iter()
        .map(|account| account.map(|it| it.id))
        .collect())
}

/// Adds a submission for each student and problem whose files or lateness differ from the last import.
/// Returns how many were added. If it fails, none are.
pub fn import(
    session: &Session,
    directory: &DataDirectory,
    state: &ServerState,
    download: &Path,
) -> Result<usize> {
    let (database, roster) = (&state.database, state.database.roster(directory)?);
    if DataDirectory::existing(download).is_some() {
        return Err(DataError::Usage(
            "--submissions takes a download; to serve a data folder, name it with --data".into(),
        )
        .into());
    }
    session.engine.hide(download);
    let paths = ClassInputPaths {
        submissions: download,
        scope: DownloadScope::Class,
        roster: roster.as_ref().map(|(path, _)| &**path),
        adjust: &[],
    };
    let problems = state
        .problems
        .iter()
        .map(|served| served.loaded.problem.clone())
        .collect();
    let class = ClassSubmissions::of_problems(session, problems, &paths, None)?;
    let urgent = class
        .notices
        .iter()
        .filter(|notice| notice.is_urgent)
        .map(|notice| (notice.subject.clone(), notice.reason.clone()));
    let doubtful = class
        .students
        .iter()
        .filter_map(|(student, _)| Some((student.label.clone(), student.owner_warning.clone()?)));
    let notices = Vec::from_iter(urgent.chain(doubtful));
    let added = database.transaction(|| {
        database.set_import_notices(&notices)?;
        let accounts = accounts_of(
            database,
            directory,
            &Vec::from_iter(class.students.iter().map(|(student, _)| student)),
        )?;
        let mut added = 0;
        for (index, served) in state.problems.iter().enumerate() {
            let earlier = database.imported(served.id)?.into_iter();
            let latest = HashMap::<_, _>::from_iter(
                earlier.filter_map(|old| Some((old.origin.as_ref()?.label.clone(), old))),
            );
            for ((student, work), account) in class.students.iter().zip(&accounts) {
                let (Some(origin), Some(code_version)) = (
                    account.and_then(|account| origin_of(student, account, index, &work[index])),
                    student.code_version(index),
                ) else {
                    continue;
                };
                let old = latest.get(&origin.label);
                if old.is_some_and(|old| {
                    old.code_version == code_version
                        && old.attempt().imported == Some(origin.lateness)
                }) {
                    continue;
                }
                let account = old.map_or(origin.account, |old| old.account);
                let files = store_files(directory, student, index, &work[index])?;
                database.add_submission(&StoredSubmission {
                    id: SubmissionId::default(),
                    account,
                    problem: served.id,
                    time: Time::now(),
                    language: None,
                    files,
                    code_version,
                    origin: Some(origin),
                    summary: None,
                })?;
                added += 1;
            }
        }
        Ok(added)
    })?;
    notices
        .iter()
        .for_each(|(subject, reason)| session.engine.warn(&format!("{subject}: {reason}")));
    Ok(added)
}
