//! A manifest with thousands of `[[case]]` tables.

use crate::support::TestDir;

#[test]
fn each_of_many_tables_amends_its_own_case() {
    let (dir, mut manifest) = (TestDir::new(), String::new());
    for n in 0..2400 {
        dir.write(&format!("cases/{n}.in"), "")
            .write(&format!("cases/{n}.out"), n.to_string());
        manifest += &format!("[[case]]\nname = '{n}'\nargs = [{n}]\n");
    }
    dir.write("cases/problem.toml", manifest);
    let out = dir.judge_command("echo", "--case 2 --case 23 --case 2399");
    assert_eq!(out.assert_verdict("AC").case_values("name"), "2 23 2399");
}

#[test]
fn a_pattern_is_checked_on_loading_and_compiled_only_when_its_case_runs() {
    let table = |name, pattern| format!("[[case]]\nname = '{name}'\nmatches = '{pattern}'\n");
    let manifest = table("small", r"\w+ is 7\b") + &table("huge", r"\w{1000}");
    let dir = TestDir::with_files(&[("cases/problem.toml", &manifest)]);
    dir.judge_command("echo it is 7", "--case small")
        .assert_verdict("AC");
    dir.judge_command("echo it is 7", "--case huge")
        .assert_verdict("JE")
        .assert_contains("size limit");
    dir.write("cases/problem.toml", manifest + &table("broken", "(a"));
    dir.judge_command("echo it is 7", "--case small")
        .assert_exit(2)
        .assert_contains("unclosed group");
}
