//! What became of each input, and whether enough were judged for a pass to mean something.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hasher};

use tiebreak_console::Failure;

use crate::text::{counted, grouped};

/// So many replacements are tried for each input that is wanted.
pub(crate) const MOST_TRIES_FOR_EACH: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    /// The solution was judged as fully as the options ask.
    Judged,
    /// The reference gave no answer, so only a crash or an exceeded limit could be found.
    Uncompared,
    /// The same with an interactor, which cannot run without the answer.
    NotRun,
    /// By the validator.
    Rejected,
}

pub(crate) struct Entry {
    pub(crate) number: usize,
    pub(crate) fate: Fate,
    pub(crate) bytes: usize,
    pub(crate) hash: u64,
}

impl Entry {
    pub(super) fn new(number: usize, input: &[u8], fate: Fate) -> Self {
        Self { number, fate, bytes: input.len(), hash: hash_of(input) }
    }
}

pub(crate) fn hash_of(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

#[derive(Default)]
pub(crate) struct Tally {
    entries: BTreeMap<usize, Entry>,
    /// What the validator said of the first input that it rejected, with that input's number.
    objection: Option<(usize, String)>,
}

impl Tally {
    pub(super) fn add(&mut self, entry: Entry) {
        self.entries.insert(entry.number, entry);
    }

    pub(super) fn add_objection(&mut self, number: usize, objection: String) {
        if self.objection.as_ref().is_none_or(|first| number < first.0) {
            self.objection = Some((number, objection));
        }
    }

    /// Forgets the inputs that other jobs tried beyond a failure.
    pub(super) fn end_at(&mut self, number: usize) {
        self.entries.retain(|&other, _| other <= number);
    }

    /// Every input, repeats included.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    /// Each input the first time that it came.
    pub(crate) fn distinct(&self) -> impl Iterator<Item = &Entry> {
        let mut seen = HashSet::new();
        self.all().filter(move |entry| seen.insert(entry.hash))
    }

    /// How many different inputs had this fate.
    pub(crate) fn count(&self, fate: Fate) -> usize {
        self.distinct().filter(|entry| entry.fate == fate).count()
    }

    /// How many different inputs were legal.
    pub(crate) fn legal(&self) -> usize {
        self.distinct().filter(|entry| entry.fate != Fate::Rejected).count()
    }

    /// Whether the validator has left so few inputs that it is more likely at fault than they are all.
    pub(crate) fn has_next_to_nothing(&self) -> bool {
        is_next_to_nothing(self.legal(), self.count(Fate::Rejected))
    }

    /// A clause on the inputs that the validator rejected, if there are any.
    pub(crate) fn rejections(&self) -> Option<String> {
        let (_, objection) = self.objection.as_ref()?;
        let rejected = grouped(self.count(Fate::Rejected) as u64);
        let all = counted(self.distinct().count(), "input");
        Some(format!("the validator rejected {rejected} of {all}. {objection}"))
    }

    /// The same if they are most of the inputs.
    pub(crate) fn many_rejections(&self) -> Option<String> {
        self.rejections().filter(|_| self.count(Fate::Rejected) > self.legal())
    }
}

/// Fails if none or under half of the inputs that were wanted were judged. Each cause says what to mend.
pub(crate) fn require_half(
    judged: usize,
    wanted: usize,
    causes: impl IntoIterator<Item = String>,
) -> Result<(), Failure> {
    if judged > 0 && 2 * judged >= wanted {
        return Ok(());
    }
    let causes = String::from_iter(causes.into_iter().map(|cause| format!("\n- {cause}")));
    Err(Failure::trouble(format_args!(
        "there is no verdict: only {} could be judged, and a pass needs {}.{causes}",
        counted(judged, "input"),
        grouped(wanted.div_ceil(2).max(1) as u64)
    )))
}

/// One legal input among several, or under five that are under a tenth.
pub(crate) fn is_next_to_nothing(legal: usize, rejected: usize) -> bool {
    legal == 1 && rejected > 1 || legal < 5 && rejected > 9 * legal
}

/// How many inputs a description may have for all to be put before the validator. Of more, the
/// replacements reach under half.
pub(crate) fn most_to_list(wanted: usize) -> usize {
    2 * (MOST_TRIES_FOR_EACH + 1) * wanted
}

/// Whether to make more inputs in place of rejected ones. `first` were planned and `more` have been
/// added, and `legal` of all those were accepted. It stops once half of `wanted` is out of reach.
pub(crate) fn is_worth_replacing(legal: usize, wanted: usize, first: usize, more: usize) -> bool {
    let (tried, most) = (first + more, first + MOST_TRIES_FOR_EACH * wanted);
    legal < wanted && tried < most && (more < wanted || 2 * legal * most >= wanted * tried)
}
