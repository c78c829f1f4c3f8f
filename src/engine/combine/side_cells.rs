//! The cells of a side that is no mere copy of a column. Equal values must make equal cells in every batch, or
//! they would name different groups.

use crate::Error;
use crate::formula::{Evaluator, Expr, Formula};
use crate::table::{CellReader, Chunk, Texts, is_missing_word};
use crate::value::{Absence, Kind, Number, RationalVector, Scalar, Style, Value, kept_rows};

/// Which values stay values. The others are written as the text of a cell.
#[derive(Clone, Copy, PartialEq)]
enum Kept {
    /// So far, no value has needed it.
    None,
    /// Just those that no text can hold. Any other must be a text to have the sheet's decimal comma, or to escape
    /// a second count by `--value`.
    Endless,
    /// As some are endless. A batch is then one chunk.
    All,
}

/// How the cells of both sides of a name are made.
pub(super) struct SideCells<'r> {
    reader: &'r CellReader,
    kept: Kept,
}

/// Cells in order, where neighbours of one form share a chunk.
struct Chunks {
    done: Vec<Chunk>,
    /// The latest, of which one is empty.
    texts: Texts,
    values: (Kind, Vec<Option<Number>>),
}

impl<'r> SideCells<'r> {
    pub(super) fn new(reader: &'r CellReader) -> Self {
        let needs_texts = reader.has_word_values_in(None) || reader.writes_decimal_commas();
        Self { reader, kept: if needs_texts { Kept::Endless } else { Kept::None } }
    }

    pub(super) fn keep_all_values(&mut self) {
        self.kept = Kept::All;
    }

    /// Those of one side in a batch, unless one has decimals that never end and so needs
    /// [all values kept](Self::keep_all_values). `byes` are in ascending order.
    pub(super) fn of<'a>(
        &self,
        values: &mut Evaluator<'a>,
        formula: &'a Formula,
        byes: &[usize],
    ) -> Result<Option<Vec<Chunk>>, Error> {
        let batch = values.frame.batch;
        let column = if let Expr::Column(column) = formula.expr { Some(column) } else { None };
        let rows = kept_rows(&batch.all_rows(), |row| {
            column.is_some() || byes.binary_search(&row).is_err()
        });
        let found = values.values(formula, &rows)?;
        let whole = found.vector().filter(|it| it.len() == batch.len() && column.is_none());
        if let Some(chunk) = whole.and_then(|vector| self.at_once(vector)) {
            return Ok(Some(vec![chunk]));
        }
        let mut chunks = Chunks {
            done: Vec::new(),
            texts: Texts::of_a_sheet(),
            values: (Kind::Number, Vec::new()),
        };
        let (mut next, mut text) = (0, Vec::new());
        for (at, row) in rows.into_iter().map(|row| row as usize).enumerate() {
            (std::mem::replace(&mut next, row + 1)..row).for_each(|_| chunks.push_text(""));
            let valued = column.and_then(|it| self.reader.own_word_value(it, &batch.text(row, it)));
            text.clear();
            match valued.map_or_else(|| found.get(at), |it| it.or(Err(Absence::EMPTY)).into()) {
                Value::Scalar(value) | Value::Typed(_, Some(value)) => {
                    match value.amount.exact_places().filter(|_| !value.amount.is_irrational()) {
                        Some(places) if column.is_some() || self.kept != Kept::All => {
                            self.spell(&value, places, &mut text)
                        }
                        None if self.kept == Kept::None => {
                            return Ok(None);
                        }
                        _ => {
                            chunks.push_value(value);
                            continue;
                        }
                    }
                }
                Value::Missing(absence) => {
                    text.extend(self.word(absence).unwrap_or_default().bytes())
                }
                other => other.push(&mut text, Style::PLAIN),
            }
            chunks.push_text(str::from_utf8(&text).unwrap_or_default());
        }
        (next..batch.len()).for_each(|_| chunks.push_text(""));
        chunks.close();
        Ok(Some(chunks.done))
    }

    /// The word that a missing value was written as.
    fn word(&self, absence: Absence) -> Option<&str> {
        Some(self.reader.spelling(absence)).filter(|word| is_missing_word(word))
    }

    /// The same cells for a vector, if none is a word or needs a look of its own.
    fn at_once(&self, values: &RationalVector) -> Option<Chunk> {
        let missing = values.rows_in_doubt();
        missing.iter().all(|&row| self.word(Absence(values.states[row])).is_none()).then_some(())?;
        if self.kept == Kept::All {
            let mut cells = values.clone();
            missing.into_iter().for_each(|row| cells.set_absent(row, Absence::EMPTY));
            return Some(Chunk::Scalars(cells));
        }
        // These print as they are read, as three places might not.
        let is_plain = values.kind == Kind::Number
            && values.common_denominator().is_some_and(|it| 100 % it == 0);
        (is_plain && !self.reader.has_word_values_in(None)).then(|| {
            let (printed, mut texts) = (values.printed(self.style(None)), Texts::of_a_sheet());
            texts.push_all(&printed);
            Chunk::Texts(texts)
        })
    }

    fn style(&self, places: Option<u32>) -> Style {
        Style {
            places,
            decimal_mark: if self.reader.writes_decimal_commas() { b',' } else { b'.' },
        }
    }

    /// Writes a value with so many `places` as a cell that reads as just that.
    fn spell(&self, value: &Scalar, places: u32, text: &mut Vec<u8>) {
        value.push(text, self.style(None));
        // Three places could be taken for thousands, and `--value` must not count it again.
        let is_revalued = self.reader.has_word_values_in(None)
            && self.reader.has_word_value(&String::from_utf8_lossy(text));
        if places == 3 || is_revalued {
            text.clear();
            value.push(text, self.style(Some(places.max(3) + 1)));
        }
    }
}

impl Chunks {
    fn push_text(&mut self, text: &str) {
        if !self.values.1.is_empty() {
            if text.is_empty() {
                return self.values.1.push(None);
            }
            self.close();
        }
        self.texts.push(text);
    }

    fn push_value(&mut self, Scalar { kind, amount }: Scalar) {
        if self.texts.len() > 0 || kind != self.values.0 {
            self.close();
        }
        self.values.0 = kind;
        self.values.1.push(Some(amount));
    }

    fn close(&mut self) {
        if self.texts.len() > 0 {
            self.done.push(Chunk::Texts(std::mem::replace(&mut self.texts, Texts::of_a_sheet())));
        } else if !self.values.1.is_empty() {
            self.done.push(Chunk::scalars(self.values.0, &std::mem::take(&mut self.values.1)));
        }
    }
}
