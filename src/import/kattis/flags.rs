//! The arguments of the default output validator, as rules for the comparison.

use crate::compare::{CompareMode, CompareRules, Dialect, Tolerance};

pub fn rules(arguments: &[String]) -> Result<CompareRules, String> {
    let mut rules = CompareRules {
        mode: CompareMode::Tokens,
        dialect: Dialect::Bytes,
        ignore_case: true,
        ..CompareRules::default()
    };
    let mut arguments = arguments.iter();
    while let Some(flag) = arguments.next() {
        let (absolute, relative) = match flag.as_str() {
            "case_sensitive" => {
                rules.ignore_case = false;
                continue;
            }
            "space_change_sensitive" => {
                rules.mode = CompareMode::Exact;
                continue;
            }
            "float_tolerance" => (true, true),
            "float_absolute_tolerance" => (true, false),
            "float_relative_tolerance" => (false, true),
            _ => return Err(format!("the default output validator has no flag `{flag}`")),
        };
        let epsilon = arguments.next().and_then(|text| text.parse::<f64>().ok());
        let epsilon = epsilon.filter(|epsilon| epsilon.is_finite() && *epsilon >= 0.0);
        let epsilon = epsilon.ok_or_else(|| format!("`{flag}` needs a number after it"))?;
        let old = rules.tolerance.unwrap_or_default();
        rules.tolerance = Some(Tolerance {
            absolute: if absolute { epsilon } else { old.absolute },
            relative: if relative { epsilon } else { old.relative },
        });
    }
    Ok(rules)
}
