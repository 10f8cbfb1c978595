//! Lays out the copy of a program that is compiled and run in place of the original.

use super::choice::Choice;
use super::decode::{self, Room, with_constants};
use super::forbid::{self, ForbidCheck};
use super::outline::common_folder;
use super::provided::Provided;
use super::text::{Part, Text};
use super::{additions, make, units};
use crate::files::is_machine_code;
use crate::language::is_header;
use crate::model::{Fault, join_list};
use crate::problem::{ProblemSpec, ProgramRole, Sources};
use crate::program::plan::{BuildPlan, CompileError, Compiled, StagedFile};
use crate::program::sanitizers;
use std::path::Path;

struct Stage<'a> {
    sources: &'a Sources,
    spec: &'a ProblemSpec,
    choice: &'a Choice,
    /// What all names share, such as the student's own folder. It is left out of them.
    root: &'a Path,
    room: Room,
    /// The file that starts the program comes first.
    texts: Vec<Text>,
    plan: BuildPlan,
}

pub fn plan(
    sources: &Sources,
    spec: &ProblemSpec,
    choice: &Choice,
) -> Result<Compiled<BuildPlan>, Fault> {
    let row = spec.languages.row(&choice.language).cloned();
    let mut options = spec.build;
    options.sanitize &= sources.role != ProgramRole::Jury;
    let all = choice.files.iter().chain(&choice.others);
    let mut stage = Stage {
        sources,
        spec,
        choice,
        root: (choice.project.as_deref())
            .unwrap_or_else(|| common_folder(all.map(|&file| sources.files[file].name.as_str()))),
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
        let note = match options.find_leaks {
            true => format!("{} has no sanitizers", choice.language),
            false => format!("--sanitize has no effect on {}", choice.language),
        };
        stage.plan.about.notes.push(note);
    }
    if let Err(error) = stage.add_own_files()? {
        return Ok(Err(error));
    }
    let provided = Provided::read(choice, sources, spec, &stage.plan.row)?;
    let copies = provided.fit(&mut stage.texts, &mut stage.plan.about);
    stage.add_other_files(&provided)?;
    if let Err(error) = stage.hold_to_rules() {
        return Ok(Err(error));
    }
    let Stage {
        mut texts,
        mut plan,
        ..
    } = stage;
    provided.join(&mut texts, &copies, &mut plan);
    units::lay_out(
        texts,
        sources.entry.as_deref(),
        choice.project.is_some(),
        &mut plan,
    );
    if let Err(error) = additions::add(&mut plan, sources, spec, choice) {
        return Ok(Err(error));
    }
    let has_runtime = plan.options.sanitize && plan.row.is_c_or_cpp();
    match make::of(sources, spec) {
        Some(make) => make::take_over(&mut plan, make),
        None if has_runtime => sanitizers::link_runtime(&mut plan),
        None => {}
    }
    if has_runtime {
        sanitizers::stage_runtime(&mut plan);
    }
    Ok(Ok(plan))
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
            ProgramRole::Contestant => bytes,
            _ => with_constants(bytes, &self.spec.rules),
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
            if is_machine_code(&bytes) {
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
        Ok(match (self.sources.role, self.spec.rules.most_code) {
            (ProgramRole::Contestant, Some(most)) if size > most.0 => Err(CompileError(format!(
                "this problem allows at most {most} of code"
            ))),
            _ => Ok(()),
        })
    }

    /// A file that the program may not need costs no mark, but neither can it be used.
    fn hold_to_rules(&mut self) -> Compiled<()> {
        let (forbidden, about) = (&self.spec.rules.forbidden, &mut self.plan.about);
        if forbidden.is_empty() || !self.spec.binds(self.sources.role) {
            return Ok(());
        }
        for source in std::mem::take(&mut self.texts) {
            let Text { name, text, part } = &source;
            match (!make::is_makefile(name)).then(|| forbid::check(name, text, forbidden)) {
                Some(ForbidCheck::Violated(message)) if *part == Part::Own => {
                    return Err(CompileError(about.names.restore(&message)));
                }
                Some(ForbidCheck::Violated(_)) => continue,
                Some(ForbidCheck::Unchecked) => {
                    about.unchecked_forbid.push(about.names.restore(name))
                }
                Some(ForbidCheck::Passed) | None => {}
            }
            self.texts.push(source);
        }
        Ok(())
    }

    /// The smallest first, while there is room. A report or a film beside a program costs no mark.
    fn add_other_files(&mut self, provided: &Provided) -> Result<(), Fault> {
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
                sources.role != ProgramRole::Contestant && !self.spec.rules.constants.is_empty();
            let is_stale = choice.project.is_some() && make::is_stale_build(blob);
            if self.has(&name) || provided.replaces_source(&name) || is_stale {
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
            let (names, most) = (join_list(left_out), decode::MAX_BYTES);
            let note = format!("left out, as unreadable or past the program's {most}: {names}");
            self.plan.about.notes.push(note);
        }
        Ok(())
    }
}
