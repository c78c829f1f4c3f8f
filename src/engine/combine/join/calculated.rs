//! A join on calculated keys. If a row's own cells give them, the file's cells are added as in any join.
//! Otherwise the formulas find the partners for themselves.

use std::sync::Arc;

use super::{Join, filled_keys};
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::spelling::Respeller;
use crate::engine::checks::table::SPELLING;
use crate::engine::group::row_keys::names_of;
use crate::formula::{Evaluator, Formula, JoinedRows};
use crate::table::{Batch, NO_ROW};
use crate::value::{KeyTable, Keys, NO_GROUP, PART_END, TextVector};
use crate::{Error, Options};

/// The keys of the rows that have one, and those rows. A key that cannot be worked out is told of by
/// [`Join::take_keys`]'s caller, if its row counts.
pub(super) fn keys_of<'a>(
    batch: &'a Batch<'a>,
    keys: &'a [Formula],
    rules: &'a BoundRules,
    options: &Options,
) -> (Keys, Vec<u32>) {
    let mut values = Evaluator::new(rules.frame(batch), options.kernel);
    let part = |key| {
        names_of(&mut values, key, &batch.all_rows()).unwrap_or_else(|_| {
            TextVector::written(batch.len(), |row, out| {
                if let Ok(printed) = values.printed(key, &[row as u32]) {
                    printed[0].push_name(out, None);
                }
            })
        })
    };
    filled_keys(batch, keys.iter().map(part).collect())
}

impl Join {
    /// Its keys, if they are calculated from each row's own cells.
    pub(in crate::engine::combine) fn keys_by_row<'r>(
        &self,
        rules: &'r BoundRules,
    ) -> Option<&'r [Formula]> {
        let keys = &rules.program.calculated_joins[self.calculated?].1;
        rules.program.are_own_cells_enough(keys).then_some(keys)
    }

    /// The file as formulas look things up in it, if its keys depend on other rows.
    pub(in crate::engine::combine) fn for_formulas(
        &self,
        rules: &BoundRules,
    ) -> Option<JoinedRows> {
        self.keys_by_row(rules).is_none().then_some(())?;
        let first = rules.program.calculated_joins[self.calculated?].0.start;
        let rows = Arc::from_iter(self.rows.iter().copied().chain([NO_ROW]));
        let columns =
            self.added.iter().map(|&(own, _)| self.file.table.columns()[own].picked(&rows));
        let respeller = rules.checks(&SPELLING).then(|| Respeller::new(self.index.clone()));
        let respell = move |key: &[u8]| respeller.as_ref()?.partner(key);
        Some(JoinedRows::new(self.index.clone(), Box::new(respell), first, columns))
    }

    /// Finds the partners of calculated keys for [`Self::review`]. `of` has each member's number among the
    /// `names`, unless it does not count.
    pub(in crate::engine::combine) fn take_keys(
        &mut self,
        (of, names): (&[u32], &KeyTable),
        line: impl Fn(usize) -> u64,
        formulas: &[Formula],
        rules: &BoundRules,
    ) -> Result<(), Error> {
        let mut numbers = self.index.find(&names.keys(&Vec::from_iter(0..names.len() as u32)));
        let is_filled =
            |&name: &u32| !names.name(name).split(|&byte| byte == PART_END).any(<[u8]>::is_empty);
        let missed = Vec::from_iter(
            (0..names.len() as u32)
                .filter(|&name| numbers[name as usize] == NO_GROUP)
                .filter(is_filled),
        );
        missed
            .iter()
            .zip(self.index.len() as u32..)
            .for_each(|(&name, number)| numbers[name as usize] = number);
        let partners: Vec<u32> = of
            .iter()
            .map(|&name| numbers.get(name as usize).copied().unwrap_or(NO_GROUP))
            .collect();
        let are_left_out = Vec::from_iter(of.iter().map(|&name| name == NO_GROUP));
        self.keys = rules.inputs_of(formulas.iter().filter(|key| !key.gathers));
        self.resolve((&partners, &names.only(&missed)), line, Some(&are_left_out), rules).map(drop)
    }
}
