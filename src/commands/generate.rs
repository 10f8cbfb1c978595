//! `gen`: writes the inputs that `[[generate]]` lists, and their answers.

use super::bless::new_answer;
use super::file_changes::{FileChange, FileWriteStatus, ShowChanges, WriteMode, write_all};
use crate::compare::{self, CompareMode, CompareRules, TextOpener};
use crate::engine::{Engine, InputGenerator, SettledProblem};
use crate::files::text::copy_normalized;
use crate::judge::input_of;
use crate::model::Fault;
use crate::problem::{Case, CaseToGenerate, IoSettings, Problem, RequiredTestData};
use crate::session::{Error, ProblemSelection, ReferenceRunner, Result, Session};
use std::collections::{BTreeMap, HashMap};
use std::io::Read;

/// The generators that a problem's `[[generate]]` entries need, built and ready to run.
pub(super) struct ListedGenerators<'a> {
    problem: &'a Problem,
    by_name: HashMap<&'a str, InputGenerator<'a>>,
}

impl<'a> ListedGenerators<'a> {
    pub fn build(engine: &'a Engine, problem: &'a Problem) -> Result<Self, Fault> {
        let tools = &problem.tools;
        let needed = tools
            .to_generate
            .iter()
            .filter_map(|entry| tools.generator_of(entry));
        let needed = BTreeMap::from_iter(needed.map(|generator| (&*generator.name, generator)));
        let built = engine.map(needed.into_iter(), |(name, generator)| {
            Ok((name, InputGenerator::build(engine, generator, problem)?))
        });
        let by_name = built.into_iter().collect::<Result<_, Fault>>()?;
        Ok(Self { problem, by_name })
    }

    /// Runs the entry's generator, and returns the input that it prints.
    pub fn input(&self, entry: &CaseToGenerate) -> Result<Vec<u8>, Fault> {
        let lacking = || Fault::Problem("there is no generator for it".into());
        let generator = self.problem.tools.generator_of(entry).ok_or_else(lacking)?;
        self.by_name[&*generator.name].generate(&generator.args_for_entry(&entry.args))
    }
}

/// Compares the input on disk with a newly generated input. Both are compared in the form that a
/// program would receive, after any normalisation.
pub(super) fn input_difference(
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
    generators: &ListedGenerators,
    entry: &CaseToGenerate,
    mode: WriteMode,
) -> Result<Vec<FileChange>, FileWriteStatus> {
    let (spec, case, input) = (
        reference.program.spec(),
        &entry.case,
        generators.input(entry)?,
    );
    if mode == WriteMode::Check && generators.input(entry)? != input {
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
        if let Some(entry) = entries
            .iter()
            .find(|e| problem.tools.generator_of(e).is_none())
        {
            return Err(Error::Usage(format!(
                "{} has no generator for {}; name one with --generator or in problem.toml",
                problem.user_path.display(),
                entry.case.name
            )));
        }
        let generators = ListedGenerators::build(engine, problem)?;
        let reference = ReferenceRunner::build(session, problem, settled)?;
        let changes = engine.map_with_progress("generating", entries, |entry| {
            let changes = generate_case(&reference, &generators, entry, mode);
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
