//! What the marking pages show of the whole class: the students by mistake, and the "Needs you" list.

use crate::files::Digest;
use crate::model::AttentionItem;
use crate::server_data::AccountId;
use std::time::Instant;

pub struct StudentsWithMistake {
    pub problem: String,
    pub summary: String,
    pub students: Vec<AccountId>,
}

pub struct NeedsYouEntry {
    pub item: AttentionItem,
    pub account: Option<AccountId>,
    /// Identifies the item when staff dismiss it.
    pub digest: Digest,
}

#[derive(Default)]
pub struct MarkingFindings {
    pub groups: Vec<StudentsWithMistake>,
    pub(super) items: Vec<NeedsYouEntry>,
    /// The `results_revision` that these come from, and the earliest time to replace them.
    pub(super) computed: Option<(u64, Instant)>,
}
