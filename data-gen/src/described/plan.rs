//! What sort of input to generate from a description.

use super::fault::Fault;
use super::model::{MOST_VALUES, Order};

/// A seed, a size and a shape. With the same description, the same plan gives the same bytes in
/// every release.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) seed: u64,
    /// No count is larger, unless the description forces it.
    pub(super) cap: u64,
    pub(super) sizes: Sizes,
    /// The same for the number of test cases.
    pub(super) most_cases: u64,
    /// Which of the counts, from 0, is as low as it can be.
    pub(super) least_count: Option<usize>,
    pub(super) style: Style,
    /// Whether a word at the end of its line is sometimes empty, if its pattern allows that.
    pub(super) has_empty_words: bool,
    /// Whether most words are ones that came earlier, in any item.
    pub(super) repeats_words: bool,
    /// Whether a word is stretched to the length that a condition asks for. That is a last resort, as it
    /// would change the bytes of seeds that get there by chance.
    pub(super) stretches_words: bool,
    pub(super) settings: Vec<(String, String)>,
    /// Counts are lowered until the input has no more values than this, if they can be.
    pub(super) volume: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sizes {
    Largest,
    /// Anything up to the cap, and for edges twice that.
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Style {
    pub(super) values: Values,
    pub(super) order: Order,
    pub(super) skeleton: Skeleton,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Values {
    Uniform,
    Lowest,
    Highest,
    /// On and beside both bounds.
    Ends,
    /// No further than this from 0, or from the bound that is nearest to it.
    Small(u64),
    /// So many different ones, from anywhere.
    Few(u64),
    /// As likely to have one number of digits as another.
    Magnitudes,
    /// Each item has one of the other ways.
    Mixed,
}

/// The tree that a graph is built around.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Skeleton {
    Random,
    Path,
    Star,
    Caterpillar,
    Binary,
    Deep,
    /// A path, with an edge from its end back to its start.
    Ring,
}

impl Style {
    pub(super) const fn new(values: Values, order: Order, skeleton: Skeleton) -> Self {
        Self { values, order, skeleton }
    }
}

/// Each one's name, what it is, and how it is made.
pub(super) const SHAPES: [(&str, &str, Style); 11] = {
    use {Order::*, Skeleton::*, Values::*};
    [
        ("uniform", "every value is as likely as any other", Style::new(Uniform, Any, Random)),
        ("equal", "all values of an item are the same", Style::new(Few(1), Any, Random)),
        (
            "sorted",
            "values rise, and a graph has a path in the order of its vertices",
            Style::new(Uniform, Ascending, Path),
        ),
        (
            "reversed",
            "values fall, and the path runs backwards",
            Style::new(Uniform, Descending, Path),
        ),
        (
            "highest",
            "every value is at its upper bound, and a graph has a path",
            Style::new(Highest, Ascending, Path),
        ),
        (
            "lowest",
            "every value is at its lower bound, and a graph has a star",
            Style::new(Lowest, Ascending, Star),
        ),
        ("ties", "only three different values", Style::new(Few(3), Any, Binary)),
        ("boundaries", "values on and beside their bounds", Style::new(Ends, Any, Deep)),
        (
            "path",
            "a tree is one path, and a graph is built around one",
            Style::new(Uniform, Any, Path),
        ),
        ("star", "all vertices are joined to one", Style::new(Uniform, Any, Star)),
        (
            "caterpillar",
            "a path, with a leaf for each of its vertices",
            Style::new(Uniform, Any, Caterpillar),
        ),
    ]
};

impl Plan {
    /// The largest input that the description allows, up to 30 million values, with uniform values.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            cap: u64::MAX,
            sizes: Sizes::Largest,
            most_cases: u64::MAX,
            least_count: None,
            has_empty_words: false,
            repeats_words: false,
            stretches_words: false,
            style: SHAPES[0].2,
            settings: Vec::new(),
            volume: MOST_VALUES,
        }
    }

    /// Caps every count, as far as the description's lower bounds allow.
    pub fn rows(self, cap: u64) -> Self {
        Self { cap, ..self }
    }

    /// Has as few test cases as the description allows, so that each can be as large.
    pub fn few_cases(self) -> Self {
        Self { most_cases: 1, ..self }
    }

    /// Gives a name of the description a number, written as it would be in an input.
    pub fn set(mut self, name: &str, number: &str) -> Self {
        self.settings.push((name.into(), number.into()));
        self
    }

    /// Takes one of the [shapes](Self::shapes).
    ///
    /// # Errors
    ///
    /// If there is none of that name.
    pub fn shape(self, name: &str) -> Result<Self, Fault> {
        let found = crate::error::by_name("shape", &SHAPES, |it| it.0, name);
        found.map(|it| Self { style: it.2, ..self }).map_err(|error| Fault::new(None, error.0))
    }

    /// The name of each shape, and what it is.
    pub fn shapes() -> impl Iterator<Item = (&'static str, &'static str)> {
        SHAPES.iter().map(|it| (it.0, it.1))
    }
}
