//! The built-in description of JavaScript, which runs on Node.js.

use crate::language::description::*;

pub const JAVASCRIPT: LanguageDescription = LanguageDescription {
    name: "javascript",
    config: r#"
        extensions = ["js", "mjs", "cjs"]
        compile = "node --check {source}"
        canary = "0\n"
        run = "node --max-old-space-size={memory_mib} --stack-size={stack_kib} {source}"
        allowance = "96MiB""#,
    family: "javascript",
    grammar: Some(Grammar {
        load: || tree_sitter_javascript::LANGUAGE.into(),
        strings: &["string", "template_string", "regex"],
        interpolations: &["template_substitution"],
        comments: &["comment", "hash_bang_line"],
    }),
    main_under_driver: StudentMainHandling::GuardCall(
        "if (typeof module == 'object' && require.main === module) ",
    ),
    imports: ImportStyle::After(&[&["require", "("], &["import", "("], &["import"], &["from"]]),
    folder_module: Some("index"),
    module_extension: Some("mjs"),
    binding_keywords: &["const", "let", "var"],
    nothing_value: Some("undefined"),
    module_path_variable: Some("NODE_PATH"),
    messages: RuntimeErrorPatterns {
        out_of_memory: &["JavaScript heap out of memory"],
        stack_overflow: &["Maximum call stack size exceeded"],
        uncaught: &["SyntaxError: ", "Node.js v"],
        exception_patterns: &[
            r"(?m)^(?<name>\w*Error)(?: \[\w+\])?(?:: (?<message>.*))?\n(?:.*\n)??    at ",
        ],
        ..RuntimeErrorPatterns::NONE
    },
    ..UNKNOWN
};
