//! The whole of `audit`, from the download to the report.

use super::accepted::{self, Accepted};
use super::hearing::Hearing;
use super::propose::{Exposed, exposed, proposals};
use super::subject::Subject;
use crate::classroom::StudentWork;
use crate::commands::bless::require_writable;
use crate::engine::{Diagnosis, SettledProblem, Submission, is_unexplained};
use crate::fuzz::{Examiner, Question, Reach};
use crate::grading::{Course, Download};
use crate::import::place_for_case;
use crate::model::{
    AuditFinding, AuditReport, AuditedProblem, Cause, Fault, NewCase, ProgressEvent, ProposedCase,
};
use crate::problem::{Case, Problem, RequiredFiles, Sources};
use crate::program::Build;
use crate::session::{Error, Result, Session, Target, warnings_of};

pub struct AuditOptions {
    pub runs: u64,
    pub seed: u64,
    pub max_size: Option<u64>,
    /// The folder in each problem that gets the proposed cases.
    pub save: Option<String>,
}

/// The first number in the folder that no case has.
fn free_place(problem: &Problem, folder: &str) -> Result<Case> {
    require_writable(problem)?;
    let mut number = 1;
    loop {
        let name = format!("{}/{number}", folder.trim_end_matches('/'));
        let place = place_for_case(problem, &name)
            .map_err(|error| Error::Usage(format!("--save: {error}")))?;
        let is_taken = problem.spec.cases.iter().any(|case| case.name == name);
        if !is_taken && !place.blobs().any(|blob| blob.exists()) {
            return Ok(place);
        }
        number += 1;
    }
}

struct Auditor<'a> {
    session: &'a Session<'a>,
    options: &'a AuditOptions,
    report: AuditReport,
}

fn new_case(examiner: &Examiner, question: &Question) -> NewCase {
    NewCase {
        input: String::from_utf8_lossy(&question.input.bytes).into_owned(),
        expected: String::from_utf8_lossy(&question.answer).into_owned(),
        validated: examiner.has_validator,
        beyond_cases: examiner.source.reach(&question.input.bytes) > Reach::Within,
    }
}

fn cause_of(
    found: &Exposed,
    examiner: &Examiner,
    settled: &SettledProblem,
    session: &Session,
) -> Option<Cause> {
    let builder = session.builder(settled);
    let finding = || {
        let program = &found.subject.program;
        let row = settled.spec().languages.row(&program.language)?;
        let is_wanted = session.settings.diagnosis == Diagnosis::WithSanitizers
            && is_unexplained(&found.result);
        row.sanitize
            .as_ref()
            .filter(|_| is_wanted && !program.sanitized)?;
        let program =
            Build::for_diagnosis(builder, &found.subject.accepted.sources, settled.spec())?;
        examiner
            .oracle
            .judge
            .diagnose(builder.runner, &program, &found.question.case)
            .ok()?
    };
    finding().or_else(|| found.result.cause.clone())
}

impl Auditor<'_> {
    fn warn(&mut self, problem: &Problem, what: &str) {
        let warning = format!("{}: {what}", problem.spec.name);
        (self.session.observer)(ProgressEvent::Warning(&warning));
        self.report.warnings.push(warning);
    }

    fn leave_out(&mut self, problem: &Problem, name: &str, why: &str) {
        self.report.has_judge_error = true;
        let why = why.lines().next().unwrap_or_default();
        self.warn(problem, &format!("{name} is not audited: {why}"));
    }

    fn subjects(
        &self,
        accepted: Vec<Accepted>,
        settled: &SettledProblem,
    ) -> Result<Vec<Subject>, Fault> {
        let Session { engine, cancel, .. } = self.session;
        let built = self.session.stage("building", accepted, |accepted| {
            let program = engine.build(
                &Submission::Sources(accepted.sources.clone()),
                settled,
                cancel,
            )?;
            let program = program.map_err(|error| {
                Fault::Machine(format!("a program no longer compiles:\n{}", error.0))
            })?;
            Ok(Subject::new(accepted, program))
        });
        built.into_iter().collect()
    }

    fn audit(
        &mut self,
        problem: &Problem,
        settled: &SettledProblem,
        programs: Vec<(String, Sources)>,
    ) -> Result<()> {
        let (session, options, name) = (self.session, self.options, &problem.spec.name);
        let examiner = Examiner::new(session, problem, settled, options.max_size)?;
        let mut programs = Vec::from_iter(
            programs
                .into_iter()
                .map(|(name, sources)| (Some(name), sources)),
        );
        let witnesses = accepted::examples(problem, |e| {
            e.expected.is_accepted() && !examiner.has_validator
        });
        programs.extend(witnesses.map(|(_, sources)| (None, sources)));
        let (accepted, unjudged) = accepted::among(programs, problem, settled, session);
        for (name, why) in unjudged {
            self.leave_out(problem, &name, &why);
        }
        let mut summary = AuditedProblem {
            problem: name.clone(),
            accepted: accepted.iter().map(|program| program.names.len()).sum(),
            inputs: 0,
            mutated: examiner.source.mutates(),
        };
        if summary.accepted == 0 {
            self.report.problems.push(summary);
            return Ok(());
        }
        if accepted.len() == 1 && !examiner.has_validator {
            self.warn(problem, "nothing can be found: without a validator an input counts only if another accepted program passes it, and there is no other; try `stress`");
        }
        let subjects = self.subjects(accepted, settled)?;
        let hearing = Hearing::hold(examiner, subjects, options.seed, options.runs, session)?;
        summary.inputs = hearing.questions.len();
        self.report.problems.push(summary);

        let (exposed, examiner) = (exposed(&hearing, session), &hearing.examiner);
        let causes = session.engine.map(exposed.iter(), |found| {
            cause_of(found, examiner, settled, session)
        });
        for (found, cause) in exposed.iter().zip(causes) {
            let finding = |submission: &String| AuditFinding {
                problem: name.clone(),
                submission: submission.clone(),
                verdict: found.result.verdict,
                case: new_case(examiner, &found.question),
                message: found.result.message.clone(),
                cause: cause.clone(),
            };
            self.report
                .findings
                .extend(found.subject.accepted.names.iter().map(finding));
        }
        let proposals = proposals(&hearing, &exposed, session);
        if session.cancel.is_cancelled() {
            return Err(Fault::Cancelled.into());
        }
        for proposal in proposals {
            let place = options
                .save
                .as_ref()
                .map(|folder| free_place(problem, folder))
                .transpose()?;
            if let Some(place) = &place {
                proposal.question.save(place)?;
            }
            let names = proposal
                .exposes
                .iter()
                .flat_map(|&at| &exposed[at].subject.accepted.names);
            self.report.proposed.push(ProposedCase {
                problem: name.clone(),
                case: new_case(examiner, &proposal.question),
                exposes: names.cloned().collect(),
                saved: place.map(|place| place.input().shown()),
            });
        }
        Ok(())
    }
}

/// Without a download, it audits each problem's own submissions.
pub fn audit(
    session: &Session,
    target: &Target,
    download: Option<&Download>,
    options: &AuditOptions,
) -> Result<AuditReport> {
    let course = download
        .map(|download| Course::read(session, target, download))
        .transpose()?;
    let mut problems = match &course {
        Some(course) => course.problems.clone(),
        None => session.load(target, RequiredFiles::Cases)?,
    };
    // What is wrong with the command is said before the long part.
    for problem in &problems {
        options
            .save
            .as_ref()
            .map(|folder| free_place(problem, folder))
            .transpose()?;
        if course.is_none() && problem.tools.examples.is_empty() {
            let address = problem.address.display();
            return Err(Error::Usage(format!(
                "{address} has no submissions of its own; name the class's with --submissions"
            )));
        }
    }
    let settled = session.settle(&mut problems, download.map(|download| download.submissions))?;
    session.engine.require_isolation(session.cancel)?;
    let report = AuditReport {
        schema: 1,
        seed: options.seed,
        problems: Vec::new(),
        findings: Vec::new(),
        proposed: Vec::new(),
        warnings: warnings_of(&problems),
        has_judge_error: false,
    };
    let mut auditor = Auditor {
        session,
        options,
        report,
    };
    for (at, (problem, settled)) in problems.iter().zip(&settled).enumerate() {
        let mut programs = Vec::from_iter(accepted::examples(problem, |_| course.is_none()));
        for (student, work) in course.iter().flat_map(|course| &course.students) {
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
