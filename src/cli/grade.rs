//! `minejudge grade`

use super::options::{CaseArgs, EngineArgs, ProblemArgs};
use super::publish::{ReportArgs, write_file};
use super::rerun::Rerun;
use super::setup::Setup;
use super::{Console, Status};
use crate::class::{Class, Work};
use crate::model::{Report, Verdict, counted, printable};
use crate::problem::{Need, Problem};
use crate::report::{self, Format, View};
use crate::sandbox::interrupt;
use crate::workflow::{Error, Result, grade};
use std::io::{self, Write};
use std::path::PathBuf;

/// Judge a whole class, from the download to the gradebook
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge grade cases --submissions class.zip --dry-run
  minejudge grade cases --submissions class.zip --report marks.csv --report class.html")]
pub struct Args {
    #[command(flatten)]
    cases: CaseArgs,
    /// The students' work: a folder or a zip, as Canvas, Moodle or GitHub Classroom gives it
    #[arg(long, value_name = "DIR|ZIP")]
    submissions: PathBuf,
    /// The class list, so that those who handed in nothing appear too
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// Only show which file was matched to which student and problem
    #[arg(long)]
    dry_run: bool,
    /// Write one page for each student into this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// The language for sources whose extension it shares with another, as pypy does
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    report: ReportArgs,
}

fn write_matching(class: &Class, problems: &[Problem], out: &mut dyn Write) -> io::Result<()> {
    for student in &class.students {
        let id = student
            .id
            .as_ref()
            .map(|id| format!(" ({})", printable(id)))
            .unwrap_or_default();
        writeln!(out, "{}{id}", printable(&student.label))?;
        for (work, problem) in student.work.iter().zip(problems) {
            let matched = match work {
                Work::Missing => "nothing handed in".into(),
                Work::Program { shown, late, .. } => {
                    format!("{shown}{}", if *late { " (late)" } else { "" })
                }
                Work::Undecided { reason } => format!("undecided: {reason}"),
            };
            writeln!(out, "  {}: {}", problem.name, printable(matched))?;
        }
    }
    for stray in &class.strays {
        writeln!(
            out,
            "unmatched: {}: {}",
            printable(&stray.shown),
            printable(&stray.reason)
        )?;
    }
    writeln!(
        out,
        "{}, {} unmatched",
        counted(class.students.len(), "student"),
        class.strays.len()
    )
}

fn check_reports(args: &Args, class: &Class) -> Result<()> {
    let roster = args
        .roster
        .as_ref()
        .and_then(|roster| roster.canonicalize().ok());
    if roster.is_some()
        && args
            .report
            .files
            .iter()
            .any(|(_, path)| path.canonicalize().ok() == roster)
    {
        return Err(Error::Usage(
            "--report would overwrite the roster; choose another name".into(),
        ));
    }
    let absolute = |path: &PathBuf| std::path::absolute(path).unwrap_or_default();
    if args
        .feedback
        .as_ref()
        .is_some_and(|folder| absolute(folder).starts_with(absolute(&args.submissions)))
    {
        return Err(Error::Usage(
            "--feedback inside the submissions would be taken for a student; choose another folder"
                .into(),
        ));
    }
    if args.report.wants(Format::Gradescope) && class.students.len() > 1 {
        let students = class.students.len();
        return Err(Error::Usage(format!(
            "Gradescope's format holds one submission, and there are {students} students"
        )));
    }
    Ok(())
}

pub fn main(args: &Args, console: &Console) -> Result<Status> {
    let mut setup =
        Setup::new(&args.engine, console)?.load(&args.cases, &args.problem, Need::Cases)?;
    setup.check_language(args.language.as_deref())?;
    setup.builder.hide(&args.submissions);
    let class = setup.work(|context| {
        grade::read_class(
            context,
            &setup.problems,
            &args.submissions,
            args.roster.as_deref(),
        )
    })?;
    if args.dry_run {
        setup.warnings();
        console.show(|out| write_matching(&class, &setup.problems, out))?;
        return Ok(Status::Success);
    }
    check_reports(args, &class)?;
    let mut warnings = setup.settle()?;
    let mut results = setup
        .work(|context| grade::grade(context, &setup.problems, &class, args.language.as_deref()))?;
    let rerun = Rerun::of_this_invocation();
    let works = class
        .students
        .iter()
        .flat_map(|student| student.work.iter().zip(&setup.problems));
    for (result, (work, problem)) in results.iter_mut().zip(works) {
        let Work::Program { shown, .. } = work else {
            continue;
        };
        if let Some(file) = Some(args.submissions.join(shown)).filter(|path| path.is_file()) {
            rerun.add_to(result, problem, Some(&file));
        }
    }
    let is_complete = results
        .iter()
        .all(|result| result.verdict != Verdict::JudgeError);
    let strays = class
        .strays
        .iter()
        .map(|stray| format!("{}: {}", stray.shown, stray.reason));
    let late_warnings: Vec<String> = strays
        .chain(grade::suspicious_cases(&setup.problems, &results))
        .collect();
    warnings.extend_from_slice(&late_warnings);
    let report = Report::new(results, warnings);
    let published = args.report.publish(&report, View::Class, console);
    console.warn(&late_warnings);
    if let Some(folder) = args.feedback.as_ref().filter(|_| !interrupt::requested()) {
        for (name, page) in report::feedback_pages(&report) {
            write_file(&folder.join(name), |out| out.write_all(page.as_bytes()))?;
        }
    }
    published.map(|()| {
        if is_complete {
            Status::Success
        } else {
            Status::JudgeError
        }
    })
}
