//! `virtue` solved naively, with a switch for each known misreading. It shares nothing with the
//! library's solver.

use std::cmp::Reverse;

use crate::judge::case::Case;
use crate::judge::misreading::Misreading;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mistake {
    None,
    AboveL,
    VirtueAboveL,
    TalentAboveL,
    EitherAdmits,
    CountsEveryone,
    AboveH,
    VirtueAboveH,
    TalentAboveH,
    FirstClassAboveH,
    FirstClassVirtueAboveH,
    SecondClassAboveH,
    /// Where each class's whole condition is written out, a row that just misses one class matches
    /// no other, and drops to the last.
    FirstClassAboveHDrops,
    FirstClassVirtueAboveHDrops,
    TalentAboveHDrops,
    SecondClassAboveHDrops,
    EitherForSecondClass,
    VirtueAboveTalent,
    NoThirdClass,
    NoClasses,
    NoTotal,
    NoVirtueTieBreak,
    TalentTieBreak,
    InputOrder,
    IdDescending,
    LostZeros,
}

#[rustfmt::skip]
pub(super) fn misreadings() -> Vec<Misreading> {
    let talent_above_h = "It uses talent > H for class 1. Talent of exactly H reaches the line: use >=.";
    let both_above_h = "It uses > H for class 1. Scores of exactly H reach the line: use >=.";
    let virtue_above_h = "It uses virtue > H for class 1. Virtue of exactly H reaches the line: use >=.";
    let second_above_h = "It uses virtue > H for class 2. Virtue of exactly H reaches the line: use >=.";
    Misreading::each(answer, &[
        (Mistake::AboveL, "It admits only scores > L. A score of exactly L is admitted: use >=."),
        (Mistake::VirtueAboveL, "It admits only virtue > L. Virtue of exactly L is admitted: use >=."),
        (Mistake::TalentAboveL, "It admits only talent > L. Talent of exactly L is admitted: use >=."),
        (Mistake::EitherAdmits, "It admits a row when either score reaches L. Both must."),
        (Mistake::CountsEveryone, "It prints N on the first line. That line counts the admitted rows only."),
        (Mistake::AboveH, "It uses > H for the classes. A score of exactly H reaches the line: use >=."),
        (Mistake::VirtueAboveH, "It uses virtue > H for classes 1 and 2. Virtue of exactly H reaches the line: use >=."),
        (Mistake::TalentAboveH, talent_above_h),
        (Mistake::TalentAboveHDrops, talent_above_h),
        (Mistake::FirstClassAboveH, both_above_h),
        (Mistake::FirstClassAboveHDrops, both_above_h),
        (Mistake::FirstClassVirtueAboveH, virtue_above_h),
        (Mistake::FirstClassVirtueAboveHDrops, virtue_above_h),
        (Mistake::SecondClassAboveH, second_above_h),
        (Mistake::SecondClassAboveHDrops, second_above_h),
        (Mistake::EitherForSecondClass, "It puts a row in class 2 when either score reaches H. Only virtue counts there."),
        (Mistake::VirtueAboveTalent, "It uses virtue > talent for class 3. Equal scores belong there too: use >=."),
        (Mistake::NoThirdClass, "It does not tell class 3 from class 4. Rows with virtue >= talent come first."),
        (Mistake::NoClasses, "It sorts by total without the four classes. The class comes first."),
        (Mistake::NoTotal, "It sorts a class by virtue before the total. The total comes first."),
        (Mistake::NoVirtueTieBreak, "It has no tie-break on virtue. Equal totals go by virtue, descending, and only then by id."),
        (Mistake::TalentTieBreak, "It breaks a tie of totals by higher talent, which is lower virtue. Higher virtue comes first."),
        (Mistake::InputOrder, "It has no tie-break on id and leaves equal scores in input order. They go by id, ascending."),
        (Mistake::IdDescending, "It breaks ties by id, descending. Ids go in ascending order."),
        (Mistake::LostZeros, "It loses the leading zeros of an id. Print all 8 digits, as with %08d."),
    ])
}

pub(crate) fn answer(case: &Case, mistake: Mistake) -> String {
    let admitted = admitted(case, mistake);
    let count = if mistake == Mistake::CountsEveryone { case.rows.len() } else { admitted.len() };
    let line = |row: usize| {
        let (id, marks) = (case.rows[row].name.as_str(), &case.rows[row].marks);
        let zeros = id.bytes().take(7).take_while(|&digit| digit == b'0').count();
        let id = if mistake == Mistake::LostZeros { &id[zeros..] } else { id };
        format!("{id} {} {}\n", marks[0], marks[1])
    };
    format!("{count}\n{}", admitted.into_iter().map(line).collect::<String>())
}

/// The indices of the admitted rows, in order.
pub(super) fn admitted(case: &Case, mistake: Mistake) -> Vec<usize> {
    let (low, high) = (case.header[0], case.header[1]);
    let scores = |row: usize| (case.rows[row].marks[0], case.rows[row].marks[1]);
    let everyone = 0..case.rows.len();
    let mut order: Vec<_> = everyone.filter(|&row| admits(scores(row), low, mistake)).collect();
    match mistake {
        Mistake::InputOrder => {}
        Mistake::IdDescending => order.sort_by_key(|&row| Reverse(&case.rows[row].name)),
        _ => order.sort_by_key(|&row| &case.rows[row].name),
    }
    order.sort_by_key(|&row| {
        let (virtue, talent) = scores(row);
        let merit = match mistake {
            Mistake::NoTotal => (virtue, talent),
            Mistake::NoVirtueTieBreak => (virtue + talent, 0),
            Mistake::TalentTieBreak => (virtue + talent, talent),
            _ => (virtue + talent, virtue),
        };
        (class((virtue, talent), high, mistake), Reverse(merit))
    });
    order
}

fn admits((virtue, talent): (u8, u8), low: u8, mistake: Mistake) -> bool {
    match mistake {
        Mistake::AboveL => virtue > low && talent > low,
        Mistake::VirtueAboveL => virtue > low && talent >= low,
        Mistake::TalentAboveL => virtue >= low && talent > low,
        Mistake::EitherAdmits => virtue >= low || talent >= low,
        _ => virtue >= low && talent >= low,
    }
}

fn class((virtue, talent): (u8, u8), high: u8, mistake: Mistake) -> u8 {
    let top = virtue >= high && talent >= high;
    match mistake {
        Mistake::FirstClassAboveHDrops if top && virtue.min(talent) == high => return 4,
        Mistake::FirstClassVirtueAboveHDrops if top && virtue == high => return 4,
        Mistake::TalentAboveHDrops if top && talent == high => return 4,
        Mistake::SecondClassAboveHDrops if !top && virtue == high => return 4,
        _ => {}
    }
    let first = match mistake {
        Mistake::NoClasses => true,
        Mistake::AboveH | Mistake::FirstClassAboveH => virtue > high && talent > high,
        Mistake::VirtueAboveH | Mistake::FirstClassVirtueAboveH => virtue > high && talent >= high,
        Mistake::TalentAboveH => virtue >= high && talent > high,
        _ => top,
    };
    let second = match mistake {
        Mistake::AboveH | Mistake::VirtueAboveH | Mistake::SecondClassAboveH => virtue > high,
        Mistake::EitherForSecondClass => virtue >= high || talent >= high,
        _ => virtue >= high,
    };
    let third = match mistake {
        Mistake::VirtueAboveTalent => virtue > talent,
        Mistake::NoThirdClass => true,
        _ => virtue >= talent,
    };
    match (first, second, third) {
        (true, ..) => 1,
        (_, true, _) => 2,
        (.., true) => 3,
        _ => 4,
    }
}
