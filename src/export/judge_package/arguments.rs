//! Works out the arguments that a package's input and output validators get for each case.

use super::programs::{default_full_score, is_wrapped, validator_name};
use super::writer::{TargetJudge, YamlMap, refusal};
use crate::compare::{CompareMode, CompareRules};
use crate::problem::{Case, CheckerProtocol, Problem, ValidatorArgs};
use crate::session::Result;
use serde_json::Value;
use std::collections::HashMap;

pub const CHECKER_ARGS: &str = "output_validator_args";
const VALIDATOR_ARGS: &str = "input_validator_args";

/// Returns the arguments with which the format's default validator compares as `rules` do.
fn comparison_args(rules: &CompareRules) -> Result<Vec<String>, String> {
    let mut args = Vec::new();
    match rules.mode {
        _ if rules.extract.is_some() => return Err("`extract`".into()),
        CompareMode::Lines | CompareMode::Tokens => {}
        CompareMode::Exact => args.push("space_change_sensitive".into()),
        other => return Err(format!("the mode `{}`", other.name())),
    }
    args.extend((!rules.ignore_case).then(|| "case_sensitive".into()));
    if let Some(tolerance) = rules.tolerance {
        for (kind, bound) in [
            ("absolute", tolerance.absolute),
            ("relative", tolerance.relative),
        ] {
            args.extend([format!("float_{kind}_tolerance"), bound.to_string()]);
        }
    }
    Ok(args)
}

/// Returns the value if all of `values` are equal.
pub fn common<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

pub struct PackageArguments<'a> {
    problem: &'a Problem,
    judge: TargetJudge,
    /// For each set of validator arguments, how many of the problem's cases have it.
    validator_args_uses: HashMap<&'a ValidatorArgs, usize>,
    default_full_score: f64,
}

impl<'a> PackageArguments<'a> {
    pub fn new(problem: &'a Problem, judge: TargetJudge) -> Self {
        let mut validator_args_uses = HashMap::new();
        for args in problem
            .spec
            .cases
            .iter()
            .flat_map(|case| &case.validator_args)
        {
            *validator_args_uses.entry(&**args).or_default() += 1;
        }
        Self {
            problem,
            judge,
            validator_args_uses,
            default_full_score: default_full_score(&problem.spec),
        }
    }

    /// Returns the output validator's arguments. `full_score` is the score for a perfect output.
    fn checker_args(
        &self,
        case: &Case,
        full_score: f64,
        has_partial_credit: bool,
    ) -> Result<Vec<String>> {
        let (spec, wanted) = (&self.problem.spec, &case.expectation);
        let Some(checker) = spec.interactor.as_ref().or(spec.checkers.first()) else {
            return comparison_args(&wanted.rules).map_err(|what| {
                refusal(
                    self.problem,
                    self.judge,
                    format!("its format has no place for {what}; write a checker in its place"),
                )
            });
        };
        let mut args = Vec::new();
        if is_wrapped(checker) {
            args.extend(
                (full_score != self.default_full_score).then(|| format!("full_score={full_score}")),
            );
            args.extend(has_partial_credit.then(|| "partial_credit".into()));
        }
        if checker.protocol == CheckerProtocol::Kattis {
            args.extend(wanted.checker_args.iter().cloned());
        }
        Ok(args)
    }

    /// A package validates an input only once. Of the arguments that all `cases` are validated with,
    /// this returns those that the fewest cases have, since they are likely to be the strictest.
    pub fn shared_validator_args<'c>(&self, cases: &[&'c Case]) -> Option<&'c ValidatorArgs> {
        let candidates = cases.first()?.validator_args.iter().rev();
        let shared =
            candidates.filter(|args| cases.iter().all(|case| case.validator_args.contains(args)));
        shared
            .map(|args| &**args)
            .min_by_key(|args| self.validator_args_uses.get(args))
    }

    fn validator_args_value(&self, args: &ValidatorArgs) -> Value {
        match args {
            ValidatorArgs::ForAll(words) => words.clone().into(),
            ValidatorArgs::ByName(_) => {
                let validators = &self.problem.tools.validators;
                let entry = |index| {
                    (
                        validator_name(validators, index),
                        args.of(&validators[index].name).into(),
                    )
                };
                Value::Object((0..validators.len()).map(entry).collect())
            }
        }
    }

    /// Returns a case's settings in the 2025-09 format.
    pub fn case_settings(&self, case: &Case, partial_case_points: Option<f64>) -> Result<YamlMap> {
        let full_score = case
            .expectation
            .full_score
            .or(partial_case_points)
            .unwrap_or(0.0);
        let checker_args = self.checker_args(case, full_score, partial_case_points.is_some())?;
        let validator_args = self.shared_validator_args(&[case]);
        let entries = [
            ("args", case.invocation.args.clone().into()),
            (CHECKER_ARGS, checker_args.into()),
            (
                VALIDATOR_ARGS,
                validator_args.map_or(Value::Null, |args| self.validator_args_value(args)),
            ),
        ];
        let is_set =
            |value: &Value| !value.is_null() && value.as_array().is_none_or(|all| !all.is_empty());
        let entries = entries.into_iter().filter(|(_, value)| is_set(value));
        Ok(entries
            .map(|(key, value)| (key.to_owned(), value))
            .collect())
    }

    /// Returns the checker's arguments for a folder of the legacy format, where they cannot differ
    /// from case to case.
    pub fn legacy_checker_args(&self, cases: &[&Case]) -> Result<Vec<String>> {
        let scores = cases
            .iter()
            .map(|case| case.expectation.full_score.unwrap_or(0.0));
        let full_score = scores.fold(0.0, f64::max);
        let each = cases
            .iter()
            .map(|case| self.checker_args(case, full_score, false));
        common(each.collect::<Result<Vec<_>>>()?.into_iter()).ok_or_else(|| {
            refusal(
                self.problem,
                self.judge,
                "its format cannot compare the cases of one group by different rules",
            )
        })
    }

    /// Joins arguments for the legacy format, which splits them at white space.
    pub fn legacy_flags(&self, args: &[String]) -> Result<String> {
        match args
            .iter()
            .find(|word| word.is_empty() || word.contains(char::is_whitespace))
        {
            Some(word) => Err(refusal(
                self.problem,
                self.judge,
                format!("its format cannot pass the argument `{word}` as one word"),
            )),
            None => Ok(args.join(" ")),
        }
    }
}
