//! The ways to isolate a program from the answers and from the rest of the machine.

use crate::model::IsolationKind;
use serde::{Deserialize, Serialize};
use std::ffi::CString;

/// How a program is isolated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Isolation {
    /// The program runs in the sandbox.
    Isolated,
    /// The program runs as another user (`--run-as`), with no other isolation.
    User(UnixUser),
    /// The program runs under the resource limits, but with all rights of the user who started
    /// minejudge.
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

    /// Returns whether the program gets a clean environment and limits on its files.
    pub fn is_confined(self) -> bool {
        self != Self::Trusted
    }

    pub fn account(self) -> Option<UnixUser> {
        match self {
            Self::User(account) => Some(account),
            _ => None,
        }
    }
}

/// The user ID and group ID of a Unix user. Neither ID is root's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct UnixUser {
    user: u32,
    group: u32,
}

impl UnixUser {
    /// Looks up a Unix user by name or by numeric ID. A numeric ID does not need to have an
    /// account. If it has no account, the same number is used as the group ID.
    pub fn named(name: &str) -> Result<Self, String> {
        let (number, text) = (name.parse().ok(), CString::new(name).unwrap_or_default());
        // SAFETY: the name outlives the call, and the passwd entry is copied immediately.
        // Command-line flags are parsed before any thread starts, so nothing else uses the entry
        // meanwhile.
        let entry = unsafe {
            let entry = number.map_or_else(|| libc::getpwnam(text.as_ptr()), |n| libc::getpwuid(n));
            entry.as_ref().map(|entry| (entry.pw_uid, entry.pw_gid))
        };
        match entry.or(number.zip(number)) {
            // `setuid` and related calls treat the largest ID as "no change".
            None | Some((u32::MAX, _) | (_, u32::MAX)) => {
                Err("there is no such user; name one, or give a number that no user has".into())
            }
            Some((0, _) | (_, 0)) => {
                Err("it has root's user or group ID, so it would not be isolated".into())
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
