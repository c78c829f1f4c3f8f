//! The marks of `trampoline`. Most shapes choose a team's score first and then marks that give
//! it, which is how they keep the promise of at most 1,000 medallists.

use crate::Shape;
use crate::dice::Dice;
use crate::scores::{self, Marks, Tiers};

const MEDALS: u8 = 3;
const MOST_MEDALLISTS: u64 = 1_000;

/// P, then the six E.
type Team = [u8; 7];

pub(crate) struct Trampoline {
    shape: Shape,
    rows: u64,
    tiers: Tiers<u8>,
}

impl Trampoline {
    pub(crate) fn new(shape: Shape, rows: u64, dice: &mut Dice) -> Self {
        let tiers = match shape {
            Shape::Ties | Shape::ExtremeNames => crowded(scores::a_few(dice), rows, dice),
            Shape::Close => crowded(scores::around(dice.favouring_ends(0, 100), 2), rows, dice),
            Shape::CutoffTies => scores::tie_across(MEDALS, rows.min(MOST_MEDALLISTS), rows, dice),
            Shape::Overtaken => scores::overtaken(MEDALS, rows, dice),
            _ => Tiers::in_order(vec![(MOST_MEDALLISTS, vec![100])], (0..100).collect())
                .scattered(rows, dice),
        };
        Self { shape, rows, tiers }
    }

    fn slope(&self, row: u64) -> u8 {
        let rows_above = self.rows - 1 - scores::rows_below(self.shape, row, self.rows);
        let ceiling = if rows_above < MOST_MEDALLISTS {
            100
        } else {
            99
        };
        scores::slope(self.shape, row, self.rows).min(ceiling)
    }
}

impl Marks for Trampoline {
    type Row = Team;

    fn draw(&self, row: u64, dice: &mut Dice) -> Team {
        // Within the judge's N, the first three shapes expect at most about 120 teams on the top
        // score. The chance of 1,000 is far below one in 2^64, the number of seeds.
        match self.shape {
            Shape::Uniform => team(dice.between(0, 6), || dice.between(0, 10)),
            Shape::Bell => team(dice.between(0, 3) + dice.between(0, 3), || {
                dice.between(0, 5) + dice.between(0, 5)
            }),
            Shape::Boundaries => team(dice.pick(&[0, 1, 5, 6]), || dice.pick(&[0, 1, 9, 10])),
            Shape::Rising | Shape::Falling | Shape::Sorted | Shape::Reversed => {
                team_scoring(self.slope(row), dice)
            }
            _ => team_scoring(self.tiers.draw(row, dice), dice),
        }
    }
}

/// Shares the ascending `pool` among the rows, with no more on the top score than may win medals.
fn crowded(mut pool: Vec<u8>, rows: u64, dice: &mut Dice) -> Tiers<u8> {
    if rows <= MOST_MEDALLISTS {
        return Tiers::single(pool);
    }
    let winners = (rows / pool.len() as u64).min(MOST_MEDALLISTS);
    let top = pool.split_off(pool.len() - 1);
    Tiers::in_order(vec![(winners, top)], pool).scattered(rows, dice)
}

fn team(solved: u8, mut mark: impl FnMut() -> u8) -> Team {
    [solved, mark(), mark(), mark(), mark(), mark(), mark()]
}

/// Any P and marks that come to `score`.
fn team_scoring(score: u8, dice: &mut Dice) -> Team {
    let solved = dice.between(score.saturating_sub(40).div_ceil(10), (score / 10).min(6));
    let mut left = score - 10 * solved;
    let mut marks = [0; 6];
    let (mut lowest, mut highest) = (10, 0);
    for (mark, room_after) in marks.iter_mut().zip([30, 20, 10, 0]) {
        *mark = dice.between(left.saturating_sub(room_after), left.min(10));
        left -= *mark;
        (lowest, highest) = (lowest.min(*mark), highest.max(*mark));
    }
    marks[4] = dice.between(0, lowest);
    marks[5] = dice.between(highest, 10);
    // The last two steps of a Fisher-Yates shuffle put the dropped marks anywhere.
    marks.swap(4, dice.between(0, 4).into());
    marks.swap(5, dice.between(0, 5).into());
    let [a, b, c, d, e, f] = marks;
    [solved, a, b, c, d, e, f]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_come_to_the_score_asked_for() {
        let mut dice = Dice::new(1);
        for score in (0..=100).cycle().take(10_100) {
            let [solved, mut marks @ ..] = team_scoring(score, &mut dice);
            marks.sort_unstable();
            assert!(solved <= 6 && marks[5] <= 10);
            assert_eq!(10 * solved + marks[1..5].iter().sum::<u8>(), score);
        }
    }
}
