//! Lists one student's files from folders and nested zip files, within that student's limits.

use super::download::{FileType, compiled, without_clutter};
use super::handin::{Handin, Notice, Refusal, StudentFile};
use super::intake::Intake;
use super::kinds::is_compiled;
use super::names::{Naming, ProblemNames, stem_and_extension};
use super::submitter::Part;
use crate::files::Blob;
use crate::files::archive::{Allowance, Archive, ArchiveError, ArchiveLimits, DEEPEST_PATH};
use crate::files::clutter::{is_build_folder, is_clutter};
use crate::model::Bytes;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

const EACH_STUDENT: ArchiveLimits = ArchiveLimits {
    size: Bytes::mib(128),
    entries: 20_000,
};
const MAX_SOURCES: usize = 1000;
const LARGEST_SOURCE: Bytes = Bytes::mib(4);
const MAX_NESTED_ZIPS: usize = 3;
const MAX_ZIPS: usize = 100;
const COMPILED: &str = "it is compiled, and only sources are graded";

/// Why the walk leaves something out.
enum Skip {
    This(String),
    /// A limit is used up, and what was found so far may be any part of the submission.
    Everything(String),
}

impl From<io::Error> for Skip {
    fn from(error: io::Error) -> Self {
        Self::This(format!("it cannot be read: {error}"))
    }
}

impl From<ArchiveError> for Skip {
    fn from(error: ArchiveError) -> Self {
        Self::This(error.to_string())
    }
}

/// A file or folder as the student sees it.
#[derive(Clone)]
struct Location {
    shown: String,
    place: PathBuf,
    naming: Naming,
    late: bool,
    /// Links must stay under this folder.
    fence: PathBuf,
    zips_around: usize,
}

/// Zip files are unpacked under `unpacked`, which must be a real path and outlive the files.
pub fn collect(intake: &Intake, names: &ProblemNames, parts: &[Part], unpacked: &Path) -> Handin {
    let allowance = Allowance::new(EACH_STUDENT);
    let mut walk = Walk {
        intake,
        names,
        unpacked,
        allowance,
        seen: 0,
        sources: 0,
        zips: 0,
        folders: 0,
        handin: Handin::default(),
    };
    for part in parts {
        if let Err(reason) = walk.part(part) {
            let notice = Notice::new(&part.node.shown, reason);
            let refusals = vec![Refusal {
                notice,
                naming: Naming::default(),
            }];
            return Handin {
                refusals,
                ..Handin::default()
            };
        }
    }
    walk.handin
}

struct Walk<'a> {
    intake: &'a Intake<'a>,
    names: &'a ProblemNames,
    unpacked: &'a Path,
    allowance: Allowance,
    seen: usize,
    sources: usize,
    zips: usize,
    folders: usize,
    handin: Handin,
}

impl Walk<'_> {
    fn part(&mut self, part: &Part) -> Result<(), String> {
        let mut location = Location {
            shown: part.node.shown.clone(),
            place: part.place.clone(),
            naming: part.naming.clone(),
            late: part.late,
            fence: PathBuf::new(),
            zips_around: 0,
        };
        for path in part.node.compiled() {
            self.ignore(&location, &path, COMPILED);
        }
        let fetched = part
            .node
            .fetch(self.intake, &self.fresh_folder(), &mut self.allowance);
        let outcome = fetched.map_err(Skip::from).and_then(|path| {
            location.fence = path;
            self.visit(&location.fence, &location)
        });
        self.record(outcome, location)
    }

    fn fresh_folder(&mut self) -> PathBuf {
        self.folders += 1;
        self.unpacked.join(self.folders.to_string())
    }

    /// Records a refusal, and passes on only what ends the walk.
    fn record(&mut self, outcome: Result<(), Skip>, location: Location) -> Result<(), String> {
        match outcome {
            Ok(()) => {}
            Err(Skip::Everything(reason)) => return Err(reason),
            Err(Skip::This(reason)) => {
                let notice = Notice::new(location.shown, reason);
                self.handin.refusals.push(Refusal {
                    notice,
                    naming: location.naming,
                });
            }
        }
        Ok(())
    }

    fn visit(&mut self, path: &Path, location: &Location) -> Result<(), Skip> {
        let name = location
            .place
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let file_type = self.intake.file_type(&name);
        let is_data = file_type == FileType::Other && name.contains('.');
        let path = match path.is_symlink() && !is_data {
            true => &follow(path, &location.fence)?,
            false => path,
        };
        let metadata = fs::symlink_metadata(path)?;
        match file_type {
            _ if metadata.is_dir() => self.folder(path, location),
            FileType::Other => {
                // Data that cannot be had is left out, since the program may not need it.
                if metadata.is_file() {
                    self.keep(path, location);
                } else if let Some(target) =
                    follow(path, &location.fence).ok().filter(|t| t.is_file())
                {
                    self.keep(&target, location);
                } else {
                    self.handin
                        .notices
                        .push(Notice::new(&location.shown, "not a source file"));
                }
                Ok(())
            }
            _ if !metadata.is_file() => Err(Skip::This("it is not a regular file".into())),
            FileType::OtherArchive => Err(Skip::This("only zip archives are unpacked".into())),
            FileType::Zip => self.zip(path, location),
            FileType::Source | FileType::Header => {
                self.source(path, Bytes(metadata.len()), location)
            }
        }
    }

    fn folder(&mut self, path: &Path, location: &Location) -> Result<(), Skip> {
        if location.place.iter().count() > DEEPEST_PATH {
            return Err(Skip::Everything(format!(
                "its folders lie more than {DEEPEST_PATH} deep"
            )));
        }
        let mut children = Vec::new();
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            self.seen += 1;
            if self.seen > EACH_STUDENT.entries {
                return Err(Skip::Everything(
                    ArchiveError::TooMany(EACH_STUDENT.entries).to_string(),
                ));
            }
            let (name, kind) = (entry.file_name(), entry.file_type()?);
            let is_linked_clutter = kind.is_symlink() && is_clutter(&name, true);
            let text = self.intake.text_of(&name);
            let is_build = kind.is_dir() && is_build_folder(&name);
            let names_problem = is_build && !self.names.problems(&text).is_empty();
            if names_problem || !is_clutter(&name, kind.is_dir()) && !is_linked_clutter {
                children.push((text, kind.is_dir(), entry.path()));
            } else if kind.is_file() && is_compiled(&text) {
                self.ignore(location, name.as_ref(), COMPILED);
            } else if is_build && let sources @ [_, ..] = &self.sources_in(&entry.path())[..] {
                for source in sources {
                    let path = Path::new(&name).join(source);
                    self.ignore(
                        location,
                        &path,
                        "it lies in a build folder, which is not read",
                    );
                }
                let reason = "a build folder is ignored, but this one holds a source file";
                self.handin
                    .notices
                    .push(Notice::new(format!("{}/{text}", location.shown), reason));
            }
        }
        children.sort();
        for (name, is_folder, path) in children {
            let title = if is_folder {
                &name
            } else {
                stem_and_extension(&name).0
            };
            let child = Location {
                shown: format!("{}/{name}", location.shown),
                naming: location.naming.within(self.names.problems(title)),
                place: location.place.join(name),
                ..location.clone()
            };
            let outcome = self.visit(&path, &child);
            self.record(outcome, child).map_err(Skip::Everything)?;
        }
        Ok(())
    }

    fn sources_in(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let names = entries.map(|entry| PathBuf::from(entry.file_name()));
        let is_source =
            |name: &PathBuf| self.intake.file_type(&name.to_string_lossy()) == FileType::Source;
        names.filter(is_source).take(MAX_SOURCES).collect()
    }

    fn ignore(&mut self, folder: &Location, below: &Path, reason: &str) {
        let path = self.intake.text_of(below.as_os_str());
        let naming = folder.naming.along(&path, self.names);
        let notice = Notice::new(format!("{}/{path}", folder.shown), reason);
        self.handin.ignored.push(Refusal { notice, naming });
    }

    fn zip(&mut self, path: &Path, location: &Location) -> Result<(), Skip> {
        if location.zips_around == MAX_NESTED_ZIPS {
            return Err(Skip::This(format!(
                "zip files are nested more than {MAX_NESTED_ZIPS} deep"
            )));
        }
        self.zips += 1;
        if self.zips > MAX_ZIPS {
            return Err(Skip::Everything(format!(
                "it holds more than {MAX_ZIPS} zip files"
            )));
        }
        let archive = Archive::open(path, self.intake.encoding, EACH_STUDENT.entries)?;
        for path in compiled(archive.entries().iter(), 0) {
            self.ignore(location, &path, COMPILED);
        }
        let fence = self.fresh_folder();
        let wanted = without_clutter(self.intake, archive.entries().iter(), 0);
        archive.extract(&wanted, 0, &fence, &mut self.allowance)?;
        let inside = Location {
            fence,
            zips_around: location.zips_around + 1,
            ..location.clone()
        };
        self.folder(&inside.fence, &inside)
    }

    fn source(&mut self, path: &Path, size: Bytes, location: &Location) -> Result<(), Skip> {
        if size > LARGEST_SOURCE {
            return Err(Skip::This(format!(
                "it is over the limit of {LARGEST_SOURCE} for a source file"
            )));
        }
        if self.sources == MAX_SOURCES {
            return Err(Skip::Everything(format!(
                "it holds more than {MAX_SOURCES} source files"
            )));
        }
        // What came out of an archive was counted then.
        if !path.starts_with(self.unpacked) {
            self.allowance
                .spend(size, 0)
                .map_err(|error| Skip::Everything(error.to_string()))?;
        }
        File::open(path)?;
        self.sources += 1;
        self.keep(path, location);
        Ok(())
    }

    fn keep(&mut self, path: &Path, location: &Location) {
        self.handin.files.push(StudentFile {
            blob: Blob::at(path),
            shown: location.shown.clone(),
            name: location.place.to_string_lossy().into_owned(),
            naming: location.naming.clone(),
            late: location.late,
        });
    }
}

fn follow(link: &Path, fence: &Path) -> Result<PathBuf, Skip> {
    // One message for all, or it would tell the student which files exist on this machine.
    let target = fs::canonicalize(link).ok();
    target
        .filter(|target| target.starts_with(fence) && !link.starts_with(target))
        .ok_or_else(|| {
            Skip::This(
                "it is a symbolic link that leads outside the submission, nowhere or in a circle"
                    .into(),
            )
        })
}
