//! Finds the numbers and words in free-form text.

const MINUS_SIGN: char = '\u{2212}';

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// Returns the length of the number that `text` starts with, or 0. `before` is the character that
/// precedes `text`.
pub fn number_length(text: &str, before: char) -> usize {
    // In `3-5` and `...5`, the dash and the dots are punctuation and not part of the number.
    let unsigned = text.strip_prefix(['-', MINUS_SIGN]);
    let rest = unsigned
        .filter(|_| !before.is_ascii_digit())
        .unwrap_or(text);
    let mut length = digits(rest);
    let may_have_point =
        length > 0 || unsigned.is_some() || !before.is_alphanumeric() && before != '.';
    if let Some(fraction @ 1..) = rest[length..].strip_prefix('.').map(digits)
        && may_have_point
    {
        length += 1 + fraction;
    }
    if length == 0 {
        return 0;
    }
    if let Some(exponent) = rest[length..].strip_prefix(['e', 'E']) {
        let unsigned = exponent.strip_prefix(['-', '+']).unwrap_or(exponent);
        if let count @ 1.. = digits(unsigned) {
            length = rest.len() - unsigned.len() + count;
        }
    }
    text.len() - rest.len() + length
}

/// Returns every number in `text`, including numbers that have no space between them and a word.
pub fn numbers(text: &str) -> impl Iterator<Item = &str> {
    let (mut rest, mut before) = (text, ' ');
    std::iter::from_fn(move || {
        loop {
            let first = rest.chars().next()?;
            let length = number_length(rest, before);
            let piece;
            (piece, rest) = rest.split_at(length.max(first.len_utf8()));
            before = piece.chars().next_back()?;
            if length > 0 {
                return Some(piece);
            }
        }
    })
}

/// Returns the length of the word that `text` starts with.
pub fn word_length(text: &str) -> usize {
    let mut previous = ' ';
    // `x2` is one word, but a number after a Korean word is separate, even without a space.
    let ends = |c: char| {
        let continues = c.is_alphabetic() || c == '_' || c.is_ascii_digit() && previous.is_ascii();
        previous = c;
        !continues
    };
    text.find(ends).unwrap_or(text.len())
}

/// Splits `text` into numbers, words and runs of one repeated symbol. For example, the text
/// `Sum=3.` contains the token `3`, but the text `13` does not.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let (mut rest, mut before) = (text, ' ');
    std::iter::from_fn(move || {
        let trimmed = rest.trim_start();
        if trimmed.len() < rest.len() {
            before = ' ';
        }
        let first = trimmed.chars().next()?;
        let length = match number_length(trimmed, before) {
            0 if first.is_alphabetic() => word_length(trimmed),
            0 => trimmed.len() - trimmed.trim_start_matches(first).len(),
            length => length,
        };
        let token;
        (token, rest) = trimmed.split_at(length);
        before = token.chars().next_back()?;
        Some(token)
    })
}

/// Returns a number's sign, significant digits and exponent. Unlike an `f64`, this loses no digit.
pub fn exact_value(number: &str) -> Option<(bool, String, i64)> {
    let unsigned = number.strip_prefix(['-', MINUS_SIGN]);
    let rest = unsigned.unwrap_or(number);
    let (mantissa, exponent) = rest.split_once(['e', 'E']).unwrap_or((rest, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = [whole, fraction].concat();
    let significant = all.trim_start_matches('0');
    if significant.is_empty() {
        return Some((false, String::new(), 0));
    }
    let point = significant.len() as i64 - fraction.len() as i64;
    let exponent = exponent.parse::<i64>().ok()?.checked_add(point)?;
    let digits = significant.trim_end_matches('0').into();
    Some((unsigned.is_some(), digits, exponent))
}

/// Returns whether two results of [`numbers`] have exactly the same value.
pub fn same_value(one: &str, other: &str) -> bool {
    one == other || exact_value(one).is_some_and(|one| Some(one) == exact_value(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_found_in_prose() {
        for (text, found) in [
            ("Sum=-3, mean .5; 1e-3 and 2e.", "-3 .5 1e-3 2"),
            ("2024-01-05 wait...5 No.7 1.2.3", "2024 01 05 5 7 1.2 3"),
            ("합은-3입니다 12cm +4", "-3 12 4"),
            ("- 5 -. --6", "5 -6"),
        ] {
            assert_eq!(Vec::from_iter(numbers(text)).join(" "), found);
        }
    }

    #[test]
    fn symbols_are_separate_from_words_and_numbers() {
        let found = Vec::from_iter(tokens("n:3.\u{a0}x2=-1.5, ***합은3개"));
        assert_eq!(found.join(" "), "n : 3 . x2 = -1.5 , *** 합은 3 개");
    }

    #[test]
    fn values_are_equal_however_they_are_written_and_only_then() {
        for (one, other) in [
            ("3", "3.00"),
            ("007", "7"),
            ("-0.0", "0"),
            ("1e3", "1000"),
            (".05", "5E-2"),
            ("\u{2212}2", "-2"),
        ] {
            assert!(same_value(one, other), "{one} {other}");
        }
        for (one, other) in [
            ("3", "13"),
            ("3", "30"),
            ("3", "-3"),
            ("9007199254740993", "9007199254740992"),
        ] {
            assert!(!same_value(one, other), "{one} {other}");
        }
    }
}
