//! What a typed column's cells mean beyond their text: an order of categories, infinity, and strings.

use super::CellReader;
use crate::table::typed::{Categories, Chunk};
use crate::value::{Kind, Number, Scalar, Style, TimeUnit, Value, ValueType};

/// Infinity ranks as ten to this power, which is past every float.
const INFINITY_EXPONENT: i32 = 400;

impl CellReader {
    fn chunks(&self, column: usize) -> Vec<&Chunk> {
        self.schema.columns.as_ref().map(|columns| columns.chunks(column)).unwrap_or_default()
    }

    /// Whether some of the column's text is known to be meant as text, whatever it looks like.
    pub(crate) fn has_strings(&self, column: usize) -> bool {
        *self.have_strings[column]
            .get_or_init(|| self.chunks(column).into_iter().any(Chunk::has_strings))
    }

    /// The type of the column's cells as they print, or if it `is_read` as formulas take them.
    pub(crate) fn value_type(&self, column: usize, is_read: bool) -> ValueType {
        let columns = self.schema.columns.as_ref().filter(|columns| columns.is_typed);
        let own = columns.and_then(|columns| columns.all().get(column));
        let Some((chunks, false)) = own.map(|own| own.chunks()) else { return ValueType::Unknown };
        let mut types = Vec::from_iter(chunks.into_iter().map(Chunk::value_type));
        types.retain(|own| *own != ValueType::Nothing);
        // Text that is stacked on values may spell more of them.
        if types.contains(&ValueType::Text) && (is_read || types.iter().any(|own| *own != types[0]))
        {
            return ValueType::Unknown;
        }
        let valued = self.word_values(Some(column)).filter_map(|word| word.reading.as_ref().ok());
        types.extend(valued.filter(|_| is_read).map(ValueType::of_constant));
        match types.into_iter().fold(ValueType::Nothing, ValueType::or) {
            ValueType::Time(Kind::Date, unit, _)
                if is_read && self.local_zone(column).is_some() =>
            {
                ValueType::Time(Kind::Instant, unit.max(TimeUnit::Microseconds), None)
            }
            ValueType::Text if is_read => ValueType::Unknown,
            own => own,
        }
    }

    /// Whether each cell is a finite float or is empty, and counts as just that.
    pub(crate) fn has_only_floats(&self, column: usize) -> bool {
        *self.have_only_floats[column].get_or_init(|| {
            let has_floats =
                |chunk: &Chunk| matches!(chunk, Chunk::Empty(_)) || chunk.floats(0..0).is_some();
            self.value_type(column, true) == ValueType::Float
                && self.chunks(column).into_iter().all(has_floats)
                && !self.has_word_values(column)
                && !self.has_own_order(column)
        })
    }

    fn categories(&self, column: usize) -> Option<&Categories> {
        let list = || Categories::of(&self.chunks(column));
        self.categories[column].get_or_init(list).as_ref()
    }

    /// Whether [`Self::as_key`] changes any cell of the column.
    pub(crate) fn has_own_order(&self, column: usize) -> bool {
        self.categories(column).is_some()
            || self.chunks(column).into_iter().any(Chunk::has_infinity)
    }

    /// Whether the column has ordered categories that are numbers, and are not in the order of those.
    pub(crate) fn has_numbers_out_of_order(&self, column: usize) -> bool {
        let names = self.categories(column).map(Categories::names).unwrap_or_default();
        let amounts =
            names.iter().filter_map(|name| Some(self.read(Some(column), name).ok()?.ok()?.amount));
        !amounts.is_sorted()
    }

    /// A cell as a key. An ordered category is its place among the categories, and infinity is beyond
    /// all other numbers. `--value` comes before both.
    pub(crate) fn as_key<'a>(&self, cell: Value<'a>) -> Value<'a> {
        let (Value::Cell(Some(column), _) | Value::Typed(column, Some(_))) = cell else {
            return cell;
        };
        let text = cell.shown(Style::PLAIN);
        let key = match (self.categories(column), &*text) {
            _ if self.word_value(Some(column), text.trim()).is_some() => None,
            (Some(categories), _) => categories.place(&text).map(Number::whole),
            (None, "inf") => Number::shifted(1, INFINITY_EXPONENT),
            (None, "-inf") => Number::shifted(-1, INFINITY_EXPONENT),
            _ => None,
        };
        key.map_or(cell, |key| Value::Scalar(Scalar::number(key)))
    }

    /// Whether it is a typed column of strings, none of which is a number, a duration or a date.
    pub(crate) fn holds_only_strings(&self, column: usize) -> bool {
        self.has_strings(column) && self.holds_only_text(column)
    }

    /// Whether a string such as `NA` is itself in the column, and no missing mark. Among other words
    /// it is. By itself it is too, unless the column `is_read` as numbers.
    pub(crate) fn keeps_strings(&self, column: usize, is_read: bool) -> bool {
        self.holds_only_strings(column)
            && !self.has_own_word_values(column)
            && (!is_read || self.contents(column).has_words)
    }

    /// Whether the column's type is that of dates, with or without a zone.
    pub(crate) fn has_typed_dates(&self, column: usize) -> bool {
        self.chunks(column).into_iter().any(Chunk::has_dates)
    }
}
