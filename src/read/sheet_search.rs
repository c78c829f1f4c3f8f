//! Finding the sheet of a workbook that the rules are meant for.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::open::Text;
use super::options::ReadOptions;
use super::workbook::{Choice, Unpacked, Workbook, several_fit};
use crate::base::text::folded;
use crate::table::Schema;
use crate::{Error, ErrorKind, Input, Options};

pub(super) type Fits<'a> = &'a dyn Fn(&Schema) -> Result<(), Error>;

/// A sheet that has a header for the rules.
struct Fitting<'a> {
    choice: &'a Choice,
    sheet: Unpacked,
    fit: Fit,
}

#[derive(Default)]
struct Fit {
    /// It has no rows, or it is a page of notes in which the names only happen to stand.
    is_doubtful: bool,
    /// For one of several files, which need not have all columns: those that the rules name.
    named: BTreeSet<String>,
}

/// The sheet that is named, or else the only one that is not hidden and `fits`. If none fits it is
/// the first, whose fault is then told.
pub(super) fn find_sheet(
    input: Input<'_>,
    (settings, options): (&ReadOptions, &Options),
    fits: Fits<'_>,
) -> Result<Unpacked, Error> {
    let (name, bytes) = (input.name().map(String::from), input.whole()?);
    let (mut book, choices) = Workbook::open(&bytes, settings.sheet.as_deref(), options)?;
    let first = book.unpack(&choices[0], settings);
    let is_refused = first.as_ref().is_err_and(|error| !error.is_about_an_empty_sheet());
    if choices.len() == 1 || settings.takes_first_sheet || is_refused {
        return first;
    }
    let (mut fitting, mut unfitting_first) = (Vec::new(), None);
    let others = choices[1..].iter().map(|choice| book.unpack(choice, settings));
    for (choice, sheet) in choices.iter().zip([first].into_iter().chain(others)) {
        match (sheet.as_ref().ok().and_then(|sheet| Fit::of(sheet, settings, fits)), sheet) {
            (Some(fit), Ok(sheet)) => fitting.push(Fitting { choice, sheet, fit }),
            (_, sheet) => _ = unfitting_first.get_or_insert(sheet),
        }
    }
    if fitting.iter().any(|sheet| !sheet.fit.is_doubtful) {
        fitting.retain(|sheet| !sheet.fit.is_doubtful);
    }
    let has_more = |other: &Fitting<'_>, than: &Fitting<'_>| {
        other.fit.named.len() > than.fit.named.len() && other.fit.named.is_superset(&than.fit.named)
    };
    let Some(best) =
        fitting.iter().position(|sheet| !fitting.iter().any(|other| has_more(other, sheet)))
    else {
        return unfitting_first.expect("a sheet either fits or does not");
    };
    let rivals = fitting.iter().filter(|sheet| sheet.fit.named == fitting[best].fit.named);
    match Vec::from_iter(rivals.map(|sheet| sheet.choice))[..] {
        [_] => Ok(fitting.swap_remove(best).sheet),
        ref rivals => Err(several_fit(rivals, name.as_deref())),
    }
}

impl Fit {
    fn of(sheet: &Unpacked, settings: &ReadOptions, fits: Fits<'_>) -> Option<Self> {
        let header = |fits: Fits<'_>| {
            let mut text = Text::of_a_workbook(Input::bytes(&sheet.csv));
            text.pass_preamble(settings)?;
            text.find_header(settings, fits)
        };
        let has_names = Cell::new(false);
        let found = header(&|schema| {
            let outcome = fits(schema);
            let lacks_names = outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Rules);
            has_names.set(has_names.get() || !lacks_names);
            outcome
        });
        // A sheet with the right names and some other fault must not lose its turn to another.
        let Ok(schema) = found else { return has_names.get().then(Self::default) };
        has_names.get().then_some(())?;

        let (mut has_rows, mut has_numbers) = (false, false);
        schema.locale.as_ref()?.each_row(|cells| {
            has_rows |= cells.iter().any(|cell| !cell.trim().is_empty());
            has_numbers = cells.iter().any(|cell| starts_as_a_number(cell));
            if has_numbers { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let is_its_own_header = || {
            settings.columns.is_none()
                && header(&|_| Ok(())).is_ok_and(|own| own.header_line == schema.header_line)
        };
        let named = schema.names.iter().filter(|name| is_named_in(&settings.rules_text, name));
        Some(Self {
            is_doubtful: !has_rows || !has_numbers && !is_its_own_header(),
            named: named.map(|name| folded(name)).collect(),
        })
    }
}

fn starts_as_a_number(cell: &str) -> bool {
    cell.trim_start_matches([' ', '+', '-', '.']).starts_with(|first: char| first.is_ascii_digit())
}

/// Whether a column's name stands as a whole in `text`, which is [`folded`].
pub(crate) fn is_named_in(text: &str, column: &str) -> bool {
    let column = folded(column);
    let is_whole = |(at, _): (usize, &str)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + column.len()..].starts_with(char::is_alphanumeric)
    };
    !column.is_empty() && text.match_indices(&column).any(is_whole)
}
