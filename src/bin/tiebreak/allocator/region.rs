//! A fixed stretch of memory that is handed out from start to end, and never reused.
#![allow(unsafe_code)]

use std::alloc::Layout;
use std::cell::UnsafeCell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// No byte is given out twice, so a new block is all zeros and needs no ordering between threads.
/// The count comes first, where it shares a page with the first blocks.
#[repr(C)]
pub(super) struct Region<const SIZE: usize> {
    used: AtomicUsize,
    bytes: UnsafeCell<[u8; SIZE]>,
}

// SAFETY: the region never touches its bytes, and gives each to one caller only.
unsafe impl<const SIZE: usize> Sync for Region<SIZE> {}

impl<const SIZE: usize> Region<SIZE> {
    pub(super) const fn new() -> Self {
        Self { used: AtomicUsize::new(0), bytes: UnsafeCell::new([0; SIZE]) }
    }

    /// Where `address` lies, counted from the start. It is `SIZE` or more for any other memory.
    #[inline]
    fn offset_of(&self, address: usize) -> usize {
        address.wrapping_sub(self.bytes.get().addr())
    }

    #[inline]
    pub(super) fn contains(&self, block: *mut u8) -> bool {
        self.offset_of(block.addr()) < SIZE
    }

    /// A block of zeros, if there is room for one.
    #[inline]
    pub(super) fn take(&self, layout: Layout) -> Option<*mut u8> {
        let (base, mut start) = (self.bytes.get().cast::<u8>(), 0);
        let end = |used: usize| {
            start = self.offset_of((base.addr() + used).checked_next_multiple_of(layout.align())?);
            start.checked_add(layout.size()).filter(|&end| start < SIZE && end <= SIZE)
        };
        self.used.fetch_update(Relaxed, Relaxed, end).ok()?;
        Some(base.wrapping_add(start))
    }

    /// Whether one of the region's blocks now holds `new_size` bytes. Only the latest can grow.
    #[inline]
    pub(super) fn resize(&self, block: *mut u8, size: usize, new_size: usize) -> bool {
        let start = self.offset_of(block.addr());
        new_size <= size
            || new_size <= SIZE - start
                && (self.used.compare_exchange(start + size, start + new_size, Relaxed, Relaxed))
                    .is_ok()
    }

    /// Gives out no more.
    pub(super) fn close(&self) {
        self.used.store(SIZE + 1, Relaxed);
    }

    /// Moves on to the next huge page that lies within the region, and asks the system for it whole.
    #[cfg(target_os = "linux")]
    pub(super) fn move_to_a_huge_page(&self) {
        const HUGE_PAGE: usize = 2 << 20;
        let boundary = Layout::from_size_align(0, HUGE_PAGE).ok().and_then(|it| self.take(it));
        if let Some(page) = boundary.filter(|page| self.contains(page.wrapping_add(HUGE_PAGE - 1)))
        {
            // SAFETY: the range is ours, and the advice changes no byte. It is harmless if it fails.
            unsafe { libc::madvise(page.cast(), HUGE_PAGE, libc::MADV_HUGEPAGE) };
        }
    }
}
