//! Chunks of a few sizes, carved from a bumpalo arena and reused once they are given back.
#![allow(unsafe_code)]

use std::alloc::Layout;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use bumpalo::Bump;

/// A chunk of class `n` has `SMALLEST_CHUNK << n` bytes, and is aligned as the smallest one's size.
pub(super) const SMALLEST_CHUNK: usize = 64;
pub(super) const CHUNK_SIZES: usize = 5;

const PAGE: usize = 4096;

/// A small store uses few of its first pages, so these are left to fault in.
const UNPOPULATED: usize = 32 * PAGE;

#[derive(Default)]
pub(super) struct ChunkStore {
    arena: Bump,
    spare: [Vec<NonNull<u8>>; CHUNK_SIZES],
    /// The slab that new chunks are cut from, and how much of its start is left.
    slab: Option<(NonNull<u8>, usize)>,
    carved: usize,
}

impl ChunkStore {
    /// An uninitialised chunk that lives as long as the store.
    pub(super) fn take(&mut self, class: usize) -> NonNull<u8> {
        if let Some(chunk) = self.spare[class].pop() {
            return chunk;
        }
        let size = SMALLEST_CHUNK << class;
        let (slab, left) =
            (self.slab.filter(|&(_, left)| left >= size)).unwrap_or_else(|| self.new_slab());
        self.slab = Some((slab, left - size));
        // SAFETY: the slab has at least `left` bytes.
        unsafe { slab.add(left - size) }
    }

    /// Takes back a chunk, to give it out again.
    ///
    /// # Safety
    ///
    /// [`Self::take`] must have given it for the same class, and nothing may use it any more.
    pub(super) unsafe fn give_back(&mut self, class: usize, chunk: NonNull<u8>) {
        self.spare[class].push(chunk);
    }

    /// Slabs grow with the store, so that only a small share of it is mapped in vain.
    fn new_slab(&mut self) -> (NonNull<u8>, usize) {
        let size = (self.carved / 8).clamp(8 * PAGE, 64 * PAGE).next_multiple_of(PAGE);
        if self.carved == 0 {
            self.arena = Bump::with_capacity(1 << 20);
        }
        self.carved += size;
        let slab =
            self.arena.alloc_layout(Layout::from_size_align(size, PAGE).expect("a slab is small"));
        if self.carved > UNPOPULATED {
            // SAFETY: the slab was just allocated with this size, and nothing else refers to it.
            populate(unsafe {
                std::slice::from_raw_parts_mut(slab.as_ptr().cast::<MaybeUninit<u8>>(), size)
            });
        }
        (slab, size)
    }

    #[cfg(test)]
    pub(super) fn carved_bytes(&self) -> usize {
        self.carved
    }
}

/// Maps the whole pages of `memory` in one call, which takes half as long as faulting them in one
/// by one.
pub(crate) fn populate<T>(memory: &mut [T]) {
    let start = memory.as_mut_ptr().cast::<u8>();
    let lead = start.align_offset(PAGE);
    let size = size_of_val(memory).saturating_sub(lead) / PAGE * PAGE;
    #[cfg(target_os = "linux")]
    if size >= 4 * PAGE {
        // SAFETY: the range is within `memory`, and the advice changes no byte. It is harmless if
        // it fails.
        unsafe { libc::madvise(start.add(lead).cast(), size, libc::MADV_POPULATE_WRITE) };
    }
    #[cfg(not(target_os = "linux"))]
    let _ = size;
}
