//! The names of the competitors or groups of some rows.

use crate::Error;
use crate::formula::{Evaluator, Expr, Formula, Type};
use crate::value::{Keys, Style, TextVector, Value};

/// Appends a value as the name of a group: its text, trimmed.
#[inline]
pub(crate) fn push_name(name: &mut Vec<u8>, value: &Value<'_>, places: Option<u32>) {
    match value {
        Value::Text(text) | Value::Cell(_, text) => name.extend_from_slice(text.trim().as_bytes()),
        // Its six places would join it with others.
        Value::Scalar(it) | Value::Typed(_, Some(it)) if it.amount.exact_places().is_none() => {
            name.extend_from_slice(it.amount.as_fraction().as_bytes())
        }
        other => other.push(name, Style { places, ..Style::PLAIN }),
    }
}

/// What [`push_name`] makes of a formula's value in some rows, which are in ascending order.
pub(crate) fn names_of<'a>(
    values: &mut Evaluator<'a>,
    formula: &'a Formula,
    rows: &[u32],
) -> Result<TextVector<'a>, Error> {
    let is_text = !matches!(formula.gives, Type::Quantity | Type::Truth)
        && !values.frame.reader.has_typed_zones();
    let at_once = match values.frame.program.unnamed(&formula.expr) {
        Expr::Column(column) => Some(values.frame.batch.texts(*column)),
        expr => is_text.then(|| values.columns.texts(expr)).flatten(),
    };
    if let Some(texts) = at_once {
        return Ok(texts.only(rows).trimmed());
    }
    let printed = values.printed(formula, rows)?;
    Ok(TextVector::written(rows.len(), |at, out| push_name(out, &printed[at], formula.places)))
}

/// The values of some formulas in some rows, which are in ascending order.
pub(crate) fn keys_of<'a>(
    values: &mut Evaluator<'a>,
    formulas: impl IntoIterator<Item = &'a Formula>,
    rows: &[u32],
) -> Result<Keys, Error> {
    let parts = formulas.into_iter().map(|formula| names_of(values, formula, rows));
    Ok(Keys::of_parts(parts.collect::<Result<_, _>>()?, rows.len()))
}
