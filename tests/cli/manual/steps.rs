//! Reads the steps that a page of the manual asks its reader to take.
//!
//! | The code block | The step |
//! |---|---|
//! | Follows a sentence that ends in ``as `FILE`:`` | Save the block as that file |
//! | Follows a sentence that ends in ``to `FILE`:`` | Add the block to that file |
//! | Is marked `sh` | Run each line |
//! | Is marked `console` | Run each line that starts with `$`, and expect the lines below it |

use regex::Regex;

#[derive(Debug, PartialEq)]
pub enum GuideStep {
    Save { file: String, text: String },
    Append { file: String, text: String },
    Run { command: String, shown: String },
}

pub fn steps_of(page: &str) -> Vec<GuideStep> {
    let block = Regex::new(r"(?s)(?:(as|to)\s`([^`\s]+)`:\n\n)?```(\w*)\n(.*?)```").unwrap();
    let mut steps = Vec::new();
    for parts in block.captures_iter(page) {
        let text = parts[4].to_owned();
        let run = |lines: &str| {
            let (command, shown) = lines.split_once('\n').unwrap_or((lines, ""));
            let (command, shown) = (command.to_owned(), shown.to_owned());
            GuideStep::Run { command, shown }
        };
        let joined = format!("\n{}", text.replace("\\\n", ""));
        let file = || parts[2].to_owned();
        match (parts.get(1).map(|verb| verb.as_str()), &parts[3]) {
            (_, "sh") => steps.extend(joined.lines().skip(1).map(run)),
            (_, "console") => steps.extend(joined.split("\n$ ").skip(1).map(run)),
            (Some("as"), _) => steps.push(GuideStep::Save { file: file(), text }),
            (Some(_), _) => steps.push(GuideStep::Append { file: file(), text }),
            (None, _) => {}
        }
    }
    steps
}

/// Returns whether a command printed the lines that a page shows, one directly after another. `…` stands
/// for any text in a line or, on a line of its own, for any lines. Times, amounts of memory and the
/// widths of gaps may differ.
pub fn output_matches(shown: &str, printed: &str) -> bool {
    let measurement = Regex::new(r"\d+(\.\d+)? (ms|s|MiB)\b").unwrap();
    let simplified = |line: &str| {
        let line = measurement.replace_all(line, "#");
        Vec::from_iter(line.split_whitespace()).join(" ") + "\n"
    };
    let pattern = String::from_iter(shown.lines().map(|line| match line {
        "…" => "(.*\n)*".into(),
        _ => regex::escape(&simplified(line)).replace('…', ".*"),
    }));
    let printed = String::from_iter(printed.lines().map(simplified));
    Regex::new(&format!("(?m)^{pattern}"))
        .unwrap()
        .is_match(&printed)
}

#[test]
fn output_that_a_command_did_not_print_is_noticed() {
    let printed = "first\n1  AC   2.5 ms\n2  WA  11 ms\nscore 50/100\n";
    assert!(output_matches("1 AC 9 ms\n…\nscore …/100\n", printed));
    for untrue in [
        "score 50\n",
        "2 AC 11 ms\n",
        "first\nscore 50/100\n",
        "score …\n…\nfirst\n",
    ] {
        assert!(!output_matches(untrue, printed), "{untrue}");
    }
}
