//! What a build under the sanitizers needs beside their flags: their settings, and the leak finder.

use super::plan::{BuildPlan, StagedFile, TOOLS};
use crate::problem::CommandLine;

/// LeakSanitizer needs ptrace, which the sandbox forbids. `leaks.h` does its work instead, and looks
/// for pointers only on the real stack.
pub const ENVIRONMENT: [&str; 2] = [
    "ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=0:quarantine_size_mb=32:print_legend=0:color=never",
    "UBSAN_OPTIONS=print_stacktrace=1:color=never",
];

/// An optimiser drops allocations that are never read, and pointers that are not read again.
const KEEP_ALLOCATIONS: &str = "-O0";
const WRAP_EXIT: &str = "-Wl,--wrap=exit";

pub fn stage_leak_finder(plan: &mut BuildPlan) {
    if !plan.options.find_leaks {
        return;
    }
    // As a header it can say that a course's warning flags are not for it.
    let files = [
        ("leaks.h", include_str!("leaks.h")),
        ("leaks.c", "#include \"leaks.h\"\n"),
    ];
    for (name, text) in files {
        plan.files
            .insert(format!("{TOOLS}/{name}"), StagedFile::Bytes(text.into()));
    }
}

pub fn link_leak_finder(plan: &mut BuildPlan) {
    if plan.options.find_leaks {
        plan.flags
            .extend([KEEP_ALLOCATIONS, WRAP_EXIT].map(String::from));
        plan.flags.push(format!("{TOOLS}/leaks.c"));
    }
}

/// A script that stands first on PATH under a compiler's name, and starts the real one.
pub fn wrapper(compiler: &str, flags: &CommandLine, find_leaks: bool) -> String {
    let flags = shlex::try_join(flags.0.iter().map(String::as_str)).unwrap_or_default();
    let start = format!("PATH=${{PATH#*:}} exec {compiler} \"$@\" {flags}");
    if !find_leaks {
        return format!("#!/bin/sh\n{start}\n");
    }
    let links_no_program = "-c|-S|-E|-M|-MM|-r|-shared|-fsyntax-only|--version|-dump*|-print*";
    format!(
        "#!/bin/sh\n\
         for word; do case $word in {links_no_program}) {start} {KEEP_ALLOCATIONS} ;; esac; done\n\
         {start} {KEEP_ALLOCATIONS} {WRAP_EXIT} \"${{0%/*}}/leaks.c\"\n"
    )
}
