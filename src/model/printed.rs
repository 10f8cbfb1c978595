//! What a program printed on one case, where the user asks to see it.

use serde::{Deserialize, Serialize};

/// A text that is too long has lost its middle, and says so there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CapturedOutput {
    pub stdout: String,
    pub stderr: String,
    /// The output file, where the problem has one in place of standard output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

impl CapturedOutput {
    /// The text that is compared with the answer.
    pub fn output(&self) -> &str {
        self.file.as_deref().unwrap_or(&self.stdout)
    }
}
