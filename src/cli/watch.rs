//! `run --watch`: judges again after each save.

use super::console::{Console, DOUBTFUL, reader_left};
use super::status::Status;
use crate::files::clutter::is_clutter;
use crate::model::Fault;
use crate::problem::{Languages, Overrides, is_header};
use crate::workflow::{Error, Result, Solution, Target};
use notify::event::{EventKind, ModifyKind};
use notify::{RecursiveMode, Watcher};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// An editor's save is several events; they are over after this much quiet.
const QUIET: Duration = Duration::from_millis(80);
const PROBLEM_EXTENSIONS: [&str; 7] = ["in", "out", "ans", "txt", "toml", "yaml", "xml"];

/// Folders are watched and not files, because many editors save by renaming a new file into place.
pub struct Interest {
    /// Any change here counts.
    programs: BTreeSet<PathBuf>,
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

fn is_source(path: &Path) -> bool {
    Languages::built_in().of_file(path).is_some()
}

impl Interest {
    pub fn new<'a>(
        target: &Target,
        solution: &Solution,
        overrides: &Overrides,
        reports: impl Iterator<Item = &'a Path>,
    ) -> Self {
        let (words, path) = match solution {
            Solution::Command(line) => (shlex::split(&line.to_string_lossy()), None),
            Solution::Path(path) => (None, Some(path.clone())),
            Solution::Reference => (None, None),
        };
        let named = words.into_iter().flatten().map(PathBuf::from);
        let programs = (named.chain(overrides.reference.clone()))
            .filter(|path| path.is_file())
            .chain(path)
            .chain(overrides.checker.clone())
            .chain(overrides.interactor.clone());
        let mut problems: Vec<PathBuf> =
            target.paths.iter().filter_map(|path| real(path)).collect();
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
            reports: reports.filter_map(real).collect(),
            is_command: matches!(solution, Solution::Command(_)),
        }
    }

    fn folders(&self) -> Vec<(PathBuf, RecursiveMode)> {
        let files = self
            .programs
            .iter()
            .filter(|path| !path.is_dir())
            .filter_map(|path| Some(path.parent()?.to_owned()));
        let flat = files.chain(self.is_command.then(|| real(Path::new("."))).flatten());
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
        if self.is_command && while_running && !is_source(path)
            || self.reports.iter().any(|report| report == path)
        {
            return false;
        }
        let holds = |root: &PathBuf| path.starts_with(root);
        let is_case = path.extension().is_some_and(|e| {
            PROBLEM_EXTENSIONS
                .iter()
                .any(|known| e.eq_ignore_ascii_case(known))
        });
        self.programs.contains(path)
            || !is_clutter(path.file_name().unwrap_or_default(), false)
                && (self.programs.iter().any(holds)
                    || self.problems.iter().any(holds)
                        && (is_case || is_header(path) || is_source(path))
                    || self.is_command && is_source(path))
    }
}

fn wait_for_save(
    events: &Receiver<notify::Result<notify::Event>>,
    interest: &Interest,
    console: &Console,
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
    while !console.cancel.is_raised() {
        match events.recv_timeout(QUIET) {
            Ok(event) => is_saved |= matters(event, false),
            Err(_) if is_saved => return Ok(()),
            Err(_) => {}
        }
    }
    Err(Fault::Cancelled.into())
}

/// `judge` returns the further paths that its results depend on.
pub fn repeat(
    mut interest: Interest,
    console: &Console,
    judge: impl Fn() -> Result<Vec<PathBuf>>,
) -> Result<Status> {
    let (sender, events) = channel();
    let cannot = |error: notify::Error| Error::Usage(format!("cannot watch for changes: {error}"));
    let mut watcher = notify::recommended_watcher(sender).map_err(cannot)?;
    let mut watched = HashSet::new();
    let mut watch = |interest: &Interest| {
        let mut new = interest
            .folders()
            .into_iter()
            .filter(|(folder, _)| watched.insert(folder.clone()));
        new.try_for_each(|(folder, mode)| watcher.watch(&folder, mode))
            .map_err(cannot)
    };
    watch(&interest)?;
    let mut has_run = false;
    loop {
        match judge() {
            // A mistyped argument will not mend itself, but a half-edited file will.
            Err(error @ Error::Usage(_)) if !has_run => return Err(error),
            Err(error @ Error::Fault(Fault::Cancelled)) => return Err(error),
            Err(error) if reader_left(&error) => return Err(error),
            Err(error) => drop(console.fail(&error)),
            Ok(paths) => {
                interest
                    .programs
                    .extend(paths.iter().filter_map(|path| real(path)));
                watch(&interest)?;
            }
        }
        has_run = true;
        console.tell(DOUBTFUL, "watching", "for changes; Ctrl-C ends it\n");
        wait_for_save(&events, &interest, console)?;
    }
}
