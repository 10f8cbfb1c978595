//! The formats that a problem comes in, each known by its manifest.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackageFormat {
    Native,
    Kattis,
    Polygon,
}

impl PackageFormat {
    /// In order of preference, where a folder has several manifests.
    pub const ALL: [Self; 3] = [Self::Native, Self::Kattis, Self::Polygon];

    pub fn manifest(self) -> &'static str {
        match self {
            Self::Native => "problem.toml",
            Self::Kattis => "problem.yaml",
            Self::Polygon => "problem.xml",
        }
    }

    pub fn of(folder: &Path) -> Option<Self> {
        let is_there = |format: &Self| folder.join(format.manifest()).symlink_metadata().is_ok();
        Self::ALL.into_iter().find(is_there)
    }
}

pub fn is_problem(folder: &Path) -> bool {
    PackageFormat::of(folder).is_some()
}
