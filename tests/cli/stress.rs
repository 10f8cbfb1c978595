//! Finding and shrinking a failing input.

use crate::support::{Desk, Ran, files_under, in_package, needs};

fn input_of(ran: &Ran) -> Vec<String> {
    let after = ran
        .stdout
        .split_once("\ninput:\n")
        .unwrap_or_else(|| panic!("{ran}"))
        .1;
    after
        .lines()
        .take_while(|line| !line.is_empty())
        .map(str::to_owned)
        .collect()
}

fn stress_shipped(desk: &Desk, problem: &str, submission: &str, flags: &str) -> Ran {
    let problem = in_package("cases").join(problem);
    let mut command = desk.command(&format!("stress {flags}"));
    desk.execute(
        command
            .arg(&problem)
            .arg("--solution")
            .arg(problem.join("submissions").join(submission)),
    )
}

#[test]
fn the_classic_mistakes_shrink_to_one_tiny_board() {
    needs!("g++");
    let desk = Desk::new();
    for seed in 1..=3 {
        for mistake in ["four-way-fill", "corner-not-joined"] {
            let ran = stress_shipped(
                &desk,
                "swea-1868",
                &format!("wrong_answer/{mistake}.cpp"),
                &format!("--seed {seed}"),
            )
            .exits(1);
            let input = input_of(&ran);
            assert!(
                input[0] == "1" && input[1].parse::<u32>().unwrap() <= 5,
                "{ran}"
            );
            ran.says("expected:")
                .says("output:")
                .says(&format!("--seed {seed}"));
        }
        let ran = stress_shipped(
            &desk,
            "boj-4396",
            "wrong_answer/only-opened-mine.cpp",
            &format!("--seed {seed}"),
        )
        .exits(1);
        assert_eq!(input_of(&ran)[0], "2");
    }
}

#[test]
fn stress_alone_catches_every_wrong_submission() {
    needs!("g++");
    let desk = Desk::new();
    for problem in ["boj-4396", "swea-1868"] {
        let submissions = files_under(&in_package("cases").join(problem).join("submissions"));
        let wrong: Vec<_> = submissions
            .iter()
            .filter(|(file, _)| !file.starts_with("accepted"))
            .collect();
        assert!(wrong.len() >= 6);
        for (file, _) in wrong {
            stress_shipped(
                &desk,
                problem,
                file.to_str().unwrap(),
                "--seed 1 --runs 300 --shrink-time 1ms",
            )
            .exits(1)
            .says("input:");
        }
    }
}

#[test]
fn a_right_solution_survives() {
    needs!("g++");
    stress_shipped(
        &Desk::new(),
        "boj-4396",
        "accepted/solution.cpp",
        "--runs 200",
    )
    .exits(0)
    .says("no failure in 200 runs");
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    needs!("g++");
    let desk = Desk::new();
    let with_jobs = |jobs| {
        stress_shipped(
            &desk,
            "swea-1868",
            "wrong_answer/stale-mines.cpp",
            &format!("--seed 5 -j {jobs}"),
        )
        .exits(1)
        .stdout
    };
    assert_eq!(with_jobs(1), with_jobs(7));
}

#[test]
fn a_problem_of_one_s_own_shrinks_with_its_validator() {
    needs!("python3");
    let generator = "import random, sys\nrandom.seed(sys.argv[1])\nn = 12 + int(sys.argv[2])\nprint(n)\nprint(*(random.randint(-50, 999) for _ in range(n)))";
    let validator = "n = int(input())\nassert 1 <= n == len([int(x) for x in input().split()])";
    let desk = Desk::with(&[
        (
            "problem.toml",
            "reference = 'sum'\ngenerator = 'g.py'\nvalidator = 'v.py'",
        ),
        ("g.py", generator),
        ("v.py", validator),
    ]);
    desk.script(
        "sum",
        "read n; read all; s=0; for x in $all; do s=$((s + x)); done; echo $s",
    );
    desk.script(
        "unsigned",
        "read n; read all; s=0; for x in $all; do s=$((s + ${x#-})); done; echo $s",
    );
    let ran = desk
        .run("stress . --solution unsigned --seed 1 --shrink-time 100s --save found/negative")
        .exits(1);
    assert_eq!(input_of(&ran), ["1", "-1"]);
    assert_eq!(
        [
            desk.read("found/negative/input.txt"),
            desk.read("found/negative/expected.txt")
        ],
        ["1\n-1\n", "-1\n"]
    );
    desk.run("stress . --solution unsigned --save found/negative")
        .exits(2)
        .says("exists");
}

#[test]
fn flags_stand_in_for_a_manifest_and_sizes_shrink_without_a_validator() {
    let desk = Desk::new();
    desk.script("make", "seq $2")
        .script("right", "wc -l")
        .script("short", "head -n 6 | wc -l");
    let ran = desk
        .run("stress . -s short --reference right --generator make --runs 5 --max-size 1000")
        .exits(1);
    assert_eq!(input_of(&ran).len(), 7, "{ran}");
}

#[test]
fn a_failing_reference_or_generator_is_not_the_solution_s_fault() {
    let desk = Desk::with(&[(
        "problem.toml",
        "reference = 'solve'\ngenerator = 'make'\nvalidator = 'check'",
    )]);
    desk.script("make", "echo $2")
        .script("check", "true")
        .script("solve", "exit 9");
    desk.run("stress . --cmd cat")
        .exits(3)
        .says("JE")
        .says("the reference got RE");
    desk.script("solve", "cat")
        .script("check", "exit 1")
        .run("stress . --cmd cat")
        .exits(3)
        .says("not valid");
    desk.script("make", "exit 5")
        .run("stress . --cmd cat")
        .exits(3)
        .says("the generator failed");
}
