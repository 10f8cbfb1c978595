//! Finds the prelude of a C++ source, which is the part that can be precompiled. The prelude is the
//! `#include` of `bits/stdc++.h`, together with the earlier lines that change the meaning of that
//! header.
//!
//! The compiler reads the prelude before the source. So a prelude is valid only if no other line
//! before that `#include` affects the header.

use super::directives::{IncludeDirective, spanned, through_last, token_lines};
use super::user_headers::{HeaderSearch, text_of};
use crate::program::plan::ATCODER_PREFIX;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const STDCXX_HEADER: &str = "bits/stdc++.h";
const MAX_LEVELS: usize = 64;

pub fn plain() -> String {
    format!("#include <{STDCXX_HEADER}>\n")
}

/// Returns whether a source starts, after any comments, by including the whole standard library.
pub fn starts_with_stdcxx(text: &str) -> bool {
    let start = through_last(text, STDCXX_HEADER);
    if start.is_empty() {
        return false;
    }
    let first = token_lines(start).next().unwrap_or_default().concat();
    let path = first.strip_prefix("#include").unwrap_or_default();
    path.starts_with(&format!("<{STDCXX_HEADER}>"))
        || path.starts_with(&format!("\"{STDCXX_HEADER}\""))
}

/// Returns whether a macro configures the standard library, even if it looks like an include guard.
fn is_library_setting(name: &str) -> bool {
    name == "NDEBUG" || name.starts_with("_GLIBCXX") || name.ends_with("_SOURCE")
}

/// The reason why the scan of the lines before `bits/stdc++.h` stopped.
enum PreludeScanEnd {
    Found,
    NotPrecompilable,
}

/// Reads the lines before `bits/stdc++.h`, and the headers that they include.
#[derive(Default)]
struct PreludeScanner {
    /// The conditions, macros and pragmas that were read so far.
    lines: String,
    has_setting: bool,
    /// Whether an `#if` might evaluate differently in the precompiled header, which lacks the
    /// source's own macros and include directories.
    needs_source: bool,
    /// Whether a standard header was already included. A later macro or pragma would not apply to
    /// that header.
    has_begun: bool,
    /// One item for each unclosed `#if`: true for a real condition, and false for an include guard.
    conditions: Vec<bool>,
    seen: HashSet<PathBuf>,
}

impl PreludeScanner {
    fn is_conditional(&self) -> bool {
        self.conditions.contains(&true)
    }

    fn keep(&mut self, line: &str) {
        if !self.has_begun {
            self.lines += &format!("{line}\n");
        }
    }

    fn setting(&mut self, line: &str) -> Result<(), PreludeScanEnd> {
        if self.has_begun || self.needs_source && self.is_conditional() {
            return Err(PreludeScanEnd::NotPrecompilable);
        }
        self.has_setting = true;
        self.keep(line);
        Ok(())
    }

    fn include(
        &mut self,
        written: &str,
        user: &Path,
        library: &HeaderSearch,
        level: usize,
    ) -> Result<(), PreludeScanEnd> {
        let path = written.trim_matches(['"', '<', '>']);
        let include = IncludeDirective {
            path: path.to_owned(),
            is_quoted: written.starts_with('"'),
        };
        let mut places = library.places(user, &include).into_iter();
        match places.find_map(|place| place.canonicalize().ok().filter(|file| file.is_file())) {
            _ if path == written || level == MAX_LEVELS => Err(PreludeScanEnd::NotPrecompilable),
            Some(own) if path == STDCXX_HEADER || !library.may_open(&own) => {
                Err(PreludeScanEnd::NotPrecompilable)
            }
            Some(own) if self.seen.insert(own.clone()) => {
                self.read(&text_of(&own), &own, library, level + 1)
            }
            Some(_) => Ok(()),
            None if self.is_conditional() && self.has_setting && !self.has_begun => {
                Err(PreludeScanEnd::NotPrecompilable)
            }
            None if path == STDCXX_HEADER && !self.is_conditional() => Err(PreludeScanEnd::Found),
            None => {
                self.has_begun = true;
                Ok(())
            }
        }
    }

    fn read(
        &mut self,
        text: &str,
        file: &Path,
        library: &HeaderSearch,
        level: usize,
    ) -> Result<(), PreludeScanEnd> {
        let mut lines = token_lines(text).peekable();
        while let Some(words) = lines.next() {
            let line = spanned(text, &words);
            match words[..] {
                ["#", "ifndef", guard]
                    if level > 0
                        && !is_library_setting(guard)
                        && lines
                            .next_if(|next| next[..].starts_with(&["#", "define", guard]))
                            .is_some() =>
                {
                    self.conditions.push(false)
                }
                ["#", "if" | "ifdef" | "ifndef", ..] => {
                    self.needs_source |= line.contains("__has_include");
                    self.conditions.push(true);
                    self.keep(line);
                }
                ["#", "else" | "elif", ..] => self.keep(line),
                ["#", "endif", ..] => match self.conditions.pop() {
                    Some(true) => self.keep(line),
                    Some(false) => {}
                    None => return Err(PreludeScanEnd::NotPrecompilable),
                },
                ["#", "pragma", "GCC", "optimize" | "target", ..] => self.setting(line)?,
                ["#", "pragma", "GCC", "push_options" | "pop_options", ..] => {
                    return Err(PreludeScanEnd::NotPrecompilable);
                }
                ["#", "define" | "undef", name, ..] => match name {
                    _ if name.starts_with('_') || name == "NDEBUG" => self.setting(line)?,
                    // A macro with a lowercase letter could change the standard library, which uses
                    // names such as `int` and `endl`.
                    _ if name.contains(char::is_lowercase) => {
                        return Err(PreludeScanEnd::NotPrecompilable);
                    }
                    _ => self.needs_source = true,
                },
                ["#", "include", ..] => self.include(&words[2..].concat(), file, library, level)?,
                ["#", ..] | ["using", "namespace", _, ";"] => {}
                // Precompiling would move the header before this code. But code that uses a header
                // before including it must fail to compile, as it will on an online judge.
                _ if level == 0 || !self.has_begun => return Err(PreludeScanEnd::NotPrecompilable),
                _ => {}
            }
        }
        Ok(())
    }
}

/// Returns the `#include` lines for the user's copy of the AtCoder Library, as long as only
/// standard headers are included before them.
fn atcoder_includes(text: &str, library: &HeaderSearch) -> String {
    let (mut lines, mut has_begun) = (String::new(), false);
    for words in token_lines(text) {
        let written = words.get(2..).unwrap_or_default().concat();
        let include = IncludeDirective {
            path: written.trim_matches(['<', '>']).to_owned(),
            is_quoted: false,
        };
        match words[..] {
            ["#", "include", "<", ..] => {
                has_begun = true;
                let mut places = library.places(&library.source, &include).into_iter();
                let Some(own) = places.find_map(|place| place.canonicalize().ok()) else {
                    continue;
                };
                let is_in_library = own.to_string_lossy().contains(ATCODER_PREFIX);
                if !include.path.starts_with(ATCODER_PREFIX)
                    || !is_in_library
                    || !library.may_open(&own)
                {
                    break;
                }
                lines += &format!("#include {written}\n");
            }
            ["#", "if", ..] if written == format!("__has_include(<{ATCODER_PREFIX}all>)") => {}
            ["#", "define" | "pragma", ..] if !has_begun => {}
            ["#", "endif"] | ["using", "namespace", _, ";"] => {}
            _ => break,
        }
    }
    lines
}

/// Returns the text to precompile for this source, or `None` if precompiling could change the
/// meaning of the source.
pub fn of(text: &str, library: &HeaderSearch) -> Option<String> {
    let (mut reader, text) = (PreludeScanner::default(), through_last(text, "include"));
    let Err(PreludeScanEnd::Found) = reader.read(text, &library.source, library, 0) else {
        return None;
    };
    let settings = if reader.has_setting {
        &reader.lines
    } else {
        ""
    };
    Some([settings, &plain(), &atcoder_includes(text, library)].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::UserBuildConfig;

    /// Returns what precedes the header in the prelude, or `None` if it cannot be precompiled.
    fn before(start: &str) -> Option<String> {
        let folder = tempfile::tempdir().unwrap();
        let switch = "#ifndef NDEBUG\n#define NDEBUG\n#endif";
        let guarded = "#ifndef _A_H\n#define _A_H\n#include <map>\nint f();\n#endif";
        for (name, text) in [
            ("switch.h", switch),
            ("a.h", guarded),
            ("bare.h", "std::string s;"),
        ] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let library = HeaderSearch {
            user_config: &UserBuildConfig::default(),
            source: folder.path().join("main.cpp"),
            staged: HashSet::new(),
            include: Vec::new(),
            readable: Vec::new(),
        };
        let prelude = of(
            &format!("{start}\n#include \"bits/stdc++.h\"\nint x;"),
            &library,
        )?;
        Some(prelude.strip_suffix(&plain()).unwrap().to_owned())
    }

    #[test]
    fn what_changes_the_header_is_part_of_it() {
        let debug = "#ifdef LOCAL\n#define _GLIBCXX_DEBUG\n#endif\n";
        let pragma = "#pragma GCC optimize(\"O3\")\n";
        for (start, kept) in [
            ("/* a */ // b\r\n#define PROBLEM \"x\"", ""),
            ("#include <iostream>\nusing namespace std;", ""),
            ("#ifdef LOCAL\n#include \"a.h\"\n#endif", ""),
            (
                "#include \"switch.h\"",
                "#ifndef NDEBUG\n#define NDEBUG\n#endif\n",
            ),
            (debug, debug),
            (pragma, pragma),
        ] {
            assert_eq!(before(start).as_deref(), Some(kept), "{start}");
        }
    }

    #[test]
    fn nothing_is_moved_past_what_it_could_change() {
        for start in [
            "#define int long long",
            "#include <vector>\n#define NDEBUG",
            "#define LOCAL\n#ifdef LOCAL\n#define NDEBUG\n#endif",
            "#ifdef LOCAL",
            "#endif",
            "#include NAME",
            "#include \"bare.h\"",
            "#include <map>\nstd::set<int> s;",
        ] {
            assert_eq!(before(start), None, "{start}");
        }
    }
}
