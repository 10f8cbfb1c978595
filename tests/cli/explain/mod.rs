//! Explanations: why a program fails, which mistakes a class shares, and which accepted programs
//! are wrong.

mod audit;
mod causes;
mod compile_errors;
mod crash_lines;
mod fixes;
mod functions;
mod input_and_files;
mod mistakes;
mod mutants;

use crate::support::RunOutput;
use serde_json::Value;

fn report(out: &RunOutput) -> Value {
    serde_json::from_str(&out.stdout).unwrap_or_else(|_| panic!("not JSON\n{out}"))
}

/// Returns a C program whose `main` contains `body`, starting at line 3.
fn c_program(body: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{\n{body}\nreturn 0;\n}}\n")
}

#[track_caller]
fn assert_cause(case_or_result: &Value, kind: &str, text: &str) {
    assert_eq!(case_or_result["cause"], kind, "{case_or_result:#}");
    assert!(
        case_or_result["cause_text"]
            .as_str()
            .unwrap()
            .contains(text),
        "{case_or_result:#}"
    );
}
