//! A table's columns, and the conventions by which its cells are read.

use std::sync::Arc;

use super::columns::{Columns, TableColumn};
use super::locale::LocaleSample;
use super::records::{Layout, MOST_CELLS, Separator};
use super::unpivot::Unpivot;
use super::workbook_facts::WorkbookFacts;
use crate::base::message::{message, option};
use crate::value::{Question, Side, is_numeral};
use crate::{Error, Options};

#[derive(Clone)]
pub(crate) struct Schema {
    pub(crate) names: Vec<String>,
    /// A table that was made of columns has none.
    pub(crate) header_line: Option<u64>,
    pub(crate) dialect: Dialect,
    /// While a header is only tried there is none, and what has two readings is given the first.
    pub(crate) locale: Option<Arc<LocaleSample>>,
    /// The cells of a table that is kept.
    pub(crate) columns: Option<Arc<Columns>>,
    pub(crate) workbook: Arc<WorkbookFacts>,
    pub(crate) unpivot: Option<Arc<Unpivot>>,
}

/// How the table was saved.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub(crate) separator: Separator,
    /// A workbook's stored numbers have a point, whatever its text cells have.
    pub(crate) is_workbook: bool,
    /// Whether the file had a byte-order mark, or was no UTF-8 text.
    pub(crate) is_marked: bool,
    /// By question, what the options say.
    pub(crate) chosen: [Option<Side>; 2],
    /// Whether it has no lines, so that a row's number stands for its line.
    pub(crate) counts_rows: bool,
    /// Whether any of its inputs has types.
    pub(crate) is_typed: bool,
}

impl Dialect {
    pub(crate) const PLAIN: Self = Self {
        separator: Separator::COMMA,
        is_workbook: false,
        is_marked: false,
        chosen: [None; 2],
        counts_rows: false,
        is_typed: false,
    };
}

impl Schema {
    /// Fails if one of the `used` columns has a type that rules cannot read.
    pub(crate) fn require_readable(
        &self,
        used: impl IntoIterator<Item = usize>,
    ) -> Result<(), Error> {
        self.columns.as_ref().map_or(Ok(()), |it| it.require_readable(&self.names, used))
    }

    /// Fails if a decimal comma was chosen only after a workbook had been read without it.
    pub(crate) fn require_decimal_mark_as_read(&self) -> Result<(), Error> {
        let has_comma = self.dialect.chosen[Question::Decimal as usize] == Some(Side::COMMA);
        if has_comma && self.workbook.needs_decimal_point {
            let clash =
                " is not as it was when the workbook was read: read it again with that option";
            return Err(Error::rules(message![option("decimal"), clash]));
        }
        Ok(())
    }

    pub(crate) fn with_columns(self, columns: Vec<TableColumn>) -> Self {
        Self { columns: Some(Arc::new(Columns::new(columns, self.dialect.is_typed))), ..self }
    }

    /// The column that has this one's cells. That is itself, unless `--unpivot` has made rows of them.
    #[inline]
    pub(crate) fn unpivoted_into(&self, column: usize) -> usize {
        self.unpivot.as_ref().map_or(column, |unpivot| unpivot.destination(column))
    }

    /// The sheet's columns whose cells `--unpivot` has put in this one.
    pub(crate) fn sources(&self, column: usize) -> &[usize] {
        self.unpivot.as_ref().map_or(&[], |unpivot| unpivot.sources(column))
    }

    /// Whether some cell of the column may be a value with no spelling of its own.
    pub(crate) fn has_values(&self, column: usize) -> bool {
        self.columns.as_ref().is_some_and(|columns| columns.holding(column).has_values)
    }

    pub(super) fn kept_columns(&self) -> &Columns {
        self.columns.as_ref().expect("only a table that is kept has rows to pick")
    }

    /// About how much text a kept row stands for.
    pub(crate) fn row_bytes(&self) -> usize {
        8 * self.names.len()
    }

    pub(crate) fn layout(&self) -> Layout<'_> {
        let Dialect { separator, is_workbook, .. } = self.dialect;
        // A row could have the same numbers as the header by chance, but not the same words.
        let has_words =
            self.names.iter().any(|name| name.contains(char::is_alphabetic) && !is_numeral(name));
        let header = if has_words { &self.names[..] } else { &[] };
        Layout {
            separator,
            width: self.names.len(),
            is_workbook,
            header,
            most_cells: MOST_CELLS,
            is_tidy: false,
        }
    }

    /// The blocks of a sheet with many columns or long rows still hold enough rows to pay for setting up each column.
    pub(crate) fn with_its_blocks(&self, options: Options) -> Options {
        let width = self.names.len();
        let for_long_rows = self.locale.as_ref().map_or(0, |sample| sample.row_bytes() / 24);
        options
            .for_sheets(width.div_ceil(8).max(for_long_rows).clamp(2, 8).max(width.div_ceil(128)))
    }
}
