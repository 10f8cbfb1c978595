//! A CMS task's cases, limits and programs.

use super::scoring;
use crate::compare::{CompareMode, Dialect};
use crate::import::file_name;
use crate::import::yaml::Yaml;
use crate::problem::{
    Case, Checker, JuryProgram, PackageFormat, ProblemDraft, ProblemError, ProgramPath, Protocol,
    Result, SubmissionRules, walk,
};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Those that are read, and those that no result depends on.
const KEYS: &str = "name nome_breve title nome time_limit timeout memory_limit memlimit infile
    outfile n_input public_testcases risultati total_value score_type score_type_parameters
    output_only version primary_language score_mode score_precision feedback_level token_mode
    token_initial token_total token_max token_max_number token_min_interval token_gen_initial
    token_gen_number token_gen_interval token_gen_time token_gen_max max_submission_number
    max_user_test_number min_submission_interval min_user_test_interval";
const MAX_CASES: f64 = 100_000.0;

pub fn import(root: &Path) -> Result<ProblemDraft> {
    let mut problem = ProblemDraft::imported(root);
    let path = root.join(PackageFormat::Cms.manifest());
    let manifest = Yaml::read(&path, &SubmissionRules::default())?;
    manifest.warn_of_unknown(KEYS, &mut problem.warnings);
    let name = manifest.text("name").or(manifest.text("nome_breve"));
    problem.aliases.extend(name);
    let limits = &mut problem.limits.all;
    limits.time = (manifest.quantity("time_limit", "s")?).or(manifest.quantity("timeout", "s")?);
    limits.memory =
        (manifest.quantity("memory_limit", "MiB")?).or(manifest.quantity("memlimit", "MiB")?);
    problem.spec.io.input = stream_file(&manifest, "infile", "input.txt", &mut problem)?;
    problem.spec.io.output = stream_file(&manifest, "outfile", "output.txt", &mut problem)?;
    read_programs(&mut problem)?;
    if manifest.text("output_only").as_deref() == Some("true") {
        let what = "`output_only` is ignored: programs are judged, and not their outputs alone";
        problem.warnings.push(manifest.error(what).to_string());
    }
    let plan = scoring::read_plan(root)?;
    read_cases(&manifest, plan.cases, &mut problem)?;
    scoring::read(&manifest, plan.subtasks, &mut problem)?;
    Ok(problem)
}

/// An empty name stands for the standard stream.
fn stream_file(
    manifest: &Yaml,
    key: &str,
    usual: &str,
    problem: &mut ProblemDraft,
) -> Result<Option<String>> {
    let name = manifest.text(key).unwrap_or_else(|| {
        let what = format!("without `{key}: \"\"`, programs must use the file {usual}, as in CMS");
        problem.warnings.push(manifest.error(what).to_string());
        usual.to_owned()
    });
    let name = Some(name).filter(|name| !name.is_empty());
    let checked = name.map(|name| file_name(&name)).transpose();
    checked.map_err(|what| manifest.error(what))
}

/// A source comes before an executable, which may have been built for another machine.
fn find_program(problem: &ProblemDraft, places: &[&str]) -> Option<PathBuf> {
    let is_source = |path: &Path| problem.spec.languages.of_file(path).is_some();
    places.iter().find_map(|place| {
        let plain = problem.root.join(place);
        let mut entries = walk::entries(plain.parent()?).into_iter();
        let source = entries.find(|path| path.with_extension("") == plain && is_source(path));
        source.or(Some(plain).filter(|path| path.is_file()))
    })
}

fn read_programs(problem: &mut ProblemDraft) -> Result<()> {
    if let Some(path) = find_program(problem, &["check/checker", "cor/correttore"]) {
        let checker = Checker::new(&ProgramPath::with_neighbours(path), Protocol::Cms);
        problem.spec.checkers.push(checker.map_err(ProblemError)?);
    } else {
        for folder in ["check", "cor"] {
            if !walk::entries(&problem.root.join(folder)).is_empty() {
                problem.ignore(
                    folder,
                    "it has no checker that is named as CMS names one, so outputs are compared",
                );
            }
        }
    }
    for (place, why) in [
        ("check/manager", "communication tasks are not supported"),
        ("cor/manager", "communication tasks are not supported"),
        ("sol/stub", "it is not compiled into solutions"),
        ("sol/grader", "it is not compiled into solutions"),
    ] {
        if let Some(path) = find_program(problem, &[place]) {
            let name = Path::new(place).with_file_name(path.file_name().unwrap_or_default());
            problem.ignore(name, why);
        }
    }
    let solution = find_program(problem, &["sol/solution", "sol/soluzione"]);
    problem.tools.reference = solution.map(|path| JuryProgram::Program(ProgramPath::at(path)));
    Ok(())
}

fn read_cases(manifest: &Yaml, planned: usize, problem: &mut ProblemDraft) -> Result<()> {
    let root = problem.root.clone();
    let file = |kind: &str, number: usize| root.join(format!("{kind}/{kind}{number}.txt"));
    let present = (0..).take_while(|&n| file("input", n).exists()).count();
    if present == 0 {
        let what =
            "the tests are not generated; make input/ and output/ with cmsMake or task-maker";
        return Err(manifest.error(what));
    }
    let count = match manifest.number("n_input")? {
        _ if planned > 0 => planned,
        None => present,
        Some(count) if (1.0..=MAX_CASES).contains(&count) => count as usize,
        Some(_) => return Err(manifest.error(format!("`n_input` must be from 1 to {MAX_CASES}"))),
    };
    if present > count {
        let why = format!("the task has only {count} cases, so it and later inputs are not judged");
        problem.ignore(format!("input/input{count}.txt"), &why);
    }
    let public = [
        manifest.words("public_testcases")?,
        manifest.words("risultati")?,
    ];
    let public = public.concat().join(",");
    let public: HashSet<&str> = public.split(',').collect();
    for number in 0..count {
        let name = format!("input/input{number}");
        let mut case = Case::new(name, file("input", number), file("output", number));
        case.hidden = !public.contains("all") && !public.contains(number.to_string().as_str());
        case.expectation.rules.mode = CompareMode::Tokens;
        case.expectation.rules.dialect = Dialect::Bytes;
        problem.spec.cases.push(case);
    }
    Ok(())
}
