//! Tells comments, strings, numbers and keywords apart. The pieces always add up to the text.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    Comment,
    Text,
    Number,
    Keyword,
}

struct Syntax {
    extensions: &'static str,
    line_comment: &'static str,
    /// Quotes whose strings may span lines.
    long_quotes: &'static [&'static str],
    keywords: &'static str,
}

const SYNTAXES: [Syntax; 7] = [
    Syntax {
        extensions: "c h cc cpp cxx c++ hh hpp hxx",
        line_comment: "//",
        long_quotes: &[],
        keywords: "#define #elif #else #endif #if #ifdef #ifndef #include #pragma #undef auto bool \
            break case catch char class const constexpr continue default delete do double else enum \
            extern false float for friend goto if inline int long namespace new nullptr operator \
            private protected public return short signed sizeof static struct switch template this \
            throw true try typedef typename union unsigned using virtual void volatile while",
    },
    Syntax {
        extensions: "java",
        line_comment: "//",
        long_quotes: &["\"\"\""],
        keywords: "abstract assert boolean break byte case catch char class continue default do \
            double else enum extends false final finally float for if implements import instanceof \
            int interface long new null package private protected public record return short static \
            super switch synchronized this throw throws true try var void while",
    },
    Syntax {
        extensions: "kt",
        line_comment: "//",
        long_quotes: &["\"\"\""],
        keywords: "as break catch class companion const continue data do else enum false finally \
            for fun if import in interface is null object override package private return super \
            this throw true try val var when while",
    },
    Syntax {
        extensions: "py py3",
        line_comment: "#",
        long_quotes: &["\"\"\"", "'''"],
        keywords: "False None True and as assert async await break class continue def del elif else \
            except finally for from global if import in is lambda nonlocal not or pass raise return \
            try while with yield",
    },
    Syntax {
        extensions: "rs",
        line_comment: "//",
        long_quotes: &["\""],
        keywords: "Self as break const continue crate dyn else enum false fn for if impl in let loop \
            match mod move mut pub ref return self static struct super trait true type unsafe use \
            where while",
    },
    Syntax {
        extensions: "js mjs cjs",
        line_comment: "//",
        long_quotes: &["`"],
        keywords: "async await break case catch class const continue default delete do else export \
            extends false finally for from function if import in instanceof let new null of return \
            static super switch this throw true try typeof undefined var while yield",
    },
    Syntax {
        extensions: "go",
        line_comment: "//",
        long_quotes: &["`"],
        keywords: "break case chan const continue default defer else false for func go goto if \
            import interface map nil package range return select struct switch true type var",
    },
];

/// A file in a language that is not known is one plain piece.
pub fn pieces<'a>(file_name: &str, text: &'a str) -> Vec<(Kind, &'a str)> {
    let extension = file_name.rsplit('.').next().unwrap_or_default();
    let is_its = |syntax: &&Syntax| {
        let mut extensions = syntax.extensions.split(' ');
        extensions.any(|known| known.eq_ignore_ascii_case(extension))
    };
    let Some(syntax) = SYNTAXES.iter().find(is_its) else {
        return vec![(Kind::Plain, text)];
    };
    let keywords: Vec<&str> = syntax.keywords.split(' ').collect();
    let (mut pieces, mut plain_from, mut at) = (Vec::new(), 0, 0);
    while at < text.len() {
        let (kind, length) = syntax.first_piece(&text[at..], &keywords);
        if kind != Kind::Plain {
            pieces.push((Kind::Plain, &text[plain_from..at]));
            pieces.push((kind, &text[at..at + length]));
            plain_from = at + length;
        }
        at += length;
    }
    pieces.push((Kind::Plain, &text[plain_from..]));
    pieces
}

impl Syntax {
    fn first_piece(&self, text: &str, keywords: &[&str]) -> (Kind, usize) {
        let line_end = || text.find('\n').unwrap_or(text.len());
        if text.starts_with(self.line_comment) {
            return (Kind::Comment, line_end());
        }
        if let (Some(rest), "//") = (text.strip_prefix("/*"), self.line_comment) {
            let end = rest.find("*/").map_or(text.len(), |at| at + 4);
            return (Kind::Comment, end);
        }
        if let Some(quote) = self.long_quotes.iter().find(|q| text.starts_with(**q)) {
            return (Kind::Text, quoted_length(text, quote, true));
        }
        let mut characters = text.chars();
        let first = characters.next().unwrap_or_default();
        let rest = characters.as_str();
        let word_end = |is_part: fn(char) -> bool| {
            first.len_utf8() + rest.find(|c| !is_part(c)).unwrap_or(rest.len())
        };
        match first {
            '\'' if self.extensions == "rs" && is_lifetime(rest) => (Kind::Plain, 1),
            '"' | '\'' => (Kind::Text, quoted_length(text, &text[..1], false)),
            // C++ writes a million as 1'000'000.
            '0'..='9' => (Kind::Number, word_end(|c| is_word(c) || ".'".contains(c))),
            _ if first == '#' || is_word(first) => {
                let length = word_end(is_word);
                match keywords.contains(&&text[..length]) {
                    true => (Kind::Keyword, length),
                    false => (Kind::Plain, length),
                }
            }
            _ => (Kind::Plain, first.len_utf8()),
        }
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn is_lifetime(after_quote: &str) -> bool {
    !after_quote.starts_with('\\') && after_quote.chars().nth(1) != Some('\'')
}

/// A short quote that is never closed ends with its line, so that it colours nothing below.
fn quoted_length(text: &str, quote: &str, spans_lines: bool) -> usize {
    let mut escaped = false;
    for (at, c) in text.char_indices().skip(quote.len()) {
        if !escaped && text[at..].starts_with(quote) {
            return at + quote.len();
        }
        if c == '\n' && !spans_lines {
            return at;
        }
        escaped = c == '\\' && !escaped;
    }
    text.len()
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
            ("a.rs", "fn f<'a>(c: &'a str) { '가' }", "fn|'가'"),
            (
                "a.js",
                "let s = `a\nb`; 'open\nnull",
                "let|`a\nb`|'open|null",
            ),
            ("a.txt", "if 1 // x", ""),
        ] {
            let pieces = pieces(name, text).into_iter();
            let found = pieces.filter(|(kind, _)| *kind != Kind::Plain);
            let found: Vec<&str> = found.map(|(_, piece)| piece).collect();
            assert_eq!(found.join("|"), coloured, "{name}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn the_pieces_add_up_to_the_text(text in "[\"'`/*#\\\\\n 1.if가]{0,40}") {
            for name in ["a.c", "a.java", "a.py", "a.rs", "a.js"] {
                let whole: String = pieces(name, &text).into_iter().map(|piece| piece.1).collect();
                prop_assert_eq!(&whole, &text);
            }
        }
    }
}
