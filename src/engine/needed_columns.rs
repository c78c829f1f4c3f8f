//! Which columns of a frame the rules and the checks read, for a caller that pays to convert each.
//!
//! A check knows its columns by their names. Only labels such as Total and DSQ may be in any column of
//! text, and the first and the last rows show whether one is likely to have any.

use super::binding::output::Content;
use super::binding::rules::BoundRules;
use super::binding::settings::RankOptions;
use super::checks::{self, duplicate, status};
use super::combine::Layout;
use super::whole::bind;
use crate::base::text::folded;
use crate::formula::Target;
use crate::table::{
    Dialect, Schema, is_a_label, names_competitors, names_dates, names_events, names_ids,
};

/// Up to this many cells of text are all read, as to choose among them would gain nothing.
const FEW_CELLS: usize = 1 << 16;

/// So many rows are looked at, at each end.
const ROWS_AT_AN_END: usize = 32;

/// By column: whether it is needed. `None` if the rules do not fit, which only the whole table can tell
/// properly. `cells` gives the texts of some columns in so many rows at each end.
pub(crate) fn needed_columns(
    rules: &RankOptions,
    (names, are_texts, rows): (&[String], &[bool], usize),
    cells: impl FnOnce(&[usize], usize) -> Vec<Vec<String>>,
) -> Option<Vec<bool>> {
    let schema = Schema {
        names: names.into(),
        header_line: None,
        dialect: Dialect { counts_rows: true, ..Dialect::PLAIN },
        locale: None,
        columns: None,
        workbook: Default::default(),
        unpivot: None,
    };
    let mut layout = Layout::of_one(&schema, ("", ""), rules).ok()?;
    let (_, bound) = bind(&mut layout, rules).ok()?;
    checks::on_rules(&bound).ok()?;
    // A row of maxima may have its label in any column, and in any row.
    (!bound.is_unpivoted() && bound.program.columns_with_maxima.is_empty()).then_some(())?;
    let mut needed = named_by_the_rules(rules, &bound, &layout.shape.side_inputs, names);

    let mut texts = (0..names.len()).filter(|&column| are_texts[column]);
    let are_few = texts.clone().count().saturating_mul(rows) <= FEW_CELLS;
    let may_be_legs = !bound.by[0].is_descending && !bound.program.has_competitors;
    let mut unread = Vec::from_iter(texts.clone().filter(|&column| !needed[column]));
    let first_text = texts.next();
    for (column, name) in names.iter().enumerate() {
        needed[column] = needed[column]
            || column == 0
            || are_texts[column] && (are_few || first_text == Some(column))
            || [names_competitors, names_ids, names_events, names_dates, duplicate::may_name_dates]
                .iter()
                .any(|is_named_so| is_named_so(name))
            || status::is_known_by_name(name, are_texts[column]);
    }

    let is_open = |name: &str| !names_competitors(name) && !status::is_known_by_name(name, true);
    unread.retain(|&column| !needed[column] || may_be_legs && is_open(&names[column]));
    if !unread.is_empty() {
        for (&column, cells) in unread.iter().zip(cells(&unread, ROWS_AT_AN_END)) {
            let is_telling = may_have_labels(&cells, !bound.by[0].is_descending);
            // A DNF in one leg of a race is judged by the other legs, which may be of any type.
            if is_telling && may_be_legs {
                return Some(vec![true; names.len()]);
            }
            needed[column] |= is_telling;
        }
    }
    Some(needed)
}

/// Those that a rule reads, prints or replaces, and those whose names could be taken for theirs.
fn named_by_the_rules(
    rules: &RankOptions,
    bound: &BoundRules,
    side_inputs: &[bool],
    names: &[String],
) -> Vec<bool> {
    let mut columns = [bound.naming_inputs(), bound.inputs_of(&bound.program.derived)].concat();
    for flags in [&bound.program.used_columns[..], side_inputs] {
        columns.extend((0..flags.len()).filter(|&column| flags[column]));
    }
    let printed = bound.output.iter().filter(|_| bound.has_selection);
    columns.extend(printed.filter_map(|(_, content)| match *content {
        Content::Column(Target::Input(column)) => Some(column),
        _ => None,
    }));
    let read = columns.into_iter().filter_map(|column| names.get(column));
    let given = rules.derived.iter().map(|(name, _)| name);
    let given = given.chain(rules.labels.iter().map(|label| &label.name));
    let taken = read.chain(given).map(|name| folded(name));
    let taken = foldhash::HashSet::from_iter(taken);
    let rank_name = folded(rules.rank_name.as_deref().unwrap_or("rank"));
    let is_taken = |name: String| taken.contains(&name) || name.starts_with(&rank_name);
    names.iter().map(|name| is_taken(folded(name))).collect()
}

/// Whether these cells have a label, may be statuses that are all fine so far, or may be the legs of a race.
fn may_have_labels(cells: &[String], lowest_wins: bool) -> bool {
    let is_a_time = |cell: &str| {
        cell.starts_with(|first: char| first.is_ascii_digit()) && cell.contains([':', '.', ','])
    };
    let mut cells = cells.iter().map(|cell| cell.trim());
    cells.clone().all(status::is_fine)
        || cells.any(|cell| is_a_label(cell) || lowest_wins && is_a_time(cell))
}
