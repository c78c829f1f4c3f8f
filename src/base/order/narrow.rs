//! A list of integers, each in as few bytes as their range needs.

use crate::base::vector::{collected, widest};

/// Each value's excess over the least.
#[derive(Default)]
enum Excesses {
    /// All are 0, and there are any number of them.
    #[default]
    None,
    U8(Box<[u8]>),
    U16(Box<[u16]>),
    U32(Box<[u32]>),
    U64(Box<[u64]>),
}

/// Runs `$some` on the list, whatever its width.
macro_rules! with_list {
    ($excesses:expr, $list:ident => $some:expr, $none:expr) => {
        match $excesses {
            Excesses::None => $none,
            Excesses::U8($list) => $some,
            Excesses::U16($list) => $some,
            Excesses::U32($list) => $some,
            Excesses::U64($list) => $some,
        }
    };
}

#[derive(Default)]
pub(crate) struct Narrow {
    least: i64,
    most: i64,
    excesses: Excesses,
}

fn widened(excess: impl Into<u64>) -> i64 {
    excess.into() as i64
}

impl Narrow {
    pub(crate) fn new(values: &[i64]) -> Self {
        widest(
            #[inline(always)]
            || Self::narrowest(values),
        )
    }

    #[inline(always)]
    fn narrowest(values: &[i64]) -> Self {
        let first = values.first().copied().unwrap_or(0);
        let widen = |(least, most): (i64, i64), &it: &i64| (least.min(it), most.max(it));
        let (least, most) = values.iter().fold((first, first), widen);
        let wide = values.iter().map(move |value| value.wrapping_sub(least) as u64);
        let excesses = match most.abs_diff(least) {
            0 => Excesses::None,
            1..=0xFF => Excesses::U8(collected(wide.map(|it| it as u8)).into()),
            0x100..=0xFFFF => Excesses::U16(collected(wide.map(|it| it as u16)).into()),
            0x1_0000..=0xFFFF_FFFF => Excesses::U32(collected(wide.map(|it| it as u32)).into()),
            _ => Excesses::U64(wide.collect()),
        };
        Self { least, most, excesses }
    }

    /// The same value, any number of times.
    pub(crate) fn constant(value: i64) -> Self {
        Self { least: value, most: value, ..Self::default() }
    }

    /// The least value and the greatest.
    pub(crate) fn range(&self) -> (i64, i64) {
        (self.least, self.most)
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> i64 {
        self.least.wrapping_add(with_list!(&self.excesses, list => widened(list[index]), 0))
    }

    /// All values, of which there are `count`.
    pub(crate) fn to_vec(&self, count: usize) -> Vec<i64> {
        let least = self.least;
        with_list!(
            &self.excesses,
            list => collected(list.iter().map(move |&it| least.wrapping_add(widened(it)))),
            vec![least; count]
        )
    }

    /// Hints that a value will be wanted soon.
    #[inline]
    pub(crate) fn prefetch(&self, index: usize) {
        with_list!(&self.excesses, list => crate::base::vector::prefetch(&list[index]), ());
    }

    /// Gives `take` each of `items` with the value of the same index.
    #[inline(always)]
    pub(crate) fn zip<T>(&self, items: &mut [T], take: impl Fn(&mut T, i64)) {
        let (items, least) = (items.iter_mut(), self.least);
        with_list!(
            &self.excesses,
            list => for (item, &it) in items.zip(list) {
                take(item, least.wrapping_add(widened(it)));
            },
            items.for_each(|item| take(item, least))
        );
    }
}
