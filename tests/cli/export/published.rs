//! Feedback pages hide a case until its `visibility` setting allows showing it. Gradescope and
//! student handouts follow the same rule.

use crate::support::{SUM_PY, TestDir, require_tools};

#[test]
fn feedback_pages_show_later_cases_only_with_published() {
    require_tools!("python3");
    for (visibility, is_ever_shown) in [
        ("after_due_date", true),
        ("after_published", true),
        ("hidden", false),
    ] {
        let manifest = format!("[[group]]\nname = 'later'\nvisibility = '{visibility}'");
        let dir = TestDir::with_files(&[
            ("cases/problem.toml", &manifest),
            ("cases/later.in", "123456 1"),
            ("cases/later.out", "765432"),
            ("class/ann.py", SUM_PY),
        ]);
        let shown =
            || ["123456", "765432"].map(|secret| dir.read("pages/ann.html").contains(secret));
        let grade = "grade --submissions class --feedback pages";
        let output = dir.run(grade).assert_exit(0);
        assert_eq!(output.stderr.contains("--published"), is_ever_shown);
        assert_eq!(shown(), [false; 2], "{visibility}");
        dir.run(&format!("{grade} --published"))
            .assert_exit(0)
            .assert_not_contains("--published");
        assert_eq!(shown(), [is_ever_shown; 2], "{visibility}");
    }
}
