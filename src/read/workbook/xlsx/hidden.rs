//! Finds the rows and the columns that a sheet hides.

use quick_xml::events::BytesStart;

use crate::Error;
use crate::read::workbook::archive::Archive;
use crate::read::workbook::state::SheetState;
use crate::read::workbook::xml::{Xml, attribute, flag};

/// One of these is within the tag of each row or column that is hidden.
pub(super) const SIGNS: [&str; 5] = ["hidden", "ht=\"0", "ht='0", "width=\"0", "width='0"];

/// Whether the tag of a row or a column hides it, or leaves it no room.
pub(super) fn hides(tag: &BytesStart) -> Result<bool, Error> {
    let size = attribute(tag, if tag.local_name().as_ref() == "row" { "ht" } else { "width" })?;
    Ok(flag(tag, "hidden")? == Some(true)
        || size.is_some_and(|size| size.trim().parse() == Ok(0.0)))
}

/// The number, from 0, that an attribute gives from 1.
fn index(tag: &BytesStart, name: &str) -> Result<Option<u64>, Error> {
    Ok(attribute(tag, name)?.and_then(|number| number.trim().parse::<u64>().ok()?.checked_sub(1)))
}

/// Takes the tag of some columns that are hidden.
pub(super) fn add_columns(tag: &BytesStart, state: &mut SheetState) -> Result<(), Error> {
    if let Some(first) = index(tag, "min")? {
        state.hidden_columns.add(first..=index(tag, "max")?.unwrap_or(first));
    }
    Ok(())
}

/// Goes through the whole sheet, as a row need not give its number.
pub(super) fn add_rows(
    archive: &mut Archive,
    part: &str,
    state: &mut SheetState,
) -> Result<(), Error> {
    let mut next = 0;
    Xml::enter(archive.part(part)?)?.visit(|tag| {
        // The anchor of a control has a `row` too. It has no attributes, and follows the cells.
        if tag.local_name().as_ref() == "row" {
            let row = index(tag, "r")?.unwrap_or(next);
            next = row.saturating_add(1);
            if hides(tag)? {
                state.hidden_rows.add(row..=row);
            }
        }
        Ok(())
    })
}
