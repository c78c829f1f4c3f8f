//! Exact fractions: two machine words where they fit, then [`Wide`] ones, and big integers behind those.
//! What is too long even for them, or is no fraction, has a form of its own.

use std::cmp::Ordering;
use std::num::NonZeroI64;
use std::sync::{Arc, OnceLock};

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use super::ball::Ball;
use super::big;
use super::operator::Operator;
use super::rounding::Rounding;
use super::wide::{TENS, Wide};

/// The longest numerator or denominator that is worked out at once.
pub(super) const MOST_BITS: u64 = 4096;

/// A power of ten past this is past [`MOST_BITS`].
const MOST_DIGITS: u64 = MOST_BITS;

/// An exact fraction. It prints as its shortest decimal, or to 6 places if that never ends, or
/// to 6 significant digits if it is also below 0.0001. An irrational result is held to 20 digits.
#[derive(Clone, Debug)]
pub struct Number(Fraction);

#[derive(Clone, Debug)]
enum Fraction {
    /// Not always in lowest terms. The denominator is positive.
    Small(i64, NonZeroI64),
    /// It is not 0.
    Large(Box<Large>),
}

#[derive(Clone, Debug)]
enum Large {
    /// It might be small in lowest terms.
    Wide(Wide),
    /// Reduced, and too long for 128 bits.
    Big(BigRational),
    /// It is too long for [`MOST_BITS`], and is no short decimal.
    Long(Arc<LongFraction>),
    Irrational(Box<Irrational>),
}

/// A numerator and a positive denominator, which are not reduced.
pub(super) type Terms = (BigInt, BigInt);

/// The calculation that makes it, since its operands are numbers again.
pub(super) struct LongFraction {
    pub(super) ball: Ball,
    /// It stands between each two operands. There are over two only in a sum or a product.
    pub(super) operator: Operator,
    pub(super) operands: Vec<Number>,
    pub(super) bits: u64,
    pub(super) depth: u32,
    pub(super) terms: OnceLock<Terms>,
}

#[derive(Clone, Debug)]
pub(super) struct Irrational {
    pub(super) ball: Ball,
    /// What it is in comparisons and roundings.
    pub(super) decimal: Wide,
    /// Whether it prints as a decimal that never ends, as most quotients do.
    pub(super) is_quotient: bool,
    /// Whether it is sure to be no fraction, as the root of one that is no square is.
    pub(super) is_surd: bool,
}

/// Why arithmetic has no result.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Unworkable {
    #[error("a division by zero")]
    DivisionByZero,
    #[error("too many digits to keep exact (over 4,096 bits)")]
    TooLarge,
    #[error("{0}")]
    Undefined(&'static str),
}

impl Number {
    /// `numerator / denominator`, for a positive denominator.
    #[inline]
    pub(crate) fn ratio(numerator: i64, denominator: i64) -> Self {
        let denominator = NonZeroI64::new(denominator).expect("a denominator is positive");
        Self(Fraction::Small(numerator, denominator))
    }

    #[inline]
    pub(crate) fn whole(number: i64) -> Self {
        Self::ratio(number, 1)
    }

    /// As [`Self::ratio`], for terms that may be too wide for a word.
    #[inline]
    pub(crate) fn wide(numerator: i128, denominator: i128) -> Self {
        Self::narrow(numerator, denominator)
            .unwrap_or_else(|| Self::unlimited(big::reduced(numerator.into(), denominator.into())))
    }

    #[inline]
    fn narrow(numerator: i128, denominator: i128) -> Option<Self> {
        Some(Self::ratio(numerator.try_into().ok()?, denominator.try_into().ok()?))
    }

    #[inline]
    pub(crate) fn of_wide(wide: Wide) -> Self {
        match wide.terms() {
            Some((top, bottom)) => Self::ratio(top, bottom),
            None if wide.top == 0 => Self::whole(0),
            None => Self(Fraction::Large(Box::new(Large::Wide(wide)))),
        }
    }

    pub(super) fn of_long(long: Arc<LongFraction>) -> Self {
        Self(Fraction::Large(Box::new(Large::Long(long))))
    }

    pub(super) fn of_irrational(irrational: Irrational) -> Self {
        Self(Fraction::Large(Box::new(Large::Irrational(irrational.into()))))
    }

    #[inline]
    fn as_large(&self) -> Option<&Large> {
        if let Fraction::Large(large) = &self.0 { Some(large) } else { None }
    }

    #[inline]
    pub(super) fn as_long(&self) -> Option<&LongFraction> {
        if let Large::Long(long) = self.as_large()? { Some(long) } else { None }
    }

    #[inline]
    pub(super) fn as_irrational(&self) -> Option<&Irrational> {
        if let Large::Irrational(irrational) = self.as_large()? { Some(irrational) } else { None }
    }

    /// Unless it is beyond the range of one.
    pub(super) fn ball(&self) -> Option<Ball> {
        let ball = match self.as_large() {
            Some(Large::Long(long)) => long.ball,
            Some(Large::Irrational(irrational)) => irrational.ball,
            Some(Large::Big(big)) => Ball::of_ratio(big.numer(), big.denom()),
            Some(Large::Wide(wide)) => Ball::of_wide(*wide),
            None => Ball::of_terms(self.terms()?),
        };
        (ball.is_usable() || self.is_zero()).then_some(ball)
    }

    pub(super) fn unreduced(&self) -> Terms {
        self.as_long().map_or_else(|| self.big().into_raw(), |long| long.terms().clone())
    }

    /// The fraction that it is compared as.
    #[inline]
    fn compared_wide(&self) -> Option<Wide> {
        self.as_wide().or_else(|| Some(self.as_irrational()?.decimal))
    }

    /// `digits` times ten to the power of `exponent`, unless that is far out.
    #[inline]
    pub(crate) fn shifted(digits: i128, exponent: i32) -> Option<Self> {
        if let (Ok(digits), -18..=0) = (i64::try_from(digits), exponent)
            && digits != 0
        {
            return Some(Self::ratio(digits, TENS[-exponent as usize] as i64));
        }
        Wide::new(digits, 1, if digits == 0 { 0 } else { exponent }).map(Self::of_wide)
    }

    /// Just what a finite float holds.
    pub(crate) fn of_float(float: f64) -> Option<Self> {
        BigRational::from_float(float).map(Self::unlimited)
    }

    /// ASCII `digits`, times ten to the power of `exponent`.
    pub(crate) fn decimal(
        digits: impl Iterator<Item = u8> + Clone,
        exponent: i64,
    ) -> Result<Self, Unworkable> {
        let digits = digits.map(|digit| digit - b'0');
        let append = |sum: i128, digit: u8| sum.checked_mul(10)?.checked_add(digit.into());
        match digits.clone().try_fold(0, append) {
            Some(0) => Ok(Self::whole(0)),
            Some(short) => match exponent.try_into().ok().and_then(|it| Self::shifted(short, it)) {
                Some(number) => Ok(number),
                None => Self::wide(short, 1).times(&Self::power_of_ten(exponent)?),
            },
            None if digits.clone().count() as u64 > 2 * MOST_DIGITS => Err(Unworkable::TooLarge),
            None => {
                let big = digits.fold(BigInt::zero(), |sum, digit| sum * 10 + digit);
                Self::unlimited(big.into()).times(&Self::power_of_ten(exponent)?)
            }
        }
    }

    pub(super) fn power_of_ten(exponent: i64) -> Result<Self, Unworkable> {
        let size = exponent.unsigned_abs();
        if size > MOST_DIGITS {
            return Err(Unworkable::TooLarge);
        }
        let far_out = || Self::unlimited(BigRational::from(BigInt::from(10)).pow(exponent as i32));
        Ok(Self::shifted(1, exponent as i32).unwrap_or_else(far_out))
    }

    fn unlimited(big: BigRational) -> Self {
        match (big.numer().to_i64(), big.denom().to_i64()) {
            (Some(numerator), Some(denominator)) => Self::ratio(numerator, denominator),
            _ => match big
                .numer()
                .to_i128()
                .zip(big.denom().to_i128())
                .and_then(|(top, bottom)| Wide::of_wide_terms(top, bottom))
            {
                Some(wide) => Self::of_wide(wide),
                None => Self(Fraction::Large(Box::new(Large::Big(big)))),
            },
        }
    }

    pub(super) fn limited(big: BigRational) -> Result<Self, Unworkable> {
        if big.numer().bits().max(big.denom().bits()) > MOST_BITS {
            return Err(Unworkable::TooLarge);
        }
        Ok(Self::unlimited(big))
    }

    /// In lowest terms.
    pub(super) fn big(&self) -> BigRational {
        match &self.0 {
            Fraction::Small(top, bottom) => {
                let common = i128::from(top.unsigned_abs().gcd(&bottom.get().unsigned_abs()));
                BigRational::new_raw(
                    (i128::from(*top) / common).into(),
                    (i128::from(bottom.get()) / common).into(),
                )
            }
            Fraction::Large(large) => match **large {
                Large::Wide(Wide { top, bottom, exponent }) => {
                    let power = |exponent: i32| BigInt::from(10).pow(exponent.max(0) as u32);
                    big::reduced(power(exponent) * top, power(-exponent) * bottom)
                }
                Large::Big(ref big) => big.clone(),
                Large::Long(ref long) => {
                    big::reduced(long.terms().0.clone(), long.terms().1.clone())
                }
                Large::Irrational(ref irrational) => Self::of_wide(irrational.decimal).big(),
            },
        }
    }

    #[inline]
    pub(crate) fn as_wide(&self) -> Option<Wide> {
        match &self.0 {
            Fraction::Small(top, bottom) => Some(Wide::of_terms(*top, bottom.get())),
            Fraction::Large(large) => match **large {
                Large::Wide(wide) => Some(wide),
                _ => None,
            },
        }
    }

    /// A numerator and a positive denominator, not always in lowest terms, if it is held as two words.
    #[inline]
    pub(crate) fn terms(&self) -> Option<(i64, i64)> {
        match self.0 {
            Fraction::Small(numerator, denominator) => Some((numerator, denominator.get())),
            Fraction::Large(_) => None,
        }
    }

    pub(crate) fn lowest_terms(&self) -> Option<(i64, i64)> {
        let Some((top, bottom)) = self.terms() else {
            return Self::unlimited(self.as_wide().map(|_| self.big())?).terms();
        };
        let common = top.unsigned_abs().gcd(&bottom.unsigned_abs()) as i64;
        Some((top / common, bottom / common))
    }

    #[inline]
    fn wide_terms(&self) -> Option<(i128, i128)> {
        (self.terms()).map(|(numerator, denominator)| (numerator.into(), denominator.into()))
    }

    /// The number, if it is whole and fits.
    pub fn to_i64(&self) -> Option<i64> {
        let (numerator, denominator) = self.terms().or_else(|| self.lowest_terms())?;
        (numerator % denominator == 0).then(|| numerator / denominator)
    }

    /// The nearest float, which is rarely exact.
    pub fn to_f64(&self) -> f64 {
        let are_floats = |(top, bottom): (i64, i64)| (top.unsigned_abs() | bottom as u64) < 1 << 53;
        if self.terms().is_some_and(are_floats) {
            return self.approximate();
        }
        match self.compared_wide() {
            None if self.as_long().is_some() => self.approximate(),
            Some(Wide { top, bottom: 1, exponent }) => {
                format!("{top}e{exponent}").parse().unwrap_or(f64::NAN)
            }
            _ => self.big().to_f64().unwrap_or(f64::NAN),
        }
    }

    /// A float that is fewer than 16 floats away, unless the number is beyond their normal range.
    #[inline]
    pub(crate) fn approximate(&self) -> f64 {
        match &self.0 {
            Fraction::Small(numerator, denominator) => *numerator as f64 / denominator.get() as f64,
            Fraction::Large(large) => match &**large {
                Large::Wide(wide) => wide.approximate(),
                Large::Big(big) => big.to_f64().unwrap_or(f64::NAN),
                Large::Long(long) => long.ball.nearest_float(),
                Large::Irrational(irrational) => irrational.decimal.approximate(),
            },
        }
    }

    /// The same, but NaN for one that is too small for a float.
    #[inline]
    pub(crate) fn approximate_or_nan(&self) -> f64 {
        Some(self.approximate()).filter(|&float| float != 0.0 || self.is_zero()).unwrap_or(f64::NAN)
    }

    pub(crate) fn is_zero(&self) -> bool {
        matches!(self.0, Fraction::Small(0, _))
    }

    #[inline]
    pub(crate) fn is_negative(&self) -> bool {
        match &self.0 {
            Fraction::Small(numerator, _) => *numerator < 0,
            Fraction::Large(large) => match &**large {
                Large::Wide(wide) => wide.top < 0,
                Large::Big(big) => big.is_negative(),
                Large::Long(_) | Large::Irrational(_) => self.approximate() < 0.0,
            },
        }
    }

    #[inline]
    pub(crate) fn negated(&self) -> Self {
        match self.wide_terms() {
            Some((numerator, denominator)) => Self::wide(-numerator, denominator),
            None => match self.as_large() {
                Some(Large::Wide(wide)) => Self::of_wide(wide.negated()),
                Some(Large::Irrational(irrational)) => Self::of_irrational(irrational.negated()),
                Some(Large::Long(_)) => Self::of_long(LongFraction::negative_of(self)),
                _ => Self::unlimited(-self.big()),
            },
        }
    }

    pub(crate) fn abs(&self) -> Self {
        if self.is_negative() { self.negated() } else { self.clone() }
    }

    #[inline]
    pub(crate) fn plus(&self, other: &Self) -> Result<Self, Unworkable> {
        let small = |a, b: i128, c, d: i128| {
            if b == d {
                return Self::narrow(a + c, b);
            }
            // Decimals keep the longer one's denominator, and so stay small without a gcd.
            let (low, high) = (b.min(d) as u64, b.max(d) as u64);
            match (high % low, i128::from(high / low)) {
                (0, scale) if b < d => Self::narrow(a * scale + c, d),
                (0, scale) => Self::narrow(a + c * scale, b),
                _ => Self::narrow(a * d + c * b, b * d),
            }
        };
        self.combined(other, small, Wide::plus, Operator::Add)
    }

    /// Tries an operation on ever wider integers. `small` is given `a / b` and `c / d`.
    #[inline(always)]
    fn combined(
        &self,
        other: &Self,
        small: impl Fn(i128, i128, i128, i128) -> Option<Self>,
        wide: impl Fn(Wide, Wide) -> Option<Wide>,
        operator: Operator,
    ) -> Result<Self, Unworkable> {
        let small = self
            .wide_terms()
            .zip(other.wide_terms())
            .and_then(|((a, b), (c, d))| small(a, b, c, d));
        match small.or_else(|| wide(self.as_wide()?, other.as_wide()?).map(Self::of_wide)) {
            Some(result) => Ok(result),
            None => self.combined_at_length(operator, other),
        }
    }

    fn combined_at_length(&self, operator: Operator, other: &Self) -> Result<Self, Unworkable> {
        let both = [self, other];
        if both.iter().any(|number| number.as_irrational().is_some()) {
            let is_quotient = match operator {
                Operator::Divide if other.as_wide().is_none() => true,
                Operator::Divide => self.is_endless() || Self::whole(1).over(other)?.is_endless(),
                _ => self.is_endless() || other.is_endless(),
            };
            let balls = self.ball().zip(other.ball());
            let ball = balls.map(|(left, right)| operator.apply(left, right));
            // A surd with a fraction other than 0 makes a surd.
            let is_surd = both.map(|it| it.as_irrational().is_some_and(|it| it.is_surd));
            let is_plain = both.map(|it| it.terms().is_some() && !it.is_zero());
            let is_surd = is_surd[0] && is_plain[1] || is_surd[1] && is_plain[0];
            let number = if is_surd { Self::of_surd } else { Self::of_ball };
            if let Some(result) = ball.and_then(|ball| number(ball, is_quotient)) {
                return Ok(result);
            }
        }
        if matches!(operator, Operator::Multiply | Operator::Divide)
            && both.iter().any(|number| number.is_zero())
        {
            return Ok(Self::whole(0));
        }
        let long = || LongFraction::number(operator, both.map(Self::clone).into());
        if both.iter().any(|number| number.as_long().is_some()) {
            return long();
        }
        let (left, right) = (self.big(), other.big());
        let result = match operator {
            Operator::Add => big::sum(&left, &right),
            Operator::Subtract => big::sum(&left, &-right),
            Operator::Multiply => big::product(&left, &right),
            Operator::Divide => big::product(&left, &right.recip()),
        };
        Self::limited(result).or_else(|_| long())
    }

    /// The sum of this and the `others`, or with [`Operator::Multiply`] their product.
    pub(crate) fn with_all(self, operator: Operator, others: &[Self]) -> Result<Self, Unworkable> {
        let mut result = self;
        for (at, next) in others.iter().enumerate() {
            let rest = &others[at..];
            if result.as_long().is_some() {
                let irrational = rest.iter().find(|number| number.as_irrational().is_some());
                if irrational.is_none() {
                    return LongFraction::number(operator, [&[result], rest].concat());
                }
                result = result.ball().and_then(|ball| Self::of_ball(ball, true)).unwrap_or(result);
            }
            result =
                if operator == Operator::Add { result.plus(next)? } else { result.times(next)? };
        }
        Ok(result)
    }

    pub(crate) fn minus(&self, other: &Self) -> Result<Self, Unworkable> {
        self.plus(&other.negated())
    }

    #[inline]
    pub(crate) fn times(&self, other: &Self) -> Result<Self, Unworkable> {
        self.combined(
            other,
            |a, b, c, d| Self::narrow(a * c, b * d),
            Wide::times,
            Operator::Multiply,
        )
    }

    #[inline]
    pub(crate) fn over(&self, other: &Self) -> Result<Self, Unworkable> {
        if other.is_zero() {
            return Err(Unworkable::DivisionByZero);
        }
        let small =
            |a: i128, b: i128, c: i128, d: i128| Self::narrow(a * d * c.signum(), b * c.abs());
        self.combined(other, small, Wide::over, Operator::Divide)
    }

    /// How far apart two numbers are. This is for showing, and so has no limit of size.
    pub(crate) fn distance(&self, other: &Self) -> Self {
        let unlimited = |_| Self::unlimited(self.big() - other.big());
        self.minus(other).unwrap_or_else(unlimited).abs()
    }

    /// To `places` after the point, or before it if they are negative.
    pub(crate) fn rounded(&self, rounding: Rounding, places: i64) -> Result<Self, Unworkable> {
        let quick = || {
            let places = i16::try_from(places).ok()?.into();
            Wide::new(self.compared_wide()?.steps(rounding, places)?, 1, -places)
        };
        if let Some(wide) = quick() {
            return Ok(Self::of_wide(wide));
        }
        if let Some(long) = self.as_long() {
            return long.rounded(rounding, places);
        }
        let scale = Self::power_of_ten(places)?.big();
        let (numerator, denominator) = big::product(&self.big(), &scale).into_raw();
        Self::limited(big::product(&rounding.divide(numerator, denominator).into(), &scale.recip()))
    }

    fn cmp_at_length(&self, other: &Self) -> Ordering {
        if self.as_long().or(other.as_long()).is_some() {
            let fraction =
                |number: &Self| number.compared_wide().map_or(number.clone(), Self::of_wide);
            if let Some(order) = LongFraction::evident_order(&fraction(self), &fraction(other)) {
                return order;
            }
        }
        // The library's own comparison recurses once for each term of a continued fraction.
        let ((a, b), (c, d)) = (self.unreduced(), other.unreduced());
        (a * d).cmp(&(c * b))
    }

    /// The floor of the number times `scale`, held within half the range of the result.
    pub(crate) fn floor_times(&self, scale: i64) -> i128 {
        const REACH: i128 = i128::MAX / 2;
        match self.wide_terms() {
            Some((top, bottom)) if bottom == scale.into() => top,
            Some((top, bottom)) => match i64::try_from(top * i128::from(scale)) {
                Ok(scaled) => scaled.div_euclid(bottom as i64).into(),
                Err(_) => (top * i128::from(scale)).div_euclid(bottom),
            },
            None => {
                let (top, bottom) = self.unreduced();
                let floor = (top * scale).div_floor(&bottom);
                let held = floor.clamp((-REACH).into(), REACH.into());
                held.to_i128().unwrap_or_default()
            }
        }
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.wide_terms(), other.wide_terms()) {
            (Some((a, b)), Some((c, d))) => (a * d).cmp(&(c * b)),
            _ => {
                let wides = self.compared_wide().zip(other.compared_wide());
                wides.and_then(|(a, b)| a.compared(b)).unwrap_or_else(|| self.cmp_at_length(other))
            }
        }
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}
