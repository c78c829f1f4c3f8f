//! Invents rules. They are all valid for their sheets: none divides by zero, or needs one value
//! from rows that may disagree.

use crate::dice::Dice;
use crate::formula::Level::{self, Competitor, Row};
use crate::formula::{Column, Direction, Formula, Function, Key, Pick, Scope, Values};
use crate::sheets::{Kind, NAMES, Shape};

pub(crate) struct Rules {
    pub(crate) lets: Vec<(String, Formula)>,
    /// These read only the cells of their own row or match.
    pub(crate) early_filters: Vec<Formula>,
    /// This one needs other rows.
    pub(crate) late_filter: Option<Formula>,
    pub(crate) unranked: Option<Formula>,
    pub(crate) keys: Vec<Key>,
    pub(crate) ties: &'static str,
    pub(crate) top: Option<usize>,
    /// The values that are printed after the rank and the name.
    pub(crate) shown: Vec<Formula>,
    /// A row's value that is printed for each event.
    pub(crate) spread: Option<Formula>,
}

/// Whether rules may depend on the order of the input's rows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RowOrder {
    MayMatter,
    Ignored,
}

impl Rules {
    pub(crate) fn invent(shape: Shape, order: RowOrder, dice: &mut Dice) -> Self {
        let mut author = Author { dice, shape, order, lopsided: false, lets: Vec::new() };
        let own = author.own_level();
        let early_filters = author.early_filters();
        let keys = author.standings_keys();
        let late_filter = author.dice.one_in(4).then(|| author.late_filter());
        let unranked = author.dice.one_in(4).then(|| match author.dice.below(2) {
            0 => Formula::Word("name", own).operator("==", author.name()),
            _ => author.comparison(own, 1),
        });
        for _ in 0..author.count() {
            author.named(own, 3);
        }
        let spread = shape.across.then(|| author.named(Row, 2));
        let Author { lets, dice, .. } = author;
        let named = lets.iter().map(|(name, it)| Formula::Named(name.clone(), it.clone().into()));
        let shown = named.filter(|it| it.level() == own).collect();
        let ties = dice.pick(&["competition", "competition", "dense", "modified", "average"]);
        let top = dice.one_in(6).then(|| 1 + dice.below(3));
        Self { lets, early_filters, late_filter, unranked, keys, ties, top, shown, spread }
    }

    /// Replaces the keys with a group stage's, so that head-to-heads go on for several rounds.
    pub(crate) fn rank_as_a_group_stage(&mut self, shape: Shape, dice: &mut Dice) {
        let (order, lets) = (RowOrder::MayMatter, std::mem::take(&mut self.lets));
        let mut author = Author { dice, shape, order, lopsided: true, lets };
        let points = Key::Value(author.points(), Direction::Descending);
        let mut keys = vec![points.clone()];
        if author.dice.one_in(3) {
            keys.push(Key::Value(author.gathered(0), author.direction()));
        }
        let rest = author.keys(Competitor, 1).into_iter().take(author.dice.below(2));
        self.keys = Vec::from_iter(author.dice.one_in(3).then_some(points));
        self.keys.push(Key::HeadToHead { keys, repeated: !author.dice.one_in(4) });
        self.keys.extend(rest);
        self.lets = author.lets;
    }
}

/// A deviation is rounded, so that every value is a fraction.
fn summary(function: Function, pick: Pick, values: Values, scope: Scope) -> Formula {
    let summary = Formula::Summary(function, pick, values, scope);
    match function {
        Function::Stdev | Function::Stdevp => {
            Formula::Call("round", vec![summary, Formula::Number(9)])
        }
        _ => summary,
    }
}

/// Each of its methods that takes a level gives a formula of just that level. `depth` bounds the
/// nesting.
struct Author<'a, 'b> {
    dice: &'a mut Dice<'b>,
    shape: Shape,
    order: RowOrder,
    /// Whether a filter may leave out one side of a match. That side then has cells, but no values
    /// that need other rows.
    lopsided: bool,
    lets: Vec<(String, Formula)>,
}

impl Author<'_, '_> {
    /// The level of what is ranked.
    fn own_level(&self) -> Level {
        if self.shape.kind == Kind::Sheet { Row } else { Competitor }
    }

    fn has_sides(&self) -> bool {
        self.shape.kind == Kind::Matches
    }

    /// Whether a formula may depend on the order of a competitor's rows.
    fn may_read_order(&self) -> bool {
        self.shape.across || self.order == RowOrder::MayMatter
    }

    fn name(&mut self) -> Formula {
        Formula::Text(self.dice.pick(&NAMES[..3]))
    }

    fn constant(&mut self) -> Formula {
        Formula::Number(self.dice.pick(&[1, 0, 2, 3]))
    }

    fn direction(&mut self) -> Direction {
        self.dice.pick(&[Direction::Descending, Direction::Ascending])
    }

    fn count(&mut self) -> usize {
        1 + self.dice.below(3)
    }

    fn early_filters(&mut self) -> Vec<Formula> {
        let filter = |_| match self.dice.below(8) {
            0..5 => None,
            5 => Some(Formula::Word("kind", Row).operator("!=", Formula::Text("final"))),
            6 if self.has_sides() => {
                let (own, name) = (Formula::Word("name", Competitor), self.name());
                let other = Formula::Opponent(own.clone().into()).operator("!=", name.clone());
                Some(own.operator("!=", name).operator("and", other))
            }
            _ => {
                self.lopsided = true;
                Some(self.test_of_cells())
            }
        };
        (0..2).filter_map(filter).collect()
    }

    fn late_filter(&mut self) -> Formula {
        let value = match self.shape.kind {
            Kind::Sheet => self.shared(Row, 1),
            Kind::Series | Kind::Matches => self.gathered(1),
        };
        value.operator(self.dice.pick(&[">=", "<=", "!="]), self.constant())
    }

    /// A first key that separates few leaves work for the others.
    fn standings_keys(&mut self) -> Vec<Key> {
        let level = self.own_level();
        let mut keys = Vec::new();
        match self.dice.below(4) {
            0 if self.has_sides() => keys.push(Key::Value(self.points(), Direction::Descending)),
            1 => keys.push(Key::Value(self.comparison(level, 1), self.direction())),
            _ => {}
        }
        keys.extend(self.keys(level, 3));
        if level == Competitor && self.dice.one_in(6) {
            // A row's value that is the same in all the competitor's rows.
            let steady = self.summary(Row, Scope::Per(vec!["name"]), 1);
            keys.insert(self.dice.below(keys.len() + 1), Key::Value(steady, self.direction()));
        }
        keys
    }

    fn keys(&mut self, level: Level, depth: usize) -> Vec<Key> {
        (0..self.count()).map(|_| self.key(level, depth)).collect()
    }

    fn key(&mut self, level: Level, depth: usize) -> Key {
        let inner = depth.saturating_sub(1);
        if self.has_sides()
            && level == Competitor
            && self.dice.one_in(if depth > 0 { 2 } else { 4 })
        {
            return self.head_to_head(inner);
        }
        self.inner_key(level, inner)
    }

    /// Any key but a head-to-head, which cannot be a key of another.
    fn inner_key(&mut self, level: Level, depth: usize) -> Key {
        let has_lists = level == self.own_level();
        let list = |author: &mut Self| match level {
            Row => Values::Range,
            _ => author.many(Row, depth),
        };
        match self.dice.below(5) {
            3 if has_lists => Key::Countback(list(self), self.direction()),
            4 if has_lists && (level == Row || self.may_read_order()) => {
                Key::Backwards(list(self), self.direction())
            }
            _ => Key::Value(self.number(level, depth), self.direction()),
        }
    }

    fn head_to_head(&mut self, depth: usize) -> Key {
        let count = self.dice.pick(&[1, 1, 2, 3]);
        let key = |_| match self.dice.below(4) {
            0 => Key::Value(self.points(), Direction::Descending),
            1 => Key::Value(self.gathered(0), self.direction()),
            _ => self.inner_key(Competitor, depth),
        };
        let keys = (0..count).map(key).collect();
        Key::HeadToHead { keys, repeated: self.dice.one_in(2) }
    }

    /// Points for wins and draws, or only the number of wins.
    fn points(&mut self) -> Formula {
        let own = Formula::Mark("x", Row);
        let won = own.clone().operator(">", Formula::Opponent(own.into()));
        let count = |condition: Formula| {
            let values = Values::Many(condition.into(), None);
            Formula::Summary(Function::CountIf, Pick::All, values, Scope::Own)
        };
        let points = match self.dice.below(2) {
            0 => count(won),
            _ => count(won)
                .operator("*", Formula::Number(3))
                .operator("+", count(Formula::Draw("x"))),
        };
        self.define(points)
    }

    fn define(&mut self, formula: Formula) -> Formula {
        let name = format!("v{}", self.lets.len());
        self.lets.push((name.clone(), formula.clone()));
        Formula::Named(name, formula.into())
    }

    /// A `--let`: an earlier one, or a new one.
    fn named(&mut self, level: Level, depth: usize) -> Formula {
        let earlier = Vec::from_iter(self.lets.iter().filter(|(_, it)| it.level() == level));
        if !earlier.is_empty() && self.dice.one_in(3) {
            let (name, formula) = self.dice.pick(&earlier).clone();
            return Formula::Named(name, formula.into());
        }
        let formula = self.number(level, depth);
        self.define(formula)
    }

    fn mark(&mut self) -> Formula {
        let mut columns = vec!["x", "x", "x", "y"];
        if self.shape.joined {
            columns.extend(["weight", "penalty"]);
        }
        let mark = Formula::Mark(self.dice.pick(&columns), Row);
        match self.dice.below(12) {
            8..11 if self.has_sides() => Formula::Opponent(mark.into()),
            11 if self.order == RowOrder::MayMatter => Formula::Mark("row()", Row),
            _ => mark,
        }
    }

    fn number(&mut self, level: Level, depth: usize) -> Formula {
        let Some(inner) = depth.checked_sub(1) else {
            return if level == Row { self.mark() } else { self.gathered(0) };
        };
        match self.dice.below(16) {
            0..5 if level == Competitor => self.gathered(depth),
            0..2 => self.mark(),
            2 => {
                let (function, pick) = self.function(false);
                summary(function, pick, Values::Range, Scope::Own)
            }
            3..5 if self.has_sides() => {
                let level = if self.lopsided || self.dice.one_in(2) { Competitor } else { Row };
                Formula::Opponent(self.named(level, inner).into())
            }
            3..7 => self.named(level, inner),
            7..9 => self.shared(level, inner),
            9..11 => self.place(level, inner),
            11 => {
                let place = self.place(level, inner);
                Formula::Call("nth", vec![place, Formula::Number(5), self.operand(level, 0)])
            }
            12 => {
                let parts = [self.condition(level, inner), self.number(level, inner)];
                Formula::Call("if", [&parts[..], &[self.operand(level, 0)]].concat())
            }
            13 => Formula::Call(
                "coalesce",
                vec![self.number(level, inner), self.operand(level, inner)],
            ),
            _ => match (self.number(level, inner), self.dice.pick(&["+", "-", "*", "/"])) {
                (left, "/") => left.operator("/", Formula::Number(3)),
                (left, sign) => left.operator(sign, self.operand(level, inner)),
            },
        }
    }

    /// A number that can stand beside one of this level, and leave the level as it is.
    fn operand(&mut self, level: Level, depth: usize) -> Formula {
        match self.dice.below(5) {
            0 => self.constant(),
            1 if self.shape.joined => Formula::Mark("bonus", self.own_level()),
            2 => self.number(self.own_level(), depth),
            _ => self.number(level, depth),
        }
    }

    /// A product of `many` values takes only a few, or it would have too many digits.
    fn function(&mut self, many: bool) -> (Function, Pick) {
        use Function::*;

        let n = self.count();
        let pick = self.dice.pick(&[Pick::All, Pick::Present, Pick::Highest(n), Pick::Lowest(n)]);
        let present = self.dice.pick(&[Pick::All, Pick::Present]);
        self.dice.pick(&[
            (Sum, Pick::All),
            (Sum, Pick::Present),
            (Sum, pick),
            (Mean, present),
            (Mean, pick),
            (Median, pick),
            (Min, Pick::All),
            (Max, Pick::All),
            (SumHighest(n), Pick::All),
            (SumLowest(n), Pick::All),
            (TrimmedMean(n % 2, n / 2), present),
            (CountPresent, Pick::All),
            (Product, if many { Pick::Highest(n) } else { present }),
            (if n == 1 { Stdevp } else { Stdev }, present),
        ])
    }

    fn filter(&mut self, level: Level, depth: usize) -> Option<Box<Formula>> {
        self.dice.one_in(3).then(|| self.condition(level, depth).into())
    }

    fn many(&mut self, level: Level, depth: usize) -> Values {
        Values::Many(self.number(level, depth).into(), self.filter(level, depth))
    }

    /// A function of several values, which it takes from rows or from competitors.
    fn summary(&mut self, of: Level, scope: Scope, depth: usize) -> Formula {
        let (function, pick, value) = match self.dice.below(12) {
            8..10 => (Function::CountIf, Pick::All, self.condition(of, depth)),
            10 if of == Row => (Function::CountDistinct, Pick::All, self.word()),
            11 if of == Row => (Function::Sum, Pick::All, Formula::Number(1)),
            _ => {
                let (function, pick) = self.function(true);
                (function, pick, self.number(of, depth))
            }
        };
        let values = Values::Many(value.into(), self.filter(of, depth));
        summary(function, pick, values, scope)
    }

    /// A competitor's value from its own rows.
    fn gathered(&mut self, depth: usize) -> Formula {
        if depth == 0 || !self.dice.one_in(6) {
            return self.summary(Row, Scope::Own, depth.saturating_sub(1));
        }
        let column = self.dice.pick(&["event", "kind"]);
        let per = self.dice.pick(&[vec!["name", column], vec![column]]);
        let value = self.summary(Row, Scope::Per(per), depth - 1);
        let values = Values::Many(value.into(), self.filter(Row, 0));
        let (function, pick) = self.function(true);
        summary(function, pick, values, Scope::OncePer(column))
    }

    /// The columns of a `per`. There may be none.
    fn per(&mut self, level: Level) -> Vec<Column> {
        let mut columns = match level {
            Row => vec!["event", "kind", "season", "name"],
            _ => self.shape.per().into(),
        };
        if self.shape.joined {
            columns.push("club");
        }
        self.dice.shuffle(&mut columns);
        columns.truncate(self.dice.pick(&[0, 1, 1, 2]));
        columns
    }

    /// A value with `per` or `overall`.
    fn shared(&mut self, level: Level, depth: usize) -> Formula {
        let scope = Scope::Per(self.per(level));
        self.summary(level, scope, depth)
    }

    fn place(&mut self, level: Level, depth: usize) -> Formula {
        let keys = self.keys(level, depth);
        Formula::Place(keys, self.filter(level, depth), self.per(level))
    }

    fn word(&mut self) -> Formula {
        match self.dice.below(3) {
            2 if self.has_sides() => Formula::Opponent(Formula::Word("name", Row).into()),
            _ => Formula::Word(self.dice.pick(&["kind", "event"]), Row),
        }
    }

    /// A condition on nothing but the cells of a row or match.
    fn test_of_cells(&mut self) -> Formula {
        let is = |column, text| Formula::Word(column, Row).operator("==", Formula::Text(text));
        match self.dice.below(8) {
            0 => is("kind", "heat"),
            1 => Formula::Call("not", vec![Formula::Call("missing", vec![self.mark()])]),
            2 if self.has_sides() => is("venue", "home"),
            3 if self.has_sides() => Formula::Draw("x"),
            4 if !self.shape.across => is("source()", "first"),
            _ => self.mark().operator(self.dice.pick(&[">", ">=", "<=", "!="]), self.constant()),
        }
    }

    fn comparison(&mut self, level: Level, depth: usize) -> Formula {
        let left = self.number(level, depth);
        match self.dice.pick(&[">", ">=", "<", "<=", "==", "!="]) {
            // Between two cells these would compare texts.
            sign @ ("==" | "!=") => left.operator(sign, self.constant()),
            sign => left.operator(sign, self.operand(level, depth)),
        }
    }

    fn condition(&mut self, level: Level, depth: usize) -> Formula {
        let Some(inner) = depth.checked_sub(1) else {
            return if level == Row { self.test_of_cells() } else { self.comparison(level, 0) };
        };
        match self.dice.below(8) {
            0 => self.condition(level, 0),
            1 => Formula::Call("not", vec![self.condition(level, depth)]),
            2 => {
                let (left, sign) = (self.condition(level, inner), self.dice.pick(&["and", "or"]));
                left.operator(sign, self.condition(level, inner))
            }
            3..6 if level != self.own_level() && self.may_read_order() => {
                Formula::Among(self.direction(), self.count(), self.many(Row, inner))
            }
            _ => self.comparison(level, inner),
        }
    }
}
