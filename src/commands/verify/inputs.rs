//! Checks that the inputs are valid and up to date, and tests the validators themselves.

use super::verifier::ProblemVerifier;
use crate::commands::generate::{ListedGenerators, input_difference};
use crate::engine::InputValidators;
use crate::files::Digest;
use crate::judge::input_of;
use crate::model::{Fault, join_list, pluralize};
use crate::problem::{Case, CaseToGenerate, Problem, ValidatorTest};
use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Write};

pub fn check(verifier: &mut ProblemVerifier) -> Result<(), Fault> {
    let validators = InputValidators::build(&verifier.session.engine, verifier.problem)?;
    check_cases(verifier, &validators)?;
    test_validators(verifier, &validators)?;
    check_generated(verifier)
}

fn check_cases(verifier: &mut ProblemVerifier, validators: &InputValidators) -> Result<(), Fault> {
    let (engine, problem) = (&verifier.session.engine, verifier.problem);
    let cases = Vec::from_iter(problem.selected_cases());
    if !problem.tools.validators.is_empty() {
        verifier.count_checked(cases.len(), "input");
    } else if cases.iter().any(|case| !case.input().is_inline()) {
        verifier.skip("there is no validator to check the inputs");
    }
    let validate = |case: &Case| {
        let (input, given) = (input_of(case, &problem.spec.io)?, &case.invocation);
        let digest = (
            Digest::of_stream(&input)?,
            &given.args,
            &given.shell,
            &given.files,
        );
        Ok::<_, Fault>((Digest::of(&digest), validators.rejection_of(&input, case)?))
    };
    let checked = engine.map_with_progress("validating", cases.clone(), validate);
    let mut names_by_input: HashMap<Digest, Vec<&str>> = HashMap::new();
    for (case, checked) in cases.into_iter().zip(checked) {
        let (digest, rejection) = checked?;
        if let Some(reason) = rejection {
            verifier.fault(format!("the input of {} is not valid: {reason}", case.name));
        }
        // A symbolic link is skipped, because packages use links to put the same case into
        // several groups.
        if !case.input().path().is_symlink() {
            names_by_input.entry(digest).or_default().push(&case.name);
        }
    }
    let mut duplicates = Vec::from_iter(names_by_input.into_values().filter(|n| n.len() > 1));
    duplicates.sort();
    for names in duplicates {
        verifier.warn(format!("{} have the same input", join_list(names)));
    }
    Ok(())
}

/// Returns a test's input without minejudge's corrections. In a package that is normalised, CR LF is
/// only how line ends are stored, so it is still converted.
fn as_written(case: &Case, problem: &Problem) -> Result<File, Fault> {
    let mut bytes = Vec::new();
    case.input().open()?.read_to_end(&mut bytes)?;
    if problem.spec.imported && problem.spec.io.normalize {
        bytes.retain(|&byte| byte != b'\r');
    }
    let mut file = tempfile::tempfile()?;
    file.write_all(&bytes)?;
    Ok(file)
}

fn test_validators(
    verifier: &mut ProblemVerifier,
    validators: &InputValidators,
) -> Result<(), Fault> {
    let (engine, tools) = (&verifier.session.engine, &verifier.problem.tools);
    let all = tools.program_tests.validator.iter();
    let (tests, missing): (Vec<_>, Vec<_>) = all.partition(|test| test.case.input().exists());
    for test in missing {
        verifier.skip(format!(
            "{} is skipped: its file is missing",
            test.case.name
        ));
    }
    if tools.validators.is_empty() && !tests.is_empty() {
        let tests = pluralize(tests.len(), "validator test");
        verifier.skip(format!("there is no validator to run {tests} on"));
        return Ok(());
    }
    verifier.count_checked(tests.len(), "validator test");
    let rejection = |test: &ValidatorTest| validators.rejection(&test.case);
    let rejections = engine.map_with_progress("testing validators", tests.clone(), rejection);
    for (ValidatorTest { case, is_valid }, rejection) in tests.into_iter().zip(rejections) {
        let name = &case.name;
        match (is_valid, rejection?) {
            (true, None) | (false, Some(_)) => {}
            (true, Some(reason)) => {
                verifier.fault(format!("{name} is valid, but the validator refuses it: {reason}"))
            }
            // The test may be about a CR or a missing last newline, which normalising removes.
            (false, None) => match validators.rejection_of(&as_written(case, verifier.problem)?, case)? {
                None => verifier.fault(format!("the validator accepts {name}, which it must refuse")),
                Some(_) => verifier.warn(format!(
                    "{name} is invalid only in its line ends or encoding, which minejudge corrects in a case"
                )),
            },
        }
    }
    Ok(())
}

/// Compares each input that `[[generate]]` lists with what its generator prints today.
fn check_generated(verifier: &mut ProblemVerifier) -> Result<(), Fault> {
    let (engine, problem) = (&verifier.session.engine, verifier.problem);
    let (mut written, mut missing, mut without_generator) = (vec![], vec![], vec![]);
    for entry in &problem.tools.to_generate {
        match (
            entry.case.input().exists(),
            problem.tools.generator_of(entry),
        ) {
            (false, _) => missing.push(&entry.case.name),
            (true, None) => without_generator.push(&entry.case.name),
            (true, Some(_)) => written.push(entry),
        }
    }
    let mut skip = |names: Vec<&String>, why: &str| {
        if !names.is_empty() {
            verifier.skip(format!("{}: {why}", join_list(names)));
        }
    };
    skip(missing, "not generated yet; run `minejudge gen`");
    skip(without_generator, "there is no generator to compare with");
    let generators = match ListedGenerators::build(engine, problem) {
        Err(Fault::Toolchain(reason)) => {
            verifier.skip(format!("the generators cannot be run: {reason}"));
            return Ok(());
        }
        built => built?,
    };
    let is_stale = |entry: &CaseToGenerate| {
        let input = generators.input(entry)?;
        Ok::<_, Fault>(input_difference(&entry.case, &problem.spec.io, &input)?.is_some())
    };
    let outcomes = engine.map_with_progress("generating", written.clone(), is_stale);
    let (mut stale, mut current) = (Vec::new(), 0);
    for (entry, outcome) in written.into_iter().zip(outcomes) {
        match outcome {
            Ok(true) => stale.push(&entry.case.name),
            Ok(false) => current += 1,
            Err(Fault::Problem(why)) => {
                verifier.skip(format!("{} may be out of date: {why}", entry.case.name))
            }
            Err(fault) => return Err(fault),
        }
    }
    verifier.count_checked(current, "generator call");
    if !stale.is_empty() {
        verifier.skip(format!(
            "{}: out of date, because the generator now prints another input; run `minejudge gen --force`",
            join_list(stale)
        ));
    }
    Ok(())
}
