//! An input taken apart, so that it can be built, modelled and shrunk.

use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Case {
    /// The values after N.
    pub(crate) header: Vec<u8>,
    pub(crate) rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    pub(crate) name: String,
    pub(crate) marks: Vec<u8>,
}

impl Row {
    pub(crate) fn new(name: impl Into<String>, marks: &[u8]) -> Self {
        Self { name: name.into(), marks: marks.to_vec() }
    }
}

impl Case {
    pub(crate) fn new(header: &[u8], rows: impl IntoIterator<Item = Row>) -> Self {
        Self { header: header.to_vec(), rows: rows.into_iter().collect() }
    }

    /// A case written in the source, with ` / ` between its rows.
    pub(super) fn written(header: &[u8], rows: &str) -> Self {
        let row = |text: &str| {
            let mut fields = text.split_whitespace();
            let name = fields.next().expect("a row has a name").to_owned();
            let marks = fields.map(|mark| mark.parse::<u8>().expect("a mark is a byte")).collect();
            Row { name, marks }
        };
        Self::new(header, rows.split(" / ").map(row))
    }

    /// The input in the judge's format.
    pub(crate) fn text(&self) -> Vec<u8> {
        self.to_string().into_bytes()
    }
}

impl Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = |first: &dyn Display, numbers: &[u8]| {
            first.fmt(f)?;
            numbers.iter().try_for_each(|number| write!(f, " {number}"))?;
            writeln!(f)
        };
        line(&self.rows.len(), &self.header)?;
        self.rows.iter().try_for_each(|row| line(&row.name, &row.marks))
    }
}

/// `index` in `width` letters counted from `first`, the most significant first.
pub(super) fn letters(index: usize, width: u32, first: u8) -> String {
    let letter = |place| char::from(first + (index / 26usize.pow(place) % 26) as u8);
    (0..width).rev().map(letter).collect()
}

/// Distinct numbers below 100,003, in no useful order, for distinct `index` below that prime.
pub(super) fn jumbled(index: usize) -> usize {
    ((index as u64 + 1) * 61_804 % 100_003) as usize
}
