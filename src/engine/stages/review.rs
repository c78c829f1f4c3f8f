//! Notes what missing marks did, and warns of what looks wrong in the order.

use crate::Error;
use crate::base::message::{message, option, quote};
use crate::base::note::Note;
use crate::base::parallel;
use crate::base::remedy::Remedy;
use crate::base::text::{counted, one_line};
use crate::engine::collector::Findings;
use crate::engine::explanation::naming_cells;
use crate::engine::noise::{
    CALCULATED_DIGITS, agree_in_15_digits, may_be_noise, may_be_one_difference,
};
use crate::engine::ranking::{RankedPage, Ranking, Scratch};
use crate::engine::sorted_rows::Selection;
use crate::engine::stage::RankedStage;
use crate::value::{Absence, Scalar, Style, significant_digits};

/// No more than this many ties are counted, nor this many close pairs looked into.
const MOST_PAIRS: usize = 100;
const TIES_A_TASK: usize = 4096;

pub(crate) struct Review;

impl RankedStage for Review {
    fn run(&self, ranking: &mut Ranking) -> Result<(), Error> {
        crate::engine::checks::on_order(ranking)?;
        let found = [ranking.missing_mark_note(), ranking.split_warning(), ranking.noise_warning()];
        let Findings { notes, counters, .. } = &mut ranking.findings;
        notes.extend(counters.notes(&ranking.rules.reader, ranking.rules.by[0].is_descending));
        notes.extend(found.into_iter().flatten());
        Ok(())
    }
}

/// Two rows that follow each other and are not tied.
struct Neighbours {
    /// That of the second.
    position: u32,
    /// The key that separates them, and its values.
    key: usize,
    values: [Option<Scalar>; 2],
}

impl Ranking {
    fn split_warning(&self) -> Option<Note> {
        let (&first, others) = self.sorted.split_groups.split_first()?;
        let mut place = format!("after row {}", self.sorted.groups[first as usize].listed);
        if !self.rules.per.is_empty() {
            place += &format!(" of the group {}", self.findings.group_names.shown(first));
        }
        if !others.is_empty() {
            place += &format!(", and in {}", counted(others.len(), "other group"));
        }
        let order = if self.rules.then.is_empty() { "input order".into() } else { option("then") };
        Some(Note::warning(message![
            option("top"),
            format!(" cuts through a tie of equal rows {place}, so only "),
            order,
            " decides who is in: ",
            Remedy::AddKey
        ]))
    }

    /// Down to the first row out.
    fn neighbours(&self) -> impl Iterator<Item = Neighbours> {
        let sorted = &self.sorted;
        let positions = sorted.groups.iter().flat_map(|stretch| {
            let starts = sorted.ties_of(stretch).skip(1).map(|tie| tie.start);
            starts.take_while(|&start| start <= stretch.start + stretch.listed)
        });
        positions.filter_map(|position| self.neighbours_at(position))
    }

    fn neighbours_at(&self, position: u32) -> Option<Neighbours> {
        let values = |key| [position - 1, position].map(|it| self.key(key, self.sorted.id(it)));
        let mut pairs =
            (0..self.rules.by.len()).map(|key| Neighbours { position, key, values: values(key) });
        pairs.find(|Neighbours { values: [a, b], .. }| {
            a.as_ref().map(|it| &it.amount) != b.as_ref().map(|it| &it.amount)
        })
    }

    /// Those of the [neighbours](Self::neighbours) whose approximations are close in some key.
    fn close_neighbours(&self) -> impl Iterator<Item = Neighbours> {
        let (sorted, starts) = (&self.sorted, self.sorted.tie_starts());
        let is_in_view = |position: &u32| {
            let stretch =
                &sorted.groups[sorted.groups.partition_point(|it| it.start <= *position) - 1];
            let row = position - stretch.start;
            (1..stretch.ranked).contains(&row) && row <= stretch.listed
        };
        let close_among = move |first: usize| {
            let starts = &starts[first..starts.len().min(first + TIES_A_TASK + 1)];
            let (mut close, mut floats) = (Vec::new(), Vec::with_capacity(starts.len()));
            for key in (0..self.rules.by.len()).filter(|&key| sorted.may_be_close[key]) {
                floats.clear();
                for some in starts.chunks(64) {
                    let ids = some.iter().map(|&it| sorted.id(it));
                    self.store.prefetch_keys(key + 1, ids.clone(), false);
                    floats.extend(
                        ids.map(|id| self.store.find(id))
                            .map(|(chunk, row)| chunk.keys[key + 1].approximate(row)),
                    );
                }
                let pairs = floats
                    .windows(2)
                    .zip(&starts[1..])
                    .filter(|(pair, _)| may_be_noise(pair[0], pair[1]));
                close.extend(pairs.map(|it| *it.1).filter(is_in_view));
            }
            close.sort_unstable();
            close.dedup();
            close
        };
        let threads = self.options.threads_for(64 * starts.len() as u64);
        let close = parallel::map(threads, (0..starts.len()).step_by(TIES_A_TASK), close_among);
        close.into_iter().flatten().filter_map(|position| self.neighbours_at(position))
    }

    fn look_at<T>(&self, pair: &Neighbours, look: impl FnOnce(&mut RankedPage<'_>) -> T) -> T {
        let (mut scratch, position) = (Scratch::default(), pair.position as usize);
        self.select(Selection::All, position - 1..position + 1, &mut scratch);
        self.page(&mut scratch, look)
    }

    /// Tells of the first tie that a row lost only because a later key was missing.
    fn missing_mark_note(&self) -> Option<Note> {
        let mut later_keys =
            self.store.chunks.iter().flat_map(|chunk| &chunk.keys[2..1 + self.rules.by.len()]);
        later_keys.any(|key| key.extent.has_missing).then_some(())?;
        let mut pairs = self.neighbours().filter(|pair| pair.values[1].is_none());
        let (pair, others) = (pairs.next()?, pairs.take(MOST_PAIRS + 1).count());
        let (absence, [ahead, behind]) = self.look_at(&pair, |page| {
            let rules = &*page.ranking.rules;
            let key = page.values.row.at(1).scalar(&rules.by[pair.key].formula);
            let name =
                |row| Some(naming_cells(rules, &page.values, row)).filter(|it| !it.is_empty());
            (key.ok().and_then(Result::err).unwrap_or(Absence::NO_VALUE), [0, 1].map(name))
        });
        let (key, spelling) =
            (one_line(&self.rules.by[pair.key].formula.text), self.rules.reader.spelling(absence));
        let who = behind
            .zip(ahead)
            .map(|(behind, ahead)| format!(": \"{behind}\" is behind \"{ahead}\""));
        let others = match others {
            0 => None,
            1..=MOST_PAIRS => {
                Some(format!("; missing values also decided {}", counted(others, "other tie")))
            }
            _ => Some(format!("; missing values also decided over {MOST_PAIRS} other ties")),
        };
        Some(Note::new(message![
            format!("a missing value of {key} ({spelling}) decided a tie"),
            who,
            others
        ]))
    }

    /// Warns of the first neighbours that only noise may separate.
    fn noise_warning(&self) -> Option<Note> {
        self.sorted.may_be_close.contains(&true).then_some(())?;
        let mut looks = 0..MOST_PAIRS;
        let pairs: Box<dyn Iterator<Item = Neighbours>> = match self.options.kernel.is_careful() {
            true => Box::new(self.neighbours()),
            false => Box::new(self.close_neighbours()),
        };
        { pairs }.find_map(|pair| {
            let [Some(a), Some(b)] = &pair.values else { return None };
            let (x, y) = (a.amount.to_f64(), b.amount.to_f64());
            let difference = match a.kind.is_amount() {
                true if agree_in_15_digits(x, y) => "past 15 significant digits",
                true if may_be_one_difference(x, y, self.findings.counters.rows)
                    && looks.next().is_some()
                    && self.look_at(&pair, has_calculated_cells) =>
                {
                    "in their last digits"
                }
                _ => return None,
            };
            let [a, b] = [a, b].map(|it| quote(it.shown(Style::PLAIN)));
            let key = one_line(&self.rules.by[pair.key].formula.text);
            let close = format!(" differ only {difference}, and are ranked apart: ");
            Some(Note::warning(message![a, " and ", b, close, Remedy::RoundKey(key)]))
        })
    }
}

/// Noise comes from the input alone, as the formulas here are exact.
fn has_calculated_cells(page: &mut RankedPage<'_>) -> bool {
    let (batch, scored) = (page.values.frame.batch, &page.ranking.rules.scored_columns);
    let mut cells = (0..batch.width())
        .filter(|&at| scored[at])
        .flat_map(|at| [0, 1].map(|row| batch.text(row, at)));
    cells.any(|cell| cell.contains(['.', ',']) && significant_digits(&cell) >= CALCULATED_DIGITS)
}
