//! The checks on workbooks, and the files of other programs.
