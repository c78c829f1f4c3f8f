//! The rows of an ods sheet, which are measured before their repeats are made.

use std::io::BufRead;
use std::ops::RangeInclusive;

use quick_xml::events::{BytesStart, Event};

use super::cell::{Cell, CellTag, Content, count};
use super::styles::Styles;
use crate::Error;
use crate::read::workbook::cell::Speller;
use crate::read::workbook::number_format::Format;
use crate::read::workbook::place::{Block, Place};
use crate::read::workbook::records::Records;
use crate::read::workbook::refusal::SPARE_CELLS;
use crate::read::workbook::refusal::too_sparse;
use crate::read::workbook::state::SheetState;
use crate::read::workbook::xml::{Xml, attribute, flag};
use crate::value::Side;

/// This much text weighs as much as one more cell, if the file does not spell it out.
const BYTES_A_CELL: u64 = 64;

#[derive(Default)]
pub(super) struct Table {
    /// The cells that are not empty, each with the block that its repeats fill.
    filled: Vec<(Block, Content)>,
    merges: Vec<Block>,
    formulas: Vec<Block>,
    state: SheetState,
    /// In order: the format of the cells of some columns, unless they have a style of their own.
    column_formats: Vec<(RangeInclusive<u64>, Format)>,
    /// The cells that the file spells out, and that earn it room.
    written: u64,
    /// The cells and merges that it asks for, and the weight of repeated text.
    load: u64,
}

impl Table {
    /// Reads to the end of the table that `xml` has just opened.
    pub(super) fn read(xml: &mut Xml<impl BufRead>, styles: &Styles) -> Result<Self, Error> {
        let (mut table, mut row, mut column) = (Self::default(), 0_u64, 0_u64);
        // For the table and each group that is open within it: whether it is folded away.
        let mut groups = vec![false];
        while let Some(&is_folded) = groups.last() {
            match xml.next()? {
                Event::Start(tag) => match tag.local_name().as_ref() {
                    "table-row" => {
                        let rows = repeats(&tag, "number-rows-repeated")?;
                        if is_folded || is_hidden(&tag)? {
                            table.state.hidden_rows.add(row..=row.saturating_add(rows - 1));
                        }
                        table.read_row(xml, styles, row, rows)?;
                        row = row.saturating_add(rows);
                    }
                    "table-column" => {
                        let columns = repeats(&tag, "number-columns-repeated").unwrap_or(1);
                        let run = column..=column.saturating_add(columns - 1);
                        if is_folded || is_hidden(&tag)? {
                            table.state.hidden_columns.add(run.clone());
                        }
                        let style = attribute(&tag, "default-cell-style-name")?;
                        table
                            .column_formats
                            .extend(style.map(|style| (run, styles.format(&style))));
                        xml.skip()?;
                        column = column.saturating_add(columns);
                    }
                    "table-header-rows"
                    | "table-row-group"
                    | "table-rows"
                    | "table-header-columns"
                    | "table-column-group"
                    | "table-columns" => {
                        groups.push(is_folded || flag(&tag, "display")? == Some(false));
                    }
                    // A drawing may hold a table of its own.
                    _ => xml.skip()?,
                },
                Event::End(_) => _ = groups.pop(),
                _ => {}
            }
        }
        Ok(table)
    }

    fn read_row(
        &mut self,
        xml: &mut Xml<impl BufRead>,
        styles: &Styles,
        row: u64,
        rows: u64,
    ) -> Result<(), Error> {
        let (mut place, mut spans, before) =
            (Place { row, column: 0 }, Vec::new(), self.filled.len());
        loop {
            let mut tag = match xml.next()? {
                Event::Start(tag) => match tag.local_name().as_ref() {
                    "table-cell" | "covered-table-cell" => CellTag::new(&tag, styles)?,
                    _ => {
                        xml.skip()?;
                        continue;
                    }
                },
                Event::End(_) => break,
                _ => continue,
            };
            tag.format = tag.format.or_else(|| self.column_format(place.column));
            let (block, span) = (Block::sized(place, rows, tag.repeats), tag.span);
            place.column = place.column.saturating_add(tag.repeats);
            if span != (1, 1) && block.first.within_limits().is_ok() {
                spans.push((block, span));
            }
            if tag.has_formula {
                let (rows, columns) = tag.matrix;
                self.formulas.push(match tag.matrix {
                    (1, 1) => block,
                    _ => Block::sized(block.first, rows, columns),
                });
            }
            if let Some(cell) = tag.read_cell(xml, block.first)? {
                self.admit(block, cell)?;
            }
        }
        // A merge within an empty row hides nothing, and such a row may fill the rest of the sheet.
        let is_empty = self.filled.len() == before;
        for (block, (rows, columns)) in spans {
            if rows > 1 || !is_empty {
                self.weigh(block, block.area())?;
                self.merges.extend(block.places().map(|first| Block::sized(first, rows, columns)));
            }
        }
        Ok(())
    }

    fn column_format(&self, column: u64) -> Option<Format> {
        let at = self.column_formats.partition_point(|(run, _)| *run.end() < column);
        let (run, format) = self.column_formats.get(at)?;
        run.contains(&column).then_some(*format)
    }

    fn admit(&mut self, block: Block, cell: Cell) -> Result<(), Error> {
        block.last.within_limits()?;
        let unwritten = (block.area() - 1) * cell.content.bytes() + cell.counted_spaces;
        self.weigh(block, block.area() + unwritten / BYTES_A_CELL)?;
        self.filled.push((block, cell.content));
        Ok(())
    }

    fn weigh(&mut self, block: Block, cells: u64) -> Result<(), Error> {
        self.written += 1;
        self.load = self.load.saturating_add(cells);
        if self.load > SPARE_CELLS + 16 * self.written {
            let first = block.first;
            return Err(too_sparse(format_args!("the cell {first} is repeated too many times")));
        }
        Ok(())
    }

    pub(super) fn lay_out(
        mut self,
        is_out_of_date: bool,
        decimal: Option<Side>,
    ) -> Result<(Records, SheetState), Error> {
        if is_out_of_date {
            self.state.out_of_date = self.formulas;
        }
        let (mut records, mut speller) = (Records::new(self.merges, decimal), Speller::new(false));
        for cells in self.filled.chunk_by(|(a, _), (b, _)| a.first.row == b.first.row) {
            let (rows, _) = cells[0];
            for row in rows.first.row..=rows.last.row {
                for (block, content) in cells {
                    for column in block.first.column..=block.last.column {
                        let place = Place { row, column };
                        match content {
                            Content::Value(value, format) => {
                                records.put_value(place, value, *format, &mut speller)?
                            }
                            Content::Uncomputed => records.put_uncomputed(place)?,
                        }
                    }
                }
            }
        }
        Ok((records, self.state))
    }
}

fn repeats(tag: &BytesStart, name: &str) -> Result<u64, Error> {
    attribute(tag, name)?.as_deref().map_or(Ok(1), count)
}

/// Whether a row or a column is hidden by hand, or by a filter.
fn is_hidden(tag: &BytesStart) -> Result<bool, Error> {
    Ok(matches!(attribute(tag, "visibility")?.as_deref(), Some("collapse" | "filter")))
}
