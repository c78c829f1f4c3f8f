//! Choosing words, strings and grids.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use foldhash::{HashSet, HashSetExt};

use super::chooser::{Chooser, Snag};
use super::draw::Draw;
use super::expr::{Expr, ItemId, Operand};
use super::interval::Interval;
use super::model::{Item, Kind, Letters, MOST_VALUES, Order, Role, Series};
use super::pattern::{Pattern, Speller};
use super::plan::{Sizes, Values};
use crate::dice::Dice;

/// A pattern's repetition of up to this many is spread as a value is, and a longer one as a count.
const SHORT_WORD: usize = 64;
/// So many words are tried near a bound.
const NEAR_WORDS: usize = 60;

impl Chooser<'_> {
    /// Random words seldom occur in each other, so half are replaced by a piece of the one before.
    pub(super) fn echoed(
        &mut self,
        item: &Item,
        mut word: Vec<u8>,
        is_fit: impl Fn(&[u8]) -> bool,
    ) -> Vec<u8> {
        if self.plan.sizes != Sizes::Random || self.attempt > 0 || item.series != Series::default()
        {
            return word;
        }
        if let Some(spare) = self.last_word.len().checked_sub(word.len())
            && self.dice.below(2) == 0
        {
            let piece = &self.last_word[self.dice.below(spare as u64 + 1) as usize..][..word.len()];
            if is_fit(piece) {
                word.copy_from_slice(piece);
            }
        }
        self.last_word.clone_from(&word);
        word
    }

    /// Few words lie between two that are close. In place of one that is out of its bounds, others are tried that
    /// start as a bound does.
    pub(super) fn within_its_bounds(
        &mut self,
        id: ItemId,
        word: Vec<u8>,
        pattern: &Pattern,
    ) -> Result<Vec<u8>, Snag> {
        let bounds = self.bounds_of_a_word(id);
        let breaks = |word: &[u8], (bound, side, may_be_equal): &(Vec<u8>, Ordering, bool)| {
            word.cmp(bound) != *side && !(*may_be_equal && word == bound)
        };
        let Some((bound, ..)) = bounds.iter().find(|bound| breaks(&word, bound)) else {
            return Ok(word);
        };
        for _ in 0..NEAR_WORDS {
            let (rest, shared) =
                (self.word(id, pattern, (0, 0))?, self.dice.below(bound.len() as u64 + 1) as usize);
            let near = [&bound[..shared], rest.get(shared..).unwrap_or_default()].concat();
            if pattern.matches(&near) && !bounds.iter().any(|bound| breaks(&near, bound)) {
                return Ok(near);
            }
        }
        Ok(word)
    }

    /// The known words that a word is compared with, each with the side that it must be on, and whether it may be equal.
    fn bounds_of_a_word(&self, id: ItemId) -> Vec<(Vec<u8>, Ordering, bool)> {
        let description = self.scope.description;
        let bound = |condition: &Expr| {
            let (Expr::InOrder(pair), is_wanted) = condition.without_not() else { return None };
            let own = pair.iter().position(|side| *side == Operand::Word(id))?;
            let other = &pair[1 - own];
            (matches!(*other, Operand::Text(_))
                || matches!(*other, Operand::Word(other) if other < id))
            .then_some(())?;
            let side = if (own == 0) == is_wanted { Ordering::Less } else { Ordering::Greater };
            Some((self.scope.bytes(other).ok()?.to_vec(), side, is_wanted))
        };
        description
            .conditions
            .iter()
            .filter(|_| description.items[id].uses.is_watched)
            .filter_map(bound)
            .collect()
    }

    /// Mostly an earlier word that is fit, if the plan has words come again.
    pub(super) fn said_again(
        &mut self,
        id: ItemId,
        is_fit: impl Fn(&[u8]) -> bool,
    ) -> Option<Vec<u8>> {
        if self.spoken.is_empty() || self.attempt > 8 || self.dice.below(6) == 0 {
            return None;
        }
        let is_distinct = self.scope.description.items[id].series.is_distinct;
        (0..4).find_map(|_| {
            let (item, word) = &self.spoken[self.dice.below(self.spoken.len() as u64) as usize];
            // The first list must have words of its own for a later one to take.
            let may_repeat = *item != id || !is_distinct && self.dice.below(8) == 0;
            (may_repeat && is_fit(word)).then(|| word.clone())
        })
    }

    pub(super) fn note_spoken(&mut self, id: ItemId, word: &[u8]) {
        self.spoken
            .extend((self.plan.repeats_words && !word.is_empty()).then(|| (id, word.into())));
    }

    /// As [`Self::most_of`], for distinct words, unless a condition bears on them or their pattern spells some twice.
    fn most_words(&mut self, id: ItemId, count: usize) -> Option<Vec<Vec<u8>>> {
        let item = &self.scope.description.items[id];
        let Kind::Word { pattern, has_spaces: false } = &item.kind else { return None };
        let lengths = pattern.lengths();
        let is_free = item.uses.conditions.is_empty()
            && lengths.low > 0
            && lengths.high <= SHORT_WORD as i128;
        (item.series.is_distinct && is_free && self.attempt == 0).then_some(())?;
        let spell = |number| {
            let mut word = Vec::new();
            pattern.spell_number(number, &mut word);
            word
        };
        let mut words =
            Vec::from_iter(self.most_of(pattern.supply(), count)?.into_iter().map(spell));
        self.order_for(item.series).arrange(&mut words);
        (HashSet::from_iter(&words).len() == count).then_some(words)
    }

    /// The words of a sorted or a crowded series are all made in its first round.
    pub(super) fn word_of_series(
        &mut self,
        id: ItemId,
        make: &dyn Fn(&mut Self) -> Result<Vec<u8>, Snag>,
    ) -> Result<Vec<u8>, Snag> {
        let item = &self.scope.description.items[id];
        let (Some(tracker), Some(open)) = (item.tracker, self.scope.loops.last()) else {
            return make(self);
        };
        if open.done == 0 {
            let rounds = open.rounds;
            self.word_series[id] = match self.most_words(id, rounds) {
                Some(words) => words,
                None if item.series.order == Order::Any => Vec::new(),
                None => self.many(item.series, rounds, |own, _| make(own))?,
            };
        }
        let (done, last) =
            (self.scope.loops.last().map_or(0, |it| it.done), &self.scope.trackers[tracker].last);
        let drawn =
            self.word_series[id].get(done).cloned().filter(|_| self.attempt == 0 || last.is_none());
        drawn.map_or_else(|| make(self), Ok)
    }

    pub(super) fn words(
        &mut self,
        id: ItemId,
        pattern: &Pattern,
        count: usize,
    ) -> Result<Vec<Vec<u8>>, Snag> {
        if let Some(words) = self.most_words(id, count) {
            return Ok(words);
        }
        let (series, mut letters) = (self.scope.description.items[id].series, 0);
        self.many(series, count, |own, done| {
            let word = own.word(id, pattern, (letters as i128, count - done - 1))?;
            letters += word.len();
            if own.scope.volume + letters / 4 > own.plan.volume {
                Err(Snag::TooLarge)
            } else {
                Ok(word)
            }
        })
    }

    /// So many words, in their order. `make` is told how many there are so far.
    pub(super) fn many(
        &mut self,
        series: Series,
        count: usize,
        mut make: impl FnMut(&mut Self, usize) -> Result<Vec<u8>, Snag>,
    ) -> Result<Vec<Vec<u8>>, Snag> {
        let (mut all, attempt, mut misses) = (Vec::with_capacity(count), self.attempt, 0);
        // Their hashes stand for the words. Two that share one would only cost another try.
        let mut seen = HashSet::with_capacity(if series.is_distinct { count } else { 0 });
        while all.len() < count && misses < 100 + 20 * count {
            let word = make(self, all.len())?;
            if !series.is_distinct || seen.insert(FixedState::default().hash_one(&word)) {
                all.push(word);
            } else {
                (misses, self.attempt) =
                    (misses + 1, self.attempt.max(attempt + misses.min(60) as u32));
            }
        }
        self.attempt = attempt;
        self.order_for(series).arrange(&mut all);
        if all.len() < count {
            Err(format!("{count} distinct words are needed, but fewer were found").into())
        } else {
            Ok(all)
        }
    }

    pub(super) fn word(
        &mut self,
        id: ItemId,
        pattern: &Pattern,
        list: (i128, usize),
    ) -> Result<Vec<u8>, Snag> {
        let item = &self.scope.description.items[id];
        let may_be_empty = self.plan.has_empty_words && item.may_be_empty() && !item.is_followed;
        if may_be_empty && self.plan.cap == 0 && self.attempt == 0 {
            return Ok(Vec::new());
        }
        let uses = &item.uses;
        let Interval { low, high } = uses.reach.unwrap_or(Interval::ANY);
        let whole =
            [low.max((!may_be_empty).into()), high.min(4 * MOST_VALUES as i128).max(low.max(1))];
        let lengths = if uses.conditions.is_empty() {
            whole
        } else {
            self.narrowed(id, whole, list).map_or(whole, |it| it.0)
        };
        let is_fit = |word: &[u8]| {
            (lengths[0]..=lengths[1]).contains(&(word.len() as i128)) && pattern.matches(word)
        };
        if let Some(word) = self.said_again(id, is_fit) {
            return Ok(word);
        }
        let (draw, room) =
            (self.draw_for(id), 4 * self.plan.volume.saturating_sub(self.scope.volume));
        let (mut word, mut speller) = (Vec::new(), Spelling { chooser: self, draw, lengths, room });
        for _ in 0..20 {
            word.clear();
            speller.lengths = lengths;
            pattern.spell(&mut speller, &mut word).ok_or(Snag::TooLarge)?;
            if word
                .first()
                .zip(word.last())
                .map_or(may_be_empty, |ends| *ends.0 != b' ' && *ends.1 != b' ')
            {
                break;
            }
            speller.draw.values = Values::Uniform;
        }
        if self.plan.stretches_words && !(lengths[0]..=lengths[1]).contains(&(word.len() as i128)) {
            let wanted = self.size(lengths[0], lengths[1].min(room as i128).max(lengths[0]));
            self.make_room(wanted as usize / 4)?;
            word = self.stretched(pattern, draw, wanted as usize);
        }
        self.work.set(self.work.get() + word.len());
        self.note_spoken(id, &word);
        Ok(word)
    }

    /// A word of about this length, in which each repetition goes on equally long.
    fn stretched(&mut self, pattern: &Pattern, draw: Draw, length: usize) -> Vec<u8> {
        let mut spelled = |more: usize| {
            let (mut word, dice) = (Vec::new(), &mut self.dice);
            pattern.spell(&mut Stretching { dice, draw, more, room: 2 * length + 2 }, &mut word);
            word
        };
        let [least, next] = [0, 1].map(|more| spelled(more).len());
        spelled(length.saturating_sub(least) / next.saturating_sub(least).max(1))
    }

    pub(super) fn rows(
        &mut self,
        id: ItemId,
        letters: &Letters,
        count: usize,
    ) -> Result<Vec<Vec<u8>>, Snag> {
        let (width, draw) = (self.count(&letters.width)?, self.draw_for(id));
        let (cells, last) = (width.saturating_mul(count), letters.alphabet.len() as i128 - 1);
        self.make_room(cells / 4)?;
        if cells < letters.once.len() {
            return Err("it has no room for the characters that must come once".into());
        }
        let mut places =
            Vec::from_iter((0..cells).map(|_| draw.one(&mut self.dice, [0, last]) as u8));
        self.order_for(Series::default()).arrange(&mut places);
        places.iter_mut().for_each(|it| *it = letters.alphabet[usize::from(*it)]);
        let spots = draw.distinct(&mut self.dice, [0, cells as i128 - 1], letters.once.len());
        spots
            .into_iter()
            .zip(&letters.once)
            .for_each(|(spot, &letter)| places[spot as usize] = letter);
        Ok((0..count).map(|row| places[row * width..][..width].to_vec()).collect())
    }
}

struct Spelling<'c, 'd> {
    chooser: &'c mut Chooser<'d>,
    draw: Draw,
    /// What the whole word's length should be within.
    lengths: [i128; 2],
    /// How many more repetitions there is room for.
    room: usize,
}

impl Speller for Spelling<'_, '_> {
    fn letter(&mut self, count: usize) -> usize {
        // Matches and overlaps are rare unless there are only two or three letters.
        let values = match self.draw.values {
            Values::Small(spread @ 2..=10)
                if self.chooser.plan.sizes == Sizes::Random && self.chooser.attempt < 2 =>
            {
                Values::Small(1 + spread / 6)
            }
            values => values,
        };
        Draw { values, ..self.draw }.one(&mut self.chooser.dice, [0, count as i128 - 1]) as usize
    }

    fn branch(&mut self, count: usize) -> usize {
        self.chooser.dice.below(count as u64) as usize
    }

    fn repeats(&mut self, least: usize, most: Option<usize>) -> Option<usize> {
        let (low, cap) = (
            least as i128,
            self.chooser.cap_for(Role::Count).max(1)
                << self.chooser.attempt.saturating_sub(3).min(4),
        );
        // A repetition with no end of its own is short, unless a condition says how long the word may be.
        let endless = match self.lengths {
            [shortest, longest] if longest >= MOST_VALUES as i128 => {
                shortest.max(low) + SHORT_WORD as i128 / 4
            }
            [_, longest] => longest.max(low),
        };
        let high = most.map_or(endless, |it| it as i128);
        let low = if most != Some(1) {
            low.max(self.lengths[0].min(high) * i128::from(self.chooser.attempt % 2))
        } else {
            low
        };
        let top = high.min(cap).min(self.lengths[1]).max(low);
        let count = match self.draw.values {
            _ if high > SHORT_WORD as i128 => self.chooser.size(low, top),
            Values::Lowest | Values::Highest | Values::Ends | Values::Few(_) => {
                self.draw.one(&mut self.chooser.dice, [low, top])
            }
            _ => self.chooser.dice.within([low, top]),
        } as usize;
        if high > SHORT_WORD as i128 {
            self.chooser.scope.largest_count = self.chooser.scope.largest_count.max(count);
        }
        if most.is_none() && self.lengths[1] < MOST_VALUES as i128 {
            self.lengths = self.lengths.map(|it| it - count as i128);
        }
        self.room = self.room.checked_sub(count)?;
        Some(count)
    }
}

struct Stretching<'a> {
    dice: &'a mut Dice,
    draw: Draw,
    /// How far a repetition goes beyond its least.
    more: usize,
    room: usize,
}

impl Speller for Stretching<'_> {
    fn letter(&mut self, count: usize) -> usize {
        self.draw.one(self.dice, [0, count as i128 - 1]) as usize
    }

    fn branch(&mut self, count: usize) -> usize {
        self.dice.below(count as u64) as usize
    }

    fn repeats(&mut self, least: usize, most: Option<usize>) -> Option<usize> {
        let count = (least + self.more).min(most.unwrap_or(usize::MAX));
        self.room = self.room.checked_sub(count)?;
        Some(count)
    }
}
