//! Finds the path in the download for which `run` judges the same program as `grade` did.

use super::class::ClassSubmissions;
use crate::classroom::{Student, StudentWork, match_by_path};
use crate::problem::{Problem, ProgramPath, ProgramRole};
use crate::program::resolve::{resolve, select_program};
use std::path::{Path, PathBuf};

/// Returns the program's only file, or the student's folder if the program has more sources or has
/// data files. Returns `None` if there is no such path, as for work in a zip file.
pub fn find(
    class: &ClassSubmissions,
    student: &Student,
    problem: &Problem,
    work: &StudentWork,
) -> Option<PathBuf> {
    let StudentWork::Program {
        sources,
        files,
        entry,
        ..
    } = work
    else {
        return None;
    };
    let file = Some(class.download.join(entry)).filter(|file| file.is_file())?;
    let has_data_files = || matches!(resolve(sources, &problem.spec), Ok(Ok(plan)) if plan.source_info.has_data_files);
    if sources.files.len() == 1 || files.len() == 1 && !has_data_files() {
        return Some(file);
    }
    let holds_all = |folder: &&Path| {
        let mut own = student.submitted.files.iter();
        own.all(|file| Path::new(&file.path).starts_with(folder))
    };
    let folder = Path::new(entry).ancestors().skip(1).find(holds_all)?;
    // In a flat download, such as Canvas's, the folder holds everybody's files.
    if folder.as_os_str().is_empty() {
        return None;
    }
    let folder = class.download.join(folder);
    let mut listed = ProgramPath::at(&folder)
        .list(ProgramRole::Contestant)
        .ok()?;
    match_by_path(&mut listed, problem);
    let chosen = select_program(&listed, &problem.spec).ok()?.files;
    let is_same = chosen.len() == files.len() && listed.files[chosen[0]].blob.path() == file;
    is_same.then_some(folder)
}
