//! The header and the scores of `fame`.

use crate::Shape;
use crate::dice::Dice;
use crate::scores::{self, Marks, Tiers};

const PASS_MARK: u8 = 60;

pub(crate) struct Fame {
    shape: Shape,
    rows: u64,
    tiers: Tiers<u8>,
}

/// G and K, drawn where they are not fixed.
pub(crate) fn header(fixed: [Option<u8>; 2], shape: Shape, rows: u64, dice: &mut Dice) -> [u8; 2] {
    let most_places = rows.min(100) as u8;
    let good = dice.favouring_ends(61, 99);
    let places = match shape {
        Shape::LargestOutput => most_places,
        // These need a row outside the places.
        Shape::CutoffTies | Shape::Overtaken => {
            dice.favouring_ends(1, (rows - 1).clamp(1, 100) as u8)
        }
        _ => dice.favouring_ends(1, most_places),
    };
    [fixed[0].unwrap_or(good), fixed[1].unwrap_or(places)]
}

impl Fame {
    pub(crate) fn new([good, places]: [u8; 2], shape: Shape, rows: u64, dice: &mut Dice) -> Self {
        let tiers = match shape {
            Shape::Ties | Shape::ExtremeNames => Tiers::single(scores::a_few(dice)),
            Shape::Close => {
                let anywhere = dice.favouring_ends(0, 100);
                Tiers::single(scores::around(dice.pick(&[PASS_MARK, good, anywhere]), 2))
            }
            Shape::CutoffTies => scores::tie_across(places, rows, rows, dice),
            Shape::Overtaken => scores::overtaken(places, rows, dice),
            Shape::Boundaries => Tiers::single(scores::boundaries([PASS_MARK, good])),
            // `100 name 99` is a byte longer than `1 name 100`.
            Shape::LargestOutput if places == 100 => {
                Tiers::in_order(vec![(99, vec![100])], vec![99]).scattered(rows, dice)
            }
            Shape::LargestOutput => Tiers::single(vec![100]),
            _ => Tiers::single((0..=100).collect()),
        };
        Self { shape, rows, tiers }
    }
}

impl Marks for Fame {
    type Row = [u8; 1];

    #[inline]
    fn draw(&self, row: u64, dice: &mut Dice) -> [u8; 1] {
        [match self.shape {
            Shape::Bell => dice.bell(),
            Shape::Rising | Shape::Falling | Shape::Sorted | Shape::Reversed => {
                scores::slope(self.shape, row, self.rows)
            }
            _ => self.tiers.draw(row, dice),
        }]
    }
}
