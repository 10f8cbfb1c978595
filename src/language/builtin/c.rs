//! The built-in description of the C language.

use crate::language::description::*;

pub const C: LanguageDescription = LanguageDescription {
    name: "c",
    // From version 14, GCC rejects old habits such as a call without a declaration, unless it is
    // given `-fpermissive`.
    config: r##"
        extensions = ["c"]
        compile = "gcc -O2 -std=gnu17 -DONLINE_JUDGE -pipe -o {binary} {sources} -lm"
        retry = [["-fpermissive"]]
        canary = "#include <stdio.h>\nint main(void) { return 0; }\n"
        run = "{binary}"
        sanitize = "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all""##,
    family: "c",
    grammar: Some(Grammar {
        load: || tree_sitter_c::LANGUAGE.into(),
        strings: &["string_literal", "char_literal"],
        interpolations: &[],
        comments: &["comment"],
    }),
    syntax_family: Some(SyntaxFamily::C),
    compiles_together: true,
    main_keyword: Some(""),
    main_under_driver: StudentMainHandling::Rename,
    imports: ImportStyle::Include,
    // This flag saves GCC hundreds of `readlink` calls.
    fast_gcc_flags: &["-fno-canonical-system-headers"],
    messages: RuntimeErrorPatterns {
        out_of_memory: &["AddressSanitizer: allocator is out of memory"],
        stack_overflow: &["AddressSanitizer: stack-overflow"],
        thread_refused: &["Resource temporarily unavailable"],
        exception_patterns: &[r"(?m)^.*: (?<name>Assertion) `(?<message>.*)' failed"],
        ..RuntimeErrorPatterns::NONE
    },
    ..UNKNOWN
};
