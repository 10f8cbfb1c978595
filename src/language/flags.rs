//! Handles a language's `flags` and `include`: resolves their paths, and puts flags in a command.

use super::registry::{CommandLine, LanguageConfig};
use crate::files::real_path;
use std::io;
use std::path::{Component, Path, PathBuf};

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

/// Replaces each `{here}` in `word` with the canonical path `folder`. A `..` that follows it is
/// resolved too, so that a program need not be allowed to enter `folder` to reach a path beside it.
fn expand_here(word: &str, folder: &Path) -> String {
    let mut parts = word.split(LanguageConfig::HERE);
    let mut expanded = parts.next().unwrap_or_default().to_owned();
    for mut rest in parts {
        let mut folder = folder;
        while let (true, Some(parent)) = (rest.starts_with("/../"), folder.parent()) {
            (folder, rest) = (parent, &rest["/..".len()..]);
        }
        expanded.extend([&*folder.to_string_lossy(), rest]);
    }
    expanded
}

/// Calls `replace` with each existing absolute path in `word`, and puts its result in the path's
/// place. A path may follow a flag, as in `-L/lib`, or be part of a list or of a shell command.
fn replace_paths_in(
    word: &str,
    mut replace: impl FnMut(&Path) -> io::Result<Option<String>>,
) -> io::Result<String> {
    const SEPARATORS: [char; 7] = [' ', '=', ':', ',', '"', '\'', '@'];
    let (mut done, mut rest) = (String::new(), word);
    while let Some(start) = rest.find('/') {
        done.push_str(&rest[..start]);
        rest = &rest[start..];
        let before = done.rsplit(SEPARATORS).next().unwrap_or_default();
        let starts_path = before.is_empty() || before.starts_with('-') && !before.contains('/');
        // A folder's name may hold a separator, so the longest path that exists is taken. Java's
        // class path names all the jars of a folder as `FOLDER/*`.
        let ends = rest.rmatch_indices(SEPARATORS).map(|(end, _)| end);
        let paths = [rest.len()].into_iter().chain(ends).map(|end| &rest[..end]);
        let mut paths = paths.map(|path| path.trim_end_matches('*').trim_end_matches('/'));
        let path = paths.find(|path| starts_path && Path::new(path).exists());
        let replaced = path.map(|path| replace(path.as_ref())).transpose()?;
        let old = path.unwrap_or("/");
        done.push_str(replaced.flatten().as_deref().unwrap_or(old));
        rest = &rest[old.len()..];
    }
    Ok(done + rest)
}

impl LanguageConfig {
    /// This placeholder stands for the folder of the file in which the settings are written.
    pub const HERE: &str = "{here}";

    /// Returns the words of the commands, the flags and the environment. Each comes with whether it
    /// names the program that a command starts.
    fn words_mut(&mut self) -> impl Iterator<Item = (&mut String, bool)> {
        let commands = self.compile.iter_mut().chain(&mut self.run);
        let commands = commands.flat_map(|line| line.0.iter_mut().zip(0..));
        let retries = self.retry.iter_mut().flat_map(|retries| &mut retries.0);
        let flags = retries.chain(&mut self.flags).chain(&mut self.sanitize);
        let others = (flags.flat_map(|line| &mut line.0)).chain(self.env.iter_mut().flatten());
        (commands.map(|(word, at)| (word, at == 0))).chain(others.map(|word| (word, false)))
    }

    /// Replaces the absolute paths in the commands, the flags and the environment. `replace` also
    /// learns whether the path is the program that a command starts, and returns `None` to keep it.
    pub fn replace_paths(
        &mut self,
        mut replace: impl FnMut(&Path, bool) -> io::Result<Option<String>>,
    ) -> io::Result<()> {
        for (word, is_command) in self.words_mut() {
            *word = replace_paths_in(word, |path| replace(path, is_command))?;
        }
        Ok(())
    }

    /// Makes the paths in these settings absolute, since programs are built in another directory.
    /// Include directories that are given as flags are moved to `include`.
    pub fn resolve_paths(&mut self, folder: &Path) -> Result<(), String> {
        let here = real_path(&Path::new(".").join(folder));
        for (word, _) in self.words_mut() {
            *word = expand_here(word, &here);
        }
        let place = |path: &str| {
            let path = absolute_path(&expand_here(path, &here), folder);
            let goes_up = path.components().any(|part| part == Component::ParentDir);
            let path = if goes_up { real_path(&path) } else { path };
            path.to_string_lossy().into_owned()
        };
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
    fn a_path_is_replaced_wherever_a_word_has_it() {
        let folder = tempfile::tempdir().unwrap();
        let lib = folder.path().join("Week 7");
        std::fs::create_dir(&lib).unwrap();
        for word in [
            "-LLIB",
            "{dir}/classes:LIB/*:LIB",
            "A=LIB",
            "cat 'LIB' x/y /",
        ] {
            let written = word.replace("LIB", lib.to_str().unwrap());
            let replaced = super::replace_paths_in(&written, |_| Ok(Some("LIB".into())));
            assert_eq!(replaced.unwrap(), word);
        }
    }

    #[test]
    fn a_chosen_standard_is_the_only_one() {
        let retries = |flags| with_flags("cpp", flags).retry.unwrap().0.len();
        assert_eq!([retries("-DN=1"), retries("-std=c++14")], [3, 0]);
    }
}
