//! Simulates a machine that lacks or forbids a system call, with a seccomp filter.

use std::os::unix::process::CommandExt;
use std::process::Command;

/// Makes the system call `call` fail with `errno` for the command. With `bit`, it fails only when
/// its first argument has that bit set.
pub fn block_syscall(command: &mut Command, call: libc::c_long, bit: Option<u32>, errno: i32) {
    let instruction = |code: u32, k, jt, jf| libc::sock_filter {
        code: code as u16,
        jt,
        jf,
        k,
    };
    let (load, jump) = (
        libc::BPF_LD | libc::BPF_W | libc::BPF_ABS,
        libc::BPF_JMP | libc::BPF_K,
    );
    let mut filter = [
        instruction(load, 0, 0, 0),
        instruction(jump | libc::BPF_JEQ, call as u32, 0, 3),
        instruction(load, 16, 0, 0),
        instruction(
            jump | libc::BPF_JSET,
            bit.unwrap_or(0),
            0,
            bit.is_some().into(),
        ),
        instruction(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | errno as u32, 0, 0),
        instruction(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0),
    ];
    // SAFETY: between fork and exec this makes two system calls, on memory that it owns.
    unsafe {
        command.pre_exec(move || {
            let program = libc::sock_fprog {
                len: 6,
                filter: filter.as_mut_ptr(),
            };
            rustix::thread::set_no_new_privs(true)?;
            match libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &program) {
                0 => Ok(()),
                _ => Err(std::io::Error::last_os_error()),
            }
        });
    }
}

/// Blocks the system calls that Linux 4.14 lacks. Gradescope is reported to run that kernel.
pub fn on_old_kernel(command: &mut Command) -> &mut Command {
    for call in [
        libc::SYS_pidfd_open,
        libc::SYS_close_range,
        libc::SYS_landlock_create_ruleset,
        libc::SYS_landlock_restrict_self,
        libc::SYS_clone3,
        libc::SYS_faccessat2,
    ] {
        block_syscall(command, call, None, libc::ENOSYS);
    }
    command
}
