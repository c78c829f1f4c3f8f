//! Score sheets in and out: finding how a file is laid out, cutting it into records, reading its
//! cells, and writing standings.

mod batches;
mod cell;
mod column;
mod cut;
mod date;
mod layout;
mod numeral;
mod open;
mod proof;
mod publish;
mod records;
mod spelling;

mod survey;
mod workbook;
pub(crate) mod write;

pub(crate) use cell::{CellReader, Unreadable};
pub(crate) use column::read_column;
pub(crate) use cut::Separator;
pub(crate) use date::push_date;
pub(crate) use layout::{Header, Layout};
pub(crate) use open::{Settings, Sheet};
pub(crate) use proof::Proof;
pub(crate) use records::{Origin, Records, Splitter, push_cell};
pub(crate) use spelling::{Forms, Question, Side};
pub(crate) use survey::{Sighting, Survey};

const LONGEST_CELL: usize = 1 << 20;
const LONGEST_ROW: usize = 32 << 20;
const MOST_COLUMNS: usize = 16_384;
