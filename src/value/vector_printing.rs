//! What the values of a vector print.

use std::hint::select_unpredictable;

use super::scalar::{Kind, Style};
use super::short_printing::{REACH, SLOT, ShortPrinter};
use super::text_vector::TextVector;
use super::vector::RationalVector;
use crate::base::vector::widest;

/// Numerators that lie no further apart than so many for each row are likely to repeat.
const STEPS_A_ROW: u64 = 4;

impl RationalVector {
    /// What each row's value prints. Ranks, counts and marks have few values among many rows, which are printed once.
    pub(crate) fn printed(&self, style: Style) -> TextVector<'static> {
        match self.different_values() {
            Some((values, places)) => values.each_printed(style).picked(&places),
            None => self.each_printed(style),
        }
    }

    /// Its different values and the place of each row's among them, if all are present and lie close together.
    fn different_values(&self) -> Option<(Self, Vec<u32>)> {
        let denominator = self.common_denominator().filter(|_| self.states.is_empty())?;
        let (least, most) = self.range();
        // Ranks that rise from row to row have no value twice.
        (most.abs_diff(least) < STEPS_A_ROW * self.len() as u64
            && !self.numerators.is_sorted_by(|a, b| a < b))
        .then_some(())?;
        // By numerator: its place, from 1.
        let (mut known, mut values, mut count) =
            (vec![0; most.abs_diff(least) as usize + 1], vec![0; self.len()], 0);
        let place = |&top: &i64| {
            let known = &mut known[(top - least) as usize];
            values[count as usize] = top;
            count += u32::from(*known == 0);
            *known = select_unpredictable(*known == 0, count, *known);
            *known - 1
        };
        let places = self.numerators.iter().map(place).collect();
        values.truncate(count as usize);
        Some((Self::plain(self.kind, values, denominator, self.bound), places))
    }

    fn each_printed(&self, style: Style) -> TextVector<'static> {
        let common = self.common_denominator().filter(|_| self.kind == Kind::Number);
        let push = |row: usize, out: &mut Vec<u8>| {
            if let Some(Ok(value)) = self.reading(row) {
                value.push(out, style);
            }
        };
        let Some(printer) = common.and_then(|it| ShortPrinter::new(it, self.bound, style)) else {
            return TextVector::written(self.len(), push);
        };
        let (mut bytes, mut spans) =
            (vec![0; SLOT * self.len() + 2 * REACH], vec![[0; 2]; self.len()]);
        let mut others = self.rows_in_doubt();
        widest(
            #[inline(always)]
            || {
                for (row, (span, &top)) in spans.iter_mut().zip(&self.numerators).enumerate() {
                    match bytes[SLOT * row..]
                        .first_chunk_mut()
                        .and_then(|slot| printer.write(top, slot))
                    {
                        Some([start, end]) => *span = [SLOT * row + start, SLOT * row + end],
                        None => others.push(row),
                    }
                }
            },
        );
        for row in others {
            let start = bytes.len();
            push(row, &mut bytes);
            spans[row] = if bytes.len() == start { [0; 2] } else { [start, bytes.len()] };
        }
        TextVector { bytes: bytes.into(), spans }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Kind, RationalVector, Style};
    use crate::value::Number;

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn values_that_repeat_print_as_each_does_alone(
            (least, steps) in (-50i64..50, prop::collection::vec(0i64..40, 0..60)),
            denominator in prop::sample::select(&[1, 10, 19][..]),
        ) {
            let tops = Vec::from_iter(steps.iter().map(|step| least + step));
            let printed = RationalVector::plain(Kind::Number, tops.clone(), denominator, 100).printed(Style::PLAIN);
            prop_assert_eq!(printed.len(), tops.len());
            for (row, top) in tops.into_iter().enumerate() {
                let mut plain = Vec::new();
                Number::ratio(top, denominator).push_decimal(&mut plain, None, b'.');
                prop_assert_eq!(printed.get(row), plain);
            }
        }
    }
}
