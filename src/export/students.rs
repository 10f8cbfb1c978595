//! Builds a handout with which students can check their own work. It holds the cases that students
//! may see, and only the files that those cases need.

use super::destination::ExportDestination;
use super::stage::ExportContents;
use crate::engine::{SettledProblem, Submission, Task};
use crate::files::{Blob, NamedBlob, real_path};
use crate::import::ProblemOverrides;
use crate::model::{Verdict, join_list, pluralize};
use crate::problem::{Case, CaseSelection, JuryProgram, Problem, ProblemSpec, RequiredTestData};
use crate::problem_writer::write as write_native;
use crate::program::resolve::used_companions;
use crate::session::{Error, ProblemSelection, Result, Session};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// The files that students must not get. It maps each file's canonical path to a description of the
/// file.
struct SecretFiles(HashMap<PathBuf, &'static str>);

impl SecretFiles {
    fn of(problem: &Problem, open: &ProblemSpec) -> Self {
        let tools = &problem.tools;
        let mut secrets = HashMap::new();
        for blob in problem.spec.cases.iter().flat_map(Case::blobs) {
            secrets.insert(real_path(blob.path()), "part of a case that is not open");
        }
        for blob in open.cases.iter().flat_map(Case::blobs) {
            secrets.remove(&real_path(blob.path()));
        }
        let programs = [
            (&tools.reference, "the reference"),
            (&tools.generator, "the generator"),
        ];
        for (tool, what) in programs {
            secrets.extend(
                tool.iter()
                    .filter_map(JuryProgram::path)
                    .map(|path| (real_path(path), what)),
            );
        }
        for example in &tools.examples {
            secrets.insert(real_path(&example.program.path), "an example submission");
        }
        secrets.insert(
            real_path(&problem.root.join("submissions")),
            "an example submission",
        );
        secrets.insert(
            real_path(&problem.root.join("problem.toml")),
            "the whole problem's manifest",
        );
        Self(secrets)
    }

    fn about(&self, path: &Path) -> Option<&'static str> {
        real_path(path)
            .ancestors()
            .find_map(|path| self.0.get(path).copied())
    }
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
    let secrets = SecretFiles::of(problem, &spec);
    let is_secret = |path: &Path| secrets.about(path).is_some();
    let written = write_native(problem, &spec, settled.limits(), &is_secret).map_err(refuse)?;
    for NamedBlob { name, blob } in &written.files {
        if let Some(what) = secrets.about(blob.path()) {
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
        .collect();
    if count == all {
        warnings.push(
            "no case is hidden, so students get all of them; `hidden = true` keeps a group back"
                .into(),
        );
    }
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
