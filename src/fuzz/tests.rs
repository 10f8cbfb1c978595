//! Tests that mutated and shrunk inputs keep the format of the problem's own inputs.

use super::edits::DistanceFromCases;
use super::mutate::{InputMutator, Mutator};
use std::collections::BTreeSet;

fn mutator(inputs: &[&str]) -> InputMutator {
    InputMutator::new(&Vec::from_iter(
        inputs.iter().map(|input| input.to_string()),
    ))
    .unwrap()
}

fn mutations(inputs: &[&str]) -> BTreeSet<String> {
    let mutator = mutator(inputs);
    let all = BTreeSet::from_iter((0..400).filter_map(|seed| Some(mutator.mutate(seed)?.1)));
    assert!(all.len() > 50, "{all:?}");
    all
}

fn numbers(input: &str) -> Vec<Vec<i64>> {
    let line = |line: &str| {
        line.split_whitespace()
            .map(|token| token.parse().unwrap())
            .collect()
    };
    input.lines().map(line).collect()
}

#[test]
fn numbers_get_ties_zeros_signs_and_bounds_that_fit_an_int() {
    let all = Vec::from_iter(
        mutations(&["2 6 8\n", "8 2 6\n", "6 8 3\n"])
            .iter()
            .map(|input| numbers(input).remove(0)),
    );
    assert!(
        all.iter()
            .all(|line| line.len() == 3 && line.iter().all(|&n| i32::try_from(n).is_ok()))
    );
    assert!(
        all.iter()
            .any(|line| line[0] == line[2] && line[0] != line[1])
    );
    for wanted in [|n| n == 0, |n| n < 0, |n| n > 1_000_000] {
        assert!(all.iter().flatten().copied().any(wanted));
    }
}

#[test]
fn a_list_in_brackets_that_is_always_sorted_stays_sorted() {
    for input in mutations(&[
        "find(7, [1, 5, 9])\n",
        "find(9, [2, 3, 4])\n",
        "find(0, [-4, 6, 8])\n",
    ]) {
        let list = numbers(&input.split(['[', ']']).nth(1).unwrap().replace(',', "")).remove(0);
        assert!(list[0] < list[1] && list[1] < list[2], "{input}");
    }
}

#[test]
fn counts_stay_correct() {
    for input in mutations(&["3\n4 9 2\n"]) {
        assert!(
            matches!(&numbers(&input)[..], [n, list] if *n == [3] && list.len() == 3),
            "{input}"
        );
    }
    for input in mutations(&["3 7 1 9\n", "2 5 5\n"]) {
        let line = numbers(&input).remove(0);
        assert_eq!(line[0] as usize, line.len() - 1, "{input}");
    }
    for input in mutations(&["2\n3\n10 20 30\n1\n70\n"]) {
        let lines = numbers(&input);
        assert_eq!(
            [&lines[0], &lines[1], &lines[3]],
            [&[2], &[3], &[1]],
            "{input}"
        );
    }
}

#[test]
fn a_line_that_is_sorted_in_every_case_stays_so() {
    for input in mutations(&["80 70 60\n85\n", "90 70 50\n10\n", "80 70 60\n70\n"]) {
        assert!(numbers(&input)[0].is_sorted_by(|a, b| a > b), "{input}");
    }
}

#[test]
fn grids_keep_their_size_and_characters() {
    for input in mutations(&["3\n..*\n*..\n...\n"]) {
        let rows = Vec::from_iter(input.strip_prefix("3\n").unwrap().lines());
        assert!(
            rows.len() == 3
                && rows
                    .iter()
                    .all(|row| row.len() == 3 && row.trim_matches(['.', '*']).is_empty())
        );
    }
}

#[test]
fn text_becomes_empty_repeated_and_longer() {
    let all = mutations(&["hello world\n", "1234\n", "banana\n"]);
    assert!(all.contains("\n"));
    assert!(all.iter().any(|text| text.len() > 40));
    assert!(
        all.iter()
            .any(|text| text.len() > 5 && BTreeSet::from_iter(text.trim_end().chars()).len() == 1)
    );
}

#[test]
fn calls_and_decimals_keep_their_form() {
    let form = regex::Regex::new(r"^f\(-?\d+, \[-?\d+\.\d\d\]\)\n$").unwrap();
    for input in mutations(&["f(3, [1.50])\n", "f(4, [0.25])\n"]) {
        assert!(form.is_match(&input), "{input}");
    }
}

#[test]
fn shrinking_keeps_the_shape_and_the_distance_from_the_cases() {
    let mutator = mutator(&["3\n40 90 20\n", "2\n50 60\n", "4\n1 2 9 7\n"]);
    let mut best = "4\n17 88 31 88\n".to_owned();
    let has_tie =
        |input: &String| BTreeSet::from_iter(&numbers(input)[1]).len() < numbers(input)[1].len();
    while let Some(smaller) = mutator.smaller(&best).find(has_tie) {
        best = smaller;
    }
    assert_eq!(best, "2\n88 88\n");
    let distances = ["1\n0\n", "1\n-1\n", "1\n2147483647\n"].map(|input| mutator.distance(input));
    assert_eq!(
        distances,
        [
            DistanceFromCases::Within,
            DistanceFromCases::Beyond,
            DistanceFromCases::Far
        ]
    );
}
