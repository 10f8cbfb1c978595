//! Reads the tests that a Polygon package has for its validator and its checker.

use super::testset::{test_file, validator_args};
use super::xml::{at, children};
use crate::files::Blob;
use crate::problem::{Case, CheckerDecision, CheckerTest, ProblemDraft, ValidatorTest};
use roxmltree::Node;
use std::path::PathBuf;

/// Returns each `<test>` of the test sets at `path`, after its set and its number.
fn numbered_tests<'a>(top: Node<'a, 'a>, path: &str) -> Vec<(Node<'a, 'a>, usize, Node<'a, 'a>)> {
    let of_set = |set| {
        let tests = (1..).zip(children(set, "tests/test"));
        tests.map(move |(number, test)| (set, number, test))
    };
    children(top, path).into_iter().flat_map(of_set).collect()
}

fn skip(problem: &mut ProblemDraft, test: Node, name: &str) {
    let verdict = test.attribute("verdict").unwrap_or_default();
    let why = at(test, format!("its verdict is `{verdict}`"));
    problem.skip_in_verify(format!("{name} is skipped: problem.xml, {why}"));
}

pub fn read(top: Node, problem: &mut ProblemDraft) -> Result<(), String> {
    let paths = [
        "assets/validators/validator/testset",
        "assets/validator/testset",
    ];
    for (set, number, test) in paths.iter().flat_map(|path| numbered_tests(top, path)) {
        let input = test_file(&problem.root, set, "input-path-pattern", number)?;
        let mut case = Case::new(format!("validator test {number}"), input, PathBuf::new());
        case.validator_args = vec![validator_args(test.attribute("testset"), test)];
        let is_valid = match test.attribute("verdict") {
            Some("valid") => true,
            Some("invalid") => false,
            _ => {
                skip(problem, test, &case.name);
                continue;
            }
        };
        (problem.tools.program_tests.validator).push(ValidatorTest { case, is_valid });
    }
    for (set, number, test) in numbered_tests(top, "assets/checker/testset") {
        let name = format!("checker test {number}");
        let expected = match test.attribute("verdict") {
            Some("ok") => CheckerDecision::Accepts,
            Some("wrong-answer" | "presentation-error") => CheckerDecision::Refuses,
            Some("crashed") => CheckerDecision::Fails,
            _ => {
                skip(problem, test, &name);
                continue;
            }
        };
        let file = |pattern| test_file(&problem.root, set, pattern, number);
        let test = CheckerTest {
            case: Case::new(
                name,
                file("input-path-pattern")?,
                file("answer-path-pattern")?,
            ),
            output: Blob::at(file("output-path-pattern")?),
            expected,
        };
        problem.tools.program_tests.checker.push(test);
    }
    Ok(())
}
