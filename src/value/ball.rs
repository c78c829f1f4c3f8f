//! A real number to about 31 digits, with a proven bound on its error: the sum of two floats, and a
//! radius. Only the basic operations of IEEE 754 decide the digits, so they are the same everywhere.

use std::ops::{Add, Div, Mul, Neg, RangeInclusive, Sub};
use std::sync::LazyLock;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::wide::{TENS, Wide};

/// No operation on pairs of floats below is off by more than this share of its result: 2⁻¹⁰¹.
const ROUNDING: f64 = 4e-31;
/// Makes up for the roundings in working out a radius.
const MARGIN: f64 = 1.0 + 1e-14;
/// Within this, both floats keep all their digits.
const SIZES: RangeInclusive<f64> = 1e-250..=1e250;
const MOST_EXPONENT: i32 = 280;
/// A fraction is recognised if its numerator times its denominator is below this.
const SIMPLE_TERMS: f64 = 1e13;
const LN_2: Ball =
    Ball { high: std::f64::consts::LN_2, low: 2.319_046_813_846_299_6e-17, radius: 1e-32 };

const FLOAT_TENS: [f64; TENS.len()] = {
    let (mut floats, mut at) = ([0.0; _], 0);
    while at < TENS.len() {
        floats[at] = TENS[at] as f64;
        at += 1;
    }
    floats
};

static POWERS_OF_TEN: LazyLock<Vec<Ball>> = LazyLock::new(|| {
    let power = |exponent: i32| {
        let tens = |count: i32| BigInt::from(10).pow(count.max(0) as u32);
        Ball::of_ratio(&tens(exponent), &tens(-exponent))
    };
    (-MOST_EXPONENT..=MOST_EXPONENT).map(power).collect()
});

/// The number is within `radius` of `high + low`. Past the floats' range it is not [usable](Self::is_usable).
#[derive(Clone, Copy, Debug)]
pub(super) struct Ball {
    high: f64,
    low: f64,
    radius: f64,
}

/// The rounded sum, and what the rounding lost.
fn exact_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let part = sum - a;
    (sum, (a - (sum - part)) + (b - part))
}

fn exact_product(a: f64, b: f64) -> (f64, f64) {
    let product = a * b;
    (product, a.mul_add(b, -product))
}

impl Ball {
    const UNUSABLE: Self = Self { high: f64::NAN, low: 0.0, radius: f64::NAN };

    const fn exactly(float: f64) -> Self {
        Self { high: float, low: 0.0, radius: 0.0 }
    }

    /// The result of one operation, whose operands' errors come to `inherited`.
    fn result(high: f64, low: f64, inherited: f64) -> Self {
        let (high, low) = exact_sum(high, low);
        Self { high, low, radius: (inherited + high.abs() * ROUNDING) * MARGIN }
    }

    fn of_whole(whole: i128) -> Self {
        // To convert all 128 bits takes a call.
        if let Ok(short) = i32::try_from(whole >> 22) {
            return Self::result(
                (i64::from(short) << 22 | whole as i64 & 0x3F_FFFF) as f64,
                0.0,
                0.0,
            );
        }
        let high = whole as f64;
        Self::result(high, (whole - high as i128) as f64, 0.0)
    }

    pub(super) fn of_terms((top, bottom): (i64, i64)) -> Self {
        Self::of_wide(Wide::of_terms(top, bottom))
    }

    fn power_of_ten(exponent: i32) -> Self {
        match exponent {
            0..=22 => Self::exactly(FLOAT_TENS[exponent as usize]),
            _ => usize::try_from(exponent + MOST_EXPONENT)
                .ok()
                .and_then(|at| POWERS_OF_TEN.get(at).copied())
                .unwrap_or(Self::UNUSABLE),
        }
    }

    fn times_ten_to(self, exponent: i32) -> Self {
        match exponent {
            0 => self,
            1.. => self * Self::power_of_ten(exponent),
            _ => self / Self::power_of_ten(-exponent),
        }
    }

    pub(super) fn of_wide(Wide { top, bottom, exponent }: Wide) -> Self {
        let top = Self::of_whole(top);
        (if bottom == 1 { top } else { top / Self::of_whole(bottom) }).times_ten_to(exponent)
    }

    /// `bottom` is positive.
    pub(super) fn of_ratio(top: &BigInt, bottom: &BigInt) -> Self {
        let shift = 120 - (top.bits() as i64 - bottom.bits() as i64);
        let quotient = (top << shift.max(0)) / (bottom << (-shift).max(0));
        match (quotient.to_i128(), i32::try_from(-shift)) {
            (Some(digits), Ok(exponent @ -1060..=900)) => {
                Self::of_whole(digits).times_two_to(exponent)
            }
            _ => Self::UNUSABLE,
        }
    }

    fn times_two_to(self, exponent: i32) -> Self {
        let [high, low, radius] =
            [self.high, self.low, self.radius].map(|float| libm::scalbn(float, exponent));
        Self { high, low, radius }
    }

    fn widened(self, error: f64) -> Self {
        Self { radius: (self.radius + error) * MARGIN, ..self }
    }

    pub(super) fn nearest_float(self) -> f64 {
        self.high
    }

    pub(super) fn is_usable(self) -> bool {
        SIZES.contains(&self.high.abs()) && self.radius.is_finite()
    }

    /// Whether the error leaves the sign in doubt. A result that underflowed has no radius.
    pub(super) fn may_be_zero(self) -> bool {
        self.high.abs() <= self.radius * MARGIN && self.radius.is_normal()
    }

    /// Whether so many significant digits are known.
    pub(super) fn has_digits(self, digits: usize) -> bool {
        self.radius * FLOAT_TENS[digits] < self.high.abs()
    }

    /// The nearest decimal of that many significant digits, or of as many as are known.
    pub(super) fn to_decimal(self, most_digits: usize) -> Option<Wide> {
        let digits = (1..=most_digits).rfind(|&digits| self.has_digits(digits)).unwrap_or(1);
        let places = digits as i32 - 1 - libm::log10(self.high.abs()).floor() as i32;
        let scaled = self.times_ten_to(places);
        let whole = scaled.high.round();
        let rest = (scaled.high - whole + scaled.low).round();
        Wide::new(whole as i128 + rest as i128, 1, -places).filter(|_| scaled.high.is_finite())
    }

    pub(super) fn contains(self, number: Wide) -> bool {
        (self - Self::of_wide(number)).may_be_zero()
    }

    /// The fraction of small terms that it cannot be told from, if there is one.
    pub(super) fn simple_fraction(self) -> Option<(i64, i64)> {
        self.has_digits(20).then_some(())?;
        // Any such fraction is among the convergents of the continued fraction.
        let size = self.high.abs();
        let (mut rest, mut last, mut before) = (size, [1.0, 0.0], [0.0, 1.0]);
        loop {
            let whole = rest as i64 as f64;
            (before, last) = (last, [whole * last[0] + before[0], whole * last[1] + before[1]]);
            let [top, bottom] = last;
            if top.max(1.0) * bottom >= SIMPLE_TERMS {
                return None;
            }
            if (size * bottom - top).abs() <= top * 1e-15 {
                let (top, bottom) = (top.copysign(self.high) as i64, bottom as i64);
                return self.contains(Wide::of_terms(top, bottom)).then_some((top, bottom));
            }
            rest = 1.0 / (rest - whole);
        }
    }

    /// Of a positive number.
    pub(super) fn square_root(self) -> Self {
        let root = self.high.sqrt();
        let (square, lost) = exact_product(root, root);
        let correction = (self.high - square - lost + self.low) / (2.0 * root);
        Self::result(root, correction, self.radius / root)
    }

    pub(super) fn exponential(self) -> Self {
        const HALVINGS: i32 = 6;
        if !(self.high.abs() < 700.0 && self.radius < 1e-3) {
            return Self::UNUSABLE;
        }
        let twos = (self.high / LN_2.high).round();
        let small = (self - LN_2 * Self::exactly(twos)).times_two_to(-HALVINGS);
        // The series without its leading 1, which would cost the small result its digits.
        let one = Self::exactly(1.0);
        let series =
            (2..=12).rev().fold(one, |sum, term| one + sum * small / Self::exactly(term.into()));
        let mut excess = series * small;
        excess = excess.widened(excess.high.abs() * 1e-36);
        for _ in 0..HALVINGS {
            excess = excess * (excess + Self::exactly(2.0));
        }
        (one + excess).times_two_to(twos as i32)
    }

    /// Of a positive number.
    pub(super) fn logarithm(self) -> Self {
        let guess = Self::exactly(libm::log(self.high));
        guess + (self * (-guess).exponential() - Self::exactly(1.0)).logarithm_of_one_plus()
    }

    /// Of a number below 0.001 in size.
    pub(super) fn logarithm_of_one_plus(self) -> Self {
        let size = self.high.abs() + self.radius;
        let terms = if size < 1e-12 { 3 } else { 11 };
        let inverse = |term: i32| Self::exactly(1.0) / Self::exactly(term.into());
        let series = (1..terms).rev().fold(inverse(terms), |sum, term| inverse(term) - sum * self);
        (series * self).widened(libm::pow(size, f64::from(terms + 1)))
    }
}

impl Neg for Ball {
    type Output = Self;

    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low, ..self }
    }
}

impl Add for Ball {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (high, lost) = exact_sum(self.high, other.high);
        let (low, lost_of_low) = exact_sum(self.low, other.low);
        let (high, low) = exact_sum(high, lost + low);
        Self::result(high, low + lost_of_low, self.radius + other.radius)
    }
}

impl Sub for Ball {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Ball {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let (high, lost) = exact_product(self.high, other.high);
        let inherited =
            self.radius * (other.high.abs() + other.radius) + other.radius * self.high.abs();
        Self::result(high, lost + (self.high * other.low + self.low * other.high), inherited)
    }
}

impl Div for Ball {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let first = self.high / other.high;
        let (product, lost) = exact_product(first, other.high);
        let rest = self.high - product - lost + self.low - first * other.low;
        let least_divisor = (other.high.abs() - other.radius).max(0.0);
        let inherited = (self.radius + first.abs() * other.radius) / least_divisor;
        Self::result(first, rest / other.high, inherited)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decimal(top: i128, exponent: i32) -> Ball {
        Ball::of_wide(Wide { top, bottom: 1, exponent })
    }

    #[test]
    fn a_ball_is_narrow_and_holds_the_true_value() {
        let [one, two, ten] = [1, 2, 10].map(|whole| decimal(whole, 0));
        for (ball, digits) in [
            (two.square_root(), 141_421_356_237_309_504_880_168_872_420_969_808),
            (one.exponential(), 271_828_182_845_904_523_536_028_747_135_266_250),
            (ten.logarithm(), 230_258_509_299_404_568_401_799_145_468_436_421),
            (
                decimal(1, -200).logarithm() / decimal(-200, 0),
                230_258_509_299_404_568_401_799_145_468_436_421,
            ),
            (
                (ten.logarithm() / two).exponential(),
                316_227_766_016_837_933_199_889_354_443_271_853,
            ),
        ] {
            assert!(ball.has_digits(28), "{ball:?}");
            assert!(ball.contains(Wide { top: digits, bottom: 1, exponent: -35 }), "{ball:?}");
            assert!(!ball.contains(Wide { top: digits + 10i128.pow(9), bottom: 1, exponent: -35 }));
        }
    }

    #[test]
    fn a_simple_fraction_is_recognised_from_either_side() {
        for (top, bottom) in (1..60).flat_map(|top| (1..60).map(move |bottom| (top, bottom))) {
            let root = |whole: i64| decimal((2 * whole * whole).into(), 0).square_root();
            let (found_top, found_bottom) = (root(top) / root(bottom)).simple_fraction().unwrap();
            assert_eq!(found_top * bottom, found_bottom * top);
            assert_eq!(root(top).simple_fraction(), None);
        }
    }
}
