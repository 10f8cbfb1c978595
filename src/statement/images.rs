//! Finds the images that a statement names. Only images in the problem's own folder may be shown.

use crate::files::{normalized, real_path};
use crate::problem::{Problem, SecretFiles};
use percent_encoding::percent_decode_str;
use std::io;
use std::path::{Path, PathBuf};

/// An image that a statement names, and that is missing or must not be shown.
pub struct RefusedImage {
    pub address: String,
    pub is_link: bool,
}

/// Returns the media type of an image file, or `None` for any other file.
pub fn image_type(path: &Path) -> Option<&'static str> {
    Some(match path.extension()?.to_ascii_lowercase().to_str()? {
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "svg" => "image/svg+xml",
        _ => return None,
    })
}

pub struct ImageFinder {
    root: PathBuf,
    /// The statement's folder, to which the addresses of images are relative.
    folder: PathBuf,
    secrets: SecretFiles,
}

impl ImageFinder {
    /// Fails if the statement at `path` is itself a secret file.
    pub fn for_statement(problem: &Problem, path: &Path) -> io::Result<Self> {
        let secrets = SecretFiles::of(problem);
        if secrets.is_case_or_program(path) {
            return Err(io::Error::other("it is a file of a case"));
        }
        Ok(Self {
            root: problem.root.canonicalize()?,
            folder: real_path(&path.with_file_name(".")),
            secrets,
        })
    }

    /// Returns the file at `address` if it is an image for a browser.
    pub fn find(&self, address: &str) -> Result<PathBuf, RefusedImage> {
        self.find_where(address, |file| image_type(file).is_some())
    }

    /// Returns the file at `address` if it may be shown, and if `is_image` accepts it.
    pub fn find_where(
        &self,
        address: &str,
        is_image: impl Fn(&Path) -> bool,
    ) -> Result<PathBuf, RefusedImage> {
        let named = normalized(
            &self
                .folder
                .join(&*percent_decode_str(address).decode_utf8_lossy()),
        );
        let is_shown = |file: &PathBuf| {
            file.starts_with(&self.root)
                && file.is_file()
                && is_image(file)
                && !self.secrets.is_case_or_program(file)
        };
        named
            .canonicalize()
            .ok()
            .filter(is_shown)
            .ok_or_else(|| RefusedImage {
                address: address.to_owned(),
                is_link: named.canonicalize().is_ok_and(|real| real != named),
            })
    }
}
