//! `minejudge grade`

use super::console::Console;
use super::feedback_folder;
use super::options::{CaseArgs, EngineArgs, ProblemArgs, settings};
use super::publish::ReportArgs;
use super::status::Status;
use crate::class::Work;
use crate::model::{Verdict, counted, printable};
use crate::report::{Format, View};
use crate::workflow::grade::{Course, Graded};
use crate::workflow::{Error, Result};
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

fn write_matching(course: &Course, out: &mut dyn Write) -> io::Result<()> {
    for (student, work) in &course.students {
        let id = student
            .id
            .as_ref()
            .map(|id| format!(" ({})", printable(id)))
            .unwrap_or_default();
        writeln!(out, "{}{id}", printable(&student.label))?;
        for (work, problem) in work.iter().zip(&course.problems) {
            let matched = match work {
                Work::Missing => "nothing handed in".into(),
                Work::Program { shown, late, .. } => {
                    format!("{shown}{}", if *late { " (late)" } else { "" })
                }
                Work::Undecided { reason } => format!("undecided: {reason}"),
            };
            writeln!(out, "  {}: {}", problem.spec.name, printable(matched))?;
        }
    }
    for notice in &course.notices {
        writeln!(
            out,
            "unmatched: {}: {}",
            printable(&notice.shown),
            printable(&notice.reason)
        )?;
    }
    writeln!(
        out,
        "{}, {} unmatched",
        counted(course.students.len(), "student"),
        course.notices.len()
    )
}

fn check_reports(args: &Args, course: &Course) -> Result<()> {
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
    if args.report.wants(Format::Gradescope) && course.students.len() > 1 {
        let students = course.students.len();
        return Err(Error::Usage(format!(
            "Gradescope's format holds one submission, and there are {students} students"
        )));
    }
    Ok(())
}

pub fn main(args: &Args, console: &Console) -> Result<Status> {
    let settings = settings(&args.problem, &args.engine, args.language.as_deref())?;
    console.in_session(settings, |session| {
        let (target, roster) = (args.cases.target(), args.roster.as_deref());
        let mut course = Course::read(session, &target, &args.submissions, roster)?;
        if args.dry_run {
            session.announce_warnings(&course.problems);
            console.show(|out| write_matching(&course, out))?;
            return Ok(Status::Success);
        }
        check_reports(args, &course)?;
        publish(&course.grade(session)?, args, console)
    })
}

fn publish(graded: &Graded, args: &Args, console: &Console) -> Result<Status> {
    let published = args.report.publish(&graded.report, View::Class, console);
    console.warn(&graded.class_warnings);
    if let (Some(folder), false) = (&args.feedback, console.cancel.is_raised()) {
        feedback_folder::write(folder, &graded.report, console)?;
    }
    published?;
    let mut verdicts = graded.report.results.iter().map(|result| result.verdict);
    Ok(
        match verdicts.any(|verdict| verdict == Verdict::JudgeError) {
            true => Status::JudgeError,
            false => Status::Success,
        },
    )
}
