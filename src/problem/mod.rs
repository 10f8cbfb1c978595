//! Turns folders into [`Problem`]s. Only this module knows the formats that they come in.

mod additions;
mod case;
mod document;
mod error;
pub mod example;
mod format;
mod group;
mod limits;
mod loaded;
mod pattern;
mod place;
mod sources;
mod spec;
mod tool;
mod unmade;
pub mod walk;

pub use additions::{ConfigFile, RunPurpose, UserBuildConfig, UserConfig};
pub use case::{Case, Expectation, ExpectedExit, Invocation, ScoreUse, ValidatorArgs};
pub use document::Document;
pub use error::{ProblemError, Result};
pub use example::{CRASHED, ExampleSolution, ExpectedResult, Requirement, WRONG, any_failure};
pub use format::{PackageFormat, is_problem};
pub use group::{Aggregate, Group, GroupMember, PassRule, VerdictRule, tidy};
pub use limits::{SettledLimits, TimeInference};
pub use loaded::{CaseSelection, GenerateEntry, Problem, ProblemDraft, RequiredFiles};
pub use pattern::CasePatterns;
pub use place::CasePlace;
pub use sources::{
    LanguageChoice, ProblemMatch, ProgramPath, ProgramRole, SourceFile, SourceLayout, Sources,
    list_folder,
};
pub use spec::{BuildOptions, IoSettings, ProblemSpec, ProjectBuild, SubmissionRules};
pub use tool::{Checker, JuryProgram, JuryRole, Protocol, Validator};
pub use unmade::{GeneratorCall, PendingInput};
