//! The values that an item has had in all rounds of its loops.

use foldhash::HashMap;

use super::input::Value;

#[derive(Clone, Default)]
pub(super) enum Past {
    #[default]
    Nothing,
    Value(Value),
    Rounds(Vec<Past>),
}

impl Past {
    /// That of a round, from 0.
    pub(super) fn round(&self, at: usize) -> Option<&Self> {
        if let Self::Rounds(rounds) = self { rounds.get(at) } else { None }
    }

    /// Puts something at these rounds, and forgets all later ones, which an earlier try has left.
    pub(super) fn put(&mut self, mut rounds: impl Iterator<Item = usize>, new: Self) {
        let Some(at) = rounds.next() else { return *self = new };
        if !matches!(self, Self::Rounds(_)) {
            *self = Self::Rounds(Vec::new());
        }
        if let Self::Rounds(all) = self {
            all.resize(at + 1, Self::Nothing);
            all[at].put(rounds, new);
        }
    }

    pub(super) fn each_value(&self, visit: &mut impl FnMut(&Value)) {
        match self {
            Self::Nothing => {}
            Self::Value(value) => visit(value),
            Self::Rounds(rounds) => rounds.iter().for_each(|round| round.each_value(visit)),
        }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Key {
    Number(i128),
    Bytes(Vec<u8>),
}

/// The numbers or the words that `pick` chooses among.
#[derive(Default)]
pub(super) struct Pool {
    keys: Vec<Key>,
    places: HashMap<Key, usize>,
}

pub(super) fn keys_of(value: &Value) -> impl Iterator<Item = Key> {
    let words = value.words().iter().cloned().map(Key::Bytes);
    value.numbers().iter().copied().map(Key::Number).chain(words)
}

impl Pool {
    pub(super) fn add(&mut self, value: &Value) {
        keys_of(value).for_each(|key| self.insert(key));
    }

    pub(super) fn insert(&mut self, key: Key) {
        self.places.entry(key.clone()).or_insert_with(|| {
            self.keys.push(key);
            self.keys.len() - 1
        });
    }

    /// In the order in which they came.
    pub(super) fn keys(&self) -> &[Key] {
        &self.keys
    }

    pub(super) fn has(&self, key: &Key) -> bool {
        self.places.contains_key(key)
    }

    pub(super) fn len(&self) -> usize {
        self.keys.len()
    }

    /// That of one number or word.
    pub(super) fn place_of(&self, value: &Value) -> Option<usize> {
        self.places.get(&keys_of(value).next()?).copied()
    }

    pub(super) fn pick(&self, at: usize) -> Option<Value> {
        let value = match self.keys.get(at)? {
            Key::Number(number) => Value::Number(*number),
            Key::Bytes(word) => Value::Word(word.clone()),
        };
        Some(Value::Picked(at, value.into()))
    }

    /// Its places, in the order of their values.
    pub(super) fn in_order(&self) -> Vec<usize> {
        let mut places = Vec::from_iter(0..self.len());
        places.sort_by_key(|&at| &self.keys[at]);
        places
    }
}
