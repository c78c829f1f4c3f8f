//! What an entry in the table of functions consists of.

use std::borrow::Cow;

use super::fault::{Outcome, misfit};
use super::place::Standing;
use super::typing::Type;
use crate::value::{Combine, Curve, Rounding, Scalar, Summary, Value};

/// A function of formulas, as [`functions`](crate::rank::functions) lists them.
#[derive(Debug)]
pub struct Function {
    pub(super) name: &'static str,
    pub(super) usage: &'static str,
    pub(super) help: &'static str,
    pub(super) rule: Rule,
}

/// What a function takes and gives, and how it is worked out.
#[derive(Debug)]
pub(super) enum Rule {
    Calculate(Calculation),
    ChangeText(TextChange),
    Summarise(Summary),
    /// Known after ranking.
    Standing(Standing),
    // These decide which arguments are worked out, or look at missing ones, so the evaluators know
    // each by name.
    If,
    Coalesce,
    Missing,
    Present,
    CountPresent,
    /// `highest` (true) or `lowest`, which stand only within a function of several values.
    Pick(bool),
    Nth,
    NumberIn,
    RowNumber,
    Source,
    Concat,
    OutOf,
    Tile,
    /// `columns`, which the parser knows.
    Columns,
    // These take their values from many rows.
    CountIf,
    CountDistinct,
    Only,
    ListTexts,
    Lookup,
    /// `among_highest` (true) or `among_lowest`.
    Among(bool),
    // These stand only as whole keys.
    List {
        backwards: bool,
    },
    HeadToHead {
        repeats: bool,
    },
}

/// A function of a fixed list of arguments from one row. It is missing if any of them is.
#[derive(Debug)]
pub(crate) struct Calculation {
    pub(super) takes: &'static [Takes],
    /// [`Type::Quantity`] or [`Type::Truth`].
    pub(super) gives: Type,
    /// The definition.
    pub(super) exact: Exact,
    /// The same for whole columns. Without it, `exact` is called for each row.
    pub(super) by_column: Option<ByColumn>,
    /// Whether the result prints with just the places that were asked for.
    pub(super) prints_places: bool,
    /// Whether it is always a whole number.
    pub(super) is_whole: bool,
}

pub(super) type Exact = fn(Arguments<'_>) -> Outcome<Scalar>;

/// What vectors can do to a first argument themselves.
#[derive(Clone, Copy, Debug)]
pub(super) enum ByColumn {
    Size,
    Rounded(Rounding),
    /// Only on the way to a rounding, as floats.
    Approximated(Curve),
}

/// A function from one text to another, which cannot fail.
#[derive(Debug)]
pub(crate) struct TextChange(pub(super) for<'a> fn(Cow<'a, str>) -> Cow<'a, str>);

impl TextChange {
    pub(crate) fn keeps_letter_case(&self) -> bool {
        (self.0)("Aa".into()) == "Aa"
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Takes {
    /// A number or a duration.
    Amount,
    /// A number of decimal places. It comes last, and is 0 if it is left out.
    Places,
    Text,
    Date,
    /// Any value, as `concat` has it.
    Printed,
}

/// One row's arguments, each of the sort that its function takes there.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a>(pub(super) &'a [Value<'a>]);

impl<'a> Arguments<'a> {
    pub(super) fn amount(self, at: usize) -> &'a Scalar {
        match &self.0[at] {
            Value::Scalar(scalar) => scalar,
            _ => unreachable!("the function takes no amount here"),
        }
    }

    pub(super) fn places(self, at: usize) -> Outcome<i64> {
        let places = self.amount(at);
        places.as_places().ok_or_else(|| misfit(places, "a number of places from -1000 to 1000"))
    }

    pub(super) fn text(self, at: usize) -> &'a str {
        match &self.0[at] {
            Value::Text(text) => text,
            _ => unreachable!("the function takes no text here"),
        }
    }
}

impl Calculation {
    pub(crate) fn is_a_rounding(&self) -> bool {
        self.takes.contains(&Takes::Places)
    }
}

impl Function {
    /// Its name, in lower case.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// How it is written, as `round(x) or round(x, places)`.
    pub fn usage(&self) -> &'static str {
        self.usage
    }

    /// What it gives, in a few words.
    pub fn help(&self) -> &'static str {
        self.help
    }

    pub(super) fn takes(&self, arguments: usize) -> bool {
        match &self.rule {
            Rule::Calculate(Calculation { takes, .. }) => {
                arguments == takes.len() || takes.get(arguments..) == Some(&[Takes::Places])
            }
            Rule::Summarise(summary) if summary.combine == Combine::Percentile => arguments > 1,
            Rule::Summarise(summary) => arguments > summary.counts,
            Rule::Concat | Rule::OutOf => arguments > 0,
            Rule::CountPresent | Rule::Coalesce | Rule::List { .. } | Rule::HeadToHead { .. } => {
                arguments > 0
            }
            Rule::Nth => arguments > 1,
            Rule::NumberIn | Rule::Lookup | Rule::Among(_) => arguments == 2,
            Rule::Present | Rule::Pick(_) | Rule::Columns => false,
            Rule::Only | Rule::ListTexts | Rule::Tile => arguments == 1,
            Rule::ChangeText(_) | Rule::CountIf | Rule::CountDistinct => arguments == 1,
            Rule::If => arguments >= 3 && arguments % 2 == 1,
            Rule::Standing(Standing::Count) | Rule::Missing => arguments <= 1,
            Rule::Standing(Standing::Rank) => true,
            Rule::Standing(_) | Rule::RowNumber | Rule::Source => arguments == 0,
        }
    }
}
