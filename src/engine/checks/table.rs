//! The name of each check, and what it looks for. `--allow`, the help and the manual come from here.

use super::check::Check;
use crate::engine::binding::output::hidden_columns;
use crate::engine::binding::word_values;

pub(crate) static SUMMARY_ROW: Check = Check {
    name: "summary-row",
    help: "A total, an average or a row of maxima among the competitors",
};
pub(crate) static STATUS: Check =
    Check { name: "status", help: "DSQ, DNF and the like in a column that goes into no key" };
pub(crate) static LAYOUT: Check =
    Check { name: "layout", help: "Rows, columns or events that are not where they seem to be" };
pub(crate) static DUPLICATE: Check = Check {
    name: "duplicate",
    help: "A row or a file that is given twice, and earlier standings among the inputs",
};
pub(crate) static SPELLING: Check =
    Check { name: "spelling", help: "One name written in two ways, in the sheet or in the rules" };
pub(crate) static PLACEHOLDER: Check = Check {
    name: "placeholder",
    help: "A cell such as - or #N/A in place of a name, and a side called BYE",
};
pub(crate) static UNMATCHED: Check =
    Check { name: "unmatched", help: "A joined score that reaches no competitor" };
pub(crate) static UNIT: Check = Check {
    name: "unit",
    help: "A percentage used as a fraction, minutes added to a time, or a score that became a date",
};
pub(crate) static NEGATIVE_TIME: Check =
    Check { name: "negative-time", help: "A finish before its start" };
pub(crate) static NO_RESULT: Check =
    Check { name: "no-result", help: "A time or a place of 0 that would win" };
pub(crate) static SCALE: Check =
    Check { name: "scale", help: "Numbers or times of one column that are on different scales" };
pub(crate) static ABSENCE: Check = Check {
    name: "absence",
    help: "A missing result that gains a place, or that costs one at the cutoff",
};
pub(crate) static TIME_ZONE: Check = Check {
    name: word_values::TIME_ZONE,
    help: "Times in named zones, or with and without an offset",
};
pub(crate) static NOISE: Check = Check {
    name: word_values::NOISE,
    help: "Rounding errors of a spreadsheet, as in 59.999999999999986",
};
pub(crate) static UNRANKED: Check =
    Check { name: "unranked", help: "An unranked competitor in rank(...), per or overall" };
pub(crate) static HIDDEN: Check =
    Check { name: hidden_columns::CHECK_NAME, help: "Hidden rows and columns of a workbook" };
pub(crate) static STALE: Check = Check {
    name: "stale",
    help: "A workbook's formula that is out of date or was never calculated",
};
pub(crate) static MERGED: Check =
    Check { name: "merged", help: "A merged score that would be added once for each row" };
pub(crate) static OVERWRITE: Check =
    Check { name: "overwrite", help: "An output that would replace other work" };
