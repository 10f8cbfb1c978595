//! Copies the minejudge binary into an export, together with the dynamic loader and the shared
//! libraries that it uses on this machine. The binary then runs in any container image, even one
//! with an older C library.

use super::stage::ExportContents;
use crate::files::Blob;
use crate::sandbox::{LAUNCHER, own_binary};
use crate::session::{Error, Result};
use std::path::{Path, PathBuf};

/// Returns the paths of the loaded shared libraries, as the loader names them. A static binary has
/// none.
#[cfg(target_os = "linux")]
fn loaded_libraries() -> Vec<PathBuf> {
    use std::ffi::{CStr, OsStr, c_void};
    use std::os::unix::ffi::OsStrExt;
    unsafe extern "C" fn note(object: *mut libc::dl_phdr_info, _: usize, all: *mut c_void) -> i32 {
        // SAFETY: the loader passes a `dl_phdr_info` that is valid during this call, and the
        // pointer to the list that `loaded_libraries` gave it.
        unsafe {
            if let Some(name) = (*object).dlpi_name.as_ref() {
                let name = OsStr::from_bytes(CStr::from_ptr(name).to_bytes());
                (*all.cast::<Vec<PathBuf>>()).push(name.into());
            }
        }
        0
    }
    let mut all = Vec::<PathBuf>::new();
    // SAFETY: the list outlives the call, and nothing else uses it meanwhile.
    unsafe { libc::dl_iterate_phdr(Some(note), (&raw mut all).cast()) };
    // The first entry is the binary itself, and the kernel's vDSO has no absolute path.
    all.into_iter()
        .skip(1)
        .filter(|path| path.is_absolute())
        .collect()
}

#[cfg(not(target_os = "linux"))]
fn loaded_libraries() -> Vec<PathBuf> {
    Vec::new()
}

pub fn require_gradescope_platform() -> Result<()> {
    let why = if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        "Gradescope runs Linux on x86-64, and this minejudge does not; export on such a machine, or in such a container"
    } else if std::env::var_os(LAUNCHER).is_some() {
        "this minejudge is itself part of an export; use an installed one"
    } else {
        return Ok(());
    };
    Err(Error::Usage(format!(
        "the zip holds a copy of this binary, but {why}"
    )))
}

pub fn add(export: &mut ExportContents) -> Result<()> {
    export.add("lib/minejudge".as_ref(), &Blob::at(own_binary()))?;
    let mut loader = String::new();
    for library in loaded_libraries() {
        let name = library.file_name().unwrap_or_default().to_string_lossy();
        export.add(&Path::new("lib").join(&*name), &Blob::at(&library))?;
        if name.starts_with("ld-") {
            loader = format!(r#""$here/lib/{name}" --library-path "$here/lib" "#);
        }
    }
    let launcher = include_str!("scripts/minejudge.sh").replace("@LOADER@", &loader);
    export.add_script("minejudge", &launcher.replace("@LAUNCHER@", LAUNCHER))
}
