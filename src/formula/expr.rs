//! Formulas once their names are bound, and what they are evaluated against.

use std::cmp::Ordering;
use std::ops::Range;

use super::held::Gathered;
use super::place::{Place, Standing};
use super::signature::{Calculation, TextChange};
use super::tie_style::TieStyle;
use super::typing::{Level, Needs, Type};
use crate::table::{Batch, CellReader, Files};
use crate::value::{Combine, Comparison, Operator, Scalar, Summary};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Connective {
    And,
    Or,
}

impl Connective {
    /// The value of a term that settles the whole.
    pub(super) fn decider(self) -> bool {
        self == Self::Or
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Aggregate {
    pub(super) summary: &'static Summary,
    /// The leading arguments that say how many values to take or to drop.
    pub(super) counts: Vec<Expr>,
    pub(super) operands: Vec<Operand>,
}

#[derive(Clone, Debug)]
pub(crate) enum Operand {
    /// The slot is set if the value is skipped when missing. Equal operands share a slot in every
    /// formula, so that a cell which two functions skip is counted once.
    Value(Expr, Option<usize>),
    /// `highest(n, ...)` or `lowest(n, ...)`.
    Pick { is_highest: bool, count: Expr, among: Vec<Operand> },
}

impl Aggregate {
    /// Without the counts.
    pub(crate) fn values(&self) -> Vec<&Expr> {
        self.operands.iter().flat_map(Operand::values).collect()
    }

    pub(crate) fn combine(&self) -> Combine {
        self.summary.combine
    }
}

impl Operand {
    pub(super) fn values(&self) -> Vec<&Expr> {
        match self {
            Self::Value(expr, _) => vec![expr],
            Self::Pick { among, .. } => among.iter().flat_map(Self::values).collect(),
        }
    }

    fn parts(&self) -> Vec<&Expr> {
        match self {
            Self::Value(expr, _) => vec![expr],
            Self::Pick { count, among, .. } => {
                among.iter().flat_map(Self::parts).chain([count]).collect()
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Expr {
    Constant(Scalar),
    /// `missing()`.
    Nothing,
    Text(String),
    Parameter(String),
    Column(usize),
    Derived(usize),
    /// A cell that is one branch beside numbers or truths, and so is read if it can be.
    Settle(Box<Expr>),
    /// A key that may be a cell of ordered categories, or infinity, as a number of the same order.
    InOwnOrder(Box<Expr>),
    Negate(Box<Expr>),

    Arithmetic(Box<Expr>, Vec<(Operator, Expr)>),
    Compare(Comparison, Box<[Expr; 2]>),
    /// Equality where only the values can tell whether they are numbers or text.
    Same(Box<[Expr; 2]>),
    /// Equality of two texts, their padding aside.
    SameText(Box<[Expr; 2]>),
    /// A function of the table, with an argument for each thing that it takes.
    Calculate(&'static Calculation, Vec<Expr>),
    ChangeText(&'static TextChange, Box<Expr>),
    Not(Box<Expr>),
    Logic(Connective, Vec<Expr>),
    /// Conditions with their values, and the value for when none holds.
    If(Vec<[Expr; 2]>, Box<Expr>),
    Coalesce(Vec<Expr>),
    IsMissing(Box<Expr>),
    CountPresent(Vec<Expr>),
    Aggregate(Box<Aggregate>),
    /// The number of the value, and then the values.
    Nth(Vec<Expr>),
    /// A text, and which of the numbers in it.
    NumberIn(Box<[Expr; 2]>),
    /// Values as one text, each with the places that it prints with.
    Concat(Vec<(Expr, Option<u32>)>),
    /// The sum of the maxima of those cells that are not missing.
    OutOf(Vec<Expr>),
    /// A cell of this column of a file that is joined on these calculated keys.
    Joined(usize, Vec<Expr>),
    RowNumber,
    Source,
    Standing(Standing),
    /// In the row of the other side, which is its neighbour in the batch.
    Opponent(Box<Expr>),
    /// A value from other rows, by its slot in [`Program::gatherings`].
    Held(usize),
}

impl Expr {
    pub(crate) fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Settle(it)
            | Self::InOwnOrder(it)
            | Self::Negate(it)
            | Self::ChangeText(_, it)
            | Self::Not(it)
            | Self::IsMissing(it)
            | Self::Opponent(it) => vec![it],
            Self::Arithmetic(first, steps) => {
                steps.iter().map(|it| &it.1).chain([&**first]).collect()
            }
            Self::Compare(_, sides)
            | Self::Same(sides)
            | Self::SameText(sides)
            | Self::NumberIn(sides) => sides.iter().collect(),
            Self::Calculate(_, all)
            | Self::Logic(_, all)
            | Self::Coalesce(all)
            | Self::CountPresent(all)
            | Self::OutOf(all)
            | Self::Joined(_, all)
            | Self::Nth(all) => all.iter().collect(),
            Self::Concat(parts) => parts.iter().map(|part| &part.0).collect(),
            Self::If(cases, otherwise) => cases.iter().flatten().chain([&**otherwise]).collect(),
            Self::Aggregate(it) => {
                it.operands.iter().flat_map(Operand::parts).chain(&it.counts).collect()
            }
            Self::Constant(_)
            | Self::Text(_)
            | Self::Parameter(_)
            | Self::Column(_)
            | Self::Derived(_)
            | Self::Nothing
            | Self::RowNumber
            | Self::Source
            | Self::Standing(_)
            | Self::Held(_) => Vec::new(),
        }
    }
}

/// How a value is got from other rows.
#[derive(Clone, Debug)]
pub(crate) struct Gathering {
    pub(crate) how: How,
    /// Whether it goes through the rows or through the competitors.
    pub(crate) over: Level,
    /// Those for which all of these are as given take part.
    pub(crate) filters: Vec<(Formula, bool)>,
    /// The columns in which a group agrees. Without any list, a group is one competitor's rows.
    pub(crate) per: Option<Vec<Formula>>,
    /// Members of a group that agree in these columns count as one. A [`Reduction`] has its own.
    pub(crate) once_per: Option<Vec<Formula>>,
    /// As it was written, for messages.
    pub(crate) text: String,
}

#[derive(Clone, Debug)]
pub(crate) enum How {
    /// One value for each group.
    Reduce(Reduction),
    /// Whether each value is among its group's highest or lowest.
    Among {
        is_highest: bool,
        count: Formula,
        value: Formula,
    },
    Rank(Vec<Key>, TieStyle),
    Lookup(Lookup),
    /// A row's value, which all of a competitor's rows must agree in.
    Steady(Formula),
    /// A row's own value, kept for when its row is read apart from the other side's.
    Copy(Formula),
    /// The place by a list of values, which is sorted best first unless it is read `backwards`.
    List {
        values: Vec<Formula>,
        is_descending: bool,
        backwards: bool,
        /// Innermost first.
        picks: Vec<Pick>,
    },
    /// The place by `keys` among those who are tied on the `earlier` ones.
    HeadToHead {
        earlier: Vec<Key>,
        keys: Vec<Key>,
        repeats: bool,
    },
}

impl How {
    /// The formula whose value in some row it is, as that stands.
    pub(crate) fn passed_on(&self) -> Option<&Formula> {
        match self {
            Self::Steady(value)
            | Self::Copy(value)
            | Self::Lookup(Lookup { value, .. })
            | Self::Reduce(Reduction { function: Reducer::Only, value, .. }) => Some(value),
            _ => None,
        }
    }
}

/// `present`, `highest` or `lowest` around some of a list's values.
#[derive(Clone, Debug)]
pub(crate) struct Pick {
    pub(crate) among: Range<usize>,
    pub(crate) skips_missing: bool,
    /// Whether the highest are taken, and how many.
    pub(crate) best: Option<(bool, Formula)>,
}

/// The `value` of the one competitor, or row, whose `keys` are what a member has `wanted`.
#[derive(Clone, Debug)]
pub(crate) struct Lookup {
    pub(crate) value: Formula,
    pub(crate) keys: Vec<Formula>,
    pub(crate) wanted: Vec<Formula>,
}

#[derive(Clone, Debug)]
pub(crate) struct Reduction {
    pub(crate) function: Reducer,
    pub(crate) value: Formula,
    /// The function's leading arguments.
    pub(crate) counts: Vec<Formula>,
    /// `highest` (true) and `lowest` around the value, innermost first.
    pub(crate) picks: Vec<(bool, Formula)>,
    pub(crate) skips_missing: bool,
    pub(crate) once_per: Option<Vec<Formula>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Reducer {
    Summary(&'static Summary),
    Nth,
    CountPresent,
    CountIf,
    CountDistinct,
    Only,
    List,
}

#[derive(Clone, Debug)]
pub(crate) struct Key {
    pub(crate) formula: Formula,
    pub(crate) is_descending: bool,
    /// Whether `asc` or `desc` was written.
    pub(crate) is_directed: bool,
    /// Whether a row that lacks it is ranked all the same, behind those that have it.
    pub(crate) is_missing_last: bool,
}

impl Key {
    /// `Less` if the first is better. A missing value loses in either direction.
    pub(crate) fn order(&self, a: &Option<Scalar>, b: &Option<Scalar>) -> Ordering {
        Scalar::better_first(a.as_ref(), b.as_ref(), self.is_descending)
    }
}

impl Reduction {
    /// Whether each `n` of the function is written as a number.
    pub(crate) fn has_fixed_counts(&self) -> bool {
        let mut counts = self.counts.iter().chain(self.picks.iter().map(|pick| &pick.1));
        counts.all(|count| matches!(count.expr, Expr::Constant(_)))
    }
}

impl Gathering {
    /// The columns in which the members agree that count as one.
    pub(crate) fn once_per(&self) -> Option<&[Formula]> {
        match &self.how {
            How::Reduce(reduction) => reduction.once_per.as_deref(),
            _ => self.once_per.as_deref(),
        }
    }

    /// Those whose values it takes from each member.
    pub(crate) fn values(&self) -> Vec<&Formula> {
        match &self.how {
            How::Reduce(Reduction { value, .. })
            | How::Among { value, .. }
            | How::Steady(value)
            | How::Copy(value) => vec![value],
            How::Lookup(Lookup { value, keys, wanted }) => {
                [value].into_iter().chain(keys).chain(wanted).collect()
            }
            How::Rank(keys, _) => keys.iter().map(|it| &it.formula).collect(),
            How::List { values, .. } => values.iter().collect(),
            How::HeadToHead { earlier, keys, .. } => {
                earlier.iter().chain(keys).map(|it| &it.formula).collect()
            }
        }
    }

    pub(crate) fn formulas(&self) -> Vec<&Formula> {
        let mut all: Vec<&Formula> = match &self.how {
            How::Reduce(it) => it.picks.iter().map(|pick| &pick.1).chain(&it.counts).collect(),
            How::Among { count, .. } => vec![count],
            How::List { picks, .. } => {
                picks.iter().flat_map(|pick| &pick.best).map(|best| &best.1).collect()
            }
            _ => Vec::new(),
        };
        all.extend(self.values());
        all.extend(self.filters.iter().map(|it| &it.0).chain(self.per.iter().flatten()));
        all.extend(self.once_per().unwrap_or_default());
        all
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Formula {
    pub(crate) expr: Expr,
    pub(crate) gives: Type,
    /// As it was written, for messages.
    pub(crate) text: String,
    /// The places that it prints with, if it is a `round(x, places)`.
    pub(crate) places: Option<u32>,
    pub(crate) reads_row: bool,
    pub(crate) needs: Needs,
    pub(crate) level: Level,
    /// Whether it needs other rows than its own, or those of its match.
    pub(crate) gathers: bool,
    pub(crate) depth: usize,
}

/// A parameter or quoted text that was read as an amount.
pub(crate) struct GivenValue {
    /// As the formula has it.
    pub(crate) name: String,
    pub(crate) is_a_percentage: bool,
    pub(crate) value: Scalar,
}

/// A percentage of the rules' own that a formula uses as a fraction.
pub(crate) struct MisusedPercentage {
    pub(crate) text: String,
    pub(crate) formula: String,
}

/// What the formulas of one set of rules share.
#[derive(Default)]
pub(crate) struct Program {
    pub(crate) derived: Vec<Formula>,
    /// Those of the first of them, which `--let` made.
    pub(crate) derived_names: Vec<String>,
    pub(crate) given_values: Vec<GivenValue>,
    pub(crate) misused_percentage: Option<MisusedPercentage>,
    /// The conditions of `count(condition)`. Each uses only earlier ones.
    pub(crate) conditions: Vec<Formula>,
    /// By skip slot: the least that any formula with it needs, which says where it is counted.
    pub(crate) skip_needs: Vec<Needs>,
    /// By input column: whether some formula may read it as a number.
    pub(crate) read_columns: Vec<bool>,
    /// By input column: whether any formula or option names it.
    pub(crate) used_columns: Vec<bool>,
    /// By input column: whether a formula looks into its text, as `starts_with` does.
    pub(crate) searched_columns: Vec<bool>,
    /// The names of the columns of each range, as the header has them.
    pub(crate) ranges: Vec<Vec<String>>,
    /// Each pattern of `columns(...)`, with the names that it matches.
    pub(crate) patterns: Vec<(String, Vec<String>)>,
    /// The columns whose cells `out_of` is asked about.
    pub(crate) columns_with_maxima: Vec<usize>,
    /// For each join on calculated keys: the columns that it adds, and those keys.
    pub(crate) calculated_joins: Vec<(Range<usize>, Vec<Formula>)>,
    pub(crate) numbers_rows: bool,
    /// Whether some formula calls `source()`.
    pub(crate) reads_source: bool,
    /// Whether some formula needs more of a group than the rows above.
    pub(crate) needs_whole_group: bool,
    /// Each uses only earlier ones.
    pub(crate) gatherings: Vec<Gathering>,
    /// Whether `--each` makes competitors of many rows.
    pub(crate) has_competitors: bool,
    pub(crate) has_sides: bool,
    pub(crate) files: Files,
}

impl Program {
    /// Whether the formula can be worked out for what is ranked.
    pub(crate) fn is_of_the_ranked(&self, formula: &Formula) -> bool {
        !self.has_competitors || formula.level < Level::Row
    }

    /// A countback or a head-to-head is none, and nor is a category: its number is only a place.
    pub(crate) fn is_one_value(&self, key: &Formula) -> bool {
        let Expr::Held(slot) = key.expr else { return !matches!(key.expr, Expr::InOwnOrder(_)) };
        !matches!(self.gatherings[slot].how, How::List { .. } | How::HeadToHead { .. })
    }

    /// Whether it is a derived column that gives only numbers, durations or dates.
    pub(crate) fn is_a_quantity(&self, expr: &Expr) -> bool {
        matches!(*expr, Expr::Derived(at) if self.derived[at].gives == Type::Quantity)
    }

    /// What an expression is in the end, through any derived columns that only give it a name.
    pub(crate) fn unnamed<'p>(&'p self, mut expr: &'p Expr) -> &'p Expr {
        while let Expr::Derived(at) = expr {
            expr = &self.derived[*at].expr;
        }
        expr
    }

    /// Whether a row has these values as soon as it is read, whatever the other rows hold.
    pub(crate) fn are_own_cells_enough(&self, formulas: &[Formula]) -> bool {
        let is_foreign = |part: &&Expr| {
            matches!(part, Expr::Joined(..) | Expr::RowNumber | Expr::Opponent(_) | Expr::Held(_))
        };
        formulas.iter().all(|own| own.needs == Needs::Row && !own.gathers)
            && !self.sources(formulas.iter().map(|own| &own.expr)).iter().any(is_foreign)
    }

    /// All that goes into these expressions, through derived columns and gathered values.
    pub(crate) fn sources<'p>(
        &'p self,
        roots: impl IntoIterator<Item = &'p Expr>,
    ) -> Vec<&'p Expr> {
        self.walk(roots, true)
    }

    /// The same, without what goes into gathered values.
    pub(crate) fn own_parts<'p>(&'p self, root: &'p Expr) -> Vec<&'p Expr> {
        self.walk([root], false)
    }

    fn walk<'p>(
        &'p self,
        roots: impl IntoIterator<Item = &'p Expr>,
        enters_gatherings: bool,
    ) -> Vec<&'p Expr> {
        let mut seen =
            [vec![false; self.derived.len()], vec![!enters_gatherings; self.gatherings.len()]];
        let (mut pending, mut found) = (Vec::from_iter(roots), Vec::new());
        while let Some(expr) = pending.pop() {
            match *expr {
                Expr::Derived(at) if !std::mem::replace(&mut seen[0][at], true) => {
                    pending.push(&self.derived[at].expr)
                }
                // The columns of `across()` are held past all gatherings.
                Expr::Held(slot)
                    if seen[1].get_mut(slot).is_some_and(|seen| !std::mem::replace(seen, true)) =>
                {
                    pending.extend(self.gatherings[slot].formulas().into_iter().map(|it| &it.expr));
                }
                _ => pending.extend(expr.parts()),
            }
            found.push(expr);
        }
        found
    }
}

/// A batch of rows, with all that formulas can ask about them.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub(crate) program: &'a Program,
    pub(crate) reader: &'a CellReader,
    pub(crate) batch: &'a Batch<'a>,
    pub(crate) gathered: &'a Gathered,
    /// By row; empty before ranking.
    pub(crate) places: &'a [Option<Place<'a>>],
}

impl<'a> Frame<'a> {
    /// The number of a row among the input's, unless it was added.
    pub(super) fn row_number(&self, row: usize) -> Option<i64> {
        let id = self.batch.id(row);
        let is_added = self.gathered.first_added.is_some_and(|first| id >= first);
        (!is_added).then_some(self.program.files.row_numbering()(id as u32))
    }

    /// Whether a string such as `NA` is itself in the column, and no missing mark.
    pub(super) fn keeps_strings(&self, column: usize) -> bool {
        self.reader.keeps_strings(
            column,
            self.program.read_columns[self.reader.schema.unpivoted_into(column)],
        )
    }

    pub(super) fn place(&self, row: usize) -> Option<&'a Place<'a>> {
        self.places.get(row)?.as_ref()
    }
}
