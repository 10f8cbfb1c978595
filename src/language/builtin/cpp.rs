//! The built-in description of the C++ language.

use crate::language::description::*;

pub const CPP: LanguageDescription = LanguageDescription {
    name: "cpp",
    // Newer standards are tried only after C++17 fails, because they break some older programs,
    // such as those with a global variable `numbers`. C++23 is written as `2b`, because more
    // compilers accept that than `23`. C++14 comes last, for code that C++17 broke, such as
    // `throw (logic_error)` after a function's parameters.
    config: r##"
        extensions = ["cpp", "cc", "cxx", "c++", "C"]
        compile = "g++ -O2 -std=gnu++17 -DONLINE_JUDGE -pipe -o {binary} {sources}"
        retry = [["-std=gnu++20"], ["-std=gnu++2b"], ["-std=gnu++14"]]
        canary = "#include <iostream>\nint main() {}\n"
        run = "{binary}"
        sanitize = "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all""##,
    // A `.h` file may be C or C++. It is treated as C++, because the C++ grammar also parses nearly
    // all C.
    header_extensions: &["h", "hh", "hpp", "hxx", "inc", "inl", "tpp"],
    grammar: Some(Grammar {
        load: || tree_sitter_cpp::LANGUAGE.into(),
        strings: &["string_literal", "char_literal", "raw_string_literal"],
        interpolations: &[],
        comments: &["comment"],
    }),
    // C's `-fno-canonical-system-headers` is not used here, because error messages would then show
    // the paths of standard headers with `../` in them.
    fast_gcc_flags: &[],
    messages: RuntimeErrorPatterns {
        out_of_memory: &["std::bad_alloc"],
        exception_patterns: &[
            r"terminate called after throwing an instance of '(?<name>[^'\n]+)'(?:\n  what\(\): +(?<message>.*))?",
            r"/\S+/c\+\+/\S+: .*: (?<name>Assertion) '(?<message>.*)' failed",
        ],
        ..RuntimeErrorPatterns::NONE
    },
    ..super::c::C
};
