//! The columns that may hold a competitor's time or place, and what their cells say.

use foldhash::HashMap;

use super::survey::{Guards, formula_of};
use crate::base::message::{Message, line, message, quote};
use crate::engine::binding::rules::BoundRules;
use crate::engine::order::keys::KeyValue;
use crate::engine::order::store::Store;
use crate::formula::{
    Better, Decides, Evaluator, Expr, Formula, Influence, is_named_like_a_place,
    is_named_like_a_time,
};
use crate::table::{Batch, has, name_words};
use crate::value::{DECLINED, Forms, Kind, PRESENT, Value, has_declined};

/// A column with one of these in its name holds what is added to a result, or counts incidents. There,
/// 0 or an empty cell is the usual thing.
const ADJUSTMENTS: &str = "pen pens penalty penalties strafe strafzeit pénalité bonus bonuses \
    bonification handicap hcp allowance adjustment adj correction credit extra added lost late lateness overdue delay \
    wait waiting idle stoppage deduction deductions deducted card cards yellow yellows red reds \
    booking bookings caution cautions foul fouls fault faults error errors mistake mistakes miss \
    misses fine fines demerit demerits warning warnings conceded against absences minute";

/// A column with one of these in its name is measured from somebody's result.
const GAPS: &str = "gap gaps behind back deficit diff difference delta interval offset margin \
    change gain improvement rückstand écart";

/// What a column's name says of it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Time,
    Place,
    Gap,
    Adjustment,
    Unknown,
}

impl Role {
    /// A column of `--unpivot` whose name tells nothing is what its sources all are.
    pub(super) fn of(column: usize, rules: &BoundRules) -> Self {
        let schema = &rules.reader.schema;
        let sources = Vec::from_iter(
            schema.sources(column).iter().map(|&source| Self::by_name(&schema.names[source])),
        );
        match (Self::by_name(&schema.names[column]), sources.first()) {
            (Self::Unknown, Some(&first)) if sources.iter().all(|&role| role == first) => first,
            (own, _) => own,
        }
    }

    fn by_name(name: &str) -> Self {
        let words = name_words(name);
        let has_one_of = |list: &str| {
            let mut parts =
                words.iter().flat_map(|word| word.split(|letter: char| !letter.is_alphabetic()));
            parts.any(|part| has(list, part))
        };
        // `time incl. penalties` is a result.
        let is_inclusive = has_one_of("incl including with after plus");
        match () {
            _ if has_one_of(ADJUSTMENTS) && !is_inclusive => Self::Adjustment,
            _ if has_one_of(GAPS) => Self::Gap,
            _ if is_named_like_a_time(name) => Self::Time,
            _ if is_named_like_a_place(name) => Self::Place,
            _ => Self::Unknown,
        }
    }
}

/// The input columns that go into these parts of the rules.
pub(super) fn columns_in<'r>(
    parts: impl IntoIterator<Item = &'r Expr>,
    rules: &'r BoundRules,
) -> Vec<usize> {
    let column = |part: &Expr| if let Expr::Column(at) = *part { Some(at) } else { None };
    rules.program.sources(parts).into_iter().filter_map(column).collect()
}

/// Whether the part is set against other cells, as in `finish - start` or `time / distance`.
pub(super) fn is_relative(influence: &Influence<'_>, rules: &BoundRules) -> bool {
    let own = columns_in([influence.part], rules);
    let mut bases = columns_in(influence.bases.iter().copied(), rules).into_iter();
    bases.any(|base| !own.contains(&base) && Role::of(base, rules) != Role::Adjustment)
}

/// One use that a key makes of a column.
pub(super) struct ResultColumn<'r> {
    pub(super) column: usize,
    pub(super) role: Role,
    pub(super) influence: Influence<'r>,
    pub(super) guards: Guards,
    value: Formula,
}

impl<'r> ResultColumn<'r> {
    /// Without those whose cells the rules themselves test, as `if(time > 0, time, ...)` does.
    pub(super) fn all(rules: &'r BoundRules) -> Vec<Self> {
        let mut all = Vec::new();
        // By column: its uses so far that hold for every row, and so make the same use again needless.
        let mut plain_uses = vec![Vec::new(); rules.reader.schema.names.len()];
        for influence in rules.program.influences(&rules.by) {
            let Expr::Column(column) = *influence.part else { continue };
            let conditions = influence.guards.iter().map(|guard| guard.condition);
            let is_tested = conditions.flat_map(|part| rules.program.own_parts(part)).any(|part| {
                matches!(part, Expr::Compare(..) | Expr::Same(_) | Expr::SameText(_))
                    && (rules.program.own_parts(part).iter())
                        .any(|side| matches!(side, Expr::Column(at) if *at == column))
            });
            let own_use = (influence.better, influence.decides);
            let is_known = plain_uses[column].contains(&own_use);
            if !is_tested && !is_known && !rules.program.searched_columns[column] {
                let (role, guards) = (Role::of(column, rules), Guards::of(&influence, rules));
                if guards.0.is_empty() && influence.bases.is_empty() && !influence.is_of_the_worst {
                    plain_uses[column].push(own_use);
                }
                let value = formula_of(influence.part, rules);
                all.push(Self { column, role, influence, guards, value });
            }
        }
        all
    }

    pub(super) fn lowest_wins(&self) -> bool {
        self.influence.better == Better::Lower
    }

    /// The key of `--by` that it goes into, if that only breaks ties.
    pub(super) fn tie_break(&self) -> Option<usize> {
        match self.influence.decides {
            Decides::Key(key @ 1..) => Some(key),
            _ => None,
        }
    }

    /// Whether it is one of several columns in a sum.
    pub(super) fn is_a_term(&self, rules: &BoundRules) -> bool {
        !columns_in(self.influence.other_terms.iter().copied(), rules).is_empty()
    }

    /// Whether the batch may have a duration in the column.
    pub(super) fn may_have_durations(&self, values: &mut Evaluator<'_>) -> bool {
        values.columns.floats(self.column).is_none()
            && values.columns.column(self.column).is_none_or(|vector| {
                vector.kind == Kind::Duration || has_declined(&vector.known_states())
            })
    }

    /// The `rows` are in ascending order.
    pub(super) fn read<'a>(&'a self, values: &mut Evaluator<'a>, rows: &[usize]) -> Amounts {
        if let Some(floats) = values.columns.floats(self.column) {
            let sizes = rows.iter().map(|&row| floats[row]).collect();
            return Amounts { sizes, plus: Vec::new(), has_durations: false };
        }
        let vector = values.columns.column(self.column);
        let vector = vector.as_deref();
        let mut has_durations = false;
        let mut size = |row: usize| match vector {
            Some(vector) if vector.state(row) == PRESENT && vector.kind.is_amount() => {
                has_durations |= vector.kind == Kind::Duration;
                let (top, bottom) = vector.terms(row);
                top as f64 / bottom as f64
            }
            Some(vector) if vector.state(row) != DECLINED => f64::NAN,
            _ => match values.row.at(row).scalar(&self.value) {
                Ok(Ok(value)) if value.kind.is_amount() => {
                    has_durations |= value.kind == Kind::Duration;
                    value.amount.to_f64()
                }
                _ => f64::NAN,
            },
        };
        let plain = vector.filter(|it| !has_declined(&it.states) && it.kind.is_amount());
        let plain = plain.and_then(|it| {
            Some((it.kind, it.common_denominator()? as f64, it.float_numerators(0..it.len())?))
        });
        let sizes: Vec<f64> = match plain {
            Some((kind, bottom, mut sizes)) => {
                if rows.len() < sizes.len() {
                    sizes = rows.iter().map(|&row| sizes[row]).collect();
                }
                if bottom != 1.0 {
                    sizes.iter_mut().for_each(|top| *top /= bottom);
                }
                has_durations = kind == Kind::Duration && sizes.iter().any(|it| !it.is_nan());
                sizes
            }
            None => rows.iter().map(|&row| size(row)).collect(),
        };
        let mut examples = values.columns.examples.iter();
        let may_have_plus = examples
            .any(|example| example.column == self.column && example.forms.contains(Forms::PLUS));
        let has_plus = |&row: &usize| {
            matches!(values.frame.batch.cell(row, self.column),
                Value::Cell(_, text) if text.trim_start().starts_with(['+', '＋']))
        };
        let plus = if may_have_plus { rows.iter().map(has_plus).collect() } else { Vec::new() };
        Amounts { sizes, plus, has_durations }
    }
}

/// A column's cells in some rows of a batch.
pub(super) struct Amounts {
    /// Seconds or plain numbers. Any other cell is NaN.
    pub(super) sizes: Vec<f64>,
    /// Whether each is written with a `+`; empty if none is.
    plus: Vec<bool>,
    pub(super) has_durations: bool,
}

impl Amounts {
    pub(super) fn has_plus(&self, at: usize) -> bool {
        self.plus.get(at) == Some(&true)
    }
}

/// A cell that a refusal may show.
#[derive(Clone)]
pub(super) struct ShownCell {
    pub(super) line: u64,
    pub(super) text: String,
    pub(super) size: f64,
}

impl ShownCell {
    /// Its line is counted from the batch's first.
    pub(super) fn new(batch: &Batch<'_>, row: usize, column: usize, size: f64) -> Self {
        Self { line: batch.offset(row).line, text: batch.text(row, column).trim().into(), size }
    }

    pub(super) fn placed(self, first_line: u64) -> Self {
        Self { line: first_line + self.line, ..self }
    }

    pub(super) fn with_line(&self) -> Message {
        message![quote(&self.text), " on ", line(self.line)]
    }
}

/// The values of the keys before some key, which name the tie that it breaks.
pub(super) type Tie = Vec<Option<String>>;

/// The tie that a row is in before this key of `--by`.
pub(super) fn tie_of<'a>(
    rules: &'a BoundRules,
    key: usize,
    values: &mut Evaluator<'a>,
    row: usize,
) -> Tie {
    let earlier = rules.by[..key].iter().map(|key| values.row.at(row).scalar(&key.formula));
    earlier.map(|value| Some(value.ok()?.ok()?.amount.as_fraction())).collect()
}

/// For each tie among the ranked rows before this key: the least and the greatest value of the key.
pub(super) fn ranges_by_tie(kept: &Store, key: usize) -> HashMap<Tie, [f64; 2]> {
    let mut ranges = HashMap::<Tie, [f64; 2]>::default();
    for chunk in &kept.chunks {
        for row in 0..chunk.len() {
            let number = |key: usize| match chunk.keys[key + 1].get(row) {
                KeyValue::Number(number) => Some(number),
                _ => None,
            };
            let Some(size) = number(key).map(|number| number.to_f64()) else { continue };
            let tie = (0..key).map(|key| Some(number(key)?.as_fraction())).collect();
            let [least, greatest] = ranges.entry(tie).or_insert([size; 2]);
            (*least, *greatest) = (least.min(size), greatest.max(size));
        }
    }
    ranges
}
