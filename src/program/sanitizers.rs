//! What a build under the sanitizers needs beside their flags: their settings, and the leak finder.

use super::plan::{BuildPlan, StagedFile, TOOLS};
use crate::language::CommandLine;
use std::path::Path;

/// LeakSanitizer needs ptrace, which the sandbox forbids. `leaks.h` does its work instead, and looks
/// for pointers only on the real stack.
const SETTINGS: [(&str, &str); 2] = [
    (
        "asan",
        "detect_leaks=0:detect_stack_use_after_return=0:quarantine_size_mb=32:print_legend=0:color=never:verify_asan_link_order=0",
    ),
    ("ubsan", "print_stacktrace=1:color=never"),
];
const RUNTIME: &str = "runtime.c";

pub fn environment(plan: &BuildPlan) -> [String; 2] {
    // An uncaught exception or a failed assertion then gets a trace, and so a line.
    let traced = if plan.is_for_diagnosis {
        ":handle_abort=1"
    } else {
        ""
    };
    SETTINGS.map(|(tool, settings)| format!("{}_OPTIONS={settings}{traced}", tool.to_uppercase()))
}

/// Such a build runs a case or two, so it is made as quickly as it can be.
pub fn tune_for_diagnosis(plan: &mut BuildPlan, has_shell: bool) {
    plan.is_for_diagnosis = true;
    if let Some(CommandLine(flags)) = &mut plan.row.sanitize {
        // A course's -Werror must not refuse what it has just accepted under other flags.
        flags.extend(["-O0", "-g1", "-w", "-D_GLIBCXX_ASSERTIONS"].map(String::from));
        // The usual linker spends longer on the sanitizers' libraries than the compiler on the source.
        if Path::new("/usr/bin/ld.gold").exists() {
            flags.push("-fuse-ld=gold".into());
        }
    }
    if !has_shell {
        plan.flags
            .retain(|flag| *flag != format!("{TOOLS}/{RUNTIME}"));
    }
}

/// The settings are linked in too. The sanitizers read their environment from `/proc`, where a
/// program that a shell has started cannot look.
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
    // Only a header can say that a course's warning flags are not for it.
    for (name, text) in [
        ("runtime.h", header),
        (RUNTIME, "#include \"runtime.h\"\n".into()),
    ] {
        plan.files
            .insert(format!("{TOOLS}/{name}"), StagedFile::Bytes(text.into()));
    }
}

/// For compiling, and for linking. An optimiser would drop the allocations that are never read.
fn leak_flags(find_leaks: bool) -> [&'static str; 2] {
    if find_leaks {
        ["-O0", "-Wl,--wrap=exit"]
    } else {
        [""; 2]
    }
}

pub fn link_runtime(plan: &mut BuildPlan) {
    let flags = leak_flags(plan.options.find_leaks)
        .into_iter()
        .filter(|flag| !flag.is_empty());
    plan.flags.extend(flags.map(String::from));
    plan.flags.push(format!("{TOOLS}/{RUNTIME}"));
}

/// A script that stands first on PATH under a compiler's name, and starts the real one.
pub fn wrapper(compiler: &str, flags: &CommandLine, find_leaks: bool) -> String {
    let flags = shlex::try_join(flags.0.iter().map(String::as_str)).unwrap_or_default();
    let [compiling, linking] = leak_flags(find_leaks);
    let start = format!("PATH=${{PATH#*:}} exec {compiler} \"$@\" {flags} {compiling}");
    let links_no_program = "-c|-S|-E|-M|-MM|-r|-shared|-fsyntax-only|--version|-dump*|-print*";
    format!(
        "#!/bin/sh\n\
         for word; do case $word in {links_no_program}) {start} ;; esac; done\n\
         {start} {linking} \"${{0%/*}}/{RUNTIME}\"\n"
    )
}
