//! Collecting a list in the best instruction set's own vectors.
#![allow(unsafe_code)]

use super::widest;

/// What `collect` gives. That is a call which may not be inlined, and is then compiled without the instruction set.
#[inline(always)]
pub(crate) fn collected<T: Copy>(items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut all = Vec::with_capacity(items.len());
    let room = &mut all.spare_capacity_mut()[..items.len()];
    let count = widest(
        #[inline(always)]
        move || {
            room.iter_mut().zip(items).fold(
                0,
                #[inline(always)]
                |count, (place, item)| {
                    place.write(item);
                    count + 1
                },
            )
        },
    );
    // SAFETY: so many items have been written, from the first on.
    unsafe { all.set_len(count) };
    all
}
