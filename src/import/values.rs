//! Checks the values that several formats and the command line share: points, file names and the
//! paths of programs.

use super::walk::{self, has_extension};
use crate::language::is_header;
use crate::model::join_list;
use crate::problem::{Generator, JuryProgram, ProgramPath};
use crate::reference::Builtin;
use std::path::{Path, PathBuf};

/// Returns whether `word` is in a list of words that are separated by white space.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

/// Returns whether a number is a valid amount of points.
pub fn is_points(points: &f64) -> bool {
    (0.0..=1e9).contains(points)
}

pub fn check_points(points: &f64) -> Result<f64, String> {
    let valid = Some(*points).filter(is_points);
    valid.ok_or("points lie between 0 and 1e9".into())
}

/// Checks the name of a file that a program reads or writes in its work directory.
pub fn check_file_name(name: &str) -> Result<String, String> {
    if name.contains(['/', '\0']) || ["", ".", ".."].contains(&name) {
        let what = format!("`{name}` must be a plain file name, such as input.txt");
        return Err(what);
    }
    Ok(name.to_owned())
}

/// Checks the value of `call`. The name becomes part of a driver's source.
pub fn check_function_name(name: &str) -> Result<String, String> {
    let is_allowed = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    if !name.chars().all(is_allowed) || name.chars().next().is_none_or(char::is_numeric) {
        return Err(
            "write only the name of the function or method, such as solution or twoSum".into(),
        );
    }
    match name {
        "main" => Err("`main` starts a program, which needs no `call`".into()),
        _ => Ok(name.to_owned()),
    }
}

/// Returns a jury program that may use the headers, or the Python modules, in its own folder.
pub fn with_neighbours(path: PathBuf) -> ProgramPath {
    let mut neighbours = walk::entries(walk::folder_of(&path));
    neighbours.retain(|file| match has_extension(&path, "py") {
        _ if path.is_dir() || !file.is_file() => false,
        true => has_extension(file, "py"),
        false => is_header(file),
    });
    let mut program = ProgramPath::at(path);
    program.support_files = neighbours;
    program
}

/// Returns the program at the path `name`, relative to `folder`. It must exist.
pub fn program(folder: &Path, name: &Path) -> Result<ProgramPath, String> {
    let path = folder.join(name);
    match path.exists() {
        true => Ok(with_neighbours(path)),
        false => Err(format!("there is no file {}", path.display())),
    }
}

/// Like [`program`], but `name` may also be the name of a built-in problem.
pub fn jury_program(folder: &Path, name: &Path) -> Result<JuryProgram, String> {
    if let Some(builtin) = JuryProgram::builtin_named(name) {
        return Ok(builtin);
    }
    let program = program(folder, name).map_err(|missing| {
        let builtins = join_list(Builtin::ALL.map(Builtin::name));
        format!("{missing}, and the built-in problems are {builtins}")
    });
    program.map(JuryProgram::Program)
}

/// Reads a generator with its arguments, such as `gen.py tree`. The words are split as in a shell,
/// unless the whole line is the path of a file.
pub fn generator(folder: &Path, line: &Path) -> Result<Generator, String> {
    let name = line.to_string_lossy().into_owned();
    let (program, args) = if !name.is_empty() && folder.join(line).exists() {
        (line.to_owned(), Vec::new())
    } else {
        let words = shlex::split(&name).ok_or("a quote in the generator's line is not closed")?;
        let (program, args) = words.split_first().ok_or("name the generator's program")?;
        (program.into(), args.to_vec())
    };
    let program = jury_program(folder, &program)?;
    Ok(Generator {
        name,
        program,
        args,
    })
}
