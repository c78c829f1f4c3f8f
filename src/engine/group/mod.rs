//! Who a row is about: names, their numbers, and the rows of each.

pub(super) mod competitors;
pub(super) mod numberer;
pub(super) mod numbering;
pub(super) mod pairs;
pub(super) mod row_keys;
pub(super) mod runs;
pub(super) mod small_keys;
