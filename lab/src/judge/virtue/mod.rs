//! The judge of `virtue`.

mod aimed;
pub(super) mod model;

use tiebreak_data_gen::Shape;

use super::case::Case;
use super::format::{Format, Name, Number};
use super::interface::Judge;
use super::misreading::Misreading;
use super::trial::Trial;

pub(super) struct Virtue;

impl Judge for Virtue {
    fn generator(&self) -> tiebreak_data_gen::Problem {
        tiebreak_data_gen::Problem::Virtue
    }

    fn format(&self) -> Format {
        Format {
            header: vec![Number::new("L", 60..=100), Number::new("H", 1..=99)],
            name: Name { label: "id", length: 8..=8, bytes: b'0'..=b'9', in_words: "8 digits" },
            marks: vec![Number::new("virtue", 0..=100), Number::new("talent", 0..=100)],
        }
    }

    fn usual_header(&self, _rows: u64) -> Vec<(&'static str, u64)> {
        vec![("L", 60), ("H", 80)]
    }

    fn plain_name(&self, index: usize) -> String {
        (10_000_001 + index).to_string()
    }

    fn listed(&self, case: &Case) -> Vec<usize> {
        model::admitted(case, model::Mistake::None)
    }

    fn open_points(&self, case: &Case) -> Vec<&'static str> {
        let zeros = case.rows.iter().any(|row| row.name.starts_with('0'));
        let crossed = case.header[0] > case.header[1];
        let points = [zeros.then_some("an id with a leading zero"), crossed.then_some("L above H")];
        points.into_iter().flatten().collect()
    }

    fn leaves_open(&self, shape: Shape) -> bool {
        shape == Shape::ExtremeNames
    }

    fn aimed_trials(&self, seed: u64) -> Vec<Trial> {
        aimed::trials(self, seed)
    }

    fn misreadings(&self) -> Vec<Misreading> {
        model::misreadings()
    }
}
