//! The programs of a Polygon package: checker, interactor, validators and solutions.

use super::xml::{at, child, children, inside};
use crate::model::Verdict;
use crate::problem::expectation::{WRONG, any_failure};
use crate::problem::{
    Checker, Example, Expectation, Problem, Protocol, Requirement, Source, Tool, Validator,
};
use roxmltree::Node;

fn language_of(source_type: &str) -> String {
    let known = [
        ("cpp.", "cpp"),
        ("c.", "c"),
        ("java", "java"),
        ("python.3", "python"),
        ("python.pypy3", "pypy"),
        ("rust", "rust"),
        ("go", "go"),
        ("kotlin", "kotlin"),
    ];
    let found = known
        .iter()
        .find(|(prefix, _)| source_type.starts_with(prefix));
    found
        .map_or(source_type, |(_, language)| language)
        .to_owned()
}

fn expectation_of(tag: &str) -> Option<Expectation> {
    use Verdict::{Accepted, MemoryLimit, RuntimeError, TimeLimit};
    let only = |failures: &[Verdict], required: bool| Expectation {
        requirements: vec![Requirement {
            permitted: Some([&[Accepted], failures].concat()),
            required: required.then(|| failures.to_vec()),
            ..Requirement::default()
        }],
        ..Expectation::default()
    };
    Some(match tag {
        "main" | "accepted" => Expectation::verdict(&[Accepted]),
        "wrong-answer" | "presentation-error" => only(WRONG, true),
        "time-limit-exceeded" => only(&[TimeLimit], true),
        "time-limit-exceeded-or-accepted" => only(&[TimeLimit], false),
        "time-limit-exceeded-or-memory-limit-exceeded" => only(&[TimeLimit, MemoryLimit], true),
        "memory-limit-exceeded" => only(&[MemoryLimit], true),
        "runtime-error" => only(&[RuntimeError], true),
        "rejected" | "failed" => Expectation::verdict(&any_failure()),
        _ => return None,
    })
}

pub fn read(top: Node, problem: &mut Problem) -> Result<(), String> {
    let root = problem.root.clone();
    let path_of = |node: Node| inside(&root, node, node.attribute("path").unwrap_or_default());
    let mut resources = Vec::new();
    for file in children(top, &["files", "resources", "file"]) {
        if children(file, &["assets", "asset"])
            .iter()
            .any(|asset| asset.attribute("name") == Some("solution"))
        {
            return Err(at(
                file,
                "graders, which are compiled into the solution, are not supported",
            ));
        }
        resources.push(path_of(file)?);
    }
    resources
        .retain(|file| file.is_file() && file.extension().is_some_and(|e| e == "h" || e == "hpp"));
    let source = |asset: Node| -> Result<Source, String> {
        let node = child(asset, &["source"]).ok_or_else(|| at(asset, "<source> is missing"))?;
        let mut source = Source::with_neighbours(path_of(node)?);
        source.companions.extend(resources.iter().cloned());
        source.language = node.attribute("type").map(language_of);
        Ok(source)
    };
    let checker = |name| {
        let protocol = Protocol::Testlib;
        child(top, &["assets", name])
            .map(|node| source(node).map(|source| Checker { source, protocol }))
            .transpose()
    };
    problem.checkers.extend(checker("checker")?);
    problem.interactor = checker("interactor")?;
    for node in children(top, &["assets", "validators", "validator"]) {
        let source = source(node)?;
        problem.validators.push(Validator {
            name: source
                .path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            tool: Tool::Source(source),
            accepts: &[0],
        });
    }
    for node in children(top, &["assets", "solutions", "solution"]) {
        let (tag, source) = (node.attribute("tag").unwrap_or_default(), source(node)?);
        let name = source
            .path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        if tag == "main" {
            problem.reference = Some(Tool::Source(source.clone()));
        }
        match expectation_of(tag) {
            Some(expectation) => problem.examples.push(Example {
                name: format!("{tag}/{name}"),
                source,
                expectation,
                bounds_time: false,
            }),
            None => problem
                .unverifiable
                .push(format!("{name} is skipped: its tag is `{tag}`")),
        }
    }
    Ok(())
}
