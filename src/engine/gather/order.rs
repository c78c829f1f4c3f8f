//! `rank(KEY, ...)`, and the splitting of ties that it shares with head-to-heads.

use std::hint::select_unpredictable;

use super::passes::World;
use super::taken::Listing;
use crate::Error;
use crate::base::message::{line, message, quote};
use crate::base::remedy::Remedy;
use crate::base::text::one_line;
use crate::engine::order::codes::Codes;
use crate::formula::{Formula, Key, Level};
use crate::value::{Kind, Scalar, Style, Values};

/// Gives each member its place in its class, if those of each class come in order, as results often do. Says
/// whether they do.
fn count_off(
    (codes, members): (&Codes, &[u32]),
    (classes, count): (&[u32], usize),
    places: &mut [i64],
) -> bool {
    // By class: its last code, that one's place, and how many members it has had.
    let mut so_far = vec![(0, 1u32, 0u32); count];
    for ((&code, &member), &class) in codes.all.iter().zip(members).zip(classes) {
        let Some((last, place, seen)) = so_far.get_mut(class as usize).filter(|it| it.0 <= code)
        else {
            return false;
        };
        *seen += 1;
        (*place, *last) = (select_unpredictable(code > *last, *seen, *place), code);
        places[member as usize] = (*place).into();
    }
    true
}

impl World<'_> {
    /// By member: its place among those of its class, from 1, or else -1. The listing has the values of
    /// the `keys`, and `classes` each member's, of which there are up to `count`.
    pub(super) fn places(
        &self,
        over: Level,
        (listing, keys): (&Listing, &[Key]),
        (classes, count): (&[u32], usize),
    ) -> Result<Vec<i64>, Error> {
        let own = listing.groups(classes);
        let (codes, threads) = (self.codes(over, listing, keys)?, self.threads_for(own.len()));
        let mut places = vec![-1; classes.len()];
        if !self.options.kernel.is_careful()
            && count_off((&codes, &listing.members), (&own, count), &mut places)
        {
            return Ok(places);
        }
        let mut start = (None, 0);
        let codes = Codes::of_numbers(own.iter().copied(), count).then(codes, threads);
        codes.each_in_order(threads, |item, better| {
            start = if start.0 == Some(own[item]) { start } else { (Some(own[item]), better) };
            places[listing.members[item] as usize] = (better - start.1) as i64 + 1;
        });
        Ok(places)
    }

    /// The order of the listed members by the keys. With none, all are level.
    pub(super) fn codes(
        &self,
        over: Level,
        listing: &Listing,
        keys: &[Key],
    ) -> Result<Codes, Error> {
        let count = listing.members.len();
        let (mut codes, threads) =
            (Codes { all: vec![0; count], greatest: 0 }, self.threads_for(count));
        for (key, values) in keys.iter().zip(&listing.values) {
            if let Some((member, value)) =
                self.comparable(over, &key.formula, &listing.members, values)?
                && !key.is_directed
                && !matches!(value.kind, Kind::Number | Kind::Truth)
            {
                let name = one_line(&key.formula.text);
                let opening = message![
                    format!("the key {name} is {} (", value.kind),
                    quote(value.shown(Style::PLAIN)),
                    " on ",
                    line(self.line(over, member))
                ];
                return Err(Error::rules(message![
                    opening,
                    "), so it needs a direction: ",
                    Remedy::GiveDirection { key: name, is_date: value.kind.is_date() }
                ]));
            }
            codes = codes.then(Codes::of_values(values, key.is_descending, threads), threads);
        }
        Ok(codes)
    }

    /// Fails unless the values can all be compared. Gives the first that is no plain number, if any.
    pub(super) fn comparable(
        &self,
        over: Level,
        formula: &Formula,
        members: &[u32],
        values: &Values,
    ) -> Result<Option<(u32, Scalar)>, Error> {
        let present = (0..members.len()).filter_map(|at| Some((members[at], values.scalar(at)?)));
        // Those of a vector are all of one kind.
        let mut present = present.take(if values.vector().is_some() { 1 } else { usize::MAX });
        let Some(first) = present.clone().next() else { return Ok(None) };
        if let Some(other) = present.clone().find(|it| it.1.kind.with(first.1.kind).is_none()) {
            let shown = |(member, it): &(u32, Scalar)| {
                message![
                    format!("{} (", it.kind),
                    quote(it.shown(Style::PLAIN)),
                    " on ",
                    line(self.line(over, *member)),
                    ")"
                ]
            };
            let fault = message![
                format!("{} is ", one_line(&formula.text)),
                shown(&first),
                " and also ",
                shown(&other)
            ];
            return Err(Error::data(self.line(over, other.0), fault));
        }
        Ok(present.find(|it| it.1.kind != Kind::Number))
    }
}
