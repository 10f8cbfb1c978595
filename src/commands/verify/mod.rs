//! `verify`: checks that a problem's inputs, validators, checker, reference and example solutions
//! agree with each other, and says which of those checks it could not make.

mod checker;
mod inputs;
mod solutions;
mod timing;
mod verifier;

use crate::model::{Fault, ProblemNote, Report, ReportKind, VerifySummary, Warning, pluralize};
use crate::problem::{Problem, RequiredTestData};
use crate::session::{
    Error, ProblemSelection, Result, Session, case_previews, result_warnings, warnings_of,
};
use verifier::{ProblemVerifier, VerifyFindings};

#[derive(Clone, Copy)]
pub struct VerifyOptions {
    pub is_strict: bool,
    pub measures_timing: bool,
}

fn check(verifier: &mut ProblemVerifier, options: VerifyOptions) -> Result<()> {
    let problem = verifier.problem;
    for warning in &problem.tools.verify_warnings {
        verifier.warn(warning);
    }
    for part in &problem.tools.unread_parts {
        verifier.skip(part);
    }
    let (selected, all) = (problem.selection.0.len(), problem.spec.cases.len());
    if selected < all {
        verifier.skip(format!(
            "{} of {} are not selected, so no example is required to fail",
            all - selected,
            pluralize(all, "case")
        ));
    }
    verifier.session.engine.require_checkers(verifier.settled)?;
    if problem.spec.suite.is_none() {
        inputs::check(verifier)?;
        checker::check(verifier)?;
    }
    let solutions = solutions::check(verifier)?;
    match options.measures_timing {
        true => timing::measure(verifier, &solutions)?,
        false => timing::warn_of_slow_accepted(verifier, &solutions),
    }
    Ok(())
}

/// Returns a note for each problem in which `--case` selects nothing.
fn unselected_problems(
    session: &Session,
    target: &ProblemSelection,
    selected: &[Problem],
) -> Result<Vec<ProblemNote>> {
    if target.cases.is_empty() {
        return Ok(Vec::new());
    }
    let whole = ProblemSelection {
        paths: target.paths.clone(),
        source: None,
        cases: Vec::new(),
    };
    let all = session.load(&whole, RequiredTestData::Cases)?;
    let names = all.iter().map(|problem| &problem.spec.name);
    let left_out = names.filter(|&name| selected.iter().all(|other| other.spec.name != *name));
    let note = |name: &String| ProblemNote {
        problem: name.clone(),
        message: "none of its cases is selected".into(),
    };
    Ok(left_out.map(note).collect())
}

pub fn verify(
    session: &Session,
    target: &ProblemSelection,
    options: VerifyOptions,
) -> Result<Report> {
    let mut problems = session.load(target, RequiredTestData::Cases)?;
    let settled = session.settle(&mut problems, None)?;
    let mut findings = VerifyFindings {
        summary: VerifySummary {
            problems: problems.len(),
            unchecked: unselected_problems(session, target, &problems)?,
            timing: options.measures_timing.then(Vec::new),
            is_strict: options.is_strict,
            ..VerifySummary::default()
        },
        ..VerifyFindings::default()
    };
    for (problem, settled) in problems.iter().zip(&settled) {
        let mut verifier = ProblemVerifier::new(session, problem, settled, &mut findings);
        match check(&mut verifier, options) {
            Err(Error::Fault(Fault::Cancelled)) => break,
            Err(Error::Fault(fault)) => {
                verifier.fault(fault.to_string());
                verifier.findings.summary.has_judge_error = true;
            }
            other => other?,
        }
        verifier.finish();
    }
    let VerifyFindings {
        mut summary,
        results,
        mut warnings,
    } = findings;
    summary.was_interrupted = session.engine.cancel.is_cancelled();
    warnings.extend(summary.unchecked.iter().cloned().map(Warning::Unchecked));
    let about_results = result_warnings::warnings(session, &results);
    Ok(Report {
        kind: ReportKind::Verify(summary),
        results,
        warnings: [warnings_of(&problems), about_results, warnings].concat(),
        case_previews: case_previews(&problems),
    })
}
