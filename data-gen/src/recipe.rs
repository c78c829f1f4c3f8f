//! What to generate, and the loop that writes it.

use std::io::{self, Write};

use crate::dice::Dice;
use crate::fame::{self, Fame};
use crate::names::{self, Names};
use crate::scores::Marks;
use crate::text::Text;
use crate::trampoline::Trampoline;
use crate::virtue::{self, Virtue};
use crate::{Error, Problem, Shape, batches};

/// Far more than any disk holds, and small enough that arithmetic on row numbers cannot overflow.
const MOST_ROWS: u64 = 1_000_000_000_000_000;
/// Each batch has its own dice, so this number is part of what a seed means.
const BATCH_ROWS: u64 = 8192;

/// Everything that decides the bytes of one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    problem: Problem,
    rows: u64,
    shape: Shape,
    seed: u64,
    fixed: [Option<u8>; 2],
}

impl Recipe {
    /// An input of `rows` rows, with uniform scores and seed 1.
    ///
    /// # Errors
    ///
    /// If `rows` is below the judge's smallest N, or above 10^15.
    pub fn new(problem: Problem, rows: u64) -> Result<Self, Error> {
        let fewest = *problem.judge_rows().start();
        if !(fewest..=MOST_ROWS).contains(&rows) {
            return Err(Error(format!("{problem} takes from {fewest} to 10^15 rows, not {rows}")));
        }
        Ok(Self { problem, rows, shape: Shape::default(), seed: 1, fixed: [None; 2] })
    }

    /// Chooses how scores and names are spread.
    #[must_use]
    pub fn shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// Chooses one of the inputs of this size and shape.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Fixes a value of the first line, which the seed chooses otherwise: `G` or `K` for `fame`,
    /// `L` or `H` for `virtue`, in either letter case.
    ///
    /// # Errors
    ///
    /// If the problem has no such value, or the judge does not allow `value` for it.
    pub fn set(mut self, name: &str, value: u64) -> Result<Self, Error> {
        let header = self.problem.header(self.rows);
        let Some(slot) = header.iter().position(|(known, _)| known.eq_ignore_ascii_case(name))
        else {
            let choice = match &header[..] {
                [(first, _), (second, _)] => format!("it has {first} and {second}"),
                _ => "its first line holds only the number of rows".to_owned(),
            };
            return Err(Error(format!("{} has no value {name:?} to set: {choice}", self.problem)));
        };
        let (name, range) = &header[slot];
        let legal = u8::try_from(value).ok().filter(|value| range.contains(value));
        let (low, high, rows) = (range.start(), range.end(), self.rows);
        self.fixed[slot] = Some(legal.ok_or_else(|| {
            Error(format!("{name} must be from {low} to {high} when N is {rows}, not {value}"))
        })?);
        Ok(self)
    }

    /// The number of rows after which names start to repeat, if this input is longer than that.
    pub fn names_repeat_after(&self) -> Option<u64> {
        Some(names::supply(self.problem)).filter(|&supply| supply < self.rows)
    }

    /// Writes the input in blocks, in constant memory. `out` needs no buffer of its own. A long
    /// input is made on up to four threads, which never changes its bytes.
    ///
    /// # Errors
    ///
    /// Whatever error `out` gives.
    pub fn write_to(&self, mut out: impl Write) -> io::Result<()> {
        self.write(&mut out)
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { shape, rows, fixed, .. } = *self;
        let dice = &mut Dice::new(self.seed);
        match self.problem {
            Problem::Fame => {
                let header = fame::header(fixed, shape, rows, dice);
                self.write_rows(&header, &Fame::new(header, shape, rows, dice), dice, out)
            }
            Problem::Virtue => {
                let header = virtue::header(fixed, dice);
                self.write_rows(&header, &Virtue::new(header, shape, rows, dice), dice, out)
            }
            Problem::Trampoline => {
                self.write_rows(&[], &Trampoline::new(shape, rows, dice), dice, out)
            }
        }
    }

    /// The whole input in memory.
    pub fn to_vec(&self) -> Vec<u8> {
        let mut text = Vec::new();
        self.write_to(&mut text).expect("writing to a vector cannot fail");
        text
    }

    fn write_rows(
        &self,
        header: &[u8],
        marks: &impl Marks,
        dice: &mut Dice,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let names = Names::new(self.problem, self.shape, self.rows, dice);
        let first_seed = dice.bits();
        let batch = |number: u64| {
            let rows = number * BATCH_ROWS..self.rows.min((number + 1) * BATCH_ROWS);
            let dice = &mut Dice::new(first_seed.wrapping_add(number));
            let mut text = Text::with_room_for(1 + rows.end - rows.start);
            if number == 0 {
                text.put(self.rows.to_string().as_bytes());
                text.end_line(header);
            }
            // Each draw is a long chain of multiplications. In loops of their own, the processor
            // works on several at once.
            let serials: Vec<_> = rows.clone().map(|row| names.serial(row)).collect();
            let marks: Vec<_> = rows.map(|row| marks.draw(row, dice)).collect();
            for (serial, marks) in serials.into_iter().zip(&marks) {
                names.write(serial, dice, &mut text);
                text.end_line(marks.as_ref());
            }
            text.finish()
        };
        batches::write(self.rows.div_ceil(BATCH_ROWS), &batch, out)
    }
}
