//! Finds a compiler or runtime, what identifies it, and the least that the sandbox must open for it.

use crate::cache::Cache;
use crate::files::{Digest, Stamp};
use crate::model::{Fault, Limits};
use crate::sandbox::{
    FileAccess, Isolation, Job, OutputExcerpt, ResourceLimits, Runner, Stderr, UserAccount,
    no_input,
};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The parts of an installation that a toolchain reads. The first ones are safe to open even where
/// it shares its folder with the user's own files, as in `~/.local`.
const CODE_FOLDERS: [&str; 4] = ["lib", "lib64", "libexec", "include"];
const OTHER_PARTS: [&str; 7] = [
    "bin",
    "share",
    "ssl",
    "pyvenv.cfg",
    "lib_pypy",
    "x86_64-",
    "aarch64-",
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Known {
    version: Vec<String>,
    locate: Vec<String>,
    after: String,
    append: String,
    pub needs: Vec<String>,
    settings: Vec<String>,
    whole: bool,
    install: Option<String>,
    pub ubuntu: Vec<String>,
}

static TABLE: LazyLock<HashMap<String, Known>> = LazyLock::new(|| {
    toml::from_str(include_str!("tools.toml")).expect("the table of tools is well-formed")
});

/// Checks that a script's `#!` line can work, and returns the known tool that it looks up.
pub fn interpreter(line: &str, isolation: Isolation) -> Result<Option<&str>, Fault> {
    let mut words = line
        .split_whitespace()
        .filter(|word| !word.starts_with('-') && !word.contains('='));
    let command = words
        .find(|word| !word.ends_with("/env"))
        .unwrap_or_default();
    if TABLE.contains_key(command) {
        return Ok(Some(command));
    }
    let is_reachable =
        |path: PathBuf| isolation != Isolation::Isolated || FileAccess::default().exposure()(&path);
    let problem = match on_path(command, isolation.account())
        .and_then(|path| path.canonicalize().ok())
        .map(is_reachable)
    {
        Some(true) => return Ok(None),
        Some(false) => "lies outside the sandbox; add its language to problem.toml",
        None => "was not found; install it",
    };
    Err(Fault::Toolchain(format!(
        "the script's interpreter `{command}` {problem}"
    )))
}

pub fn known(command: &str) -> &'static Known {
    static NOTHING: LazyLock<Known> = LazyLock::new(Known::default);
    TABLE.get(command).unwrap_or(&NOTHING)
}

#[derive(Clone, Debug)]
pub struct Executable {
    pub path: PathBuf,
    pub version: String,
    /// The version with the file's stamp, which tells apart two builds of one version.
    pub identity: String,
    pub readable: Vec<PathBuf>,
    stamp: Option<Stamp>,
}

impl Executable {
    pub fn is_current(&self) -> bool {
        Stamp::of(&self.path) == self.stamp
    }
}

/// The commands that a language uses, by the names that it calls them.
#[derive(Debug, Default)]
pub struct Toolchain(pub BTreeMap<String, Executable>);

impl Toolchain {
    pub fn identity(&self) -> Vec<&str> {
        self.0
            .values()
            .map(|executable| executable.identity.as_str())
            .collect()
    }
}

/// A relative folder on PATH could be a student's. What is closed to the user of `--run-as`, as
/// root's own pyenv is, is passed over.
fn on_path(command: &str, user: Option<UserAccount>) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    let folders = std::env::split_paths(&folders).filter(|folder| folder.is_absolute());
    let here = std::env::current_dir().unwrap_or_default();
    let mut found = which::which_in_all(command, std::env::join_paths(folders).ok(), here).ok()?;
    found.find(|path| is_open_to(user, path))
}

fn is_open_to(user: Option<UserAccount>, path: &Path) -> bool {
    let can_read = |user: UserAccount, path| matches!(user.first_readable(&[path]), Ok(Some(_)));
    user.is_none_or(|user| can_read(user, path) && can_read(user, path.parent().unwrap_or(path)))
}

/// It runs in an empty folder, since a version manager obeys files in the current one, and those
/// may be a student's.
fn ask(runner: Runner, path: &Path, arguments: &[String]) -> Result<Result<String, String>, Fault> {
    let job = Job {
        argv: [path.into()]
            .into_iter()
            .chain(arguments.iter().map(Into::into))
            .collect(),
        env: Vec::new(),
        in_work_folder: true,
        access: FileAccess::default(),
        output_file: None,
        bounds: ResourceLimits::of(&Limits::JURY),
    };
    let mut printed = OutputExcerpt::default();
    let mut lease = runner.lease(Isolation::Trusted)?;
    let execution = lease.run(&job, &no_input()?, &mut printed, Stderr::Merge)?;
    if execution.may_have_been_killed() {
        return Err(Fault::Machine(format!(
            "{} was killed from outside",
            path.display()
        )));
    }
    Ok(if execution.succeeded() {
        Ok(printed.text())
    } else {
        Err(printed.text())
    })
}

fn entries_starting_with<'a>(
    folder: &Path,
    starts: &'a [impl AsRef<str>],
) -> impl Iterator<Item = PathBuf> + 'a {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let is_wanted = move |name: &str| starts.iter().any(|start| name.starts_with(start.as_ref()));
    entries
        .filter(move |e| e.file_name().to_str().is_some_and(is_wanted))
        .map(|e| e.path())
}

fn installation(executable: &Path, known: &Known) -> Vec<PathBuf> {
    let mut readable = vec![executable.to_owned()];
    let bin = executable.parent().filter(|folder| folder.ends_with("bin"));
    let Some(prefix) = bin.and_then(Path::parent) else {
        return readable;
    };
    if ["/", "/usr", "/usr/local"]
        .iter()
        .any(|system| prefix == Path::new(system))
    {
        return readable;
    }
    let home = std::env::home_dir()
        .and_then(|home| home.canonicalize().ok())
        .unwrap_or_default();
    let real = prefix.canonicalize().unwrap_or_default();
    readable.extend(CODE_FOLDERS.map(|folder| prefix.join(folder)));
    if !home.join(".local").starts_with(real) {
        readable.extend(entries_starting_with(prefix, &OTHER_PARTS));
        readable.extend(known.whole.then(|| prefix.to_owned()));
    }
    readable
}

/// Such a file starts nothing to print its version, so an unchanged one need not be asked again.
/// Apple's, and ccache, only pass the question on.
fn is_gcc_itself(real: &Path) -> bool {
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    cfg!(target_os = "linux")
        && real.starts_with("/usr/bin")
        && name.split('-').any(|part| part == "gcc" || part == "g++")
}

fn remembered(
    cache: &Cache,
    key: Digest,
    ask: impl Fn() -> Result<String, Fault>,
) -> Result<String, Fault> {
    let entry = format!("{key}.version");
    let stored = cache
        .read(&entry)
        .and_then(|file| io::read_to_string(file).ok());
    if let Some(Ok(version)) = stored.map(|text| serde_json::from_str(&text)) {
        return Ok(version);
    }
    let version = ask()?;
    cache.store_quickly(&entry, |out| out.write_all(&serde_json::to_vec(&version)?));
    Ok(version)
}

pub fn find(
    runner: Runner,
    cache: &Cache,
    command: &str,
    user: Option<UserAccount>,
) -> Result<Executable, Fault> {
    let known = known(command);
    let missing = |problem: &str| {
        let package = known.install.as_deref().unwrap_or("it");
        Fault::Toolchain(format!(
            "`{command}` {problem}; install {package}, or put it on PATH"
        ))
    };
    let closed = || missing("is closed to the user of --run-as");
    let lacking = || on_path(command, None).map_or_else(|| missing("was not found"), |_| closed());
    let mut paths = vec![on_path(command, user).ok_or_else(lacking)?];
    let real = paths[0].canonicalize()?;
    let is_itself = real
        .file_name()
        .is_some_and(|name| name.to_string_lossy().starts_with(command));
    let is_plain = is_itself && (real.starts_with("/usr/bin") || real.starts_with("/usr/lib"));
    let answer = |path: &Path, arguments| {
        let first_line = |text: &str| text.lines().next().unwrap_or_default().to_owned();
        ask(runner, path, arguments)?
            .map_err(|printed| missing(&format!("does not work ({})", first_line(&printed))))
    };
    if !known.locate.is_empty() && !is_plain {
        let printed = answer(&paths[0], &known.locate)?;
        let places = printed
            .lines()
            .filter_map(|line| line.trim().strip_prefix(&known.after));
        let places = places.map(|place| PathBuf::from(format!("{place}{}", known.append)));
        let places: Vec<PathBuf> = places
            .filter(|path| path.is_absolute() && path.is_file())
            .collect();
        paths = if places.is_empty() { paths } else { places };
    }
    let path = paths[0].clone();
    if !is_open_to(user, &path) {
        return Err(closed());
    }
    let stamp = Stamp::of(&path);
    let ask_version = || Ok(answer(&path, &known.version)?.trim().to_owned());
    let version = match known.version.is_empty() {
        true => String::new(),
        false if is_gcc_itself(&real) => {
            remembered(cache, Cache::key(&(&path, stamp)), ask_version)?
        }
        false => ask_version()?,
    };
    paths.push(path.canonicalize()?);
    let mut readable: Vec<PathBuf> = paths
        .iter()
        .flat_map(|path| installation(path, known))
        .collect();
    readable.extend(entries_starting_with(Path::new("/etc"), &known.settings));
    readable.sort();
    readable.dedup();
    Ok(Executable {
        identity: format!("{} {version} {stamp:?}", path.display()),
        stamp,
        path,
        version,
        readable,
    })
}
