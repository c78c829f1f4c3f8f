//! The figures of some rows, which a summary row is compared with.

use std::array::from_fn;
use std::ops::Range;

use crate::base::vector::widest;
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::cells::value_at;
use crate::engine::scan::scanner::BatchScanner;
use crate::value::{RationalVector, has_declined};

/// A column of marks. In a table of matches, each side's is one.
#[derive(Clone, Copy)]
pub(super) struct Measure {
    column: usize,
    side: usize,
}

/// The measures that bear on the standings, and how a batch's rows make the sheet's.
pub(super) struct Measures {
    pub(super) all: Vec<Measure>,
    /// How many rows of a batch stand for one of the sheet.
    pub(super) sides: usize,
}

/// A number in a row, and how far it may have been rounded.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub(super) value: f64,
    slack: f64,
}

impl Figure {
    /// Whether it is `other`, to the digits shown.
    pub(super) fn agrees_with(self, other: f64) -> bool {
        (self.value - other).abs() <= self.slack + 1e-11 * other.abs()
    }

    /// The number as a whole number of its last digit's units.
    pub(super) fn units(self) -> u64 {
        (self.value.abs() / (2.0 * self.slack)).round() as u64
    }
}

/// The figures of one measure.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub(super) count: u64,
    pub(super) sum: f64,
    pub(super) least: f64,
    pub(super) most: f64,
}

impl Tally {
    pub(super) const EMPTY: Self =
        Self { count: 0, sum: 0.0, least: f64::INFINITY, most: f64::NEG_INFINITY };

    pub(super) fn of(value: f64) -> Self {
        Self { count: 1, sum: value, least: value, most: value }
    }

    /// That of some rows, if the vector has all their values over one denominator.
    fn of_lanes(vector: &RationalVector, rows: Range<usize>, step: usize) -> Option<Self> {
        let denominator = vector.common_denominator().filter(|_| !has_declined(&vector.states))?;
        if !vector.kind.is_amount() {
            return Some(Self::EMPTY);
        }
        let Self { count, sum, least, most } =
            Self::of_floats(&vector.float_numerators(rows)?, step);
        let [sum, least, most] = [sum, least, most].map(|figure| figure / denominator as f64);
        Some(Self { count, sum, least, most })
    }

    /// That of each float, or of each other one if the `step` is 2. NaN is an empty cell.
    fn of_floats(floats: &[f64], step: usize) -> Self {
        const LANES: usize = 8;
        let (groups, rest) = floats.as_chunks::<LANES>();
        let [counts, sums, least, most] = widest(
            #[inline(always)]
            || {
                let starts = [0.0, 0.0, Self::EMPTY.least, Self::EMPTY.most];
                let [mut counts, mut sums, mut least, mut most] = starts.map(|it| [it; LANES]);
                for group in groups {
                    let own =
                        |lane: usize, value: f64| if group[lane].is_nan() { 0.0 } else { value };
                    counts = from_fn(|at| counts[at] + own(at, 1.0));
                    sums = from_fn(|at| sums[at] + own(at, group[at]));
                    least = from_fn(|at| if group[at] < least[at] { group[at] } else { least[at] });
                    most = from_fn(|at| if group[at] > most[at] { group[at] } else { most[at] });
                }
                [counts, sums, least, most]
            },
        );
        let lane = |at: usize| Self {
            count: counts[at] as u64,
            sum: sums[at],
            least: least[at],
            most: most[at],
        };
        let rest =
            rest.iter().step_by(step).filter(|float| !float.is_nan()).map(|&float| Self::of(float));
        (0..LANES).step_by(step).map(lane).chain(rest).fold(Self::EMPTY, Self::with)
    }

    pub(super) fn with(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sum: self.sum + other.sum,
            least: self.least.min(other.least),
            most: self.most.max(other.most),
        }
    }
}

pub(super) fn add(all: &mut [Tally], more: &[Tally]) {
    all.iter_mut().zip(more).for_each(|(own, more)| *own = own.with(*more));
}

impl Measures {
    pub(super) fn of(rules: &BoundRules) -> Self {
        let files = &rules.program.files;
        let is_a_mark =
            |column: &usize| rules.program.read_columns[*column] && rules.scored_columns[*column];
        let measures = |column: usize| {
            (0..if column < files.width { 1 } else { 2 }).map(move |side| Measure { column, side })
        };
        Self {
            all: (0..files.width + files.sides.len())
                .filter(is_a_mark)
                .flat_map(measures)
                .collect(),
            sides: 1 + usize::from(rules.program.has_sides),
        }
    }

    pub(super) fn first_column(&self) -> usize {
        self.all[0].column
    }

    pub(super) fn has_numbers(&self, scanner: &mut BatchScanner<'_>, row: usize) -> bool {
        self.all.iter().any(|&Measure { column, side }| {
            value_at(scanner, self.sides * row + side, column).is_some_and(|it| it.kind.is_amount())
        })
    }

    /// The numbers of one of the sheet's rows.
    pub(super) fn figures(
        &self,
        scanner: &mut BatchScanner<'_>,
        row: usize,
    ) -> Vec<Option<Figure>> {
        let figure = |&Measure { column, side }: &Measure| {
            let row = self.sides * row + side;
            let value = value_at(scanner, row, column).filter(|value| value.kind.is_amount())?;
            // `70.0` shows one place more than its value needs.
            let text = scanner.batch.text(row, column);
            let written = text
                .rsplit_once(['.', ','])
                .map_or(0, |(_, end)| end.bytes().take_while(u8::is_ascii_digit).count());
            let needed = value.amount.exact_places().map_or(15, |places| places as usize);
            let places = if written == 3 { needed } else { needed.max(written) };
            Some(Figure {
                value: value.amount.to_f64(),
                slack: 0.5 * 0.1f64.powi(places.min(15) as i32),
            })
        };
        self.all.iter().map(figure).collect()
    }

    /// The tallies of some of the sheet's rows.
    pub(super) fn tallies(&self, scanner: &mut BatchScanner<'_>, rows: Range<usize>) -> Vec<Tally> {
        let tally = |&Measure { column, side }: &Measure| {
            if let Some(floats) = scanner.values.columns.floats(column).filter(|_| self.sides == 1)
            {
                return Tally::of_floats(&floats[rows.clone()], 1);
            }
            let vector = scanner.values.columns.column(column);
            let end = self.sides * rows.end;
            let own = end.min(self.sides * rows.start + side)..end;
            if let Some(tally) = vector.and_then(|it| Tally::of_lanes(&it, own, self.sides)) {
                return tally;
            }
            let values =
                rows.clone().filter_map(|row| value_at(scanner, self.sides * row + side, column));
            let amounts = values
                .filter(|value| value.kind.is_amount())
                .map(|value| Tally::of(value.amount.approximate()));
            amounts.fold(Tally::EMPTY, Tally::with)
        };
        self.all.iter().map(tally).collect()
    }
}
