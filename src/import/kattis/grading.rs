//! The legacy format's scoring: every folder is a group, graded by the default grader or the package's.

use super::data::{Child, Folder};
use super::programs::{program_at, programs_in};
use crate::import::yaml::Yaml;
use crate::problem::{
    Aggregate, Group, GroupMember, PassRule, ProblemDraft, ProblemError, ProgramRole, Result,
    VerdictRule,
};

/// Where the scores of cases come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Points {
    /// A pass-fail problem.
    None,
    FromSettings,
    FromValidator,
}

fn has_custom_grader(folder: &Folder) -> bool {
    folder.settings.text("grading").as_deref() == Some("custom")
        || folder.folders().any(has_custom_grader)
}

pub fn read(data: &Folder, points: Points, problem: &mut ProblemDraft) -> Result<Group> {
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
    let mut graded = group(data, points, &mut problem.warnings)?;
    // Groups hand their scores up whatever their verdicts, but a rejected submission has none.
    graded.scores_when_failed = false;
    if points == Points::None {
        graded.worth_when_passed = Some(100.0);
    }
    Ok(graded)
}

/// Of two flags that contradict each other the later counts.
fn apply_flags(group: &mut Group, flags: &[String], settings: &Yaml, warnings: &mut Vec<String>) {
    let all = |rule| (PassRule::All, rule);
    for flag in flags {
        match flag.as_str() {
            "sum" => group.aggregate = Aggregate::Sum,
            "avg" => group.aggregate = Aggregate::Average,
            "min" => group.aggregate = Aggregate::Min,
            "max" => group.aggregate = Aggregate::Max,
            "worst_error" | "no_errors" => {
                (group.passes, group.verdict) = all(VerdictRule::WorstMember);
            }
            "first_error" => (group.passes, group.verdict) = all(VerdictRule::FirstMember),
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

fn group(folder: &Folder, points: Points, warnings: &mut Vec<String>) -> Result<Group> {
    let settings = &folder.settings;
    let is_root = folder.name.is_empty();
    let name = (!is_root && points != Points::None).then_some(folder.name.as_str());
    let mut graded = Group::new(name, Aggregate::Sum, Vec::new());
    graded.verdict = VerdictRule::WorstMember;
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
    // The range counts only where the settings do not tell how much the group is worth.
    let is_open = graded.grader.is_some() || points == Points::FromValidator;
    let range = settings.words("range")?;
    let top = range.get(1).and_then(|top| top.parse::<f64>().ok());
    graded.ceiling =
        top.filter(|top| top.is_finite() && (is_root || is_open && folder.has_own_range));
    let worth = settings.number("accept_score")?.unwrap_or(1.0);
    let consolation = settings.number("reject_score")?.unwrap_or(0.0);
    for entry in &folder.members {
        graded.members.push(match entry {
            &Child::Case(index) => GroupMember::Case {
                index,
                worth,
                consolation,
            },
            Child::Folder(inner) => GroupMember::Group(Group {
                // Where there are only samples, they are all that there is to go by.
                counts: !(ignores_sample && inner.name == "sample" && folder.members.len() > 1),
                ..group(inner, points, warnings)?
            }),
        });
    }
    Ok(graded)
}
