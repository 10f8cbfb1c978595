//! From a hearing to a small input for each failing program, and the fewest cases for all of them.

use super::cover::fewest;
use super::hearing::Hearing;
use super::subject::{Subject, is_over_limit};
use crate::fuzz::Question;
use crate::model::CaseResult;
use crate::session::Session;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

/// One of the hearing's inputs, or what that has shrunk to.
#[derive(Clone)]
pub enum Shown<'h, 'a> {
    Original(&'h Question<'a>),
    Shrunk(Arc<Question<'a>>),
}

impl<'a> Deref for Shown<'_, 'a> {
    type Target = Question<'a>;

    fn deref(&self) -> &Question<'a> {
        match self {
            Self::Original(question) => question,
            Self::Shrunk(question) => question,
        }
    }
}

pub struct Exposed<'h, 'a> {
    pub subject: &'h Subject,
    pub question: Shown<'h, 'a>,
    pub result: CaseResult,
    evidence: BTreeSet<usize>,
}

pub struct Proposal<'h, 'a> {
    pub question: Shown<'h, 'a>,
    /// By their indexes among the exposed.
    pub exposes: BTreeSet<usize>,
}

fn expose<'h, 'a>(hearing: &'h Hearing<'a>, subject: &'h Subject) -> Option<Exposed<'h, 'a>> {
    let evidence = hearing.evidence(subject);
    let &first = evidence.first()?;
    let shrunk = hearing
        .shrink(first, &[subject])
        .map(|question| Shown::Shrunk(Arc::new(question)));
    // A program that reads uninitialised memory may fail only now and then.
    let originals = evidence
        .iter()
        .take(3)
        .map(|&at| Shown::Original(&hearing.questions[at]));
    let mut confirmed = shrunk
        .into_iter()
        .chain(originals)
        .filter_map(|q| Some((hearing.confirm(subject, &q)?, q)));
    let (result, question) = confirmed.next()?;
    drop(confirmed);
    Some(Exposed {
        subject,
        question,
        result,
        evidence,
    })
}

pub fn exposed<'h, 'a>(hearing: &'h Hearing<'a>, session: &Session) -> Vec<Exposed<'h, 'a>> {
    let audited = hearing
        .subjects
        .iter()
        .filter(|subject| !subject.accepted.names.is_empty());
    let found = session.stage("shrinking", audited.collect(), |subject| {
        expose(hearing, subject)
    });
    found.into_iter().flatten().collect()
}

/// `is_needed` says of a program that no other case is meant for it, so that a loop is worth waiting for.
fn exposed_by(
    hearing: &Hearing,
    question: &Question,
    exposed: &[Exposed],
    is_needed: impl Fn(usize) -> bool,
) -> BTreeSet<usize> {
    let fails = |&at: &usize| {
        let Exposed {
            subject,
            question: own,
            ..
        } = &exposed[at];
        let quick = || {
            subject
                .judge_quickly(&hearing.examiner, question)
                .map(|result| result.verdict)
        };
        own.input.bytes == question.input.bytes
            || match quick() {
                Ok(verdict) if is_over_limit(verdict) => {
                    is_needed(at) && hearing.confirm(subject, question).is_some()
                }
                verdict => verdict.is_ok_and(|verdict| verdict.is_failure()),
            }
    };
    (0..exposed.len()).filter(fails).collect()
}

/// Those that expose the most come first.
pub fn proposals<'h, 'a>(
    hearing: &'h Hearing<'a>,
    exposed: &[Exposed<'h, 'a>],
    session: &Session,
) -> Vec<Proposal<'h, 'a>> {
    let chosen = fewest(&Vec::from_iter(
        exposed.iter().map(|found| found.evidence.clone()),
    ));
    let meant_for = |at: usize| {
        chosen
            .iter()
            .find(|input| exposed[at].evidence.contains(input))
    };
    let mut proposals = session.stage("proposing", chosen.clone(), |input| {
        let is_needed = |at: usize| meant_for(at) == Some(&input);
        let failing = Vec::from_iter(
            (0..exposed.len())
                .filter(|&at| is_needed(at))
                .map(|at| exposed[at].subject),
        );
        let question = match hearing.shrink(input, &failing) {
            Some(question) => Shown::Shrunk(Arc::new(question)),
            None => Shown::Original(&hearing.questions[input]),
        };
        let exposes = exposed_by(hearing, &question, exposed, is_needed);
        Proposal { question, exposes }
    });
    for (at, found) in exposed.iter().enumerate() {
        if !proposals
            .iter()
            .any(|proposal| proposal.exposes.contains(&at))
        {
            proposals.push(Proposal {
                exposes: exposed_by(hearing, &found.question, exposed, |_| false),
                question: found.question.clone(),
            });
        }
    }
    // A shrunk case may expose more than it was chosen for.
    proposals.sort_by_key(|proposal| {
        hearing
            .examiner
            .source
            .reach(&proposal.question.input.bytes)
    });
    let reach = |at: usize| {
        hearing
            .examiner
            .source
            .reach(&proposals[at].question.input.bytes)
    };
    let exposing = |program: usize| {
        let all = Vec::from_iter(
            (0..proposals.len()).filter(|&at| proposals[at].exposes.contains(&program)),
        );
        BTreeSet::from_iter(all.iter().copied().filter(|&at| reach(at) == reach(all[0])))
    };
    let kept = fewest(&Vec::from_iter((0..exposed.len()).map(exposing)));
    let kept = proposals
        .into_iter()
        .enumerate()
        .filter(|(at, _)| kept.contains(at));
    let mut proposals = Vec::from_iter(kept.map(|(_, proposal)| proposal));
    proposals.sort_by_key(|p| {
        (
            hearing.examiner.source.reach(&p.question.input.bytes),
            Reverse(p.exposes.len()),
        )
    });
    proposals
}
