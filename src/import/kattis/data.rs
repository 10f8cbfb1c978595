//! The folders under `data/`: their cases, and the settings that each hands down.

use super::flags;
use crate::files::files_under;
use crate::import::yaml::Yaml;
use crate::model::join_list;
use crate::problem::{Case, ProblemDraft, ProblemError, Result, ValidatorArgs, walk};
use serde_json::Value;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const CASE_KEYS: &str = "args input_validator_args output_validator_args input_visualizer_args
    output_visualizer_args full_feedback hint description input_validator_flags output_validator_flags";
const LEGACY_GROUP_KEYS: &str = "on_reject grading grader_flags accept_score reject_score range";
/// These speak of one group, and are not handed down.
const OWN_GROUP_KEYS: &str = "max_score score_aggregation require_pass scoring static_validation_score static_validator_args";

pub struct Folder {
    /// Its path from `data/`.
    pub name: String,
    /// Its own settings over the inherited ones.
    pub settings: Yaml,
    pub has_settings_file: bool,
    pub has_own_range: bool,
    pub members: Vec<Child>,
}

pub enum Child {
    Case(usize),
    Folder(Folder),
}

impl Folder {
    pub fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.members.iter().filter_map(|entry| match entry {
            Child::Folder(folder) => Some(folder),
            Child::Case(_) => None,
        })
    }

    pub fn all_cases(&self) -> Vec<usize> {
        let cases = self.members.iter().flat_map(|entry| match entry {
            Child::Case(index) => vec![*index],
            Child::Folder(folder) => folder.all_cases(),
        });
        cases.collect()
    }

    pub fn mentions(&self, keys: &str) -> bool {
        keys.split_whitespace()
            .any(|key| self.settings.entries.contains_key(key))
            || self.folders().any(|folder| folder.mentions(keys))
    }

    pub fn has_legacy_grading(&self) -> bool {
        self.mentions(LEGACY_GROUP_KEYS)
    }
}

struct Reader<'a> {
    problem: &'a mut ProblemDraft,
    data: PathBuf,
    validator_flags: Vec<String>,
    /// What old packages set for every group under `grading` in problem.yaml.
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

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|found| found == extension)
}

/// Cases that a package has lost, or never made, would pass unnoticed.
fn warn_of_gaps(problem: &mut ProblemDraft, files: &[PathBuf]) {
    let known: HashSet<&PathBuf> = files.iter().collect();
    let answers = files.iter().filter(|file| has_extension(file, "ans"));
    let lone = answers.filter(|answer| !known.contains(&answer.with_extension("in")));
    let lone: BTreeSet<String> = lone.map(|answer| walk::name_of(answer)).collect();
    let data = problem.root.join("data");
    let mut warn = |what| (problem.warnings).push(format!("{}: {what}", data.display()));
    if !lone.is_empty() {
        let names = join_list(lone);
        warn(format!("answers without an input are not judged: {names}"));
    }
    let is_secret_input = |file: &PathBuf| file.starts_with("secret") && has_extension(file, "in");
    if !files.iter().any(is_secret_input) {
        warn("there are no secret cases; if the package generates them, do that first".into());
    }
    for file in walk::entries(&data) {
        if has_extension(&file, "in") {
            let name = Path::new("data").join(file.file_name().unwrap_or_default());
            problem.ignore(name, "cases belong in data/sample or data/secret");
        }
    }
}

pub fn read(problem: &mut ProblemDraft, manifest: &Yaml) -> Result<Folder> {
    let data = problem.root.join("data");
    let mut inputs = Vec::new();
    for top in walk::entries(&data).iter().filter(|path| path.is_dir()) {
        let name = Path::new(top.file_name().unwrap_or_default());
        if name != "sample" && name != "secret" {
            problem
                .tools
                .unverifiable
                .push(format!("data/{} is not read", name.display()));
            continue;
        }
        let files = walk::files(top, |folder| {
            folder.extension().is_none_or(|e| e != "files")
        })?;
        inputs.extend(files.iter().map(|file| name.join(file)));
    }
    warn_of_gaps(problem, &inputs);
    inputs.retain(|file| has_extension(file, "in"));
    // The format orders cases and groups by their names as text.
    inputs.sort_by_cached_key(|input| input.with_extension(""));
    let mut reader = Reader {
        problem,
        data,
        validator_flags: [
            manifest.words("validator_flags")?,
            manifest.words("output_validator_flags")?,
            manifest.words("output_validator_args")?,
        ]
        .concat(),
        for_every_group: settings_for_every_group(manifest)?,
    };
    reader.folder(Path::new(""), &inputs, &Yaml::default())
}

fn is_inherited(key: &str) -> bool {
    !OWN_GROUP_KEYS.split_whitespace().any(|own| own == key)
}

impl Reader<'_> {
    /// `inputs` are those anywhere under `name`, in order.
    fn folder(&mut self, name: &Path, inputs: &[PathBuf], parent: &Yaml) -> Result<Folder> {
        let files =
            ["test_group.yaml", "testdata.yaml"].map(|file| self.data.join(name).join(file));
        let file = files.iter().find(|file| file.exists());
        let settings = Yaml::read(file.unwrap_or(&files[0]), &self.problem.spec.rules)?;
        let known = [CASE_KEYS, LEGACY_GROUP_KEYS, OWN_GROUP_KEYS].join(" ");
        settings.warn_of_unknown(&known, &mut self.problem.warnings);
        let has_own_range = settings.entries.contains_key("range");
        let mut settings = settings.inheriting(parent, is_inherited);
        settings.entries.extend(self.for_every_group.clone());
        let depth = name.iter().count();
        let mut members = Vec::new();
        for run in inputs.chunk_by(|a, b| a.iter().nth(depth) == b.iter().nth(depth)) {
            let path: PathBuf = run[0].iter().take(depth + 1).collect();
            members.push(match path == run[0] {
                true => Child::Case(self.case(&path, &settings)?),
                false => Child::Folder(self.folder(&path, run, &settings)?),
            });
        }
        Ok(Folder {
            name: walk::name_of(name),
            settings,
            has_settings_file: file.is_some(),
            has_own_range,
            members,
        })
    }

    fn case(&mut self, input: &Path, group: &Yaml) -> Result<usize> {
        let file = |extension| self.data.join(input).with_extension(extension);
        let settings = Yaml::read(&file("yaml"), &self.problem.spec.rules)?;
        settings.warn_of_unknown(CASE_KEYS, &mut self.problem.warnings);
        let settings = settings.inheriting(group, is_inherited);
        let legacy_flags = match settings.entries.get("output_validator_flags") {
            Some(Value::Object(_)) => settings.table("output_validator_flags")?.words("flags")?,
            _ => settings.words("output_validator_flags")?,
        };
        let checker_args = [
            &self.validator_flags[..],
            &legacy_flags,
            &settings.words("output_validator_args")?,
        ]
        .concat();
        let is_compared =
            self.problem.spec.checkers.is_empty() && self.problem.spec.interactor.is_none();
        let rules = flags::rules(if is_compared { &checker_args } else { &[] });
        let name = walk::name_of(&input.with_extension(""));
        let mut case = Case::new(name, file("in"), file("ans"));
        case.expectation.rules = rules.map_err(|what| ProblemError::at(&file("in"), what))?;
        case.expectation.checker_args = checker_args;
        case.invocation.args = settings.words("args")?;
        let files = file("files");
        if files.is_dir() {
            case.invocation.files = files_under(&files).map_err(|e| ProblemError::at(&files, e))?;
        }
        case.validator_args = Some(Arc::new(validator_args(&settings)?));
        let full_feedback = settings.text("full_feedback").map(|text| text == "true");
        case.hidden = !full_feedback.unwrap_or(input.starts_with("sample"));
        self.problem.spec.cases.push(case);
        Ok(self.problem.spec.cases.len() - 1)
    }
}

fn validator_args(settings: &Yaml) -> Result<ValidatorArgs> {
    let is_current = settings.entries.contains_key("input_validator_args");
    let key = if is_current {
        "input_validator_args"
    } else {
        "input_validator_flags"
    };
    if !matches!(settings.entries.get(key), Some(Value::Object(_))) {
        return Ok(ValidatorArgs::ForAll(settings.words(key)?));
    }
    let table = settings.table(key)?;
    let stem = |name: &str| {
        Path::new(name)
            .with_extension("")
            .to_string_lossy()
            .into_owned()
    };
    let by_name = match table.text("name").filter(|_| !is_current) {
        Some(name) => Ok([(stem(&name), table.words("flags")?)].into()),
        None => table
            .entries
            .keys()
            .map(|name| Ok((stem(name), table.words(name)?)))
            .collect(),
    };
    by_name.map(ValidatorArgs::ByName)
}
