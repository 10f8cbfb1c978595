//! Divides a download among the students, by the names of its files and folders.

use super::class_reader::{DownloadReader, DownloadScope};
use super::download::{DownloadEntry, SubmittedFileType};
use super::kinds::is_other_code;
use super::names::{ProblemNames, ProblemsInPath, list_contains, stem_and_extension};
use super::platform::{self, LmsFileName, LmsUserId};
use super::roster::TEAMS;
use super::single_folder::{self, ClassOrStudent};
use super::submitted_files::DownloadWarning;
use super::submitter::{SubmittedEntry, Submitter};
use super::{attempts, brightspace};
use crate::files::archive::{ArchiveEntryKind, ArchiveError};
use crate::files::ignored::is_ignored;
use std::collections::HashMap;
use std::path::Path;

/// The maximum number of nested folders that are searched for the students.
const MAX_FOLDER_DEPTH: usize = 8;

/// Returns each submitter together with their files and folders in the download. `is_listed` says
/// whether a submitter is on the roster.
pub fn find(
    reader: &DownloadReader,
    names: &ProblemNames,
    download: &Path,
    is_listed: &dyn Fn(&Submitter) -> bool,
    notices: &mut Vec<DownloadWarning>,
) -> Result<Vec<(Submitter, Vec<SubmittedEntry>)>, ArchiveError> {
    let root = DownloadEntry::root(reader, download)?;
    if reader.scope == DownloadScope::OneStudent {
        let mut owned = SubmittedEntry::new(&root);
        owned.own_path.clear();
        let submitter = Submitter {
            name: root.name,
            ..Submitter::default()
        };
        return Ok(vec![(submitter, vec![owned])]);
    }
    let mut search = SubmitterSearch {
        reader,
        names,
        is_listed,
        notices,
        submitters: Vec::new(),
        index: HashMap::new(),
        leftovers: Vec::new(),
    };
    search.scan(&root, root.children(reader)?, &ProblemsInPath::default(), 0);
    // `kim.ipynb` counts as a submission. `kim.pdf` counts only if `kim` is a known student. A
    // shell script is treated like the PDF, since it may be the teacher's script.
    for (submitter, owned) in std::mem::take(&mut search.leftovers) {
        let is_known = search.index.contains_key(&identity(&submitter)) || is_listed(&submitter);
        let DownloadEntry { name, path, .. } = &owned.entry;
        let is_code = is_other_code(name) && !name.ends_with(".sh");
        if is_code || is_known && !submitter.name.is_empty() {
            search.notices.retain(|notice| notice.subject != *path);
            search.add(submitter, owned);
        }
    }
    for (_, entries) in &mut search.submitters {
        attempts::keep_last(reader, names, entries, search.notices);
    }
    Ok(search.submitters)
}

/// The state of the search that finds who submitted each file or folder of the download.
struct SubmitterSearch<'a> {
    reader: &'a DownloadReader<'a>,
    names: &'a ProblemNames,
    is_listed: &'a dyn Fn(&Submitter) -> bool,
    notices: &'a mut Vec<DownloadWarning>,
    submitters: Vec<(Submitter, Vec<SubmittedEntry>)>,
    /// Maps the key that [`identity`] returns to the submitter's position in `submitters`.
    index: HashMap<SubmitterKey, usize>,
    /// Files and folders that do not look like submissions, each with the submitter that its name
    /// suggests.
    leftovers: Vec<(Submitter, SubmittedEntry)>,
}

/// A submitter's name, their ID in Canvas or Moodle, and their ID in Brightspace.
type SubmitterKey = (String, Option<LmsUserId>, Option<String>);

/// Returns the key that is used to group the files of one submitter. The key ignores letter case,
/// except in Canvas's anonymous IDs.
fn identity(submitter: &Submitter) -> SubmitterKey {
    let (id, user) = (&submitter.platform_id, &submitter.brightspace_user);
    match submitter.name.starts_with("anon_") {
        true => (submitter.name.clone(), None, None),
        false => (submitter.name.to_lowercase(), id.clone(), user.clone()),
    }
}

impl SubmitterSearch<'_> {
    /// Finds who submitted each of one folder's `children`. `outer` has the problems that occur in
    /// the names of the enclosing folders.
    fn scan(
        &mut self,
        folder: &DownloadEntry,
        children: Vec<DownloadEntry>,
        outer: &ProblemsInPath,
        depth: usize,
    ) {
        let (entries, rest): (Vec<_>, Vec<_>) =
            children.iter().partition(|entry| self.is_submission(entry));
        for entry in rest {
            if let Some(notice) = skip_notice(entry) {
                self.notices.push(notice);
                self.leftovers.push(self.owner(entry, outer, false, None));
            }
        }
        let clones = entries.iter().filter(|entry| entry.is_git_clone());
        let clones: Vec<&str> = clones.map(|entry| entry.name.as_str()).collect();
        let classroom = platform::classroom_prefix(&folder.name, &clones).filter(|prefix| {
            let is_clone =
                |n: &&DownloadEntry| n.name.starts_with(prefix) && n.title() != folder.name;
            entries.iter().any(is_clone)
        });
        let may_descend = classroom.is_none() && depth < MAX_FOLDER_DEPTH;
        if may_descend
            && (self.scan_by_problem(&entries, outer, depth)
                || self.scan_single(&entries, outer, depth))
        {
            return;
        }
        let is_canvas =
            |entry: &&DownloadEntry| platform::is_surely_canvas(&entry.name, self.names);
        let is_canvas = entries.iter().any(is_canvas);
        for entry in entries {
            let (submitter, owned) = self.owner(entry, outer, is_canvas, classroom.as_deref());
            self.add(submitter, owned);
        }
    }

    fn is_submission(&self, entry: &DownloadEntry) -> bool {
        let name = entry.name.as_str();
        let is_upload = platform::moodle(name).or(platform::canvas(name)).is_some()
            || brightspace::parse(name).is_some();
        match (entry.kind, self.reader.file_type(name)) {
            _ if name.starts_with(['.', '/']) => false,
            _ if is_upload => true,
            (kind, _) if is_ignored(name.as_ref(), kind == ArchiveEntryKind::Folder) => false,
            (ArchiveEntryKind::Folder, _) => true,
            (
                _,
                SubmittedFileType::Source
                | SubmittedFileType::Zip
                | SubmittedFileType::OtherArchive,
            ) => true,
            (kind, _) => kind == ArchiveEntryKind::Link && !name.contains('.'),
        }
    }

    /// Opens a folder or zip file, and returns it with its children. Returns `None` for anything
    /// else, or if it cannot be read.
    fn open(&self, entry: &DownloadEntry) -> Option<(DownloadEntry, Vec<DownloadEntry>)> {
        let is_zip = entry.kind == ArchiveEntryKind::File
            && self.reader.file_type(&entry.name) == SubmittedFileType::Zip;
        let can_open = is_zip || entry.kind == ArchiveEntryKind::Folder;
        let folder = can_open.then(|| entry.opened(self.reader))?.ok()?;
        let children = folder.children(self.reader).ok()?;
        Some((folder, children))
    }

    /// If `entries` are one folder for each problem, as in `4396/kim.cpp`, scans those folders and
    /// returns true.
    fn scan_by_problem(
        &mut self,
        entries: &[&DownloadEntry],
        outer: &ProblemsInPath,
        depth: usize,
    ) -> bool {
        let is_problem =
            |entry: &&DownloadEntry| matches!(self.names.split(entry.title(), true), Some(("", _)));
        let is_too_many = entries.len() > self.reader.problems.len();
        if is_too_many || !outer.problems.is_empty() || !entries.iter().all(is_problem) {
            return false;
        }
        let folders: Option<Vec<_>> = entries.iter().map(|entry| self.open(entry)).collect();
        let Some(folders) = folders else { return false };
        for (folder, children) in folders {
            let named = outer.for_child(self.shared_problem(&folder.name));
            self.scan(&folder, children, &named, depth + 1);
        }
        true
    }

    /// If the only entry is a folder or zip file with the work of the whole class, scans that entry
    /// and returns true.
    fn scan_single(
        &mut self,
        entries: &[&DownloadEntry],
        outer: &ProblemsInPath,
        depth: usize,
    ) -> bool {
        let [only] = entries else { return false };
        let Some((folder, children)) = self.open(only) else {
            return false;
        };
        let inside: Vec<_> = children.iter().filter(|n| self.is_submission(n)).collect();
        match single_folder::classify(self.reader, self.names, &folder, &inside) {
            ClassOrStudent::Student => return false,
            ClassOrStudent::LikelyStudent => {
                let reason =
                    "taken as the only student; if it holds the class, pass it to --submissions";
                self.notices
                    .push(DownloadWarning::urgent(&only.path, reason));
                return false;
            }
            ClassOrStudent::Class => self.scan(&folder, children, outer, depth + 1),
            ClassOrStudent::LikelyClass => {
                let known = self.submitters.len();
                self.scan(&folder, children, outer, depth + 1);
                if self.submitters.len() == known + 1 {
                    let reason = "taken as the folder of a class of one, not as a student's folder";
                    self.notices.push(DownloadWarning::new(&only.path, reason));
                }
            }
        }
        true
    }

    /// Returns the problem whose name occurs in `shared`, which is a folder name or prefix that is
    /// the same for all students. If only one problem is graded, such a name does not help to
    /// choose among files, so the result is empty.
    fn shared_problem(&self, shared: &str) -> Vec<usize> {
        match self.names.problems(shared)[..] {
            [problem] if self.reader.problems.len() > 1 => vec![problem],
            _ => Vec::new(),
        }
    }

    /// Parses a Canvas file name. A name with three numbers in a row has two readings: the team's
    /// name ends in the first number, or the file's name starts with the third. The roster decides,
    /// and if it cannot, a name such as `team` or `group` is taken to need its number.
    fn parse_canvas<'n>(&self, name: &'n str) -> Option<LmsFileName<'n>> {
        let usual = platform::canvas(name)?;
        let Some(team) = platform::canvas_numbered_team(name) else {
            return Some(usual);
        };
        let is_listed = |reading: &LmsFileName| {
            (self.is_listed)(&Submitter {
                name: reading.student.into(),
                platform_id: reading.id.clone(),
                ..Submitter::default()
            })
        };
        let is_team = match (is_listed(&usual), is_listed(&team)) {
            (true, false) => false,
            (false, true) => true,
            _ => list_contains(TEAMS, usual.student),
        };
        Some(if is_team { team } else { usual })
    }

    /// Reads the submitter from an entry's name. `classroom` is GitHub Classroom's prefix, if the
    /// entries have one.
    fn owner(
        &self,
        entry: &DownloadEntry,
        outer: &ProblemsInPath,
        is_canvas: bool,
        classroom: Option<&str>,
    ) -> (Submitter, SubmittedEntry) {
        let (mut submitter, mut owned) = (Submitter::default(), SubmittedEntry::new(entry));
        let is_folder = entry.kind == ArchiveEntryKind::Folder;
        let moodle = platform::moodle(&entry.name);
        let canvas = self
            .parse_canvas(&entry.name)
            .filter(|_| is_canvas && moodle.is_none());
        let brightspace = brightspace::parse(&entry.name).map(|attempt| {
            (submitter.brightspace_user, owned.time) = (Some(attempt.user.into()), attempt.time);
            LmsFileName {
                student: attempt.student,
                id: None,
                late: false,
                attachment: None,
                original: attempt.original,
            }
        });
        let user = classroom.and_then(|prefix| Some((prefix, entry.name.strip_prefix(prefix)?)));

        let from_canvas = canvas.is_some();
        let name = if let Some(upload) = moodle.or(canvas).or(brightspace) {
            let original = match from_canvas {
                true => platform::strip_resubmission(upload.original, self.names),
                false => upload.original.into(),
            };
            let stem = stem_and_extension(&original).0;
            let stem = if is_folder { &original } else { stem };
            owned.named = outer.for_child(self.names.problems(stem));
            // Leading dots are removed, because the rest of the name could be `..`.
            (owned.own_path, owned.late) = (original.trim_start_matches('.').into(), upload.late);
            (submitter.platform_id, submitter.attachment) =
                (upload.id, upload.attachment.map(Into::into));
            upload.student
        } else if let Some((prefix, user)) = user.filter(|_| is_folder) {
            owned.named = outer.for_child(self.shared_problem(prefix));
            user
        } else {
            let is_source =
                !is_folder && self.reader.file_type(&entry.name) == SubmittedFileType::Source;
            let trust_short =
                is_source && self.reader.problems.len() > 1 && outer.problems.is_empty();
            let (owner, rest) = match self.names.split(entry.title(), trust_short) {
                // A folder called `4396` next to other students' folders is a student's number,
                // even if a problem has that name.
                Some(("", _)) if is_folder => (entry.title(), ""),
                split => split.unwrap_or((entry.title(), "")),
            };
            owned.named = outer.for_child(self.names.problems(rest));
            owner
        };
        submitter.name = name.trim().into();
        (submitter, owned)
    }

    fn add(&mut self, submitter: Submitter, owned: SubmittedEntry) {
        if submitter.name.is_empty() {
            let reason = "its name does not say whose it is; name it STUDENT_PROBLEM, or put it in the student's folder";
            return self
                .notices
                .push(DownloadWarning::urgent(owned.entry.path, reason));
        }
        let next = self.submitters.len();
        let index = *self.index.entry(identity(&submitter)).or_insert(next);
        let Some((known, owned_entries)) = self.submitters.get_mut(index) else {
            return self.submitters.push((submitter, vec![owned]));
        };
        if known.name != submitter.name {
            let name = &known.name;
            let reason = format!("taken as the work of `{name}`, whose name differs only in case");
            self.notices
                .push(DownloadWarning::urgent(&owned.entry.path, reason));
        }
        known.attachment = known.attachment.take().or(submitter.attachment);
        owned_entries.push(owned);
    }
}

/// Returns a notice that says why a file or folder is not a submission. Returns `None` for names
/// such as `.git`, which need no notice.
fn skip_notice(entry: &DownloadEntry) -> Option<DownloadWarning> {
    let reason = match entry.name.as_str() {
        ".." | "/" => {
            let reason = "refused: paths that start like this leave the archive";
            return Some(DownloadWarning::urgent(&entry.path, reason));
        }
        name if name.starts_with('.') || name.starts_with("__") => return None,
        _ if entry.kind == ArchiveEntryKind::Folder => {
            "named like a build folder; rename it if it is a student's"
        }
        name if is_ignored(name.as_ref(), false) => return None,
        _ => "not a student's folder, zip file or source file",
    };
    Some(DownloadWarning::new(&entry.path, reason))
}
