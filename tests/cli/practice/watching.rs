//! `--watch` on a source.

use super::{CONFIG, printing, wanting_seven};
use crate::support::{require_tools, wait_until};

struct Watching(std::process::Child);

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_header_a_new_case_and_the_config_are_watched() {
    require_tools!("gcc");
    let dir = wanting_seven(&[("p/main.c", &printing("#include \"../lib/deep/a.h\"", "A"))]);
    let log = std::fs::File::create(dir.path(".log")).unwrap();
    let mut command = dir.command("run -q --watch p/main.c");
    let _watching = Watching(
        command
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap(),
    );
    let last_is = |verdict: &str| {
        wait_until(verdict, || {
            let log = dir.read(".log");
            let last: Vec<&str> = log.trim_end().lines().rev().take(2).collect();
            matches!(last[..], [waiting, summary] if waiting.starts_with("watching") && summary.starts_with(verdict))
        })
    };
    last_is("CE");
    dir.write("lib/deep/a.h", "#include \"../b.h\"")
        .write("lib/b.h", "#define A 1");
    last_is("WA");
    dir.write("lib/b.h", "#ifndef A\n#define A 7\n#endif");
    last_is("AC: 1 of 1");
    dir.write("p/2.out", "7").write("p/2.in", "");
    last_is("AC: 2 of 2");
    dir.write("p/tests/3.out", "7").write("p/tests/3.in", "");
    last_is("AC: 3 of 3");
    dir.write("p/tests/3.out", "8");
    last_is("WA: 2 of 3");
    dir.write(CONFIG, "[languages.c]\nflags = '-DA=8'");
    last_is("WA: 1 of 3");
}
