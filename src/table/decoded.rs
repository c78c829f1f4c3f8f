//! The numbers of a kept batch, which are read from its cells once and then held in few bytes.

use std::sync::OnceLock;

use super::format_checks::FormatExample;
use crate::base::order::Narrow;
use crate::value::RationalVector;

/// By column.
pub(crate) struct Decoded(Box<[OnceLock<Box<DecodedColumn>>]>);

struct DecodedColumn {
    /// Without its numerators.
    vector: Option<RationalVector>,
    numerators: Narrow,
    examples: Vec<FormatExample>,
}

impl Decoded {
    pub(super) fn new(width: usize) -> Self {
        Self((0..width).map(|_| OnceLock::new()).collect())
    }

    /// What `read` gave for this column of so many `rows` when it was first asked.
    pub(super) fn column(
        &self,
        (column, rows): (usize, usize),
        examples: &mut Vec<FormatExample>,
        read: impl FnOnce(&mut Vec<FormatExample>) -> Option<RationalVector>,
    ) -> Option<RationalVector> {
        let mut fresh = None;
        let known = self.0[column].get_or_init(|| {
            let mut examples = Vec::new();
            let mut vector = read(&mut examples);
            let numerators = vector.as_mut().map(|it| std::mem::take(&mut it.numerators));
            let numerators = Narrow::new(fresh.insert(numerators.unwrap_or_default()));
            Box::new(DecodedColumn { vector, numerators, examples })
        });
        examples.extend_from_slice(&known.examples);
        let mut vector = known.vector.clone()?;
        vector.numerators = fresh.unwrap_or_else(|| known.numerators.to_vec(rows));
        Some(vector)
    }
}
