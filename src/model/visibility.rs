//! When Gradescope shows a case to its student.

use serde::{Deserialize, Serialize};

/// A later one keeps the case back for longer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    #[default]
    Visible,
    AfterDueDate,
    AfterPublished,
    Hidden,
}

impl Visibility {
    pub fn is_visible(&self) -> bool {
        *self == Self::Visible
    }
}
