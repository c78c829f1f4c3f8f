//! Exact numbers, durations and dates, one at a time or as a vector, and how cells spell them.

mod approximation;
mod ball;
mod big;
mod extremes;
mod float_digits;
mod float_noise;
mod floats;
mod irrational;
mod key_table;
mod keys;
mod long_fraction;
mod long_sum;
mod number;
mod operator;
mod powers;
mod printing;
mod rounding;
mod scalar;
mod selection;
mod short_printing;
mod spelling;
mod summary;
#[cfg(test)]
mod tests;
mod text_vector;
#[cfg_attr(not(feature = "arrow"), allow(dead_code))]
mod value_type;
mod values;
mod vector;
mod vector_printing;
mod vector_selection;
mod vector_summary;
mod wide;

pub(crate) use approximation::{Approximations, Curve};
pub(crate) use float_digits::{MOST_PLACES, shortest_digits};
pub(crate) use float_noise::rows_that_may_have_noise;
#[cfg(feature = "arrow")]
pub(crate) use floats::float_vector;
pub(crate) use floats::{has_many_digits, has_nan};
pub(crate) use key_table::{Dictionary, KeyTable, NO_GROUP, firsts};
#[cfg(feature = "json")]
pub(crate) use keys::start_alike;
pub(crate) use keys::{Keys, PART_END, hash_of_part, key_parts, shown_key};
pub(crate) use long_sum::LongSum;
pub use number::Number;
pub(crate) use number::Unworkable;
pub(crate) use operator::{Comparison, Operator};
pub(crate) use rounding::Rounding;
pub(crate) use scalar::{Absence, Kind, Reading, Scalar, Style, Value};
pub(crate) use selection::{each_repeated, flagged_rows, items_of, kept_rows, list_bits};
pub(crate) use spelling::{
    Forms, Meaning, Question, SHAPES, Side, Spelled, Suffix, is_a_word, is_numeral, joined_digits,
    numbers_in, plain_moment, plain_places, plain_value, significant_digits, spell, spell_loosely,
    truth, year_last,
};
pub(crate) use summary::{Combine, Summary, deviation};
pub(crate) use text_vector::{TextVector, may_end_in_a_blank};
pub(crate) use value_type::{TimeUnit, ValueType};
pub(crate) use values::Values;
pub(crate) use vector::{
    DECLINED, Denominators, PRESENT, RationalVector, checked_lcm, has_declined,
};
pub(crate) use vector_summary::Counts;
pub(crate) use wide::Wide;
