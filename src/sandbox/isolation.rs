//! What keeps a program from the answers, and from the rest of the machine.

use crate::model::IsolationKind;
use serde::{Deserialize, Serialize};
use std::ffi::CString;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Isolation {
    Isolated,
    /// With the rights of another user, and nothing else in its way.
    User(UserAccount),
    /// Under the limits, but with all the user's rights.
    Trusted,
}

impl Isolation {
    pub fn kind(self) -> IsolationKind {
        match self {
            Self::Isolated => IsolationKind::Sandbox,
            Self::User(_) => IsolationKind::User,
            Self::Trusted => IsolationKind::None,
        }
    }

    /// Whether the program gets an environment of ours, and a bound on its files.
    pub fn is_confined(self) -> bool {
        self != Self::Trusted
    }

    pub fn account(self) -> Option<UserAccount> {
        match self {
            Self::User(account) => Some(account),
            _ => None,
        }
    }
}

/// A user who is not root, with a group that is not root's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct UserAccount {
    user: u32,
    group: u32,
}

impl UserAccount {
    /// By name or by number. A number needs no account, and is then its own group.
    pub fn named(name: &str) -> Result<Self, String> {
        let (number, text) = (name.parse().ok(), CString::new(name).unwrap_or_default());
        // SAFETY: the name outlives the call, and the entry is copied at once. Flags are read
        // before any thread starts, so nothing else uses the entry meanwhile.
        let entry = unsafe {
            let entry = number.map_or_else(|| libc::getpwnam(text.as_ptr()), |n| libc::getpwuid(n));
            entry.as_ref().map(|entry| (entry.pw_uid, entry.pw_gid))
        };
        match entry.or(number.zip(number)) {
            // To the calls that change a process's user, the largest number means "no change".
            None | Some((u32::MAX, _) | (_, u32::MAX)) => {
                Err("there is no such user; name one, or give a number that no user has".into())
            }
            Some((0, _) | (_, 0)) => {
                Err("it has root's user or group ID, and so would be kept from nothing".into())
            }
            Some((user, group)) => Ok(Self { user, group }),
        }
    }

    pub fn user(self) -> u32 {
        self.user
    }

    pub(super) fn group(self) -> u32 {
        self.group
    }
}
