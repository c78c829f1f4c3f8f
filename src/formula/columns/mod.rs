//! Evaluating formulas for all rows of a batch at once, node by node.
//!
//! Every branch is worked out for every row. That raises no error, as whatever might be one only
//! declines the row, and only if the row's own branch is the one at fault.

mod approximate;
mod choosing;
mod looked_up;
mod texts;

use std::borrow::Cow;
use std::hint::select_unpredictable;
use std::rc::Rc;

use foldhash::HashMap;

use choosing::{Branch, Choice, chosen, first_present};

use super::expr::{Aggregate, Connective, Expr, Frame, Operand};
use super::signature::{Arguments, ByColumn, Calculation, Takes};
use super::typing::Type;
use crate::Kernel;
use crate::base::vector::{collected, widest};
use crate::table::{FormatExample, Picks, read_column, read_floats};
use crate::value::{
    Absence, Counts, DECLINED, Denominators, Kind, Number, Operator, PRESENT, RationalVector,
    Scalar, TextVector, Value, has_declined,
};

/// `None` declines every row.
type Found = Option<Rc<RationalVector>>;

/// By row. NaN is an empty cell.
pub(crate) type Floats<'a> = Rc<Cow<'a, [f64]>>;

/// By row: what it prints, unless it is declined.
type Printed<'a> = Vec<Option<Value<'a>>>;

pub(crate) struct ColumnEvaluator<'a> {
    frame: Frame<'a>,
    pub(super) kernel: Kernel,
    columns: Vec<Option<Found>>,
    floats: HashMap<usize, Option<Floats<'a>>>,
    derived: Vec<Option<Found>>,
    /// What the derived columns print that are no scalars.
    printed: Vec<Option<Rc<Printed<'a>>>>,
    /// The columns of the other side, and the slots, that have been asked for.
    opponents: Vec<(usize, Found)>,
    held: Vec<(usize, Found)>,
    /// What the functions that make texts have made.
    made: Vec<(&'a Expr, Option<TextVector<'a>>)>,
    /// Whether the node at hand is needed by only some rows.
    in_branch: bool,
    /// By skip slot: the operand, if a function skipped its missing values.
    pub(crate) skipped: Vec<Found>,
    /// How the cells of the columns read so far were spelled.
    pub(crate) examples: Vec<FormatExample>,
}

impl<'a> ColumnEvaluator<'a> {
    pub(crate) fn new(frame: Frame<'a>, kernel: Kernel) -> Self {
        Self {
            frame,
            kernel,
            columns: vec![None; frame.program.read_columns.len()],
            derived: vec![None; frame.program.derived.len()],
            printed: vec![None; frame.program.derived.len()],
            floats: HashMap::default(),
            opponents: Vec::new(),
            held: Vec::new(),
            made: Vec::new(),
            in_branch: false,
            skipped: vec![None; frame.program.skip_needs.len()],
            examples: Vec::new(),
        }
    }

    fn rows(&self) -> usize {
        self.frame.batch.len()
    }

    pub(crate) fn column(&mut self, column: usize) -> Found {
        let Frame { batch, reader, .. } = self.frame;
        let read =
            || read_column(batch, column, reader, self.kernel, &mut self.examples).map(Rc::new);
        self.columns[column].get_or_insert_with(read).clone()
    }

    /// The column, if it has long floats. That spares [`Self::column`] the work of finding their digits.
    pub(crate) fn floats(&mut self, column: usize) -> Option<Floats<'a>> {
        let Frame { batch, reader, .. } = self.frame;
        (reader.has_only_floats(column) && !self.kernel.is_careful()).then_some(())?;
        let read = || read_floats(batch, column, reader, &mut self.examples).map(Rc::new);
        self.floats.entry(column).or_insert_with(read).clone()
    }

    /// The same for an expression that is just a column.
    pub(crate) fn floats_of(&mut self, expr: &Expr) -> Option<Floats<'a>> {
        if let Expr::Column(column) = *expr { self.floats(column) } else { None }
    }

    /// The column, if it has been read.
    pub(crate) fn known_column(&self, column: usize) -> Option<&RationalVector> {
        self.columns[column].as_ref()?.as_deref()
    }

    /// The derived column, read as a scalar.
    pub(crate) fn derived(&mut self, at: usize) -> Found {
        if self.derived[at].is_none() {
            // Every row that stays works out every derived column, whoever asked first.
            let in_branch = std::mem::take(&mut self.in_branch);
            self.derived[at] = Some(self.vector(&self.frame.program.derived[at].expr));
            self.in_branch = in_branch;
        }
        self.derived[at].clone().flatten()
    }

    /// The expression's values, read as scalars.
    pub(crate) fn vector(&mut self, expr: &'a Expr) -> Found {
        if self.kernel.is_careful() {
            return None;
        }
        let vector = match expr {
            Expr::Column(column) => return self.column(*column),
            Expr::Derived(at) => return self.derived(*at),
            Expr::Settle(cell) => return self.vector(cell),
            Expr::Arithmetic(first, steps) => return self.arithmetic(first, steps),
            Expr::If(cases, otherwise) => self.choose(cases, otherwise),
            Expr::Coalesce(values) => self.coalesce(values),
            Expr::Logic(connective, terms) => self.logic(*connective, terms),
            Expr::Aggregate(aggregate) => self.aggregate(aggregate),
            Expr::SameText(sides) => self.same_text(sides),
            Expr::Same(sides) => self.same(sides),
            Expr::Nth(values) => self.nth(values),
            Expr::NumberIn(parts) => self.number_in(parts),
            Expr::OutOf(cells) => self.out_of(cells),
            Expr::Joined(column, keys) => self.joined(*column, keys),
            Expr::Opponent(value) => match **value {
                Expr::Column(at) => {
                    return self.once(|it| &mut it.opponents, at, |it| it.opponent(value));
                }
                _ => self.opponent(value),
            },
            Expr::Held(slot) => return self.once(|it| &mut it.held, *slot, |it| it.held(*slot)),
            Expr::Calculate(calculation, arguments) => self.calculate(calculation, arguments),
            other => self.simple(other),
        };
        vector.map(Rc::new)
    }

    /// What `work` gave when `number` was first looked for among the `known`.
    fn once(
        &mut self,
        known: fn(&mut Self) -> &mut Vec<(usize, Found)>,
        number: usize,
        work: impl FnOnce(&mut Self) -> Option<RationalVector>,
    ) -> Found {
        // Only the latest few are looked through, as there may be thousands.
        if let Some((_, found)) = known(self).iter().rev().take(32).find(|it| it.0 == number) {
            return found.clone();
        }
        let found = work(self).map(Rc::new);
        known(self).push((number, found.clone()));
        found
    }

    fn simple(&mut self, expr: &'a Expr) -> Option<RationalVector> {
        let (frame, rows) = (self.frame, self.rows());
        match expr {
            Expr::Constant(scalar) => RationalVector::repeated(&Ok(scalar.clone()), rows),
            Expr::Text(text) | Expr::Parameter(text) => {
                RationalVector::repeated(&frame.reader.read(None, text).ok()?, rows)
            }
            Expr::Negate(operand) => Some(self.amounts(operand)?.signed(|it| -it, Number::negated)),

            Expr::Compare(comparison, sides) => {
                (self.vector(&sides[0])?).compared(*comparison, &*self.vector(&sides[1])?)
            }
            Expr::Not(operand) => Some(self.truths(operand)?.mapped(|it| 1 - it)),
            Expr::CountPresent(values) => self.count_present(values),
            Expr::IsMissing(value) => {
                let mut states = self.presence(value)?;
                let mut truths = collected(states.iter().map(|&it| i64::from(it != PRESENT)));
                truths.resize(rows, 0);
                states.truncate(if has_declined(&states) { rows } else { 0 });
                states
                    .iter_mut()
                    .for_each(|it| *it = if *it == DECLINED { DECLINED } else { PRESENT });
                Some(RationalVector::truths(truths, states))
            }
            Expr::Nothing => RationalVector::repeated(&Err(Absence::NO_VALUE), rows),
            Expr::RowNumber if frame.gathered.first_added.is_none() => {
                let (ids, number) = (frame.batch.ids(), frame.program.files.row_numbering());
                let numbers = collected(ids.listed().iter().map(move |&id| number(id)));
                RationalVector::new(Kind::Number, numbers, Denominators::Common(1), Vec::new())
            }
            Expr::RowNumber => RationalVector::gathered(Kind::Number, rows, |row| {
                frame.row_number(row).map(|it| (it, 1)).ok_or(Absence::NO_VALUE.0)
            }),
            Expr::Standing(standing) => RationalVector::gathered(Kind::Number, rows, |row| {
                (frame.place(row).map(|place| place.terms(*standing))).ok_or(Absence::NO_VALUE.0)
            }),
            _ => None,
        }
    }

    /// Ones and zeros.
    pub(crate) fn truths(&mut self, expr: &'a Expr) -> Found {
        self.vector(expr).filter(|vector| vector.kind == Kind::Truth)
    }

    fn amounts(&mut self, expr: &'a Expr) -> Found {
        self.vector(expr).filter(|vector| vector.kind.is_amount())
    }

    fn branch<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let in_branch = std::mem::replace(&mut self.in_branch, true);
        let result = work(self);
        self.in_branch = in_branch;
        result
    }

    fn arithmetic(&mut self, first: &'a Expr, mut steps: &'a [(Operator, Expr)]) -> Found {
        let scaled = |vector: Rc<RationalVector>, operator, constant: &Scalar| {
            let factor = match operator {
                Operator::Divide => Number::whole(1).over(&constant.amount).ok()?,
                _ => constant.amount.clone(),
            };
            vector.scaled(vector.kind.after(operator, constant.kind)?, &factor)
        };
        let mut result = match (first, steps) {
            (Expr::Constant(factor), [(Operator::Multiply, operand), rest @ ..]) => {
                steps = rest;
                Rc::new(scaled(self.vector(operand)?, Operator::Multiply, factor)?)
            }
            _ => self.vector(first)?,
        };
        for (operator, operand) in steps {
            result = Rc::new(match (operator, operand) {
                (Operator::Multiply | Operator::Divide, Expr::Constant(factor)) => {
                    scaled(result, *operator, factor)?
                }
                _ => result.apply(*operator, &*self.vector(operand)?)?,
            });
        }
        Some(result)
    }

    fn logic(&mut self, connective: Connective, terms: &'a [Expr]) -> Option<RationalVector> {
        let (first, rest) = terms.split_first()?;
        let mut result = Rc::unwrap_or_clone(self.truths(first)?);
        let decider = i64::from(connective.decider());
        for term in rest {
            let term = self.branch(|it| it.truths(term))?;
            if result.states.is_empty() && term.states.is_empty() {
                let pairs = result.numerators.iter_mut().zip(&term.numerators);
                widest(
                    #[inline(always)]
                    || pairs.for_each(|(a, b)| *a = ((*a + b + decider) as u64 >> 1) as i64),
                );
                continue;
            }
            let mut term = Rc::unwrap_or_clone(term);
            result.states.resize(self.rows(), PRESENT);
            term.states.resize(self.rows(), PRESENT);
            let own = result.numerators.iter_mut().zip(&mut result.states);
            let pairs = own.zip(term.numerators.iter().zip(&term.states));
            widest(
                #[inline(always)]
                move || {
                    for ((holds, state), (&next, &next_state)) in pairs {
                        let stays =
                            (*state == DECLINED) | (*state == PRESENT) & (*holds == decider);
                        let decides = !stays & (next_state == PRESENT) & (next == decider);
                        *holds = select_unpredictable(decides, decider, *holds);
                        let later = select_unpredictable(decides, PRESENT, next_state.max(*state));
                        *state = select_unpredictable(stays, *state, later);
                    }
                },
            );
        }
        Some(result)
    }

    fn conditions(&mut self, cases: &'a [[Expr; 2]]) -> Option<Vec<Rc<RationalVector>>> {
        let condition = |(case, [condition, _]): (usize, &'a [Expr; 2])| match case {
            0 => self.truths(condition),
            _ => self.branch(|it| it.truths(condition)),
        };
        cases.iter().enumerate().map(condition).collect()
    }

    /// For each row, the number of the case that it takes, or the state that stops it.
    fn cases_taken(&self, cases: &[Rc<RationalVector>]) -> Vec<Choice> {
        let mut taken = vec![Choice::of(cases.len()); self.rows()];
        widest(
            #[inline(always)]
            || {
                for (case, condition) in cases.iter().enumerate().rev() {
                    for (taken, &holds) in taken.iter_mut().zip(&condition.numerators) {
                        *taken = select_unpredictable(holds != 0, Choice::of(case), *taken);
                    }
                    for (taken, &state) in taken.iter_mut().zip(&condition.states) {
                        *taken =
                            select_unpredictable(state != PRESENT, Choice::stopped(state), *taken);
                    }
                }
            },
        );
        taken
    }

    fn choose(&mut self, cases: &'a [[Expr; 2]], otherwise: &'a Expr) -> Option<RationalVector> {
        let conditions = self.conditions(cases)?;
        let values = cases.iter().map(|[_, value]| value).chain([otherwise]);
        let values = self.branches(values);
        chosen(&values, &self.cases_taken(&conditions))
    }

    fn branches(&mut self, values: impl IntoIterator<Item = &'a Expr>) -> Vec<Branch> {
        let branch = |it: &mut Self, value: &'a Expr| match value {
            Expr::Constant(constant) if constant.amount.terms().is_some() => {
                Branch::Same(RationalVector::repeated(&Ok(constant.clone()), 1).map(Rc::new))
            }
            _ => Branch::ByRow(it.vector(value)),
        };
        self.branch(|it| values.into_iter().map(|value| branch(it, value)).collect())
    }

    /// Whether a string such as `NA`, which a vector has as missing, may be itself among the values.
    fn keeps_strings(&self, values: &'a [Expr]) -> bool {
        let is_kept =
            |part: &Expr| matches!(*part, Expr::Column(column) if self.frame.keeps_strings(column));
        let may_be_cell = |value: &&Expr| !matches!(value, Expr::Settle(_));
        self.frame.program.sources(values.iter().filter(may_be_cell)).into_iter().any(is_kept)
    }

    fn coalesce(&mut self, values: &'a [Expr]) -> Option<RationalVector> {
        (!self.keeps_strings(values)).then_some(())?;
        let (first, rest) = values.split_first()?;
        let mut values = vec![Branch::ByRow(self.vector(first))];
        values.extend(self.branches(rest));
        chosen(&values, &first_present(&values, self.rows()))
    }

    fn count_present(&mut self, values: &'a [Expr]) -> Option<RationalVector> {
        let mut counts = vec![values.len() as i64; self.rows()];
        let mut declined = Vec::new();
        for value in values {
            let states = self.presence(value)?;
            let is_missing = |state: u8| i64::from(state != PRESENT);
            counts.iter_mut().zip(&states).for_each(|(count, &state)| *count -= is_missing(state));
            if has_declined(&states) {
                declined.resize(self.rows(), PRESENT);
                let lanes = declined.iter_mut().zip(states).filter(|(_, own)| *own == DECLINED);
                lanes.for_each(|(state, _)| *state = DECLINED);
            }
        }
        let mut counts = RationalVector::plain(Kind::Number, counts, 1, values.len() as i64);
        counts.states = declined;
        Some(counts)
    }

    fn aggregate(&mut self, aggregate: &'a Aggregate) -> Option<RationalVector> {
        let fixed = |expr: &Expr| if let Expr::Constant(it) = expr { it.as_count() } else { None };
        let fixed: Option<Vec<usize>> = aggregate.counts.iter().map(fixed).collect();
        let by_row = aggregate.counts.iter().filter(|_| fixed.is_none()).map(|it| self.vector(it));
        let by_row: Vec<_> = by_row.collect::<Option<_>>()?;
        let counts = match fixed {
            Some(fixed) => Counts::Fixed([0, 1].map(|at| fixed.get(at).copied().unwrap_or(0))),
            None => Counts::ByRow(by_row.iter().map(|it| &**it).collect()),
        };
        let mut operands = Vec::new();
        for operand in &aggregate.operands {
            let Operand::Value(expr, skip_slot) = operand else { return None };
            let mut vector = self.vector(expr)?;
            match skip_slot.filter(|_| !vector.states.is_empty()) {
                // Only the row evaluator can tell whether the skip is reached, unless it counts already.
                Some(slot) if self.in_branch && self.skipped[slot].is_none() => {
                    let states = Rc::make_mut(&mut vector).states.iter_mut();
                    states.filter(|state| **state != PRESENT).for_each(|state| *state = DECLINED);
                }
                Some(slot) => self.skipped[slot] = Some(vector.clone()),
                None => {}
            }
            operands.push((vector, skip_slot.is_some()));
        }
        let operands: Vec<_> = operands.iter().map(|(it, skips)| (&**it, *skips)).collect();
        RationalVector::summarised(aggregate.summary, &counts, &operands)
    }

    fn calculate(
        &mut self,
        calculation: &Calculation,
        arguments: &'a [Expr],
    ) -> Option<RationalVector> {
        if let Some(ByColumn::Rounded(rounding)) = calculation.by_column
            && let Some(rounded) = self.rounded_from_floats(rounding, arguments)
        {
            return Some(rounded);
        }
        let typed = || calculation.takes.iter().zip(arguments);
        let (mut vectors, mut texts, mut places) = (Vec::new(), Vec::new(), Some(0));
        for (takes, argument) in typed() {
            match (takes, argument) {
                (Takes::Date, _) => {
                    vectors.push(self.vector(argument).filter(|it| it.kind.is_date())?)
                }
                (Takes::Text | Takes::Printed, _) => texts.push(self.texts(argument)?),
                (Takes::Places, Expr::Constant(constant)) => places = constant.as_places(),
                (Takes::Places, _) => return None,
                (Takes::Amount, _) => vectors.push(self.amounts(argument)?),
            }
        }
        match calculation.by_column {
            Some(ByColumn::Size) => return Some(vectors[0].signed(i64::abs, Number::abs)),
            Some(ByColumn::Rounded(rounding)) => return vectors[0].rounded(rounding, places?),
            Some(ByColumn::Approximated(_)) | None => {}
        }
        let (mut values, mut kind) = (Vec::new(), None);
        let places = Scalar::number(Number::whole(places?));
        let vector = RationalVector::of_amounts(Kind::Number, self.rows(), |row| {
            let state = vectors.iter().map(|it| it.known_state(row)).max().unwrap_or(PRESENT);
            let (mut amounts, mut texts) = (vectors.iter(), texts.iter());
            values.clear();
            for (takes, _) in typed() {
                let value = match takes {
                    Takes::Amount | Takes::Date => {
                        amounts.next().and_then(|it| it.reading(row)).map(Value::from)
                    }
                    Takes::Places => Some(Value::Scalar(places.clone())),
                    Takes::Text | Takes::Printed => {
                        texts.next().map(|it| Value::Text(it.text(row).into()))
                    }
                };
                values.push(value.ok_or(DECLINED)?);
            }
            if state != PRESENT {
                return Err(state);
            }
            let result = (calculation.exact)(Arguments(&values)).or(Err(DECLINED))?;
            let is_alike = *kind.get_or_insert(result.kind) == result.kind;
            Some(result.amount).filter(|_| is_alike).ok_or(DECLINED)
        })?;
        let usual = if calculation.gives == Type::Truth { Kind::Truth } else { Kind::Number };
        Some(vector.with_kind(kind.unwrap_or(usual)))
    }

    fn nth(&mut self, values: &'a [Expr]) -> Option<RationalVector> {
        let (choices, values) = (self.numbered(values)?, self.branches(&values[1..]));
        chosen(&values, &choices)
    }

    /// For each row, which of the values after the first is the one that the first names.
    fn numbered(&mut self, values: &'a [Expr]) -> Option<Vec<Choice>> {
        let which = self.vector(&values[0]).filter(|it| it.kind == Kind::Number)?;
        let (are_whole, none) = (which.common_denominator() == Some(1), Absence::NO_VALUE.0);
        let choice = |row| match which.lane(row) {
            Ok((top, bottom)) if top >= 0 && (are_whole || top % bottom == 0) => {
                let at = (if are_whole { top } else { top / bottom } as usize).wrapping_sub(1);
                select_unpredictable(at < values.len() - 1, Choice::of(at), Choice::stopped(none))
            }
            lane => Choice::stopped(lane.err().unwrap_or(DECLINED)),
        };
        Some((0..self.rows()).map(choice).collect())
    }

    fn opponent(&mut self, value: &'a Expr) -> Option<RationalVector> {
        let (mut vector, Frame { gathered, batch, .. }) =
            (self.vector(value)?.swapped(), self.frame);
        let rows = if gathered.byes.is_empty() { 0 } else { self.rows() };
        for row in (0..rows).filter(|row| gathered.is_bye(batch.id(row ^ 1))) {
            vector.set_absent(row, Absence::NO_VALUE);
        }
        Some(vector)
    }

    fn held(&self, slot: usize) -> Option<RationalVector> {
        let Frame { gathered, batch, reader, .. } = self.frame;
        let (held, ids, mut kind) = (gathered.slot(slot), batch.ids(), None);
        if let Some(vector) = held.values.vector() {
            return Some(match (&*ids, &held.groups) {
                (Picks::Range(rows), None) if rows.end <= vector.len() => {
                    vector.stretch(rows.clone())
                }
                _ => vector.picked(&held.places(&ids)),
            });
        }
        let places = held.places(&ids);
        let vector = RationalVector::of_amounts(Kind::Number, self.rows(), |row| {
            let reading =
                reader.read_value(held.values.get(places[row] as usize)).ok_or(DECLINED)?;
            let Scalar { kind: own, amount } = reading.map_err(|absence| absence.0)?;
            (*kind.get_or_insert(own) == own).then_some(amount).ok_or(DECLINED)
        })?;
        Some(vector.with_kind(kind.unwrap_or(Kind::Number)).shared())
    }

    /// Declines the rows for which a formula whose value is only printed might fail.
    /// An empty list declines none.
    pub(crate) fn doubts(&mut self, expr: &'a Expr) -> Option<Vec<u8>> {
        match expr {
            Expr::Column(_)
            | Expr::Text(_)
            | Expr::Parameter(_)
            | Expr::Derived(_)
            | Expr::Source
            | Expr::Held(_) => Some(Vec::new()),
            Expr::ChangeText(_, text) if self.texts(text).is_some() => Some(Vec::new()),
            Expr::Concat(_) if self.made_texts(expr).is_some() => Some(Vec::new()),
            Expr::Joined(column, keys) => self.partners(*column, keys).map(|_| Vec::new()),
            Expr::If(cases, otherwise) => {
                let conditions = self.conditions(cases)?;
                let taken = self.cases_taken(&conditions);
                let values = cases.iter().map(|[_, value]| value).chain([&**otherwise]);
                let doubts: Vec<_> =
                    self.branch(|it| values.map(|value| it.doubts(value)).collect());
                let state =
                    |(row, taken): (usize, Choice)| match taken.get().map(|case| &doubts[case]) {
                        Ok(Some(states)) => states.get(row).copied().unwrap_or(PRESENT),
                        Ok(None) => DECLINED,
                        Err(state) => state,
                    };
                Some(taken.into_iter().enumerate().map(state).collect())
            }
            Expr::Coalesce(_) | Expr::Nth(_) | Expr::Opponent(_) | Expr::Concat(_) => {
                let state = |value: Option<_>| if value.is_some() { PRESENT } else { DECLINED };
                Some(self.printed(expr).into_iter().map(state).collect())
            }
            _ => Some(self.vector(expr)?.known_states().into_owned()),
        }
    }
}
