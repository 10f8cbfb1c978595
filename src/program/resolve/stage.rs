//! Lays out the copy of a program that is compiled and run in place of the original.

use super::choose::Choice;
use super::decode::{self, Room, with_constants};
use super::executable::ELF;
use super::outline::{file_name, outline, starts_by_itself};
use super::tokens::Family;
use super::{advice, headers, java};
use crate::model::{Fault, listed};
use crate::problem::{Role, Sources, Spec, is_header};
use crate::program::plan::{BuildPlan, CompileError, Compiled, StagedFile};
use std::collections::HashSet;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Own,
    /// From the problem.
    Provided,
    /// Compiled only if the program does not build without it.
    Spare,
    /// A header or module that the program may turn out to use.
    Unused,
}

struct Text {
    name: String,
    text: String,
    part: Part,
}

/// The deepest folder that holds all of these.
fn common_folder<'a>(mut names: impl Iterator<Item = &'a str>) -> &'a Path {
    let first = Path::new(names.next().unwrap_or_default());
    names.fold(first.parent().unwrap_or(first), |folder, name| {
        let mut outward = folder.ancestors();
        let holder = outward.find(|outer| Path::new(name).starts_with(outer));
        holder.unwrap_or(Path::new(""))
    })
}

struct Stage<'a> {
    sources: &'a Sources,
    spec: &'a Spec,
    choice: &'a Choice,
    /// What all names share, such as the student's own folder. It is left out of them.
    root: &'a Path,
    room: Room,
    /// The file that starts the program comes first.
    texts: Vec<Text>,
    plan: BuildPlan,
}

pub fn plan(sources: &Sources, spec: &Spec, choice: &Choice) -> Result<Compiled<BuildPlan>, Fault> {
    let row = spec.languages.row(&choice.language).cloned();
    let mut options = spec.build;
    options.sanitize &= sources.role != Role::Jury;
    let all = choice.files.iter().chain(&choice.others);
    let mut stage = Stage {
        sources,
        spec,
        choice,
        root: common_folder(all.map(|&file| sources.files[file].name.as_str())),
        room: Room::new(),
        texts: Vec::new(),
        plan: BuildPlan::new(
            choice.language.clone(),
            row.unwrap_or_default(),
            options,
            "",
        ),
    };
    if options.sanitize && !stage.plan.options.sanitize {
        let note = format!("--sanitize has no effect on {}", choice.language);
        stage.plan.about.notes.push(note);
    }
    if let Err(error) = stage.add_own_files()? {
        return Ok(Err(error));
    }
    stage.name_lone_source();
    stage.add_provided_files()?;
    stage.add_other_files()?;
    Ok(Ok(stage.finish()))
}

impl Stage<'_> {
    fn name_of(&self, file: usize) -> String {
        let name = Path::new(&self.sources.files[file].name);
        let name = name.strip_prefix(self.root).unwrap_or(name);
        // Backslashes come from bytes that did not decode, and compilers mistake them.
        name.to_string_lossy().replace('\\', "_")
    }

    fn has(&self, name: &str) -> bool {
        self.plan.files.contains_key(name) || self.texts.iter().any(|text| text.name == name)
    }

    fn is_code(&self, name: &str) -> bool {
        is_header(name) || self.plan.row.has_extension_of(name)
    }

    fn filled_in(&self, bytes: Vec<u8>) -> Vec<u8> {
        match self.sources.role {
            Role::Contestant => bytes,
            _ => with_constants(bytes, &self.spec.terms),
        }
    }

    fn add_text(&mut self, name: String, text: String, part: Part) {
        let text = decode::without_declaration(text, &self.plan.row);
        self.texts.push(Text { name, text, part });
    }

    fn add_own_files(&mut self) -> Result<Compiled<()>, Fault> {
        let mut size = 0;
        for &file in &self.choice.files {
            let name = self.name_of(file);
            let bytes = match self.room.read(&self.sources.files[file].blob)? {
                Ok(bytes) => self.filled_in(bytes),
                Err(error) => return Ok(Err(error)),
            };
            if bytes.starts_with(ELF.as_bytes()) {
                let what = format!("{name} is an executable, and not source code");
                return Ok(Err(CompileError(what)));
            }
            if self.has(&name) {
                return Err(Fault::Submission(format!("two files are named {name}")));
            }
            size += bytes.len() as u64;
            let (text, damaged) = decode::decode(&bytes, self.spec.build.encoding);
            decode::describe(&mut self.plan.about, &name, &text, damaged);
            self.add_text(name, text, Part::Own);
        }
        Ok(match (self.sources.role, self.spec.terms.most_code) {
            (Role::Contestant, Some(most)) if size > most.0 => Err(CompileError(format!(
                "this problem allows at most {most} of code"
            ))),
            _ => Ok(()),
        })
    }

    fn rename(&mut self, at: usize, name: String) {
        let old = std::mem::replace(&mut self.texts[at].name, name.clone());
        let names = &mut self.plan.about.names.0;
        match names.iter_mut().find(|(staged, _)| *staged == old) {
            Some((staged, _)) => *staged = name,
            None => names.push((name, old)),
        }
    }

    /// A plain name suits every compiler, shadows no module, and lets equal sources share a build.
    /// The problem's own files may refer to it, and then it keeps its stem.
    fn name_lone_source(&mut self) {
        let [Text { name, .. }] = &self.texts[..] else {
            return;
        };
        let (name, row) = (Path::new(name), &self.plan.row);
        let own = name.extension().and_then(|e| e.to_str());
        let extension = row.extensions().find(|&known| Some(known) == own);
        let extension = extension.or(row.extensions().next()).or(own);
        let name = match self.choice.provided(self.sources, self.spec) {
            [] => name.with_file_name("main"),
            _ => name.to_owned(),
        };
        let name = name.with_extension(extension.unwrap_or_default());
        self.rename(0, name.to_string_lossy().into_owned());
    }

    /// They go beside the program's own files, and replace those of the same name.
    fn add_provided_files(&mut self) -> Result<(), Fault> {
        let own = self.texts.iter().map(|text| text.name.as_str());
        let base = common_folder(own).to_owned();
        let mut room = Room::new();
        for file in self.choice.provided(self.sources, self.spec) {
            let bytes = room.read(&file.blob).map_err(Fault::in_own_program)?;
            let bytes = bytes.map_err(|error| Fault::Problem(error.0))?;
            let bytes = with_constants(bytes, &self.spec.terms);
            let name = base.join(&file.name).to_string_lossy().into_owned();
            self.texts.retain(|text| text.name != name);
            self.plan.work_files.push((file.name.clone(), name.clone()));
            if !self.is_code(&name) {
                self.plan.files.insert(name, StagedFile::Bytes(bytes));
                continue;
            }
            let text = decode::decode(&bytes, encoding_rs::UTF_8).0;
            let is_driver = starts_by_itself(&name, &text) && self.sources.entry.is_none();
            self.add_text(name, text, Part::Provided);
            if is_driver {
                self.texts.rotate_right(1);
            }
        }
        Ok(())
    }

    /// The smallest first, while there is room. A report or a film beside a program costs no mark.
    fn add_other_files(&mut self) -> Result<(), Fault> {
        let (sources, choice) = (self.sources, self.choice);
        let others = choice.others.iter().map(|&file| {
            let part = match choice.spare.contains(&file) {
                true => Part::Spare,
                false => Part::Unused,
            };
            (self.name_of(file), &sources.files[file].blob, part)
        });
        let companions = sources.companions.iter();
        let companions = companions.map(|file| (file.name.clone(), &file.blob, Part::Unused));
        let mut others: Vec<_> = others.chain(companions).collect();
        others.sort_by_cached_key(|(name, blob, _)| (!self.is_code(name), blob.size()));
        let mut left_out = Vec::new();
        for (name, blob, part) in others {
            let has_constants =
                sources.role != Role::Contestant && !self.spec.terms.constants.is_empty();
            if self.has(&name) {
                continue;
            } else if !self.is_code(&name) && !has_constants {
                match self.room.take(blob.size()) && blob.digest().is_some() {
                    true => drop(self.plan.files.insert(name, StagedFile::Copy(blob.clone()))),
                    false => left_out.push(name),
                }
            } else if let Ok(Ok(bytes)) = self.room.read(blob) {
                let bytes = self.filled_in(bytes);
                if self.is_code(&name) {
                    let text = decode::decode(&bytes, self.spec.build.encoding).0;
                    self.add_text(name, text, part);
                } else {
                    self.plan.files.insert(name, StagedFile::Bytes(bytes));
                }
            } else {
                left_out.push(name);
            }
        }
        if !left_out.is_empty() {
            let (names, most) = (listed(left_out), decode::MOST_BYTES);
            let note = format!("left out, as unreadable or past the program's {most}: {names}");
            self.plan.about.notes.push(note);
        }
        Ok(())
    }

    /// Names each Java file after its public class, and finds the class to start.
    fn name_classes(&mut self) {
        let is_single = self.texts.len() == 1;
        for at in 0..self.texts.len() {
            let classes = java::classes(&self.texts[at].text);
            if at == 0 {
                self.plan.placeholders.class = classes.to_start(self.sources.entry.as_deref());
            }
            if self.texts[at].part != Part::Unused {
                let stem = classes.public_type.filter(|name| name.len() < 200);
                let name = format!("{}.java", stem.as_deref().unwrap_or("Main"));
                self.rename(
                    at,
                    if is_single {
                        name
                    } else {
                        format!("source{at}/{name}")
                    },
                );
            }
        }
    }

    /// Puts headers on the include path, and returns the names of all the files that are included.
    fn follow_includes(&mut self) -> HashSet<String> {
        let texts = self.texts.iter().map(|text| text.name.as_str());
        let names: Vec<&str> = texts
            .chain(self.plan.files.keys().map(String::as_str))
            .collect();
        let mut included = HashSet::new();
        for text in &self.texts {
            if Family::of(&text.name) != Family::C || names.len() == 1 {
                continue;
            }
            for include in outline(&text.text, Family::C, &HashSet::new()).includes {
                let folder = headers::folder_for(&text.name, &include, &names);
                let folder = folder.filter(|folder| !self.plan.include_folders.contains(folder));
                self.plan.include_folders.extend(folder);
                if include.is_quoted && text.part != Part::Unused {
                    included.insert(file_name(&include.path).to_owned());
                }
            }
        }
        included
    }

    fn finish(mut self) -> BuildPlan {
        if self.plan.row.uses("{class}") {
            self.name_classes();
        }
        let included = self.follow_includes();
        let (mut sources, mut spare) = (Vec::new(), Vec::new());
        let mut includes_everything = true;
        for (at, Text { name, text, part }) in self.texts.into_iter().enumerate() {
            let is_unit = at == 0 || !is_header(&name) && !included.contains(file_name(&name));
            let is_in_language = at == 0 || self.plan.row.has_extension_of(&name);
            match part {
                Part::Own | Part::Provided if is_unit && is_in_language => {
                    includes_everything &= advice::includes_everything_first(&text);
                    sources.push(name.clone());
                }
                Part::Own | Part::Spare if is_unit => spare.push(name.clone()),
                _ => {}
            }
            (self.plan.files).insert(name, StagedFile::Bytes(text.into_bytes()));
        }
        let mut plan = self.plan;
        plan.about.includes_everything = includes_everything;
        plan.placeholders.entry = sources.first().cloned().unwrap_or_default();
        (plan.placeholders.sources, plan.spare) = (sources, spare);
        let binary = &mut plan.placeholders.binary;
        while plan
            .files
            .keys()
            .any(|name| Path::new(name).starts_with(&binary))
        {
            binary.push('_');
        }
        plan
    }
}
