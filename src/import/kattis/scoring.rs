//! Which way a Kattis package adds up its scores, and the way of 2025-09.

use super::data::Folder;
use super::grading::{self, Points};
use super::version::Version;
use crate::import::yaml::Yaml;
use crate::problem::{Aggregate, Case, Group, GroupMember, ProblemDraft, Result, ScoreUse, walk};

pub fn read(
    data: &Folder,
    manifest: &Yaml,
    points: Points,
    version: Version,
    problem: &mut ProblemDraft,
) -> Result<()> {
    let objective = manifest
        .table("grading")?
        .text("objective")
        .or(manifest.table("scoring")?.text("objective"));
    if objective.as_deref() == Some("min") {
        problem.warnings.push(
            "in this problem a lower score is better; reports sort as if it were worse".into(),
        );
    }
    let cases = &mut problem.spec.cases;
    let is_legacy = !data.mentions("max_score score_aggregation require_pass scoring")
        && (version == Version::Legacy || data.has_legacy_grading());
    if points == Points::None {
        use_scores(cases, &data.all_cases(), ScoreUse::Ignored);
    }
    let scoring = match (points, is_legacy) {
        (_, true) => grading::read(data, points, problem)?,
        (Points::None, false) => Group::all_or_nothing(None, &data.all_cases(), 100.0),
        (_, false) => {
            let parts = data.folders().map(|folder| match folder.name.as_str() {
                "secret" => by_aggregation(folder, version, cases),
                name => {
                    use_scores(cases, &folder.all_cases(), ScoreUse::Ignored);
                    Ok(Group::all_or_nothing(Some(name), &folder.all_cases(), 0.0))
                }
            });
            let parts = parts.map(|part| part.map(GroupMember::Group));
            Group::new(None, Aggregate::Sum, parts.collect::<Result<_>>()?)
        }
    };
    if problem.spec.grader.is_none() && !walk::entries(&problem.root.join("graders")).is_empty() {
        problem.ignore(
            "graders",
            "no group of the legacy format has `grading: custom`",
        );
    }
    if problem.root.join("static_validator").exists() {
        let what = "static validators are not supported, so cases get verdicts but no score";
        problem.warnings.push(what.into());
    } else if points == Points::None || data.folders().any(|folder| folder.name == "secret") {
        // Samples alone would give every submission 0.
        problem.spec.scoring = Some(scoring);
    }
    Ok(())
}

fn use_scores(cases: &mut [Case], indexes: &[usize], score_use: ScoreUse) {
    for &index in indexes {
        cases[index].expectation.score_use = score_use;
    }
}

/// The 2025-09 format, and the `scoring` map of its drafts.
fn by_aggregation(folder: &Folder, version: Version, cases: &mut [Case]) -> Result<Group> {
    let (settings, draft) = (&folder.settings, folder.settings.table("scoring")?);
    let is_secret = folder.name == "secret";
    let most = match settings.text("max_score").as_deref() {
        Some("unbounded") => None,
        _ => settings
            .number("max_score")?
            .or(draft.number("score")?)
            .or(is_secret.then_some(100.0)),
    };
    let aggregation = settings
        .text("score_aggregation")
        .or(draft.text("aggregation"));
    let aggregation = aggregation
        .as_deref()
        .unwrap_or(if is_secret { "sum" } else { "pass-fail" });
    let (indexes, name, points) = (folder.all_cases(), &folder.name, most.unwrap_or(0.0));
    let mut group = match aggregation {
        "pass-fail" => Group::all_or_nothing(Some(name), &indexes, points),
        "sum" => Group::shared(Some(name), &indexes, points),
        "min" => Group::weakest(Some(name), &indexes, points),
        other => {
            return Err(settings.error(format!(
                "`{other}` is no aggregation; use pass-fail, sum or min"
            )));
        }
    };
    if folder.folders().any(|inner| inner.has_settings_file) {
        if folder.folders().count() < folder.members.len() {
            return Err(settings.error(format!(
                "data/{name} holds both groups and cases; it may hold only one kind"
            )));
        }
        let inner = folder
            .folders()
            .map(|inner| by_aggregation(inner, version, cases).map(GroupMember::Group));
        let inner: Vec<GroupMember> = inner.collect::<Result<_>>()?;
        if aggregation != "pass-fail" {
            group.members = inner;
        }
    } else {
        for member in &group.members {
            if let &GroupMember::Case { index, worth, .. } = member {
                cases[index].expectation.full_score = (worth > 0.0).then_some(worth);
            }
        }
    }
    if most == Some(0.0) {
        use_scores(cases, &indexes, ScoreUse::Ignored);
    } else if aggregation == "pass-fail" && version == Version::Current {
        use_scores(cases, &indexes, ScoreUse::Forbidden);
    }
    group.ceiling = most;
    group.needs = [
        settings.words("require_pass")?,
        draft.words("require_pass")?,
    ]
    .concat();
    Ok(group)
}
