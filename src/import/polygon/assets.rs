//! Reads the programs of a Polygon package: checker, interactor, validators and solutions.

use super::xml::{at, child, children, path_of, resources};
use crate::files::Blob;
use crate::import::examples::any_failure;
use crate::import::values::{is_among, with_neighbours};
use crate::import::walk::raw_name;
use crate::language::{Language, is_header};
use crate::model::Verdict;
use crate::problem::{
    CaseResultRequirement, Checker, CheckerProtocol, ExampleSolution, ExpectedResult, JuryProgram,
    PackageFormat, ProblemDraft, ProblemError, ProgramPath, Validator, WRONG,
};
use roxmltree::Node;
use std::path::Path;

/// The children of `<assets>` that are read.
const ASSETS: &str = "checker interactor validator validators solutions";
/// The prefix of Polygon's name for each compiler, with minejudge's name for the language.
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
    let mut types = SOURCE_TYPES.iter();
    let found = types.find(|(prefix, _)| source_type.starts_with(prefix));
    found.map_or(source_type, |(_, language)| language).into()
}

/// Returns the result that is expected of a solution with this tag, or `None` for an unknown tag.
fn expectation_of(tag: &str) -> Option<ExpectedResult> {
    use Verdict::{Accepted, MemoryLimit, RuntimeError, TimeLimit};
    let only = |failures: &[Verdict], required: bool| ExpectedResult {
        requirements: vec![CaseResultRequirement {
            permitted: Some([&[Accepted], failures].concat()),
            required: required.then(|| failures.to_vec()),
            ..CaseResultRequirement::default()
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

/// Returns the program of an asset or an executable in `problem.xml`. The program may `#include`
/// the headers among the package's resources.
pub fn source_of(top: Node, asset: Node, root: &Path) -> Result<ProgramPath, String> {
    let node = child(asset, "source").ok_or_else(|| at(asset, "<source> is missing"))?;
    let mut source = with_neighbours(path_of(node, root)?);
    let headers = resources(top, root)?.into_iter().filter(|f| is_header(f));
    source.support_files.extend(headers);
    source.language = node.attribute("type").map(language_of);
    Ok(source)
}

fn warn_of_unknown_assets(top: Node, problem: &mut ProblemDraft) {
    let path = problem.root.join(PackageFormat::Polygon.manifest());
    let assets = children(top, "assets").into_iter();
    for asset in assets.flat_map(|node| node.children().filter(Node::is_element)) {
        let name = asset.tag_name().name();
        if !is_among(name, ASSETS) {
            let what = at(asset, format!("<{name}> is ignored"));
            problem.warn(ProblemError::at(&path, what));
        }
    }
}

/// Returns whether a resource's `for-types` attribute, such as `cpp.*;java*`, covers a language. A
/// resource without that attribute is for all languages.
fn is_for_language(resource: Node, language: &Language) -> bool {
    let types = resource.attribute("for-types").unwrap_or_default();
    let covers = |pattern: &str| {
        let start = pattern.trim().trim_end_matches('*');
        SOURCE_TYPES.iter().any(|&(prefix, name)| {
            name == language.name() && (prefix.starts_with(start) || start.starts_with(prefix))
        })
    };
    types.is_empty() || types.split([';', ',']).any(covers)
}

/// Reads the resource files, such as graders, that are compiled together with every solution in the
/// matching language.
fn read_graders(top: Node, problem: &mut ProblemDraft) -> Result<(), String> {
    for file in children(top, "files/resources/file") {
        let is_solution = |asset: &Node| asset.attribute("name") == Some("solution");
        if !children(file, "assets/asset").iter().any(is_solution) {
            continue;
        }
        let path = path_of(file, &problem.root)?;
        if !path.is_file() {
            return Err(at(file, format!("there is no file {}", path.display())));
        }
        let name = raw_name(&path);
        let is_main = file.attribute("main") == Some("true") || name.starts_with("grader.");
        let (rows, rules) = (problem.spec.languages.configs(), &mut problem.spec.rules);
        for (language, row) in rows.filter(|(language, _)| is_for_language(file, language)) {
            if is_main && row.has_extension_of(&name) {
                rules.entries.insert(language.clone(), name.clone());
            }
            rules.add_include(language.clone(), &name, &Blob::at(&path));
        }
    }
    Ok(())
}

pub fn read(top: Node, problem: &mut ProblemDraft) -> Result<(), String> {
    read_graders(top, problem)?;
    warn_of_unknown_assets(top, problem);
    let root = problem.root.clone();
    let source = |asset: Node| source_of(top, asset, &root);
    let testlib = |node: Node| Checker::new(&source(node)?, CheckerProtocol::Testlib);
    let checker = |path| child(top, path).map(testlib).transpose();
    problem.spec.checkers.extend(checker("assets/checker")?);
    problem.spec.interactor = checker("assets/interactor")?;
    // Older packages have one `<validator>` element, without a `<validators>` element around it.
    let paths = ["assets/validators/validator", "assets/validator"];
    for node in paths.iter().flat_map(|path| children(top, path)) {
        let source = source(node)?;
        problem.tools.validators.push(Validator {
            name: raw_name(&source.path),
            program: JuryProgram::Program(source),
            valid_exit_codes: &[0],
        });
    }
    for node in children(top, "assets/solutions/solution") {
        let (tag, source) = (node.attribute("tag").unwrap_or_default(), source(node)?);
        let name = raw_name(&source.path);
        if tag == "main" {
            problem.tools.reference = Some(JuryProgram::Program(source.clone()));
        }
        match expectation_of(tag) {
            Some(expected) => problem.tools.examples.push(ExampleSolution {
                name: format!("{tag}/{name}"),
                program: source,
                expected,
                must_fit_time_limit: false,
            }),
            None => problem.skip_in_verify(format!("{name} is skipped: its tag is `{tag}`")),
        }
    }
    Ok(())
}
