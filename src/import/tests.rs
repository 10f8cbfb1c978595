//! Tests that read problems from temporary folders. No program is run.

use super::*;
use crate::compare::{CompareMode, TextOrBytes};
use crate::language::Language;
use crate::model::{Bytes, LimitOverrides, Seconds};
use crate::problem::*;
use std::time::Duration;
use tempfile::TempDir;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join("p").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

fn read_with(folder: &TempDir, overrides: &ProblemOverrides, cases: &[&str]) -> Result<Problem> {
    let patterns: Vec<String> = cases.iter().map(|&case| case.into()).collect();
    let patterns = (!cases.is_empty()).then(|| CasePatterns::new(&patterns).unwrap());
    let mut problems = find(&ProblemQuery {
        paths: &[folder.path().join("p")],
        source: None,
        cases: patterns.as_ref(),
        overrides,
        need: RequiredTestData::Cases,
        scratch: folder.path(),
        discover: &|_| unreachable!("these problems have no suite"),
    })?;
    Ok(problems.remove(0))
}

fn read(files: &[(&str, &str)]) -> Problem {
    read_with(&folder(files), &ProblemOverrides::default(), &[]).unwrap()
}

fn seconds(count: u64) -> Seconds {
    Seconds(Duration::from_secs(count))
}

impl Problem {
    /// Returns a problem without cases, for the tests of other modules.
    pub fn named(name: &str, aliases: &[&str]) -> Self {
        let mut problem = ProblemDraft::new(name.as_ref());
        problem.aliases = aliases.iter().map(|&alias| alias.into()).collect();
        problem.finish()
    }
}

#[test]
fn each_layout_pairs_its_files_in_natural_order() {
    let names = "10.in 10.ans 2.in 2.OUT a/input.txt a/expected.txt input/3.txt output/3.txt";
    let problem = read(&names.split(' ').map(|name| (name, "")).collect::<Vec<_>>());
    let pair = |case: &Case| {
        let answer = case.answer().path().strip_prefix(&problem.root).unwrap();
        format!("{}={}", case.name, answer.display())
    };
    assert_eq!(
        problem.spec.cases.iter().map(pair).collect::<Vec<_>>(),
        [
            "2=2.OUT",
            "10=10.ans",
            "a=a/expected.txt",
            "input/3=output/3.txt"
        ]
    );
}

#[test]
fn selecting_cases_does_not_change_the_specification() {
    let folder = folder(&[("a/1.in", ""), ("b/1.in", ""), ("b/2.in", "")]);
    let problem = read_with(&folder, &ProblemOverrides::default(), &["b"]).unwrap();
    assert_eq!(*problem.selection.0, [1, 2]);
    assert_eq!(
        (problem.spec.cases.len(), problem.spec.max_score()),
        (3, 100.0)
    );
}

#[test]
fn limits_are_layered_as_flags_language_problem_and_default() {
    let manifest = "[limits]\ntime = 3\nmemory = 100\n[limits.java]\ntime = 6\nmemory = 200";
    let folder = folder(&[("problem.toml", manifest), ("1.in", "")]);
    let overrides = ProblemOverrides {
        limits: LimitOverrides {
            memory: Some(Bytes::mib(50)),
            ..LimitOverrides::default()
        },
        ..ProblemOverrides::default()
    };
    let limits = read_with(&folder, &overrides, &[])
        .unwrap()
        .limits
        .settle(None);
    let [java, c] = ["java", "c"].map(|name| limits.of(&name.into()));
    assert_eq!((java.time, c.time), (seconds(6), seconds(3)));
    assert_eq!([java.memory, c.memory, c.stack], [Bytes::mib(50); 3]);
    assert_eq!(c.output, Bytes::mib(64));
}

#[test]
fn a_time_limit_is_inferred_only_where_no_layer_gives_one() {
    let package = |yaml| read(&[("problem.yaml", yaml), ("data/secret/1.in", "")]).limits;
    assert!(
        package("limits: {time_limit: 4}")
            .pending_inference()
            .is_none()
    );
    let open = package("limits: {time_multiplier: 3}");
    let limit = open
        .pending_inference()
        .unwrap()
        .limit_for(Duration::from_millis(700));
    assert_eq!(
        open.settle(Some(limit)).of(&Language::Binary).time,
        seconds(3)
    );
}

#[test]
fn a_language_table_extends_the_built_in_one_and_a_new_compiler_drops_its_tuning() {
    let manifest = "[languages.cpp]\ncompile = 'clang++ {sources}'\n[languages.own]\nextensions = ['.py']\nrun = 'own'";
    let spec = read(&[("problem.toml", manifest), ("1.in", "")]).spec;
    let cpp = spec.languages.config(&"cpp".into()).unwrap();
    assert!(cpp.retry.is_none() && cpp.canary.is_none() && cpp.sanitize.is_some());
    let of_file = |name| spec.languages.of_file(name).map(Language::name);
    assert_eq!(
        ["a.py", "a.C", "a.c", "A.CPP", "a.h"].map(of_file),
        [Some("own"), Some("cpp"), Some("c"), Some("cpp"), None]
    );
}

#[test]
fn a_kattis_case_inherits_its_invocation_and_its_expectation() {
    let spec = read(&[
        ("problem.yaml", "problem_format_version: 2025-09"),
        (
            "data/secret/test_group.yaml",
            "args: [-n]\noutput_validator_args: [case_sensitive]",
        ),
        ("data/secret/1.in", ""),
        ("data/secret/1.files/words.txt", ""),
        ("data/secret/2.in", ""),
        ("data/secret/2.yaml", "args: [-v]\nfull_feedback: true"),
    ])
    .spec;
    let [one, two] = &spec.cases[..] else {
        panic!("{spec:?}")
    };
    assert_eq!(
        [&one.invocation.args, &two.invocation.args],
        [&["-n"], &["-v"]]
    );
    assert_eq!(one.invocation.files[0].name, "words.txt");
    assert_eq!((one.hidden, two.hidden), (true, false));
    let rules = &two.expectation.rules;
    assert_eq!(
        (rules.mode, rules.content_kind, rules.ignore_case),
        (CompareMode::Tokens, TextOrBytes::Bytes, false)
    );
}

#[test]
fn an_error_in_the_manifest_names_its_line() {
    let folder = folder(&[("problem.toml", "\n[limits.jaava]\ntime = 1"), ("1.in", "")]);
    let error = read_with(&folder, &ProblemOverrides::default(), &[]).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("line 2: unknown language `jaava`"),
        "{error}"
    );
}

#[test]
fn the_digest_of_a_specification_does_not_depend_on_its_folder() {
    let digest = |answer| {
        let manifest = "[compare]\ntolerance = 1e-9\nchecker = 'check.py'";
        let files = [
            ("problem.toml", manifest),
            ("check.py", ""),
            ("1.in", "1"),
            ("1.out", answer),
        ];
        let folder = folder(&files);
        let mut spec = ProblemSpec::clone(
            &read_with(&folder, &ProblemOverrides::default(), &[])
                .unwrap()
                .spec,
        );
        // The checker's name contains the path of the temporary folder. Only messages use the name,
        // so it is cleared.
        spec.checkers[0].sources.name.clear();
        let read_back: ProblemSpec =
            serde_json::from_slice(&serde_json::to_vec(&spec).unwrap()).unwrap();
        assert_eq!(
            crate::files::Digest::of(&read_back),
            crate::files::Digest::of(&spec)
        );
        crate::files::Digest::of(&spec)
    };
    assert_eq!(digest("2"), digest("2"));
    assert_ne!(digest("2"), digest("3"));
}
