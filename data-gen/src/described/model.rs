//! A description, once it has been parsed.

use std::ops::Range;

use super::expr::{Aspect, Expr, ItemId};
use super::fault::{Fault, Span};
use super::interval::Interval;
use super::pattern::Pattern;

/// The most values that an input may have, where four characters count as one.
pub(super) const MOST_VALUES: usize = 30_000_000;

/// The format of a problem's input, from which inputs are generated, checked and shrunk.
#[derive(Debug, Default)]
pub struct Description {
    pub(super) lines: Vec<String>,
    pub(super) statements: Vec<Statement>,
    pub(super) items: Vec<Item>,
    pub(super) loops: Vec<Loop>,
    pub(super) sums: Vec<Sum>,
    /// What must hold of the names, whether it is required or follows from a later item.
    pub(super) conditions: Vec<Expr>,
    /// Whether any is [met cell by cell](Expr::is_by_cells).
    pub(super) has_cell_rules: bool,
    /// The part and the whole of each `subset` that must hold.
    pub(super) subsets: Vec<[ItemId; 2]>,
    /// Those, and the ones on either side of an `or`.
    pub(super) possible_subsets: Vec<[ItemId; 2]>,
    /// How many series must be distinct or sorted.
    pub(super) trackers: usize,
    /// Whether a text could be read in another way than it was made.
    pub(super) is_ambiguous: bool,
}

#[derive(Debug)]
pub(super) enum Statement {
    Line(Range<ItemId>),
    /// A line for each edge, with these items after its ends, as the rounds of this loop.
    Edges(Graph, Range<ItemId>, usize),
    Repeat(usize, Vec<Statement>),
    OneOf(Vec<Vec<Statement>>),
    Require(Expr, Span),
}

#[derive(Debug)]
pub(super) struct Loop {
    pub(super) span: Span,
    /// The fewest rounds and the most, which are the same unless it is open.
    pub(super) rounds: [Expr; 2],
    /// Whether it goes on until the input ends, or until its `closing_line` comes.
    pub(super) is_open: bool,
    pub(super) closing_line: Option<Vec<u8>>,
    pub(super) trackers: Vec<usize>,
    /// Whether each round has counts of its own, as test cases do.
    pub(super) has_cases: bool,
    /// The items within it whose earlier rounds a formula reads.
    pub(super) recalled: Vec<ItemId>,
    /// For the edges of a graph: whether a formula asks for its paths.
    pub(super) has_paths: bool,
}

#[derive(Debug)]
pub(super) struct Sum {
    pub(super) term: Expr,
    /// The term is added whenever this gets a value.
    pub(super) trigger: ItemId,
    /// Those of the term, unless it is a quotient.
    pub(super) places: Option<u32>,
}

#[derive(Debug)]
pub(super) struct Item {
    pub(super) span: Span,
    pub(super) name: Option<String>,
    pub(super) kind: Kind,
    /// For a list, or the rows of a grid.
    pub(super) count: Option<Expr>,
    pub(super) series: Series,
    /// For a single value that is part of a series.
    pub(super) tracker: Option<usize>,
    /// The item among whose values it is picked.
    pub(super) source: Option<ItemId>,
    /// For a word: whether another item comes after it on its line.
    pub(super) is_followed: bool,
    /// For a word: whether its line may end in a space if it is empty.
    pub(super) has_trailing_space: bool,
    /// The loops that it is in, from the outermost, and the same of the lines of `one of`.
    pub(super) loops: Vec<usize>,
    pub(super) branches: Vec<usize>,
    pub(super) uses: Uses,
}

/// What the rest of a description makes of an item.
#[derive(Debug, Default)]
pub(super) struct Uses {
    pub(super) mentions: usize,
    /// The counts that it is part of.
    pub(super) counts: Vec<Expr>,
    pub(super) role: Role,
    /// By their places in the description: the conditions that bear on it, and the sums that it feeds.
    pub(super) conditions: Vec<usize>,
    pub(super) sums: Vec<usize>,
    /// The items of its round, itself among them, whose numbers must not come together twice.
    pub(super) tuple: Vec<ItemId>,
    /// All that its numbers, or its words' lengths, can ever be.
    pub(super) reach: Option<Interval>,
    /// Whether its earlier rounds are read, and whether a condition that is met cell by cell reads it.
    pub(super) is_recalled: bool,
    pub(super) is_watched: bool,
    /// Whether it is picked from with no value taken twice.
    pub(super) has_distinct_picks: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) enum Role {
    #[default]
    Value,
    /// It counts only test cases.
    Cases,
    Edges,
    Count,
    Vertices,
}

#[derive(Debug)]
pub(super) enum Kind {
    Literal(Vec<u8>),
    Number(Numbers),
    /// With spaces, it takes the rest of its line.
    Word {
        pattern: Pattern,
        has_spaces: bool,
    },
    Letters(Letters),
    /// `k times (...)`: the items up to this one are the rounds of this loop, within a line.
    Group(usize, ItemId),
}

#[derive(Clone, Debug)]
pub(super) struct Numbers {
    pub(super) bounds: [Expr; 2],
    pub(super) places: u32,
    /// A real may have no places.
    pub(super) is_real: bool,
    /// Whether it may be written with fewer places.
    pub(super) may_be_short: bool,
    /// Whether 0 may be written with a minus sign.
    pub(super) has_minus_zero: bool,
    /// Whether the bounds change along a list.
    pub(super) vary: bool,
    /// Zeros pad its whole part to so many digits.
    pub(super) width: usize,
    pub(super) is_prime: bool,
}

/// A string, or the rows of a grid.
#[derive(Debug)]
pub(super) struct Letters {
    pub(super) width: Expr,
    pub(super) alphabet: Vec<u8>,
    /// Each of these comes exactly once.
    pub(super) once: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Series {
    pub(super) is_distinct: bool,
    pub(super) order: Order,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Order {
    #[default]
    Any,
    Ascending,
    Descending,
}

impl Order {
    pub(super) fn arrange<T: Ord>(self, values: &mut [T]) {
        match self {
            Self::Any => {}
            Self::Ascending => values.sort_unstable(),
            Self::Descending => values.sort_unstable_by(|a, b| b.cmp(a)),
        }
    }
}

/// A tree is a graph that is connected and acyclic.
#[derive(Debug)]
pub(super) struct Graph {
    pub(super) vertices: Expr,
    /// The number of the first vertex.
    pub(super) first: u32,
    pub(super) rules: GraphRules,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GraphRules {
    pub(super) is_tree: bool,
    pub(super) is_directed: bool,
    pub(super) has_loops: bool,
    pub(super) has_repeats: bool,
    pub(super) is_acyclic: bool,
    /// If the edges' directions are left aside.
    pub(super) is_connected: bool,
    /// No edge has its larger end first.
    pub(super) is_ordered: bool,
    /// Every vertex can be reached from the first, going from first ends to second ones.
    pub(super) is_rooted: bool,
}

impl GraphRules {
    pub(super) fn is_forest(self) -> bool {
        self.is_acyclic && !self.is_directed
    }

    /// Whether two vertices can have an edge each way.
    pub(super) fn goes_both_ways(self) -> bool {
        self.is_directed && !self.is_ordered && !self.is_acyclic
    }
}

impl Numbers {
    pub(super) fn whole(bounds: [Expr; 2]) -> Self {
        Self {
            bounds,
            places: 0,
            is_real: false,
            may_be_short: false,
            has_minus_zero: false,
            vary: false,
            width: 0,
            is_prime: false,
        }
    }
}

impl Item {
    pub(super) fn is_grid(&self) -> bool {
        matches!(self.kind, Kind::Letters(_)) && self.count.is_some()
    }

    /// Whether it is one word or text whose pattern matches nothing too. In a list, that could not be seen.
    pub(super) fn may_be_empty(&self) -> bool {
        self.count.is_none()
            && matches!(self.kind, Kind::Word { .. })
            && self.uses.reach.is_some_and(|it| it.low == 0)
    }

    /// The formulas that it has.
    pub(super) fn formulas(&self) -> Vec<&Expr> {
        let own = match &self.kind {
            Kind::Number(numbers) => &numbers.bounds[..],
            Kind::Letters(letters) => std::slice::from_ref(&letters.width),
            _ => &[],
        };
        own.iter().chain(&self.count).collect()
    }

    /// What one of its numbers, or the length of one of its words, can be.
    pub(super) fn extent(&self, leaf: &impl Fn(&Expr) -> Interval) -> Interval {
        match &self.kind {
            Kind::Literal(text) => Interval::just(text.len() as i128),
            Kind::Number(Numbers { bounds: [low, high], .. }) => {
                let low = low.estimate(leaf).low;
                Interval { low, high: high.estimate(leaf).high.max(low) }
            }
            Kind::Word { pattern, .. } => pattern.lengths(),
            Kind::Group(..) => Interval::just(0),
            Kind::Letters(letters) => letters.width.estimate(leaf),
        }
    }

    /// What an aspect of it can be, given its `extent` and how many values it can have.
    pub(super) fn aspect(
        &self,
        aspect: Aspect,
        extent: Interval,
        count: impl Fn(&Expr) -> Interval,
    ) -> Interval {
        match (aspect, &self.count) {
            (Aspect::Length, Some(own)) => count(own),
            (Aspect::Total, Some(own)) => count(own).times(extent),
            _ => extent,
        }
    }
}

impl Description {
    /// Those of some neighbouring items that are in no group among them.
    pub(super) fn outer_items(
        &self,
        items: &Range<ItemId>,
    ) -> impl Iterator<Item = ItemId> + use<'_> {
        let (end, after) =
            (
                items.end,
                |id: ItemId| {
                    if let Kind::Group(_, end) = self.items[id].kind { end } else { id + 1 }
                },
            );
        std::iter::successors(Some(items.start).filter(|&id| id < end), move |&id| {
            Some(after(id)).filter(|&id| id < end)
        })
    }

    /// Whether words could come again, as they can in a list, a loop or two items.
    pub fn has_words(&self) -> bool {
        let words = self.items.iter().filter(|item| {
            matches!(item.kind, Kind::Word { .. } | Kind::Letters(_))
                && !item.is_grid()
                && item.source.is_none()
        });
        words
            .map(|item| 1 + usize::from(item.count.is_some() || !item.loops.is_empty()))
            .sum::<usize>()
            > 1
    }

    pub(super) fn text_at(&self, span: Span) -> &str {
        &self.lines[span.line - 1][span.start..span.end]
    }

    pub(super) fn fault(&self, span: Span, cause: impl Into<String>) -> Fault {
        Fault::at(span, &self.lines, cause)
    }

    /// All that a formula can ever give.
    pub(super) fn reach(&self, formula: &Expr) -> Interval {
        formula.estimate(&|leaf| self.reach_of_leaf(leaf))
    }

    pub(super) fn reach_of_leaf(&self, leaf: &Expr) -> Interval {
        let own = |id: ItemId| self.items[id].uses.reach.unwrap_or(Interval::ANY);
        match *leaf {
            Expr::Of(id, aspect) => self.items[id]
                .aspect(aspect, own(id), |_| Interval { low: 0, high: MOST_VALUES as i128 }),
            Expr::Element(id, _) => own(id),
            Expr::At(ref place, Aspect::Value | Aspect::Least | Aspect::Most) => own(place.item),
            _ => Interval::ANY,
        }
    }
}
