//! All the columns of a typed table.

use std::borrow::Cow;

use super::chunk::Chunk;
use super::column::TypedColumn;
use crate::Error;
use crate::base::message::message;
use crate::base::text::excerpt;
use crate::value::{Style, Value};

/// All have the same length.
pub(crate) struct Columns {
    all: Vec<TypedColumn>,
    /// By column: [`TypedColumn::holds_text`].
    hold_text: Vec<bool>,
}

impl FromIterator<TypedColumn> for Columns {
    fn from_iter<T: IntoIterator<Item = TypedColumn>>(columns: T) -> Self {
        let all = Vec::from_iter(columns);
        Self { hold_text: all.iter().map(TypedColumn::holds_text).collect(), all }
    }
}

impl Columns {
    pub(crate) fn all(&self) -> &[TypedColumn] {
        &self.all
    }

    pub(crate) fn rows(&self) -> usize {
        self.all.first().map_or(0, TypedColumn::len)
    }

    pub(crate) fn holds_text(&self, column: usize) -> bool {
        self.hold_text.get(column) == Some(&true)
    }

    pub(crate) fn zone(&self, column: usize) -> Option<&str> {
        self.all.get(column)?.zone()
    }

    pub(crate) fn has_zones(&self) -> bool {
        self.all.iter().any(|column| column.zone().is_some())
    }

    #[inline]
    pub(crate) fn cell(&self, row: usize, column: usize) -> Value<'_> {
        self.all[column].cell(row, column)
    }

    /// A cell's text, or how its value prints.
    #[inline]
    pub(crate) fn text(&self, row: usize, column: usize) -> Cow<'_, str> {
        match self.cell(row, column) {
            Value::Cell(_, text) => text,
            other => other.shown(Style::PLAIN).into(),
        }
    }

    /// Fails if one of the `used` columns has lists or the like, which are only passed on.
    pub(crate) fn require_readable(
        &self,
        names: &[String],
        used: impl IntoIterator<Item = usize>,
    ) -> Result<(), Error> {
        let unreadable = |at: usize| {
            Some((&names[at], self.all.get(at)?.chunks().find_map(Chunk::unreadable_type)?))
        };
        used.into_iter().find_map(unreadable).map_or(Ok(()), |(name, kind)| {
            let cause = format!(
                " has the type {kind}, which rules cannot read: make numbers or text of it first"
            );
            Err(Error::rules(message!["column ", excerpt(name), cause].in_column(name)))
        })
    }
}
