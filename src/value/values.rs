//! Values of any sort for many rows or groups. Most are a vector of small fractions, and the others are
//! codes into a dictionary.

use std::borrow::Cow;

use foldhash::HashMap;

use super::number::Number;
use super::scalar::{Absence, Kind, Scalar, Value};
use super::text_vector::TextVector;
use super::vector::{DECLINED, PRESENT, RationalVector};

/// So many different texts are looked for again. Where there are more, few come twice.
const SHARED_TEXTS: usize = 256;

#[derive(Clone)]
pub(crate) struct Values {
    /// A lane is declined where the value is one of the `others`.
    numbers: RationalVector,
    others: Vec<Value<'static>>,
    /// By row: which of those it has. It is empty if there are none.
    codes: Vec<u32>,
}

impl Default for Values {
    fn default() -> Self {
        Self::of_vector(RationalVector::plain(Kind::Number, Vec::new(), 1, 0))
    }
}

impl<'v> FromIterator<Value<'v>> for Values {
    fn from_iter<T: IntoIterator<Item = Value<'v>>>(values: T) -> Self {
        let (mut kind, mut others, mut codes) = (None, Vec::new(), Vec::new());
        let mut known = HashMap::<(Option<Option<usize>>, &str), u32>::default();
        let lane = |(row, value): (usize, Value<'v>)| {
            let text = match &value {
                Value::Missing(absence) => return Err(absence.0),
                Value::Scalar(scalar) => match scalar.amount.terms() {
                    Some(terms)
                        if terms.0 != i64::MIN
                            && *kind.get_or_insert(scalar.kind) == scalar.kind =>
                    {
                        return Ok(terms);
                    }
                    _ => None,
                },
                Value::Text(Cow::Borrowed(text)) => Some((None, *text)),
                Value::Cell(column, Cow::Borrowed(text)) => Some((Some(*column), *text)),
                _ => None,
            };
            let next = others.len() as u32;
            let shared = text.filter(|_| known.len() < SHARED_TEXTS);
            let code = shared.map_or(next, |text| *known.entry(text).or_insert(next));
            if code == next {
                others.push(value.into_owned());
            }
            codes.resize(row, 0);
            codes.push(code);
            Err(DECLINED)
        };
        let lanes: Vec<_> = values.into_iter().enumerate().map(lane).collect();
        let numbers =
            RationalVector::gathered(kind.unwrap_or(Kind::Number), lanes.len(), |row| lanes[row]);
        codes.resize(if others.is_empty() { 0 } else { lanes.len() }, 0);
        Self { numbers: numbers.expect("every numerator has a bound").shared(), others, codes }
    }
}

impl Values {
    /// No lane may be declined.
    pub(crate) fn of_vector(numbers: RationalVector) -> Self {
        Self { numbers, others: Vec::new(), codes: Vec::new() }
    }

    /// For each row, one of the `others` or else its state, unless that is [`DECLINED`].
    pub(crate) fn of_codes(
        others: Vec<Value<'static>>,
        lanes: impl Iterator<Item = Result<usize, u8>> + Clone,
    ) -> Option<Self> {
        (!lanes.clone().fold(false, |any, lane| any | (lane == Err(DECLINED)))).then_some(())?;
        let codes = Vec::from_iter(lanes.clone().map(|lane| lane.unwrap_or(0) as u32));
        let mut numbers = RationalVector::plain(Kind::Number, vec![0; codes.len()], 1, 0);
        numbers.states = lanes.map(|lane| lane.err().unwrap_or(DECLINED)).collect();
        Some(Self { numbers, others, codes })
    }

    /// Whole numbers, among which -1 stands for no value.
    pub(crate) fn of_counts(counts: Vec<i64>) -> Self {
        let take = |(bound, signs): (i64, i64), &count: &i64| {
            (bound | count & !(count >> 63), signs | count)
        };
        let (bound, signs) = counts.iter().fold((1, 0), take);
        let mut numbers = RationalVector::plain(Kind::Number, counts, 1, bound);
        if signs < 0 {
            let state = |&count: &i64| u8::from(count < 0) * Absence::NO_VALUE.0;
            numbers.states = numbers.numerators.iter().map(state).collect();
        }
        Self::of_vector(numbers)
    }

    pub(crate) fn len(&self) -> usize {
        self.numbers.len()
    }

    /// All the values, if each is missing or a small fraction, and all are of one kind.
    #[inline]
    pub(crate) fn vector(&self) -> Option<&RationalVector> {
        self.others.is_empty().then_some(&self.numbers)
    }

    /// With one denominator for all, if there is a small one.
    pub(crate) fn shared(self) -> Self {
        Self { numbers: self.numbers.shared(), ..self }
    }

    pub(crate) fn may_lack_values(&self) -> bool {
        !self.numbers.states.is_empty()
    }

    pub(crate) fn into_vector(self) -> Option<RationalVector> {
        self.others.is_empty().then_some(self.numbers)
    }

    /// A row past the end has no value.
    #[inline]
    pub(crate) fn get(&self, row: usize) -> Value<'_> {
        if row >= self.len() {
            return Value::Missing(Absence::NO_VALUE);
        }
        match self.numbers.lane(row) {
            Ok((top, bottom)) => {
                Value::Scalar(Scalar::new(self.numbers.kind, Number::ratio(top, bottom)))
            }
            Err(DECLINED) => self.others[self.codes[row] as usize].borrowed(),
            Err(absence) => Value::Missing(Absence(absence)),
        }
    }

    /// Why the row's value is missing, if it is.
    #[inline]
    pub(crate) fn absence(&self, row: usize) -> Option<Absence> {
        match self.numbers.state(row) {
            PRESENT => None,
            DECLINED => {
                if let Value::Missing(absence) = self.get(row) {
                    Some(absence)
                } else {
                    None
                }
            }
            absence => Some(Absence(absence)),
        }
    }

    /// The row's value, unless it is missing or is text.
    #[inline]
    pub(crate) fn scalar(&self, row: usize) -> Option<Scalar> {
        if let Value::Scalar(scalar) = self.get(row) { Some(scalar) } else { None }
    }

    /// The values of these rows. One past the end has none.
    pub(crate) fn picked(&self, rows: &[u32]) -> Self {
        match self.vector() {
            Some(vector) => Self::of_vector(vector.picked(rows)),
            None if self.others.len() <= rows.len() / 8 => Self {
                numbers: self.numbers.picked(rows),
                others: self.others.clone(),
                codes: rows
                    .iter()
                    .map(|&row| self.codes.get(row as usize).copied().unwrap_or(0))
                    .collect(),
            },
            None => rows.iter().map(|&row| self.get(row as usize)).collect(),
        }
    }

    /// What `write` appends for each row's value. One that several rows share may be written once.
    pub(crate) fn printed(&self, write: impl Fn(&Value<'_>, &mut Vec<u8>)) -> TextVector<'static> {
        let states = &self.numbers.states;
        if self.others.len() < states.len()
            && states.iter().fold(true, |all, &it| all & (it == DECLINED))
        {
            return TextVector::written(self.others.len(), |at, out| write(&self.others[at], out))
                .picked(&self.codes);
        }
        TextVector::written(self.len(), |row, out| write(&self.get(row), out))
    }

    pub(crate) fn append(&mut self, mut more: Self) {
        if self.len() == 0 {
            return *self = more;
        }
        if !more.numbers.has_present() {
            more.numbers.kind = self.numbers.kind;
        } else if more.numbers.kind != self.numbers.kind && !self.numbers.has_present() {
            self.numbers.kind = more.numbers.kind;
        } else if more.numbers.kind != self.numbers.kind {
            more = more.as_others(self.numbers.kind);
        }
        if !self.others.is_empty() || !more.others.is_empty() {
            self.codes.resize(self.len(), 0);
            let is_same = |pair: (&Value<'_>, &Value<'_>)| matches!(pair, (Value::Text(a), Value::Text(b)) if a == b);
            let are_known = self.others.len() == more.others.len()
                && self.others.iter().zip(&more.others).all(is_same);
            let before = if are_known { 0 } else { self.others.len() as u32 };
            self.codes.extend(more.codes.iter().map(|code| code + before));
            self.codes.resize(self.len() + more.len(), 0);
            self.others.extend(more.others.into_iter().filter(|_| !are_known));
        }
        self.numbers.append(&more.numbers);
    }

    /// The same values, with none in the vector, which gets this kind.
    fn as_others(&self, kind: Kind) -> Self {
        let mut numbers = RationalVector::plain(kind, vec![0; self.len()], 1, 0);
        numbers.states = vec![DECLINED; self.len()];
        let others = (0..self.len()).map(|row| self.get(row).into_owned()).collect();
        Self { numbers, others, codes: (0..self.len() as u32).collect() }
    }
}
