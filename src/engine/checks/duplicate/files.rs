//! Refuses a file that is stacked twice, or that holds the standings of the others.

use std::path::Path;

use foldhash::HashMap;

use crate::base::message::message;
use crate::base::note::Note;
use crate::base::text::{excerpt, folded, printable};
use crate::engine::binding::rules::BoundRules;
use crate::engine::binding::settings::RankOptions;
use crate::engine::checks::table::DUPLICATE;
use crate::table::{Batch, CellReader, NamedTable, read_column, stem};
use crate::{Error, Options};

/// What each row of a file gives, in order.
fn by_row<T: Send>(
    input: &NamedTable,
    options: &Options,
    of_batch: impl Fn(&Batch<'_>, &CellReader) -> Vec<T> + Sync,
) -> Result<Vec<T>, Error> {
    let (reader, mut all) = (CellReader::new(&input.table.schema), Vec::new());
    input.table.each_batch(
        options,
        |batch| Ok(of_batch(batch, &reader)),
        |some| {
            all.extend(some);
            Ok(())
        },
    )?;
    Ok(all)
}

/// A file's path, and the sheet that follows it.
fn path_and_sheet(input: &NamedTable) -> (&str, Option<&str>) {
    match input.name.strip_suffix(&input.stem).and_then(|start| start.strip_suffix('#')) {
        Some(path) => (path, Some(&input.stem)),
        None => (&input.name, None),
    }
}

/// The stem without what a browser or a file manager adds to the name of a copy.
fn original(stem: &str) -> String {
    let stem = stem.to_lowercase();
    let numbered = stem.strip_suffix(')').and_then(|start| start.rsplit_once('('));
    let stem = numbered
        .filter(|(_, number)| number.parse::<u16>().is_ok() || number.ends_with("copy"))
        .map_or(&*stem, |(start, _)| start)
        .trim();
    let unnumbered = stem.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ' ');
    let copied =
        ["copy", "kopie", "copie", "copia"].iter().find_map(|word| unnumbered.strip_suffix(word));
    copied
        .or(stem.strip_prefix("copy of "))
        .unwrap_or(stem)
        .trim_end_matches([' ', '-', '_'])
        .into()
}

/// Whether the names show two inputs with the same rows to be one file, or a file and its copy.
fn are_one_file(a: &NamedTable, b: &NamedTable) -> bool {
    let [(a_path, a_sheet), (b_path, b_sheet)] = [a, b].map(path_and_sheet);
    let [a_stem, b_stem] = [a_path, b_path].map(stem);
    // `Round (1)` and `Round (2)` are two rounds: a copy goes with its original.
    let is_copy = a_stem != b_stem
        && (original(&a_stem) == b_stem.to_lowercase()
            || original(&b_stem) == a_stem.to_lowercase());
    a_sheet == b_sheet
        && (a_path == b_path || is_copy || same_file::is_same_file(a_path, b_path).unwrap_or(false))
}

fn refuse_twins(inputs: &[NamedTable], options: &Options) -> Result<(), Error> {
    let prints = |input| {
        by_row(input, options, |batch, reader| batch.fingerprints((batch.width(), 1), &[], reader))
    };
    let mut by_size = HashMap::<_, Vec<&NamedTable>>::default();
    for input in inputs.iter().filter(|input| input.table.len() > 0) {
        let earlier = by_size.entry((input.table.len(), input.table.columns().len())).or_default();
        if let Some(twin) = earlier.iter().find(|twin| are_one_file(twin, input))
            && prints(twin)? == prints(input)?
        {
            let cause = if twin.name == input.name {
                "this file is given twice".into()
            } else {
                format!("this file is the same as {}", printable(&twin.name))
            };
            return Err(DUPLICATE
                .refusal(
                    None,
                    message![cause, ", so each of its rows would count twice: give it once"],
                )
                .in_source(Some(&input.name)));
        }
        earlier.push(input);
    }
    Ok(())
}

/// Whether it starts with a column of ranks, in order, as standings do.
fn has_ranks(input: &NamedTable, rank_name: &str, options: &Options) -> Result<bool, Error> {
    if input.table.schema.names[0].trim() != rank_name {
        return Ok(false);
    }
    let rank =
        |batch: &Batch<'_>, row| batch.text(row, 0).trim().replace(',', ".").parse::<f64>().ok();
    let ranks = by_row(input, options, |batch, _| {
        (0..batch.len()).filter_map(|row| rank(batch, row)).collect()
    })?;
    Ok(ranks.first().is_some_and(|&first| first < 2.0)
        && ranks.windows(2).all(|pair| pair[0] <= pair[1] || pair[1] < 2.0))
}

/// The file whose scores are, for each competitor, the sum of those in the first of the other files.
fn holder_of_totals(
    inputs: &[NamedTable],
    columns: &[Vec<Option<usize>>],
    rules: &BoundRules,
    options: &Options,
) -> Result<Option<usize>, Error> {
    let is_a_score =
        |&column: &usize| rules.program.read_columns[column] && column < rules.program.files.width;
    let (names, score) = (
        rules.inputs_of(&rules.each_formulas),
        rules.inputs_of([&rules.by[0].formula]).into_iter().find(is_a_score),
    );
    let (Some(score), false, 3..) = (score, names.is_empty(), inputs.len()) else {
        return Ok(None);
    };
    let own =
        |file: usize, column: usize| columns[file].iter().position(|&own| own == Some(column));
    let value = |batch: &Batch<'_>, reader: &CellReader, row, column| {
        reader
            .as_typed(Some(column), &batch.text(row, column))
            .map_or(0.0, |score| score.amount.approximate())
    };
    let agree = |a: f64, b: f64| (a - b).abs() <= 1e-9 * a.abs();
    let scores = |file: usize| match own(file, score) {
        Some(column) => by_row(&inputs[file], options, |batch, reader| {
            let vector = read_column(batch, column, reader, options.kernel, &mut Vec::new());
            let score = |row| match vector.as_ref().map(|vector| vector.lane(row)) {
                Some(Ok((top, bottom))) => top as f64 / bottom as f64,
                _ => value(batch, reader, row, column),
            };
            (0..batch.len()).map(score).collect()
        }),
        None => Ok(Vec::new()),
    };
    let sums: Vec<f64> = (0..inputs.len())
        .map(|file| Ok(scores(file)?.iter().sum()))
        .collect::<Result<_, Error>>()?;
    for holder in
        (0..inputs.len()).filter(|&file| sums[file] != 0.0 && inputs[file].table.len() > 1)
    {
        let others: Vec<usize> = (0..inputs.len()).filter(|&file| file != holder).collect();
        let mut running = others.iter().scan(0.0, |sum, &file| {
            *sum += sums[file];
            Some(*sum)
        });
        let Some(last @ 1..) = running.position(|sum| agree(sum, sums[holder])) else { continue };
        let mut balances = HashMap::<Vec<String>, [f64; 2]>::default();
        for &file in others[..=last].iter().chain([&holder]) {
            let name = |batch: &Batch<'_>, row| {
                Vec::from_iter(
                    names
                        .iter()
                        .filter_map(|&column| Some(folded(&batch.text(row, own(file, column)?)))),
                )
            };
            let names = by_row(&inputs[file], options, |batch, _| {
                (0..batch.len()).map(|row| name(batch, row)).collect()
            })?;
            names.into_iter().zip(scores(file)?).for_each(|(name, score)| {
                balances.entry(name).or_default()[usize::from(file == holder)] += score
            });
        }
        if balances.values().all(|&[a, b]| agree(a, b)) {
            return Ok(Some(holder));
        }
    }
    Ok(None)
}

/// `columns` has, for each stacked input, the table's column for each of its own.
pub(in crate::engine) fn look_at_files(
    inputs: &[NamedTable],
    columns: &[Vec<Option<usize>>],
    rules: &BoundRules,
    rank_name: &str,
    options: &Options,
) -> Result<(), Error> {
    if inputs.len() < 2 || !rules.checks(&DUPLICATE) {
        return Ok(());
    }
    refuse_twins(inputs, options)?;
    let ranked: Vec<bool> = inputs
        .iter()
        .map(|input| has_ranks(input, rank_name, options))
        .collect::<Result<_, _>>()?;
    let lacks_ranks = |input: &NamedTable| {
        input.table.schema.names.iter().all(|name| folded(name) != folded(rank_name))
    };
    let found = match ranked
        .iter()
        .position(|&has_ranks| has_ranks)
        .filter(|_| inputs.iter().any(lacks_ranks))
    {
        Some(file) => Some((file, "has ranks, which the other inputs do not")),
        None => holder_of_totals(inputs, columns, rules, options)?
            .map(|file| (file, "holds each competitor's total of the other inputs")),
    };
    found.map_or(Ok(()), |(file, evidence)| {
        let cause = format!("this file {evidence}, so it seems to be earlier standings, whose results would count twice: leave it out of the inputs");
        Err(DUPLICATE.refusal(None, cause).in_source(Some(&inputs[file].name)))
    })
}

/// Gives the inputs that have one stem as much of their paths as tells them apart in `source()`.
pub(in crate::engine) fn tell_sources_apart(
    inputs: &mut [NamedTable],
    rules: &RankOptions,
) -> Option<Note> {
    let reads_source =
        rules.texts().any(|text| text.to_lowercase().replace(' ', "").contains("source("));
    if !reads_source || !rules.checks(&DUPLICATE) {
        return None;
    }
    let longer_names = |input: &NamedTable| {
        let (path, sheet) = path_and_sheet(input);
        let folders = Path::new(path).parent().into_iter().flat_map(|folder| folder.iter().rev());
        let steps = sheet
            .map(|_| stem(path))
            .into_iter()
            .chain(folders.map(|folder| folder.to_string_lossy().into()));
        let longer = steps.scan(input.stem.clone(), |name, step| {
            *name = format!("{step}/{name}");
            Some(name.clone())
        });
        Vec::from_iter([input.stem.clone()].into_iter().chain(longer))
    };
    let choices: Vec<Vec<String>> = inputs.iter().map(longer_names).collect();
    let paths: Vec<String> = inputs.iter().map(|input| input.name.clone()).collect();
    let mut first = None;
    for (at, input) in inputs.iter_mut().enumerate() {
        let namesakes: Vec<usize> = (0..paths.len())
            .filter(|&other| choices[other][0] == choices[at][0] && paths[other] != paths[at])
            .collect();
        let is_unique = |&(depth, name): &(usize, &String)| {
            namesakes
                .iter()
                .all(|&other| choices[other].get(depth).or(choices[other].last()) != Some(name))
        };
        let name =
            choices[at].iter().enumerate().find(is_unique).map_or(&paths[at], |(_, name)| name);
        if *name != input.stem {
            first.get_or_insert_with(|| {
                format!(
                    "several inputs are called {}, so source() gives their folders too, as in {}",
                    excerpt(&input.stem),
                    excerpt(name)
                )
            });
            input.stem.clone_from(name);
        }
    }
    first.map(|told| DUPLICATE.note(told))
}
