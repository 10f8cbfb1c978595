//! Creates hints that say which of the user's own files the sandbox denied to a program, and how to
//! allow access.
//!
//! These hints contain paths on this machine, so they are shown only in practice mode, and never in
//! grading.

use crate::language::Language;
use crate::problem::UserBuildConfig;
use crate::sandbox::ReadAccessRules;
use crate::user_config::UserConfigFile;
use regex::Regex;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

const MAX_HINTS: usize = 3;
/// The errors that rustc prints when it cannot find a crate or a module.
const RUST_UNRESOLVED_ERRORS: [&str; 5] = ["E0432", "E0433", "E0463", "E0583", "cannot find macro"];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is well-formed")
}

static PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?:^|[ '"‘(])(/[^'"’:(\n]+)"#));
static LITERAL: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["'](/[^"'\n]+)["']"#));
static MODULE: LazyLock<Regex> = LazyLock::new(|| pattern(r"No module named '(\w+)"));
static HEADER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"fatal error: (?:(\S+): No such file|'(\S+)' file not found)"));

/// What is needed to explain a failure that the sandbox may have caused.
#[derive(Debug)]
pub struct SandboxHints {
    user_config: Arc<UserBuildConfig>,
    language: Language,
    /// The canonical path of the source that starts the program.
    source: PathBuf,
    /// The absolute paths in the source's string literals. They are needed because C's `fopen`
    /// prints nothing when access is denied.
    named: Vec<PathBuf>,
}

fn word(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).unwrap_or_default().into_owned()
}

/// Returns a hint if `path` is a Cargo project, or a source file in a Cargo project.
pub fn cargo_hint(path: &Path) -> Option<String> {
    let real = path.canonicalize().ok()?;
    let mut manifests = real.ancestors().take(5).map(|f| f.join("Cargo.toml"));
    let text = manifests.find_map(|file| std::fs::read_to_string(file).ok())?;
    let manifest: toml::Table = text.parse().unwrap_or_default();
    let bins = manifest.get("bin").and_then(|bins| bins.as_array());
    let is_its = |bin: &&toml::Value| {
        (bin.get("path").and_then(|path| path.as_str())).is_some_and(|path| real.ends_with(path))
    };
    let name_in = |table: Option<&toml::Value>| Some(table?.get("name")?.as_str()?.into());
    let is_in_bin = real.parent().is_some_and(|folder| folder.ends_with("bin"));
    let name: PathBuf = name_in(bins.into_iter().flatten().find(is_its))
        .or(real.file_stem().filter(|_| is_in_bin).map(Into::into))
        .or(name_in(manifest.get("package")))
        .unwrap_or("NAME".into());
    Some(format!(
        "this is a Cargo project, and plain rustc knows none of its crates; run `cargo build \
         --release`, and judge what it makes with --cmd {}",
        word(&Path::new("target/release").join(name))
    ))
}

/// Returns the directory from which the user can import a Python module outside the sandbox.
fn folder_of_module(module: &str) -> Option<PathBuf> {
    let base = std::env::var_os("PYTHONUSERBASE").map(PathBuf::from);
    let base = base.or_else(|| Some(std::env::home_dir()?.join(".local")))?;
    let versions = std::fs::read_dir(base.join("lib")).into_iter().flatten();
    let mut sites: Vec<PathBuf> = (versions.flatten())
        .map(|version| version.path().join("site-packages"))
        .collect();
    sites.sort_by(|a, b| alphanumeric_sort::compare_path(b, a));
    let own = std::env::var_os("PYTHONPATH").unwrap_or_default();
    let mut folders = (std::env::split_paths(&own).filter(|f| f.is_absolute())).chain(sites);
    folders.find(|f| f.join(module).is_dir() || f.join(format!("{module}.py")).is_file())
}

impl SandboxHints {
    pub fn new(
        user_config: Arc<UserBuildConfig>,
        language: Language,
        source: PathBuf,
        text: &str,
    ) -> Self {
        let lines = text.lines().map(str::trim_start);
        let code = lines.filter(|line| !line.starts_with('#') && !line.starts_with("//"));
        let named = code.flat_map(|line| LITERAL.captures_iter(line));
        let named = named.map(|found| PathBuf::from(&found[1]));
        let named = named.filter(|path| !path.starts_with("/dev") && !path.starts_with("/proc"));
        Self {
            user_config,
            language,
            source,
            named: named.take(100).collect(),
        }
    }

    fn remedy(&self, flag: &str, key: &str, path: &Path) -> String {
        let config = UserConfigFile::usual_path().unwrap_or("config.toml".into());
        format!(
            "pass {flag} {}, or list it as `{key}` under [languages.{}] in {}",
            word(path),
            self.language,
            config.display()
        )
    }

    /// Returns the hint for a path that the sandbox denied. `is_open` means that the path is
    /// readable, so a write was denied. `kind` is a reason to add to the hint. It is not used for
    /// secret paths, such as answers.
    fn denied_hint(&self, path: &Path, is_open: bool, kind: &str) -> String {
        let shown = path.display();
        if self.user_config.is_secret(path, &self.source) {
            format!(
                "the sandbox keeps {shown} closed, as it does all answers, references and submissions"
            )
        } else if is_open || !path.exists() {
            format!(
                "the sandbox lets a program write only in its current folder, and not to {shown}; \
                 --no-sandbox lifts that"
            )
        } else {
            let remedy = self.remedy("--readable", "readable", path);
            format!("the sandbox keeps {shown} closed{kind}; to open it, {remedy}")
        }
    }

    /// Returns the last path on each line that says "permission denied".
    fn denied(printed: &str) -> BTreeSet<PathBuf> {
        let lines = printed
            .lines()
            .filter(|line| line.contains("ermission denied"));
        let paths = lines.filter_map(|line| PATH.captures_iter(line).last());
        let paths = paths.map(|found| PathBuf::from(found[1].trim_end()));
        let real = |path: PathBuf| path.canonicalize().unwrap_or(path);
        paths.take(MAX_HINTS).map(real).collect()
    }

    pub fn for_build(&self, errors: &str) -> Vec<String> {
        let kind = ", since it is no header that an `#include` plainly names";
        let denied = Self::denied(errors).into_iter();
        let mut hints: Vec<String> = denied.map(|p| self.denied_hint(&p, false, kind)).collect();
        if let Some(found) = HEADER.captures(errors) {
            let (_, [header]) = found.extract();
            let remedy = self.remedy("-I", "include", "FOLDER".as_ref());
            hints.push(format!("if {header} is in a folder of yours, {remedy}"));
        }
        if RUST_UNRESOLVED_ERRORS
            .iter()
            .any(|words| errors.contains(words))
        {
            hints.extend(cargo_hint(&self.source));
        }
        hints
    }

    pub fn for_run(&self, stderr: &str, access: &ReadAccessRules) -> Vec<String> {
        let mut hints = Vec::new();
        let found = MODULE.captures(stderr);
        let module = found.map(|found| found.extract::<1>().1[0]);
        let folder = module.and_then(folder_of_module);
        let denied = Self::denied(stderr);
        if folder.is_none() && denied.is_empty() && self.named.is_empty() {
            return hints;
        }
        let is_open = access.readable_test();
        if let Some((module, folder)) = module.zip(folder) {
            let remedy = self.remedy("-I", "include", &folder);
            hints.push(format!(
                "{module} is in {}, which the sandbox keeps closed; to open it, {remedy}",
                folder.display()
            ));
        }
        let named = self.named.iter().flat_map(|path| path.canonicalize());
        let named = named.filter(|path| path.is_file() && !is_open(path));
        let paths = denied.into_iter().chain(named).collect::<BTreeSet<_>>();
        let about = |path: PathBuf| self.denied_hint(&path, is_open(&path), "");
        hints.extend(paths.into_iter().take(MAX_HINTS).map(about));
        hints
    }
}
