//! A class as it was read: who is in it, and what each handed in.

use super::handin::{Handin, Notice};
use super::late::Lateness;
use super::platform::PlatformId;
use super::roster::Row;
use super::sheet::Sheet;
use crate::model::printable;
use std::collections::BTreeMap;

#[derive(Debug)]
pub struct Class {
    /// In natural order.
    pub students: Vec<Student>,
    /// About the download and the roster. Those about one student's files come from matching them.
    pub notices: Vec<Notice>,
    /// The roster as it was saved.
    pub sheet: Option<Sheet>,
}

#[derive(Debug, Default)]
pub struct Student {
    /// Printable, in NFC, and unique even where letter case is ignored.
    pub label: String,
    pub id: Option<String>,
    pub handin: Handin,
    pub row: Option<Row>,
    /// Why this work may be somebody else's, or somebody else's too.
    pub doubt: Option<String>,
    /// The lines of the roster whose work this may be.
    pub may_be: Vec<usize>,
    /// Who they are on the platform.
    pub account: Option<PlatformId>,
    pub is_in_team: bool,
    /// The teacher has said whose work this is.
    pub is_given_away: bool,
    /// By the index of the problem.
    pub adjustments: BTreeMap<usize, Adjustment>,
}

/// What the teacher decided for one student and problem.
#[derive(Debug, Default, PartialEq)]
pub struct Adjustment {
    pub score: Option<f64>,
    pub changes: Vec<f64>,
    pub comments: Vec<String>,
    /// The file or folder to grade, by its path in the download.
    pub file: Option<String>,
    pub days_late: Option<u32>,
}

impl Student {
    pub(super) fn of_row(row: &Row) -> Self {
        Self {
            label: printable(row.label()),
            id: row.ids.first().map(printable),
            row: Some(row.clone()),
            account: row.platform_id.clone(),
            ..Self::default()
        }
    }

    /// Of work whose files the download marks as late, or does not.
    pub fn lateness(&self, problem: usize, is_marked_late: bool) -> Lateness {
        match self.adjustments.get(&problem).and_then(|a| a.days_late) {
            Some(0) => Lateness::OnTime,
            Some(days) => Lateness::Days(days),
            None => self.lateness_on_platform(is_marked_late),
        }
    }

    pub fn lateness_on_platform(&self, is_marked_late: bool) -> Lateness {
        match self
            .row
            .as_ref()
            .map(|row| row.lateness)
            .unwrap_or_default()
        {
            Lateness::OnTime if is_marked_late => Lateness::Late,
            lateness => lateness,
        }
    }
}
