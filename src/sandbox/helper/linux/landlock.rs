//! Builds Landlock rulesets that let a program read what its job allows, and write only in its work
//! directory.

use crate::sandbox::{ReadAccessRules, errno};
use rustix::fs::{FileType, Mode, OFlags};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::path::{Path, PathBuf};

// These constants come from linux/landlock.h.
const EXECUTE: u64 = 1 << 0;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_DIR: u64 = 1 << 3;
const MAKE_CHAR: u64 = 1 << 6;
const MAKE_BLOCK: u64 = 1 << 11;
const FIRST_ABI_RIGHTS: u64 = (1 << 13) - 1;
const REFER: u64 = 1 << 13;
const TRUNCATE: u64 = 1 << 14;
const SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS: u64 = 0b11;
const FILE_RIGHTS: u64 = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;
const QUERY_VERSION: u32 = 1;
const RULE_PATH_BENEATH: u32 = 1;

/// The number of runs after which a ruleset is rebuilt. Every run adds a rule for its own `/proc`
/// directory, and too many rules make the ruleset slow.
const RUNS_PER_RULESET: u32 = 16;

#[repr(C)]
struct RulesetAttr {
    handled_access_fs: u64,
    handled_access_net: u64,
    scoped: u64,
}

#[repr(C, packed)]
struct PathBeneathAttr {
    allowed_access: u64,
    parent_fd: RawFd,
}

/// The kernel's Landlock version, and the ruleset that consecutive runs share.
pub struct Landlock {
    abi: u32,
    /// The readable paths of the previous job, kept as a cache. Finding them is slow, and the
    /// program's next test case needs the same paths.
    readable: Option<(ReadAccessRules, Vec<PathBuf>)>,
    current: Option<LandlockRuleset>,
}

/// A Landlock ruleset for one work directory.
struct LandlockRuleset {
    file: OwnedFd,
    /// The inode number of the work directory. The ruleset keeps this inode in use, so a new work
    /// directory always has a different number.
    work_inode: u64,
    runs: u32,
}

/// Returns the version of Landlock that the kernel offers, or a message that says why Landlock is
/// unavailable.
pub fn abi() -> Result<u32, String> {
    // SAFETY: with this flag the call takes no structure and only returns a number.
    let abi = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0, 0, QUERY_VERSION) };
    u32::try_from(abi).map_err(|_| {
        let error = io::Error::last_os_error();
        match error.raw_os_error() {
            Some(libc::EOPNOTSUPP) => {
                "Landlock is switched off; add `landlock` to `lsm=` on the kernel's command line"
                    .into()
            }
            Some(libc::EPERM) => "Landlock is forbidden, as by a container's seccomp profile; \
                                  allow the three landlock calls there"
                .into(),
            _ => format!(
                "Landlock, which needs Linux 5.13 with the module enabled, is missing ({error})"
            ),
        }
    })
}

impl Landlock {
    pub fn new() -> Result<Self, String> {
        abi().map(|abi| Self {
            abi,
            readable: None,
            current: None,
        })
    }

    /// Returns whether this version of Landlock can forbid truncating a file.
    pub fn guards_truncation(&self) -> bool {
        self.abi >= 3
    }

    /// Returns the ruleset for the next run. It reuses the previous one if possible.
    pub fn ruleset(&mut self, access: &ReadAccessRules, work: &Path) -> io::Result<RawFd> {
        let work_inode = rustix::fs::stat(work)?.st_ino;
        if self.readable.take_if(|(old, _)| old != access).is_some() {
            self.current = None;
        }
        let (_, readable) = self
            .readable
            .get_or_insert_with(|| (access.clone(), access.readable_paths()));
        let reusable = self
            .current
            .take()
            .filter(|old| old.runs < RUNS_PER_RULESET && old.work_inode == work_inode);
        let ruleset = self.current.insert(match reusable {
            Some(ruleset) => ruleset,
            None => LandlockRuleset {
                file: build(self.abi, readable, access, work)?,
                work_inode,
                runs: 0,
            },
        });
        ruleset.runs += 1;
        Ok(ruleset.file.as_raw_fd())
    }
}

/// Creates a ruleset. The seccomp filter also restricts truncation and signals, because Landlock
/// cannot restrict them on older kernels.
fn build(
    abi: u32,
    readable: &[PathBuf],
    access: &ReadAccessRules,
    work: &Path,
) -> io::Result<OwnedFd> {
    let since = |version: u32, rights: u64| if abi >= version { rights } else { 0 };
    let handled = FIRST_ABI_RIGHTS | since(2, REFER) | since(3, TRUNCATE);
    let attr = RulesetAttr {
        handled_access_fs: handled,
        handled_access_net: 0,
        scoped: since(6, SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS),
    };
    let size = size_of_val(&attr);
    // SAFETY: the pointer and size describe `attr`. Older kernels accept a larger structure if the
    // extra fields are zero.
    let fd = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, &attr, size, 0) };
    let fd = errno::check(fd)?;
    // SAFETY: the call returned a new descriptor that nothing else owns.
    let ruleset = unsafe { OwnedFd::from_raw_fd(fd as RawFd) };
    let allow = |path: &Path, rights: u64| -> io::Result<()> {
        let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let is_folder = FileType::from_raw_mode(rustix::fs::fstat(&file)?.st_mode).is_dir();
        let rights = rights & handled & if is_folder { !0 } else { FILE_RIGHTS };
        add_rule(ruleset.as_raw_fd(), file.as_raw_fd(), rights)
    };
    allow(work, !(MAKE_CHAR | MAKE_BLOCK))?;
    allow(Path::new("/dev/null"), READ_FILE | WRITE_FILE | TRUNCATE)?;
    for path in readable {
        // A path that cannot be opened gets no rule and stays unreadable, which is safe.
        let _ = allow(path, EXECUTE | READ_FILE | READ_DIR);
    }
    for folder in access.listable_paths() {
        let _ = allow(&folder, READ_DIR);
    }
    Ok(ruleset)
}

fn add_rule(ruleset: RawFd, parent_fd: RawFd, allowed_access: u64) -> io::Result<()> {
    let rule = PathBeneathAttr {
        allowed_access,
        parent_fd,
    };
    let call = libc::SYS_landlock_add_rule;
    // SAFETY: `rule` has the memory layout that the kernel expects, and outlives the call.
    errno::check(unsafe { libc::syscall(call, ruleset, RULE_PATH_BENEATH, &rule, 0) }).map(drop)
}

/// Confines the calling process. The process may also read its own `/proc` directory, which the
/// sanitizers and the JVM need.
pub fn enter(ruleset: RawFd) -> io::Result<()> {
    let own = rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    add_rule(ruleset, own.as_raw_fd(), READ_FILE | READ_DIR)?;
    // SAFETY: the call takes only numbers.
    errno::check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) }).map(drop)
}
