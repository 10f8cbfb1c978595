//! Recognises what operating systems, editors and compilers leave beside people's sources.

use std::ffi::OsStr;

const FOLDERS: &str =
    "__macosx __pycache__ node_modules venv site-packages cmakefiles nbproject deriveddata";
/// `bin` is not among them: Rust keeps sources there, and Eclipse only `.class` files.
const BUILD_FOLDERS: &str = "build target out obj debug release x64 x86";
const FOLDER_EXTENSIONS: &str = "xcodeproj xcworkspace dsym egg-info";

/// Eclipse adds `module-info.java` to every project, and it breaks a build outside that project.
const FILES: &str = "thumbs.db desktop.ini a.out module-info.java tempcoderunnerfile";
const FILE_EXTENSIONS: &str = "o obj a lib so dll dylib exe class pyc pyo gch pch pdb ilk idb rlib \
    iml sln suo vcxproj filters user cbp layout depend dev swp bak";

/// Clutter by a name that a person might also choose.
pub fn is_build_folder(name: &OsStr) -> bool {
    BUILD_FOLDERS
        .split(' ')
        .any(|known| name.eq_ignore_ascii_case(known))
}

/// What nobody put into a folder of data on purpose.
pub fn is_system_file(name: &OsStr) -> bool {
    let known = ".ds_store .git .gitkeep __macosx __pycache__ thumbs.db desktop.ini";
    let is_known = known
        .split(' ')
        .any(|known| name.eq_ignore_ascii_case(known));
    is_known || name.as_encoded_bytes().starts_with(b"._")
}

pub fn is_clutter(name: &OsStr, is_folder: bool) -> bool {
    let name = name.to_string_lossy().to_ascii_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let among = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    if name.starts_with('.') {
        // `..` in an archive is a way out of it, and must not pass as a hidden folder.
        name != "." && name != ".."
    } else if is_folder {
        among(FOLDERS, &name)
            || is_build_folder(name.as_ref())
            || among(FOLDER_EXTENSIONS, extension)
            || name.starts_with("cmake-build-")
    } else {
        among(FILES, &name)
            || among(FILES, stem)
            || among(FILE_EXTENSIONS, extension)
            || name.ends_with('~')
            || name.starts_with("~$")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leftovers_are_clutter_and_sources_are_not() {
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
                assert_eq!(is_clutter(name.as_ref(), is_folder), expected, "{name}");
            }
        }
    }
}
