//! `run --watch`: judges again after each save.

use super::console::{Console, WARNING};
use super::status::ExitStatus;
use crate::files::ignored::is_ignored;
use crate::import::{ProblemOverrides, is_case_word, split_words};
use crate::language::{LanguageRegistry, is_header};
use crate::model::Fault;
use crate::session::{Error, ProblemSelection, Result, SolutionChoice};
use notify::event::{EventKind, ModifyKind};
use notify::{RecursiveMode, Watcher};
use std::collections::{BTreeSet, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant, SystemTime};

/// One save in an editor causes several file events. The save counts as finished when no event has
/// arrived for this long.
const QUIET: Duration = Duration::from_millis(80);
const PROBLEM_EXTENSIONS: [&str; 9] = [
    "in", "out", "ans", "txt", "toml", "yaml", "yml", "xml", "json",
];

/// The paths whose changes start a new run. Their folders are watched, and not the files
/// themselves, because many editors save by renaming a new file into place.
pub struct WatchedPaths {
    /// Any change under these paths starts a run.
    programs: BTreeSet<PathBuf>,
    /// Under these paths, only a change to a source or a case file starts a run.
    problems: Vec<PathBuf>,
    /// The folder that holds the source file. In this folder, only a change to a case file or a
    /// subfolder starts a run.
    beside: Option<PathBuf>,
    reports: Vec<PathBuf>,
    /// Whether the program is a `--cmd` command. Files that the command writes must not start
    /// another run.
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

/// If `path` is a symbolic link, returns the absolute path of the link itself.
fn link(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path)
        .ok()
        .filter(|path| path.is_symlink())?;
    Some(real(absolute.parent()?)?.join(absolute.file_name()?))
}

fn missing_part(path: &Path) -> Option<PathBuf> {
    real(
        path.ancestors()
            .take_while(|outer| !outer.exists())
            .filter(|p| p.file_name().is_some())
            .last()?,
    )
}

/// Whether a file without an extension has a name that is typical of a case, such as `in1`. Most
/// other files without an extension are executables.
fn is_case_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    split_words(&name).iter().any(|word| is_case_word(word))
}

fn is_source(path: &Path) -> bool {
    LanguageRegistry::built_in().of_file(path).is_some()
}

impl WatchedPaths {
    pub fn new<'a>(
        target: &ProblemSelection,
        solution: &SolutionChoice,
        overrides: &ProblemOverrides,
        reports: impl Iterator<Item = &'a Path>,
    ) -> Self {
        let (words, path) = match solution {
            SolutionChoice::Command(line) => (shlex::split(&line.to_string_lossy()), None),
            SolutionChoice::Path(path) => (None, Some(path.clone())),
            SolutionChoice::Reference => (None, None),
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
            beside: (target.source.as_deref().and_then(real))
                .and_then(|source| Some(source.parent()?.to_owned())),
            reports: reports.filter_map(real).collect(),
            is_command: matches!(solution, SolutionChoice::Command(_)),
        }
    }

    /// Adds `paths` to the watched paths, and returns those that were not watched before. If a
    /// file's folder does not exist, that folder is added too.
    pub fn add<'a>(&mut self, paths: impl Iterator<Item = &'a PathBuf>) -> Vec<PathBuf> {
        let paths = paths.flat_map(|path| [real(path), link(path), missing_part(path)]);
        let new = paths
            .flatten()
            .filter(|path| self.programs.insert(path.clone()));
        new.collect()
    }

    fn folders(&self) -> Vec<(PathBuf, RecursiveMode)> {
        let files = self
            .programs
            .iter()
            .filter(|path| !path.is_dir())
            .filter_map(|path| Some(path.parent()?.to_owned()));
        let flat = files
            .chain(self.beside.clone())
            .chain(self.is_command.then(|| real(Path::new("."))).flatten());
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
            || !is_ignored(path.file_name().unwrap_or_default(), false)
                && (self.programs.iter().any(holds)
                    || self.problems.iter().any(holds)
                        && (is_case || is_header(path) || is_source(path))
                    || path.parent() == self.beside.as_deref()
                        && (is_case
                            || path.is_dir()
                            || path.extension().is_none() && is_case_name(path))
                    || self.is_command && is_source(path))
    }
}

fn wait_for_save(
    events: &Receiver<notify::Result<notify::Event>>,
    interest: &WatchedPaths,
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
    let earlier = events.try_iter().map(|event| matters(event, true));
    let mut saved = earlier.max().unwrap_or(false).then(Instant::now);
    while !console.cancel.is_cancelled() {
        // Unrelated events in these folders must not delay the run.
        if events
            .recv_timeout(QUIET)
            .is_ok_and(|event| matters(event, false))
        {
            saved = Some(Instant::now());
        } else if saved.is_some_and(|time| time.elapsed() >= QUIET) {
            return Ok(());
        }
    }
    Err(Fault::Cancelled.into())
}

/// Returns the folder's inode number, which changes if the folder is deleted and made again.
fn inode(folder: &Path) -> Option<u64> {
    folder.metadata().ok().map(|folder| folder.ino())
}

/// Calls `judge` once, and again after each save. `judge` returns further paths that its results
/// depend on, and those paths are then watched too.
pub fn repeat(
    mut interest: WatchedPaths,
    console: &Console,
    mut judge: impl FnMut() -> Result<Vec<PathBuf>>,
) -> Result<ExitStatus> {
    let (sender, events) = channel();
    let cannot = |error: notify::Error| Error::Usage(format!("cannot watch for changes: {error}"));
    let mut watcher = notify::recommended_watcher(sender).map_err(cannot)?;
    let mut watched = HashSet::new();
    let mut watch = |interest: &WatchedPaths| {
        let new = interest.folders().into_iter().filter(|(folder, mode)| {
            folder.is_dir() && watched.insert((folder.clone(), *mode, inode(folder)))
        });
        // An unreadable folder is skipped. A source may include a header from such a folder inside
        // an `#if` that is false on this machine.
        let is_listable = |folder: &Path| folder.read_dir().is_ok();
        (new.filter(|(folder, _)| is_listable(folder)))
            .try_for_each(|(folder, mode)| watcher.watch(&folder, mode))
            .map_err(cannot)
    };
    watch(&interest)?;
    let mut has_run = false;
    loop {
        let begun = SystemTime::now();
        match judge() {
            // An error in the first run is probably a mistyped argument, which no save will fix.
            Err(error @ Error::Usage(_)) if !has_run => return Err(error),
            Err(error @ (Error::Fault(Fault::Cancelled) | Error::OutputClosed)) => {
                return Err(error);
            }
            Err(error) => drop(console.fail(&error)),
            Ok(paths) => {
                let new = interest.add(paths.iter());
                watch(&interest)?;
                // The new paths were not watched during the run, so their modification times are
                // checked to find a save that was missed.
                let saved = |path: &PathBuf| {
                    path.metadata()
                        .ok()
                        .filter(|f| f.is_file())?
                        .modified()
                        .ok()
                };
                if new.iter().filter_map(saved).any(|time| time > begun) {
                    continue;
                }
            }
        }
        has_run = true;
        console.print_labelled(WARNING, "watching", "for changes; Ctrl-C ends it\n");
        wait_for_save(&events, &interest, console)?;
    }
}
