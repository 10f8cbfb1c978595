//! Turns a teaching assistant's download into students and their files.
//!
//! `owners` tells whose each part of the download is, `collect` lists one student's files, and `enrol`
//! sets the students against the roster. `adjust` adds the teacher's decisions, and `matching` then
//! asks the resolver for each one's programs. `upload` and `returns` lead back to the platform.

mod adjust;
mod collect;
mod decisions;
mod directory;
mod download;
mod enrol;
mod handin;
mod intake;
mod kinds;
mod late;
mod lookup;
mod matching;
mod names;
mod owners;
mod platform;
mod read;
mod returns;
mod roster;
mod sheet;
mod student;
mod submitter;
mod teams;
#[cfg(test)]
mod tests;
mod unjudged;
mod upload;
mod used;
mod worksheet;
mod wrapper;

pub use decisions::COLUMNS as ADJUST_COLUMNS;
pub use handin::Notice;
pub use intake::{Authors, Intake};
pub use late::Lateness;
pub use matching::{Matching, StudentWork, claim_by_names};
pub use platform::{Platform, PlatformId};
pub use returns::{page_name, platform_of};
pub use sheet::Sheet;
pub use student::{Adjustment, Student};
pub use upload::{Mark, UploadSheet};
