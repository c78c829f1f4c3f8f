//! One of several inputs, with what it is called.

use super::{Table, WorkbookFacts};

pub(crate) struct NamedTable {
    pub(crate) table: Table,
    /// What messages call it, and what `source()` gives.
    pub(crate) name: String,
    pub(crate) stem: String,
}

impl NamedTable {
    /// Those of its own lines, as the next file's lines follow its last row.
    pub(crate) fn workbook_facts(&self) -> WorkbookFacts {
        let schema = &self.table.schema;
        WorkbookFacts::clone(&schema.workbook)
            .within(0..=self.table.last_line(), schema.names.len())
    }
}
