//! The cells of a page for the formats that look at each. Most are plain numbers or plain words, and
//! need not be read. A [`Cell`] is the plain twin of both.

use std::borrow::Cow;
use std::cell::OnceCell;

use crate::table::{Batch, Cell, CellReader, Column, Page, Report, is_plain_text};
use crate::value::{Kind, Number, Scalar, Style, Value, plain_places};

pub(super) enum Glance<'a> {
    /// Digits, with a minus sign or not, and how many are after the decimal mark.
    Number(&'a [u8], usize),
    /// Text with no padding and no control character.
    Words(&'a str),
    Other(Box<Cell>),
}

pub(super) struct Glancer<'r, 'a> {
    columns: &'r [Column],
    reader: &'r CellReader,
    is_careful: bool,
    /// That of calculated numbers: the input's own, so that a table has one.
    decimal_mark: u8,
    reads_points: bool,
    /// By input column: whether `1.234` is a little over 1, once that has been asked.
    reads_three_places: Vec<OnceCell<bool>>,
    cells: Option<&'a Batch<'a>>,
    /// By column: the latest derived number, as neighbours are often tied.
    printed: Vec<Printed>,
}

#[derive(Clone, Default)]
struct Printed {
    terms: Option<(i64, i64)>,
    text: Vec<u8>,
    places: usize,
}

impl<'r, 'a> Glancer<'r, 'a> {
    /// The `columns` are the report's, and may go on with its keys.
    pub(super) fn new(report: &'r dyn Report, columns: &'r [Column], page: &dyn Page<'a>) -> Self {
        let reader = report.reader();
        Self {
            columns,
            reader,
            is_careful: report.kernel().is_careful(),
            decimal_mark: report.decimal_mark(),
            reads_points: reader.reads_points(),
            reads_three_places: vec![OnceCell::new(); reader.schema.names.len()],
            cells: page.cells(),
            printed: vec![Printed::default(); columns.len()],
        }
    }

    #[inline(always)]
    pub(super) fn at(&mut self, page: &mut dyn Page<'a>, at: usize, row: usize) -> Glance<'_> {
        if let Some((cells, input)) = self.cells.zip(self.columns[at].input)
            && let Value::Cell(_, Cow::Borrowed(text)) = cells.cell(row, input)
            && let Some(glance) = self.plain(input, text)
        {
            return glance;
        }
        self.worked_out(page, at, row)
    }

    #[inline(always)]
    fn plain(&self, column: usize, text: &'a str) -> Option<Glance<'a>> {
        // Outside ASCII, every control character starts with 0xC2.
        let is_printable =
            || text.bytes().fold(true, |all, it| all & !matches!(it, ..b' ' | 0x7F | 0xC2));
        let ask = || {
            self.reader.as_typed(Some(column), "1.234")
                == Some(Scalar::number(Number::ratio(1234, 1000)))
        };
        match plain_places(text.as_bytes()) {
            Some(1..) if !self.reads_points => None,
            Some(3) if !self.reads_three_places[column].get_or_init(ask) => None,
            Some(places) => Some(Glance::Number(text.as_bytes(), places)),
            None => {
                (is_plain_text(text.as_bytes()) && is_printable()).then_some(Glance::Words(text))
            }
        }
    }

    #[inline(never)]
    fn worked_out(&mut self, page: &mut dyn Page<'a>, at: usize, row: usize) -> Glance<'_> {
        let (column, value) = (&self.columns[at], page.value(at, row));
        let is_discarded = column.has_discards && page.is_discarded(at, row);
        match &value {
            Value::Scalar(number @ Scalar { kind: Kind::Number, amount })
                if !is_discarded && !self.is_careful =>
            {
                let Printed { terms, text, places } = &mut self.printed[at];
                if terms.is_none() || *terms != amount.terms() {
                    text.clear();
                    let decimal_mark = self.decimal_mark;
                    number.push(text, Style { places: column.places, decimal_mark });
                    (*terms, *places) = (
                        amount.terms(),
                        text.iter().rev().position(|&it| it == decimal_mark).unwrap_or(0),
                    );
                }
                Glance::Number(text, *places)
            }
            _ => Glance::Other(Box::new(Cell::new(
                value,
                is_discarded,
                column,
                self.reader,
                self.decimal_mark,
            ))),
        }
    }
}
