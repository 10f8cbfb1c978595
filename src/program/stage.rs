//! Makes the private, decoded copy of a program that is compiled and run in place of the original.

use super::advice::{self, FixedInput};
use super::gather::{self, SourceFile, file_name};
use super::launch::{Layout, Toolchain};
use super::{BuildError, Builder, Key, Result};
use crate::model::{SourceText, listed};
use crate::problem::{LanguageSettings, Problem, Source};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::Arc;

const HEADERS: [&str; 5] = ["h", "hpp", "hh", "hxx", "inc"];
/// Reports show this much of a program.
const MOST_SHOWN_BYTES: usize = 64 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Contestant,
    /// A solution that belongs to the problem.
    Example,
    /// A checker, interactor, validator or generator.
    Jury,
}

pub struct Staged {
    pub language: String,
    /// The digest of all that decides the build.
    pub key: String,
    pub notes: Vec<String>,
    pub sources: Vec<SourceText>,
    /// Staged names, and the author's names for the same files.
    pub(super) names: Vec<(String, String)>,
    pub(super) folder: PathBuf,
    pub(super) layout: Layout,
    pub(super) settings: LanguageSettings,
    pub(super) toolchain: Arc<Toolchain>,
    pub(super) sanitized: bool,
    pub(super) includes_everything: bool,
    pub(super) compile_hints: Vec<String>,
    pub(super) fixed_input: Option<FixedInput>,
    /// Files that it also finds in its work folder.
    pub(super) work_files: Vec<String>,
}

impl Builder {
    pub fn stage(&self, source: &Source, problem: &Problem, role: Role) -> Result<Staged> {
        if source.path.is_dir() {
            let has = |script| source.path.join(script).is_file();
            if role == Role::Jury && (has("build") || has("run")) {
                return self.stage_scripts(source, problem, has("build"));
            }
        } else {
            let start = gather::first_line(&source.path)
                .map_err(|e| gather::unreadable(&source.path, e))?;
            let is_source = source
                .language
                .as_ref()
                .is_some_and(|language| language != "binary")
                || gather::language_of_file(&file_name(&source.path), problem).is_some();
            if start.starts_with("\x7fELF") || start.starts_with("#!") && !is_source {
                return self.stage_executable(source, &start);
            }
        }
        self.stage_sources(source, problem, role)
    }

    pub(super) fn begin(
        &self,
        language: &str,
        settings: LanguageSettings,
        extra_tools: &[&str],
    ) -> Result<Staged> {
        Ok(Staged {
            language: language.to_owned(),
            key: String::new(),
            notes: Vec::new(),
            sources: Vec::new(),
            names: Vec::new(),
            folder: self.sandbox.folder()?,
            layout: Layout::default(),
            toolchain: Arc::new(self.toolchain(&settings, extra_tools)?),
            settings,
            sanitized: false,
            includes_everything: false,
            compile_hints: Vec::new(),
            fixed_input: None,
            work_files: Vec::new(),
        })
    }

    pub(super) fn finish(
        &self,
        mut staged: Staged,
        files: &[SourceFile],
        mut key: Key,
    ) -> Result<Staged> {
        for file in files {
            let path = staged.folder.join(&file.name);
            fs::create_dir_all(path.parent().unwrap_or(&staged.folder))?;
            fs::write(&path, &file.bytes)?;
            fs::set_permissions(&path, Permissions::from_mode(0o755))?;
            key.add(&file.name).add_bytes(&file.bytes);
        }
        key.add(&(
            &staged.language,
            &staged.settings,
            &staged.layout,
            staged.toolchain.identity(),
            &staged.work_files,
        ));
        staged.key = key
            .add(&(
                staged.sanitized,
                self.options.isolation,
                self.options.encoding,
            ))
            .finish();
        Ok(staged)
    }

    fn stage_sources(&self, source: &Source, problem: &Problem, role: Role) -> Result<Staged> {
        let mut files = match role {
            Role::Contestant => gather::read_contestant(&source.path, problem)?,
            _ => gather::read(&source.path)?,
        };
        let language = gather::language(source, &files, problem)?;
        let settings = problem.languages[language].clone();
        let mut staged = self.begin(language, settings, &[])?;
        if role == Role::Contestant {
            check_terms(language, &files, problem)?;
        } else {
            files
                .iter_mut()
                .for_each(|file| fill_in_constants(file, problem));
        }
        if self.options.sanitize && role != Role::Jury {
            staged.sanitized = staged.settings.sanitize.is_some();
            staged.notes.extend(
                (!staged.sanitized).then(|| format!("--sanitize has no effect on {language}")),
            );
        }
        let is_single = !source.path.is_dir();
        for file in &mut files {
            if is_single || staged.is_source(file) || HEADERS.contains(&file.extension()) {
                self.decode(file, &mut staged);
            }
        }
        let includes = &problem.terms.includes;
        let includes = includes
            .get(language)
            .or(includes.get("default"))
            .filter(|_| role != Role::Jury);
        let mut entry = source.entry.clone();
        if let [file] = &mut files[..]
            && is_single
        {
            staged.name_single_file(file, includes.is_some());
            entry = includes.is_none().then(|| file.name.clone());
        }
        let own_name = is_single.then(|| files[0].name.clone());
        for mut included in includes
            .map(|folder| gather::read(folder))
            .transpose()?
            .into_iter()
            .flatten()
        {
            fill_in_constants(&mut included, problem);
            files.retain(|file| file.name != included.name);
            staged.work_files.push(included.name.clone());
            files.push(included);
        }
        staged.arrange(&mut files, entry.as_deref(), own_name)?;
        for path in source
            .companions
            .iter()
            .filter(|&path| *path != source.path)
        {
            let mut companions = gather::read(path)?;
            companions.retain(|companion| files.iter().all(|file| file.name != companion.name));
            companions
                .iter_mut()
                .for_each(|file| fill_in_constants(file, problem));
            files.extend(companions);
        }
        self.finish(staged, &files, Key::new())
    }

    fn decode(&self, file: &mut SourceFile, staged: &mut Staged) {
        let (text, encoding, is_damaged) = self.options.encoding.decode(&file.bytes);
        let mut text = text.into_owned();
        if is_damaged {
            staged.notes.push(format!(
                "{} is not valid {}, so some characters were replaced. That is harmless in comments; \
                 otherwise name its encoding, as in --source-encoding cp949",
                file.name,
                encoding.name()
            ));
        }
        if staged.fixed_input.is_none() {
            staged.fixed_input = advice::fixed_input(&file.name, &text);
        }
        staged
            .compile_hints
            .extend(advice::no_break_space(&file.name, &text));
        let room =
            MOST_SHOWN_BYTES.saturating_sub(staged.sources.iter().map(|s| s.text.len()).sum());
        staged.sources.push(SourceText {
            name: file.name.clone(),
            text: match text.len() > room {
                true => format!(
                    "{}\n[the rest is not shown]",
                    &text[..text.floor_char_boundary(room)]
                )
                .into(),
                false => text.as_str().into(),
            },
        });
        if staged
            .settings
            .extensions()
            .any(|extension| extension == "py")
        {
            // The copy is UTF-8, whatever encoding its first lines declare.
            let lines = text.split_inclusive('\n').enumerate();
            let is_declaration = |line: &str| line.starts_with('#') && line.contains("coding");
            text = lines
                .map(|(n, line)| {
                    if n < 2 && is_declaration(line) {
                        "#\n"
                    } else {
                        line
                    }
                })
                .collect();
        }
        file.bytes = text.into_bytes();
    }
}

pub(super) fn fill_in_constants(file: &mut SourceFile, problem: &Problem) {
    if let (false, Ok(text)) = (
        problem.terms.constants.is_empty(),
        str::from_utf8(&file.bytes),
    ) {
        file.bytes = problem.terms.fill_in(text.to_owned()).into_bytes();
    }
}

fn check_terms(language: &str, files: &[SourceFile], problem: &Problem) -> Result<()> {
    let allowed = problem.terms.only_languages.as_ref();
    if let Some(allowed) = allowed.filter(|allowed| allowed.iter().all(|name| name != language)) {
        return Err(BuildError::Rejected(format!(
            "this problem allows only {}",
            listed(allowed)
        )));
    }
    let size: usize = files.iter().map(|file| file.bytes.len()).sum();
    match problem.terms.most_code.filter(|most| size as u64 > most.0) {
        Some(most) => Err(BuildError::Rejected(format!(
            "this problem allows at most {most} of code"
        ))),
        None => Ok(()),
    }
}
