//! Reads a CMS task's cases, limits and programs.

use super::scoring;
use crate::compare::{CompareMode, TextOrBytes};
use crate::import::values::{check_file_name, with_neighbours};
use crate::import::yaml::Yaml;
use crate::import::{examples, walk};
use crate::problem::{
    Case, Checker, CheckerProtocol, JuryProgram, PackageFormat, ProblemDraft, ProblemError,
    ProgramPath, Result,
};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The known keys of `task.yaml`. Each one is either read, or has no effect on results. Any other
/// key gives a warning.
const KEYS: &str = "name nome_breve title nome time_limit timeout memory_limit memlimit infile
    outfile n_input public_testcases risultati total_value score_type score_type_parameters
    output_only version primary_language score_mode score_precision feedback_level token_mode
    token_initial token_total token_max token_max_number token_min_interval token_gen_initial
    token_gen_number token_gen_interval token_gen_time token_gen_max max_submission_number
    max_user_test_number min_submission_interval min_user_test_interval";
const MAX_CASES: f64 = 100_000.0;

pub fn import(root: &Path) -> Result<ProblemDraft> {
    let mut problem = ProblemDraft::imported(root);
    let manifest = Yaml::read(&root.join(PackageFormat::Cms.manifest()))?;
    manifest.warn_of_unknown(KEYS, &mut problem.warnings);
    let name = manifest.text("name").or(manifest.text("nome_breve"));
    problem.aliases.extend(name);
    problem.title = manifest.text("title").or(manifest.text("nome"));
    let limits = &mut problem.limits.all;
    limits.time = (manifest.quantity("time_limit", "s")?).or(manifest.quantity("timeout", "s")?);
    limits.memory =
        (manifest.quantity("memory_limit", "MiB")?).or(manifest.quantity("memlimit", "MiB")?);
    problem.spec.io.input = stream_file(&manifest, "infile", "input.txt", &mut problem)?;
    problem.spec.io.output = stream_file(&manifest, "outfile", "output.txt", &mut problem)?;
    read_programs(&mut problem)?;
    examples::read(&mut problem);
    if manifest.text("output_only").as_deref() == Some("true") {
        let what = "`output_only` is ignored: programs are judged, and not their outputs alone";
        problem.warn(manifest.error(what));
    }
    let listed = match scoring::is_set_by_manifest(&manifest) {
        true => scoring::CmsGenFile::default(),
        false => scoring::read_gen_file(root)?,
    };
    read_cases(&manifest, listed.cases, &mut problem)?;
    scoring::read(&manifest, listed.subtasks, &mut problem)?;
    Ok(problem)
}

/// Returns the file that `infile` or `outfile` names. An empty name means standard input or
/// standard output, and gives `None`.
fn stream_file(
    manifest: &Yaml,
    key: &str,
    default: &str,
    problem: &mut ProblemDraft,
) -> Result<Option<String>> {
    let name = manifest.text(key).unwrap_or_else(|| {
        let what =
            format!("without `{key}: \"\"`, programs must use the file {default}, as in CMS");
        problem.warn(manifest.error(what));
        default.to_owned()
    });
    let checked = (!name.is_empty())
        .then(|| check_file_name(&name))
        .transpose();
    checked.map_err(|what| manifest.error(what))
}

/// Tries `paths` in order, and returns the first program that exists. A source file is preferred,
/// because an executable may have been compiled for another machine.
fn find_program(problem: &ProblemDraft, paths: &[&str]) -> Option<PathBuf> {
    let is_source = |path: &Path| problem.spec.languages.of_file(path).is_some();
    paths.iter().find_map(|path| {
        let plain = problem.root.join(path);
        let mut entries = walk::entries(plain.parent()?).into_iter();
        let source = entries.find(|path| path.with_extension("") == plain && is_source(path));
        source.or(Some(plain).filter(|path| path.is_file()))
    })
}

fn read_programs(problem: &mut ProblemDraft) -> Result<()> {
    if let Some(path) = find_program(problem, &["check/checker", "cor/correttore"]) {
        let checker = Checker::new(&with_neighbours(path), CheckerProtocol::Cms);
        problem.spec.checkers.push(checker.map_err(ProblemError)?);
    } else {
        let why = "it has no checker that is named as CMS names one, so outputs are compared";
        for folder in ["check", "cor"] {
            if !walk::entries(&problem.root.join(folder)).is_empty() {
                problem.ignore(folder, why);
            }
        }
    }
    for (unused, why) in [
        ("check/manager", "communication tasks are not supported"),
        ("cor/manager", "communication tasks are not supported"),
        ("sol/stub", "it is not compiled into solutions"),
        ("sol/grader", "it is not compiled into solutions"),
    ] {
        if let Some(path) = find_program(problem, &[unused]) {
            let name = Path::new(unused).with_file_name(path.file_name().unwrap_or_default());
            problem.ignore(name, why);
        }
    }
    let solution = find_program(problem, &["sol/solution", "sol/soluzione"]);
    problem.tools.reference = solution.map(|path| JuryProgram::Program(ProgramPath::at(path)));
    Ok(())
}

/// Adds the cases. `listed` is the number of cases in `gen/GEN`, or 0 if that file is missing.
fn read_cases(manifest: &Yaml, listed: usize, problem: &mut ProblemDraft) -> Result<()> {
    let root = problem.root.clone();
    let file = |kind: &str, number: usize| root.join(format!("{kind}/{kind}{number}.txt"));
    let present = (0..).take_while(|&n| file("input", n).exists()).count();
    if present == 0 {
        let what =
            "the tests are not generated; make input/ and output/ with cmsMake or task-maker";
        return Err(manifest.error(what));
    }
    let count = match manifest.number("n_input")? {
        _ if listed > 0 => listed,
        None => present,
        Some(count) if (1.0..=MAX_CASES).contains(&count) => count as usize,
        Some(_) => return Err(manifest.error(format!("`n_input` must be from 1 to {MAX_CASES}"))),
    };
    if present > count {
        let why = format!("the task has only {count} cases, so it and later inputs are not judged");
        problem.ignore(format!("input/input{count}.txt"), &why);
    }
    let public = manifest.all_words(&["public_testcases", "risultati"])?;
    let public = public.join(",");
    let public: HashSet<&str> = public.split(',').collect();
    for number in 0..count {
        let name = format!("input/input{number}");
        let mut case = Case::new(name, file("input", number), file("output", number));
        case.hidden = !public.contains("all") && !public.contains(number.to_string().as_str());
        case.expectation.rules.mode = CompareMode::Tokens;
        case.expectation.rules.content_kind = TextOrBytes::Bytes;
        problem.spec.cases.push(case);
    }
    Ok(())
}
