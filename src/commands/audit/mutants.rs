//! `audit --mutants`: adds one bug at a time to a right solution, and finds the bugs that the cases miss.

use super::accepted::{self, AcceptedProgram};
use super::program::AuditedProgram;
use crate::engine::{SettledProblem, Submission, Task};
use crate::model::{Fault, MutantAuditTotals, SubmissionResult, Verdict};
use crate::mutation::{EditPurpose, MutantOutcome, MutantTester, ProgramMutants};
use crate::problem::{JuryProgram, Problem, ProgramRole, ProgramSources};
use crate::session::{Error, Result, Session};

/// Of several accepted examples, the one whose mutants are usually quickest to run is edited.
const PREFERRED_EXTENSIONS: [&str; 4] = [".c", ".cpp", ".py", ".java"];

/// Returns the name and the sources of the program to edit: the reference, or else an accepted example.
pub fn program_to_edit(problem: &Problem) -> Result<(String, ProgramSources)> {
    let mut candidates =
        Vec::from_iter(accepted::examples(problem, |it| it.expected.is_accepted()));
    candidates
        .iter_mut()
        .for_each(|(name, _)| name.insert_str(0, "submissions/"));
    candidates.sort_by_key(|(name, _)| {
        PREFERRED_EXTENSIONS
            .iter()
            .position(|it| name.ends_with(it))
            .unwrap_or(usize::MAX)
    });
    if let Some(JuryProgram::Program(reference)) = &problem.tools.reference {
        candidates.insert(
            0,
            (
                "the reference".into(),
                reference.list(ProgramRole::Reference)?,
            ),
        );
    }
    let has_edits = |(_, sources): &(_, ProgramSources)| {
        ProgramMutants::new(sources, &problem.spec, EditPurpose::AddBug, &[], 1).count() > 0
    };
    candidates.into_iter().find(has_edits).ok_or_else(|| {
        Error::Usage(format!(
            "--mutants: {} has no reference and no accepted example in C, C++, Java or Python; name one with --reference",
            problem.user_path.display()
        ))
    })
}

fn judge_original(
    session: &Session,
    problem: &Problem,
    settled: &SettledProblem,
    name: &str,
    sources: &ProgramSources,
) -> Result<SubmissionResult, Fault> {
    let task = Task::new(
        settled.clone(),
        problem.selection.clone(),
        Submission::Sources(sources.clone()),
    );
    let result = session
        .judge(vec![task])
        .remove(0)
        .into_report(name, &problem.spec);
    session.engine.check_cancelled()?;
    let problem = &problem.spec.name;
    let first_failure = result.failed_cases().next();
    let failure = match first_failure {
        Some(case) => case.to_fault(&format!("{problem}: on {}, {name}", case.name)),
        None if result.verdict == Verdict::Accepted => return Ok(result),
        None => Fault::Problem(format!(
            "{problem}: {name} got {}: {}",
            result.verdict, result.message
        )),
    };
    Err(failure
        .reworded(|what| format!("{what}\n--mutants needs a program that passes every case")))
}

/// Runs at most `limit` mutants on the problem's cases. Returns the counts so far, and the programs to
/// try on new inputs: the unedited program, which has no name, and each mutant that passes every case.
pub fn run_on_cases(
    session: &Session,
    problem: &Problem,
    settled: &SettledProblem,
    limit: usize,
) -> Result<(MutantAuditTotals, Vec<AuditedProgram>)> {
    let (engine, purpose) = (&session.engine, EditPurpose::AddBug);
    let (name, sources) = program_to_edit(problem)?;
    let judged = judge_original(session, problem, settled, &name, &sources)?;
    let mutants = ProgramMutants::new(&sources, &problem.spec, purpose, &[], limit);
    let cases = Vec::from_iter(problem.selected_cases());
    let tester = MutantTester::new(engine, settled, &cases, &mutants, &judged, purpose)?;
    let test = |number| engine.check_cancelled().and_then(|()| tester.test(number));
    let outcomes =
        engine.map_with_progress("trying mutants", Vec::from_iter(0..mutants.count()), test);

    let time = judged.slowest_case_time();
    let audited = |names, sources, prepared| {
        AuditedProgram::new(
            AcceptedProgram {
                names,
                submission: Submission::Sources(sources),
                time,
            },
            prepared,
        )
    };
    let mut programs = vec![audited(
        Vec::new(),
        sources.clone(),
        tester.original.clone(),
    )];
    let mut summary = MutantAuditTotals {
        program: name,
        untried: mutants.possible - mutants.count(),
        ..MutantAuditTotals::default()
    };
    for (number, outcome) in outcomes.into_iter().enumerate() {
        match outcome? {
            MutantOutcome::DoesNotCompile => {}
            MutantOutcome::FailsACase => summary.killed += 1,
            MutantOutcome::PassesEveryCase(prepared) => {
                let name = format!("mutant {}", summary.survivors.len() + 1);
                programs.push(audited(
                    vec![name.clone()],
                    mutants.sources(number),
                    *prepared,
                ));
                summary.survivors.push((name, mutants.change(number)));
            }
        }
    }
    Ok((summary, programs))
}
