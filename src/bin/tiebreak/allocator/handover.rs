//! The first block that the region has no room for, with which mimalloc may have to start.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicBool;

use mimalloc::MiMalloc;

/// Whether huge pages are to be refused from that block on.
pub(super) static KEEPS_SMALL_PAGES: AtomicBool = AtomicBool::new(false);

pub(super) fn refuse_huge_pages() {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}

#[inline(always)]
pub(super) fn started_mimalloc() -> MiMalloc {
    #[cfg(target_os = "linux")]
    {
        // On Linux, a thread that waits for this allocates nothing.
        static STARTED: std::sync::Once = std::sync::Once::new();
        STARTED.call_once(start);
    }
    MiMalloc
}

/// mimalloc aborts if it cannot map its table of pages, so room for that is tried first.
#[cfg(target_os = "linux")]
#[cold]
fn start() {
    use std::alloc::{GlobalAlloc, Layout};
    use std::sync::atomic::Ordering::Relaxed;

    const ROOM: usize = 8 << 20;
    if KEEPS_SMALL_PAGES.load(Relaxed) {
        refuse_huge_pages();
    }
    let (flags, byte) = (libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, Layout::new::<u8>());
    // SAFETY: the mapping and the block are new, and are given back untouched.
    unsafe {
        let room = libc::mmap(std::ptr::null_mut(), ROOM, libc::PROT_NONE, flags, -1, 0);
        if room == libc::MAP_FAILED {
            tiebreak_console::memory::end_for_lack_of_memory();
        }
        libc::munmap(room, ROOM);
        MiMalloc.dealloc(MiMalloc.alloc(byte), byte);
    }
}
