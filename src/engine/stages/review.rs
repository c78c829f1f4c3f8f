//! Notes what missing marks did, and warns of a cut that only input order decides.

use crate::Error;
use crate::base::message::{message, option};
use crate::base::note::Note;
use crate::base::remedy::Remedy;
use crate::base::text::{counted, one_line};
use crate::engine::explain::naming_cells;
use crate::engine::scan::stage::RankedStage;
use crate::engine::standings::collector::Findings;
use crate::engine::standings::ranking::Ranking;
use crate::value::Absence;

/// No more than this many ties are counted.
const MOST_TIES: usize = 100;

pub(crate) struct Review;

impl RankedStage for Review {
    fn run(&self, ranking: &mut Ranking) -> Result<(), Error> {
        crate::engine::checks::on_order(ranking)?;
        let found = [ranking.missing_mark_note(), ranking.split_warning()];
        let Findings { notes, counters, .. } = &mut ranking.findings;
        notes.extend(counters.notes(&ranking.rules.reader, ranking.rules.by[0].is_descending));
        notes.extend(found.into_iter().flatten());
        Ok(())
    }
}

impl Ranking {
    /// Whether the last row in and the first row out are equal in every key of `--then` too.
    fn is_cut_by_input_order(&self, group: u32) -> bool {
        let (stretch, first_key) = (&self.sorted.groups[group as usize], 1 + self.rules.by.len());
        let first_out = stretch.start + stretch.listed;
        let [last_in, first_out] =
            [first_out - 1, first_out].map(|position| self.sorted.id(position));
        (first_key..first_key + self.rules.then.len())
            .all(|key| self.store.key(key, last_in) == self.store.key(key, first_out))
    }

    fn split_warning(&self) -> Option<Note> {
        let split = self.sorted.split_groups.iter().copied();
        let split: Vec<u32> = split.filter(|&group| self.is_cut_by_input_order(group)).collect();
        let (&first, others) = split.split_first()?;
        let mut place = format!("after row {}", self.sorted.groups[first as usize].listed);
        if !self.rules.per.is_empty() {
            place += &format!(" of the group {}", self.findings.group_shown(first));
        }
        if !others.is_empty() {
            place += &format!(", and in {}", counted(others.len(), "other group"));
        }
        Some(Note::warning(message![
            option("top"),
            format!(
                " cuts through a tie of equal rows {place}, so only input order decides who is in: "
            ),
            Remedy::AddKey
        ]))
    }

    /// Tells of the first tie that a row lost only because a later key was missing.
    fn missing_mark_note(&self) -> Option<Note> {
        let mut later_keys =
            self.store.chunks.iter().flat_map(|chunk| &chunk.keys[2..1 + self.rules.by.len()]);
        later_keys.any(|key| key.extent.has_missing).then_some(())?;
        let mut pairs = self.decided_by_a_gap();
        let (pair, others) = (pairs.next()?, pairs.take(MOST_TIES + 1).count());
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
            1..=MOST_TIES => {
                Some(format!("; missing values also decided {}", counted(others, "other tie")))
            }
            _ => Some(format!("; missing values also decided over {MOST_TIES} other ties")),
        };
        Some(Note::new(message![
            format!("a missing value of {key} ({spelling}) decided a tie"),
            who,
            others
        ]))
    }
}
