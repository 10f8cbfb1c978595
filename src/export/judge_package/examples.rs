//! Writes the example solutions. Each is run on the problem and on the package, and goes into the
//! folder for its result there. One whose result differs between the two is left out.

use super::example_folder::{ACCEPTED, PARTIALLY_ACCEPTED, folder_for};
use super::manifest::language_code;
use super::programs::files_of;
use super::writer::{PackageWriter, TargetJudge, YamlMap, portable_name, yaml_map, yaml_number};
use crate::engine::{SettledProblem, Submission, Task};
use crate::files::NamedBlob;
use crate::language::LanguageRegistry;
use crate::model::{Seconds, SubmissionResult, Verdict};
use crate::problem::{
    CaseSelection, ExampleSolution, ExpectedResult, JuryProgram, LanguageChoice,
    MIN_ACCEPTED_MARGIN, Problem, ProgramRole, ProgramSources, unmet_expectation,
};
use crate::session::{Result, Session};
use std::path::Path;

/// An example solution that is in the package.
pub struct PackagedExample {
    /// Its name in the original problem.
    original_name: String,
    /// Its path under `submissions/`.
    name: String,
    result: SubmissionResult,
}

/// Returns the examples, and the reference if it is a program of its own.
fn candidates(problem: &Problem) -> Vec<(ExampleSolution, ProgramRole)> {
    let examples = &problem.tools.examples;
    let reference = problem
        .tools
        .reference
        .iter()
        .filter_map(JuryProgram::program);
    let reference = reference.filter(|own| examples.iter().all(|e| e.program.path != own.path));
    let reference = reference.map(|program| ExampleSolution {
        name: "the reference".into(),
        program: program.clone(),
        expected: ExpectedResult::verdict(&[Verdict::Accepted]),
        must_fit_time_limit: true,
    });
    let examples = examples
        .iter()
        .map(|example| (example.clone(), ProgramRole::Example));
    examples
        .chain(reference.map(|it| (it, ProgramRole::Reference)))
        .collect()
}

fn judge_all(
    session: &Session,
    problem: &SettledProblem,
    all: impl Iterator<Item = ProgramSources>,
) -> Vec<SubmissionResult> {
    let task = |sources| {
        Task::new(
            problem.clone(),
            CaseSelection::all(problem.spec()),
            Submission::Sources(sources),
        )
    };
    let results = session.judge(all.map(task).collect()).into_iter();
    results
        .map(|result| result.into_report("", problem.spec()))
        .collect()
}

/// Returns why an example cannot be in any package, judging by its result on the problem.
fn obstacle(example: &ExampleSolution, result: &SubmissionResult) -> Option<String> {
    let language = result.program.language.as_deref().unwrap_or_default();
    if let Some(unmet) = unmet_expectation(&example.expected, result, true) {
        Some(format!(
            "it {}",
            unmet
                .lines()
                .next()
                .unwrap_or_default()
                .trim_end_matches(':')
        ))
    } else if result.verdict == Verdict::CompileError {
        Some("the format has no folder for CE".into())
    } else if language_code(&language.into()).is_none() {
        Some("it is in none of the languages that both minejudge and the format know".into())
    } else {
        None
    }
}

/// Gives a single source the extension of its language, because in a package nothing else says which
/// language that is.
fn name_by_language(sources: &mut ProgramSources, result: &SubmissionResult) {
    let language = result
        .program
        .language
        .as_deref()
        .unwrap_or_default()
        .into();
    if let ([file], Some(config)) = (
        &mut sources.files[..],
        LanguageRegistry::built_in().config(&language),
    ) && let Some(extension) = config.extensions().next()
        && !config.has_extension_of(&file.name)
    {
        file.name = Path::new(&file.name)
            .with_extension(extension)
            .display()
            .to_string();
    }
    sources.language = LanguageChoice::ByExtension;
}

/// Returns how long the solution takes, if that is too close to the package's time limit.
fn thin_margin(result: &SubmissionResult, limit: Seconds) -> Option<Seconds> {
    let slowest = result.slowest_case_time();
    let is_thin =
        result.count(Verdict::TimeLimit) == 0 && slowest.mul_f64(MIN_ACCEPTED_MARGIN) > limit.0;
    is_thin.then_some(Seconds(slowest))
}

/// Adds a solution's files, and returns its path under `submissions/`. A solution with several files,
/// or one whose name is taken, gets a subfolder.
fn add_files(
    writer: &mut PackageWriter,
    folder: &str,
    path: &Path,
    files: &[NamedBlob],
    taken: &[PackagedExample],
) -> Result<String> {
    let stem = portable_name(&path.file_stem().unwrap_or_default().to_string_lossy());
    let stem = if stem.is_empty() { "solution" } else { &stem };
    let is_free = |name: &String| taken.iter().all(|other| other.name != *name);
    let file_name = match files {
        [only] => Path::new(&only.name)
            .extension()
            .map(|end| match end == "java" {
                true => only.name.rsplit('/').next().unwrap_or_default().to_owned(),
                false => format!("{stem}.{}", end.display()),
            }),
        _ => None,
    };
    if let Some(name) = file_name
        .as_ref()
        .map(|name| format!("{folder}/{name}"))
        .filter(is_free)
    {
        writer.add_source(&format!("submissions/{name}"), &files[0].blob)?;
        return Ok(name);
    }
    let mut names = (taken.len()..).map(|number| format!("{folder}/{stem}-{number}"));
    let name = Some(format!("{folder}/{stem}"))
        .filter(is_free)
        .or_else(|| names.find(is_free))
        .unwrap_or_default();
    for file in files {
        let inner = file_name.as_ref().unwrap_or(&file.name);
        writer.add_source(&format!("submissions/{name}/{inner}"), &file.blob)?;
    }
    Ok(name)
}

pub fn write(
    session: &Session,
    writer: &mut PackageWriter,
    original: &SettledProblem,
    package: &SettledProblem,
) -> Result<Vec<PackagedExample>> {
    let mut listed = Vec::new();
    for (example, role) in candidates(writer.problem) {
        listed.push((example.program.list(role)?, example));
    }
    let results = judge_all(
        session,
        original,
        listed.iter().map(|(sources, _)| sources.clone()),
    );
    session.engine.check_cancelled()?;
    let mut usable = Vec::new();
    for ((mut sources, example), result) in listed.into_iter().zip(results) {
        match obstacle(&example, &result) {
            Some(why) => writer.warn(format!("{} is left out: {why}", example.name)),
            None => {
                name_by_language(&mut sources, &result);
                sources.role = ProgramRole::Example;
                usable.push((sources, example, result));
            }
        }
    }
    let results = judge_all(
        session,
        package,
        usable.iter().map(|(sources, ..)| sources.clone()),
    );
    session.engine.check_cancelled()?;
    let (mut written, limit) = (Vec::new(), package.limits().all.time);
    for ((sources, example, before), result) in usable.into_iter().zip(results) {
        let language = before.program.language.as_deref().unwrap_or_default();
        let had_more_time = original.limits().of(&language.into()).time > limit;
        let close = thin_margin(&result, limit)
            .map(|time| format!("takes {time}, close to the package's time limit of {limit}"));
        let folder = match (folder_for(writer, &before, &result), close) {
            (Ok(_), Some(close)) if had_more_time => Err(format!("it {close}")),
            (Ok(folder), Some(close)) => {
                writer.warn(format!("{} {close}", example.name));
                Ok(folder)
            }
            (folder, _) => folder,
        };
        match folder {
            Err(why) => writer.warn(format!("{} is left out: {why}", example.name)),
            Ok(folder) => written.push(PackagedExample {
                name: add_files(
                    writer,
                    folder,
                    &example.program.path,
                    &files_of(&sources),
                    &written,
                )?,
                original_name: example.name,
                result,
            }),
        }
    }
    Ok(written)
}

/// Leaves out each example that does not get what `package`, as it is read back, expects of it. That
/// happens if a tag in its source asks for another result. Returns how many examples remain.
pub fn finish(
    writer: &mut PackageWriter,
    mut examples: Vec<PackagedExample>,
    package: &Problem,
) -> Result<usize> {
    examples.retain(|example| {
        let read = package
            .tools
            .examples
            .iter()
            .find(|read| read.name == example.name);
        let unmet = read.and_then(|read| unmet_expectation(&read.expected, &example.result, true));
        if let Some(unmet) = &unmet {
            writer.warn(format!(
                "{} is left out: in the package, it {unmet}",
                example.original_name
            ));
            writer
                .export
                .leave_out(&writer.folder.join("submissions").join(&example.name));
        }
        unmet.is_none()
    });
    let has_folder = |folder| {
        examples
            .iter()
            .any(|example| Path::new(&example.name).starts_with(folder))
    };
    if !has_folder(ACCEPTED) {
        writer.warn("the format requires an accepted solution, and the package has none; add one under submissions/accepted");
    }
    if writer.is_scoring && writer.judge == TargetJudge::Kattis {
        let score = |example: &PackagedExample| {
            let score = yaml_map([("score", yaml_number(example.result.score?))]);
            Some((example.name.clone(), score.into()))
        };
        let mut entries: YamlMap = examples.iter().filter_map(score).collect();
        if has_folder(PARTIALLY_ACCEPTED) {
            let permitted = yaml_map([("permitted", vec!["AC"].into())]);
            entries.insert(PARTIALLY_ACCEPTED.into(), permitted.into());
        }
        writer.add_yaml("submissions/submissions.yaml", &entries)?;
    }
    Ok(examples.len())
}
