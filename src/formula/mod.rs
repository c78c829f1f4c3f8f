//! Formulas: parsing, binding to columns, and exact evaluation.
