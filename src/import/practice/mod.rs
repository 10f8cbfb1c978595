//! Cases as practice tools leave them: beside a source, and often among those of other problems.

mod atcoder_tools;
mod beside;
mod cargo_compete;
mod companion;
mod cph;
mod owner;
mod suite;

pub use atcoder_tools::read_settings as read_atcoder_settings;
pub use beside::{Found, beside};
pub use companion::CompanionProblem;
pub use suite::{is_suite, load_suite, suites_in};
