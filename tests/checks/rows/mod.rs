//! The checks on rows, names and files.
