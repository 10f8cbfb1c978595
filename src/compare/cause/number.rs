//! Classifies how a number in the output differs from the one in the answer.

use super::tokenize::is_number;
use crate::compare::scan::same_value;
use crate::model::{CauseKind, pluralize, quoted};

/// Above this relative error, a difference in the last digit is a wrong value and not rounding.
const MAX_ROUNDING: f64 = 0.01;
/// The relative error of a C `float` after a few operations.
const FLOAT_ERROR: f64 = 1e-6;

fn decimals(number: &str) -> usize {
    let fraction = number.split_once('.').map_or("", |(_, fraction)| fraction);
    fraction.bytes().take_while(u8::is_ascii_digit).count()
}

/// Returns the place value of the number's last digit, such as 0.01 for `1.25`.
fn unit(number: &str) -> f64 {
    let exponent = number.split_once(['e', 'E']);
    let exponent = exponent.and_then(|(_, exponent)| exponent.parse().ok());
    10f64.powf(exponent.unwrap_or(0.0) - decimals(number) as f64)
}

/// Returns the width of the integer type whose overflow turns `expected` into `actual`.
fn wrapping_bits(expected: &str, actual: &str) -> Option<u32> {
    let (expected, actual): (i128, i128) = (expected.parse().ok()?, actual.parse().ok()?);
    let kept = [
        (32, i128::from(expected as i32)),
        (32, i128::from(expected as u32)),
        (64, i128::from(expected as i64)),
        (64, i128::from(expected as u64)),
    ];
    // An output of 0 is not reported as an overflow. Many large answers are multiples of 2³², so 0
    // may match by chance.
    let mut kept = kept.into_iter();
    kept.find_map(|(bits, kept)| (kept == actual && actual != 0).then_some(bits))
}

fn has_lost_fraction(expected: f64, actual: f64) -> bool {
    actual != 0.0 && actual == expected.trunc()
}

/// Classifies two tokens that differ. Returns `None` if they are simply different values.
pub fn classify(expected: &str, actual: &str) -> Option<CauseKind> {
    if !is_number(expected) {
        return None;
    }
    if ["nan", "inf", "infinity"].contains(&&*actual.to_ascii_lowercase()) {
        return Some(CauseKind::NotANumber);
    }
    if !is_number(actual) {
        return None;
    }
    if same_value(expected, actual) {
        return Some(CauseKind::NumberFormat);
    }
    if wrapping_bits(expected, actual).is_some() {
        return Some(CauseKind::Overflow);
    }
    let (answer, output): (f64, f64) = (expected.parse().ok()?, actual.parse().ok()?);
    let (error, coarser) = ((answer - output).abs(), unit(expected).max(unit(actual)));
    let has_fraction = decimals(expected) > 0;
    let is_cut_otherwise =
        has_fraction && decimals(actual) > 0 && decimals(actual) != decimals(expected);
    let is_close = error <= (coarser * 1.001).min(MAX_ROUNDING * answer.abs());
    if (is_cut_otherwise && output != 0.0 || actual.contains(['e', 'E']))
        && error <= coarser * 0.5001
    {
        Some(CauseKind::NumberFormat)
    } else if has_fraction
        && (is_close || error <= FLOAT_ERROR * answer.abs() || has_lost_fraction(answer, output))
    {
        Some(CauseKind::Rounding)
    } else {
        None
    }
}

fn format_advice(expected: &str, actual: &str) -> String {
    let whole_digits = |number: &str| number.split('.').next().map_or(0, str::len);
    if actual.contains(['e', 'E']) && !expected.contains(['e', 'E']) {
        ", without an exponent".into()
    } else if decimals(expected) == 0 && decimals(actual) > 0 {
        ", as an integer".into()
    } else if decimals(expected) != decimals(actual) {
        let digits = pluralize(decimals(expected), "digit");
        format!(", with {digits} after the point")
    } else if whole_digits(expected) > whole_digits(actual) && expected.starts_with('0') {
        format!(", padded with zeros to {} digits", whole_digits(expected))
    } else if whole_digits(expected) < whole_digits(actual) && actual.starts_with('0') {
        ", without leading zeros".into()
    } else {
        String::new()
    }
}

/// Describes a difference between two numbers. The result completes the sentence "It is right
/// except for …".
pub fn phrase(kind: CauseKind, expected: &str, actual: &str) -> String {
    let (answer, output) = (quoted(expected), quoted(actual));
    let value = |number: &str| number.parse().unwrap_or(f64::NAN);
    match kind {
        CauseKind::Overflow => format!(
            "an overflow: {output} is what {} bits keep of {answer}, so use a type that can hold it",
            wrapping_bits(expected, actual).unwrap_or_default()
        ),
        CauseKind::NotANumber => format!(
            "{output} in place of {answer} (a division by zero or the root of a negative number can give that)"
        ),
        CauseKind::Rounding if has_lost_fraction(value(expected), value(actual)) => {
            format!(
                "a lost fraction: {output} should be {answer} (integer arithmetic, a conversion or a print format can lose it)"
            )
        }
        CauseKind::Rounding => format!("rounding: {output} should be {answer}"),
        _ => format!(
            "the format of numbers: {output} should be {answer}{}",
            format_advice(expected, actual)
        ),
    }
}
