//! The fast path for rows of a five-letter code and seven plain numbers: 64 shapes, by which of
//! the marks are `10`.
//!
//! P and the shape bound a row's score, so most rows are only checked. The others are scored four
//! at a time.

use super::{CODE_LETTERS, Code, MARKS, MOST_PROBLEMS, POINTS_A_PROBLEM, Podium, TOP_MARK, Team};
use crate::scan::vector::{LANES, Simd, Vector};
use crate::scan::{STRETCH_BYTES, Shape, Shapes, Stretch};

const PROBLEMS_COLUMN: usize = CODE_LETTERS + 1;
const FIRST_MARK_COLUMN: usize = PROBLEMS_COLUMN + 2;

#[derive(Clone, Copy)]
struct Facts {
    /// Where each mark starts, counted from the first.
    picks: [u8; 16],
    /// What to take from each mark's first byte to get its value.
    zeros: [u8; 16],
    /// The most that the marks can score.
    best: u8,
}

const fn shapes(line_end: &[u8], multiplier: u32) -> Shapes<Facts, 128> {
    let blank = Facts {
        picks: [0x80; 16],
        zeros: [0; 16],
        best: 0,
    };
    let mut all = [Shape::new(blank); 1 << MARKS];
    let mut tens = 0;
    while tens < all.len() {
        let shape = &mut all[tens];
        shape.range(CODE_LETTERS, b'!', b'~');
        shape.text(b" ");
        shape.range(1, b'0', b'0' + MOST_PROBLEMS);
        let mut mark = 0;
        while mark < MARKS {
            shape.text(b" ");
            shape.facts.picks[mark] = shape.length() - FIRST_MARK_COLUMN as u8;
            if tens >> mark & 1 == 1 {
                shape.text(b"10");
                shape.facts.zeros[mark] = b'1' - TOP_MARK;
            } else {
                shape.range(1, b'0', b'9');
                shape.facts.zeros[mark] = b'0';
            }
            mark += 1;
        }
        shape.text(line_end);
        // Four marks count, and the highest is not among them.
        shape.facts.best = [36, 36, 37, 38, 39, 40, 40][tens.count_ones() as usize];
        tens += 1;
    }
    Shapes::new(&all, 0xFFFF << 9, multiplier)
}

static LF_SHAPES: Shapes<Facts, 128> = shapes(b"\n", 0x52_70D6);
static CRLF_SHAPES: Shapes<Facts, 128> = shapes(b"\r\n", 0x2F_CAF1);

/// Rounded up to a power of two, which lets the compiler see that indices are in range.
const MOST_ROWS: usize = (STRETCH_BYTES / "ABCDE 0 0 0 0 0 0 0\n".len() + 4).next_power_of_two();

/// The rows of a stretch that may reach the cutoff.
pub(super) struct Contenders {
    places: Box<[usize; MOST_ROWS]>,
    marks: Box<[[u8; 8]; MOST_ROWS]>,
}

impl Contenders {
    pub(super) fn new() -> Self {
        Self {
            places: bytemuck::zeroed_box(),
            marks: bytemuck::zeroed_box(),
        }
    }
}

#[inline(always)]
fn problem_points(row: &[u8; LANES]) -> usize {
    // The digit's low bits, as a row that has not been checked yet may hold anything.
    usize::from(POINTS_A_PROBLEM) * usize::from(row[PROBLEMS_COLUMN] & 15)
}

#[inline(always)]
pub(super) fn take<S: Simd, const CRLF: bool>(
    podium: &mut Podium,
    simd: S,
    stretch: Stretch<'_>,
) -> Option<u64> {
    let Contenders { places, marks } = &mut podium.contenders;
    let cutoff = podium.top.cutoff().map_or(0, |&cutoff| usize::from(cutoff));
    let mut count = 0;
    let rows = (if CRLF { &CRLF_SHAPES } else { &LF_SHAPES }).walk(
        simd,
        stretch,
        #[inline(always)]
        |place, row, shape| {
            if problem_points(row) + usize::from(shape.facts.best) >= cutoff {
                let text = simd.load_twice(std::array::from_fn(|at| row[FIRST_MARK_COLUMN + at]));
                let firsts = text.pick(simd.load_twice(shape.facts.picks));
                let values: [[u8; 8]; 4] =
                    bytemuck::cast(firsts.sub(simd.load_twice(shape.facts.zeros)).bytes());
                (places[count % MOST_ROWS], marks[count % MOST_ROWS]) = (place, values[0]);
                count += 1;
            }
        },
    )?;

    let vectors = marks.as_flattened_mut().as_chunks_mut::<LANES>().0;
    for four_rows in &mut vectors[..count.div_ceil(4)] {
        *four_rows = middle_sums(simd, simd.load(four_rows)).bytes();
    }
    for (&place, sums) in places[..count].iter().zip(marks.iter()) {
        let row = stretch.bytes[place..]
            .first_chunk()
            .expect("a stretch has a margin");
        podium
            .top
            .offer(problem_points(row) as u8 + sums[0], || Team {
                position: stretch.offset + place as u64,
                code: Code::new(&row[..CODE_LETTERS]),
            });
    }
    Some(rows)
}

/// Takes six marks at the start of every eight lanes, and leaves their sum without the highest and
/// the lowest in the first. Marks `a b c d e f` fold to `ad be cf`, and those to `adbecf`.
#[inline(always)]
fn middle_sums<S: Simd>(simd: S, marks: S::Vector) -> S::Vector {
    let moved_by = |lanes: u8| std::array::from_fn(|lane| (lane as u8 + lanes) % 16);
    let (by_one, by_two) = (simd.load_twice(moved_by(1)), simd.load_twice(moved_by(2)));
    let others = marks.pick(simd.load_twice(moved_by(3)));
    let (sum, low, high) = (marks.add(others), marks.min(others), marks.max(others));
    let sum = sum.add(sum.pick(by_one)).add(sum.pick(by_two));
    let low = low.min(low.pick(by_one)).min(low.pick(by_two));
    let high = high.max(high.pick(by_one)).max(high.pick(by_two));
    sum.sub(low).sub(high)
}
