//! Converts the arguments of Kattis's default output validator to comparison rules.

use crate::compare::{CompareMode, CompareRules, TextOrBytes};

pub fn rules(arguments: &[String]) -> Result<CompareRules, String> {
    let mut rules = CompareRules {
        mode: CompareMode::Tokens,
        content_kind: TextOrBytes::Bytes,
        ignore_case: true,
        ..CompareRules::default()
    };
    let mut arguments = arguments.iter();
    while let Some(flag) = arguments.next() {
        let mut epsilon = || {
            let epsilon = arguments.next().and_then(|text| text.parse::<f64>().ok());
            let epsilon = epsilon.filter(|epsilon| epsilon.is_finite() && *epsilon >= 0.0);
            epsilon.ok_or_else(|| format!("`{flag}` needs a number after it"))
        };
        let tolerance = &mut rules.tolerance;
        match flag.as_str() {
            "case_sensitive" => rules.ignore_case = false,
            "space_change_sensitive" => rules.mode = CompareMode::Exact,
            "float_absolute_tolerance" => tolerance.get_or_insert_default().absolute = epsilon()?,
            "float_relative_tolerance" => tolerance.get_or_insert_default().relative = epsilon()?,
            "float_tolerance" => {
                let (both, epsilon) = (tolerance.get_or_insert_default(), epsilon()?);
                (both.absolute, both.relative) = (epsilon, epsilon);
            }
            _ => return Err(format!("the default output validator has no flag `{flag}`")),
        }
    }
    Ok(rules)
}
