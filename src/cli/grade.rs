//! `minejudge grade`

use super::console::{Console, WARNING};
use super::options::{CaseSelectionArgs, EngineArgs, FixArgs, ProblemArgs, settings};
use super::publish::{ReportArgs, write_file};
use super::queue::QueueArgs;
use super::status::ExitStatus;
use super::{dry_run, feedback_folder};
use crate::classroom::{DownloadScope, LatePenalty, Lms};
use crate::files::real_path;
use crate::grading::{
    BaselineReport, ClassInputPaths, ClassSubmissions, GradingOptions, SourceExport, StarterCode,
    grade, write_feedback_zip,
};
use crate::model::{Audience, CaseDisclosure, Report, Warning, pluralize};
use crate::report::{ReportFormat, Verbosity};
use crate::session::run_as::require_protected_reports;
use crate::session::{Error, Result};
use std::path::{Path, PathBuf};

/// If there are more notes than this, they are listed only under `-v`. A long list would make the
/// important warnings hard to see.
const MAX_NOTES: usize = 3;

/// Judge a whole class, from the download to the gradebook
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge grade cases --submissions class.zip --dry-run
  minejudge grade cases --submissions class.zip --report marks.csv --report class.html
  minejudge grade cases --submissions class.zip --roster worksheet.csv --adjust adjust.csv \\
      --late-penalty 10%/day --report moodle=upload.csv --feedback feedback.zip")]
pub struct Args {
    #[command(flatten)]
    cases: CaseSelectionArgs,
    /// The students' work: a folder or a zip, as Canvas, Moodle or GitHub Classroom gives it; or the data directory of `serve`
    #[arg(long, value_name = "DIR|ZIP")]
    submissions: PathBuf,
    /// Take all of --submissions as one student's upload, as an autograder gets it
    #[arg(long, conflicts_with = "roster")]
    one_student: bool,
    /// The class list, so that those who handed in nothing appear too
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// Only show which file was matched to which student and problem
    #[arg(long)]
    dry_run: bool,
    /// Write one page for each student: into a folder, or a zip to upload to Canvas or Moodle
    #[arg(long, value_name = "DIR|ZIP")]
    feedback: Option<PathBuf>,
    /// Let feedback pages show the cases whose `visibility` is after_due_date or after_published
    #[arg(long)]
    published: bool,
    /// The language for sources whose extension it shares with another, as pypy does
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    #[command(flatten)]
    fix: FixArgs,
    #[command(flatten)]
    marks: MarkArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    queue: QueueArgs,
    #[command(flatten)]
    report: ReportArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Marks")]
struct MarkArgs {
    /// Your decisions: a sheet with `student` and any of problem, score, change, comment, use, days_late, a rubric item, code_file, code_line, marker, code_version; may be repeated
    #[arg(long, value_name = "CSV")]
    adjust: Vec<PathBuf>,
    /// The share of its score that late work loses, once (10%) or for each day begun (10%/day)
    #[arg(long, value_name = "SHARE")]
    late_penalty: Option<LatePenalty>,
    /// The column of the roster that `--report canvas=FILE` fills in
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// Say whose marks differ from this earlier JSON report, and through which cases
    #[arg(long, value_name = "JSON")]
    baseline: Option<PathBuf>,
    /// Write the matched sources as DIR/PROBLEM/STUDENT/…, for JPlag, Dolos or MOSS
    #[arg(long, value_name = "DIR")]
    collect: Option<PathBuf>,
    /// Code that the students were given, which is no copy while it is untouched; may be repeated
    #[arg(long, value_name = "FILE|DIR|ZIP")]
    starter: Vec<PathBuf>,
}

fn check_destinations(args: &Args) -> Result<()> {
    let reports = args.report.files.iter().map(|(_, path)| ("--report", path));
    let beside = [
        ("--feedback", &args.feedback),
        ("--collect", &args.marks.collect),
    ];
    let beside = beside
        .into_iter()
        .filter_map(|(flag, path)| Some((flag, path.as_ref()?)));
    let inputs = [
        ("the roster", args.roster.as_ref()),
        ("the submissions", Some(&args.submissions)),
    ];
    let inputs = Vec::from_iter(
        inputs.into_iter().chain(
            args.marks
                .adjust
                .iter()
                .map(|path| ("the --adjust sheet", Some(path))),
        ),
    );
    for (flag, path) in reports.chain(beside.clone()) {
        if let Some((input, _)) = inputs
            .iter()
            .find(|(_, input)| input.is_some_and(|input| real_path(input) == real_path(path)))
        {
            return Err(Error::Usage(format!(
                "{flag} would overwrite {input}; choose another name"
            )));
        }
    }
    match beside
        .clone()
        .find(|(_, path)| real_path(path).starts_with(real_path(&args.submissions)))
    {
        Some((flag, _)) => Err(Error::Usage(format!(
            "{flag} inside the submissions would be taken for a student; choose another folder"
        ))),
        None => Ok(()),
    }
}

fn platform(args: &Args, class: &ClassSubmissions) -> Result<Option<Lms>> {
    let usage = |what: &str| Err(Error::Usage(what.into()));
    match (&args.report.uploads()[..], &args.roster) {
        ([], _) if args.marks.assignment.is_some() => {
            usage("--assignment picks a column for --report canvas=FILE, which is not asked for")
        }
        ([], _) => Ok(None),
        ([_], None) if class.sheet.is_none() => usage(
            "a report for Canvas or Moodle fills in that platform's own sheet; pass it as --roster",
        ),
        ([ReportFormat::Canvas], _) => Ok(Some(Lms::Canvas)),
        ([_], _) => Ok(Some(Lms::Moodle)),
        _ => usage("the roster is either Canvas's or Moodle's; ask for one of the two reports"),
    }
}

pub fn main(args: &Args, console: &Console) -> Result<ExitStatus> {
    let settings = settings(&args.problem, &args.engine, args.language.as_deref())?;
    let settings = args.queue.add_to(settings)?;
    let marks = &args.marks;
    let download = ClassInputPaths {
        submissions: &args.submissions,
        scope: match args.one_student {
            true => DownloadScope::OneStudent,
            false => DownloadScope::Class,
        },
        roster: args.roster.as_deref(),
        adjust: &marks.adjust,
    };
    console.in_session(settings, |session| {
        let mut class = ClassSubmissions::read(session, &args.cases.target(), &download)?;
        if args.dry_run {
            session.announce_warnings(&class.problems);
            console.show(|out| dry_run::write(&class, out))?;
            return Ok(ExitStatus::Success);
        }
        check_destinations(args)?;
        let beside = args
            .feedback
            .iter()
            .chain(&marks.collect)
            .map(PathBuf::as_path);
        require_protected_reports(session.settings.engine, args.report.paths().chain(beside))?;
        if let (true, students @ 2..) = (
            args.report.wants(ReportFormat::Gradescope),
            class.students.len(),
        ) {
            return Err(Error::Usage(format!(
                "Gradescope's format holds one submission, and there are {students} students"
            )));
        }
        let marking = GradingOptions {
            penalty: marks.late_penalty,
            baseline: marks
                .baseline
                .as_deref()
                .map(BaselineReport::read)
                .transpose()?,
            starter: StarterCode::read(&marks.starter, &class.problems, &session.engine)?,
            upload: platform(args, &class)?,
            assignment: marks.assignment.as_deref(),
            lists_hand_marking: true,
            fix_tries: args.fix.tries(),
        };
        if let Some(folder) = &marks.collect {
            SourceExport::plan(&class, folder)?;
        }
        let report = grade(&mut class, &marking, session)?;
        publish(&class, &report, args, console)
    })
}

fn publish(
    class: &ClassSubmissions,
    report: &Report,
    args: &Args,
    console: &Console,
) -> Result<ExitStatus> {
    let is_note = |warning: &&Warning| matches!(warning, Warning::Download(_));
    let notes = Vec::from_iter(report.warnings.iter().filter(is_note));
    match notes.len() {
        count if count <= MAX_NOTES || console.verbosity == Verbosity::Verbose => {
            console.warn(notes)
        }
        count => console.warn(&[format!(
            "{count} notes, such as on files that are not graded; -v lists them"
        )]),
    }
    let published = args.report.publish(report, console);
    if args.report.format != ReportFormat::Table && console.verbosity != Verbosity::Quiet {
        for item in &report.review().needs_you {
            console.print_labelled(WARNING, "needs you:", &item.to_string());
        }
    }
    if !console.cancel.is_cancelled() {
        if let Some(path) = &args.feedback {
            write_feedback(path, class, report, args.published, console)?;
        }
        if let Some(folder) = &args.marks.collect {
            SourceExport::plan(class, folder)?.write()?;
        }
    }
    published?;
    let has_error = report.results.iter().any(|r| r.is_unresolved_error());
    Ok(match has_error {
        true => ExitStatus::JudgeError,
        false => ExitStatus::Success,
    })
}

fn write_feedback(
    path: &Path,
    class: &ClassSubmissions,
    report: &Report,
    is_published: bool,
    console: &Console,
) -> Result<()> {
    let audience = match is_published {
        true => Audience::StudentAfterPublishing,
        false => Audience::Student,
    };
    let is_withheld = |d: CaseDisclosure| {
        d.is_open_to(Audience::StudentAfterPublishing) && !d.is_open_to(audience)
    };
    let cases = class.problems.iter().flat_map(|p| p.selected_cases());
    if let count @ 1.. = cases.filter(|case| is_withheld(case.disclosure())).count() {
        let cases = pluralize(count, "case");
        console.warn([format!("feedback pages show only the verdict of {cases} with a later `visibility`; pass --published once students may see the rest")]);
    }
    if path.is_dir()
        || !path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("zip"))
    {
        return feedback_folder::write(path, report, audience, console);
    }
    write_file(path, |out| {
        let warnings = write_feedback_zip(class, report, audience, out)?;
        console.warn(
            warnings
                .iter()
                .map(|what| format!("{} {what}", path.display())),
        );
        Ok(())
    })
}
