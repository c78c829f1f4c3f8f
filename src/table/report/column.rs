//! The columns of standings.

/// Where a column comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The rank.
    Rank,
    /// The input.
    Input,
    /// A formula.
    Derived,
}

/// A column of the standings.
#[derive(Clone, Debug)]
pub struct Column {
    pub(crate) name: String,
    pub(crate) role: Role,
    /// Its place among the input's columns, if it is one of them.
    pub(crate) input: Option<usize>,
    /// The same, or that of the column which a competitor's value is a cell of.
    #[cfg_attr(not(feature = "arrow"), allow(dead_code))]
    pub(crate) source: Option<usize>,
    /// Whether it is known to be for numbers that need not be whole, whatever its values are.
    #[cfg_attr(not(feature = "arrow"), allow(dead_code))]
    pub(crate) may_have_fractions: bool,
    /// Whether the rules read its cells as numbers, durations, dates or conditions.
    pub(crate) is_read: bool,
    /// Whether they do so for more than the order in which tied rows are listed.
    pub(crate) is_counted: bool,
    /// The places that it prints with, if it is a `round(x, places)`.
    pub(crate) places: Option<u32>,
    /// Whether [`Cursor::known`](super::Cursor::known) knows it, in rows that have a rank.
    pub(crate) is_known: bool,
    /// Whether any of its values may be marked as discarded.
    pub(crate) has_discards: bool,
}

impl Column {
    /// Its name, as the input or the rules have it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where it comes from.
    pub fn role(&self) -> Role {
        self.role
    }
}
