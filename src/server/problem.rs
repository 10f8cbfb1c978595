//! Copies a problem into the data directory, and loads such a copy.

use crate::engine::{SettledProblem, TaskOutcome, TaskResult};
use crate::export::{ExportDestination, copy_of_problem};
use crate::files::atomic::IfExists;
use crate::judge::score_of_part;
use crate::language::{Language, LanguageConfig};
use crate::model::{CasePreview, CaseResult, Verdict, join_list};
use crate::problem::{Case, CaseSelection, Problem, RequiredTestData};
use crate::server_data::{DataDirectory, ProblemCopy, ResultStage, StageOutcome};
use crate::session::{Error, ProblemSelection, Result, Session, case_preview};
use crate::statement::{RefusedImage, Statement};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::path::PathBuf;
use std::sync::Arc;

/// A sample's input and answer are shown up to this size, and can be downloaded whole.
const MAX_SAMPLE_BYTES: usize = 8 << 10;
const MAX_SAMPLES: usize = 20;
const ESCAPED_IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub fn url_encoded(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED_IN_URL).to_string()
}

/// One copy of a problem, ready to be shown and judged.
pub struct LoadedProblem {
    pub copy: ProblemCopy,
    pub problem: Problem,
    pub settled: SettledProblem,
    pub statement: Statement,
    /// The index of each sample among the cases, and the start of its files.
    pub samples: Vec<(usize, CasePreview)>,
    /// The languages that pasted code may have.
    pub languages: Vec<Language>,
    /// The address of the problem's page.
    pub url: String,
}

pub fn load_problems(session: &Session, paths: Vec<PathBuf>) -> Result<Vec<Problem>> {
    session.load(
        &ProblemSelection {
            paths,
            source: None,
            cases: Vec::new(),
        },
        RequiredTestData::Cases,
    )
}

/// Loads the problem `name` from `path`, which may be a zip file of several problems.
pub fn load_problem(session: &Session, path: PathBuf, name: &str) -> Result<Problem> {
    let mut found = load_problems(session, vec![path.clone()])?;
    let position = found
        .iter()
        .position(|problem| found.len() == 1 || problem.spec.name == name);
    let mut problem =
        found
            .swap_remove(position.ok_or_else(|| {
                Error::Usage(format!("{} has no problem {name}", path.display()))
            })?);
    Arc::make_mut(&mut problem.spec).name = name.into();
    Ok(problem)
}

pub fn store_copy(
    session: &Session,
    directory: &DataDirectory,
    problem: &Problem,
) -> Result<ProblemCopy> {
    // A copy that could not be loaded would stop every later start.
    statement_of(problem, "")?;
    let (contents, path) = copy_of_problem(session, problem, &directory.path)?;
    let digest = contents.digest();
    directory.store_problem(digest, |path| {
        ExportDestination {
            path,
            existing: IfExists::Keep,
        }
        .write(&contents)
    })?;
    Ok(ProblemCopy { digest, path })
}

/// In another tool's package, the cases that are not hidden are the samples, whatever their names.
fn is_sample(case: &Case, problem: &Problem) -> bool {
    case.is_open() && (problem.spec.imported || case.name.to_lowercase().starts_with("sample"))
}

fn is_installed(language: &LanguageConfig) -> bool {
    let mut tools = language
        .compile
        .iter()
        .chain(&language.run)
        .filter_map(|command| command.0.first());
    tools.all(|tool| tool.contains('{') || which::which(tool).is_ok())
}

fn statement_of(problem: &Problem, url: &str) -> Result<(Statement, Vec<RefusedImage>)> {
    let refuse = |why: String| {
        Error::Usage(format!(
            "cannot show the statement of {}: {why}",
            problem.spec.name
        ))
    };
    let (statement, refused) =
        Statement::of(problem, url).map_err(|error| refuse(error.to_string()))?;
    // In the problem's copy a link is an ordinary file, which would then be shown.
    match refused.iter().find(|image| image.is_link) {
        Some(RefusedImage { address, .. }) => Err(refuse(format!(
            "the image {address} is a link to a file of a case, or to one outside the problem; remove it, or copy the image there"
        ))),
        None => Ok((statement, refused)),
    }
}

impl LoadedProblem {
    pub fn load(
        session: &Session,
        directory: &DataDirectory,
        name: &str,
        copy: ProblemCopy,
    ) -> Result<Arc<Self>> {
        let mut problems = [load_problem(
            session,
            directory.problem_folder(copy.digest).join(&copy.path),
            name,
        )?];
        let settled = session
            .settle(&mut problems, Some(&directory.path))?
            .remove(0);
        let ([mut problem], url) = (problems, format!("/problems/{}", url_encoded(name)));
        let (statement, refused_images) = statement_of(&problem, &url)?;
        if !refused_images.is_empty() {
            let warning = format!(
                "{name}: the statement shows only images in the problem's folder that belong to no case, and so not {}",
                join_list(refused_images.iter().map(|image| &image.address))
            );
            session.engine.warn(&warning);
            problem.warnings.push(warning);
        }
        let spec = &problem.spec;
        let samples = spec
            .cases
            .iter()
            .enumerate()
            .filter(|(_, case)| is_sample(case, &problem) && case.invocation.test.is_none());
        let samples = samples
            .take(MAX_SAMPLES)
            .map(|(index, case)| (index, case_preview(&problem, case, MAX_SAMPLE_BYTES)));
        let is_offered = |&(language, config): &(&Language, &LanguageConfig)| {
            spec.rules.allows(language)
                && config.extensions().next().is_some()
                && (session.settings.queue.is_some() || is_installed(config))
        };
        Ok(Arc::new(Self {
            samples: samples.collect(),
            languages: spec
                .languages
                .configs()
                .filter(is_offered)
                .map(|(language, _)| language.clone())
                .collect(),
            copy,
            problem,
            settled,
            statement,
            url,
        }))
    }

    pub fn name(&self) -> &str {
        &self.problem.spec.name
    }

    pub fn marking_url(&self) -> String {
        format!("/staff/marking/{}", url_encoded(self.name()))
    }

    pub fn title(&self) -> &str {
        self.problem.title.as_deref().unwrap_or(self.name())
    }

    pub fn is_sample(&self, case: &Case) -> bool {
        is_sample(case, &self.problem)
    }

    /// Returns all cases with the samples first, so that a contestant learns of a failed sample even if
    /// judging stops at the first failure.
    pub fn samples_first(&self) -> CaseSelection {
        let cases = &self.problem.spec.cases;
        let mut indexes = Vec::from_iter(0..cases.len());
        indexes.sort_by_key(|&index| !self.is_sample(&cases[index]));
        CaseSelection(indexes.into())
    }

    fn shows_every_case(&self, stage: ResultStage) -> bool {
        self.problem
            .spec
            .cases
            .iter()
            .all(|case| stage.shows(case.visibility))
    }

    /// Returns what the cases that are shown at `stage` earn by themselves.
    fn outcome_of_shown<'a>(
        &self,
        stage: ResultStage,
        results: impl Iterator<Item = Option<&'a CaseResult>>,
    ) -> StageOutcome {
        let spec = &self.problem.spec;
        let shown = results
            .zip(&spec.cases)
            .map(|(result, case)| result.filter(|_| stage.shows(case.visibility)));
        let (verdict, score) = score_of_part(spec.scoring.as_ref(), shown);
        StageOutcome { verdict, score }
    }

    /// Returns the most that a student can see as their score at `stage`.
    pub fn max_score(&self, stage: ResultStage) -> f64 {
        let accepted = CaseResult::not_run("", Verdict::Accepted, "");
        match self.shows_every_case(stage) {
            true => self.problem.spec.max_score(),
            false => self
                .outcome_of_shown(stage, std::iter::repeat(Some(&accepted)))
                .score
                .unwrap_or(0.0),
        }
    }

    /// Returns a result's outcome at `stage`, or `None` if that is the outcome of the whole result.
    pub fn partial_outcome(&self, result: &TaskResult, stage: ResultStage) -> Option<StageOutcome> {
        match &result.outcome {
            TaskOutcome::Judged(cases, total)
                if total.verdict != Verdict::JudgeError && !self.shows_every_case(stage) =>
            {
                Some(self.outcome_of_shown(stage, cases.iter().map(Option::as_ref)))
            }
            _ => None,
        }
    }
}
