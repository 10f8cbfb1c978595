//! Remembers which submission each marker has open, so that two markers are not sent to the same one.

use crate::server_data::{Account, AccountId, ProblemId, Time};
use std::collections::HashMap;
use std::time::Duration;

/// An open page reports itself every 15 seconds. A marker counts as gone after this long without a report.
const ABSENCE: Duration = Duration::from_secs(40);

struct MarkerVisit {
    marker_name: String,
    work: (ProblemId, AccountId),
    time: Time,
}

/// The key is the marker's account and a name for the browser's tab, since markers may share an account.
#[derive(Default)]
pub struct MarkerPresence(HashMap<(AccountId, String), MarkerVisit>);

impl MarkerPresence {
    /// Records that a tab now shows `work`, or no submission. Returns whether that is a change.
    pub fn visit(
        &mut self,
        marker: &Account,
        tab: &str,
        work: Option<(ProblemId, AccountId)>,
        time: Time,
    ) -> bool {
        let key = (marker.id, tab.to_owned());
        let old = self.0.remove(&key).map(|visit| visit.work);
        // A form that was sent without the script has reserved the submission under an empty name.
        self.0.retain(|(account, tab), visit| {
            time.since(visit.time) < ABSENCE && !(*account == marker.id && tab.is_empty())
        });
        self.0.extend(work.map(|work| {
            (
                key,
                MarkerVisit {
                    marker_name: marker.name.clone(),
                    work,
                    time,
                },
            )
        }));
        old != work
    }

    /// Returns the account and the name of each marker who has this submission open.
    pub fn on(
        &self,
        work: (ProblemId, AccountId),
        now: Time,
    ) -> impl Iterator<Item = (AccountId, &str)> {
        let here = self
            .0
            .iter()
            .filter(move |(_, visit)| visit.work == work && now.since(visit.time) < ABSENCE);
        here.map(|((marker, _), visit)| (*marker, &*visit.marker_name))
    }
}
