//! Roots, powers and logarithms: exact where the result is a fraction, and else [irrational](super::irrational).
//! Beyond the range of a ball, a result is the decimal of its first 15 digits.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use super::ball::Ball;
use super::irrational::PRINTED_DIGITS;
use super::number::{MOST_BITS, Number, Unworkable};
use super::rounding::Rounding;

impl Number {
    /// In lowest terms, unless it is irrational or too long for that to be quick.
    fn short_fraction(&self) -> Option<BigRational> {
        (self.as_irrational().is_none() && self.as_long().is_none()).then(|| self.big())
    }

    pub(crate) fn square_root(&self) -> Result<Self, Unworkable> {
        if self.is_negative() {
            return Err(Unworkable::Undefined("the square root of a negative number"));
        }
        let exact = match self.terms() {
            Some((top, bottom)) => small_root(top as u128, bottom as u128).map(Ok),
            None => self.short_fraction().and_then(|big| exact_root(&big, 2)).map(Self::limited),
        };
        let number = if self.terms().is_some() { Self::of_surd } else { Self::of_ball };
        let irrational = || number(self.ball()?.square_root(), false).map(Ok);
        exact.or_else(irrational).unwrap_or_else(|| self.far_root())
    }

    fn far_root(&self) -> Result<Self, Unworkable> {
        // The root's whole digits, once it is scaled to have several more than are kept.
        let (top, bottom) = self.unreduced();
        let shift = PRINTED_DIGITS + 4 - (top.bits() as i64 - bottom.bits() as i64) * 301 / 2000;
        let hundreds = |count: i64| BigInt::from(100).pow(count.max(0) as u32);
        let digits = (top * hundreds(shift) / (bottom * hundreds(-shift))).sqrt().to_string();
        let cut = Self::decimal(digits.bytes(), -shift)?;
        cut.rounded(Rounding::HalfAwayFromZero, PRINTED_DIGITS + shift - digits.len() as i64)
    }

    pub(crate) fn to_the_power(&self, exponent: &Self) -> Result<Self, Unworkable> {
        let fraction = exponent.short_fraction();
        let whole = fraction.as_ref().filter(|fraction| fraction.is_integer());
        if self.is_negative() && whole.is_none() {
            return Err(Unworkable::Undefined("a negative number to a power that is not whole"));
        }
        if self.is_zero() && exponent.is_negative() {
            return Err(Unworkable::DivisionByZero);
        }
        let exact = || exact_power(&self.short_fraction()?, fraction.as_ref()?);
        if let Some(power) = exact().or_else(|| self.is_zero().then(|| Self::whole(0))) {
            return Ok(power);
        }
        if *exponent == Self::ratio(1, 2) {
            return self.square_root();
        }
        let size = self.abs();
        let ball = || Some((size.ball_of_logarithm()? * exponent.ball()?).exponential());
        let power = match ball().and_then(|ball| Self::of_ball(ball, false)) {
            Some(power) => power,
            None => from_float(libm::pow(float(&size)?, float(exponent)?))?,
        };
        let is_odd = whole.is_some_and(|whole| whole.numer().is_odd());
        Ok(if self.is_negative() && is_odd { power.negated() } else { power })
    }

    pub(crate) fn logarithm(&self) -> Result<Self, Unworkable> {
        if self.is_negative() || self.is_zero() {
            return Err(Unworkable::Undefined("the logarithm of 0 or of a negative number"));
        }
        if *self == Self::whole(1) {
            return Ok(Self::whole(0));
        }
        let logarithm = self.ball_of_logarithm().and_then(|ball| Self::of_ball(ball, false));
        // So near 1, the excess is its own logarithm to far more digits than are kept.
        logarithm.map_or_else(|| self.minus(&Self::whole(1)), Ok)
    }

    /// Of a positive number. There is none if it is too near 0 for a ball.
    fn ball_of_logarithm(&self) -> Option<Ball> {
        // Near 1, the digits that count would be lost on the way to a ball.
        if (self.approximate() - 1.0).abs() < 9e-4 {
            return Some(self.minus(&Self::whole(1)).ok()?.ball()?.logarithm_of_one_plus());
        }
        self.ball().map(Ball::logarithm).or_else(|| {
            let magnitude = self.magnitude();
            let digits = self.over(&Self::power_of_ten(magnitude).ok()?).ok()?.ball()?;
            let of_ten = Self::whole(10).ball()?.logarithm();
            Some(digits.logarithm() + of_ten * Self::whole(magnitude).ball()?)
        })
    }
}

/// The square root of a fraction of two words, if it is a fraction.
fn small_root(top: u128, bottom: u128) -> Option<Number> {
    let root = (top * bottom).isqrt();
    (root * root == top * bottom).then(|| Number::wide(root as i128, bottom as i128))
}

/// The power, if it is a fraction that is not too long.
fn exact_power(base: &BigRational, exponent: &BigRational) -> Option<Number> {
    let degree = exponent.denom().to_u32().filter(|&degree| u64::from(degree) <= MOST_BITS)?;
    let (root, times) = (exact_root(base, degree)?, exponent.numer());
    let bits = root.numer().bits().max(root.denom().bits()) - 1;
    // Of 0, 1 and -1, all even powers are alike, and so are all odd ones.
    let times = if bits == 0 && !times.is_zero() {
        2 - i32::from(times.is_odd())
    } else {
        times.to_i32()?
    };
    (bits * u64::from(times.unsigned_abs()) <= MOST_BITS).then_some(())?;
    Number::limited(root.pow(times)).ok()
}

fn exact_root(big: &BigRational, degree: u32) -> Option<BigRational> {
    let root =
        |whole: &BigInt| Some(whole.nth_root(degree)).filter(|root| root.pow(degree) == *whole);
    Some(BigRational::new_raw(root(big.numer())?, root(big.denom())?))
}

fn float(number: &Number) -> Result<f64, Unworkable> {
    Some(number.to_f64()).filter(|float| float.is_normal()).ok_or(Unworkable::TooLarge)
}

fn from_float(float: f64) -> Result<Number, Unworkable> {
    let rounded = format!("{float:.*e}", PRINTED_DIGITS as usize - 1).parse().ok();
    let rounded = rounded.filter(|_| float.is_normal());
    rounded.and_then(Number::shortest_decimal).ok_or(Unworkable::TooLarge)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_print_as_those_of_big_integers() {
        let terms = [2, 3, 7, 10, 99, 12_345, 999_999_999_989, i64::MAX];
        for (top, bottom) in terms.into_iter().flat_map(|top| terms.map(|bottom| (top, bottom))) {
            let number = Number::ratio(top, bottom);
            let [near, far] = [number.square_root(), number.far_root()].map(Result::unwrap);
            assert_eq!(near.to_string(), far.to_string(), "{top}/{bottom}");
        }
    }

    #[test]
    fn two_ways_to_one_value_give_one_number() {
        let root = |whole: i64| Number::whole(whole).square_root().unwrap();
        let ln = |whole: i64| Number::whole(whole).logarithm().unwrap();
        let power =
            |whole: i64| Number::whole(whole).to_the_power(&Number::ratio(181, 100)).unwrap();
        for (a, b) in (1..70).flat_map(|a| (1..70).map(move |b| (a, b))) {
            assert_eq!(root(a).times(&root(b)).unwrap(), root(a * b), "{a} {b}");
            assert_eq!(root(a).over(&root(b)).unwrap(), Number::ratio(a, b).square_root().unwrap());
            assert_eq!(ln(a).plus(&ln(b)).unwrap(), ln(a * b), "{a} {b}");
            assert_eq!(ln(a).minus(&ln(b)).unwrap(), Number::ratio(a, b).logarithm().unwrap());
            assert_eq!(power(a).times(&power(b)).unwrap(), power(a * b), "{a} {b}");
        }
        assert!(root(10i64.pow(17)) < root(10i64.pow(17) + 1));
    }
}
