//! `--sides`: each match becomes two rows, which stay next to each other from then on.

use super::layout::Layout;
use crate::base::message::{message, option};
use crate::engine::binding::rules::BoundRules;
use crate::engine::binding::settings::{RankOptions, Shape};
use crate::engine::binding::word_values::reader_before_sides;
use crate::formula::{
    Binder, Evaluator, Expr, Formula, FormulaText, Frame, Gathered, Names, Needs, Program, items,
};
use crate::table::{Batch, CellReader, Chunk, Schema, Table, TableColumn, Texts, is_missing_word};
use crate::value::{Absence, Kind, RationalVector, Scalar, Style, Value, kept_rows};
use crate::{Error, Options};

pub(in crate::engine) struct Sides {
    program: Program,
    reader: CellReader,
    /// For each name, the formulas of the first side and of the second.
    formulas: Vec<[Formula; 2]>,
    /// Those that these formulas read.
    pub(in crate::engine) parameters: Vec<String>,
}

impl Sides {
    pub(in crate::engine) fn bind(
        rules: &RankOptions,
        stacked: &Schema,
        shape: &Shape,
    ) -> Result<Self, Error> {
        let names = Names::of(stacked, stacked.names.len());
        let reader = reader_before_sides(rules, stacked, &names);
        let (mut binder, mut formulas) = (Binder::new(names, &reader), Vec::new());
        (binder.program.files, binder.strings) = (shape.files.clone(), rules.strings());
        (rules.parameters.iter()).try_for_each(|(name, value)| binder.set(name, value))?;
        for source in rules.sides.iter().map(|(_, text)| FormulaText::new("sides", text)) {
            let mut both = Vec::new();
            for item in items(source, &binder.names)? {
                let span = item.undirected(source)?;
                let formula = binder.item(source, span.clone())?;
                if formula.gathers || formula.needs == Needs::Order {
                    return Err(source.fault(
                        span,
                        message![
                            "a side can use only the cells of its match: do the rest in ",
                            option("let")
                        ],
                    ));
                }
                both.push(formula);
            }
            let miscounted = |_| {
                source.fault(source.whole(), "expected two formulas, one for each side: home, away")
            };
            formulas.push(both.try_into().map_err(miscounted)?);
        }
        Ok(Self { parameters: binder.parameters_read(), program: binder.program, reader, formulas })
    }

    /// The columns that a name's value comes from, each with whether it is read as a number there.
    pub(super) fn sources(&self, side: usize) -> Vec<(usize, bool)> {
        let all = self.program.sources(self.formulas[side].iter().map(|it| &it.expr));
        all.into_iter()
            .filter_map(|it| {
                if let Expr::Column(at) = *it {
                    Some((at, self.program.read_columns[at]))
                } else {
                    None
                }
            })
            .collect()
    }

    pub(in crate::engine) fn used_columns(&self) -> &[bool] {
        &self.program.used_columns
    }

    /// For each name: the column that each side's value is just a cell of, if it is.
    pub(in crate::engine) fn copied_columns(&self) -> Vec<[Option<usize>; 2]> {
        let column =
            |formula: &Formula| if let Expr::Column(at) = formula.expr { Some(at) } else { None };
        self.formulas.iter().map(|both| both.each_ref().map(column)).collect()
    }

    pub(super) fn first_sources(&self) -> Vec<Option<usize>> {
        (0..self.formulas.len()).map(|side| Some(self.sources(side).last()?.0)).collect()
    }

    /// The rows of the sides, and for each whether it is a bye.
    pub(super) fn split(
        &self,
        matches: &Table,
        layout: &Layout,
        bound: &BoundRules,
        options: &Options,
    ) -> Result<(Table, Vec<bool>), Error> {
        let (sides, formulas) = (&layout.shape.sides, self.formulas.as_flattened());
        let naming =
            bound.inputs_of(&bound.each_formulas).into_iter().filter(|it| sides.contains(it));
        let (naming, nothing) =
            (Vec::from_iter(naming.map(|it| it - sides.start)), Gathered::default());
        let work = |batch: &Batch<'_>| {
            let (program, reader) = (&self.program, &self.reader);
            let frame = Frame { program, reader, gathered: &nothing, batch, places: &[] };
            let mut values = Evaluator::new(frame, options.kernel);
            let byes = [self.byes(&mut values, &naming, 0)?, self.byes(&mut values, &naming, 1)?];
            let cells = |(at, formula): (usize, _)| match self.copied_column(formula) {
                Some(_) => Ok(Vec::new()),
                None => self.worked_out(&mut values, formula, &byes[at % 2]),
            };
            let cells: Vec<Vec<Chunk>> =
                formulas.iter().enumerate().map(cells).collect::<Result<_, _>>()?;
            let ids = |side: usize| byes[side].iter().map(move |&row| 2 * batch.id(row) + side);
            Ok((Vec::from_iter(ids(0).chain(ids(1))), cells))
        };
        let (mut are_byes, rows) = (Vec::new(), 2 * matches.len());
        let mut chunks = Vec::from_iter(formulas.iter().map(|_| Vec::new()));
        matches.each_batch(options, work, |(byes, cells)| {
            for id in byes {
                are_byes.resize(rows, false);
                are_byes[id] = true;
            }
            chunks.iter_mut().zip(cells).for_each(|(all, cells)| all.extend(cells));
            Ok(())
        })?;
        let source = |(formula, chunks)| match self.copied_column(formula) {
            Some(column) => matches.columns()[column].clone(),
            None => TableColumn::new(chunks),
        };
        let sources = Vec::from_iter(formulas.iter().zip(chunks).map(source));
        let twice = matches.columns().iter().map(|column| [column.clone(), column.clone()]);
        let columns = twice.chain(sources.as_chunks().0.iter().cloned()).map(TableColumn::in_turn);
        Ok((matches.doubled(layout.schema_of(sides.end).with_columns(columns.collect())), are_byes))
    }

    /// The rows in which nobody plays this side. `naming` are the names that say who a side is.
    fn byes<'a>(
        &'a self,
        values: &mut Evaluator<'a>,
        naming: &[usize],
        side: usize,
    ) -> Result<Vec<usize>, Error> {
        let (batch, mut byes) = (values.frame.batch, Vec::new());
        for formula in naming.iter().map(|&at| &self.formulas[at][side]) {
            if let Expr::Column(column) = formula.expr {
                byes.extend(batch.empty_rows(column));
                continue;
            }
            let names = values.printed(formula, &batch.all_rows())?;
            byes.extend((0..names.len()).filter(|&row| names[row].is_empty()));
        }
        byes.sort_unstable();
        Ok(byes)
    }

    /// The column that a side's cell is a mere copy of.
    fn copied_column(&self, formula: &Formula) -> Option<usize> {
        match formula.expr {
            Expr::Column(at) if !self.reader.has_own_word_values(at) => Some(at),
            _ => None,
        }
    }

    /// A side's cells that are no mere copies. `byes` are in ascending order. Plain numbers stay
    /// numbers, as do those whose decimals never end. Any other value is kept as the text of a cell.
    fn worked_out<'a>(
        &'a self,
        values: &mut Evaluator<'a>,
        formula: &'a Formula,
        byes: &[usize],
    ) -> Result<Vec<Chunk>, Error> {
        let (batch, mut cells, mut text) = (values.frame.batch, Texts::of_a_sheet(), Vec::new());
        let column = if let Expr::Column(column) = formula.expr { Some(column) } else { None };
        let rows = kept_rows(&batch.all_rows(), |row| {
            column.is_some() || byes.binary_search(&row).is_err()
        });
        let found = values.values(formula, &rows)?;
        let whole = found.vector().filter(|it| it.len() == batch.len() && column.is_none());
        if let Some(vector) = whole.and_then(|vector| self.as_cells(vector)) {
            return Ok(vec![Chunk::Scalars(vector)]);
        }
        let (mut chunks, mut next) = (Vec::new(), 0);
        for (at, row) in rows.into_iter().map(|row| row as usize).enumerate() {
            (std::mem::replace(&mut next, row + 1)..row).for_each(|_| cells.push(""));
            let valued = column.and_then(|it| self.reader.own_word_value(it, &batch.text(row, it)));
            let value =
                valued.map_or_else(|| found.get(at), |it| it.or(Err(Absence::EMPTY)).into());
            text.clear();
            match self.spell(&value, &mut text) {
                Ok(()) => cells.push(str::from_utf8(&text).unwrap_or_default()),
                Err(Scalar { kind, amount }) => {
                    let before = std::mem::replace(&mut cells, Texts::of_a_sheet());
                    chunks.extend([Chunk::Texts(before), Chunk::scalars(kind, &[Some(amount)])]);
                }
            }
        }
        (next..batch.len()).for_each(|_| cells.push(""));
        chunks.push(Chunk::Texts(cells));
        chunks.retain(|chunk| chunk.len() > 0);
        Ok(chunks)
    }

    /// The values as cells of their own, if no text could say more of them.
    fn as_cells(&self, values: &RationalVector) -> Option<RationalVector> {
        let (mut cells, missing) = (values.clone(), values.rows_in_doubt());
        // A word is counted by its spelling, and a cell is written with the sheet's decimal mark.
        let has_words = missing
            .iter()
            .any(|&row| is_missing_word(self.reader.spelling(Absence(values.states[row]))));
        let prints_plainly = values.kind == Kind::Number
            && values.common_denominator().is_some_and(|common| {
                common == 1 || 100 % common == 0 && !self.reader.writes_decimal_commas()
            });
        let is_endless =
            |row: usize| values.amount(row).is_ok_and(|it| it.exact_places().is_none());
        missing.into_iter().for_each(|row| cells.set_absent(row, Absence::EMPTY));
        (!has_words
            && !self.reader.has_word_values_in(None)
            && (prints_plainly || (0..values.len()).any(is_endless)))
        .then_some(cells)
    }

    fn style(&self, places: Option<u32>) -> Style {
        Style {
            places,
            decimal_mark: if self.reader.writes_decimal_commas() { b',' } else { b'.' },
        }
    }

    /// Writes the value as a cell that reads as just that, or else gives it back.
    fn spell(&self, value: &Value<'_>, text: &mut Vec<u8>) -> Result<(), Scalar> {
        match value {
            Value::Missing(absence) if is_missing_word(self.reader.spelling(*absence)) => {
                text.extend_from_slice(self.reader.spelling(*absence).as_bytes())
            }
            Value::Scalar(scalar) | Value::Typed(_, Some(scalar)) => {
                let places = scalar.amount.exact_places().ok_or_else(|| scalar.clone())?;
                scalar.push(text, self.style(None));
                // Three places could be taken for thousands, and `--value` must not count it again.
                let is_revalued = self.reader.has_word_values_in(None)
                    && self.reader.has_word_value(&String::from_utf8_lossy(text));
                if places == 3 || is_revalued {
                    text.clear();
                    scalar.push(text, self.style(Some(places.max(3) + 1)));
                }
            }
            other => other.push(text, Style::PLAIN),
        }
        Ok(())
    }
}
