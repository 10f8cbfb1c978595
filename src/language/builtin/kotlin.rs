//! The built-in description of Kotlin. It runs on the JVM, whose error messages are listed in
//! Java's description.

use crate::language::description::*;

pub const KOTLIN: LanguageDescription = LanguageDescription {
    name: "kotlin",
    config: r#"
        extensions = ["kt"]
        compile = "kotlinc -J-Xmx1g -J-XX:+UseSerialGC -J-XX:-UsePerfData -nowarn -include-runtime -d {dir}/program.jar {sources}"
        canary = "fun main() {}\n"
        run = """java -XX:+UseSerialGC -XX:-UsePerfData -Xmx{heap_mib}m -XX:MaxNewSize=48m -Xss{stack_kib}k
          -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8
          -Djava.io.tmpdir=. -DONLINE_JUDGE=true -jar {dir}/program.jar"""
        allowance = "96MiB""#,
    family: "kotlin",
    grammar: Some(Grammar {
        load: || tree_sitter_kotlin_ng::LANGUAGE.into(),
        strings: &[
            "string_literal",
            "multiline_string_literal",
            "character_literal",
        ],
        interpolations: &["interpolation"],
        comments: &["line_comment", "block_comment", "shebang"],
    }),
    compiles_together: true,
    has_package_scope: true,
    main_keyword: Some("fun"),
    main_under_driver: StudentMainHandling::Rename,
    imports: ImportStyle::ClassName,
    ..UNKNOWN
};
