//! All accepted programs on all new inputs, and which of the failures can be believed.

use super::subject::{Subject, is_over_limit};
use crate::files::Digest;
use crate::fuzz::{Examiner, Input, Question, Reach};
use crate::model::{CaseResult, Fault, Verdict};
use crate::session::Session;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

/// So many draws for each input that is wanted, since mutations repeat themselves or are illegal.
const MAX_DRAWS: u64 = 5;
/// Counted in tries and not in time, so that one seed gives one result.
const MAX_SHRINK_TRIES: usize = 300;
/// A smaller input is put to so many of the programs that passed the larger.
const MAX_WITNESSES: usize = 3;

pub struct Hearing<'a> {
    pub examiner: Examiner<'a>,
    /// Those nearest to the problem's own cases first, and among them the smallest.
    pub questions: Vec<Question<'a>>,
    pub subjects: Vec<Subject>,
    is_credible: Vec<bool>,
    reaches: Vec<Reach>,
}

fn questions<'a>(
    examiner: &Examiner<'a>,
    seed: u64,
    runs: u64,
    session: &Session,
) -> Result<Vec<Question<'a>>, Fault> {
    let source = &examiner.source;
    let (mut questions, mut seen, mut refusal) = (Vec::new(), HashSet::new(), String::new());
    for round in 0..if source.mutates() { MAX_DRAWS } else { 1 } {
        let draws = Vec::from_iter(round * runs + 1..=(round + 1) * runs);
        let made = session.stage("making inputs", draws, |run| source.input(seed, run, runs));
        let mut inputs = Vec::new();
        for (origin, input) in made.into_iter().flatten() {
            let input =
                input.map_err(|fault| fault.reworded(|what| format!("{origin}: {what}")))?;
            if questions.len() + inputs.len() < runs as usize
                && seen.insert(Digest::of_bytes(&input.bytes))
            {
                inputs.push((origin, input));
            }
        }
        for (origin, asked) in session.stage("answering", inputs, |(origin, input)| {
            (origin, examiner.ask(input))
        }) {
            match asked {
                Ok(question) => questions.push(question),
                Err(Fault::Problem(why)) if source.mutates() => refusal = why,
                Err(fault) => return Err(fault.reworded(|what| format!("{origin}: {what}"))),
            }
        }
        if questions.len() == runs as usize {
            break;
        }
    }
    if questions.is_empty() {
        return Err(source.nothing_usable(&refusal));
    }
    questions.sort_by_cached_key(|q| (source.reach(&q.input.bytes), q.input.bytes.len()));
    Ok(questions)
}

impl<'a> Hearing<'a> {
    pub fn hold(
        examiner: Examiner<'a>,
        subjects: Vec<Subject>,
        seed: u64,
        runs: u64,
        session: &Session,
    ) -> Result<Self, Fault> {
        let questions = questions(&examiner, seed, runs, session)?;
        let tried = session.stage("auditing", subjects, |mut subject| {
            subject.try_on(&examiner, &questions).map(|()| subject)
        });
        let subjects: Vec<Subject> = tried.into_iter().collect::<Result<_, _>>()?;
        let is_credible = session
            .engine
            .map(questions.iter().enumerate(), |(at, question)| {
                let has_witness =
                    examiner.has_validator || subjects.iter().any(|subject| subject.passes(at));
                let has_failure = subjects
                    .iter()
                    .any(|subject| subject.failure_on(at).is_some());
                has_witness && has_failure && examiner.require_sound(question).is_ok()
            });
        Ok(Self {
            reaches: questions
                .iter()
                .map(|q| examiner.source.reach(&q.input.bytes))
                .collect(),
            examiner,
            questions,
            subjects,
            is_credible,
        })
    }

    /// The most telling inputs on which it fails: the nearest to the cases, and no loops if it fails otherwise.
    pub fn evidence(&self, subject: &Subject) -> BTreeSet<usize> {
        let failures = (0..self.questions.len())
            .filter(|&at| self.is_credible[at])
            .filter_map(|at| {
                let is_over = is_over_limit(subject.failure_on(at)?);
                Some(((self.reaches[at], is_over), at))
            });
        let failures = Vec::from_iter(failures);
        let best = failures.iter().map(|&(rank, _)| rank).min();
        failures
            .into_iter()
            .filter(|&(rank, _)| Some(rank) == best)
            .map(|(_, at)| at)
            .collect()
    }

    fn is_witnessed(&self, question: &Question, witnesses: &[&Subject]) -> bool {
        let passes = |witness: &&Subject| {
            (witness.judge_quickly(&self.examiner, question))
                .is_ok_and(|result| result.verdict == Verdict::Accepted)
        };
        (self.examiner.has_validator || witnesses.iter().any(passes))
            && self.examiner.require_sound(question).is_ok()
    }

    /// A smaller input than the one at `start`, on which each of `failing` fails as it does there.
    pub fn shrink(&self, start: usize, failing: &[&Subject]) -> Option<Question<'a>> {
        let verdicts = Vec::from_iter(failing.iter().map(|subject| subject.failure_on(start)));
        let is_over = |verdict: &Option<Verdict>| verdict.is_some_and(is_over_limit);
        if failing
            .iter()
            .zip(&verdicts)
            .any(|(subject, verdict)| subject.is_costly() && is_over(verdict))
        {
            return None;
        }
        let mut witnesses =
            Vec::from_iter(self.subjects.iter().filter(|subject| subject.passes(start)));
        witnesses.sort_by_cached_key(|witness| {
            Reverse(
                (0..self.questions.len())
                    .filter(|&at| witness.passes(at))
                    .count(),
            )
        });
        witnesses.truncate(MAX_WITNESSES);
        let fails_alike = |question: &Question| {
            let verdict = |subject: &Subject| {
                subject
                    .judge_quickly(&self.examiner, question)
                    .ok()
                    .map(|r| r.verdict)
            };
            failing
                .iter()
                .zip(&verdicts)
                .all(|(subject, wanted)| verdict(subject) == *wanted)
        };
        let first = &self.questions[start];
        let (mut best, mut tried) = (None::<Question>, HashSet::new());
        while tried.len() < MAX_SHRINK_TRIES && !self.examiner.oracle.runner.cancel.is_cancelled() {
            let Input { bytes, pattern } = &best.as_ref().unwrap_or(first).input;
            let room = MAX_SHRINK_TRIES - tried.len();
            let fresh = self
                .examiner
                .source
                .smaller(bytes)
                .filter(|bytes| tried.insert(Digest::of_bytes(bytes)));
            let mut asked = fresh
                .take(room)
                .filter_map(|bytes| self.examiner.ask(Input { bytes, pattern }).ok());
            match asked
                .find(|question| fails_alike(question) && self.is_witnessed(question, &witnesses))
            {
                Some(smaller) => {
                    drop(asked);
                    best = Some(smaller);
                }
                None => break,
            }
        }
        best
    }

    /// Its failure under the problem's own limits, if it fails.
    pub fn confirm(&self, subject: &Subject, question: &Question) -> Option<CaseResult> {
        let result = subject.judge_fully(&self.examiner, question).ok();
        result.filter(|result| result.verdict.is_failure())
    }
}
