//! Running neighbouring row stages in one pass over a source's batches.

use super::aggregate::counters::Counters;
use super::binding::rules::BoundRules;
use super::blame::blame;
use super::scan::classifier::RowStatus;
use super::scan::scanner::BatchScanner;
use super::scan::stage::{Commit, RowStage};
use super::standings::collector::Collector;
use crate::base::note::Note;
use crate::formula::Needs;
use crate::table::{Batch, Source, Waiting};
use crate::{Error, Options};

type Pass<'r> = Vec<Box<dyn RowStage + 'r>>;

enum Scanned<'s> {
    Done((Vec<Commit<'s>>, Counters)),
    /// The batch's rows, which are scanned when their turn comes.
    Waiting(Waiting),
}

pub(super) fn scan(
    source: impl Source,
    pass: Pass<'_>,
    rules: &BoundRules,
    notes: &[Note],
    options: &Options,
) -> Result<Collector, Error> {
    let mut collector =
        Collector { group_count: usize::from(rules.per.is_empty()), ..Collector::default() };
    let schema = source.schema().clone();
    let work = |batch: &Batch<'_>| {
        let mut scanner = BatchScanner::new(rules, batch, options.kernel);
        match pass.iter().any(|stage| stage.needs_its_turn(&mut scanner)) {
            true => Ok(Scanned::Waiting(Waiting::of(batch))),
            false => scan_batch(&pass, scanner)
                .map(Scanned::Done)
                .map_err(|error| blame(error, batch, rules)),
        }
    };
    let commit = |scanned, start| {
        let in_turn = |batch: &Batch<'_>| {
            let mut scanner = BatchScanner::new(rules, batch, options.kernel);
            scanner.is_in_turn = true;
            scan_batch(&pass, scanner).map_err(|error| blame(error, batch, rules))
        };
        let ((commits, counters), fault) = match scanned {
            Scanned::Done(found) => (found, None),
            Scanned::Waiting(mut rows) => rows.open(start, &schema).until_fault(in_turn)?,
        };
        collector.findings.counters.absorb(counters);
        commits.into_iter().try_for_each(|commit| commit(&mut collector, start))?;
        fault.map_or(Ok(()), Err)
    };
    collector.findings.notes = source.batches(options, rules.program.numbers_rows, work, commit)?;

    collector.findings.notes.extend_from_slice(notes);
    pass.into_iter().try_for_each(|stage| stage.conclude(&mut collector))?;
    Ok(collector)
}

fn scan_batch<'s: 'a, 'a>(
    pass: &'s Pass<'_>,
    mut scanner: BatchScanner<'a>,
) -> Result<(Vec<Commit<'s>>, Counters), Error> {
    scanner.counters.rows = scanner.batch.len() as u64;
    let opening =
        pass.iter().filter(|_| scanner.is_in_turn && scanner.batch.len() > 0).collect::<Vec<_>>();
    let opened =
        opening.into_iter().filter_map(|stage| stage.open_in_turn(&mut scanner).transpose());
    let opened: Vec<Commit<'s>> = opened.collect::<Result<_, _>>()?;
    pass.iter().for_each(|stage| stage.settle(&mut scanner));
    let plain = scanner.classifier.rows(|status| status == RowStatus::Plain);
    scanner.counters.count_skips_in(&scanner.values, Needs::Row, plain);
    let has_open =
        scanner.classifier.statuses.iter().fold(false, |any, &it| any | (it == RowStatus::Open));
    for row in 0..if has_open { scanner.batch.len() } else { 0 } {
        if scanner.status(row) == RowStatus::Open {
            scanner.classifier.statuses[row] = judge(pass, &mut scanner, row)?;
        }
    }
    let commits = pass.iter().filter_map(|stage| stage.finish(&mut scanner).transpose());
    Ok((opened.into_iter().map(Ok).chain(commits).collect::<Result<_, _>>()?, scanner.counters))
}

fn judge<'a>(
    pass: &'a Pass<'_>,
    scanner: &mut BatchScanner<'a>,
    row: usize,
) -> Result<RowStatus, Error> {
    scanner.values.declined(row);
    let verdict = pass.iter().find_map(|stage| stage.judge(scanner, row).transpose());
    let status = verdict.transpose()?.unwrap_or(RowStatus::Ranked);
    if status != RowStatus::LeftOut {
        scanner.counters.count_row_skips(&mut scanner.values, Needs::Row);
    }
    Ok(status)
}
