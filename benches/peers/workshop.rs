//! A temporary folder with its own cache, and the files that the rows work on.

use crate::measure::timed;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub struct Workshop(TempDir);

pub fn shipped(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("cases")
        .join(path)
}

/// The shipped solution of boj-4396 as students write it, with `header` and the C++ streams.
pub fn solution(header: &str) -> String {
    let source = fs::read_to_string(shipped("boj-4396/submissions/accepted/solution.cpp")).unwrap();
    format!("#include <{header}>\n{source}")
}

impl Workshop {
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

    /// The words of `line` are split at spaces, except in quotes.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let program = if words[0] == "minejudge" {
            env!("CARGO_BIN_EXE_minejudge")
        } else {
            &words[0]
        };
        let mut command = Command::new(program);
        // Cargo's library path would make every program search more folders than it does for users.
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

    /// Says so when a peer is absent.
    pub fn has_peer(&self, command: &str, package: &str) -> bool {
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

    /// Says so when none is named.
    pub fn released_checkout(&self) -> Option<PathBuf> {
        let named = std::env::var_os("RELEASED").map(|path| std::path::absolute(path).unwrap());
        if named.is_none() {
            println!("not measured, since RELEASED names no checkout of the released commit");
        }
        named
    }

    pub fn forget(&self) {
        let _ = fs::remove_dir_all(self.path("cache"));
    }

    /// A folder of random boj-4396 cases, as `NAME.in` and `NAME.ans`.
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
