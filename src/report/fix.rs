//! Puts the result of `--find-fix` into words, for every format.

use crate::model::{EditedLine, FixSearchResult, RejectedFix, pluralize, quoted};

/// Returns a text such as "main.c, line 7: change `<` to `<=`".
pub fn describe_change(change: &EditedLine) -> String {
    format!("{}, line {}: {}", change.file, change.line, change.summary)
}

pub fn describe_search(search: &FixSearchResult) -> String {
    match *search {
        FixSearchResult::Found {
            ref fix,
            new_inputs,
            ..
        } => {
            let checked = match new_inputs {
                0 => "passes every case. No other input was tried".into(),
                count => format!("passes every case and {}", pluralize(count, "new input")),
            };
            format!(
                "Fix for {}. The program then {checked}.",
                describe_change(fix)
            )
        }
        FixSearchResult::NotFound {
            tried,
            possible,
            ref rejected,
        } => {
            let mut text = format!("No fix was found among {}.", pluralize(tried, "small edit"));
            if let Some(RejectedFix { change, input }) = rejected {
                let fault = input.as_ref().map_or(
                    "has a memory error or reads an uninitialised variable".into(),
                    |input| {
                        format!(
                            "differs from the reference on the new input {}",
                            quoted(input.trim_end())
                        )
                    },
                );
                let edit = describe_change(change);
                text +=
                    &format!(" One edit passes every case ({edit}), but the program then {fault}.");
            }
            if possible > tried {
                text += &format!(" --fix-tries {possible} tries all that there are.");
            }
            text
        }
        FixSearchResult::NoEdits => "No fix was looked for: the program has no source in C, C++, \
            Java or Python that can be edited."
            .into(),
        FixSearchResult::PassesUnchanged => "No fix was looked for: the program passed every \
            case when it was run again unchanged."
            .into(),
    }
}
