//! Reads the tests of a Polygon package, with their limits, groups and points.

use super::xml::{at, child, children, inside, points, text};
use crate::import::values::check_file_name;
use crate::problem::{Case, Group, GroupMember, ProblemDraft, ScoreAggregation, ValidatorArgs};
use roxmltree::Node;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Replaces the `%02d` of a path pattern with the number.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = match width {
        "" => 0,
        digits => usize::from(digits.parse::<u8>().ok()?),
    };
    Some(format!("{before}{number:0width$}{after}"))
}

/// Returns a file of the test with this number. The child element `pattern` gives its path.
pub fn test_file(
    root: &Path,
    testset: Node,
    pattern: &str,
    number: usize,
) -> Result<PathBuf, String> {
    let pattern = text(testset, pattern)?;
    let path =
        numbered(pattern, number).ok_or_else(|| at(testset, format!("`{pattern}` has no %d")))?;
    inside(root, testset, &path)
}

/// Returns the arguments with which Polygon tells a validator the test's set and group.
pub fn validator_args(testset: Option<&str>, test: Node) -> Arc<ValidatorArgs> {
    let flags = [("--testset", testset), ("--group", test.attribute("group"))];
    let given = flags
        .into_iter()
        .filter_map(|(flag, value)| Some([flag, value.filter(|value| !value.is_empty())?]));
    Arc::new(ValidatorArgs::ForAll(
        given.flatten().map(str::to_owned).collect(),
    ))
}

/// Reads the main test set, and returns the `<test>` element of each case.
pub fn read<'a>(
    top: Node<'a, 'a>,
    problem: &mut ProblemDraft,
) -> Result<Vec<Node<'a, 'a>>, String> {
    let judging =
        child(top, "judging").ok_or("<judging> is missing; is this a Polygon package?")?;
    if judging.attribute("run-count").unwrap_or("1") != "1" {
        let what = "problems that run a solution twice are not supported";
        return Err(at(judging, what));
    }
    let is_file = |name: &&str| !["", "stdin", "stdout"].contains(name);
    let file = |key| judging.attribute(key).filter(is_file).map(check_file_name);
    problem.spec.io.input = file("input-file").transpose()?;
    problem.spec.io.output = file("output-file").transpose()?;
    let testsets = children(judging, "testset");
    let is_main = |set: &&Node| set.attribute("name") == Some("tests");
    let main = testsets.iter().find(is_main).or(testsets.first());
    let &testset = main.ok_or_else(|| at(judging, "<testset> is missing"))?;
    for other in testsets.iter().filter(|&&other| other != testset) {
        let name = other.attribute("name").unwrap_or_default();
        problem.warn(format!("the test set `{name}` is not judged"));
    }
    problem.limits.all.time = Some(format!("{}ms", text(testset, "time-limit")?).parse()?);
    problem.limits.all.memory = Some(format!("{}B", text(testset, "memory-limit")?).parse()?);

    let tests = children(testset, "tests/test");
    let path = |name, number| test_file(&problem.root, testset, name, number);
    let mut cases = Vec::new();
    for (number, &test) in (1usize..).zip(&tests) {
        let input = path("input-path-pattern", number)?;
        let answer = path("answer-path-pattern", number)?;
        let mut case = Case::new(number.to_string(), input, answer);
        case.validator_args = vec![validator_args(
            Some(testset.attribute("name").unwrap_or("tests")),
            test,
        )];
        case.expectation.full_score = points(test)?.filter(|&points| points > 0.0);
        case.hidden = test.attribute("sample") != Some("true");
        cases.push(case);
    }
    problem.spec.cases = cases;
    let groups = read_groups(testset, &tests, &problem.spec.cases)?;
    problem.tools.has_points = groups.iter().any(|group| group.max_score() > 0.0);
    problem.spec.scoring = Some(Group::total(groups, tests.len()));
    if judging.attribute("treat-points-from-checker-as-percent") == Some("true") {
        for case in &mut problem.spec.cases {
            case.expectation.full_score = Some(100.0);
        }
    }
    Ok(tests)
}

fn read_groups(testset: Node, tests: &[Node], cases: &[Case]) -> Result<Vec<Group>, String> {
    let declared = children(testset, "groups/group");
    let mut members: Vec<(Option<&str>, Vec<usize>)> = Vec::new();
    for (index, test) in tests.iter().enumerate() {
        let name = test.attribute("group").filter(|name| !name.is_empty());
        match members.iter_mut().rfind(|(known, _)| *known == name) {
            Some((_, indexes)) => indexes.push(index),
            None => members.push((name, vec![index])),
        }
    }
    let worth = |index: usize| cases[index].expectation.full_score.unwrap_or(0.0);
    let mut groups = Vec::new();
    for &(name, ref indexes) in &members {
        let node = declared.iter().find(|node| node.attribute("name") == name);
        let mut group = match node {
            Some(&node) if node.attribute("points-policy") == Some("complete-group") => {
                let sum = || indexes.iter().map(|&i| worth(i)).sum();
                Group::all_or_nothing(name, indexes, points(node)?.unwrap_or_else(sum))
            }
            _ => {
                let cases = indexes.iter().map(|&i| GroupMember::case(i, worth(i)));
                Group::new(name, ScoreAggregation::Sum, cases.collect())
            }
        };
        let needs = node.map_or(Vec::new(), |&n| children(n, "dependencies/dependency"));
        let needs = needs.iter().filter_map(|need| need.attribute("group"));
        group.needs = needs.map(str::to_owned).collect();
        group.hidden = indexes.iter().all(|&index| cases[index].hidden);
        groups.push(group);
    }
    Ok(groups)
}
