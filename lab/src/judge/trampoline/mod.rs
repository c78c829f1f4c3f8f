//! The judge of `trampoline`.

mod aimed;
pub(super) mod model;

use super::case::{Case, letters};
use super::format::{Fault, Format, Name, Number};
use super::interface::Judge;
use super::misreading::Misreading;
use super::trial::Trial;
use crate::text::grouped;

const MOST_MEDALLISTS: usize = 1_000;

pub(super) struct Trampoline;

impl Judge for Trampoline {
    fn generator(&self) -> tiebreak_data_gen::Problem {
        tiebreak_data_gen::Problem::Trampoline
    }

    fn format(&self) -> Format {
        let marks = ["E1", "E2", "E3", "E4", "E5", "E6"].map(|label| Number::new(label, 0..=10));
        Format {
            header: Vec::new(),
            name: Name {
                label: "code",
                length: 5..=5,
                bytes: b'A'..=b'Z',
                in_words: "five letters from A to Z",
            },
            marks: [Number::new("P", 0..=6)].into_iter().chain(marks).collect(),
        }
    }

    fn usual_header(&self, _rows: u64) -> Vec<(&'static str, u64)> {
        Vec::new()
    }

    fn plain_name(&self, index: usize) -> String {
        match index {
            ..25 => letters(index, 1, b'A').repeat(5),
            _ => format!("Z{}", letters(index, 4, b'A')),
        }
    }

    fn listed(&self, case: &Case) -> Vec<usize> {
        model::medallists(case, model::Mistake::None).iter().map(|&(row, _)| row).collect()
    }

    fn broken_promise(&self, case: &Case) -> Option<Fault> {
        let mut medallists = self.listed(case);
        medallists.sort_unstable();
        let one_too_many = medallists.get(MOST_MEDALLISTS)?;
        let count = grouped(medallists.len() as u64);
        let cause =
            format!("this is medallist 1,001 of {count}; at most 1,000 teams may win a medal");
        Some(Fault { line: one_too_many + 2, cause })
    }

    fn aimed_trials(&self, _seed: u64) -> Vec<Trial> {
        aimed::trials()
    }

    fn misreadings(&self) -> Vec<Misreading> {
        model::misreadings()
    }
}
