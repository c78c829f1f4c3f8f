//! A list of integers, each in as few bytes as their range needs.

#[derive(Default)]
pub(crate) struct Narrow {
    least: i64,
    most: i64,
    /// The bytes a value takes: none if all are equal.
    width: usize,
    mask: u64,
    /// Each value's excess over `least`, and then room for the last to be loaded as a word.
    bytes: Vec<u8>,
}

impl Narrow {
    pub(crate) fn new(values: &[i64]) -> Self {
        let first = values.first().copied().unwrap_or(0);
        let widen = |(least, most): (i64, i64), &it: &i64| (least.min(it), most.max(it));
        let (least, most) = values.iter().fold((first, first), widen);
        let width = (64 - most.abs_diff(least).leading_zeros()).div_ceil(8) as usize;
        if width == 0 {
            return Self::constant(least);
        }
        let mut bytes = vec![0; values.len() * width + 8];
        for (index, value) in values.iter().enumerate() {
            bytes[index * width..][..8].copy_from_slice(&value.abs_diff(least).to_le_bytes());
        }
        let mask = u64::MAX >> (64 - 8 * width);
        Self {
            least,
            most,
            width,
            mask,
            bytes,
        }
    }

    /// The same value, any number of times.
    pub(crate) fn constant(value: i64) -> Self {
        Self {
            least: value,
            most: value,
            ..Self::default()
        }
    }

    /// The least value and the greatest.
    pub(crate) fn range(&self) -> (i64, i64) {
        (self.least, self.most)
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> i64 {
        let word = self.bytes[index * self.width..]
            .first_chunk()
            .map_or(0, |it| u64::from_le_bytes(*it));
        self.least.wrapping_add_unsigned(word & self.mask)
    }
}
