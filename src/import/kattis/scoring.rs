//! Decides whether a package uses legacy scoring or 2025-09 scoring. This module reads the 2025-09
//! scoring itself.

use super::data::KattisTestGroup;
use super::legacy_scoring::{self, CaseScoreOrigin};
use super::version::KattisVersion;
use crate::import::walk;
use crate::import::yaml::Yaml;
use crate::problem::{
    Case, CheckerScorePolicy, Group, GroupMember, ProblemDraft, Result, ScoreAggregation,
};

pub fn read(
    data: &KattisTestGroup,
    manifest: &Yaml,
    source: CaseScoreOrigin,
    version: KattisVersion,
    problem: &mut ProblemDraft,
) -> Result<()> {
    let objective = manifest.table("grading")?.text("objective");
    let objective = objective.or(manifest.table("scoring")?.text("objective"));
    if objective.as_deref() == Some("min") {
        problem.warn("in this problem a lower score is better; reports sort as if it were worse");
    }
    let cases = &mut problem.spec.cases;
    let is_legacy = !data.mentions("max_score score_aggregation require_pass scoring")
        && (version == KattisVersion::Legacy || data.has_legacy_grading());
    if source == CaseScoreOrigin::None {
        use_scores(cases, &data.all_cases(), CheckerScorePolicy::Ignored);
    }
    let scoring = match (source, is_legacy) {
        (_, true) => legacy_scoring::read(data, source, problem)?,
        (CaseScoreOrigin::None, false) => Group::all_or_nothing(None, &data.all_cases(), 100.0),
        (_, false) => {
            let parts = data.subgroups().map(|folder| match folder.name.as_str() {
                "secret" => by_aggregation(folder, version, cases),
                name => {
                    use_scores(cases, &folder.all_cases(), CheckerScorePolicy::Ignored);
                    Ok(Group::all_or_nothing(Some(name), &folder.all_cases(), 0.0))
                }
            });
            let parts = parts.map(|part| part.map(GroupMember::Group));
            Group::new(None, ScoreAggregation::Sum, parts.collect::<Result<_>>()?)
        }
    };
    if problem.spec.grader.is_none() && !walk::entries(&problem.root.join("graders")).is_empty() {
        let why = "no group of the legacy format has `grading: custom`";
        problem.ignore("graders", why);
    }
    if problem.root.join("static_validator").exists() {
        problem.warn("static validators are not supported, so cases get verdicts but no score");
    } else if source == CaseScoreOrigin::None
        || data.subgroups().any(|group| group.name == "secret")
    {
        // A package that has only samples gets no scoring, because every submission would score 0.
        problem.spec.scoring = Some(scoring);
    }
    Ok(())
}

fn use_scores(cases: &mut [Case], indexes: &[usize], score_use: CheckerScorePolicy) {
    for &index in indexes {
        cases[index].expectation.score_use = score_use;
    }
}

/// Builds the scoring of a group by the rules of the 2025-09 format, or from the `scoring` map that
/// the draft versions use.
fn by_aggregation(
    folder: &KattisTestGroup,
    version: KattisVersion,
    cases: &mut [Case],
) -> Result<Group> {
    let (settings, draft) = (&folder.settings, folder.settings.table("scoring")?);
    let is_secret = folder.name == "secret";
    let default_max = is_secret.then_some(100.0);
    let max_score = match settings.text("max_score").as_deref() {
        Some("unbounded") => None,
        _ => (settings.number("max_score")?.or(draft.number("score")?)).or(default_max),
    };
    let aggregation = (settings.text("score_aggregation")).or(draft.text("aggregation"));
    let default_aggregation = if is_secret { "sum" } else { "pass-fail" };
    let aggregation = aggregation.as_deref().unwrap_or(default_aggregation);
    let (indexes, name, points) = (folder.all_cases(), &folder.name, max_score.unwrap_or(0.0));
    let mut group = match aggregation {
        "pass-fail" => Group::all_or_nothing(Some(name), &indexes, points),
        "sum" => Group::sum_of_cases(Some(name), &indexes, points),
        "min" => Group::min_of_cases(Some(name), &indexes, points),
        other => {
            let what = format!("`{other}` is not an aggregation; use pass-fail, sum or min");
            return Err(settings.error(what));
        }
    };
    if folder.subgroups().any(|inner| inner.has_settings_file) {
        if folder.subgroups().count() < folder.members.len() {
            let what =
                format!("data/{name} holds both groups and cases; it may hold only one kind");
            return Err(settings.error(what));
        }
        let member = |inner| by_aggregation(inner, version, cases).map(GroupMember::Group);
        let inner: Vec<GroupMember> = folder.subgroups().map(member).collect::<Result<_>>()?;
        if aggregation != "pass-fail" {
            group.members = inner;
        }
    } else {
        for member in &group.members {
            if let &GroupMember::Case {
                index,
                points: worth,
                ..
            } = member
            {
                cases[index].expectation.full_score = (worth > 0.0).then_some(worth);
            }
        }
    }
    if max_score == Some(0.0) {
        use_scores(cases, &indexes, CheckerScorePolicy::Ignored);
    } else if aggregation == "pass-fail" && version == KattisVersion::Current {
        use_scores(cases, &indexes, CheckerScorePolicy::Forbidden);
    }
    group.declared_max = max_score;
    group.needs = settings.words("require_pass")?;
    group.needs.extend(draft.words("require_pass")?);
    Ok(group)
}
