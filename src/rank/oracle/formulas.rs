//! Random formulas, and what they give on big fractions, written with no thought for speed.

use std::fmt;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};
use proptest::prelude::*;
use proptest::sample::select;

pub(super) const COLUMNS: [&str; 4] = ["a", "b", "c", "d"];

#[derive(Debug)]
pub(super) struct DivisionByZero;

/// `None` is a missing value.
type Outcome<T> = Result<Option<T>, DivisionByZero>;

pub(super) struct Cells {
    pub(super) values: Vec<Option<BigRational>>,
    pub(super) row: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Amount {
    Column(usize),
    Constant(&'static str),
    Row,
    Unary(&'static str, Box<Amount>),
    Binary(Box<Amount>, char, Box<Amount>),
    Round(&'static str, Box<Amount>, i32),
    /// The function, its counts, its values, and whether `present` wraps them.
    Several(&'static str, [usize; 2], Vec<Amount>, bool),
    If(Vec<(Truth, Amount)>, Box<Amount>),
}

#[derive(Clone, Debug)]
pub(super) enum Truth {
    Compare(Box<Amount>, &'static str, Box<Amount>),
    Missing(Box<Amount>),
    Not(Box<Truth>),
    Logic(&'static str, Vec<Truth>),
}

pub(super) fn whole(number: impl Into<BigInt>) -> BigRational {
    BigRational::from(number.into())
}

pub(super) fn fraction(decimal: &str) -> Option<BigRational> {
    let places = decimal.split_once('.').map_or(0, |(_, places)| places.len());
    Some(whole(decimal.replace('.', "").parse::<BigInt>().ok()?) / whole(10).pow(places as i32))
}

pub(super) fn decimal(number: &BigRational) -> String {
    let scaled = |places: usize| number * whole(10).pow(places as i32);
    let longest = number.denom().bits() as usize;
    let ends = scaled(longest).is_integer();
    let is_small = scaled(4).abs() < whole(1);
    let places = match ends {
        true => (0..).find(|&places| scaled(places).is_integer()),
        false => (6..).find(|&places| !is_small || scaled(places).abs() >= whole(100_000)),
    };
    let places = places.unwrap();
    let steps = scaled(places).round().to_integer();
    let mut digits = format!("{:0>1$}", steps.abs().to_string(), places + 1);
    if places > 0 {
        digits.insert(digits.len() - places, '.');
    }
    format!("{}{digits}", if steps.is_negative() { "-" } else { "" })
}

impl Amount {
    pub(super) fn of(&self, cells: &Cells) -> Outcome<BigRational> {
        Ok(match self {
            Self::Column(at) => cells.values[*at].clone(),
            Self::Constant(text) => fraction(text),
            Self::Row => Some(whole(cells.row)),
            Self::Unary(name, x) => x.of(cells)?.map(|x| if *name == "-" { -x } else { x.abs() }),
            Self::Binary(x, operator, y) => match (x.of(cells)?.zip(y.of(cells)?), operator) {
                (None, _) => None,
                (Some((x, y)), '+') => Some(x + y),
                (Some((x, y)), '-') => Some(x - y),
                (Some((x, y)), '*') => Some(x * y),
                (Some((_, y)), _) if y.is_zero() => return Err(DivisionByZero),
                (Some((x, y)), _) => Some(x / y),
            },
            Self::Round(name, x, places) => x.of(cells)?.map(|x| {
                let scale = whole(10).pow(*places);
                let steps = match *name {
                    "round" => (x * &scale).round(),
                    "floor" => (x * &scale).floor(),
                    _ => (x * &scale).ceil(),
                };
                steps / scale
            }),
            Self::Several("coalesce", _, values, _) => {
                return values
                    .iter()
                    .map(|it| it.of(cells))
                    .find(|it| !matches!(it, Ok(None)))
                    .unwrap_or(Ok(None));
            }
            Self::Several(name, counts, values, wrapped) => {
                let values = values.iter().map(|it| it.of(cells)).collect::<Result<_, _>>()?;
                several(name, *counts, values, *wrapped)
            }
            Self::If(cases, otherwise) => {
                for (condition, value) in cases {
                    match condition.of(cells)? {
                        None => return Ok(None),
                        Some(true) => return value.of(cells),
                        Some(false) => {}
                    }
                }
                otherwise.of(cells)?
            }
        })
    }
}

fn several(
    name: &str,
    [low, high]: [usize; 2],
    values: Vec<Option<BigRational>>,
    wrapped: bool,
) -> Option<BigRational> {
    let mut present: Vec<BigRational> = values.iter().flatten().cloned().collect();
    let count = present.len();
    if name == "count_present" {
        return Some(whole(count));
    }
    let skips = wrapped || ["min", "max", "sum_highest"].contains(&name);
    if count == 0 || (count < values.len() && !skips) {
        return None;
    }
    present.sort();
    let trimmed =
        || (low + high < count).then(|| present[low..count - high].iter().sum::<BigRational>());
    match name {
        "min" => present.first().cloned(),
        "max" => present.last().cloned(),
        "sum" => Some(present.iter().sum()),
        "mean" => Some(present.iter().sum::<BigRational>() / whole(count)),
        "median" => Some((&present[(count - 1) / 2] + &present[count / 2]) / whole(2)),
        "sum_highest" => Some(present.iter().rev().take(low).sum()),
        "sum_lowest" => Some(present.iter().take(low).sum()),
        "trimmed_sum" => trimmed(),
        _ => trimmed().map(|sum| sum / whole(count - low - high)),
    }
}

impl Truth {
    pub(super) fn of(&self, cells: &Cells) -> Outcome<bool> {
        Ok(match self {
            Self::Compare(x, sign, y) => x.of(cells)?.zip(y.of(cells)?).map(|(x, y)| match *sign {
                "<" => x < y,
                "<=" => x <= y,
                ">" => x > y,
                ">=" => x >= y,
                "+ 0 ==" => x == y,
                _ => x != y,
            }),
            Self::Missing(x) => Some(x.of(cells)?.is_none()),
            Self::Not(x) => x.of(cells)?.map(|holds| !holds),
            Self::Logic(word, terms) => {
                let mut result = Some(*word == "and");
                for term in terms {
                    match term.of(cells)? {
                        Some(holds) if holds == (*word == "or") => return Ok(Some(holds)),
                        Some(_) => {}
                        None => result = None,
                    }
                }
                result
            }
        })
    }
}

fn joined<T: fmt::Display>(items: &[T], between: &str) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join(between)
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Column(at) => f.write_str(COLUMNS[*at]),
            Self::Constant(text) => f.write_str(text),
            Self::Row => f.write_str("row()"),
            Self::Unary(name, x) => write!(f, "{name}({x})"),
            Self::Binary(x, operator, y) => write!(f, "({x} {operator} {y})"),
            Self::Round(name, x, places) => write!(f, "{name}({x}, {places})"),
            Self::Several(name, [low, high], values, wrapped) => {
                let counts = match name.split('_').next() {
                    Some("trimmed") => format!("{low}, {high}, "),
                    Some("sum") if *name != "sum" => format!("{low}, "),
                    _ => String::new(),
                };
                match joined(values, ", ") {
                    values if *wrapped => write!(f, "{name}({counts}present({values}))"),
                    values => write!(f, "{name}({counts}{values})"),
                }
            }
            Self::If(cases, otherwise) => {
                let cases: Vec<_> =
                    cases.iter().map(|(when, then)| format!("{when}, {then}")).collect();
                write!(f, "if({}, {otherwise})", joined(&cases, ", "))
            }
        }
    }
}

impl fmt::Display for Truth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Compare(x, sign, y) => write!(f, "{x} {sign} {y}"),
            Self::Missing(x) => write!(f, "missing({x})"),
            Self::Not(x) => write!(f, "not ({x})"),
            Self::Logic(word, terms) => write!(f, "({})", joined(terms, &format!(" {word} "))),
        }
    }
}

pub(super) fn truths(amounts: BoxedStrategy<Amount>) -> BoxedStrategy<Truth> {
    // Two bare cells would be compared as text where one is missing, hence the `+ 0`.
    let signs = select(&["<", "<=", ">", ">=", "+ 0 ==", "+ 0 !="][..]);
    let simple = prop_oneof![
        5 => (amounts.clone(), signs, amounts.clone()).prop_map(|(x, sign, y)| Truth::Compare(x.into(), sign, y.into())),
        1 => amounts.prop_map(|x| Truth::Missing(x.into())),
    ];
    let compound = |inner: BoxedStrategy<Truth>| {
        let terms = (select(&["and", "or"][..]), prop::collection::vec(inner.clone(), 2..4));
        prop_oneof![
            inner.prop_map(|x| Truth::Not(x.into())),
            terms.prop_map(|(word, terms)| Truth::Logic(word, terms))
        ]
    };
    simple.prop_recursive(2, 4, 2, compound).boxed()
}

pub(super) fn amounts() -> BoxedStrategy<Amount> {
    let constants =
        &["0", "1", "2", "3", "0.3", "0.7", "1.5", "100", "3000000019", "0.0000001"][..];
    let leaf = prop_oneof![
        24 => (0..COLUMNS.len()).prop_map(Amount::Column),
        8 => select(constants).prop_map(Amount::Constant),
        1 => Just(Amount::Row),
    ];
    let names = &[
        "sum",
        "mean",
        "median",
        "min",
        "max",
        "sum_highest",
        "sum_lowest",
        "trimmed_sum",
        "trimmed_mean",
        "count_present",
        "coalesce",
    ][..];
    let branch = move |inner: BoxedStrategy<Amount>| {
        let x = || inner.clone().prop_map(Box::new);
        let values = prop::collection::vec(inner.clone(), 2..5);
        let cases = prop::collection::vec((truths(inner.clone()), inner.clone()), 1..3);
        prop_oneof![
            1 => (select(&["-", "abs"][..]), x()).prop_map(|(name, x)| Amount::Unary(name, x)),
            6 => (x(), select(&['+', '+', '-', '*', '/'][..]), x()).prop_map(|(x, operator, y)| Amount::Binary(x, operator, y)),
            2 => (select(&["round", "floor", "ceil"][..]), x(), -1..4).prop_map(|(name, x, places)| Amount::Round(name, x, places)),
            4 => (select(names), [0..3usize, 0..2usize], values, any::<bool>()).prop_map(|(name, counts, values, wrapped)| Amount::Several(name, counts, values, wrapped)),
            2 => (cases, x()).prop_map(|(cases, otherwise)| Amount::If(cases, otherwise)),
        ]
    };
    leaf.prop_recursive(3, 10, 2, branch).boxed()
}
