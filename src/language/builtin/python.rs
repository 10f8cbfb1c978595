//! The built-in descriptions of Python, for CPython and for PyPy.

use crate::language::description::*;

pub const PYTHON: LanguageDescription = LanguageDescription {
    name: "python",
    config: r#"
        extensions = ["py", "py3"]
        compile = "python3 -I -S -m py_compile {sources}"
        canary = "pass\n"
        run = "python3 -B -X utf8 {source}""#,
    family: "python",
    grammar: Some(Grammar {
        load: || tree_sitter_python::LANGUAGE.into(),
        strings: &["string", "format_specifier"],
        interpolations: &["interpolation", "format_expression"],
        comments: &["comment"],
    }),
    line_comment: "#",
    has_significant_indentation: true,
    has_encoding_declaration: true,
    main_under_driver: StudentMainHandling::RemoveCall,
    imports: ImportStyle::Statement(&["import", "from"]),
    folder_module: Some("__init__"),
    module_path_variable: Some("PYTHONPATH"),
    unbuffered_variable: Some("PYTHONUNBUFFERED=1"),
    messages: RuntimeErrorPatterns {
        out_of_memory: &["\nMemoryError"],
        thread_refused: &["can't start new thread"],
        uncaught: &[
            "Traceback (most recent call last):",
            "SyntaxError: ",
            "IndentationError: ",
        ],
        exception_patterns: &[
            r"(?m)^Traceback \(most recent call last\):\n(?: .*\n)+(?<name>[\w.]+)(?:: (?<message>.*))?$",
        ],
        hints: &[(
            "RecursionError",
            "RecursionError: Python stops at 1,000 nested calls; use a loop, or raise that with \
             sys.setrecursionlimit",
        )],
        ..RuntimeErrorPatterns::NONE
    },
    ..UNKNOWN
};

pub const PYPY: LanguageDescription = LanguageDescription {
    name: "pypy",
    config: r#"
        extensions = ["py", "py3"]
        compile = "pypy3 -I -S -m py_compile {sources}"
        canary = "pass\n"
        run = "pypy3 -B -X utf8 {source}"
        allowance = "96MiB""#,
    is_opt_in: true,
    // PyPy prints the same messages as CPython, so they are not listed twice.
    messages: RuntimeErrorPatterns::NONE,
    ..PYTHON
};
