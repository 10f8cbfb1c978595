//! What `minejudge serve` stores in its data directory, and the rules that turn those records into
//! marks and ranks. `grade` reads the same directory through this module. Nothing here knows about HTTP.

mod accounts;
mod class;
mod codes;
mod counting;
mod database;
mod directory;
mod error;
mod problems;
mod questions;
mod ranking;
mod results;
mod rules;
mod settings;
mod submissions;
mod time;

pub use accounts::{Account, Role, SESSION_LIFETIME};
pub use class::ClassRecords;
pub use codes::{IssuedCode, Secret};
pub use counting::{Attempt, CountedAttempt, CountingRules};
pub use database::{AccountId, Database, ProblemId, SubmissionId};
pub use directory::DataDirectory;
pub use error::DataError;
pub use problems::ProblemCopy;
pub use questions::Question;
pub use ranking::{ScoreboardCell, ScoreboardTotal, rank};
pub use results::{Outcome, ResultSlot, ResultStage, ResultSummary};
pub use rules::{CourseRules, DateOverride};
pub use settings::{Ranking, ServerSettings};
pub use submissions::{StoredFile, StoredSubmission, SubmissionFilter};
pub use time::Time;
