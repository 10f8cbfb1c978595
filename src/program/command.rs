//! Fills in the placeholders of a language's command, and sets up its environment.

use super::plan::CommandPlaceholders;
use super::toolchain::Toolchain;
use crate::language::{CommandLine, LanguageConfig};
use crate::model::{Bytes, Limits};
use crate::sandbox::Isolation;
use std::ffi::{OsStr, OsString};
use std::path::Path;

pub fn command_line(
    toolchain: &Toolchain,
    line: &CommandLine,
    files: &CommandPlaceholders,
    folder: &Path,
    limits: &Limits,
) -> Vec<OsString> {
    // The JVM refuses to start with a stack size outside this range.
    let stack = limits.stack.clamp(Bytes::kib(256), Bytes::mib(1024));
    let memory_mib = (limits.memory.0 >> 20).max(8);
    let values: [(&str, OsString); 7] = [
        ("{source}", folder.join(&files.entry).into()),
        ("{binary}", folder.join(&files.binary).into()),
        ("{dir}", folder.into()),
        ("{class}", files.class.clone().unwrap_or_default().into()),
        ("{memory_mib}", memory_mib.to_string().into()),
        ("{heap_mib}", (memory_mib + 48).to_string().into()),
        ("{stack_kib}", (stack.0 >> 10).to_string().into()),
    ];
    let fill = |word: &str| {
        let pieces = word.split_inclusive('}').flat_map(|piece| {
            let found = values
                .iter()
                .find_map(|(name, value)| Some((piece.strip_suffix(name)?, &**value)));
            let (text, value) = found.unwrap_or((piece, OsStr::new("")));
            [OsStr::new(text), value]
        });
        pieces.collect::<OsString>()
    };
    let mut argv = Vec::new();
    for word in &line.0 {
        match toolchain.0.get(word) {
            Some(executable) if argv.is_empty() => argv.push(executable.path.clone().into()),
            _ if word == "{sources}" => {
                argv.extend(files.sources.iter().map(|s| folder.join(s).into()))
            }
            _ => argv.push(fill(word)),
        }
    }
    argv
}

/// Returns `NAME=value`.
pub fn env_entry(name: &str, value: impl AsRef<OsStr>) -> OsString {
    [name.as_ref(), value.as_ref()].join(OsStr::new("="))
}

/// Returns the variables that a language's settings give to a running program. Unless they set
/// Python's hash seed, it is fixed, so that a set of strings has the same order on every run. Every
/// language gets the seed, because a script or a Makefile may start Python.
pub fn run_variables(config: &LanguageConfig) -> Vec<String> {
    let mut env = config.env.clone().unwrap_or_default();
    if !env.iter().any(|entry| entry.starts_with("PYTHONHASHSEED=")) {
        env.push("PYTHONHASHSEED=0".into());
    }
    env
}

/// Returns the environment variables for a program. They set a fixed locale and, in the sandbox, a
/// search path that does not depend on the user's own `PATH`.
pub fn environment(toolchain: &Toolchain, work: &Path, isolation: Isolation) -> Vec<OsString> {
    let mut env = vec!["LC_ALL=C.UTF-8".into(), env_entry("TMPDIR", work)];
    if isolation.is_confined() {
        let executables = toolchain.0.values();
        let own = executables.filter_map(|executable| executable.path.parent());
        // Conda's wrapper scripts find their program through `CONDA_PREFIX`.
        let mut prefixes = own.clone().filter_map(Path::parent);
        let conda = prefixes.rfind(|prefix| prefix.join("conda-meta").is_dir());
        env.extend(conda.map(|prefix| env_entry("CONDA_PREFIX", prefix)));
        let system = ["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new);
        let own = own.filter(|folder| !system.contains(folder));
        let path = std::env::join_paths(own.chain(system)).unwrap_or_default();
        // The compiler command may be a ccache wrapper. Disable ccache, because it cannot write its
        // cache in the sandbox.
        env.extend([
            env_entry("PATH", path),
            env_entry("HOME", work),
            "CCACHE_DISABLE=1".into(),
        ]);
    }
    env
}
