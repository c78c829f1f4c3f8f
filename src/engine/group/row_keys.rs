//! The names of the competitors or groups of some rows.

use crate::Error;
use crate::formula::{Evaluator, Expr, Formula, Type};
use crate::value::{Keys, TextVector};

/// What [`Value::push_name`](crate::value::Value::push_name) makes of a formula's value in some rows, which are in ascending order.
pub(crate) fn names_of<'a>(
    values: &mut Evaluator<'a>,
    formula: &'a Formula,
    rows: &[u32],
) -> Result<TextVector<'a>, Error> {
    let is_text = !matches!(formula.gives, Type::Quantity | Type::Truth)
        && !values.frame.reader.has_typed_zones();
    let at_once = match values.frame.program.unnamed(&formula.expr) {
        Expr::Column(column) => Some(values.frame.batch.trimmed_texts(*column)),
        expr => is_text.then(|| values.columns.texts(expr)).flatten().map(TextVector::trimmed),
    };
    if let Some(texts) = at_once {
        return Ok(texts.only(rows));
    }
    let printed = values.printed(formula, rows)?;
    Ok(TextVector::written(rows.len(), |at, out| printed[at].push_name(out, formula.places)))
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
