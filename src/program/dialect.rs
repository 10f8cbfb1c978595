//! Remembers which dialect a source that is being edited needs, and why.
//!
//! The reason is some words on the line at which the older dialect failed. While a line has them,
//! the source starts with the dialect that it needed. Once none does, it starts afresh, and so gets
//! the dialect that it would get under `grade`.

use super::compile::Compiler;
use super::plan::BuildPlan;
use crate::cache::Cache;
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

#[derive(Serialize, Deserialize)]
struct Need {
    /// 0 is the language's own command, and the retries follow.
    dialect: usize,
    reason: BTreeSet<String>,
}

/// As GCC and Clang name the place of an error, and as rustc does.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?m)^(?: *--> )?([^:\n]+):(\d+):\d+(?:$|: +((?:fatal )?error|required from here).*)";
    Regex::new(pattern).expect("the pattern is well-formed")
});

fn words(text: &str) -> BTreeSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let names = words.filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()));
    names.map(Into::into).collect()
}

/// The author's files, by the names that they have in the plan.
fn texts(plan: &BuildPlan) -> impl Iterator<Item = (PathBuf, String)> {
    let staged = (plan.files.iter()).map(|(name, file)| (name.into(), file.bytes().to_vec()));
    let headers = plan.own_headers.files.keys();
    let headers = headers.filter_map(|path| Some((path.into(), std::fs::read(path).ok()?)));
    let all = staged.chain(headers);
    all.map(|(name, bytes)| (name, String::from_utf8_lossy(&bytes).into_owned()))
}

/// The words of the first faulty line that the error quotes, or else all of that line's.
fn reason(errors: &str, texts: &[(PathBuf, String)]) -> BTreeSet<String> {
    let reason = PLACE.captures_iter(errors).find_map(|place| {
        let file = match Path::new(place[1].trim_start_matches("./")) {
            file if file.is_absolute() => file.canonicalize().ok()?,
            file => file.to_owned(),
        };
        let (_, text) = texts.iter().find(|(name, _)| *name == file)?;
        let line = words(
            text.lines()
                .nth(place[2].parse::<usize>().ok()?.checked_sub(1)?)?,
        );
        let quoted = place[0].split(['‘', '’', '\'']).skip(1).step_by(2);
        let quoted = &quoted.flat_map(words).collect::<BTreeSet<_>>() & &line;
        Some(if quoted.is_empty() { line } else { quoted })
    });
    reason.unwrap_or_default()
}

fn entry(compiler: &Compiler) -> Option<String> {
    let source = compiler.plan.edited_source.as_ref()?;
    // The sanitizers' build of the same source needs the same dialect.
    let key = Cache::key(&(compiler.command, source));
    Some(format!("{key}.dialect"))
}

pub fn recall(compiler: &Compiler) -> Option<usize> {
    let file = compiler.builder.state.cache.read(&entry(compiler)?)?;
    let Need { dialect, reason } = serde_json::from_reader(std::io::BufReader::new(file)).ok()?;
    let has_reason = |line: &str| {
        reason.iter().all(|word| line.contains(word)) && words(line).is_superset(&reason)
    };
    (texts(compiler.plan).any(|(_, text)| text.lines().any(has_reason))).then_some(dialect)
}

/// `errors` are those of the dialect before this one.
pub fn remember(compiler: &Compiler, dialect: usize, errors: &str) {
    if let Some(name) = entry(compiler) {
        let reason = reason(errors, &texts(compiler.plan).collect::<Vec<_>>());
        let need = Need { dialect, reason };
        (compiler.builder.state.cache).store(&name, |out| Ok(serde_json::to_writer(out, &need)?));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reason_is_what_the_first_error_in_an_own_file_quotes() {
        let texts = [(
            "a.cpp".into(),
            "int x;\nif (s.contains(12)) go(x);\n".into(),
        )];
        let of = |errors| Vec::from_iter(reason(errors, &texts)).join(" ");
        let named =
            "./a.cpp:1:5: warning: ‘x’\n./a.cpp:2:7: error: ‘set’ has no member named ‘contains’";
        assert_eq!(of(named), "contains");
        let deep = "/usr/include/x.h:1:1: error: ‘x’\na.cpp:2:1:   required from here";
        assert_eq!(of(deep), "contains go if s x");
        assert_eq!(of("ld: undefined reference"), "");
    }
}
