//! Describes C++.

use crate::language::description::*;

pub const CPP: LanguageDescription = LanguageDescription {
    name: "cpp",
    // Newer standards are only retries, because they break older programs, such as those with a
    // global `numbers`. More compilers know C++23 as `2b` than as `23`.
    config: r##"
        extensions = ["cpp", "cc", "cxx", "c++", "C"]
        compile = "g++ -O2 -std=gnu++17 -DONLINE_JUDGE -pipe -o {binary} {sources}"
        retry = [["-std=gnu++20"], ["-std=gnu++2b"]]
        canary = "#include <iostream>\nint main() {}\n"
        run = "{binary}"
        sanitize = "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all""##,
    // A `.h` file may be in either language, and this grammar reads nearly all C too.
    header_extensions: &["h", "hh", "hpp", "hxx", "inc", "inl", "tpp"],
    grammar: Some(Grammar {
        load: || tree_sitter_cpp::LANGUAGE.into(),
        strings: &["string_literal", "char_literal", "raw_string_literal"],
        interpolations: &[],
        comments: &["comment"],
    }),
    // With C's flag, errors would name the standard headers through `../`.
    fast_gcc_flags: &[],
    messages: RuntimeMessages {
        out_of_memory: &["std::bad_alloc"],
        exception_patterns: &[
            r"terminate called after throwing an instance of '(?<name>[^'\n]+)'(?:\n  what\(\): +(?<message>.*))?",
            r"(?m)^/\S+/c\+\+/\S+: .*: (?<name>Assertion) '(?<message>.*)' failed",
        ],
        ..RuntimeMessages::NONE
    },
    ..super::c::C
};
