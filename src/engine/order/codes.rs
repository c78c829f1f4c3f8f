//! The order of many values, as integers. Ranks, discards and countback all compare these alone.

use std::cmp::Ordering;

use super::float_codes::FloatCodes;
use crate::base::order::{Room, sort_words};
use crate::value::{Number, PRESENT, RationalVector, Values};

/// Set on the first item of each tie.
const STARTS_TIE: u64 = 1 << 63;

const ITEMS_A_PART: usize = 4096;

/// One for each item. The better has the lower code, and only equals have the same.
pub(crate) struct Codes {
    pub(crate) all: Vec<u64>,
    /// None is greater.
    pub(crate) greatest: u64,
}

impl Codes {
    /// Numbers that are below `count`.
    pub(crate) fn of_numbers(numbers: impl Iterator<Item = u32>, count: usize) -> Self {
        Self { all: numbers.map(u64::from).collect(), greatest: count.saturating_sub(1) as u64 }
    }

    /// A missing value has the [greatest](Self::greatest) code in either direction, and no other has.
    pub(crate) fn of_values(values: &Values, is_descending: bool, threads: usize) -> Self {
        let in_common = values.vector().filter(|it| it.common_denominator().is_some());
        match in_common.filter(|vector| vector.bound < 1 << 62) {
            Some(vector) => Self::of_numerators(vector, is_descending),
            None => Self::of_any(values, is_descending, threads),
        }
    }

    fn of_numerators(vector: &RationalVector, is_descending: bool) -> Self {
        let (least, most) = vector.range();
        let greatest = most.abs_diff(least) + 1;
        let (sign, best) = if is_descending { (-1, most) } else { (1, least) };
        let mut all =
            Vec::from_iter(vector.numerators.iter().map(|top| ((top - best) * sign) as u64));
        for (code, &state) in all.iter_mut().zip(&vector.states) {
            *code = if state == PRESENT { *code } else { greatest };
        }
        Self { all, greatest }
    }

    /// By their floats, and exactly where those cannot tell them apart. This is the plain twin.
    fn of_any(values: &Values, is_descending: bool, threads: usize) -> Self {
        let signed = |amount: Number| if is_descending { amount.negated() } else { amount };
        let amounts = Vec::from_iter(
            (0..values.len()).map(|at| values.scalar(at).map(|it| signed(it.amount))),
        );
        let floats = FloatCodes::new(f64::MIN_POSITIVE);
        let (least, most) = (floats.near(f64::MIN) - 1, floats.near(f64::MAX) + 2);
        let near = |amount: &Option<Number>| {
            amount.as_ref().map_or(most, |it| floats.code(it)).abs_diff(least)
        };
        let near = Self { all: amounts.iter().map(near).collect(), greatest: most.abs_diff(least) };
        let mut codes = near.refined(threads, |a, b| amounts[a].cmp(&amounts[b]));
        codes.greatest += 1;
        for (code, _) in codes.all.iter_mut().zip(&amounts).filter(|it| it.1.is_none()) {
            *code = codes.greatest;
        }
        codes
    }

    pub(crate) fn bits(&self) -> u32 {
        u64::BITS - self.greatest.leading_zeros()
    }

    fn serial_bits(&self) -> u32 {
        self.all.len().next_power_of_two().ilog2()
    }

    /// How many bits a code may have and yet be sorted in one word with its item's number.
    pub(crate) fn room(&self) -> u32 {
        63 - self.serial_bits()
    }

    /// The same in 32 bits. Those that were the greatest still are.
    pub(crate) fn narrowed(self, threads: usize) -> Self {
        if self.bits() <= 32 {
            return self;
        }
        let mut narrow = self.refined(threads, |_, _| Ordering::Equal);
        narrow.greatest += 1;
        for (code, _) in narrow.all.iter_mut().zip(&self.all).filter(|it| *it.1 == self.greatest) {
            *code = narrow.greatest;
        }
        narrow
    }

    /// The order by these codes, and then by the `next`.
    pub(crate) fn then(mut self, next: Self, threads: usize) -> Self {
        if self.greatest == 0 {
            return next;
        }
        if self.bits() + next.bits() > self.room() && self.bits() > self.serial_bits() {
            self = self.refined(threads, |_, _| Ordering::Equal);
        }
        let bits = next.bits().min(self.room().saturating_sub(self.bits()));
        let dropped = next.bits() - bits;
        for (code, next) in self.all.iter_mut().zip(&next.all) {
            *code = *code << bits | next >> dropped;
        }
        self.greatest = self.greatest << bits | next.greatest >> dropped;
        if dropped == 0 {
            self
        } else {
            self.refined(threads, |a, b| next.all[a].cmp(&next.all[b]))
        }
    }

    /// For each item, how many are better: by its code, and among equal codes by `order`.
    pub(crate) fn refined(
        &self,
        threads: usize,
        order: impl Fn(usize, usize) -> Ordering + Sync,
    ) -> Self {
        let mut all = vec![0; self.all.len()];
        self.each_place(threads, Some(order), |item, better| all[item] = better as u64);
        Self { greatest: all.len().saturating_sub(1) as u64, all }
    }

    /// Gives `take` each item from the best on, with how many are better.
    pub(crate) fn each_in_order(&self, threads: usize, take: impl FnMut(usize, usize)) {
        self.each_place(threads, None::<fn(usize, usize) -> Ordering>, take);
    }

    fn each_place(
        &self,
        threads: usize,
        order: Option<impl Fn(usize, usize) -> Ordering + Sync>,
        mut take: impl FnMut(usize, usize),
    ) {
        let (count, serial_bits) = (self.all.len(), self.serial_bits());
        // Results are often listed in their order.
        if order.is_none() && self.all.is_sorted() {
            let mut better = 0;
            return (0..count).for_each(|item| {
                better = if self.all[item] == self.all[better] { better } else { item };
                take(item, better);
            });
        }
        let dropped = self.bits().saturating_sub(self.room());
        let make = |part: usize, words: &mut Vec<u64>| {
            let own = self.all[part * ITEMS_A_PART..].iter().take(ITEMS_A_PART);
            let serials = (part * ITEMS_A_PART) as u64..;
            words.extend(
                own.zip(serials).map(|(code, serial)| code >> dropped << serial_bits | serial),
            );
        };
        let finish = |equals: &mut [u64], _: &mut Room| {
            if equals.len() == 1 || dropped == 0 && order.is_none() {
                return equals[0] |= STARTS_TIE;
            }
            let exactly = |a: &u64, b: &u64| {
                let [a, b] = [*a as usize, *b as usize];
                let later = || order.as_ref().map_or(Ordering::Equal, |order| order(a, b));
                self.all[a].cmp(&self.all[b]).then_with(later)
            };
            equals.sort_unstable_by(exactly);
            equals.chunk_by_mut(|a, b| exactly(a, b).is_eq()).for_each(|tie| tie[0] |= STARTS_TIE);
        };
        let sorted = sort_words(
            threads,
            (count, count.div_ceil(ITEMS_A_PART)),
            (self.bits() - dropped, serial_bits),
            (make, |_| false),
            (None::<fn(u64, bool)>, finish),
        );
        let mut better = 0;
        for (position, word) in sorted.into_iter().enumerate() {
            better = if word & STARTS_TIE == 0 { better } else { position };
            take((word & !STARTS_TIE) as usize, better);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Codes;

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn several_keys_order_as_their_lists_do(
            rows in prop::collection::vec([0..4u64, 0..4u64, 0..4u64], 0..200),
            shifts in [0..62u32, 0..62u32, 0..62u32],
        ) {
            let key = |at: usize| {
                let all = rows.iter().map(|row| (row[at] >> 1) << shifts[at] << 1 | row[at] & 1).collect();
                Codes { all, greatest: 2 << shifts[at] | 1 }
            };
            let mut found = vec![0; rows.len()];
            key(0).then(key(1), 2).then(key(2), 2).each_in_order(2, |item, better| found[item] = better);
            let better = rows.iter().map(|own| rows.iter().filter(|&other| other < own).count());
            prop_assert_eq!(found, Vec::from_iter(better));
        }
    }
}
