//! Which cores a helper thread may run on.
//!
//! Linux may start or wake a thread on the core of the one that asked, and leave it waiting there for
//! milliseconds while another core is idle. That is all of a short run.
#![allow(unsafe_code)]

use std::thread::JoinHandle;

/// The number of the calling thread's core.
#[cfg(target_os = "linux")]
pub(super) fn this_core() -> usize {
    // SAFETY: it takes nothing and changes nothing. If it fails, the number is no core's.
    unsafe { libc::sched_getcpu() as usize }
}

/// Lets a thread have the calling one's cores but for `core`, if that leaves one for each of the `helpers`.
#[cfg(target_os = "linux")]
pub(super) fn keep_off(core: usize, helper: &JoinHandle<()>, helpers: usize) {
    use std::os::unix::thread::JoinHandleExt;

    const SIZE: usize = size_of::<libc::cpu_set_t>();
    // SAFETY: all zeros is a valid set, each call is given its size, and `core` is within it. The
    // handle keeps the thread's id valid. A call that fails changes nothing.
    unsafe {
        let mut cores = std::mem::zeroed();
        if core < 8 * SIZE && libc::sched_getaffinity(0, SIZE, &mut cores) == 0 {
            libc::CPU_CLR(core, &mut cores);
            if libc::CPU_COUNT(&cores) as usize >= helpers {
                libc::pthread_setaffinity_np(helper.as_pthread_t() as _, SIZE, &cores);
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn this_core() -> usize {
    0
}

#[cfg(not(target_os = "linux"))]
pub(super) fn keep_off(_: usize, _: &JoinHandle<()>, _: usize) {}
