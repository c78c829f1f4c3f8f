//! What each gathered value takes from its members, and the one pass that does it for all that are ready.

use super::passes::{Groups, Members, Through, World};
use super::taken::{Listing, Taken};
use crate::Error;
use crate::engine::aggregate::accumulator::{Accumulator, Update};
use crate::engine::aggregate::collection::Collection;
use crate::engine::scan::stage::SoFar;
use crate::formula::{Evaluator, Formula, Key, Level};
use crate::table::Batch;
use crate::value::{Values, kept_rows};

/// Adds what was read of one batch to the rest, in input order.
pub(super) type Addition<'s> = Box<dyn FnOnce() -> Result<(), Error> + Send + 's>;

pub(super) trait Intake: Sync {
    /// On any thread.
    fn read<'s: 'b, 'b>(
        &'s self,
        values: &mut Evaluator<'b>,
        members: &Members<'_>,
    ) -> Result<Addition<'s>, Error>;

    fn finish(self: Box<Self>) -> Taken;
}

/// An intake, and the members that it is given.
pub(super) type Request<'r> = (Through<'r>, Box<dyn Intake + 'r>);

#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum Listed {
    Printed,
    Scalars,
    /// As scalars, and a member whose first value is missing is passed over.
    Keys,
}

impl Listed {
    /// For those who get a place by these keys.
    pub(in crate::engine) fn of_keys(keys: &[Key]) -> Self {
        if keys.first().is_some_and(|key| key.is_missing_last) { Self::Scalars } else { Self::Keys }
    }
}

pub(super) struct Lister<'r> {
    formulas: Vec<&'r Formula>,
    how: Listed,
    listing: SoFar<Listing>,
}

impl<'r> Lister<'r> {
    pub(super) fn new(formulas: Vec<&'r Formula>, how: Listed) -> Box<Self> {
        let listing =
            Listing { members: Vec::new(), values: vec![Values::default(); formulas.len()] };
        Box::new(Self { formulas, how, listing: SoFar(listing.into()) })
    }
}

impl Intake for Lister<'_> {
    fn read<'s: 'b, 'b>(
        &'s self,
        values: &mut Evaluator<'b>,
        members: &Members<'_>,
    ) -> Result<Addition<'s>, Error> {
        let (mut rows, mut found) = (members.rows.to_vec(), Vec::new());
        for formula in &self.formulas {
            let mut own = match self.how {
                Listed::Printed => values.values(formula, &rows)?,
                _ => values.scalars(formula, &rows)?,
            };
            if self.how == Listed::Keys && found.is_empty() && own.may_lack_values() {
                let has_key = |at| own.absence(at).is_none();
                let places = kept_rows(&Vec::from_iter(0..rows.len() as u32), has_key);
                (rows, own) =
                    (places.iter().map(|&at| rows[at as usize]).collect(), own.picked(&places));
            }
            found.push(own);
        }
        rows.iter_mut().for_each(|row| *row = members.numbers[*row as usize]);
        Ok(Box::new(move || {
            let listing = &mut *self.listing.get();
            listing.members.extend_from_slice(&rows);
            listing.values.iter_mut().zip(found).for_each(|(all, own)| all.append(own));
            Ok(())
        }))
    }

    fn finish(self: Box<Self>) -> Taken {
        Taken::Listed(self.listing.into_inner())
    }
}

pub(super) struct Accumulating<'r> {
    collection: Collection<'r>,
    groups: Groups,
    accumulator: SoFar<Accumulator>,
}

impl<'r> Accumulating<'r> {
    pub(super) fn new(collection: Collection<'r>, groups: Groups) -> Box<Self> {
        let accumulator = SoFar(Accumulator::new(&collection, groups.count).into());
        Box::new(Self { collection, groups, accumulator })
    }
}

impl Intake for Accumulating<'_> {
    fn read<'s: 'b, 'b>(
        &'s self,
        values: &mut Evaluator<'b>,
        members: &Members<'_>,
    ) -> Result<Addition<'s>, Error> {
        let mut update = Update::read(values, &self.collection, members.rows)?;
        update.renumber(members.numbers);
        Ok(Box::new(move || {
            self.accumulator.get().update(update, (&self.groups.of, 0), self.groups.count);
            Ok(())
        }))
    }

    fn finish(self: Box<Self>) -> Taken {
        Taken::Accumulated(self.accumulator.into_inner().into())
    }
}

impl World<'_> {
    /// Goes through the rows, or the competitors, once for all the requests.
    pub(super) fn take(
        &self,
        over: Level,
        requests: Vec<Request<'_>>,
    ) -> Result<Vec<Taken>, Error> {
        let read = |batch: &Batch<'_>| {
            let (rows, numbers) = self.members(over, batch);
            let mut values = self.evaluator(batch);
            let mut additions = Vec::new();
            for (through, intake) in &requests {
                let rows =
                    through.narrowed(&mut values, Members { rows: &rows, numbers: &numbers })?;
                if !rows.is_empty() {
                    additions.push(
                        intake.read(&mut values, &Members { rows: &rows, numbers: &numbers })?,
                    );
                }
            }
            Ok(additions)
        };
        self.each_batch(over, read, |additions| additions.into_iter().try_for_each(|add| add()))?;
        Ok(requests.into_iter().map(|(_, intake)| intake.finish()).collect())
    }

    /// The values of some formulas for the members that take part.
    pub(in crate::engine) fn list(
        &self,
        through: Through<'_>,
        formulas: &[&Formula],
        how: Listed,
    ) -> Result<Listing, Error> {
        let request: Request<'_> = (through, Lister::new(formulas.into(), how));
        Ok(self.take(through.over, vec![request])?.remove(0).listing())
    }

    /// A formula's value for each member. One that takes no part has none.
    pub(in crate::engine) fn values(
        &self,
        through: Through<'_>,
        formula: &Formula,
        how: Listed,
    ) -> Result<Values, Error> {
        Ok(self.list(through, &[formula], how)?.by_member(0, self.count(through.over)))
    }
}
