//! Which way of starting and watching programs this machine gets.

use std::path::PathBuf;
use std::sync::LazyLock;

/// Set to `portable`, it chooses that supervisor where the other would work too.
const VARIABLE: &str = "MINEJUDGE_SUPERVISOR";

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Supervisor {
    /// The quicker and more exact one, and the only one with a sandbox.
    #[cfg(target_os = "linux")]
    Linux,
    /// It needs only POSIX calls, and a list of the processes.
    Portable,
}

static OBSTACLE: LazyLock<Option<String>> = LazyLock::new(|| {
    if std::env::var_os(VARIABLE).is_some_and(|name| name == "portable") {
        return Some(format!("{VARIABLE} asks for the portable supervisor"));
    }
    what_is_lacking()
});

#[cfg(target_os = "linux")]
fn what_is_lacking() -> Option<String> {
    use rustix::{fs, process};
    let pidfd = process::pidfd_open(process::getpid(), process::PidfdFlags::empty());
    let memfd = fs::memfd_create("trial", fs::MemfdFlags::CLOEXEC);
    let children = std::path::Path::new("/proc/thread-self/children");
    let needs = [
        (pidfd.is_ok(), "pidfd_open (Linux 5.3)"),
        (memfd.is_ok(), "memfd_create"),
        (process::child_subreaper().is_ok(), "subreapers"),
        (children.exists(), "a list of children in /proc"),
    ];
    let (_, lacking) = needs.into_iter().find(|(is_there, _)| !is_there)?;
    Some(format!("the kernel does not offer {lacking}"))
}

#[cfg(target_os = "macos")]
fn what_is_lacking() -> Option<String> {
    Some("minejudge has no sandbox on macOS".into())
}

impl Supervisor {
    pub fn chosen() -> Self {
        match *OBSTACLE {
            #[cfg(target_os = "linux")]
            None => Self::Linux,
            _ => Self::Portable,
        }
    }

    /// Why the portable one was chosen, if it was.
    pub fn obstacle() -> Option<&'static str> {
        OBSTACLE.as_deref()
    }

    /// Makes a helper choose as this process did.
    pub(super) fn pass_on(helper: &mut std::process::Command) {
        if Self::chosen() == Self::Portable {
            helper.env(VARIABLE, "portable");
        }
    }

    /// What the portable one does less well on this system.
    pub fn weaknesses() -> Vec<&'static str> {
        let mut all = vec![
            "input and output are files in TMPDIR, so a slow disk adds to a program's time",
            "a program that is killed from outside twice running is RE, as if it had killed itself",
        ];
        if cfg!(target_os = "macos") {
            all.extend([
                "the stack is at most 60 MiB unless a limit is set, and never more than 64",
                "a process whose parent has ended counts only as far as it was sampled",
                "if that process has also left its session, it is neither measured nor stopped",
                "memory that several processes share counts once for each",
                "time spent waiting for minejudge to read counts against the wall limit",
                "a recursion that passes the memory limit is not told from other memory",
            ]);
        }
        all.push("if the supervisor itself gets SIGKILL, the program runs on");
        all
    }
}

/// Names the script that starts this binary, where the system's own loader cannot.
pub const LAUNCHER: &str = "MINEJUDGE_LAUNCHER";

/// A path that starts this binary again. On Linux it still works after an upgrade has replaced it.
pub fn own_binary() -> PathBuf {
    match (std::env::var_os(LAUNCHER), cfg!(target_os = "linux")) {
        (Some(launcher), _) => launcher.into(),
        (None, true) => "/proc/self/exe".into(),
        (None, false) => std::env::current_exe().unwrap_or_default(),
    }
}
