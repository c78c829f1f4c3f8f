//! The strings of neighbouring rows, left where they lie as far as their layout allows.

use std::borrow::Cow;
use std::ops::Range;

use arrow_array::{Array, GenericStringArray, OffsetSizeTrait, StringViewArray};

use crate::base::output::push_part;
use crate::base::vector::widest;
use crate::value::TextVector;

/// A view has a length of four bytes, and then a string that is this short.
const VIEW_BYTES: usize = 16;
const INLINE_BYTES: usize = 12;
const INLINE_START: usize = VIEW_BYTES - INLINE_BYTES;

pub(super) fn of_strings<O: OffsetSizeTrait>(
    all: &GenericStringArray<O>,
    rows: Range<usize>,
) -> TextVector<'_> {
    let ends = all.value_offsets()[rows.start..=rows.end].windows(2);
    let spans = ends.map(|pair| [pair[0].as_usize(), pair[1].as_usize()]).collect();
    TextVector { bytes: all.value_data().into(), spans }
}

/// Those at some places of a dictionary. The key of a null may be any number.
pub(super) fn of_keys<'a, O: OffsetSizeTrait>(
    all: &'a GenericStringArray<O>,
    keys: &[i64],
) -> TextVector<'a> {
    let span = |&key: &i64| {
        if (key as usize) < all.len() { string_span(all, key as usize).1 } else { [0; 2] }
    };
    TextVector { bytes: all.value_data().into(), spans: keys.iter().map(span).collect() }
}

#[inline(always)]
pub(super) fn string_span<O: OffsetSizeTrait>(
    all: &GenericStringArray<O>,
    at: usize,
) -> (&[u8], [usize; 2]) {
    (all.value_data(), [at, at + 1].map(|at| all.value_offsets()[at].as_usize()))
}

/// It must be no null.
#[inline(always)]
pub(super) fn view_span(all: &StringViewArray, at: usize) -> (&[u8], [usize; 2]) {
    let view = all.views()[at];
    let (bytes, start) = match view as u32 as usize {
        ..=INLINE_BYTES => (bytemuck::cast_slice(all.views()), VIEW_BYTES * at + INLINE_START),
        _ => (&*all.data_buffers()[(view >> 64) as u32 as usize], (view >> 96) as usize),
    };
    (bytes, [start, start + view as u32 as usize])
}

pub(super) fn run_together<O: OffsetSizeTrait>(
    all: &GenericStringArray<O>,
    rows: Range<usize>,
) -> &[u8] {
    let offsets = all.value_offsets();
    &all.value_data()[offsets[rows.start].as_usize()..offsets[rows.end].as_usize()]
}

/// Short strings are read from the views themselves. If any is long, it is copied to behind those.
pub(super) fn of_views(
    all: &StringViewArray,
    rows: Range<usize>,
    is_valid: impl Fn(usize) -> bool,
) -> TextVector<'_> {
    let views = &all.views()[rows.clone()];
    let (mut spans, mut longest) = (Vec::with_capacity(views.len()), 0);
    widest(
        #[inline(always)]
        || {
            spans.extend(views.iter().enumerate().map(|(at, &view)| {
                let start = VIEW_BYTES * at + INLINE_START;
                longest = longest.max(view as u32);
                [start, start + view as u32 as usize]
            }))
        },
    );
    let mut bytes = Cow::from(bytemuck::cast_slice::<u128, u8>(views));
    if longest as usize > INLINE_BYTES {
        let (bytes, buffers) = (bytes.to_mut(), all.data_buffers());
        for (at, (span, &view)) in spans.iter_mut().zip(views).enumerate() {
            let (length, start) = (view as u32 as usize, (view >> 96) as usize);
            if length > INLINE_BYTES && is_valid(at) {
                *span = [bytes.len(), bytes.len() + length];
                push_part(bytes, &buffers[(view >> 64) as u32 as usize], start..start + length);
            }
        }
    }
    TextVector { bytes, spans }
}

/// What `value` makes of each string, as a part of some bytes.
#[inline(always)]
pub(super) fn strings_by_span<O: OffsetSizeTrait, T>(
    all: &GenericStringArray<O>,
    rows: Range<usize>,
    value: impl Fn(&[u8], usize, usize) -> T,
) -> Vec<T> {
    let (ends, bytes) = (all.value_offsets()[rows.start..=rows.end].windows(2), all.value_data());
    ends.map(|pair| value(bytes, pair[0].as_usize(), pair[1].as_usize())).collect()
}

/// The same for views, of which none is a null.
#[inline(always)]
pub(super) fn views_by_span<T>(
    all: &StringViewArray,
    rows: Range<usize>,
    value: impl Fn(&[u8], usize, usize) -> T,
) -> Vec<T> {
    let views = &all.views()[rows.clone()];
    let inline = |view: &u128| {
        let length = (*view as u32 as usize).min(INLINE_BYTES);
        value(bytemuck::bytes_of(view), INLINE_START, INLINE_START + length)
    };
    // With no branch on the length, a simple `value` is worked out for several rows at once.
    let all_inline = widest(
        #[inline(always)]
        || {
            let longest = views.iter().fold(0, |most, &view| (view as u32).max(most));
            (longest as usize <= INLINE_BYTES).then(|| views.iter().map(inline).collect())
        },
    );
    let of_view = |at: usize| {
        let (bytes, [start, end]) = view_span(all, at);
        value(bytes, start, end)
    };
    all_inline.unwrap_or_else(|| rows.map(of_view).collect())
}
