//! The built-in description of the Go language.

use crate::language::description::*;

pub const GO: LanguageDescription = LanguageDescription {
    name: "go",
    config: r#"
        extensions = ["go"]
        compile = "go build -p 4 -buildvcs=false -o {binary} {sources}"
        canary = "package main\nfunc main() {}\n"
        primer = """package main
        import (
          _ "bufio"; _ "bytes"; _ "container/heap"; _ "container/list"; _ "fmt"; _ "io"; _ "io/ioutil"; _ "log"; _ "math"
          _ "math/big"; _ "math/bits"; _ "math/rand"; _ "os"; _ "runtime/debug"; _ "sort"; _ "strconv"; _ "strings"; _ "time"
        )
        func main() {}
        """
        run = "{binary}"
        env = ["CGO_ENABLED=0", "GOTOOLCHAIN=local", "GOMAXPROCS=4"]"#,
    family: "go",
    grammar: Some(Grammar {
        load: || tree_sitter_go::LANGUAGE.into(),
        strings: &[
            "interpreted_string_literal",
            "raw_string_literal",
            "rune_literal",
        ],
        interpolations: &[],
        comments: &["comment"],
    }),
    compiles_together: true,
    has_package_scope: true,
    main_keyword: Some("func"),
    main_under_driver: StudentMainHandling::Rename,
    reserves_address_space: true,
    messages: RuntimeErrorPatterns {
        out_of_memory: &["fatal error: runtime: out of memory"],
        stack_overflow: &["goroutine stack exceeds"],
        uncaught: &["goroutine 1 ["],
        exception_patterns: &[r"(?<name>panic): (?<message>.*)\n(?:.*\n)*?goroutine "],
        ..RuntimeErrorPatterns::NONE
    },
    ..UNKNOWN
};
