//! The line of submissions that wait to be judged. Accounts take turns, and each has at most one new
//! submission being judged.

use crate::engine::Priority;
use crate::server_data::{AccountId, SubmissionId};
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::time::{Duration, Instant};

const FIRST_RETRY: Duration = Duration::from_secs(2);
const MAX_RETRY: Duration = Duration::from_secs(300);

#[derive(Default)]
pub struct SubmissionQueue {
    /// Each account's new submissions. The first may be one that is being judged.
    by_account: HashMap<AccountId, VecDeque<SubmissionId>>,
    /// The accounts that wait for a turn. An account is not here while its submission is being judged.
    turns: VecDeque<AccountId>,
    /// Rejudges and retries, which have low priority.
    background: BTreeSet<SubmissionId>,
    /// For each submission that could not be judged: when it is tried next, and the last delay.
    retries: HashMap<SubmissionId, (Option<Instant>, Duration)>,
}

impl SubmissionQueue {
    pub fn add(&mut self, id: SubmissionId, account: AccountId) {
        let own = self.by_account.entry(account).or_default();
        if own.is_empty() {
            self.turns.push_back(account);
        }
        if !own.contains(&id) {
            own.push_back(id);
        }
    }

    pub fn add_background(&mut self, ids: impl IntoIterator<Item = SubmissionId>) {
        self.background.extend(ids);
    }

    /// Returns the next submission of this priority. A new submission comes with its account, which
    /// must be passed to `end_turn` afterwards.
    pub fn take(&mut self, priority: Priority) -> Option<(SubmissionId, Option<AccountId>)> {
        match priority {
            Priority::Normal => self
                .turns
                .pop_front()
                .map(|account| (self.by_account[&account][0], Some(account))),
            Priority::Low => Some((self.background.pop_first()?, None)),
        }
    }

    pub fn end_turn(&mut self, account: AccountId) {
        let own = self.by_account.entry(account).or_default();
        own.pop_front();
        if own.is_empty() {
            self.by_account.remove(&account);
        } else {
            self.turns.push_back(account);
        }
    }

    /// Plans another try. The delay doubles each time, until `forget_retries` is called.
    pub fn retry_later(&mut self, id: SubmissionId) {
        let delay = self
            .retries
            .get(&id)
            .map_or(FIRST_RETRY, |(_, last)| MAX_RETRY.min(*last * 2));
        self.retries
            .insert(id, (Some(Instant::now() + delay), delay));
    }

    pub fn forget_retries(&mut self, id: SubmissionId) {
        self.retries.remove(&id);
    }

    /// Puts the retries whose time has come into the line, and returns whether there were any.
    pub fn start_retries(&mut self, now: Instant) -> bool {
        let due = self
            .retries
            .iter_mut()
            .filter_map(|(id, (time, _))| time.take_if(|time| *time <= now).map(|_| *id));
        let due = Vec::from_iter(due);
        self.background.extend(&due);
        !due.is_empty()
    }

    pub fn count_of(&self, account: AccountId) -> usize {
        self.by_account.get(&account).map_or(0, VecDeque::len)
    }

    /// Returns the new submissions that have no result yet, including those being judged.
    pub fn new_submissions(&self) -> impl Iterator<Item = SubmissionId> {
        self.by_account.values().flatten().copied()
    }

    pub fn background_count(&self) -> usize {
        self.background.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accounts_take_turns_and_each_has_one_submission_judged_at_a_time() {
        let mut line = SubmissionQueue::default();
        for (id, account) in [(1, 1), (2, 1), (2, 1), (3, 1), (4, 2)] {
            line.add(SubmissionId(id), AccountId(account));
        }
        let take = |line: &mut SubmissionQueue| line.take(Priority::Normal).map(|(id, _)| id.0);
        assert_eq!([(); 3].map(|()| take(&mut line)), [Some(1), Some(4), None]);
        line.add(SubmissionId(5), AccountId(3));
        line.end_turn(AccountId(1));
        assert_eq!([(); 3].map(|()| take(&mut line)), [Some(5), Some(2), None]);
        assert_eq!(line.count_of(AccountId(1)), 2);
    }

    #[test]
    fn a_retry_starts_once_and_waits_longer_each_time() {
        let (mut line, id) = (SubmissionQueue::default(), SubmissionId(1));
        let later = |seconds| Instant::now() + Duration::from_secs(seconds);
        line.retry_later(id);
        assert!(line.start_retries(later(2)) && !line.start_retries(later(2)));
        assert_eq!(line.take(Priority::Low), Some((id, None)));
        (0..7).for_each(|_| line.retry_later(id));
        assert!(!line.start_retries(later(100)) && line.start_retries(later(300)));
    }
}
