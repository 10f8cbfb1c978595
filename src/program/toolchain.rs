//! Finds a compiler or runtime, its version, and the smallest set of paths that the sandbox must
//! let it read.

use crate::cache::DiskCache;
use crate::files::{Digest, FileStamp};
use crate::model::{Fault, Limits};
use crate::sandbox::{
    Isolation, OutputExcerpt, ReadAccessRules, ResourceLimits, SandboxJob, SandboxRunner,
    StderrDestination, UnixUser, no_input,
};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The folders of an installation that a toolchain reads. The sandbox can safely allow them even if
/// the installation prefix also holds the user's own files, as `~/.local` does. It is not safe to
/// allow `OTHER_PARTS` in such a prefix.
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

/// How to find one known compiler or runtime, and what it needs. `tools.toml` explains the fields.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ToolInfo {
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

static KNOWN_TOOLS: LazyLock<HashMap<String, ToolInfo>> = LazyLock::new(|| {
    toml::from_str(include_str!("tools.toml")).expect("the table of tools is well-formed")
});

/// Checks that the interpreter in a script's `#!` line can run. Returns the interpreter's name if
/// `tools.toml` lists it.
pub fn interpreter(line: &str, isolation: Isolation) -> Result<Option<&str>, Fault> {
    let mut words = line
        .split_whitespace()
        .filter(|word| !word.starts_with('-') && !word.contains('='));
    let command = words
        .find(|word| !word.ends_with("/env"))
        .unwrap_or_default();
    if KNOWN_TOOLS.contains_key(command) {
        return Ok(Some(command));
    }
    let is_reachable = |path: PathBuf| {
        isolation != Isolation::Isolated || ReadAccessRules::default().readable_test()(&path)
    };
    let found = on_path(command, isolation.account());
    let real = found.and_then(|path| path.canonicalize().ok());
    let problem = match real.map(is_reachable) {
        Some(true) => return Ok(None),
        Some(false) => "lies outside the sandbox; add its language to problem.toml",
        None => "was not found; install it",
    };
    Err(Fault::Toolchain(format!(
        "the script's interpreter `{command}` {problem}"
    )))
}

pub fn tool_info(command: &str) -> &'static ToolInfo {
    static NOTHING: LazyLock<ToolInfo> = LazyLock::new(ToolInfo::default);
    KNOWN_TOOLS.get(command).unwrap_or(&NOTHING)
}

/// A compiler or runtime that was found on this machine.
#[derive(Clone, Debug)]
pub struct InstalledTool {
    pub path: PathBuf,
    pub version: String,
    /// The tool's path, version and file metadata. The metadata distinguishes two builds of the
    /// same version.
    pub identity: String,
    pub readable: Vec<PathBuf>,
    stamp: Option<FileStamp>,
}

impl InstalledTool {
    pub fn is_current(&self) -> bool {
        FileStamp::of(&self.path) == self.stamp
    }
}

/// The executables that a language uses, keyed by their names in the language's commands.
#[derive(Debug, Default)]
pub struct Toolchain(pub BTreeMap<String, InstalledTool>);

impl Toolchain {
    pub fn identity(&self) -> Vec<&str> {
        self.0.values().map(|tool| &*tool.identity).collect()
    }

    /// Returns the metadata of the folders that hold Python's installed packages. It changes when a
    /// package is installed, upgraded or removed.
    pub fn python_package_stamps(&self) -> Vec<FileStamp> {
        let prefixes = self
            .0
            .values()
            .filter_map(|tool| tool.path.ancestors().nth(2));
        let folders = prefixes.flat_map(|prefix| [prefix.join("lib"), prefix.join("local/lib")]);
        let versions = folders.flat_map(|folder| {
            Vec::from_iter(entries_starting_with(&folder, &["python3", "pypy3"]))
        });
        let packages = versions
            .flat_map(|folder| ["site-packages", "dist-packages"].map(|name| folder.join(name)));
        packages
            .filter_map(|folder| FileStamp::of(&folder))
            .collect()
    }
}

/// Searches PATH for a command. It skips relative directories, which could be a student's, and
/// files that the user of `--run-as` cannot read, such as root's own pyenv.
fn on_path(command: &str, user: Option<UnixUser>) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    let folders = std::env::split_paths(&folders).filter(|folder| folder.is_absolute());
    let here = std::env::current_dir().unwrap_or_default();
    let mut found = which::which_in_all(command, std::env::join_paths(folders).ok(), here).ok()?;
    found.find(|path| is_open_to(user, path))
}

fn is_open_to(user: Option<UnixUser>, path: &Path) -> bool {
    let can_read = |user: UnixUser, path| matches!(user.first_readable(&[path]), Ok(Some(_)));
    user.is_none_or(|user| can_read(user, path) && can_read(user, path.parent().unwrap_or(path)))
}

/// Runs a tool outside the sandbox, and returns its output. The tool runs in an empty directory,
/// because a version manager reads config files from the current directory, and a student could
/// have written those files.
fn run_tool(
    runner: SandboxRunner,
    path: &Path,
    arguments: &[String],
) -> Result<Result<String, String>, Fault> {
    let arguments = arguments.iter().map(Into::into);
    let job = SandboxJob {
        argv: [path.into()].into_iter().chain(arguments).collect(),
        env: Vec::new(),
        ignores_metadata_changes: false,
        in_work_folder: true,
        access: ReadAccessRules::default(),
        output_file: None,
        limits: ResourceLimits::of(&Limits::JURY),
    };
    let mut printed = OutputExcerpt::default();
    let mut lease = runner.lease(Isolation::Trusted)?;
    let execution = lease.run(&job, &no_input()?, &mut printed, StderrDestination::Merge)?;
    if execution.may_have_been_killed() {
        let what = format!("{} was killed from outside", path.display());
        return Err(Fault::Machine(what));
    }
    let text = printed.text();
    Ok(if execution.succeeded() {
        Ok(text)
    } else {
        Err(text)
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

fn installation(executable: &Path, known: &ToolInfo) -> Vec<PathBuf> {
    let mut readable = vec![executable.to_owned()];
    let bin = executable.parent().filter(|folder| folder.ends_with("bin"));
    let Some(prefix) = bin.and_then(Path::parent) else {
        return readable;
    };
    if ["/", "/usr", "/usr/local"].map(Path::new).contains(&prefix) {
        return readable;
    }
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    let real = prefix.canonicalize().unwrap_or_default();
    readable.extend(CODE_FOLDERS.map(|folder| prefix.join(folder)));
    if !home.unwrap_or_default().join(".local").starts_with(real) {
        readable.extend(entries_starting_with(prefix, &OTHER_PARTS));
        readable.extend(known.whole.then(|| prefix.to_owned()));
    }
    readable
}

/// Returns whether this file is GCC itself, whose version cannot change unless the file does.
/// Apple's `gcc` and ccache only start another compiler.
fn is_gcc_itself(real: &Path) -> bool {
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    cfg!(target_os = "linux")
        && real.starts_with("/usr/bin")
        && name.split('-').any(|part| part == "gcc" || part == "g++")
}

fn cached_version(
    cache: &DiskCache,
    key: Digest,
    run_tool: impl Fn() -> Result<String, Fault>,
) -> Result<String, Fault> {
    let entry = format!("{key}.version");
    let stored = cache.read(&entry).map(io::BufReader::new);
    if let Some(Ok(version)) = stored.map(serde_json::from_reader) {
        return Ok(version);
    }
    let version = run_tool()?;
    cache.store_without_sync(&entry, |out| out.write_all(&serde_json::to_vec(&version)?));
    Ok(version)
}

pub fn find(
    runner: SandboxRunner,
    cache: &DiskCache,
    command: &str,
    user: Option<UnixUser>,
) -> Result<InstalledTool, Fault> {
    let known = tool_info(command);
    let missing = |problem: &str| {
        let package = known.install.as_deref().unwrap_or("it");
        Fault::Toolchain(format!(
            "`{command}` {problem}; install {package}, or put it on PATH"
        ))
    };
    tracing::debug!(command, "looking for a tool");
    let closed = || missing("is closed to the user of --run-as");
    let lacking = || on_path(command, None).map_or_else(|| missing("was not found"), |_| closed());
    let mut paths = vec![on_path(command, user).ok_or_else(lacking)?];
    let real = paths[0].canonicalize()?;
    let real_name = real.file_name().unwrap_or_default();
    let is_itself = real_name.to_string_lossy().starts_with(command);
    let is_plain = is_itself && (real.starts_with("/usr/bin") || real.starts_with("/usr/lib"));
    let answer = |path: &Path, arguments| {
        let first_line = |text: &str| text.lines().next().unwrap_or_default().to_owned();
        run_tool(runner, path, arguments)?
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
    let stamp = FileStamp::of(&path);
    let ask_version = || Ok(answer(&path, &known.version)?.trim().to_owned());
    let version = match known.version.is_empty() {
        true => String::new(),
        false if is_gcc_itself(&real) => {
            cached_version(cache, DiskCache::key(&(&path, stamp)), ask_version)?
        }
        false => ask_version()?,
    };
    tracing::debug!(
        command,
        ?path,
        version = version.lines().next(),
        "found a tool"
    );
    paths.push(path.canonicalize()?);
    let mut readable = Vec::from_iter(paths.iter().flat_map(|path| installation(path, known)));
    readable.extend(entries_starting_with(Path::new("/etc"), &known.settings));
    readable.sort();
    readable.dedup();
    Ok(InstalledTool {
        identity: format!("{} {version} {stamp:?}", path.display()),
        stamp,
        path,
        version,
        readable,
    })
}
