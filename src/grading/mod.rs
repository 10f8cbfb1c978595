//! `grade`: every student's program on every problem, from the download to what goes back.

mod attention;
mod baseline;
mod collect;
mod copies;
mod course;
mod judging;
mod marking;
mod mistakes;
mod review;

pub use baseline::Baseline;
pub use collect::Collection;
pub use copies::Starter;
pub use course::{Course, Download};
pub use marking::LatePenalty;
pub use review::{Graded, Marking, grade};
