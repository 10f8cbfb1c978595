//! The formats that a problem comes in, each known by its manifest.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackageFormat {
    Native,
    Kattis,
    Polygon,
    Cms,
}

impl PackageFormat {
    /// In order of preference, where a folder has several manifests.
    pub const ALL: [Self; 4] = [Self::Native, Self::Kattis, Self::Polygon, Self::Cms];

    pub fn manifest(self) -> &'static str {
        match self {
            Self::Native => "problem.toml",
            Self::Kattis => "problem.yaml",
            Self::Polygon => "problem.xml",
            Self::Cms => "task.yaml",
        }
    }

    pub fn is_in(self, folder: &Path) -> bool {
        let has = |name| folder.join(name).symlink_metadata().is_ok();
        // Other tools have a task.yaml too.
        has(self.manifest()) && (self != Self::Cms || has("input/input0.txt") || has("gen/GEN"))
    }

    pub fn is_manifest(file: &Path) -> bool {
        (Self::ALL.iter()).any(|format| file.ends_with(format.manifest()))
    }

    pub fn of(folder: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.is_in(folder))
    }
}

pub fn is_problem(folder: &Path) -> bool {
    PackageFormat::of(folder).is_some()
}
