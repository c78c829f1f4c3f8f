//! `number()` of a date among cells that are not dates: a spreadsheet has taken a score such as 2-1 for one.

use crate::Error;
use crate::base::message::{line, message, quote};
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::suspects::{is_checked, operations};
use crate::engine::checks::table::UNIT;
use crate::engine::scan::scanner::BatchScanner;
use crate::engine::scan::stage::{Commit, RowStage, SoFar, in_turn};
use crate::formula::Expr;
use crate::value::spell;

const MONTHS: &str = "jan feb mar apr may jun jul aug sep sept oct nov dec mär mrz mai okt dez";

struct Example {
    line: u64,
    text: String,
}

/// The first cell of a column that is a date, and the first with another number.
#[derive(Default)]
struct Examples {
    date: Option<Example>,
    other: Option<Example>,
}

struct SearchedColumn {
    column: usize,
    decides: bool,
    seen: SoFar<Examples>,
}

struct DatesAmongScores<'r> {
    rules: &'r BoundRules,
    columns: Vec<SearchedColumn>,
}

pub(super) fn stage(rules: &BoundRules) -> Option<Box<dyn RowStage + '_>> {
    let mut columns: Vec<SearchedColumn> = Vec::new();
    for operation in operations(rules) {
        let Expr::NumberIn(parts) = operation.expr else { continue };
        for part in rules.program.own_parts(&parts[0]) {
            if let Expr::Column(column) = *part
                && !columns
                    .iter()
                    .any(|known| known.column == column && known.decides >= operation.decides)
            {
                columns.push(SearchedColumn {
                    column,
                    decides: operation.decides,
                    seen: SoFar::default(),
                });
            }
        }
    }
    (!columns.is_empty())
        .then(|| Box::new(DatesAmongScores { rules, columns }) as Box<dyn RowStage>)
}

/// With a year of four digits, or as a spreadsheet shows a day and a month: `2-Jan`.
fn is_a_date(text: &str) -> bool {
    let pieces = || text.split(['-', '/', '.', ' ']).filter(|piece| !piece.is_empty());
    let is_a_month = |piece: &str| {
        MONTHS.split(' ').any(|month| piece.len() >= 3 && month == piece.to_lowercase())
    };
    let has_a_year = text.as_bytes().windows(4).any(|four| four.iter().all(u8::is_ascii_digit));
    pieces().any(is_a_month)
        && pieces().all(|piece| is_a_month(piece) || piece.parse::<u16>().is_ok())
        || has_a_year && matches!(spell(text), Ok(Some(spelled)) if spelled.kind.is_date())
}

impl RowStage for DatesAmongScores<'_> {
    fn finish<'s: 'a, 'a>(
        &'s self,
        scanner: &mut BatchScanner<'a>,
    ) -> Result<Option<Commit<'s>>, Error> {
        let examples_of = |searched: &SearchedColumn| {
            let mut found = Examples::default();
            for row in
                (0..scanner.batch.len()).filter(|&row| is_checked(scanner, row, searched.decides))
            {
                let text = scanner.batch.text(row, searched.column);
                if text.contains(char::is_numeric) {
                    let first =
                        if is_a_date(text.trim()) { &mut found.date } else { &mut found.other };
                    first.get_or_insert_with(|| Example {
                        line: scanner.batch.offset(row).line,
                        text: text.trim().into(),
                    });
                }
            }
            found
        };
        let found: Vec<Examples> = self.columns.iter().map(examples_of).collect();
        in_turn(move |_, start| {
            let placed = |example: Example| Example { line: start.line + example.line, ..example };
            for (searched, found) in self.columns.iter().zip(found) {
                let mut seen = searched.seen.get();
                seen.date = seen.date.take().or(found.date.map(placed));
                seen.other = seen.other.take().or(found.other.map(placed));
                if let Examples { date: Some(date), other: Some(other) } = &*seen {
                    let cause = message![
                        self.rules.reader.column_named(searched.column),
                        ": ",
                        quote(&date.text),
                        " is a date, unlike ",
                        quote(&other.text),
                        " on ",
                        line(other.line),
                        ", and number() would read its parts: if a spreadsheet made it of a score, type that again as text"
                    ];
                    return Err(UNIT.refusal(date.line, cause));
                }
            }
            Ok(())
        })
    }
}
