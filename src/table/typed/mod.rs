//! Cells that have types, as those of a data frame do.

#[cfg(feature = "arrow")]
mod arrow;
mod categories;
mod chunk;
mod texts;

#[cfg(feature = "arrow")]
pub(crate) use arrow::ArrowChunk;
pub(crate) use categories::Categories;
pub(crate) use chunk::Chunk;
pub(crate) use texts::Texts;
