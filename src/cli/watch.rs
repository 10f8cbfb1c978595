//! `run --watch`: judges again after each save.

use super::console::DOUBTFUL;
use super::setup::paths_or_default;
use super::{Console, Status, run::Args};
use crate::files::clutter::is_clutter;
use crate::problem::has_built_in_extension;
use crate::sandbox::interrupt;
use crate::workflow::{Error, Result};
use notify::event::{EventKind, ModifyKind};
use notify::{RecursiveMode, Watcher};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// An editor's save is several events; they are over after this much quiet.
const QUIET: Duration = Duration::from_millis(80);
const PROBLEM_EXTENSIONS: [&str; 8] = ["in", "out", "ans", "txt", "toml", "yaml", "xml", "h"];

/// Folders are watched and not files, because many editors save by renaming a new file into place.
struct Interest {
    /// Any change here counts.
    programs: Vec<PathBuf>,
    /// Here only sources and case files count.
    problems: Vec<PathBuf>,
    reports: Vec<PathBuf>,
    /// A command may write files itself, which must not start it again and again.
    is_command: bool,
}

fn real(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path).ok()?;
    absolute.canonicalize().ok().or_else(|| {
        Some(
            absolute
                .parent()?
                .canonicalize()
                .ok()?
                .join(absolute.file_name()?),
        )
    })
}

impl Interest {
    fn of(args: &Args) -> Self {
        let overrides = args.problem.overrides();
        let words = args
            .program
            .cmd
            .iter()
            .flat_map(|line| shlex::split(&line.to_string_lossy()))
            .flatten();
        let named = words
            .map(PathBuf::from)
            .chain(overrides.reference)
            .filter(|path| path.is_file());
        let programs = named
            .chain(args.program.solution.clone())
            .chain(overrides.checker)
            .chain(overrides.interactor);
        let mut problems: Vec<PathBuf> = paths_or_default(&args.cases.paths)
            .iter()
            .filter_map(|path| real(path))
            .collect();
        for path in &mut problems {
            let enclosing = path
                .ancestors()
                .find(|folder| crate::problem::is_problem(folder));
            *path = enclosing
                .or(path.parent().filter(|_| path.is_file()))
                .unwrap_or(path)
                .to_owned();
        }
        Self {
            programs: programs.filter_map(|path| real(&path)).collect(),
            problems,
            reports: args
                .report
                .files
                .iter()
                .filter_map(|(_, path)| real(path))
                .collect(),
            is_command: args.program.cmd.is_some(),
        }
    }

    fn folders(&self) -> Vec<(PathBuf, RecursiveMode)> {
        let files = self
            .programs
            .iter()
            .filter(|path| !path.is_dir())
            .filter_map(|path| Some(path.parent()?.to_owned()));
        let flat = files.chain(real(Path::new(".")).filter(|_| self.is_command));
        let deep: Vec<&PathBuf> = self
            .programs
            .iter()
            .chain(&self.problems)
            .filter(|path| path.is_dir())
            .collect();
        let flat = flat.filter(|folder| !deep.iter().any(|deep| folder.starts_with(deep)));
        let flat = flat.map(|folder| (folder, RecursiveMode::NonRecursive));
        flat.chain(
            deep.iter()
                .map(|&folder| (folder.clone(), RecursiveMode::Recursive)),
        )
        .collect()
    }

    fn includes(&self, path: &Path, while_running: bool) -> bool {
        if self.is_command && while_running && !has_built_in_extension(path)
            || self.reports.iter().any(|report| report == path)
        {
            return false;
        }
        let is_under = |roots: &[PathBuf]| roots.iter().any(|root| path.starts_with(root));
        let is_case = path.extension().is_some_and(|e| {
            PROBLEM_EXTENSIONS
                .iter()
                .any(|known| e.eq_ignore_ascii_case(known))
        });
        self.programs.iter().any(|program| program == path)
            || !is_clutter(path.file_name().unwrap_or_default(), false)
                && (is_under(&self.programs)
                    || is_under(&self.problems) && (is_case || has_built_in_extension(path))
                    || self.is_command && has_built_in_extension(path))
    }
}

fn wait_for_save(
    events: &Receiver<notify::Result<notify::Event>>,
    interest: &Interest,
) -> Result<()> {
    let matters = |event: notify::Result<notify::Event>, while_running| {
        event.is_ok_and(|event| {
            !matches!(
                event.kind,
                EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_))
            ) && event
                .paths
                .iter()
                .any(|path| interest.includes(path, while_running))
        })
    };
    std::thread::sleep(QUIET / 4);
    let mut is_saved = events
        .try_iter()
        .filter_map(|event| matters(event, true).then_some(()))
        .count()
        > 0;
    while !interrupt::requested() {
        match events.recv_timeout(QUIET) {
            Ok(event) => is_saved |= matters(event, false),
            Err(_) if is_saved => return Ok(()),
            Err(_) => {}
        }
    }
    Err(Error::Interrupted)
}

pub fn repeat(
    args: &Args,
    console: &Console,
    judge: impl Fn() -> Result<Status>,
) -> Result<Status> {
    let interest = Interest::of(args);
    let (sender, events) = channel();
    let cannot = |error: notify::Error| Error::Usage(format!("cannot watch for changes: {error}"));
    let mut watcher = notify::recommended_watcher(sender).map_err(cannot)?;
    for (folder, mode) in interest.folders() {
        watcher.watch(&folder, mode).map_err(cannot)?;
    }
    let mut has_run = false;
    loop {
        match judge() {
            // A mistyped argument will not mend itself, but a half-edited file will.
            Err(error @ Error::Usage(_)) if !has_run => return Err(error),
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            outcome => drop(outcome.map_err(|error| console.fail(&error))),
        }
        has_run = true;
        console.tell(DOUBTFUL, "watching", "for changes; Ctrl-C ends it\n");
        wait_for_save(&events, &interest)?;
    }
}
