//! The columns of standings.

use crate::value::ValueType;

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
    pub(crate) label: Option<String>,
    pub(crate) role: Role,
    /// Whether it is a column of `--per`, and whether one of `--each`.
    pub(crate) names_group: bool,
    pub(crate) names_competitor: bool,
    /// Its place among the input's columns, if it is one of them.
    pub(crate) input: Option<usize>,
    /// The same, or that of the column which a calculated value is just a cell of.
    pub(crate) source: Option<usize>,
    /// Whether that cell is always the one in the row itself.
    #[cfg_attr(not(feature = "arrow"), allow(dead_code))]
    pub(crate) is_own_cell: bool,
    /// That of the rank or of a calculated column, as far as the rules and the input's types show it.
    #[cfg_attr(not(feature = "arrow"), allow(dead_code))]
    pub(crate) value_type: ValueType,
    /// Whether its formula gives numbers, durations or dates.
    #[cfg_attr(not(feature = "arrow"), allow(dead_code))]
    pub(crate) is_quantity: bool,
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
    /// One for the values of a key that the standings lack.
    pub(crate) fn for_key(heading: String, places: Option<u32>) -> Self {
        Self {
            name: heading,
            label: None,
            role: Role::Derived,
            names_group: false,
            names_competitor: false,
            input: None,
            source: None,
            is_own_cell: false,
            value_type: ValueType::Unknown,
            is_quantity: true,
            is_read: false,
            is_counted: false,
            places,
            is_known: false,
            has_discards: false,
        }
    }

    /// Its name, as the input or the rules have it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What readers see above it: its [label](crate::rank::Rules::label), or else its name.
    pub fn heading(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.name)
    }

    /// Where it comes from.
    pub fn role(&self) -> Role {
        self.role
    }
}
