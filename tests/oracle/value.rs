//! Values as fractions: how they are read, combined, summarised and printed.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::formula::{Direction, Function, Pick};

/// The one word for a missing mark that the sheets use, besides the empty cell.
pub(crate) const MISSING_WORD: &str = "DNF";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Value {
    Missing,
    Truth(bool),
    Number(BigRational),
    Text(String),
}

fn whole(number: impl Into<BigInt>) -> BigRational {
    BigRational::from_integer(number.into())
}

impl Value {
    pub(crate) fn whole(number: impl Into<BigInt>) -> Self {
        Self::Number(whole(number))
    }

    /// Reads a decimal with either mark. Any other text gives `None`.
    pub(crate) fn mark(cell: &str) -> Option<Self> {
        if cell.is_empty() || cell == MISSING_WORD {
            return Some(Self::Missing);
        }
        let (units, places) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
        let digits: BigInt = format!("{units}{places}").parse().ok()?;
        Some(Self::Number(whole(digits) / whole(10).pow(places.len() as i32)))
    }

    pub(crate) fn is_true(&self) -> bool {
        *self == Self::Truth(true)
    }

    pub(crate) fn is_present(&self) -> bool {
        *self != Self::Missing
    }

    /// `Less` if `self` is the better one. A missing value loses in both directions.
    pub(crate) fn against(&self, other: &Self, direction: Direction) -> Ordering {
        other.is_present().cmp(&self.is_present()).then_with(|| match direction {
            Direction::Ascending => self.cmp(other),
            Direction::Descending => other.cmp(self),
        })
    }

    pub(crate) fn operator(&self, sign: &str, other: &Self) -> Self {
        match (self, sign, other) {
            (Self::Truth(false), "and", _) | (_, "and", Self::Truth(false)) => Self::Truth(false),
            (Self::Truth(true), "or", _) | (_, "or", Self::Truth(true)) => Self::Truth(true),
            (Self::Missing, ..) | (.., Self::Missing) => Self::Missing,
            (_, "and" | "or", _) => self.clone(),
            (_, "==", _) => Self::Truth(self == other),
            (_, "!=", _) => Self::Truth(self != other),
            (_, "<", _) => Self::Truth(self < other),
            (_, "<=", _) => Self::Truth(self <= other),
            (_, ">", _) => Self::Truth(self > other),
            (_, ">=", _) => Self::Truth(self >= other),
            (Self::Number(a), "+", Self::Number(b)) => Self::Number(a + b),
            (Self::Number(a), "-", Self::Number(b)) => Self::Number(a - b),
            (Self::Number(a), "*", Self::Number(b)) => Self::Number(a * b),
            (Self::Number(a), "/", Self::Number(b)) => Self::Number(a / b),
            _ => panic!("no rule for {self:?} {sign} {other:?}"),
        }
    }

    pub(crate) fn call(name: &str, parts: &[&Self]) -> Self {
        match (name, parts) {
            ("missing", [value]) => Self::Truth(!value.is_present()),
            ("not" | "if" | "nth" | "round", [Self::Missing, ..]) => Self::Missing,
            ("not", [Self::Truth(truth)]) => Self::Truth(!truth),
            ("if", [Self::Truth(true), value, _])
            | ("if", [Self::Truth(false), _, value])
            | ("coalesce", [Self::Missing, value] | [value, _]) => (*value).clone(),
            ("round", [Self::Number(number), Self::Number(places)]) => {
                let scale = whole(10).pow(places.to_i32().unwrap());
                Self::Number((number * &scale).round() / scale)
            }
            ("nth", [n, values @ ..]) => {
                let found = (1..).zip(values).find(|(at, _)| Self::whole(*at) == **n);
                found.map_or(Self::Missing, |(_, value)| (*value).clone())
            }
            _ => panic!("no rule for {name}{parts:?}"),
        }
    }

    /// A number is its shortest exact decimal, or is rounded to 6 places if that never ends: to 6
    /// significant digits if it is below 0.0001.
    pub(crate) fn printed(&self) -> String {
        match self {
            Self::Missing => String::new(),
            Self::Truth(truth) => truth.to_string(),
            Self::Text(text) => text.clone(),
            Self::Number(number) => {
                let most = number.denom().bits() as usize;
                let shifted = |places: usize| number * whole(10).pow(places as i32);
                let places = if shifted(most).is_integer() {
                    most
                } else if shifted(4).abs() < whole(1) {
                    (6..).find(|&places| shifted(places).abs() >= whole(100_000)).unwrap()
                } else {
                    6
                };
                let digits = shifted(places).round().to_integer();
                let sign = if digits.is_negative() { "-" } else { "" };
                let digits = format!("{:0>1$}", digits.abs().to_string(), places + 1);
                let (units, decimals) = digits.split_at(digits.len() - places);
                let text = format!("{sign}{units}.{}", decimals.trim_end_matches('0'));
                text.trim_end_matches('.').into()
            }
        }
    }
}

/// The exact root where that is a fraction, and else its first 30 places.
fn square_root(square: &BigRational) -> BigRational {
    let root = BigRational::new(square.numer().sqrt(), square.denom().sqrt());
    if &root * &root == *square {
        return root;
    }
    whole((square * whole(100).pow(30)).to_integer().sqrt()) / whole(10).pow(30)
}

/// `values` has one entry for each row that counts. With `skips`, missing ones do no harm.
pub(crate) fn summarise(function: Function, pick: Pick, values: &[Value], skips: bool) -> Value {
    use Function::*;

    let present = || values.iter().filter(|it| it.is_present());
    let (function, pick) = match function {
        CountPresent => return Value::whole(present().count()),
        CountIf => return Value::whole(present().filter(|it| it.is_true()).count()),
        CountDistinct => {
            let texts = present().map(Value::printed).filter(|it| !it.is_empty());
            return Value::whole(BTreeSet::from_iter(texts).len());
        }
        SumHighest(n) => (Sum, Pick::Highest(n)),
        SumLowest(n) => (Sum, Pick::Lowest(n)),
        Min | Max => (function, Pick::Present),
        _ => (function, pick),
    };
    if values.is_empty() && function == Sum {
        return Value::whole(0);
    }
    let skips = skips || matches!(pick, Pick::Present | Pick::Highest(_));
    if !skips && present().count() < values.len() {
        return Value::Missing;
    }

    let mut sorted = Vec::from_iter(present().map(|it| match it {
        Value::Number(number) => number.clone(),
        _ => panic!("{it:?} is not a number"),
    }));
    sorted.sort();
    let (low, high) = match (function, pick) {
        (TrimmedMean(low, high), _) => (low, high),
        (_, Pick::Highest(n)) => (sorted.len().saturating_sub(n), 0),
        (_, Pick::Lowest(n)) => (0, sorted.len().saturating_sub(n)),
        _ => (0, 0),
    };
    let count = sorted.len().saturating_sub(low + high);
    if count == 0 || (function, count) == (Stdev, 1) {
        return Value::Missing;
    }
    let kept = &sorted[low..low + count];
    let sum = kept.iter().fold(BigRational::zero(), |sum, it| sum + it);
    let mean = &sum / whole(count);
    let squares = || kept.iter().map(|it| (it - &mean).pow(2)).sum::<BigRational>();
    Value::Number(match function {
        Sum => sum,
        Mean | TrimmedMean(..) => mean,
        Median => (&kept[(count - 1) / 2] + &kept[count / 2]) / whole(2),
        Min => kept[0].clone(),
        Max => kept[count - 1].clone(),
        Product => kept.iter().product(),
        Stdev => square_root(&(squares() / whole(count - 1))),
        Stdevp => square_root(&(squares() / whole(count))),
        CountPresent | CountIf | CountDistinct | SumHighest(_) | SumLowest(_) => unreachable!(),
    })
}
