//! Splits file names into words, and finds the names of problems and students in them.

use crate::problem::{PathProblemMatch, Problem};
use std::collections::HashMap;
use std::ops::Range;
use unicode_normalization::UnicodeNormalization;

/// Words that are common in the names of programs and are never a student's name.
const FILLER: &str = "main solution solutions sol solve answer src source code problem prob task \
    question boj baekjoon swea 백준 문제 풀이 과제 소스";
const MIN_STUDENT_NUMBER_LEN: usize = 5;

/// The class of a character. A word ends where the class changes.
#[derive(Clone, Copy, PartialEq)]
enum CharClass {
    Digit,
    Letter,
    Hangul,
    /// A character of an escape such as `\xB1`, which represents an undecodable byte. The letters
    /// and digits of an escape are not real words or numbers.
    Escaped,
    Separator,
}

/// Returns the byte range of each word. Words end at separators, between digits, letters and
/// Hangul, and before a capital in camelCase.
pub fn words(name: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let (mut before, mut was_lower, mut escape_end) = (CharClass::Separator, false, 0);
    for (at, c) in name.char_indices() {
        if name[at..].starts_with("\\x") {
            escape_end = at + 4;
        }
        let is_year = |word: &Range<usize>| joins_year(&name[word.start..at], &name[at + 1..]);
        let class = match c {
            _ if at < escape_end => CharClass::Escaped,
            '0'..='9' => CharClass::Digit,
            '-' if words.last().is_some_and(is_year) => CharClass::Digit,
            '가'..='힣' => CharClass::Hangul,
            _ if c.is_alphanumeric() => CharClass::Letter,
            _ => CharClass::Separator,
        };
        let end = at + c.len_utf8();
        let starts_word = class == CharClass::Letter && was_lower && c.is_uppercase();
        match words.last_mut() {
            _ if class == CharClass::Separator => {}
            Some(word) if class == before && !starts_word => word.end = end,
            _ => words.push(at..end),
        }
        (before, was_lower) = (class, c.is_lowercase());
    }
    words
}

/// Returns whether a hyphen is inside a student number such as `2021-4396`, which starts with the
/// year of admission.
fn joins_year(before: &str, after: &str) -> bool {
    let serial = after.bytes().take_while(u8::is_ascii_digit).count();
    before.len() == 4 && before.starts_with("20") && is_number(before) && serial >= 4
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit())
}

/// Normalizes a name for comparison by dropping case, separators and leading zeros. Adjacent
/// numbers stay apart, so `1-2` differs from `12`.
pub fn name_key(name: &str) -> String {
    let mut key = String::new();
    for word in words(name) {
        extend_key(&mut key, &name[word]);
    }
    key
}

fn extend_key(key: &mut String, word: &str) {
    if !word.starts_with(|c: char| c.is_ascii_digit()) {
        return key.push_str(&word.to_lowercase());
    }
    if key.ends_with(|c: char| c.is_ascii_digit()) {
        key.push('.');
    }
    let (head, last) = word.split_at(word.len() - 1);
    key.extend(head.trim_start_matches('0').chars().filter(|&c| c != '-'));
    key.push_str(last);
}

/// Returns whether `word` is in the space-separated `list`, ignoring ASCII case.
pub fn list_contains(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| item.eq_ignore_ascii_case(word))
}

/// Trims separators, and words such as `Main` and `BOJ`, from both ends of `text`.
pub fn without_filler(text: &str) -> &str {
    let mut kept = words(text);
    kept.retain(|word| !list_contains(FILLER, &text[word.clone()]));
    let (Some(first), Some(last)) = (kept.first(), kept.last()) else {
        return "";
    };
    let mut end = last.end;
    if text[end..].starts_with(')') && text[first.start..end].contains('(') {
        end += 1;
    }
    &text[first.start..end]
}

/// Returns the range of the student number in a name such as `20240001_학생하나`, or `None`
/// unless there is exactly one.
pub fn student_number(name: &str) -> Option<Range<usize>> {
    let mut numbers = words(name).into_iter().filter(|word| {
        word.len() >= MIN_STUDENT_NUMBER_LEN && name.as_bytes()[word.start].is_ascii_digit()
    });
    numbers.next().filter(|_| numbers.next().is_none())
}

/// Splits a file name at its last dot. The `.tar` of `a.tar.gz` is dropped.
pub fn stem_and_extension(name: &str) -> (&str, &str) {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    (stem.strip_suffix(".tar").unwrap_or(stem), extension)
}

/// An index of the problems by their names and aliases.
pub struct ProblemNames {
    by_key: HashMap<String, Vec<usize>>,
    max_key_len: usize,
}

/// One occurrence of a problem's name in a text.
pub struct ProblemNameMatch<'a> {
    pub range: Range<usize>,
    problems: &'a [usize],
    /// True for a name such as `A` or `2`, which also occurs by chance, as in `student-2`.
    is_short: bool,
}

impl ProblemNames {
    pub fn new(problems: &[Problem]) -> Self {
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, problem) in problems.iter().enumerate() {
            for name in problem.aliases.iter().chain([&problem.spec.name]) {
                let key = name_key(&name.nfc().collect::<String>());
                by_key.entry(key).or_default().push(index);
            }
        }
        let max_key_len = by_key.keys().map(String::len).max().unwrap_or(0);
        Self {
            by_key,
            max_key_len,
        }
    }

    /// Returns the problems that have a name or alias whose [`name_key`] is `key`.
    pub fn with_key(&self, key: &str) -> Vec<usize> {
        let mut problems = self.by_key.get(key).cloned().unwrap_or_default();
        problems.dedup();
        problems
    }

    /// Finds the problems' names in `text`, from left to right. A name inside a longer one (`sum`
    /// in `sum-2`) does not count.
    pub fn occurrences(&self, text: &str) -> Vec<ProblemNameMatch<'_>> {
        let words = words(text);
        let mut found: Vec<ProblemNameMatch> = Vec::new();
        for (index, first) in words.iter().enumerate() {
            let (mut key, mut longest) = (String::new(), None);
            for last in &words[index..] {
                extend_key(&mut key, &text[last.clone()]);
                if key.len() > self.max_key_len {
                    break;
                }
                if let Some(problems) = self.by_key.get(&key) {
                    let is_short = key.len() == 1 || (key.len() == 2 && is_number(&key));
                    longest = Some(ProblemNameMatch {
                        range: first.start..last.end,
                        problems,
                        is_short,
                    });
                }
            }
            let covered = found.last().map_or(0, |occurrence| occurrence.range.end);
            found.extend(longest.filter(|occurrence| occurrence.range.end > covered));
        }
        found
    }

    /// Returns the sorted indices of the problems whose names occur in `text`.
    pub fn problems(&self, text: &str) -> Vec<usize> {
        let occurrences = self.occurrences(text);
        let mut problems: Vec<usize> = occurrences
            .iter()
            .flat_map(|m| m.problems)
            .copied()
            .collect();
        problems.sort_unstable();
        problems.dedup();
        problems
    }

    /// Splits `kim_4396` or `4396_kim` into the student's name, which may be empty, and the part
    /// that names the problem. Short problem names count only if `trust_short` is set.
    pub fn split<'t>(&self, text: &'t str, trust_short: bool) -> Option<(&'t str, &'t str)> {
        let occurrences = self.occurrences(text);
        let short = occurrences.last().filter(|_| trust_short);
        let occurrence = occurrences.iter().find(|m| !m.is_short).or(short)?;
        let (before, rest) = text.split_at(occurrence.range.start);
        if !without_filler(before).is_empty() {
            return Some((without_filler(before), rest));
        }
        let last = occurrences
            .iter()
            .rfind(|m| !m.is_short)
            .unwrap_or(occurrence);
        let (named, after) = text.split_at(last.range.end);
        Some((without_filler(after), named))
    }
}

/// The problems that are named in a file's path.
#[derive(Clone, Debug, Default)]
pub struct ProblemsInPath {
    /// The problems whose names occur in one component of the path. If several components contain
    /// problem names, the innermost component is used.
    pub problems: Vec<usize>,
    /// The problem in the name of an outer folder, if an inner component of the path names only
    /// other problems.
    pub overruled: Option<usize>,
    /// The number in a folder's name such as `week7`, if that number is all that names the problem.
    pub folder_number: Option<u32>,
    /// Whether the path names an exercise that is not being graded, as `week7/8.py` does when there
    /// is a problem 7 but no problem 8.
    pub is_other_exercise: bool,
}

impl ProblemsInPath {
    /// Returns how the path relates to `problem`: the path can name only this problem, only other
    /// problems, this problem and others, or no problem.
    pub fn match_for(&self, problem: usize) -> PathProblemMatch {
        match self.problems[..] {
            [] if self.is_other_exercise => PathProblemMatch::OtherProblem,
            [] => PathProblemMatch::Unnamed,
            [named] if named == problem => PathProblemMatch::Named,
            ref named if named.contains(&problem) || self.overruled == Some(problem) => {
                PathProblemMatch::Ambiguous
            }
            _ => PathProblemMatch::OtherProblem,
        }
    }

    /// Returns the problems that a file's path names. `self` describes a folder, and `path` is
    /// relative to that folder.
    pub fn for_path(&self, path: &str, names: &ProblemNames) -> Self {
        let titles = stem_and_extension(path).0.split('/');
        titles.fold(self.clone(), |outer, title| outer.for_title(title, names))
    }

    /// Returns the problems that the path of a child names. `self` describes the parent folder, and
    /// `title` is the child's name without its extension.
    pub fn for_title(&self, title: &str, names: &ProblemNames) -> Self {
        let mut child = self.for_child(names.problems(title));
        match (
            &names.occurrences(title)[..],
            title.parse::<u8>(),
            self.folder_number,
        ) {
            ([only], Err(_), _) if only.is_short => {
                child.folder_number = title[only.range.clone()].parse().ok()
            }
            // A lower number may count a student's attempts, as in `hw7/1.py`.
            ([], Ok(number), Some(outer)) if u32::from(number) > outer => {
                child = Self {
                    is_other_exercise: true,
                    ..Self::default()
                };
            }
            ([], ..) => {}
            _ => child.folder_number = None,
        }
        child
    }

    /// Returns the problems that the path of a child names. `self` describes the parent folder, and
    /// `inner` lists the problems in the child's own name.
    pub fn for_child(&self, inner: Vec<usize>) -> Self {
        let overruled = match self.problems[..] {
            _ if inner.is_empty() => return self.clone(),
            [outer] if inner.contains(&outer) => return self.clone(),
            [outer] => Some(outer),
            _ => None,
        };
        Self {
            problems: inner,
            overruled,
            ..Self::default()
        }
    }
}
