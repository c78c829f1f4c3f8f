//! Reading and printing the times that are in a zone.

use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;

use super::CellReader;
use super::zones::{Met, Zone};
use crate::value::{Kind, Scalar, Suffix, Value, spell_loosely};

impl CellReader {
    #[inline]
    pub(crate) fn has_typed_zones(&self) -> bool {
        self.zones.has_typed
    }

    fn typed_zone(&self, column: usize) -> Option<&Zone> {
        let look_up = || Zone::named(self.schema.columns.as_ref()?.zone(column)?);
        self.zones.typed[column].get_or_init(look_up).as_ref()
    }

    /// The zone in which the column's times are if they name none.
    #[inline]
    pub(in crate::table) fn local_zone(&self, column: usize) -> Option<&Zone> {
        (self.has_typed_zones() && self.corrections.zone_check.is_some()).then_some(())?;
        self.typed_zone(column).or(self.zones.lent[column].get())
    }

    /// Tells that a formula sets these columns and these times of the rules against each other. If
    /// the columns have just one zone, the times that have none are in it from now on.
    pub(crate) fn share_zone(&self, columns: &[usize], times: Vec<&mut Scalar>) {
        let typed = Met::new();
        columns
            .iter()
            .filter_map(|&column| self.local_zone(column))
            .for_each(|zone| typed.add(zone));
        if let Some(zone) = typed.only() {
            columns.iter().for_each(|&column| _ = self.zones.lent[column].set(zone.clone()));
        }
        if times.is_empty()
            || self.corrections.zone_check.is_none()
            || !self.abbreviated_times().is_empty()
        {
            return;
        }
        let all = typed;
        let has_places =
            self.schema.locale.as_ref().is_some_and(|sample| sample.may_name_places(columns));
        let loose = columns
            .iter()
            .filter(|_| has_places)
            .filter_map(|&column| self.loose_cells().get(column));
        let names = loose.flat_map(|cells| &cells.places);
        names.filter_map(|name| Zone::named(name)).for_each(|zone| all.add(&zone));
        if let Some(zone) = all.only() {
            times.into_iter().for_each(|time| *time = self.assumed_in(zone, time.clone()));
        }
    }

    /// A time that came twice in the zone, or never, stays as it is.
    fn assumed_in(&self, zone: &Zone, local: Scalar) -> Scalar {
        zone.moment(&local).inspect(|_| self.zones.assumed.add(zone)).unwrap_or(local)
    }

    /// A value of the column, with the column's zone if it is a time that has none.
    #[inline]
    pub(super) fn in_local_zone(&self, column: usize, value: Scalar) -> Scalar {
        match (value.kind == Kind::Date).then(|| self.local_zone(column)).flatten() {
            Some(zone) => self.assumed_in(zone, value),
            None => value,
        }
    }

    /// A time that is written with the name of a place. The error follows the cell in a message.
    pub(in crate::table) fn in_place(
        &self,
        place: &str,
        time: Scalar,
    ) -> Result<Scalar, &'static str> {
        if time.kind == Kind::Instant || self.corrections.zone_check.is_none() {
            return Ok(time);
        }
        let unknown =
            " has a time zone that is not known: correct it, or write its offset, such as +01:00";
        let known = self.zones.named.first.get().filter(|zone| zone.name == place).cloned();
        let zone = known.or_else(|| Zone::named(place)).ok_or(unknown)?;
        let moment = zone.moment(&time)?;
        self.zones.named.add(&zone);
        self.zones.named_offsets.add(&time.amount.minus(&moment.amount).or(Err(unknown))?);
        Ok(moment)
    }

    /// Whether times in named zones had different offsets, so that their clocks alone would mislead.
    pub(crate) fn has_worked_out_offsets(&self) -> bool {
        self.zones.named_offsets.are_several.load(Relaxed)
    }

    /// Whether times without a zone were given one, and its name if that was always the same.
    pub(crate) fn assumed_zone(&self) -> Option<Option<&str>> {
        let assumed = &self.zones.assumed;
        assumed.first.get().map(|_| assumed.only().map(|zone| &*zone.name))
    }

    /// The `EST` of `2024-01-31 08:00 EST`.
    pub(crate) fn abbreviation_in(text: &str) -> Option<String> {
        match spell_loosely(text.trim())?.1? {
            Suffix::Abbreviation(letters) => Some(letters),
            _ => None,
        }
    }

    /// The times in the rules that end in an abbreviation.
    pub(crate) fn abbreviated_times(&self) -> Vec<String> {
        self.zones.abbreviated.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(in crate::table) fn add_abbreviated_time(&self, text: &str) {
        let mut times = self.zones.abbreviated.lock().unwrap_or_else(PoisonError::into_inner);
        if !times.iter().any(|known| known == text) {
            times.push(text.into());
        }
    }

    /// How a time prints, unless that is in UTC. A typed cell is in the zone of its column, and a
    /// calculated time in that of the table, if it has just one.
    #[inline]
    pub(crate) fn shown_in_zone(&self, value: &Value<'_>) -> Option<String> {
        match value {
            Value::Typed(column, Some(time)) if time.kind == Kind::Instant => {
                self.typed_zone(*column)?.shown(time)
            }
            Value::Scalar(time) if time.kind == Kind::Instant => self.only_zone()?.shown(time),
            _ => None,
        }
    }

    fn only_zone(&self) -> Option<&Zone> {
        let typed = if self.has_typed_zones() { self.zones.typed.len() } else { 0 };
        let typed = (0..typed).filter_map(|column| self.typed_zone(column));
        let mut zones = typed.chain(self.zones.named.only());
        let first = zones.next()?;
        zones.all(|zone| zone == first).then_some(first)
    }
}
