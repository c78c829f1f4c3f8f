//! Putting one table together from the inputs: stacking them, making two rows of each match, and
//! joining. Each step only says anew where the cells of each column lie.

mod conventions;
mod join;
mod layout;
mod sides;
mod stack;

use std::sync::Arc;

pub(super) use layout::Layout;
pub(super) use sides::Sides;

use super::binding::rules::BoundRules;
use super::checks::{self, InputFile, spelling};

use crate::base::note::Note;
use crate::table::{LocaleSample, NamedTable, Table};
use crate::{Error, Options};
use join::Join;

/// The joins that were made, which rows that are added later go through too.
pub(super) struct Joins(Vec<Join>);

pub(super) struct Assembled {
    pub(super) table: Table,
    pub(super) byes: Vec<bool>,
    pub(super) joins: Joins,
}

/// `bound` are the rules as they fit the layout, which tells the columns that they read.
pub(super) fn assemble(
    layout: &Layout,
    mut inputs: Vec<NamedTable>,
    mut joined: Vec<NamedTable>,
    (sides, bound): (Option<&Sides>, &BoundRules),
    options: &Options,
) -> Result<Assembled, Error> {
    let (is_several, mut notes) = (inputs.len() + joined.len() > 1, Vec::new());
    let stacked = layout.schema_of(layout.stacked_width);

    let uses = conventions::uses(bound, sides, &layout.shape);
    let stacked_count = inputs.len();
    for (at, (input, columns)) in
        inputs.iter_mut().chain(&mut joined).zip(&layout.columns).enumerate()
    {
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
    let (mut table, mut byes) = (stack::stack(inputs, layout, stacked), Vec::new());
    if let Some(sides) = sides {
        (table, byes) = sides.split(&table, layout, bound, options)?;
    }
    if layout.lines_before.len() > 1 {
        spelling::look_at_stack(&table, bound)?;
    }
    let mut joins = Vec::new();
    for (at, file) in joined.into_iter().enumerate() {
        let mut join = Join::index(file, layout, at, options)?;
        table = join.apply(table, Some(&byes), bound, options)?;
        joins.push(join);
    }
    if is_several || sides.is_some() {
        let sample = LocaleSample::led_by(
            table.sample(),
            table.schema.dialect.separator,
            layout.lead(&sides.map(Sides::first_sources).unwrap_or_default()),
        );
        table.schema.locale = Some(Arc::new(sample));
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

    /// Refuses a score that reaches nobody, and tells of the rows that have no partner.
    pub(super) fn review(&self, rules: &BoundRules, options: &Options) -> Result<Vec<Note>, Error> {
        Ok(self
            .0
            .iter()
            .map(|join| join.review(rules, options))
            .collect::<Result<Vec<_>, _>>()?
            .concat())
    }

    /// The keys that a file has in two spellings.
    pub(super) fn listed_apart(&self) -> Vec<Vec<u8>> {
        self.0.iter().flat_map(|join| join.listed_apart.clone()).collect()
    }

    /// A fault in a cell that was joined is told at that cell's own file and line.
    pub(super) fn blame(&self, error: Error, options: &Options) -> Error {
        match self.0.iter().find_map(|join| join.place_of(error.location(), options)) {
            Some((name, line)) => error.moved_to(name, line),
            None => error,
        }
    }
}
