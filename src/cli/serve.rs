//! `minejudge serve`

use super::console::Console;
use super::options::{CaseSelectionArgs, EngineArgs, ProblemArgs, one_of, settings};
use super::queue::QueueArgs;
use super::status::ExitStatus;
use crate::server::{PublicUrl, ServeOptions, renew_staff_code, serve};
use crate::server_data::{DataDirectory, Ranking, ServerSettings};
use crate::session::{Error, Result};
use std::path::PathBuf;

/// Run an online judge, to which students submit from a browser
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge serve homework --roster class.csv --listen 0.0.0.0:8080 --closes 2030-03-01T23:59
  minejudge serve contest --roster teams.csv --ranking icpc --freeze 1h \\
      --opens 2030-03-01T13:00 --closes 2030-03-01T18:00
  minejudge serve homework --submissions canvas.zip --roster gradebook.csv
  minejudge grade homework --submissions minejudge-data --report marks.csv")]
pub struct Args {
    /// A problem, a folder of problems, or a zipped package [default: the problems of the last start;
    /// at first cases, else test, else the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder that holds the accounts, the submissions and the settings
    #[arg(long, value_name = "DIR", default_value = "minejudge-data")]
    data: PathBuf,
    /// The class list; each new student's code is written to accounts.csv in the data folder
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// Import work that was handed in elsewhere, to mark it by hand; importing again adds what changed
    #[arg(long, value_name = "DIR|ZIP")]
    submissions: Option<PathBuf>,
    /// The address and port; 0.0.0.0:8080 lets other machines in, and port 0 takes any that is free
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// The address that people use, if it has a name of its own or there is a proxy
    #[arg(long, value_name = "URL")]
    public_url: Option<PublicUrl>,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    upkeep: MaintenanceArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    queue: QueueArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Settings (stored, and also on the staff's settings page)")]
struct RuleArgs {
    /// When students can see the problems: local, as in 2030-03-01T09:00, or RFC 3339
    #[arg(long, value_name = "TIME")]
    opens: Option<String>,
    /// The deadline
    #[arg(long, value_name = "TIME")]
    closes: Option<String>,
    /// Whether there is a scoreboard, and by which rules [default: none]
    #[arg(long, value_parser = one_of(&Ranking::ALL, |ranking| ranking.name().into()))]
    ranking: Option<Ranking>,
    /// How long before the deadline the scoreboard stops showing other people's results, such as 1h
    #[arg(long, value_name = "DURATION")]
    freeze: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "In place of serving (these also work while a server runs)")]
struct MaintenanceArgs {
    /// Copy the data folder to this new folder, on which --data can start a server
    #[arg(long, value_name = "DIR")]
    backup: Option<PathBuf>,
    /// Give the first staff account a new code, and write it to staff.csv in the data folder
    #[arg(long, conflicts_with = "backup")]
    renew_staff_code: bool,
}

fn upkeep(args: &Args, console: &Console) -> Result<()> {
    let missing = || {
        Error::Usage(format!(
            "{} is not a server's data folder; name that with --data",
            args.data.display()
        ))
    };
    let directory = DataDirectory::existing(&args.data).ok_or_else(missing)?;
    let written = match &args.upkeep.backup {
        Some(path) => directory.back_up(path).map(|()| path.clone())?,
        None => renew_staff_code(&directory)?,
    };
    console.show(|out| writeln!(out, "wrote {}", written.display()))
}

pub fn main(args: &Args, console: &Console) -> Result<ExitStatus> {
    if args.upkeep.backup.is_some() || args.upkeep.renew_staff_code {
        return upkeep(args, console).map(|()| ExitStatus::Success);
    }
    let RuleArgs {
        opens,
        closes,
        ranking,
        freeze,
    } = &args.rules;
    let flags = [
        ("opens", opens.clone()),
        ("closes", closes.clone()),
        ("ranking", ranking.map(|it| it.name().into())),
        ("freeze", freeze.clone()),
    ];
    let flags = Vec::from_iter(
        flags
            .into_iter()
            .filter_map(|(name, text)| Some((name, text?))),
    );
    // A mistyped value is refused before the data folder is created.
    for (name, text) in &flags {
        ServerSettings::default()
            .set(name, text)
            .map_err(|what| Error::Usage(format!("--{name}: {what}")))?;
    }
    let options = ServeOptions {
        paths: args.paths.clone(),
        default_paths: CaseSelectionArgs {
            paths: Vec::new(),
            cases: Vec::new(),
        }
        .target()
        .paths,
        data: args.data.clone(),
        roster: args.roster.clone(),
        submissions: args.submissions.clone(),
        listen: args.listen.clone(),
        public_url: args.public_url.clone(),
        settings: flags,
    };
    let settings = args
        .queue
        .add_to(settings(&ProblemArgs::default(), &args.engine, None)?)?;
    console.in_session(settings, |session| {
        // The server goes on even if nobody reads its standard output.
        serve(session, &options, |address| {
            drop(console.show(|out| writeln!(out, "listening on http://{address}")))
        })?;
        Ok(ExitStatus::Success)
    })
}
