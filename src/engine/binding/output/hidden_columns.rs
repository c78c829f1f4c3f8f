//! The part of the check `hidden` that acts while the rules are bound: it keeps a workbook's hidden
//! columns out of the standings.

use std::collections::BTreeSet;

use crate::base::message::{message, option};
use crate::base::note::Note;
use crate::base::remedy::Remedy;
use crate::base::text::excerpt;
use crate::engine::binding::settings::RankOptions;
use crate::formula::Target;
use crate::table::Schema;

pub(in crate::engine) const CHECK_NAME: &str = "hidden";

/// There are none if the check is off.
pub(super) struct HiddenColumns<'a>(Option<&'a BTreeSet<usize>>);

impl<'a> HiddenColumns<'a> {
    pub(super) fn of(schema: &'a Schema, rules: &RankOptions) -> Self {
        Self((!rules.allowed.contains(&CHECK_NAME)).then_some(&schema.workbook.hidden_columns))
    }

    pub(super) fn contains(&self, target: Target) -> bool {
        matches!((target, self.0), (Target::Input(column), Some(hidden)) if hidden.contains(&column))
    }
}

/// Tells of the hidden columns that the standings leave out.
pub(super) fn note(columns: &[(String, Target)]) -> Option<Note> {
    let mut names = columns.iter().map(|column| column.0.trim()).filter(|name| !name.is_empty());
    let first = names.next()?;
    let opening = match names.count() {
        0 => format!("the hidden column {} is", excerpt(first)),
        more => format!("the hidden column {} and {more} more are", excerpt(first)),
    };
    let advice = message![option("select"), "; ", Remedy::Allow(CHECK_NAME)];
    Some(Note::new(message![opening, " printed only if named in ", advice].in_column(first)))
}
