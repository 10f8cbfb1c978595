//! Turns Ctrl-C into something that every waiting worker sees, so that all of them clean up.

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::io::{self, PipeReader};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

struct Alarm {
    raised: Arc<AtomicBool>,
    /// Never read, so once written it stays readable for everyone.
    pipe: PipeReader,
}

static ALARM: OnceLock<Alarm> = OnceLock::new();

/// From now on a first signal asks for an orderly end, and a second ends the process at once.
pub fn catch() -> io::Result<()> {
    if ALARM.get().is_some() {
        return Ok(());
    }
    let raised = Arc::new(AtomicBool::new(false));
    let (pipe, writer) = io::pipe()?;
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        if signal == SIGHUP && is_ignored(signal) {
            continue; // Started under nohup.
        }
        signal_hook::flag::register_conditional_shutdown(signal, 130, raised.clone())?;
        signal_hook::flag::register(signal, raised.clone())?;
        signal_hook::low_level::pipe::register(signal, writer.try_clone()?)?;
    }
    ALARM.get_or_init(|| Alarm { raised, pipe });
    Ok(())
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

pub fn requested() -> bool {
    ALARM.get().is_some_and(|a| a.raised.load(Ordering::SeqCst))
}

pub(super) fn pipe() -> Option<&'static PipeReader> {
    ALARM.get().map(|alarm| &alarm.pipe)
}
