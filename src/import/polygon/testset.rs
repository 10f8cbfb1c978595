//! The tests of a Polygon package, with their limits, groups and points.

use super::xml::{at, child, children, inside, points, text};
use crate::import::file_name;
use crate::problem::{Aggregate, Case, Group, GroupMember, ProblemDraft, ValidatorArgs};
use roxmltree::Node;
use std::sync::Arc;

/// Fills the `%02d` of a path pattern.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() {
        0
    } else {
        usize::from(width.parse::<u8>().ok()?)
    };
    Some(format!("{before}{number:0width$}{after}"))
}

/// Returns the element of each case.
pub fn read<'a>(
    top: Node<'a, 'a>,
    problem: &mut ProblemDraft,
) -> Result<Vec<Node<'a, 'a>>, String> {
    let judging =
        child(top, &["judging"]).ok_or("<judging> is missing; is this a Polygon package?")?;
    if judging
        .attribute("run-count")
        .is_some_and(|count| count != "1")
    {
        return Err(at(
            judging,
            "problems that run a solution twice are not supported",
        ));
    }
    let file = |name| {
        judging
            .attribute(name)
            .filter(|f| !["", "stdin", "stdout"].contains(f))
            .map(file_name)
    };
    problem.spec.io.input = file("input-file").transpose()?;
    problem.spec.io.output = file("output-file").transpose()?;
    let testsets = children(judging, &["testset"]);
    let main = testsets
        .iter()
        .find(|set| set.attribute("name") == Some("tests"));
    let &testset = main
        .or(testsets.first())
        .ok_or_else(|| at(judging, "<testset> is missing"))?;
    for other in testsets.iter().filter(|&&other| other != testset) {
        let name = other.attribute("name").unwrap_or_default();
        problem
            .warnings
            .push(format!("the test set `{name}` is not judged"));
    }
    problem.limits.all.time = Some(format!("{}ms", text(testset, "time-limit")?).parse()?);
    problem.limits.all.memory = Some(format!("{}B", text(testset, "memory-limit")?).parse()?);

    let tests = children(testset, &["tests", "test"]);
    let path = |name, number| {
        let pattern = text(testset, name)?;
        let path = numbered(pattern, number)
            .ok_or_else(|| at(testset, format!("`{pattern}` has no %d")))?;
        inside(&problem.root, testset, &path)
    };
    let mut cases = Vec::new();
    for (number, &test) in (1usize..).zip(&tests) {
        let mut args = vec![
            "--testset".to_owned(),
            testset.attribute("name").unwrap_or("tests").to_owned(),
        ];
        args.extend(
            test.attribute("group")
                .into_iter()
                .flat_map(|group| ["--group", group])
                .map(str::to_owned),
        );
        let (input, answer) = (
            path("input-path-pattern", number)?,
            path("answer-path-pattern", number)?,
        );
        let mut case = Case::new(number.to_string(), input, answer);
        case.validator_args = Some(Arc::new(ValidatorArgs::ForAll(args)));
        case.expectation.full_score = points(test)?.filter(|&points| points > 0.0);
        case.hidden = test.attribute("sample") != Some("true");
        cases.push(case);
    }
    problem.spec.cases = cases;
    problem.spec.scoring = Some(read_groups(testset, &tests, &problem.spec.cases)?);
    if judging.attribute("treat-points-from-checker-as-percent") == Some("true") {
        for case in &mut problem.spec.cases {
            case.expectation.full_score = Some(100.0);
        }
    }
    Ok(tests)
}

fn read_groups(testset: Node, tests: &[Node], cases: &[Case]) -> Result<Group, String> {
    let declared = children(testset, &["groups", "group"]);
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
        let node = declared
            .iter()
            .copied()
            .find(|group| group.attribute("name") == name);
        let mut group =
            match node.filter(|node| node.attribute("points-policy") == Some("complete-group")) {
                Some(node) => {
                    let total =
                        points(node)?.unwrap_or_else(|| indexes.iter().map(|&i| worth(i)).sum());
                    Group::all_or_nothing(name, indexes, total)
                }
                None => Group::new(
                    name,
                    Aggregate::Sum,
                    indexes
                        .iter()
                        .map(|&i| GroupMember::case(i, worth(i)))
                        .collect(),
                ),
            };
        let needs = node
            .into_iter()
            .flat_map(|node| children(node, &["dependencies", "dependency"]));
        group.needs = needs
            .filter_map(|need| need.attribute("group"))
            .map(str::to_owned)
            .collect();
        group.hidden = indexes.iter().all(|&index| cases[index].hidden);
        groups.push(group);
    }
    Ok(Group::total(groups, cases.len()))
}
