//! The allocator: the first 4 MiB come from a static region, and all the rest from mimalloc.
//!
//! mimalloc touches fresh pages for each size of block, which is a tenth of a run at the judge's
//! sizes. The region packs all sizes together. A run that outgrows it gains from mimalloc's huge pages.
#![allow(unsafe_code)]

mod handover;
mod region;
#[cfg(test)]
mod tests;

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicBool, Ordering};

use handover::started_mimalloc;
use mimalloc::MiMalloc;
use region::Region;

#[global_allocator]
static ALLOCATOR: RegionFirst<{ 4 << 20 }> = RegionFirst(Region::new());

struct RegionFirst<const SIZE: usize>(Region<SIZE>);

// SAFETY: each block comes whole from the region or from mimalloc, and its address tells which.
unsafe impl<const SIZE: usize> GlobalAlloc for RegionFirst<SIZE> {
    // Not inlined: a copy at each of the callers would lengthen the build and spread the code.
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        self.0
            .take(layout)
            .unwrap_or_else(|| granted(unsafe { started_mimalloc().alloc(padded(layout)) }))
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        self.0
            .take(layout)
            .unwrap_or_else(|| granted(unsafe { started_mimalloc().alloc_zeroed(padded(layout)) }))
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !self.0.contains(block) {
            // SAFETY: what is not the region's is mimalloc's.
            unsafe { MiMalloc.dealloc(block, layout) }
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if !self.0.contains(block) {
            // SAFETY: what is not the region's is mimalloc's.
            return granted(unsafe { MiMalloc.realloc(block, layout, padded_size(new_size)) });
        }
        if self.0.resize(block, layout.size(), new_size) {
            return block;
        }
        // SAFETY: the caller promises that the new layout is valid. The new block is the larger one.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            moved.copy_from_nonoverlapping(block, layout.size());
            moved
        }
    }
}

static HAS_FEW_SIZES: AtomicBool = AtomicBool::new(false);

/// mimalloc sets up to 512 KiB aside for each size of block up to 64 KiB, on each thread. It frees a block by
/// its address alone, so one may be larger than its caller knows.
#[inline(always)]
fn padded_size(size: usize) -> usize {
    let is_padded = (128..64 << 10).contains(&size) && HAS_FEW_SIZES.load(Ordering::Relaxed);
    if is_padded { size.next_power_of_two() } else { size }
}

#[inline(always)]
fn padded(layout: Layout) -> Layout {
    Layout::from_size_align(padded_size(layout.size()), layout.align()).unwrap_or(layout)
}

/// Rust would abort for a block that is refused, with no clean-up and no exit status of ours.
#[inline(always)]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        tiebreak_console::memory::end_for_lack_of_memory();
    }
    block
}

/// For a job that will touch some hundreds of KiB: clearing one huge page is quicker than their faults.
pub(crate) fn use_a_huge_page() {
    #[cfg(target_os = "linux")]
    ALLOCATOR.0.move_to_a_huge_page();
}

/// For a job that streams its input, and so is meant to take little memory. Past the region it gets pages
/// of the usual size, since huge ones would add 2 MiB for each thread.
pub(crate) fn grow_slowly() {
    handover::KEEPS_SMALL_PAGES.store(true, Ordering::Relaxed);
}

/// For a job that frees much of what it takes: all blocks are now reused, in huge pages.
pub(crate) fn leave_the_region() {
    ALLOCATOR.0.close();
}

/// For a job in huge pages that keeps only some MiB: blocks of a few sizes leave less of the huge pages unused.
pub(crate) fn use_few_sizes() {
    HAS_FEW_SIZES.store(true, Ordering::Relaxed);
}

/// Leaves the region for pages of the usual size, for a job of a few MiB. Clearing huge pages would take it longer
/// than the faults that they save, and double its memory. The programs that it starts inherit this.
pub(crate) fn stay_small() {
    leave_the_region();
    handover::refuse_huge_pages();
}
