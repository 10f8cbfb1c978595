//! Decides which files are copied into the build directory, and under which names. This copy is
//! compiled and run instead of the original files.

use super::decode::{self, ProgramSizeQuota, with_constants};
use super::forbid::{self, ForbiddenCodeResult};
use super::provided::ProvidedFiles;
use super::selection::DetectedProgram;
use super::staged_source::{BuildSourceFile, SourceRole};
use super::{class_path, data_files, folder_names, make, suite, units, user_settings};
use crate::files::{Blob, is_machine_code};
use crate::language::is_header;
use crate::language::notebook::{self, Notebook};
use crate::model::{Fault, join_list};
use crate::problem::{ProblemSpec, ProgramRole, ProgramSources};
use crate::program::plan::{BuildFileContents, BuildPlan, CompileErrorVerdict, Compiled};
use crate::program::sanitizers;
use std::path::Path;

/// An unfinished [`BuildPlan`], to which the program's files are being added.
struct BuildPlanDraft<'a> {
    sources: &'a ProgramSources,
    spec: &'a ProblemSpec,
    selection: &'a DetectedProgram,
    /// The common parent folder of all files, such as the student's folder. Names in the build
    /// directory are relative to it.
    root: &'a Path,
    budget: ProgramSizeQuota,
    /// The sources to build. The file that starts the program comes first.
    texts: Vec<BuildSourceFile>,
    plan: BuildPlan,
}

pub fn plan(
    sources: &ProgramSources,
    spec: &ProblemSpec,
    selection: &DetectedProgram,
) -> Result<Compiled<BuildPlan>, Fault> {
    let config = spec.languages.config(&selection.language);
    let config = config.cloned().unwrap_or_default();
    let mut options = spec.build;
    options.sanitize &= sources.role != ProgramRole::Jury;
    let mut stage = BuildPlanDraft {
        sources,
        spec,
        selection,
        root: selection.root(sources),
        budget: ProgramSizeQuota::new(),
        texts: Vec::new(),
        plan: BuildPlan::new(selection.language.clone(), config, options, ""),
    };
    if options.sanitize && !stage.plan.options.sanitize {
        let note = match options.find_leaks {
            true => format!("{} has no sanitizers", selection.language),
            false => format!("--sanitize has no effect on {}", selection.language),
        };
        stage.plan.source_info.notes.push(note);
    }
    if let Err(error) = stage.add_own_files()? {
        return Ok(Err(error));
    }
    let provided = ProvidedFiles::read(selection, sources, spec, &stage.plan.config)?;
    let copies = provided.adapt(&mut stage.texts, &mut stage.plan.source_info);
    stage.add_other_files(&provided)?;
    if let Err(error) = stage.check_forbidden() {
        return Ok(Err(error));
    }
    let (mut texts, mut plan) = (stage.texts, stage.plan);
    let is_project = selection.project.is_some();
    let suite = suite::of(sources, spec);
    if let Some(suite) = suite
        && let Err(error) = suite::adapt_student_files(
            suite, &provided, stage.root, is_project, &mut texts, &mut plan,
        )
    {
        return Ok(Err(error));
    }
    if !is_project {
        folder_names::simplify(&mut texts, &mut plan);
    }
    let data_files = (!is_project && sources.role != ProgramRole::Jury)
        .then(|| data_files::DataFiles::of(&texts, &plan));
    provided.join(&mut texts, &copies, &mut plan);
    if let Some(data_files) = data_files {
        data_files.place(&mut plan);
    }
    units::lay_out(texts, sources.required(), is_project, &mut plan);
    if let Err(error) = user_settings::add(&mut plan, sources, spec, selection) {
        return Ok(Err(error));
    }
    let given = selection.provided(sources, spec).iter();
    let given = Vec::from_iter(given.chain(suite.iter().flat_map(|suite| suite.built_files())));
    class_path::add_provided(&mut plan, given.iter().copied());
    if let Some(suite) = suite {
        suite::add_runner(suite, &given, is_project, &mut plan)?;
    }
    let has_runtime = plan.options.sanitize && plan.config.is_c_or_cpp();
    match make::of(sources, spec) {
        Some(make) => make::use_make(&mut plan, make),
        None if has_runtime => sanitizers::link_runtime(&mut plan),
        None => {}
    }
    if has_runtime {
        sanitizers::stage_runtime(&mut plan);
    }
    Ok(Ok(plan))
}

impl BuildPlanDraft<'_> {
    fn name_of(&self, file: usize) -> String {
        self.sources.files[file].name_under(self.root)
    }

    fn has(&self, name: &str) -> bool {
        self.plan.files.contains_key(name) || self.texts.iter().any(|text| text.name == name)
    }

    fn is_code(&self, name: &str) -> bool {
        is_header(name) || self.plan.config.has_extension_of(name)
    }

    fn filled_in(&self, bytes: Vec<u8>) -> Vec<u8> {
        match self.sources.role {
            ProgramRole::Contestant => bytes,
            _ => with_constants(bytes, &self.spec.rules),
        }
    }

    fn add_text(&mut self, name: String, text: String, role: SourceRole) {
        let text = decode::without_encoding_declaration(text, &self.plan.config);
        self.texts.push(BuildSourceFile { name, text, role });
    }

    /// Returns the Python source of a notebook, and changes `name` to that source's name. Reports
    /// show each cell as a source of its own.
    fn convert_notebook(&mut self, name: &mut String, file: usize) -> Result<Blob, Fault> {
        let (file, info) = (&self.sources.files[file], &mut self.plan.source_info);
        let notebook = Notebook::read(&file.blob)
            .map_err(|error| Fault::Submission(format!("`{}` {error}", file.name)))?;
        for cell in &notebook.cells {
            decode::record_source(info, &notebook::cell_name(name, cell.number), &cell.text);
        }
        info.original_names.rename_notebook(name, &notebook);
        Ok(Blob::inline(notebook.code(), name.as_ref()))
    }

    fn add_own_files(&mut self) -> Result<Compiled<()>, Fault> {
        let mut size = 0;
        for &file in &self.selection.files {
            let (mut name, mut blob) = (self.name_of(file), self.sources.files[file].blob.clone());
            let is_notebook = notebook::is_notebook(&name) && !self.is_code(&name);
            if is_notebook {
                blob = self.convert_notebook(&mut name, file)?;
            }
            let bytes = match self.budget.read(&blob)? {
                Ok(bytes) => self.filled_in(bytes),
                Err(error) => return Ok(Err(error)),
            };
            if is_machine_code(&bytes) {
                let what = format!("{name} is an executable, and not source code");
                return Ok(Err(CompileErrorVerdict(what)));
            }
            if self.has(&name) {
                return Err(Fault::Submission(format!("two files are named {name}")));
            }
            size += bytes.len() as u64;
            let encoding = if is_notebook {
                encoding_rs::UTF_8
            } else {
                self.spec.build.encoding
            };
            let (text, damaged) = decode::decode(&bytes, encoding);
            let (config, info) = (&self.plan.config, &mut self.plan.source_info);
            (info.notes).extend(damaged.map(|used| decode::encoding_note(&name, used, config)));
            if !is_notebook {
                decode::record_source(info, &name, &text);
            }
            self.add_text(name, text, SourceRole::Own);
        }
        Ok(match (self.sources.role, self.spec.rules.max_code_size) {
            (ProgramRole::Contestant, Some(most)) if size > most.0 => Err(CompileErrorVerdict(
                format!("this problem allows at most {most} of code"),
            )),
            _ => Ok(()),
        })
    }

    /// Checks the sources against `forbid`. If the violation is in a file that the program may not
    /// need, the student loses no marks, but that file is left out of the build.
    fn check_forbidden(&mut self) -> Compiled<()> {
        let (forbidden, info) = (&self.spec.rules.forbidden, &mut self.plan.source_info);
        if forbidden.is_empty() || !self.spec.rules_apply_to(self.sources.role) {
            return Ok(());
        }
        for source in std::mem::take(&mut self.texts) {
            let BuildSourceFile { name, text, role } = &source;
            match (!make::is_makefile(name)).then(|| forbid::check(name, text, forbidden)) {
                Some(ForbiddenCodeResult::Violated(message)) if *role == SourceRole::Own => {
                    let message = decode::for_reader(&message);
                    return Err(CompileErrorVerdict(info.original_names.restore(&message)));
                }
                Some(ForbiddenCodeResult::Violated(_)) => continue,
                Some(ForbiddenCodeResult::Unchecked) => info
                    .unchecked_forbid
                    .push(info.original_names.restore(name)),
                Some(ForbiddenCodeResult::Passed) | None => {}
            }
            self.texts.push(source);
        }
        Ok(())
    }

    /// Adds the submission's other files, smallest first, as long as they fit in the size limit. A
    /// file that is too large, such as a report or a video, is skipped, and the student loses no
    /// marks.
    fn add_other_files(&mut self, provided: &ProvidedFiles) -> Result<(), Fault> {
        let (sources, selection) = (self.sources, self.selection);
        let others = selection.others.iter().map(|&file| {
            let role = match selection.optional_sources.contains(&file) {
                true => SourceRole::Optional,
                false => SourceRole::Unused,
            };
            (self.name_of(file), &sources.files[file].blob, role)
        });
        let companions = sources.support_files.iter();
        let companions = companions.map(|file| (file.name.clone(), &file.blob, SourceRole::Unused));
        let mut others: Vec<_> = others.chain(companions).collect();
        others.sort_by_cached_key(|(name, blob, _)| (!self.is_code(name), blob.size()));
        let mut left_out = Vec::new();
        for (name, blob, role) in others {
            let has_constants =
                sources.role != ProgramRole::Contestant && !self.spec.rules.constants.is_empty();
            let is_stale = selection.project.is_some() && make::is_stale_build(blob);
            if self.has(&name) || provided.replaces_source(&name) || is_stale {
                continue;
            } else if !self.is_code(&name) && !has_constants {
                match self.budget.take(blob.size()) && blob.digest().is_some() {
                    true => drop(
                        self.plan
                            .files
                            .insert(name, BuildFileContents::Copy(blob.clone())),
                    ),
                    false => left_out.push(name),
                }
            } else if let Ok(Ok(bytes)) = self.budget.read(blob) {
                let bytes = self.filled_in(bytes);
                if self.is_code(&name) {
                    let text = decode::decode(&bytes, self.spec.build.encoding).0;
                    self.add_text(name, text, role);
                } else {
                    self.plan
                        .files
                        .insert(name, BuildFileContents::Bytes(bytes));
                }
            } else {
                left_out.push(name);
            }
        }
        if !left_out.is_empty() {
            let (names, most) = (join_list(left_out), decode::MAX_BYTES);
            let note = format!("left out, as unreadable or past the program's {most}: {names}");
            self.plan.source_info.notes.push(note);
        }
        Ok(())
    }
}
