//! Fills in a language's command, and the environment that it runs in.

use super::plan::Placeholders;
use super::toolchain::Toolchain;
use crate::language::CommandLine;
use crate::model::{Bytes, Limits};
use crate::sandbox::Isolation;
use std::ffi::{OsStr, OsString};
use std::path::Path;

pub fn command_line(
    toolchain: &Toolchain,
    line: &CommandLine,
    files: &Placeholders,
    folder: &Path,
    limits: &Limits,
) -> Vec<OsString> {
    // The JVM refuses to start outside these sizes.
    let stack = limits.stack.clamp(Bytes::kib(256), Bytes::mib(1024));
    let values: [(&str, OsString); 7] = [
        ("{source}", folder.join(&files.entry).into()),
        ("{binary}", folder.join(&files.binary).into()),
        ("{dir}", folder.into()),
        ("{class}", files.class.clone().unwrap_or_default().into()),
        (
            "{memory_mib}",
            (limits.memory.0 >> 20).max(8).to_string().into(),
        ),
        (
            "{heap_mib}",
            ((limits.memory.0 >> 20).max(8) + 48).to_string().into(),
        ),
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

/// The same language and search path for every program, whatever the user's are.
pub fn environment(toolchain: &Toolchain, work: &Path, isolation: Isolation) -> Vec<OsString> {
    let entry = |name: &str, value: &OsStr| [name.as_ref(), value].join(OsStr::new("="));
    let mut env = vec!["LC_ALL=C.UTF-8".into(), entry("TMPDIR", work.as_ref())];
    if isolation.is_confined() {
        let own = toolchain
            .0
            .values()
            .filter_map(|executable| executable.path.parent());
        // Conda's wrapper scripts find their program through this.
        let prefixes = own.clone().filter_map(Path::parent);
        let conda = prefixes
            .rev()
            .find(|prefix| prefix.join("conda-meta").is_dir());
        env.extend(conda.map(|prefix| entry("CONDA_PREFIX", prefix.as_ref())));
        let system = ["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new);
        let own = own.filter(|folder| !system.contains(folder));
        let path = std::env::join_paths(own.chain(system)).unwrap_or_default();
        // ccache may stand in for the compiler, and has nowhere to write.
        env.extend([
            entry("PATH", &path),
            entry("HOME", work.as_ref()),
            "CCACHE_DISABLE=1".into(),
        ]);
    }
    env
}
