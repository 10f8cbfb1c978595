//! Decides from a case's path which of a folder's source files the case belongs to.

use crate::import::native::{is_case_word, is_number, split_words};
use std::path::Path;

/// File names that say what a source does, but not which problem it is for.
const GENERIC_NAMES: &str = "main solution sol soln solve solver program prog code answer ans \
    brute bruteforce naive slow fast gen generator checker template temp tmp";

/// Which source file a case belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaseOwner {
    /// The case belongs to the source file that is being judged.
    This,
    /// The case belongs to another source file, or to a problem that has no source file yet.
    Other,
    /// The case's path names no problem.
    Unknown,
}

/// The problem names that are taken from the names of a folder's source files. Each problem name is
/// a list of words.
pub struct SourceProblemNames {
    /// The problem name of the source file that is being judged. It is empty for a generic file
    /// name such as `main`.
    own: Vec<String>,
    /// The problem names of the other source files.
    others: Vec<Vec<String>>,
}

fn is_generic_word(word: &str) -> bool {
    let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
    !word.is_empty() && (is_case_word(word) || GENERIC_NAMES.split(' ').any(|known| known == word))
}

/// Returns the problem name in a source file's stem, as a list of words. `A_brute` gives `a`, and
/// `main` gives no words.
fn problem_in(stem: &str) -> Vec<String> {
    let mut words = split_words(stem);
    if words.first().is_some_and(|first| is_generic_word(first))
        && words.iter().all(|w| is_generic_word(w) || is_number(w))
    {
        return Vec::new();
    }
    while words.pop_if(|last| is_generic_word(last)).is_some() {}
    words
}

/// Returns whether a case's name starts with a problem's name. For example, `A_1`, `A1` and
/// `input_A` all match the problem `A`.
fn is_named_after(name: &[String], problem: &[String]) -> bool {
    let Some((last, start)) = problem.split_last() else {
        return false;
    };
    // In `sample-1`, the number is the sample's number and not a problem name, even if the folder
    // has a `1.cpp`.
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

/// The form of a problem's ID in a contest or an archive.
#[derive(PartialEq)]
enum ProblemIdStyle {
    /// One letter with any digits, such as `B`, `C1` or `1520B`.
    Letter,
    /// A number of at least four digits, such as `4396`.
    Number,
}

fn id_style(word: &str) -> Option<ProblemIdStyle> {
    let letters = word.chars().filter(|c| !c.is_ascii_digit()).count();
    match letters {
        0 if word.len() >= 4 && !word.starts_with('0') => Some(ProblemIdStyle::Number),
        1 if word.is_ascii() => Some(ProblemIdStyle::Letter),
        _ => None,
    }
}

impl SourceProblemNames {
    pub fn new(own: &str, others: impl Iterator<Item = String>) -> Self {
        let own = problem_in(own);
        let others = others.map(|stem| problem_in(&stem));
        let others = others.filter(|other| !other.is_empty() && *other != own);
        let others = others.collect();
        Self { own, others }
    }

    /// Returns whether this source file is the only possible owner of the cases whose paths name no
    /// problem.
    pub fn takes_unowned_cases(&self) -> bool {
        self.own.is_empty() || self.others.is_empty()
    }

    /// Returns the owner of the case or folder called `name`. If several problem names match, the
    /// longest is used. If none matches, but `name` looks like a problem ID in the same style as
    /// this source's ID, the owner is another problem.
    fn owner_by_name(&self, name: &[String]) -> CaseOwner {
        let length = |problem: &Vec<String>| {
            is_named_after(name, problem).then(|| problem.iter().map(String::len).sum::<usize>())
        };
        let first = name.iter().find(|word| !is_case_word(word));
        let own_style = self.own.first().and_then(|word| id_style(word));
        let is_other_id = own_style.is_some() && own_style == first.and_then(|w| id_style(w));
        match (length(&self.own), self.others.iter().flat_map(length).max()) {
            (None, None) if is_other_id => CaseOwner::Other,
            (None, None) => CaseOwner::Unknown,
            (own, other) if own >= other => CaseOwner::This,
            _ => CaseOwner::Other,
        }
    }

    /// Returns the owner of the case at `path`, which is given without its extension. The first
    /// path component that names a problem decides the owner.
    pub fn owner(&self, path: &Path) -> CaseOwner {
        let names = path.iter().map(|name| split_words(&name.to_string_lossy()));
        let mut owners = names.map(|name| self.owner_by_name(&name));
        (owners.find(|&owner| owner != CaseOwner::Unknown)).unwrap_or(CaseOwner::Unknown)
    }
}

#[cfg(test)]
mod tests {
    use super::{CaseOwner::*, *};

    #[test]
    fn a_case_goes_to_the_source_that_its_name_fits_best() {
        for (own, others, cases, owner) in [
            (
                "A",
                "B A1",
                "A a_1 A-2 A2 A_big input_A tests/A/1 A/in_1",
                This,
            ),
            ("A", "B A1", "B_1 A1_1 A1 A2_1 C_1 tests/B/1 B/A_1", Other),
            ("A", "B", "1 sample-1 tests/random_01 answer AB_1", Unknown),
            ("A_brute", "A B", "A_1", This),
            ("two_sum", "two_sum_ii", "two_sum_1 Two-Sum", This),
            ("two_sum", "two_sum_ii", "two_sum_ii_1", Other),
            ("1000", "100", "1000_1 1000 input_1000", This),
            ("1000", "100", "10001 1001_1 100_1", Other),
            ("1", "2", "tests/sample-2 in_1", Unknown),
            (
                "main",
                "gen test brute2",
                "test/a b_1 main_1 brute2",
                Unknown,
            ),
            ("main", "B", "B_1", Other),
        ] {
            let sources = SourceProblemNames::new(own, others.split(' ').map(Into::into));
            for case in cases.split(' ') {
                assert_eq!(sources.owner(case.as_ref()), owner, "{case} for {own}");
            }
        }
    }
}
