//! The marks of `trampoline`. Most shapes choose a team's score first and then marks that give
//! it, which is how they keep the promise of at most 1,000 medallists.

use crate::dice::{Dice, Throw};
use crate::scores::{self, Marks, Tiers};
use crate::{Problem, Shape};

const MEDALS: u8 = 3;
const MOST_MEDALLISTS: u64 = 1_000;

/// P, then the six E.
type Team = [u8; 7];

pub(crate) struct Trampoline {
    shape: Shape,
    rows: u64,
    tiers: Tiers<u8>,
    /// Ready-made teams for each score. Empty within the judge's N, where each team is made afresh.
    stock: Vec<[Team; 256]>,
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
        let past_the_judge = !Problem::Trampoline.judge_rows().contains(&rows);
        let teams = |score| std::array::from_fn(|_| team_scoring(score, dice.throw()));
        let stock = (0..=100).filter(|_| past_the_judge).map(teams).collect();
        Self { shape, rows, tiers, stock }
    }

    fn slope(&self, row: u64) -> u8 {
        let rows_above = self.rows - 1 - scores::rows_below(self.shape, row, self.rows);
        let ceiling = if rows_above < MOST_MEDALLISTS { 100 } else { 99 };
        scores::slope(self.shape, row, self.rows).min(ceiling)
    }
}

impl Marks for Trampoline {
    type Row = Team;

    #[inline]
    fn draw(&self, row: u64, dice: &mut Dice) -> Team {
        const EDGES: [[u8; 4]; 2] = [[0, 1, 5, 6], [0, 1, 9, 10]];
        let mut throw = dice.throw();
        // Within the judge's N, the first three shapes expect at most about 120 teams on the top
        // score. The chance of 1,000 is far below one in 2^64, the number of seeds.
        let score = match self.shape {
            Shape::Uniform => return team(|most| throw.between(0, most)),
            Shape::Bell => {
                return team(|most| throw.between(0, most / 2) + throw.between(0, most / 2));
            }
            Shape::Boundaries => {
                return team(|most| {
                    EDGES[usize::from(most == 10)][usize::from(throw.between(0, 3))]
                });
            }
            Shape::Rising | Shape::Falling | Shape::Sorted | Shape::Reversed => self.slope(row),
            _ => self.tiers.draw(row, dice),
        };
        match self.stock.get(usize::from(score)) {
            Some(teams) => teams[usize::from(throw.between(0, u8::MAX))],
            None => team_scoring(score, throw),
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

/// Draws each field, given the most that it may be.
#[inline]
fn team(mut field: impl FnMut(u8) -> u8) -> Team {
    [field(6), field(10), field(10), field(10), field(10), field(10), field(10)]
}

/// Any P and marks that come to `score`.
#[inline]
fn team_scoring(score: u8, mut throw: Throw) -> Team {
    let solved = throw.between(score.saturating_sub(31) / 10, (score / 10).min(6));
    let mut left = score - 10 * solved;
    let mut kept = |room_after: u8| {
        let mark = throw.between(left.saturating_sub(room_after), left.min(10));
        left -= mark;
        mark
    };
    let (a, b, c, d) = (kept(30), kept(20), kept(10), left);
    let lowest = throw.between(0, a.min(b).min(c).min(d));
    let highest = throw.between(a.max(b).max(c).max(d), 10);
    let mut team = [solved, a, b, c, d, lowest, highest];
    // The last two steps of a Fisher-Yates shuffle put the dropped marks anywhere.
    team.swap(5, throw.between(1, 5).into());
    team.swap(6, throw.between(1, 6).into());
    team
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_come_to_the_score_asked_for() {
        let mut dice = Dice::new(1);
        for score in (0..=100).cycle().take(10_100) {
            let [solved, mut marks @ ..] = team_scoring(score, dice.throw());
            marks.sort_unstable();
            assert!(solved <= 6 && marks[5] <= 10);
            assert_eq!(10 * solved + marks[1..5].iter().sum::<u8>(), score);
        }
    }
}
