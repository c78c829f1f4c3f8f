//! A column that has the winner's full time, and for the others only their gaps to it.

use super::columns::{may_have_times, time_columns};
use crate::Error;
use crate::base::message::{message, quote};
use crate::base::remedy::Remedy;
use crate::engine::binding::rules::BoundRules;
use crate::engine::checks::results::{ResultColumn, Role, ShownCell};
use crate::engine::checks::survey::Survey;
use crate::engine::checks::table::SCALE;
use crate::engine::order::store::Store;
use crate::engine::scan::stage::SoFar;
use crate::formula::Evaluator;

/// A cell that is this many times a gap is no gap that lost its `+`.
const FAR_MORE: f64 = 10.0;

pub(in crate::engine) struct Gaps<'r> {
    rules: &'r BoundRules,
    columns: Vec<ResultColumn<'r>>,
    /// By column.
    signs: SoFar<Vec<Signs>>,
}

#[derive(Default)]
pub(in crate::engine) struct Signs {
    /// The first cell with a `+`, and the sizes of the least and the greatest.
    first_gap: Option<ShownCell>,
    gap_sizes: Option<[f64; 2]>,
    /// The greatest cell over 0 that has no sign.
    full: Option<ShownCell>,
    has_minus: bool,
    has_durations: bool,
}

impl Signs {
    fn add_gap_size(&mut self, size: f64) {
        let [least, greatest] = self.gap_sizes.unwrap_or([size; 2]);
        self.gap_sizes = Some([least.min(size), greatest.max(size)]);
    }

    /// Among plain numbers a `+` is also the sign of a goal difference or of a score to par, and in a
    /// column of gaps it may just be left off. There it takes more to tell.
    fn mixed(&self, column: &ResultColumn<'_>) -> Option<[&ShownCell; 2]> {
        let (gap, full) = (self.first_gap.as_ref()?, self.full.as_ref()?);
        let [least, greatest] = self.gap_sizes?;
        let is_far_more = full.size > FAR_MORE * least;
        let is_mixed = match column.role {
            Role::Gap => full.size > 2.0 * greatest && is_far_more && !self.has_minus,
            Role::Time if self.has_minus => full.size > FAR_MORE * greatest,
            _ if column.role == Role::Time || self.has_durations => {
                !self.has_minus && full.size > least
            }
            _ => {
                let has_decimals = gap.text.contains(['.', ',']);
                let is_beyond_all = is_far_more && full.size > 2.0 * greatest;
                column.lowest_wins() && !self.has_minus && is_beyond_all && has_decimals
            }
        };
        is_mixed.then_some([gap, full])
    }
}

impl<'r> Gaps<'r> {
    pub(in crate::engine) fn new(rules: &'r BoundRules) -> Option<Self> {
        let columns = time_columns(rules);
        let signs = SoFar(Vec::from_iter(columns.iter().map(|_| Signs::default())).into());
        (!columns.is_empty()).then_some(Self { rules, columns, signs })
    }
}

fn signs<'a>(column: &'a ResultColumn<'_>, values: &mut Evaluator<'a>, rows: &[usize]) -> Signs {
    if !may_have_times(column, values) {
        return Signs::default();
    }
    let (batch, rows) = (values.frame.batch, column.guards.passing(values, rows));
    let amounts = column.read(values, &rows);
    let cell = |at: usize| ShownCell::new(batch, rows[at], column.column, amounts.sizes[at]);
    let mut signs = Signs { has_durations: amounts.has_durations, ..Signs::default() };
    let (mut full, mut full_size) = (None, 0.0);
    for (at, &size) in amounts.sizes.iter().enumerate() {
        signs.has_minus |= size < 0.0;
        if amounts.has_plus(at) && size >= 0.0 {
            signs.first_gap.get_or_insert_with(|| cell(at));
            signs.add_gap_size(size);
        } else if size > full_size {
            (full, full_size) = (Some(at), size);
        }
    }
    Signs { full: full.map(cell), ..signs }
}

impl Survey for Gaps<'_> {
    type Found = Vec<Signs>;

    fn waits(&self) -> bool {
        self.columns.iter().any(|column| column.guards.need_competitors(self.rules))
    }

    fn wants(&self, values: &mut Evaluator<'_>) -> bool {
        self.columns.iter().any(|column| may_have_times(column, values))
    }

    fn look<'a>(&'a self, values: &mut Evaluator<'a>, rows: &[usize]) -> Vec<Signs> {
        self.columns.iter().map(|column| signs(column, values, rows)).collect()
    }

    fn take(&self, found: Vec<Signs>, first_line: u64) {
        for (all, own) in self.signs.get().iter_mut().zip(found) {
            let placed = |cell: ShownCell| cell.placed(first_line);
            all.first_gap = all.first_gap.take().or(own.first_gap.map(placed));
            own.gap_sizes.into_iter().flatten().for_each(|size| all.add_gap_size(size));
            let size = |cell: &Option<ShownCell>| cell.as_ref().map(|cell| cell.size);
            if size(&own.full) > size(&all.full) {
                all.full = own.full.map(placed);
            }
            all.has_minus |= own.has_minus;
            all.has_durations |= own.has_durations;
        }
    }

    fn verdict(&self, _: &Store) -> Result<(), Error> {
        for (column, signs) in self.columns.iter().zip(self.signs.get().iter()) {
            if let Some([gap, full]) = signs.mixed(column) {
                let cause = message![
                    self.rules.reader.column_named(column.column),
                    ": ",
                    quote(&gap.text),
                    " looks like a gap to the winner, but would count as a full time like ",
                    full.with_line(),
                    ": ",
                    Remedy::WriteFullTimes
                ];
                return Err(SCALE.refusal(gap.line, cause));
            }
        }
        Ok(())
    }
}
