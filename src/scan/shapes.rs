//! The kernel for rows that come in a few fixed shapes, each at most a vector long.
//!
//! Where a row's separators are picks its shape from a table. The shape gives each column's lowest
//! byte and span, so one subtraction checks the whole row, and it gives the row's length. That
//! makes each row wait for the one before, so four parts of a stretch are walked side by side.

use memchr::memchr;

use super::Stretch;
use super::vector::{LANES, Simd, Vector};

/// What each column of a row may hold, and what its problem wants to know about such rows.
#[derive(Clone, Copy)]
#[repr(C, align(128))]
pub(crate) struct Shape<T> {
    lowest: [u8; LANES],
    span: [u8; LANES],
    length: u8,
    pub(crate) facts: T,
}

impl<T: Copy> Shape<T> {
    /// A shape with no columns yet.
    pub(crate) const fn new(facts: T) -> Self {
        Self {
            lowest: [0; LANES],
            span: [u8::MAX; LANES],
            length: 0,
            facts,
        }
    }

    /// The number of columns so far, which is the place of the next one.
    pub(crate) const fn length(&self) -> u8 {
        self.length
    }

    /// Adds `count` columns, each for a byte in `lowest..=highest`.
    pub(crate) const fn range(&mut self, count: usize, lowest: u8, highest: u8) {
        let end = self.length as usize + count;
        while (self.length as usize) < end {
            self.lowest[self.length as usize] = lowest;
            self.span[self.length as usize] = highest - lowest;
            self.length += 1;
        }
    }

    /// Adds a column for each byte of `text`.
    pub(crate) const fn text(&mut self, mut text: &[u8]) {
        while let [byte, rest @ ..] = text {
            self.range(1, *byte, *byte);
            text = rest;
        }
    }

    const fn separators(&self) -> u32 {
        let (mut mask, mut column) = (0, 0);
        while column < self.length as usize {
            mask |= ((self.lowest[column] <= b' ') as u32) << column;
            column += 1;
        }
        mask
    }
}

/// Shapes by a perfect hash of their separators.
pub(crate) struct Shapes<T, const SLOTS: usize> {
    slots: [Shape<T>; SLOTS],
    hash: Hash,
}

#[derive(Clone, Copy)]
struct Hash {
    window: u32,
    multiplier: u32,
}

impl Hash {
    #[inline(always)]
    const fn slot<const SLOTS: usize>(self, separators: u32) -> usize {
        ((separators & self.window).wrapping_mul(self.multiplier) >> (32 - SLOTS.ilog2())) as usize
    }
}

impl<T: Copy, const SLOTS: usize> Shapes<T, SLOTS> {
    /// `window` has a bit for each column that tells shapes apart, and must end before the next
    /// row's first separator. Any `multiplier` will do for which this compiles.
    ///
    /// A free slot holds a copy of the first shape. A row that fits a shape hashes to that shape's
    /// own slot, so the copy fits no row that comes to it.
    pub(crate) const fn new(shapes: &[Shape<T>], window: u32, multiplier: u32) -> Self {
        let hash = Hash { window, multiplier };
        let (mut slots, mut taken) = ([shapes[0]; SLOTS], [false; SLOTS]);
        let mut index = 0;
        while index < shapes.len() {
            let slot = hash.slot::<SLOTS>(shapes[index].separators());
            assert!(
                !taken[slot],
                "two shapes share a slot: try another multiplier"
            );
            (slots[slot], taken[slot]) = (shapes[index], true);
            index += 1;
        }
        Self { slots, hash }
    }

    /// Shows `visit` each row's place, bytes and shape, in no particular order, and counts the
    /// rows if every one fits its shape. If not, `visit` has seen nonsense, though never more of it
    /// than one row for each shortest shape in the stretch, and four.
    #[inline(always)]
    pub(crate) fn walk<S: Simd>(
        &self,
        simd: S,
        stretch: Stretch<'_>,
        mut visit: impl FnMut(usize, &[u8; LANES], &Shape<T>),
    ) -> Option<u64> {
        let Stretch {
            bytes, start, end, ..
        } = stretch;
        let edge = |quarters: usize| {
            let near = start + (end - start) * quarters / 4;
            memchr(b'\n', &bytes[near..end]).map_or(end, |found| near + found + 1)
        };
        let last_load = bytes.len().checked_sub(LANES)?;
        let ends = [edge(1), edge(2), edge(3), end].map(|end| end.min(last_load));
        let mut places = [start, ends[0], ends[1], ends[2]];
        let (mut misfit, mut rows) = (simd.splat(0), 0);

        // A macro, as a closure would not inherit the instruction set's features.
        macro_rules! step {
            ($part:expr) => {{
                let place = places[$part];
                let row: &[u8; LANES] = bytes[place..place + LANES].try_into().ok()?;
                let vector = simd.load(row);
                let separators = vector.less(simd.splat(b' ' + 1)).mask();
                let shape = &self.slots[self.hash.slot::<SLOTS>(separators)];
                let above = vector.sub(simd.load(&shape.lowest));
                misfit = misfit.or(above.excess(simd.load(&shape.span)));
                visit(place, row, shape);
                places[$part] += usize::from(shape.length);
                rows += 1;
            }};
        }
        macro_rules! finish {
            ($($part:literal)*) => {$(
                while places[$part] < ends[$part] {
                    step!($part);
                }
            )*};
        }
        while places[0] < ends[0]
            && places[1] < ends[1]
            && places[2] < ends[2]
            && places[3] < ends[3]
        {
            step!(0);
            step!(1);
            step!(2);
            step!(3);
        }
        finish!(0 1 2 3);
        misfit.is_zero().then_some(rows)
    }
}
