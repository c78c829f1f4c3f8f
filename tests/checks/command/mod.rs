//! The checks on times and missing results, and on where the output goes.
