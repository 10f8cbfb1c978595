//! The built-in description of the Java language.

use crate::language::description::*;

pub const JAVA: LanguageDescription = LanguageDescription {
    name: "java",
    // The JVM's young generation uses the extra memory of `allowance`, so one array can be as large
    // as the problem's memory limit.
    config: r#"
        extensions = ["java"]
        compile = """javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData
          -encoding UTF-8 -proc:none -nowarn -d {dir}/classes {sources}"""
        canary = "class Main {}\n"
        run = """java -XX:+UseSerialGC -XX:-UsePerfData -Xmx{heap_mib}m -XX:MaxNewSize=48m -Xss{stack_kib}k
          -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8
          -Djava.io.tmpdir=. -DONLINE_JUDGE=true -cp {dir}/classes {class}"""
        allowance = "96MiB""#,
    family: "java",
    grammar: Some(Grammar {
        load: || tree_sitter_java::LANGUAGE.into(),
        strings: &["string_literal", "character_literal"],
        interpolations: &[],
        comments: &["line_comment", "block_comment"],
    }),
    syntax_family: Some(SyntaxFamily::Java),
    compiles_together: true,
    main_keyword: Some("void"),
    starts_by_class: true,
    imports: ImportStyle::ClassName,
    messages: RuntimeErrorPatterns {
        out_of_memory: &["java.lang.OutOfMemoryError"],
        stack_overflow: &["java.lang.StackOverflowError"],
        thread_refused: &["unable to create native thread"],
        uncaught: &["Exception in thread \""],
        exception_patterns: &[
            r#"(?m)(?:Exception in thread "[^"\n]*" |^Caused by: )(?:[\w$]+\.)*(?<name>[\w$]+)(?:: (?<message>.*))?$"#,
        ],
        ..RuntimeErrorPatterns::NONE
    },
    ..UNKNOWN
};
