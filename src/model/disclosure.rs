//! Decides what students may see of a case. Feedback pages, Gradescope reports and handouts all use
//! these rules.

use serde::{Deserialize, Serialize};

/// When students may see a case, using Gradescope's names. The variants are ordered from the least
/// restrictive to the most restrictive.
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

/// Who reads a report or receives an export.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// A teacher, a problem setter, or whoever ran the command on their own program.
    Staff,
    /// A student, before the marks are published.
    Student,
    /// A student, once the due date has passed and the marks are published.
    StudentAfterPublishing,
}

/// The two settings of a case that say what students may see of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseDisclosure {
    pub hidden: bool,
    pub visibility: Visibility,
}

impl CaseDisclosure {
    /// Whether `audience` may see the case's data, and messages that could quote it. The name,
    /// verdict, points, time and memory of a case are never secret.
    pub fn is_open_to(self, audience: Audience) -> bool {
        match audience {
            Audience::Staff => true,
            Audience::Student => !self.hidden && self.visibility.is_visible(),
            Audience::StudentAfterPublishing => {
                !self.hidden && self.visibility != Visibility::Hidden
            }
        }
    }
}
