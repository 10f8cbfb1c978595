//! The model of a problem: its cases, limits, scoring, submission rules and jury programs.
//!
//! [`ProblemSpec`] holds what decides a result, and is sent to workers. [`Problem`] adds what only
//! this machine needs. The `import` module reads problems, and `problem_writer` writes them.

mod case;
mod case_paths;
mod error;
mod example;
mod expectation;
mod format;
mod group;
mod jury;
mod limits;
mod loaded;
mod pattern;
mod pending;
mod program_tests;
mod rubric;
mod secrets;
mod sources;
mod spec;
mod statement;
mod suite;
mod user_build;

pub use case::{Case, CaseInput, CheckerScorePolicy, ExpectedExit, ExpectedOutput, ValidatorArgs};
pub use case_paths::CasePathPattern;
pub use error::{ProblemError, Result};
pub use example::{CRASHED, CaseResultRequirement, ExampleSolution, ExpectedResult, WRONG};
pub use expectation::unmet_expectation;
pub use format::{PackageFormat, is_problem};
pub use group::{Group, GroupMember, PassRule, ScoreAggregation, VerdictRule, round_score};
pub use jury::{Checker, CheckerProtocol, Generator, JuryProgram, JuryRole, Validator};
pub use limits::{MIN_ACCEPTED_MARGIN, MIN_TOO_SLOW_MARGIN, SettledLimits, TimeInference};
pub use loaded::{
    CaseSelection, CaseToGenerate, Problem, ProblemAuthoring, ProblemDraft, RequiredTestData,
};
pub use pattern::CasePatterns;
pub use pending::{GeneratorCall, PendingInput};
pub use program_tests::{CheckerDecision, CheckerTest, ValidatorTest};
pub use rubric::{ADJUST_COLUMNS, RubricItem, heading_key};
pub use secrets::{SecretFiles, is_backup_or_history};
pub use sources::{
    LanguageChoice, PathProblemMatch, ProgramPath, ProgramRole, ProgramSources, SourceFile,
    SourceLayout, list_folder,
};
pub use spec::{BuildOptions, IoSettings, ProblemSpec, ProjectBuild, SubmissionRules};
pub use statement::{LatexDialect, LatexStatement, StatementFormat, language_in_name};
pub use suite::{DiscoveredTest, DiscoveredTests, SuiteTest, TestFramework, TestSuite};
pub use user_build::UserBuildConfig;
