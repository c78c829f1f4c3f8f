//! Hall of fame and vouchers (PTA L2-027).
//!
//! The input is `N G K` and N rows `account score`. A score of G or more earns a voucher of 50, and
//! else one of 60 or more earns 20. The hall holds every rank up to K, by score and then account.

mod accounts;
mod kernel;

use std::fmt;
use std::io::{self, Write};

use super::words::{self, Numerals};
use crate::base::order::{Buckets, Runs};
use crate::base::scan::{Fault, Fields, Header, Rows, Scanned, Stretch};
use crate::base::vector::Simd;
use crate::{Error, Input, Options};
use accounts::{Account, LongAccounts};

const TOP_SCORE: u8 = 100;
const SCORES: usize = TOP_SCORE as usize + 1;
const PASS_MARK: u8 = 60;
const LARGE_VOUCHER: u64 = 50;
const SMALL_VOUCHER: u64 = 20;

/// The vouchers' total and the hall of fame.
pub struct Standings {
    vouchers: u64,
    /// Words if every score was in words.
    numerals: Numerals,
    hall: Runs<Account, Place>,
    long_accounts: LongAccounts,
}

/// A member of the hall of fame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Student {
    /// One more than the number of strictly higher scores.
    pub rank: u64,
    /// As it was typed.
    pub account: Vec<u8>,
    /// From 0 to 100.
    pub score: u8,
}

#[derive(Clone, Copy)]
struct Place {
    rank: u64,
    score: u8,
}

/// Solves the problem for `input`.
///
/// # Errors
///
/// The input's first fault, or the failure to read it.
pub fn solve<'a>(input: impl Into<Input<'a>>, options: &Options) -> Result<Standings, Error> {
    Ok(Standings::new(scan(input.into(), options)?.shares, options))
}

pub(super) fn scan(input: Input<'_>, options: &Options) -> Result<Scanned<Hall>, Error> {
    let (header, (good, ranks)) = Header::read(input, "N G K", |fields| {
        let good = fields.up_to(TOP_SCORE, "G, the score that earns the large voucher")?;
        Ok((good, fields.any_count("K, the last rank in the hall")?))
    })?;
    header.scan(options, || Hall {
        good,
        ranks,
        vouchers: 0,
        has_words: false,
        has_digits: false,
        cutoff: 0,
        accounts: Buckets::new(SCORES),
        long_accounts: Buckets::new(SCORES),
        listing: kernel::Listing::new(),
    })
}

/// What one thread keeps: a bucket of accounts for each score that may still be in the hall.
pub(super) struct Hall {
    good: u8,
    ranks: u64,
    vouchers: u64,
    /// How the scores so far were written.
    has_words: bool,
    has_digits: bool,
    /// Enough rows have beaten every score below this.
    cutoff: u8,
    accounts: Buckets<Account>,
    /// The text of the accounts that are too long for their keys.
    long_accounts: Buckets<u8>,
    listing: kernel::Listing,
}

impl Rows for Hall {
    const LAYOUT: &'static str = "account score";
    const HAS_CUTOFF: bool = true;

    fn row(&mut self, fields: &mut Fields<'_>, _: u64) -> Result<(), Fault> {
        let account = fields.text("the account")?;
        let mut in_words = fields.clone();
        let in_digits = fields.up_to(TOP_SCORE, "the score");
        self.has_digits |= in_digits.is_ok();
        let score = in_digits.or_else(|fault| {
            let score = words::score(&mut in_words).ok_or(fault)?;
            *fields = in_words;
            self.has_words = true;
            Ok::<_, Fault>(score)
        })?;
        if score >= self.good {
            self.vouchers += LARGE_VOUCHER;
        } else if score >= PASS_MARK {
            self.vouchers += SMALL_VOUCHER;
        }
        if score >= self.cutoff {
            accounts::keep(&mut self.accounts, &mut self.long_accounts, account, score);
        }
        Ok(())
    }

    #[inline(always)]
    fn stretch<S: Simd, const CRLF: bool>(&mut self, simd: S, stretch: Stretch<'_>) -> Option<u64> {
        let rows = kernel::take::<S, CRLF>(self, simd, stretch)?;
        self.has_digits |= rows > 0;
        Some(rows)
    }

    fn start_at_cutoff(&mut self, scout: &Self) {
        self.cutoff = scout.cutoff;
    }

    fn settle(&mut self) {
        let places = places(self.ranks, self.cutoff, |score| self.accounts.len(score));
        let cutoff = places.last().map_or(TOP_SCORE + 1, |last| last.score);
        for beaten in usize::from(self.cutoff)..cutoff.into() {
            self.accounts.clear(beaten);
            self.long_accounts.clear(beaten);
        }
        self.cutoff = cutoff;
    }
}

/// The scores from the top down to `lowest` whose rank is at most `ranks`.
fn places(
    ranks: u64,
    lowest: u8,
    students: impl Fn(usize) -> usize,
) -> impl Iterator<Item = Place> {
    (lowest..TOP_SCORE + 1).rev().scan(1, move |next_rank, score| {
        let rank = *next_rank;
        *next_rank += students(score.into()) as u64;
        (rank <= ranks).then_some(Place { rank, score })
    })
}

impl Standings {
    fn new(halls: Vec<Hall>, options: &Options) -> Self {
        let students = |score| halls.iter().map(|hall| hall.accounts.len(score)).sum();
        let places: Vec<Place> = places(halls[0].ranks, 0, students).collect();
        let vouchers = halls.iter().map(|hall| hall.vouchers).sum();
        let is_in_words =
            halls.iter().any(|hall| hall.has_words) && !halls.iter().any(|hall| hall.has_digits);
        let (keys, long): (Vec<_>, Vec<_>) =
            halls.into_iter().map(|hall| (hall.accounts, hall.long_accounts)).unzip();
        let order = places.iter().map(|&place| (place.score.into(), place));
        Self {
            vouchers,
            numerals: if is_in_words { Numerals::Words } else { Numerals::Digits },
            long_accounts: LongAccounts::new(
                long,
                SCORES,
                places.iter().map(|place| place.score),
                options,
            ),
            hall: Runs::new(keys, order, options),
        }
    }

    /// The total of all students' vouchers.
    pub fn vouchers(&self) -> u64 {
        self.vouchers
    }

    /// The hall of fame, in order.
    pub fn hall(&self) -> impl Iterator<Item = Student> {
        self.hall.iter().flat_map(|(Place { rank, score }, keys)| {
            let mut students = Vec::with_capacity(keys.len());
            self.long_accounts.spell_out(score, &keys, |account| {
                let account = account.to_vec();
                students.push(Student { rank, account, score });
            });
            students
        })
    }

    /// Writes what the judge expects, in large pieces, and flushes `out`. If every score was in words,
    /// so is the answer.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write_to(&self, mut out: impl Write) -> io::Result<()> {
        self.write(&mut out, self.numerals)
    }

    /// Like [`Self::write_to`], with the total, the ranks and the scores in English words.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write_spelled_to(&self, mut out: impl Write) -> io::Result<()> {
        self.write(&mut out, Numerals::Words)
    }

    fn write(&self, out: &mut dyn Write, numerals: Numerals) -> io::Result<()> {
        let total = numerals.between("", self.vouchers, "\n");
        self.hall.write(out, &total, 24, |place, keys, buffer| {
            let rank = numerals.between("", place.rank, " ");
            let score = numerals.between(" ", place.score.into(), "\n");
            self.long_accounts.spell_out(place.score, keys, |account| {
                buffer.extend_from_slice(&rank);
                buffer.extend_from_slice(account);
                buffer.extend_from_slice(&score);
            });
        })
    }
}

impl fmt::Debug for Standings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Standings"))
            .field("vouchers", &self.vouchers)
            .field("hall", &self.hall.len())
            .finish()
    }
}
