//! Chunks of a few sizes, carved from a bumpalo arena and reused once they are given back.
#![allow(unsafe_code)]

use std::alloc::Layout;
use std::ptr::NonNull;

use bumpalo::Bump;

/// A chunk of class `n` has `SMALLEST_CHUNK << n` bytes, and is aligned as the smallest one's size.
pub(super) const SMALLEST_CHUNK: usize = 128;
pub(super) const CHUNK_SIZES: usize = 4;

const PAGE: usize = 4096;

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

    /// Takes back a chunk that [`Self::take`] gave for the same class.
    pub(super) fn give_back(&mut self, class: usize, chunk: NonNull<u8>) {
        self.spare[class].push(chunk);
    }

    /// Slabs grow with the store, so that only a small share of it is mapped in vain.
    fn new_slab(&mut self) -> (NonNull<u8>, usize) {
        let size = (self.carved / 8)
            .clamp(8 * PAGE, 64 * PAGE)
            .next_multiple_of(PAGE);
        if self.carved == 0 {
            self.arena = Bump::with_capacity(1 << 20);
        }
        self.carved += size;
        let slab = self
            .arena
            .alloc_layout(Layout::from_size_align(size, PAGE).expect("a slab is small"));
        // Mapping a slab's pages in one call takes half as long as faulting them in one by one.
        // SAFETY: the range is ours, and the advice changes no byte. It is harmless if it fails.
        #[cfg(target_os = "linux")]
        unsafe {
            libc::madvise(slab.as_ptr().cast(), size, libc::MADV_POPULATE_WRITE);
        }
        (slab, size)
    }

    #[cfg(test)]
    pub(super) fn carved_bytes(&self) -> usize {
        self.carved
    }
}
