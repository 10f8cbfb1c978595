//! `--watch` on a source.

use super::{CONFIG, c_program_printing, problem_expecting_seven};
use crate::support::{require_tools, wait_until};

struct KillOnDrop(std::process::Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_header_a_new_case_and_the_config_are_watched() {
    require_tools!("gcc");
    let dir = problem_expecting_seven(&[(
        "p/main.c",
        &c_program_printing("#include \"../lib/deep/a.h\"", "A"),
    )]);
    let log = std::fs::File::create(dir.path(".log")).unwrap();
    let mut command = dir.command("run -q --watch p/main.c");
    let _watching = KillOnDrop(
        command
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap(),
    );
    let wait_for_verdict = |verdict: &str| {
        wait_until(verdict, || {
            let log = dir.read(".log");
            let last: Vec<&str> = log.trim_end().lines().rev().take(2).collect();
            matches!(last[..], [waiting, summary] if waiting.starts_with("watching") && summary.starts_with(verdict))
        })
    };
    wait_for_verdict("CE");
    dir.write("lib/deep/a.h", "#include \"../b.h\"")
        .write("lib/b.h", "#define A 1");
    wait_for_verdict("WA");
    dir.write("lib/b.h", "#ifndef A\n#define A 7\n#endif");
    wait_for_verdict("AC: 1 of 1");
    dir.write("p/2.out", "7").write("p/2.in", "");
    wait_for_verdict("AC: 2 of 2");
    dir.write("p/tests/3.out", "7").write("p/tests/3.in", "");
    wait_for_verdict("AC: 3 of 3");
    dir.write("p/tests/3.out", "8");
    wait_for_verdict("WA: 2 of 3");
    dir.write(CONFIG, "[languages.c]\nflags = '-DA=8'");
    wait_for_verdict("WA: 1 of 3");
}
