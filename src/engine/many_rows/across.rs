//! `--across`: puts the events in order, and sees to it that each competitor has one row for each.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::pass_checks::PASS_CHECKS;
use crate::base::message::{line, message, option};
use crate::base::note::Note;
use crate::base::text::{counted, excerpt};
use crate::engine::competitors::Competitors;
use crate::engine::gather::{Rows, Tables, World};
use crate::engine::key_table::shown;
use crate::engine::rules::BoundRules;
use crate::formula::{Expr, Level, NO_GROUP};
use crate::table::{Batch, CellReader, Part, RowsDraft, Schema, Table, TypedColumn};
use crate::value::Number;
use crate::{Error, Options};

const MOST_CELLS: u64 = 100_000_000;
const ROWS_A_PART: usize = 2048;
const SHOWN_EVENTS: usize = 12;

/// The events of a group of `--per`, each with its first row.
type EventRows = BTreeMap<u32, u32>;

/// A row to add: its competitor, its event's place in the order, and a row of that event.
struct Lacking {
    competitor: u32,
    event: u32,
    example: u32,
}

/// Returns the events' names, in their order. The added rows have the `narrow` schema until they have
/// gone through `join`.
pub(in crate::engine) fn add_lacking_rows(
    table: &mut Table,
    competitors: &mut Competitors,
    rules: &mut BoundRules,
    (narrow, join): (Schema, impl FnOnce(Table, &BoundRules) -> Result<Table, Error>),
    options: &Options,
    notes: &mut Vec<Note>,
) -> Result<Vec<String>, Error> {
    let Some(event) = &rules.event else { return Ok(Vec::new()) };
    let world = World::new(
        Tables { rows: Rows::Kept(table), first_rows: table, competitors },
        rules,
        options,
        PASS_CHECKS,
    );
    let (events, names) = world.named_groups(Level::Row, std::slice::from_ref(event))?;
    let groups = world.named_groups(Level::Row, &rules.per_formulas)?.0;
    let names: Vec<String> = (0..names.len() as u32).map(|it| shown(names.name(it))).collect();
    if let Some(empty) = names.iter().position(String::is_empty) {
        let row = events.of.iter().position(|&it| it as usize == empty).unwrap_or_default();
        let advice =
            " is empty, so the row belongs to no event: fill it in, or leave the row out with ";
        return Err(Error::data(
            table.line(row),
            message!["column ", excerpt(event.text.trim()), advice, option("where")],
        ));
    }
    let column = if let Expr::Column(at) = event.expr { Some(at) } else { None };
    let order = natural_order(&Vec::from_iter(&names), column, &rules.reader)
        .unwrap_or_else(|| (0..names.len()).collect());
    let mut places = vec![0; order.len()];
    (0..).zip(&order).for_each(|(place, &event)| places[event] = place);
    competitors.events =
        events.of.iter().map(|&it| places.get(it as usize).copied().unwrap_or(NO_GROUP)).collect();
    let names: Vec<String> = order.into_iter().map(|it| names[it].clone()).collect();
    let mut events_of = vec![BTreeMap::new(); groups.count];
    for (row, (&group, &event)) in
        (0u32..).zip(groups.of.iter().zip(&competitors.events)).filter(|it| *it.1.0 != NO_GROUP)
    {
        events_of[group as usize].entry(event).or_insert(row);
    }
    let lacking = lacking_rows(table, competitors, (&groups.of, &events_of), &names)?;
    let mut unordered = None;
    let turns_of = |events: &EventRows| -> BTreeMap<u32, u32> {
        let mut events: Vec<(u32, u32)> =
            events.iter().map(|(&event, &row)| (row, event)).collect();
        events.sort_unstable();
        let own: Vec<&String> = events.iter().map(|it| &names[it.1 as usize]).collect();
        let order = natural_order(&own, column, &rules.reader).unwrap_or_else(|| {
            unordered.get_or_insert_with(|| input_order_note(&own));
            (0..own.len()).collect()
        });
        order.into_iter().map(|at| events[at].1).zip(0..).collect()
    };
    let turns: Vec<_> = events_of.iter().map(turns_of).collect();
    competitors.events_have_an_order = unordered.is_none();
    notes.extend(unordered);
    let turn =
        |(&group, event): (&u32, &u32)| turns.get(group as usize).map_or(NO_GROUP, |it| it[event]);
    competitors.turns = groups.of.iter().zip(&competitors.events).map(turn).collect();
    if lacking.is_empty() {
        return Ok(names);
    }
    let added = join(rows_for(&lacking, table, competitors, rules, narrow, options)?, rules)?;
    notes.push(Note::new(message![
        option("across"),
        format!(
            " added {} for a competitor who had none in an event",
            counted(lacking.len(), "row")
        )
    ]));
    rules.gathered.first_added = Some(table.len());
    let (of_row, byes) =
        (Arc::make_mut(&mut competitors.of_row), Arc::make_mut(&mut rules.gathered.byes));
    // An added side has a bye for its opponent.
    let copies = [true, false].into_iter().take(1 + usize::from(rules.program.has_sides));
    for (row, counts) in
        lacking.iter().flat_map(|row| copies.clone().map(move |counts| (row, counts)))
    {
        if !counts {
            byes.resize(of_row.len(), false);
            byes.push(true);
        }
        of_row.push(if counts { row.competitor } else { NO_GROUP });
        competitors.events.push(row.event);
        competitors.turns.push(competitors.turns[row.example as usize]);
        competitors.counts.push(counts);
    }
    table.append(added, 0);
    rules.reader.schema.columns = table.schema.columns.clone();
    Ok(names)
}

fn input_order_note(names: &[&String]) -> Note {
    let more = if names.len() > SHOWN_EVENTS { ", ..." } else { "" };
    let listed: Vec<_> = names.iter().take(SHOWN_EVENTS).map(excerpt).collect();
    Note::new(format!("the events are in the order of the input: {}{more}", listed.join(", ")))
}

/// By value, or by the one number in which the names differ.
fn natural_order(
    names: &[&String],
    column: Option<usize>,
    reader: &CellReader,
) -> Option<Vec<usize>> {
    let by_value = || {
        let values: Vec<_> =
            names.iter().map(|name| reader.as_typed(column, name)).collect::<Option<_>>()?;
        let are_alike = values.iter().all(|it| it.kind.with(values[0].kind).is_some());
        are_alike.then(|| values.into_iter().map(|it| it.amount).collect::<Vec<_>>())
    };
    let by_number = || {
        let runs: Vec<Vec<&[u8]>> = names
            .iter()
            .map(|it| {
                it.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect()
            })
            .collect();
        let at =
            (0..runs[0].len()).find(|&at| runs.iter().any(|it| it.get(at) != runs[0].get(at)))?;
        let number = |own: &Vec<&[u8]>| {
            let is_alike = own.len() == runs[0].len() && own[at + 1..] == runs[0][at + 1..];
            Number::decimal(
                own.get(at).filter(|it| is_alike && it[0].is_ascii_digit())?.iter().copied(),
                0,
            )
            .ok()
        };
        runs.iter().map(number).collect()
    };
    let mut order: Vec<usize> = (0..names.len()).collect();
    if names.len() > 1 {
        let keys = by_value().or_else(by_number)?;
        order.sort_by_key(|&it| &keys[it]);
    }
    Some(order)
}

/// Fails if a competitor has two rows for one event. `groups` has each row's group of `--per`.
fn lacking_rows(
    table: &Table,
    competitors: &Competitors,
    (groups, events_of): (&[u32], &[EventRows]),
    names: &[String],
) -> Result<Vec<Lacking>, Error> {
    let events_for = |competitor: usize| {
        &events_of[groups[competitors.first_rows[competitor] as usize] as usize]
    };
    let cells: u64 = (0..competitors.len()).map(|it| events_for(it).len() as u64).sum();
    if cells > MOST_CELLS {
        let size = format!(
            " would make {cells} rows of {} and {}, and the most is 100 million: check that it names the column of events",
            counted(competitors.len(), "competitor"),
            counted(names.len(), "event")
        );
        return Err(Error::data(None, message![option("across"), size]));
    }
    let (rows, mut lacking, mut own) = (competitors.rows(), Vec::new(), Vec::new());
    for competitor in 0..competitors.len() {
        own.clear();
        own.extend(
            rows.get(competitor)
                .iter()
                .map(|&row| (competitors.events[row as usize], row as usize)),
        );
        own.sort_unstable();
        if let Some(pair) = own.windows(2).find(|it| it[0].0 == it[1].0) {
            let opening = format!(
                "this competitor already has a row for {} on ",
                excerpt(&names[pair[0].0 as usize])
            );
            return Err(Error::data(
                table.line(pair[1].1),
                message![
                    opening,
                    line(table.line(pair[0].1)),
                    ", and ",
                    option("across"),
                    " needs just one"
                ],
            ));
        }
        let mut had = own.iter().map(|it| it.0).peekable();
        let absent = events_for(competitor).iter().filter(|it| had.next_if_eq(it.0).is_none());
        lacking.extend(absent.map(|(&event, &example)| Lacking {
            competitor: competitor as u32,
            event,
            example,
        }));
    }
    Ok(lacking)
}

/// Each has the cells that make its competitor and its event, and its competitor's first line.
fn rows_for(
    lacking: &[Lacking],
    table: &Table,
    competitors: &Competitors,
    rules: &BoundRules,
    narrow: Schema,
    options: &Options,
) -> Result<Table, Error> {
    let [own, events] = [
        rules.inputs_of(rules.per_formulas.iter().chain(&rules.each_formulas)),
        rules.inputs_of(&rules.event),
    ];
    let mut copied: Vec<usize> =
        own.iter().chain(&events).copied().filter(|&it| it < narrow.names.len()).collect();
    copied.sort_unstable();
    copied.dedup();
    let first_row = |it: &Lacking| competitors.first_rows[it.competitor as usize];
    let copies = 1 + usize::from(rules.program.has_sides);
    let unnamed = || {
        Error::rules(message![
            option("across"),
            " cannot add rows, as no cell of the input names their competitor or their event"
        ])
    };
    if let Some(columns) = &table.schema.columns {
        let rows = || lacking.iter().flat_map(|it| std::iter::repeat_n(it, copies));
        let lines: Vec<u64> = rows().map(|it| table.line(first_row(it) as usize)).collect();
        let of_competitors = rows().map(|it| first_row(it) as usize).collect();
        let of_events = rows().map(|it| it.example as usize).collect();
        let column = |at: usize| match copied.contains(&at) {
            true => columns.all()[at].picked(if own.contains(&at) {
                &of_competitors
            } else {
                &of_events
            }),
            false => TypedColumn::empty(lines.len()),
        };
        let all = (0..narrow.names.len()).map(column);
        return (!copied.is_empty())
            .then(|| Table::of_schema(narrow.with_columns(all), Some(&lines)))
            .ok_or_else(unnamed);
    }
    let ids: BTreeSet<u32> = lacking.iter().flat_map(|it| [first_row(it), it.example]).collect();
    let (ids, mut cells) = (Vec::from_iter(ids), Vec::new());
    let read = |batch: &Batch<'_>| {
        Ok((0..batch.len())
            .flat_map(|row| copied.iter().map(move |&it| batch.text(row, it).into_owned()))
            .collect::<Vec<_>>())
    };
    table.only(&ids).each_batch(options, read, |some| {
        cells.extend(some);
        Ok(())
    })?;
    let (separator, width) = (narrow.dialect.separator.tidied(), narrow.names.len());
    let mut added = Table::empty(narrow);
    for part in lacking.chunks((ROWS_A_PART * 8 / width).clamp(1, ROWS_A_PART)) {
        let (mut draft, rows) = (
            RowsDraft::new(separator, part.len()),
            part.iter().flat_map(|it| std::iter::repeat_n(it, copies)),
        );
        for row in rows.clone() {
            let mut next = 0;
            for (at, &column) in copied.iter().enumerate() {
                let source = if own.contains(&column) { first_row(row) } else { row.example };
                draft.push_empty(column - std::mem::replace(&mut next, column + 1));
                draft.push(&cells[ids.partition_point(|&it| it < source) * copied.len() + at]);
            }
            draft.push_empty(width - next);
            draft.end_row();
        }
        if draft.has_an_empty_row() {
            return Err(unnamed());
        }
        added
            .push(Part::on_lines(draft.block(), rows.map(|it| table.line(first_row(it) as usize))));
    }
    Ok(added)
}
