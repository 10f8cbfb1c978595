//! Builds a handout with which students can check their own work. It holds the cases that students
//! may see, and only the files that those cases need.

use super::destination::ExportDestination;
use super::hidden_tests::find_hidden_test;
use super::stage::ExportContents;
use crate::engine::{SettledProblem, Submission, Task};
use crate::files::{Blob, NamedBlob, real_path};
use crate::import::ProblemOverrides;
use crate::model::{Verdict, Visibility, join_list, pluralize};
use crate::problem::{Case, CaseSelection, Problem, ProblemSpec, RequiredTestData, SecretFiles};
use crate::problem_writer::write as write_native;
use crate::program::resolve::used_companions;
use crate::session::{Error, ProblemSelection, Result, Session};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// Returns the canonical paths of the files that only the cases outside `open` use.
fn withheld_case_files(problem: &Problem, open: &ProblemSpec) -> HashSet<PathBuf> {
    let files = |spec: &ProblemSpec| -> HashSet<PathBuf> {
        let blobs = spec.cases.iter().flat_map(Case::blobs);
        blobs.map(|blob| real_path(blob.path())).collect()
    };
    &files(&problem.spec) - &files(open)
}

/// Whether the case mentions `file` by name, in its arguments or in a short input.
fn names(case: &Case, file: &NamedBlob) -> bool {
    const MAX_SEARCHED_BYTES: u64 = 4096;
    let given = &case.invocation;
    let input = (given.input.size() <= MAX_SEARCHED_BYTES)
        .then(|| given.input.open().and_then(std::io::read_to_string));
    let input = input.and_then(Result::ok);
    let is_break = |c: char| !c.is_alphanumeric() && !"._-/".contains(c);
    let mut texts = given.args.iter().chain(&given.shell).chain(&input);
    texts.any(|text| {
        text.match_indices(&file.name).any(|(at, name)| {
            let (before, after) = (text[..at].trim_end_matches("./"), &text[at + name.len()..]);
            before.chars().next_back().is_none_or(is_break)
                && after.chars().next().is_none_or(is_break)
        })
    })
}

/// Returns a copy of the problem for students. The copy has only the selected cases that students
/// may see, and only the support files that its checkers use. Also returns the names of the data
/// files that were left out because only hidden cases mention them.
fn open_part(problem: &Problem) -> (ProblemSpec, BTreeSet<String>) {
    let mut spec = ProblemSpec::clone(&problem.spec);
    spec.cases = problem
        .selected_cases()
        .filter(|case| case.is_open())
        .cloned()
        .collect();
    if let Some(suite) = &mut spec.suite {
        suite.build_secrecy = Visibility::Visible;
    }
    for checker in spec.checkers.iter_mut().chain(&mut spec.interactor) {
        checker.sources.support_files = used_companions(&checker.sources);
    }
    let named_by = |is_open: bool| -> BTreeSet<PathBuf> {
        let cases = problem
            .spec
            .cases
            .iter()
            .filter(|case| case.is_open() == is_open);
        let files = cases.flat_map(|case| {
            case.invocation
                .files
                .iter()
                .filter(|file| names(case, file))
        });
        files.map(|file| file.blob.path().to_owned()).collect()
    };
    let (theirs, mut left_out) = (&named_by(false) - &named_by(true), BTreeSet::new());
    for case in &mut spec.cases {
        let files =
            (case.invocation.files).extract_if(.., |file| theirs.contains(file.blob.path()));
        left_out.extend(files.map(|file| file.name));
    }
    (spec, left_out)
}

fn add_problem(
    export: &mut ExportContents,
    folder: &Path,
    problem: &Problem,
    settled: &SettledProblem,
) -> Result<ProblemSpec> {
    let name = &problem.spec.name;
    let refuse = |why: String| Error::Usage(format!("cannot export {name} for students: {why}"));
    let (spec, left_out) = open_part(problem);
    let (secrets, withheld) = (
        SecretFiles::of(problem),
        withheld_case_files(problem, &spec),
    );
    let is_withheld = |path: &Path| withheld.contains(&real_path(path));
    let is_secret = |path: &Path| secrets.contains(path) || is_withheld(path);
    let written = write_native(problem, &spec, settled.limits(), &is_secret).map_err(refuse)?;
    if let Some((file, case)) = find_hidden_test(&problem.spec, &written.files) {
        return Err(refuse(format!(
            "its open cases need {}, which also holds the test of the hidden case `{}`; move that test to a file that only hidden cases get",
            file.blob.display_path(),
            case.name
        )));
    }
    for NamedBlob { name, blob } in &written.files {
        let path = blob.path();
        let of_case = || is_withheld(path).then_some("part of a case that is not open");
        if let Some(what) = secrets.withheld_program(path).or_else(of_case) {
            return Err(refuse(format!(
                "its open cases need {}, which is {what}",
                blob.display_path()
            )));
        }
        export.add(&folder.join(name), blob)?;
    }
    let (count, all) = (spec.cases.len(), problem.spec.cases.len());
    export
        .summary
        .push(format!("{name}: {count} of {}", pluralize(all, "case")));
    let mut warnings: Vec<String> = written
        .relaxed_rules
        .iter()
        .map(|what| format!("in the export, {what}"))
        .chain(written.warnings)
        .collect();
    if count == all {
        warnings.push(
            "no case is hidden, so students get all of them; `hidden = true` keeps a group back"
                .into(),
        );
    }

    warnings.extend(problem.spec.suite.iter().flat_map(|suite| {
        suite.mixed_files.iter().map(|file| {
            format!("{file} is left out with its open tests, since it also holds hidden ones")
        })
    }));
    if !left_out.is_empty() {
        warnings.push(format!(
            "left out, since only hidden cases name it: {}",
            join_list(left_out)
        ));
    }
    export
        .warnings
        .extend(warnings.iter().map(|warning| format!("{name}: {warning}")));
    Ok(spec)
}

/// Runs the problem's reference on the exported problem. Returns a warning if it is not accepted.
fn try_reference(
    session: &Session,
    problem: &Problem,
    exported: &mut [Problem],
) -> Result<Option<String>> {
    let Some(reference) = &problem.tools.reference else {
        return Ok(None);
    };
    let settled = session.settle(exported, Some(&problem.root))?.remove(0);
    let spec = &exported[0].spec;
    let submission = Submission::of_reference(reference)?;
    let task = Task::new(settled, CaseSelection::all(spec), submission);
    let result = session
        .judge(vec![task])
        .remove(0)
        .into_report("reference", spec);
    let smallest = result.failed_cases().min_by_key(|case| case.case_bytes());
    let failure = smallest.map(|case| format!("on {}, {}", case.name, case.message));
    Ok((result.verdict != Verdict::Accepted).then(|| {
        let (name, why) = (&problem.spec.name, failure.unwrap_or(result.message));
        format!(
            "{name}: the reference gets {} on the export: {why}",
            result.verdict
        )
    }))
}

pub fn for_students(
    session: &Session,
    target: &ProblemSelection,
    to: &ExportDestination,
) -> Result<ExportContents> {
    let mut problems = session.load(target, RequiredTestData::Cases)?;
    to.require_free(&problems)?;
    let settled = session.settle(&mut problems, None)?;
    let mut export = ExportContents::new(session)?;
    for (problem, settled) in problems.iter().zip(&settled) {
        super::copy::require_answers(problem, |case| case.is_open())?;
        let folder = match problems.len() {
            1 => PathBuf::new(),
            _ => problem
                .spec
                .name
                .replace('/', "-")
                .trim_start_matches('.')
                .into(),
        };
        let spec = add_problem(&mut export, &folder, problem, settled)?;
        let mut exported = export.read_back(session, &[folder], &ProblemOverrides::default())?;
        let contents = |spec: &ProblemSpec| -> BTreeSet<_> {
            let content = |case: &Case| {
                case.blobs()
                    .filter_map(Blob::digest)
                    .map(|digest| digest.to_string())
                    .collect::<BTreeSet<_>>()
            };
            spec.cases
                .iter()
                .map(|case| (case.name.clone(), content(case)))
                .collect()
        };
        if let Some((case, _)) = contents(&spec)
            .symmetric_difference(&contents(&exported[0].spec))
            .next()
        {
            return Err(Error::Usage(format!(
                "cannot export {} for students: the case `{case}` would be read as another; rename it",
                problem.spec.name
            )));
        }
        export
            .warnings
            .extend(try_reference(session, problem, &mut exported)?);
    }
    Ok(export)
}
