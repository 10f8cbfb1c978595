//! Tells open pages that what they show has changed. A notice carries no data. The page asks for
//! itself again, and so passes the same checks as on its first request.

use crate::mutex::lock;
use crate::server_data::{AccountId, Time};
use std::collections::HashMap;
use std::sync::Mutex;
use tokio::sync::watch;

/// Whose pages a change concerns.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ChangeTopic {
    Everyone,
    Staff,
    Scoreboard,
    Account(AccountId),
}

/// Holds the time of each topic's last change.
pub struct ChangeFeed {
    started: Time,
    topics: Mutex<HashMap<ChangeTopic, watch::Sender<Time>>>,
}

impl ChangeFeed {
    pub fn new() -> Self {
        Self {
            started: Time::now(),
            topics: Mutex::default(),
        }
    }

    fn sender(&self, topic: ChangeTopic) -> watch::Sender<Time> {
        lock(&self.topics)
            .entry(topic)
            .or_insert_with(|| watch::Sender::new(self.started))
            .clone()
    }

    /// Staff are told of every change.
    pub fn announce(&self, topic: ChangeTopic) {
        for topic in [topic, ChangeTopic::Staff] {
            self.sender(topic).send_replace(Time::now());
        }
    }

    pub fn watch(&self, topic: ChangeTopic) -> watch::Receiver<Time> {
        self.sender(topic).subscribe()
    }

    pub fn watcher_count(&self, topic: ChangeTopic) -> usize {
        self.sender(topic).receiver_count()
    }
}
