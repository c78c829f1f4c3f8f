//! `hidden`: hidden rows and columns of a workbook.

use super::Check;

pub(crate) static CHECK: Check =
    Check { name: "hidden", help: "Hidden rows and columns of a workbook", looks: &[] };
