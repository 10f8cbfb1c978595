//! Chooses the supervisor, which is the implementation (Linux-specific or portable) that starts and
//! watches programs on this machine.

use std::path::PathBuf;
use std::sync::LazyLock;

/// Setting this environment variable to `portable` chooses the portable supervisor even if the
/// Linux supervisor would work.
const VARIABLE: &str = "MINEJUDGE_SUPERVISOR";

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum SupervisorKind {
    /// The Linux supervisor is faster and more accurate than the portable supervisor, and is the
    /// only one with a sandbox.
    #[cfg(target_os = "linux")]
    Linux,
    /// This supervisor needs only POSIX calls and a list of the processes.
    Portable,
}

static FALLBACK_REASON: LazyLock<Option<String>> = LazyLock::new(|| {
    if std::env::var_os(VARIABLE).is_some_and(|name| name == "portable") {
        return Some(format!("{VARIABLE} asks for the portable supervisor"));
    }
    missing_feature()
});

#[cfg(target_os = "linux")]
fn missing_feature() -> Option<String> {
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
fn missing_feature() -> Option<String> {
    Some("minejudge has no sandbox on macOS".into())
}

impl SupervisorKind {
    pub fn chosen() -> Self {
        match *FALLBACK_REASON {
            #[cfg(target_os = "linux")]
            None => Self::Linux,
            _ => Self::Portable,
        }
    }

    /// Returns why the portable supervisor was chosen, or `None` if the Linux supervisor was
    /// chosen.
    pub fn fallback_reason() -> Option<&'static str> {
        FALLBACK_REASON.as_deref()
    }

    /// Makes a helper process choose the same supervisor as this process.
    pub(super) fn pass_to_helper(helper: &mut std::process::Command) {
        if Self::chosen() == Self::Portable {
            helper.env(VARIABLE, "portable");
        }
    }

    /// Lists the limitations of the portable supervisor on this system.
    pub fn limitations() -> Vec<&'static str> {
        let mut all = vec![
            "input and output are files in TMPDIR, so a slow disk adds to a program's time",
            "a program killed from outside twice in a row is RE, as if it had killed itself",
        ];
        if cfg!(target_os = "macos") {
            all.extend([
                "the stack is at most 60 MiB unless a limit is set, and never more than 64",
                "a process whose parent has ended counts only as far as it was sampled",
                "if that process has also left its session, it is neither measured nor stopped",
                "memory that several processes share counts once for each",
                "time spent waiting for minejudge to read counts against the wall limit",
                "a recursion that exceeds the memory limit is reported like any other memory use",
            ]);
        }
        all.push("if the supervisor itself gets SIGKILL, the program keeps running");
        all
    }
}

/// This environment variable gives the path of a script that starts this binary. It is for systems
/// whose own loader cannot start the binary.
pub const LAUNCHER: &str = "MINEJUDGE_LAUNCHER";

/// Returns a path that starts this binary again. On Linux it works even after an upgrade has
/// replaced the binary.
pub fn own_binary() -> PathBuf {
    match (std::env::var_os(LAUNCHER), cfg!(target_os = "linux")) {
        (Some(launcher), _) => launcher.into(),
        (None, true) => "/proc/self/exe".into(),
        (None, false) => std::env::current_exe().unwrap_or_default(),
    }
}
