//! Stacking files: their rows one after another, with each cell under the column of its name.

use super::layout::Layout;
use crate::table::{NamedTable, Schema, Table, TableColumn};

pub(super) fn stack(mut inputs: Vec<NamedTable>, layout: &Layout, schema: Schema) -> Table {
    if inputs.len() == 1 {
        return inputs.remove(0).table;
    }
    let arranged = |(NamedTable { mut table, .. }, places): (NamedTable, &Vec<Option<usize>>)| {
        let mut columns = vec![TableColumn::empty(table.len()); layout.stacked_width];
        for (own, &at) in table.columns().iter().zip(places.iter().flatten()) {
            columns[at] = own.clone();
        }
        table.schema = schema.clone().with_columns(columns);
        table
    };
    let tables = inputs.into_iter().zip(&layout.columns).map(arranged);
    let tables = Vec::from_iter(tables.zip(layout.lines_before.iter().copied()));
    Table::stacked(schema, &tables)
}
