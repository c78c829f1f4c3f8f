//! Formulas and keys as trees, and how they are written on the command line.

use std::fmt::{self, Display, Formatter};

/// What a value belongs to. A formula belongs to the last of these that one of its parts does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Constant,
    Competitor,
    Row,
}

pub(crate) type Column = &'static str;

/// The columns that `RANGE` stands for.
pub(crate) const RANGE_COLUMNS: [Column; 3] = ["p1", "p2", "p3"];
const RANGE: &str = "p1..p3";

#[derive(Clone)]
pub(crate) enum Formula {
    Number(i32),
    Text(&'static str),
    /// A cell that is read as a number.
    Mark(Column, Level),
    /// A cell that is read as text.
    Word(Column, Level),
    /// A `--let`, with what it stands for.
    Named(String, Box<Formula>),
    /// Holds a cell or a `--let`.
    Opponent(Box<Formula>),
    /// `x == opponent.x`, which compares two cells and so has rules of its own.
    Draw(Column),
    Operator(Box<Formula>, &'static str, Box<Formula>),
    /// `not`, `missing`, `if`, `coalesce`, `nth` or `round`.
    Call(&'static str, Vec<Formula>),
    Summary(Function, Pick, Values, Scope),
    Among(Direction, usize, Values),
    Place(Vec<Key>, Option<Box<Formula>>, Vec<Column>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Function {
    Sum,
    Mean,
    Median,
    Min,
    Max,
    Product,
    Stdev,
    Stdevp,
    SumHighest(usize),
    SumLowest(usize),
    TrimmedMean(usize, usize),
    CountPresent,
    CountIf,
    CountDistinct,
}

/// Which of its values a function gets.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pick {
    All,
    Present,
    Highest(usize),
    Lowest(usize),
}

#[derive(Clone)]
pub(crate) enum Values {
    /// The cells of `RANGE_COLUMNS` in one row.
    Range,
    /// One value from each of many rows or competitors, and its `where`.
    Many(Box<Formula>, Option<Box<Formula>>),
}

#[derive(Clone, PartialEq)]
pub(crate) enum Scope {
    Own,
    OncePer(Column),
    /// With no columns, this is `overall`.
    Per(Vec<Column>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Ascending,
    Descending,
}

#[derive(Clone)]
pub(crate) enum Key {
    Value(Formula, Direction),
    Countback(Values, Direction),
    Backwards(Values, Direction),
    HeadToHead { keys: Vec<Key>, repeated: bool },
}

impl Formula {
    pub(crate) fn operator(self, sign: &'static str, right: Self) -> Self {
        Self::Operator(self.into(), sign, right.into())
    }

    pub(crate) fn level(&self) -> Level {
        match self {
            Self::Number(_) | Self::Text(_) => Level::Constant,
            Self::Mark(_, level) | Self::Word(_, level) => *level,
            Self::Named(_, formula) => formula.level(),
            Self::Operator(left, _, right) => left.level().max(right.level()),
            Self::Call(_, parts) => parts.iter().map(Self::level).max().unwrap(),
            Self::Summary(_, _, Values::Many(value, _), Scope::Per(_)) => match value.level() {
                Level::Competitor => Level::Competitor,
                Level::Constant | Level::Row => Level::Row,
            },
            Self::Summary(_, _, values, _) => values.gathered_at(),
            Self::Opponent(_) | Self::Draw(_) | Self::Among(..) => Level::Row,
            Self::Place(keys, ..) => keys.iter().map(Key::level).max().unwrap(),
        }
    }
}

impl Values {
    /// What has a list of these values.
    pub(crate) fn gathered_at(&self) -> Level {
        match self {
            Self::Range => Level::Row,
            Self::Many(..) => Level::Competitor,
        }
    }
}

impl Key {
    fn level(&self) -> Level {
        match self {
            Self::Value(formula, _) => formula.level(),
            Self::Countback(values, _) | Self::Backwards(values, _) => values.gathered_at(),
            Self::HeadToHead { .. } => Level::Competitor,
        }
    }
}

pub(crate) fn listed(items: &[impl Display]) -> String {
    Vec::from_iter(items.iter().map(ToString::to_string)).join(", ")
}

fn where_clause(condition: &Option<Box<Formula>>) -> String {
    condition.as_ref().map_or(String::new(), |it| format!(" where {it}"))
}

impl Values {
    fn written(&self, pick: Pick) -> String {
        let (value, clause) = match self {
            Self::Range => (RANGE.into(), String::new()),
            Self::Many(value, condition) => (value.to_string(), where_clause(condition)),
        };
        match pick {
            Pick::All => format!("{value}{clause}"),
            Pick::Present => format!("present({value}){clause}"),
            Pick::Highest(n) => format!("highest({n}, {value}){clause}"),
            Pick::Lowest(n) => format!("lowest({n}, {value}){clause}"),
        }
    }
}

impl Function {
    /// The call, up to its values.
    fn opening(self) -> String {
        match self {
            Self::Sum => "sum(".into(),
            Self::Mean => "mean(".into(),
            Self::Median => "median(".into(),
            Self::Min => "min(".into(),
            Self::Max => "max(".into(),
            Self::Product => "product(".into(),
            Self::Stdev => "stdev(".into(),
            Self::Stdevp => "stdevp(".into(),
            Self::SumHighest(n) => format!("sum_highest({n}, "),
            Self::SumLowest(n) => format!("sum_lowest({n}, "),
            Self::TrimmedMean(low, high) => format!("trimmed_mean({low}, {high}, "),
            Self::CountPresent => "count_present(".into(),
            Self::CountIf => "count_if(".into(),
            Self::CountDistinct => "count_distinct(".into(),
        }
    }
}

impl Display for Formula {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => write!(f, "\"{text}\""),
            Self::Mark(name, _) | Self::Word(name, _) => f.write_str(name),
            Self::Named(name, _) => f.write_str(name),
            Self::Opponent(name) => write!(f, "opponent.{name}"),
            Self::Draw(name) => write!(f, "({name} == opponent.{name})"),
            Self::Operator(left, sign, right) => write!(f, "({left} {sign} {right})"),
            Self::Call("not", parts) => write!(f, "(not {})", parts[0]),
            Self::Call(name, parts) => write!(f, "{name}({})", listed(parts)),
            Self::Summary(function, pick, values, scope) => {
                write!(f, "{}{}", function.opening(), values.written(*pick))?;
                match scope {
                    Scope::Own => write!(f, ")"),
                    Scope::OncePer(column) => write!(f, " once per {column})"),
                    Scope::Per(columns) if columns.is_empty() => write!(f, " overall)"),
                    Scope::Per(columns) => write!(f, " per {})", listed(columns)),
                }
            }
            Self::Among(direction, n, values) => {
                let end = if *direction == Direction::Ascending { "lowest" } else { "highest" };
                write!(f, "among_{end}({n}, {})", values.written(Pick::All))
            }
            Self::Place(keys, condition, per) => {
                let word = if per.is_empty() { "" } else { " per " };
                write!(f, "rank({}{}{word}{})", listed(keys), where_clause(condition), listed(per))
            }
        }
    }
}

impl Display for Direction {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Ascending { "asc" } else { "desc" })
    }
}

impl Display for Key {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Value(formula, direction) => write!(f, "{formula} {direction}"),
            Self::Countback(values, direction) => {
                write!(f, "countback({}) {direction}", values.written(Pick::All))
            }
            Self::Backwards(values, direction) => {
                write!(f, "backwards({}) {direction}", values.written(Pick::All))
            }
            Self::HeadToHead { keys, repeated } => {
                let suffix = if *repeated { "_repeated" } else { "" };
                write!(f, "head_to_head{suffix}({})", listed(keys))
            }
        }
    }
}
