//! Drives the real binary as a user would, with real compilers.
// Some helpers are used only by the tests that need Linux.
#![cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, unused_imports, unused_macros)
)]

mod assignments;
mod bad_input;
mod bless;
#[cfg(target_os = "linux")]
mod blocked_syscalls;
mod build_cache;
mod built_in_problems;
mod checkers;
mod cms;
mod comparing;
mod discovery;
mod explain;
mod export;
mod faithful;
mod generate;
mod grade;
mod interactive;
mod interrupted_writes;
#[cfg(target_os = "linux")]
mod isolation;
mod kattis;
mod kattis_scores;
mod logging;
#[cfg(target_os = "linux")]
mod machine;
mod manual;
mod many_callers;
mod marks;
mod multi_pass;
#[cfg(target_os = "linux")]
mod old_kernel;
mod ordinary_programs;
mod pages;
mod parsing;
mod polygon;
mod practice;
#[cfg(feature = "queue")]
mod queue;
mod released;
mod result_cache;
#[cfg(target_os = "linux")]
mod run_as;
mod run_matches_grade;
mod running;
#[cfg(target_os = "linux")]
mod sandbox_protections;
mod scoring;
mod serve;
mod setting;
mod sources;
mod stress;
mod suites;
mod supervisor;
mod support;
mod tasks;
mod terminal_output;
mod verify;
mod warm_javac;
mod watch;
