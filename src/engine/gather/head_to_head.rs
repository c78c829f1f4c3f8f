//! Splitting ties by the matches among the tied. All ties are worked on at once.
//!
//! Competitors that are still tied have one class, which is the position in the order at which they start.

use super::intake::Listed;
use super::passes::{Rows, Through, Ties, World};
use crate::Error;
use crate::base::parallel;
use crate::base::text::one_line;
use crate::engine::order::codes::Codes;
use crate::engine::standings::details::{Round, Working};
use crate::formula::{Expr, Gathering, Key, Level};
use crate::value::{NO_GROUP, Values, kept_rows};

/// Past this many rounds, all of them together may go through this many rows and competitors. A chain
/// that loses only its ends in each round would take time as the square of its length.
const FREE_ROUNDS: usize = 50;
const MOST_WORK: usize = 10_000_000;
/// So many rows are looked through as one task.
const ROWS_A_TASK: usize = 1 << 15;

/// Fills these slots afresh in a world of its own.
pub(super) type Refill = fn(&mut World<'_>, &[usize]) -> Result<(), Error>;

impl World<'_> {
    /// By competitor: its place within its tie.
    pub(super) fn head_to_head(
        &mut self,
        gathering: &Gathering,
        (earlier, keys, repeats): (&[Key], &[Key], bool),
        refill: Refill,
    ) -> Result<(Values, Option<Working>), Error> {
        let (over, mut classes) = (Level::Competitor, self.ties_on(gathering, earlier)?);
        let sources = self.rules.program.sources(keys.iter().map(|key| &key.formula.expr));
        let slot = |part: &Expr| if let Expr::Held(slot) = *part { Some(slot) } else { None };
        let mut slots = Vec::from_iter(sources.into_iter().filter_map(slot));
        slots.sort_unstable();
        slots.dedup();
        let within = |error: Error| {
            let text = one_line(&gathering.text);
            let ending =
                format!(", within {text}: there, sums and counts are 0 for those who have not met");
            error.with_ending(ending.into())
        };
        // By competitor: how large its tie was when it was last worked on.
        let (start, mut tried) = (classes.clone(), vec![0; classes.len()]);
        let (mut matches, mut rounds, mut work) = (None, Vec::new(), 0);
        for round in 0..if repeats { usize::MAX } else { 1 } {
            let ties = untried_ties(&classes, &mut tried);
            if ties.iter().all(|&it| it == NO_GROUP) {
                break;
            }
            let matches = matches.insert(self.matches_within(&ties, matches.as_deref()));
            work += matches.len() + ties.len();
            if round >= FREE_ROUNDS && work > MOST_WORK {
                return Err(too_long(gathering, round));
            }
            let mut tied = self.among_the_tied(&ties, matches);
            refill(&mut tied, &slots).map_err(within)?;
            let formulas = Vec::from_iter(keys.iter().map(|key| &key.formula));
            let listing =
                tied.list(Through::all(over), &formulas, Listed::Scalars).map_err(within)?;
            let places =
                tied.places(over, (&listing, keys), (&ties, ties.len())).map_err(within)?;
            listing
                .members
                .iter()
                .for_each(|&it| classes[it as usize] += places[it as usize] as u32 - 1);
            let own_ties = listing.groups(&ties);
            rounds.push(Round::new(listing.members, own_ties, listing.values));
        }
        let place = |(&class, &start): (&u32, &u32)| match class {
            NO_GROUP => -1,
            _ => i64::from(class - start) + 1,
        };
        Ok((
            Values::of_counts(classes.iter().zip(&start).map(place).collect()),
            Some(Working::Rounds(rounds)),
        ))
    }

    /// Each competitor's class by these keys, unless it fails a filter or lacks the first.
    fn ties_on(&mut self, gathering: &Gathering, keys: &[Key]) -> Result<Vec<u32>, Error> {
        let (over, formulas) =
            (gathering.over, Vec::from_iter(keys.iter().map(|key| &key.formula)));
        let groups = self.groups(over, gathering.per.as_deref())?;
        let through = Through { filters: &gathering.filters, ..Through::all(over) };
        let listing = self.list(through, &formulas, Listed::of_keys(keys))?;
        let codes = Codes::of_numbers(listing.groups(&groups.of).into_iter(), groups.count);
        let (mut classes, threads) =
            (vec![NO_GROUP; groups.of.len()], self.threads_for(groups.of.len()));
        let codes = codes.then(self.codes(over, &listing, keys)?, threads);
        codes.each_in_order(threads, |at, better| {
            classes[listing.members[at] as usize] = better as u32
        });
        Ok(classes)
    }

    /// The first rows of the matches whose sides are in one tie. They are `among` those, if that is known.
    fn matches_within(&self, ties: &[u32], among: Option<&[u32]>) -> Vec<u32> {
        let owners = &self.tables.competitors.of_row[..];
        let tie = |row: usize| ties.get(owners[row] as usize).copied().unwrap_or(NO_GROUP);
        let is_within = |row: usize| (tie(row) == tie(row + 1)) & (tie(row) != NO_GROUP);
        match among {
            Some(rows) => kept_rows(rows, is_within),
            None => {
                let within = |first: usize| {
                    let rows = (first..owners.len().min(first + ROWS_A_TASK)).step_by(2);
                    Vec::from_iter(rows.filter(|&row| is_within(row)).map(|row| row as u32))
                };
                parallel::map(
                    self.threads_for(owners.len()),
                    (0..owners.len()).step_by(ROWS_A_TASK),
                    within,
                )
                .concat()
            }
        }
    }

    fn among_the_tied(&self, ties: &[u32], matches: &[u32]) -> Self {
        let Rows::Kept(table) = self.tables.rows else { unreachable!("matches are kept") };
        let firsts = self.tables.competitors.first_rows.iter().zip(ties);
        let first_rows = Vec::from_iter(firsts.filter(|it| *it.1 != NO_GROUP).map(|it| *it.0));
        let mut rows = table.only(&Vec::from_iter(matches.iter().flat_map(|&row| [row, row + 1])));
        rows.keep_numbers();
        let mut world = self.afresh();
        world.ties = Some(Ties { of: ties.into(), rows, first_rows: table.only(&first_rows) });
        world
    }
}

/// By competitor: its class, if that is a tie which has not been worked on as it now is.
fn untried_ties(classes: &[u32], tried: &mut [u32]) -> Vec<u32> {
    let mut sizes = vec![0u32; classes.len()];
    classes.iter().filter(|&&it| it != NO_GROUP).for_each(|&class| sizes[class as usize] += 1);
    let tie = |(&class, tried): (&u32, &mut u32)| match sizes.get(class as usize) {
        Some(&size @ 2..) if std::mem::replace(tried, size) != size => class,
        _ => NO_GROUP,
    };
    classes.iter().zip(tried).map(tie).collect()
}

fn too_long(gathering: &Gathering, rounds: usize) -> Error {
    let cause = format!(
        "{} is still splitting ties after {rounds} rounds, which have gone through over 10 million rows: use head_to_head, which makes one round",
        one_line(&gathering.text)
    );
    Error::data(None, cause)
}
