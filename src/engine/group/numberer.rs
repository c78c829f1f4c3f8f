//! Numbering the keys of a pass in order of first appearance. Any thread looks up those that earlier batches
//! have had, so that only the others are left for the commits, which take turns.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use super::small_keys::SmallKeys;
use crate::value::{KeyTable, Keys, NO_GROUP, flagged_rows, items_of};

/// While more than one key in so many is unknown, to look them up ahead is mostly in vain.
const UNKNOWN_SHARE: usize = 4;

#[derive(Default)]
pub(crate) struct Numberer {
    names: RwLock<KeyTable>,
    /// The number of its first name.
    first: u32,
    small_keys: RwLock<SmallKeys>,
    /// Whether few keys of the last commit were unknown before it.
    is_settled: AtomicBool,
}

/// The keys of some rows, of which some may have their numbers.
#[derive(Default)]
pub(crate) struct Pending {
    /// By key, with [`NO_GROUP`] for one that is unknown. It is empty if none has been looked up.
    numbers: Vec<u32>,
    /// Those that are unknown, and if any has been looked up, their places.
    unknown: (Keys, Vec<u32>),
    small_keys: Option<Vec<i64>>,
}

impl Pending {
    /// Each key may come with a small number that no other has.
    pub(crate) fn new(keys: Keys, small_keys: Option<Vec<i64>>) -> Self {
        Self { numbers: Vec::new(), unknown: (keys, Vec::new()), small_keys }
    }

    pub(crate) fn known(numbers: Vec<u32>) -> Self {
        Self { numbers, ..Self::default() }
    }

    pub(crate) fn is_known(&self) -> bool {
        self.unknown.0.len() == 0
    }

    pub(crate) fn numbers(&self) -> &[u32] {
        &self.numbers
    }

    /// With the numbers of those keys that a table has, whose own start at `first`.
    pub(crate) fn found_in(mut self, table: &KeyTable, first: u32) -> Self {
        let found = table.find(&self.unknown.0);
        let are_missed = Vec::from_iter(found.iter().map(|&it| it == NO_GROUP));
        let missed = match are_missed.contains(&true) {
            true => flagged_rows(&Vec::from_iter(0..found.len() as u32), &are_missed),
            false => Vec::new(),
        };
        let places = if self.numbers.is_empty() {
            missed.clone()
        } else {
            items_of(&missed, &self.unknown.1)
        };
        self.give(found, first);
        Self { unknown: (self.unknown.0.only(&missed), places), ..self }
    }

    /// Gives the unknown keys these numbers, counted from `first`.
    fn give(&mut self, mut numbers: Vec<u32>, first: u32) {
        if first > 0 {
            numbers.iter_mut().for_each(|number| *number = number.saturating_add(first));
        }
        match self.numbers.is_empty() {
            true => self.numbers = numbers,
            false => self
                .unknown
                .1
                .iter()
                .zip(numbers)
                .for_each(|(&at, number)| self.numbers[at as usize] = number),
        }
    }
}

impl Numberer {
    /// It knows these `names` already, and numbers them from `first`.
    pub(crate) fn new(names: KeyTable, first: u32) -> Self {
        Self { names: names.into(), first, ..Self::default() }
    }

    pub(crate) fn names(&self) -> RwLockReadGuard<'_, KeyTable> {
        self.names.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// The numbers of the keys that came with these small ones, if all have.
    pub(crate) fn by_small_keys(&self, small_keys: &[i64]) -> Option<Vec<u32>> {
        self.small_keys.read().unwrap_or_else(PoisonError::into_inner).find(small_keys)
    }

    /// With the numbers that are known so far.
    pub(crate) fn look_up(&self, keys: Pending) -> Pending {
        keys.found_in(&self.names(), self.first)
    }

    /// The same, if that is likely to spare the commit most of its work.
    pub(crate) fn look_ahead(&self, keys: Pending) -> Pending {
        if self.is_settled.load(Relaxed) { self.look_up(keys) } else { keys }
    }

    /// The number of each key, and how many names there then are. One that is new gets the next.
    pub(crate) fn commit(&self, mut keys: Pending) -> (Vec<u32>, usize) {
        let known = self.names().len();
        if !keys.is_known() {
            let numbers =
                self.names.write().unwrap_or_else(PoisonError::into_inner).number(&keys.unknown.0);
            keys.give(numbers, self.first);
        }
        if let Some(small_keys) = &keys.small_keys {
            self.small_keys
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .learn(small_keys, &keys.numbers);
        }
        let count = self.names().len();
        let is_new = |&number: &u32| u32::from(number >= self.first + known as u32);
        let new: u32 = if count > known { keys.numbers.iter().map(is_new).sum() } else { 0 };
        self.is_settled.store(UNKNOWN_SHARE * (new as usize) < keys.numbers.len(), Relaxed);
        (keys.numbers, count)
    }

    /// Makes room for so many names in all.
    pub(crate) fn reserve(&self, count: usize) {
        self.names.write().unwrap_or_else(PoisonError::into_inner).reserve(count);
    }

    /// It is left with none.
    pub(crate) fn take_names(&self) -> KeyTable {
        std::mem::take(&mut self.names.write().unwrap_or_else(PoisonError::into_inner))
    }
}
