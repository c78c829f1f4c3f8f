//! Ranks any score sheet by its own rules.
