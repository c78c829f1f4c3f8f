//! `fame` solved naively, with a switch for each known misreading. It shares nothing with the
//! library's solver.

use std::cmp::Reverse;

use crate::judge::case::Case;
use crate::judge::misreading::Misreading;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mistake {
    None,
    AboveG,
    Above60,
    AboveBoth,
    BothVouchers,
    VouchersForHallOnly,
    TotalIn16Bits,
    TotalIn16UnsignedBits,
    DenseRanks,
    DenseNumbering,
    RowNumbers,
    RowNumbersWithTies,
    KRows,
    KScores,
    BelowK,
    PassMarkForHall,
    InputOrder,
    ReverseInputOrder,
    AccountDescending,
    CaseBlind,
    ShorterFirst,
}

#[rustfmt::skip]
pub(super) fn misreadings() -> Vec<Misreading> {
    let short_total = "It keeps the vouchers' total in 16 bits. The total can reach 500,000.";
    Misreading::each(answer, &[
        (Mistake::AboveG, "It uses > G for the 50 voucher. A score of exactly G earns 50: use >=."),
        (Mistake::Above60, "It uses > 60 for the 20 voucher. A score of exactly 60 earns 20: use >=."),
        (Mistake::AboveBoth, "It uses > at both voucher lines. Exactly G earns 50 and exactly 60 earns 20: use >=."),
        (Mistake::BothVouchers, "It gives both vouchers for a score of G or more. Such a score earns the 50 alone."),
        (Mistake::VouchersForHallOnly, "It adds up vouchers for the hall of fame only. The total is over all students."),
        (Mistake::TotalIn16Bits, short_total),
        (Mistake::TotalIn16UnsignedBits, short_total),
        (Mistake::DenseRanks, "It uses dense ranks (1, 2, 2, 3). A rank is 1 plus the number of higher scores (1, 2, 2, 4)."),
        (Mistake::DenseNumbering, "It lists the right students, but prints dense ranks (1, 2, 2, 3) in place of 1, 2, 2, 4."),
        (Mistake::RowNumbers, "It prints K rows numbered 1, 2, 3 and ignores ties. Equal scores share a rank."),
        (Mistake::RowNumbersWithTies, "It lists the right students, but numbers them 1, 2, 3. Equal scores share a rank."),
        (Mistake::KRows, "It prints K rows, not K ranks. Everyone tied with the K-th student is listed too."),
        (Mistake::KScores, "It lists the K highest distinct scores. The list ends after rank K, and ties use up ranks."),
        (Mistake::BelowK, "It lists ranks < K. Rank K is listed too: use <=."),
        (Mistake::PassMarkForHall, "It leaves scores below 60 out of the hall of fame. The hall has no pass mark."),
        (Mistake::InputOrder, "It has no tie-break and leaves ties in input order. Ties go by account, ascending."),
        (Mistake::ReverseInputOrder, "It puts ties in reverse input order. Ties go by account, ascending."),
        (Mistake::AccountDescending, "It breaks ties by account, descending. Accounts go in ascending order."),
        (Mistake::CaseBlind, "It ignores letter case in the tie-break. Accounts are compared by bytes, so Z comes before a."),
        (Mistake::ShorterFirst, "It breaks ties by the length of the account first. Accounts are compared by bytes, so ab comes before b."),
    ])
}

pub(crate) fn answer(case: &Case, mistake: Mistake) -> String {
    let hall = hall(case, mistake);
    let paid: Vec<usize> = match mistake {
        Mistake::VouchersForHallOnly => hall.iter().map(|&(_, row)| row).collect(),
        _ => (0..case.rows.len()).collect(),
    };
    let voucher = |row: usize| voucher(case.rows[row].marks[0], case.header[0], mistake);
    let total: i32 = paid.into_iter().map(voucher).sum();
    let total = match mistake {
        Mistake::TotalIn16Bits => (total as i16).into(),
        Mistake::TotalIn16UnsignedBits => (total as u16).into(),
        _ => total,
    };
    let line = |(rank, row): (usize, usize)| {
        format!("{rank} {} {}\n", case.rows[row].name, case.rows[row].marks[0])
    };
    format!("{total}\n{}", hall.into_iter().map(line).collect::<String>())
}

fn voucher(score: u8, good: u8, mistake: Mistake) -> i32 {
    let good = good + u8::from(matches!(mistake, Mistake::AboveG | Mistake::AboveBoth));
    let pass = 60 + u8::from(matches!(mistake, Mistake::Above60 | Mistake::AboveBoth));
    match mistake {
        Mistake::BothVouchers if score >= good => 70,
        _ if score >= good => 50,
        _ if score >= pass => 20,
        _ => 0,
    }
}

/// The printed rank and the index of each listed row.
pub(super) fn hall(case: &Case, mistake: Mistake) -> Vec<(usize, usize)> {
    let places = usize::from(case.header[1]);
    let mut hall = Vec::new();
    let (mut rank, mut dense, mut previous) = (0, 0, None);
    for (row, position) in order(case, mistake).into_iter().zip(1..) {
        let score = case.rows[row].marks[0];
        if previous.replace(score) != Some(score) {
            (rank, dense) = (position, dense + 1);
        }
        let listed = match mistake {
            Mistake::DenseRanks | Mistake::KScores => dense <= places,
            Mistake::RowNumbers | Mistake::KRows => position <= places,
            Mistake::BelowK => rank < places,
            Mistake::PassMarkForHall => rank <= places && score >= 60,
            _ => rank <= places,
        };
        let printed = match mistake {
            Mistake::DenseRanks | Mistake::DenseNumbering => dense,
            Mistake::RowNumbers | Mistake::RowNumbersWithTies => position,
            _ => rank,
        };
        hall.extend(listed.then_some((printed, row)));
    }
    hall
}

fn order(case: &Case, mistake: Mistake) -> Vec<usize> {
    let name = |row: usize| case.rows[row].name.as_str();
    let mut order: Vec<usize> = (0..case.rows.len()).collect();
    match mistake {
        Mistake::InputOrder => {}
        Mistake::ReverseInputOrder => order.reverse(),
        Mistake::AccountDescending => order.sort_by_key(|&row| Reverse(name(row))),
        Mistake::CaseBlind => order.sort_by_cached_key(|&row| name(row).to_ascii_lowercase()),
        Mistake::ShorterFirst => order.sort_by_key(|&row| (name(row).len(), name(row))),
        _ => order.sort_by_key(|&row| name(row)),
    }
    order.sort_by_key(|&row| Reverse(case.rows[row].marks[0]));
    order
}
