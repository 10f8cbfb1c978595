//! Turns Ctrl-C into a cancellation, so that every worker stops and cleans up.

use crate::sandbox::CancelToken;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::io;

/// Installs handlers so that the first signal cancels the work, and a second exits at once.
pub fn catch(cancel: &CancelToken) -> io::Result<()> {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        if signal == SIGHUP && is_ignored(signal) {
            continue; // Started under nohup.
        }

        signal_hook::flag::register_conditional_shutdown(signal, 130, cancel.flag())?;
        signal_hook::flag::register(signal, cancel.flag())?;
    }
    Ok(())
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: a `sigaction` struct of all zeros is valid. The new action is null, so the call only
    // writes the current action into that struct.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
