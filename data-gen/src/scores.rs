//! Spreading scores over rows, in ways that all problems share.

use crate::Shape;
use crate::dice::Dice;
use crate::shuffle::Shuffle;

/// The source of the numbers that follow each name.
pub(crate) trait Marks: Sync {
    /// The numbers of one row.
    type Row: AsRef<[u8]>;

    fn draw(&self, row: u64, dice: &mut Dice) -> Self::Row;
}

/// Groups of rows of exact sizes, each of which draws from its own pool of scores.
pub(crate) struct Tiers<T> {
    sized: Vec<(u64, Vec<T>)>,
    rest: Vec<T>,
    shuffle: Option<Shuffle>,
}

impl<T: Copy> Tiers<T> {
    /// The tiers follow one another down the file, and the rows after them draw from `rest`.
    pub(crate) fn in_order(sized: Vec<(u64, Vec<T>)>, rest: Vec<T>) -> Self {
        Self { sized, rest, shuffle: None }
    }

    /// Every row draws from the same pool.
    pub(crate) fn single(pool: Vec<T>) -> Self {
        Self::in_order(Vec::new(), pool)
    }

    /// Mixes the tiers over the whole file.
    pub(crate) fn scattered(self, rows: u64, dice: &mut Dice) -> Self {
        Self { shuffle: Some(Shuffle::new(rows, dice)), ..self }
    }

    #[inline]
    pub(crate) fn draw(&self, row: u64, dice: &mut Dice) -> T {
        let mut place = self.shuffle.as_ref().map_or(row, |shuffle| shuffle.at(row));
        for (size, pool) in &self.sized {
            if place < *size {
                return dice.pick(pool);
            }
            place -= size;
        }
        dice.pick(&self.rest)
    }
}

/// How many rows lie on the low side of `row`, in a shape whose scores slope.
#[inline]
pub(crate) fn rows_below(shape: Shape, row: u64, rows: u64) -> u64 {
    match shape {
        Shape::Rising | Shape::Reversed => row,
        _ => rows - 1 - row,
    }
}

/// The height of `row` on the slope, in 0..=100.
#[inline]
pub(crate) fn slope(shape: Shape, row: u64, rows: u64) -> u8 {
    (rows_below(shape, row, rows) * 101 / rows) as u8
}

/// The scores within `reach` of `centre`, ascending.
pub(crate) fn around(centre: u8, reach: u8) -> Vec<u8> {
    (centre.saturating_sub(reach)..=(centre + reach).min(100)).collect()
}

/// Both ends of the range of scores and each of `lines`, with their neighbours.
pub(crate) fn boundaries(lines: [u8; 2]) -> Vec<u8> {
    [0, lines[0], lines[1], 100].into_iter().flat_map(|line| around(line, 1)).collect()
}

/// Two to four different scores, ascending.
pub(crate) fn a_few(dice: &mut Dice) -> Vec<u8> {
    let count = usize::from(dice.between(2, 4));
    let mut scores = Vec::new();
    while scores.len() < count {
        scores.push(dice.favouring_ends(0, 100));
        scores.sort_unstable();
        scores.dedup();
    }
    scores
}

/// Fewer than `places` leaders, then a tie that runs past the last place where there are rows
/// enough, then lower scores. The leaders and the tie together are at most `most` rows.
pub(crate) fn tie_across(places: u8, most: u64, rows: u64, dice: &mut Dice) -> Tiers<u8> {
    let cutoff = dice.between(1, 99);
    let leaders = u64::from(dice.favouring_ends(0, places - 1));
    let fewest = u64::from(places) + 1;
    let listed = fewest + dice.below(most.saturating_sub(fewest) + 1);
    let tiers = vec![(leaders, (cutoff + 1..=100).collect()), (listed - leaders, vec![cutoff])];
    Tiers::in_order(tiers, (cutoff.saturating_sub(10)..cutoff).collect()).scattered(rows, dice)
}

/// One score for all rows but the last `winners`, which score more.
pub(crate) fn overtaken(winners: u8, rows: u64, dice: &mut Dice) -> Tiers<u8> {
    let crowd = dice.favouring_ends(0, 99);
    let tied = rows.saturating_sub(winners.into());
    Tiers::in_order(vec![(tied, vec![crowd])], (crowd + 1..=100).collect())
}
