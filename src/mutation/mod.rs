//! Tries small edits of a program. An edited copy of a program is called a mutant.
//!
//! `--find-fix` looks for a mutant of a failing program that passes every case. `audit --mutants`
//! looks for mutants of the reference solution that no case rejects.

mod edits;
mod fix_search;
mod mutants;
mod tester;

pub use edits::EditPurpose;
pub use fix_search::{DEFAULT_FIX_TRIES, FixFinder};
pub use mutants::ProgramMutants;
pub use tester::{MutantOutcome, MutantTester};
