//! Names the settings of a problem that a package cannot express. One that would change which
//! programs are right is refused, and any other gets a warning.

use super::writer::{PackageWriter, TargetJudge};
use crate::model::{LimitOverrides, join_list};
use crate::problem::{Case, SettledLimits};
use crate::session::Result;

/// Returns the description of the first setting that is in use.
fn first_in_use<const N: usize>(settings: [(bool, &str); N]) -> Option<&str> {
    settings
        .into_iter()
        .find_map(|(is_used, what)| is_used.then_some(what))
}

fn unsupported_in_case(case: &Case, judge: TargetJudge) -> Option<String> {
    let (given, wanted) = (&case.invocation, &case.expectation);
    let is_domjudge = judge == TargetJudge::Domjudge;
    let what = first_in_use([
        (given.shell.is_some(), "`shell`"),
        (wanted.exit.is_some(), "`exit`"),
        (wanted.stderr.is_some(), "`stderr`"),
        (wanted.matches.is_some(), "`matches`"),
        (!wanted.writes.is_empty(), "`writes`"),
        (is_domjudge && !given.args.is_empty(), "`args`"),
        (is_domjudge && !given.files.is_empty(), "`files`"),
    ])?;
    Some(format!("{what}, which the case `{}` uses", case.name))
}

fn unsupported_in_problem(writer: &PackageWriter) -> Option<String> {
    let (spec, rules) = (&writer.problem.spec, &writer.problem.spec.rules);
    let is_domjudge = writer.judge == TargetJudge::Domjudge;
    let provides_files = !rules.includes.is_empty() || !rules.default_includes.is_empty();
    let has_dialogue_in_passes = spec.max_passes > 1 && spec.interactor.is_some();
    let what = first_in_use([
        (spec.suite.is_some(), "a test suite, as in `[suite]`"),
        (
            rules.call.is_some(),
            "the call of a function, as with `call`",
        ),
        (
            rules.make.is_some(),
            "the build of a project, as with `build`",
        ),
        (spec.io.echo, "answers that are transcripts, as with `echo`"),
        (spec.checkers.len() > 1, "several checkers"),
        (
            !rules.entries.is_empty(),
            "a provided file that starts the program, as with `entry`",
        ),
        (
            is_domjudge && provides_files,
            "files that are added to a submission, as with `provided`",
        ),
        (
            is_domjudge && has_dialogue_in_passes,
            "an interactive problem with several passes",
        ),
    ]);
    let of_case = || {
        spec.cases
            .iter()
            .find_map(|case| unsupported_in_case(case, writer.judge))
    };
    what.map(String::from).or_else(of_case)
}

pub fn check(writer: &mut PackageWriter, limits: &SettledLimits) -> Result<()> {
    let (problem, judge) = (writer.problem, writer.judge);
    let (spec, rules, tests) = (
        &problem.spec,
        &problem.spec.rules,
        &problem.tools.program_tests,
    );
    if let Some(what) = unsupported_in_problem(writer) {
        return Err(writer.refuse(format!("its format has no place for {what}")));
    }
    if problem.selection.0.len() < spec.cases.len() {
        return Err(
            writer.refuse("a package holds all cases, so name the whole problem, without --case")
        );
    }
    let is_domjudge = judge == TargetJudge::Domjudge;
    let has_own_stack = |own: &LimitOverrides| own.stack.is_some();
    let own_limits = limits
        .by_language
        .iter()
        .filter(|(_, own)| **own != limits.all);
    let own_limits = join_list(own_limits.map(|(language, _)| language.name()));
    let own_limits = (
        !own_limits.is_empty(),
        format!("the limits for {own_limits}"),
    );
    let has_program_tests = !tests.validator.is_empty() || !tests.checker.is_empty();
    let dropped = [
        (
            [problem.limits.all, problem.limits.flags]
                .iter()
                .any(has_own_stack),
            "the stack limit",
        ),
        (own_limits.0, &own_limits.1),
        (!problem.tools.languages.is_empty(), "`[languages]`"),
        (!rules.forbidden.is_empty(), "`forbid`"),
        (!rules.save_as.is_empty(), "`save_as`"),
        (spec.build.sanitize, "`sanitize`"),
        (!problem.rubric.is_empty(), "`[[rubric]]`"),
        (
            is_domjudge && rules.allowed_languages.is_some(),
            "the list of allowed languages",
        ),
        (
            is_domjudge && rules.max_code_size.is_some(),
            "the limit on a source's size",
        ),
        (
            is_domjudge && has_program_tests,
            "the tests of the validator and the checker",
        ),
    ];
    for (_, what) in dropped.into_iter().filter(|(is_used, _)| *is_used) {
        writer.warn(format!("{}'s format has no place for {what}", judge.name()));
    }
    for part in &problem.tools.unread_parts {
        writer.warn(format!("not in the package: {part}"));
    }
    let files = join_list(spec.io.input.iter().chain(&spec.io.output));
    if !files.is_empty() {
        writer.warn(format!(
            "in the package, programs use the standard streams in place of {files}; change the statement to say so"
        ));
    }
    Ok(())
}
