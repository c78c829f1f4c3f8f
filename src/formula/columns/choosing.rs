//! Taking each row's lane from one of several vectors, as `if`, `coalesce` and `nth` do.

use std::hint::select_unpredictable;
use std::rc::Rc;

use crate::base::vector::{collected, widest};
use crate::value::{DECLINED, PRESENT, RationalVector, checked_lcm};

/// The number of the branch that a row takes, or the state that stops it.
#[derive(Clone, Copy)]
pub(super) struct Choice(u32);

/// A state is held from here up.
const STOPPED: u32 = u32::MAX << 8;

impl Choice {
    #[inline(always)]
    pub(super) fn of(branch: usize) -> Self {
        Self(branch as u32)
    }

    #[inline(always)]
    pub(super) fn stopped(state: u8) -> Self {
        Self(STOPPED | u32::from(state))
    }

    #[inline(always)]
    pub(super) fn get(self) -> Result<usize, u8> {
        if self.0 < STOPPED { Ok(self.0 as usize) } else { Err(self.0 as u8) }
    }
}

/// One with no vector declines the rows that take it.
pub(super) enum Branch {
    ByRow(Option<Rc<RationalVector>>),
    /// Its one lane, which is present, is that of all rows.
    Same(Option<Rc<RationalVector>>),
}

impl Branch {
    /// Its vector, and the bits of a row's number that say which lane is the row's.
    fn lanes(&self) -> Option<(&RationalVector, usize)> {
        match self {
            Self::ByRow(vector) => Some((vector.as_deref()?, usize::MAX)),
            Self::Same(vector) => Some((vector.as_deref()?, 0)),
        }
    }
}

/// For each row, the first branch that is not known to be missing, or else the last.
pub(super) fn first_present(branches: &[Branch], rows: usize) -> Vec<Choice> {
    let mut taken = vec![Choice::of(branches.len() - 1); rows];
    for (at, branch) in branches.iter().enumerate().rev().skip(1) {
        match branch.lanes().map(|(vector, _)| &vector.states[..]) {
            None | Some([]) => taken.fill(Choice::of(at)),
            Some(states) => {
                widest(
                    #[inline(always)]
                    || {
                        for (taken, state) in taken.iter_mut().zip(states) {
                            let stops = matches!(*state, PRESENT | DECLINED);
                            *taken = select_unpredictable(stops, Choice::of(at), *taken);
                        }
                    },
                );
            }
        }
    }
    taken
}

/// For each row, the lane of the branch that it takes. A value of another kind than the first is declined.
pub(super) fn chosen(branches: &[Branch], choices: &[Choice]) -> Option<RationalVector> {
    let kind = branches.iter().find_map(Branch::lanes)?.0.kind;
    in_common(branches, choices).or_else(|| {
        let vector = RationalVector::of_amounts(kind, choices.len(), |row| {
            let (vector, mask) = branches[choices[row].get()?].lanes().ok_or(DECLINED)?;
            let amount = vector.amount(row & mask)?;
            if vector.kind == kind { Ok(amount.into_owned()) } else { Err(DECLINED) }
        });
        vector.map(RationalVector::shared)
    })
}

/// The same with no branch in its loops, if all vectors are of one kind and can share a denominator.
fn in_common(branches: &[Branch], choices: &[Choice]) -> Option<RationalVector> {
    let all: Vec<_> = branches.iter().map(Branch::lanes).collect::<Option<_>>()?;
    let kind = all[0].0.kind;
    let widen = |common, (vector, _): &(&RationalVector, usize)| {
        checked_lcm(common, vector.common_denominator().filter(|_| vector.kind == kind)?)
    };
    let common = all.iter().try_fold(1, widen)?;
    let scaled: Vec<_> = all.iter().map(|it| it.0.over(common)).collect::<Option<_>>()?;
    let bound = scaled.iter().map(|it| it.1).max()?;
    // The branches of a single lane are looked up, and a row that is stopped takes one more.
    let (at, stopped) = (
        |choice: &Choice| (choice.0 as usize).min(all.len()),
        |choice: &Choice| choice.0 >= STOPPED,
    );
    let firsts =
        Vec::from_iter(scaled.iter().map(|own| own.0.first().copied().unwrap_or(0)).chain([0]));
    let mut vector = RationalVector::plain(
        kind,
        collected(choices.iter().map(|choice| firsts[at(choice)])),
        common,
        bound,
    );
    let by_row = || (0..).zip(&all).filter(|(_, own)| own.1 != 0).map(|(number, _)| number);
    by_row()
        .for_each(|number| take_where(&mut vector.numerators, &scaled[number].0, choices, number));
    if choices.iter().fold(false, |any, choice| any | stopped(choice))
        || all.iter().any(|it| !it.0.states.is_empty())
    {
        let mut states =
            collected(choices.iter().map(|choice| u8::from(stopped(choice)) * choice.0 as u8));
        by_row().for_each(|number| take_where(&mut states, &all[number].0.states, choices, number));
        if states.iter().fold(PRESENT, |worst, &state| worst.max(state)) != PRESENT {
            vector.states = states;
        }
    }
    Some(vector)
}

/// Copies the `lanes` of the rows that take the branch of this number.
fn take_where<T: Copy>(taken: &mut [T], lanes: &[T], choices: &[Choice], number: usize) {
    widest(
        #[inline(always)]
        move || {
            for ((taken, &lane), choice) in taken.iter_mut().zip(lanes).zip(choices) {
                *taken = select_unpredictable(choice.0 == number as u32, lane, *taken);
            }
        },
    );
}
