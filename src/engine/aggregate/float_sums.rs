//! Exact sums of long floats, each of which counts as its shortest decimal.
//!
//! Decimals with about as many places are in one band. A group has a sum of 128 bits for each band, which
//! two billion values cannot overflow.

use crate::value::{MOST_PLACES, Number, Unworkable, shortest_digits};

const BAND_PLACES: usize = 12;
const BANDS: usize = MOST_PLACES as usize / BAND_PLACES + 1;

/// By places: what brings a decimal to the most places of its band.
const FACTORS: [i64; BANDS * BAND_PLACES] = {
    let (mut factors, mut places) = ([1; _], 0);
    while places < factors.len() {
        factors[places] = 10i64.pow((BAND_PLACES - 1 - places % BAND_PLACES) as u32);
        places += 1;
    }
    factors
};

/// A member's float, as its digits and its places.
#[derive(Clone, Copy, Default)]
pub(super) struct Term {
    pub(super) member: u32,
    places: u32,
    digits: i64,
}

impl Term {
    /// Those of some rows, and the rows that are empty or have a float that is no such term.
    pub(super) fn of_rows(floats: &[f64], rows: &[u32]) -> (Vec<Self>, Vec<u32>) {
        let (mut terms, mut count, mut others) = (vec![Self::default(); rows.len()], 0, Vec::new());
        for &member in rows {
            match shortest_digits(floats[member as usize]) {
                Some((digits, places)) => {
                    terms[count] = Self { member, places, digits };
                    count += 1;
                }
                None => others.push(member),
            }
        }
        terms.truncate(count);
        (terms, others)
    }
}

/// By band and then by group. A band is empty until it has a term.
#[derive(Clone, Default)]
pub(crate) struct FloatSums([Vec<i128>; BANDS]);

impl FloatSums {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, group: usize, Term { places, digits, .. }: Term) {
        let term = i128::from(digits) * i128::from(FACTORS[places as usize]);
        self.add_in_band(places as usize / BAND_PLACES, group, term);
    }

    #[inline(always)]
    fn add_in_band(&mut self, band: usize, group: usize, term: i128) {
        let sums = &mut self.0[band];
        if sums.len() <= group {
            sums.resize(group + 1, 0);
        }
        sums[group] += term;
    }

    /// Joins groups: each gets the number that `numbers` has for it.
    pub(super) fn merge(&mut self, numbers: &[u32]) {
        for (band, sums) in std::mem::take(&mut self.0).into_iter().enumerate() {
            for (sum, &group) in sums.into_iter().zip(numbers) {
                self.add_in_band(band, group as usize, sum);
            }
        }
    }

    /// `start` and the group's terms.
    pub(crate) fn added_to(&self, start: Number, group: usize) -> Result<Number, Unworkable> {
        self.0.iter().enumerate().try_fold(start, |total, (band, sums)| {
            let places = ((band + 1) * BAND_PLACES - 1) as i32;
            match sums.get(group).filter(|&&sum| sum != 0) {
                Some(&sum) => {
                    total.plus(&Number::shifted(sum, -places).ok_or(Unworkable::TooLarge)?)
                }
                None => Ok(total),
            }
        })
    }
}
