//! Going through a value that has just been drawn, cell by cell, and changing each cell that breaks a
//! case of the [agenda](super::agenda).

use foldhash::HashMap;

use super::agenda::{Case, Judge, Objection, Waiting};
use super::chooser::{Chooser, Lean, Snag};
use super::expr::{Aspect, Expr, ItemId, Operand, Operator};
use super::forecast::outermost;
use super::input::Value;
use super::interval::Interval;
use super::model::{Kind, Numbers, Order, Role};
use super::pattern::Speller;
use super::primes;
use super::recall::cell_key;
use super::scope::{Frontier, MOST_STEPS};

/// How many numbers are tried for one cell, and how many words, which get no hints.
const MOST_TRIES: usize = 48;
const MOST_WORD_TRIES: usize = 600;

/// In a [residue](Chooser::residue): the cell itself, and a number or a truth that it bears on in some way.
const OWN: Expr = Expr::Variable(0);
const UNKNOWN: Expr = Expr::Variable(1);
const UNDECIDED: Expr = Expr::Variable(2);

const NO_WORD: &str = "no word was found";
/// A number is tried for factors up to this.
const GREATEST_FACTOR: i128 = 1000;

/// Nothing if a cell's value will do, and else the case that it breaks.
type Verdict<'d> = Result<Waiting<'d>, Case<'d>>;

impl<'d> Chooser<'d> {
    /// The value, or one like it for which all cases hold that it decides.
    pub(super) fn settled(&mut self, id: ItemId, value: Value) -> Result<Value, Snag> {
        let cells = self.scope.cells(id, &value);
        self.scope.frontier = Some(Frontier { item: id, draft: value, ..Frontier::default() });
        let outcome = self.settle_cells(id, cells);
        let frontier = self.scope.frontier.take();
        outcome.map(|()| frontier.unwrap_or_default().draft)
    }

    fn frontier(&mut self) -> &mut Frontier {
        self.scope.frontier.as_mut().expect("a value is being settled")
    }

    fn key(&self, id: ItemId, cell: usize) -> u64 {
        cell_key(id, self.scope.loops.iter().map(|it| it.done), cell)
    }

    fn judge(&mut self, fresh: &[Case<'d>], cell: u64) -> Result<Verdict<'d>, Snag> {
        let mut judge = Judge {
            scope: &self.scope,
            dice: &mut self.dice,
            counts_in_order: self.lean != Lean::None,
            steps_left: (4 * self.plan.volume).min(MOST_STEPS).saturating_sub(self.agenda.steps),
            skips_pairs: self.agenda.skips_pairs,
            waiting: Waiting::default(),
        };
        let cases = self.agenda.at(cell);
        let (before, outcome) = (
            self.scope.steps.get(),
            fresh.iter().chain(cases).try_for_each(|&case| judge.pursue(case)),
        );
        // Only the `require` itself counts towards the input's steps.
        self.work.set(self.work.get() + cases.len() + self.scope.steps.replace(before) - before);
        match outcome {
            Ok(()) => Ok(Ok(judge.waiting)),
            Err(Objection::Broken(case)) => {
                self.unmet = Some(*case.span);
                Ok(Err(case))
            }
            Err(Objection::TooManyCases) => {
                self.agenda.is_overfull = true;
                Err(Snag::TooLarge)
            }
        }
    }

    fn settle_cells(&mut self, id: ItemId, cells: usize) -> Result<(), Snag> {
        let (item, fresh) =
            (&self.scope.description.items[id], std::mem::take(&mut self.agenda.fresh));
        let mut places = HashMap::default();
        if item.series.is_distinct {
            places.extend(self.frontier().draft.numbers().iter().copied().zip(0..));
        }
        for cell in 0..=cells {
            let (key, fresh) = (self.key(id, cell), if cell == 0 { &fresh[..] } else { &[] });
            self.frontier().known = cell;
            if self.agenda.at(key).is_empty() && fresh.is_empty() && self.lean == Lean::None {
                continue;
            }
            let is_fixed = cell == 0 || item.source.is_some() || self.fixed[id].is_some();
            let waiting = match &item.kind {
                _ if is_fixed => self.judge(fresh, key)?.ok(),
                Kind::Number(rules) => {
                    self.settle_number(id, rules, (cell - 1, cells), &mut places)?
                }
                Kind::Word { .. } if item.count.is_some() => {
                    self.settle_word(id, cell - 1, cells)?
                }
                // Another letter would take it out of its place in the order, so it is drawn anew.
                Kind::Word { .. }
                    if matches!(self.lean, Lean::Rising | Lean::Falling)
                        && !item.loops.is_empty() =>
                {
                    self.judge(&[], key)?.ok()
                }
                _ => self.settle_character(id, cell - 1)?,
            };
            let unmet = || {
                format!(
                    "it holds for no value of `{}` that was tried",
                    self.scope.description.text_at(item.span)
                )
            };
            self.agenda.file(waiting.ok_or_else(unmet)?);
            self.agenda.settle(key);
        }
        Ok(())
    }

    /// The share of some bounds that is for one of so many cells, or rounds, if values are to rise or fall.
    pub(super) fn window(
        &self,
        id: ItemId,
        [low, high]: [i128; 2],
        (at, cells): (usize, usize),
    ) -> [i128; 2] {
        let is_a_list = self.scope.description.items[id].count.is_some();
        let round = self.scope.loops.last().filter(|_| !is_a_list).map(|it| (it.done, it.rounds));
        let (at, count) = round.unwrap_or((at, cells));
        let edge =
            |at: usize| low + (high - low + 1).saturating_mul(at as i128) / count.max(1) as i128;
        match self.lean {
            Lean::Rising => [edge(at), edge(at).max(edge(at + 1) - 1)],
            Lean::Falling => [edge(count - at - 1), edge(count - at - 1).max(edge(count - at) - 1)],
            Lean::Lowest => [low; 2],
            Lean::None => [low, high],
        }
    }

    /// `places` has where each number is, if all must differ.
    fn settle_number(
        &mut self,
        id: ItemId,
        rules: &Numbers,
        (at, cells): (usize, usize),
        places: &mut HashMap<i128, usize>,
    ) -> Result<Option<Waiting<'d>>, Snag> {
        let (item, key) = (&self.scope.description.items[id], self.key(id, at + 1));
        let (frontier, step) = (self.scope.frontier.take(), i128::from(item.series.is_distinct));
        self.scope.position = at;
        let bounds = self.scope.bounds(rules);
        self.scope.frontier = frontier;
        let [mut low, mut high] = bounds?;
        let numbers = self.frontier().draft.numbers();
        match (item.series.order, numbers[..at].last()) {
            (Order::Ascending, Some(last)) => low = low.max(last + step),
            (Order::Descending, Some(last)) => high = high.min(last - step),
            _ => {}
        }
        let mut number = numbers[at];
        let reach =
            item.uses.reach.filter(|_| item.uses.role == Role::Value && self.lean != Lean::None);
        let window = reach.map(|it| {
            self.window(
                id,
                [it.low.max(i64::MIN.into()), it.high.min(u64::MAX.into())],
                (at, cells),
            )
        });
        let draw = |own: &mut Self, [low, high]: [i128; 2]| {
            own.dice.within(window.unwrap_or([low, high]).map(|it| it.clamp(low, high)))
        };
        let stays = window.is_none() && (low..=high).contains(&number);
        for attempt in 0..MOST_TRIES {
            if low > high {
                break;
            }
            if attempt == 0 && !stays {
                number = draw(self, [low, high]);
            }
            number = if rules.is_prime { primes::at_or_above(number, [low, high]) } else { number };
            // A number of a distinct list changes places with a later one, and an earlier one is taken.
            let other = places.get(&number).copied();
            if other.is_some_and(|other| other < at) {
                number = match self.dice.below(2) {
                    0 => self.dice.within([low, high]),
                    _ => {
                        let later = at + self.dice.below((cells - at) as u64) as usize;
                        self.frontier().draft.numbers()[later].clamp(low, high)
                    }
                };
                continue;
            }
            let numbers = self.frontier().draft.numbers_mut();
            let old = std::mem::replace(&mut numbers[at], number);
            if places.remove(&old).is_some() {
                if let Some(other) = other.filter(|&other| other != at) {
                    numbers[other] = old;
                    places.insert(old, other);
                }
                places.insert(number, at);
            }
            let broken = match self.judge(&[], key)? {
                Ok(waiting) => return Ok(Some(waiting)),
                Err(case) => case,
            };
            broken.enter(&self.scope);
            let mut hints = Vec::new();
            let residue = self.residue(broken.condition, &mut hints);
            let allows = |own: Interval| {
                let leaf = |leaf: &Expr| {
                    if *leaf == OWN {
                        own
                    } else if *leaf == UNDECIDED {
                        Interval::UNDECIDED
                    } else {
                        Interval::ANY
                    }
                };
                let truth = residue.estimate(&leaf);
                if broken.is_wanted { truth.high > 0 } else { truth.low <= 0 }
            };
            self.work.set(self.work.get() + 20);
            let is_fit = |&hint: &i128| {
                hint != number && (low..=high).contains(&hint) && allows(Interval::just(hint))
            };
            if let Some(hint) =
                hints.into_iter().find(is_fit).filter(|_| broken.is_wanted && attempt < 4)
            {
                number = hint;
                continue;
            }
            let Some(least) = outermost(Interval { low, high }, false, allows) else { break };
            (low, high) =
                (least, outermost(Interval { low: least, high }, true, allows).unwrap_or(high));
            // Where the window has failed often, anything will do.
            let start = if attempt < MOST_TRIES / 2 || self.lean == Lean::Lowest {
                draw(self, [low, high])
            } else {
                self.dice.within([low, high])
            };
            number = outermost(Interval { low: start, high }, false, allows).unwrap_or(low);
        }
        Ok(None)
    }

    /// A formula with all that is known put in. `hints` gets the values that may be what the cell needs.
    fn residue(&mut self, formula: &Expr, hints: &mut Vec<i128>) -> Expr {
        if let Expr::Binary(operator, pair) = formula {
            let [first, second] = pair.each_ref().map(|it| self.residue(it, hints));
            if let (
                Operator::Equal,
                (&OWN, &Expr::Constant(other)) | (&Expr::Constant(other), &OWN),
            ) = (operator, (&first, &second))
            {
                hints.push(other);
            }
            let step = match (operator, &first, &second) {
                (Operator::Remainder, &OWN, &Expr::Constant(divisor)) => divisor,
                (Operator::Gcd, &OWN, &Expr::Constant(other))
                | (Operator::Gcd, &Expr::Constant(other), &OWN) => {
                    (2..=GREATEST_FACTOR).find(|factor| other % factor == 0).unwrap_or(other)
                }
                _ => 0,
            };
            // The multiples on both sides of the cell's number.
            let Frontier { draft, known, .. } = self.frontier();
            let below = draft
                .numbers()
                .get(known.wrapping_sub(1))
                .and_then(|own| own.checked_div(step))
                .map(|it| it * step);
            hints.extend(below.into_iter().flat_map(|below| [below, below.saturating_add(step)]));
            return first.with(*operator, second);
        }
        self.frontier().has_read_the_last.set(false);
        let value = self.scope.value(formula);
        match (value, self.frontier().has_read_the_last.get(), formula) {
            (Ok(value), false, _) => value.into(),
            (
                Ok(_),
                _,
                Expr::Of(_, Aspect::Value) | Expr::At(_, Aspect::Value) | Expr::Element(..),
            ) => OWN,
            (_, _, Expr::Reaches(id, ends)) => {
                let salt = self.dice.bits();
                let stroll = || {
                    let paths = self.scope.paths[*id].as_ref()?;
                    let from = paths.vertex(self.scope.value(&ends[0]).ok()?)?;
                    Some(i128::from(paths.stroll(from, salt) + paths.first))
                };
                hints.extend(stroll());
                UNDECIDED
            }
            (_, _, Expr::Same(_) | Expr::InOrder(_)) => UNDECIDED,
            (_, _, Expr::Over(over)) if over.is_all => UNDECIDED,
            _ => UNKNOWN,
        }
    }

    fn settle_word(
        &mut self,
        id: ItemId,
        at: usize,
        cells: usize,
    ) -> Result<Option<Waiting<'d>>, Snag> {
        let key = self.key(id, at + 1);
        for attempt in 0..MOST_WORD_TRIES {
            if attempt > 0 || self.lean != Lean::None {
                let frontier = self.scope.frontier.take();
                let word = self.leaning_word(id, (at, cells));
                self.scope.frontier = frontier;
                self.frontier().draft.words_mut()[at] = word?;
            }
            if let Ok(waiting) = self.judge(&[], key)? {
                return Ok(Some(waiting));
            }
        }
        Ok(None)
    }

    /// A word from its window among all that its pattern spells, if they are short.
    pub(super) fn leaning_word(
        &mut self,
        id: ItemId,
        place: (usize, usize),
    ) -> Result<Vec<u8>, Snag> {
        let Kind::Word { pattern, .. } = &self.scope.description.items[id].kind else {
            return Err(NO_WORD.into());
        };
        if !matches!(self.lean, Lean::Rising | Lean::Falling) || pattern.lengths().high > 64 {
            return self.word(id, pattern, (0, 0));
        }
        let share = self.dice.within(self.window(id, [0, u64::MAX.into()], place));
        let mut word = Vec::new();
        pattern.spell(&mut InByteOrder(share as u64), &mut word).ok_or(NO_WORD)?;
        Ok(word)
    }

    fn settle_character(&mut self, id: ItemId, at: usize) -> Result<Option<Waiting<'d>>, Snag> {
        let (item, key) = (&self.scope.description.items[id], self.key(id, at + 1));
        let broken = match self.judge(&[], key)? {
            Ok(waiting) => return Ok(Some(waiting)),
            Err(case) => case,
        };
        let before = self.scope.values[id]
            .words()
            .first()
            .map(|word| [word.first().copied(), word.last().copied()]);
        let rows = self.frontier().draft.words();
        let (width, cells) = (rows[0].len(), rows.len() * rows[0].len());
        let (mut letters, once) = match &item.kind {
            Kind::Letters(letters) => {
                ([&letters.alphabet[..], &letters.once].concat(), &letters.once[..])
            }
            // A pattern is likely to allow here what it allows nearby or at the ends of the word before, and what the condition quotes.
            _ => (
                [
                    &rows[0][at.saturating_sub(32)..width.min(at + 32)],
                    &quoted_letters(broken.condition),
                ]
                .concat(),
                &[][..],
            ),
        };
        if matches!(item.kind, Kind::Word { .. }) {
            letters.extend(rows[0].get(width - 1 - at));
            letters.extend(before.into_iter().flatten().flatten());
            letters.sort_unstable();
            letters.dedup();
        }
        self.dice.shuffle(&mut letters);
        let swap = |own: &mut Self, cell: usize, letter: u8| {
            std::mem::replace(
                &mut own.frontier().draft.words_mut()[cell / width][cell % width],
                letter,
            )
        };
        for letter in letters {
            let old = swap(self, at, letter);
            // A character that comes once only changes its place.
            let partner = match letter != old && (once.contains(&old) || once.contains(&letter)) {
                false => Some(None),
                true => {
                    let (later, start) = (cells - at - 1, self.dice.below(cells as u64) as usize);
                    let rows = self.frontier().draft.words();
                    let fits = |&cell: &usize| {
                        let own = rows[cell / width][cell % width];
                        own == letter || !once.contains(&letter) && !once.contains(&own)
                    };
                    (0..later).map(|step| at + 1 + (start + step) % later).find(fits).map(Some)
                }
            };
            if let Some(partner) = partner
                && let Ok(waiting) = self.judge(&[], key)?
            {
                partner.map(|cell| swap(self, cell, old));
                return Ok(Some(waiting));
            }
            swap(self, at, old);
        }
        Ok(None)
    }
}

/// Spells the word that stands at this share of 2^64 among a pattern's longest words.
struct InByteOrder(u64);

impl Speller for InByteOrder {
    fn letter(&mut self, count: usize) -> usize {
        let scaled = u128::from(self.0) * count as u128;
        self.0 = scaled as u64;
        (scaled >> 64) as usize
    }

    /// Any may serve at any place, so the last digits choose, which are random.
    fn branch(&mut self, count: usize) -> usize {
        (self.0 % count as u64) as usize
    }

    fn repeats(&mut self, _: usize, most: Option<usize>) -> Option<usize> {
        most
    }
}

fn quoted_letters(condition: &Expr) -> Vec<u8> {
    let pairs = condition
        .parts()
        .into_iter()
        .filter_map(|part| if let Expr::Same(pair) = part { Some(&**pair) } else { None });
    pairs
        .flatten()
        .filter_map(
            |side| if let Operand::Text(text) = side { text.first().copied() } else { None },
        )
        .collect()
}
