//! Course assignments: drivers, functions, cases with arguments and files, lenient comparisons, `make`
//! projects and submission rules.

mod cases;
mod drivers;
mod examples;
mod function_commands;
mod function_failures;
mod functions;
mod lenient_comparison;
mod manifest_errors;
mod projects;
mod rules;
mod transcripts;
mod unordered;
