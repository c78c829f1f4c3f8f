//! The fast path for rows of printable ASCII, one space and a score of up to three digits.
//!
//! The same bytes are loaded at five offsets, and every lane works out the score that would end
//! there if it held a line end. Vouchers and the cutoff are then comparisons of whole vectors, and
//! only the rows that reach the cutoff are visited.

use super::{Hall, LARGE_VOUCHER, PASS_MARK, SMALL_VOUCHER, TOP_SCORE, accounts};
use crate::scan::vector::{LANES, Simd, Vector};
use crate::scan::{STRETCH_BYTES, Stretch};

/// Rounded up to a power of two, which lets the compiler see that indices are in range.
const VECTORS: usize = (STRETCH_BYTES / LANES).next_power_of_two();

/// A bit for each byte of a stretch, set at the line ends of the rows that reach the cutoff.
pub(super) struct Marks([u32; VECTORS]);

impl Marks {
    pub(super) fn new() -> Self {
        Self([0; VECTORS])
    }
}

/// Counts by lane, and the lanes that saw anything but a plain row.
struct Census<V> {
    rows: V,
    separators: V,
    large_vouchers: V,
    vouchers: V,
    misfit: V,
}

/// The scores that matter, in every lane.
struct Lines<V> {
    large_voucher: V,
    any_voucher: V,
    cutoff: V,
}

#[inline(always)]
pub(super) fn take<S: Simd, const CRLF: bool>(
    hall: &mut Hall,
    simd: S,
    stretch: Stretch<'_>,
) -> Option<u64> {
    let Stretch {
        bytes, start, end, ..
    } = stretch;
    // The lanes check that no row starts with a separator only after an LF.
    if bytes[start] as i8 <= b' ' as i8 {
        return None;
    }
    let zero = simd.splat(0);
    let mut census = Census {
        rows: zero,
        separators: zero,
        large_vouchers: zero,
        vouchers: zero,
        misfit: zero,
    };
    let lines = Lines {
        large_voucher: simd.splat(hall.good),
        any_voucher: simd.splat(hall.good.min(PASS_MARK)),
        cutoff: simd.splat(hall.cutoff),
    };
    let whole = (end - start) / LANES;
    let mut windows = bytes[start - BEHIND..].array_windows().step_by(LANES);
    let (marks, last_marks) = hall.marks.0.split_at_mut(whole);
    for (marks, window) in marks.iter_mut().zip(&mut windows) {
        *marks = census.add::<S, CRLF>(simd, window, simd.splat(0xFF), &lines);
    }
    let lanes = simd.load(&std::array::from_fn(|lane| lane as u8));
    let inside = lanes.less(simd.splat(((end - start) % LANES) as u8));
    last_marks[0] = census.add::<S, CRLF>(simd, windows.next()?, inside, &lines);
    last_marks[1] = 0;

    // Each row has its space and its line end, so with this many there are no others.
    let rows = census.rows.sum();
    if !census.misfit.is_zero() || census.separators.sum() != rows * (2 + u32::from(CRLF)) {
        return None;
    }
    let large = u64::from(census.large_vouchers.sum());
    hall.vouchers +=
        LARGE_VOUCHER * large + SMALL_VOUCHER * (u64::from(census.vouchers.sum()) - large);

    for pair in 0..=whole / 2 {
        let mut marks =
            u64::from(hall.marks.0[2 * pair]) | u64::from(hall.marks.0[2 * pair + 1]) << 32;
        while marks != 0 {
            let line_end = start + 2 * LANES * pair + marks.trailing_zeros() as usize;
            keep(hall, simd, stretch, line_end - usize::from(CRLF));
            marks &= marks - 1;
        }
    }
    Some(rows.into())
}

/// How far a lane looks back: over ` 100` and a CR.
const BEHIND: usize = 5;

impl<V: Vector> Census<V> {
    /// Takes in the vector at the end of `window`, as far as its lanes are `inside` the stretch,
    /// and gives the lanes where a row ends that reaches the cutoff.
    #[inline(always)]
    fn add<S: Simd<Vector = V>, const CRLF: bool>(
        &mut self,
        simd: S,
        window: &[u8; BEHIND + LANES],
        inside: V,
        lines: &Lines<V>,
    ) -> u32 {
        let (here, previous) = (
            simd.load_at(window, BEHIND),
            simd.load_at(window, BEHIND - 1),
        );
        let last = BEHIND - 1 - usize::from(CRLF);
        let (first, second) = (simd.load_at(window, last), simd.load_at(window, last - 1));
        let (third, fourth) = (
            simd.load_at(window, last - 2),
            simd.load_at(window, last - 3),
        );
        let (newline, space) = (simd.splat(b'\n'), simd.splat(b' '));

        let row_end = here.eq(newline).and(inside);
        let separator = here.less(simd.splat(b' ' + 1)).and(inside);
        let one_digit = second.eq(space);
        let short = one_digit.or(third.eq(space));
        let units = first.sub(simd.splat(b'0'));
        let tens = second.sub(simd.splat(b'0')).and_not(one_digit);
        let digits = units.max(tens);
        let not_hundred = digits.or(third.xor(simd.splat(b'1'))).or(fourth.xor(space));
        let mut misfit = digits.excess(simd.splat(9)).or(not_hundred.and_not(short));
        if CRLF {
            misfit = misfit.or(previous.xor(simd.splat(b'\r')));
        }
        let no_account = previous.eq(newline).and(separator);
        self.misfit = self.misfit.or(misfit.and(row_end)).or(no_account);

        // One more than the score, so that 0 stands for no row and `less` for "reaches".
        let times_ten = simd.load_twice([1, 11, 21, 31, 41, 51, 61, 71, 81, 91, 0, 0, 0, 0, 0, 0]);
        let hundred = simd.splat(TOP_SCORE).and_not(short);
        let score = times_ten.pick(tens).add(units).add(hundred).and(row_end);
        self.rows = self.rows.sub(row_end);
        self.separators = self.separators.sub(separator);
        self.large_vouchers = self.large_vouchers.sub(lines.large_voucher.less(score));
        self.vouchers = self.vouchers.sub(lines.any_voucher.less(score));
        lines.cutoff.less(score).mask()
    }
}

/// Keeps the plain row whose score ends before `end`.
#[inline(always)]
fn keep<S: Simd>(hall: &mut Hall, simd: S, stretch: Stretch<'_>, end: usize) {
    let bytes = stretch.bytes;
    let before: &[u8; LANES] = bytes[..end].last_chunk().expect("a stretch has a margin");
    let mut separators = simd.load(before).less(simd.splat(b' ' + 1)).mask();
    let digits = separators.leading_zeros() as usize;
    // `7`, `07` and `100` all end as their last two bytes say, as a space's low bits are zero.
    let score =
        10 * (before[LANES - 2] & 15) + (before[LANES - 1] & 15) + 100 * u8::from(digits == 3);
    let space = end - digits - 1;
    separators <<= digits + 1;
    let length = separators.leading_zeros() as usize;
    if length <= accounts::LONGEST_KEYED {
        let text = bytes[space - length..]
            .first_chunk()
            .expect("a stretch has a margin");
        hall.accounts
            .push(score.into(), accounts::short_key(*text, length));
    } else {
        let row = &bytes[stretch.start..space];
        hall.keep(
            &row[memchr::memrchr(b'\n', row).map_or(0, |end| end + 1)..],
            score,
        );
    }
}
