//! Invents the files of a contest. They have few names and few different marks, so ties are common.

use crate::dice::Dice;
use crate::field::Cells;
use crate::formula::{Column, RANGE_COLUMNS};
use crate::value::MISSING_WORD;

pub(crate) const NAMES: [&str; 8] = ["Ash", "Birch", "Cedar", "Dale", "Elm", "Fir", "Gum", "Haw"];
const SEASONS: [&str; 2] = ["spring", "autumn"];
/// Their order as text is not that of their numbers.
const EVENTS: [[&str; 6]; 2] =
    [["R1", "R2", "R10", "R3", "R21", "R9"], ["1", "2", "10", "3", "21", "9"]];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// One row a competitor.
    Sheet,
    /// `--each`, with one row a result.
    Series,
    /// `--each` and `--sides`, with one row a match.
    Matches,
}

/// What the files and the rules must agree on.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) kind: Kind,
    pub(crate) across: bool,
    /// `--per season`.
    pub(crate) grouped: bool,
    /// Whether there are files to join.
    pub(crate) joined: bool,
}

impl Shape {
    pub(crate) fn per(self) -> &'static [Column] {
        if self.grouped { &["season"] } else { &[] }
    }

    /// The columns that name a competitor.
    pub(crate) fn identity(self) -> &'static [Column] {
        if self.grouped { &["season", "name"] } else { &["name"] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Csv,
    JsonLines,
    Parquet,
}

#[derive(Clone)]
pub(crate) struct Sheet {
    pub(crate) stem: &'static str,
    pub(crate) columns: Vec<Column>,
    pub(crate) rows: Vec<Cells>,
    /// Whether it is saved with semicolons, decimal commas and CRLF.
    pub(crate) continental: bool,
    pub(crate) form: Form,
}

#[derive(Clone)]
pub(crate) struct Sheets {
    pub(crate) stacked: Vec<Sheet>,
    /// Each with the columns that it is joined on.
    pub(crate) joined: Vec<(Sheet, &'static [Column])>,
}

impl Sheet {
    pub(crate) fn file_name(&self) -> String {
        format!("{}.{}", self.stem, ["csv", "jsonl", "parquet"][self.form as usize])
    }

    pub(crate) fn text(&self) -> String {
        let (separator, mark, end) =
            if self.continental { (";", ",", "\r\n") } else { (",", ".", "\n") };
        let line = |row: &Cells| {
            let cell = |column| row.0.get(column).map_or("", String::as_str);
            Vec::from_iter(self.columns.iter().map(cell)).join(separator).replace('.', mark) + end
        };
        self.columns.join(separator) + end + &String::from_iter(self.rows.iter().map(line))
    }
}

impl Sheets {
    pub(crate) fn save_as(&mut self, form: Form) {
        let all = self.stacked.iter_mut().chain(self.joined.iter_mut().map(|it| &mut it.0));
        // JSON Lines with no rows would have no columns.
        all.filter(|sheet| !sheet.rows.is_empty()).for_each(|sheet| sheet.form = form);
    }

    /// Makes a row from each item of `rows`, unless it would be a competitor's second in an event.
    pub(crate) fn invent(shape: Shape, dice: &mut Dice, rows: &[impl AsRef<[u8]>]) -> Self {
        let names = &NAMES[..3 + dice.below(NAMES.len() - 2)];
        let events = &dice.pick(&EVENTS)[..2 + dice.below(5)];
        let mut marks = dice
            .pick::<&[_]>(&[
                &["0", "1"],
                &["1", "1", "1", "2"],
                &["0", "1", "2", "3"],
                &["0", "0.5", "1"],
                &["0.1", "0.2", "0.3", "-0.1"],
                &["-2", "0", "2", "100"],
            ])
            .repeat(dice.pick(&[1, 4]));
        marks.extend(dice.pick::<&[_]>(&[&[], &[""], &["", MISSING_WORD]]));
        let byes = dice.one_in(2);

        let (name_columns, mark_columns): (&[_], &[_]) = match shape.kind {
            Kind::Matches => (&["home", "away"], &["home_x", "away_x", "y"]),
            Kind::Sheet | Kind::Series => (&["name"], &["x", "y"]),
        };
        let mut results: Vec<Cells> = Vec::new();
        for bytes in rows {
            let (mut dice, mut row) = (Dice(bytes.as_ref()), Cells::default());
            row.set("season", dice.pick(&[SEASONS[0], SEASONS[0], SEASONS[1]]));
            row.set("event", dice.pick(events));
            row.set("kind", dice.pick(&["heat", "heat", "final", ""]));
            let mut others = names.to_vec();
            for column in name_columns {
                let name = others.remove(dice.below(others.len()));
                row.set(column, if dice.one_in(12) { format!(" {name} ") } else { name.into() });
            }
            if shape.kind == Kind::Matches && byes && dice.one_in(6) {
                row.set(dice.pick(name_columns), "");
            }
            for column in mark_columns.iter().chain(&RANGE_COLUMNS) {
                row.set(column, dice.pick(&marks));
            }
            let clashes = |other: &Cells| {
                let is_in = |name| name_columns.iter().any(|it| other.get(it) == name);
                row.agrees(other, shape.per())
                    && row.agrees(other, &["event"])
                    && name_columns.iter().any(|it| is_in(row.get(it)))
            };
            if !(shape.across && results.iter().any(clashes)) {
                results.push(row);
            }
        }

        let columns = [&["season", "event", "kind"], name_columns, mark_columns, &RANGE_COLUMNS];
        let joined = if shape.joined { joined(dice, names, events, &marks) } else { Vec::new() };
        Self { stacked: stacked(dice, &columns.concat(), results), joined }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Sheet> {
        self.stacked.iter().chain(self.joined.iter().map(|(sheet, _)| sheet))
    }

    /// Puts the rows of each file in another order, and the stacked files after the first too.
    pub(crate) fn shuffle(&mut self, dice: &mut Dice) {
        // The first file has the order of the range's columns.
        dice.shuffle(&mut self.stacked[1..]);
        for sheet in self.stacked.iter_mut().chain(self.joined.iter_mut().map(|it| &mut it.0)) {
            dice.shuffle(&mut sheet.rows);
        }
    }
}

/// Deals the rows into up to three files. The later ones have their own order of columns, and may
/// lack one.
fn stacked(dice: &mut Dice, columns: &[Column], rows: Vec<Cells>) -> Vec<Sheet> {
    let parts = rows.chunks(rows.len().div_ceil(dice.pick(&[1, 1, 2, 3])));
    let sheet = |(stem, rows): (&'static str, &[Cells])| {
        let (mut columns, mut rows) = (columns.to_vec(), rows.to_vec());
        if stem != "first" {
            dice.shuffle(&mut columns);
            let lacking = dice.pick(&["", "", "y", "kind", "p2"]);
            columns.retain(|it| *it != lacking);
            rows.iter_mut().for_each(|row| drop(row.0.remove(lacking)));
        }
        Sheet { stem, columns, rows, continental: dice.one_in(4), form: Form::Csv }
    };
    ["first", "second", "third"].into_iter().zip(parts).map(sheet).collect()
}

/// Files with columns of a competitor, of an event, and of both. Each lacks some keys, and the
/// roster has a name that is in no result.
fn joined(
    dice: &mut Dice,
    names: &[&str],
    events: &[&str],
    marks: &[&str],
) -> Vec<(Sheet, &'static [Column])> {
    let roster = names.iter().chain(&["Yew"]);
    let roster = roster.map(|it| vec![*it, dice.pick(&["North", "South", ""]), dice.pick(marks)]);
    let roster = Vec::from_iter(roster);
    let weights = Vec::from_iter(events.iter().map(|it| vec![*it, dice.pick(&["1", "2", "0.5"])]));
    let penalties = names.iter().zip(events).map(|(name, event)| vec![*event, *name, "1"]);

    let mut sheet = |stem, columns: &[Column], mut rows: Vec<Vec<&str>>| {
        dice.shuffle(&mut rows);
        rows.truncate(rows.len() - dice.below(2));
        let cells = |row: Vec<&str>| {
            Cells(columns.iter().copied().zip(row.into_iter().map(String::from)).collect())
        };
        let rows = rows.into_iter().map(cells).collect();
        Sheet { stem, columns: columns.into(), rows, continental: dice.one_in(4), form: Form::Csv }
    };
    vec![
        (sheet("roster", &["name", "club", "bonus"], roster), &["name"]),
        (sheet("weights", &["event", "weight"], weights), &["event"]),
        (
            sheet("penalties", &["event", "name", "penalty"], penalties.collect()),
            &["name", "event"],
        ),
    ]
}
