//! Decides which cases are samples, and arranges the others in the folders under `data/secret`.

use super::subtasks::{
    self, Subtask, SubtaskScoring, UNGROUPED, all_groups, cases_of, group_named,
};
use super::writer::{PackageWriter, TargetJudge, YamlMap, ordered_name, yaml_map, yaml_number};
use crate::problem::{Case, Group, ProblemSpec, round_score};
use crate::session::Result;
use std::collections::HashSet;

const WITHOUT_POINTS: &str = "--pass-fail exports the problem without points";

/// A folder under `data/`, or `data/` itself.
pub struct DataFolder {
    /// The path under `data/`.
    pub path: String,
    /// The indexes of the cases that lie directly in this folder. A case may be in several folders.
    pub cases: Vec<usize>,
    /// The keys that say how the folder is scored.
    pub scoring: YamlMap,
    /// What each case is worth, if a checker's partial credit counts here.
    pub partial_case_points: Option<f64>,
}

pub struct PackageDataFolders {
    pub samples: Vec<usize>,
    pub folders: Vec<DataFolder>,
}

impl DataFolder {
    fn new(path: impl Into<String>, cases: &[usize], scoring: YamlMap) -> Self {
        Self {
            path: path.into(),
            cases: cases.to_vec(),
            scoring,
            partial_case_points: None,
        }
    }

    /// Returns a folder of the legacy format, which is scored by `flags` and is worth `points`.
    fn graded(path: impl Into<String>, cases: &[usize], flags: &str, points: f64) -> Self {
        let mut scoring = yaml_map([
            ("grader_flags", flags.into()),
            (
                "on_reject",
                if cases.is_empty() {
                    "continue"
                } else {
                    "break"
                }
                .into(),
            ),
            ("range", format!("0 {points}").into()),
        ]);
        if !cases.is_empty() {
            scoring.insert("accept_score".into(), yaml_number(points));
        }
        Self::new(path, cases, scoring)
    }
}

/// Returns the open cases that are named as samples. If there are none, and the problem hides some
/// cases, returns all open ones.
fn samples(cases: &[Case]) -> Vec<usize> {
    let open = Vec::from_iter((0..cases.len()).filter(|&index| cases[index].is_open()));
    let is_named_so = |&index: &usize| {
        let name = cases[index].name.to_lowercase();
        let mut words = name.split(|c: char| !c.is_alphabetic());
        words.any(|word| ["sample", "example"].contains(&word.trim_end_matches('s')))
    };
    match Vec::from_iter(open.iter().copied().filter(is_named_so)) {
        named if named.is_empty() && open.len() < cases.len() => open,
        named => named,
    }
}

/// Returns those of `cases` that are not in `placed` yet, and adds them to it.
fn take_unplaced(
    cases: impl IntoIterator<Item = usize>,
    placed: &mut HashSet<usize>,
) -> Vec<usize> {
    cases
        .into_iter()
        .filter(|&index| placed.insert(index))
        .collect()
}

fn secret_path(index: usize, count: usize, group: &str) -> String {
    format!(
        "secret/{}",
        ordered_name(index, count, group.trim_start_matches("secret/"))
    )
}

/// Without points, each case is needed only once. It goes into the smallest group that holds it.
fn pass_fail_folders(
    root: Option<&Group>,
    case_count: usize,
    samples: &[usize],
) -> Vec<DataFolder> {
    let groups = root.into_iter().flat_map(all_groups);
    let named = groups.filter_map(|group| Some((group.name.as_deref()?, cases_of(group))));
    let mut groups = Vec::from_iter(named.chain([(UNGROUPED, Vec::from_iter(0..case_count))]));
    let mut by_size = Vec::from_iter(groups.iter_mut());
    by_size.sort_by_key(|(_, cases)| cases.len());
    let mut placed = HashSet::from_iter(samples.iter().copied());
    for (_, cases) in by_size {
        *cases = take_unplaced(cases.iter().copied(), &mut placed);
    }
    groups.retain(|(_, cases)| !cases.is_empty());
    let folder = |(index, (name, cases)): (usize, &(&str, Vec<usize>))| {
        DataFolder::new(
            secret_path(index, groups.len(), name),
            cases,
            YamlMap::new(),
        )
    };
    match &groups[..] {
        // The formats require a secret case.
        [] => vec![DataFolder::new("secret", samples, YamlMap::new())],
        [(_, cases)] => vec![DataFolder::new("secret", cases, YamlMap::new())],
        _ => groups.iter().enumerate().map(folder).collect(),
    }
}

fn may_give_partial_credit(spec: &ProblemSpec) -> bool {
    !spec.checkers.is_empty() || spec.interactor.is_some()
}

/// Returns the subtasks, with one worth nothing for the cases that are judged nowhere else.
fn subtasks_of(writer: &PackageWriter, root: &Group, samples: &[usize]) -> Result<Vec<Subtask>> {
    let spec = &writer.problem.spec;
    let subtasks = subtasks::of(root, may_give_partial_credit(spec));
    let mut subtasks = subtasks.map_err(|why| writer.refuse(format!("{why}; {WITHOUT_POINTS}")))?;
    if subtasks.iter().all(|subtask| subtask.points == 0.0) {
        return Err(writer.refuse(format!("it has no maximum score; {WITHOUT_POINTS}")));
    }
    subtasks.push(Subtask {
        group: UNGROUPED.into(),
        cases: Vec::from_iter(0..spec.cases.len()),
        points: 0.0,
        scoring: SubtaskScoring::AllOrNothing,
        needs: Vec::new(),
    });
    let scored = subtasks.iter().filter(|subtask| subtask.points > 0.0);
    let mut placed = HashSet::from_iter(scored.flat_map(|it| &it.cases).chain(samples).copied());
    for subtask in subtasks.iter_mut().filter(|subtask| subtask.points == 0.0) {
        subtask.cases = take_unplaced(subtask.cases.iter().copied(), &mut placed);
    }
    subtasks.retain(|subtask| !subtask.cases.is_empty());
    Ok(subtasks)
}

/// In the 2025-09 format, only an all-or-nothing group can be required. So the cases of a needed
/// group that are in no such subtask are added once more, as a subtask that is worth nothing.
fn with_requirable_parts(subtasks: Vec<Subtask>, root: &Group) -> Vec<Subtask> {
    let mut all = Vec::<Subtask>::new();
    for subtask in subtasks {
        for name in &subtask.needs {
            let parts = all.iter().filter(|it| is_requirable_part(it, name));
            let mut covered = HashSet::from_iter(parts.flat_map(|it| &it.cases).copied());
            let cases = group_named(root, name).map(cases_of).unwrap_or_default();
            let cases = take_unplaced(cases, &mut covered);
            let mut parts = all.iter_mut().filter(|it| is_requirable_part(it, name));
            match parts.find(|part| part.points == 0.0) {
                Some(unscored) => unscored.cases.extend(cases),
                None if cases.is_empty() => {}
                None => all.push(Subtask {
                    group: name.clone(),
                    cases,
                    points: 0.0,
                    scoring: SubtaskScoring::AllOrNothing,
                    needs: Vec::new(),
                }),
            }
        }
        all.push(subtask);
    }
    all
}

fn is_requirable_part(subtask: &Subtask, group: &str) -> bool {
    subtask.group == group && subtask.scoring == SubtaskScoring::AllOrNothing
}

fn total_points(subtasks: &[Subtask]) -> f64 {
    round_score(subtasks.iter().map(|subtask| subtask.points).sum())
}

fn kattis_folders(writer: &PackageWriter, subtasks: &[Subtask]) -> Result<Vec<DataFolder>> {
    let path = |index: usize| secret_path(index, subtasks.len(), &subtasks[index].group);
    let total = yaml_map([("max_score", yaml_number(total_points(subtasks)))]);
    let mut folders = vec![DataFolder::new("secret", &[], total)];
    for (index, subtask) in subtasks.iter().enumerate() {
        let Subtask {
            group,
            cases,
            points,
            ..
        } = subtask;
        if points.fract() != 0.0 {
            return Err(writer.refuse(format!(
                "its format needs whole points, and cases of the group `{group}` are worth {points} together; {WITHOUT_POINTS}"
            )));
        }
        let (aggregation, partial_case_points) = match subtask.scoring {
            SubtaskScoring::AllOrNothing => ("pass-fail", None),
            SubtaskScoring::EachCase => ("sum", Some(points / cases.len() as f64)),
            SubtaskScoring::WorstCase => ("min", Some(*points)),
        };
        let mut scoring = yaml_map([
            ("max_score", yaml_number(*points)),
            ("score_aggregation", aggregation.into()),
        ]);
        let is_required = |&earlier: &usize| {
            (subtask.needs.iter()).any(|name| is_requirable_part(&subtasks[earlier], name))
        };
        let required = Vec::from_iter((0..index).filter(is_required).map(path));
        if !required.is_empty() {
            scoring.insert("require_pass".into(), required.into());
        }
        folders.push(DataFolder {
            partial_case_points,
            ..DataFolder::new(path(index), cases, scoring)
        });
    }
    Ok(folders)
}

/// DOMjudge gives a folder of cases all of its points or none, and has no `needs`. So a case that
/// earns its own share gets its own folder, and a subtask scores the minimum of its own cases and of
/// a copy of each group that it needs.
fn domjudge_folders(subtasks: &[Subtask], root: &Group) -> Vec<DataFolder> {
    let total = total_points(subtasks);
    let mut folders = vec![
        DataFolder::graded("", &[], "sum ignore_sample", total),
        DataFolder::graded("secret", &[], "sum accept_if_any_accepted", total),
    ];
    for (index, subtask) in subtasks.iter().enumerate() {
        let Subtask {
            cases,
            points,
            needs,
            ..
        } = subtask;
        let mut path = secret_path(index, subtasks.len(), &subtask.group);
        if !needs.is_empty() {
            folders.push(DataFolder::graded(&path, &[], "min", *points));
            for (index, name) in needs.iter().enumerate() {
                let inner = ordered_name(index, needs.len(), name);
                let cases = group_named(root, name).map(cases_of).unwrap_or_default();
                folders.push(DataFolder::graded(
                    format!("{path}/needs-{inner}"),
                    &cases,
                    "min",
                    *points,
                ));
            }
            path += "/own";
        }
        if subtask.scoring != SubtaskScoring::EachCase || cases.len() == 1 {
            folders.push(DataFolder::graded(path, cases, "min", *points));
            continue;
        }
        folders.push(DataFolder::graded(
            &path,
            &[],
            "avg accept_if_any_accepted",
            *points,
        ));
        for (index, &case) in cases.iter().enumerate() {
            let path = format!("{path}/{}", ordered_name(index, cases.len(), ""));
            folders.push(DataFolder::graded(path, &[case], "min", *points));
        }
    }
    folders
}

impl PackageDataFolders {
    pub fn of(writer: &mut PackageWriter) -> Result<Self> {
        let spec = &writer.problem.spec;
        let samples = samples(&spec.cases);
        if samples.is_empty() {
            writer.warn("the package has no sample; give an open case a name such as sample/1");
        }
        let mut sample_folder = DataFolder::new("sample", &samples, YamlMap::new());
        let mut folders = match (&spec.scoring, writer.is_scoring, writer.judge) {
            (root, false, _) => pass_fail_folders(root.as_ref(), spec.cases.len(), &samples),
            (None, true, _) => {
                return Err(writer.refuse(format!(
                    "minejudge cannot read its scoring; {WITHOUT_POINTS}"
                )));
            }
            (Some(root), true, TargetJudge::Kattis) => {
                let subtasks = subtasks_of(writer, root, &samples)?;
                kattis_folders(writer, &with_requirable_parts(subtasks, root))?
            }
            (Some(root), true, TargetJudge::Domjudge) => {
                let subtasks = subtasks_of(writer, root, &samples)?;
                if may_give_partial_credit(spec)
                    && subtasks
                        .iter()
                        .any(|it| it.scoring != SubtaskScoring::AllOrNothing)
                {
                    writer.warn("if the checker gives a case partial credit, the case earns nothing in the package");
                }
                sample_folder = DataFolder::graded("sample", &samples, "min", 0.0);
                domjudge_folders(&subtasks, root)
            }
        };
        folders.extend((!samples.is_empty()).then_some(sample_folder));
        Ok(Self { samples, folders })
    }
}
