//! Distinct names. Each row gets a serial number that no other row has, and each problem spells
//! different numbers differently.

use crate::dice::Dice;
use crate::shuffle::Shuffle;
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
        let first = if spare_zeros {
            FIRST_ID_WITHOUT_LEADING_ZERO
        } else {
            0
        };
        let count = supply(problem) - first;
        let step = (count / rows).max(1);
        let order = match shape {
            Shape::Sorted => Order::Ascending { step },
            Shape::Reversed => Order::Descending { step },
            Shape::ExtremeNames => Order::Packed(Shuffle::new(rows.min(count), dice)),
            _ => Order::Shuffled(Shuffle::new(count, dice)),
        };
        Self {
            problem,
            order,
            first,
            count,
        }
    }

    /// Appends the name of `row`. Once the supply is used up, it starts again.
    pub(crate) fn write(&self, row: u64, shape: Shape, dice: &mut Dice, out: &mut Vec<u8>) {
        let turn = if row < self.count {
            row
        } else {
            row % self.count
        };
        let last = self.count - 1;
        let serial = match &self.order {
            Order::Shuffled(shuffle) => shuffle.at(turn),
            Order::Ascending { step } => turn * step,
            Order::Descending { step } => last - turn * step,
            Order::Packed(shuffle) => match shuffle.at(turn) {
                packed if self.problem == Problem::Fame => return odd_account(packed, dice, out),
                // From both ends inwards: 00000000, 99999999, 00000001 and so on.
                packed if packed % 2 == 0 => packed / 2,
                packed => last - packed / 2,
            },
        };
        let serial = (self.first + serial) as u32;
        match self.problem {
            Problem::Fame => account(serial, shape, dice, out),
            Problem::Virtue => out.extend_from_slice(&spell::<8, 10>(serial, b'0')),
            Problem::Trampoline => out.extend_from_slice(&spell::<5, 26>(serial, b'A')),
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
fn account(serial: u32, shape: Shape, dice: &mut Dice, out: &mut Vec<u8>) {
    const ENDING: &[u8; 9] = b"@uni.test";
    out.extend_from_slice(&spell::<6, 26>(serial, b'a'));
    let ending: &[u8] = match shape {
        Shape::LargestOutput => ENDING,
        _ => dice.pick(&[&b""[..], b"_7", b"2048", b"@a.test", b"@example", ENDING]),
    };
    out.extend_from_slice(ending);
}

/// Accounts in families of eight that are easy to misorder: `b`, `B`, `b!`, `b7`, `_b`, `1`,
/// `00000000000000b` and `bZZZZZZZZZZZZZZ`. The pattern of character classes tells the member, and
/// the letters or the number tell the family, so no two are the same.
fn odd_account(serial: u64, dice: &mut Dice, out: &mut Vec<u8>) {
    let (family, start) = (serial / 8, out.len());
    let member = serial % 8;
    match member {
        4 => out.push(dice.pick(PUNCTUATION)),
        7 => return write_number(family, out),
        _ => {}
    }
    write_letters(family, out);
    match member {
        1 => out[start..].make_ascii_uppercase(),
        2 => out.push(dice.pick(PUNCTUATION)),
        3 => out.resize(start + LONGEST_ACCOUNT, b'Z'),
        5 => {
            let letters = out.len() - start;
            out.resize(start + LONGEST_ACCOUNT, b'0');
            out[start..].rotate_left(letters);
        }
        6 => out.push(dice.between(b'0', b'9')),
        _ => {}
    }
}

/// Counts as spreadsheet columns do: a, ..., z, aa, ab.
fn write_letters(number: u64, out: &mut Vec<u8>) {
    if number >= 26 {
        write_letters(number / 26 - 1, out);
    }
    out.push(b'a' + (number % 26) as u8);
}

fn write_number(number: u64, out: &mut Vec<u8>) {
    if number >= 10 {
        write_number(number / 10, out);
    }
    out.push(b'0' + (number % 10) as u8);
}
