//! `--sides`: each match becomes two rows, which stay next to each other from then on.

use super::layout::Layout;
use crate::base::message::{message, option};
use crate::engine::checks::duplicate::compares_rows;
use crate::engine::output::Content;
use crate::engine::rules::BoundRules;
use crate::engine::settings::{RankOptions, Shape};
use crate::engine::word_values::reader_before_sides;
use crate::formula::{
    Binder, Evaluator, Expr, Formula, FormulaText, Frame, Gathered, Names, Needs, Program, Target,
    items,
};
use crate::table::{
    Batch, Block, CellReader, Chunk, Columns, Part, Picks, RowsDraft, SAMPLE_BYTES, Schema, Table,
    Texts, TypedColumn, cells_with_labels, is_missing_word,
};
use crate::value::{Absence, Style, Value};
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
        let names = Names::new(&stacked.names, stacked.header_line);
        let reader = reader_before_sides(rules, stacked, &names);
        let (mut binder, mut formulas) = (Binder::new(names, &reader), Vec::new());
        binder.program.files = shape.files.clone();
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
        matches: Table,
        layout: &Layout,
        bound: &BoundRules,
        options: &Options,
    ) -> Result<(Table, Vec<bool>), Error> {
        let (sides, schema) = (&layout.shape.sides, layout.schema_of(layout.shape.sides.end));
        let naming: Vec<usize> = bound
            .inputs_of(&bound.each_formulas)
            .into_iter()
            .filter(|it| sides.contains(it))
            .map(|it| it - sides.start)
            .collect();
        let is_needed = needed(layout, bound, !naming.is_empty());
        if let Some(columns) = &matches.schema.columns {
            return self.split_typed((&matches, columns), schema, &naming, options);
        }
        let both = || self.patterns(&vec![true; is_needed.len()]).zip(self.patterns(&is_needed));
        let patterns = (!options.kernel.is_careful()).then(both).flatten();
        // The start of the table is the sample that the checks read, and so stays whole.
        // Each match stands in it twice.
        let sampled = matches.rows_to_reach(SAMPLE_BYTES / 2) as u64;
        let (nothing, separator) = (Gathered::default(), schema.dialect.separator);
        let rewrite = |batch: &Batch<'_>| {
            let is_named = |formula: &Formula| {
                let Expr::Column(column) = formula.expr else { return true };
                let are_filled = batch.map_cells(column, |bytes, start, end| {
                    start < end && bytes[start].is_ascii_graphic()
                });
                are_filled.is_some_and(|it| !it.contains(&false))
            };
            // A label such as DSQ stays, for the checks to see.
            let may_thin = || {
                batch.start.row > sampled
                    && cells_with_labels(batch, options.kernel, |at| !is_needed[at]).is_empty()
            };
            if let Some(patterns) =
                patterns.as_ref().map(|(whole, thin)| if may_thin() { thin } else { whole })
                && naming.iter().flat_map(|&at| &self.formulas[at]).all(is_named)
                && let Some(draft) = RowsDraft::picked(batch, separator, patterns)
            {
                return Ok((draft.like(batch), Vec::new()));
            }
            let (mut values, mut byes) = (self.evaluator(batch, &nothing, options), Vec::new());
            let mut draft = RowsDraft::new(separator, 2 * batch.len());
            for (row, side) in (0..2 * batch.len()).map(|at| (at / 2, at % 2)) {
                let is_bye = self.is_bye(&mut values, &naming, row, side)?;
                if is_bye {
                    byes.push(2 * batch.id(row) + side);
                }
                draft.copy(batch, row, 0..sides.start);
                for formula in self.formulas.iter().map(|both| &both[side]) {
                    match self.copied_column(formula) {
                        Some(column) => draft.copy(batch, row, column..column + 1),
                        None => draft.push(&self.worked_out(&mut values, formula, row, is_bye)?),
                    }
                }
                draft.end_row();
            }
            Ok((draft.like(batch), byes))
        };
        let (mut table, mut are_byes) = (Table::empty(schema), Vec::new());
        let rows = 2 * matches.len();
        matches.into_batches(options, rewrite, |(part, byes)| {
            table.push(part);
            for id in byes {
                are_byes.resize(rows, false);
                are_byes[id] = true;
            }
            Ok(())
        })?;
        Ok((table, are_byes))
    }

    /// The same for typed columns, whose cells are only listed twice.
    fn split_typed(
        &self,
        (matches, columns): (&Table, &Columns),
        schema: Schema,
        naming: &[usize],
        options: &Options,
    ) -> Result<(Table, Vec<bool>), Error> {
        let (nothing, width, formulas) =
            (Gathered::default(), schema.names.len(), self.formulas.as_flattened());
        let work = |batch: &Batch<'_>| {
            let (mut values, mut byes) = (self.evaluator(batch, &nothing, options), Vec::new());
            let mut cells = vec![Texts::of_a_sheet(); formulas.len()];
            for (row, side) in (0..2 * batch.len()).map(|at| (at / 2, at % 2)) {
                let is_bye = self.is_bye(&mut values, naming, row, side)?;
                byes.push(is_bye);
                for (formula, cells) in formulas.iter().zip(&mut cells).skip(side).step_by(2) {
                    if self.copied_column(formula).is_none() {
                        cells.push(&self.worked_out(&mut values, formula, row, is_bye)?);
                    }
                }
            }
            let rows = Picks::range(2 * batch.id(0)..2 * (batch.id(0) + batch.len()), width);
            Ok((Part::like(Block::Picks(rows), batch), byes, cells))
        };
        let (mut table, mut are_byes) = (Table::empty(schema), Vec::new());
        let mut chunks = Vec::from_iter(formulas.iter().map(|_| Vec::new()));
        matches.each_batch(options, work, |(part, byes, cells)| {
            table.push(part);
            are_byes.extend(byes);
            chunks.iter_mut().zip(cells).for_each(|(all, cells)| all.push(Chunk::Texts(cells)));
            Ok(())
        })?;
        let source = |(formula, chunks)| {
            self.copied_column(formula)
                .map_or(TypedColumn::new(chunks), |at| columns.all()[at].clone())
        };
        let (sources, rows) =
            (Vec::from_iter(formulas.iter().zip(chunks).map(source)), columns.rows());
        let [twice, in_turn] =
            [0, rows].map(|gap| (0..2 * rows).map(|at| at / 2 + at % 2 * gap).collect());
        let sides = sources
            .chunks(2)
            .map(|both| TypedColumn::stacked([&both[0], &both[1]]).picked(&in_turn));
        table.schema = table
            .schema
            .with_columns(columns.all().iter().map(|it| it.picked(&twice)).chain(sides));
        are_byes.truncate(if are_byes.contains(&true) { 2 * rows } else { 0 });
        Ok((table, are_byes))
    }

    fn evaluator<'a>(
        &'a self,
        batch: &'a Batch<'a>,
        nothing: &'a Gathered,
        options: &Options,
    ) -> Evaluator<'a> {
        let frame = Frame {
            program: &self.program,
            reader: &self.reader,
            gathered: nothing,
            batch,
            places: &[],
        };
        Evaluator::new(frame, options.kernel)
    }

    /// `naming` are the names that say who a side is.
    fn is_bye<'a>(
        &'a self,
        values: &mut Evaluator<'a>,
        naming: &[usize],
        row: usize,
        side: usize,
    ) -> Result<bool, Error> {
        naming.iter().try_fold(false, |is_bye, &at| {
            Ok(is_bye | values.row.at(row).value(&self.formulas[at][side])?.is_empty())
        })
    }

    /// The column that a side's cell is a mere copy of.
    fn copied_column(&self, formula: &Formula) -> Option<usize> {
        match formula.expr {
            Expr::Column(at) if !self.reader.has_own_word_values(at) => Some(at),
            _ => None,
        }
    }

    /// A side's cell that is no mere copy.
    fn worked_out<'a>(
        &'a self,
        values: &mut Evaluator<'a>,
        formula: &'a Formula,
        row: usize,
        is_bye: bool,
    ) -> Result<String, Error> {
        let batch = values.frame.batch;
        let value = match formula.expr {
            Expr::Column(column) => {
                match self.reader.own_word_value(column, &batch.text(row, column)) {
                    Some(valued) => valued.or(Err(Absence::EMPTY)).into(),
                    None => batch.cell(row, column),
                }
            }
            _ if is_bye => return Ok(String::new()),
            _ => values.row.at(row).value(formula)?,
        };
        self.spelled(value, formula, batch.origin(row).line)
    }

    /// For each side, the column that each cell of its row is copied from, if all are mere copies.
    fn patterns(&self, is_needed: &[bool]) -> Option<[Vec<Option<usize>>; 2]> {
        let pattern = |side: usize| {
            let source = |both: &[Formula; 2]| self.copied_column(&both[side]).map(Some);
            let kept =
                is_needed.iter().enumerate().map(|(at, is_needed)| Some(is_needed.then_some(at)));
            kept.chain(self.formulas.iter().map(source)).collect::<Option<Vec<_>>>()
        };
        Some([pattern(0)?, pattern(1)?])
    }

    /// The value as a cell that reads as just that.
    fn spelled(&self, value: Value<'_>, formula: &Formula, line: u64) -> Result<String, Error> {
        Ok(match value {
            Value::Missing(absence) if is_missing_word(self.reader.spelling(absence)) => {
                self.reader.spelling(absence).into()
            }
            Value::Scalar(scalar) | Value::Typed(_, Some(scalar)) => {
                let endless = || {
                    let what = format!(
                        " {} is {}, whose decimals never end: round it, or divide in ",
                        formula.text,
                        scalar.amount.as_fraction()
                    );
                    Error::data(line, message![option("sides"), what, option("let")])
                };
                let places = scalar.amount.exact_places().ok_or_else(endless)?;

                let decimal_mark = if self.reader.writes_decimal_commas() { b',' } else { b'.' };
                let shown = |places| scalar.shown(Style { places: Some(places), decimal_mark });
                // Three places could be taken for thousands, and `--value` must not count it again.
                let is_clear = places != 3 && !self.reader.has_word_value(&shown(places));
                shown(if is_clear { places } else { places.max(3) + 1 })
            }
            other => other.shown(Style::PLAIN),
        })
    }
}

/// By column of the matches: whether anything will look at it again.
fn needed(layout: &Layout, bound: &BoundRules, may_drop: bool) -> Vec<bool> {
    let mut is_needed = bound.program.used_columns.clone();
    let keys =
        bound.inputs_of(bound.each_formulas.iter().chain(&bound.per_formulas).chain(&bound.event));
    let shown = bound.output.iter().filter_map(|it| {
        if let Content::Column(Target::Input(at)) = it.1 { Some(at) } else { None }
    });
    let joined_on = layout.shape.joins.iter().flat_map(|it| it.0.iter().copied());
    keys.into_iter().chain(shown).chain(joined_on).for_each(|at| is_needed[at] = true);
    if !may_drop || bound.explain.is_some() || compares_rows(bound) {
        is_needed.fill(true);
    }
    is_needed.truncate(layout.stacked_width);
    is_needed
}
