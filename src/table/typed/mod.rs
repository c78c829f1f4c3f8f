//! Tables whose columns have types, as those of a data frame do. The cells stay where they lie, so to
//! keep, sort, stack or join rows is only to list their positions.

#[cfg(feature = "arrow")]
mod arrow;
mod categories;
mod chunk;
mod column;
mod columns;
mod picks;
mod texts;

#[cfg(feature = "arrow")]
pub(crate) use arrow::ArrowChunk;
pub(crate) use categories::Categories;
pub(crate) use chunk::Chunk;
pub(crate) use column::{NO_ROW, TypedColumn};
pub(crate) use columns::Columns;
pub(crate) use picks::Picks;
pub(crate) use texts::Texts;
