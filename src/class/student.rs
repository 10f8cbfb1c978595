//! A class as it was read: who is in it, and what each handed in.

use super::handin::{Handin, Notice};
use super::late::Lateness;
use super::roster::Row;
use crate::model::printable;

#[derive(Debug)]
pub struct Class {
    /// In natural order.
    pub students: Vec<Student>,
    /// About the download and the roster. Those about one student's files come from matching them.
    pub notices: Vec<Notice>,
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
}

impl Student {
    pub(super) fn of_row(row: &Row) -> Self {
        Self {
            label: printable(row.label()),
            id: row.ids.first().map(printable),
            row: Some(row.clone()),
            ..Self::default()
        }
    }

    /// Of work whose files the download marks as late, or does not.
    pub fn lateness(&self, is_marked_late: bool) -> Lateness {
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
