//! Calculated columns that have a value for each row of the input.

use arrow_array::ArrayRef;
use arrow_schema::{ArrowError, Field};

use super::draft::array_of;
use super::picked::{Picked, Places};
use crate::table::{CellReader, Column, NO_ROW};
use crate::value::Values;

/// A row whose position is [`NO_ROW`] has no value.
pub(crate) fn column_by_row(
    column: &Column,
    reader: &CellReader,
    values: &Values,
    positions: &[u32],
) -> Result<(Field, ArrayRef), ArrowError> {
    let Some(picked) = Picked::of(column, reader)?.filter(|_| column.is_own_cell) else {
        let array = array_of(column, reader, values)?;
        return Ok((Field::new(column.name(), array.data_type().clone(), true), array));
    };
    let own = |(row, &position): (u32, &u32)| if position == NO_ROW { NO_ROW } else { row };
    let array =
        picked.pick(&Vec::from_iter((0..).zip(positions).map(own)), &mut Places::default())?;
    Ok((picked.field().clone().with_name(column.name()).with_nullable(true), array))
}
