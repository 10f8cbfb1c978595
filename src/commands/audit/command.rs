//! Runs `audit`, from reading the class's submissions to building the report.

use super::accepted::{self, AcceptedProgram, find_accepted};
use super::audit_run::AuditRun;
use super::mutants;
use super::program::AuditedProgram;
use super::propose::{exposed_programs, propose_cases};
use crate::classroom::StudentWork;
use crate::engine::SettledProblem;
use crate::fuzz::{CaseGenerator, DistanceFromCases, GeneratedCase};
use crate::grading::{ClassInputPaths, ClassSubmissions};
use crate::import::locate_new_case;
use crate::model::{AuditCase, AuditFinding, AuditReport, AuditedProblem, Fault, ProposedCase};
use crate::problem::{Case, Problem, ProgramSources, RequiredTestData};
use crate::program::CompileErrorVerdict;
use crate::session::new_case::require_writable;
use crate::session::{Error, ProblemSelection, Result, Session};

pub struct AuditOptions {
    pub runs: u64,
    pub seed: u64,
    pub max_size: Option<u64>,
    /// The folder, inside each problem, to which the proposed cases are written.
    pub save: Option<String>,
    /// Under `--mutants`, the most mutants to make of each problem's solution.
    pub max_mutants: Option<usize>,
}

impl AuditOptions {
    /// Returns the case that `--save` writes next: the lowest-numbered case in the `save` folder
    /// that does not exist yet. Returns `None` without `--save`.
    fn destination(&self, problem: &Problem) -> Result<Option<Case>> {
        let Some(folder) = &self.save else {
            return Ok(None);
        };
        require_writable(problem)?;
        let mut number = 1;
        loop {
            let name = format!("{}/{number}", folder.trim_end_matches('/'));
            let case = locate_new_case(problem, &name)
                .map_err(|error| Error::Usage(format!("--save: {error}")))?;
            let is_taken = problem.spec.cases.iter().any(|case| case.name == name);
            if !is_taken && !case.blobs().any(|blob| blob.exists()) {
                return Ok(Some(case));
            }
            number += 1;
        }
    }
}

struct Auditor<'a> {
    session: &'a Session,
    options: &'a AuditOptions,
    report: AuditReport,
}

fn new_case(generator: &CaseGenerator, generated: &GeneratedCase) -> AuditCase {
    AuditCase {
        input: String::from_utf8_lossy(&generated.input.bytes).into_owned(),
        expected: String::from_utf8_lossy(&generated.answer).into_owned(),
        validated: generator.has_validator,
        beyond_cases: generator.source.reach(&generated.input.bytes) > DistanceFromCases::Within,
    }
}

impl Auditor<'_> {
    fn warn(&mut self, problem: &Problem, what: &str) {
        let warning = format!("{}: {what}", problem.spec.name);
        self.session.engine.warn(&warning);
        self.report.warnings.push(warning);
    }

    fn leave_out(&mut self, problem: &Problem, name: &str, why: &str) {
        self.report.has_judge_error = true;
        let why = why.lines().next().unwrap_or_default();
        self.warn(problem, &format!("{name} is not audited: {why}"));
    }

    fn build(
        &self,
        accepted: AcceptedProgram,
        settled: &SettledProblem,
    ) -> Result<AuditedProgram, Fault> {
        match self.session.engine.prepare(&accepted.submission, settled)? {
            Ok(prepared) => Ok(AuditedProgram::new(accepted, prepared)),
            Err(CompileErrorVerdict(errors)) => Err(Fault::Machine(format!(
                "a program no longer compiles:\n{errors}"
            ))),
        }
    }

    fn audit(
        &mut self,
        problem: &Problem,
        settled: &SettledProblem,
        programs: Vec<(String, ProgramSources)>,
    ) -> Result<()> {
        let (session, options, name) = (self.session, self.options, &problem.spec.name);
        let generator = CaseGenerator::new(session, problem, settled, options.max_size)?;
        let named = programs.into_iter().map(|(name, s)| (Some(name), s));
        let witnesses = accepted::examples(problem, |e| {
            e.expected.is_accepted() && !generator.has_validator
        });
        let programs = named.chain(witnesses.map(|(_, sources)| (None, sources)));
        let (accepted, unjudged) = find_accepted(programs.collect(), problem, settled, session);
        for (name, why) in unjudged {
            self.leave_out(problem, &name, &why);
        }
        let mut summary = AuditedProblem {
            problem: name.clone(),
            accepted: accepted.iter().map(|program| program.names.len()).sum(),
            inputs: 0,
            mutated: generator.source.mutates(),
            mutants: None,
        };
        if summary.accepted == 0 {
            self.report.problems.push(summary);
            return Ok(());
        }
        if accepted.len() == 1 && !generator.has_validator {
            self.warn(problem, "nothing can be found: without a validator an input counts only if another accepted program passes it, and there is no other; try `stress`");
        }
        let engine = &session.engine;
        let programs = engine.map_with_progress("building", accepted, |a| self.build(a, settled));
        let programs = programs.into_iter().collect::<Result<_, _>>()?;
        let run = AuditRun::run(engine, generator, programs, options.seed, options.runs)?;
        summary.inputs = run.cases.len();
        self.report.problems.push(summary);
        self.report_failures(problem, &run)
    }

    fn audit_mutants(
        &mut self,
        problem: &Problem,
        settled: &SettledProblem,
        limit: usize,
    ) -> Result<()> {
        let (session, options) = (self.session, self.options);
        let generator = match CaseGenerator::new(session, problem, settled, options.max_size) {
            _ if problem.spec.suite.is_some() => {
                Err("its cases are the tests of a suite".to_owned())
            }
            Err(Error::Usage(why)) => Err(why),
            generator => Ok(generator?),
        };
        let (mut mutants, programs) = mutants::run_on_cases(session, problem, settled, limit)?;
        let mut summary = AuditedProblem {
            problem: problem.spec.name.clone(),
            accepted: mutants.survivors.len(),
            inputs: 0,
            mutated: generator.as_ref().is_ok_and(|it| it.source.mutates()),
            mutants: None,
        };
        let first_finding = self.report.findings.len();
        match generator {
            _ if mutants.survivors.is_empty() => {}
            Err(why) => self.warn(
                problem,
                &format!("no new input is tried on the mutants: {why}"),
            ),
            Ok(generator) => {
                let run = AuditRun::run(
                    &session.engine,
                    generator,
                    programs,
                    options.seed,
                    options.runs,
                )?;
                summary.inputs = run.cases.len();
                self.report_failures(problem, &run)?;
            }
        }
        for finding in &mut self.report.findings[first_finding..] {
            let mut exposed = mutants
                .survivors
                .extract_if(.., |(name, _)| *name == finding.submission);
            finding.mutant = exposed.next().map(|(_, change)| change);
            mutants.exposed += 1;
        }
        summary.mutants = Some(mutants);
        self.report.problems.push(summary);
        Ok(())
    }

    /// Adds to the report the programs that failed a generated case in `run`, and the proposed
    /// cases that make them fail.
    fn report_failures(&mut self, problem: &Problem, run: &AuditRun) -> Result<()> {
        let (session, name) = (self.session, &problem.spec.name);
        let mut exposed = exposed_programs(run);
        // A mutant needs no diagnosis, because its edit explains why it fails.
        let unexplained = exposed
            .iter_mut()
            .filter(|_| self.options.max_mutants.is_none());
        run.engine.map(unexplained, |e| {
            session.diagnose(&e.program.prepared, &e.generated.case, &mut e.result)
        });
        for found in &exposed {
            let finding = |submission: &String| AuditFinding {
                problem: name.clone(),
                submission: submission.clone(),
                verdict: found.result.verdict,
                case: new_case(&run.generator, &found.generated),
                message: found.result.message.clone(),
                cause: found.result.cause.clone(),
                mutant: None,
            };
            let names = found.program.accepted.names.iter();
            self.report.findings.extend(names.map(finding));
        }
        let proposals = propose_cases(run, &exposed);
        run.engine.check_cancelled()?;
        for proposal in proposals {
            let destination = self.options.destination(problem)?;
            destination
                .iter()
                .try_for_each(|case| proposal.generated.save(case))?;
            let names =
                (proposal.exposes.iter()).flat_map(|&at| &exposed[at].program.accepted.names);
            self.report.proposed.push(ProposedCase {
                problem: name.clone(),
                case: new_case(&run.generator, &proposal.generated),
                exposes: names.cloned().collect(),
                saved: destination.map(|case| case.input().display_path()),
            });
        }
        Ok(())
    }
}

/// Audits the class's submissions, or else each problem's example solutions or the mutants of its solution.
pub fn audit(
    session: &Session,
    target: &ProblemSelection,
    download: Option<&ClassInputPaths>,
    options: &AuditOptions,
) -> Result<AuditReport> {
    let class = download
        .map(|download| ClassSubmissions::read(session, target, download))
        .transpose()?;
    let mut problems = match &class {
        Some(class) => class.problems.clone(),
        None => session.load(target, RequiredTestData::Cases)?,
    };
    // Usage errors are reported before any program is run.
    for problem in &problems {
        options.destination(problem)?;
        if options.max_mutants.is_some() {
            mutants::program_to_edit(problem)?;
        } else if class.is_none() && problem.tools.examples.is_empty() {
            let address = problem.user_path.display();
            return Err(Error::Usage(format!(
                "{address} has no submissions of its own; name the class's with --submissions"
            )));
        }
    }
    let settled = session.settle(&mut problems, download.map(|download| download.submissions))?;
    session.engine.require_isolation()?;
    let report = AuditReport {
        seed: options.seed,
        warnings: problems.iter().flat_map(|p| p.warnings.clone()).collect(),
        ..AuditReport::default()
    };
    let mut auditor = Auditor {
        session,
        options,
        report,
    };
    for (at, (problem, settled)) in problems.iter().zip(&settled).enumerate() {
        if let Some(limit) = options.max_mutants {
            auditor.audit_mutants(problem, settled, limit)?;
            continue;
        }
        let mut programs = Vec::from_iter(accepted::examples(problem, |_| class.is_none()));
        for (student, work) in class.iter().flat_map(|class| &class.students) {
            match &work[at] {
                StudentWork::Program { sources, .. } => {
                    programs.push((student.label.clone(), sources.clone()))
                }
                StudentWork::Undecided { reason, .. } => {
                    auditor.leave_out(problem, &student.label, reason)
                }
                StudentWork::Missing => {}
            }
        }
        auditor.audit(problem, settled, programs)?;
    }
    Ok(auditor.report)
}
