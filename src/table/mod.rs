//! Rows and columns: what the readers make, the formulas read, and the writers are shown.

mod batch;
mod block;
mod cell_reader;
mod column_names;
mod column_reader;
mod columns;
mod decoded;
mod files;
mod fingerprints;
mod float_reader;
mod format_checks;
mod labels;
mod lines;
mod locale;
mod loose_reader;
mod maxima;
mod named;
mod origin;
mod packed_cells;
mod part;
mod records;
mod report;
mod sample;
mod schema;
mod source;
mod stored;
mod typed;
mod unpivot;
mod unreadable;
mod word_sieve;
mod workbook_facts;

pub(crate) use batch::Batch;
pub(crate) use block::{BatchBuffer, Block, each_line, gathered_picks};
pub(crate) use cell_reader::{CellReader, is_missing_word, is_plain_text};
pub(crate) use column_names::{
    has, name_words, names_competitors, names_dates, names_events, names_ids, names_remarks,
    names_teams,
};
pub(crate) use column_reader::read_column;
pub(crate) use columns::{BLOCK_ROWS, NO_ROW, Picks, TableColumn};
pub(crate) use files::{Files, stem};
pub(crate) use float_reader::read_floats;
pub(crate) use format_checks::{FormatChecks, FormatExample};
pub(crate) use labels::{
    Certainty, Status, SummaryKind, SummaryLabel, has_status_after_name, is_a_label,
    mentions_a_status, status_in, summary_label,
};
pub(crate) use lines::Line;
pub(crate) use locale::{Lead, LocaleSample};
pub(crate) use maxima::Maxima;
pub(crate) use named::NamedTable;
pub(crate) use origin::Origin;
pub(crate) use part::{Origins, Waiting};
#[cfg(test)]
pub(crate) use records::SPLIT_BYTES;
pub(crate) use records::{
    CarefulSplitter, LONGEST_CELL, LONGEST_ROW, Layout, MOST_CELLS, MOST_COLUMNS, OddRows,
    Separator, Splitter, SyntaxError, filled_width, push_cell, valid_start,
};
pub(crate) use report::{
    AppliedRule, Compared, Cursor, Decider, Disclosure, Group, KeyFacts, KeyName, Page, Report,
    ResultCodes, RuleKind, Scores, TieBreak,
};
pub use report::{Cell, Column, Role, Row, Total, Value as CellValue};
pub(crate) use sample::{SAMPLE_BYTES, Sample};
pub(crate) use schema::{Dialect, Schema};
pub(crate) use source::Source;
pub(crate) use stored::Table;
#[cfg(feature = "arrow")]
pub(crate) use typed::ArrowChunk;
pub(crate) use typed::{Chunk, Texts};
pub(crate) use unpivot::Unpivot;
pub(crate) use unreadable::{UNCALCULATED, Unreadable, near_miss};
pub(crate) use word_sieve::{cells_with_labels, columns_with_words};
pub(crate) use workbook_facts::{MergedLines, TextCell, WorkbookFacts};
