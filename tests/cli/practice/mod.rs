//! Solving problems: a source with its cases beside it, samples from the browser, and own headers.

mod config;
mod edit_loop;
mod headers;
mod layouts;
mod listen;
mod output;
mod watching;

use crate::support::TestDir;

const CONFIG: &str = ".config/minejudge/config.toml";

/// It prints `value`, which may use what `start` defines.
fn printing(start: &str, value: &str) -> String {
    format!("{start}\n#include <stdio.h>\nint main(void) {{ printf(\"%d\\n\", {value}); }}\n")
}

/// The folder `p` has a case whose answer is 7.
fn wanting_seven(files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::with_files(files);
    dir.write("p/1.in", "").write("p/1.out", "7");
    dir
}
