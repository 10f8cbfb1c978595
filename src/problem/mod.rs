//! Turns folders into [`Problem`]s. Only this module knows the formats that they come in.

mod additions;
mod case;
mod cms;
mod config;
mod document;
mod error;
mod example;
mod find;
mod flags;
mod format;
mod group;
mod kattis;
mod language;
mod limits;
mod loaded;
mod native;
mod overrides;
mod pattern;
mod place;
mod polygon;
mod practice;
mod sources;
mod spec;
#[cfg(test)]
mod tests;
mod tool;
mod unmade;
mod unread;
mod walk;
mod yaml;

pub use additions::{Additions, Config, Personal, Purpose};
pub use case::{Case, Expectation, ExpectedExit, Invocation, ScoreUse, ValidatorArgs};
pub use error::ProblemError;
pub use example::{Example, ExpectedResult, Requirement};
pub use find::{Query, find};
pub use flags::FORCED_INCLUDE;
pub use format::is_problem;
pub use group::{Aggregate, Group, Member, Passes, VerdictRule, tidy};
pub use language::{CommandLine, Language, LanguageRow, Languages, is_header};
pub use limits::{SettledLimits, TimeInference};
pub use loaded::{Need, Problem, Recipe, Selection};
pub use native::{is_case_word, place_for_case, words, write as write_native};
pub use overrides::{Overrides, file_name};
pub use pattern::Patterns;
pub use practice::Parsed;
pub use sources::{Claim, LanguageChoice, ProgramPath, Role, Shape, SourceFile, Sources};
pub use spec::{BuildOptions, Io, Make, Spec, Terms};
pub use tool::{Checker, Protocol, Tool, Validator};
pub use unmade::{GeneratorCall, UnmadeInput};

use error::Result;
use loaded::Draft;
