//! A class as it was read: who is in it, and what each handed in.

use super::handin::{Handin, Notice};

#[derive(Debug)]
pub struct Class {
    /// In natural order.
    pub students: Vec<Student>,
    /// About the download and the roster. Those about one student's files come from matching them.
    pub notices: Vec<Notice>,
}

#[derive(Debug)]
pub struct Student {
    /// Printable, in NFC, and unique even where letter case is ignored.
    pub label: String,
    pub id: Option<String>,
    pub handin: Handin,
}
