//! How a number of the output relates to the one in the answer.

use super::pieces::is_number;
use crate::compare::scan::same_value;
use crate::model::{CauseKind, pluralize, quoted};

/// Past this relative error, a difference in the last digit is another value.
const MAX_ROUNDING: f64 = 0.01;
/// What is left of a `float` after a few operations.
const FLOAT_ERROR: f64 = 1e-6;

fn decimals(number: &str) -> usize {
    let fraction = number.split_once('.').map_or("", |(_, fraction)| fraction);
    fraction.bytes().take_while(u8::is_ascii_digit).count()
}

/// The value of its last digit.
fn unit(number: &str) -> f64 {
    let exponent = number.split_once(['e', 'E']);
    let exponent = exponent.and_then(|(_, exponent)| exponent.parse().ok());
    10f64.powf(exponent.unwrap_or(0.0) - decimals(number) as f64)
}

/// The width of the integer type that turns `expected` into `actual`.
fn wrapping_bits(expected: &str, actual: &str) -> Option<u32> {
    let (expected, actual): (i128, i128) = (expected.parse().ok()?, actual.parse().ok()?);
    let kept = [
        (32, i128::from(expected as i32)),
        (32, i128::from(expected as u32)),
        (64, i128::from(expected as i64)),
        (64, i128::from(expected as u64)),
    ];
    // A small remainder may be chance: many a large answer is a multiple of 2³².
    let found = kept
        .into_iter()
        .find(|&(_, kept)| kept == actual && actual != 0);
    found.map(|(bits, _)| bits)
}

fn has_lost_fraction(expected: f64, actual: f64) -> bool {
    actual != 0.0 && actual == expected.trunc()
}

/// For two pieces that differ. `None` where they are simply different values.
pub fn relation(expected: &str, actual: &str) -> Option<CauseKind> {
    if !is_number(expected) {
        return None;
    }
    if ["nan", "inf", "infinity"]
        .iter()
        .any(|word| actual.eq_ignore_ascii_case(word))
    {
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
    let (ours, theirs): (f64, f64) = (expected.parse().ok()?, actual.parse().ok()?);
    let (error, coarser) = ((ours - theirs).abs(), unit(expected).max(unit(actual)));
    let has_fraction = decimals(expected) > 0;
    let is_cut_otherwise =
        has_fraction && decimals(actual) > 0 && decimals(actual) != decimals(expected);
    let is_close = error <= (coarser * 1.001).min(MAX_ROUNDING * ours.abs());
    if (is_cut_otherwise && theirs != 0.0 || actual.contains(['e', 'E']))
        && error <= coarser * 0.5001
    {
        Some(CauseKind::NumberFormat)
    } else if has_fraction
        && (is_close || error <= FLOAT_ERROR * ours.abs() || has_lost_fraction(ours, theirs))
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
        format!(
            ", with {} after the point",
            pluralize(decimals(expected), "digit")
        )
    } else if whole_digits(expected) > whole_digits(actual) && expected.starts_with('0') {
        format!(", padded with zeros to {} digits", whole_digits(expected))
    } else if whole_digits(expected) < whole_digits(actual) && actual.starts_with('0') {
        ", without leading zeros".into()
    } else {
        String::new()
    }
}

/// What follows "It is right except for".
pub fn phrase(kind: CauseKind, expected: &str, actual: &str) -> String {
    let (ours, theirs) = (quoted(expected), quoted(actual));
    let value = |number: &str| number.parse().unwrap_or(f64::NAN);
    match kind {
        CauseKind::Overflow => format!(
            "an overflow: {theirs} is what {} bits keep of {ours}, so use a type that can hold it",
            wrapping_bits(expected, actual).unwrap_or_default()
        ),
        CauseKind::NotANumber => format!(
            "{theirs} in place of {ours}: look for a division by zero, or the root of a negative number"
        ),
        CauseKind::Rounding if has_lost_fraction(value(expected), value(actual)) => {
            format!(
                "a lost fraction: {theirs} should be {ours}, so look for arithmetic on integers"
            )
        }
        CauseKind::Rounding => format!("rounding: {theirs} should be {ours}"),
        _ => format!(
            "the format of numbers: {theirs} should be {ours}{}",
            format_advice(expected, actual)
        ),
    }
}
