//! The parts of a formula that look beyond present values: other rounds, characters, ranges and paths.

use std::cmp::Ordering;

use super::expr::{Aspect, Expr, ItemId, Operand, Over};
use super::input::{Edge, Value};
use super::model::{Graph, Kind};
use super::past::{Key, Past, Pool};
use super::paths::Paths;
use super::scope::{Frontier, MOST_STEPS, NOT_YET, Scope, TOO_LONG, aspect_of};

type Found<T> = Result<T, &'static str>;

/// A value, and the frontier if it is the one being made.
type Held<'s> = (&'s Value, Option<&'s Frontier>);

const NO_ROUND: &str = "there is no such round: they go from 1 to the count of the repeat";
const NO_PLACE: &str = "a list has no such place: they go from 1 to its length";
const NO_CHARACTER: &str = "a word has no such character: they go from 1 to its length";

/// More loops than blocks and groups can be deep.
const DEEPEST: usize = 24;

/// What stands for one cell of an item in some round. Cell 0 is its start, at which its length is known.
pub(super) fn cell_key(item: ItemId, rounds: impl Iterator<Item = usize>, cell: usize) -> u64 {
    let mix = |key: u64, part: usize| {
        (key.rotate_left(23) ^ part as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    };
    rounds.chain([cell]).fold(mix(1, item), mix)
}

impl Scope<'_> {
    /// How many cells a value of this item has.
    pub(super) fn cells(&self, item: ItemId, value: &Value) -> usize {
        match value {
            Value::Numbers(all) => all.len(),
            Value::Word(word) => word.len(),
            Value::Words(rows) if self.description.items[item].is_grid() => {
                rows.len() * rows.first().map_or(0, Vec::len)
            }
            Value::Words(all) => all.len(),
            _ => 1,
        }
    }

    fn place_in(&self, formula: &Expr) -> Found<usize> {
        Ok(usize::try_from(self.value(formula)?).unwrap_or(0).wrapping_sub(1))
    }

    /// The item's value in these rounds of its innermost loops.
    fn held(&self, item: ItemId, rounds: &[Expr]) -> Found<Held<'_>> {
        if rounds.is_empty() && self.frontier.is_none() {
            return Ok((&self.values[item], None));
        }
        let (loops, mut path) = (&self.description.items[item].loops, [0; DEEPEST]);
        let (path, open) = (&mut path[..loops.len()], loops.len() - rounds.len());
        for (at, round) in path.iter_mut().enumerate() {
            *round = match at.checked_sub(open) {
                Some(own) => self.place_in(&rounds[own])?,
                None => self.loops.get(at).filter(|it| it.id == loops[at]).map_or(0, |it| it.done),
            };
        }
        if let Some(frontier) = self.frontier.as_ref().filter(|_| !path.contains(&usize::MAX)) {
            let shared =
                loops.iter().zip(&self.loops).take_while(|(id, open)| **id == open.id).count();
            let now = self.loops[..shared].iter().map(|open| open.done);
            match path[..shared].iter().copied().cmp(now).then(item.cmp(&frontier.item)) {
                Ordering::Less => {}
                Ordering::Equal => return Ok((&frontier.draft, Some(frontier))),
                Ordering::Greater => {
                    frontier.awaited.set(cell_key(item, path.iter().copied(), 0));
                    return Err(NOT_YET);
                }
            }
        }
        if rounds.is_empty() {
            return Ok((&self.values[item], None));
        }
        match path.iter().try_fold(&self.pasts[item], |past, &at| past.round(at)) {
            Some(Past::Value(value)) => Ok((value, None)),
            _ => Err(NO_ROUND),
        }
    }

    /// Fails unless so many cells are known.
    fn needs(&self, (value, frontier): Held<'_>, cells: impl FnOnce() -> usize) -> Found<()> {
        let Some(frontier) = frontier else { return Ok(()) };
        let cells = if matches!(value, Value::Picked(..)) { 1 } else { cells() };
        if cells > frontier.known {
            frontier.awaited.set(cell_key(
                frontier.item,
                self.loops.iter().map(|it| it.done),
                cells,
            ));
            return Err(NOT_YET);
        }
        frontier.has_read_the_last.set(frontier.has_read_the_last.get() || cells == frontier.known);
        Ok(())
    }

    /// The present value of an item, unless only its `length` is wanted.
    pub(super) fn whole(&self, item: ItemId, length: bool) -> Found<&Value> {
        let held = self.held(item, &[])?;
        self.needs(held, || if length { 0 } else { self.cells(item, held.0) }).map(|()| held.0)
    }

    pub(super) fn number_at(
        &self,
        item: ItemId,
        rounds: &[Expr],
        parts: &[Expr],
        aspect: Aspect,
    ) -> Found<i128> {
        if !parts.is_empty() && aspect == Aspect::Length {
            return Ok(self.word_at(item, rounds, parts)?.len() as i128);
        }
        let held = self.held(item, rounds)?;
        let Some(part) = parts.first() else {
            self.needs(
                held,
                || if aspect == Aspect::Length { 0 } else { self.cells(item, held.0) },
            )?;
            return aspect_of(held.0, aspect);
        };
        let at = self.place_in(part)?;
        let number = *held.0.numbers().get(at).ok_or(NO_PLACE)?;
        self.needs(held, || at + 1).map(|()| number)
    }

    fn word_at(&self, id: ItemId, rounds: &[Expr], parts: &[Expr]) -> Found<&[u8]> {
        let (item, held) = (&self.description.items[id], self.held(id, rounds)?);
        let (row, parts) = match parts.split_first().filter(|_| item.count.is_some()) {
            Some((row, parts)) => (self.place_in(row)?, parts),
            None => (0, parts),
        };
        let word = held.0.words().get(row).ok_or(NO_PLACE)?;
        let (piece, end) = match parts.first().map(|part| self.place_in(part)).transpose()? {
            Some(at) => (word.get(at).map(std::slice::from_ref).ok_or(NO_CHARACTER)?, at + 1),
            None => (&word[..], word.len()),
        };
        let are_words = item.count.is_some() && matches!(item.kind, Kind::Word { .. });
        self.needs(held, || if are_words { row + 1 } else { row * word.len() + end })
            .map(|()| piece)
    }

    pub(super) fn bytes<'s>(&'s self, word: &'s Operand) -> Found<&'s [u8]> {
        match word {
            Operand::Text(text) => Ok(text),
            Operand::Word(item) => self.word_at(*item, &[], &[]),
            Operand::At(place) => self.word_at(place.item, &place.rounds, &place.parts),
            Operand::Number(_) => Err("a number is no word"),
        }
    }

    pub(super) fn spend(&self, steps: usize) -> Found<()> {
        self.steps.set(self.steps.get().saturating_add(steps));
        (self.steps.get() <= MOST_STEPS).then_some(()).ok_or(TOO_LONG)
    }

    /// The first value of a range, and how many it has.
    pub(super) fn range(&self, over: &Over) -> Found<(i128, usize)> {
        let (first, last) = (self.value(&over.range[0])?, self.value(&over.range[1])?);
        Ok((
            first,
            usize::try_from(last.saturating_sub(first).saturating_add(1).max(0))
                .unwrap_or(usize::MAX),
        ))
    }

    /// Where an `all` fails, its variable is left at the value for which it does.
    pub(super) fn over(&self, over: &Over) -> Found<i128> {
        let ((first, count), mut sum) = (self.range(over)?, 0);
        (count <= MOST_STEPS).then_some(()).ok_or(TOO_LONG)?;
        for step in 0..count {
            // A value that is still being made is waited for only once if its last cell is asked for first.
            let step = if self.frontier.is_some() { count - 1 - step } else { step };
            self.spend(1)?;
            self.variables[over.level].set(first + step as i128);
            match self.value(&over.body)? {
                0 if over.is_all => return Ok(0),
                value => sum += value,
            }
        }
        Ok(if over.is_all { 1 } else { sum })
    }

    /// Keeps a graph that has been checked, if its paths are asked for.
    pub(super) fn admit_graph(
        &mut self,
        id: usize,
        graph: &Graph,
        vertices: usize,
        edges: &[Edge],
    ) {
        if self.description.loops[id].has_paths {
            self.paths[id] = Some(Paths::new(graph, vertices, edges));
        }
    }

    pub(super) fn reaches(&self, id: usize, ends: &[Expr; 2]) -> Found<bool> {
        let ends = [self.value(&ends[0])?, self.value(&ends[1])?];
        let Some(paths) = &self.paths[id] else {
            self.frontier.iter().for_each(|frontier| frontier.awaited.set(0));
            return Err(NOT_YET);
        };
        let [Some(from), Some(to)] = ends.map(|end| paths.vertex(end)) else {
            return Err("the graph has no such vertex");
        };
        let (is_reached, steps) = paths.reaches([from, to]);
        self.spend(steps).map(|()| is_reached)
    }

    /// What an item has had at the present rounds of those of its loops that are open.
    fn present_past(&self, item: ItemId) -> Option<&Past> {
        let shared = self.description.items[item].loops.iter().zip(&self.loops);
        shared
            .take_while(|(id, open)| **id == open.id)
            .try_fold(&self.pasts[item], |past, (_, open)| past.round(open.done))
    }

    /// How many rounds the item's loop at this depth has had, or is to have.
    pub(super) fn rounds(&self, item: ItemId, depth: usize) -> Found<usize> {
        let loops = &self.description.items[item].loops;
        if let Some(frontier) = &self.frontier {
            if let Some(open) = self.loops.get(depth).filter(|open| open.id == loops[depth]) {
                return Ok(open.rounds);
            } else if frontier.item < item {
                let round = |at: usize| {
                    self.loops
                        .get(at)
                        .filter(|open| open.id == loops[at])
                        .map_or(0, |open| open.done)
                };
                frontier.awaited.set(cell_key(item, (0..loops.len()).map(round), 0));
                return Err(NOT_YET);
            }
        }
        Ok(self.counted_rounds[loops[depth]])
    }

    /// Adds all values that an item has here: its own, or those in its loops that have ended.
    pub(super) fn add_values(&self, source: ItemId, pool: &mut Pool) {
        let item = &self.description.items[source];
        match item.uses.is_recalled {
            true => self
                .present_past(source)
                .into_iter()
                .for_each(|past| past.each_value(&mut |value| pool.add(value))),
            false => pool.add(&self.values[source]),
        }
    }

    fn values_of(&self, source: ItemId) -> Pool {
        let mut pool = Pool::default();
        self.add_values(source, &mut pool);
        pool
    }

    /// The same, kept until the item gets another value.
    pub(super) fn pool(&self, source: ItemId) -> &Pool {
        self.pools[source].get_or_init(|| self.values_of(source))
    }

    /// The first value of the `part` that the `whole` lacks.
    pub(super) fn stray(&self, [part, whole]: [ItemId; 2]) -> Found<Option<Key>> {
        if let Some(frontier) = &self.frontier {
            frontier.awaited.set(0);
            return Err(NOT_YET);
        }
        let (part, whole) = (self.values_of(part), self.pool(whole));
        self.spend(part.len())?;
        Ok(part.keys().iter().find(|key| !whole.has(key)).cloned())
    }
}
