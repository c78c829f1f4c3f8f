//! One number of decimals for a column, which never makes unequal values look equal.

use std::collections::BTreeMap;

use crate::table::{Cell, CellReader, Column, Page, Report, Role};
use crate::value::{Kind, Number, Rounding, Scalar, Style, Value};
use crate::write::decimals;
use crate::write::profile::ColumnProfile;
use crate::write::writer::each_page;

/// A column with so many decimals is rounded: to at least `FEWEST`, and to no more than this.
const MOST: u32 = 6;
const FEWEST: u32 = 2;
/// Values that agree in so many decimals are left looking equal. No score is known that well.
const LONGEST: u32 = 400;

pub(super) struct NumberFormat {
    pub(super) places: u32,
    /// Whether values lose digits. If not, they only gain zeros.
    pub(super) is_rounded: bool,
    /// The values that would look like another with the column's places, and the places that they need.
    longer: BTreeMap<Number, u32>,
    mark: u8,
    has_percent: bool,
    /// Whether `--value` gives some of its words a worth.
    pub(super) has_word_values: bool,
}

impl NumberFormat {
    /// Each figure has its own decimals, after this `mark`.
    pub(super) fn plain(mark: u8) -> Self {
        Self {
            places: 0,
            is_rounded: false,
            longer: BTreeMap::new(),
            mark,
            has_percent: false,
            has_word_values: false,
        }
    }

    /// None for a column of text or of ids.
    pub(super) fn of_column(
        report: &dyn Report,
        (at, column): (usize, &Column),
        profile: &ColumnProfile,
    ) -> Option<Self> {
        let has_worths = |input| report.reader().has_word_values(input);
        let has_word_values = column.is_read && column.source.is_some_and(has_worths);
        let digits = &profile.digits;
        (profile.is_right_aligned() || has_word_values && digits.head > 0).then_some(())?;
        let is_as_meant =
            column.places.is_some() || column.role() == Role::Input && digits.are_places_equal();
        // Class 7.1 is not class 7.10.
        let may_be_codes = column.role() == Role::Input
            && !(column.is_read || digits.has_percent || digits.has_colon)
            && (2..MOST as usize).contains(&digits.most_places);
        // Stacked sheets may disagree, and then commas that were read as decimal marks give way.
        let has_own_mark = column.role() == Role::Input
            && digits.most_places > 0
            && !(column.is_read && digits.has_comma);
        let mut format = Self {
            places: if may_be_codes { 0 } else { digits.most_places as u32 },
            is_rounded: digits.most_places as u32 >= MOST && !is_as_meant,
            longer: BTreeMap::new(),
            mark: match (has_own_mark, digits.has_comma) {
                (true, true) => b',',
                (true, false) => b'.',
                (false, _) => report.decimal_mark(),
            },
            has_percent: digits.has_percent,
            has_word_values,
        };
        if format.is_rounded {
            format.keep_apart(&amounts(report, at));
        }
        Some(format)
    }

    /// The `amounts` are different, and in ascending order.
    fn keep_apart(&mut self, amounts: &[Amount]) {
        let largest = amounts.iter().fold(0.0, |most: f64, amount| most.max(amount.float.abs()));
        let zeros = (0..MOST - FEWEST).take_while(|&zeros| largest < 0.1_f64.powi(zeros as i32));
        let look_equal = |pair: &[Amount], places| pair[0].looks_like(&pair[1], places);
        // A pair that is too close even for the most places gets places of its own, and widens no other.
        let is_enough = |&places: &u32| {
            amounts.windows(2).all(|pair| !look_equal(pair, places) || look_equal(pair, MOST))
        };
        self.places = (FEWEST + zeros.count() as u32..MOST).find(is_enough).unwrap_or(MOST);
        let runs = amounts.chunk_by(|a, b| a.looks_like(b, self.places));
        for run in runs.filter(|run| run.len() > 1) {
            let separates = |&places: &u32| run.windows(2).all(|pair| !look_equal(pair, places));
            let places = (self.places + 1..LONGEST).find(separates).unwrap_or(self.places);
            self.longer.extend(run.iter().map(|amount| (amount.exact.clone(), places)));
        }
    }

    /// The most places that a cell has.
    pub(super) fn most_places(&self) -> u32 {
        self.longer.values().fold(self.places, |most, &places| most.max(places))
    }

    fn places_for(&self, amount: &Number) -> u32 {
        match (self.is_rounded, self.longer.get(amount)) {
            (_, Some(&places)) => places,
            (true, None) => self.places,
            (false, None) => {
                self.places.max(amount.exact_places().filter(|&own| own < MOST).unwrap_or(FEWEST))
            }
        }
    }

    fn with_places(&self, value: &Scalar, places: u32) -> String {
        value.shown(Style { places: Some(places), decimal_mark: self.mark })
    }

    /// A value in a sentence.
    pub(super) fn figure(&self, value: &Scalar, reader: &CellReader) -> String {
        self.figure_with(value, self.places_for(&value.amount), reader)
    }

    fn figure_with(&self, value: &Scalar, places: u32, reader: &CellReader) -> String {
        match value.kind {
            Kind::Truth => if value.amount.is_zero() { "no" } else { "yes" }.into(),
            Kind::Number if self.has_percent => self.with_places(value, places) + "%",
            Kind::Number | Kind::Duration => self.with_places(value, places),
            Kind::Date | Kind::Instant => {
                let in_zone = reader.shown_in_zone(&Value::Scalar(value.clone()));
                in_zone.unwrap_or_else(|| value.shown(Style::PLAIN)).replacen('T', " ", 1)
            }
        }
    }

    /// Two unequal values, with as many places as tell them apart.
    pub(super) fn unequal_figures(&self, pair: [&Scalar; 2], reader: &CellReader) -> [String; 2] {
        let least = self.places_for(&pair[0].amount).max(self.places_for(&pair[1].amount));
        let figures = |places| pair.map(|value| self.figure_with(value, places, reader));
        let mut tries = (least..LONGEST).map(figures);
        tries.find(|[own, theirs]| own != theirs).unwrap_or_else(|| figures(least))
    }

    /// A cell's text, with the column's places. `value` is what the cell was made of.
    pub(super) fn cell_text(&self, cell: &Cell, value: &Value<'_>, reader: &CellReader) -> String {
        let text = cell.text().trim();
        let digits = text.trim_end_matches(['%', '％']).trim_end();
        let is_simple = digits.ends_with(|last: char| last.is_ascii_digit())
            && digits
                .chars()
                .all(|sign| sign.is_ascii_digit() || ".,:'’+-− \u{a0}\u{202f}".contains(sign));
        let Some(own) = cell.scalar.as_ref().filter(|own| own.kind.is_amount() && is_simple) else {
            return text.into();
        };
        let (unit, places) = (&text[digits.len()..], decimals::places(&own.amount, digits));
        let amount = self.is_rounded.then(|| amount_of(value, reader)).flatten();
        let wanted = amount.as_ref().map_or(self.places, |amount| self.places_for(&amount.amount));
        match amount {
            // A calculated value may have digits that its text lacks.
            Some(amount) if places > wanted as usize || matches!(value, Value::Scalar(_)) => {
                self.with_places(&amount, wanted) + unit
            }
            _ if self.mark == b'.'
                && places > 0
                && digits.chars().nth_back(places) == Some(',') =>
            {
                self.with_places(own, wanted.max(places as u32)) + unit
            }
            _ => {
                let mut padded = Vec::from(digits);
                // Where a point groups thousands, decimals follow a comma.
                let mark = if places == 0 && digits.contains('.') { b',' } else { self.mark };
                push_zeros(&mut padded, places..wanted as usize, mark);
                String::from_utf8_lossy(&padded).into_owned() + unit
            }
        }
    }

    /// Brings a plain number, which has so many `places`, to those of the column.
    #[inline]
    pub(super) fn pad(&self, out: &mut Vec<u8>, places: usize) {
        push_zeros(out, places..self.places as usize, self.mark);
    }
}

#[inline]
fn push_zeros(out: &mut Vec<u8>, lacking: std::ops::Range<usize>, mark: u8) {
    out.extend((lacking.start == 0 && !lacking.is_empty()).then_some(mark));
    out.extend(lacking.map(|_| b'0'));
}

/// The number or the duration that the rules see in a cell, which has no noise from floats.
fn amount_of(value: &Value<'_>, reader: &CellReader) -> Option<Scalar> {
    let scalar = match value {
        Value::Scalar(scalar) => scalar.clone(),
        Value::Typed(column, cell) if reader.has_word_values(*column) => cell.clone()?,
        Value::Typed(column, cell) => reader.read_typed(*column, cell.clone()).ok()?,
        Value::Cell(column, text) if reader.has_word_values_in(*column) => {
            reader.as_typed(*column, text)?
        }
        Value::Cell(column, text) => reader.read(*column, text).ok()?.ok()?,
        Value::Text(_) | Value::Missing(_) => return None,
    };
    scalar.kind.is_amount().then_some(scalar)
}

/// What `--value` counts a cell's word as.
pub(super) fn worth_of_word(value: &Value<'_>, reader: &CellReader) -> Option<Scalar> {
    let Value::Cell(column, text) = value else { return None };
    let is_a_word = text.contains(char::is_alphabetic) && reader.as_typed(*column, text).is_none();
    (is_a_word && reader.has_word_values_in(*column)).then_some(())?;
    reader.read(*column, text).ok()?.ok()
}

/// A value beside its float, which settles most comparisons.
struct Amount {
    float: f64,
    exact: Number,
}

impl Amount {
    fn new(exact: Number) -> Self {
        Self { float: exact.approximate(), exact }
    }

    fn is_further_than(&self, other: &Self, gap: f64) -> bool {
        (self.float - other.float).abs() > gap + 1e-12 * self.float.abs().max(other.float.abs())
    }

    fn order(&self, other: &Self) -> std::cmp::Ordering {
        match self.is_further_than(other, f64::MIN_POSITIVE) {
            true => self.float.total_cmp(&other.float),
            false => self.exact.cmp(&other.exact),
        }
    }

    fn looks_like(&self, other: &Self, places: u32) -> bool {
        let rounded =
            |own: &Self| own.exact.rounded(Rounding::HalfAwayFromZero, places.into()).ok();
        !self.is_further_than(other, 1.01 * 0.1_f64.powi(places as i32))
            && rounded(self) == rounded(other)
    }
}

/// A column's different values in ascending order. With them are the whole numbers that any could be
/// taken for, as 59.996 must not pass for a pass mark of 60.
fn amounts(report: &dyn Report, column: usize) -> Vec<Amount> {
    let of_page = |page: &mut dyn Page<'_>| {
        let mut amounts = Vec::new();
        for row in 0..page.len() {
            let Some(own) = amount_of(&page.value(column, row), report.reader()) else { continue };
            let own = Amount::new(own.amount);
            let is_nearly_whole = (own.float - own.float.round()).abs() < 0.01;
            let whole = is_nearly_whole.then(|| own.exact.rounded(Rounding::HalfAwayFromZero, 0));
            amounts.extend(whole.and_then(Result::ok).map(Amount::new));
            amounts.push(own);
        }
        in_order(amounts)
    };
    let mut all = Vec::new();
    let take = |amounts: Vec<Amount>| {
        all.extend(amounts);
        Ok(())
    };
    each_page(report, of_page, take).expect("nothing is written");
    in_order(all)
}

fn in_order(mut amounts: Vec<Amount>) -> Vec<Amount> {
    amounts.sort_by(Amount::order);
    amounts.dedup_by(|a, b| a.order(b).is_eq());
    amounts
}
