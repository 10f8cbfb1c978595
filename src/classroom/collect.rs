//! Lists one student's files from folders and nested zip files, within the limits for one student.

use super::class_reader::DownloadReader;
use super::download::{SubmittedFileType, compiled, unpack_ignored, without_clutter};
use super::kinds::is_compiled;
use super::names::{ProblemNames, ProblemsInPath, stem_and_extension};
use super::submitted_files::{DownloadWarning, SkippedFile, StudentFile, SubmittedFiles};
use super::submitter::SubmittedEntry;
use crate::files::archive::{
    Archive, ArchiveError, ArchiveLimits, ExtractionBudget, MAX_PATH_DEPTH,
};
use crate::files::ignored::{is_build_folder, is_ignored};
use crate::files::{Blob, referenced};
use crate::model::Bytes;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

const STUDENT_LIMITS: ArchiveLimits = ArchiveLimits {
    size: Bytes::mib(128),
    entries: 20_000,
};
const MAX_SOURCES: usize = 1000;
const MAX_SOURCE_SIZE: Bytes = Bytes::mib(4);
const MAX_NESTED_ZIPS: usize = 3;
const MAX_ZIPS: usize = 100;
const COMPILED: &str = "it is compiled, and only sources are graded";
const IN_BUILD_FOLDER: &str = "it is in a build folder, which is not read";
const BAD_LINK: &str =
    "it is a symbolic link that leads outside the submission, nowhere or in a circle";

/// Why something is skipped. The variant says how much is skipped, and the string is the message to
/// show.
enum SkipReason {
    /// Only the current file or folder is skipped.
    Entry(String),
    /// A limit was reached. The files found so far are an arbitrary subset, so all are dropped.
    Submission(String),
}

impl From<io::Error> for SkipReason {
    fn from(error: io::Error) -> Self {
        Self::Entry(format!("it cannot be read: {error}"))
    }
}

impl From<ArchiveError> for SkipReason {
    fn from(error: ArchiveError) -> Self {
        Self::Entry(error.to_string())
    }
}

/// The file or folder that is being visited.
#[derive(Clone)]
struct WalkEntry {
    /// The entry's path in the download.
    path: String,
    /// The entry's path within the student's own submission.
    own_path: PathBuf,
    named: ProblemsInPath,
    late: bool,
    /// Symbolic links must point inside this folder.
    root: PathBuf,
    /// The number of nested zip files that the entry is inside.
    zip_depth: usize,
}

/// Lists the files in `entries`, which are one student's files and folders in the download. Zip
/// files are unpacked under `unpacked`. That path must be canonical, and the folder must exist for
/// as long as the files are used.
pub fn collect(
    reader: &DownloadReader,
    names: &ProblemNames,
    entries: &[SubmittedEntry],
    unpacked: &Path,
) -> SubmittedFiles {
    let allowance = ExtractionBudget::new(STUDENT_LIMITS);
    let mut collector = FileCollector {
        reader,
        names,
        unpacked,
        allowance,
        seen: 0,
        sources: 0,
        zips: 0,
        folders: 0,
        found: SubmittedFiles::default(),
        ignored_files: Vec::new(),
    };
    for owned in entries {
        if let Err(reason) = collector.collect_entry(owned) {
            collector.found = SubmittedFiles::default();
            collector.refuse(&owned.entry.path, ProblemsInPath::default(), reason);
            return collector.found;
        }
    }
    collector.with_referenced_files()
}

/// Walks one student's folders and zip files, and checks that their contents stay within the
/// limits.
struct FileCollector<'a> {
    reader: &'a DownloadReader<'a>,
    names: &'a ProblemNames,
    unpacked: &'a Path,
    allowance: ExtractionBudget,
    /// The number of folder entries read so far.
    seen: usize,
    sources: usize,
    zips: usize,
    /// The number of folders allocated so far for unpacking.
    folders: usize,
    found: SubmittedFiles,
    /// The ignored files that are used after all if a source or a Makefile refers to them.
    ignored_files: Vec<StudentFile>,
}

impl FileCollector<'_> {
    /// Collects the files in one top-level file or folder of the student. An error is the reason to
    /// refuse the whole submission.
    fn collect_entry(&mut self, owned: &SubmittedEntry) -> Result<(), String> {
        let mut current = WalkEntry {
            path: owned.entry.path.clone(),
            own_path: owned.own_path.clone(),
            named: owned.named.clone(),
            late: owned.late,
            root: PathBuf::new(),
            zip_depth: 0,
        };
        for path in owned.entry.compiled() {
            self.ignore(&current, &path, COMPILED);
        }
        let folder = self.new_folder();
        owned.entry.fetch_ignored(&folder);
        self.remember_ignored(&folder, &folder, &current);
        let folder = self.new_folder();
        let fetched = owned.entry.fetch(self.reader, &folder, &mut self.allowance);
        let outcome = fetched.map_err(SkipReason::from).and_then(|path| {
            current.root = path;
            self.visit(&current.root, &current)
        });
        self.record(outcome, current)
    }

    /// Remembers the ignored files at or under `path`. `folder` is where `current` lies on disk.
    fn remember_ignored(&mut self, path: &Path, folder: &Path, current: &WalkEntry) {
        let room = referenced::MAX_FILES - self.ignored_files.len();
        for file in referenced::candidates_under(path).take(room) {
            let below = file.strip_prefix(folder).unwrap_or(&file);
            let below = self.reader.decode_name(below.as_os_str());
            self.ignored_files.push(StudentFile {
                path: format!("{}/{below}", current.path),
                name: current.own_path.join(&below).to_string_lossy().into_owned(),
                named: current.named.for_path(&below, self.names),
                late: current.late,
                blob: Blob::at(&file),
            });
        }
    }

    /// Returns what was found, with the ignored files that a source or a Makefile refers to.
    fn with_referenced_files(self) -> SubmittedFiles {
        let (mut found, ignored) = (self.found, self.ignored_files);
        let is_source = |name: &str| self.reader.file_type(name) != SubmittedFileType::Other;
        for file in referenced::used(&found.files, ignored, |it| (&it.name, &it.blob), is_source) {
            // A source in a build folder may have been remembered twice, and has a notice already.
            if found.files.iter().all(|known| known.path != file.path) {
                let is_about_it =
                    |notice: &DownloadWarning| Path::new(&file.path).starts_with(&notice.subject);
                found
                    .ignored
                    .retain(|skipped| !is_about_it(&skipped.notice));
                found.notices.retain(|notice| !is_about_it(notice));
                found.files.push(file);
            }
        }
        found
    }

    fn new_folder(&mut self) -> PathBuf {
        self.folders += 1;
        self.unpacked.join(self.folders.to_string())
    }

    /// If `outcome` is an error, records `current` as refused. Returns an error only if the whole
    /// submission must be refused.
    fn record(
        &mut self,
        outcome: Result<(), SkipReason>,
        current: WalkEntry,
    ) -> Result<(), String> {
        match outcome {
            Ok(()) => {}
            Err(SkipReason::Submission(reason)) => return Err(reason),
            Err(SkipReason::Entry(reason)) => self.refuse(&current.path, current.named, reason),
        }
        Ok(())
    }

    fn refuse(&mut self, path: &str, named: ProblemsInPath, reason: String) {
        let notice = DownloadWarning::new(path, reason);
        self.found.refused.push(SkippedFile { notice, named });
    }

    fn note(&mut self, path: &str, reason: &str) {
        self.found.notices.push(DownloadWarning::new(path, reason));
    }

    fn visit(&mut self, path: &Path, current: &WalkEntry) -> Result<(), SkipReason> {
        let name = current.own_path.file_name().unwrap_or_default();
        let name = name.to_string_lossy();
        let file_type = self.reader.file_type(&name);
        let is_data = file_type == SubmittedFileType::Other && name.contains('.');
        let path = match path.is_symlink() && !is_data {
            true => &follow_link(path, &current.root)?,
            false => path,
        };
        let metadata = fs::symlink_metadata(path)?;
        match file_type {
            _ if metadata.is_dir() => self.visit_folder(path, current),
            SubmittedFileType::Other => {
                // An unreadable data file only gets a notice, since the program may not need the
                // file.
                if metadata.is_file() {
                    self.keep(path, current);
                } else if let Ok(target) = follow_link(path, &current.root)
                    && target.is_file()
                {
                    self.keep(&target, current);
                } else {
                    self.note(&current.path, "not a source file");
                }
                Ok(())
            }
            _ if !metadata.is_file() => Err(SkipReason::Entry("it is not a regular file".into())),
            SubmittedFileType::OtherArchive => {
                Err(SkipReason::Entry("only zip archives are unpacked".into()))
            }
            SubmittedFileType::Zip => self.visit_zip(path, current),
            SubmittedFileType::Source | SubmittedFileType::Header => {
                self.add_source(path, Bytes(metadata.len()), current)
            }
        }
    }

    fn visit_folder(&mut self, path: &Path, current: &WalkEntry) -> Result<(), SkipReason> {
        if current.own_path.iter().count() > MAX_PATH_DEPTH {
            let reason = format!("its folders are nested more than {MAX_PATH_DEPTH} deep");
            return Err(SkipReason::Submission(reason));
        }
        let (mut children, mut ignored) = (Vec::new(), Vec::new());
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            self.seen += 1;
            if self.seen > STUDENT_LIMITS.entries {
                let error = ArchiveError::TooMany(STUDENT_LIMITS.entries);
                return Err(SkipReason::Submission(error.to_string()));
            }
            let (name, kind) = (entry.file_name(), entry.file_type()?);
            let is_linked_clutter = kind.is_symlink() && is_ignored(&name, true);
            let text = self.reader.decode_name(&name);
            let is_build = kind.is_dir() && is_build_folder(&name);
            let names_problem = is_build && !self.names.problems(&text).is_empty();
            if names_problem || !is_ignored(&name, kind.is_dir()) && !is_linked_clutter {
                children.push((text, kind.is_dir(), entry.path()));
                continue;
            }
            ignored.push(entry.path());
            if kind.is_file() && is_compiled(&text) {
                self.ignore(current, name.as_ref(), COMPILED);
            } else if is_build && let sources @ [_, ..] = &self.sources_in(&entry.path())[..] {
                for source in sources {
                    self.ignore(current, &Path::new(&name).join(source), IN_BUILD_FOLDER);
                }
                let reason = "a build folder is ignored, but this one holds a source file";
                self.note(&format!("{}/{text}", current.path), reason);
            }
        }
        ignored.sort();
        for entry in ignored {
            self.remember_ignored(&entry, path, current);
        }
        children.sort();
        for (name, is_folder, path) in children {
            let stem = stem_and_extension(&name).0;
            let title = if is_folder { &name } else { stem };
            let child = WalkEntry {
                path: format!("{}/{name}", current.path),
                named: current.named.for_title(title, self.names),
                own_path: current.own_path.join(name),
                ..current.clone()
            };
            let outcome = self.visit(&path, &child);
            self.record(outcome, child)
                .map_err(SkipReason::Submission)?;
        }
        Ok(())
    }

    /// Returns the names of the source files directly inside `folder`.
    fn sources_in(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let names = entries.map(|entry| PathBuf::from(entry.file_name()));
        let is_source = |name: &PathBuf| {
            self.reader.file_type(&name.to_string_lossy()) == SubmittedFileType::Source
        };
        names.filter(is_source).take(MAX_SOURCES).collect()
    }

    /// Records that the file at `below`, relative to `folder`, is build output and is not read.
    fn ignore(&mut self, folder: &WalkEntry, below: &Path, reason: &str) {
        let path = self.reader.decode_name(below.as_os_str());
        let named = folder.named.for_path(&path, self.names);
        let notice = DownloadWarning::new(format!("{}/{path}", folder.path), reason);
        self.found.ignored.push(SkippedFile { notice, named });
    }

    fn visit_zip(&mut self, path: &Path, current: &WalkEntry) -> Result<(), SkipReason> {
        if current.zip_depth == MAX_NESTED_ZIPS {
            let reason = format!("zip files are nested more than {MAX_NESTED_ZIPS} deep");
            return Err(SkipReason::Entry(reason));
        }
        self.zips += 1;
        if self.zips > MAX_ZIPS {
            let reason = format!("it holds more than {MAX_ZIPS} zip files");
            return Err(SkipReason::Submission(reason));
        }
        let archive = Archive::open(path, self.reader.encoding, STUDENT_LIMITS.entries)?;
        for path in compiled(archive.entries().iter(), 0) {
            self.ignore(current, &path, COMPILED);
        }
        let folder = self.new_folder();
        unpack_ignored(&archive, archive.entries().iter(), 0, &folder);
        self.remember_ignored(&folder, &folder, current);
        let root = self.new_folder();
        let wanted = without_clutter(self.reader, archive.entries().iter(), 0);
        archive.extract(&wanted, 0, &root, &mut self.allowance)?;
        let inside = WalkEntry {
            root,
            zip_depth: current.zip_depth + 1,
            ..current.clone()
        };
        self.visit_folder(&inside.root, &inside)
    }

    fn add_source(
        &mut self,
        path: &Path,
        size: Bytes,
        current: &WalkEntry,
    ) -> Result<(), SkipReason> {
        if size > MAX_SOURCE_SIZE {
            let reason = format!("it is over the limit of {MAX_SOURCE_SIZE} for a source file");
            return Err(SkipReason::Entry(reason));
        }
        if self.sources == MAX_SOURCES {
            let reason = format!("it holds more than {MAX_SOURCES} source files");
            return Err(SkipReason::Submission(reason));
        }
        // The size of an unpacked file was already counted when it was unpacked.
        if !path.starts_with(self.unpacked) {
            let spent = self.allowance.charge(size, 0);
            spent.map_err(|error| SkipReason::Submission(error.to_string()))?;
        }
        File::open(path)?;
        self.sources += 1;
        self.keep(path, current);
        Ok(())
    }

    fn keep(&mut self, path: &Path, current: &WalkEntry) {
        self.found.files.push(StudentFile {
            blob: Blob::at(path),
            path: current.path.clone(),
            name: current.own_path.to_string_lossy().into_owned(),
            named: current.named.clone(),
            late: current.late,
        });
    }
}

/// Returns the path that a symbolic link points to. That path must be inside `root`, and must not
/// be a folder that contains the link.
fn follow_link(link: &Path, root: &Path) -> Result<PathBuf, SkipReason> {
    match fs::canonicalize(link) {
        Ok(target) if target.starts_with(root) && !link.starts_with(&target) => Ok(target),
        // All failures have the same message, so that a student cannot learn which files exist on
        // this machine.
        _ => Err(SkipReason::Entry(BAD_LINK.into())),
    }
}
