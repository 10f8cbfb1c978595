//! Reads just enough of a Java source to name its file and the class to start.

#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    /// The compiler wants the file to be named after this.
    pub public_type: Option<String>,
    /// The binary names of the classes that declare `main`.
    pub main_classes: Vec<String>,
}

/// Words and punctuation, without comments and literals.
fn tokens(mut text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let skipped = [
            ("//", "\n"),
            ("/*", "*/"),
            ("\"\"\"", "\"\"\""),
            ("\"", "\""),
            ("'", "'"),
        ];
        if let Some((open, close)) = skipped.into_iter().find(|(open, _)| text.starts_with(open)) {
            text = &text[open.len()..];
            while !text.is_empty() && !text.starts_with(close) {
                let mut characters = text.chars();
                if characters.next() == Some('\\') && !open.starts_with('/') {
                    characters.next();
                }
                text = characters.as_str();
            }
            text = text.strip_prefix(close).unwrap_or(text);
            continue;
        }
        let word_length = text.find(|c| !is_word(c)).unwrap_or(text.len());
        let (token, rest) = text.split_at(word_length.max(first.len_utf8()));
        tokens.extend((!first.is_whitespace()).then_some(token));
        text = rest;
    }
    tokens
}

pub fn outline(source: &str) -> Outline {
    const MOST_MAINS: usize = 16;
    let tokens = tokens(source);
    let mut outline = Outline::default();
    let mut package = String::new();
    // For each open brace, the type whose body it opens.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    for at in 0..tokens.len() {
        let follows_dot = at > 0 && tokens[at - 1] == ".";
        match tokens[at..] {
            ["package", ref rest @ ..] if at == 0 => {
                package = rest
                    .iter()
                    .take_while(|&&token| token != ";")
                    .copied()
                    .chain(["."])
                    .collect();
            }
            ["public", ..] => is_public = scopes.is_empty(),
            ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..]
                if !follows_dot =>
            {
                declared = Some(name);
                if std::mem::take(&mut is_public) && scopes.is_empty() {
                    outline.public_type.get_or_insert_with(|| name.to_owned());
                }
            }
            ["{", ..] => scopes.push(declared.take()),
            ["}", ..] => drop(scopes.pop()),
            ["void", "main", "(", ..] if outline.main_classes.len() < MOST_MAINS => {
                let nesting: Vec<&str> = scopes.iter().flatten().copied().collect();
                let class = format!(
                    "{package}{}",
                    if nesting.is_empty() {
                        "Main".into()
                    } else {
                        nesting.join("$")
                    }
                );
                if !outline.main_classes.contains(&class) {
                    outline.main_classes.push(class);
                }
            }
            _ => {}
        }
    }
    outline
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_strings_declare_nothing() {
        let source = r#"// public class Old {
            package swea . d4;
            /* class Fake { void main( */
            class Helper { String s = "class X { \" void main("; char c = '{'; Object o = Helper.class; }
            public final class 지뢰 { static class Inner { public static void main(String... a) {} } }"#;
        let expected = Outline {
            public_type: Some("지뢰".into()),
            main_classes: vec!["swea.d4.지뢰$Inner".into()],
        };
        assert_eq!(outline(source), expected);
    }
}
