//! The JSON format of a problem that the Competitive Companion browser extension sends and that CPH
//! (a VS Code extension) stores.

use crate::import::values::check_file_name;
use crate::model::LimitOverrides;
use crate::problem::IoSettings;
use serde::Deserialize;

/// Only `name` and `tests` are required. A limit that a page does not give arrives as `null`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CompanionProblem {
    pub name: String,
    pub tests: Vec<Sample>,
    pub group: Option<String>,
    pub url: Option<String>,
    pub interactive: Option<bool>,
    /// The time limit in milliseconds.
    time_limit: Option<f64>,
    /// The memory limit in megabytes, which online judges take to mean MiB.
    memory_limit: Option<f64>,
    input: Option<CompanionIo>,
    output: Option<CompanionIo>,
    batch: Option<CompanionBatch>,
    /// The path of the source file on the machine where CPH saved the problem. Only CPH adds this
    /// field.
    pub src_path: Option<String>,
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: Option<String>,
}

/// Says whether the input or the output is a standard stream or a file.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CompanionIo {
    #[serde(rename = "type")]
    kind: Option<String>,
    file_name: Option<String>,
}

/// The set of problems that the extension sends together. A contest page gives several problems.
#[derive(Deserialize)]
struct CompanionBatch {
    size: Option<u64>,
}

impl CompanionProblem {
    pub fn is_part_of_contest(&self) -> bool {
        self.batch.as_ref().and_then(|batch| batch.size) > Some(1)
    }

    /// Returns the limits and the I/O files, and adds a warning for each value that cannot be used.
    pub fn settings(&self, warnings: &mut Vec<String>) -> (LimitOverrides, IoSettings) {
        fn usable<T>(value: Option<Result<T, String>>, warnings: &mut Vec<String>) -> Option<T> {
            let warn = |why| warnings.push(format!("{why}, so it is ignored"));
            value?.map_err(warn).ok()
        }
        let time = self.time_limit.map(|n| format!("{n}ms").parse());
        let memory = self.memory_limit.map(|n| format!("{n}MiB").parse());
        let limits = LimitOverrides {
            time: usable(time, warnings),
            memory: usable(memory, warnings),
            ..LimitOverrides::default()
        };
        let [input, mut output] = [&self.input, &self.output].map(|stream| {
            let file = (stream.as_ref()).filter(|s| s.kind.as_deref() == Some("file"))?;
            usable(file.file_name.as_deref().map(check_file_name), warnings)
        });
        // The extension gives a pattern where the contestant downloads the input and uploads the
        // output. The names are then those of the transferred files, which no program has to open.
        let input_kind = self.input.as_ref().and_then(|input| input.kind.as_deref());
        if input_kind == Some("regex") {
            output = None;
        }
        if output.is_some() && output == input {
            output = None;
            warnings.push("the output file has the input's name, so it is ignored".into());
        }
        if self.interactive == Some(true) {
            warnings.push(INTERACTIVE.into());
        }
        let io = IoSettings {
            input,
            output,
            ..IoSettings::default()
        };
        (limits, io)
    }
}

pub(super) const INTERACTIVE: &str = "the problem is interactive, so a sample passes only if the \
    program asks the same questions; name a program that plays the judge with --interactor";
