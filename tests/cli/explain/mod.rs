//! Why a program fails, what a class got wrong, and who has full marks by luck.

mod audit;
mod causes;
mod lines;
mod mistakes;

use crate::support::RunOutput;
use serde_json::Value;

fn report(out: &RunOutput) -> Value {
    serde_json::from_str(&out.stdout).unwrap_or_else(|_| panic!("not JSON\n{out}"))
}

/// A C program whose `main` has these lines, from line 3 on.
fn c_program(body: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{\n{body}\nreturn 0;\n}}\n")
}

#[track_caller]
fn assert_cause(holder: &Value, kind: &str, words: &str) {
    assert_eq!(holder["cause"], kind, "{holder:#}");
    assert!(
        holder["cause_text"].as_str().unwrap().contains(words),
        "{holder:#}"
    );
}
