//! Reads the test groups under `data/`: their cases, and the settings that they inherit.

use super::flags;
use crate::files::{Blob, files_under};
use crate::import::walk::{self, has_extension};
use crate::import::yaml::Yaml;
use crate::problem::{
    Case, CheckerDecision, CheckerTest, ProblemDraft, ProblemError, Result, ValidatorArgs,
    ValidatorTest,
};
use serde_json::Value;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const CASE_KEYS: &str = "args input_validator_args output_validator_args input_visualizer_args
    output_visualizer_args full_feedback hint description input_validator_flags output_validator_flags";
const LEGACY_GROUP_KEYS: &str = "on_reject grading grader_flags accept_score reject_score range";
/// The keys that describe one group only, and are not inherited.
const OWN_GROUP_KEYS: &str = "max_score score_aggregation require_pass scoring static_validation_score static_validator_args";

/// A folder under `data/`, or `data/` itself.
pub struct KattisTestGroup {
    /// The folder's path relative to `data/`.
    pub name: String,
    /// The group's own settings, merged with the inherited ones.
    pub settings: Yaml,
    pub has_settings_file: bool,
    pub has_own_range: bool,
    pub members: Vec<KattisGroupMember>,
}

/// A member of a test group: the index of a case, or a subgroup.
pub enum KattisGroupMember {
    Case(usize),
    Group(KattisTestGroup),
}

impl KattisTestGroup {
    pub fn subgroups(&self) -> impl Iterator<Item = &KattisTestGroup> {
        self.members.iter().filter_map(|item| match item {
            KattisGroupMember::Group(group) => Some(group),
            KattisGroupMember::Case(_) => None,
        })
    }

    pub fn all_cases(&self) -> Vec<usize> {
        let cases = self.members.iter().flat_map(|item| match item {
            KattisGroupMember::Case(index) => vec![*index],
            KattisGroupMember::Group(group) => group.all_cases(),
        });
        cases.collect()
    }

    /// Returns whether this group or a subgroup has any of the space-separated keys.
    pub fn mentions(&self, keys: &str) -> bool {
        keys.split_whitespace().any(|key| self.settings.has(key))
            || self.subgroups().any(|group| group.mentions(keys))
    }

    pub fn has_legacy_grading(&self) -> bool {
        self.mentions(LEGACY_GROUP_KEYS)
    }
}

/// What a folder of tests for the package's validators holds.
#[derive(Clone, Copy)]
enum ProgramTestKind {
    InvalidInputs,
    Outputs(CheckerDecision),
}

impl ProgramTestKind {
    /// The drafts of the format spell these folders in the plural, and older packages have `bad`.
    fn of_folder(name: &str) -> Option<Self> {
        Some(match name.trim_end_matches('s') {
            "invalid_input" | "bad" => Self::InvalidInputs,
            "invalid_output" => Self::Outputs(CheckerDecision::Refuses),
            "valid_output" => Self::Outputs(CheckerDecision::Accepts),
            _ => return None,
        })
    }
}

/// Walks the folders under `data/`, and adds their cases to the problem.
struct KattisDataReader<'a> {
    problem: &'a mut ProblemDraft,
    data: PathBuf,
    validator_flags: Vec<String>,
    /// The settings that apply to every group. Old packages list them under `grading` in
    /// `problem.yaml`.
    for_every_group: Vec<(String, Value)>,
}

fn settings_for_every_group(manifest: &Yaml) -> Result<Vec<(String, Value)>> {
    let entries = manifest.table("grading")?.entries.into_iter();
    let settings = entries.filter_map(|(key, value)| match (key.as_str(), value.as_str()) {
        ("accept_score" | "reject_score" | "range", _) => Some((key, value)),
        ("on_reject", Some("first_error")) => Some((key, "break".into())),
        ("on_reject", Some("grade")) => Some((key, "continue".into())),
        _ => None,
    });
    Ok(settings.collect())
}

/// Warns about cases that are missing from the package or were never generated. Without a warning,
/// nobody would notice them.
fn warn_of_missing_cases(problem: &mut ProblemDraft, files: &[PathBuf]) {
    let known: HashSet<&PathBuf> = files.iter().collect();
    let answers = files.iter().filter(|file| has_extension(file, "ans"));
    let orphans = answers.filter(|answer| !known.contains(&answer.with_extension("in")));
    let orphans: BTreeSet<String> = orphans.map(walk::name_of).collect();
    let data = problem.root.join("data");
    let in_data = |what| format!("{}: {what}", data.display());
    problem.warn_of_names(
        &in_data("answers without an input are not judged:"),
        orphans,
    );
    let is_secret_input = |file: &PathBuf| file.starts_with("secret") && has_extension(file, "in");
    if !files.iter().any(is_secret_input) {
        let what = "there are no secret cases; if the package generates them, do that first";
        problem.warn(in_data(what));
    }
    for file in walk::entries(&data) {
        if has_extension(&file, "in") {
            let name = Path::new("data").join(file.file_name().unwrap_or_default());
            problem.ignore(name, "cases belong in data/sample or data/secret");
        }
    }
}

/// Adds all cases to the problem, and returns the group for `data/` itself.
pub fn read(problem: &mut ProblemDraft, manifest: &Yaml) -> Result<KattisTestGroup> {
    let data = problem.root.join("data");
    let (mut inputs, mut test_folders) = (Vec::new(), Vec::new());
    for top in walk::entries(&data).iter().filter(|path| path.is_dir()) {
        let name = Path::new(top.file_name().unwrap_or_default());
        if let Some(kind) = ProgramTestKind::of_folder(&walk::raw_name(top)) {
            test_folders.push((name.to_owned(), kind));
            continue;
        }
        if name != "sample" && name != "secret" {
            problem.skip_in_verify(format!("data/{} is not read", name.display()));
            continue;
        }
        let files = walk::files(top, |folder| !has_extension(folder, "files"))?;
        inputs.extend(files.iter().map(|file| name.join(file)));
    }
    warn_of_missing_cases(problem, &inputs);
    inputs.retain(|file| has_extension(file, "in"));
    // The Kattis format sorts cases and groups by name, in lexicographic order.
    inputs.sort_by_cached_key(|input| input.with_extension(""));
    let flag_keys = [
        "validator_flags",
        "output_validator_flags",
        "output_validator_args",
    ];
    let mut reader = KattisDataReader {
        problem,
        data,
        validator_flags: manifest.all_words(&flag_keys)?,
        for_every_group: settings_for_every_group(manifest)?,
    };
    let root = reader.group(Path::new(""), &inputs, &Yaml::default())?;
    for (folder, kind) in test_folders {
        reader.program_tests(&folder, kind, &root.settings)?;
    }
    Ok(root)
}

fn is_inherited(key: &str) -> bool {
    !OWN_GROUP_KEYS.split_whitespace().any(|own| own == key)
}

impl KattisDataReader<'_> {
    /// Reads the settings file of the folder `name`. Also returns whether there is one.
    fn own_settings(&mut self, name: &Path) -> Result<(Yaml, bool)> {
        let files = ["test_group.yaml", "testdata.yaml"].map(|f| self.data.join(name).join(f));
        let file = files.iter().find(|file| file.exists());
        let settings = Yaml::read_with(file.unwrap_or(&files[0]), &self.problem.spec.rules)?;
        let known = [CASE_KEYS, LEGACY_GROUP_KEYS, OWN_GROUP_KEYS].join(" ");
        settings.warn_of_unknown(&known, &mut self.problem.warnings);
        Ok((settings, file.is_some()))
    }

    /// Adds the tests in the folder `name` and in its subfolders to the problem.
    fn program_tests(&mut self, name: &Path, kind: ProgramTestKind, parent: &Yaml) -> Result<()> {
        let settings = self.own_settings(name)?.0.inheriting(parent, is_inherited);
        for path in walk::entries(&self.data.join(name)) {
            let inner = name.join(path.file_name().unwrap_or_default());
            if path.is_dir() && !path.is_symlink() && !has_extension(&path, "files") {
                self.program_tests(&inner, kind, &settings)?;
            } else if has_extension(&path, "in") {
                let case = self.case(&inner, &settings)?;
                self.add_program_test(case, kind);
            }
        }
        Ok(())
    }

    fn add_program_test(&mut self, case: Case, kind: ProgramTestKind) {
        let output = Blob::at(case.input().path().with_extension("out"));
        let tests = &mut self.problem.tools.program_tests;
        match (kind, case.answer().exists()) {
            // In `bad`, an answer means that the answer is invalid, and not the input.
            (ProgramTestKind::InvalidInputs, true) if case.name.starts_with("bad/") => {
                let what = format!("data/{} is skipped: it tests an answer", case.name);
                self.problem.skip_in_verify(what);
            }
            (ProgramTestKind::InvalidInputs, _) => {
                let is_valid = false;
                tests.validator.push(ValidatorTest { case, is_valid });
            }
            (ProgramTestKind::Outputs(expected), _) => tests.checker.push(CheckerTest {
                case,
                output,
                expected,
            }),
        }
    }

    /// Reads the group `name`. `inputs` lists, in order, all the inputs of the group and its
    /// subgroups.
    fn group(&mut self, name: &Path, inputs: &[PathBuf], parent: &Yaml) -> Result<KattisTestGroup> {
        let (settings, has_settings_file) = self.own_settings(name)?;
        let has_own_range = settings.has("range");
        let mut settings = settings.inheriting(parent, is_inherited);
        settings.entries.extend(self.for_every_group.clone());
        let depth = name.iter().count();
        let mut members = Vec::new();
        for run in inputs.chunk_by(|a, b| a.iter().nth(depth) == b.iter().nth(depth)) {
            let path: PathBuf = run[0].iter().take(depth + 1).collect();
            members.push(match path == run[0] {
                true => {
                    let case = self.case(&path, &settings)?;
                    self.problem.spec.cases.push(case);
                    KattisGroupMember::Case(self.problem.spec.cases.len() - 1)
                }
                false => KattisGroupMember::Group(self.group(&path, run, &settings)?),
            });
        }
        Ok(KattisTestGroup {
            name: walk::name_of(name),
            settings,
            has_settings_file,
            has_own_range,
            members,
        })
    }

    fn case(&mut self, input: &Path, group: &Yaml) -> Result<Case> {
        let file = |extension| self.data.join(input).with_extension(extension);
        let settings = Yaml::read_with(&file("yaml"), &self.problem.spec.rules)?;
        settings.warn_of_unknown(CASE_KEYS, &mut self.problem.warnings);
        let settings = settings.inheriting(group, is_inherited);
        let legacy_flags = match settings.entries.get("output_validator_flags") {
            Some(Value::Object(_)) => settings.table("output_validator_flags")?.words("flags")?,
            _ => settings.words("output_validator_flags")?,
        };
        let own_args = settings.words("output_validator_args")?;
        let checker_args = [&self.validator_flags[..], &legacy_flags, &own_args].concat();
        let is_compared = self.problem.compares_outputs();
        let rules = flags::rules(if is_compared { &checker_args } else { &[] });
        let name = walk::name_of(input.with_extension(""));
        let mut case = Case::new(name, file("in"), file("ans"));
        case.expectation.rules = rules.map_err(|what| ProblemError::at(&file("in"), what))?;
        case.expectation.checker_args = checker_args;
        case.invocation.args = settings.words("args")?;
        let files = file("files");
        if files.is_dir() {
            case.invocation.files = files_under(&files).map_err(|e| ProblemError::at(&files, e))?;
        }
        case.validator_args = vec![Arc::new(validator_args(&settings)?)];
        let full_feedback = settings.text("full_feedback").map(|text| text == "true");
        case.hidden = !full_feedback.unwrap_or(input.starts_with("sample"));
        Ok(case)
    }
}

fn validator_args(settings: &Yaml) -> Result<ValidatorArgs> {
    let is_current = settings.has("input_validator_args");
    let key = match is_current {
        true => "input_validator_args",
        false => "input_validator_flags",
    };
    if !matches!(settings.entries.get(key), Some(Value::Object(_))) {
        return Ok(ValidatorArgs::ForAll(settings.words(key)?));
    }
    let table = settings.table(key)?;
    let stem = |name: &str| Path::new(name).with_extension("").display().to_string();
    let entry = |name: &String, key: &str| Ok((stem(name), table.words(key)?));
    let by_name = match table.text("name").filter(|_| !is_current) {
        Some(name) => Ok([entry(&name, "flags")?].into()),
        None => table.entries.keys().map(|name| entry(name, name)).collect(),
    };
    by_name.map(ValidatorArgs::ByName)
}
