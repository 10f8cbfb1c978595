//! The two ways in which Kattis packages add up scores.

use super::data::{Child, Folder};
use super::version::Version;
use super::yaml::Yaml;
use crate::problem::{Aggregate, Case, Draft, Group, Member, Passes, Result};

pub fn read(
    data: &Folder,
    manifest: &Yaml,
    scored: bool,
    version: Version,
    problem: &mut Draft,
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
    let unsupported = if problem.root.join("static_validator").exists() {
        Some("static validators")
    } else {
        has_custom_grader(data).then_some("custom graders")
    };
    if let Some(what) = unsupported {
        problem.warnings.push(format!(
            "{what} are not supported, so cases get verdicts but no score"
        ));
        return Ok(());
    }
    let is_legacy = !data.mentions("max_score score_aggregation require_pass scoring")
        && (version == Version::Legacy || data.has_legacy_grading());
    problem.spec.scoring = Some(match (scored, is_legacy) {
        (false, _) => Group::all_or_nothing(None, &data.all_cases(), 100.0),
        (true, true) => by_default_grader(data)?,
        (true, false) => {
            let parts = data.folders().map(|folder| match folder.name.as_str() {
                "secret" => by_aggregation(folder, &mut problem.spec.cases),
                name => Ok(Group::all_or_nothing(Some(name), &folder.all_cases(), 0.0)),
            });
            Group::new(
                None,
                Aggregate::Sum,
                parts
                    .map(|part| part.map(Member::Group))
                    .collect::<Result<_>>()?,
            )
        }
    });
    Ok(())
}

fn has_custom_grader(folder: &Folder) -> bool {
    folder.settings.text("grading").as_deref() == Some("custom")
        || folder.folders().any(has_custom_grader)
}

/// The legacy format: every folder is a group, graded by its `grader_flags`.
fn by_default_grader(folder: &Folder) -> Result<Group> {
    let settings = &folder.settings;
    let name = Some(folder.name.as_str()).filter(|name| !name.is_empty());
    let mut group = Group::new(name, Aggregate::Sum, Vec::new());
    group.passes = Passes::All;
    let flags = settings.words("grader_flags")?;
    let has = |name: &str| flags.iter().any(|flag| flag == name);
    for flag in &flags {
        match flag.as_str() {
            "sum" => group.aggregate = Aggregate::Sum,
            "avg" => group.aggregate = Aggregate::Average,
            "min" => group.aggregate = Aggregate::Min,
            "max" => group.aggregate = Aggregate::Max,
            "worst_error" | "first_error" => group.passes = Passes::All,
            "always_accept" => group.passes = Passes::Always,
            "ignore_sample" | "accept_if_any_accepted" => {}
            _ => return Err(settings.error(format!("the default grader has no flag `{flag}`"))),
        }
    }
    if has("accept_if_any_accepted") && group.passes == Passes::All {
        group.passes = Passes::Any;
    }
    group.stops_at_failure = settings.text("on_reject").as_deref() != Some("continue");
    // A range that is only inherited says nothing about how much this group is worth.
    let top = settings
        .words("range")?
        .get(1)
        .and_then(|top| top.parse::<f64>().ok());
    group.ceiling = top.filter(|top| top.is_finite() && folder.name.is_empty());
    let worth = settings.number("accept_score")?.unwrap_or(1.0);
    let consolation = settings.number("reject_score")?.unwrap_or(0.0);
    for entry in &folder.members {
        group.members.push(match entry {
            &Child::Case(index) => Member::Case {
                index,
                worth,
                consolation,
            },
            Child::Folder(inner) => Member::Group(Group {
                counts: !(inner.name == "sample" && has("ignore_sample")),
                ..by_default_grader(inner)?
            }),
        });
    }
    Ok(group)
}

/// The 2025-09 format, and the `scoring` map of its drafts.
fn by_aggregation(folder: &Folder, cases: &mut [Case]) -> Result<Group> {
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
            .map(|inner| by_aggregation(inner, cases).map(Member::Group));
        let inner: Vec<Member> = inner.collect::<Result<_>>()?;
        if aggregation != "pass-fail" {
            group.members = inner;
        }
    } else {
        for member in &group.members {
            if let &Member::Case { index, worth, .. } = member {
                cases[index].expectation.full_score = (worth > 0.0).then_some(worth);
            }
        }
    }
    group.ceiling = most;
    group.needs = [
        settings.words("require_pass")?,
        draft.words("require_pass")?,
    ]
    .concat();
    Ok(group)
}
