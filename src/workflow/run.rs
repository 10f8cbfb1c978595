//! `run`: one program on the cases of each problem.

use super::batch::{self, Entry, Policy};
use super::{Contender, Context, Error, Result};
use crate::judge::{Judge, Trouble};
use crate::model::{SubmissionResult, Verdict};
use crate::problem::Problem;

pub fn run(
    context: Context,
    problems: &[Problem],
    contender: &Contender,
    fail_fast: bool,
) -> Result<Vec<SubmissionResult>> {
    let label = contender.label();
    let candidates = problems
        .iter()
        .map(|problem| contender.candidate(context, problem));
    let candidates = candidates.collect::<Result<Vec<_>>>()?;
    let judges: Vec<_> = problems
        .iter()
        .map(|problem| Judge::new(context.builder, problem))
        .collect();
    let entries = judges
        .iter()
        .zip(candidates)
        .filter_map(|(judge, candidate)| {
            let (label, judge) = (label.clone(), judge.as_ref().ok()?);
            Some(Entry {
                label,
                judge,
                candidate,
            })
        });
    let entries: Vec<Entry> = entries.collect();
    let policy = if fail_fast {
        Policy::FailFast
    } else {
        Policy::Everything
    };
    let mut judged = batch::judge_all(context, &entries, policy).into_iter();
    let mut results = Vec::new();
    for (problem, judge) in problems.iter().zip(&judges) {
        match judge {
            Ok(_) => results.extend(judged.next()),
            Err(Trouble::Interrupted) => return Err(Error::Interrupted),
            Err(trouble) => results.push(batch::without_cases(
                &label,
                problem,
                Verdict::JudgeError,
                trouble.to_string(),
            )),
        }
    }
    for result in results
        .iter_mut()
        .filter(|result| result.verdict == Verdict::CompileError)
    {
        if matches!(contender, Contender::Reference) {
            (result.verdict, result.score) = (Verdict::JudgeError, None);
            result
                .message
                .insert_str(0, "the reference does not compile:\n");
        }
    }
    Ok(results)
}
