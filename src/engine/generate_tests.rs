//! Generates the inputs and answers that a package does not ship, by running its generators and its
//! main solution.

use super::generated_files::GeneratedFiles;
use super::instance::Engine;
use super::prepared::{PreparedProgram, require_unchanged};
use super::settled::SettledProblem;
use crate::cache::DiskCache;
use crate::files::{Blob, Digest, NamedBlob};
use crate::judge::run_generator;
use crate::model::{Fault, join_list};
use crate::problem::{GeneratorCall, PendingInput, Problem, ProgramPath, ProgramRole};
use crate::program::{Program, build_problem_program};
use crate::sandbox::open_result_file;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// The index of a case, and the file that was generated for it.
type GeneratedFile = (usize, Result<Blob, Fault>);

struct TestGenerator<'a> {
    engine: &'a Engine,
    /// The problem, with the limits under which its main solution runs.
    settled: &'a SettledProblem,
    files: GeneratedFiles<'a>,
    selected_cases: HashSet<usize>,
}

impl TestGenerator<'_> {
    fn build(
        &self,
        what: &str,
        program: &ProgramPath,
        role: ProgramRole,
    ) -> Result<(Program, Digest), Fault> {
        let sources = program.list(role).map_err(Fault::in_jury_program)?;
        build_problem_program(self.engine.builder(), what, &sources, &self.settled.spec)
    }

    /// Runs a generator once and returns the input files that it produces. The generator is not run
    /// if the cache already has those files.
    fn run(
        &self,
        call: &GeneratorCall,
        (program, build): &(Program, Digest),
        resources: &[NamedBlob],
    ) -> Result<Vec<Blob>, Fault> {
        let key =
            |input: &PendingInput| DiskCache::key(&(build, &call.args, resources, &input.file));
        let cached = call.inputs.iter().map(|input| self.files.find(key(input)));
        if let Some(blobs) = cached.collect() {
            return Ok(blobs);
        }
        let run = run_generator(self.engine.runner(), program, &call.args, resources)?;
        require_unchanged(resources.iter().map(|file| &file.blob))?;
        let store = |input: &PendingInput| {
            let Some(name) = &input.file else {
                return self.files.store(key(input), run.stdout.open()?);
            };
            // A generator may pad the number of a test with zeros.
            let paths =
                ["", "0", "00"].map(|zeros| run.lease.work_folder().join(format!("{zeros}{name}")));
            let file = paths.iter().find_map(|path| open_result_file(path).ok());
            let missing = || Fault::Problem(format!("the generator left no file {name}"));
            self.files.store(key(input), file.ok_or_else(missing)?)
        };
        call.inputs.iter().map(store).collect()
    }

    fn inputs(&self, problem: &Problem) -> Vec<GeneratedFile> {
        let is_selected = |input: &PendingInput| self.selected_cases.contains(&input.case);
        let calls = problem.pending.calls.iter();
        let calls = Vec::from_iter(calls.filter(|call| call.inputs.iter().any(is_selected)));
        let generators = calls.iter().map(|c| (&c.generator.path, &c.generator));
        let generators: HashMap<_, _> = generators.collect();
        let built = self.engine.map(generators.into_iter(), |(path, program)| {
            (path, self.build("generator", program, ProgramRole::Jury))
        });
        let built: HashMap<_, _> = built.into_iter().collect();
        let generated = self.engine.map_with_progress("generating", calls, |call| {
            let built = built[&call.generator.path].as_ref().map_err(Fault::clone);
            let blobs = built.and_then(|built| self.run(call, built, &problem.pending.resources));
            let blob = |at: usize| blobs.as_ref().map(|b| b[at].clone()).map_err(Fault::clone);
            let inputs = call.inputs.iter().enumerate();
            Vec::from_iter(inputs.map(|(at, input)| (input.case, blob(at))))
        });
        generated.concat()
    }

    fn answers(&self, problem: &Problem) -> Vec<GeneratedFile> {
        let Some((main, indexes)) = &problem.pending.answers else {
            return Vec::new();
        };
        let (engine, cases) = (self.engine, &problem.spec.cases);
        let is_needed =
            |&at: &usize| self.selected_cases.contains(&at) && cases[at].input().exists();
        let indexes: Vec<usize> = indexes.iter().copied().filter(is_needed).collect();
        // A checker that cannot be built is reported when the problem is judged.
        let judge = match engine.judge_of(self.settled) {
            Err(Fault::Problem(_)) => return Vec::new(),
            judge => judge,
        };
        let solution = judge.and_then(|judge| {
            let (program, build) = self.build("main solution", main, ProgramRole::Example)?;
            Ok((
                (judge.key, build),
                PreparedProgram::new(engine, judge, program, None),
            ))
        });
        let answer = |index: usize| {
            let ((key, solution), case) = (solution.as_ref().map_err(Fault::clone)?, &cases[index]);
            let key = DiskCache::key(&(key, &case.invocation));
            if let Some(blob) = self.files.find(key) {
                return Ok(blob);
            }
            let run = solution.record(case);
            let failed = || {
                run.result
                    .to_fault(&format!("on {}, the solution", case.name))
            };
            self.files
                .store(key, run.output.as_ref().ok_or_else(failed)?.open()?)
        };
        engine.map_with_progress("answering", indexes, |index| (index, answer(index)))
    }
}

/// Returns the files that were generated. A case whose file could not be generated will be JE, and
/// the problem gets a warning that says why.
fn successes(
    problem: &mut Problem,
    what: &str,
    generated: Vec<GeneratedFile>,
) -> Result<Vec<(usize, Blob)>, Fault> {
    let (mut blobs, mut failed, mut first) = (Vec::new(), Vec::new(), None);
    for (index, outcome) in generated {
        match outcome {
            Ok(blob) => blobs.push((index, blob)),
            Err(fault @ (Fault::Cancelled | Fault::Machine(_))) => return Err(fault),
            Err(fault) => {
                failed.push(&problem.spec.cases[index].name);
                first.get_or_insert(fault);
            }
        }
    }
    if let Some(fault) = first {
        let (name, cases) = (&problem.spec.name, join_list(failed));
        let warning = format!("{name}: no {what} could be made for {cases}: {fault}");
        problem.warnings.push(warning);
    }
    Ok(blobs)
}

/// Generates the missing inputs and answers of the problem's selected cases. Programs run under the
/// limits of `settled`.
pub fn generate_tests(
    engine: &Engine,
    problem: &mut Problem,
    settled: &SettledProblem,
) -> Result<(), Fault> {
    engine.require_isolation()?;
    let generator = TestGenerator {
        engine,
        settled,
        files: GeneratedFiles::new(&engine.shared.builds.cache, engine.scratch())?,
        selected_cases: problem.selection.0.iter().copied().collect(),
    };
    let inputs = generator.inputs(problem);
    for (index, blob) in successes(problem, "input", inputs)? {
        let case = &mut Arc::make_mut(&mut problem.spec).cases[index];
        case.invocation.input = blob;
    }
    let answers = generator.answers(problem);
    for (index, blob) in successes(problem, "answer", answers)? {
        let case = &mut Arc::make_mut(&mut problem.spec).cases[index];
        case.expectation.answer = blob;
    }
    Ok(())
}
