//! Choosing among marks by their size, as in dropping the lowest, where their maxima differ.

use crate::base::message::{Message, message};
use crate::engine::binding::rules::BoundRules;
use crate::formula::{Expr, Program};
use crate::table::CellReader;
use crate::value::Number;

/// A row that is not ranked holds the maxima if one of its cells has any of these.
const LABELS: [&str; 8] = [
    "possible",
    "out of",
    "available",
    "full marks",
    "max points",
    "max marks",
    "maximum points",
    "maximum mark",
];

/// In a column's name, these stand before its maximum, and these after it.
const BEFORE: [&str; 4] = ["/", "out of", "(max", "pts:"];
const AFTER: [&str; 3] = ["pts)", "points)", "marks)"];

/// What a column's marks are out of, and what shows that.
pub(super) struct Maximum {
    pub(super) amount: Number,
    pub(super) line: Option<u64>,
    pub(super) evidence: Message,
}

/// The sets of columns among which a key chooses by the marks as they stand.
pub(super) fn chosen_among(rules: &BoundRules) -> Vec<Vec<usize>> {
    let parts = rules.program.sources(rules.by.iter().map(|key| &key.formula.expr));
    let columns = |values: Vec<&Expr>| -> Vec<usize> {
        values.into_iter().filter_map(|value| bare_column(&rules.program, value)).collect()
    };
    // With `--unpivot`, it chooses among the rows that it made of those columns.
    let among_rows = |part: &Expr| {
        let &Expr::Held(slot) = part else { return None };
        let column = bare_column(&rules.program, rules.program.gatherings[slot].chosen_among()?)?;
        Some(rules.reader.schema.sources(column).to_vec())
    };
    let unpivoted = Vec::from_iter(parts.iter().copied().filter_map(among_rows));
    parts
        .into_iter()
        .flat_map(Expr::choices)
        .map(columns)
        .chain(unpivoted)
        .filter(|set| set.len() > 1)
        .collect()
}

fn bare_column(program: &Program, expr: &Expr) -> Option<usize> {
    match program.unnamed(expr) {
        Expr::Column(column) => Some(*column),
        Expr::Settle(inner) => bare_column(program, inner),
        Expr::Coalesce(values) => bare_column(program, values.first()?),
        _ => None,
    }
}

/// A label opens the cell or ends it, so `Marked out of` has one, and `ran out of time` and `unavailable` have none.
pub(super) fn labels_maxima(cell: &[u8]) -> bool {
    const UNITS: [&str; 7] = ["", "s", "points", "pts", "marks", "mark", "score"];
    let is_a_unit =
        |word: &[u8]| UNITS.iter().any(|unit| word.eq_ignore_ascii_case(unit.as_bytes()));
    let is_at = |at: usize, label: &str| {
        cell[at..].split_at_checked(label.len()).is_some_and(|(own, rest)| {
            own.eq_ignore_ascii_case(label.as_bytes())
                && (!cell[..at].iter().any(u8::is_ascii_alphabetic)
                    || rest.split(|byte| !byte.is_ascii_alphabetic()).all(is_a_unit))
        })
    };
    let starts_a_word = |&at: &usize| {
        cell[at].is_ascii_alphabetic() && (at == 0 || !cell[at - 1].is_ascii_alphabetic())
    };
    (0..cell.len()).filter(starts_a_word).any(|at| LABELS.iter().any(|label| is_at(at, label)))
}

/// As in `Quiz /20`, `Quiz (out of 20)` or `Quiz (20 pts)`, but not `Quiz 3/14`, which may be a date.
pub(super) fn in_name(name: &str) -> Option<Maximum> {
    let name = name.to_lowercase();
    let is_of_number = |sign: char| sign.is_ascii_digit() || sign == '.';
    let after_word = |word: &&str| {
        let (start, rest) = name.rsplit_once(word)?;
        let number = rest.trim_matches([' ', ')', ']', ':']);
        (!start.ends_with(is_of_number) && !number.is_empty())
            .then(|| Number::of_literal(number))?
    };
    let before_word = |word: &&str| {
        let number = name.trim_end().strip_suffix(word)?.rsplit_once('(')?.1.trim();
        (!number.is_empty()).then(|| Number::of_literal(number))?
    };
    let amount =
        BEFORE.iter().find_map(after_word).or_else(|| AFTER.iter().find_map(before_word))?;
    Some(Maximum { amount, line: None, evidence: "its name".into() })
}

/// The line and the words of the refusal, if two of the columns have different maxima.
pub(super) fn clash(
    columns: &[usize],
    maximum_of: impl Fn(usize) -> Option<Maximum>,
    reader: &CellReader,
) -> Option<(Option<u64>, Message)> {
    let mut known = columns.iter().filter_map(|&column| Some((column, maximum_of(column)?)));
    let first = known.next()?;
    let other = known.find(|(_, maximum)| maximum.amount != first.1.amount)?;
    let line = other.1.line.or(first.1.line);
    let [first, other] = [first, other].map(|(column, Maximum { amount, evidence, .. })| {
        message![reader.column_named(column), format!(" is out of {amount} ("), evidence, ")"]
    });
    let rest = ", so the lowest mark need not be the worst, and a key chooses among them by size: divide each by its maximum first";
    Some((line, message![first, " and ", other, rest]))
}
