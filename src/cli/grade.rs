//! `minejudge grade`

use super::console::{Console, DOUBTFUL};
use super::feedback_folder;
use super::options::{CaseArgs, EngineArgs, ProblemArgs, settings};
use super::publish::ReportArgs;
use super::status::Status;
use crate::class::{Lateness, Work};
use crate::model::{Verdict, counted, printable};
use crate::report::{Format, Verbosity, View};
use crate::workflow::grade::{Course, Graded};
use crate::workflow::{Error, Result};
use std::io::{self, Write};
use std::path::PathBuf;

/// More would bury what needs the teacher.
const MOST_NOTES: usize = 3;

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
                Work::Program { shown, late, .. } => match student.lateness(*late) {
                    Lateness::OnTime => shown.clone(),
                    Lateness::Late => format!("{shown} (late)"),
                    Lateness::Days(days) => {
                        format!("{shown} (late by {})", counted(days as usize, "day"))
                    }
                },
                Work::Undecided { reason } => format!("undecided: {reason}"),
            };
            writeln!(out, "  {}: {}", problem.spec.name, printable(matched))?;
        }
    }
    let doubts = course
        .students
        .iter()
        .filter_map(|(student, _)| Some(format!("{}: {}", student.label, student.doubt.as_ref()?)));
    let notices = course.notices.iter().map(ToString::to_string);
    let unmatched: Vec<String> = notices.chain(doubts).collect();
    for line in &unmatched {
        writeln!(out, "unmatched: {}", printable(line))?;
    }
    writeln!(
        out,
        "{}, {} unmatched",
        counted(course.students.len(), "student"),
        unmatched.len()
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
    match graded.notes.len() {
        count if count <= MOST_NOTES || console.verbosity == Verbosity::Verbose => {
            console.warn(&graded.notes)
        }
        count => console.warn(&[format!(
            "{count} notes, such as on files that are not graded; -v lists them"
        )]),
    }
    let published = args.report.publish(&graded.report, View::Class, console);
    if args.report.format != Format::Table && console.verbosity != Verbosity::Quiet {
        for item in &graded.report.needs_you {
            console.tell(DOUBTFUL, "needs you:", &item.to_string());
        }
    }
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
