//! Formulas: parsing them, binding their names to a sheet, and evaluating them exactly.
//!
//! [`RowEvaluator`] is the definition, and owns every message. [`ColumnEvaluator`] gets the same
//! answers for a whole batch at once, and declines the rows that it cannot be sure of.

mod aggregate;
mod bind;
mod columns;
mod evaluator;
mod expr;
mod fault;
mod functions;
mod lanes;
mod list;
mod names;
mod number;
mod row;
mod source;
mod syntax;
mod token;
mod usage;
mod value;

pub(crate) use bind::Binder;
pub(crate) use columns::ColumnEvaluator;
pub(crate) use evaluator::{Evaluator, declines};
pub(crate) use expr::{Expr, Formula, Frame, Place, Program, Type};
pub(crate) use lanes::{DECLINED, Denominators, Lanes, PRESENT};
pub(crate) use list::{Direction, items};
pub(crate) use names::{Names, Target, nearest};
pub use number::Number;
pub(crate) use number::{Rounding, Unworkable};
pub(crate) use row::RowEvaluator;
pub(crate) use source::Source;
pub(crate) use value::{Absence, Kind, Scalar, Style, Value};
