//! Which of a workbook's sheets is read.

use calamine::{Sheet, SheetType, SheetVisible};

use super::refusal::no_workbook;
use crate::Error;
use crate::base::message::{Message, message, option, quote};
use crate::base::note::Note;
use crate::base::remedy::Remedy;
use crate::base::text::{excerpt, nearest, printable};
use crate::read::options::EVERY_SHEET;

const MOST_LISTED: usize = 8;

/// A sheet that may be read.
pub(in crate::read) struct Choice {
    pub(in crate::read) name: String,
    /// Its place among all of the workbook's sheets, from 0.
    pub(super) index: usize,
    /// The workbook's other sheets, listed for a message. None if the user named the sheet.
    others: Option<String>,
}

impl Choice {
    /// The sheet that is `wanted`, or else all that are not hidden, or else the first.
    pub(super) fn among(all: &[Sheet], wanted: Option<&str>) -> Result<Vec<Self>, Error> {
        let has_cells = |(_, sheet): &(usize, &Sheet)| sheet.typ == SheetType::WorkSheet;
        let (indexes, sheets): (Vec<usize>, Vec<&Sheet>) =
            all.iter().enumerate().filter(has_cells).unzip();
        if sheets.is_empty() {
            return Err(no_workbook("a document without sheets"));
        }
        let mut places = match wanted.filter(|name| *name != EVERY_SHEET) {
            Some(name) => vec![find(&sheets, name)?],
            None => (0..sheets.len()).filter(|&place| is_shown(sheets[place])).collect(),
        };
        places.extend(places.is_empty().then_some(0));
        let choice = |place: usize| {
            let others =
                sheets[..place].iter().chain(&sheets[place + 1..]).map(|sheet| entry(sheet));
            Self {
                name: sheets[place].name.clone(),
                index: indexes[place],
                others: (wanted.is_none() && sheets.len() > 1).then(|| listed(others)),
            }
        };
        Ok(places.into_iter().map(choice).collect())
    }

    /// Whether a sheet of this name may be the one that is wanted.
    pub(super) fn is_alike(name: &str, wanted: &str) -> bool {
        name.trim().to_lowercase() == wanted.trim().to_lowercase()
    }

    pub(super) fn note(&self) -> Option<Note> {
        let opening = format!("read the sheet {}", excerpt(&self.name));
        Some(Note::new(message![opening, self.advice()?]))
    }

    pub(super) fn empty(&self) -> Error {
        let opening = format!("the sheet {} is empty", excerpt(&self.name));
        Error::empty_sheet(message![opening, self.advice()])
    }

    fn advice(&self) -> Option<Message> {
        Some(message!["; ", Remedy::PickSheet(self.others.clone()?)])
    }
}

fn find(sheets: &[&Sheet], wanted: &str) -> Result<usize, Error> {
    let names = || sheets.iter().map(|sheet| sheet.name.as_str());
    let exact = names().position(|name| name == wanted);
    let found = exact.or_else(|| names().position(|name| Choice::is_alike(name, wanted)));
    found.ok_or_else(|| {
        let near = nearest(wanted, names()).map(|it| message![": ", Remedy::UseName(excerpt(it))]);
        let all = format!(" (the sheets: {})", listed(sheets.iter().map(|sheet| entry(sheet))));
        Error::rules(message!["no sheet is named ", quote(wanted), near, all])
    })
}

fn is_shown(sheet: &Sheet) -> bool {
    sheet.visible == SheetVisible::Visible
}

/// The rules fit each of these sheets, and do not say which is meant.
pub(in crate::read) fn several_fit(sheets: &[&Choice], file: Option<&str>) -> Error {
    let names = listed(sheets.iter().map(|sheet| excerpt(&sheet.name)));
    let of_file = file.map(|file| format!(" of {}", printable(file))).unwrap_or_default();
    Error::rules(message![
        format!("the rules fit more than one sheet{of_file} ({names}): name one with "),
        option("sheet"),
        ", or for a joined file as FILE#SHEET"
    ])
}

fn entry(sheet: &Sheet) -> String {
    excerpt(&sheet.name) + if is_shown(sheet) { "" } else { " (hidden)" }
}

/// `entries` must know their number.
fn listed(mut entries: impl Iterator<Item = String>) -> String {
    let shown = Vec::from_iter(entries.by_ref().take(MOST_LISTED)).join(", ");
    match entries.size_hint().0 {
        0 => shown,
        more => format!("{shown}, and {more} more"),
    }
}
