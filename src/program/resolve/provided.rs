//! Joins the files that the problem provides to a program.

use super::choice::Choice;
use super::decode::{self, Room, with_constants};
use super::outline::{common_folder, file_name, starts_by_itself};
use super::text::{Part, Text};
use super::{driver, make, names};
use crate::language::{LanguageConfig, MainUnderDriver, describe_file, is_header};
use crate::model::Fault;
use crate::problem::{ProblemSpec, ProgramRole, Sources};
use crate::program::missing::Inventory;
use crate::program::plan::{About, BuildPlan, StagedFile};
use std::path::{Path, PathBuf};

pub struct Provided<'a> {
    /// The driver comes first, if there is one.
    code: Vec<Text>,
    data: Vec<(&'a str, Vec<u8>)>,
    has_driver: bool,
    save_as: Option<&'a str>,
    /// The extensions of the program's language.
    extensions: Vec<String>,
    is_project: bool,
}

impl<'a> Provided<'a> {
    pub fn read(
        choice: &Choice,
        sources: &Sources,
        spec: &'a ProblemSpec,
        row: &LanguageConfig,
    ) -> Result<Self, Fault> {
        let entry = spec.rules.entries.get(&choice.language);
        let save_as = spec.rules.save_as.get(&choice.language);
        let mut provided = Self {
            code: Vec::new(),
            data: Vec::new(),
            has_driver: false,
            save_as: save_as
                .filter(|_| sources.role != ProgramRole::Jury)
                .map(String::as_str),
            extensions: row.extensions().map(Into::into).collect(),
            is_project: choice.project.is_some(),
        };
        let mut room = Room::new();
        for file in choice.provided(sources, spec) {
            let bytes = room.read(&file.blob).map_err(Fault::in_own_program)?;
            let bytes = bytes.map_err(|error| Fault::Problem(error.0))?;
            let (name, bytes) = (file.name.clone(), with_constants(bytes, &spec.rules));
            if !(row.has_extension_of(&name) || is_header(&name) && row.is_c_or_cpp()) {
                provided.data.push((&file.name, bytes));
                continue;
            }
            let text =
                decode::without_declaration(decode::decode(&bytes, encoding_rs::UTF_8).0, row);
            let is_driver = match entry {
                Some(entry) => *entry == name,
                None => starts_by_itself(&name, &text) && sources.entry.is_none(),
            };
            let at = if is_driver { 0 } else { provided.code.len() };
            provided.code.insert(
                at,
                Text {
                    name,
                    text,
                    part: Part::Provided,
                },
            );
            provided.has_driver |= is_driver;
        }
        Ok(provided)
    }

    /// All of a compiled program's sources meet in the linker, in whatever folder they lie.
    pub fn replaces_source(&self, name: &str) -> bool {
        let is_namesake = |text: &Text| file_name(&text.name) == file_name(name);
        let is_linked =
            describe_file(name).compiles_together && !is_header(name) && !self.is_project;
        self.code
            .iter()
            .any(|text| text.name == name || is_linked && is_namesake(text))
    }

    /// A plain name suits every compiler, shadows no module, and lets equal sources share a build.
    /// The problem's own files may refer to it, and then it keeps its stem.
    fn name_lone_source(&self, text: &mut Text, about: &mut About) {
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
        about
            .names
            .rename(&mut text.name, name.to_string_lossy().into_owned());
    }

    fn save_as(&self, wanted: &str, own: &mut Vec<Text>, about: &mut About) {
        if own
            .iter()
            .any(|text| Path::new(&text.name).ends_with(wanted))
        {
            return;
        }
        let (makefiles, code): (Vec<Text>, _) = own
            .drain(..)
            .partition(|text| make::is_makefile(&text.name));
        *own = code;
        // A student's own Makefile knows their files by their own names.
        let is_free =
            makefiles.is_empty() || self.data.iter().any(|(name, _)| make::is_makefile(name));
        if is_free && let Some(at) = driver::lone_work(own, &self.code) {
            let name = match self.is_project {
                true => wanted.into(),
                false => Path::new(&own[at].name).with_file_name(wanted),
            };
            about
                .names
                .rename(&mut own[at].name, name.to_string_lossy().into_owned());
        }
        own.extend(makefiles);
    }

    /// Readies the program's own files, and returns the names of those that ours replace.
    pub fn fit(&self, own: &mut Vec<Text>, about: &mut About) -> Vec<String> {
        let is_copy = |text: &Text| self.replaces_source(&text.name) && !is_header(&text.name);
        // A lone source is the work even under the driver's name, if it is to get another.
        let sources = own
            .iter()
            .filter(|text| !is_header(&text.name) && !make::is_makefile(&text.name));
        let is_lone = sources.count() == 1 && self.save_as.is_some();
        let copies = own.extract_if(.., |text| is_copy(text) && !is_lone);
        let copies = copies.map(|text| text.name).collect();
        match (self.save_as, &mut own[..]) {
            (Some(wanted), _) => self.save_as(wanted, own, about),
            (None, [text]) if !self.is_project => self.name_lone_source(text, about),
            _ => {}
        }
        if self.has_driver && !self.is_project {
            driver::spare_own_tests(own, &self.code);
        }
        copies
    }

    fn set_mains_aside(&self, own: &mut [Text], about: &mut About) {
        for (at, Text { name, text, part }) in own.iter_mut().enumerate() {
            // A project may make other programs too, each with a `main`.
            let is_called = !self.is_project
                || *part == Part::Own && self.save_as.is_some_and(|work| name == work);
            match describe_file(name).main_under_driver {
                MainUnderDriver::Rename if is_called && starts_by_itself(name, text) => {
                    let other = format!("main_{at}_set_aside");
                    *text = driver::with_main_renamed(name, text, &other);
                    about.names.0.push((other, "main".into()));
                }
                MainUnderDriver::RemoveCall => *text = driver::without_main_call(name, text),
                _ => {}
            }
        }
    }

    fn inventory(&self, own: &[Text], copies: &[String], about: &About) -> Inventory {
        let is_work = |text: &&Text| text.part != Part::Unused && !is_header(&text.name);
        let work = || own.iter().filter(is_work);
        Inventory {
            defined: work()
                .flat_map(|text| names::defined(&text.name, &text.text))
                .collect(),
            mentioned: work()
                .flat_map(|text| names::mentioned(&text.name, &text.text))
                .collect(),
            files: work().map(|text| about.names.restore(&text.name)).collect(),
            replaced: copies.to_vec(),
            provided_text: self.code.iter().map(|text| text.text.as_str()).collect(),
        }
    }

    /// They go beside the program's own files, and replace those of the same name.
    pub fn join(self, own: &mut Vec<Text>, copies: &[String], plan: &mut BuildPlan) {
        if self.code.is_empty() && self.data.is_empty() {
            return;
        }
        let work = own.iter().filter(|text| text.part == Part::Own);
        let base = match self.is_project {
            true => PathBuf::new(),
            false => common_folder(work.map(|text| text.name.as_str())).to_owned(),
        };
        // A name to save as may have folders of its own.
        let depth = self
            .save_as
            .map(Path::new)
            .and_then(Path::parent)
            .filter(|inner| base.ends_with(inner));
        let base = base
            .ancestors()
            .nth(depth.map_or(0, |inner| inner.iter().count()))
            .unwrap_or(&base);
        let placed = |name: &str| base.join(name).to_string_lossy().into_owned();
        for theirs in &self.code {
            own.retain(|text| text.name != placed(&theirs.name));
            // The student's sources may reach their copy of a header by its path.
            for copy in own.iter_mut().filter(|text| {
                is_header(&text.name) && file_name(&text.name) == file_name(&theirs.name)
            }) {
                (copy.text, copy.part) = (theirs.text.clone(), Part::Unused);
            }
        }
        driver::fit_java(own, &self.code);
        if self.has_driver {
            self.set_mains_aside(own, &mut plan.about);
        }
        if !self.code.is_empty() {
            plan.about.inventory = Some(self.inventory(own, copies, &plan.about).into());
        }
        for (name, bytes) in self.data {
            own.retain(|text| {
                text.name != placed(name)
                    && !(make::is_makefile(name)
                        && make::is_makefile(&text.name)
                        && !text.name.contains('/'))
            });
            plan.work_files.push((name.to_owned(), placed(name)));
            plan.concealed
                .extend(describe_file(name).has_main().then(|| placed(name)));
            plan.files.insert(placed(name), StagedFile::Bytes(bytes));
        }
        for (at, mut text) in self.code.into_iter().enumerate() {
            plan.work_files
                .push((text.name.clone(), placed(&text.name)));
            text.name = placed(&text.name);
            own.insert(
                if at == 0 && self.has_driver {
                    0
                } else {
                    own.len()
                },
                text,
            );
        }
    }
}
