//! `stress`: searches for an input on which a solution fails, and makes it as small as it can.

mod search;

use crate::fuzz::{CaseGenerator, InputOrigin};
use crate::model::CaseResult;
use crate::problem::{Case, Problem, RequiredTestData};
use crate::program::CompileErrorVerdict;
use crate::session::new_case::{unused_case, write_case};
use crate::session::{Error, ProblemSelection, Result, Session, SolutionChoice};
use search::{FailingInput, SearchOutcome, StressTest};
pub use search::{StressOptions, StressTotals};
use std::path::Path;
use std::time::Instant;

/// The smallest input found on which the solution fails.
pub struct Counterexample {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// The solution's output. `None` if the solution crashed or exceeded a limit.
    pub output: Option<Vec<u8>>,
    pub result: CaseResult,
    /// The number of the first run that failed, or `None` if one of the problem's cases failed.
    /// `origin` says where that input came from, and `first_length` is its length before shrinking.
    pub run: Option<u64>,
    pub origin: InputOrigin,
    pub first_length: usize,
    /// The input is a mutation that no validator has checked.
    pub may_be_illegal: bool,
    pub ran_out_of_time: bool,
    pub saved: Option<Case>,
}

pub enum StressOutcome {
    Passed(StressTotals),
    DoesNotCompile(String),
    Failed(Box<Counterexample>),
}

/// Returns a source beside `solution` whose name starts with one of `prefixes`.
fn source_beside(
    solution: &SolutionChoice,
    problem: &Problem,
    prefixes: &[&str],
) -> Option<String> {
    let SolutionChoice::Path(solution) = solution else {
        return None;
    };
    let folder = solution.parent()?;
    let entries = Path::new(".").join(folder).read_dir().ok()?.flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let fits = |name: &String| {
        prefixes
            .iter()
            .any(|prefix| name.to_lowercase().starts_with(prefix))
            && problem.spec.languages.of_file(name).is_some()
            && !solution.ends_with(name)
    };
    let path = folder.join(names.filter(fits).min()?);
    Some(shlex::try_quote(path.to_str()?).ok()?.into_owned())
}

/// Fails if there is no reference. The message names the flags to add, with likely files.
fn require_reference(problem: &Problem, solution: &SolutionChoice) -> Result<()> {
    if problem.tools.reference.is_some() {
        return Ok(());
    }
    let likely =
        |prefixes: &[&str]| source_beside(solution, problem, prefixes).unwrap_or("FILE".into());
    let mut flags = format!(
        "--reference {}",
        likely(&["brute", "naive", "slow", "ref", "correct"])
    );
    if problem.tools.all_generators().next().is_none() {
        flags += &format!(" --generator {}", likely(&["gen", "rand"]));
    }
    Err(Error::Usage(format!(
        "{} has no reference to compare with; add {flags}",
        problem.user_path.display()
    )))
}

pub fn stress(
    session: &Session,
    target: &ProblemSelection,
    solution: &SolutionChoice,
    options: &StressOptions,
) -> Result<StressOutcome> {
    let mut problems = session.load(target, RequiredTestData::Nothing)?;
    solution.require_one_problem(&problems)?;
    let settled = session.settle(&mut problems, solution.parent_folder().as_deref())?;
    let (engine, problem, settled) = (&session.engine, &problems[0], &settled[0]);
    require_reference(problem, solution)?;
    let saved = options.save.as_ref().map(|name| unused_case(problem, name));
    let saved = saved.transpose()?;
    let generator = CaseGenerator::new(session, problem, settled, options.max_size)?;
    let solution = engine.prepare(&solution.submission(session, problem)?, settled);
    let solution = match solution.map_err(Error::of_named_program)? {
        Ok(solution) => solution,
        Err(CompileErrorVerdict(errors)) => return Ok(StressOutcome::DoesNotCompile(errors)),
    };
    let test = StressTest {
        engine,
        problem,
        options,
        generator,
        solution,
    };
    let (run, origin, first) = match test.search()? {
        SearchOutcome::Failed { run, origin, first } => (run, origin, first),
        SearchOutcome::Passed(totals) => return Ok(StressOutcome::Passed(totals)),
    };
    let (first_length, deadline) = (
        first.input.bytes.len(),
        Instant::now() + options.shrink_time,
    );
    let FailingInput {
        input,
        answer,
        case,
        failure: (mut result, output),
        generated,
    } = test.shrink(*first, &origin, deadline);
    let ran_out_of_time = Instant::now() >= deadline;
    // A new case has only an input and an answer, so it cannot stand for a case that has more.
    let saved = saved.filter(|_| test.generator.source.can_shrink(&case));
    saved
        .iter()
        .try_for_each(|case| write_case(case, &input.bytes, &answer))?;
    session.diagnose(&test.solution, &case, &mut result);
    let is_unchecked = test.generator.source.mutates() && !test.generator.has_validator;
    Ok(StressOutcome::Failed(Box::new(Counterexample {
        input: input.bytes,
        answer,
        output,
        result,
        run,
        origin,
        first_length,
        may_be_illegal: is_unchecked && generated.is_some(),
        ran_out_of_time,
        saved,
    })))
}
