//! Recognises the files that operating systems, editors and compilers leave beside people's
//! sources.

use std::ffi::OsStr;
use std::path::Path;

/// The folders of version control, package managers and IDEs. No program needs a file from them.
const TOOL_FOLDERS: &str = "__macosx __pycache__ node_modules venv site-packages cmakefiles \
    deriveddata .git .hg .svn .venv .vs .idea .gradle .cache .ipynb_checkpoints";
/// The folders in which an IDE keeps files that its build may need.
const PROJECT_FOLDERS: &str = "nbproject";
/// The usual names of directories for build output. `bin` is not listed, because Rust projects keep
/// sources in `bin`, and Eclipse puts only `.class` files in it.
const BUILD_FOLDERS: &str = "build target out obj debug release x64 x86";
const FOLDER_EXTENSIONS: &str = "xcodeproj xcworkspace dsym egg-info";

/// The names of files to ignore. `module-info.java` is listed because Eclipse adds it to every
/// project, and it breaks a build outside that project.
const FILES: &str = "thumbs.db desktop.ini a.out module-info.java tempcoderunnerfile";
const BUILD_PRODUCT_EXTENSIONS: &str =
    "o obj a lib so dll dylib exe class pyc pyo gch pch pdb ilk idb rlib";
const FILE_EXTENSIONS: &str = "iml sln suo vcxproj filters user cbp layout depend dev swp bak";

/// Returns whether this is a usual name for build output. A person might also choose such a name.
pub fn is_build_folder(name: &OsStr) -> bool {
    is_listed(BUILD_FOLDERS, name)
}

/// Returns whether this is a file that nobody puts into a data directory on purpose.
pub fn is_system_file(name: &OsStr) -> bool {
    let known = ".ds_store .git .gitkeep __macosx __pycache__ thumbs.db desktop.ini";
    is_listed(known, name) || name.as_encoded_bytes().starts_with(b"._")
}

/// Returns whether `name` is a word of `list`, ignoring ASCII case.
fn is_listed(list: &str, name: impl AsRef<OsStr>) -> bool {
    (list.split(' ')).any(|known| name.as_ref().eq_ignore_ascii_case(known))
}

fn is_tool_folder(name: &OsStr) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    is_listed(TOOL_FOLDERS, name)
        || is_listed(FOLDER_EXTENSIONS, extension)
        || name.as_encoded_bytes().starts_with(b"cmake-build-")
}

/// Returns whether a file or directory with this name stays ignored even if a program refers to it.
/// That holds for the products of an earlier build, and for the private files of tools.
pub fn is_never_used(name: &OsStr, is_folder: bool) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    match is_folder {
        true => is_tool_folder(name),
        false => {
            is_system_file(name)
                || is_listed(BUILD_PRODUCT_EXTENSIONS, extension)
                || is_listed("a.out module-info.java cmakecache.txt", name)
        }
    }
}

/// Returns whether a file or directory with this name is hidden, or was made by a tool.
pub fn is_ignored(name: &OsStr, is_folder: bool) -> bool {
    let name = name.to_string_lossy().to_ascii_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    if name.starts_with('.') {
        // A `..` component lets an archive's path escape from its directory, so it must not be
        // silently skipped as a hidden directory.
        name != "." && name != ".."
    } else if is_folder {
        is_tool_folder(name.as_ref())
            || is_listed(PROJECT_FOLDERS, &name)
            || is_build_folder(name.as_ref())
    } else {
        is_listed(FILES, &name)
            || is_listed(FILES, stem)
            || is_listed(FILE_EXTENSIONS, extension)
            || is_listed(BUILD_PRODUCT_EXTENSIONS, extension)
            || name.ends_with('~')
            || name.starts_with("~$")
    }
}

/// The file by which the data directory of `minejudge serve` is recognised.
pub const SERVER_DATABASE: &str = "minejudge.db";

pub fn is_server_data(folder: &std::path::Path) -> bool {
    folder.join(SERVER_DATABASE).is_file()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_files_are_ignored_and_sources_are_not() {
        for (names, is_folder, expected) in [
            (
                "__MACOSX .git .idea Debug cmake-build-debug a.dSYM",
                true,
                true,
            ),
            ("src bin kim builder a.out ..", true, false),
            (
                ".DS_Store ._a.cpp Main.class A.EXE a.out a.cpp~",
                false,
                true,
            ),
            ("tempCodeRunnerFile.py module-info.java", false, true),
            (
                "a.cpp 1.out build __main__.py a.h debug.py a.zip",
                false,
                false,
            ),
        ] {
            for name in names.split(' ') {
                assert_eq!(is_ignored(name.as_ref(), is_folder), expected, "{name}");
            }
        }
    }
}
