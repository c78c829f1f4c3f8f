//! What each column's cells are like, which decides its width, its alignment and its type.

use unicode_width::UnicodeWidthStr;

use super::decimals::Digits;
use super::discard;
use super::glance::{Glance, Glancer};
use super::writer::each_page;
use crate::table::{Cell, Column, Page, Report, Role};
use crate::value::{Kind, Scalar, Style};

/// A spreadsheet keeps this many digits of a number.
pub(super) const MOST_DIGITS: usize = 15;

#[derive(Default)]
pub(super) struct ColumnProfile {
    /// The longest line, and the longest word that is no number, in terminal columns.
    pub(super) width: usize,
    pub(super) word: usize,
    /// The longest text in UTF-16 units, which is how Excel counts.
    pub(super) units: usize,
    /// The width of its longest date in ISO 8601, which may be more than as it was typed.
    pub(super) date_width: usize,
    /// Its digits name things and count nothing.
    pub(super) has_ids: bool,
    pub(super) digits: Digits,
    /// How many more of its filled cells are numbers, durations or dates than are not.
    amounts: i64,
}

impl ColumnProfile {
    /// With their headings.
    pub(super) fn of_columns(report: &dyn Report) -> Vec<Self> {
        let columns = report.columns();
        let mut profiles = Self::of_cells(report, columns, &Vec::from_iter(0..columns.len()));
        profiles
            .iter_mut()
            .zip(columns)
            .for_each(|(profile, column)| profile.fit(column.heading()));
        profiles
    }

    /// Those of the `wanted` among the `columns`, which are the report's and may go on with its keys.
    pub(super) fn of_cells(report: &dyn Report, columns: &[Column], wanted: &[usize]) -> Vec<Self> {
        let mut profiles = Vec::from_iter(wanted.iter().map(|&at| Self::named(&columns[at])));
        let of_page = |page: &mut dyn Page<'_>| -> Vec<Self> {
            let mut glancer = Glancer::new(report, columns, page);
            let of_column = |&at: &usize| {
                let mut profile = Self::default();
                for row in 0..page.len() {
                    profile.add_glance(&columns[at], &glancer.at(page, at, row));
                }
                profile
            };
            wanted.iter().map(of_column).collect()
        };
        let absorb = |later: Vec<Self>| {
            profiles.iter_mut().zip(later).for_each(|(profile, later)| profile.absorb(later));
            Ok(())
        };
        each_page(report, of_page, absorb).expect("nothing is written");
        profiles
    }

    fn absorb(&mut self, later: Self) {
        self.fit_measures(later.width, later.word, later.units);
        self.date_width = self.date_width.max(later.date_width);
        self.has_ids |= later.has_ids;
        self.digits.absorb(later.digits);
        self.amounts += later.amounts;
    }

    #[inline(always)]
    fn add_glance(&mut self, column: &Column, glance: &Glance<'_>) {
        match *glance {
            Glance::Number(text, places) => {
                self.fit_measures(text.len(), 0, text.len());
                self.digits.absorb(Digits::of_plain(text.len(), places));
                self.amounts += 1;
                self.has_ids =
                    self.has_ids || places == 0 && may_have_ids(column) && loses_digits(text);
            }
            Glance::Words(text) if !text.is_ascii() => {
                self.fit(text);
                self.amounts -= 1;
            }
            Glance::Words(text) => {
                let words = text.as_bytes().split(|&it| it == b' ');
                let word = if text.len() > self.word { words.map(<[u8]>::len).max() } else { None };
                self.fit_measures(text.len(), word.unwrap_or(0), text.len());
                self.amounts -= 1;
            }
            Glance::Other(ref cell) => self.add(column, cell),
        }
    }

    #[inline(always)]
    fn fit_measures(&mut self, width: usize, word: usize, units: usize) {
        (self.width, self.word, self.units) =
            (self.width.max(width), self.word.max(word), self.units.max(units));
    }

    pub(super) fn is_right_aligned(&self) -> bool {
        self.amounts > 0 && !self.has_ids
    }

    fn named(column: &Column) -> Self {
        Self { has_ids: may_have_ids(column) && names_an_id(column.name()), ..Self::default() }
    }

    fn add(&mut self, column: &Column, cell: &Cell) {
        let (text, word) = (cell.text().trim(), self.word);
        self.fit(&discard::shown(cell));
        match &cell.scalar {
            None | Some(Scalar { kind: Kind::Truth, .. }) => {
                self.amounts -= i64::from(!text.is_empty())
            }
            Some(date @ Scalar { kind: Kind::Date | Kind::Instant, .. }) => {
                self.amounts += 1;
                if date.kind == Kind::Date {
                    self.date_width = self.date_width.max(date.shown(Style::PLAIN).len());
                }
            }
            Some(Scalar { kind, amount }) => {
                (self.amounts, self.word) = (self.amounts + 1, word);
                self.digits.absorb(Digits::of(cell, amount));
                self.has_ids |=
                    *kind == Kind::Number && may_have_ids(column) && looks_like_an_id(text);
            }
        }
    }

    fn fit(&mut self, text: &str) {
        // No measure of a text is more than its bytes, so most cells need no closer look.
        if text.len() > self.word.min(self.width).min(self.units) {
            self.width = text.trim().lines().map(str::width).fold(self.width, usize::max);
            self.word = text.split_whitespace().map(str::width).fold(self.word, usize::max);
            self.units = self.units.max(text.encode_utf16().count());
        }
    }
}

fn may_have_ids(column: &Column) -> bool {
    column.role() == Role::Input && !column.is_read
}

/// `id`, `Student ID`, `student_id` or `StudentID`, but not `paid`.
fn names_an_id(name: &str) -> bool {
    let mut words = name.split(|sign: char| !sign.is_alphanumeric());
    let has_id_ending = |word: &str| {
        let stem = word.strip_suffix("ID").or(word.strip_suffix("Id"));
        stem.is_some_and(|stem| stem.ends_with(char::is_lowercase))
    };
    words.any(|word| word.eq_ignore_ascii_case("id") || has_id_ending(word))
}

fn looks_like_an_id(number: &str) -> bool {
    let is_digit = |sign: char| sign.is_ascii_digit();
    let is_phone = number.starts_with('+') && number.matches(is_digit).count() > 6;
    let is_seat = number.contains(['e', 'E']) && !number.contains(['.', ',', '+', '-']);
    loses_digits(number) || is_phone || is_seat
}

/// Whether a whole number has digits that a spreadsheet would drop: `007`, or more than 15.
#[inline]
pub(super) fn loses_digits(number: impl AsRef<[u8]>) -> bool {
    let digits = number.as_ref().strip_prefix(b"-").unwrap_or(number.as_ref());
    (matches!(digits, [b'0', _, ..]) || digits.len() > MOST_DIGITS)
        && digits.iter().all(u8::is_ascii_digit)
}
