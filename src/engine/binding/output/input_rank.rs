//! An input column that has the name of the rank. The places of earlier standings give way to the
//! new ones. Anything else, such as Sergeant and Major, is kept under another name.

use std::ops::ControlFlow;

use crate::base::message::message;
use crate::base::note::Note;
use crate::base::remedy::Remedy;
use crate::base::text::excerpt;
use crate::formula::{Names, Target};
use crate::table::{Schema, is_missing_word, status_in};

/// An excerpt of earlier standings may start as far down as this, however short it is. A rating
/// does not.
const LOWEST_FIRST_PLACE: u64 = 100;

pub(super) struct InputRank {
    pub(super) target: Target,
    /// `rank_2`, or the next such name that is free.
    pub(super) new_name: String,
    pub(super) holds_places: bool,
}

impl InputRank {
    pub(super) fn find(names: &Names, rank_name: &str, schema: &Schema) -> Option<Self> {
        let target = names.columns()[names.exactly(rank_name)?].1;
        let Target::Input(column) = target else { return None };
        let mut numbered = (2..).map(|number| format!("{rank_name}_{number}"));
        let new_name = numbered.find(|name| names.exactly(name).is_none())?;
        Some(Self { target, new_name, holds_places: holds_places(schema, column) })
    }

    pub(super) fn note(&self, rank_name: &str, is_kept: bool) -> Note {
        let opening = format!("the input's column {} is ", excerpt(rank_name));
        let text = match is_kept {
            true => message![opening, "kept as ", excerpt(&self.new_name)],
            false => message![opening, "left out: ", Remedy::KeepInputRank],
        };
        Note::new(text.in_column(rank_name))
    }
}

/// Whether the column has nothing but places and marks for none, and the best could be among its
/// rows. The first mebibyte decides.
fn holds_places(schema: &Schema, column: usize) -> bool {
    let Some(sample) = &schema.locale else { return true };
    let (mut rows, mut best, mut has_others) = (0, None::<u64>, false);
    let is_whole = sample.each_row(|cells| {
        let cell = cells.get(column).map_or("", |cell| cell.trim());
        rows += 1;
        match place(cell) {
            Some(place) => best = Some(best.map_or(place, |best| best.min(place))),
            None => has_others = !stands_for_no_place(cell) && cell != schema.names[column].trim(),
        }
        if has_others { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    !has_others && best.is_none_or(|best| best <= LOWEST_FIRST_PLACE.max(rows) || !is_whole)
}

fn stands_for_no_place(cell: &str) -> bool {
    cell.is_empty() || cell == "=" || is_missing_word(cell) || status_in(cell).is_some()
}

/// The number in `3`, `3.`, `3rd`, `=3`, `T3`, `3.5` or `3-4`.
fn place(cell: &str) -> Option<u64> {
    let cell = cell.trim_start_matches(['=', 'T', '#']);
    let (number, rest) = cell.split_at(cell.bytes().take_while(u8::is_ascii_digit).count());
    let is_shared = rest.strip_prefix(['-', '–']).is_some_and(|last| last.parse::<u64>().is_ok());
    let endings = ["", ".", "=", "T", ".0", ",0", ".5", ",5", "st", "nd", "rd", "th"];
    number.parse().ok().filter(|&place| place > 0 && (is_shared || endings.contains(&rest)))
}
