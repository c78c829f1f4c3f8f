//! The way in. A plain sheet is ranked as it is read. Rules that need other rows than one's own have
//! the whole table put together, its competitors found and those values gathered first, unless one pass
//! gives them all.

use std::sync::Arc;

use super::binding::rules::BoundRules;
use super::binding::settings::RankOptions;
use super::blame::blame_source;
use super::checks::{self, InputFile};
use super::combine::{Assembled, Joins, Layout, Sides, assemble, stack_up};
use super::gather::{Rows, Tables};
use super::group::competitors::{Competitors, FirstRows, KnownNames, require_few_enough};
use super::many_rows::{
    add_lacking_rows, gather, hold_copies, needs_one_pass, new_world, reads_rows_once,
};
use super::plan::{Earlier, check_own_rows, find_competitors, rank_rows};
use super::stages::RowsAfter;
use super::standings::collector::{Collector, Findings};
use super::standings::report::Ranked;
use crate::base::message::{message, option};
use crate::formula::Program;
use crate::table::{NamedTable, Schema, Source, Table};
use crate::{Error, Options};

pub(super) fn bind(
    layout: &mut Layout,
    rules: &RankOptions,
) -> Result<(Option<Sides>, BoundRules), Error> {
    let stacked = || layout.schema_of(layout.shape.sides.start);
    let sides = (!rules.sides.is_empty())
        .then(|| Sides::bind(rules, &stacked(), &layout.shape))
        .transpose()?;
    layout.shape.side_parameters =
        sides.as_ref().map(|it| it.parameters.clone()).unwrap_or_default();
    layout.shape.side_inputs =
        sides.as_ref().map(|it| it.used_columns().to_vec()).unwrap_or_default();
    layout.shape.files.width = layout.shape.sides.start;
    layout.shape.files.sides = sides.as_ref().map(Sides::copied_columns).unwrap_or_default();
    Ok((sides, BoundRules::bind(rules, &layout.schema, &layout.shape)?))
}

/// Fails unless the rules can be applied to one sheet with these columns.
pub(crate) fn fit(rules: &RankOptions, schema: &Schema) -> Result<(), Error> {
    bind(&mut Layout::of_one(schema, ("", ""), rules)?, rules).map(drop)
}

/// Ranks one source, which has this name and stem. Unless `keeps_all_rows`, those behind the cutoff
/// may be dropped.
pub(crate) fn run(
    source: impl Source,
    (name, stem): (&str, &str),
    rules: &RankOptions,
    options: &Options,
    keeps_all_rows: bool,
) -> Result<Ranked, Error> {
    let mut layout = Layout::of_one(source.schema(), (name, stem), rules)?;
    let (_, mut bound) = bind(&mut layout, rules)?;
    let is_one_pass = source.table().is_none()
        && !bound.is_unpivoted()
        && needs_one_pass(&bound)
        && !options.kernel.is_careful();
    if is_one_pass || !bound.needs_table() {
        checks::on_rules(&bound)?;
        let input =
            InputFile { schema: source.schema(), columns: &layout.columns[0], is_joined: false };
        let notes = checks::on_input(&input, &bound)?;
        bound.notes.extend(notes);
    }
    if !bound.needs_table() {
        return rank_rows(source, bound, Earlier::default(), options, keeps_all_rows);
    }
    if is_one_pass {
        return run_in_one_pass(source, bound, options, keeps_all_rows);
    }
    let input =
        NamedTable { table: source.into_table(options)?, name: name.into(), stem: stem.into() };
    run_tables(vec![input], (Vec::new(), &[]), rules, options, keeps_all_rows)
}

/// Ranks competitors without keeping their rows. [`run_tables`] is the plain twin.
fn run_in_one_pass(
    source: impl Source,
    mut rules: BoundRules,
    options: &Options,
    keeps_all_rows: bool,
) -> Result<Ranked, Error> {
    let reading = source.schema().with_its_blocks(*options);
    let Collector { first_rows, findings, .. } =
        find_competitors(source, RowsAfter::Gone, &rules, &KnownNames::default(), &reading)?;
    let first_rows = first_rows.expect("they were asked for");
    let (table, earlier) =
        gather_from_first_rows(first_rows, findings, &mut rules, &options.for_sheets(1))?;
    rank_rows(&table, rules, earlier, options, keeps_all_rows)
}

/// Gathers the values of competitors whose rows have given all that is wanted of them.
fn gather_from_first_rows(
    FirstRows { table, origins }: FirstRows,
    findings: Findings,
    rules: &mut BoundRules,
    options: &Options,
) -> Result<(Table, Earlier), Error> {
    rules.reader.schema.columns = table.schema.columns.clone();
    let (competitors, mut earlier) = (Competitors::of_first_rows(table.len()), Earlier::default());
    earlier.findings = findings;
    earlier.findings.counters.rows = 0;
    rules.gathered.held = vec![None; rules.program.gatherings.len()];
    let tables =
        Tables { rows: Rows::Gone(&origins), first_rows: &table, competitors: &competitors };
    gather(tables, rules, &[], options, &mut earlier.findings)?;
    Ok((table, earlier))
}

/// Stacks the `inputs`, and joins each of the others on its keys.
pub(crate) fn run_tables(
    mut inputs: Vec<NamedTable>,
    (mut joined, on): (Vec<NamedTable>, &[String]),
    rules: &RankOptions,
    options: &Options,
    keeps_all_rows: bool,
) -> Result<Ranked, Error> {
    let sources_note = checks::duplicate::tell_sources_apart(&mut inputs, rules);
    let mut layout = Layout::new(&inputs, &joined, on, rules)?;
    let (sides, bound) = bind(&mut layout, rules)?;
    checks::on_rules(&bound)?;
    let (files, passes) = (&layout.shape.files, options.for_sheets(1));
    let rank_name = rules.rank_name.as_deref().unwrap_or("rank");
    let bind_for_the_sheet = |schema: &Schema| {
        let bound = bound.is_unpivoted().then(|| BoundRules::bind(rules, schema, &layout.shape));
        Ok::<_, Error>(bound.transpose()?.map(BoundRules::for_the_sheet))
    };
    let of_the_sheet = bind_for_the_sheet(&layout.schema)?;
    let of_the_sheet = of_the_sheet.as_ref().unwrap_or(&bound);
    checks::duplicate::look_at_files(&inputs, &layout.columns, of_the_sheet, rank_name, &passes)?;
    let place = |line| files.place(line);
    let placed = |error: Error| if files.len() > 1 { error.placed(&place) } else { error };
    let sheet = stack_up(&layout, inputs, &mut joined, (sides.as_ref(), of_the_sheet), &passes)
        .map_err(placed)?;
    let Schema { columns, locale, .. } = sheet.schema.clone();
    let own_rows = bind_for_the_sheet(&Schema { columns, locale, ..layout.schema.clone() })?;
    let own_rows = own_rows
        .map(|rules| check_own_rows(&sheet, &rules, &passes))
        .transpose()
        .map_err(placed)?;
    let summary_rows = own_rows.as_ref().map_or(&[][..], |found| &found.summary_rows);
    let placed = |error: Error| placed(blame_source(error, &sheet, &layout.schema));
    let Assembled { mut table, byes, mut joins } = assemble(
        &layout,
        sheet.clone(),
        joined,
        (sides.as_ref(), &bound, rules),
        summary_rows,
        &passes,
    )
    .map_err(placed)?;
    table.notes.extend(sources_note);
    // The reader of the first binding knew nothing of the rows.
    let mut bound = BoundRules::bind(rules, &table.schema, &layout.shape)?;
    bound.gathered.byes = byes.into();
    let ranked = prepare(table, &mut bound, &layout, &mut joins, &passes).and_then(
        |(table, mut earlier)| {
            if let Some(own_rows) = own_rows {
                earlier.findings.notes.extend(own_rows.notes);
                earlier.findings.set_aside_lines = own_rows.set_aside_lines;
            }
            rank_rows(&table, bound, earlier, options, keeps_all_rows)
        },
    );
    let mut ranked = ranked.map_err(|error| placed(joins.blame(error, &passes)))?;
    ranked.columns_by_input = layout.columns.clone();
    if files.len() > 1 {
        ranked.notes = ranked.notes.into_iter().map(|note| note.placed(&place)).collect();
    }
    Ok(ranked)
}

/// Gathers all values that come from other rows, and gives the table of what is to be ranked.
fn prepare(
    mut table: Table,
    rules: &mut BoundRules,
    layout: &Layout,
    joins: &mut Joins,
    options: &Options,
) -> Result<(Table, Earlier), Error> {
    let (mut earlier, mut notes) = (Earlier::default(), std::mem::take(&mut table.notes));
    notes.extend(joins.review(rules, options)?);
    require_few_enough(table.len())?;
    // What is kept by row would outweigh a wide sheet itself.
    if rules.is_unpivoted()
        && needs_one_pass(rules)
        && rules.program.calculated_joins.is_empty()
        && !options.kernel.is_careful()
        && let Collector { first_rows: Some(first_rows), mut findings, .. } = find_competitors(
            &table,
            RowsAfter::FirstsOf(&table),
            rules,
            &KnownNames::default(),
            options,
        )?
    {
        findings.notes.splice(0..0, notes);
        rules.gathered.byes = Arc::default();
        return gather_from_first_rows(first_rows, findings, rules, options);
    }
    if !reads_rows_once(rules) {
        table.keep_numbers();
    }
    hold_copies(&table, rules, options)?;
    let mut competitors = Competitors { counts: vec![true; table.len()], ..Competitors::default() };
    let Program { has_competitors, gatherings, calculated_joins, .. } = &rules.program;
    if *has_competitors || !gatherings.is_empty() || !calculated_joins.is_empty() {
        let known = joins.known_names();
        let find = |rules: &BoundRules| {
            find_competitors(&table, RowsAfter::Kept(&table), rules, &known, options)
        };
        let mut collector = find(rules)?;
        if collector.competitors.may_have_byes
            && let Some((rows, note)) = checks::placeholder::byes(&table, rules, options)?
        {
            let byes = Arc::make_mut(&mut rules.gathered.byes);
            byes.resize(table.len(), false);
            rows.into_iter().for_each(|row| byes[row] = true);
            notes.push(note);
            collector = find(rules)?;
        }
        competitors = collector.competitors;
        // Rows go through the filters again when they are ranked.
        if rules.program.has_competitors {
            earlier.findings = collector.findings;
            earlier.findings.counters.rows = 0;
        }
    }
    let narrow = layout.schema_of(layout.shape.sides.end);
    let events = add_lacking_rows(
        &mut table,
        &mut competitors,
        rules,
        (narrow, |added, rules: &BoundRules| joins.extend(added, rules, options)),
        options,
        &mut earlier.findings.notes,
    )?;
    earlier.findings.notes.splice(0..0, notes);
    let mut first_rows = table.only(&competitors.first_rows);
    first_rows.keep_numbers();
    let tables =
        Tables { rows: Rows::Kept(&table), first_rows: &first_rows, competitors: &competitors };
    earlier.details.workings = gather(tables, rules, &events, options, &mut earlier.findings)?;
    earlier.findings.notes.extend(joins.review_calculated(&new_world(tables, rules, options))?);
    if !rules.program.has_competitors {
        return Ok((table, earlier));
    }
    if rules.is_by_row && rules.is_unpivoted() {
        require_one_rank_a_row(rules)?;
    }
    earlier.details.first_row_by_row = rules.is_by_row.then(|| competitors.first_row_by_row());
    earlier.details.owners = Some(competitors.of_row.clone());
    earlier.details.events = events;
    if rules.explain.is_some() || !rules.spreads.is_empty() {
        earlier.details.keep_rows(table, competitors);
    }
    Ok((first_rows, earlier))
}

/// Where each row of the input is to get a rank, that must be the same for all that `--unpivot` makes of it.
fn require_one_rank_a_row(rules: &BoundRules) -> Result<(), Error> {
    let width = rules.reader.schema.unpivot.as_ref().map_or(0, |unpivot| unpivot.label_column());
    let naming = rules.inputs_of(rules.per_formulas.iter().chain(&rules.each_formulas));
    if naming.iter().any(|column| (width..rules.program.files.width).contains(column)) {
        let cause = " gives the rows that it makes of one to several competitors, so that row has no one rank";
        return Err(Error::rules(message![option("unpivot"), cause]));
    }
    Ok(())
}
