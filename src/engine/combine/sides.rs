//! `--sides`: each match becomes two rows, which stay next to each other from then on.

use super::layout::Layout;
use super::side_cells::SideCells;
use crate::base::message::{message, option};

use crate::engine::binding::rules::BoundRules;
use crate::engine::binding::settings::{RankOptions, Shape};
use crate::engine::binding::word_values::reader_before_sides;
use crate::formula::{
    Binder, Evaluator, Expr, Formula, FormulaText, Frame, Gathered, Names, Needs, Program, items,
};
use crate::table::{Batch, CellReader, Chunk, Schema, Table, TableColumn};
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
        let mut forms = Vec::from_iter(self.formulas.iter().map(|_| SideCells::new(&self.reader)));
        // A name's cells must all have one form, so they are made again if any needs another.
        let (are_byes, chunks) = loop {
            let work = |batch: &Batch<'_>| {
                let (program, reader) = (&self.program, &self.reader);
                let frame = Frame { program, reader, gathered: &nothing, batch, places: &[] };
                let mut values = Evaluator::new(frame, options.kernel);
                let byes =
                    [self.byes(&mut values, &naming, 0)?, self.byes(&mut values, &naming, 1)?];
                let cells = |(at, formula): (usize, _)| match self.copied_column(formula) {
                    Some(_) => Ok(Some(Vec::new())),
                    None => forms[at / 2].of(&mut values, formula, &byes[at % 2]),
                };
                let cells: Vec<Option<Vec<Chunk>>> =
                    formulas.iter().enumerate().map(cells).collect::<Result<_, _>>()?;
                let ids = |side: usize| byes[side].iter().map(move |&row| 2 * batch.id(row) + side);
                Ok((Vec::from_iter(ids(0).chain(ids(1))), cells))
            };
            let (mut are_byes, mut unfit) = (Vec::new(), Vec::new());
            let mut chunks = Vec::from_iter(formulas.iter().map(|_| Vec::new()));
            matches.each_batch(options, work, |(byes, cells)| {
                for id in byes {
                    are_byes.resize(2 * matches.len(), false);
                    are_byes[id] = true;
                }
                for (at, cells) in cells.into_iter().enumerate() {
                    cells.map_or_else(|| unfit.push(at / 2), |cells| chunks[at].extend(cells));
                }
                Ok(())
            })?;
            if unfit.is_empty() {
                break (are_byes, chunks);
            }
            unfit.into_iter().for_each(|name| forms[name].keep_all_values());
        };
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
}
