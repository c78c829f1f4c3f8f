//! Time zones: those that cells name, and those of typed columns.

use std::panic::AssertUnwindSafe;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

use jiff::Timestamp;
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use crate::value::{Kind, Number, Scalar, Style};

#[derive(Clone)]
pub(crate) struct Zone {
    pub(super) name: String,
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
    pub(super) fn named(name: &str) -> Option<Self> {
        let rules = match name {
            "UTC" => TimeZone::UTC,
            _ => DateTimeParser::new().parse_time_zone(name).ok()?,
        };
        Some(Self { name: name.into(), rules: AssertUnwindSafe(rules).into() })
    }

    /// The moment at which its clocks show this time, or else why there is not just one.
    pub(super) fn moment(&self, local: &Scalar) -> Result<Scalar, &'static str> {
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
    pub(super) fn shown(&self, moment: &Scalar) -> Option<String> {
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
pub(super) struct Met<T> {
    pub(super) first: OnceLock<T>,
    pub(super) are_several: AtomicBool,
}

impl<T: PartialEq + Clone> Met<T> {
    pub(super) fn new() -> Self {
        Self { first: OnceLock::new(), are_several: false.into() }
    }

    pub(super) fn add(&self, value: &T) {
        if self.first.get_or_init(|| value.clone()) != value && !self.are_several.load(Relaxed) {
            self.are_several.store(true, Relaxed);
        }
    }

    pub(super) fn only(&self) -> Option<&T> {
        self.first.get().filter(|_| !self.are_several.load(Relaxed))
    }
}

pub(super) struct Zones {
    /// Whether any column is typed and has a zone.
    pub(super) has_typed: bool,
    /// By column: the zone of its type, once that has been looked up.
    pub(super) typed: Vec<OnceLock<Option<Zone>>>,
    /// By column: the zone of a typed column that a formula sets it against.
    pub(super) lent: Vec<OnceLock<Zone>>,
    /// The zones that times without one were taken to be in.
    pub(super) assumed: Met<Zone>,
    /// The zones that cells named, and the offsets that those had.
    pub(super) named: Met<Zone>,
    pub(super) named_offsets: Met<Number>,
    /// The times in the rules that end in an abbreviation such as `EST`.
    pub(super) abbreviated: Mutex<Vec<String>>,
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
