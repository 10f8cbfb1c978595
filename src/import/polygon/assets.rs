//! The programs of a Polygon package: checker, interactor, validators and solutions.

use super::xml::{at, child, children, inside};
use crate::files::{Blob, NamedBlob};
use crate::language::{Language, is_header};
use crate::model::Verdict;
use crate::problem::{
    Checker, ExampleSolution, ExpectedResult, JuryProgram, PackageFormat, ProblemDraft,
    ProgramPath, Protocol, Requirement, Validator, WRONG, any_failure,
};
use roxmltree::Node;
use std::path::Path;

/// How Polygon's names for its compilers start.
const SOURCE_TYPES: [(&str, &str); 8] = [
    ("cpp.", "cpp"),
    ("c.", "c"),
    ("java", "java"),
    ("python.3", "python"),
    ("python.pypy3", "pypy"),
    ("rust", "rust"),
    ("go", "go"),
    ("kotlin", "kotlin"),
];

fn language_of(source_type: &str) -> Language {
    let found = SOURCE_TYPES
        .iter()
        .find(|(prefix, _)| source_type.starts_with(prefix));
    found.map_or(source_type, |(_, language)| language).into()
}

fn expectation_of(tag: &str) -> Option<ExpectedResult> {
    use Verdict::{Accepted, MemoryLimit, RuntimeError, TimeLimit};
    let only = |failures: &[Verdict], required: bool| ExpectedResult {
        requirements: vec![Requirement {
            permitted: Some([&[Accepted], failures].concat()),
            required: required.then(|| failures.to_vec()),
            ..Requirement::default()
        }],
        ..ExpectedResult::default()
    };
    Some(match tag {
        "main" | "accepted" => ExpectedResult::verdict(&[Accepted]),
        "wrong-answer" | "presentation-error" => only(WRONG, true),
        "time-limit-exceeded" => only(&[TimeLimit], true),
        "time-limit-exceeded-or-accepted" => only(&[TimeLimit], false),
        "time-limit-exceeded-or-memory-limit-exceeded" => only(&[TimeLimit, MemoryLimit], true),
        "memory-limit-exceeded" => only(&[MemoryLimit], true),
        "runtime-error" => only(&[RuntimeError], true),
        "rejected" | "failed" => ExpectedResult::verdict(&any_failure()),
        _ => return None,
    })
}

/// The program that an asset or an executable names, with the headers among the resources.
pub fn source_of(top: Node, asset: Node, root: &Path) -> Result<ProgramPath, String> {
    let path_of = |node: Node| inside(root, node, node.attribute("path").unwrap_or_default());
    let node = child(asset, &["source"]).ok_or_else(|| at(asset, "<source> is missing"))?;
    let mut source = ProgramPath::with_neighbours(path_of(node)?);
    for file in children(top, &["files", "resources", "file"]) {
        let path = path_of(file)?;
        if path.is_file() && is_header(&path) {
            source.companions.push(path);
        }
    }
    source.language = node.attribute("type").map(language_of);
    Ok(source)
}

fn warn_of_unread(top: Node, problem: &mut ProblemDraft) {
    let assets = children(top, &["assets"]).into_iter();
    for asset in assets.flat_map(|node| node.children().filter(Node::is_element)) {
        let name = asset.tag_name().name();
        if ![
            "checker",
            "interactor",
            "validator",
            "validators",
            "solutions",
        ]
        .contains(&name)
        {
            let what = at(asset, format!("<{name}> is ignored"));
            let path = problem.root.join(PackageFormat::Polygon.manifest());
            problem.warnings.push(format!("{}: {what}", path.display()));
        }
    }
}

/// The resources that are compiled into every solution of the types that they are for.
fn read_graders(top: Node, problem: &mut ProblemDraft) -> Result<(), String> {
    for file in children(top, &["files", "resources", "file"]) {
        let is_solution = |asset: &Node| asset.attribute("name") == Some("solution");
        if !children(file, &["assets", "asset"]).iter().any(is_solution) {
            continue;
        }
        let path = inside(
            &problem.root,
            file,
            file.attribute("path").unwrap_or_default(),
        )?;
        if !path.is_file() {
            return Err(at(file, format!("there is no file {}", path.display())));
        }
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let types = file
            .attribute("for-types")
            .filter(|types| !types.is_empty());
        let is_for = |language: &Language| {
            types.is_none_or(|types| {
                let mut types = types
                    .split([';', ','])
                    .map(|one| one.trim().trim_end_matches('*'));
                types.any(|start| {
                    let mut own = SOURCE_TYPES
                        .iter()
                        .filter(|(_, own)| *own == language.name());
                    own.any(|(prefix, _)| prefix.starts_with(start) || start.starts_with(prefix))
                })
            })
        };
        let terms = &mut problem.spec.rules;
        for (language, row) in problem
            .spec
            .languages
            .rows()
            .filter(|(language, _)| is_for(language))
        {
            let is_main = file.attribute("main") == Some("true") || name.starts_with("grader.");
            if is_main && row.has_extension_of(&name) {
                terms.entries.insert(language.clone(), name.clone());
            }
            let (name, blob) = (name.clone(), Blob::at(&path));
            terms
                .includes
                .entry(language.clone())
                .or_default()
                .push(NamedBlob { name, blob });
        }
    }
    Ok(())
}

pub fn read(top: Node, problem: &mut ProblemDraft) -> Result<(), String> {
    read_graders(top, problem)?;
    warn_of_unread(top, problem);
    let root = problem.root.clone();
    let source = |asset: Node| source_of(top, asset, &root);
    let checker = |name| {
        let protocol = Protocol::Testlib;
        child(top, &["assets", name])
            .map(|node| Checker::new(&source(node)?, protocol))
            .transpose()
    };
    problem.spec.checkers.extend(checker("checker")?);
    problem.spec.interactor = checker("interactor")?;
    // Older packages have one validator, without the list around it.
    let validators = [
        children(top, &["assets", "validators", "validator"]),
        children(top, &["assets", "validator"]),
    ];
    for node in validators.concat() {
        let source = source(node)?;
        problem.tools.validators.push(Validator {
            name: source
                .path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            tool: JuryProgram::Program(source),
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
            problem.tools.reference = Some(JuryProgram::Program(source.clone()));
        }
        match expectation_of(tag) {
            Some(expected) => problem.tools.examples.push(ExampleSolution {
                name: format!("{tag}/{name}"),
                program: source,
                expected,
                bounds_time: false,
            }),
            None => problem
                .tools
                .unverifiable
                .push(format!("{name} is skipped: its tag is `{tag}`")),
        }
    }
    Ok(())
}
