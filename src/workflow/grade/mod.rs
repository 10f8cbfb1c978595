//! `grade`: every student's program on every problem.

mod attention;
mod course;

pub use course::{Course, Graded};
