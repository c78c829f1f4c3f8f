//! The running cutoff of each group, behind which rows are dropped as they come.

use std::cmp::Ordering;

use super::classifier::RowStatus;
use super::scanner::BatchScanner;
use crate::base::vector::widest;
use crate::engine::binding::rules::BoundRules;
use crate::engine::order::keys::KeyValue;
use crate::engine::standings::collector::Collector;
use crate::value::Value;
use crate::{Error, Options};

/// The keys of the worst row of a group that can still matter.
#[derive(Clone, Default)]
pub(crate) struct Cutoff {
    /// The first key's numerator and denominator, or two zeros, which let every row pass.
    bar: (i64, i64),
    /// For a first key of long floats: one that no row within the cutoff is behind.
    float: Option<f64>,
    /// Empty while the group has too few rows to have a cutoff.
    keys: Box<[Value<'static>]>,
}

/// Each group's cutoff, and the ids of the rows that can still matter.
pub(crate) fn find_cutoffs(
    collector: &Collector,
    rules: &BoundRules,
    options: &Options,
) -> (Vec<Cutoff>, Vec<u64>) {
    let (sorted, store) = (collector.sorted(rules, options), &collector.store);
    let (mut ids, mut cutoffs) = (Vec::new(), vec![Cutoff::default(); collector.group_count]);
    for (group, (range, cutoff)) in sorted.groups.iter().zip(&mut cutoffs).enumerate() {
        let bearing = sorted.bearing(group, &collector.findings.top_places, rules);
        ids.extend((range.start..range.start + bearing.min(range.ranked)).map(|it| sorted.id(it)));
        if bearing <= range.ranked {
            let last = sorted.id(range.start + bearing - 1);
            cutoff.keys = (1..=rules.by.len()).map(|key| store.key(key, last).owned()).collect();
            if let KeyValue::Number(first) = store.key(1, last) {
                cutoff.bar = first.terms().unwrap_or_default();
                let (near, outward) =
                    (first.approximate(), if rules.by[0].is_descending { -1.0 } else { 1.0 });
                cutoff.float = Some(near + outward * (near.abs() * 1e-14 + f64::MIN_POSITIVE));
            }
        }
    }
    (cutoffs, ids)
}

/// The batch's ranked rows that are not behind their group's cutoff.
pub(crate) fn within_cutoffs(
    scanner: &mut BatchScanner<'_>,
    cutoffs: &[Cutoff],
) -> Result<Vec<u32>, Error> {
    // Those that are near the bar and yet behind it are too few to be worth their digits.
    if let Some(floats) = scanner.float_key(0) {
        let mut kept = floats_near_the_bar(&floats, scanner, cutoffs);
        kept.retain(|&row| scanner.status(row as usize).is_ranked());
        return Ok(kept);
    }
    let mut kept = Vec::new();
    for row in near_the_bar(scanner, cutoffs) {
        let cutoff = cutoffs.get(scanner.group(row) as usize).map_or(&[][..], |it| &it.keys);
        if scanner.status(row).is_ranked() && against(scanner, row, cutoff)?.is_le() {
            kept.push(row as u32);
        }
    }
    Ok(kept)
}

/// All rows but the plain ones whose first key alone puts them behind the cutoff.
fn near_the_bar(scanner: &BatchScanner<'_>, cutoffs: &[Cutoff]) -> Vec<usize> {
    let statuses = &scanner.classifier.statuses;
    let Some(vector) = scanner.key_vectors[0].as_deref().filter(|it| !it.has_oversized()) else {
        return (0..statuses.len()).collect();
    };
    let sign = if scanner.rules.by[0].is_descending { 1 } else { -1 };
    if let (Some(common), (top, bottom @ 1..), true) =
        (vector.common_denominator(), cutoffs[0].bar, scanner.groups.is_empty())
    {
        let bar = (i128::from(top) * i128::from(common)).div_euclid(bottom.into());
        let bar = bar.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let reach = if sign > 0 { bar..=i64::MAX } else { i64::MIN..=bar };
        let (start, length) = (*reach.start(), reach.end().abs_diff(*reach.start()));
        let near = vector
            .numerators
            .iter()
            .enumerate()
            .filter(|(_, it)| it.wrapping_sub(start) as u64 <= length);
        let mut rows: Vec<usize> =
            near.map(|(row, _)| row).filter(|&row| statuses[row] == RowStatus::Plain).collect();
        rows.extend(scanner.judged().map(|(row, _)| row));
        rows.sort_unstable();
        return rows;
    }
    let is_near = |&row: &usize| {
        let ((a, b), (c, d)) = (
            vector.terms(row),
            cutoffs.get(scanner.group(row) as usize).map_or((0, 0), |it| it.bar),
        );
        statuses[row] != RowStatus::Plain
            || sign * (i128::from(a) * i128::from(d) - i128::from(c) * i128::from(b)) >= 0
    };
    (0..statuses.len()).filter(is_near).collect()
}

/// The rows that a first key of long floats does not put behind the cutoff.
fn floats_near_the_bar(floats: &[f64], scanner: &BatchScanner<'_>, cutoffs: &[Cutoff]) -> Vec<u32> {
    let sign = if scanner.rules.by[0].is_descending { 1.0 } else { -1.0 };
    let bar = |group: u32| {
        let float = cutoffs.get(group as usize).and_then(|cutoff| cutoff.float);
        float.map_or(f64::NEG_INFINITY, |float| sign * float)
    };
    let are_near: Vec<bool> = widest(
        #[inline(always)]
        || match (&scanner.groups[..], bar(0)) {
            ([], bar) => floats.iter().map(|float| sign * float >= bar).collect(),
            (groups, _) => floats
                .iter()
                .zip(groups)
                .map(|(float, &group)| sign * float >= bar(group))
                .collect(),
        },
    );
    memchr::memchr_iter(1, bytemuck::cast_slice(&are_near)).map(|row| row as u32).collect()
}

/// `Greater` if the row comes after one with the keys of `cutoff`.
fn against(
    scanner: &mut BatchScanner<'_>,
    row: usize,
    cutoff: &[Value<'_>],
) -> Result<Ordering, Error> {
    for (at, (key, bar)) in scanner.rules.by.iter().zip(cutoff).enumerate() {
        let own = scanner.key(at, row)?;
        let order = KeyValue::of(&own).against(&KeyValue::of(bar), key.is_descending);
        if order.is_ne() {
            return Ok(order);
        }
    }
    Ok(Ordering::Equal)
}
