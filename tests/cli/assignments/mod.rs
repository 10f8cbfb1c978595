//! Course assignments: drivers, cases with arguments and files, lenient comparisons, `make`
//! projects and submission rules.

mod cases;
mod drivers;
mod examples;
mod lenient_comparison;
mod manifest_errors;
mod projects;
mod rules;
