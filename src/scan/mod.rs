//! Turning blocks into rows.

pub(crate) mod vector;
