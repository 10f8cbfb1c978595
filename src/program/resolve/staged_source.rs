//! Defines a source that is being prepared for a build.

/// Where a source comes from, and whether the build needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceRole {
    /// It is part of the author's program.
    Own,
    /// The problem provides it.
    Provided,
    /// It is compiled only if the program does not build without it.
    Optional,
    /// It is a header or module that is not known to be used, but may be.
    Unused,
}

pub struct StagedSource {
    pub name: String,
    pub text: String,
    pub role: SourceRole,
}
