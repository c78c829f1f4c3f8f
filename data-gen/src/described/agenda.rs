//! The conditions that are met cell by cell, while an input is made. Each is taken apart into cases, and
//! a case waits at the first cell that it reads and that has no value yet.

use foldhash::HashMap;

use super::expr::{Expr, MOST_VARIABLES, Operator, Over};
use super::fault::Span;
use super::forecast::outermost;
use super::interval::Interval;
use super::scope::{NOT_YET, Scope};
use crate::dice::Dice;

/// A range within another is gone through step by step, if the two have more cases than this.
const MOST_CASES: usize = 1 << 20;

type Variables = [i32; MOST_VARIABLES];

/// A condition, with values for the variables around it.
#[derive(Clone, Copy)]
pub(super) struct Case<'d> {
    pub(super) condition: &'d Expr,
    pub(super) is_wanted: bool,
    /// That of its `require`.
    pub(super) span: &'d Span,
    variables: Variables,
    /// The level of a variable that is still to go through so many further values.
    rest: (u8, u32),
    /// How many loops are around its `require`.
    depth: u8,
    /// Whether the cases that its `count` needs have been chosen.
    is_shared_out: bool,
}

#[derive(Default)]
pub(super) struct Waiting<'d> {
    /// The cases that go on waiting, each with its cell.
    cases: Vec<(u64, Case<'d>)>,
    /// The steps of the ranges that have become known.
    steps: usize,
    has_skipped_pairs: bool,
}

#[derive(Default)]
pub(super) struct Agenda<'d> {
    /// By cell.
    waiting: HashMap<u64, Vec<Case<'d>>>,
    /// Since the rounds at hand began: the cells at which cases were put, and those that got their values.
    filed: Vec<u64>,
    settled: Vec<u64>,
    /// Cases whose cells are not yet known, as their block has only just begun.
    pub(super) fresh: Vec<Case<'d>>,
    /// The steps that the conditions so far will take, and whether they have been too many.
    pub(super) steps: usize,
    pub(super) is_overfull: bool,
    /// Whether a rule over very many pairs is left to chance, which is several times as quick, and whether one was.
    pub(super) skips_pairs: bool,
    pub(super) has_skipped_pairs: bool,
}

/// A point to go back to.
pub(super) struct Bookmark<'d>([usize; 3], Vec<Case<'d>>);

impl<'d> Agenda<'d> {
    pub(super) fn open(&mut self, condition: &'d Expr, span: &'d Span, depth: usize) {
        let is_plain = |part: &&Expr| !matches!(part, Expr::Sum(_) | Expr::Distinct(..));
        let own = condition
            .conjuncts()
            .into_iter()
            .filter(|it| it.is_by_cells() && it.parts().iter().all(is_plain));
        let case = |condition| Case {
            condition,
            span,
            is_wanted: true,
            variables: [0; _],
            rest: (0, 0),
            depth: depth as u8,
            is_shared_out: false,
        };
        self.fresh.extend(own.map(case));
    }

    pub(super) fn at(&self, cell: u64) -> &[Case<'d>] {
        self.waiting.get(&cell).map_or(&[], |cases| cases)
    }

    pub(super) fn file(&mut self, waiting: Waiting<'d>) {
        self.steps += waiting.steps;
        self.has_skipped_pairs |= waiting.has_skipped_pairs;
        for (cell, case) in waiting.cases {
            self.waiting.entry(cell).or_default().push(case);
            self.filed.push(cell);
        }
    }

    pub(super) fn settle(&mut self, cell: u64) {
        self.settled.push(cell);
    }

    pub(super) fn bookmark(&self) -> Bookmark<'d> {
        Bookmark([self.filed.len(), self.settled.len(), self.steps], self.fresh.clone())
    }

    pub(super) fn go_back(&mut self, Bookmark([filed, settled, steps], fresh): &Bookmark<'d>) {
        self.steps = *steps;
        for cell in self.filed.drain(self.filed.len().min(*filed)..) {
            self.waiting.get_mut(&cell).map(Vec::pop);
        }
        self.settled.truncate(*settled);
        self.fresh.clone_from(fresh);
    }

    /// Frees what has been settled since then. If a loop around it is tried again, those cases are left to
    /// chance and to the `require` itself.
    pub(super) fn keep(&mut self, Bookmark([_, settled, _], _): &Bookmark<'d>) {
        for cell in self.settled.drain(self.settled.len().min(*settled)..) {
            self.waiting.remove(&cell);
        }
    }
}

/// Why the cells so far will not do.
pub(super) enum Objection<'d> {
    Broken(Case<'d>),
    TooManyCases,
}

pub(super) struct Judge<'a, 'd> {
    pub(super) scope: &'a Scope<'d>,
    pub(super) dice: &'a mut Dice,
    /// Whether the cases that a `count` needs are the first ones, and not any.
    pub(super) counts_in_order: bool,
    pub(super) steps_left: usize,
    pub(super) skips_pairs: bool,
    pub(super) waiting: Waiting<'d>,
}

impl<'d> Case<'d> {
    /// Makes its variables those of the scope.
    pub(super) fn enter(&self, scope: &Scope<'_>) {
        scope.variables.iter().zip(self.variables).for_each(|(own, value)| own.set(value.into()));
        scope.frontier.iter().for_each(|frontier| frontier.depth.set(self.depth.into()));
    }

    fn with(mut self, over: &'d Over, value: i128) -> Self {
        self.variables[over.level] = value.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        Self { condition: &over.body, rest: (0, 0), ..self }
    }
}

impl<'d> Judge<'_, 'd> {
    /// Goes on with a case as far as the known cells allow.
    pub(super) fn pursue(&mut self, mut case: Case<'d>) -> Result<(), Objection<'d>> {
        loop {
            case.enter(self.scope);
            let is_done = match case.condition {
                Expr::Over(over) if over.is_all && case.is_wanted => self.spread(case, over)?,
                Expr::Binary(Operator::And, pair) if case.is_wanted => {
                    for condition in pair.iter() {
                        self.pursue(Case { condition, rest: (0, 0), ..case })?;
                    }
                    true
                }
                Expr::Binary(Operator::Or, pair)
                    if case.is_wanted && has_all(&pair[0]) != has_all(&pair[1]) =>
                {
                    let rule = usize::from(has_all(&pair[1]));
                    self.unless(case, [&pair[rule], &pair[1 - rule]])?
                }
                _ => match self.scope.value(case.condition) {
                    Ok(holds) if (holds != 0) == case.is_wanted => true,
                    Err(NOT_YET) => {
                        let cell = self.awaited();
                        !self.wait(case, cell)?
                    }
                    _ => return Err(Objection::Broken(case)),
                },
            };
            if !is_done || case.rest.1 == 0 {
                return Ok(());
            }
            case.variables[usize::from(case.rest.0)] =
                case.variables[usize::from(case.rest.0)].saturating_add(1);
            case.rest.1 -= 1;
        }
    }

    /// Pursues a `rule` once its `exception` is known not to hold, and says whether that is known.
    fn unless(
        &mut self,
        case: Case<'d>,
        [rule, exception]: [&'d Expr; 2],
    ) -> Result<bool, Objection<'d>> {
        match self.scope.value(exception) {
            Err(NOT_YET) => {
                self.waiting.cases.extend((self.awaited() != 0).then_some((self.awaited(), case)));
                Ok(false)
            }
            Ok(1) => Ok(true),
            _ => self.pursue(Case { condition: rule, rest: (0, 0), ..case }).map(|()| true),
        }
    }

    fn awaited(&self) -> u64 {
        self.scope.frontier.as_ref().map_or(0, |frontier| frontier.awaited.get())
    }

    /// Says whether the case itself waits. One with a `count` makes way for the cases that meet it.
    fn wait(&mut self, case: Case<'d>, cell: u64) -> Result<bool, Objection<'d>> {
        let is_outermost = case.variables == [0; _] && case.rest.1 == 0;
        let Some((over, cases)) = is_outermost.then(|| self.counted(case)).flatten() else {
            self.waiting.cases.extend((cell != 0).then_some((cell, case)));
            return Ok(true);
        };
        // What the count has to match may come after its range, and still before its cells.

        let is_awaited = |part: &&Expr| {
            let is_whole = matches!(part, Expr::Of(..))
                || matches!(part, Expr::Over(other) if other.level == 0);
            is_whole
                && last_item(part) < last_item(&over.body)
                && self.scope.value(part) == Err(NOT_YET)
        };
        case.enter(self.scope);
        if case.condition.parts().iter().any(is_awaited) && self.awaited() != 0 {
            self.waiting.cases.push((self.awaited(), case));
            return Ok(true);
        }
        // The least and the most that the count may be.
        let allows = |own: Interval| {
            let leaf = |leaf: &Expr| match leaf {
                Expr::Over(other) if std::ptr::eq(&**other, over) => own,
                _ => self
                    .scope
                    .value(leaf)
                    .map_or_else(|_| self.scope.description.reach_of_leaf(leaf), Interval::just),
            };
            case.enter(self.scope);
            case.condition.estimate(&leaf).high > 0
        };
        let all = Interval { low: 0, high: cases.len() as i128 };
        let [Some(least), Some(most)] =
            [false, true].map(|is_highest| outermost(all, is_highest, allows))
        else {
            return Err(Objection::Broken(case));
        };
        let (mut cases, least, most) = (cases, least as usize, most as usize);
        let is_open = cases.len() - most + least < cases.len();
        if !self.counts_in_order {
            self.dice.shuffle(&mut cases);
        }
        // A later name may have to match the count.
        self.waiting
            .cases
            .extend((is_open && cell != 0).then_some((cell, Case { is_shared_out: true, ..case })));
        let (wanted, unwanted) = (cases[..least].iter().copied(), cases[most..].iter());
        wanted
            .chain(unwanted.map(|&case| Case { is_wanted: false, ..case }))
            .try_for_each(|case| self.pursue(case))?;
        Ok(false)
    }

    /// The `count` of a condition that reads a later item than any other does, with all its cases, once its ranges are known.
    fn counted(&self, case: Case<'d>) -> Option<(&'d Over, Vec<Case<'d>>)> {
        let counts = case.condition.parts().into_iter().filter_map(|part| match part {
            Expr::Over(over) if over.level == 0 => Some(&**over),
            _ => None,
        });
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|over| last_item(&over.body));
        let over = counts
            .pop()
            .filter(|over| counts.iter().all(|it| last_item(&it.body) < last_item(&over.body)))?;
        (!over.is_all && case.is_wanted && !case.is_shared_out).then_some(())?;
        let (mut pending, mut cases) = (vec![(case, over)], Vec::new());
        while let Some((outer, over)) = pending.pop() {
            outer.enter(self.scope);
            let (first, count) = self.scope.range(over).ok()?;
            (cases.len() + pending.len())
                .checked_add(count)
                .filter(|&all| all <= 4 * MOST_CASES)?;
            self.scope.spend(count).ok()?;
            let own = (0..count).map(|step| outer.with(over, first + step as i128));
            match &over.body {
                Expr::Over(inner) if !inner.is_all => {
                    pending.extend(own.rev().map(|case| (case, &**inner)))
                }
                _ => cases.extend(own),
            }
        }
        Some((over, cases))
    }

    /// Pursues each case of an `all`, and says whether its range is known.
    fn spread(&mut self, case: Case<'d>, over: &'d Over) -> Result<bool, Objection<'d>> {
        let (first, count) = match self.scope.range(over) {
            Ok(range) => range,
            Err(NOT_YET) => {
                self.waiting.cases.push((self.awaited(), case));
                return Ok(false);
            }
            Err(_) => return Err(Objection::Broken(case)),
        };
        self.waiting.steps = self.waiting.steps.saturating_add(count);
        if self.waiting.steps > self.steps_left
            || over.level == 0 && self.size(case, over) > self.steps_left
        {
            return Err(Objection::TooManyCases);
        }
        if over.level > 0 && count > 0 && count.saturating_mul(count) > MOST_CASES / 4 {
            if self.skips_pairs && case.depth == 0 {
                self.waiting.has_skipped_pairs = true;
                return Ok(true);
            }
            let rest = (over.level as u8, count.min(u32::MAX as usize) as u32 - 1);
            return self.pursue(Case { rest, ..case.with(over, first) }).map(|()| true);
        }
        (0..count)
            .try_for_each(|step| self.pursue(case.with(over, first + step as i128)))
            .map(|()| true)
    }

    /// About how many steps a range takes, going by its middle.
    fn size(&self, case: Case<'d>, over: &'d Over) -> usize {
        case.enter(self.scope);
        let (first, count) = self.scope.range(over).unwrap_or((0, 1));
        let middle = case.with(over, first.saturating_add(count as i128 / 2));
        let inner = over.body.parts().into_iter().filter_map(|part| match part {
            Expr::Over(inner) if inner.level == over.level + 1 => Some(self.size(middle, inner)),
            _ => None,
        });
        count.saturating_mul(inner.fold(0, usize::saturating_add).max(1))
    }
}

fn has_all(condition: &Expr) -> bool {
    match condition {
        Expr::Over(over) => over.is_all,
        Expr::Binary(Operator::And | Operator::Or, pair) => pair.iter().any(has_all),
        _ => false,
    }
}

fn last_item(formula: &Expr) -> usize {
    formula.items().into_iter().max().unwrap_or(0)
}
