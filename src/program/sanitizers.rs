//! Provides what a sanitized build needs besides its flags: the sanitizers' runtime options, and
//! minejudge's own memory leak detector.

use super::plan::{BuildFileContents, BuildPlan, TOOLS_FOLDER};
use crate::language::CommandLine;
use std::path::Path;

/// The runtime options of ASan and UBSan. LeakSanitizer is off, because it needs ptrace, which the
/// sandbox forbids. `leaks.h` detects leaks instead. It looks for pointers on the real stack but
/// not on ASan's fake stack, so the fake stack is off too.
const SETTINGS: [(&str, &str); 2] = [
    (
        "asan",
        "detect_leaks=0:detect_stack_use_after_return=0:quarantine_size_mb=32:print_legend=0:color=never:verify_asan_link_order=0",
    ),
    ("ubsan", "print_stacktrace=1:color=never"),
];
pub const GOLD_PATH: &str = "/usr/bin/ld.gold";
const RUNTIME: &str = "runtime.c";

/// A header that the leak detector needs, and that macOS does not have.
pub const LEAK_DETECTOR_HEADER: &str = "link.h";

/// Returns whether the compiler's first error arose in the source file that minejudge adds. That
/// file is compiled after the program's own sources, so their errors come first.
pub fn is_runtime_error(errors: &str) -> bool {
    let is_error = |line: &str| line.contains("error: ") || line.contains("undefined reference");
    let Some(first) = errors.lines().position(is_error) else {
        return false;
    };
    // If a macro from a `-D` flag breaks a system header, which our code counts as, GCC names no file.
    let is_in_flag = errors.starts_with("<command-line>") && !errors.contains("expansion of macro");
    let place = format!("{TOOLS_FOLDER}/runtime.");
    is_in_flag || (errors.lines().take(first + 1)).any(|line| line.contains(&place))
}

pub fn environment(plan: &BuildPlan) -> [String; 2] {
    // With `handle_abort`, an uncaught exception or a failed assertion prints a stack trace, which
    // gives the source line.
    let traced = if plan.is_for_diagnosis {
        ":handle_abort=1"
    } else {
        ""
    };
    SETTINGS.map(|(tool, settings)| format!("{}_OPTIONS={settings}{traced}", tool.to_uppercase()))
}

/// Minimizes the compile time of a build that is made only to explain a failure, because that
/// program runs on only one or two cases.
pub fn tune_for_diagnosis(plan: &mut BuildPlan, has_shell: bool) {
    plan.is_for_diagnosis = true;
    if let Some(CommandLine(flags)) = &mut plan.config.sanitize {
        // `-w` turns off warnings. Otherwise, with these different flags, a course's `-Werror`
        // could reject a source that has just compiled.
        flags.extend(["-O0", "-g1", "-w", "-D_GLIBCXX_ASSERTIONS"].map(String::from));
        // Use gold, because the default linker takes longer to link the sanitizers' libraries than
        // the compiler takes to compile the source.
        if Path::new(GOLD_PATH).exists() {
            flags.push("-fuse-ld=gold".into());
        }
    }
    if !has_shell {
        plan.flags
            .retain(|flag| *flag != format!("{TOOLS_FOLDER}/{RUNTIME}"));
    }
}

/// Adds a source file that holds the leak detector and the sanitizers' options. The options are
/// linked into the program because the sanitizers read environment variables through `/proc`, and a
/// program that a shell starts cannot read `/proc`.
pub fn stage_runtime(plan: &mut BuildPlan) {
    let mut header = String::from("#pragma GCC system_header\n");
    if plan.options.find_leaks {
        header += include_str!("leaks.h");
    }
    for (tool, settings) in SETTINGS {
        header += &format!(
            "#ifdef __cplusplus\nextern \"C\"\n#endif\n\
             __attribute__((weak, no_sanitize_address)) const char *__{tool}_default_options(void) {{ return \"{settings}\"; }}\n"
        );
    }
    // The code is in a header, because `#pragma GCC system_header` works only in a header. That
    // pragma turns off the warnings that a course's flags enable.
    for (name, text) in [
        ("runtime.h", header),
        (RUNTIME, "#include \"runtime.h\"\n".into()),
    ] {
        plan.files.insert(
            format!("{TOOLS_FOLDER}/{name}"),
            BuildFileContents::Bytes(text.into()),
        );
    }
}

/// The compiler flag and the linker flag that the leak finder needs. An optimiser would drop the
/// allocations that are never read.
const LEAK_FLAGS: [&str; 2] = ["-O0", "-Wl,--wrap=exit"];

pub fn link_runtime(plan: &mut BuildPlan) {
    if plan.options.find_leaks {
        plan.flags.extend(LEAK_FLAGS.map(String::from));
    }
    plan.flags.push(format!("{TOOLS_FOLDER}/{RUNTIME}"));
}

/// Returns a wrapper script that starts the real compiler with the sanitizers' flags. The script
/// gets the compiler's name, and its directory comes first on PATH.
pub fn wrapper(compiler: &str, flags: &CommandLine, find_leaks: bool) -> String {
    let flags = shlex::try_join(flags.0.iter().map(String::as_str)).unwrap_or_default();
    let [compiling, linking] = if find_leaks { LEAK_FLAGS } else { [""; 2] };
    let start = format!("PATH=${{PATH#*:}} exec {compiler} \"$@\" {flags} {compiling}");
    let links_no_program = "-c|-S|-E|-M|-MM|-r|-shared|-fsyntax-only|--version|-dump*|-print*";
    format!(
        "#!/bin/sh\n\
         for word; do case $word in {links_no_program}) {start} ;; esac; done\n\
         {start} {linking} \"${{0%/*}}/{RUNTIME}\"\n"
    )
}
