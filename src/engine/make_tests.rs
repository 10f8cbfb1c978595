//! Makes the inputs and answers that a package leaves to its generators and its main solution.

use super::instance::Engine;
use super::made::MadeFiles;
use super::settled::SettledProblem;
use crate::cache::Cache;
use crate::files::{Blob, Digest, NamedBlob};
use crate::judge::run_generator;
use crate::model::{Fault, Observer, ProgressEvent, join_list};
use crate::problem::{GeneratorCall, PendingInput, Problem, ProgramPath, ProgramRole};
use crate::program::{Builder, Program, build_own};
use crate::sandbox::{CancelToken, read_result};
use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::Arc;

type Built = Result<(Program, Digest), Fault>;
/// A file for the case of this index.
type Made = (usize, Result<Blob, Fault>);

struct Maker<'a> {
    engine: &'a Engine,
    trial: &'a SettledProblem,
    builder: Builder<'a>,
    files: MadeFiles<'a>,
    observer: Observer<'a>,
    wanted: HashSet<usize>,
}

impl Maker<'_> {
    fn build(&self, what: &str, program: &ProgramPath, role: ProgramRole) -> Built {
        let sources = program.list(role).map_err(Fault::in_own_program)?;
        build_own(self.builder, what, &sources, &self.trial.spec)
    }

    fn stage<I: Send, T: Send>(
        &self,
        name: &'static str,
        items: Vec<I>,
        work: impl Fn(I) -> T + Sync,
    ) -> Vec<T> {
        let steps = items.len();
        (self.observer)(ProgressEvent::Stage { name, steps });
        self.engine.map(items.into_iter(), |item| {
            let result = work(item);
            (self.observer)(ProgressEvent::Steps(1));
            result
        })
    }

    /// A blob for each of the call's inputs.
    fn call(
        &self,
        call: &GeneratorCall,
        (program, build): &(Program, Digest),
        resources: &[NamedBlob],
    ) -> Result<Vec<Blob>, Fault> {
        let key = |input: &PendingInput| Cache::key(&(build, &call.args, resources, &input.file));
        let known = call.inputs.iter().map(|input| self.files.find(key(input)));
        if let Some(blobs) = known.collect() {
            return Ok(blobs);
        }
        let (runner, mut printed) = (self.builder.runner, self.files.draft()?);
        let lease = run_generator(runner, program, &call.args, resources, &mut printed)?;
        require_intact(resources.iter().map(|file| &file.blob))?;
        let keep = |input: &PendingInput| {
            let mut file = match &input.file {
                None => printed.reopen()?,
                // Generators may pad the number of a test with zeros.
                Some(name) => ["", "0", "00"]
                    .iter()
                    .map(|zeros| lease.work_folder().join(format!("{zeros}{name}")))
                    .find_map(|path| read_result(&path).ok())
                    .ok_or_else(|| Fault::Problem(format!("the generator left no file {name}")))?,
            };
            let mut draft = self.files.draft()?;
            io::copy(&mut file, draft.as_file_mut())?;
            self.files.keep(key(input), draft)
        };
        call.inputs.iter().map(keep).collect()
    }

    fn inputs(&self, problem: &Problem) -> Vec<Made> {
        let is_wanted = |input: &PendingInput| self.wanted.contains(&input.case);
        let calls = problem.unmade.calls.iter();
        let calls: Vec<_> = calls.filter(|c| c.inputs.iter().any(is_wanted)).collect();
        let generators = calls.iter().map(|c| (&c.generator.path, &c.generator));
        let generators: HashMap<_, _> = generators.collect();
        let built = self.engine.map(generators.into_iter(), |(path, program)| {
            (path, self.build("generator", program, ProgramRole::Jury))
        });
        let built: HashMap<_, _> = built.into_iter().collect();
        let made = self.stage("generating", calls, |call| {
            let built = built[&call.generator.path].as_ref().map_err(Fault::clone);
            let blobs = built.and_then(|built| self.call(call, built, &problem.unmade.resources));
            let blob = |at: usize| blobs.as_ref().map(|b| b[at].clone()).map_err(Fault::clone);
            let inputs = call.inputs.iter().enumerate();
            Vec::from_iter(inputs.map(|(at, input)| (input.case, blob(at))))
        });
        made.concat()
    }

    fn answers(&self, problem: &Problem) -> Vec<Made> {
        let Some((main, indexes)) = &problem.unmade.answers else {
            return Vec::new();
        };
        let (cases, runner) = (&problem.spec.cases, self.builder.runner);
        let is_due = |index: &usize| self.wanted.contains(index) && cases[*index].input().exists();
        let indexes: Vec<usize> = indexes.iter().copied().filter(is_due).collect();
        // A checker that cannot be built is reported when the problem is judged.
        let judge = match self.engine.judge_of(self.trial, runner.cancel) {
            Err(Fault::Problem(_)) => return Vec::new(),
            judge => judge,
        };
        let built = self.build("main solution", main, ProgramRole::Example);
        let answer = |index: usize| {
            let (judge, case) = (judge.clone()?, &cases[index]);
            let (program, build) = built.as_ref().map_err(Fault::clone)?;
            let key = Cache::key(&(judge.key, build, &case.invocation));
            if let Some(blob) = self.files.find(key) {
                return Ok(blob);
            }
            let mut draft = self.files.draft()?;
            judge.write_answer(runner, program, case, &mut draft)?;
            require_intact([case.input()])?;
            self.files.keep(key, draft)
        };
        self.stage("answering", indexes, |index| (index, answer(index)))
    }
}

/// What was made from a file that has changed must not be kept under that file's old digest.
fn require_intact<'a>(blobs: impl IntoIterator<Item = &'a Blob>) -> Result<(), Fault> {
    match blobs.into_iter().find(|blob| !blob.is_intact()) {
        None => Ok(()),
        Some(blob) => Err(Fault::Problem(format!(
            "{} changed while it was in use; judge again",
            blob.shown()
        ))),
    }
}

/// Returns the files. A case whose file could not be made is left to be JE, with a warning that says why.
fn sift(problem: &mut Problem, what: &str, made: Vec<Made>) -> Result<Vec<(usize, Blob)>, Fault> {
    let (mut blobs, mut failed, mut first) = (Vec::new(), Vec::new(), None);
    for (index, outcome) in made {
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

impl Engine {
    /// Gives the selected cases their files. The programs run under the limits of `trial`.
    pub(super) fn make_tests(
        &self,
        problem: &mut Problem,
        trial: &SettledProblem,
        cancel: &CancelToken,
        observer: Observer,
    ) -> Result<(), Fault> {
        self.require_isolation(cancel)?;
        let builder = self.builder(trial, cancel);
        let maker = Maker {
            engine: self,
            trial,
            builder,
            files: MadeFiles::new(&self.builds.cache, builder.runner.sandbox.scratch())?,
            observer,
            wanted: problem.selection.0.iter().copied().collect(),
        };
        let inputs = maker.inputs(problem);
        for (index, blob) in sift(problem, "input", inputs)? {
            Arc::make_mut(&mut problem.spec).cases[index]
                .invocation
                .input = blob;
        }
        let answers = maker.answers(problem);
        for (index, blob) in sift(problem, "answer", answers)? {
            Arc::make_mut(&mut problem.spec).cases[index]
                .expectation
                .answer = blob;
        }
        Ok(())
    }
}
