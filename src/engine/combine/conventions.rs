//! Several files, each with its own decimal mark and order of day and month. The table follows the
//! first, so a cell of another that would then be misread is spelled anew.

use super::sides::Sides;
use crate::base::message::message;
use crate::engine::binding::rules::BoundRules;
use crate::engine::binding::settings::Shape;
use crate::table::{Batch, CellReader, FormatChecks, Schema, Table, read_column};
use crate::value::{Forms, Style, Value};
use crate::{Error, Options};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Use {
    Text,
    /// It is read, but only to list tied rows, so text will do.
    Listed,
    Scored,
}

/// By column of the table.
pub(super) fn uses(bound: &BoundRules, sides: Option<&Sides>, shape: &Shape) -> Vec<Use> {
    let flags = bound.program.read_columns.iter().zip(&bound.scored_columns);
    let mut uses: Vec<Use> = flags
        .map(|(&is_read, &is_scored)| {
            [Use::Text, Use::Listed, Use::Scored][usize::from(is_read) << u8::from(is_scored)]
        })
        .collect();
    for (side, column) in shape.sides.clone().enumerate() {
        for (source, is_calculated_with) in sides.into_iter().flat_map(|it| it.sources(side)) {
            uses[source] =
                uses[source].max(if is_calculated_with { Use::Scored } else { uses[column] });
        }
    }
    uses
}

/// Checks a file by its own conventions, and makes it fit those of the `whole`. `columns` has the
/// place there of each of its own.
pub(super) fn adopt(
    file: &mut Table,
    columns: &[Option<usize>],
    uses: &[Use],
    (whole, rules): (&Schema, &BoundRules),
    options: &Options,
) -> Result<(), Error> {
    let (own, shared) = (CellReader::new(&file.schema), CellReader::new(whole));
    let read: Vec<(usize, usize)> = columns
        .iter()
        .enumerate()
        .filter_map(|(at, to)| Some((at, to.filter(|&it| uses[it] > Use::Text)?)))
        .collect();
    let respelled = |batch: &Batch<'_>, row: usize, (at, to): (usize, usize)| {
        let Value::Cell(_, text) = batch.cell(row, at) else { return None };
        let meant = own
            .as_typed(Some(at), &text)
            .filter(|it| Some(it) != shared.as_typed(Some(to), &text).as_ref())?;
        if own.forms_of(at, &text).contains(Forms::THOUSANDS) {
            return Some(text.replace(['.', ','], ""));
        }
        let swapped = text.chars().map(|it| match it {
            '.' => ',',
            ',' => '.',
            other => other,
        });
        Some(if meant.kind.is_date() { meant.shown(Style::PLAIN) } else { swapped.collect() })
    };
    let look = |batch: &Batch<'_>| {
        let mut examples = Vec::new();
        read.iter()
            .for_each(|&(at, _)| _ = read_column(batch, at, &own, options.kernel, &mut examples));
        examples.sort_by_key(|example| example.line);
        let has = |at: usize, forms| {
            examples.iter().any(|it| it.column == at && it.forms.contains(forms))
        };
        let is_misread = |&column: &(usize, usize)| {
            has(column.0, Forms::TWO_READINGS)
                && (0..batch.len()).any(|row| respelled(batch, row, column).is_some())
        };
        Ok((read.iter().any(is_misread), examples))
    };
    let (mut checks, mut is_misread) = (FormatChecks::default(), false);
    if !read.is_empty() {
        file.each_batch_from(options, look, |(found, examples), start| {
            is_misread |= found;
            examples.into_iter().try_for_each(|example| {
                let is_scored = columns[example.column].is_some_and(|it| uses[it] == Use::Scored);
                match own.read(Some(example.column), &example.text) {
                    Err(why) if is_scored && why.is_about_conventions() => {
                        let fault = message![
                            own.column_named(example.column),
                            ": ",
                            why.explained(&example.text, "a number")
                        ];
                        Err(Error::data(start.line + example.line, fault))
                    }
                    _ => {
                        if is_scored {
                            checks.add_guess(&example, start.line);
                        }
                        checks.admit(example.only_conventions(), start.line, &own)
                    }
                }
            })
        })?;
    }
    let anew = |batch: &Batch<'_>, row: usize, at: usize| {
        read.iter().find(|it| it.0 == at).and_then(|&column| respelled(batch, row, column))
    };
    if let Some(columns) = file.schema.columns.clone().filter(|_| is_misread) {
        let texts: Vec<usize> =
            read.iter().map(|it| it.0).filter(|&at| columns.holds_text(at)).collect();
        let mut all = columns.all().to_vec();
        texts
            .iter()
            .zip(file.copied_as_text(&texts, options, anew)?)
            .for_each(|(&at, it)| all[at] = it);
        file.schema = file.schema.clone().with_columns(all);
    }
    crate::engine::checks::on_formats(&checks, &own, rules)?;
    Ok(())
}
