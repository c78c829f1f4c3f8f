//! Putting one table together from the inputs: stacking them, making rows of columns and two rows of each
//! match, and joining. Each step only says anew where the cells of each column lie.

mod conventions;
mod join;
mod layout;
mod side_cells;
mod sides;
mod stack;
mod unpivot;

use std::sync::Arc;

pub(super) use layout::Layout;
pub(super) use sides::Sides;

use super::binding::rules::BoundRules;
use super::binding::settings::RankOptions;
use super::checks::{self, InputFile, spelling};

use super::gather::World;
use super::group::competitors::{KnownNames, require_few_enough};
use crate::base::note::Note;
use crate::formula::{Formula, Level, Needs};
use crate::table::{LocaleSample, NamedTable, Schema, Table};
use crate::{Error, Options};
use join::Join;

/// The joins that were made, which rows that are added later go through too.
pub(super) struct Joins(Vec<Join>);

/// Stacks the `inputs`, and makes all files fit the first. Gives the stack, which has the notes of all.
/// `bound` are the rules as they fit the layout's sheet, which tells the columns that they read.
pub(super) fn stack_up(
    layout: &Layout,
    mut inputs: Vec<NamedTable>,
    joined: &mut [NamedTable],
    (sides, bound): (Option<&Sides>, &BoundRules),
    options: &Options,
) -> Result<Table, Error> {
    let (is_several, mut notes) = (inputs.len() + joined.len() > 1, Vec::new());
    let stacked = layout.schema_of(layout.stacked_width);
    let uses = conventions::uses(bound, sides, &layout.shape);
    let stacked_count = inputs.len();
    for (at, (input, columns)) in inputs.iter_mut().chain(joined).zip(&layout.columns).enumerate() {
        let mut own = std::mem::take(&mut input.table.notes);
        let file =
            InputFile { schema: &input.table.schema, columns, is_joined: at >= stacked_count };
        own.extend(
            checks::on_input(&file, bound).map_err(|error| error.in_source(Some(&input.name)))?,
        );
        if is_several {
            let adopted = conventions::adopt(
                &mut input.table,
                columns,
                &uses,
                (&layout.schema, bound),
                options,
            );
            adopted.map_err(|error| {
                error.placed(&|line| (&input.name, line)).in_source(Some(&input.name))
            })?;
        }
        notes.extend(
            own.into_iter()
                .map(|note| if is_several { note.about_file(&input.name) } else { note }),
        );
    }
    let mut table = stack::stack(inputs, layout, stacked);
    if stacked_count > 1 && layout.schema.unpivot.is_some() {
        let sample =
            LocaleSample::led_by(table.sample(), table.schema.dialect.separator, layout.lead(&[]));
        table.schema.locale = Some(Arc::new(sample));
    }
    table.notes = notes;
    Ok(table)
}

pub(super) struct Assembled {
    pub(super) table: Table,
    pub(super) byes: Vec<bool>,
    pub(super) joins: Joins,
}

/// Does the rest to the stacked `table`. `bound` are the rules as they fit the layout.
pub(super) fn assemble(
    layout: &Layout,
    mut table: Table,
    joined: Vec<NamedTable>,
    (sides, bound, rules): (Option<&Sides>, &BoundRules, &RankOptions),
    summary_rows: &[usize],
    options: &Options,
) -> Result<Assembled, Error> {
    let (notes, mut byes) = (std::mem::take(&mut table.notes), Vec::new());
    let rows_a_line = layout.shape.files.rows_a_line();
    require_few_enough(table.len().saturating_mul(rows_a_line))?;
    if layout.schema.unpivot.is_some() {
        table = table.unpivoted(layout.schema_of(layout.shape.sides.start));
    }
    if let Some(sides) = sides {
        (table, byes) = sides.split(&table, layout, bound, options)?;
    }
    for row in summary_rows {
        byes.resize(table.len(), false);
        byes[row * rows_a_line..][..rows_a_line].fill(true);
    }
    if layout.lines_before.len() > 1 {
        spelling::look_at_stack(&table, bound)?;
    }
    let sample = |table: &Table| {
        let lead = layout.lead(&sides.map(Sides::first_sources).unwrap_or_default());
        Some(Arc::new(LocaleSample::led_by(table.sample(), table.schema.dialect.separator, lead)))
    };
    let mut joins = Vec::new();
    for (at, file) in joined.into_iter().enumerate() {
        let mut join = Join::index(file, layout, at, bound, options)?;
        // To calculate a key, the rules must know how the rows write their numbers.
        let informed = join.keys_by_row(bound).map(|_| {
            let schema = Schema {
                locale: sample(&table),
                columns: table.schema.columns.clone(),
                ..layout.schema.clone()
            };
            BoundRules::bind(rules, &schema, &layout.shape)
        });
        table = join.apply(
            table,
            Some(&byes),
            informed.transpose()?.as_ref().unwrap_or(bound),
            options,
        )?;
        joins.push(join);
    }
    if layout.columns.len() > 1 || sides.is_some() || layout.schema.unpivot.is_some() {
        table.schema.locale = sample(&table);
    }
    table.notes = notes;
    Ok(Assembled { table, byes, joins: Joins(joins) })
}

impl Joins {
    /// Joins rows that were made after the others. To have no partner is no news for them.
    pub(super) fn extend(
        &mut self,
        added: Table,
        rules: &BoundRules,
        options: &Options,
    ) -> Result<Table, Error> {
        self.0.iter_mut().try_fold(added, |table, join| join.apply(table, None, rules, options))
    }

    /// Refuses a score that reaches nobody, and tells of the rows that have no partner. The files that are
    /// joined on calculated keys are handed to the formulas, and are [reviewed later](Self::review_calculated).
    pub(super) fn review(
        &self,
        rules: &mut BoundRules,
        options: &Options,
    ) -> Result<Vec<Note>, Error> {
        rules.gathered.joined =
            self.0.iter().filter_map(|join| join.for_formulas(rules)).map(Arc::new).collect();
        let seats_in = |join: &Join| join.unchosen_seats(&rules.seats.as_ref()?.count, rules);
        if let Some((unchosen, seats)) = self.0.iter().find_map(seats_in).zip(rules.seats.as_mut())
        {
            seats.unchosen = unchosen;
        }
        let on_columns = self.0.iter().filter(|join| join.calculated.is_none());
        Ok(on_columns
            .map(|join| join.review(rules, options))
            .collect::<Result<Vec<_>, _>>()?
            .concat())
    }

    /// A table of prizes for the final ranks is expected to have no row for most, and is not reviewed.
    pub(super) fn review_calculated(&mut self, world: &World<'_>) -> Result<Vec<Note>, Error> {
        let (rules, mut notes) = (world.rules, Vec::new());
        for join in &mut self.0 {
            let keys = join.calculated.map(|at| &rules.program.calculated_joins[at].1[..]);
            let Some(keys) = keys.filter(|keys| keys.iter().all(|key| key.needs == Needs::Row))
            else {
                continue;
            };
            let is_theirs = |key: &Formula| rules.program.has_competitors && key.level < Level::Row;
            let over = if keys.iter().all(is_theirs) { Level::Competitor } else { Level::Row };
            let (of, names) = world.numbered(over, keys)?;
            join.take_keys((&of, &names), |member| world.line(over, member as u32), keys, rules)?;
            notes.extend(join.review(rules, world.options)?);
        }
        Ok(notes)
    }

    /// What they know of the competitors' names. The numbers of the rows' keys are handed over.
    pub(super) fn known_names(&mut self) -> KnownNames {
        let keys = self.0.iter_mut().map(|join| std::mem::take(&mut join.naming_keys));
        let small_keys = keys.max_by_key(Vec::len).unwrap_or_default();
        KnownNames {
            listed_apart: self.0.iter().flat_map(|join| join.listed_apart.clone()).collect(),
            small_keys,
        }
    }

    /// A fault in a cell that was joined is told at that cell's own file and line.
    pub(super) fn blame(&self, error: Error, options: &Options) -> Error {
        match self.0.iter().find_map(|join| join.place_of(error.location(), options)) {
            Some((name, line)) => error.moved_to(name, line),
            None => error,
        }
    }
}
