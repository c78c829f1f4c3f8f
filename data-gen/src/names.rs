//! Distinct names. Each row gets a serial number that no other row has, and each problem spells
//! different numbers differently.

use crate::dice::Dice;
use crate::shuffle::Shuffle;
use crate::text::Text;
use crate::{Problem, Shape};

const LONGEST_ACCOUNT: usize = 15;
const PUNCTUATION: &[u8] = br##"!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~"##;
const IDS: u64 = 100_000_000;
const FIRST_ID_WITHOUT_LEADING_ZERO: u64 = IDS / 10;

/// How many rows can have different names.
pub(crate) fn supply(problem: Problem) -> u64 {
    match problem {
        Problem::Fame => 26u64.pow(6),
        Problem::Virtue => IDS,
        Problem::Trampoline => 26u64.pow(5),
    }
}

/// How rows are given their serial numbers.
enum Order {
    Shuffled(Shuffle),
    Ascending {
        step: u64,
    },
    Descending {
        step: u64,
    },
    /// The smallest numbers there are, shuffled.
    Packed(Shuffle),
}

pub(crate) struct Names {
    problem: Problem,
    shape: Shape,
    order: Order,
    /// Serial numbers lie in `first..first + count`.
    first: u64,
    count: u64,
}

impl Names {
    pub(crate) fn new(problem: Problem, shape: Shape, rows: u64, dice: &mut Dice) -> Self {
        // The statement does not say that an id may start with 0, so only one shape and inputs
        // that need every id have such ids.
        let spare_zeros = problem == Problem::Virtue
            && shape != Shape::ExtremeNames
            && rows <= IDS - FIRST_ID_WITHOUT_LEADING_ZERO;
        let first = if spare_zeros { FIRST_ID_WITHOUT_LEADING_ZERO } else { 0 };
        let count = supply(problem) - first;
        let step = (count / rows).max(1);
        let order = match shape {
            Shape::Sorted => Order::Ascending { step },
            Shape::Reversed => Order::Descending { step },
            Shape::ExtremeNames => Order::Packed(Shuffle::new(rows.min(count), dice)),
            _ => Order::Shuffled(Shuffle::new(count, dice)),
        };
        Self { problem, shape, order, first, count }
    }

    /// The serial number of `row`. Once the supply is used up, it starts again.
    #[inline]
    pub(crate) fn serial(&self, row: u64) -> u64 {
        let turn = if row < self.count { row } else { row % self.count };
        let last = self.count - 1;
        self.first
            + match &self.order {
                Order::Shuffled(shuffle) => shuffle.at(turn),
                Order::Ascending { step } => turn * step,
                Order::Descending { step } => last - turn * step,
                Order::Packed(shuffle) => match shuffle.at(turn) {
                    packed if self.problem == Problem::Fame => packed,
                    // From both ends inwards: 00000000, 99999999, 00000001 and so on.
                    packed if packed % 2 == 0 => packed / 2,
                    packed => last - packed / 2,
                },
            }
    }

    #[inline]
    pub(crate) fn write(&self, serial: u64, dice: &mut Dice, out: &mut Text) {
        let serial = serial as u32;
        match (self.problem, self.shape) {
            (Problem::Fame, Shape::ExtremeNames) => odd_account(serial, dice, out),
            (Problem::Fame, shape) => account(serial, shape, dice, out),
            (Problem::Virtue, _) => out.put(&spell::<8, 10>(serial, b'0')),
            (Problem::Trampoline, _) => out.put(&spell::<5, 26>(serial, b'A')),
        }
    }
}

/// `serial` in `WIDTH` digits, the most significant first, so that names sort as numbers do.
fn spell<const WIDTH: usize, const BASE: u32>(mut serial: u32, zero: u8) -> [u8; WIDTH] {
    let mut digits = [zero; WIDTH];
    for digit in digits.iter_mut().rev() {
        *digit += (serial % BASE) as u8;
        serial /= BASE;
    }
    digits
}

/// Six letters that tell accounts apart, and an ending under a reserved domain.
fn account(serial: u32, shape: Shape, dice: &mut Dice, out: &mut Text) {
    const LONGEST: ([u8; 9], u8) = (*b"@uni.test", 9);
    const ENDINGS: [([u8; 9], u8); 6] = [
        (*b"         ", 0),
        (*b"_7       ", 2),
        (*b"2048     ", 4),
        (*b"@a.test  ", 7),
        (*b"@example ", 8),
        LONGEST,
    ];
    out.put(&spell::<6, 26>(serial, b'a'));
    let (ending, length) = match shape {
        Shape::LargestOutput => LONGEST,
        _ => dice.pick(&ENDINGS),
    };
    out.put_start(&ending, length.into());
}

/// Accounts in families of eight that are easy to misorder: `b`, `B`, `b!`, `b7`, `_b`, `1`,
/// `00000000000000b` and `bZZZZZZZZZZZZZZ`. The pattern of character classes tells the member, and
/// the letters or the number tell the family, so no two are the same.
fn odd_account(serial: u32, dice: &mut Dice, out: &mut Text) {
    let (family, member) = (serial / 8, serial % 8);
    let padding = || LONGEST_ACCOUNT - letter_count(family);
    match member {
        4 => out.put(&[dice.pick(PUNCTUATION)]),
        5 => out.put_start(&[b'0'; LONGEST_ACCOUNT], padding()),
        7 => return write_number(family, out),
        _ => {}
    }
    write_letters(family, if member == 1 { b'A' } else { b'a' }, out);
    match member {
        2 => out.put(&[dice.pick(PUNCTUATION)]),
        3 => out.put_start(&[b'Z'; LONGEST_ACCOUNT], padding()),
        6 => out.put(&[dice.between(b'0', b'9')]),
        _ => {}
    }
}

/// Counts as spreadsheet columns do: a, ..., z, aa, ab.
fn write_letters(number: u32, first: u8, out: &mut Text) {
    if number >= 26 {
        write_letters(number / 26 - 1, first, out);
    }
    out.put(&[first + (number % 26) as u8]);
}

fn letter_count(number: u32) -> usize {
    1 + (number / 26).checked_sub(1).map_or(0, letter_count)
}

fn write_number(number: u32, out: &mut Text) {
    if number >= 10 {
        write_number(number / 10, out);
    }
    out.put(&[b'0' + (number % 10) as u8]);
}
