//! `rank(KEY, ...)`, and the splitting of ties that it shares with the other keys.
//!
//! Members that are still tied have one class, which is the position in the order at which they start.

use std::cmp::Ordering;

use super::passes::{NOTHING, Through, World, readings};
use crate::Error;
use crate::base::message::{line, message, quote};
use crate::base::remedy::Remedy;
use crate::base::text::one_line;
use crate::formula::{Formula, Gathering, Held, Key, Level, NO_GROUP};
use crate::value::{Kind, Number, Reading, Scalar, Style, Value};

/// Splits each class by `order`. At first, a class may be any number.
pub(super) fn split(classes: &mut [u32], order: impl Fn(usize, usize) -> Ordering) {
    let mut members: Vec<(u32, u32)> =
        classes.iter().copied().zip(0..).filter(|it| it.0 != NO_GROUP).collect();
    let order = |a: &(u32, u32), b: &(u32, u32)| {
        a.0.cmp(&b.0).then_with(|| order(a.1 as usize, b.1 as usize))
    };
    members.sort_unstable_by(order);
    let mut start = 0;
    for tie in members.chunk_by(|a, b| order(a, b).is_eq()) {
        tie.iter().for_each(|member| classes[member.1 as usize] = start);
        start += tie.len() as u32;
    }
}

pub(super) fn drop_keyless(classes: &mut [u32], first_key: &[Option<Scalar>]) {
    classes.iter_mut().zip(first_key).filter(|it| it.1.is_none()).for_each(|it| *it.0 = NO_GROUP);
}

/// Each member's place, from 1, within the class that it started in.
pub(super) fn places(start: &[u32], classes: &[u32]) -> Vec<Value<'static>> {
    let place = |(&start, &class): (&u32, &u32)| match class {
        NO_GROUP => NOTHING,
        _ => Value::Scalar(Scalar::number(Number::whole(i64::from(class - start) + 1))),
    };
    start.iter().zip(classes).map(place).collect()
}

impl World<'_> {
    pub(super) fn rank(&mut self, gathering: &Gathering, keys: &[Key]) -> Result<Held, Error> {
        let (mut classes, mut start) = (self.field(gathering)?, Vec::new());
        let once = self.once(gathering, &Vec::from_iter(keys.iter().map(|key| &key.formula)))?;
        for (class, _) in classes.iter_mut().zip(&once.only).filter(|(_, mark)| **mark == NO_GROUP)
        {
            *class = NO_GROUP;
        }
        for key in keys {
            let values = self.key_values(gathering.over, key, &classes)?;
            if start.is_empty() {
                drop_keyless(&mut classes, &values);
                split(&mut classes, |_, _| Ordering::Equal);
                start = classes.clone();
            }
            split(&mut classes, |a, b| key.order(&values[a], &values[b]));
        }
        let mut values = places(&start, &classes);
        once.share(&mut values);
        Ok(self.for_members(gathering.over, values))
    }

    /// By member, for those that have a class.
    pub(super) fn key_values(
        &self,
        over: Level,
        key: &Key,
        classes: &[u32],
    ) -> Result<Vec<Option<Scalar>>, Error> {
        let found =
            self.list(Through { over, filters: &[], only: classes }, &key.formula, readings)?;
        if let Some((member, value)) = self.comparable(over, &key.formula, &found)?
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
        let mut values = vec![None; classes.len()];
        found.into_iter().for_each(|(member, reading)| values[member as usize] = reading.ok());
        Ok(values)
    }

    /// Fails unless the values can all be compared. Gives the first that is no plain number, if any.
    pub(super) fn comparable<'v>(
        &self,
        over: Level,
        formula: &Formula,
        found: &'v [(u32, Reading)],
    ) -> Result<Option<(u32, &'v Scalar)>, Error> {
        let mut values =
            found.iter().filter_map(|(member, reading)| Some((*member, reading.as_ref().ok()?)));
        let Some(first) = values.clone().next() else { return Ok(None) };
        if let Some(other) = values.clone().find(|it| it.1.kind.with(first.1.kind).is_none()) {
            let shown = |(member, it): (u32, &Scalar)| {
                message![
                    format!("{} (", it.kind),
                    quote(it.shown(Style::PLAIN)),
                    " on ",
                    line(self.line(over, member)),
                    ")"
                ]
            };
            let fault = message![
                format!("{} is ", one_line(&formula.text)),
                shown(first),
                " and also ",
                shown(other)
            ];
            return Err(Error::data(self.line(over, other.0), fault));
        }
        Ok(values.find(|it| it.1.kind != Kind::Number))
    }
}
