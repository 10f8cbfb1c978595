//! Helpers that create a course whose solutions are shell scripts, grade it and read its marks.

use crate::support::{RunOutput, TestDir};
use serde_json::Value;

pub const RIGHT: &str = "read a b; echo $((a + b))\n";
/// Passes two of the four cases.
pub const HALF: &str = "read a b; echo $((a * b))\n";
pub const WRONG: &str = "echo no\n";

/// Creates the named problems. Each asks for the sum of two numbers, and has four cases.
pub fn course(problems: &[&str]) -> TestDir {
    let dir = TestDir::new();
    for problem in problems {
        let manifest = "[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'\n";
        dir.write(&format!("cases/{problem}/problem.toml"), manifest);
        for (case, (a, b)) in (1..).zip([(0, 0), (2, 2), (1, 2), (3, 4)]) {
            dir.write(&format!("cases/{problem}/{case}.in"), format!("{a} {b}\n"))
                .write(
                    &format!("cases/{problem}/{case}.out"),
                    format!("{}\n", a + b),
                );
        }
    }
    dir
}

pub fn hand_in(dir: &TestDir, files: &[(&str, &str)]) {
    for (name, text) in files {
        dir.write(&format!("class/{name}"), text);
    }
}

pub fn grade(dir: &TestDir, flags: &str) -> RunOutput {
    dir.run(&format!(
        "grade --submissions class --format json -j 1 {flags}"
    ))
}

pub fn report(out: &RunOutput) -> Value {
    serde_json::from_str(&out.stdout).unwrap_or_else(|_| panic!("not JSON\n{out}"))
}

/// Returns `student verdict score` for each result, with `?` for no score and `*` for late work.
pub fn marks(out: &RunOutput) -> Vec<String> {
    let mark = |result: &Value| {
        let text = |field: &str| result[field].as_str().unwrap().to_owned();
        let score = result["score"]
            .as_f64()
            .map_or("?".into(), |s| s.to_string());
        let late = if result["late"] == true { "*" } else { "" };
        format!("{} {} {score}{late}", text("submission"), text("verdict"))
    };
    out.results().iter().map(mark).collect()
}

pub fn needs_you(out: &RunOutput) -> Vec<Value> {
    report(out)["needs_you"]
        .as_array()
        .cloned()
        .unwrap_or_default()
}

/// Returns a zip with one file, whose name is exactly these bytes and is not flagged as UTF-8.
pub fn zip_with_raw_name(name: &[u8], text: &str) -> Vec<u8> {
    let placeholder = "N".repeat(name.len());
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    writer
        .start_file(&placeholder, zip::write::SimpleFileOptions::default())
        .unwrap();
    std::io::Write::write_all(&mut writer, text.as_bytes()).unwrap();
    let mut bytes = writer.finish().unwrap().into_inner();
    while let Some(at) = memchr::memmem::find(&bytes, placeholder.as_bytes()) {
        bytes[at..at + name.len()].copy_from_slice(name);
    }
    bytes
}
