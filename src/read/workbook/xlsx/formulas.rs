//! Finds a sheet's formulas, and those among them that were never calculated.

use std::collections::BTreeSet;

use calamine::DataRef;
use foldhash::HashMap;

use super::Calamine;
use super::survey::Sheet;
use crate::Error;
use crate::base::message::message;
use crate::base::remedy::Remedy;
use crate::read::workbook::place::{Block, Place};
use crate::read::workbook::refusal::SPARE_CELLS;
use crate::read::workbook::refusal::damaged;
use crate::read::workbook::state::StoredFormula;

pub(super) fn all(
    book: &mut Calamine,
    name: &str,
    sheet: &Sheet,
) -> Result<Vec<StoredFormula>, Error> {
    let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
    let (arrays, mut formulas) = (arrays(sheet), Vec::new());
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        if cell.formula.is_some() {
            let place = Place::from(cell.pos);
            let block = arrays.get(&place).copied().unwrap_or(Block::between(place, place));
            // The first cell of an array does not speak for the others.
            formulas
                .push(StoredFormula { block, is_zero: block.area() == 1 && is_zero(&cell.value) });
        }
    }
    Ok(formulas)
}

/// The blocks of the array formulas, by their first cells.
fn arrays(sheet: &Sheet) -> HashMap<Place, Block> {
    sheet.arrays.iter().map(|&block| (block.first, block)).collect()
}

/// A library that writes workbooks stores no value for its formulas, or stores 0 for every one and
/// asks for them to be calculated.
pub(super) fn uncomputed(
    book: &mut Calamine,
    name: &str,
    sheet: &Sheet,
    asks_to_calculate: bool,
) -> Result<BTreeSet<Place>, Error> {
    let arrays = arrays(sheet);
    let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut blanks, mut zeros) = (BTreeSet::new(), asks_to_calculate.then(BTreeSet::new));
    let mut spare = SPARE_CELLS;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        let (place, is_blank) = (Place::from(cell.pos), cell.value == DataRef::Empty);
        if cell.formula.is_none() {
            // A later cell of an array may have a value although the first has none.
            if !is_blank && !arrays.is_empty() {
                blanks.remove(&place);
                if let Some(zeros) = zeros.as_mut().filter(|_| !is_zero(&cell.value)) {
                    zeros.remove(&place);
                }
            }
            continue;
        }
        if !is_blank && !is_zero(&cell.value) {
            zeros = None;
        }
        if let Some(places) = if is_blank { Some(&mut blanks) } else { zeros.as_mut() } {
            let block = arrays.get(&place).copied().unwrap_or(Block::between(place, place));
            spare = spare.checked_sub(block.area() - 1).ok_or_else(|| too_many(place))?;
            places.extend(block.places());
        }
    }
    blanks.append(&mut zeros.unwrap_or_default());
    Ok(blanks)
}

fn is_zero(value: &DataRef) -> bool {
    match value {
        DataRef::Float(number) => *number == 0.0,
        DataRef::DateTime(serial) => serial.as_f64() == 0.0,
        DataRef::String(text) => text == "0",
        _ => false,
    }
}

fn too_many(place: Place) -> Error {
    let fault =
        format!("the formula in {place} fills over a million cells, and was never calculated: ");
    Error::data(place.line(), message![fault, Remedy::Recalculate])
}
