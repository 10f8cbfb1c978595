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

pub use additions::{Additions, Config, Personal, Purpose};
pub use case::{Case, Expectation, ExpectedExit, Invocation, ScoreUse, ValidatorArgs};
pub use document::Document;
pub use error::{ProblemError, Result};
pub use example::{CRASHED, Example, ExpectedResult, Requirement, WRONG, any_failure};
pub use format::{PackageFormat, is_problem};
pub use group::{Aggregate, Group, Member, Passes, VerdictRule, tidy};
pub use limits::{SettledLimits, TimeInference};
pub use loaded::{Draft, Need, Problem, Recipe, Selection};
pub use pattern::Patterns;
pub use place::CasePlace;
pub use sources::{
    Claim, LanguageChoice, ProgramPath, Role, Shape, SourceFile, Sources, list_folder,
};
pub use spec::{BuildOptions, Io, Make, Spec, Terms};
pub use tool::{Checker, Protocol, Tool, Validator};
pub use unmade::{GeneratorCall, UnmadeInput};
