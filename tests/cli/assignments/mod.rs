//! Coursework: drivers, cases beyond standard input, forgiving comparisons, `make` and rules.

mod cases;
mod drivers;
mod examples;
mod mistakes;
mod projects;
mod rules;
mod wording;
