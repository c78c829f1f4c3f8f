//! The nodes that take or give text, for all rows of a batch at once.

use std::rc::Rc;

use super::choosing::Choice;
use super::{ColumnEvaluator, Printed};
use crate::formula::concat::{LONGEST_TEXT, concatenated};
use crate::formula::expr::{Expr, Frame};
use crate::formula::row::number_in;
use crate::formula::typing::Type;
use crate::table::is_plain_text;
use crate::value::{
    Absence, Comparison, DECLINED, Dictionary, Kind, PRESENT, RationalVector, Style, TextVector,
    Value, Values,
};

impl<'a> ColumnEvaluator<'a> {
    /// The expression's texts, if every row has one.
    pub(crate) fn texts(&mut self, expr: &'a Expr) -> Option<TextVector<'a>> {
        let (Frame { batch, reader, program, .. }, rows) = (self.frame, self.rows());
        let file = |row: usize| program.files.number(batch.origin(row).line);
        match expr {
            _ if self.kernel.is_careful() => None,
            Expr::Column(column) if !reader.has_typed_zones() => Some(batch.texts(*column)),
            Expr::Text(text) | Expr::Parameter(text) => Some(TextVector::repeated(text, rows)),
            // With no offsets, the rows follow each other: two ends in one file hold all between.
            Expr::Source if rows > 0 && batch.offsets.is_empty() && file(0) == file(rows - 1) => {
                Some(TextVector::repeated(program.files.stem(batch.origin(0).line), rows))
            }
            Expr::Derived(at) => self.texts(&program.derived[*at].expr),
            Expr::ChangeText(..) => self.made_texts(expr),
            Expr::Opponent(text) if self.frame.gathered.byes.is_empty() => {
                let mut texts = self.texts(text)?;
                texts.spans.as_chunks_mut::<2>().0.iter_mut().for_each(|pair| pair.reverse());
                Some(texts)
            }
            _ => {
                if let Some(texts) = self.made_texts(expr) {
                    return Some(texts);
                }
                let is_text = |value: &Option<Value<'_>>| {
                    matches!(value, Some(Value::Text(_) | Value::Cell(..) | Value::Typed(..)))
                };
                let values = Some(self.printed(expr)).filter(|all| all.iter().all(is_text))?;
                let values = Vec::from_iter(values.into_iter().flatten());
                Some(TextVector::written(rows, |row, out| {
                    match reader.shown_in_zone(&values[row]) {
                        Some(time) => out.extend_from_slice(time.as_bytes()),
                        None => values[row].push(out, Style::PLAIN),
                    }
                }))
            }
        }
    }

    /// What [`concatenated`] gives for each row, if no part is missing or has a type of its own.
    fn concatenated(&mut self, parts: &'a [(Expr, Option<u32>)]) -> Option<TextVector<'a>> {
        let Frame { batch, program, reader, .. } = self.frame;
        let decimal_mark = if reader.writes_decimal_commas() { b',' } else { b'.' };
        let part = |(part, places): &'a (Expr, Option<u32>)| match program.unnamed(part) {
            _ if self.kernel.is_careful() => None,
            &Expr::Column(column) => {
                batch.has_only_text(column).then(|| batch.trimmed_texts(column))
            }
            Expr::Text(_) | Expr::Concat(_) | Expr::ChangeText(..) => self.texts(part),
            own if program.is_a_quantity(part)
                || matches!(
                    own,
                    Expr::Arithmetic(..) | Expr::Calculate(..) | Expr::Constant(_)
                ) =>
            {
                let vector = self
                    .vector(part)
                    .filter(|it| it.states.is_empty() && it.kind != Kind::Instant)?;
                Some(vector.printed(Style { places: *places, decimal_mark }))
            }
            _ => None,
        };
        let parts: Vec<_> = parts.iter().map(part).collect::<Option<_>>()?;
        let longest = |part: &TextVector<'_>| part.iter().map(<[u8]>::len).max().unwrap_or(0);
        (parts.iter().map(longest).sum::<usize>() <= LONGEST_TEXT).then(|| {
            TextVector::written(batch.len(), |row, out| {
                parts.iter().for_each(|part| part.push(row, out))
            })
        })
    }

    /// What each row prints for the expression.
    pub(crate) fn printed(&mut self, expr: &'a Expr) -> Printed<'a> {
        let mut printed = vec![None; self.rows()];
        if !self.kernel.is_careful() {
            self.print(expr, &self.frame.batch.all_rows(), &mut printed);
        }
        printed
    }

    /// The same for a derived column.
    pub(crate) fn printed_derived(&mut self, at: usize) -> Rc<Printed<'a>> {
        if let Some(known) = &self.printed[at] {
            return known.clone();
        }
        // Every row that stays works out every derived column, whoever asked first.
        let in_branch = std::mem::take(&mut self.in_branch);
        let printed = self.printed(&self.frame.program.derived[at].expr);
        self.in_branch = in_branch;
        self.printed[at].insert(printed.into()).clone()
    }

    /// Those of a function that makes a text for every row.
    pub(super) fn made_texts(&mut self, expr: &'a Expr) -> Option<TextVector<'a>> {
        if let Some((_, known)) = self.made.iter().find(|it| std::ptr::eq(it.0, expr)) {
            return known.clone();
        }
        let made = match expr {
            Expr::Concat(parts) => self.concatenated(parts),
            Expr::ChangeText(change, text) => self.texts(text).map(|texts| {
                let dictionary = Dictionary::of(&texts);
                let write = |at: usize, out: &mut Vec<u8>| {
                    out.extend_from_slice(
                        change.0(texts.text(dictionary.firsts[at] as usize).into()).as_bytes(),
                    )
                };
                TextVector::written(dictionary.firsts.len(), write).picked(&dictionary.codes)
            }),
            _ => return None,
        };
        self.made.push((expr, made.clone()));
        made
    }

    /// What some rows print for a formula that makes texts, or only chooses among those of the rules, unless one is
    /// declined.
    pub(crate) fn chosen_texts(&mut self, expr: &'a Expr, rows: &[u32]) -> Option<Values> {
        if let Some(texts) = self.made_texts(expr).map(|texts| texts.only(rows)) {
            let dictionary = Dictionary::of(&texts);
            let different = dictionary.map(&texts, |text| Value::Text(text.to_owned().into()));
            return Values::of_codes(
                different,
                dictionary.codes.iter().map(|&code| Ok(code as usize)),
            );
        }
        let text = |branch: &Expr| {
            if let Expr::Text(text) = branch {
                Some(Value::Text(text.clone().into()))
            } else {
                None
            }
        };
        let (texts, choices): (Vec<_>, _) = match expr {
            Expr::If(cases, otherwise) => {
                let texts = cases
                    .iter()
                    .map(|[_, value]| value)
                    .chain([&**otherwise])
                    .map(text)
                    .collect::<Option<_>>()?;
                (texts, self.conditions(cases).map(|it| self.cases_taken(&it))?)
            }
            Expr::Nth(values) => {
                (values[1..].iter().map(text).collect::<Option<_>>()?, self.numbered(values)?)
            }
            _ => return None,
        };
        Values::of_codes(texts, rows.iter().map(|&row| choices[row as usize].get()))
    }

    fn print(&mut self, expr: &'a Expr, rows: &[u32], printed: &mut Printed<'a>) {
        let Frame { batch, program, gathered, reader, .. } = self.frame;
        let mut fill = |value: &dyn Fn(usize) -> Option<Value<'a>>| {
            rows.iter().for_each(|&row| printed[row as usize] = value(row as usize));
        };
        match expr {
            Expr::Text(text) => fill(&|_| Some(Value::Text(text.into()))),
            Expr::Parameter(text) => fill(&|_| Some(Value::Cell(None, text.into()))),
            Expr::Column(column) => fill(&|row| Some(batch.cell(row, *column))),
            Expr::Held(slot) => fill(&|row| Some(gathered.slot(*slot).get(batch.id(row)))),
            Expr::Source => {
                fill(&|row| Some(Value::Text(program.files.stem(batch.origin(row).line).into())))
            }
            Expr::Derived(at)
                if !matches!(program.derived[*at].gives, Type::Quantity | Type::Truth) =>
            {
                let all = self.printed_derived(*at);
                fill(&|row| all[row].clone())
            }
            Expr::ChangeText(..) => {
                let texts = self.texts(expr);
                fill(&|row| Some(Value::Text(texts.as_ref()?.text(row).to_owned().into())))
            }
            Expr::Concat(parts) => {
                let values = Vec::from_iter(parts.iter().map(|(part, _)| self.printed(part)));
                fill(&|row| {
                    values.iter().all(|part| part[row].is_some()).then_some(())?;
                    let own = values.iter().filter_map(|part| part[row].as_ref());
                    concatenated(own.zip(parts.iter().map(|part| part.1)), reader).ok()
                })
            }
            Expr::Joined(column, keys) => {
                let (partners, file) = (self.partners(*column, keys), gathered.file_with(*column));
                fill(&|row| Some(file.cell(partners.as_ref()?[row], *column, reader)))
            }
            Expr::Opponent(value) => {
                let theirs = self.printed(value);
                fill(&|row| match gathered.is_bye(batch.id(row ^ 1)) {
                    true => Some(Value::Missing(Absence::NO_VALUE)),
                    false => theirs[row ^ 1].clone(),
                })
            }
            Expr::If(cases, otherwise) => {
                let choices = self.conditions(cases).map(|it| self.cases_taken(&it));
                let branches = cases.iter().map(|[_, value]| value).chain([&**otherwise]);
                self.print_chosen(branches.collect(), choices, rows, printed);
            }
            Expr::Nth(values) => {
                let choices = self.numbered(values);
                self.print_chosen(values[1..].iter().collect(), choices, rows, printed);
            }
            Expr::Coalesce(values) => {
                let choices = self.first_present_of(values);
                self.print_chosen(values.iter().collect(), choices, rows, printed);
            }
            _ => {
                let vector = self.vector(expr);
                fill(&|row| vector.as_ref()?.reading(row).map(Value::from))
            }
        }
    }

    fn print_chosen(
        &mut self,
        branches: Vec<&'a Expr>,
        choices: Option<Vec<Choice>>,
        rows: &[u32],
        printed: &mut Printed<'a>,
    ) {
        let (Some(choices), mut taking) = (choices, vec![Vec::new(); branches.len()]) else {
            return;
        };
        for &row in rows {
            match choices[row as usize].get() {
                Ok(branch) => taking[branch].push(row),
                Err(DECLINED) => {}
                Err(absence) => printed[row as usize] = Some(Value::Missing(Absence(absence))),
            }
        }
        for (branch, rows) in branches.into_iter().zip(taking).filter(|it| !it.1.is_empty()) {
            self.branch(|it| it.print(branch, &rows, printed));
        }
    }

    /// For each row, the first of the values that is not missing, or else the last.
    fn first_present_of(&mut self, values: &'a [Expr]) -> Option<Vec<Choice>> {
        let mut taken = vec![Choice::of(values.len() - 1); self.rows()];
        for (at, value) in values.iter().enumerate().rev().skip(1) {
            let states =
                if at == 0 { self.presence(value) } else { self.branch(|it| it.presence(value)) }?;
            for (row, taken) in taken.iter_mut().enumerate() {
                match states.get(row).copied().unwrap_or(PRESENT) {
                    PRESENT => *taken = Choice::of(at),
                    DECLINED => *taken = Choice::stopped(DECLINED),
                    _ => {}
                }
            }
        }
        Some(taken)
    }

    /// The states of its vector, in which a cell of any other text is present. Empty if all are.
    pub(crate) fn presence(&mut self, expr: &'a Expr) -> Option<Vec<u8>> {
        (!self.keeps_strings(std::slice::from_ref(expr))).then_some(())?;
        let mut states = self.vector(expr)?.known_states().into_owned();
        // A missing mark is never declined as its column is read.
        let program = self.frame.program;
        let cell = if let Expr::Opponent(cell) = program.unnamed(expr) { cell } else { expr };
        if let Expr::Column(_) = program.unnamed(cell) {
            states
                .iter_mut()
                .for_each(|state| *state = if *state == DECLINED { PRESENT } else { *state });
        }
        Some(states)
    }

    /// Two cells are equal as numbers if both are numbers, and as texts if one is plain text.
    pub(super) fn same(&mut self, sides: &'a [Expr; 2]) -> Option<RationalVector> {
        let (program, reader) = (self.frame.program, self.frame.reader);
        let source = |expr: &'a Expr| match program.unnamed(expr) {
            Expr::Column(column) => Some(Some(*column)),
            Expr::Parameter(_) => Some(None),
            _ => None,
        };
        let [left, right] = sides.each_ref().map(|side| match program.unnamed(side) {
            Expr::Opponent(cell) => source(cell),
            own => source(own),
        });
        let (columns, rows) = ([left?, right?], self.rows());
        let vectors = sides.each_ref().map(|side| self.vector(side));
        let numbers = vectors[0].as_ref().zip(vectors[1].as_ref());
        let same = numbers.and_then(|(left, right)| left.compared(Comparison::Equal, right));
        let mut same =
            same.unwrap_or_else(|| RationalVector::truths(vec![0; rows], vec![DECLINED; rows]));
        if same.states.is_empty() {
            return Some(same);
        }
        let are_as_typed =
            !columns.iter().any(|&it| reader.has_word_values_in(it)) && !reader.has_typed_zones();
        let mut texts = None;
        let has_opponent = sides.iter().any(|it| matches!(program.unnamed(it), Expr::Opponent(_)));
        let mut lane = |row: usize, states: [u8; 2]| {
            let may_be_text = match states {
                [DECLINED, _] | [_, DECLINED] => true,
                // A missing mark is no number of the rules, and a match that is still to come no draw.
                [PRESENT, PRESENT] => false,
                [PRESENT, _] | [_, PRESENT] => columns.iter().all(Option::is_some),
                _ => !has_opponent,
            };
            (are_as_typed && may_be_text).then_some(())?;
            let read =
                || Some([self.texts(&sides[0])?.trimmed(), self.texts(&sides[1])?.trimmed()]);
            let texts = texts.get_or_insert_with(read).as_ref()?;
            let is_known =
                |side: usize| states[side] != DECLINED || is_plain_text(texts[side].get(row));
            (is_known(0) && is_known(1))
                .then(|| i64::from(is_same(texts[0].get(row), texts[1].get(row))))
        };
        for row in same.rows_in_doubt() {
            let states =
                vectors.each_ref().map(|it| it.as_ref().map_or(DECLINED, |it| it.state(row)));
            (same.numerators[row], same.states[row]) = match states.map(Absence) {
                // A bye, or a match that is still to come.
                [Absence::NO_VALUE, _] | [_, Absence::NO_VALUE] if has_opponent => {
                    (0, Absence::NO_VALUE.0)
                }
                [Absence::EMPTY, Absence::EMPTY] if has_opponent => (0, Absence::EMPTY.0),
                _ => lane(row, states).map_or((0, DECLINED), |it| (it, PRESENT)),
            };
        }
        Some(same)
    }

    pub(super) fn same_text(&mut self, sides: &'a [Expr; 2]) -> Option<RationalVector> {
        let Frame { program, reader, batch, .. } = self.frame;
        if let (&Expr::Column(column), Expr::Text(text)) = (program.unnamed(&sides[0]), &sides[1])
            && !reader.schema.has_values(column)
            && let Some(truths) = batch.tested(column, |cell| cell.trim() == text.trim())
        {
            return Some(RationalVector::truths(truths, Vec::new()));
        }
        let mut states = Vec::new();
        let left = self.texts_with_gaps(&sides[0], &mut states)?.trimmed();
        let right = self.texts_with_gaps(&sides[1], &mut states)?.trimmed();
        let mut truths = match &sides[1] {
            Expr::Text(text) => left.equal_to(text.trim().as_bytes()),
            _ => left.iter().zip(right.iter()).map(|(a, b)| is_same(a, b).into()).collect(),
        };
        for (side, texts) in sides.iter().zip([&right, &left]) {
            let has_values =
                |part: &Expr| matches!(*part, Expr::Column(at) if reader.schema.has_values(at));
            if program.sources([side]).into_iter().any(has_values) {
                for (row, value) in self.printed(side).into_iter().enumerate() {
                    truths[row] |= i64::from(reader.spells(texts.text(row), &value?));
                }
            }
        }
        truths
            .iter_mut()
            .zip(&states)
            .for_each(|(truth, &state)| *truth *= i64::from(state == PRESENT));
        Some(RationalVector::truths(truths, states))
    }

    /// The expression's texts, with an empty one where it is missing. `states` takes in those rows.
    fn texts_with_gaps(&mut self, expr: &'a Expr, states: &mut Vec<u8>) -> Option<TextVector<'a>> {
        if let Some(texts) = self.texts(expr) {
            return Some(texts);
        }
        let values = self.printed(expr);
        states.resize(values.len(), PRESENT);
        for (state, value) in states.iter_mut().zip(&values) {
            match value.as_ref()? {
                Value::Missing(absence) => *state = absence.0.max(*state),
                Value::Text(_) => {}
                _ => return None,
            }
        }
        Some(TextVector::written(values.len(), |row, out| {
            if let Some(Value::Text(text)) = &values[row] {
                out.extend_from_slice(text.as_bytes());
            }
        }))
    }

    pub(super) fn number_in(&mut self, [text, which]: &'a [Expr; 2]) -> Option<RationalVector> {
        let Expr::Constant(which) = which else { return None };
        let (texts, which, reader) = (self.texts(text)?, which.as_count()?, self.frame.reader);
        let dictionary = Dictionary::of(&texts);
        let numbers = dictionary.map(&texts, |text| match number_in(text, which, reader) {
            Ok(reading) => reading.map(|number| number.amount).map_err(|absence| absence.0),
            Err(_) => Err(DECLINED),
        });
        let vector = RationalVector::of_amounts(Kind::Number, self.rows(), |row| {
            numbers[dictionary.codes[row] as usize].clone()
        });
        vector.map(RationalVector::shared)
    }
}

/// A call to compare bytes takes longer than short texts do, and very long for an empty one.
#[inline(always)]
fn is_same(left: &[u8], right: &[u8]) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(a, b)| a == b)
}
