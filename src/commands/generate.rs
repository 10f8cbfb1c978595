//! `gen`: writes the inputs that `[[generate]]` lists, and their answers.

use super::bless::new_answer;
use super::file_changes::{FileChange, FileWriteStatus, ShowChanges, WriteMode, write_all};
use crate::compare::{self, CompareMode, CompareRules, TextOpener};
use crate::engine::{InputGenerator, SettledProblem};
use crate::files::text::copy_normalized;
use crate::judge::input_of;
use crate::model::Fault;
use crate::problem::{Case, CaseToGenerate, IoSettings, Problem, RequiredTestData};
use crate::session::{Error, ProblemSelection, ReferenceRunner, Result, Session};
use std::io::Read;

/// Compares the input on disk with a newly generated input. Both are compared in the form that a
/// program would receive, after any normalisation.
fn input_difference(
    case: &Case,
    io: &IoSettings,
    generated: &[u8],
) -> Result<Option<FileWriteStatus>, Fault> {
    let (mut old, mut new) = (Vec::new(), Vec::new());
    input_of(case, io)?.read_to_end(&mut old)?;
    match io.normalize {
        true => copy_normalized(generated, &mut new)?,
        false => new.extend(generated),
    }
    let rules = CompareRules {
        mode: CompareMode::Exact,
        ..CompareRules::default()
    };
    let Some(mismatch) = compare::compare(&old[..], &new[..], &rules)? else {
        return Ok(None);
    };
    let (old, new): (TextOpener, TextOpener) =
        (&|| Ok(Box::new(&old[..])), &|| Ok(Box::new(&new[..])));
    let (message, diff) = compare::explain(old, new, mismatch, &rules)?;
    Ok(Some(FileWriteStatus::Differs(message, Some(diff))))
}

/// Generates one case. The reference first runs on a temporary copy of the input, so that nothing
/// is written if the reference fails. If the input is not written, `Err` holds the status to report
/// for it.
fn generate_case(
    reference: &ReferenceRunner,
    generator: &InputGenerator,
    CaseToGenerate { case, args }: &CaseToGenerate,
    mode: WriteMode,
) -> Result<Vec<FileChange>, FileWriteStatus> {
    let (spec, input) = (reference.program.spec(), generator.generate(args)?);
    if mode == WriteMode::Check && generator.generate(args)? != input {
        let reason = "the generator is not deterministic: the same arguments gave two inputs";
        return Err(FileWriteStatus::Refused(reason.into()));
    }
    let exists = case.input().exists();
    let differs = exists.then(|| input_difference(case, &spec.io, &input));
    let differs = differs.transpose()?.flatten();
    let is_current = exists && differs.is_none();
    if !is_current && (mode == WriteMode::Check || exists && mode == WriteMode::WriteMissing) {
        return Err(differs.unwrap_or(FileWriteStatus::Missing));
    }
    let validated = reference.validated_case(case, &input)?;
    let (new_case, _input_file) = validated.map_err(FileWriteStatus::invalid_input)?;
    let needs_answer = spec.interactor.is_none();
    let answer = match needs_answer.then(|| new_answer(reference, &new_case)) {
        None | Some(Err(FileWriteStatus::Unchanged)) => None,
        Some(answer) => Some(answer?),
    };
    let input_status = match is_current {
        true => FileWriteStatus::Unchanged,
        false => mode.write(case.input(), differs, |out| out.write_all(&input)),
    };
    if matches!(input_status, FileWriteStatus::Failed(_)) {
        return Err(input_status);
    }
    let answer_status = answer.map_or(FileWriteStatus::Unchanged, |(output, differs)| {
        mode.write(case.answer(), differs, |out| output.write_to(out))
    });
    Ok(vec![
        input_status.of(case.input()),
        answer_status.of(case.answer()),
    ])
}

pub fn generate(
    session: &Session,
    target: &ProblemSelection,
    mode: WriteMode,
    show: ShowChanges,
) -> Result<Vec<FileChange>> {
    let write = |problem: &Problem, settled: &SettledProblem| {
        let (engine, entries) = (&session.engine, Vec::from_iter(&problem.tools.to_generate));
        if entries.is_empty() {
            return Ok(Vec::new());
        }
        let Some(generator) = &problem.tools.generator else {
            return Err(Error::Usage(format!(
                "{} has no generator; name one with --generator or in problem.toml",
                problem.user_path.display()
            )));
        };
        let generator = InputGenerator::build(engine, generator, problem)?;
        let reference = ReferenceRunner::build(session, problem, settled)?;
        let changes = engine.map_with_progress("generating", entries, |entry| {
            let changes = generate_case(&reference, &generator, entry, mode);
            changes.unwrap_or_else(|status| vec![status.of(entry.case.input())])
        });
        Ok(changes.into_iter().flatten().collect())
    };
    let problems = session.load(target, RequiredTestData::Nothing)?;
    let changes = write_all(session, problems, mode, write, show)?;
    if changes.is_empty() {
        let what = "there is nothing to generate; list cases as [[generate]] in problem.toml";
        return Err(Error::Usage(what.into()));
    }
    Ok(changes)
}
