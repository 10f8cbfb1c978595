//! Decides whether a download's only folder contains the whole class or one student's work.

use super::download::{DownloadEntry, SubmittedFileType};
use super::names::{ProblemNames, list_contains, without_filler, words};
use super::submitted_files::StudentFile;
use super::submitter::SubmittedEntry;
use super::{brightspace, class_reader::DownloadReader, collect::collect, platform};
use crate::files::archive::ArchiveEntryKind;
use crate::problem::PathProblemMatch;
use crate::program::resolve::forms_one_program;
use std::collections::HashSet;

const CLASS_WORDS: &str = "submissions submission students class download downloads 제출 제출물";
/// If a folder has more files than this, it is assumed not to be a single program, and its files
/// are not read.
const MAX_PROGRAM_FILES: usize = 30;

/// Whether the only folder in a download contains the work of the whole class or of one student.
pub enum ClassOrStudent {
    Class,
    Student,
    /// Probably the whole class, as in `hw1/kim/main.c`. This is uncertain, because one student's
    /// `kim/project/main.c` has the same structure.
    LikelyClass,
    /// Probably one student, as in `kim/mines.c`. This is uncertain, because a class's `hw1/kim.c`
    /// has the same structure.
    LikelyStudent,
}

/// Guesses whose work `folder` contains. `inside` lists the files and subfolders of `folder` that
/// could be submissions.
pub fn classify(
    reader: &DownloadReader,
    names: &ProblemNames,
    folder: &DownloadEntry,
    inside: &[&DownloadEntry],
) -> ClassOrStudent {
    let from_platform = |entry: &DownloadEntry| {
        platform::moodle(&entry.name).is_some()
            || brightspace::parse(&entry.name).is_some()
            || platform::is_surely_canvas(&entry.name, names)
    };
    if from_platform(folder) {
        return ClassOrStudent::Student;
    }
    let is_class_word = |word| list_contains(CLASS_WORDS, &folder.name[word]);
    let has_uploads = inside.iter().any(|n| from_platform(n) || n.is_git_clone());
    if has_uploads || words(&folder.name).into_iter().any(is_class_word) {
        return ClassOrStudent::Class;
    }

    let is_plain_file = |entry: &&DownloadEntry| {
        entry.kind != ArchiveEntryKind::Folder
            && reader.file_type(&entry.name) != SubmittedFileType::Zip
    };
    let (mut owners, mut unowned) = (HashSet::new(), 0);
    for entry in inside {
        let stem = entry.title();
        let owner = |trust_short| names.split(stem, trust_short).map_or(stem, |split| split.0);
        if without_filler(owner(true)).is_empty() {
            unowned += 1;
        } else {
            owners.insert(owner(is_plain_file(entry) && reader.problems.len() > 1));
        }
    }
    let only_files = inside.iter().all(is_plain_file);
    let may_be_program = only_files && inside.len() <= MAX_PROGRAM_FILES;
    match owners.len() {
        0 => ClassOrStudent::Student,
        count if count <= unowned => ClassOrStudent::LikelyStudent,
        1 if only_files => ClassOrStudent::LikelyStudent,
        1 => ClassOrStudent::LikelyClass,
        _ if may_be_program && is_one_program(reader, names, folder) => {
            ClassOrStudent::LikelyStudent
        }
        _ => ClassOrStudent::Class,
    }
}

/// Returns whether the folder's files refer to each other, and so form one program. For example, if
/// `Game.java` uses `Board.java`, they are not the work of two students.
fn is_one_program(reader: &DownloadReader, names: &ProblemNames, folder: &DownloadEntry) -> bool {
    tempfile::tempdir_in(reader.temp_dir).is_ok_and(|unpacked| {
        let submitted = collect(
            reader,
            names,
            &[SubmittedEntry::new(folder)],
            unpacked.path(),
        );
        let to_source = |file: &StudentFile| file.to_source(PathProblemMatch::Unnamed);
        let files: Vec<_> = submitted.files.iter().map(to_source).collect();
        submitted.refused.is_empty() && forms_one_program(&files)
    })
}
