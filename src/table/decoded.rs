//! The numbers and the dictionaries of a kept batch, which are read from its cells once and then held in
//! few bytes.

use std::sync::OnceLock;

use super::format_checks::FormatExample;
use crate::base::order::Narrow;
use crate::value::{Dictionary, RationalVector};

/// By column.
pub(crate) struct Decoded {
    numbers: Box<[OnceLock<Box<DecodedColumn>>]>,
    dictionaries: Box<[OnceLock<Option<Box<FewTexts>>>]>,
}

/// A [`Dictionary`] of up to 256 texts.
pub(crate) struct FewTexts {
    pub(crate) firsts: Vec<u32>,
    pub(crate) codes: Vec<u8>,
}

struct DecodedColumn {
    /// Without its numerators.
    vector: Option<RationalVector>,
    numerators: Narrow,
    examples: Vec<FormatExample>,
}

impl Decoded {
    pub(super) fn new(width: usize) -> Self {
        Self {
            numbers: (0..width).map(|_| OnceLock::new()).collect(),
            dictionaries: (0..width).map(|_| OnceLock::new()).collect(),
        }
    }

    /// The column's dictionary, if it has been made and is small.
    pub(super) fn few_texts(&self, column: usize) -> Option<&FewTexts> {
        self.dictionaries[column].get()?.as_deref()
    }

    pub(super) fn keep_dictionary(&self, column: usize, Dictionary { firsts, codes }: &Dictionary) {
        let narrow = || FewTexts {
            firsts: firsts.clone(),
            codes: codes.iter().map(|&it| it as u8).collect(),
        };
        self.dictionaries[column].get_or_init(|| (firsts.len() <= 256).then(|| narrow().into()));
    }

    /// What `read` gave for this column of so many `rows` when it was first asked.
    pub(super) fn column(
        &self,
        (column, rows): (usize, usize),
        examples: &mut Vec<FormatExample>,
        read: impl FnOnce(&mut Vec<FormatExample>) -> Option<RationalVector>,
    ) -> Option<RationalVector> {
        let mut fresh = None;
        let known = self.numbers[column].get_or_init(|| {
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
