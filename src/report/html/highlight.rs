//! Splits a source file into pieces for syntax highlighting. Joining the pieces always gives the
//! original text.

use crate::language::{TokenKind, TokenizedSource};
use std::ops::Range;

/// Splits `text` into pieces to colour. A source in an unknown language, or one that exceeds the
/// parser's limits, is returned as one plain piece.
pub fn pieces<'a>(file_name: &str, text: &'a str) -> Vec<(TokenKind, &'a str)> {
    let source = TokenizedSource::of_file(file_name, text);
    if source.language.grammar.is_none() || source.is_over_limits() {
        return vec![(TokenKind::Other, text)];
    }
    let mut coloured: Vec<(TokenKind, Range<usize>)> = Vec::new();
    for token in source
        .all_tokens()
        .filter(|token| token.kind != TokenKind::Other)
    {
        match coloured.last_mut() {
            // `#include` is two tokens, but one piece.
            Some((kind, range)) if (*kind, range.end) == (token.kind, token.start) => {
                range.end = token.range().end
            }
            _ => coloured.push((token.kind, token.range())),
        }
    }
    let (mut pieces, mut end) = (Vec::new(), 0);
    for (kind, range) in coloured {
        pieces.push((TokenKind::Other, &text[end..range.start]));
        end = range.end;
        pieces.push((kind, &text[range]));
    }
    pieces.push((TokenKind::Other, &text[end..]));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn each_language_has_its_comments_strings_and_keywords() {
        for (name, text, coloured) in [
            (
                "a.c",
                "#include <x>\nint n2 = 1'000; // if",
                "#include|int|1'000|// if",
            ),
            (
                "a.CPP",
                "f(\"\\\" /*\", '\"'); /* a\nb */ x",
                "\"\\\" /*\"|'\"'|/* a\nb */",
            ),
            (
                "a.py",
                "x = a // 2 # no\n'''a\n'b''' if",
                "2|# no|'''a\n'b'''|if",
            ),
            ("a.rs", "fn f<'a>(c: &'a str) { '가' }", "fn|str|'가'"),
            (
                "a.js",
                "let s = `a\nb`; 'open\nnull",
                "let|`a\nb`|'open|null",
            ),
            ("a.txt", "if 1 // x", ""),
        ] {
            let pieces = pieces(name, text).into_iter();
            let found = pieces.filter(|(kind, _)| *kind != TokenKind::Other);
            let found: Vec<&str> = found.map(|(_, piece)| piece).collect();
            assert_eq!(found.join("|"), coloured, "{name}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn the_pieces_add_up_to_the_text(text in "[\"'`/*#\\\\\n 1.if가@$R(){}\r]{0,40}") {
            for name in ["a.c", "a.cpp", "a.java", "a.py", "a.rs", "a.js", "a.go", "a.kt"] {
                let whole: String = pieces(name, &text).into_iter().map(|piece| piece.1).collect();
                prop_assert_eq!(&whole, &text);
            }
        }
    }
}
