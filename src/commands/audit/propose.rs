//! Finds a small failing case for each program that fails. Then chooses the fewest cases such that
//! each of these programs fails at least one.

use super::audit_run::AuditRun;
use super::cover::fewest;
use super::program::AuditedProgram;
use crate::fuzz::GeneratedCase;
use crate::model::CaseResult;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

/// An accepted program, with a small case that it fails under the problem's own limits.
pub struct WronglyAcceptedProgram<'a> {
    pub program: &'a AuditedProgram,
    pub generated: Arc<GeneratedCase<'a>>,
    pub result: CaseResult,
    /// The indexes of the most convincing generated cases that it fails.
    best_failures: BTreeSet<usize>,
}

/// A case that should be added to the problem.
pub struct CaseProposal<'a> {
    pub generated: Arc<GeneratedCase<'a>>,
    /// The indexes of the `WronglyAcceptedProgram`s that fail this case.
    pub exposes: BTreeSet<usize>,
}

fn expose<'a>(
    run: &'a AuditRun,
    program: &'a AuditedProgram,
) -> Option<WronglyAcceptedProgram<'a>> {
    let best_failures = run.best_failures(program);
    let shrunk = run.shrink(*best_failures.first()?, &[program]);
    // A program that reads uninitialised memory may fail only sometimes, so several cases are
    // tried.
    let originals = best_failures
        .iter()
        .take(3)
        .map(|&at| run.cases[at].clone());
    let confirm = |case: Arc<GeneratedCase<'a>>| Some((program.confirmed_failure(&case)?, case));
    let (result, generated) = shrunk.into_iter().chain(originals).find_map(confirm)?;
    Some(WronglyAcceptedProgram {
        program,
        generated,
        result,
        best_failures,
    })
}

pub fn exposed_programs<'a>(run: &'a AuditRun) -> Vec<WronglyAcceptedProgram<'a>> {
    let audited = run.programs.iter().filter(|p| !p.accepted.names.is_empty());
    let exposed =
        (run.engine).map_with_progress("shrinking", audited.collect(), |p| expose(run, p));
    exposed.into_iter().flatten().collect()
}

impl<'a> CaseProposal<'a> {
    /// Creates a proposal, and finds which programs in `exposed` fail its case. Confirming a TLE
    /// takes the whole time limit. So a TLE is confirmed only if `depends_on_it` returns true,
    /// which means that no other case was chosen for that program.
    fn new(
        generated: Arc<GeneratedCase<'a>>,
        exposed: &[WronglyAcceptedProgram],
        depends_on_it: impl Fn(usize) -> bool,
    ) -> Self {
        let fails = |&index: &usize| {
            let (program, own) = (exposed[index].program, &exposed[index].generated);
            own.input.bytes == generated.input.bytes
                || match program.quick_verdict(&generated) {
                    Ok(verdict) if verdict.is_over_limit() => {
                        depends_on_it(index) && program.confirmed_failure(&generated).is_some()
                    }
                    verdict => verdict.is_ok_and(|verdict| verdict.is_failure()),
                }
        };
        let exposes = (0..exposed.len()).filter(fails).collect();
        Self { generated, exposes }
    }
}

/// Returns the fewest cases such that every program fails at least one. The inputs most similar to
/// the problem's own come first. Among equally similar inputs, those that make more programs fail
/// come first.
pub fn propose_cases<'a>(
    run: &'a AuditRun,
    exposed: &[WronglyAcceptedProgram<'a>],
) -> Vec<CaseProposal<'a>> {
    let chosen = fewest(&Vec::from_iter(
        exposed.iter().map(|e| e.best_failures.clone()),
    ));
    let chosen_for = |at: usize| {
        chosen
            .iter()
            .find(|case| exposed[at].best_failures.contains(case))
    };
    let mut proposals = run
        .engine
        .map_with_progress("proposing", chosen.clone(), |case| {
            let depends_on_it = |at: usize| chosen_for(at) == Some(&case);
            let failing = (0..exposed.len()).filter(|&at| depends_on_it(at));
            let shrunk = run.shrink(case, &Vec::from_iter(failing.map(|at| exposed[at].program)));
            let generated = shrunk.unwrap_or_else(|| run.cases[case].clone());
            CaseProposal::new(generated, exposed, depends_on_it)
        });
    for (at, program) in exposed.iter().enumerate() {
        if !proposals.iter().any(|p| p.exposes.contains(&at)) {
            proposals.push(CaseProposal::new(
                program.generated.clone(),
                exposed,
                |_| false,
            ));
        }
    }
    // A shrunk case may also make other programs fail, so the cases chosen for those programs may
    // no longer be needed.
    let reach = |p: &CaseProposal| run.generator.source.reach(&p.generated.input.bytes);
    proposals.sort_by_key(reach);
    let best_proposals_for = |program: usize| {
        let all = Vec::from_iter(
            (0..proposals.len()).filter(|&at| proposals[at].exposes.contains(&program)),
        );
        let is_best = |&at: &usize| reach(&proposals[at]) == reach(&proposals[all[0]]);
        BTreeSet::from_iter(all.iter().copied().filter(is_best))
    };
    let needed = fewest(&Vec::from_iter((0..exposed.len()).map(best_proposals_for)));
    let numbered = proposals.into_iter().enumerate();
    let mut proposals =
        Vec::from_iter(numbered.filter_map(|(at, p)| needed.contains(&at).then_some(p)));
    proposals.sort_by_key(|p| (reach(p), Reverse(p.exposes.len())));
    proposals
}
