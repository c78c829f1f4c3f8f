//! Ranks a sheet with every kernel, and compares all that comes of it.

use tiebreak::rank::{Rules, rank};
use tiebreak::{Kernel, Options};

fn outcome(sheet: &[u8], rules: &Rules, kernel: Kernel) -> Result<(Vec<u8>, String), String> {
    let standings = rank(sheet, rules, &Options::default().kernel(kernel));
    let (standings, mut text) = (standings.map_err(|error| error.to_string())?, Vec::new());
    let written = standings.write_to(&mut text).expect("a vector takes any text");
    assert_eq!(standings.rows().count(), standings.len());
    let totals: Vec<String> = standings.totals().iter().map(ToString::to_string).collect();
    Ok((text, format!("{:?} {written:?} {totals:?}", standings.notes())))
}

pub fn compare(sheet: &[u8], rules: &Rules) {
    let mut outcomes = Kernel::available().map(|kernel| (kernel, outcome(sheet, rules, kernel)));
    let (fastest, expected) = outcomes.next().expect("there is a kernel");
    for (kernel, found) in outcomes {
        assert_eq!(found, expected, "{kernel} against {fastest}");
    }
}
