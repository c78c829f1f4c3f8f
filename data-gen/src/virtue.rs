//! The header and the score pairs of `virtue`.

use crate::Shape;
use crate::dice::Dice;
use crate::scores::{self, Marks, Tiers};

/// Virtue, then talent.
type Pair = [u8; 2];

pub(crate) struct Virtue {
    shape: Shape,
    rows: u64,
    low: u8,
    tiers: Tiers<Pair>,
}

/// L and H, drawn where they are not fixed. L is above H only if a fixed value forces it.
pub(crate) fn header(fixed: [Option<u8>; 2], dice: &mut Dice) -> [u8; 2] {
    let highest_low = fixed[1].unwrap_or(99).max(60);
    // The lesser of two throws, since a high L admits almost nobody.
    let low = dice.between(60, highest_low).min(dice.favouring_ends(60, highest_low));
    let low = fixed[0].unwrap_or(low);
    let high = dice.favouring_ends(low.min(99), 99);
    [low, fixed[1].unwrap_or(high)]
}

impl Virtue {
    pub(crate) fn new([low, high]: [u8; 2], shape: Shape, rows: u64, dice: &mut Dice) -> Self {
        let mut admitted = || dice.between(low.min(99), 99);
        let [first, second, third] = [admitted(), admitted(), admitted()];
        let tiers = match shape {
            Shape::Ties | Shape::ExtremeNames => {
                let mut pairs = same_total(first, second);
                pairs.push([third, third]);
                Tiers::single(pairs)
            }
            Shape::Close => {
                let centre = dice.pick(&[low, high, first, 100]);
                Tiers::single(every_pair(&scores::around(centre, 2)))
            }
            Shape::CutoffTies => {
                let crossings = [[first, low], [first, high], [low.min(99), low], [high, high]];
                Tiers::single(crossings.iter().flat_map(|&[a, b]| same_total(a, b)).collect())
            }
            Shape::Overtaken => {
                let crowd = (rows.saturating_sub(3), vec![[first, second]]);
                Tiers::in_order(vec![crowd], vec![[100, 100]])
            }
            Shape::Boundaries => Tiers::single(every_pair(&scores::boundaries([low, high]))),
            _ => Tiers::single(vec![[100, 100]]),
        };
        Self { shape, rows, low, tiers }
    }

    /// The row's height on a slope from L to 100, so that every row has to be sorted.
    fn slope(&self, row: u64) -> u8 {
        let steps = u64::from(101 - self.low);
        self.low + (scores::rows_below(self.shape, row, self.rows) * steps / self.rows) as u8
    }
}

impl Marks for Virtue {
    type Row = Pair;

    #[inline]
    fn draw(&self, row: u64, dice: &mut Dice) -> Pair {
        match self.shape {
            Shape::Uniform => [dice.between(0, 100), dice.between(0, 100)],
            Shape::Bell => [dice.bell(), dice.bell()],
            Shape::Rising | Shape::Falling => [self.slope(row), dice.between(self.low, 100)],
            Shape::Sorted | Shape::Reversed => [self.slope(row); 2],
            _ => self.tiers.draw(row, dice),
        }
    }
}

/// Four pairs with one total, of which two fall just short of `line`.
fn same_total(other: u8, line: u8) -> Vec<Pair> {
    vec![[other, line], [line, other], [other + 1, line - 1], [line - 1, other + 1]]
}

fn every_pair(scores: &[u8]) -> Vec<Pair> {
    let with_virtue = |&virtue| scores.iter().map(move |&talent| [virtue, talent]);
    scores.iter().flat_map(with_virtue).collect()
}
