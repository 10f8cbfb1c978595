//! Computes the [`MarkingFindings`] as `grade` would, and from them the order in which students are marked.

use super::findings::{MarkingFindings, NeedsYouEntry, StudentsWithMistake};
use super::student::StudentMarks;
use crate::files::Digest;
use crate::mutex::lock;
use crate::server::class_report::graded;
use crate::server::error::Result;
use crate::server::state::{ServedProblem, Server, ServerState};
use crate::server_data::Account;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// If computing the findings takes 2 s, they are not computed again for this many times 2 s. So a large
/// class that is still submitting does not keep the server busy with them.
const PAUSE_FACTOR: u32 = 10;
/// Findings that took less than this are computed again at once.
const QUICK: Duration = Duration::from_secs(1);

impl MarkingFindings {
    /// Returns the findings. They are computed again if results have changed and nothing waits to be
    /// judged. The server's state must not be locked.
    pub fn of(server: &Server) -> Result<Arc<Self>> {
        let mut cached = lock(&server.findings);
        let state = server.lock();
        let (revision, is_busy) = (
            state.results_revision,
            state.waiting.new_submissions().next().is_some(),
        );
        let old = cached.clone().unwrap_or_default();
        let is_kept = old
            .computed
            .is_some_and(|(known, pause_end)| known == revision || Instant::now() < pause_end);
        let is_student = |account: &Account| !account.is_staff() && !account.is_disabled;
        if is_busy || is_kept || !state.database.accounts()?.iter().any(is_student) {
            return Ok(old);
        }
        drop(state);
        let begun = Instant::now();
        let (class, report) = graded(server, None, None, false)?;
        let submissions = class.server.iter().flat_map(|server| &server.submissions);
        let accounts = HashMap::<_, _>::from_iter(
            submissions.map(|((label, _), submission)| (label, submission.account)),
        );
        let groups = report
            .review()
            .mistakes
            .iter()
            .map(|group| StudentsWithMistake {
                problem: group.problem.clone(),
                summary: group.summary.clone(),
                students: group
                    .students
                    .iter()
                    .filter_map(|label| accounts.get(label).copied())
                    .collect(),
            });
        let items = report.review().needs_you.iter().map(|item| NeedsYouEntry {
            account: item
                .submission
                .as_ref()
                .and_then(|label| accounts.get(label).copied()),
            digest: Digest::of(&item.to_string()),
            item: item.clone(),
        });
        let pause = Some(begun.elapsed())
            .filter(|&time| time > QUICK)
            .unwrap_or_default()
            * PAUSE_FACTOR;
        Ok(cached
            .insert(Arc::new(Self {
                groups: groups.collect(),
                items: items.collect(),
                computed: Some((revision, Instant::now() + pause)),
            }))
            .clone())
    }

    /// Returns the items that concern a problem and have not been dismissed.
    pub fn open_items(
        &self,
        state: &ServerState,
        problem: &ServedProblem,
    ) -> Result<Vec<&NeedsYouEntry>> {
        let dismissed = state.database.dismissed()?;
        let is_open = |it: &&NeedsYouEntry| {
            it.item
                .problem
                .as_ref()
                .is_none_or(|name| name == problem.loaded.name())
                && !dismissed.contains(&it.digest)
        };
        Ok(self.items.iter().filter(is_open).collect())
    }

    /// Returns every student who has submitted, each with the index of their group. The largest group
    /// comes first, and those without a mistake come last.
    pub fn marking_order(
        &self,
        state: &ServerState,
        problem: &ServedProblem,
    ) -> Result<Vec<(Option<usize>, StudentMarks)>> {
        let own = self
            .groups
            .iter()
            .enumerate()
            .filter(|(_, group)| group.problem == problem.loaded.name());
        let groups = HashMap::<_, _>::from_iter(
            own.flat_map(|(index, group)| group.students.iter().map(move |&id| (id, index))),
        );
        let (marks, mut order) = (problem.marks(state)?, Vec::new());
        for account in state.database.accounts()? {
            let group = groups.get(&account.id).copied();
            order.extend(
                StudentMarks::read(state, problem, &marks, account)?
                    .map(|student| (group, student)),
            );
        }
        let position = |group: &Option<usize>| group.unwrap_or(usize::MAX);
        order.sort_by(|a, b| {
            position(&a.0)
                .cmp(&position(&b.0))
                .then_with(|| alphanumeric_sort::compare_str(&a.1.shown_name, &b.1.shown_name))
        });
        Ok(order)
    }
}
