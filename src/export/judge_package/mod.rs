//! Writes a problem as a package for Kattis or DOMjudge. The package is read back and its example
//! solutions are run on it before anything is written out.

mod arguments;
mod data;
mod example_folder;
mod examples;
mod layout;
mod manifest;
mod programs;
mod statement;
mod subtasks;
mod unsupported;
mod writer;

use super::copy::require_answers;
use super::destination::ExportDestination;
use super::stage::ExportContents;
use crate::engine::{InputValidators, SettledProblem};
use crate::import::ProblemOverrides;
use crate::model::{Fault, pluralize};
use crate::problem::{Case, Problem, RequiredTestData};
use crate::session::{Error, ProblemSelection, Result, Session};
use layout::PackageDataFolders;
use std::path::PathBuf;
pub use writer::TargetJudge;
use writer::{PackageWriter, portable_name};

#[derive(Clone, Copy)]
pub struct PackageOptions {
    pub judge: TargetJudge,
    /// Whether the problem's points are left out.
    pub is_pass_fail: bool,
}

fn read_back(session: &Session, writer: &PackageWriter) -> Result<Problem> {
    let (folders, overrides) = ([writer.folder.clone()], ProblemOverrides::default());
    let mut package = writer
        .export
        .read_back(session, &folders, &overrides)?
        .remove(0);
    // The package has only the settings that were chosen for it, and the export has its own warnings.
    package.warnings.clear();
    Ok(package)
}

/// Fails unless the package's own validators accept all of its inputs.
fn require_valid_inputs(
    session: &Session,
    writer: &PackageWriter,
    package: &Problem,
) -> Result<()> {
    let validators = InputValidators::build(&session.engine, package)?;
    let check = |case: &Case| {
        let rejection = validators.rejection(case)?;
        Ok::<_, Fault>(
            rejection.map(|why| format!("the input of {} is not valid: {why}", case.name)),
        )
    };
    let cases = Vec::from_iter(&package.spec.cases);
    let outcomes = session.engine.map_with_progress("validating", cases, check);
    match outcomes.into_iter().find_map(Result::transpose) {
        Some(invalid) => Err(writer.refuse(invalid?)),
        None => Ok(()),
    }
}

fn write_package(
    session: &Session,
    mut writer: PackageWriter,
    settled: &SettledProblem,
) -> Result<()> {
    let problem = writer.problem;
    unsupported::check(&mut writer, settled.limits())?;
    require_answers(problem, |_| true)?;
    let layout = PackageDataFolders::of(&mut writer)?;
    let checker_flags = data::write(&mut writer, &layout)?;
    programs::write(&mut writer)?;
    let language = statement::write(&mut writer, &layout.samples)?;
    manifest::write(&mut writer, settled.limits().all, &language, &checker_flags)?;

    let mut package = [read_back(session, &writer)?];
    let settled_package = session.settle(&mut package, None)?.remove(0);
    session.engine.require_checkers(&settled_package)?;
    require_valid_inputs(session, &writer, &package[0])?;
    let written = examples::write(session, &mut writer, settled, &settled_package)?;
    let package = read_back(session, &writer)?;
    let solutions = examples::finish(&mut writer, written, &package)?;

    let samples = layout.samples.len();
    let scoring = match writer.is_scoring {
        true => format!("{} points", package.spec.max_score()),
        false => "pass-fail".into(),
    };
    writer.export.summary.push(format!(
        "{}: {}, {}, {}, {scoring}",
        problem.spec.name,
        pluralize(samples, "sample"),
        pluralize(package.spec.cases.len() - samples, "secret case"),
        pluralize(solutions, "example solution"),
    ));
    Ok(())
}

/// Returns each package's folder in the export.
fn folders(
    problems: &[Problem],
    to: &ExportDestination,
    judge: TargetJudge,
) -> Result<Vec<PathBuf>> {
    let short_name = |(index, problem): (usize, &Problem)| {
        let name = portable_name(&problem.spec.name).replace(['-', '_'], "");
        (name.to_lowercase(), index + 1)
    };
    match (problems.len(), to.is_zip(), judge) {
        // The Kattis format puts the package into a folder that has the zip's own name.
        (1, true, TargetJudge::Kattis) => {
            let name = to.path.file_stem().unwrap_or_default().to_string_lossy();
            Ok(vec![portable_name(&name).into()])
        }
        (1, ..) => Ok(vec![PathBuf::new()]),
        (count, true, _) => Err(Error::Usage(format!(
            "a zip for {} holds one problem, and there are {count}; name one, or give --to a folder",
            judge.name()
        ))),
        _ => {
            let mut folders = Vec::<PathBuf>::new();
            for (mut name, number) in problems.iter().enumerate().map(short_name) {
                while name.is_empty() || folders.contains(&name.clone().into()) {
                    name += &number.to_string();
                }
                folders.push(name.into());
            }
            Ok(folders)
        }
    }
}

pub fn for_judge(
    session: &Session,
    target: &ProblemSelection,
    to: &ExportDestination,
    PackageOptions {
        judge,
        is_pass_fail,
    }: PackageOptions,
) -> Result<ExportContents> {
    let mut problems = session.load(target, RequiredTestData::Cases)?;
    to.require_free(&problems)?;
    let folders = folders(&problems, to, judge)?;
    let settled = session.settle(&mut problems, None)?;
    session.require_isolation()?;
    let mut export = ExportContents::new(session)?;
    export.lists_folders = true;
    let name = to.path.file_stem().unwrap_or_default().to_string_lossy();
    let is_short_name = name
        .bytes()
        .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
    if judge == TargetJudge::Kattis && problems.len() == 1 && !is_short_name {
        let what = "the name of a Kattis package may have only lower-case letters and digits";
        export.warnings.push(format!("--to: {what}"));
    }
    for ((problem, settled), folder) in problems.iter().zip(&settled).zip(folders) {
        let writer = PackageWriter {
            export: &mut export,
            folder,
            problem,
            judge,
            is_scoring: problem.tools.has_points && !is_pass_fail,
        };
        write_package(session, writer, settled)?;
    }
    Ok(export)
}
