//! Tests the whole marking process, from the submissions downloaded from Canvas or Moodle to the
//! marks uploaded there.

mod adjust;
mod baseline;
mod copies;
pub mod course;
pub mod importers;
mod rubric;
mod student_matching;
mod unjudgeable_work;
mod uploads;
