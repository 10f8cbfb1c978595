//! Runs the commands in the README and the guides exactly as they are written.

use crate::supervisor::isolation_flag;
use crate::support::{BINARY, RunOutput, TestDir, repo_path, require_tools};

/// Runs every `sh` block of a page as one script, which stops at the first failure.
fn run_page(page: &str, dir: &TestDir) -> RunOutput {
    let text = std::fs::read_to_string(repo_path(page)).unwrap();
    let blocks: Vec<&str> = text
        .split("```sh\n")
        .skip(1)
        .map(|block| block.split_once("```").unwrap().0)
        .collect();
    assert!(!blocks.is_empty());
    let with_isolation = |block: &&str| {
        let commands = [
            "run", "grade", "audit", "bless", "gen", "verify", "stress", "export",
        ];
        commands.iter().fold(block.to_string(), |block, command| {
            let start = format!("minejudge {command}");
            block.replace(&start, &format!("{start}{}", isolation_flag()))
        })
    };
    let folder = std::path::Path::new(BINARY).parent().unwrap().display();
    let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
    dir.run_command(
        dir.command_for("sh", "-e -c")
            .arg(blocks.iter().map(with_isolation).collect::<String>())
            .env("PATH", path),
    )
    .assert_exit(0)
}

#[test]
fn the_new_problem_guide_ends_with_packages_that_verify() {
    require_tools!("python3", "g++");
    let dir = TestDir::new();
    let out = run_page("docs/new-problem.md", &dir);
    let verified = out.stdout.matches("\nverified: 1 problem, no fault");
    assert_eq!(verified.count(), 3, "{out}");
    assert_eq!(
        out.stdout
            .matches("6 example solutions, 100 points")
            .count(),
        2,
        "{out}"
    );
    out.assert_contains("(generator gen_random.py ")
        .assert_contains("saved as")
        .assert_contains("fastest too slow: time_limit_exceeded/every-pair.py, at least");
    assert!(dir.exists("pair.zip") && dir.exists("kattis/pair.zip"));
}

#[test]
fn the_grading_guide_grades_the_example_class() {
    require_tools!("gcc", "g++", "javac", "python3");
    let dir = TestDir::new();
    run_page(
        "docs/grading.md",
        dir.copy_from_repo("cases", "cases")
            .copy_from_repo("examples", "examples"),
    );
    let marks = dir.read("marks.csv");
    let total = |student: &str| {
        marks
            .lines()
            .find(|line| line.starts_with(student))
            .map(|line| line.split(',').map(str::to_owned).collect::<Vec<_>>())
    };
    assert!(
        total("correct,").unwrap().contains(&"200".into()),
        "{marks}"
    );
    assert!(
        total("absent,").unwrap().contains(&"MISSING".into()),
        "{marks}"
    );
    assert!(
        dir.read("class.html").contains("off-by-one") && dir.exists("feedback/off-by-one.html")
    );
    let upload = dir.read("upload.csv");
    assert!(
        upload.contains("s1,A,4.00,20\n") && upload.contains("s6,A,4.00,6\n"),
        "{upload}"
    );
}

#[test]
fn the_export_guide_produces_a_working_handout() {
    require_tools!("python3");
    let dir = TestDir::new();
    run_page("docs/export.md", &dir).assert_contains("cases accepted, score 100/100");
    assert!(dir.exists("autograder.zip"));
}

#[test]
fn the_commands_at_the_top_of_the_readme_work() {
    require_tools!("gcc", "g++", "javac", "python3");
    let dir = TestDir::new();
    dir.copy_from_repo("cases", "cases")
        .copy_from_repo("examples/class", "examples/class");
    let readme = std::fs::read_to_string(repo_path("README.md")).unwrap();
    let rows = readme
        .lines()
        .take(24)
        .filter_map(|line| line.split_once("| `minejudge "));
    let lines: Vec<&str> = rows
        .map(|(_, rest)| rest.split('`').next().unwrap())
        // The browser tests run this command, which does not end by itself.
        .filter(|line| *line != "serve")
        .collect();
    let endings = ["with full marks", "verified: 1 problem", "cases accepted"];
    assert_eq!(lines.len(), endings.len());
    for (line, ending) in lines.iter().zip(endings) {
        let runs = line
            .split(" && minejudge ")
            .map(|arguments| dir.run(arguments));
        Vec::from_iter(runs).pop().unwrap().assert_contains(ending);
    }
    assert!(dir.exists("class.html"));
}
