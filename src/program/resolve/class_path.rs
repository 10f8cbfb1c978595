//! Puts jar files on the class path of Java's compiler and runtime.

use super::outline::file_name;
use crate::files::NamedBlob;
use crate::language::CommandLine;
use crate::program::plan::BuildPlan;

/// Appends `jars` to the command's class path, if the command starts `tool`.
fn extend(command: &mut Option<CommandLine>, tool: &str, jars: &[String]) {
    let Some(CommandLine(words)) = command else {
        return;
    };
    if jars.is_empty() || words.first().is_none_or(|first| file_name(first) != tool) {
        return;
    }
    let is_option = |word: &String| ["-cp", "-classpath", "--class-path"].contains(&&**word);
    let option = words.iter().position(is_option).unwrap_or_else(|| {
        // Without the option, the class path is the current folder.
        words.splice(1..1, ["-cp", "."].map(String::from));
        1
    });
    if let Some(path) = words.get_mut(option + 1) {
        *path += &format!(":{}", jars.join(":"));
    }
}

pub fn add(plan: &mut BuildPlan, jars: &[String]) {
    extend(&mut plan.config.compile, "javac", jars);
    extend(&mut plan.config.run, "java", jars);
}

/// Adds the jars among the problem's `files`, which must already be in the plan.
pub fn add_provided<'a>(plan: &mut BuildPlan, files: impl Iterator<Item = &'a NamedBlob>) {
    let staged = |jar: &NamedBlob| {
        let (_, staged) = plan.work_files.iter().find(|(name, _)| *name == jar.name)?;
        Some(format!("{{dir}}/{staged}"))
    };
    let jars = Vec::from_iter(
        files
            .filter(|file| file.name.ends_with(".jar"))
            .filter_map(staged),
    );
    add(plan, &jars);
}
