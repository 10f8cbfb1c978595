//! Remembers which dialect (language standard, such as C++20) a source needs while the user is
//! editing it.
//!
//! The reason is stored too, as a set of words from the line at which the older dialect failed. As
//! long as some line contains those words, the remembered dialect is tried first. When no line
//! contains them, the default dialect is tried first again, so the source gets the same dialect as
//! it would under `grade`.

use super::compile::Compiler;
use super::plan::BuildPlan;
use crate::cache::DiskCache;
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

#[derive(Serialize, Deserialize)]
struct RememberedDialect {
    /// The index of the dialect. 0 is the language's default compile command, and 1 and above are
    /// its `retry` flags.
    dialect: usize,
    reason: BTreeSet<String>,
}

/// This matches the location of an error as GCC, Clang and rustc print it.
static ERROR_LOCATION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?m)^(?: *--> )?([^:\n]+):(\d+):\d+(?:$|: +((?:fatal )?error|required from here).*)";
    Regex::new(pattern).expect("the pattern is well-formed")
});

fn words(text: &str) -> BTreeSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let names = words.filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()));
    names.map(Into::into).collect()
}

/// Returns the name and text of each file in the build directory, and of each of the user's own
/// headers.
fn texts(plan: &BuildPlan) -> impl Iterator<Item = (PathBuf, String)> {
    let staged = (plan.files.iter()).map(|(name, file)| (name.into(), file.bytes().to_vec()));
    let headers = plan.user_headers.files.keys();
    let headers = headers.filter_map(|path| Some((path.into(), std::fs::read(path).ok()?)));
    let all = staged.chain(headers);
    all.map(|(name, bytes)| (name, String::from_utf8_lossy(&bytes).into_owned()))
}

/// Finds the first source line that has an error. Returns the words of that line which the error
/// message quotes, or all words of the line if the message quotes none.
fn reason(errors: &str, texts: &[(PathBuf, String)]) -> BTreeSet<String> {
    let reason = ERROR_LOCATION.captures_iter(errors).find_map(|place| {
        let file = match Path::new(place[1].trim_start_matches("./")) {
            file if file.is_absolute() => file.canonicalize().ok()?,
            file => file.to_owned(),
        };
        let (_, text) = texts.iter().find(|(name, _)| *name == file)?;
        let index = place[2].parse::<usize>().ok()?.checked_sub(1)?;
        let line = words(text.lines().nth(index)?);
        let quoted = place[0].split(['‘', '’', '\'']).skip(1).step_by(2);
        let quoted = &quoted.flat_map(words).collect::<BTreeSet<_>>() & &line;
        Some(if quoted.is_empty() { line } else { quoted })
    });
    reason.unwrap_or_default()
}

fn entry(compiler: &Compiler) -> Option<String> {
    let source = compiler.plan.edited_source.as_ref()?;
    // The key leaves out the sanitizer flags, because a sanitized build of the same source needs
    // the same dialect.
    let key = DiskCache::key(&(compiler.command, source));
    Some(format!("{key}.dialect"))
}

pub fn remembered(compiler: &Compiler) -> Option<usize> {
    let RememberedDialect { dialect, reason } =
        compiler.builder.state.cache.read_json(&entry(compiler)?)?;
    let has_reason = |line: &str| {
        reason.iter().all(|word| line.contains(word)) && words(line).is_superset(&reason)
    };
    (texts(compiler.plan).any(|(_, text)| text.lines().any(has_reason))).then_some(dialect)
}

/// Stores the dialect in which the source compiled. `errors` is the compiler's output for the
/// previous dialect in the list.
pub fn remember(compiler: &Compiler, dialect: usize, errors: &str) {
    if let Some(name) = entry(compiler) {
        let reason = reason(errors, &texts(compiler.plan).collect::<Vec<_>>());
        let need = RememberedDialect { dialect, reason };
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
