//! The rules, as an input is gone through from its start. Reading, generating and shrinking all pass
//! each value through here, so they cannot disagree about what is legal.

use std::cell::{Cell, OnceCell};
use std::cmp::Ordering;
use std::hash::Hash;

use foldhash::{HashSet, HashSetExt};

use super::expr::{Aspect, Expr, ItemId, MOST_VARIABLES, Operand, Operator};
use super::fault::quoted;
use super::input::{Value, shown_number};
use super::model::{Description, Item, Kind, Letters, MOST_VALUES, Numbers, Order, Series};
use super::past::{Key, Past, Pool, keys_of};
use super::paths::Paths;
use super::primes::is_prime;

/// Why a value is not legal, and its place in its list.
pub(super) struct Breach {
    pub(super) at: usize,
    pub(super) cause: String,
}

impl<T: Into<String>> From<T> for Breach {
    fn from(cause: T) -> Self {
        Self { at: 0, cause: cause.into() }
    }
}

/// What a series has had in the earlier rounds of its loop.
#[derive(Default)]
pub(super) struct Tracker {
    pub(super) seen: HashSet<Key>,
    pub(super) last: Option<Key>,
}

pub(super) struct OpenLoop {
    pub(super) id: usize,
    pub(super) done: usize,
    pub(super) rounds: usize,
    /// How much of `staged` is from outside it.
    staged: usize,
}

/// A point to go back to.
pub(super) struct Checkpoint {
    sums: Vec<i128>,
    staged: usize,
    loops: usize,
    volume: usize,
    largest_count: usize,
}

/// The value that is being made, of which the first cells are known. A cell is a number, a character, or
/// a word of a list.
#[derive(Default)]
pub(super) struct Frontier {
    pub(super) item: ItemId,
    pub(super) draft: Value,
    pub(super) known: usize,
    /// How many loops are around the `require` at hand.
    pub(super) depth: Cell<usize>,
    /// The cell that a formula last [waited](NOT_YET) for, and whether it has read the last known one.
    pub(super) awaited: Cell<u64>,
    pub(super) has_read_the_last: Cell<bool>,
}

pub(super) const NOT_YET: &str = "it has no value yet";
pub(super) const MOST_STEPS: usize = 100_000_000;
pub(super) const TOO_LONG: &str =
    "all, count, subset and reaches may take at most 100,000,000 steps for an input";

pub(super) struct Scope<'d> {
    pub(super) description: &'d Description,
    /// By item, for those that a formula reads.
    pub(super) values: Vec<Value>,
    /// By item, for those whose earlier rounds are read, and for those that are picked from.
    pub(super) pasts: Vec<Past>,
    pub(super) pools: Vec<OnceCell<Pool>>,
    /// By loop: how many rounds it had when it last ended.
    pub(super) counted_rounds: Vec<usize>,
    /// By the loop of a graph's edges.
    pub(super) paths: Vec<Option<Paths>>,
    pub(super) variables: [Cell<i128>; MOST_VARIABLES],
    /// Those that ranges and paths have taken.
    pub(super) steps: Cell<usize>,
    /// While a value is [settled](super::settle), and so is not yet all known.
    pub(super) frontier: Option<Frontier>,
    pub(super) sums: Vec<i128>,
    pub(super) trackers: Vec<Tracker>,
    /// What the trackers will be told when the round ends, each with whether it is to be distinct.
    staged: Vec<(usize, Key, bool)>,
    pub(super) loops: Vec<OpenLoop>,
    /// In the list at hand, from 0.
    pub(super) position: usize,
    /// The values so far.
    pub(super) volume: usize,
    pub(super) largest_count: usize,
}

pub(super) const TOO_LARGE: &str = "an input may have at most 30,000,000 values";

impl<'d> Scope<'d> {
    pub(super) fn new(description: &'d Description) -> Self {
        Self {
            description,
            values: vec![Value::Given; description.items.len()],
            pasts: vec![Past::Nothing; description.items.len()],
            pools: description.items.iter().map(|_| OnceCell::new()).collect(),
            paths: description.loops.iter().map(|_| None).collect(),
            counted_rounds: vec![0; description.loops.len()],
            variables: Default::default(),
            steps: Cell::new(0),
            frontier: None,
            sums: vec![0; description.sums.len()],
            trackers: (0..description.trackers).map(|_| Tracker::default()).collect(),
            staged: Vec::new(),
            loops: Vec::new(),
            position: 0,
            volume: 0,
            largest_count: 0,
        }
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        let Self { volume, largest_count, .. } = *self;
        Checkpoint {
            sums: self.sums.clone(),
            staged: self.staged.len(),
            loops: self.loops.len(),
            volume,
            largest_count,
        }
    }

    /// Names need no undoing: each is given a value again before it is read.
    pub(super) fn go_back(&mut self, to: &Checkpoint) {
        self.sums.clone_from(&to.sums);
        self.staged.truncate(to.staged);
        self.loops.truncate(to.loops);
        (self.volume, self.largest_count) = (to.volume, to.largest_count);
    }

    pub(super) fn enter(&mut self, id: usize, rounds: usize) {
        self.description.loops[id]
            .trackers
            .iter()
            .for_each(|&it| self.trackers[it] = Tracker::default());
        for &item in &self.description.loops[id].recalled {
            self.pasts[item].put(self.loops.iter().map(|it| it.done), Past::Nothing);
            self.pools[item] = OnceCell::new();
        }
        self.loops.push(OpenLoop { id, done: 0, rounds, staged: self.staged.len() });
    }

    pub(super) fn end_round(&mut self) -> Result<(), &'static str> {
        let open = self.loops.last_mut().expect("a loop has been entered");
        open.done += 1;
        self.largest_count = self.largest_count.max(open.done);
        for (tracker, key, is_distinct) in self.staged.drain(open.staged..) {
            if is_distinct {
                self.trackers[tracker].seen.insert(key.clone());
            }
            self.trackers[tracker].last = Some(key);
        }
        self.grow(1)
    }

    pub(super) fn leave(&mut self) {
        let open = self.loops.pop().expect("a loop has been entered");
        self.counted_rounds[open.id] = open.done;
        self.description.loops[open.id]
            .recalled
            .iter()
            .for_each(|&item| self.pools[item] = OnceCell::new());
    }

    fn grow(&mut self, values: usize) -> Result<(), &'static str> {
        self.volume += values;
        (self.volume <= MOST_VALUES).then_some(()).ok_or(TOO_LARGE)
    }

    pub(super) fn value(&self, formula: &Expr) -> Result<i128, &'static str> {
        Ok(match formula {
            Expr::Constant(number) => *number,
            Expr::Of(id, aspect) => {
                aspect_of(self.whole(*id, *aspect == Aspect::Length)?, *aspect)?
            }
            Expr::Element(id, at) => {
                self.number_at(*id, &[], std::slice::from_ref(at), Aspect::Value)?
            }
            Expr::At(place, aspect) => {
                self.number_at(place.item, &place.rounds, &place.parts, *aspect)?
            }
            Expr::Variable(level) => self.variables[*level].get(),
            Expr::Over(over) => self.over(over)?,
            Expr::Reaches(id, ends) => self.reaches(*id, ends)?.into(),
            Expr::Subset(pair) => self.stray(*pair)?.is_none().into(),
            Expr::Rounds(item, depth) => self.rounds(*item, *depth)? as i128,
            Expr::InOrder(pair) => (self.bytes(&pair[0])? <= self.bytes(&pair[1])?).into(),
            Expr::Position => self.position as i128 + 1,
            Expr::Round => {
                let depth = self.frontier.as_ref().map_or(self.loops.len(), |it| it.depth.get());
                self.loops[..depth].last().map_or(1, |it| it.done as i128 + 1)
            }
            Expr::Sum(at) => self.sums[*at],
            Expr::Distinct(tracker, operands) => {
                (!self.trackers[*tracker].seen.contains(&self.key(operands)?)).into()
            }
            Expr::Same(pair) => (self.bytes(&pair[0])? == self.bytes(&pair[1])?).into(),
            Expr::Binary(operator, pair) => match (operator, self.value(&pair[0])?) {
                (Operator::And, settled @ 0) | (Operator::Or, settled @ 1) => settled,
                (_, first) => operator.apply(first, self.value(&pair[1])?)?,
            },
        })
    }

    fn key(&self, operands: &[Operand]) -> Result<Key, &'static str> {
        // A pair of coordinates needs no allocation.
        if let [Operand::Number(first), Operand::Number(second)] = operands
            && let (Ok(first), Ok(second)) =
                (i64::try_from(self.value(first)?), i64::try_from(self.value(second)?))
        {
            return Ok(Key::Number(i128::from(first) << 64 | i128::from(second as u64)));
        }
        let mut bytes = Vec::new();
        for operand in operands {
            match operand {
                Operand::Number(formula) => bytes.extend(self.value(formula)?.to_le_bytes()),
                word => bytes.extend(self.bytes(word)?.iter().chain(b"\n")),
            }
        }
        Ok(Key::Bytes(bytes))
    }

    pub(super) fn count(&mut self, formula: &Expr) -> Result<usize, String> {
        match self.value(formula)? {
            count @ ..0 => Err(format!("its count is {count}")),
            count if count > 4 * MOST_VALUES as i128 => Err(TOO_LARGE.into()),
            count => {
                self.largest_count = self.largest_count.max(count as usize);
                Ok(count as usize)
            }
        }
    }

    /// Those of the value at the present position. They may leave no room.
    pub(super) fn bounds(&self, numbers: &Numbers) -> Result<[i128; 2], &'static str> {
        let unit = if numbers.places == 0 { 1 } else { 10i128.pow(numbers.places) };
        let [low, high] = &numbers.bounds;
        Ok([
            self.value(low)?.max(i128::from(i64::MIN) * unit),
            self.value(high)?.min(i128::from(u64::MAX) * unit),
        ])
    }

    pub(super) fn require(&mut self, condition: &Expr) -> Result<(), String> {
        if let Expr::Binary(Operator::And, pair) = condition
            && !self.description.subsets.is_empty()
        {
            return pair.iter().try_for_each(|part| self.require(part));
        } else if let Expr::Subset(pair) = *condition {
            return self.stray(pair)?.map_or(Ok(()), |key| Err(self.not_among(&key, pair[1])));
        }
        if self.value(condition)? == 0 {
            return Err("it does not hold".into());
        }
        self.stage_tuples(condition);
        Ok(())
    }

    fn stage_tuples(&mut self, condition: &Expr) {
        match condition {
            Expr::Distinct(tracker, operands) => {
                self.staged.extend(self.key(operands).map(|key| (*tracker, key, true)))
            }
            Expr::Binary(_, pair) => pair.iter().for_each(|it| self.stage_tuples(it)),
            _ => {}
        }
    }

    fn not_among(&self, key: &Key, source: ItemId) -> String {
        let source = &self.description.items[source];
        let found = match (key, &source.kind) {
            (Key::Number(number), Kind::Number(rules)) => shown_number(*number, rules.places),
            (Key::Number(number), _) => number.to_string(),
            (Key::Bytes(word), _) => quoted(word),
        };
        format!("{found} is not among the values of {}", source.name.as_deref().unwrap_or_default())
    }

    /// Checks a value that has as many numbers or words as its item calls for, and gives it its name.
    pub(super) fn admit(&mut self, id: ItemId, value: &Value) -> Result<(), Breach> {
        let item = &self.description.items[id];
        let (numbers, words) = (value.numbers(), value.words());
        if let Some(source) = item.source
            && let Some(key) = keys_of(value).find(|key| !self.pool(source).has(key))
        {
            return Err(self.not_among(&key, source).into());
        }
        match &item.kind {
            Kind::Literal(_) | Kind::Group(..) => {}
            Kind::Number(rules) => {
                self.check_bounds(item, rules, numbers)?;
                if let Some(at) = numbers.iter().position(|&it| rules.is_prime && !is_prime(it)) {
                    return Err(Breach { at, cause: format!("{} is not a prime", numbers[at]) });
                }
                self.check_series(
                    item,
                    numbers,
                    |it| Key::Number(*it),
                    |it| shown_number(*it, rules.places),
                )?;
            }
            Kind::Word { pattern, .. } => {
                if let Some(at) = words.iter().position(|it| {
                    it.is_empty() && !item.may_be_empty()
                        || it.starts_with(b" ")
                        || it.ends_with(b" ")
                        || !pattern.matches(it)
                }) {
                    return Err(Breach {
                        at,
                        cause: format!("{} does not match", quoted(&words[at])),
                    });
                }
                self.check_series(item, words, |it| Key::Bytes(it.clone()), |it| quoted(it))?;
            }
            Kind::Letters(letters) => {
                check_letters(letters, self.count(&letters.width)?, words)?;
                self.check_series(item, words, |it| Key::Bytes(it.clone()), |it| quoted(it))?;
            }
        }
        self.grow(numbers.len() + words.iter().map(|it| 1 + it.len() / 4).sum::<usize>())?;
        if item.uses.mentions > 0 {
            self.values[id].clone_from(value);
            self.pools[id] = OnceCell::new();
        }
        if item.uses.is_recalled {
            self.pasts[id].put(self.loops.iter().map(|it| it.done), Past::Value(value.clone()));
        }
        for &at in &item.uses.sums {
            self.sums[at] =
                Operator::Add.apply(self.sums[at], self.value(&self.description.sums[at].term)?)?;
        }
        Ok(())
    }

    fn check_bounds(
        &mut self,
        item: &Item,
        rules: &Numbers,
        numbers: &[i128],
    ) -> Result<(), Breach> {
        let mut bounds = [0; 2];
        for (at, &number) in numbers.iter().enumerate() {
            if at == 0 || rules.vary {
                self.position = at;
                bounds = self.bounds(rules)?;
            }
            if number < bounds[0] || number > bounds[1] {
                let (side, bound) =
                    if number < bounds[0] { ("least", bounds[0]) } else { ("most", bounds[1]) };
                let [number, bound] = [number, bound].map(|it| shown_number(it, rules.places));
                let what = if item.count.is_some() {
                    format!("value {}", at + 1)
                } else {
                    item.name.clone().unwrap_or("the value".into())
                };
                return Err(Breach {
                    at,
                    cause: format!("{what} is {number}, but must be at {side} {bound}"),
                });
            }
        }
        Ok(())
    }

    fn check_series<T: Ord + Hash>(
        &mut self,
        item: &Item,
        values: &[T],
        key: impl Fn(&T) -> Key,
        show: impl Fn(&T) -> String,
    ) -> Result<(), Breach> {
        let Series { is_distinct, order } = item.series;
        let is_out_of_order = |step: Ordering| {
            matches!(
                (order, step),
                (Order::Ascending, Ordering::Less) | (Order::Descending, Ordering::Greater)
            )
        };
        let (repeated, misplaced) = match item.tracker {
            _ if item.series == Series::default() => return Ok(()),
            Some(tracker) => {
                let (key, Tracker { seen, last }) = (key(&values[0]), &self.trackers[tracker]);
                let faults = (
                    seen.contains(&key).then_some(0),
                    last.as_ref().filter(|it| is_out_of_order(key.cmp(it))).map(|_| 0),
                );
                self.staged.push((tracker, key, is_distinct));
                faults
            }
            None => {
                let mut seen = HashSet::with_capacity(if is_distinct { values.len() } else { 0 });
                let repeated =
                    values.iter().take_while(|_| is_distinct).position(|it| !seen.insert(it));
                (
                    repeated,
                    (1..values.len()).find(|&at| is_out_of_order(values[at].cmp(&values[at - 1]))),
                )
            }
        };
        let Some(at) = repeated.into_iter().chain(misplaced).min() else { return Ok(()) };
        let flaw = if repeated == Some(at) {
            "has come before, but each must be distinct"
        } else {
            "is out of order"
        };
        let place =
            if item.count.is_some() { format!(" (value {})", at + 1) } else { String::new() };
        Err(Breach { at, cause: format!("{}{place} {flaw}", show(&values[at])) })
    }
}

pub(super) fn aspect_of(value: &Value, aspect: Aspect) -> Result<i128, &'static str> {
    let (numbers, words) = (value.numbers().iter().copied(), value.words());
    match (aspect, value) {
        (_, Value::Picked(_, value)) => aspect_of(value, aspect),
        (Aspect::Length, Value::Word(word)) => Ok(word.len() as i128),
        (Aspect::Length, _) => Ok((numbers.len() + words.len()) as i128),
        (Aspect::Total, _) => numbers
            .chain(words.iter().map(|it| it.len() as i128))
            .try_fold(0, |sum, it| Operator::Add.apply(sum, it)),
        (Aspect::Value | Aspect::Least, _) => {
            numbers.min().ok_or("an empty list has no least value")
        }
        (Aspect::Most, _) => numbers.max().ok_or("an empty list has no largest value"),
    }
}

fn check_letters(
    Letters { alphabet, once, .. }: &Letters,
    width: usize,
    rows: &[Vec<u8>],
) -> Result<(), Breach> {
    let mut lacking = once.clone();
    for (at, row) in rows.iter().enumerate() {
        let breach = |cause: String| Err(Breach { at, cause });
        for (column, letter) in row.iter().enumerate().filter(|it| !alphabet.contains(it.1)) {
            if let Some(found) = lacking.iter().position(|it| it == letter) {
                lacking.remove(found);
                continue;
            }
            let flaw = if once.contains(letter) {
                "may come only once".into()
            } else {
                format!("is not one of {}", quoted(&[&alphabet[..], once].concat()))
            };
            return breach(format!("character {}, {}, {flaw}", column + 1, quoted(&[*letter])));
        }
        if row.len() != width {
            return breach(format!("its length is {}, but must be {width}", row.len()));
        }
    }
    lacking.first().map_or(Ok(()), |&it| {
        Err(Breach {
            at: rows.len().saturating_sub(1),
            cause: format!("there is no {}", quoted(&[it])),
        })
    })
}
