//! The values of a column, as a caller has them.

use std::time::Duration;

use crate::Error;
use crate::base::message::{message, quote};
use crate::base::text::{counted, excerpt};
use crate::table::{BLOCK_ROWS, Chunk, TableColumn, Texts};
use crate::value::{Kind, Number};

/// A column for [`Table::from_columns`](super::Table::from_columns). `None` is an empty cell.
#[derive(Clone, Debug)]
pub struct ColumnData(Data);

#[derive(Clone, Debug)]
enum Data {
    Texts(Vec<String>),
    Scalars(Kind, Vec<Option<Number>>),
    /// Floats among which is infinity, as they print.
    Literals(Vec<String>),
    /// The first row whose value cannot be ranked, and that value.
    Refused(usize, String),
}

impl ColumnData {
    /// Cells of text, which are read as the strings of a frame are.
    pub fn texts(cells: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(Data::Texts(cells.into_iter().map(Into::into).collect()))
    }

    /// Whole numbers.
    pub fn integers(cells: impl IntoIterator<Item = Option<i64>>) -> Self {
        Self::of(Kind::Number, cells, Number::whole)
    }

    /// Each float is its shortest decimal, so 0.1 is a tenth. NaN is an empty cell. Infinity can be a
    /// key, but no formula calculates with it.
    pub fn floats(cells: impl IntoIterator<Item = Option<f64>>) -> Self {
        let cells: Vec<_> =
            cells.into_iter().map(|cell| cell.filter(|float| !float.is_nan())).collect();
        if cells.iter().flatten().any(|float| float.is_infinite()) {
            let literal =
                |cell: Option<f64>| cell.map(|float| float.to_string()).unwrap_or_default();
            return Self(Data::Literals(cells.into_iter().map(literal).collect()));
        }
        let amounts = cells.into_iter().map(|cell| cell.and_then(Number::shortest_decimal));
        Self(Data::Scalars(Kind::Number, amounts.collect()))
    }

    /// True or false.
    pub fn bools(cells: impl IntoIterator<Item = Option<bool>>) -> Self {
        Self::of(Kind::Truth, cells, |holds| Number::whole(holds.into()))
    }

    /// Durations.
    pub fn durations(cells: impl IntoIterator<Item = Option<Duration>>) -> Self {
        Self::of(Kind::Duration, cells, |it| Number::wide(it.as_nanos() as i128, 1_000_000_000))
    }

    /// Dates with no time zone, in seconds from the start of 1970. A table refuses one past the year
    /// 9999, as milliseconds would be.
    pub fn dates(cells: impl IntoIterator<Item = Option<i64>>) -> Self {
        let cells: Vec<_> = cells.into_iter().collect();
        let is_no_date =
            |cell: &Option<i64>| cell.is_some_and(|it| jiff::Timestamp::from_second(it).is_err());
        match cells.iter().position(is_no_date) {
            Some(row) => Self(Data::Refused(row, cells[row].unwrap_or_default().to_string())),
            None => Self::of(Kind::Date, cells, Number::whole),
        }
    }

    fn of<T>(
        kind: Kind,
        cells: impl IntoIterator<Item = Option<T>>,
        amount: fn(T) -> Number,
    ) -> Self {
        Self(Data::Scalars(kind, cells.into_iter().map(|cell| cell.map(amount)).collect()))
    }

    pub(super) fn len(&self) -> usize {
        match &self.0 {
            Data::Texts(cells) | Data::Literals(cells) => cells.len(),
            Data::Scalars(_, cells) => cells.len(),
            Data::Refused(row, _) => row + 1,
        }
    }

    pub(super) fn check(&self, name: &str, rows: usize) -> Result<(), Error> {
        let column = message!["column ", excerpt(name)].in_column(name);
        match &self.0 {
            Data::Refused(row, value) => Err(Error::data(
                *row as u64 + 1,
                message![column, ": ", quote(value), " cannot be ranked"],
            )),
            _ if self.len() != rows => {
                let lengths =
                    format!(" has {}, and the first has {rows}", counted(self.len(), "row"));
                Err(Error::data(None, message![column, lengths]))
            }
            _ => Ok(()),
        }
    }

    /// The column must have been checked.
    pub(super) fn typed(&self) -> TableColumn {
        match &self.0 {
            Data::Texts(cells) => {
                let mut texts = Texts::default();
                cells.iter().for_each(|cell| texts.push(cell));
                TableColumn::new([Chunk::Texts(texts)])
            }
            Data::Literals(cells) => {
                let mut texts = Texts::default();
                cells.iter().for_each(|cell| texts.push_literal(cell));
                TableColumn::new([Chunk::Texts(texts)])
            }
            Data::Scalars(kind, cells) => {
                TableColumn::new(cells.chunks(BLOCK_ROWS).map(|it| Chunk::scalars(*kind, it)))
            }
            Data::Refused(..) => unreachable!("the check has refused it"),
        }
    }
}
