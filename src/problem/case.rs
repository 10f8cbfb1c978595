//! One test: an input, its answer and the settings that apply to it.

use crate::compare::Rules;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    /// Where the expected output is, or where it would be written.
    pub answer: PathBuf,
    /// Whether the command line asks for this case.
    pub selected: bool,
    pub hidden: bool,
    /// The checker's score that stands for the whole case. Without it, scores count as they are.
    pub full_score: Option<f64>,
    pub settings: Arc<CaseSettings>,
}

impl Case {
    pub fn new(name: String, input: PathBuf, answer: PathBuf, settings: Arc<CaseSettings>) -> Self {
        Self {
            name,
            input,
            answer,
            selected: true,
            hidden: false,
            full_score: None,
            settings,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct CaseSettings {
    pub rules: Rules,
    pub program_args: Vec<String>,
    pub checker_args: Vec<String>,
    /// By the validator's name. The empty name stands for all of them.
    pub validator_args: BTreeMap<String, Vec<String>>,
    /// A folder whose files the program finds in its work folder.
    pub files: Option<PathBuf>,
}
