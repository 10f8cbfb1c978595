//! The example assignments that docs/reference/assignments.md describes.

use crate::support::{TestDir, repo_path, require_tools};

#[test]
fn each_example_assignment_can_be_created_with_new_and_verifies() {
    require_tools!("gcc", "javac", "python3", "make", "g++", "node");
    for kind in [
        "prompts",
        "function-call",
        "c-function",
        "python-function",
        "java-class",
        "make-tool",
    ] {
        let dir = TestDir::new();
        dir.run(&format!("new hw --from {kind}")).assert_exit(0);
        dir.run("verify hw")
            .assert_exit(0)
            .assert_not_contains("warning");
        dir.run("bless hw --check").assert_exit(0);
        let guide = std::fs::read_to_string(repo_path("docs/reference/assignments.md")).unwrap();
        assert!(guide.contains(&format!("examples/{kind}")));
    }
}
