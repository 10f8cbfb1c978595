//! Copies whole problems into an export, in their own formats, so that they give the same marks
//! there.

use super::stage::ExportContents;
use crate::files::ignored::{is_server_data, is_system_file};
use crate::files::text::read_settings;
use crate::files::{Blob, Digest, normalized, real_path};
use crate::import::ProblemOverrides;
use crate::problem::{Case, JuryProgram, PackageFormat, Problem, SecretFiles, is_problem};
use crate::problem_writer::PortableLanguages;
use crate::session::{Error, Result, Session};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const FOLDER: &str = "problems";
/// The folder for the files that the problems' `[languages]` tables name. `run_autograder` lets
/// uploads read this folder and no other.
const OPEN_FOLDER: &str = "include";
const MAX_FILES: usize = 100_000;

/// The problems' paths inside the export, and the command-line flags rewritten to refer to the
/// copied files.
pub struct CopiedProblems {
    pub addresses: Vec<PathBuf>,
    pub overrides: ProblemOverrides,
}

/// Fails if a wanted case has no answer, or if the tests of a suite could not be listed.
pub fn require_answers(problem: &Problem, is_wanted: impl Fn(&Case) -> bool) -> Result<()> {
    let spec = &problem.spec;
    if let Some(fault) = spec
        .suite
        .as_ref()
        .and_then(|suite| suite.discovery_fault.clone())
    {
        return Err(fault.into());
    }
    let are_needed =
        problem.pending.is_empty() && (spec.interactor.is_none() || !spec.checkers.is_empty());
    let lacks =
        |case: &&Case| is_wanted(case) && case.expectation.uses_answer() && !case.answer().exists();
    match problem.selected_cases().find(lacks).filter(|_| are_needed) {
        Some(case) => Err(Error::Usage(format!(
            "there is no expected output {}; `minejudge bless` writes it from the reference",
            case.answer().display_path()
        ))),
        None => Ok(()),
    }
}

fn absolute(path: &Path) -> PathBuf {
    normalized(&std::path::absolute(path).unwrap_or_default())
}

/// Returns the files and folders that make up a problem. For a problem without a manifest, only its
/// cases and programs are returned, and not its whole folder.
fn parts(problem: &Problem) -> Vec<&Path> {
    let tools = &problem.tools;
    let validators = tools.validators.iter().map(|validator| &validator.program);
    let programs = tools
        .reference
        .iter()
        .chain(tools.all_generators().map(|generator| &generator.program))
        .chain(validators);
    let programs = programs
        .filter_map(JuryProgram::program)
        .flat_map(|program| program.support_files.iter().chain([&program.path]));
    let is_whole = problem.user_path.is_file() || is_problem(&problem.user_path);
    let mut parts = Vec::from_iter(is_whole.then_some(problem.user_path.as_path()));
    parts.extend(programs.map(PathBuf::as_path));
    // A statement's images are beside it, perhaps in a hidden folder.
    let statement = problem.statement.as_deref();
    parts.extend(statement.map(|file| {
        file.parent()
            .filter(|folder| *folder != problem.root)
            .unwrap_or(file)
    }));
    parts.extend(problem.spec.blobs().map(Blob::path));
    parts.retain(|path| path.exists());
    parts
}

/// Lists the files to export. Each key is a file's absolute path, with symbolic links not resolved.
/// Its value is the path from which the file is read.
fn files_of(problems: &[Problem], left_out: &[&Path]) -> Result<BTreeMap<PathBuf, PathBuf>> {
    let mut files = BTreeMap::new();
    for part in problems.iter().flat_map(parts) {
        let walk = WalkDir::new(part)
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| {
                let is_tool_folder = entry.file_type().is_dir()
                    && (entry.is_hidden() || is_server_data(entry.path()));
                entry.depth() == 0 || !is_system_file(entry.file_name()) && !is_tool_folder
            });
        for entry in walk {
            let entry = match entry {
                Err(error) if error.path().is_some_and(|link| !link.exists()) => continue,
                entry => entry.map_err(|error| Error::Usage(format!("cannot export {error}")))?,
            };
            let real = real_path(entry.path());
            if entry.file_type().is_file() && !left_out.iter().any(|path| real.starts_with(path)) {
                files.insert(absolute(entry.path()), entry.path().to_owned());
            }
            if files.len() > MAX_FILES {
                let what = format!(
                    "{} has more than {MAX_FILES} files, which is too many to export",
                    part.display()
                );
                return Err(Error::Usage(what));
            }
        }
    }
    Ok(files)
}

/// Returns a digest of everything that decides a mark. The digest does not depend on where the
/// files are.
fn marking_digest(problem: &Problem) -> Digest {
    let spec = &problem.spec;
    let files: Vec<_> = spec.blobs().map(Blob::digest).collect();
    let names: Vec<_> = spec.cases.iter().map(|case| &case.name).collect();
    Digest::of(&(files, names, &spec.scoring, problem.limits.settle(None)))
}

/// Copies the files that the problem's `[languages]` tables name into `folder`. Returns a manifest
/// that refers to those copies, if there are any. `root` is the problem's folder in the export.
fn copy_language_files(
    export: &mut ExportContents,
    problem: &Problem,
    root: &Path,
    folder: &Path,
) -> Result<Option<Blob>> {
    if problem.tools.languages.is_empty() {
        return Ok(None);
    }
    let name = &problem.spec.name;
    let refuse = |error: std::io::Error| Error::Usage(format!("cannot export {name}: {error}"));
    let from_root: PathBuf = root.iter().map(|_| "..".as_ref()).chain(folder).collect();
    let secrets = SecretFiles::of(problem);
    let languages = PortableLanguages::of(problem, &from_root, &|path| secrets.contains(path));
    let languages = languages.map_err(refuse)?;
    (export.warnings).extend(languages.warnings().map(|what| format!("{name}: {what}")));
    if languages.files.is_empty() {
        return Ok(None);
    }
    if problem.user_path.is_file() && !PackageFormat::is_manifest(&problem.user_path) {
        let why = "its [languages] tables name files, which cannot be read inside a zip; unpack it";
        return Err(refuse(std::io::Error::other(why)));
    }
    for file in &languages.files {
        export.add(&folder.join(&file.name), &file.blob)?;
    }
    let path = problem.root.join(PackageFormat::Native.manifest());
    let text = read_settings(&path).and_then(|text| languages.put_into(&text));
    Ok(Some(Blob::inline(&text.map_err(refuse)?, &path)))
}

/// Copies `problems` into the export. The files keep their positions relative to each other, so
/// that a path such as `../check.cpp` still works.
pub fn copy(
    export: &mut ExportContents,
    session: &Session,
    problems: &[Problem],
    destination: &Path,
) -> Result<CopiedProblems> {
    // A zipped package is exported as its zip file, and not as the unpacked copy.
    let unpacked = session.engine.scratch();
    let files = files_of(problems, &[unpacked, &real_path(destination)])?;
    let mut addresses: Vec<PathBuf> = problems
        .iter()
        .map(|problem| absolute(&problem.user_path))
        .collect();
    addresses.dedup();
    let holds_all = |top: &&Path| {
        files
            .keys()
            .chain(&addresses)
            .all(|path| path.starts_with(top) && path != top)
    };
    let top = addresses[0]
        .ancestors()
        .find(holds_all)
        .unwrap_or(Path::new("/"));
    let place =
        |path: &Path| Path::new(FOLDER).join(absolute(path).strip_prefix(top).unwrap_or(path));
    let mut manifests = BTreeMap::new();
    for (problem, number) in problems.iter().zip(1..) {
        let folder = Path::new(OPEN_FOLDER).join(u32::to_string(&number));
        let manifest = copy_language_files(export, problem, &place(&problem.root), &folder)?;
        manifests.extend(manifest.map(|blob| (absolute(blob.path()), blob)));
    }
    for (path, source) in &files {
        let blob = manifests.remove(path).unwrap_or_else(|| Blob::at(source));
        export.add(&place(path), &blob)?;
    }
    let moved = |folder: &Path| {
        let mut overrides = session.settings.overrides.clone();
        (overrides.generators, overrides.validator) = (Vec::new(), None);
        let paths = [
            &mut overrides.reference,
            &mut overrides.checker,
            &mut overrides.interactor,
        ];
        for path in paths.into_iter().flatten() {
            if JuryProgram::builtin_named(path).is_none() {
                *path = folder.join(place(path));
            }
        }
        overrides
    };
    let addresses: Vec<PathBuf> = addresses.iter().map(|address| place(address)).collect();
    let copies = export.read_back(session, &addresses, &moved(export.folder()))?;
    for (at, problem) in problems.iter().enumerate() {
        let is_outside = |blob: &&Blob| {
            blob.exists()
                && ![export.folder(), unpacked]
                    .iter()
                    .any(|own| blob.path().starts_with(own))
        };
        // A zip file is copied whole, so the copy may hold more problems than were asked for.
        let digest = marking_digest(problem);
        let copy = copies
            .iter()
            .skip(at)
            .find(|copy| marking_digest(copy) == digest);
        let why = match copy.map(|copy| copy.spec.blobs().find(is_outside)) {
            Some(None) => continue,
            Some(Some(blob)) => format!(
                "it names {} by an absolute path; write a relative one",
                blob.display_path()
            ),
            None => "a copy of it is read differently; give it a problem.toml".into(),
        };
        return Err(Error::Usage(format!(
            "cannot copy {}: {why}",
            problem.spec.name
        )));
    }
    Ok(CopiedProblems {
        addresses,
        overrides: moved(Path::new("")),
    })
}

/// Copies one problem into a temporary folder. Also returns the path of the problem in that folder.
/// Nothing under `destination` is copied.
pub fn copy_of_problem(
    session: &Session,
    problem: &Problem,
    destination: &Path,
) -> Result<(ExportContents, PathBuf)> {
    require_answers(problem, |_| true)?;
    let mut contents = ExportContents::new(session)?;
    let mut copied = copy(
        &mut contents,
        session,
        std::slice::from_ref(problem),
        destination,
    )?;
    Ok((contents, copied.addresses.remove(0)))
}
