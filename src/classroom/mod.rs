//! Turns a download of submissions, such as a zip file from Canvas or Moodle, into students and
//! their files.
//!
//! `read` calls the following modules in order. `owners` decides which student owns each file or
//! folder of the download, `collect` lists one student's files, `roster_match` matches the
//! submitters to the roster, and `adjust` applies the teacher's `--adjust` sheet. `matching` then
//! finds each student's program for each problem. `upload` and `feedback_name` prepare the results
//! for upload to the platform.

mod adjust;
mod adjust_sheet;
mod adjust_use;
mod attempts;
mod brightspace;
mod class_reader;
mod collect;
mod download;
mod feedback_name;
mod kinds;
mod late;
mod matching;
mod names;
mod owners;
mod platform;
mod read;
mod roster;
mod roster_index;
mod roster_match;
mod sheet;
mod single_folder;
mod student;
mod student_index;
mod submitted_files;
mod submitter;
mod teams;
#[cfg(test)]
mod tests;
mod ungradable;
mod upload;
mod worksheet;

pub use class_reader::{DownloadReader, DownloadScope};
pub use feedback_name::{detect_platform, feedback_path, team_feedback_path};
pub use late::{LatePenalty, Lateness};
pub use matching::{StudentWork, UndecidedChoice, WorkByProblem, match_by_path, sources_using};
pub use names::without_filler;
pub use platform::{Lms, LmsUserId};
pub use roster::{Roster, RosterRow};
pub use roster_match::make_labels_unique;
pub use sheet::CsvSheet;
pub use student::{
    ClassDownload, GradeAdjustment, ImportedProgram, ProblemUpload, Student, code_version,
};
pub use submitted_files::DownloadWarning;
pub use submitter::Submitter;
pub use upload::{GradeToUpload, LmsSheetFiller};
