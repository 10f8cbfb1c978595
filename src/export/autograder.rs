//! Builds the zip file from which Gradescope makes an autograder.

use super::copy::{CopiedProblems, copy, require_answers};
use super::destination::ExportDestination;
use super::runtime;
use super::stage::ExportContents;
use crate::files::Blob;
use crate::language::{Language, LanguageConfig};
use crate::model::{Bytes, Limits, join_list, pluralize};
use crate::problem::{JuryProgram, Problem, ProgramRole, ProgramSources, RequiredTestData};
use crate::program::resolve::{python_packages, suite_packages};
use crate::program::tool_info;
use crate::sandbox::Isolation;
use crate::session::rerun::{format_flag, quoted};
use crate::session::{Error, ProblemSelection, Result, Session};
use std::collections::BTreeSet;
use std::time::Duration;

/// These are Gradescope's default limits for an autograder.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);
const DEFAULT_MEMORY: Bytes = Bytes::mib(768);
/// The memory that minejudge itself and a language's runtime need, in addition to the program's
/// memory limit.
const MEMORY_BESIDE_PROGRAM: Bytes = Bytes::mib(160);

#[derive(Default)]
struct AptPackages {
    needed: BTreeSet<String>,
    /// The packages for languages that a problem allows but does not require.
    optional: BTreeSet<String>,
    /// The compiler and runtime commands for which no apt package is known.
    unknown: BTreeSet<String>,
}

/// Returns the languages of the problem's reference, generators, checkers and grader.
fn own_languages(problem: &Problem) -> BTreeSet<Language> {
    let spec = &problem.spec;
    let calls = problem.pending.calls.iter().map(|call| &call.generator);
    let programs = problem
        .tools
        .reference
        .iter()
        .filter_map(JuryProgram::program)
        .chain(calls);
    let mut all: Vec<ProgramSources> = programs
        .filter_map(|program| program.list(ProgramRole::Jury).ok())
        .collect();
    all.extend(
        spec.checkers
            .iter()
            .chain(&spec.interactor)
            .map(|checker| checker.sources.clone()),
    );
    all.extend(spec.grader.clone());
    let files = all.iter().flat_map(|sources| &sources.files);
    files
        .filter_map(|file| spec.languages.of_file(&file.name).cloned())
        .collect()
}

impl AptPackages {
    fn add_row(&mut self, row: &LanguageConfig, is_needed: bool) {
        let lines = row.compile.iter().chain(&row.run);
        let commands = lines
            .filter_map(|line| line.0.first())
            .filter(|word| !word.contains('{'));
        for command in commands {
            let all = tool_info(command).needs.iter().chain([command]);
            let packages = all.flat_map(|command| tool_info(command).ubuntu.clone());
            match (tool_info(command).ubuntu.is_empty(), is_needed) {
                (true, _) => drop(self.unknown.insert(command.clone())),
                (false, true) => self.needed.extend(packages),
                (false, false) => self.optional.extend(packages),
            }
        }
    }

    fn add(&mut self, problem: &Problem, preferred: Option<&Language>) {
        let (rules, own) = (&problem.spec.rules, own_languages(problem));
        for (language, row) in problem.spec.languages.configs() {
            // A language such as PyPy is used only when it is chosen by name, so it is not
            // installed by default.
            let is_used = !language.description().is_opt_in || preferred == Some(language);
            if own.contains(language) || rules.allows(language) && is_used {
                self.add_row(
                    row,
                    own.contains(language)
                        || rules.allowed_languages.is_some()
                        || preferred == Some(language),
                );
            }
        }
        for tool in rules.make.iter().flat_map(|make| ["make", make.tool()]) {
            self.needed.extend(tool_info(tool).ubuntu.clone());
        }
        self.needed.extend(
            problem
                .spec
                .suite
                .iter()
                .flat_map(suite_packages)
                .map(String::from),
        );
    }
}

fn words<'a>(all: impl IntoIterator<Item = &'a String>) -> String {
    let all: Vec<String> = all.into_iter().map(|word| quoted(word)).collect();
    all.join(" ")
}

/// Returns the lines of `setup.sh` that install each problem's `requirements.txt`, and the Python
/// packages that its suite needs.
fn pip_commands(export: &mut ExportContents, problems: &[Problem]) -> Result<String> {
    let mut lines = String::new();
    for (problem, number) in problems.iter().zip(1..) {
        let packages = problem.spec.suite.iter().flat_map(python_packages);
        let mut arguments = Vec::from_iter(packages.map(|name| name.replace('_', "-")));
        let requirements = problem.root.join("requirements.txt");
        if requirements.is_file() {
            let copy = format!("requirements/{number}.txt");
            export.add(copy.as_ref(), &Blob::at(requirements))?;
            arguments.extend(["-r".into(), copy]);
        }
        if !arguments.is_empty() {
            lines += &format!(
                "PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install {}\n",
                words(&arguments)
            );
        }
    }
    Ok(lines)
}

/// Returns the limits for each language that the problem allows.
fn limits_of(problem: &Problem) -> impl Iterator<Item = Limits> {
    let (spec, limits) = (&problem.spec, problem.limits.settle(None));
    let allowed = spec
        .languages
        .configs()
        .filter(|(language, _)| spec.rules.allows(language));
    allowed.map(
        move |(language, row)| match spec.build.sanitize && row.sanitize.is_some() {
            true => Limits {
                time: limits.of(language).under_sanitizers().time,
                ..limits.of(language)
            },
            false => limits.of(language),
        },
    )
}

fn warnings(problems: &[Problem], packages: &AptPackages) -> Vec<String> {
    let (mut warnings, mut longest) = (Vec::new(), Duration::ZERO);
    for problem in problems {
        let (name, cases) = (&problem.spec.name, &problem.spec.cases);
        let wall = limits_of(problem).map(|limits| limits.wall().0).max();
        longest += wall.unwrap_or_default() * cases.len() as u32;
        let memory = limits_of(problem)
            .map(|limits| limits.memory + MEMORY_BESIDE_PROGRAM)
            .max();
        if let Some(memory) = memory.filter(|&memory| memory > DEFAULT_MEMORY) {
            warnings.push(format!(
                "{name}: give the autograder {memory} of memory in its settings; with the usual {DEFAULT_MEMORY}, a program within its limit can be killed"
            ));
        }
        if problem.limits.pending_inference().is_some() {
            warnings.push(format!(
                "{name}: its time limit is inferred, and may differ from one upload to the next; fix it with --time-limit"
            ));
        }
        if cases.iter().all(|case| case.is_open()) {
            warnings.push(format!(
                "{name}: no case is hidden, so students see the input and the answer of each that they fail"
            ));
        }
    }
    if longest > DEFAULT_TIMEOUT {
        warnings.push(format!(
            "a program that hangs on every case takes {} minutes, and Gradescope gives 0 after 10; raise the autograder's timeout",
            longest.as_secs().div_ceil(60)
        ));
    }
    let mut installed = packages.needed.iter().chain(&packages.optional);
    if installed.any(|package| tool_info("node").ubuntu.contains(package)) {
        warnings.push(
            "Gradescope's default image has Node 12, where JavaScript's `?.` and `??` are syntax errors; \
             tell the students, or leave JavaScript out of `languages` under [submission]"
                .into(),
        );
    }
    if !packages.unknown.is_empty() {
        let commands = join_list(
            packages
                .unknown
                .iter()
                .map(|command| format!("`{command}`")),
        );
        warnings.push(format!(
            "setup.sh knows no package for {commands}; name one with --install"
        ));
    }
    warnings
}

/// Builds the export for Gradescope. `install` names further packages for `setup.sh` to install.
pub fn for_gradescope(
    session: &Session,
    target: &ProblemSelection,
    to: &ExportDestination,
    install: &[String],
) -> Result<ExportContents> {
    runtime::require_gradescope_platform()?;
    let problems = session.load(target, RequiredTestData::Cases)?;
    to.require_free(&problems)?;
    session.announce_warnings(&problems);
    let (mut export, mut packages) = (ExportContents::new(session)?, AptPackages::default());
    for problem in &problems {
        let (name, cases) = (&problem.spec.name, &problem.spec.cases);
        if problem.selection.0.len() < cases.len() {
            return Err(Error::Usage(format!(
                "a mark needs every case of {name}; export the whole problem"
            )));
        }
        if problem.spec.scoring.is_none() {
            return Err(Error::Usage(format!(
                "{name} gives verdicts but no score, and Gradescope needs one"
            )));
        }
        require_answers(problem, |_| true)?;
        packages.add(problem, session.settings.language.as_ref());
        let hidden = cases.iter().filter(|case| case.hidden).count();
        let (cases, points) = (pluralize(cases.len(), "case"), problem.spec.max_score());
        export
            .summary
            .push(format!("{name}: {cases}, {hidden} hidden, {points} points"));
    }
    packages.needed.extend(install.iter().cloned());
    let pip_commands = pip_commands(&mut export, &problems)?;
    if !pip_commands.is_empty() {
        packages.needed.insert("python3-pip".into());
    }
    let CopiedProblems {
        addresses,
        overrides,
    } = copy(&mut export, session, &problems, to.path)?;
    let mut settings = session.settings.clone();
    (settings.overrides, settings.engine.isolation) = (overrides, Isolation::Isolated);
    let flags: String = settings.flags().into_iter().map(format_flag).collect();
    let language = settings
        .language
        .map(|name| format_flag(("language", Some(name.into()))));
    let addresses: Vec<String> = addresses
        .iter()
        .map(|path| path.to_string_lossy().into_owned())
        .collect();

    let all = format!(
        "{}{flags}{}",
        words(&addresses),
        language.unwrap_or_default()
    );
    let run = include_str!("scripts/run_autograder.sh").replace("@PROBLEMS@", &all);
    // Problems from the same zip file share one path, so they can be tested only together. Every
    // one of them then needs a reference.
    let has_reference = |at: usize| match addresses.len() == problems.len() {
        true => problems[at].tools.reference.is_some(),
        false => problems
            .iter()
            .all(|problem| problem.tools.reference.is_some()),
    };
    let tried = addresses
        .iter()
        .enumerate()
        .filter(|&(at, _)| has_reference(at));
    let trials: Vec<String> = tried
        .map(|(_, address)| format!("./minejudge run {}{flags} --no-sandbox", quoted(address)))
        .collect();
    let setup = include_str!("scripts/setup.sh")
        .replace("@NEEDED@", &words(&packages.needed))
        .replace(
            "@OPTIONAL@",
            &words(&(&packages.optional - &packages.needed)),
        )
        .replace("@PIP@", &pip_commands)
        .replace("@TRIALS@", &trials.join("\n"));
    export.add_script("run_autograder", &run)?;
    export.add_script("setup.sh", &setup)?;
    runtime::add(&mut export)?;
    export.warnings.extend(warnings(&problems, &packages));
    Ok(export)
}
