//! `minejudge worker`, and the flags that send tasks to it.

use super::console::Console;
use super::options::{EngineArgs, ProblemArgs, settings};
use super::status::ExitStatus;
use crate::model::Seconds;
use crate::queue::{self, Queue, QueueOptions, QueueUrl, host_name, worker_name};
use crate::sandbox::Isolation;
use crate::session::{CommandSettings, Error, Result};
use std::time::Duration;

/// A worker tries for this long to fetch a file or store a result, and then leaves the task to
/// another worker.
const WORKER_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
#[command(next_help_heading = "Many machines")]
pub struct QueueArgs {
    /// Judge on the workers of this NATS server, such as nats://HOST:4222
    #[arg(long, value_name = "URL")]
    queue: Option<String>,
    /// The worker that decides times near the limit [default: the first by name]
    #[arg(long, value_name = "WORKER", requires = "queue", value_parser = worker_name)]
    settle_on: Option<String>,
    /// How long to wait while there is no worker, or the server is away
    #[arg(long, value_name = "TIME", default_value = "30s")]
    queue_wait: Seconds,
}

fn options(url: &str, timeout: Duration, settle_on: Option<String>) -> Result<QueueOptions> {
    match Queue::UNAVAILABLE {
        Some(advice) => Err(Error::Usage(advice.into())),
        None => Ok(QueueOptions {
            url: QueueUrl(url.to_owned()),
            timeout,
            settle_on,
        }),
    }
}

impl QueueArgs {
    pub fn add_to(&self, mut settings: CommandSettings) -> Result<CommandSettings> {
        if let Some(url) = &self.queue {
            settings.queue = Some(options(url, self.queue_wait.0, self.settle_on.clone())?);
            if settings.engine.isolation != Isolation::Isolated {
                return Err(Error::Usage(
                    "workers always use the sandbox, so --queue goes with no other isolation"
                        .into(),
                ));
            }
        }
        Ok(settings)
    }
}

/// Judge what `grade --queue` and `verify --queue` send, until Ctrl-C
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  nats-server -js                                 on one machine
  minejudge worker --queue nats://HOST:4222       on each
  minejudge grade cases --submissions class.zip --queue nats://HOST:4222

Credentials come from the URL, or from NATS_USER, NATS_PASSWORD, NATS_CREDS, NATS_CA, NATS_CERT and NATS_KEY.")]
pub struct Args {
    /// The NATS server, such as nats://HOST:4222
    #[arg(long, value_name = "URL")]
    queue: String,
    /// What results call this worker; no two may share it [default: the host's name and the process's number]
    #[arg(long, value_name = "NAME", value_parser = worker_name)]
    name: Option<String>,
    /// How many programs run at once [default: the number of cores]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Keep no builds or results past this worker's end
    #[arg(long)]
    no_cache: bool,
}

fn usual_name() -> String {
    let host = host_name().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    format!("{host:.50}-{}", std::process::id())
}

pub fn worker(args: &Args, console: &Console) -> Result<ExitStatus> {
    let options = options(&args.queue, WORKER_TIMEOUT, None)?;
    let name = args.name.clone().unwrap_or_else(usual_name);
    let engine = EngineArgs {
        jobs: args.jobs,
        no_cache: args.no_cache,
        ..EngineArgs::default()
    };
    let settings = settings(&ProblemArgs::default(), &engine, None)?;
    console.in_session(settings, |session| {
        queue::serve(&session.engine, &options, &name)?;
        Ok(ExitStatus::Success)
    })
}
