//! The short naming convention for cases, which marks an input with the word `in`: `in_1.txt`,
//! `in/1.txt`, `in1` or `1.in.txt`.

use regex::{Captures, Regex};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const INPUT_WORDS: [&str; 3] = ["in", "input", "inputs"];
const ANSWER_WORDS: [&str; 8] = [
    "out", "ans", "output", "outputs", "answer", "answers", "expected", "exp",
];
const OTHER_WORDS: &str =
    "test tests testcase testcases testdata case cases sample samples example examples data tc";

static LETTERS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[A-Za-z]+").expect("the pattern is well-formed"));

/// Splits a name into its runs of letters and digits, in lower case.
pub fn split_words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

pub fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Returns whether a lower-case word, such as `sample` or `in2`, is common in the names of cases
/// and so does not identify a problem.
pub fn is_case_word(word: &str) -> bool {
    let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let mut known = (INPUT_WORDS.into_iter().chain(ANSWER_WORDS)).chain(OTHER_WORDS.split(' '));
    known.any(|known| known == word)
}

fn is_input_word(word: &str) -> bool {
    INPUT_WORDS.iter().any(|own| word.eq_ignore_ascii_case(own))
}

/// Returns whether the name of a file, or of its folder, marks it as an input.
pub fn is_input(file: &Path) -> bool {
    let is_text = file.extension().is_none_or(|extension| {
        let extension = extension.to_string_lossy().to_lowercase();
        ["txt", "dat", "input"].contains(&&*extension) || extension.parse::<u32>().is_ok()
    });
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let names = || LETTERS.find_iter(&name).map(|word| word.as_str());
    let is_answer = |word: &str| ANSWER_WORDS.contains(&&*word.to_lowercase());
    is_text && !names().any(is_answer) && (names().any(is_input_word) || is_in_folder(file))
}

/// Returns whether a file is directly in a folder named `in`, `input` or `inputs`.
pub fn is_in_folder(file: &Path) -> bool {
    let folder = file.parent().and_then(Path::file_name);
    folder.is_some_and(|name| is_input_word(&name.to_string_lossy()))
}

/// Returns whether a file counts as an input even if it has no answer. This is true for `in_3.txt`,
/// and false for `sign-in.txt`.
pub fn needs_no_answer(file: &Path) -> bool {
    let name = split_words(&file.file_stem().unwrap_or_default().to_string_lossy());
    let is_marked = name.first().is_some_and(|word| is_case_word(word));
    is_in_folder(file) || is_marked || name.iter().all(|w| is_case_word(w) || is_number(w))
}

/// Returns the possible paths of an input's answer. The word `in` or `input` is replaced with each
/// word for an answer, such as `out`. One path has the replacement only in the file name, and
/// another has it in the folder name too.
pub fn answers(input: &Path) -> Vec<PathBuf> {
    let swap = |name: &Path, answer: &str| {
        let name = name.file_name().unwrap_or_default().to_string_lossy();
        let word = |found: &Captures| match &found[0] {
            word if is_input_word(word) => answer.to_owned(),
            word => word.to_owned(),
        };
        LETTERS.replace_all(&name, word).into_owned()
    };
    let folder = input.parent().unwrap_or(Path::new(""));
    let paths = ANSWER_WORDS.iter().flat_map(|word| {
        let other = is_in_folder(input).then(|| folder.with_file_name(swap(folder, word)));
        let folders = other.into_iter().chain([folder.to_owned()]);
        folders.map(move |folder| folder.join(swap(input, word)))
    });
    paths.filter(|path| path != input).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_marks_an_input_only_as_a_whole_word() {
        for (input, answer) in [
            ("in_1.txt", "out_1.txt"),
            ("main/in/1.txt", "main/out/1.txt"),
            ("IN2", "ans2"),
            ("1.in.txt", "1.out.txt"),
            ("input.3", "output.3"),
        ] {
            assert!(is_input(input.as_ref()), "{input}");
            assert!(answers(input.as_ref()).contains(&answer.into()), "{input}");
        }
        for other in ["main.txt", "bin/1.txt", "in.cpp", "in/out.txt", "login"] {
            assert!(!is_input(other.as_ref()), "{other}");
        }
    }
}
