//! The package formats that a problem can have. Each is recognized by its manifest file.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackageFormat {
    Native,
    Kattis,
    Polygon,
    Cms,
}

impl PackageFormat {
    /// The formats in order of preference, for a folder that has several manifests.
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
        // Other tools also use a file called `task.yaml`, so a CMS task must also have an input or
        // `gen/GEN`.
        has(self.manifest()) && (self != Self::Cms || has("input/input0.txt") || has("gen/GEN"))
    }

    pub fn is_manifest(file: &Path) -> bool {
        (Self::ALL.iter()).any(|format| file.ends_with(format.manifest()))
    }

    pub fn of(folder: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.is_in(folder))
    }
}

/// Returns whether the folder has a manifest in any of the formats.
pub fn is_problem(folder: &Path) -> bool {
    PackageFormat::of(folder).is_some()
}
