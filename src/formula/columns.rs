//! Evaluating formulas for all rows of a batch at once, node by node.
//!
//! Every branch is worked out for every row. That raises no error, as whatever might be one only
//! declines the row, and only if the row's own branch is the one at fault.

use std::borrow::Cow;
use std::rc::Rc;

use super::expr::{Aggregate, Connective, Expr, Frame, Operand};
use super::signature::{Arguments, Calculation, Takes};
use super::typing::Type;
use crate::Kernel;
use crate::table::{FormatExample, read_column};
use crate::value::Counts;
use crate::value::{
    Absence, Comparison, DECLINED, Denominators, Kind, Number, Operator, PRESENT, RationalVector,
    Scalar, Value, checked_lcm,
};

/// `None` declines every row.
type Found = Option<Rc<RationalVector>>;

pub(crate) struct ColumnEvaluator<'a> {
    frame: Frame<'a>,
    kernel: Kernel,
    columns: Vec<Option<Found>>,
    derived: Vec<Option<Found>>,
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
            Expr::Opponent(value) => self.opponent(value),
            Expr::Held(slot) => self.held(*slot),
            Expr::Calculate(calculation, arguments) => self.calculate(calculation, arguments),
            other => self.simple(other),
        };
        vector.map(Rc::new)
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
                let present = self.count_present(std::slice::from_ref(value))?.mapped(|it| 1 - it);
                Some(RationalVector::truths(present.numerators, present.states))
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
                pairs.for_each(|(a, b)| *a = (*a + b + decider) >> 1);
                continue;
            }
            result.states.resize(self.rows(), PRESENT);
            for (row, (holds, state)) in
                result.numerators.iter_mut().zip(&mut result.states).enumerate()
            {
                match (*state, term.lane(row)) {
                    (DECLINED, _) => {}
                    (PRESENT, _) if *holds == decider => {}
                    (_, Ok((next, _))) if next == decider => (*holds, *state) = (decider, PRESENT),
                    _ => *state = term.state(row).max(*state),
                }
            }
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
    fn cases_taken(&self, cases: &[Rc<RationalVector>]) -> Option<Vec<Result<u16, u8>>> {
        let open = Ok(u16::try_from(cases.len()).ok()?);
        let mut taken = vec![open; self.rows()];
        for (case, condition) in (0..).zip(cases) {
            for (row, taken) in taken.iter_mut().enumerate() {
                let lane = condition.lane(row);
                let next = lane.map(|(holds, _)| [cases.len() as u16, case][holds as usize & 1]);
                *taken = if *taken == open { next } else { *taken };
            }
        }
        Some(taken)
    }

    fn choose(&mut self, cases: &'a [[Expr; 2]], otherwise: &'a Expr) -> Option<RationalVector> {
        let conditions = self.conditions(cases)?;
        let values = cases.iter().map(|[_, value]| value).chain([otherwise]);
        let values: Vec<Found> = self.branch(|it| values.map(|value| it.vector(value)).collect());
        blend(&conditions, &values).or_else(|| {
            let taken = self.cases_taken(&conditions)?;
            select(&values, self.rows(), |row| taken[row].map(usize::from))
        })
    }

    /// Whether a string such as `NA`, which a vector has as missing, may be itself among the values.
    fn keeps_strings(&self, values: &'a [Expr]) -> bool {
        let is_kept =
            |part: &Expr| matches!(*part, Expr::Column(column) if self.frame.keeps_strings(column));
        let may_be_cell = |value: &&Expr| !matches!(value, Expr::Settle(_));
        self.frame.batch.records().is_none()
            && self
                .frame
                .program
                .sources(values.iter().filter(may_be_cell))
                .into_iter()
                .any(is_kept)
    }

    fn coalesce(&mut self, values: &'a [Expr]) -> Option<RationalVector> {
        (!self.keeps_strings(values)).then_some(())?;
        let (first, rest) = values.split_first()?;
        let mut values = vec![self.vector(first)];
        self.branch(|it| values.extend(rest.iter().map(|value| it.vector(value))));
        select(&values, self.rows(), |row| {
            let stops = |value: &Found| {
                value.as_ref().is_none_or(|it| matches!(it.state(row), PRESENT | DECLINED))
            };
            Ok(values.iter().position(stops).unwrap_or(rest.len()))
        })
    }

    fn count_present(&mut self, values: &'a [Expr]) -> Option<RationalVector> {
        (!self.keeps_strings(values)).then_some(())?;
        let values: Vec<_> = values.iter().map(|it| self.vector(it)).collect::<Option<_>>()?;
        RationalVector::gathered(Kind::Number, self.rows(), |row| {
            values.iter().try_fold((0, 1), |(count, one), value| match value.known_state(row) {
                DECLINED => Err(DECLINED),
                state => Ok((count + i64::from(state == PRESENT), one)),
            })
        })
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
                // Only the row evaluator can tell whether the skip is reached, and so counts.
                Some(_) if self.in_branch => {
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
        let typed = || calculation.takes.iter().zip(arguments);
        let (mut vectors, mut places) = (Vec::new(), Some(0));
        for (takes, argument) in typed() {
            match (takes, argument) {
                (Takes::Text, _) => {}
                (Takes::Places, Expr::Constant(constant)) => places = constant.as_places(),
                (Takes::Places, _) => return None,
                (Takes::Amount, _) => vectors.push(self.amounts(argument)?),
            }
        }
        if let Some(by_column) = calculation.by_column {
            return by_column(&vectors, places?);
        }
        let (mut values, mut kind) = (Vec::new(), None);
        let places = Scalar::number(Number::whole(places?));
        let vector = RationalVector::of_amounts(Kind::Number, self.rows(), |row| {
            let state = vectors.iter().map(|it| it.known_state(row)).max().unwrap_or(PRESENT);
            let mut amounts = vectors.iter();
            values.clear();
            for (takes, argument) in typed() {
                let value = match takes {
                    Takes::Amount => amounts.next().and_then(|it| it.reading(row)).map(Value::from),
                    Takes::Places => Some(Value::Scalar(places.clone())),
                    Takes::Text => self.text(argument, row).map(Value::Text),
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

    /// Two cells are equal as numbers if both are numbers. Any other row is declined.
    fn same(&mut self, sides: &'a [Expr; 2]) -> Option<RationalVector> {
        let is_cell = |expr: &Expr| matches!(expr, Expr::Column(_) | Expr::Parameter(_));
        sides
            .iter()
            .all(|it| is_cell(it) || matches!(it, Expr::Opponent(it) if is_cell(it)))
            .then_some(())?;
        let mut same =
            self.vector(&sides[0])?.compared(Comparison::Equal, &*self.vector(&sides[1])?)?;
        same.states.iter_mut().filter(|it| **it != PRESENT).for_each(|state| *state = DECLINED);
        Some(same)
    }

    fn nth(&mut self, values: &'a [Expr]) -> Option<RationalVector> {
        let which = self.vector(&values[0]).filter(|it| it.kind == Kind::Number)?;
        let values: Vec<Found> =
            self.branch(|it| values[1..].iter().map(|value| it.vector(value)).collect());
        select(&values, self.rows(), |row| match which.lane(row)? {
            (top, bottom) if top < 0 || top % bottom != 0 => Err(DECLINED),
            (top, bottom) => Some(((top / bottom) as usize).wrapping_sub(1))
                .filter(|&at| at < values.len())
                .ok_or(Absence::NO_VALUE.0),
        })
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
        let (held, mut kind) = (self.frame.gathered.slot(slot), None);
        let vector = RationalVector::of_amounts(Kind::Number, self.rows(), |row| {
            match held.get(self.frame.batch.id(row)) {
                Value::Scalar(it) if *kind.get_or_insert(it.kind) == it.kind => {
                    Ok(it.amount.clone())
                }
                Value::Missing(absence) => Err(absence.0),
                _ => Err(DECLINED),
            }
        })?;
        Some(vector.with_kind(kind.unwrap_or(Kind::Number)))
    }

    fn same_text(&mut self, [left, right]: &'a [Expr; 2]) -> Option<RationalVector> {
        let is_typed = self.frame.batch.records().is_none();
        let holds = |row| {
            let texts = [self.text(left, row)?, self.text(right, row)?];
            let spells = |text: &str, other| {
                self.cell(other, row).is_some_and(|it| self.frame.reader.spells(text, &it))
            };
            let is_spelled = || is_typed && (spells(&texts[0], right) || spells(&texts[1], left));
            Some(i64::from(texts[0].trim() == texts[1].trim() || is_spelled()))
        };
        let truths = (0..self.rows()).map(holds).collect::<Option<_>>()?;
        Some(RationalVector::truths(truths, Vec::new()))
    }

    /// The cell that the expression is, if it is just that.
    fn cell(&self, expr: &'a Expr, row: usize) -> Option<Value<'a>> {
        match self.frame.program.unnamed(expr) {
            Expr::Column(column) => Some(self.frame.batch.cell(row, *column)),
            Expr::Opponent(cell) => self.cell(cell, row ^ 1),
            _ => None,
        }
    }

    #[inline]
    fn text(&self, expr: &'a Expr, row: usize) -> Option<Cow<'a, str>> {
        match expr {
            Expr::Column(column) => {
                let Frame { batch, reader, .. } = self.frame;
                let in_zone = reader
                    .has_typed_zones()
                    .then(|| reader.shown_in_zone(&batch.cell(row, *column)));
                Some(in_zone.flatten().map_or_else(|| batch.text(row, *column), Cow::Owned))
            }
            Expr::Text(text) | Expr::Parameter(text) => Some(text.into()),
            Expr::Derived(at) => self.text(&self.frame.program.derived[*at].expr, row),
            Expr::ChangeText(change, text) => self.text(text, row).map(change.0),
            Expr::Source => {
                Some(self.frame.program.files.stem(self.frame.batch.origin(row).line).into())
            }
            Expr::Opponent(text) if self.frame.gathered.byes.is_empty() => self.text(text, row ^ 1),
            _ => None,
        }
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
            Expr::ChangeText(_, text) if self.rows() == 0 || self.text(text, 0).is_some() => {
                Some(Vec::new())
            }
            Expr::If(cases, otherwise) => {
                let conditions = self.conditions(cases)?;
                let taken = self.cases_taken(&conditions)?;
                let values = cases.iter().map(|[_, value]| value).chain([&**otherwise]);
                let doubts: Vec<_> =
                    self.branch(|it| values.map(|value| it.doubts(value)).collect());
                let state = |(row, taken): (usize, Result<u16, u8>)| match taken
                    .map(|case| &doubts[usize::from(case)])
                {
                    Ok(Some(states)) => states.get(row).copied().unwrap_or(PRESENT),
                    Ok(None) => DECLINED,
                    Err(state) => state,
                };
                Some(taken.into_iter().enumerate().map(state).collect())
            }
            _ => Some(self.vector(expr)?.known_states().into_owned()),
        }
    }
}

/// An `if` with no branch, where nothing is missing and the values are alike.
fn blend(conditions: &[Rc<RationalVector>], values: &[Found]) -> Option<RationalVector> {
    let values: Vec<&RationalVector> =
        values.iter().map(Option::as_deref).collect::<Option<_>>()?;
    let (otherwise, values) = values.split_last()?;
    let common = otherwise.common_denominator().filter(|_| otherwise.states.is_empty())?;
    let mut result = RationalVector::clone(otherwise);
    for (condition, value) in conditions.iter().zip(values).rev() {
        let is_alike = value.kind == result.kind && value.common_denominator() == Some(common);
        (is_alike && value.states.is_empty() && condition.states.is_empty()).then_some(())?;
        for (lane, (holds, own)) in
            result.numerators.iter_mut().zip(condition.numerators.iter().zip(&value.numerators))
        {
            *lane ^= (*lane ^ own) & holds.wrapping_neg();
        }
        result.bound = result.bound.max(value.bound);
    }
    Some(result)
}

/// For each row, the lane of the value that `pick` names. A value of another kind than the first
/// is declined.
fn select(
    values: &[Found],
    rows: usize,
    pick: impl Fn(usize) -> Result<usize, u8>,
) -> Option<RationalVector> {
    let kind = values.iter().flatten().next()?.kind;
    let common = (values.iter().flatten())
        .try_fold(1, |common, it| checked_lcm(common, it.common_denominator()?));
    let widened = |vector: &Rc<RationalVector>| {
        let common = common.filter(|&common| Some(common) != vector.common_denominator())?;
        let numerators = vector.over(common)?.0.into_owned();
        RationalVector::new(
            vector.kind,
            numerators,
            Denominators::Common(common),
            vector.states.clone(),
        )
        .map(Rc::new)
    };
    let values: Vec<Found> = (values.iter())
        .map(|value| value.as_ref().map(|it| widened(it).unwrap_or_else(|| it.clone())))
        .collect();
    RationalVector::of_amounts(kind, rows, |row| {
        let value = values[pick(row)?].as_ref().ok_or(DECLINED)?;
        let amount = value.amount(row)?;
        if value.kind == kind { Ok(amount.into_owned()) } else { Err(DECLINED) }
    })
}
