//! Parses a source with tree-sitter, within limits on time and memory.
//!
//! Some sources take quadratic time to parse. So the parser's operations are counted, and their
//! limit is proportional to the size of the source. Unlike a timeout, this count gives the same
//! result on a busy machine and on an idle one.

use super::description::LanguageDescription;
use super::memory_limit::{install_allocator, with_memory_limit};
use rustix::time::{ClockId, clock_gettime};
use std::cell::Cell;
use std::ops::ControlFlow;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

/// A larger source is not parsed at all.
const MAX_SOURCE_BYTES: usize = 512 * 1024;
/// A source up to this size cannot need much memory, so it is parsed without the memory limit,
/// which has an overhead.
const MAX_SMALL_BYTES: usize = 2048;
/// The parser may do this many steps of work for each byte of the source.
const MAX_STEPS_PER_BYTE: usize = 16;
/// The maximum number of parser steps for any source. Reaching it takes one or two seconds.
const MAX_STEPS: usize = 2_000_000;
/// The number of operations that tree-sitter performs between two calls of the progress callback.
const STEPS_PER_CALLBACK: usize = 100;
/// The parser reads the source in chunks of this size, and each chunk counts as one step. So the
/// step limit also bounds the parser's lookahead.
const CHUNK_BYTES: usize = 64;
/// A CPU time limit, which stops a parse that is slow but stays within the step limit.
const MAX_CPU_SECONDS: i64 = 10;
/// The Python grammar overflows a buffer at 384 nested blocks. Such nesting needs at least 384
/// columns of indentation, so this limit prevents it.
const MAX_INDENTATION: usize = 380;

/// Returns the syntax tree of `text`, or `None` if the language has no grammar or a limit is
/// reached. A source with syntax errors still gets a tree, with `ERROR` nodes in it.
pub fn parse(language: &LanguageDescription, text: &str) -> Option<Tree> {
    let grammar = language.grammar.as_ref()?;
    install_allocator();
    let input = (text.len() <= MAX_SOURCE_BYTES).then(|| parser_input(text));
    let tree = input
        .filter(|input| !(language.has_significant_indentation && is_indented_too_far(input)))
        .and_then(|input| {
            let (is_small, load) = (input.len() <= MAX_SMALL_BYTES, grammar.load);
            let parse = move || parse_within_budget(&load(), &input);
            if is_small {
                parse()
            } else {
                with_memory_limit(parse)
            }
        });
    if tree.is_none() {
        let (language, bytes) = (language.name, text.len());
        tracing::debug!(language, bytes, "a source is over the parser's limits");
    }
    tree
}

/// Returns `text` with line ends that the grammars understand. No byte offset changes.
fn parser_input(text: &str) -> String {
    // The grammars accept a backslash before LF, but not always before CRLF.
    let text = text.replace("\\\r\n", " \\\n");
    // Compilers take a lone CR as a line end.
    let lines = text.split("\r\n").map(|line| line.replace('\r', "\n"));
    // Append a newline, because the Kotlin grammar loops forever on an annotation that has no
    // newline after it.
    lines.collect::<Vec<_>>().join("\r\n") + "\n"
}

/// Returns whether any line is indented by more than `MAX_INDENTATION`. Like the Python grammar,
/// this adds up the indentation of lines that a backslash joins.
fn is_indented_too_far(input: &str) -> bool {
    let mut columns = 0;
    input.split('\n').any(|line| {
        let code = line.trim_start_matches([' ', '\t', '\x0c']);
        let indentation = &line[..line.len() - code.len()];
        let total = columns + indentation.len() + 7 * indentation.matches('\t').count();
        columns = if code == "\\" { total } else { 0 };
        total > MAX_INDENTATION
    })
}

fn parse_within_budget(grammar: &tree_sitter::Language, input: &str) -> Option<Tree> {
    let cpu_seconds = || clock_gettime(ClockId::ThreadCPUTime).tv_sec;
    let deadline = cpu_seconds() + MAX_CPU_SECONDS;
    // Even a tiny source needs some steps to recover from an error.
    let budget = Cell::new(MAX_STEPS.min((input.len() + 256) * MAX_STEPS_PER_BYTE));
    let spend = |steps| {
        budget.set(budget.get().saturating_sub(steps));
        budget.get() > 0
    };
    let mut read = |at: usize, _| match input.get(at..) {
        None | Some("") => "",
        Some(rest) if spend(1) => &rest[..rest.floor_char_boundary(CHUNK_BYTES)],
        // The steps are used up. Until the callback stops the parser, give it only newlines, which
        // end any token.
        Some(_) => "\n",
    };
    let mut progress = |_: &ParseState| {
        if spend(STEPS_PER_CALLBACK) && cpu_seconds() < deadline {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let mut parser = Parser::new();
    parser.set_language(grammar).ok()?;
    let options = ParseOptions::new().progress_callback(&mut progress);
    let tree = parser.parse_with_options(&mut read, None, Some(options));
    tree.filter(|_| budget.get() > 0)
}

/// Calls `visit` with each node and its parent, in source order, and skips the children of a node
/// for which it returns `false`. It does not recurse, so no nesting can overflow the stack.
pub fn walk<'t>(tree: &'t Tree, mut visit: impl FnMut(Node<'t>, Node<'t>) -> bool) {
    let mut cursor = tree.walk();
    let mut ancestors = Vec::new();
    loop {
        let node = cursor.node();
        let enters = ancestors.last().is_none_or(|&parent| visit(node, parent));
        if enters && cursor.goto_first_child() {
            ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if ancestors.pop().is_none() {
                return;
            }
            cursor.goto_parent();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::describe_file;

    fn parses(name: &str, text: &str) -> bool {
        parse(describe_file(name), text).is_some()
    }

    #[test]
    fn sources_that_are_too_large_or_take_quadratic_time_are_given_up() {
        assert!(!parses("a.c", &"int a;".repeat(MAX_SOURCE_BYTES / 5)));
        assert!(!parses("a.c", &"#include <".repeat(5000)));
        assert!(!parses("a.c", &"/* ".repeat(10_000)));
    }

    #[test]
    fn a_source_that_takes_quadratic_memory_is_given_up() {
        // Without the memory limit, parsing this source uses several hundred MiB.
        assert!(!parses("A.java", &"a<".repeat(8000)));
        assert!(parses("A.java", &"class A {}".repeat(1600)));
    }

    #[test]
    fn deep_nesting_does_not_overflow_the_stack() {
        let text = format!("int a = {}1{};", "(".repeat(50_000), ")".repeat(50_000));
        let mut nodes = 0;
        walk(&parse(describe_file("a.c"), &text).unwrap(), |_, _| {
            nodes += 1;
            true
        });
        assert!(nodes > 150_000);
    }

    #[test]
    fn known_faults_of_the_grammars_are_avoided() {
        assert!(parses("a.kt", "class A { val a = 1\n@B("));
        assert!(parses("a.kt", "class A\n@B"));
        let blocks = (0..600).map(|depth| " ".repeat(depth) + "if 'a':\n");
        assert!(!parses("a.py", &blocks.collect::<String>()));
    }
}
