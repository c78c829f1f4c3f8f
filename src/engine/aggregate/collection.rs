//! Which functions of many rows take their values through an accumulator, and which can share one.

use foldhash::HashMap;

use crate::formula::{Gathering, How, Level, Reducer, Reduction};
use crate::value::{Combine, Kind};

/// What becomes of small numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Method {
    Counted,
    /// They are combined so, as they come.
    Running(Combine),
    Listed,
}

impl Method {
    /// Its sums have their squares beside them.
    const SQUARES: Self = Self::Running(Combine::Deviation(0));

    fn of(reduction: &Reduction) -> Self {
        let Reducer::Summary(summary) = reduction.function else { return Self::Counted };
        let takes_all = summary.counts == 0 && summary.stretch_of(3, [0; 2]) == Some(0..3);
        match summary.combine {
            _ if !reduction.picks.is_empty() => Self::Listed,
            Combine::Sum | Combine::Mean if takes_all => Self::Running(Combine::Sum),
            Combine::Deviation(_) if takes_all => Self::SQUARES,
            Combine::Lowest | Combine::Highest => Self::Running(summary.combine),
            _ => Self::Listed,
        }
    }
}

/// The values that one accumulator takes in.
pub(crate) struct Collection<'r> {
    /// Those of its first slot.
    pub(crate) gathering: &'r Gathering,
    pub(super) reduction: &'r Reduction,
    pub(super) method: Method,
    /// The slots whose functions are worked out from it.
    pub(crate) slots: Vec<usize>,
}

impl<'r> Collection<'r> {
    /// That of one slot, if an accumulator takes its values.
    pub(crate) fn of(slot: usize, gathering: &'r Gathering) -> Option<Self> {
        let reduction = accumulated(gathering)?;
        Some(Self { gathering, reduction, method: Method::of(reduction), slots: vec![slot] })
    }

    /// As few as these slots need: a mean shares that of a deviation, and a median that of the best three.
    pub(crate) fn shared(slots: impl Iterator<Item = (usize, &'r Gathering)>) -> Vec<Self> {
        let (mut all, mut places) = (Vec::<Self>::new(), HashMap::default());
        for own in slots.filter_map(|(slot, gathering)| Self::of(slot, gathering)) {
            let place = own.key().map(|key| *places.entry(key).or_insert(all.len()));
            match place.and_then(|at| all.get_mut(at)) {
                Some(earlier) => {
                    earlier.slots.extend(own.slots);
                    if own.method == Method::SQUARES {
                        earlier.method = own.method;
                    }
                }
                None => all.push(own),
            }
        }
        all
    }

    /// All that bears on what its accumulator holds, but for the squares. A count has none.
    fn key(&self) -> Option<String> {
        let (Reducer::Summary(summary), Gathering { over, filters, per, .. }) =
            (self.reduction.function, self.gathering)
        else {
            return None;
        };
        let method = if self.method == Method::SQUARES {
            Method::Running(Combine::Sum)
        } else {
            self.method
        };
        let accepted = [Kind::Date, Kind::Duration].map(|kind| summary.accepts(kind));
        let filters = Vec::from_iter(filters.iter().map(|(filter, wanted)| (&filter.expr, wanted)));
        let per = per.as_ref().map(|per| Vec::from_iter(per.iter().map(|column| &column.expr)));
        Some(format!("{:?}", (method, accepted, over, filters, per, &self.reduction.value.expr)))
    }

    /// Whether it is a sum or the like with no condition, whose fault is told as soon as it is met.
    pub(crate) fn is_a_bare_summary(&self) -> bool {
        self.gathering.filters.is_empty() && self.method != Method::Counted
    }
}

/// The gathering's function, if an accumulator takes its values.
pub(crate) fn accumulated(gathering: &Gathering) -> Option<&Reduction> {
    let How::Reduce(reduction) = &gathering.how else { return None };
    matches!(reduction.function, Reducer::Summary(_) | Reducer::CountIf | Reducer::CountPresent)
        .then_some(reduction)
}

/// The same, if it needs nothing but the own cells of each competitor's rows, and so can take them as the
/// competitors are found.
pub(crate) fn rides_along(gathering: &Gathering) -> Option<&Reduction> {
    let mut formulas = gathering.filters.iter().map(|filter| &filter.0).chain(gathering.values());
    let is_alone =
        gathering.over == Level::Row && gathering.per.is_none() && !formulas.any(|it| it.gathers);
    accumulated(gathering).filter(|reduction| is_alone && reduction.once_per.is_none())
}
