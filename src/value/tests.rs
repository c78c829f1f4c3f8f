//! Numbers of every width against the library's big fractions, which are their plain twin.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use proptest::prelude::*;

use super::{Combine, Number, Rounding, Summary};

fn ten_to(exponent: i64) -> BigRational {
    BigRational::from(BigInt::from(10)).pow(exponent as i32)
}

/// A decimal, or one over another, made in both ways.
fn number() -> impl Strategy<Value = (Number, BigRational)> {
    let decimal = || {
        let digits =
            "[0-9]{1,3}|[1-9][0-9]{14,20}|[1-9][0-9]{35,41}|[125]0{0,20}|922337203685477580[78]";
        (digits, prop_oneof![4 => -20i64..3, 1 => -320i64..320]).prop_map(|(digits, exponent)| {
            let big = BigRational::from(digits.parse::<BigInt>().unwrap()) * ten_to(exponent);
            (Number::decimal(digits.bytes(), exponent).unwrap(), big)
        })
    };
    (decimal(), proptest::option::of(decimal()), any::<bool>()).prop_map(
        |(top, bottom, is_negative)| {
            let (number, big) = match bottom.filter(|it| !it.1.is_zero()) {
                Some(bottom) => (top.0.over(&bottom.0).unwrap(), top.1 / bottom.1),
                None => top,
            };
            if is_negative { (number.negated(), -big) } else { (number, big) }
        },
    )
}

proptest! {
    #![proptest_config(crate::seeded(1500))]

    #[test]
    fn arithmetic_is_that_of_big_fractions((a, x) in number(), (b, y) in number()) {
        prop_assert_eq!((a.cmp(&b), a.is_negative(), a.is_zero()), (x.cmp(&y), x.is_negative(), x.is_zero()));
        let mut results = vec![(a.plus(&b), &x + &y), (a.minus(&b), &x - &y), (a.times(&b), &x * &y)];
        results.extend((!y.is_zero()).then(|| (a.over(&b), &x / &y)));
        for (found, wanted) in results {
            let short = Number::limited(wanted.clone()).ok();
            match found {
                Ok(found) => prop_assert_eq!((found.to_i64(), found.big().into_raw()), (short.and_then(|short| short.to_i64()), wanted.into_raw())),
                Err(_) => prop_assert!(short.is_none()),
            }
        }
    }

    #[test]
    fn an_approximation_is_within_its_bound((number, big) in number()) {
        let nearest = big.to_f64().unwrap();
        if (1e-306..1e306).contains(&nearest.abs()) {
            prop_assert!(number.approximate().to_bits().abs_diff(nearest.to_bits()) < 15);
        } else {
            prop_assert!(!(1e-305..1e305).contains(&number.approximate().abs()));
        }
    }

    #[test]
    fn rounding_and_printing_are_those_of_big_fractions((number, big) in number(), places in -3i64..25) {
        let scaled = &big * ten_to(places);
        let wanted = [(Rounding::HalfAwayFromZero, scaled.round()), (Rounding::Floor, scaled.floor()), (Rounding::Ceiling, scaled.ceil())];
        for (rounding, steps) in wanted {
            prop_assert_eq!(number.rounded(rounding, places).unwrap().big(), steps / ten_to(places));
        }
        let text = number.to_string();
        let shown = text.split_once('.').map_or(0, |it| it.1.len() as i64);
        prop_assert_eq!(BigRational::from(text.replace('.', "").parse::<BigInt>().unwrap()), (&big * ten_to(shown)).round());
        let ends = (ten_to(800).numer() % big.denom()).is_zero();
        prop_assert_eq!(number.exact_places(), ends.then_some(shown as u32));
        let is_small = big.abs() < ten_to(-4);
        let has_six = if is_small { (ten_to(5)..ten_to(6)).contains(&(big.abs() * ten_to(shown))) } else { shown == 6 };
        prop_assert!(if ends { shown == 0 || !text.ends_with('0') } else { has_six }, "{}", text);
    }
}

#[test]
fn a_long_fraction_is_compared_rounded_and_worked_with_exactly() {
    let mut ratios: Vec<_> =
        (0..400).map(|at| Number::ratio(at - 150, 1_000_000_007 + at)).collect();
    let big: BigRational = ratios.iter().map(Number::big).sum();
    let sum = Summary::SUM.of(&mut ratios, [0; 2]).unwrap().unwrap();
    assert!(sum.as_long().is_some());
    for places in [0, 7, 17, 25, 60] {
        let floor = sum.rounded(Rounding::Floor, places).unwrap();
        assert_eq!(floor.big(), (&big * ten_to(places)).floor() / ten_to(places));
        assert!(floor < sum && sum < sum.rounded(Rounding::Ceiling, places).unwrap());
        let rest = floor.minus(&sum).unwrap();
        assert!(rest.is_negative() && rest.plus(&sum).unwrap() == floor);
        assert_eq!(rest.to_f64(), (floor.big() - &big).to_f64().unwrap());
    }
    assert_eq!(sum.over(&sum.negated()).unwrap().to_i64(), Some(-1));
    assert!(sum.minus(&sum).unwrap().is_zero());
}

#[test]
fn many_long_decimals_have_the_sum_and_the_deviation_of_big_fractions() {
    let terms = (1..100u64)
        .map(|at| (at.wrapping_mul(0x9E37_79B9_7F4A_7C15).to_string(), -17 - (at % 5 * 9) as i64));
    let mut numbers: Vec<_> = terms
        .map(|(digits, exponent)| Number::decimal(digits.bytes(), exponent).unwrap())
        .collect();
    numbers.extend([Number::ratio(1, 3), Number::whole(-7)]);
    let bigs: Vec<_> = numbers.iter().map(Number::big).collect();
    let (sum, count) = (bigs.iter().sum::<BigRational>(), BigInt::from(bigs.len()));
    let variance = bigs.iter().map(|it| (it - &sum / &count).pow(2)).sum::<BigRational>() / count;
    let mut of =
        |combine| Summary { combine, ..Summary::SUM }.of(&mut numbers, [0; 2]).unwrap().unwrap();
    assert_eq!(of(Combine::Sum).big(), sum);
    assert_eq!(
        of(Combine::Deviation(0)),
        Number::limited(variance).unwrap().square_root().unwrap()
    );
}
