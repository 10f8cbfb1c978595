//! Describes what a failed case ran and what it gave the program: the command, the input and the
//! data files.

use super::setup::{RunSetup, copy_case_file};
use crate::files::{Blob, text::decoded};
use crate::model::{Bytes, CaseFileExcerpt, CommandKind, FailureDetail, join_list, truncate};
use std::io::Read;

const MAX_SHOWN_BYTES: usize = 1024;
const MAX_SHOWN_LINES: usize = 30;
const MAX_SHOWN_FILES: usize = 3;

fn small_input(setup: &RunSetup) -> Option<String> {
    let input = Some(setup.case.input()).filter(|blob| blob.size() <= MAX_SHOWN_BYTES as u64)?;
    let mut bytes = Vec::new();
    copy_case_file(input, &setup.spec.io, &mut bytes).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    (1..=MAX_SHOWN_LINES)
        .contains(&text.lines().count())
        .then(|| text.into_owned())
}

/// Returns `None` if the file is not text.
fn excerpt(name: Option<&String>, blob: &Blob) -> Option<CaseFileExcerpt> {
    let mut start = Vec::new();
    let mut file = decoded(blob.open().ok()?).take(2 * MAX_SHOWN_BYTES as u64);
    file.read_to_end(&mut start).ok()?;
    let start = String::from_utf8_lossy(&start);
    let lines = start[..start.floor_char_boundary(MAX_SHOWN_BYTES)].split_inclusive('\n');
    let text: String = lines.take(MAX_SHOWN_LINES).collect();
    (!text.contains('\0')).then(|| CaseFileExcerpt {
        name: name.cloned(),
        cut_from: (text.len() < start.len()).then(|| Bytes(blob.size())),
        text,
    })
}

fn command(setup: &RunSetup) -> Option<String> {
    let (invocation, name) = (&setup.case.invocation, setup.program.display_name());
    // In such a case the lack of arguments is what is being tested, or all that there is to show.
    let shows_bare_command = invocation.test.is_none()
        && !setup.program.is_shell()
        && (setup.case.expectation.has_assertions() || invocation.input.size() == 0);
    let line = invocation.command_line(&name);
    line.or(shows_bare_command.then_some(name))
        .map(|line| truncate(&line, 2000))
}

pub fn add_to(detail: &mut FailureDetail, setup: &RunSetup) {
    let (files, input) = (&setup.case.invocation.files, setup.case.input());
    detail.command = command(setup);
    if setup.program.has_provided_code() && setup.case.invocation.shell.is_none() {
        detail.command_kind = CommandKind::Driver;
    }
    detail.files =
        Some(join_list(files.iter().map(|file| &file.name))).filter(|names| !names.is_empty());
    detail.input = small_input(setup);
    if detail.input.is_none() && input.size() > 0 {
        detail.file_excerpts.extend(excerpt(None, input));
    }
    // Cases often share one folder of files, of which each case uses only a few.
    let sources = setup.program.sources.iter().map(|source| &*source.text);
    let texts = [&detail.command, &detail.input].into_iter().flatten();
    let texts = Vec::from_iter(texts.map(String::as_str).chain(sources));
    let used = files
        .iter()
        .filter(|file| texts.iter().any(|text| text.contains(&file.name)));
    let excerpts = used.filter_map(|file| excerpt(Some(&file.name), &file.blob));
    detail.file_excerpts.extend(excerpts.take(MAX_SHOWN_FILES));
}
