//! Score sheets in, and tables out.
