//! `minejudge completions` and `minejudge man`, both made from the definition of the arguments.

use super::console::Console;
use super::status::ExitStatus;
use crate::session::Result;
use clap::Command;
use clap_mangen::Man;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge completions bash > ~/.local/share/bash-completion/completions/minejudge
  minejudge completions zsh > ~/.zfunc/_minejudge
  minejudge completions fish > ~/.config/fish/completions/minejudge.fish")]
pub struct CompletionsArgs {
    /// The shell that will read it
    shell: clap_complete::Shell,
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge man | man -l -
  minejudge man > ~/.local/share/man/man1/minejudge.1")]
pub struct ManArgs {}

pub fn completions(
    args: &CompletionsArgs,
    mut command: Command,
    console: &Console,
) -> Result<ExitStatus> {
    // `clap_complete` panics if a write fails, so it is given a buffer in memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "minejudge", &mut script);
    console.emit(|out| out.write_all(&script))?;
    Ok(ExitStatus::Success)
}

/// Prints the man page, in which the help of each command is a section.
pub fn page(command: Command, console: &Console) -> Result<ExitStatus> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    console.emit(|out| {
        let top = Man::new(command.clone());
        top.render_title(out)?;
        top.render_name_section(out)?;
        top.render_synopsis_section(out)?;
        let whole = command.clone();
        for section in [whole]
            .into_iter()
            .chain(command.get_subcommands().cloned())
        {
            let is_top = section.has_subcommands();
            let title = if is_top {
                "DESCRIPTION".into()
            } else {
                format!("MINEJUDGE {}", section.get_name().to_uppercase())
            };
            writeln!(out, ".SH \"{title}\"\n.nf")?;
            for line in section
                .term_width(72)
                .render_long_help()
                .to_string()
                .lines()
            {
                writeln!(
                    out,
                    "\\&{}",
                    line.replace('\\', "\\e")
                        .replace('-', "\\-")
                        .replace('\'', "\\(aq")
                        .replace('`', "\\(ga")
                )?;
            }
            writeln!(out, ".fi")?;
        }
        Ok(())
    })?;
    Ok(ExitStatus::Success)
}
