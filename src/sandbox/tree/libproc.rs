//! Reads the state of processes on macOS, through libproc.

use super::ThreadState;
use std::collections::HashMap;
use std::time::Duration;

pub struct Process {
    pub pid: i32,
}

#[repr(C)]
struct MachTimebase {
    numerator: u32,
    denominator: u32,
}

unsafe extern "C" {
    fn mach_timebase_info(info: *mut MachTimebase) -> i32;
}

/// Converts ticks of the Mach clock, which are nanoseconds on Intel and longer on ARM.
fn duration(ticks: u64) -> Duration {
    let mut base = MachTimebase {
        numerator: 1,
        denominator: 1,
    };
    // SAFETY: the structure has the layout of `mach_timebase_info_data_t`, and outlives the call.
    unsafe { mach_timebase_info(&mut base) };
    Duration::from_nanos(ticks * u64::from(base.numerator) / u64::from(base.denominator))
}

/// # Safety
/// `T` must be the structure of plain numbers that `flavor` fills.
unsafe fn info<T>(pid: i32, flavor: i32) -> Option<T> {
    let size = size_of::<T>() as i32;
    // SAFETY: all zeros is a valid `T`, and the call writes at most `size` bytes.
    unsafe {
        let mut info: T = std::mem::zeroed();
        (libc::proc_pidinfo(pid, flavor, 0, (&raw mut info).cast(), size) == size).then_some(info)
    }
}

fn bsd_info(pid: i32) -> Option<libc::proc_bsdinfo> {
    // SAFETY: `PROC_PIDTBSDINFO` fills exactly the structure that this function returns.
    unsafe { info(pid, libc::PROC_PIDTBSDINFO) }
}

pub fn all_processes() -> Vec<i32> {
    const ROOM_FOR_NEW: usize = 256;
    // SAFETY: without a buffer, the call only counts the processes. With a buffer, it writes no
    // more than the given size.
    unsafe {
        let count = libc::proc_listallpids(std::ptr::null_mut(), 0).max(0);
        let mut pids = vec![0i32; count as usize + ROOM_FOR_NEW];
        let size = size_of_val(&pids[..]) as i32;
        let count = libc::proc_listallpids(pids.as_mut_ptr().cast(), size).max(0);
        pids.truncate(count as usize);
        // PID 0 is the kernel, but `getsid` would treat 0 as the calling process.
        pids.retain(|&pid| pid > 0);
        pids
    }
}

pub fn parent_of(pid: i32) -> Option<i32> {
    Some(bsd_info(pid)?.pbi_ppid as i32)
}

/// Returns 0, because on macOS another process cannot query the state of a single thread.
pub fn current_thread() -> i32 {
    0
}

pub fn state_of(_thread: i32) -> ThreadState {
    ThreadState::Other
}

pub fn machine_memory() -> Option<u64> {
    // SAFETY: the call takes only a number.
    let pages = u64::try_from(unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) }).ok()?;
    Some(pages * rustix::param::page_size() as u64)
}

/// Returns the peak resident memory, which macOS reports in bytes.
pub fn peak_bytes(usage: &libc::rusage) -> u64 {
    usage.ru_maxrss as u64
}

impl Process {
    pub fn of(pid: i32) -> Self {
        Self { pid }
    }

    fn usage(&self) -> libc::rusage_info_v2 {
        // SAFETY: all zeros is a valid value of the structure, and the flavor argument requests
        // exactly this structure.
        unsafe {
            let mut usage: libc::rusage_info_v2 = std::mem::zeroed();
            libc::proc_pid_rusage(self.pid, libc::RUSAGE_INFO_V2, (&raw mut usage).cast());
            usage
        }
    }

    /// Returns the CPU time of the process, and that of the children that it has reaped.
    pub fn cpu(&self) -> (Duration, Duration) {
        let usage = self.usage();
        (
            duration(usage.ri_user_time + usage.ri_system_time),
            duration(usage.ri_child_user_time + usage.ri_child_system_time),
        )
    }

    /// Returns the memory in use. The resident size leaves out compressed pages, but the physical
    /// footprint that macOS reports includes them.
    pub fn resident_bytes(&self) -> u64 {
        let usage = self.usage();
        usage.ri_resident_size.max(usage.ri_phys_footprint)
    }

    pub fn proportional_bytes(&self) -> u64 {
        self.resident_bytes()
    }

    pub fn stack_bytes(&self) -> u64 {
        0
    }

    /// Returns a single state that represents all threads of the process.
    pub fn states(&self) -> impl Iterator<Item = ThreadState> {
        // SAFETY: the flavor argument requests exactly a `proc_taskinfo`.
        let task: Option<libc::proc_taskinfo> = unsafe { info(self.pid, libc::PROC_PIDTASKINFO) };
        std::iter::once(match bsd_info(self.pid).zip(task) {
            None => ThreadState::Other,
            Some((process, _)) if process.pbi_status == libc::SSTOP => ThreadState::Stopped,
            Some((_, task)) if task.pti_numrunning > 0 => ThreadState::Runnable,
            Some(_) => ThreadState::Asleep,
        })
    }

    /// Does nothing. Only confined programs have a disk limit, and macOS cannot confine a program.
    pub fn deleted_files(&self, _device: u64, _sizes: &mut HashMap<u64, u64>) {}
}
