//! Writes to standard output, and shows errors, warnings and progress on standard error.

use super::{interrupt, logging, status::ExitStatus};
use crate::model::{Fault, ProgressEvent, printable_lines};
use crate::mutex::lock;
use crate::report::Verbosity;
use crate::sandbox::CancelToken;
use crate::session::{CommandSettings, Error, Result, Session};
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, Once};

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();

#[derive(clap::Args)]
#[command(next_help_heading = "Display")]
pub struct ConsoleArgs {
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
    /// Print only the summary and errors
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    quiet: bool,
    /// List every case and explain every failure
    #[arg(short, long, global = true)]
    verbose: bool,
}

/// Clones share the progress bar and the cancel token.
#[derive(Clone)]
pub struct Console {
    pub verbosity: Verbosity,
    /// Ctrl-C cancels this token once a session has begun.
    pub cancel: CancelToken,
    signal_handlers: Arc<Once>,
    color: ColorChoice,
    bar: Arc<Mutex<Option<ProgressBar>>>,
}

impl Console {
    /// Runs a command, prints its error if it fails, and returns the exit code.
    pub fn serve(
        args: &ConsoleArgs,
        command: impl FnOnce(&Self) -> Result<ExitStatus>,
    ) -> ExitStatus {
        let console = &Self::new(args);
        // With this handler, a write that exceeds `ulimit -f` fails with an error and does not kill
        // the process. The signal is not simply ignored, because the judged programs would inherit
        // that setting.
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        let status = logging::start()
            .and_then(|()| command(console))
            .unwrap_or_else(|error| console.fail(&error));
        match console.cancel.is_cancelled() && status != ExitStatus::Interrupted {
            true => console.fail(&Fault::Cancelled.into()),
            false => status,
        }
    }

    /// Starts a session, and from then on turns Ctrl-C into a cancellation. A command without a
    /// session, such as `solve`, has nothing to clean up and is ended by Ctrl-C at once.
    pub fn in_session<T>(
        &self,
        settings: CommandSettings,
        work: impl FnOnce(&Session) -> Result<T>,
    ) -> Result<T> {
        self.catch_interrupts()?;
        let console = self.clone();
        let observer = Arc::new(move |event: ProgressEvent| console.observe(event));
        work(&Session::start(settings, self.cancel.clone(), observer)?)
    }

    pub fn catch_interrupts(&self) -> io::Result<()> {
        let mut caught = Ok(());
        self.signal_handlers
            .call_once(|| caught = interrupt::catch(&self.cancel));
        caught
    }

    fn new(args: &ConsoleArgs) -> Self {
        Self {
            cancel: CancelToken::default(),
            signal_handlers: Arc::new(Once::new()),
            verbosity: match (args.quiet, args.verbose) {
                (true, _) => Verbosity::Quiet,
                (_, true) => Verbosity::Verbose,
                _ => Verbosity::Normal,
            },
            color: match args.color {
                clap::ColorChoice::Auto => ColorChoice::Auto,
                clap::ColorChoice::Always => ColorChoice::Always,
                clap::ColorChoice::Never => ColorChoice::Never,
            },
            bar: Arc::default(),
        }
    }

    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        lock(&self.bar)
    }

    fn clear_progress(&self) {
        self.bar().take().inspect(|bar| bar.finish_and_clear());
    }

    fn observe(&self, event: ProgressEvent) {
        match event {
            ProgressEvent::Warning(warning) => self.warn([warning]),
            ProgressEvent::Notice(_) if self.verbosity == Verbosity::Quiet => {}
            ProgressEvent::Notice(notice) => self.print_labelled(GOOD, "ready:", notice),
            ProgressEvent::Steps(count) => {
                if let Some(bar) = &*self.bar() {
                    bar.inc(count as u64);
                }
            }
            ProgressEvent::Stage { .. }
                if self.verbosity == Verbosity::Quiet || !io::stderr().is_terminal() => {}
            ProgressEvent::Stage { name, steps } => {
                self.clear_progress();
                let layout = if steps > 1 {
                    "{msg} [{bar:30}] {pos}/{len}, {eta} left"
                } else {
                    "{msg}…"
                };
                let style =
                    ProgressStyle::with_template(layout).map(|style| style.progress_chars("=> "));
                let bar = style.map(|style| {
                    ProgressBar::new(steps as u64)
                        .with_style(style)
                        .with_message(name)
                });
                *self.bar() = bar.ok().inspect(ProgressBar::tick);
            }
        }
    }

    fn write_to(
        &self,
        stream: impl Write,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.clear_progress();
        let mut out = BufWriter::new(stream);
        let written = fill(&mut out).and_then(|()| out.flush());
        written.map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Error::OutputClosed,
            _ => Fault::Machine(format!("cannot write to standard output: {error}")).into(),
        })
    }

    /// Writes text for people. Colours are kept or removed as the terminal and `--color` require.
    pub fn show(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.write_to(AutoStream::new(io::stdout().lock(), self.color), fill)
    }

    /// Writes data for other programs, with every byte unchanged.
    pub fn emit(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.write_to(io::stdout().lock(), fill)
    }

    /// Writes a labelled line to standard error. A failure is ignored, since it cannot be reported.
    pub fn print_labelled(&self, style: Style, label: &str, message: &str) {
        self.clear_progress();
        let line = format!("{style}{label}{style:#} {}\n", printable_lines(message));
        let _ = AutoStream::new(io::stderr().lock(), self.color).write_all(line.as_bytes());
    }

    /// Copies a judged program's standard error to minejudge's standard error.
    pub fn relay(&self, text: &str) {
        self.clear_progress();
        let _ = io::stderr().write_all(printable_lines(text).as_bytes());
    }

    pub fn warn(&self, warnings: impl IntoIterator<Item = impl ToString>) {
        for warning in warnings {
            if self.verbosity != Verbosity::Quiet {
                self.print_labelled(WARNING, "warning:", &warning.to_string());
            }
        }
    }

    pub fn fail(&self, error: &Error) -> ExitStatus {
        match error {
            Error::OutputClosed => {}
            // Ctrl-C is the usual way to end `serve`, `listen` and `--watch`, so it is not called an error.
            Error::Fault(Fault::Cancelled) => {
                self.print_labelled(WARNING, "stopped:", &error.to_string())
            }
            _ => self.print_labelled(BAD, "error:", &error.to_string()),
        }
        match error {
            Error::Usage(_) => ExitStatus::Usage,
            Error::Fault(Fault::Cancelled) => ExitStatus::Interrupted,
            Error::Fault(_) | Error::OutputClosed => ExitStatus::JudgeError,
        }
    }
}
