//! Practice mode: a source with its cases next to it, samples from the browser, and the user's
//! headers.

mod config;
mod edit_loop;
mod headers;
mod layouts;
mod listen;
mod output;
mod watch;

use crate::support::TestDir;

const CONFIG: &str = ".config/minejudge/config.toml";

/// Returns a C program that begins with the code `start` and prints the expression `value`.
fn c_program_printing(start: &str, value: &str) -> String {
    format!("{start}\n#include <stdio.h>\nint main(void) {{ printf(\"%d\\n\", {value}); }}\n")
}

/// Creates `files`, and a case in the folder `p` whose answer is 7.
fn problem_expecting_seven(files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::with_files(files);
    dir.write("p/1.in", "").write("p/1.out", "7");
    dir
}
