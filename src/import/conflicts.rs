//! Finds the settings that cannot be combined with `call`, `echo` or the mode `unordered`. Both the
//! manifest and the flags can cause such a conflict.

use crate::compare::{CompareMode, CompareRules};
use crate::problem::{JuryProgram, ProblemDraft};

fn all_rules(problem: &ProblemDraft) -> impl Iterator<Item = &CompareRules> {
    let cases = problem
        .spec
        .cases
        .iter()
        .chain([&problem.tools.case_template]);
    cases.map(|case| &case.expectation.rules)
}

/// Returns the first comparison setting, as it is written, that is `extract` or one of `modes`.
fn comparison_among(problem: &ProblemDraft, modes: &[CompareMode]) -> Option<String> {
    all_rules(problem).find_map(|rules| match rules.extract {
        Some(_) => Some("`extract`".into()),
        None => (modes.contains(&rules.mode)).then(|| format!("the mode `{}`", rules.mode.name())),
    })
}

/// Returns the first setting under which a program does not simply read standard input and write
/// standard output.
fn other_streams(problem: &ProblemDraft) -> Option<String> {
    let spec = &problem.spec;
    first_set([
        (spec.interactor.is_some(), "an interactor"),
        (spec.max_passes > 1, "several passes"),
        (spec.io.input.is_some(), "an input file"),
        (spec.io.output.is_some(), "an output file"),
    ])
}

fn first_set<const N: usize>(settings: [(bool, &str); N]) -> Option<String> {
    let mut set = settings.into_iter().filter(|&(is_set, _)| is_set);
    set.next().map(|(_, name)| name.into())
}

pub fn with_call(problem: &ProblemDraft) -> Option<String> {
    use CompareMode::{Contains, Exact, Numbers};
    let (spec, reference) = (&problem.spec, problem.tools.reference.as_ref());
    spec.rules.call.as_ref()?;
    let allowed = spec.rules.allowed_languages.as_ref();
    // Without `languages`, a driver's language is allowed, and the conflict is with that driver.
    let mut allowed = allowed
        .filter(|_| spec.rules.entries.is_empty())
        .into_iter()
        .flatten();
    if let Some(language) = allowed.find(|language| !spec.can_call_function_in(language)) {
        return Some(format!(
            "`call` works in Python, JavaScript, Java and C++; remove {language} from `languages`"
        ));
    }
    let other = first_set([
        (!spec.rules.entries.is_empty(), "a driver as `entry`"),
        (spec.rules.make.is_some(), "`build`"),
        (spec.io.echo, "`echo`"),
        (
            reference.and_then(JuryProgram::builtin).is_some(),
            "a built-in reference",
        ),
    ]);
    let other = other
        .or_else(|| other_streams(problem))
        .or_else(|| comparison_among(problem, &[Exact, Numbers, Contains]))?;
    Some(format!(
        "`call` passes arguments to a function and compares the value that it returns, so it cannot be used with {other}"
    ))
}

pub fn with_echo(problem: &ProblemDraft) -> Option<String> {
    if !problem.spec.io.echo {
        return None;
    }
    let other = first_set([(!problem.spec.checkers.is_empty(), "a checker")])
        .or_else(|| other_streams(problem))
        .or_else(|| comparison_among(problem, &[CompareMode::Contains, CompareMode::Unordered]))?;
    Some(format!(
        "`echo` compares the whole output with a terminal's transcript, in order, so it cannot be used with {other}"
    ))
}

pub fn with_unordered(rules: &CompareRules) -> Option<String> {
    let what = "the mode `unordered` pairs equal lines, so it takes no tolerance; \
                ask for rounded numbers, or use a checker";
    (rules.mode == CompareMode::Unordered && rules.tolerance.is_some()).then(|| what.into())
}

pub fn first(problem: &ProblemDraft) -> Option<String> {
    (with_call(problem).or_else(|| with_echo(problem)))
        .or_else(|| all_rules(problem).find_map(with_unordered))
}
