//! The shortest decimal of a float, in exact integer arithmetic and with no text on the way.

/// No float that [`shortest_digits`] takes needs more.
pub(crate) const MOST_PLACES: u32 = 27;

const FIVES: [u64; MOST_PLACES as usize + 1] = {
    let (mut fives, mut at) = ([1; _], 1);
    while at < fives.len() {
        fives[at] = 5 * fives[at - 1];
        at += 1;
    }
    fives
};

/// The digits and the places of the shortest decimal, which may end in zeros. It declines sizes outside
/// 10⁻¹¹ to 10¹⁵, powers of two, and a float that is halfway between two such decimals.
/// [`Number::shortest_of`](super::Number::shortest_of) is the plain twin.
///
/// The places are chosen so that the numbers which round to the float span 1 to 10 units of the last.
/// So at most one multiple of ten is among them, and if none is, the nearest unit is.
#[inline(always)]
pub(crate) fn shortest_digits(float: f64) -> Option<(i64, u32)> {
    let bits = float.to_bits();
    let (fraction, exponent) = (bits & ((1 << 52) - 1), (bits >> 52 & 0x7FF) as i32 - 1075);
    if fraction == 0 || !(-89..0).contains(&exponent) {
        return (float == 0.0).then_some((0, 0));
    }
    // 315,653 / 2²⁰ is the logarithm of 2 to the base 10.
    let places = -((exponent * 315_653) >> 20);
    let (half_step, shift) = (FIVES[places as usize], (1 - exponent - places) as u32 & 63);
    let middle = u128::from((fraction | 1 << 52) << 1) * u128::from(half_step);
    let units = |scaled: u128| (scaled >> shift) as u64;
    let (below, highest) =
        (units(middle - u128::from(half_step)), units(middle + u128::from(half_step)));
    let (tens, half) = (highest / 10 * 10, 1u64 << (shift - 1));
    if middle as u64 & (2 * half - 1) == half {
        return None;
    }
    let nearest = units(middle + u128::from(half));
    let digits = std::hint::select_unpredictable(tens > below, tens, nearest) as i64;
    let sign = bits as i64 >> 63;
    Some(((digits ^ sign) - sign, places as u32))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::shortest_digits;
    use crate::value::Number;

    proptest! {
        #![proptest_config(crate::seeded(20_000))]

        #[test]
        fn the_digits_are_those_that_print(
            fraction in 0..1u64 << 52,
            zeros in prop_oneof![Just(0), 0..52u32],
            exponent in 980..1080u64,
            typed in "-?[0-9]{1,8}\\.[0-9]{1,9}",
        ) {
            for float in [f64::from_bits(exponent << 52 | fraction >> zeros << zeros), typed.parse().unwrap()] {
                if let Some((digits, places)) = shortest_digits(float) {
                    prop_assert_eq!(Number::shifted(digits.into(), -(places as i32)), Number::shortest_of(float));
                }
            }
        }
    }

    #[test]
    fn an_ordinary_float_is_not_declined() {
        assert_eq!(shortest_digits(-1.0 / 3.0), Some((-33_333_333_333_333_330, 17)));
    }
}
