//! Tests how a submission's files become a build plan. Matching files to problems is tested in
//! `classroom`.

use super::resolve;
use crate::compare::UserRegex;
use crate::files::files_under;
use crate::model::Fault;
use crate::problem::{Problem, ProblemSpec, ProgramPath, ProgramRole, SubmissionRules};
use crate::program::plan::BuildPlan;
use std::fs;

const MAIN: &str = "int main() {}";

/// Returns the build plan for these files. The files under `given/` are provided by the problem,
/// for every language.
fn resolved(files: &[(&str, &str)], only: Option<&str>) -> Result<BuildPlan, String> {
    resolved_with(files, |rules| {
        rules.allowed_languages = only.map(|language| vec![language.into()])
    })
}

fn resolved_with(
    files: &[(&str, &str)],
    set_rules: impl Fn(&mut SubmissionRules),
) -> Result<BuildPlan, String> {
    let folder = tempfile::tempdir().unwrap();
    let [own, given] = ["own", "given"].map(|name| folder.path().join(name));
    fs::create_dir(&given).unwrap();
    for (name, text) in files {
        let path = (name.strip_prefix("given/")).map_or(own.join(name), |name| given.join(name));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut spec = ProblemSpec::clone(&Problem::named("sum", &[]).spec);
    spec.rules.default_includes = files_under(&given).unwrap();
    set_rules(&mut spec.rules);
    match resolve(
        &ProgramPath::at(own).list(ProgramRole::Contestant).unwrap(),
        &spec,
    ) {
        Ok(plan) => plan.map_err(|error| format!("CE {}", error.0)),
        Err(Fault::Submission(why)) => Err(format!("unclear {why}")),
        Err(other) => panic!("{other:?}"),
    }
}

/// Returns the sources that are compiled and, after a `|`, the optional ones.
#[track_caller]
fn compiled(files: &[(&str, &str)]) -> String {
    let plan = resolved(files, None).unwrap();
    let all = [
        plan.placeholders.sources.join(" "),
        plan.optional_sources.join(" "),
    ];
    all.join(" | ").trim_end_matches([' ', '|']).to_owned()
}

#[test]
fn the_entry_comes_first_and_unreferenced_sources_are_optional() {
    let table: [(&[(&str, &str)], &str); 7] = [
        (&[("x/풀이.CPP", MAIN)], "main.cpp"),
        (
            &[("b.c", MAIN), ("a.c", ""), ("lib/c.c", "")],
            "b.c a.c | lib/c.c",
        ),
        (
            &[("a.c", "#include \"b.c\"\nint main() {}"), ("b.c", "")],
            "a.c",
        ),
        (&[("run.py", "import lib"), ("lib.py", "")], "run.py lib.py"),
        (&[("main.py", ""), ("scratch.py", "(")], "main.py"),
        (&[("main.py", "1"), ("old/main.py", "2")], "main.py"),
        (&[("a.py", ""), ("test_a.py", "import a")], "main.py"),
    ];
    for (files, expected) in table {
        assert_eq!(compiled(files), expected, "{files:?}");
    }
}

#[test]
fn under_a_driver_the_author_s_files_keep_their_names_and_need_no_main() {
    let python = [
        ("given/main.py", "import solution"),
        ("solution.py", "import b"),
        ("b.py", ""),
        ("c.py", ""),
    ];
    assert_eq!(compiled(&python), "main.py solution.py b.py");
    let c = [("given/driver.c", MAIN), ("src/a.c", ""), ("src/b.c", "")];
    assert_eq!(compiled(&c), "driver.c a.c b.c");
}

#[test]
fn an_ambiguous_entry_is_not_guessed() {
    let table: [&[(&str, &str)]; 3] = [
        &[("main.c", MAIN), ("final.c", "main() {}")],
        &[("main.py", "1"), ("final.zip/main.py", "2")],
        &[
            ("given/main.py", "import a"),
            ("v1/a.py", "1"),
            ("v2/a.py", "2"),
        ],
    ];
    for files in table {
        let why = resolved(files, None).unwrap_err();
        assert!(why.contains("not clear which"), "{why}");
    }
}

#[test]
fn the_language_rule_applies_to_executables_and_picks_among_programs() {
    let error = |files, only| resolved(files, only).unwrap_err();
    assert_eq!(
        error(&[("a.c", MAIN)], Some("python")),
        "CE this problem allows only python"
    );
    assert!(error(&[("a.c", "\x7fELF")], None).starts_with("CE a.c is an executable"));
    let both = resolved(&[("a.c", MAIN), ("a.py", "")], Some("python"));
    assert_eq!(both.unwrap().language.name(), "python");
}

#[test]
fn only_folders_of_headers_that_are_not_found_otherwise_join_the_include_path() {
    let source = "#include <string.h>\n#include \"own.h\"\n#include \"k/k.h\"\n#include <api.h>\nint main() {}";
    let headers =
        ["src/own.h", "src/string.h", "lib/k/k.h", "include/api.h"].map(|name| (name, ""));
    let plan = resolved(&[&[("src/main.c", source)], &headers[..]].concat(), None).unwrap();
    assert_eq!(plan.include_folders, ["./lib/", "./include/"]);
}

#[test]
fn data_files_are_staged_while_they_fit_and_never_take_the_binary_s_name() {
    let film = "x".repeat(17 << 20);
    let plan = resolved(
        &[
            ("program/a.c", MAIN),
            ("words.txt", ""),
            ("demo.mp4", &film),
        ],
        None,
    )
    .unwrap();
    assert_eq!(
        plan.files.keys().collect::<Vec<_>>(),
        ["program/main.c", "words.txt"]
    );
    assert!(plan.source_info.notes[0].ends_with("demo.mp4"));
    assert_eq!(plan.placeholders.binary, "program_");
}

#[test]
fn a_source_over_the_parser_s_limits_is_listed_as_unchecked() {
    let large = "int sort;".repeat(100_000);
    let forbid =
        |rules: &mut SubmissionRules| rules.forbidden = vec![UserRegex::new("sort").unwrap()];
    let plan = resolved_with(&[("big.c", &large)], forbid).unwrap();
    assert_eq!(plan.source_info.unchecked_forbid, ["big.c"]);
}
