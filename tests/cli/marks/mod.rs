//! Marks: from the download of a platform such as Canvas or Moodle to the upload back to it.

mod adjust;
mod baseline;
mod copies;
mod course;
mod importers;
mod student_matching;
mod unjudgeable_work;
mod uploads;
