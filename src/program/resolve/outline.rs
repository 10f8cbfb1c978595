//! Skims a source file for whether it can start a program, and which other files it uses.

use super::decode::MAX_BYTES;
use super::tokens::{Family, Tokens};
use crate::files::Blob;
use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

pub struct Include {
    pub path: String,
    /// As against one in angle brackets.
    pub is_quoted: bool,
}

#[derive(Default)]
pub struct Outline<'a> {
    pub defines_main: bool,
    pub uses: HashSet<&'a str>,
    /// Those of `uses` that cannot be a variable which happens to have a file's name.
    pub calls: HashSet<&'a str>,
    pub includes: Vec<Include>,
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The deepest folder that holds all of these.
pub fn common_folder<'a>(mut names: impl Iterator<Item = &'a str>) -> &'a Path {
    let first = Path::new(names.next().unwrap_or_default());
    names.fold(first.parent().unwrap_or(first), |folder, name| {
        let mut outward = folder.ancestors();
        let holder = outward.find(|outer| Path::new(name).starts_with(outer));
        holder.unwrap_or(Path::new(""))
    })
}

/// Enough of a file's text for an outline. One that cannot be read fails when it is staged.
pub fn skim(blob: &Blob) -> String {
    let mut bytes = Vec::new();
    let _ = (blob.open()).and_then(|file| file.take(MAX_BYTES.0).read_to_end(&mut bytes));
    encoding_rs::UTF_8.decode(&bytes).0.into_owned()
}

/// Whether a file is meant to start a program whatever lies beside it, as a driver is.
pub fn starts_by_itself(name: &str, text: &str) -> bool {
    match Family::of(name) {
        family if family.has_main() => outline(text, family, &HashSet::new()).defines_main,
        _ => ["main", "__main__"].contains(&&*stem(name).to_lowercase()),
    }
}

/// Looks for the names in `modules`.
pub fn outline<'a>(text: &str, family: Family, modules: &HashSet<&'a str>) -> Outline<'a> {
    use Family::*;
    let (mut found, mut declares) = (Outline::default(), HashSet::new());
    let module = |name: &str| modules.get(name).copied();
    let mut importing = false;
    let mut before = ["", "", ""];
    let mut tokens = Tokens::new(text, family);
    while let Some(token) = tokens.next() {
        found.defines_main |= match (family, before, token) {
            (C, [_, lead, "main"], "(") => !matches!(lead, "." | ">" | ":"),
            (Java, [_, "void", "main"], "(") | (Kotlin, [_, "fun", "main"], "(") => true,
            (Go, [_, "func", "main"], "(") | (Rust, [_, "fn", "main"], "(") => true,
            _ => false,
        };
        let unquoted = token.trim_matches(['"', '\'']);
        match (family, before) {
            (C, [_, "#", "include"]) => {
                let is_quoted = token != "<";
                let bracketed = || tokens.rest().split(['>', '\n']).next().unwrap_or_default();
                let path = if is_quoted { unquoted } else { bracketed() }.to_owned();
                found.includes.push(Include { path, is_quoted });
                found.calls.extend(module(stem(unquoted)));
            }
            (JavaScript, [_, "require" | "import", "("] | [_, _, "from" | "import"]) => {
                found.calls.extend(module(stem(unquoted)));
            }
            (Java | Kotlin, [_, _, "class" | "interface" | "enum" | "record" | "object"]) => {
                declares.extend(module(token));
            }
            (Java | Kotlin, [_, "new", class] | [class, ".", _]) if token == "(" => {
                found.calls.extend(module(class));
            }
            (Java | Kotlin, _) => found.uses.extend(module(token)),
            (Rust, [_, _, "mod"]) => found.calls.extend(module(token)),
            (Python, _) if importing => found.calls.extend(module(token)),
            _ => {}
        }
        importing = match token {
            "import" | "from" => true,
            "\n" | ";" => false,
            _ => importing,
        };
        if token != "\n" {
            before = [before[1], before[2], token];
        }
    }
    found.calls = &found.calls - &declares;
    found.uses = &(&found.uses | &found.calls) - &declares;
    found
}
