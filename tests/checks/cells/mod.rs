//! The checks on how cells are spelled, and typed values.
