//! Splits file names into words, and finds problems and students in them.

use crate::problem::{Problem, ProblemMatch};
use std::collections::HashMap;
use std::ops::Range;
use unicode_normalization::UnicodeNormalization;

/// Words that describe a program and name no person.
const FILLER: &str = "main solution solutions sol solve answer src source code problem prob task \
    question boj baekjoon swea 백준 문제 풀이 과제 소스";
const SHORTEST_STUDENT_NUMBER: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Digit,
    Letter,
    Hangul,
    /// A byte that did not decode, spelled `\xB1`. Its letters and digits name nothing.
    Escaped,
    Separator,
}

/// Words end at separators, between digits, letters and Hangul, and before a capital in camelCase.
pub fn words(name: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let (mut before, mut was_lower, mut escape_end) = (Script::Separator, false, 0);
    for (at, c) in name.char_indices() {
        if name[at..].starts_with("\\x") {
            escape_end = at + 4;
        }
        let script = match c {
            _ if at < escape_end => Script::Escaped,
            '0'..='9' => Script::Digit,
            '-' if words
                .last()
                .is_some_and(|w| joins_year(&name[w.start..at], &name[at + 1..])) =>
            {
                Script::Digit
            }
            '가'..='힣' => Script::Hangul,
            _ if c.is_alphanumeric() => Script::Letter,
            _ => Script::Separator,
        };
        let end = at + c.len_utf8();
        let hump = script == Script::Letter && was_lower && c.is_uppercase();
        match words.last_mut() {
            _ if script == Script::Separator => {}
            Some(word) if script == before && !hump => word.end = end,
            _ => words.push(at..end),
        }
        (before, was_lower) = (script, c.is_lowercase());
    }
    words
}

/// `2021-4396` is one student number, the year of entry first.
fn joins_year(before: &str, after: &str) -> bool {
    let serial = after.bytes().take_while(u8::is_ascii_digit).count();
    before.len() == 4 && before.starts_with("20") && is_number(before) && serial >= 4
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit())
}

/// What two spellings of a name share: no case, separators or leading zeros. `1-2` is not `12`.
pub fn key(name: &str) -> String {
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

pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ')
        .any(|known| known.eq_ignore_ascii_case(word))
}

/// `text` without the separators, and words such as `Main` and `BOJ`, at its ends.
pub fn without_filler(text: &str) -> &str {
    let mut telling = words(text)
        .into_iter()
        .filter(|w| !is_among(FILLER, &text[w.clone()]));
    let Some(first) = telling.next() else {
        return "";
    };
    let mut end = telling.next_back().unwrap_or(first.clone()).end;
    if text[end..].starts_with(')') && text[first.start..end].contains('(') {
        end += 1;
    }
    &text[first.start..end]
}

/// Where the student number is in a name such as `20240001_학생하나`.
pub fn student_number(name: &str) -> Option<Range<usize>> {
    let mut numbers = words(name).into_iter().filter(|word| {
        word.len() >= SHORTEST_STUDENT_NUMBER && name.as_bytes()[word.start].is_ascii_digit()
    });
    numbers.next().filter(|_| numbers.next().is_none())
}

pub fn stem_and_extension(name: &str) -> (&str, &str) {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    (stem.strip_suffix(".tar").unwrap_or(stem), extension)
}

pub struct ProblemNames {
    by_key: HashMap<String, Vec<usize>>,
    longest_key: usize,
}

pub struct Mention<'a> {
    pub place: Range<usize>,
    problems: &'a [usize],
    /// A name such as `A` or `2` also turns up by chance, as in `student-2`.
    is_short: bool,
}

impl ProblemNames {
    pub fn of(problems: &[Problem]) -> Self {
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, problem) in problems.iter().enumerate() {
            for name in problem.aliases.iter().chain([&problem.spec.name]) {
                by_key
                    .entry(key(&name.nfc().collect::<String>()))
                    .or_default()
                    .push(index);
            }
        }
        let longest_key = by_key.keys().map(String::len).max().unwrap_or(0);
        Self {
            by_key,
            longest_key,
        }
    }

    /// The problems that have a name with this key.
    pub fn called(&self, key: &str) -> Vec<usize> {
        let mut problems = self.by_key.get(key).cloned().unwrap_or_default();
        problems.dedup();
        problems
    }

    /// From left to right. A name inside a longer one (`sum` in `sum-2`) does not count.
    pub fn mentions(&self, text: &str) -> Vec<Mention<'_>> {
        let words = words(text);
        let mut found: Vec<Mention> = Vec::new();
        for (index, first) in words.iter().enumerate() {
            let (mut key, mut longest) = (String::new(), None);
            for last in &words[index..] {
                extend_key(&mut key, &text[last.clone()]);
                if key.len() > self.longest_key {
                    break;
                }
                if let Some(problems) = self.by_key.get(&key) {
                    let is_short = key.len() == 1 || (key.len() == 2 && is_number(&key));
                    longest = Some(Mention {
                        place: first.start..last.end,
                        problems,
                        is_short,
                    });
                }
            }
            let covered = found.last().map_or(0, |mention| mention.place.end);
            found.extend(longest.filter(|mention| mention.place.end > covered));
        }
        found
    }

    /// The problems that `text` names, in order.
    pub fn problems(&self, text: &str) -> Vec<usize> {
        let mentions = self.mentions(text);
        let mut problems: Vec<usize> = mentions.iter().flat_map(|m| m.problems).copied().collect();
        problems.sort_unstable();
        problems.dedup();
        problems
    }

    /// Splits `kim_4396` or `4396_kim` into the student, perhaps empty, and the part that names
    /// the problem.
    pub fn split<'t>(&self, text: &'t str, trust_short: bool) -> Option<(&'t str, &'t str)> {
        let mentions = self.mentions(text);
        let short = mentions.last().filter(|_| trust_short);
        let mention = mentions.iter().find(|m| !m.is_short).or(short)?;
        let (before, rest) = text.split_at(mention.place.start);
        if !without_filler(before).is_empty() {
            return Some((without_filler(before), rest));
        }
        let last = mentions.iter().rfind(|m| !m.is_short).unwrap_or(mention);
        let (named, after) = text.split_at(last.place.end);
        Some((without_filler(after), named))
    }
}

/// The problems that a file's name, and the folders around it, speak of.
#[derive(Clone, Debug, Default)]
pub struct Naming {
    /// Those of the innermost name that has any.
    pub problems: Vec<usize>,
    /// One that a folder further out names, and the inner name contradicts.
    pub overruled: Option<usize>,
}

impl Naming {
    pub fn claim_on(&self, problem: usize) -> ProblemMatch {
        match self.problems[..] {
            [] => ProblemMatch::Unnamed,
            [named] if named == problem => ProblemMatch::Named,
            ref named if named.contains(&problem) || self.overruled == Some(problem) => {
                ProblemMatch::Ambiguous
            }
            _ => ProblemMatch::Foreign,
        }
    }

    /// That of a file at `path` below this folder.
    pub fn along(&self, path: &str, names: &ProblemNames) -> Self {
        let titles = stem_and_extension(path).0.split('/');
        titles.fold(self.clone(), |outer, title| {
            outer.within(names.problems(title))
        })
    }

    pub fn within(&self, inner: Vec<usize>) -> Self {
        match self.problems[..] {
            _ if inner.is_empty() => self.clone(),
            [outer] if inner.contains(&outer) => self.clone(),
            [outer] => Self {
                problems: inner,
                overruled: Some(outer),
            },
            _ => Self {
                problems: inner,
                overruled: None,
            },
        }
    }
}
