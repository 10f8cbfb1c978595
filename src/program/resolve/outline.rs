//! Finds whether a source can start a program, and which other files it uses.

use super::decode::MAX_BYTES;
use super::directives::{IncludeDirective, includes};
use crate::files::Blob;
use crate::language::notebook::{Notebook, is_notebook};
use crate::language::{
    ImportStyle, LanguageDescription, Token, TokenizedSource, describe_file, is_header,
};
use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

/// The modules that a source refers to, by their names.
#[derive(Default)]
pub struct ReferencedModules<'a> {
    pub uses: HashSet<&'a str>,
    /// The names in `uses` that certainly refer to a module. The other names may be variables that
    /// happen to have the same name as a file.
    pub calls: HashSet<&'a str>,
    /// The names of the headers that are included with angle brackets. Each is the submission's own
    /// only if the submission has a header of that name.
    pub bracketed: HashSet<&'a str>,
}

/// The headers of the C library whose names students also give to their own files. In angle
/// brackets, such a name means the library's header.
const LIBRARY_HEADERS: &str = "assert complex ctype errno error float limits locale malloc math \
    memory regex search signal socket stat stdbool stdio stdlib string strings time types utime wait";

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Returns the deepest folder that holds all of these files.
pub fn common_folder<'a>(mut names: impl Iterator<Item = &'a str>) -> &'a Path {
    let first = Path::new(names.next().unwrap_or_default());
    names.fold(first.parent().unwrap_or(first), |folder, name| {
        let mut outward = folder.ancestors();
        let holder = outward.find(|outer| Path::new(name).starts_with(outer));
        holder.unwrap_or(Path::new(""))
    })
}

/// Returns the text of a file, up to the size limit for a program. An unreadable file gives an
/// empty text. Its error is reported later, when the file is added to the build plan.
pub fn read_text(blob: &Blob) -> String {
    let mut bytes = Vec::new();
    let _ = (blob.open()).and_then(|file| file.take(MAX_BYTES.0).read_to_end(&mut bytes));
    encoding_rs::UTF_8.decode(&bytes).0.into_owned()
}

/// Like [`read_text`], but returns only the code if the file is a notebook.
pub fn read_code(name: &str, blob: &Blob) -> String {
    match is_notebook(name) {
        true => Notebook::read(blob).map_or(String::new(), |notebook| notebook.code()),
        false => read_text(blob),
    }
}

/// Returns whether a file is an entry point regardless of the other files: it defines `main`, or it
/// is a script named `main` or `__main__`. A problem's driver is such a file.
pub fn starts_by_itself(name: &str, text: &str) -> bool {
    match describe_file(name) {
        language if language.has_main() => defines_main(language, text),
        _ => ["main", "__main__"].contains(&&*stem(name).to_lowercase()),
    }
}

/// Returns whether these tokens end in `main(`, with no `.`, `->` or `::` before `main`.
pub fn is_free_main(window: &[Token; 4]) -> bool {
    match window.map(|token| token.text) {
        [_, ".", ..] | ["-", ">", ..] | [":", ":", ..] => false,
        [.., name, next] => (name, next) == ("main", "("),
    }
}

pub fn defines_main(language: &'static LanguageDescription, text: &str) -> bool {
    let Some(keyword) = language.main_keyword.filter(|_| text.contains("main")) else {
        return false;
    };
    let mut windows = TokenizedSource::new(language, text).windows();
    windows.any(|window| is_free_main(&window) && ["", window[1].text].contains(&keyword))
}

/// Finds which of `modules` a source refers to.
pub fn references<'a>(
    language: &'static LanguageDescription,
    text: &str,
    modules: &HashSet<&'a str>,
) -> ReferencedModules<'a> {
    let (mut found, mut declared) = (ReferencedModules::default(), HashSet::new());
    let module = |name: &str| modules.get(name).copied();
    let source = || TokenizedSource::new(language, text);
    match language.imports {
        ImportStyle::Include => {
            for IncludeDirective { path, is_quoted } in includes(text) {
                let name = stem(&path);
                if is_quoted {
                    found.calls.extend(module(name));
                } else if is_header(&path) && !LIBRARY_HEADERS.split(' ').any(|it| it == name) {
                    found.bracketed.extend(module(name));
                }
            }
        }
        ImportStyle::After(leads) => {
            for [before @ .., path] in source().windows().map(|all| all.map(|token| token.text)) {
                if leads.iter().any(|lead| before.ends_with(lead)) {
                    found
                        .calls
                        .extend(module(stem(path.trim_matches(['"', '\'']))));
                }
            }
        }
        ImportStyle::Statement(keywords) => {
            let mut is_import = false;
            for Token { text, .. } in source().tokens_and_line_ends() {
                found.calls.extend(module(text).filter(|_| is_import));
                is_import = keywords.contains(&text) || is_import && text != "\n" && text != ";";
            }
        }
        ImportStyle::ClassName => {
            for window in source().windows() {
                match window.map(|token| token.text) {
                    [
                        ..,
                        "class" | "interface" | "enum" | "record" | "object",
                        name,
                    ] => declared.extend(module(name)),
                    [_, "new", class, "("] | [class, ".", _, "("] => {
                        found.calls.extend(module(class))
                    }
                    [.., name] => found.uses.extend(module(name)),
                }
            }
        }
    }
    found.calls = &found.calls - &declared;
    found.uses = &(&found.uses | &found.calls) - &declared;
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn main_is_found_among_macros_and_syntax_errors() {
        for (name, text, has_main) in [
            ("a.cpp", "#define int long long\nsigned main() {}", true),
            (
                "a.cpp",
                "FAST_IO USING(std) int32_t main() { rep(i, n) {",
                true,
            ),
            ("a.c", "#include <stdio.h>\nmain() {}", true),
            (
                "a.c",
                "void main(argc, argv) int argc; char **argv; {}",
                true,
            ),
            (
                "a.c",
                "#ifdef A\nint main() {\n#else\nint f() {\n#endif\n}",
                true,
            ),
            ("a.c", "#define S \"/*\"\nint main() {} /* */", true),
            ("a.c", "// C:\\hw\\\r\nint main() {}", false),
            (
                "a.c",
                "#define S \"main()\"\nvoid f() { p->main(); }",
                false,
            ),
            ("a.cpp", "int App::main() {} // int main()", false),
            ("A.java", "import module java.base;\nvoid main() {}", true),
            ("A.java", "class A { void f() { B.main(null); }", false),
            ("a.rs", "fn f<'a>() {} fn main() { '\"' }", true),
        ] {
            assert_eq!(starts_by_itself(name, text), has_main, "{text}");
        }
    }
}
