//! What `minejudge serve` stores in its data directory, and the rules that turn those records into
//! marks and ranks. `grade` reads the same directory through this module. Nothing here knows about HTTP.

mod accounts;
mod class;
mod codes;
mod counting;
mod database;
mod decisions;
mod directory;
mod error;
mod hand_marks;
mod problems;
mod questions;
mod ranking;
mod results;
mod rules;
mod secret;
mod settings;
mod submissions;
mod time;

pub use accounts::{Account, AccountRole, IssuedCode, SESSION_LIFETIME, match_roster};
pub use class::{StoredGradingData, SubmissionsByStudent};
pub use counting::{Attempt, AttemptCountingRules, CountedAttempt};
pub use database::{AccountId, Database, DecisionId, ProblemId, SubmissionId};
pub use decisions::{CommentNumber, DecisionKey, DecisionSubject, DecisionValue, MarkingDecision};
pub use directory::DataDirectory;
pub use error::DataError;
pub use hand_marks::{ProblemMarks, SharedComment, adjust_sheet};
pub use problems::ProblemCopy;
pub use questions::Question;
pub use ranking::{ScoreboardCell, ScoreboardTotal, rank};
pub use results::{ResultSlot, ResultStage, ResultSummary, StageOutcome};
pub use rules::{CourseRules, ScheduleOverride};
pub use secret::SignInSecret;
pub use settings::{Ranking, ServerSettings};
pub use submissions::{ImportOrigin, StoredFile, StoredSubmission, SubmissionFilter};
pub use time::Time;
