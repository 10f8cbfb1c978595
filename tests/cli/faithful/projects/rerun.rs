//! Tests that the command to judge one case again runs the same program as `grade` did.

use super::{grade, list, sum_problem};
use crate::support::require_tools;

#[test]
fn the_command_includes_a_program_s_data_files_and_other_sources() {
    require_tools!("python3");
    let reads = "print(open('data/four.txt').read())";
    let dir = sum_problem(&[
        ("class/ann/hw/src/a.py", reads),
        ("class/ann/hw/data/four.txt", "4"),
        ("class/bob/a.py", "import four"),
        ("class/bob/four.py", "print(4)"),
        ("class/cat/a.py", "print(4)"),
        ("class/cat/README.md", "Hello"),
    ]);
    let report = grade(&dir, "--submissions class");
    let results = list(&report, "results");
    for (at, path) in ["ann/hw", "bob", "cat/a.py"].into_iter().enumerate() {
        let command = results[at]["cases"][0]["detail"]["rerun"].as_str().unwrap();
        assert!(
            command.contains(&format!("--solution class/{path} ")),
            "{command}"
        );
        let (_, arguments) = command.split_once(" run ").unwrap();
        let again = dir.judge(arguments).assert_verdict("WA").first_case();
        assert_eq!(again["behaviour"], results[at]["cases"][0]["behaviour"]);
    }
}
