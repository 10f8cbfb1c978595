//! Skims a source file for whether it can start a program, and which other files it uses.

use super::names::{Naming, is_among, stem_and_extension, words};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub const HEADERS: &str = "h hh hpp hxx inc inl tpp";

pub struct Source {
    pub path: PathBuf,
    pub shown: String,
    /// Where it lies among the student's files.
    pub place: PathBuf,
    pub naming: Naming,
    pub late: bool,
}

/// Languages whose files can be parts of one program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    C,
    Java,
    Kotlin,
    Go,
    Rust,
    Python,
    JavaScript,
    Unknown,
}

impl Family {
    /// Whether all files are given to the compiler, and not only the one that starts the program.
    pub fn compiles_together(self) -> bool {
        matches!(self, Self::C | Self::Java | Self::Kotlin | Self::Go)
    }

    pub fn has_main(self) -> bool {
        self.compiles_together() || self == Self::Rust
    }
}

impl Source {
    fn name(&self) -> (&str, &str) {
        stem_and_extension(
            self.place
                .file_name()
                .and_then(|n| n.to_str())
                .unwrap_or_default(),
        )
    }

    pub fn stem(&self) -> &str {
        self.name().0
    }

    pub fn folder(&self) -> &Path {
        self.place.parent().unwrap_or(Path::new(""))
    }

    /// The name by which other files refer to it.
    pub fn module(&self) -> &str {
        let folder = self.folder().file_name().and_then(|name| name.to_str());
        match self.name() {
            ("__init__", _) | ("mod", "rs") | ("index", "js") => folder.unwrap_or_default(),
            (stem, _) => stem,
        }
    }

    /// Whether it is never a program by itself.
    pub fn is_header(&self) -> bool {
        is_among(HEADERS, self.name().1) || self.stem() == "__init__"
    }

    pub fn is_named_as_test(&self) -> bool {
        words(self.stem())
            .into_iter()
            .any(|word| is_among("test tests", &self.stem()[word]))
    }

    pub fn family(&self) -> Family {
        match self.name().1.to_lowercase().as_str() {
            "c" | "cc" | "cpp" | "cxx" | "c++" => Family::C,
            "java" => Family::Java,
            "kt" => Family::Kotlin,
            "go" => Family::Go,
            "rs" => Family::Rust,
            "py" | "py3" => Family::Python,
            "js" | "mjs" | "cjs" => Family::JavaScript,
            header if is_among(HEADERS, header) => Family::C,
            _ => Family::Unknown,
        }
    }
}

pub struct Outline<'a> {
    pub defines_main: bool,
    pub uses: HashSet<&'a str>,
}

/// Looks for the names in `modules`.
pub fn outline<'a>(text: &str, family: Family, modules: &HashSet<&'a str>) -> Outline<'a> {
    use Family::*;
    let (mut uses, mut declares) = (HashSet::new(), HashSet::new());
    let (mut defines_main, mut importing) = (false, false);
    let mut before = ["", ""];
    for token in (Tokens { rest: text, family }) {
        defines_main |= match (family, before, token) {
            (C, [lead, "main"], "(") => !matches!(lead, "." | ">" | ":"),
            (Java, ["void", "main"], "(") | (Kotlin, ["fun", "main"], "(") => true,
            (Go, ["func", "main"], "(") | (Rust, ["fn", "main"], "(") => true,
            _ => false,
        };
        let used = match (family, before) {
            (C, [_, "include"])
            | (JavaScript, ["require" | "import", "("] | [_, "from" | "import"]) => {
                let file = token.trim_matches(['"', '\'']).rsplit('/').next();
                file.map(|file| stem_and_extension(file).0)
            }
            (Java | Kotlin, [_, "class" | "interface" | "enum" | "record" | "object"]) => {
                declares.extend(modules.get(token).copied());
                None
            }
            (Java | Kotlin, _) | (Rust, [_, "mod"]) => Some(token),
            (Python, _) if importing => Some(token),
            _ => None,
        };
        uses.extend(used.and_then(|name| modules.get(name)).copied());
        importing = match token {
            "import" | "from" => true,
            "\n" | ";" => false,
            _ => importing,
        };
        if token != "\n" {
            before = [before[1], token];
        }
    }
    Outline {
        defines_main,
        uses: &uses - &declares,
    }
}

/// Words, quoted text and single characters, without comments or blanks other than line ends.
struct Tokens<'a> {
    rest: &'a str,
    family: Family,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let is_python = self.family == Family::Python;
        loop {
            let text = self
                .rest
                .trim_start_matches(|c: char| c.is_whitespace() && !"\r\n".contains(c));
            let first = text.chars().next()?;
            let past = |open: usize, close: &str| {
                text[open..]
                    .find(close)
                    .map_or(text.len(), |at| open + at + close.len())
            };
            let (length, is_comment) = match first {
                _ if text.starts_with(if is_python { "#" } else { "//" }) => {
                    (text.find(['\r', '\n']).unwrap_or(text.len()), true)
                }
                _ if !is_python && text.starts_with("/*") => (past(2, "*/"), true),
                _ if text.starts_with("\"\"\"") || text.starts_with("'''") => {
                    (past(3, &text[..3]), true)
                }
                // In Rust a lone `'` starts a lifetime.
                '\'' if self.family == Family::Rust => (1, false),
                '"' | '\'' => (quoted_length(text.as_bytes()), false),
                _ if is_word(first) => (text.find(|c| !is_word(c)).unwrap_or(text.len()), false),
                _ => (first.len_utf8(), false),
            };
            let token;
            (token, self.rest) = text.split_at(length);
            if !is_comment {
                return Some(if token == "\r" { "\n" } else { token });
            }
        }
    }
}

/// A quote that is never closed ends with its line, so that it hides nothing below.
fn quoted_length(text: &[u8]) -> usize {
    let mut escaped = false;
    for (at, &byte) in text.iter().enumerate().skip(1) {
        match byte {
            b'\n' => return at,
            _ if byte == text[0] && !escaped => return at + 1,
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    text.len()
}
