//! The type of a calculated column, from its formula and the types of the input.

use super::expr::{Expr, How, Lookup, Program, Reducer};
use super::place::Standing;
use super::signature::{ByColumn, Calculation};
use super::tie_style::TieStyle;
use super::typing::Type;
use crate::table::CellReader;
use crate::value::{Combine, Operator, ValueType};

pub(crate) struct ValueTypes<'p> {
    program: &'p Program,
    reader: &'p CellReader,
    /// Whether a rank may end in a half.
    has_half_ranks: bool,
    /// By derived column: its type as it prints, and as other formulas read it.
    derived: Vec<[ValueType; 2]>,
}

impl<'p> ValueTypes<'p> {
    pub(crate) fn new(program: &'p Program, reader: &'p CellReader, has_half_ranks: bool) -> Self {
        let mut types = Self { program, reader, has_half_ranks, derived: Vec::new() };
        for formula in &program.derived {
            let both = [false, true].map(|is_read| types.of(&formula.expr, is_read));
            types.derived.push(both);
        }
        types
    }

    pub(crate) fn of_rank(&self) -> ValueType {
        if self.has_half_ranks { ValueType::Float } else { ValueType::Integer }
    }

    /// The type of what an expression prints.
    pub(crate) fn printed(&self, expr: &Expr) -> ValueType {
        self.of(expr, false)
    }

    fn read(&self, expr: &Expr) -> ValueType {
        self.of(expr, true)
    }

    fn of_any<'e>(&self, choices: impl IntoIterator<Item = &'e Expr>, is_read: bool) -> ValueType {
        let types = choices.into_iter().map(|choice| self.of(choice, is_read));
        types.fold(ValueType::Nothing, ValueType::or)
    }

    /// A text that `is_read` may spell a value of any kind.
    fn of(&self, expr: &Expr, is_read: bool) -> ValueType {
        let text = || if is_read { ValueType::Unknown } else { ValueType::Text };
        match expr {
            Expr::Constant(value) => ValueType::of_constant(value),
            Expr::Nothing => ValueType::Nothing,
            Expr::Text(_) if !is_read => ValueType::Text,
            // An id such as `007` keeps its zeros.
            Expr::Parameter(id) if !is_read && matches!(id.as_bytes(), [b'0', b'0'..=b'9', ..]) => {
                ValueType::Text
            }
            Expr::Text(spelling) | Expr::Parameter(spelling) => {
                match self.reader.read(None, spelling) {
                    Ok(Ok(value)) => ValueType::of_constant(&value),
                    Ok(Err(_)) if is_read || spelling.is_empty() => ValueType::Nothing,
                    _ => text(),
                }
            }
            Expr::ChangeText(..) | Expr::Concat(_) | Expr::Source => text(),
            Expr::Column(column) | Expr::Joined(column, _) => {
                match self.reader.value_type(*column, is_read) {
                    ValueType::Unknown => ValueType::Cell,
                    known => known,
                }
            }
            Expr::Derived(at) => self
                .derived
                .get(*at)
                .map_or(ValueType::Unknown, |both| both[usize::from(is_read)].clone()),
            Expr::Settle(cell) | Expr::InOwnOrder(cell) => self.read(cell),
            Expr::Opponent(value) => self.of(value, is_read),
            Expr::Negate(value) => ValueType::Integer.after(Operator::Multiply, self.read(value)),
            Expr::Arithmetic(first, steps) => {
                steps.iter().fold(self.read(first), |left, (operator, right)| {
                    left.after(*operator, self.read(right))
                })
            }
            Expr::Compare(..)
            | Expr::Same(_)
            | Expr::SameText(_)
            | Expr::Not(_)
            | Expr::Logic(..)
            | Expr::IsMissing(_) => ValueType::Truth,
            Expr::Calculate(calculation, arguments) => self.of_calculation(calculation, arguments),
            Expr::If(cases, otherwise) => {
                self.of_any(cases.iter().map(|[_, value]| value).chain([&**otherwise]), is_read)
            }
            Expr::Coalesce(values) => self.of_any(values, is_read),
            Expr::Nth(values) => self.of_any(&values[1..], is_read),
            Expr::Aggregate(aggregate) => {
                combined(aggregate.combine(), self.of_any(aggregate.values(), true))
            }
            Expr::OutOf(_)
            | Expr::NumberIn(_)
            | Expr::Standing(Standing::PercentRank | Standing::CumeDist) => ValueType::Float,
            Expr::Standing(Standing::Rank) => self.of_rank(),
            Expr::CountPresent(_) | Expr::RowNumber | Expr::Standing(_) => ValueType::Integer,
            Expr::Held(slot) => match self.program.gatherings.get(*slot) {
                Some(gathering) => self.of_gathered(&gathering.how, is_read),
                None => ValueType::Unknown,
            },
        }
    }

    fn of_calculation(&self, calculation: &Calculation, arguments: &[Expr]) -> ValueType {
        if calculation.gives == Type::Truth {
            return ValueType::Truth;
        }
        if calculation.is_whole {
            return ValueType::Integer;
        }
        let places = match arguments.get(1) {
            Some(Expr::Constant(places)) => places.as_places(),
            other => other.is_none().then_some(0),
        };
        match (calculation.by_column, self.read(&arguments[0]), places) {
            (Some(ByColumn::Rounded(_)), ValueType::Decimal(own), Some(places)) => {
                ValueType::Decimal(own.min(places.max(0) as u32))
            }
            (Some(ByColumn::Size | ByColumn::Rounded(_)), own, _) => own,
            (Some(ByColumn::Approximated(_)) | None, own, _) => {
                if own.is_number() {
                    ValueType::Float
                } else {
                    ValueType::Unknown
                }
            }
        }
    }

    fn of_gathered(&self, how: &How, is_read: bool) -> ValueType {
        match how {
            How::Reduce(reduction) => match reduction.function {
                Reducer::Summary(summary) => {
                    combined(summary.combine, self.read(&reduction.value.expr))
                }
                Reducer::List if is_read => ValueType::Unknown,
                Reducer::List => ValueType::Text,
                Reducer::Nth | Reducer::Only => self.of(&reduction.value.expr, is_read),
                Reducer::CountPresent | Reducer::CountIf | Reducer::CountDistinct => {
                    ValueType::Integer
                }
            },
            How::Among { .. } => ValueType::Truth,
            How::Rank(_, TieStyle::Average) => ValueType::Float,
            How::Steady(value) | How::Copy(value) | How::Lookup(Lookup { value, .. }) => {
                self.of(&value.expr, is_read)
            }
            How::Rank(..) | How::List { .. } | How::HeadToHead { .. } => ValueType::Integer,
        }
    }
}

/// The type of a function of several values of this type.
fn combined(combine: Combine, values: ValueType) -> ValueType {
    match combine {
        Combine::Lowest | Combine::Highest => values,
        Combine::Sum => values.after(Operator::Add, ValueType::Natural),
        Combine::Mean | Combine::Deviation(_) | Combine::Percentile => {
            values.after(Operator::Divide, ValueType::Natural)
        }
        Combine::Product => ValueType::Float,
    }
}
