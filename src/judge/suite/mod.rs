//! Runs the tests of a suite, several in each process, and gives each test a verdict.

mod events;
mod listing;
mod process;
mod run;
mod verdict;

pub use listing::TestListing;
pub use run::SuiteJudge;
pub use verdict::of_failed_build;
