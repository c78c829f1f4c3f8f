//! Integers that never fall as a number rises, for numbers that have no common scale.
//!
//! The floats are cut into cells of 2²⁰ each, and a number's code is that of the cell it lies in. Its
//! approximation tells which, unless that is within its error of an edge; the number is then compared
//! with the edge exactly. So the code depends on the value alone, and not on the way to it.

use crate::value::Number;

const CELL_BITS: u32 = 20;
/// Moves the edges off round numbers, which would all need the exact comparison.
const OFFSET: u64 = 0x6_A09F;
/// How many floats [`Number::approximate`] may be off by.
const ERROR: u64 = 16;

/// All sizes near the ends of the floats' range, and beyond, count as one.
#[inline(always)]
fn bits(float: f64) -> u64 {
    float.abs().clamp(1e-305, 1e305).to_bits()
}

#[inline(always)]
fn cell(bits: u64) -> i64 {
    ((bits + OFFSET) >> CELL_BITS) as i64
}

/// The lowest and the highest cell of a number with this approximation.
#[inline(always)]
fn possible_cells(float: f64) -> (i64, i64) {
    (cell(bits(float) - ERROR), cell(bits(float) + ERROR))
}

#[derive(Clone, Copy)]
pub(crate) struct FloatCodes {
    /// The cell that has the code 1. The many between it and 0 take no bits.
    first_cell: i64,
}

impl FloatCodes {
    /// For numbers that are 0, or about as large as `smallest` or more.
    pub(crate) fn new(smallest: f64) -> Self {
        Self { first_cell: cell(bits(smallest)) }
    }

    #[inline(always)]
    fn signed(self, cell: i64, is_negative: bool) -> i64 {
        let size = (cell - self.first_cell).max(0) + 1;
        if is_negative { -size } else { size }
    }

    /// Within 1 of the code of a number with this approximation.
    pub(crate) fn near(self, float: f64) -> i64 {
        if float == 0.0 { 0 } else { self.signed(cell(bits(float)), float < 0.0) }
    }

    /// The code of any number with this approximation, if all have the same.
    #[inline]
    pub(crate) fn sure_code(self, float: f64) -> Option<i64> {
        let (code, is_sure) = self.likely_code(float);
        is_sure.then_some(code)
    }

    /// The same with no branch: a code, and whether it is sure.
    #[inline(always)]
    pub(crate) fn likely_code(self, float: f64) -> (i64, bool) {
        let (low, high) = possible_cells(float);
        (self.signed(low, float < 0.0), (low == high) & (float.abs() > 0.0))
    }

    pub(crate) fn code(self, number: &Number) -> i64 {
        if number.is_zero() {
            return 0;
        }
        let (low, high) = possible_cells(number.approximate());
        let reaches_high = || {
            let edge = f64::from_bits(((high as u64) << CELL_BITS) - OFFSET);
            Some(number.abs()) >= Number::of_float(edge)
        };
        self.signed(if low == high || reaches_high() { high } else { low }, number.is_negative())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_around_an_edge_are_on_their_own_side_of_it() {
        let codes = FloatCodes::new(1e-300);
        for float in [1e-290, 1e-9, 0.3, 1.0, 77.7, 1e18, 1e200] {
            let edge = f64::from_bits(((cell(bits(float)) as u64) << CELL_BITS) - OFFSET);
            let (code, exact) = (codes.near(edge), Number::of_float(edge).unwrap());
            // The edge to 15 digits and up to 45, so on either side of it and ever nearer.
            for digits in 14..45 {
                let text = format!("{edge:.digits$e}");
                let (mantissa, power) = text.split_once('e').unwrap();
                let exponent = power.parse::<i64>().unwrap() - digits as i64;
                let near =
                    Number::decimal(mantissa.bytes().filter(u8::is_ascii_digit), exponent).unwrap();
                let thirds =
                    near.over(&Number::whole(3)).unwrap().times(&Number::whole(3)).unwrap();
                let wanted = code - i64::from(near < exact);
                assert_eq!([&near, &thirds].map(|it| codes.code(it)), [wanted; 2], "{text}");
                assert_eq!(codes.code(&near.negated()), -wanted, "{text}");
            }
        }
    }
}
