//! A temporary directory with its own cache and user config, in which the benchmarks run.

use crate::measure::timed;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// The directory in which benchmarks write their files and run their commands.
pub struct BenchDir(TempDir);

/// Returns the minejudge to measure. `MINEJUDGE_BINARY` may name an installed one, or another version.
pub fn binary() -> PathBuf {
    let named = std::env::var_os("MINEJUDGE_BINARY");
    std::path::absolute(named.unwrap_or(env!("CARGO_BIN_EXE_minejudge").into())).unwrap()
}

/// Returns the path of a file in the repository's `cases` directory.
pub fn case_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("cases")
        .join(path)
}

/// Returns the repository's C++ solution of boj-4396 with an extra `#include` of `header`, such as
/// the `iostream` that students typically use.
pub fn solution(header: &str) -> String {
    let source =
        fs::read_to_string(case_path("boj-4396/submissions/accepted/solution.cpp")).unwrap();
    format!("#include <{header}>\n{source}")
}

impl BenchDir {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Builds a command that runs in this directory. `line` is split into words as a shell would do
    /// it.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut command = match &*words[0] {
            "minejudge" => Command::new(binary()),
            other => Command::new(other),
        };
        // Cargo sets `LD_LIBRARY_PATH`, which would make every program search more directories for
        // libraries than it does in normal use.
        command
            .args(&words[1..])
            .current_dir(self.0.path())
            .env_remove("LD_LIBRARY_PATH");
        command.env("XDG_CACHE_HOME", self.path("cache"));
        command.env("XDG_CONFIG_HOME", self.path("config"));
        command
    }

    pub fn run(&self, line: &str) -> crate::measure::Sample {
        timed(&mut self.command(line))
    }

    /// Returns whether the external tool `command` is installed. If it is not, prints how to
    /// install it.
    pub fn has_tool(&self, command: &str, package: &str) -> bool {
        let found = Command::new(command)
            .arg("--help")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .is_ok();
        if !found {
            println!(
                "{package}: not measured, since `{command}` is not on PATH (pip install {package})"
            );
        }
        found
    }

    pub fn clear_cache(&self) {
        let _ = fs::remove_dir_all(self.path("cache"));
    }

    /// Generates random boj-4396 cases as `NAME.in` and `NAME.ans`, unless `folder` already exists.
    /// Returns the paths of the inputs.
    pub fn small_cases(&self, folder: &str, count: usize) -> Vec<PathBuf> {
        let names = || (0..count).map(|index| format!("{folder}/{index:05}"));
        if !self.path(folder).exists() {
            let recipes = names().zip(0..).map(|(name, seed)| {
                format!("[[generate]]\ncase = '{name}'\nargs = [{seed}, 10]\n")
            });
            self.write(
                "made/problem.toml",
                format!("reference = 'boj-4396'\n{}", recipes.collect::<String>()),
            );
            self.run("minejudge gen made");
            for name in names() {
                for (made, extension) in [("input.txt", "in"), ("expected.txt", "ans")] {
                    self.write(
                        &format!("{name}.{extension}"),
                        fs::read(self.path(&format!("made/{name}/{made}"))).unwrap(),
                    );
                }
            }
            fs::remove_dir_all(self.path("made")).unwrap();
        }
        names()
            .map(|name| self.path(&format!("{name}.in")))
            .collect()
    }

    pub fn compile(&self, name: &str, source: &str) {
        self.write(&format!("{name}.cpp"), source);
        self.run(&format!("g++ -O2 -o {name} {name}.cpp"));
    }
}
