//! Drives the real binary as a user would, with real compilers.

mod bad_input;
mod bless;
mod build_cache;
mod checkers;
mod comparing;
mod denial;
mod discovery;
mod generate;
mod grade;
mod guide;
mod interactive;
mod isolation;
mod kattis;
mod polygon;
mod protections;
mod running;
mod scoring;
mod shipped;
mod sources;
mod stress;
mod support;
mod table;
mod verify;
mod watch;
