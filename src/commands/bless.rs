//! `bless`: writes the missing expected outputs from the reference, and checks the existing ones.

use super::file_changes::{FileChange, FileWriteStatus, ShowChanges, WriteMode, write_all};
use crate::engine::SettledProblem;
use crate::files::NamedBlob;
use crate::judge::{ProgramOutput, compare_written};
use crate::model::{CaseResult, Verdict};
use crate::problem::{Case, Problem, RequiredTestData};
use crate::session::{Error, ProblemSelection, ReferenceRunner, Result, Session};

fn reference_failed(
    reference: &ReferenceRunner,
    case: &Case,
    mut result: CaseResult,
) -> FileWriteStatus {
    (reference.session).diagnose(&reference.program, case, &mut result);
    match result.verdict {
        Verdict::Skipped => FileWriteStatus::Interrupted,
        Verdict::JudgeError => FileWriteStatus::Failed(result.message),
        _ => FileWriteStatus::ReferenceFailed(Box::new(result)),
    }
}

/// Whether the reference passes the case when `output` is used as the answer. A checker may report
/// an outdated answer as a fault in the problem, and replacing the answer removes that fault.
fn passes_with_answer(reference: &ReferenceRunner, case: &Case, output: &ProgramOutput) -> bool {
    let answer = output.open().and_then(|output| reference.temp_file(output));
    answer.is_ok_and(|answer| {
        let case = case.clone().with_answer(&*answer);
        reference.program.run(&case).result.verdict == Verdict::Accepted
    })
}

/// Runs the reference and returns its output. If the case already has an answer, also returns how
/// that answer differs. Returns `Err` with the file's status if nothing should be written, for
/// example because the answer is already correct.
pub(super) fn new_answer(
    reference: &ReferenceRunner,
    case: &Case,
) -> Result<(ProgramOutput, Option<FileWriteStatus>), FileWriteStatus> {
    let (expectation, has_answer) = (&case.expectation, case.answer().exists());
    // These cases get no answer file. A file would add a requirement that the case's settings in
    // problem.toml do not ask for.
    let needs_no_file = expectation.answer.is_inline()
        || expectation.matches.is_some()
        || expectation.has_assertions() && !has_answer;
    let mut case = case.clone();
    case.expectation.exit = Some(expectation.exit());
    case.expectation.writes.clear();
    let is_missing = !has_answer && !needs_no_file;
    let run = match is_missing {
        true => reference.program.record(&case),
        false => reference.program.run(&case),
    };
    match (run.result.verdict, run.output) {
        (_, Some(output)) if is_missing => Ok((output, None)),
        (Verdict::Accepted, _) => Err(FileWriteStatus::Unchanged),
        (verdict, Some(output))
            if !needs_no_file
                && (verdict != Verdict::JudgeError
                    || passes_with_answer(reference, &case, &output)) =>
        {
            let diff = run.result.detail.and_then(|detail| detail.difference);
            Ok((
                output,
                Some(FileWriteStatus::Differs(run.result.message, diff)),
            ))
        }
        _ => Err(reference_failed(reference, &case, run.result)),
    }
}

pub fn bless(
    session: &Session,
    target: &ProblemSelection,
    mode: WriteMode,
    show: ShowChanges,
) -> Result<Vec<FileChange>> {
    let write = |problem: &Problem, settled: &SettledProblem| {
        if problem.spec.interactor.is_some() {
            let name = &problem.spec.name;
            let what = format!("{name} is interactive, so it has no outputs to write");
            return Err(Error::Usage(what));
        }
        let reference = ReferenceRunner::build(session, problem, settled)?;
        let (cases, bless) = (problem.selected_cases(), |c| {
            bless_case(&reference, c, mode)
        });
        let changes = session
            .engine
            .map_with_progress("solving", cases.collect(), bless);
        Ok(changes.into_iter().flatten().collect())
    };
    let problems = session.load(target, RequiredTestData::Inputs)?;
    write_all(session, problems, mode, write, show)
}

fn bless_case(reference: &ReferenceRunner, case: &Case, mode: WriteMode) -> Vec<FileChange> {
    let answer = match reference.validators.rejection(case) {
        Ok(None) => new_answer(reference, case),
        Ok(Some(reason)) => return vec![FileWriteStatus::invalid_input(reason).of(case.input())],
        Err(fault) => Err(fault.into()),
    };
    let status = match answer {
        Ok((output, differs)) => mode.write(case.answer(), differs, |out| output.write_to(out)),
        Err(status) => status,
    };
    let has_failed = matches!(
        status,
        FileWriteStatus::ReferenceFailed(_)
            | FileWriteStatus::Failed(_)
            | FileWriteStatus::Interrupted
    );
    let mut changes = vec![status.of(case.answer())];
    if !has_failed && !case.expectation.writes.is_empty() {
        changes.retain(|_| case.answer().exists());
        changes.extend(bless_written_files(reference, case, mode));
    }
    changes
}

/// Writes the expected content of each output file that is listed in the case's `writes` setting.
fn bless_written_files(
    reference: &ReferenceRunner,
    case: &Case,
    mode: WriteMode,
) -> Vec<FileChange> {
    let (expected, run) = (&case.expectation.writes, reference.program.record(case));
    if run.output.is_none() {
        return vec![reference_failed(reference, case, run.result).of(&expected[0].blob)];
    }
    let bless = |file: &NamedBlob, written: Option<ProgramOutput>| {
        let missing =
            || FileWriteStatus::Failed(format!("the reference left no file {}", file.name));
        let (written, mut differs) = (written.ok_or_else(missing)?, None);
        if file.blob.exists() {
            let judgement = compare_written(file, &written, &case.expectation.rules)?;
            let judgement = judgement.ok_or(FileWriteStatus::Unchanged)?;
            differs = Some(FileWriteStatus::Differs(
                judgement.message,
                judgement.detail.difference,
            ));
        }
        Ok(mode.write(&file.blob, differs, |out| written.write_to(out)))
    };
    let change = |(file, written)| {
        bless(file, written)
            .unwrap_or_else(|status| status)
            .of(&file.blob)
    };
    expected.iter().zip(run.written).map(change).collect()
}
