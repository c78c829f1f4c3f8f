//! Files and rules that belong together, and what the binary makes of them.

use std::fmt::{self, Debug, Formatter};

use proptest::collection::vec;
use proptest::prelude::*;

use crate::dice::Dice;
use crate::formula::listed;
use crate::rules::{RowOrder, Rules};
use crate::sheets::{Kind, Shape, Sheets};
use crate::support::{Ran, tiebreak};
use crate::value::Value;

/// The header, and the rows under it.
pub(crate) type Table = Vec<Vec<String>>;

pub(crate) struct Contest {
    pub(crate) shape: Shape,
    pub(crate) sheets: Sheets,
    pub(crate) rules: Rules,
}

pub(crate) fn bytes(count: usize) -> impl Strategy<Value = Vec<u8>> {
    vec(any::<u8>(), count)
}

pub(crate) fn contests(
    kind: Kind,
    across: bool,
    order: RowOrder,
) -> impl Strategy<Value = Contest> {
    (vec(bytes(16), 1..30), bytes(100), bytes(500)).prop_map(move |(rows, sheets, rules)| {
        let mut dice = Dice(&sheets);
        let shape = Shape { kind, across, grouped: dice.one_in(3), joined: dice.one_in(3) };
        Contest {
            shape,
            sheets: Sheets::invent(shape, &mut dice, &rows),
            rules: Rules::invent(shape, order, &mut Dice(&rules)),
        }
    })
}

impl Contest {
    /// The columns that are printed before those of the events.
    pub(crate) fn selected(&self) -> Vec<String> {
        let names = ["rank"].iter().chain(self.shape.identity()).map(ToString::to_string);
        names.chain(self.rules.shown.iter().map(ToString::to_string)).collect()
    }

    fn arguments(&self) -> Vec<String> {
        let Self { shape, sheets, rules } = self;
        let mut words = vec!["rank".to_string()];
        words.extend(sheets.stacked.iter().map(|it| it.file_name()));
        let mut option = |name: &str, value: &dyn fmt::Display| {
            words.extend([format!("--{name}"), value.to_string()]);
        };
        if shape.kind == Kind::Matches {
            for sides in ["name = home, away", "x = home_x, away_x", r#"venue = "home", "away""#] {
                option("sides", &sides);
            }
        }
        for (sheet, on) in &sheets.joined {
            option("join", &sheet.file_name());
            option("on", &listed(on));
        }
        let columns = [
            ("each", "name", shape.kind != Kind::Sheet),
            ("per", "season", shape.grouped),
            ("across", "event", shape.across),
        ];
        columns.iter().filter(|it| it.2).for_each(|(name, column, _)| option(name, column));
        rules.lets.iter().for_each(|(name, it)| option("let", &format!("{name} = {it}")));
        // The late filter comes first, as the order in which they are written must not matter.
        rules.late_filter.iter().chain(&rules.early_filters).for_each(|it| option("where", it));
        rules.unranked.iter().for_each(|it| option("unranked", it));
        rules.top.iter().for_each(|it| option("top", it));
        option("by", &listed(&rules.keys));
        option("ties", &rules.ties);
        let mut selected = self.selected();
        selected.extend(rules.spread.iter().map(|it| format!("across({it})")));
        option("select", &listed(&selected));
        option("to", &"csv");
        // Invented sheets are not meant to look like anybody's.
        tiebreak::rank::checks().for_each(|check| option("allow", &check.name()));
        words
    }

    /// What the binary prints. It must succeed, unless the rules happen to count the value of a group
    /// once for each row.
    pub(crate) fn standings(&self) -> Option<Table> {
        let folder = tempfile::tempdir().unwrap();
        for sheet in self.sheets.all() {
            std::fs::write(folder.path().join(sheet.file_name()), crate::typed::saved(sheet))
                .unwrap();
        }
        let ran = Ran::from(tiebreak(self.arguments()).current_dir(&folder).output().unwrap());
        if ran.status != Some(0) && ran.stderr.contains("write once per") {
            return None;
        }
        assert_eq!(ran.status, Some(0), "{}", ran.stderr);
        Some(table(&ran.stdout))
    }
}

/// A formula that passes a cell on prints it as it was typed, so each mark gets one spelling here.
fn table(csv: &str) -> Table {
    let plain = |cell: &str| Value::mark(cell).map_or(cell.trim().into(), |it| it.printed());
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes());
    reader.records().map(|row| row.unwrap().iter().map(plain).collect()).collect()
}

/// A failing case is shown as a shell script that runs it.
impl Debug for Contest {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for sheet in self.sheets.all() {
            write!(f, "\ncat > {} <<END\n{}END", sheet.file_name(), sheet.text())?;
        }
        write!(f, "\ntiebreak {}\n", shell_words::join(self.arguments()))
    }
}
