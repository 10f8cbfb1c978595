//! `run --input`: runs the program once, on an input that is given on the command line.

use super::console::{BAD, Console, GOOD, WARNING};
use crate::commands::practice::PastedInput;
use crate::model::{Bytes, CaseResult, Seconds, Verdict, printable_lines};
use crate::report::Verbosity;
use crate::session::{Error, Result};
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

const MAX_BYTES: Bytes = Bytes::mib(256);

#[derive(clap::Args)]
#[command(next_help_heading = "One input")]
pub struct PastedInputArgs {
    /// Run once on this file, or on what is pasted for `-`, and show the output
    #[arg(long, value_name = "FILE|-", conflicts_with = "cases")]
    pub input: Option<PathBuf>,
    /// The expected output for --input
    #[arg(long, value_name = "FILE|-", requires = "input")]
    pub answer: Option<PathBuf>,
    /// Add --input to the cases, with --answer or else with the program's output
    #[arg(
        long,
        value_name = "NAME",
        requires = "input",
        conflicts_with = "watch"
    )]
    pub save: Option<String>,
}

fn read(path: &Path, what: &str, console: &Console) -> Result<Vec<u8>> {
    let unreadable = |why: String| Error::Usage(format!("--{what} {}: {why}", path.display()));
    let source: Box<dyn Read> = if path == Path::new("-") {
        if io::stdin().is_terminal() {
            console.print_labelled(
                WARNING,
                "paste",
                &format!("the {what}, then press Ctrl-D on an empty line"),
            );
        }
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(|error| unreadable(error.to_string()))?)
    };
    let mut bytes = Vec::new();
    match source.take(MAX_BYTES.0 + 1).read_to_end(&mut bytes) {
        Ok(size) if size as u64 <= MAX_BYTES.0 => Ok(bytes),
        Ok(_) => Err(unreadable(format!(
            "it is larger than {MAX_BYTES}; make it a case"
        ))),
        Err(error) => Err(unreadable(error.to_string())),
    }
}

impl PastedInputArgs {
    /// Reads the input and the answer. Under `--watch`, a regular file is read again for each run.
    /// A pipe can be read only once, so later runs take its text from `earlier`.
    pub fn read(
        &self,
        earlier: Option<&PastedInput>,
        console: &Console,
    ) -> Result<Option<PastedInput>> {
        let Some(input) = &self.input else {
            return Ok(None);
        };
        if input == Path::new("-") && self.answer == self.input && !io::stdin().is_terminal() {
            let what = "only a terminal can give both the input and the answer; put one in a file";
            return Err(Error::Usage(what.into()));
        }
        let (known_input, known_answer) = earlier.map(|p| (&p.input, p.answer.as_ref())).unzip();
        let text = |path: &PathBuf, what, known: Option<&Vec<u8>>| match known {
            Some(known) if !path.is_file() => Ok(known.clone()),
            _ => read(path, what, console),
        };
        let answer = |path| text(path, "answer", known_answer.flatten());
        Ok(Some(PastedInput {
            input: text(input, "input", known_input)?,
            answer: self.answer.as_ref().map(answer).transpose()?,
            save: self.save.clone(),
        }))
    }
}

/// Prints the program's standard output and standard error to the matching streams of minejudge.
/// Then prints the program's time, memory and verdict to standard error.
pub fn show(case: &CaseResult, notes: &[String], console: &Console) -> Result<()> {
    let printed = case.printed.as_deref().cloned().unwrap_or_default();
    let lines =
        |text: &str| -> String { text.lines().map(|l| printable_lines(l) + "\n").collect() };
    console.warn(notes);
    console.show(|out| out.write_all(lines(printed.output()).as_bytes()))?;
    if printed.file.is_some() {
        console.relay(&lines(&printed.stdout));
    }
    console.relay(&lines(&printed.stderr));
    let time = Seconds(case.cpu());
    let usage = format!("after {time}, with {}", case.memory());
    match case.verdict {
        Verdict::Accepted if console.verbosity == Verbosity::Quiet => {}
        Verdict::Accepted => console.print_labelled(GOOD, "ended", &usage),
        verdict => {
            console.print_labelled(BAD, verdict.code(), &format!("{usage}: {}", case.message))
        }
    }
    for hint in case.detail.iter().flat_map(|detail| &detail.hints) {
        console.print_labelled(WARNING, "hint:", &hint.to_string());
    }
    Ok(())
}
