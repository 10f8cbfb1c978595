//! Adds the files that the problem provides to a program.

use super::decode::{self, ProgramSizeQuota, with_constants};
use super::fingerprint::normalized;
use super::outline::{common_folder, file_name, starts_by_itself};
use super::selection::DetectedProgram;
use super::staged_source::{BuildSourceFile, SourceRole};
use super::suite::{is_framework_file, of as suite_of};
use super::{driver, make, symbols};
use crate::language::{LanguageConfig, StudentMainHandling, describe_file, is_header};
use crate::model::Fault;
use crate::problem::{ProblemSpec, ProgramRole, ProgramSources};
use crate::program::missing_symbols::StudentSymbols;
use crate::program::plan::{BuildFileContents, BuildPlan, SourceReportInfo};
use std::path::{Path, PathBuf};

/// The files that the problem provides for one program's language.
pub struct ProvidedFiles<'a> {
    /// The provided sources and headers. The driver comes first, if there is one.
    code: Vec<BuildSourceFile>,
    data: Vec<(&'a str, Vec<u8>)>,
    has_driver: bool,
    save_as: Option<&'a str>,
    /// The extensions of the program's language.
    extensions: Vec<String>,
    is_project: bool,
    /// Whether the files go to the top of the build directory, and not beside the student's sources.
    goes_to_top: bool,
}

impl<'a> ProvidedFiles<'a> {
    pub fn read(
        selection: &DetectedProgram,
        sources: &ProgramSources,
        spec: &'a ProblemSpec,
        config: &LanguageConfig,
    ) -> Result<Self, Fault> {
        let entry = spec.rules.entries.get(&selection.language);
        let save_as = spec.rules.save_as.get(&selection.language);
        let save_as = save_as.filter(|_| sources.role != ProgramRole::Jury);
        let suite = suite_of(sources, spec);
        let mut provided = Self {
            code: Vec::new(),
            data: Vec::new(),
            has_driver: suite.is_some(),
            save_as: save_as.map(String::as_str),
            extensions: config.extensions().map(Into::into).collect(),
            is_project: selection.project.is_some(),
            goes_to_top: selection.project.is_some() || suite.is_some() && config.is_interpreted(),
        };
        let mut budget = ProgramSizeQuota::new();
        let tests = suite.iter().flat_map(|suite| suite.built_files());
        for file in selection.provided(sources, spec).iter().chain(tests) {
            let bytes = budget.read(&file.blob).map_err(Fault::in_jury_program)?;
            let bytes = bytes.map_err(|error| Fault::Problem(error.0))?;
            let (name, bytes) = (file.name.clone(), with_constants(bytes, &spec.rules));
            // A project in C may have tests in C++.
            let is_code = config.has_extension_of(&name)
                || config.is_c_or_cpp()
                    && (is_header(&name) || suite.is_some() && describe_file(&name).is_c_or_cpp());
            if !is_code || suite.is_some() && is_framework_file(&name) {
                provided.data.push((&file.name, bytes));
                continue;
            }
            let text = decode::without_encoding_declaration(
                decode::decode(&bytes, encoding_rs::UTF_8).0,
                config,
            );
            let is_driver = match entry {
                Some(entry) => *entry == name,
                None => starts_by_itself(&name, &text) && sources.entry.is_none(),
            };
            let at = if is_driver { 0 } else { provided.code.len() };
            let role = SourceRole::Provided;
            provided
                .code
                .insert(at, BuildSourceFile { name, text, role });
            provided.has_driver |= is_driver;
        }
        Ok(provided)
    }

    /// Returns the provided sources and headers.
    pub fn code(&self) -> &[BuildSourceFile] {
        &self.code
    }

    /// Returns whether a provided source replaces the student's source `name`. In a compiled
    /// language, all sources are linked together, so only the file names are compared and the
    /// folders are ignored.
    pub fn replaces_source(&self, name: &str) -> bool {
        let has_same_name = |text: &BuildSourceFile| file_name(&text.name) == file_name(name);
        let is_linked =
            describe_file(name).compiles_together && !is_header(name) && !self.is_project;
        self.code
            .iter()
            .any(|text| text.name == name || is_linked && has_same_name(text))
    }

    /// Adds a note if the student has changed the code in `copy`, which a provided file replaces.
    fn note_if_changed(&self, copy: &BuildSourceFile, info: &mut SourceReportInfo) {
        let code = |file: &BuildSourceFile| normalized(&file.name, &file.text);
        let mut originals =
            (self.code.iter()).filter(|it| file_name(&it.name) == file_name(&copy.name));
        if !originals.any(|original| code(original) == code(copy)) {
            let name = info.original_names.of(&copy.name);
            info.notes.push(format!(
                "{name} is replaced by the provided file of that name, so your changes to it are not used"
            ));
        }
    }

    /// Renames a program's only source to `main`. Every compiler accepts that name, it shadows no
    /// module, and it lets identical sources share a cached build. If the problem provides files,
    /// the source keeps its stem, because those files may refer to it.
    fn name_lone_source(&self, text: &mut BuildSourceFile, info: &mut SourceReportInfo) {
        let name = Path::new(&text.name);
        let own = name.extension().and_then(|e| e.to_str());
        let known = || self.extensions.iter().map(String::as_str);
        let extension = known()
            .find(|&known| Some(known) == own)
            .or(known().next())
            .or(own);
        let name = match self.code.is_empty() && self.data.is_empty() {
            true => name.with_file_name("main"),
            false => name.to_owned(),
        };
        let name = name.with_extension(extension.unwrap_or_default());
        info.original_names.rename(&mut text.name, name);
    }

    fn save_as(&self, wanted: &str, own: &mut Vec<BuildSourceFile>, info: &mut SourceReportInfo) {
        let has_name = |text: &BuildSourceFile| Path::new(&text.name).ends_with(wanted);
        if own.iter().any(has_name) {
            return;
        }
        let (makefiles, code): (Vec<BuildSourceFile>, _) = own
            .drain(..)
            .partition(|text| make::is_makefile(&text.name));
        *own = code;
        // A student's own Makefile refers to their files by their original names.
        let is_free =
            makefiles.is_empty() || self.data.iter().any(|(name, _)| make::is_makefile(name));
        if is_free && let Some(at) = driver::only_work_file(own, &self.code) {
            let name = match self.is_project {
                true => wanted.into(),
                false => Path::new(&own[at].name).with_file_name(wanted),
            };
            info.original_names.rename(&mut own[at].name, name);
        }
        own.extend(makefiles);
    }

    /// Prepares the student's files for being combined with the provided files. Removes each source
    /// that a provided file replaces, and returns the names of the removed sources.
    pub fn adapt(
        &self,
        own: &mut Vec<BuildSourceFile>,
        info: &mut SourceReportInfo,
    ) -> Vec<String> {
        let is_copy =
            |text: &BuildSourceFile| self.replaces_source(&text.name) && !is_header(&text.name);
        // If the student has only one source and `save_as` is set, that source is the solution.
        // Keep it even if it has the same name as the driver.
        let sources = own
            .iter()
            .filter(|text| !is_header(&text.name) && !make::is_makefile(&text.name));
        let is_lone = sources.count() == 1 && self.save_as.is_some();
        let copies = own.extract_if(.., |text| is_copy(text) && !is_lone);
        let copies = copies.inspect(|copy| self.note_if_changed(copy, info));
        let copies = copies.map(|text| text.name).collect();
        match (self.save_as, &mut own[..]) {
            (Some(wanted), _) => self.save_as(wanted, own, info),
            (None, [text]) if !(self.is_project || self.has_driver && is_header(&text.name)) => {
                self.name_lone_source(text, info)
            }
            _ => {}
        }
        if self.has_driver && !self.is_project {
            driver::mark_own_tests_optional(own, &self.code);
        }
        copies
    }

    /// Returns the index of the student's script that has the name which `save_as` asks for.
    fn saved_script(&self, own: &[BuildSourceFile]) -> Option<usize> {
        let name = self
            .save_as
            .filter(|name| !describe_file(name).has_main() && !self.is_project)?;
        let is_saved = |text: &BuildSourceFile| {
            text.role == SourceRole::Own && Path::new(&text.name).ends_with(name)
        };
        own.iter().position(is_saved)
    }

    fn disable_student_mains(&self, own: &mut [BuildSourceFile], info: &mut SourceReportInfo) {
        for (at, BuildSourceFile { name, text, role }) in own.iter_mut().enumerate() {
            // A `make` project may also build other programs, and each of those must keep its own
            // `main`.
            let is_called = !self.is_project
                || *role == SourceRole::Own && self.save_as.is_some_and(|work| name == work);
            match describe_file(name).main_under_driver {
                StudentMainHandling::Rename if is_called && starts_by_itself(name, text) => {
                    let other = format!("main_{at}_set_aside");
                    *text = driver::with_main_renamed(name, text, &other);
                    info.original_names.0.push((other, "main".into()));
                }
                StudentMainHandling::GuardCall(guard) => {
                    *text = driver::with_main_call_guarded(name, text, guard)
                }
                _ => {}
            }
        }
    }

    fn inventory(
        &self,
        own: &[BuildSourceFile],
        copies: &[String],
        info: &SourceReportInfo,
    ) -> StudentSymbols {
        let is_work =
            |text: &&BuildSourceFile| text.role != SourceRole::Unused && !is_header(&text.name);
        let work = || own.iter().filter(is_work);
        let defined = work().flat_map(|text| symbols::defined(&text.name, &text.text));
        let mentioned = work().flat_map(|text| symbols::mentioned(&text.name, &text.text));
        StudentSymbols {
            defined: defined.collect(),
            mentioned: mentioned.collect(),
            files: work()
                .map(|text| info.original_names.restore(&text.name))
                .collect(),
            replaced: copies.to_vec(),
            provided_text: self.code.iter().map(|text| text.text.as_str()).collect(),
        }
    }

    /// Adds the provided files to the student's files. A provided file replaces a student's file
    /// that has the same name.
    pub fn join(self, own: &mut Vec<BuildSourceFile>, copies: &[String], plan: &mut BuildPlan) {
        if self.code.is_empty() && self.data.is_empty() && self.save_as.is_none() {
            return;
        }
        let work = own.iter().filter(|text| text.role == SourceRole::Own);
        // A script is imported by its name, so the driver goes beside the script that it asks for.
        let saved_script = self.saved_script(own);
        let base = match (self.goes_to_top, saved_script) {
            (true, _) => PathBuf::new(),
            (_, Some(at)) => common_folder([&*own[at].name].into_iter()).to_owned(),
            _ => common_folder(work.map(|text| text.name.as_str())).to_owned(),
        };
        // The `save_as` name may contain directories.
        let inner = self.save_as.and_then(|name| Path::new(name).parent());
        let inner = inner.filter(|inner| base.ends_with(inner));
        let depth = inner.map_or(0, |inner| inner.iter().count());
        let base = base.ancestors().nth(depth).unwrap_or(&base);
        let placed = |name: &str| base.join(name).to_string_lossy().into_owned();
        if let (Some(_), Some(kept), true) = (saved_script, self.save_as, self.has_driver) {
            let removed = driver::remove_shadowing_modules(own, &self.code, kept);
            let notes = removed.iter().map(|name| format!("{name} is left out, because nothing imports it and it would replace the standard module of that name"));
            plan.source_info.notes.extend(notes);
        }
        let is_replaced = |text: &&BuildSourceFile| {
            self.code.iter().any(|theirs| {
                text.name == placed(&theirs.name)
                    || is_header(&text.name) && file_name(&text.name) == file_name(&theirs.name)
            })
        };
        for copy in own.iter().filter(is_replaced) {
            self.note_if_changed(copy, &mut plan.source_info);
        }
        for theirs in &self.code {
            own.retain(|text| text.name != placed(&theirs.name));
            // The student's sources may include their own copy of a provided header by its path. So
            // keep that copy, but give it the provided text.
            for copy in own.iter_mut().filter(|text| {
                is_header(&text.name) && file_name(&text.name) == file_name(&theirs.name)
            }) {
                (copy.text, copy.role) = (theirs.text.clone(), SourceRole::Unused);
            }
        }
        driver::adapt_java(own, &self.code);
        if self.has_driver {
            self.disable_student_mains(own, &mut plan.source_info);
        }
        // A test may start the script by its name, as in `python3 calc.py`.
        let scripts = self
            .saved_script(own)
            .map(|at| driver::imported_by(at, own));
        for text in scripts.into_iter().flatten().map(|at| &own[at]) {
            if let Ok(name) = Path::new(&text.name).strip_prefix(base) {
                plan.work_files
                    .push((name.to_string_lossy().into_owned(), text.name.clone()));
            }
        }
        if !self.code.is_empty() {
            plan.source_info.inventory =
                Some(self.inventory(own, copies, &plan.source_info).into());
        }
        for (name, bytes) in self.data {
            own.retain(|text| text.name != placed(name));
            if make::is_makefile(name) {
                own.retain(|text| !make::is_makefile(&text.name) || text.name.contains('/'));
            }
            plan.work_files.push((name.to_owned(), placed(name)));
            plan.hidden_sources
                .extend(describe_file(name).has_main().then(|| placed(name)));
            // A command may name the file as `{dir}/NAME`, wherever the student's sources are.
            let is_taken = |other: &String| {
                Path::new(name).starts_with(other)
                    || (other != name && Path::new(other).starts_with(name))
            };
            let mut others = own
                .iter()
                .map(|text| &text.name)
                .chain(plan.files.keys().filter(|other| *other != name));
            if placed(name) != name && !describe_file(name).has_main() && !others.any(is_taken) {
                plan.files
                    .insert(name.into(), BuildFileContents::Bytes(bytes.clone()));
            }
            plan.files
                .insert(placed(name), BuildFileContents::Bytes(bytes));
        }
        for (at, mut text) in self.code.into_iter().enumerate() {
            plan.work_files
                .push((text.name.clone(), placed(&text.name)));
            text.name = placed(&text.name);
            let is_driver = at == 0 && self.has_driver;
            own.insert(if is_driver { 0 } else { own.len() }, text);
        }
    }
}
