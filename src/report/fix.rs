//! Puts the result of `--find-fix` into words, for every format.

use crate::model::{FixSearch, LineChange, pluralize};

/// Returns a text such as "main.c, line 7: change `<` to `<=`".
pub fn describe_change(change: &LineChange) -> String {
    format!("{}, line {}: {}", change.file, change.line, change.summary)
}

pub fn describe_search(search: &FixSearch) -> String {
    match *search {
        FixSearch::Found { ref fix, new_inputs, .. } => {
            let checked = match new_inputs {
                0 => "passes every case. No other input was tried".into(),
                count => format!("passes every case, and {}", pluralize(count, "new input")),
            };
            format!("Fix for {}. The program then {checked}.", describe_change(fix))
        }
        FixSearch::NotFound { tried, possible, accidents } => {
            let mut text = format!("No fix was found among {}.", pluralize(tried, "small edit"));
            if accidents > 0 {
                text += &format!(" {accidents} of them passed the cases, but failed a new input or kept a memory error.");
            }
            if possible > tried {
                text += &format!(" --fix-tries {possible} tries all that there are.");
            }
            text
        }
        FixSearch::NoEdits => "No fix was looked for: the program has no source in C, C++, Java or Python that can be edited.".into(),
        FixSearch::PassesUnchanged => "No fix was looked for: the program passed every case when it was run again unchanged.".into(),
    }
}
