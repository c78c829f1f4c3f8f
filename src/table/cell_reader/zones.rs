//! Time zones: those that cells name, and those of typed columns.

use std::panic::AssertUnwindSafe;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};

use jiff::Timestamp;
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use super::CellReader;
use crate::value::{Kind, Number, Scalar, Style, Suffix, Value, spell_loosely};

#[derive(Clone)]
pub(crate) struct Zone {
    name: String,
    /// They never change, so a panic leaves them whole.
    rules: std::sync::Arc<AssertUnwindSafe<TimeZone>>,
}

impl PartialEq for Zone {
    fn eq(&self, other: &Self) -> bool {
        self.name.eq_ignore_ascii_case(&other.name)
    }
}

impl Zone {
    /// `Europe/Paris`, `UTC` or `+02:00`.
    fn named(name: &str) -> Option<Self> {
        let rules = match name {
            "UTC" => TimeZone::UTC,
            _ => DateTimeParser::new().parse_time_zone(name).ok()?,
        };
        Some(Self { name: name.into(), rules: AssertUnwindSafe(rules).into() })
    }

    /// The moment at which its clocks show this time, or else why there is not just one.
    fn moment(&self, local: &Scalar) -> Result<Scalar, &'static str> {
        let too_far = " is too far off to have a time zone: correct it";
        let clock = Offset::UTC.to_datetime(whole_seconds(local).ok_or(too_far)?);
        match self.rules.to_ambiguous_timestamp(clock).offset() {
            AmbiguousOffset::Unambiguous { offset } => {
                let seconds = local.amount.minus(&Number::whole(offset.seconds().into()));
                Ok(Scalar::new(Kind::Instant, seconds.or(Err(too_far))?))
            }
            AmbiguousOffset::Gap { .. } => {
                Err(" is no time in that zone, as the clocks went forward over it: correct it")
            }
            AmbiguousOffset::Fold { .. } => Err(
                " came twice in that zone, as the clocks went back: write its offset, such as +01:00, in place of the zone",
            ),
        }
    }

    /// `2024-07-01T00:30:00+02:00`. ISO 8601 cannot write the offsets of old, which have seconds.
    fn shown(&self, moment: &Scalar) -> Option<String> {
        let offset = self.rules.to_offset(whole_seconds(moment)?).seconds();
        (offset != 0 && offset % 60 == 0).then_some(())?;
        let clock = moment.amount.plus(&Number::whole(offset.into())).ok()?;
        let clock = Scalar::new(Kind::Instant, clock).shown(Style::PLAIN);
        let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / 60);
        Some(format!("{}{sign}{:02}:{:02}", clock.strip_suffix('Z')?, minutes / 60, minutes % 60))
    }
}

fn whole_seconds(time: &Scalar) -> Option<Timestamp> {
    Timestamp::from_second(time.amount.floor_times(1).try_into().ok()?).ok()
}

/// The first of some values that any thread may meet, and whether another differed from it.
struct Met<T> {
    first: OnceLock<T>,
    are_several: AtomicBool,
}

impl<T: PartialEq + Clone> Met<T> {
    fn new() -> Self {
        Self { first: OnceLock::new(), are_several: false.into() }
    }

    fn add(&self, value: &T) {
        if self.first.get_or_init(|| value.clone()) != value && !self.are_several.load(Relaxed) {
            self.are_several.store(true, Relaxed);
        }
    }

    fn only(&self) -> Option<&T> {
        self.first.get().filter(|_| !self.are_several.load(Relaxed))
    }
}

pub(super) struct Zones {
    /// Whether any column is typed and has a zone.
    has_typed: bool,
    /// By column: the zone of its type, once that has been looked up.
    typed: Vec<OnceLock<Option<Zone>>>,
    /// By column: the zone of a typed column that a formula sets it against.
    lent: Vec<OnceLock<Zone>>,
    /// The zones that times without one were taken to be in.
    assumed: Met<Zone>,
    /// The zones that cells named, and the offsets that those had.
    named: Met<Zone>,
    named_offsets: Met<Number>,
    /// The times in the rules that end in an abbreviation such as `EST`.
    abbreviated: Mutex<Vec<String>>,
}

impl Zones {
    pub(super) fn new(width: usize, has_typed: bool) -> Self {
        Self {
            has_typed,
            typed: vec![OnceLock::new(); width],
            lent: vec![OnceLock::new(); width],
            assumed: Met::new(),
            named: Met::new(),
            named_offsets: Met::new(),
            abbreviated: Mutex::default(),
        }
    }
}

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
        let loose = columns.iter().filter_map(|&column| self.loose_cells().get(column));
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

    /// Whether some value may print in a zone.
    pub(crate) fn prints_in_zones(&self) -> bool {
        self.has_typed_zones() || self.zones.named.only().is_some()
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
