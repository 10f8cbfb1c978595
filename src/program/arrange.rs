//! Names the files of a staged program, and decides which are compiled and which starts it.

use super::gather::{SourceFile, file_name};
use super::{BuildError, Result, Staged, advice, java};
use crate::model::listed;
use std::path::Path;

impl Staged {
    pub(super) fn is_source(&self, file: &SourceFile) -> bool {
        self.settings
            .extensions()
            .any(|known| known.eq_ignore_ascii_case(file.extension()))
    }

    fn uses(&self, placeholder: &str) -> bool {
        let commands = self.settings.compile.iter().chain(&self.settings.run);
        commands
            .flat_map(|command| &command.0)
            .any(|word| word.contains(placeholder))
    }

    fn rename(&mut self, file: &mut SourceFile, name: String) {
        let old = std::mem::replace(&mut file.name, name.clone());
        match self.names.iter_mut().find(|(staged, _)| *staged == old) {
            Some((staged, _)) => *staged = name,
            None => self.names.push((name, old)),
        }
    }

    /// A plain name suits every compiler, shadows no module, and lets equal sources share a build.
    pub(super) fn name_single_file(&mut self, file: &mut SourceFile, keep_stem: bool) {
        let own = self
            .settings
            .extensions()
            .find(|&known| known == file.extension());
        let extension = own
            .or(self.settings.extensions().next())
            .unwrap_or(file.extension());
        let name = Path::new(if keep_stem {
            file.name.as_str()
        } else {
            "main"
        })
        .with_extension(extension);
        self.rename(file, name.to_string_lossy().into_owned());
    }

    /// Decides which files the compiler is given, and which starts the program.
    pub(super) fn arrange(
        &mut self,
        files: &mut [SourceFile],
        entry: Option<&str>,
        own_name: Option<String>,
    ) -> Result<()> {
        let text = |file: &SourceFile| String::from_utf8_lossy(&file.bytes).into_owned();
        let texts: Vec<String> = files
            .iter()
            .filter(|file| self.is_source(file))
            .map(text)
            .collect();
        let directives = texts
            .iter()
            .flat_map(|text| text.lines())
            .filter(|line| line.starts_with("#include"));
        let included: Vec<String> = directives
            .filter_map(|l| Some(file_name(l.split('"').nth(1)?.as_ref())))
            .collect();
        let is_compiled = |file: &SourceFile| {
            Some(&file.name) == own_name.as_ref()
                || self.is_source(file) && !included.contains(&file_name(file.name.as_ref()))
        };
        let mut sources: Vec<&mut SourceFile> =
            files.iter_mut().filter(|file| is_compiled(file)).collect();
        self.includes_everything = sources
            .iter()
            .all(|file| advice::includes_everything_first(&text(file)));
        if self.uses("{class}") {
            self.layout.class = self.name_classes(&mut sources, entry)?;
        }
        self.layout.sources = sources.iter().map(|file| file.name.clone()).collect();
        let names = &self.layout.sources;
        let with_stem = |stem| {
            let matching = names.iter().filter(|name| {
                Path::new(name)
                    .file_stem()
                    .is_some_and(|s| s.eq_ignore_ascii_case(stem))
            });
            matching.min_by_key(|name| name.len()).cloned()
        };
        let usual = with_stem("__main__")
            .or_else(|| with_stem("main"))
            .or(own_name);
        let only = names.first().filter(|_| names.len() == 1).cloned();
        match entry.map(str::to_owned).or(usual).or(only) {
            _ if names.is_empty() => {
                return Err(BuildError::Unrecognized(format!(
                    "there is no {} source",
                    self.language
                )));
            }
            Some(entry) => self.layout.entry = entry,
            None if self.uses("{source}") => {
                let what = format!(
                    "it is not clear which of {} starts the program; name it main",
                    listed(names)
                );
                return Err(BuildError::Unrecognized(what));
            }
            None => {}
        }
        Ok(())
    }

    /// Names each Java file after its public class, and returns the class to start.
    fn name_classes(
        &mut self,
        sources: &mut [&mut SourceFile],
        entry: Option<&str>,
    ) -> Result<String> {
        let is_single = sources.len() == 1;
        let mut candidates = Vec::new();
        for (index, file) in sources.iter_mut().enumerate() {
            let outline = java::outline(&String::from_utf8_lossy(&file.bytes));
            let stem = outline
                .public_type
                .filter(|name| name.len() < 200)
                .unwrap_or_else(|| "Main".into());
            let folder = if is_single {
                String::new()
            } else {
                format!("source{index}/")
            };
            self.rename(file, format!("{folder}{stem}.java"));
            candidates.extend(outline.main_classes.into_iter().map(|class| {
                let simple = class.rsplit('.').next().unwrap_or_default();
                let usual = [
                    entry.unwrap_or_default(),
                    if is_single { &stem } else { "" },
                    "Main",
                    "Solution",
                ];
                (
                    usual
                        .iter()
                        .position(|name| *name == simple || *name == class)
                        .unwrap_or(usual.len()),
                    class,
                )
            }));
        }
        candidates.sort_by_key(|&(rank, _)| rank);
        match &candidates[..] {
            [(best, _), (next, _), ..] if best == next && !is_single => {
                Err(BuildError::Unrecognized(format!(
                    "{} each have a main method; name the one to start Main",
                    listed(candidates.iter().map(|(_, class)| class))
                )))
            }
            [(_, class), ..] => Ok(class.clone()),
            // The compiler's own errors are more use than ours, so this is reported after them.
            [] => Ok(String::new()),
        }
    }

    /// The author's names for its files, which messages quote.
    pub fn names_shown(&self) -> Vec<&str> {
        self.names.iter().map(|(_, own)| own.as_str()).collect()
    }

    pub(super) fn lacks_main_class(&self) -> bool {
        self.uses("{class}") && self.layout.class.is_empty()
    }
}
