//! Collects one student's sources from folders and nested zip files, within that student's limits.

use super::download::{FileType, without_clutter};
use super::found::{Found, Refusal, Stop};
use super::names::{Naming, ProblemNames, stem_and_extension};
use super::source::Source;
use super::submitter::Part;
use super::{Intake, Stray};
use crate::files::archive::{Allowance, Archive, ArchiveError, ArchiveLimits, DEEPEST_PATH};
use crate::files::clutter::{is_build_folder, is_clutter};
use crate::model::Bytes;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

const EACH_STUDENT: ArchiveLimits = ArchiveLimits {
    size: Bytes::mib(128),
    entries: 20_000,
};
const MOST_SOURCES: usize = 1000;
const LARGEST_SOURCE: Bytes = Bytes::mib(4);
const MOST_NESTED_ZIPS: usize = 3;
const MOST_ZIPS: usize = 100;

/// A file or folder as the student sees it.
#[derive(Clone)]
struct Spot {
    shown: String,
    place: PathBuf,
    naming: Naming,
    late: bool,
    /// Links must stay under this folder.
    fence: PathBuf,
    zips_around: usize,
}

/// Zip files are unpacked under `unpacked`, which must outlive the use of the sources.
pub fn gather(intake: &Intake, names: &ProblemNames, parts: &[Part], unpacked: &Path) -> Found {
    // Fences are compared with resolved paths.
    let unpacked = &fs::canonicalize(unpacked).unwrap_or_else(|_| unpacked.into());
    let allowance = Allowance::new(EACH_STUDENT);
    let mut walk = Walk {
        intake,
        names,
        unpacked,
        allowance,
        seen: 0,
        zips: 0,
        folders: 0,
        found: Found::default(),
    };
    for part in parts {
        if let Err(reason) = walk.part(part) {
            let stray = Stray::new(&part.node.shown, reason);
            let refusals = vec![Refusal {
                stray,
                naming: Naming::default(),
            }];
            return Found {
                refusals,
                ..Found::default()
            };
        }
    }
    walk.found
}

struct Walk<'a> {
    intake: &'a Intake<'a>,
    names: &'a ProblemNames,
    unpacked: &'a Path,
    allowance: Allowance,
    seen: usize,
    zips: usize,
    folders: usize,
    found: Found,
}

impl Walk<'_> {
    fn part(&mut self, part: &Part) -> Result<(), String> {
        let mut spot = Spot {
            shown: part.node.shown.clone(),
            place: part.place.clone(),
            naming: part.naming.clone(),
            late: part.late,
            fence: PathBuf::new(),
            zips_around: 0,
        };
        let fetched = part.node.fetch(&self.fresh_folder(), &mut self.allowance);
        let outcome = fetched.map_err(Stop::from).and_then(|path| {
            spot.fence = path;
            self.visit(&spot.fence, &spot)
        });
        self.settle(outcome, spot)
    }

    fn fresh_folder(&mut self) -> PathBuf {
        self.folders += 1;
        self.unpacked.join(self.folders.to_string())
    }

    /// Records a refusal, and passes on only what ends the walk.
    fn settle(&mut self, outcome: Result<(), Stop>, spot: Spot) -> Result<(), String> {
        match outcome {
            Ok(()) => {}
            Err(Stop::Everything(reason)) => return Err(reason),
            Err(Stop::This(reason)) => {
                let stray = Stray::new(spot.shown, reason);
                self.found.refusals.push(Refusal {
                    stray,
                    naming: spot.naming,
                });
            }
        }
        Ok(())
    }

    fn visit(&mut self, path: &Path, spot: &Spot) -> Result<(), Stop> {
        let name = spot.place.file_name().unwrap_or_default().to_string_lossy();
        let file_type = self.intake.file_type(&name);
        let is_data = file_type == FileType::Other && name.contains('.');
        let path = match path.is_symlink() && !is_data {
            true => &follow(path, &spot.fence)?,
            false => path,
        };
        let metadata = fs::symlink_metadata(path)?;
        match file_type {
            _ if metadata.is_dir() => self.folder(path, spot),
            FileType::Other => {
                self.found
                    .others
                    .push(Stray::new(&spot.shown, "not a source file"));
                Ok(())
            }
            _ if !metadata.is_file() => Err(Stop::This("it is not a regular file".into())),
            FileType::OtherArchive => Err(Stop::This("only zip archives are unpacked".into())),
            FileType::Zip => self.zip(path, spot),
            FileType::Source | FileType::Header => self.source(path, Bytes(metadata.len()), spot),
        }
    }

    fn folder(&mut self, path: &Path, spot: &Spot) -> Result<(), Stop> {
        if spot.place.iter().count() > DEEPEST_PATH {
            return Err(Stop::Everything(format!(
                "its folders lie more than {DEEPEST_PATH} deep"
            )));
        }
        let mut children = Vec::new();
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            self.seen += 1;
            if self.seen > EACH_STUDENT.entries {
                return Err(Stop::Everything(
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
            } else if is_build && self.holds_source(&entry.path()) {
                let reason = "a build folder is ignored, but this one holds a source file";
                self.found
                    .others
                    .push(Stray::new(format!("{}/{text}", spot.shown), reason));
            }
        }
        children.sort();
        for (name, is_folder, path) in children {
            let title = if is_folder {
                &name
            } else {
                stem_and_extension(&name).0
            };
            let child = Spot {
                shown: format!("{}/{name}", spot.shown),
                naming: spot.naming.within(self.names.problems(title)),
                place: spot.place.join(name),
                ..spot.clone()
            };
            let outcome = self.visit(&path, &child);
            self.settle(outcome, child).map_err(Stop::Everything)?;
        }
        Ok(())
    }

    fn holds_source(&self, folder: &Path) -> bool {
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.any(|entry| {
            self.intake.file_type(&entry.file_name().to_string_lossy()) == FileType::Source
        })
    }

    fn zip(&mut self, path: &Path, spot: &Spot) -> Result<(), Stop> {
        if spot.zips_around == MOST_NESTED_ZIPS {
            return Err(Stop::This(format!(
                "zip files are nested more than {MOST_NESTED_ZIPS} deep"
            )));
        }
        self.zips += 1;
        if self.zips > MOST_ZIPS {
            return Err(Stop::Everything(format!(
                "it holds more than {MOST_ZIPS} zip files"
            )));
        }
        let archive = Archive::open(path, self.intake.encoding, EACH_STUDENT.entries)?;
        let fence = self.fresh_folder();
        let wanted = without_clutter(archive.entries().iter(), 0);
        archive.extract(&wanted, 0, &fence, &mut self.allowance)?;
        let inside = Spot {
            fence,
            zips_around: spot.zips_around + 1,
            ..spot.clone()
        };
        self.folder(&inside.fence, &inside)
    }

    fn source(&mut self, path: &Path, size: Bytes, spot: &Spot) -> Result<(), Stop> {
        if size > LARGEST_SOURCE {
            return Err(Stop::This(format!(
                "it is over the limit of {LARGEST_SOURCE} for a source file"
            )));
        }
        if self.found.sources.len() == MOST_SOURCES {
            return Err(Stop::Everything(format!(
                "it holds more than {MOST_SOURCES} source files"
            )));
        }
        // What came out of an archive was counted then.
        if !path.starts_with(self.unpacked) {
            self.allowance
                .spend(size, 0)
                .map_err(|error| Stop::Everything(error.to_string()))?;
        }
        File::open(path)?;
        let Spot {
            shown,
            place,
            naming,
            late,
            ..
        } = spot.clone();
        self.found.sources.push(Source {
            path: path.into(),
            shown,
            place,
            naming,
            late,
        });
        Ok(())
    }
}

fn follow(link: &Path, fence: &Path) -> Result<PathBuf, Stop> {
    // One message for all, or it would tell the student which files exist on this machine.
    let target = fs::canonicalize(link).ok();
    target
        .filter(|target| target.starts_with(fence) && !link.starts_with(target))
        .ok_or_else(|| {
            Stop::This(
                "it is a symbolic link that leads outside the submission, nowhere or in a circle"
                    .into(),
            )
        })
}
