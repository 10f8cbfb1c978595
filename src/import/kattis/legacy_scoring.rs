//! Reads the scoring of Kattis's legacy format. Every folder is a group. A group is graded by the
//! default grader or by the package's own grader.

use super::data::{KattisGroupMember, KattisTestGroup};
use super::programs::{program_at, programs_in};
use crate::import::yaml::Yaml;
use crate::problem::{
    Group, GroupMember, PassRule, ProblemDraft, ProblemError, ProgramRole, Result,
    ScoreAggregation,
    VerdictRule::{FirstMember, WorstMember},
};

/// Whether the scores of cases come from the group settings or from the output validator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaseScoreOrigin {
    /// The problem is pass-fail, so cases have no scores.
    None,
    Settings,
    Validator,
}

fn has_custom_grader(folder: &KattisTestGroup) -> bool {
    folder.settings.text("grading").as_deref() == Some("custom")
        || folder.subgroups().any(has_custom_grader)
}

pub fn read(
    data: &KattisTestGroup,
    source: CaseScoreOrigin,
    problem: &mut ProblemDraft,
) -> Result<Group> {
    if has_custom_grader(data) {
        let folder = problem.root.join("graders");
        let programs = programs_in(&folder);
        let [program] = &programs[..] else {
            let count = programs.len();
            let what = format!("`grading: custom` needs one program here, and there are {count}");
            return Err(ProblemError::at(&folder, what));
        };
        let sources = program_at(program.clone()).list(ProgramRole::Jury);
        problem.spec.grader = Some(sources.map_err(|e| ProblemError(e.to_string()))?);
    }
    let mut graded = group(data, source, &mut problem.warnings)?;
    // A subgroup's score counts for its parent even if the subgroup fails. The root is different: a
    // rejected submission has no score.
    graded.scores_when_failed = false;
    if source == CaseScoreOrigin::None {
        graded.pass_score = Some(100.0);
    }
    Ok(graded)
}

/// Applies the default grader's flags. If two flags contradict each other, the later one wins.
fn apply_flags(group: &mut Group, flags: &[String], settings: &Yaml, warnings: &mut Vec<String>) {
    let all = |rule| (PassRule::All, rule);
    for flag in flags {
        match flag.as_str() {
            "sum" => group.aggregate = ScoreAggregation::Sum,
            "avg" => group.aggregate = ScoreAggregation::Average,
            "min" => group.aggregate = ScoreAggregation::Min,
            "max" => group.aggregate = ScoreAggregation::Max,
            "worst_error" | "no_errors" => (group.passes, group.verdict) = all(WorstMember),
            "first_error" => (group.passes, group.verdict) = all(FirstMember),
            "always_accept" => group.passes = PassRule::Always,
            "ignore_sample" | "accept_if_any_accepted" => {}
            _ => {
                let what = format!("the default grader has no flag `{flag}`, so it is ignored");
                let warning = settings.error(what).to_string();
                if !warnings.contains(&warning) {
                    warnings.push(warning);
                }
            }
        }
    }
    if flags.iter().any(|flag| flag == "accept_if_any_accepted") && group.passes == PassRule::All {
        group.passes = PassRule::Any;
    }
}

fn group(
    folder: &KattisTestGroup,
    source: CaseScoreOrigin,
    warnings: &mut Vec<String>,
) -> Result<Group> {
    let settings = &folder.settings;
    let is_root = folder.name.is_empty();
    let name = (!is_root && source != CaseScoreOrigin::None).then_some(folder.name.as_str());
    let mut graded = Group::new(name, ScoreAggregation::Sum, Vec::new());
    graded.verdict = WorstMember;
    graded.stops_at_failure = match settings.text("on_reject").as_deref() {
        None | Some("break") => true,
        Some("continue") => false,
        Some(_) => return Err(settings.error("`on_reject` must be break or continue")),
    };
    let flags = settings.words("grader_flags")?;
    match settings.text("grading").as_deref() {
        None | Some("default") => apply_flags(&mut graded, &flags, settings, warnings),
        Some("custom") => graded.grader = Some(flags.clone()),
        Some(_) => return Err(settings.error("`grading` must be default or custom")),
    }
    let ignores_sample = graded.grader.is_none() && flags.iter().any(|f| f == "ignore_sample");
    // A subgroup uses `range` only if a custom grader or the validator gives the scores, because
    // the settings then do not determine the maximum score.
    let is_unknown = graded.grader.is_some() || source == CaseScoreOrigin::Validator;
    let uses_range = is_root || is_unknown && folder.has_own_range;
    let range = settings.words("range")?;
    let top = range.get(1).and_then(|top| top.parse::<f64>().ok());
    graded.declared_max = top.filter(|top| top.is_finite() && uses_range);
    let worth = settings.number("accept_score")?.unwrap_or(1.0);
    let fail_score = settings.number("reject_score")?.unwrap_or(0.0);
    for entry in &folder.members {
        graded.members.push(match entry {
            &KattisGroupMember::Case(index) => GroupMember::Case {
                index,
                points: worth,
                fail_score,
            },
            KattisGroupMember::Group(inner) => GroupMember::Group(Group {
                // If the samples are the group's only member, they count even with `ignore_sample`.
                counts: !(ignores_sample && inner.name == "sample" && folder.members.len() > 1),
                ..group(inner, source, warnings)?
            }),
        });
    }
    Ok(graded)
}
