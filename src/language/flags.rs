//! Handles a language's `flags` and `include`: resolves their paths, and puts flags in a command.

use super::registry::{CommandLine, LanguageConfig};
use std::path::{Path, PathBuf};

const FOLDER_FLAGS: [&str; 4] = ["-I", "-isystem", "-iquote", "-idirafter"];
/// This flag names a header that the compiler reads before the source.
pub const FORCED_INCLUDE: &str = "-include";

/// Returns `written` as an absolute path. A relative path is resolved against `folder`. A leading
/// `~` is expanded here, because no shell processes a config file, and shells do not expand the `~`
/// in `-I~/lib`.
pub fn absolute_path(written: &str, folder: &Path) -> PathBuf {
    let path = match (Path::new(written).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(written),
    };
    std::path::absolute(path).unwrap_or_default()
}

/// Returns the name of the option that a flag sets, such as `std` for `-std=c++20`.
fn name_of(flag: &str) -> Option<&str> {
    Some(flag.split_once('=')?.0.trim_start_matches('-'))
}

impl LanguageConfig {
    /// Makes the paths in these settings absolute, since programs are built in another directory.
    /// Include directories that are given as flags are moved to `include`.
    pub fn resolve_paths(&mut self, folder: &Path) -> Result<(), String> {
        let place = |path: &str| absolute_path(path, folder).to_string_lossy().into_owned();
        let mut words = self.flags.take().unwrap_or_default().0.into_iter();
        while let Some(word) = words.next() {
            let mut value = || (words.next()).ok_or_else(|| format!("`{word}` needs a path"));
            match FOLDER_FLAGS.iter().find_map(|flag| word.strip_prefix(flag)) {
                Some("") => self.include.get_or_insert_default().push(value()?),
                Some(path) => self.include.get_or_insert_default().push(path.into()),
                None if word == FORCED_INCLUDE => {
                    let own = |name: &String| Some(place(name)).filter(|p| Path::new(p).exists());
                    let header = value().map(|name| own(&name).unwrap_or(name))?;
                    (self.flags.get_or_insert_default().0).extend([word, header]);
                }
                None => self.flags.get_or_insert_default().0.push(word),
            }
        }
        for path in self.readable.iter_mut().chain(&mut self.include).flatten() {
            *path = place(path);
        }
        for path in self.include.iter().flatten() {
            if !Path::new(path).is_dir() {
                return Err(format!("there is no folder {path} to include"));
            } else if path.contains(':') {
                return Err(format!(
                    "a search path cannot hold the `:` in {path}; name a link to that folder"
                ));
            }
        }
        Ok(())
    }

    /// Adds flags to the compile command or, if the source is interpreted, to the run command.
    pub fn add_flags(&mut self, flags: &[String]) {
        let is_set = |word: &String| {
            name_of(word).is_some_and(|name| flags.iter().any(|flag| name_of(flag) == Some(name)))
        };
        // A retry must not replace the language standard that the user chose.
        if let Some(retries) = &mut self.retry {
            retries.0.retain(|retry| !retry.0.iter().any(is_set));
        }
        let command = match self.is_interpreted() {
            true => &mut self.run,
            false => &mut self.compile,
        };
        let Some(CommandLine(words)) = command else {
            return;
        };
        // Remove each `--name=value` option that the new flags also set, because `rustc` rejects a
        // second `--edition`.
        words.retain(|word| !(word.starts_with("--") && is_set(word)));
        // Go needs its flags before the sources, and a linker needs libraries after them.
        let (libraries, others): (Vec<_>, Vec<_>) = (flags.iter().cloned())
            .partition(|flag| flag.starts_with("-l") && flag.len() > 2 && words[0] != "go");
        let is_source = |word: &String| word == "{source}" || word == "{sources}";
        let at = words.iter().position(is_source).unwrap_or(words.len());
        words.splice(at..at, others);
        words.extend(libraries);
    }
}

#[cfg(test)]
mod tests {
    use crate::language::{LanguageConfig, LanguageRegistry};

    fn with_flags(language: &str, flags: &str) -> LanguageConfig {
        let mut config = LanguageRegistry::built_in()
            .config(&language.into())
            .unwrap()
            .clone();
        config.add_flags(&shlex::split(flags).unwrap());
        config
    }

    #[test]
    fn flags_go_where_each_tool_wants_them() {
        let compile = |language, flags| with_flags(language, flags).compile.unwrap().0.join(" ");
        assert!(compile("cpp", "-lgmp -DX").ends_with("-DX {sources} -lgmp"));
        assert!(compile("go", "-ldflags=-s").ends_with("-ldflags=-s {sources}"));
        assert!(!compile("rust", "--edition=2018").contains("2021"));
        let run = with_flags("python", "-O").run.unwrap().0.join(" ");
        assert!(run.ends_with("-O {source}"), "{run}");
    }

    #[test]
    fn a_chosen_standard_is_the_only_one() {
        let retries = |flags| with_flags("cpp", flags).retry.unwrap().0.len();
        assert_eq!([retries("-DN=1"), retries("-std=c++14")], [2, 0]);
    }
}
