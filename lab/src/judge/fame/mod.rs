//! The judge of `fame`.

mod aimed;
pub(super) mod model;

use super::case::{Case, letters};
use super::format::{Format, Name, Number};
use super::interface::Judge;
use super::misreading::Misreading;
use super::trial::Trial;

pub(super) struct Fame;

impl Judge for Fame {
    fn generator(&self) -> tiebreak_data_gen::Problem {
        tiebreak_data_gen::Problem::Fame
    }

    fn format(&self) -> Format {
        let places = Number { counts_places: true, ..Number::new("K", 1..=100) };
        Format {
            header: vec![Number::new("G", 61..=99), places],
            name: Name {
                label: "account",
                length: 1..=15,
                bytes: b'!'..=b'~',
                in_words: "1 to 15 printable ASCII characters",
            },
            marks: vec![Number::new("score", 0..=100)],
        }
    }

    fn usual_header(&self, rows: u64) -> Vec<(&'static str, u64)> {
        vec![("G", 80), ("K", rows.min(100))]
    }

    fn plain_name(&self, index: usize) -> String {
        match index {
            ..25 => letters(index, 1, b'a'),
            _ => format!("z{}", letters(index, 4, b'a')),
        }
    }

    fn listed(&self, case: &Case) -> Vec<usize> {
        model::hall(case, model::Mistake::None).iter().map(|&(_, row)| row).collect()
    }

    fn aimed_trials(&self, seed: u64) -> Vec<Trial> {
        aimed::trials(self, seed)
    }

    fn misreadings(&self) -> Vec<Misreading> {
        model::misreadings()
    }
}
