//! Says where a program's text went, if it did not create the file that the case asks for.

use crate::compare::{CompareRules, cause::read_if_short, compare};
use crate::files::{Blob, text::decoded};
use crate::model::{CauseKind, FailureCause, join_list, quoted};
use crate::sandbox::open_result_file;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MAX_OTHER_FILES: usize = 8;

/// What a program wrote to other places than the missing file.
#[derive(Default)]
pub struct OutputWrittenElsewhere {
    stdout: String,
    /// The name of each file that the program created, and its content if that is short.
    files: Vec<(String, Vec<u8>)>,
}

impl OutputWrittenElsewhere {
    /// Lists the regular files in a work directory, without following links.
    pub fn list_files(work: &Path) -> BTreeSet<PathBuf> {
        let entries = WalkDir::new(work).into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.map(|file| file.relative_path().to_owned()).collect()
    }

    /// Reads the files in `work`, apart from the `known` ones that the case provides or asks for.
    pub fn read(stdout: String, work: &Path, known: &BTreeSet<PathBuf>) -> Self {
        let read = |name: &PathBuf| {
            let content = open_result_file(&work.join(name)).and_then(read_if_short);
            let content = content.ok().flatten().unwrap_or_default();
            (name.to_string_lossy().into_owned(), content)
        };
        let all = Self::list_files(work);
        let files = all.difference(known).take(MAX_OTHER_FILES).map(read);
        Self {
            stdout,
            files: files.collect(),
        }
    }
}

/// Returns the cause for the missing file `name`, whose content should be `wanted`.
pub fn of_missing_file(
    name: &str,
    wanted: &Blob,
    others: &OutputWrittenElsewhere,
    stderr: &str,
) -> Option<FailureCause> {
    let is_wanted = |text: &[u8]| {
        let difference = |file| compare(decoded(file), text, &CompareRules::default());
        !text.is_empty() && matches!(wanted.open().and_then(difference), Ok(None))
    };
    let name = quoted(name);
    let streams = [
        ("standard output", &*others.stdout),
        ("standard error", stderr),
    ];
    let stream = streams.iter().find(|(_, text)| is_wanted(text.as_bytes()));
    let file = others.files.iter().find(|(_, text)| is_wanted(text));
    let created = join_list(others.files.iter().map(|(name, _)| quoted(name)));
    let text = match (file, stream) {
        (Some((other, _)), _) => {
            format!(
                "It writes the text for {name} to the file {} instead.",
                quoted(other)
            )
        }
        (_, Some((stream, _))) => {
            format!(
                "It prints the text for {name} on {stream}, instead of writing it to that file."
            )
        }
        _ if !created.is_empty() => format!("It creates {created}, but no file {name}."),
        _ if !others.stdout.trim().is_empty() => {
            format!("It prints on standard output, but creates no file {name}.")
        }
        _ => return None,
    };
    Some(FailureCause::new(CauseKind::NoOutput, text))
}
