//! Bounds, counts and conditions. All values are whole: a decimal counts steps of its last place, and
//! a condition is 0 or 1.

/// An item's place among all of a description's, in the order of the text.
pub(super) type ItemId = usize;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expr {
    Constant(i128),
    /// Something about the value that an item has now.
    Of(ItemId, Aspect),
    /// One of a list, counted from 1.
    Element(ItemId, Box<Expr>),
    /// The place, from 1, of the value that these are the bounds of, in its list.
    Position,
    /// The round of the innermost loop, from 1.
    Round,
    /// By its place among the description's sums.
    Sum(usize),
    /// Whether these values have not yet come together. The first is the number of their tracker.
    Distinct(usize, Vec<Operand>),
    /// Whether two words are equal, and whether the first is at most the second, by their bytes.
    Same(Box<[Operand; 2]>),
    InOrder(Box<[Operand; 2]>),
    /// Something about a value of some round, or about a part of a value.
    At(Place, Aspect),
    /// That of the range which is within so many others.
    Variable(usize),
    Over(Box<Over>),
    /// Whether a path leads from one vertex to another, in the graph whose edges are this loop's rounds.
    Reaches(usize, Box<[Expr; 2]>),
    /// Whether all values of the first item are among those of the second.
    Subset([ItemId; 2]),
    /// How many rounds an item has had in its loop at this depth, from 0.
    Rounds(ItemId, usize),
    Binary(Operator, Box<[Expr; 2]>),
}

/// As in `s[i][j]`. All count from 1.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Place {
    pub(super) item: ItemId,
    /// One for each of the item's innermost loops. The others are at their present round.
    pub(super) rounds: Vec<Expr>,
    /// One of a list or a row of a grid, and then a character.
    pub(super) parts: Vec<Expr>,
}

/// The most ranges that may be within each other.
pub(super) const MOST_VARIABLES: usize = 6;

/// One range of an `all` or a `count`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Over {
    /// Whether the body must hold throughout. If not, its values are added up.
    pub(super) is_all: bool,
    pub(super) name: String,
    /// That of its [variable](Expr::Variable).
    pub(super) level: usize,
    pub(super) range: [Expr; 2],
    pub(super) body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aspect {
    Value,
    /// Of a word or a list.
    Length,
    /// Of a list: the sum of its numbers, or of its words' lengths.
    Total,
    Least,
    Most,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Operand {
    Number(Expr),
    Word(ItemId),
    Text(Vec<u8>),
    At(Place),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    /// It rounds down.
    Divide,
    Remainder,
    /// The first times the sign of the second, which is a divisor and so may not be 0.
    Signed,
    Power,
    Min,
    Max,
    Gcd,
    Equal,
    AtMost,
    And,
    Or,
}

impl Operator {
    pub(super) fn apply(self, a: i128, b: i128) -> Result<i128, &'static str> {
        let floor = || Some(a.checked_div(b)? - i128::from(a % b != 0 && (a < 0) != (b < 0)));
        let result = match self {
            Self::Divide | Self::Remainder | Self::Signed if b == 0 => {
                return Err("it divides by zero");
            }
            Self::Power if b < 0 => {
                return Err("a power may not be negative; write a small number as 1e-3");
            }
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Signed => a.checked_mul(b.signum()),
            Self::Divide => floor(),
            Self::Remainder => floor().and_then(|it| a.checked_sub(it.checked_mul(b)?)),
            Self::Power => a.checked_pow(if b > 200 { 200 + (b % 2) as u32 } else { b as u32 }),
            Self::Min | Self::And => Some(a.min(b)),
            Self::Max | Self::Or => Some(a.max(b)),
            Self::Gcd => num_integer::gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(),
            Self::Equal => Some((a == b).into()),
            Self::AtMost => Some((a <= b).into()),
        };
        result.ok_or("a number in it is too large")
    }
}

impl Expr {
    /// Constants are worked out at once, unless that fails.
    pub(super) fn with(self, operator: Operator, other: impl Into<Self>) -> Self {
        let pair = [self, other.into()];
        match pair {
            [Self::Constant(a), Self::Constant(b)] => operator.apply(a, b).ok().map(Self::Constant),
            _ => None,
        }
        .unwrap_or_else(|| Self::Binary(operator, pair.into()))
    }

    pub(super) fn at_most(self, other: impl Into<Self>) -> Self {
        self.with(Operator::AtMost, other)
    }

    pub(super) fn plus(self, other: impl Into<Self>) -> Self {
        self.with(Operator::Add, other)
    }

    pub(super) fn minus(self, other: impl Into<Self>) -> Self {
        self.with(Operator::Subtract, other)
    }

    pub(super) fn times(self, other: impl Into<Self>) -> Self {
        self.with(Operator::Multiply, other)
    }

    pub(super) fn negated(self) -> Self {
        Self::Constant(0).minus(self)
    }

    /// Of a condition.
    pub(super) fn opposite(self) -> Self {
        Self::Constant(1).minus(self)
    }

    /// Of a condition: what it is the opposite of and `false`, or else itself and `true`.
    pub(super) fn without_not(&self) -> (&Self, bool) {
        match self {
            Self::Binary(Operator::Subtract, pair) => (&pair[1], false),
            own => (own, true),
        }
    }

    /// Itself and all that is in it.
    pub(super) fn parts(&self) -> Vec<&Self> {
        let (mut all, mut next) = (vec![self], 0);
        while let Some(&part) = all.get(next) {
            match part {
                Self::Element(_, at) => all.push(at),
                Self::Binary(_, pair) | Self::Reaches(_, pair) => all.extend(&**pair),
                Self::At(place, _) => all.extend(place.rounds.iter().chain(&place.parts)),
                Self::Over(over) => all.extend(over.range.iter().chain([&over.body])),
                _ => all.extend(part.operands().iter().flat_map(Operand::formulas)),
            }
            next += 1;
        }
        all
    }

    fn operands(&self) -> &[Operand] {
        match self {
            Self::Distinct(_, operands) => operands,
            Self::Same(pair) | Self::InOrder(pair) => &**pair,
            _ => &[],
        }
    }

    /// The items that it names, outside of sums.
    pub(super) fn items(&self) -> Vec<ItemId> {
        let own = |part: &Self| match part {
            Self::Subset(pair) => pair.to_vec(),
            Self::Of(id, _)
            | Self::Element(id, _)
            | Self::Rounds(id, _)
            | Self::At(Place { item: id, .. }, _) => {
                vec![*id]
            }
            _ => part.operands().iter().filter_map(Operand::item).collect(),
        };
        self.parts().into_iter().flat_map(own).collect()
    }

    /// Whether it reads other rounds, characters or paths, goes through a range, or orders words. Intervals
    /// say nothing of such a condition, so it is met [cell by cell](super::settle).
    pub(super) fn is_by_cells(&self) -> bool {
        self.parts().iter().any(|part| {
            matches!(part, Self::At(..) | Self::Over(_) | Self::Reaches(..) | Self::InOrder(_))
                || part.operands().iter().any(|it| matches!(it, Operand::At(_)))
        })
    }

    /// The conditions that it joins with `and`.
    pub(super) fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::Binary(Operator::And, pair) => pair.iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self],
        }
    }

    pub(super) fn has(&self, part: &Self) -> bool {
        self.parts().contains(&part)
    }
}

impl Operand {
    fn item(&self) -> Option<ItemId> {
        match self {
            Self::Word(id) | Self::At(Place { item: id, .. }) => Some(*id),
            _ => None,
        }
    }

    fn formulas(&self) -> Vec<&Expr> {
        match self {
            Self::Number(formula) => vec![formula],
            Self::At(place) => place.rounds.iter().chain(&place.parts).collect(),
            _ => Vec::new(),
        }
    }
}

impl From<i128> for Expr {
    fn from(number: i128) -> Self {
        Self::Constant(number)
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}
