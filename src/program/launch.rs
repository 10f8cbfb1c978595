//! A program that is ready to run, and the job that runs it.

use super::FixedInput;
use super::toolchain::Executable;
use crate::model::{Bytes, Limits, Seconds};
use crate::problem::CommandLine;
use crate::reference::Builtin;
use crate::sandbox::{Access, Bounds, Isolation, Job};
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// The files that fill a command's placeholders.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub sources: Vec<String>,
    pub entry: String,
    pub class: String,
}

impl Layout {
    pub const BINARY: &str = "program";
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

    pub fn command(
        &self,
        line: &CommandLine,
        layout: &Layout,
        folder: &Path,
        limits: &Limits,
    ) -> Vec<OsString> {
        // The JVM refuses to start outside these sizes.
        let stack = limits.stack.clamp(Bytes::kib(256), Bytes::mib(1024));
        let values: [(&str, OsString); 7] = [
            ("{source}", folder.join(&layout.entry).into()),
            ("{binary}", folder.join(Layout::BINARY).into()),
            ("{dir}", folder.into()),
            ("{class}", layout.class.clone().into()),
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
            match self.0.get(word) {
                Some(executable) if argv.is_empty() => argv.push(executable.path.clone().into()),
                _ if word == "{sources}" => {
                    argv.extend(layout.sources.iter().map(|s| folder.join(s).into()))
                }
                _ => argv.push(fill(word)),
            }
        }
        argv
    }

    /// The same language and search path for every program, whatever the user's are.
    pub fn environment(&self, work: &Path, isolation: Isolation) -> Vec<OsString> {
        let entry = |name: &str, value: &OsStr| [name.as_ref(), value].join(OsStr::new("="));
        let mut env = vec!["LC_ALL=C.UTF-8".into(), entry("TMPDIR", work.as_ref())];
        if isolation == Isolation::Isolated {
            let own = self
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
}

pub fn bounds(limits: &Limits) -> Bounds {
    Bounds {
        cpu: limits.time.0,
        wall: limits.wall().0,
        memory_bytes: limits.memory.0,
        stack_bytes: limits.stack.0,
        output_bytes: limits.output.0,
        sample_every: Duration::from_millis(10),
        disk_bytes: (limits.output + Bytes::mib(16)).0,
    }
}

#[derive(Clone, Debug)]
pub struct Program {
    pub language: String,
    pub isolation: Isolation,
    /// Memory that its runtime may use beyond the limit.
    pub allowance: Bytes,
    pub sanitized: bool,
    pub fixed_input: Option<FixedInput>,
    /// Names in its work folder, and the files to copy there.
    pub work_files: Vec<(String, PathBuf)>,
    pub(super) launch: Launch,
}

#[derive(Clone, Debug)]
pub(super) enum Launch {
    Builtin(Builtin),
    /// The user's own command line.
    Shell(OsString),
    Built(Arc<Built>),
}

#[derive(Debug)]
pub(super) struct Built {
    pub folder: PathBuf,
    pub run: CommandLine,
    pub layout: Layout,
    pub toolchain: Arc<Toolchain>,
    pub env: Vec<String>,
    pub access: Access,
    pub names: Vec<(String, String)>,
}

/// Puts the author's names for files in place of the staged ones.
pub(super) fn with_own_names(text: &str, names: &[(String, String)]) -> String {
    names.iter().fold(text.to_owned(), |text, (staged, own)| {
        text.replace(&format!("./{staged}"), staged)
            .replace(staged, own)
    })
}

impl Program {
    fn trusted(language: &str, allowance: Bytes, launch: Launch) -> Self {
        Self {
            language: language.to_owned(),
            isolation: Isolation::Trusted,
            allowance,
            sanitized: false,
            fixed_input: None,
            work_files: Vec::new(),
            launch,
        }
    }

    pub fn builtin(builtin: Builtin) -> Self {
        Self::trusted("binary", Bytes(0), Launch::Builtin(builtin))
    }

    pub fn shell(line: &OsStr, language: &str, allowance: Bytes) -> Self {
        Self::trusted(language, allowance, Launch::Shell(line.to_owned()))
    }

    pub fn is_shell(&self) -> bool {
        matches!(self.launch, Launch::Shell(_))
    }

    /// The sanitizers cost time and memory that are not the program's doing.
    pub fn adjusted(&self, limits: Limits) -> Limits {
        if !self.sanitized {
            return limits;
        }
        Limits {
            time: Seconds(limits.time.0 * 5),
            memory: Bytes(limits.memory.0 * 4) + Bytes::mib(256),
            stack: Bytes(limits.stack.0 * 8)
                .min(Bytes::mib(2048))
                .max(limits.stack),
            output: limits.output,
        }
    }

    /// The author's names of its source files.
    pub fn source_names(&self) -> Vec<String> {
        let Launch::Built(built) = &self.launch else {
            return Vec::new();
        };
        built
            .layout
            .sources
            .iter()
            .map(|name| with_own_names(name, &built.names))
            .collect()
    }

    /// What it printed, with the paths of the staged copy replaced by the author's names.
    pub fn in_own_terms(&self, text: &str) -> String {
        let Launch::Built(built) = &self.launch else {
            return text.to_owned();
        };
        with_own_names(text, &built.names).replace(&format!("{}/", built.folder.display()), "")
    }

    pub fn job(&self, limits: &Limits, arguments: &[String], work: &Path) -> Job {
        let mut job = Job {
            argv: Vec::new(),
            env: Vec::new(),
            in_work_folder: !self.is_shell(),
            access: Access::default(),
            output_file: None,
            bounds: bounds(limits),
        };
        job.bounds.memory_bytes += self.allowance.0;
        if self.allowance > Bytes(0) {
            // A runtime counts its own stack, and needs room below it to report an overflow.
            job.bounds.stack_bytes += Bytes::mib(2).0;
        }
        match &self.launch {
            Launch::Builtin(builtin) => {
                job.argv = ["/proc/self/exe", "solve", builtin.name()]
                    .map(Into::into)
                    .into()
            }
            Launch::Shell(line) => {
                job.argv = vec!["/bin/sh".into(), "-c".into(), line.clone(), "sh".into()];
                let here = std::env::current_dir().unwrap_or_default();
                job.env.push(
                    [OsStr::new("MINEJUDGE_CWD="), here.as_ref()]
                        .into_iter()
                        .collect(),
                );
            }
            Launch::Built(built) => {
                job.argv =
                    built
                        .toolchain
                        .command(&built.run, &built.layout, &built.folder, limits);
                job.env = built.toolchain.environment(work, self.isolation);
                job.env.splice(0..0, built.env.iter().map(Into::into));
                job.access = built.access.clone();
            }
        }
        job.argv.extend(arguments.iter().map(Into::into));
        job
    }
}
