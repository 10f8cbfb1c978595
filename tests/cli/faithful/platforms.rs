//! Marks and feedback follow the rules of the platforms that the work comes from and goes back to.

mod canvas;
mod downloads;
mod formats;
mod moodle;
mod own_files;
