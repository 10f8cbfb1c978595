//! `grade`: judges every student's program on every problem, and works out the final marks.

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
