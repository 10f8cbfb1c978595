//! The built-in description of the Rust language.

use crate::language::description::*;

pub const RUST: LanguageDescription = LanguageDescription {
    name: "rust",
    config: r#"
        extensions = ["rs"]
        compile = "rustc -O --edition=2021 --cfg ONLINE_JUDGE -A warnings -C strip=debuginfo --crate-name main -o {binary} {source}"
        retry = "--edition=2024"
        canary = "fn main() {}\n"
        run = "{binary}""#,
    family: "rust",
    grammar: Some(Grammar {
        load: || tree_sitter_rust::LANGUAGE.into(),
        strings: &["string_literal", "raw_string_literal", "char_literal"],
        interpolations: &[],
        comments: &["line_comment", "block_comment", "shebang"],
    }),
    main_keyword: Some("fn"),
    imports: ImportStyle::After(&[&["mod"]]),
    folder_module: Some("mod"),
    messages: RuntimeErrorPatterns {
        out_of_memory: &["memory allocation of "],
        stack_overflow: &["has overflowed its stack"],
        exception_patterns: &[r"thread '.*'.* (?<name>panic)ked at .*\n(?<message>.*)"],
        ..RuntimeErrorPatterns::NONE
    },
    ..UNKNOWN
};
