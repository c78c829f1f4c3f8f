//! Lists of some rows of a batch, in ascending order.

use crate::base::vector::widest;

/// By byte: the places of its set bits.
static PLACES: [[u32; 8]; 256] = {
    let (mut places, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut bits, mut count) = (byte as u8, 0);
        while bits != 0 {
            places[byte][count] = bits.trailing_zeros();
            (bits, count) = (bits & (bits - 1), count + 1);
        }
        byte += 1;
    }
    places
};

/// Those of the rows that pass a test, with no branch on its result.
#[inline(always)]
pub(crate) fn kept_rows(rows: &[u32], passes: impl Fn(usize) -> bool) -> Vec<u32> {
    let (mut kept, mut count) = (vec![0; rows.len()], 0);
    for &row in rows {
        kept[count] = row;
        count += usize::from(passes(row as usize));
    }
    kept.truncate(count);
    kept
}

/// The same for a test whose results are known for all rows. Eight neighbours are taken at once.
pub(crate) fn flagged_rows(rows: &[u32], flags: &[bool]) -> Vec<u32> {
    let (mut kept, (eights, rest)) = (vec![0; rows.len()], rows.as_chunks::<8>());
    let (room, flags) = (&mut kept[..], bytemuck::cast_slice::<bool, u8>(flags));
    let count = widest(
        #[inline(always)]
        move || {
            let mut count = 0;
            for some in eights {
                let (first, room) = (some[0] as usize, &mut room[count..count + 8]);
                if some[7] == some[0] + 7 {
                    // The product has each byte's lowest bit in its top byte.
                    let bytes =
                        bytemuck::pod_read_unaligned::<u64>(&flags[first..first + 8]).to_le();
                    let bits = bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56;
                    room.copy_from_slice(&PLACES[bits as usize].map(|place| some[0] + place));
                    count += bits.count_ones() as usize;
                } else {
                    count += some.iter().fold(0, |taken, &row| {
                        room[taken % 8] = row;
                        taken + usize::from(flags[row as usize])
                    });
                }
            }
            count
        },
    );
    kept.truncate(count);
    kept.extend(rest.iter().filter(|&&row| flags[row as usize] != 0));
    kept
}

/// Lists the places of the set bits, counted from `base`, and tells how many they are. The rest of `places` may
/// be written over.
#[inline(always)]
pub(crate) fn list_bits(bits: u64, base: u32, places: &mut [u32; 64]) -> usize {
    for at in (0..64).step_by(8) {
        let before = (bits & ((1 << at) - 1)).count_ones() as usize;
        let own = PLACES[usize::from((bits >> at) as u8)].map(|place| base + at + place);
        places[before..before + 8].copy_from_slice(&own);
    }
    bits.count_ones() as usize
}

/// The items of these rows. Eight neighbours are copied at once.
pub(crate) fn items_of<T: Copy>(rows: &[u32], items: &[T]) -> Vec<T> {
    let (eights, rest) = rows.as_chunks::<8>();
    let eight = |rows: &[u32; 8]| match items
        .get(rows[0] as usize..=rows[7] as usize)
        .and_then(<[T]>::as_array)
    {
        Some(&own) => own,
        None => std::array::from_fn(|at| items[rows[at] as usize]),
    };
    let mut own = Vec::<[T; 8]>::with_capacity(eights.len() + 1);
    own.extend(eights.iter().map(eight));
    let mut own = own.into_flattened();
    own.extend(rest.iter().map(|&row| items[row as usize]));
    own
}

/// Each item so many times.
pub(crate) fn each_repeated<T: Copy + Default>(items: &[T], times: usize) -> Vec<T> {
    let mut all = vec![T::default(); items.len() * times];
    all.chunks_exact_mut(times).zip(items).for_each(|(copies, &item)| copies.fill(item));
    all
}

/// An item of each list in turn. All have so many, but an empty list has only the default.
pub(super) fn items_in_turn<T: Copy + Default>(lists: &[&[T]], length: usize) -> Vec<T> {
    if let [first, second] = lists
        && first.len() == second.len()
    {
        return Vec::from_iter(first.iter().zip(*second).map(|(&a, &b)| [a, b])).into_flattened();
    }
    let mut all = vec![T::default(); length * lists.len()];
    for (at, list) in lists.iter().enumerate() {
        all.chunks_exact_mut(lists.len()).zip(*list).for_each(|(turn, &item)| turn[at] = item);
    }
    all
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{flagged_rows, items_of, kept_rows};

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn neighbours_are_taken_as_single_rows_are(
            lanes in prop::collection::vec((prop::bool::weighted(0.9), any::<bool>()), 0..100),
        ) {
            let (listed, flags): (Vec<bool>, Vec<bool>) = lanes.into_iter().unzip();
            let rows = Vec::from_iter((0..listed.len() as u32).filter(|&row| listed[row as usize]));
            prop_assert_eq!(flagged_rows(&rows, &flags), kept_rows(&rows, |row| flags[row]));
            let items = rows.iter().map(|&row| flags[row as usize]);
            prop_assert_eq!(items_of(&rows, &flags), Vec::from_iter(items));
        }
    }
}
