//! Writing standings for others to read: as Markdown, as a page, or as a workbook.

mod chart;
mod escape;
mod markdown;
mod page;
mod shape;
mod xlsx;

pub(crate) use markdown::write as markdown;
pub(crate) use page::write as html;
pub(crate) use xlsx::write as xlsx;
