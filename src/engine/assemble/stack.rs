//! Stacking files: their rows one after another, with each cell under the column of its name.

use super::layout::Layout;
use crate::table::{Batch, NamedTable, RowsDraft, Schema, Table, TypedColumn};
use crate::{Error, Options};

pub(super) fn stack(
    mut inputs: Vec<NamedTable>,
    layout: &Layout,
    schema: Schema,
    options: &Options,
) -> Result<Table, Error> {
    if inputs.len() == 1 {
        return Ok(inputs.remove(0).table);
    }
    let no_rows = vec![TypedColumn::empty(0); layout.stacked_width];
    let is_typed = inputs[0].table.schema.columns.is_some();
    let mut table = Table::empty(if is_typed { schema.with_columns(no_rows) } else { schema });
    for ((mut input, columns), &lines_before) in
        inputs.into_iter().zip(&layout.columns).zip(&layout.lines_before)
    {
        let mut sources = vec![None; layout.stacked_width];
        columns.iter().flatten().enumerate().for_each(|(own, &at)| sources[at] = Some(own));
        if let Some(own) = input.table.schema.columns.clone() {
            let column = |at: &Option<usize>| {
                at.map_or_else(|| TypedColumn::empty(own.rows()), |at| own.all()[at].clone())
            };
            input.table.schema = table.schema.clone().with_columns(sources.iter().map(column));
            table.append(input.table, lines_before);
            continue;
        }
        // Cells that follow each other in both are copied at once.
        let runs: Vec<_> = sources
            .chunk_by(|a, b| a.map(|it| it + 1) == *b)
            .map(|run| (run[0], run.len()))
            .collect();
        let rewrite = |batch: &Batch<'_>| {
            let mut draft = RowsDraft::new(table.schema.dialect.separator, batch.len());
            for row in 0..batch.len() {
                for &(first, count) in &runs {
                    match first {
                        Some(first) => draft.copy(batch, row, first..first + count),
                        None => draft.push_empty(count),
                    }
                }
                draft.end_row();
            }
            Ok(draft.like(batch))
        };
        table.append(input.table.rewritten(table.schema.clone(), options, rewrite)?, lines_before);
    }
    Ok(table)
}
