//! `gen`: writes the inputs that `[[generate]]` lists, and their answers.

use super::bless::{Change, Oracle, Policy, State, require_writable};
use super::{Context, Error, Result};
use crate::compare::{self, Mode, Open, Rules};
use crate::files::text::copy_normalized;
use crate::judge::{Generator, Trouble};
use crate::problem::{Case, Problem, Recipe};
use std::io::{self, Read};

pub(super) fn generator_of<'a>(context: Context<'a>, problem: &Problem) -> Result<Generator<'a>> {
    let missing = || {
        Error::Usage(format!(
            "{} has no generator; name one with --generator or in problem.toml",
            problem.address.display()
        ))
    };
    Ok(Generator::new(
        context.builder,
        problem,
        problem.generator.as_ref().ok_or_else(missing)?,
    )?)
}

/// How the input on disk differs from `fresh`, as programs would receive the two.
fn staleness(oracle: &Oracle, case: &Case, fresh: &[u8]) -> Result<Option<State>, Trouble> {
    let (mut old, mut new) = (Vec::new(), Vec::new());
    oracle.judge.input_of(case)?.read_to_end(&mut old)?;
    match oracle.judge.problem.io.normalize {
        true => copy_normalized(fresh, &mut new)?,
        false => new.extend(fresh),
    }
    let rules = Rules {
        mode: Mode::Exact,
        ..Rules::default()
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
    recipe: &Recipe,
    policy: Policy,
) -> Result<Vec<State>, State> {
    let (case, trouble) = (&recipe.case, |error: io::Error| {
        State::from(Trouble::from(error))
    });
    let input = generator.generate(&recipe.args)?;
    if policy == Policy::Check && generator.generate(&recipe.args)? != input {
        return Err(State::Unsound(
            "the generator is not deterministic: the same arguments gave two inputs".into(),
        ));
    }
    let exists = case.input.symlink_metadata().is_ok();
    let stale = if exists {
        staleness(oracle, case, &input)?
    } else {
        None
    };
    let is_current = exists && stale.is_none();
    if !is_current && (policy == Policy::Check || exists && policy == Policy::WriteMissing) {
        return Err(stale.unwrap_or(State::Missing));
    }
    let draft = tempfile::NamedTempFile::new_in(oracle.scratch).map_err(trouble)?;
    std::fs::write(draft.path(), &input).map_err(trouble)?;
    let trial = Case {
        input: draft.path().into(),
        ..case.clone()
    };
    oracle.require_valid(&trial)?;
    let answer = match oracle
        .judge
        .problem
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
        policy.write(&case.input, stale, |out| out.write_all(&input))
    };
    if matches!(written, State::Failed(_)) {
        return Err(written);
    }
    let answered = answer
        .map(|(output, obstacle)| policy.write(&case.answer, obstacle, |out| output.write_to(out)));
    Ok(vec![written, answered.unwrap_or(State::Unchanged)])
}

pub fn generate(context: Context, problem: &Problem, policy: Policy) -> Result<Vec<Change>> {
    require_writable(problem)?;
    let recipes: Vec<&Recipe> = problem
        .recipes
        .iter()
        .filter(|recipe| recipe.case.selected)
        .collect();
    if recipes.is_empty() {
        return Ok(Vec::new());
    }
    let (generator, oracle) = (
        generator_of(context, problem)?,
        Oracle::new(context, problem)?,
    );
    let changes = context.stage("generating", recipes, |recipe| {
        let states =
            follow(&oracle, &generator, recipe, policy).unwrap_or_else(|state| vec![state]);
        let paths = [recipe.case.input.clone(), recipe.case.answer.clone()];
        paths
            .into_iter()
            .zip(states)
            .map(|(path, state)| Change { path, state })
            .collect::<Vec<_>>()
    });
    Ok(changes.into_iter().flatten().collect())
}
