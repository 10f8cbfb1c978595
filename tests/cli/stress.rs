//! Finding and shrinking a failing input.

use crate::support::{RunOutput, TestDir, files_under, repo_path, require_tools};

fn input_of(out: &RunOutput) -> Vec<String> {
    let after = out
        .stdout
        .split_once("\ninput:\n")
        .unwrap_or_else(|| panic!("{out}"))
        .1;
    after
        .lines()
        .take_while(|line| !line.is_empty())
        .map(str::to_owned)
        .collect()
}

fn stress_shipped(dir: &TestDir, problem: &str, submission: &str, flags: &str) -> RunOutput {
    let problem = repo_path("cases").join(problem);
    let mut command = dir.command(&format!("stress {flags}"));
    dir.run_command(
        command
            .arg(&problem)
            .arg("--solution")
            .arg(problem.join("submissions").join(submission)),
    )
}

#[test]
fn the_classic_mistakes_shrink_to_one_tiny_board() {
    require_tools!("g++");
    let dir = TestDir::new();
    for seed in 1..=3 {
        for mistake in ["four-way-fill", "corner-not-joined"] {
            let out = stress_shipped(
                &dir,
                "swea-1868",
                &format!("wrong_answer/{mistake}.cpp"),
                &format!("--seed {seed}"),
            )
            .assert_exit(1);
            let input = input_of(&out);
            assert!(
                input[0] == "1" && input[1].parse::<u32>().unwrap() <= 5,
                "{out}"
            );
            out.assert_contains("expected:")
                .assert_contains("output:")
                .assert_contains(&format!("--seed {seed}"));
        }
        let out = stress_shipped(
            &dir,
            "boj-4396",
            "wrong_answer/only-opened-mine.cpp",
            &format!("--seed {seed}"),
        )
        .assert_exit(1);
        assert_eq!(input_of(&out)[0], "2");
    }
}

#[test]
fn stress_alone_catches_every_wrong_submission() {
    require_tools!("g++");
    let dir = TestDir::new();
    for problem in ["boj-4396", "swea-1868"] {
        let submissions = files_under(&repo_path("cases").join(problem).join("submissions"));
        let wrong: Vec<_> = submissions
            .iter()
            .filter(|(file, _)| !file.starts_with("accepted"))
            .collect();
        assert!(wrong.len() >= 6);
        for (file, _) in wrong {
            stress_shipped(
                &dir,
                problem,
                file.to_str().unwrap(),
                "--seed 1 --runs 300 --shrink-time 1ms",
            )
            .assert_exit(1)
            .assert_contains("input:");
        }
    }
}

#[test]
fn stress_finds_no_failure_in_a_correct_solution() {
    require_tools!("g++");
    stress_shipped(
        &TestDir::new(),
        "boj-4396",
        "accepted/solution.cpp",
        "--runs 200",
    )
    .assert_exit(0)
    .assert_contains("no failure in 200 runs");
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    require_tools!("g++");
    let dir = TestDir::new();
    let with_jobs = |jobs| {
        stress_shipped(
            &dir,
            "swea-1868",
            "wrong_answer/stale-mines.cpp",
            &format!("--seed 5 -j {jobs}"),
        )
        .assert_exit(1)
        .stdout
    };
    assert_eq!(with_jobs(1), with_jobs(7));
}

#[test]
fn an_input_of_a_custom_problem_shrinks_with_its_validator() {
    require_tools!("python3");
    let generator = "import random, sys\nrandom.seed(sys.argv[1])\nn = 12 + int(sys.argv[2])\nprint(n)\nprint(*(random.randint(-50, 999) for _ in range(n)))";
    let validator = "n = int(input())\nassert 1 <= n == len([int(x) for x in input().split()])";
    let dir = TestDir::with_files(&[
        (
            "problem.toml",
            "reference = 'sum'\ngenerator = 'g.py'\nvalidator = 'v.py'",
        ),
        ("g.py", generator),
        ("v.py", validator),
    ]);
    dir.write_script(
        "sum",
        "read n; read all; s=0; for x in $all; do s=$((s + x)); done; echo $s",
    );
    dir.write_script(
        "unsigned",
        "read n; read all; s=0; for x in $all; do s=$((s + ${x#-})); done; echo $s",
    );
    let out = dir
        .run("stress . --solution unsigned --seed 1 --shrink-time 100s --save found/negative")
        .assert_exit(1);
    assert_eq!(input_of(&out), ["1", "-1"]);
    assert_eq!(
        [
            dir.read("found/negative/input.txt"),
            dir.read("found/negative/expected.txt")
        ],
        ["1\n-1\n", "-1\n"]
    );
    dir.run("stress . --solution unsigned --save found/negative")
        .assert_exit(2)
        .assert_contains("exists");
}

#[test]
fn flags_replace_a_manifest_and_sizes_shrink_without_a_validator() {
    let dir = TestDir::new();
    dir.write_script("make", "seq $2")
        .write_script("right", "wc -l")
        .write_script("short", "head -n 6 | wc -l");
    let out = dir
        .run("stress . -s short --reference right --generator make --runs 5 --max-size 1000")
        .assert_exit(1);
    assert_eq!(input_of(&out).len(), 7, "{out}");
}

#[test]
fn a_failing_reference_or_generator_is_a_judge_error() {
    let dir = TestDir::with_files(&[(
        "problem.toml",
        "reference = 'solve'\ngenerator = 'make'\nvalidator = 'check'",
    )]);
    dir.write_script("make", "echo $2")
        .write_script("check", "true")
        .write_script("solve", "exit 9");
    dir.run("stress . --cmd cat")
        .assert_exit(3)
        .assert_contains("JE")
        .assert_contains("the reference got RE");
    dir.write_script("solve", "cat")
        .write_script("check", "exit 1")
        .run("stress . --cmd cat")
        .assert_exit(3)
        .assert_contains("not valid");
    dir.write_script("make", "exit 5")
        .run("stress . --cmd cat")
        .assert_exit(3)
        .assert_contains("the generator failed");
}
