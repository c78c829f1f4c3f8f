//! `placeholder`: a cell such as - or #N/A in place of a name, and a side called BYE.

use super::Check;

pub(crate) static CHECK: Check = Check {
    name: "placeholder",
    help: "A cell such as - or #N/A in place of a name, and a side called BYE",
    looks: &[],
};
