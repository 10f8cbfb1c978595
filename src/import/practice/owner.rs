//! Tells from its path which of a folder's sources a case is for.

use crate::import::native::{is_case_word, words};
use std::path::Path;

/// Names that say what a source does, and not which problem it is for.
const PLAIN_SOURCES: &str = "main solution sol soln solve solver program prog code answer ans \
    brute bruteforce naive slow fast gen generator checker template temp tmp";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Own,
    Neighbour,
    /// Its path names no problem.
    Unnamed,
}

pub struct Sources {
    /// The words of the source's stem.
    own: Vec<String>,
    /// Those of the other sources in its folder that are named after a problem.
    others: Vec<Vec<String>>,
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_plain_word(word: &str) -> bool {
    let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
    !word.is_empty() && (is_case_word(word) || PLAIN_SOURCES.split(' ').any(|known| known == word))
}

/// `A_brute` is for the problem `A`, and `main` for none in particular.
fn problem_in(stem: &str) -> Vec<String> {
    let mut words = words(stem);
    if words.first().is_some_and(|first| is_plain_word(first))
        && words.iter().all(|w| is_plain_word(w) || is_number(w))
    {
        return Vec::new();
    }
    while words.pop_if(|last| is_plain_word(last)).is_some() {}
    words
}

/// Whether a case's name starts with a problem's, as `A_1`, `A1` and `input_A` do with `A`.
fn is_named_after(name: &[String], problem: &[String]) -> bool {
    let Some((last, start)) = problem.split_last() else {
        return false;
    };
    // The number in `sample-1` counts samples, even beside `1.cpp`.
    let lead = match is_number(&problem[0]) && problem[0].len() < 3 {
        true => 0,
        false => name.iter().take_while(|word| is_case_word(word)).count(),
    };
    [name, &name[lead..]].into_iter().any(|name| {
        let Some([word, rest @ ..]) = name.strip_prefix(start) else {
            return false;
        };
        let is_numbered = |number: &str| {
            let ends_in_letter = !last.ends_with(|c: char| c.is_ascii_digit());
            is_number(number) && ends_in_letter && rest.iter().all(|word| is_case_word(word))
        };
        word == last || word.strip_prefix(last).is_some_and(is_numbered)
    })
}

#[derive(PartialEq)]
enum Label {
    /// `B`, `C1`, `1520B`, `abc300`
    Letter,
    /// `4396`
    Number,
}

/// How contests and archives call their problems.
fn label(word: &str) -> Option<Label> {
    let letters = word.chars().filter(|c| !c.is_ascii_digit()).count();
    match letters {
        0 if word.len() >= 4 && !word.starts_with('0') => Some(Label::Number),
        1 if word.is_ascii() => Some(Label::Letter),
        _ => None,
    }
}

impl Sources {
    pub fn new(own: &str, others: impl Iterator<Item = String>) -> Self {
        let own = problem_in(own);
        let others = others.map(|stem| problem_in(&stem));
        let others = others.filter(|other| !other.is_empty() && *other != own);
        Self {
            others: others.collect(),
            own,
        }
    }

    /// Whether cases that name no problem can only be this source's.
    pub fn has_no_rival(&self) -> bool {
        self.own.is_empty() || self.others.is_empty()
    }

    fn owner_by_name(&self, name: &[String]) -> Owner {
        let length = |problem: &Vec<String>| {
            is_named_after(name, problem).then(|| problem.iter().map(String::len).sum::<usize>())
        };
        let first = name.iter().find(|word| !is_case_word(word));
        let own_label = self.own.first().and_then(|word| label(word));
        match (length(&self.own), self.others.iter().flat_map(length).max()) {
            (None, None) if own_label.is_some() && own_label == first.and_then(|w| label(w)) => {
                Owner::Neighbour
            }
            (None, None) => Owner::Unnamed,
            (own, other) if own >= other => Owner::Own,
            _ => Owner::Neighbour,
        }
    }

    /// The outermost name that names a problem decides. `path` has no extension.
    pub fn owner(&self, path: &Path) -> Owner {
        let names = path.iter().map(|name| words(&name.to_string_lossy()));
        let mut owners = names.map(|name| self.owner_by_name(&name));
        (owners.find(|&owner| owner != Owner::Unnamed)).unwrap_or(Owner::Unnamed)
    }
}

#[cfg(test)]
mod tests {
    use super::{Owner::*, *};

    #[test]
    fn a_case_goes_to_the_source_that_its_name_fits_best() {
        for (own, others, cases, owner) in [
            (
                "A",
                "B A1",
                "A a_1 A-2 A2 A_big input_A tests/A/1 A/in_1",
                Own,
            ),
            (
                "A",
                "B A1",
                "B_1 A1_1 A1 A2_1 C_1 tests/B/1 B/A_1",
                Neighbour,
            ),
            ("A", "B", "1 sample-1 tests/random_01 answer AB_1", Unnamed),
            ("A_brute", "A B", "A_1", Own),
            ("two_sum", "two_sum_ii", "two_sum_1 Two-Sum", Own),
            ("two_sum", "two_sum_ii", "two_sum_ii_1", Neighbour),
            ("1000", "100", "1000_1 1000 input_1000", Own),
            ("1000", "100", "10001 1001_1 100_1", Neighbour),
            ("1", "2", "tests/sample-2 in_1", Unnamed),
            (
                "main",
                "gen test brute2",
                "test/a b_1 main_1 brute2",
                Unnamed,
            ),
            ("main", "B", "B_1", Neighbour),
        ] {
            let sources = Sources::new(own, others.split(' ').map(Into::into));
            for case in cases.split(' ') {
                assert_eq!(sources.owner(case.as_ref()), owner, "{case} for {own}");
            }
        }
    }
}
