//! Defines a source that is being prepared for a build.

/// Where a source comes from, and whether the build needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceRole {
    /// The source belongs to the submitted program.
    Own,
    /// The problem provides the source.
    Provided,
    /// The source is compiled only if the program does not build without it.
    Optional,
    /// A header or module for which no use was found. It is still copied, because the program may
    /// use it.
    Unused,
}

pub struct BuildSourceFile {
    pub name: String,
    pub text: String,
    pub role: SourceRole,
}
