//! Provides what a sanitized build needs besides its flags: the settings and the leak finder.

use super::plan::{BuildPlan, StagedFile, TOOLS_FOLDER};
use crate::language::CommandLine;
use std::path::Path;

/// LeakSanitizer needs ptrace, which the sandbox forbids, so `leaks.h` does its work. That looks
/// for pointers only on the real stack, so ASan's fake stack is off.
const SETTINGS: [(&str, &str); 2] = [
    (
        "asan",
        "detect_leaks=0:detect_stack_use_after_return=0:quarantine_size_mb=32:print_legend=0:color=never:verify_asan_link_order=0",
    ),
    ("ubsan", "print_stacktrace=1:color=never"),
];
pub const GOLD_PATH: &str = "/usr/bin/ld.gold";
const RUNTIME: &str = "runtime.c";

pub fn environment(plan: &BuildPlan) -> [String; 2] {
    // With this, an uncaught exception or a failed assertion gets a stack trace, and so a line.
    let traced = if plan.is_for_diagnosis {
        ":handle_abort=1"
    } else {
        ""
    };
    SETTINGS.map(|(tool, settings)| format!("{}_OPTIONS={settings}{traced}", tool.to_uppercase()))
}

/// Makes a build for diagnosis as fast as possible, since it runs only a case or two.
pub fn tune_for_diagnosis(plan: &mut BuildPlan, has_shell: bool) {
    plan.is_for_diagnosis = true;
    if let Some(CommandLine(flags)) = &mut plan.config.sanitize {
        // `-w` keeps a course's -Werror from rejecting what it has just accepted under other flags.
        flags.extend(["-O0", "-g1", "-w", "-D_GLIBCXX_ASSERTIONS"].map(String::from));
        // The default linker spends longer on the sanitizers' libraries than the compiler on the
        // source.
        if Path::new(GOLD_PATH).exists() {
            flags.push("-fuse-ld=gold".into());
        }
    }
    if !has_shell {
        plan.flags
            .retain(|flag| *flag != format!("{TOOLS_FOLDER}/{RUNTIME}"));
    }
}

/// Adds the source that holds the leak finder and the settings. The settings are linked in because
/// the sanitizers read their environment from `/proc`, which a program started by a shell cannot
/// do.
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
    // The code is in a header, because only a header can opt out of a course's warning flags.
    for (name, text) in [
        ("runtime.h", header),
        (RUNTIME, "#include \"runtime.h\"\n".into()),
    ] {
        plan.files.insert(
            format!("{TOOLS_FOLDER}/{name}"),
            StagedFile::Bytes(text.into()),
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

/// Returns a script that comes first on PATH under a compiler's name, and starts the real compiler
/// with the sanitizers' flags.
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
