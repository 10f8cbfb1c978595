//! The output formats, and the levels of detail for the terminal table.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportFormat {
    Table,
    Json,
    Junit,
    Csv,
    Markdown,
    Html,
    Gradescope,
    Canvas,
    Moodle,
}

impl ReportFormat {
    pub const ALL: [Self; 9] = [
        Self::Table,
        Self::Json,
        Self::Junit,
        Self::Csv,
        Self::Markdown,
        Self::Html,
        Self::Gradescope,
        Self::Canvas,
        Self::Moodle,
    ];

    /// Whether the format is a filled-in roster, which only `grade` can write.
    pub fn is_upload(self) -> bool {
        matches!(self, Self::Canvas | Self::Moodle)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Json => "json",
            Self::Junit => "junit",
            Self::Csv => "csv",
            Self::Markdown => "markdown",
            Self::Html => "html",
            Self::Gradescope => "gradescope",
            Self::Canvas => "canvas",
            Self::Moodle => "moodle",
        }
    }

    /// Returns the format for a file extension, which is given without its dot and in any letter
    /// case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "json" => Some(Self::Json),
            "xml" => Some(Self::Junit),
            "csv" => Some(Self::Csv),
            "md" | "markdown" => Some(Self::Markdown),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }
}

/// How much detail the terminal table shows. The other formats do not depend on this setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verbosity {
    /// Only the summary line is shown.
    Quiet,
    Normal,
    /// No rows are collapsed, and every failure is explained.
    Verbose,
}
