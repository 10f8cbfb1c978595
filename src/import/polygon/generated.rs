//! Reads the commands that generate the tests, for a package that does not include its tests.

use super::assets::source_of;
use super::xml::{at, children, resources};
use crate::files::{Blob, NamedBlob};
use crate::import::values::check_file_name;
use crate::import::walk::raw_name;
use crate::model::join_list;
use crate::problem::{GeneratorCall, JuryProgram, PendingInput, ProblemDraft, ProgramPath};
use roxmltree::Node;

const ADVICE: &str = "Download the full (Linux) package from Polygon, or run its doall.sh";

fn words(command: &str) -> Vec<String> {
    let plain = || command.split_whitespace().map(str::to_owned).collect();
    // `shlex` is used only if there are quotes, because it reads a word like `#1` as a comment.
    let quoted = command.contains(['"', '\'']).then(|| shlex::split(command));
    quoted.flatten().unwrap_or_else(plain)
}

fn is_called(generator: &ProgramPath, name: &str) -> bool {
    let (path, name) = (&generator.path, name.strip_suffix(".exe").unwrap_or(name));
    [path.file_stem(), path.file_name()].contains(&Some(name.as_ref()))
}

/// Returns the generator calls that produce the missing inputs.
fn read_calls(
    top: Node,
    tests: &[Node],
    problem: &ProblemDraft,
) -> Result<Vec<GeneratorCall>, String> {
    let generators = children(top, "files/executables/executable").into_iter();
    let generators = generators.map(|node| source_of(top, node, &problem.root));
    let generators: Vec<ProgramPath> = generators.collect::<Result<_, _>>()?;
    let (mut calls, mut missing) = (Vec::<GeneratorCall>::new(), Vec::new());
    for (index, (&test, case)) in tests.iter().zip(&problem.spec.cases).enumerate() {
        if case.input().exists() {
            continue;
        }
        let words = words(test.attribute("cmd").unwrap_or_default());
        let named = |name: &str| generators.iter().find(|g| is_called(g, name));
        let found = words.split_first().map(|(name, args)| (named(name), args));
        let Some((Some(generator), args)) = found else {
            missing.push(&case.name);
            continue;
        };
        let file = test.attribute("from-file").map(check_file_name).transpose();
        let input = PendingInput {
            case: index,
            file: file.map_err(|what| at(test, what))?,
        };
        let is_same = |call: &&mut GeneratorCall| {
            input.file.is_some() && call.args == args && call.generator.path == generator.path
        };
        match calls.iter_mut().rfind(is_same) {
            Some(call) => call.inputs.push(input),
            None => calls.push(GeneratorCall {
                generator: generator.clone(),
                args: args.to_vec(),
                inputs: vec![input],
            }),
        }
    }
    match missing.is_empty() {
        true => Ok(calls),
        false => Err(format!(
            "the tests are not generated, and the package has no generator for {}. {ADVICE}",
            join_list(missing)
        )),
    }
}

pub fn read(top: Node, tests: &[Node], problem: &mut ProblemDraft) -> Result<(), String> {
    problem.pending.calls = read_calls(top, tests, problem)?;
    for path in resources(top, &problem.root)? {
        let (name, blob) = (raw_name(&path), Blob::at(path));
        problem.pending.resources.push(NamedBlob { name, blob });
    }
    let cases = &problem.spec.cases;
    let unanswered = (0..cases.len()).filter(|&index| !cases[index].answer().exists());
    let unanswered: Vec<usize> = unanswered.collect();
    if unanswered.is_empty() {
        return Ok(());
    }
    let Some(JuryProgram::Program(main)) = &problem.tools.reference else {
        let names = join_list(unanswered.iter().map(|&index| &cases[index].name));
        return Err(format!(
            "the tests are not generated, and the package has no main solution to answer {names}. {ADVICE}"
        ));
    };
    problem.pending.answers = Some((main.clone(), unanswered));
    Ok(())
}
