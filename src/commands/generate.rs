//! `gen`: writes the inputs that `[[generate]]` lists, and their answers.

use super::bless::{Change, Oracle, State, WriteMode, write_all};
use crate::compare::{self, CompareMode, CompareRules, Open};
use crate::engine::SettledProblem;
use crate::files::text::copy_normalized;
use crate::judge::{Generator, input_of};
use crate::model::Fault;
use crate::problem::{Case, GenerateEntry, Problem, RequiredFiles};
use crate::program::Builder;
use crate::session::{Error, Result, Session, Target};
use std::io::{self, Read};

pub(super) fn generator_of<'a>(builder: Builder<'a>, problem: &Problem) -> Result<Generator<'a>> {
    let Some(tool) = &problem.tools.generator else {
        return Err(Error::Usage(format!(
            "{} has no generator; name one with --generator or in problem.toml",
            problem.address.display()
        )));
    };
    Ok(Generator::new(builder, tool, &problem.spec)?)
}

/// How the input on disk differs from `fresh`, as programs would receive the two.
fn staleness(oracle: &Oracle, case: &Case, fresh: &[u8]) -> Result<Option<State>, Fault> {
    let (mut old, mut new) = (Vec::new(), Vec::new());
    input_of(case, &oracle.judge.spec.io)?.read_to_end(&mut old)?;
    match oracle.judge.spec.io.normalize {
        true => copy_normalized(fresh, &mut new)?,
        false => new.extend(fresh),
    }
    let rules = CompareRules {
        mode: CompareMode::Exact,
        ..CompareRules::default()
    };
    let Some(mismatch) = compare::compare(&old[..], &new[..], &rules)? else {
        return Ok(None);
    };
    let (old, new): (Open, Open) = (&|| Ok(Box::new(&old[..])), &|| Ok(Box::new(&new[..])));
    let (message, difference) = compare::explain(old, new, mismatch, &rules)?;
    Ok(Some(State::Differs {
        message,
        difference: Some(difference),
    }))
}

/// The input is tried out in a scratch file, so that a case whose reference fails leaves nothing.
fn follow(
    oracle: &Oracle,
    generator: &Generator,
    recipe: &GenerateEntry,
    mode: WriteMode,
) -> Result<Vec<State>, State> {
    let (case, failed) = (&recipe.case, |error: io::Error| {
        State::from(Fault::from(error))
    });
    let input = generator.generate(&recipe.args)?;
    if mode == WriteMode::Check && generator.generate(&recipe.args)? != input {
        return Err(State::Unsound(
            "the generator is not deterministic: the same arguments gave two inputs".into(),
        ));
    }
    let exists = case.input().exists();
    let stale = if exists {
        staleness(oracle, case, &input)?
    } else {
        None
    };
    let is_current = exists && stale.is_none();
    if !is_current && (mode == WriteMode::Check || exists && mode == WriteMode::WriteMissing) {
        return Err(stale.unwrap_or(State::Missing));
    }
    let draft = oracle.draft().map_err(failed)?;
    std::fs::write(draft.path(), &input).map_err(failed)?;
    let trial = case.clone().with_input(draft.path());
    oracle.require_valid(&trial)?;
    let answer = match oracle
        .judge
        .spec
        .interactor
        .is_none()
        .then(|| oracle.consult(&trial))
    {
        None | Some(Err(State::Unchanged)) => None,
        Some(consulted) => Some(consulted?),
    };
    let written = if is_current {
        State::Unchanged
    } else {
        mode.write(case.input().path(), stale, |out| out.write_all(&input))
    };
    if matches!(written, State::Failed(_)) {
        return Err(written);
    }
    let answered = answer.map(|(output, obstacle)| {
        mode.write(case.answer().path(), obstacle, |out| output.write_to(out))
    });
    Ok(vec![written, answered.unwrap_or(State::Unchanged)])
}

pub fn generate(
    session: &Session,
    target: &Target,
    mode: WriteMode,
    show: &dyn Fn(&[Change]) -> Result<()>,
) -> Result<Vec<Change>> {
    let write = |problem: &Problem, settled: &SettledProblem| {
        let recipes: Vec<&GenerateEntry> = problem.tools.recipes.iter().collect();
        if recipes.is_empty() {
            return Ok(Vec::new());
        }
        let generator = generator_of(session.builder(settled), problem)?;
        let oracle = Oracle::new(session, problem, settled)?;
        let changes = session.stage("generating", recipes, |recipe| {
            let states =
                follow(&oracle, &generator, recipe, mode).unwrap_or_else(|state| vec![state]);
            let paths = [recipe.case.input(), recipe.case.answer()].map(|blob| blob.path().into());
            let changes = paths.into_iter().zip(states);
            changes
                .map(|(path, state)| Change { path, state })
                .collect::<Vec<_>>()
        });
        Ok(changes.into_iter().flatten().collect())
    };
    let changes = write_all(
        session,
        session.load(target, RequiredFiles::Recipes)?,
        mode,
        write,
        show,
    )?;
    if changes.is_empty() {
        let what = "there is nothing to generate; list cases as [[generate]] in problem.toml";
        return Err(Error::Usage(what.into()));
    }
    Ok(changes)
}
