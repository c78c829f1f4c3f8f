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
    Same(Box<[Operand; 2]>),
    Binary(Operator, Box<[Expr; 2]>),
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

    /// Itself and all that is in it.
    pub(super) fn parts(&self) -> Vec<&Self> {
        let (mut all, mut next) = (vec![self], 0);
        while let Some(&part) = all.get(next) {
            match part {
                Self::Element(_, at) => all.push(at),
                Self::Binary(_, pair) => all.extend(&**pair),
                Self::Distinct(_, operands) => {
                    all.extend(operands.iter().filter_map(|it| {
                        if let Operand::Number(it) = it { Some(it) } else { None }
                    }));
                }
                _ => {}
            }
            next += 1;
        }
        all
    }

    /// The items that it names, outside of sums.
    pub(super) fn items(&self) -> Vec<ItemId> {
        let words = |all: &[Operand]| {
            all.iter()
                .filter_map(|it| if let Operand::Word(id) = it { Some(*id) } else { None })
                .collect()
        };
        let own = |part: &Self| match part {
            Self::Of(id, _) | Self::Element(id, _) => vec![*id],
            Self::Distinct(_, operands) => words(operands),
            Self::Same(pair) => words(&**pair),
            _ => Vec::new(),
        };
        self.parts().into_iter().flat_map(own).collect()
    }

    pub(super) fn has(&self, part: &Self) -> bool {
        self.parts().contains(&part)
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
