//! `grade`: every student's program on every problem, from the download to what goes back.

mod attention;
mod baseline;
mod class;
mod collect;
mod copies;
mod judging;
mod marking;
mod mistakes;
mod review;

pub use baseline::Baseline;
pub use class::{Course, Download};
pub use collect::Collection;
pub use copies::Starter;
pub use marking::LatePenalty;
pub use review::{Marking, grade};
