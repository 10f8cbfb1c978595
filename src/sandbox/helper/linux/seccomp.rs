//! Compiles the table of system calls into a seccomp filter. The helper installs the filter on
//! itself, and its children inherit it.

use super::syscalls::{self, SeccompAction, SyscallArgCheck, SyscallRule};
use crate::sandbox::errno;
use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W};
use libc::{c_long, sock_filter};
use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

#[cfg(target_arch = "x86_64")]
const AUDIT_ARCH: u32 = 0xC000_003E;
#[cfg(target_arch = "aarch64")]
const AUDIT_ARCH: u32 = 0xC000_00B7;

// These are offsets in `seccomp_data`.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const fn argument(index: usize) -> u32 {
    16 + 8 * index as u32
}

/// A secret random number. The seccomp filter allows any system call that has this number as its
/// sixth argument.
///
/// The helper uses the number to make its own system calls while the filter is installed. A
/// sandboxed program cannot learn the number: `exec` clears the registers, and reading the helper's
/// memory or the filter requires ptrace.
#[derive(Clone, Copy)]
pub struct SeccompBypassKey(pub usize);

impl SeccompBypassKey {
    pub fn new() -> io::Result<Self> {
        let mut bytes = [0; size_of::<usize>()];
        rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())?;
        Ok(Self(usize::from_ne_bytes(bytes)))
    }

    /// Makes a system call of up to five arguments, bypassing the filter.
    ///
    /// # Safety
    /// The arguments must be valid for the call.
    pub unsafe fn call<const N: usize>(self, call: c_long, args: [usize; N]) -> io::Result<c_long> {
        let [a, b, c, d, e] = std::array::from_fn(|at| args.get(at).copied().unwrap_or(0));
        // SAFETY: the caller guarantees that `args` are valid, and the system call ignores the
        // extra arguments.
        errno::check(unsafe { libc::syscall(call, a, b, c, d, e, self.0) })
    }
}

fn instruction(code: u32, k: u32, jt: usize, jf: usize) -> sock_filter {
    let offset = |jump| u8::try_from(jump).expect("a rule is a few instructions long");
    sock_filter {
        code: code as u16,
        jt: offset(jt),
        jf: offset(jf),
        k,
    }
}

fn load(offset: u32) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0)
}

/// Returns a BPF jump. If the loaded word is `value`, the jump skips as many instructions as
/// `equal` says. Otherwise it skips as many as `other` says.
fn compare(value: u32, equal: usize, other: usize) -> sock_filter {
    instruction(BPF_JMP | BPF_JEQ | BPF_K, value, equal, other)
}

fn ret(code: u32) -> sock_filter {
    instruction(BPF_RET | BPF_K, code, 0, 0)
}

/// Returns the instructions that carry out `action`. A call with the bypass key is always allowed.
fn compile_action(action: SeccompAction, bypass: SeccompBypassKey) -> Vec<sock_filter> {
    let allow = ret(libc::SECCOMP_RET_ALLOW);
    let code = match action {
        SeccompAction::Allow => return vec![allow],
        SeccompAction::Next => return vec![load(NUMBER)],
        SeccompAction::Notify => libc::SECCOMP_RET_USER_NOTIF,
        SeccompAction::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
    };
    let slot = argument(5);
    vec![
        load(slot),
        compare(bypass.0 as u32, 0, 3),
        load(slot + 4),
        compare((bypass.0 >> 32) as u32, 0, 1),
        allow,
        ret(code),
    ]
}

/// Returns BPF instructions that evaluate `test`. If the test holds, execution continues with the
/// next instruction. Otherwise it skips as many instructions as `failed` says.
fn check(test: SyscallArgCheck, failed: usize) -> Vec<sock_filter> {
    let masked = |index, mask, jump| {
        let and = instruction(BPF_ALU | BPF_AND | BPF_K, mask, 0, 0);
        vec![load(argument(index)), and, jump]
    };
    match test {
        SyscallArgCheck::Masked(index, mask, value) => {
            masked(index, mask, compare(value, 0, failed))
        }
        SyscallArgCheck::NotMasked(index, mask, value) => {
            masked(index, mask, compare(value, failed, 0))
        }
        SyscallArgCheck::OneOf(index, values) => {
            let jumps = values.iter().zip((0..values.len()).rev());
            let jumps =
                jumps.map(|(&v, left)| compare(v, left, if left == 0 { failed } else { 0 }));
            [load(argument(index))].into_iter().chain(jumps).collect()
        }
    }
}

fn assemble(bypass: SeccompBypassKey, guards_truncation: bool) -> Vec<sock_filter> {
    let mut program = vec![
        load(ARCHITECTURE),
        compare(AUDIT_ARCH, 1, 0),
        ret(libc::SECCOMP_RET_KILL_PROCESS),
        load(NUMBER),
    ];
    for SyscallRule(call, tests, then, otherwise) in syscalls::rules(guards_truncation) {
        let mut body = compile_action(then, bypass);
        for &test in tests.iter().rev() {
            body.splice(0..0, check(test, body.len()));
        }
        if !tests.is_empty() {
            body.extend(compile_action(otherwise, bypass));
        }
        program.push(compare(call as u32, 0, body.len()));
        program.extend(body);
    }
    // The kernel caches which system calls are always allowed, so putting them last in the filter
    // does not slow them down.
    for call in [syscalls::ALLOWED, syscalls::ALLOWED_ON_THIS_ARCHITECTURE].concat() {
        program.extend([compare(call as u32, 0, 1), ret(libc::SECCOMP_RET_ALLOW)]);
    }
    // `SeccompNotifier` refuses all other system calls, and records them so that a hint to the user
    // can name them.
    program.extend(compile_action(SeccompAction::Notify, bypass));
    program
}

/// Installs the filter on this process, and returns the descriptor on which notifications arrive.
/// `guards_truncation` says whether Landlock can forbid truncating a file.
pub fn install(bypass: SeccompBypassKey, guards_truncation: bool) -> io::Result<OwnedFd> {
    let mut instructions = assemble(bypass, guards_truncation);
    let program = libc::sock_fprog {
        len: instructions.len() as u16,
        filter: instructions.as_mut_ptr(),
    };
    // Without SPEC_ALLOW, older kernels slow down programs that have a seccomp filter, which
    // changes the measured times.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    let operation = libc::SECCOMP_SET_MODE_FILTER as usize;
    // SAFETY: `program` describes `instructions`, which outlive the call. The descriptor that
    // comes back is new, and nothing else owns it.
    unsafe {
        let arguments = [operation, flags as usize, &raw const program as usize];
        let listener = bypass.call(libc::SYS_seccomp, arguments)?;
        Ok(OwnedFd::from_raw_fd(listener as RawFd))
    }
}
