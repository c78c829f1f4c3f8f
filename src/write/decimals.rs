//! Where a number's decimal mark is, and how the numbers of a column are written.

use crate::table::Cell;
use crate::value::Number;

/// The characters after the decimal mark: 2 for `7.50`, and none for `7` or for a `1,234` that is
/// over a thousand.
pub(super) fn places(amount: &Number, text: &str) -> usize {
    let (whole, part) = text.trim_end().rsplit_once(['.', ',', '．']).unwrap_or_default();
    let digits = whole.chars().chain(part.chars()).filter(char::is_ascii_digit);
    let is_grouped = part.len() == 3
        && !amount.is_zero()
        && digits.collect::<String>().parse() == Ok(amount.to_f64().abs());
    if is_grouped { 0 } else { part.chars().count() }
}

/// The numbers and durations of a column.
#[derive(Clone, Copy, Default)]
pub(super) struct Digits {
    /// The most characters that one has besides its decimals and their mark.
    pub(super) head: usize,
    pub(super) most_places: usize,
    fewest_places: Option<usize>,
    pub(super) has_percent: bool,
    pub(super) has_colon: bool,
    /// Whether any has a decimal comma.
    pub(super) has_comma: bool,
}

impl Digits {
    /// Those of a number with so many characters, of which some `places` follow its decimal mark.
    #[inline(always)]
    pub(super) fn of_plain(length: usize, places: usize) -> Self {
        let head = length.saturating_sub(places + usize::from(places > 0));
        Self { head, most_places: places, fewest_places: Some(places), ..Self::default() }
    }

    /// Those of a cell that is this `amount`.
    pub(super) fn of(cell: &Cell, amount: &Number) -> Self {
        let text = cell.text().trim();
        let number = text.trim_end_matches(['%', '％']).trim_end();
        let ending = places(amount, number);
        let tail = number.chars().rev().take(ending);
        // Neither an exponent nor a unit is a decimal.
        let places = if { tail }.all(|sign| sign.is_ascii_digit()) { ending } else { 0 };
        Self {
            has_percent: number.len() < text.len(),
            has_colon: number.contains(':'),
            has_comma: places > 0 && number.chars().nth_back(places) == Some(','),
            ..Self::of_plain(super::discard::shown(cell).trim().chars().count(), places)
        }
    }

    #[inline(always)]
    pub(super) fn absorb(&mut self, other: Self) {
        self.head = self.head.max(other.head);
        self.most_places = self.most_places.max(other.most_places);
        self.fewest_places = self.fewest_places.into_iter().chain(other.fewest_places).min();
        self.has_percent |= other.has_percent;
        self.has_colon |= other.has_colon;
        self.has_comma |= other.has_comma;
    }

    pub(super) fn are_places_equal(&self) -> bool {
        self.fewest_places == Some(self.most_places)
    }
}
