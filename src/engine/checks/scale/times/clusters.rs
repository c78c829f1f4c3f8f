//! Times that lie in two tight clusters far apart: gaps that lost their `+`, or minutes that a
//! spreadsheet took for hours.

use std::rc::Rc;

use super::columns::{may_have_times, time_columns};
use crate::Error;
use crate::base::message::{message, option, quote};
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::fields::{BatchFields, Fields, event_columns};
use crate::engine::checks::results::{ResultColumn, Role, ShownCell, is_relative, ranges_by_tie};
use crate::engine::checks::survey::{Survey, formula_of};
use crate::engine::checks::table::SCALE;
use crate::engine::order::store::Store;
use crate::engine::scan::stage::SoFar;
use crate::formula::{Evaluator, Expr, Formula, is_named_like_a_finish};
use crate::table::name_words;
use crate::value::RationalVector;

/// Two clusters are more than ten times apart. The rest allows for the rounding of floats.
const APART: f64 = 10.000_001;

/// The longest time of a tight cluster is at most five times the shortest.
const TIGHT: f64 = 5.000_001;
/// Gaps are seldom within this ratio of each other.
const CLOSE: f64 = 2.5;

pub(in crate::engine) struct Clusters<'r> {
    rules: &'r BoundRules,
    columns: Vec<TimeColumn<'r>>,
}

struct TimeColumn<'r> {
    result: ResultColumn<'r>,
    /// Times are compared among the rows that agree in these.
    field_columns: Vec<Formula>,
    may_hold_places: bool,
    times: SoFar<Times<Fields<Vec<Cluster>>>>,
}

/// What is known of a column's times. `F` has the clusters of each field, shortest first.
#[derive(Default)]
pub(in crate::engine) struct Times<F> {
    fields: F,
    has_durations: bool,
    has_zeros: bool,
}

type BatchTimes = Times<BatchFields<Vec<Cluster>>>;

/// Times with no step between them that sets them [`APART`].
pub(in crate::engine) struct Cluster {
    least: f64,
    greatest: f64,
    count: usize,
    first: ShownCell,
}

impl Cluster {
    fn is_tight(&self) -> bool {
        self.greatest <= TIGHT * self.least
    }

    /// `58 secs` says what scale it is on.
    fn names_its_unit(&self) -> bool {
        self.first.text.contains(char::is_alphabetic)
    }
}

/// Puts a cluster among others, which are in order, and joins it with those that it comes near.
fn add(clusters: &mut Vec<Cluster>, mut new: Cluster) {
    let at = clusters.partition_point(|known| APART * known.greatest < new.least);
    while clusters.get(at).is_some_and(|known| known.least <= APART * new.greatest) {
        let known = clusters.remove(at);
        (new.least, new.greatest) = (new.least.min(known.least), new.greatest.max(known.greatest));
        new.count += known.count;
        if known.first.line <= new.first.line {
            new.first = known.first;
        }
    }
    clusters.reserve_exact(1);
    clusters.insert(at, new);
}

/// The shorter and the longer of two clusters that are on different scales.
fn on_two_scales(clusters: &[Cluster], lowest_wins: bool) -> Option<&[Cluster; 2]> {
    let pairs = clusters.windows(2).filter_map(|pair| pair.first_chunk::<2>());
    let first_line = clusters.iter().map(|cluster| cluster.first.line).min()?;
    // Gaps spread widely, but they follow the winner's time.
    let is_the_winner =
        |long: &Cluster| lowest_wins && long.count == 1 && long.first.line == first_line;
    // Two times alone show no clusters, unless the shorter one has become a plain number.
    let is_telling = |[short, long]: &&[Cluster; 2]| {
        let has_colon = |cluster: &Cluster| cluster.first.text.contains(':');
        (short.count + long.count > 2 || has_colon(long) && !has_colon(short))
            && !(short.names_its_unit() && long.names_its_unit())
    };
    // One very slow time after many close ones is a mishap, unless its minutes have become hours.
    let is_a_straggler = |[short, long]: &[Cluster; 2]| {
        let in_minutes = long.least / 60.0;
        let may_be_minutes = long.first.text.ends_with(":00")
            && (short.least / 2.0..=2.0 * short.greatest).contains(&in_minutes);
        long.count == 1
            && short.count >= 3
            && short.greatest <= CLOSE * short.least
            && !may_be_minutes
            && !is_the_winner(long)
    };
    let mut pairs = pairs.filter(is_telling).filter(|pair| !is_a_straggler(pair));
    pairs.find(|[short, long]| short.is_tight() && long.is_tight() || is_the_winner(long))
}

impl<'r> Clusters<'r> {
    pub(in crate::engine) fn new(rules: &'r BoundRules) -> Option<Self> {
        let is_comparable = |result: &ResultColumn<'_>| {
            result.role != Role::Gap
                && !is_relative(&result.influence, rules)
                && !(rules.program.has_competitors && result.tie_break().is_some())
        };
        let shared = [rules.per_formulas.clone(), events(rules)].concat();
        let with_fields = |result: ResultColumn<'r>| {
            let mut field_columns = shared.clone();
            field_columns.extend(result.influence.groups.iter().copied().cloned());
            let name = &rules.reader.schema.names[result.column];
            let may_hold_places = is_named_like_a_finish(name) && name_words(name).len() == 1;
            TimeColumn { result, field_columns, may_hold_places, times: SoFar::default() }
        };
        let mut columns: Vec<_> =
            time_columns(rules).into_iter().filter(is_comparable).map(with_fields).collect();
        columns.retain(|column| column.result.lowest_wins() || !column.waits(rules));
        (!columns.is_empty()).then_some(Self { rules, columns })
    }

    fn refusal(&self, column: usize, [short, long]: &[Cluster; 2]) -> Error {
        let cause = message![
            self.rules.reader.column_named(column),
            ": ",
            quote(&short.first.text),
            " and ",
            long.first.with_line(),
            " are over ten times apart, with no time between them. One may be a gap to the winner, ",
            "or have its minutes as hours: write all as full times, or if they are of different races, use ",
            option("per")
        ];
        SCALE.refusal(short.first.line, cause)
    }
}

/// The columns that tell one race from another. If a competitor has many rows and no column is named
/// like an event, any that the rules do not use may do so.
fn events(rules: &BoundRules) -> Vec<Formula> {
    let named = event_columns(rules);
    if !named.is_empty() || !rules.program.has_competitors {
        return named;
    }
    let unused = (0..rules.scored_columns.len())
        .filter(|&column| !rules.scored_columns[column] && !rules.competitor_columns[column]);
    let files = (rules.program.files.len() > 1).then_some(Expr::Source);
    unused.map(Expr::Column).chain(files).map(|expr| formula_of(&expr, rules)).collect()
}

impl TimeColumn<'_> {
    fn waits(&self, rules: &BoundRules) -> bool {
        self.result.guards.need_competitors(rules)
            || rules.program.has_competitors && self.field_columns.iter().any(|name| name.gathers)
    }

    fn is_named_as_a_time(&self) -> bool {
        self.result.role == Role::Time && self.result.lowest_wins()
    }

    /// Finding each row's field is too dear for what are most likely no times.
    fn wants(&self, values: &mut Evaluator<'_>) -> bool {
        // Whole numbers in a column such as `finish` are places.
        let has_fractions = |vector: Rc<RationalVector>| vector.common_denominator() != Some(1);
        self.is_named_as_a_time()
            && (!self.may_hold_places
                || values.columns.column(self.result.column).is_none_or(has_fractions))
            || self.result.may_have_durations(values)
            || self.field_columns.is_empty() && may_have_times(&self.result, values)
    }

    fn look<'a>(&'a self, values: &mut Evaluator<'a>, rows: &[usize]) -> BatchTimes {
        let (batch, rows) = (values.frame.batch, self.result.guards.passing(values, rows));
        let amounts = self.result.read(values, &rows);
        let (mut fields, mut has_zeros) =
            (BatchFields::new(&self.field_columns, values, &rows), false);
        for (at, &size) in amounts.sizes.iter().enumerate() {
            has_zeros |= size <= 0.0;
            if size.is_nan() || size <= 0.0 || amounts.has_plus(at) {
                continue;
            }
            let clusters: &mut Vec<Cluster> = fields.of(at);
            match &mut clusters[..] {
                [only] if (only.least <= APART * size) & (size <= APART * only.greatest) => {
                    (only.least, only.greatest) = (only.least.min(size), only.greatest.max(size));
                    only.count += 1;
                }
                all => match all.iter_mut().find(|it| (it.least..=it.greatest).contains(&size)) {
                    Some(known) => known.count += 1,
                    None => {
                        let first = ShownCell::new(batch, rows[at], self.result.column, size);
                        add(clusters, Cluster { least: size, greatest: size, count: 1, first });
                    }
                },
            }
        }
        Times { fields, has_durations: amounts.has_durations, has_zeros }
    }

    fn take(&self, own: BatchTimes, first_line: u64) {
        let all = &mut *self.times.get();
        all.has_durations |= own.has_durations;
        all.has_zeros |= own.has_zeros;
        all.fields.absorb(own.fields, |known, mut clusters| {
            clusters.iter_mut().for_each(|cluster| cluster.first.line += first_line);
            match known.is_empty() {
                true => *known = clusters,
                false => clusters.into_iter().for_each(|cluster| add(known, cluster)),
            }
        });
    }
}

impl Survey for Clusters<'_> {
    type Found = Vec<Option<BatchTimes>>;

    fn waits(&self) -> bool {
        self.columns.iter().any(|column| column.waits(self.rules))
    }

    fn wants(&self, values: &mut Evaluator<'_>) -> bool {
        self.columns.iter().any(|column| column.wants(values))
    }

    fn look<'a>(&'a self, values: &mut Evaluator<'a>, rows: &[usize]) -> Self::Found {
        let columns = self.columns.iter();
        columns.map(|column| column.wants(values).then(|| column.look(values, rows))).collect()
    }

    fn take(&self, found: Self::Found, first_line: u64) {
        for (column, found) in self.columns.iter().zip(found) {
            found.into_iter().for_each(|found| column.take(found, first_line));
        }
    }

    fn verdict(&self, kept: &Store) -> Result<(), Error> {
        for column in &self.columns {
            let (result, times) = (&column.result, column.times.get());
            // Gaps start from 0, and so do the penalties in a sum.
            if times.has_zeros && (result.is_a_term(self.rules) || result.role != Role::Time)
                || !times.has_durations && !column.is_named_as_a_time()
            {
                continue;
            }
            let mut pairs = (times.fields.figures.iter())
                .filter_map(|clusters| on_two_scales(clusters, result.lowest_wins()));
            let decides = |key| {
                ranges_by_tie(kept, key).values().any(|[least, greatest]| APART * least < *greatest)
            };
            if let Some(pair) = pairs.next().filter(|_| result.tie_break().is_none_or(decides)) {
                return Err(self.refusal(result.column, pair));
            }
        }
        Ok(())
    }
}
