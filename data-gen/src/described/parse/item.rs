//! Parsing the items of a line, and noting what each needs of earlier names.

use super::state::Parser;
use super::token::{MOST_PLACES, Slip, Token, Tokens, slip, unescaped};
use crate::described::expr::{Expr, ItemId, Operator};
use crate::described::fault::Span;
use crate::described::model::{
    Graph, GraphRules, Item, Kind, Letters, Numbers, Order, Role, Series, Uses,
};
use crate::described::pattern::Pattern;
use crate::described::primes;

const MOST_ITEMS: usize = 1000;
const SERIES: &str = "distinct sorted descending";
const WORD: &str = "distinct sorted descending trailing_space";
const INTEGERS: &str = "distinct sorted descending prime width";
const REALS: &str = "distinct sorted descending at_most width minus_zero";
/// So many groups may be within each other.
const MOST_GROUPS: usize = 4;
const LOWERCASE: &str = "abcdefghijklmnopqrstuvwxyz";

/// Each item's usage, and the options that may follow its arguments.
const ITEMS: [(&str, &str); 13] = [
    ("int(lo, hi)", INTEGERS),
    ("real(lo, hi, places)", REALS),
    ("word(\"[a-z]{1,15}\")", WORD),
    ("text(\"[a-z ]{1,80}\")", WORD),
    ("ints(n, lo, hi)", INTEGERS),
    ("reals(n, lo, hi, places)", REALS),
    ("words(n, \"[a-z]{1,15}\")", SERIES),
    ("permutation(n)", "zero_based"),
    ("string(n, \"ab\")", "distinct sorted descending once"),
    ("grid(h, w, \".#\")", "once"),
    ("pick(names)", SERIES),
    ("tree(n)", "ordered rooted zero_based"),
    ("graph(n, m)", "directed loops multi acyclic connected ordered rooted zero_based"),
];

pub(super) enum Parsed {
    Item(ItemId),
    /// With the loop of its edges, which has been entered.
    Graph(Graph, usize),
}

/// The arguments of one item.
struct Call<'a, 't> {
    tokens: &'a mut Tokens<'t>,
    usage: &'static str,
    allowed: &'static str,
    options: Vec<&'t str>,
    once: Vec<u8>,
    width: usize,
}

impl Call<'_, '_> {
    fn comma(&mut self) -> Result<(), Slip> {
        self.tokens
            .expect(",")
            .map_err(|(span, _)| (span, format!("expected another argument, as in {}", self.usage)))
    }

    fn alphabet(&mut self) -> Result<Vec<u8>, Slip> {
        let span = self.tokens.span();
        let mut letters = match self.tokens.take() {
            Token::Text(text) => unescaped(text, span)?,
            Token::Name("lowercase") => LOWERCASE.into(),
            Token::Name("uppercase") => LOWERCASE.to_uppercase().into(),
            Token::Name("digits") => "0123456789".into(),
            _ => {
                return slip(
                    span,
                    "expected the characters in quotes, or lowercase, uppercase or digits",
                );
            }
        };
        let kinds = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
        if letters.windows(3).any(|it| {
            it[1] == b'-' && it[0] + 1 < it[2] && kinds.iter().any(|is| is(&it[0]) && is(&it[2]))
        }) {
            return slip(
                span,
                "these are characters, not a range: write each, or lowercase, uppercase or digits; put a real - last",
            );
        }
        let mut seen = [false; 128];
        letters.retain(|&it| !std::mem::replace(&mut seen[usize::from(it)], true));
        if letters.is_empty() { slip(span, "expected at least one character") } else { Ok(letters) }
    }

    fn pattern(&mut self, has_spaces: bool) -> Result<Kind, Slip> {
        let span = self.tokens.span();
        let Token::Text(text) = self.tokens.take() else {
            return slip(
                span,
                format!("expected a regular expression in quotes, as in {}", self.usage),
            );
        };
        Pattern::parse(text, has_spaces)
            .map(|pattern| Kind::Word { pattern, has_spaces })
            .map_err(|why| (span, why))
    }

    /// Takes the options, and the closing bracket.
    fn finish(&mut self) -> Result<(), Slip> {
        while self.tokens.skip(",") {
            match (self.tokens.span(), self.tokens.take()) {
                (_, Token::Name(name)) if self.allowed.split(' ').any(|it| it == name) => {
                    self.options.push(name)
                }
                (span, _) => {
                    return slip(
                        span,
                        format!(
                            "after the arguments of {} may come: {}",
                            self.usage,
                            self.allowed.replace(' ', ", ")
                        ),
                    );
                }
            }
            if self.options.last() == Some(&"width") {
                self.tokens.expect("(")?;
                self.width = match (self.tokens.span(), self.tokens.take()) {
                    (_, Token::Number(width @ 1..=20, 0)) => width as usize,
                    (span, _) => return slip(span, "expected the number of digits, from 1 to 20"),
                };
                self.tokens.expect(")")?;
            }
            if self.options.last() == Some(&"once") {
                self.tokens.expect("(")?;
                self.once = self.alphabet()?;
                self.tokens.expect(")")?;
            }
        }
        self.tokens.expect(")")
    }

    fn has(&self, option: &str) -> bool {
        self.options.contains(&option)
    }
}

impl Parser {
    pub(super) fn item(&mut self, tokens: &mut Tokens<'_>) -> Result<Parsed, Slip> {
        let (start, mut name) = (tokens.span(), None);
        if let (Token::Name(own), Token::Sign("=")) = (tokens.peek(0), tokens.peek(1)) {
            if self.visible_named(own).is_some() || ["and", "or", "not", "to"].contains(&own) {
                return slip(start, format!("the name {own} is taken"));
            }
            name = Some(own.to_owned());
            _ = (tokens.take(), tokens.take());
        }
        let head = tokens.span();
        if tokens.starts_a_group() {
            return match name {
                Some(_) => slip(start, "a group has no name; name the items within it"),
                None => self.group(tokens),
            };
        }
        let entry = ITEMS.iter().find(
            |it| matches!(tokens.peek(0), Token::Name(own) if it.0.split('(').next() == Some(own)),
        );
        let (function, (usage, allowed)) = match (tokens.take(), entry) {
            (Token::Text(text), _) => {
                let text = unescaped(text, head)?;
                if !text.is_empty() && text.split(|&it| it == b' ').any(<[u8]>::is_empty) {
                    return slip(
                        head,
                        "items are one space apart by themselves, so text has only single spaces within it",
                    );
                }
                return self.add(
                    tokens.since(start),
                    name,
                    (Kind::Literal(text), None),
                    Series::default(),
                );
            }
            (Token::Name(function), Some(&entry)) => (function, entry),
            _ => {
                let names =
                    Vec::from_iter(ITEMS.iter().filter_map(|it| it.0.split('(').next())).join(", ");
                return slip(head, format!("expected an item: text in quotes, or one of {names}"));
            }
        };
        tokens.expect("(")?;
        let mut call =
            Call { tokens, usage, allowed, options: Vec::new(), once: Vec::new(), width: 0 };
        if matches!(function, "tree" | "graph") {
            let parsed = self.graph(function == "tree", call, start)?;
            self.graphs.extend(name.zip(self.loops.last().copied()));
            return Ok(parsed);
        }
        let source = (function == "pick").then(|| self.source(call.tokens)).transpose()?;
        let (mut kind, count) = match source {
            Some(source) => (self.kind_of_a_pick(source), None),
            None => self.arguments(function, &mut call)?,
        };
        call.finish()?;
        let span = call.tokens.since(start);
        let order = match (call.has("sorted"), call.has("descending")) {
            (_, true) => Order::Descending,
            (true, _) => Order::Ascending,
            _ => Order::Any,
        };
        let series =
            Series { is_distinct: call.has("distinct") || function == "permutation", order };
        let has_trailing_space = call.has("trailing_space");
        match &mut kind {
            Kind::Number(numbers) if call.has("zero_based") => {
                numbers.bounds = numbers.bounds.clone().map(|it| it.minus(1))
            }
            Kind::Number(numbers) if source.is_none() => {
                (numbers.may_be_short, numbers.width, numbers.is_prime) =
                    (call.has("at_most"), call.width, call.has("prime"));
                numbers.has_minus_zero = call.has("minus_zero");
            }
            Kind::Letters(letters) => {
                letters.alphabet.retain(|it| !call.once.contains(it));
                letters.once = call.once;
                if letters.alphabet.is_empty()
                    || function == "string"
                        && [&letters.alphabet[..], &letters.once].concat().contains(&b' ')
                {
                    return slip(
                        span,
                        "a string has no spaces, and needs a character that may come more than once",
                    );
                }
            }
            _ => {}
        }
        let parsed = self.add(span, name, (kind, count), series)?;
        source.into_iter().for_each(|source| self.note_pick(source, series));
        let item = self.description.items.last_mut().expect("it has just been added");
        (item.source, item.has_trailing_space) = (source, has_trailing_space);
        item.is_followed = call.tokens.peek(0) == Token::Sign(",");
        self.description.is_ambiguous |= item.is_followed && item.may_be_empty();
        Ok(parsed)
    }

    /// `k times (ITEM, ITEM)`.
    fn group(&mut self, tokens: &mut Tokens<'_>) -> Result<Parsed, Slip> {
        let (start, count) = (tokens.span(), self.whole_number(tokens)?);
        tokens.expect("times")?;
        let (span, id, visible) =
            (tokens.since(start), self.description.items.len(), self.visible.len());
        let is_open = |item: &&Item| matches!(item.kind, Kind::Group(_, 0));
        if self.description.items.iter().filter(is_open).count() == MOST_GROUPS {
            return slip(span, "groups may be at most 4 deep");
        }
        tokens.expect("(")?;
        self.count_with(&count, Role::Count);
        self.add(span, None, (Kind::Group(0, 0), None), Series::default())?;
        let rounds = self.enter(span, [count.clone(), count], false);
        loop {
            let own = tokens.span();
            let item = match self.item(tokens)? {
                Parsed::Item(own) => Some(&mut self.description.items[own]),
                Parsed::Graph(..) => None,
            };
            let Some(item) = item.filter(|it| {
                !it.is_grid() && !matches!(it.kind, Kind::Word { has_spaces: true, .. })
            }) else {
                return slip(
                    tokens.since(own),
                    "this takes the rest of its line or more, so it cannot be in a group",
                );
            };
            item.is_followed = true;
            self.description.is_ambiguous |= item.may_be_empty();
            if !tokens.skip(",") {
                break;
            }
        }
        tokens.expect(")")?;
        self.loops.pop();
        self.visible.truncate(visible);
        self.description.items[id].kind = Kind::Group(rounds, self.description.items.len());
        Ok(Parsed::Item(id))
    }

    /// What `pick` takes from.
    fn source(&mut self, tokens: &mut Tokens<'_>) -> Result<ItemId, Slip> {
        let (span, expected) = (
            tokens.span(),
            "pick takes the name of an earlier list, or a name within a repeat that has ended",
        );
        let Token::Name(name) = tokens.take() else { return slip(span, expected) };
        let (id, ended) = self.find_in_rounds(name, span)?;
        let item = &self.description.items[id];
        let has_many =
            (ended > 0 || item.count.is_some()) && !matches!(item.kind, Kind::Literal(_));
        if has_many { Ok(id) } else { slip(span, expected) }
    }

    /// It allows all that the source does.
    fn kind_of_a_pick(&self, source: ItemId) -> Kind {
        let item = &self.description.items[source];
        if let (Kind::Number(numbers), Some(reach)) = (&item.kind, item.uses.reach) {
            return Kind::Number(Numbers {
                bounds: [reach.low.into(), reach.high.into()],
                vary: false,
                is_prime: false,
                ..numbers.clone()
            });
        }
        let has_spaces = matches!(item.kind, Kind::Word { has_spaces: true, .. });
        let any = Pattern::parse(if has_spaces { "[ -~]+" } else { "[!-~]+" }, has_spaces);
        Kind::Word { pattern: any.expect("it is a valid pattern"), has_spaces }
    }

    /// There can be no more distinct picks than values to pick from.
    fn note_pick(&mut self, source: ItemId, series: Series) {
        self.description.items[source].uses.has_distinct_picks |= series.is_distinct;
        let (item, loops) = (&self.description.items[source], &self.description.loops);
        let ended =
            item.loops.iter().filter(|own| !self.loops.contains(own)).map(|&own| &loops[own]);
        let sizes = Vec::from_iter(ended.map(|own| &own.rounds[1]).chain(&item.count));
        let is_known = |size: &&Expr| {
            size.items().iter().all(|id| self.visible.contains(id)) && !size.has(&Expr::Round)
        };
        if let (&[size], Some(&own)) = (&sizes[..], self.loops.last())
            && is_known(&size)
        {
            let rounds = loops[own].rounds[0].clone();
            let wanted = if series.is_distinct { rounds } else { rounds.with(Operator::Min, 1) };
            self.narrow_by(wanted.at_most(size));
        }
    }

    /// An item's kind, and its count if it has one.
    fn arguments(
        &mut self,
        function: &str,
        call: &mut Call<'_, '_>,
    ) -> Result<(Kind, Option<Expr>), Slip> {
        let has_count = matches!(function, "ints" | "reals" | "words" | "permutation" | "grid");
        let count = has_count.then(|| self.whole_number(call.tokens)).transpose()?;
        if let (Some(count), "permutation") = (&count, function) {
            let numbers = Numbers::whole([1.into(), count.clone()]);
            return Ok((Kind::Number(numbers), Some(count.clone())));
        }
        count.as_ref().map(|_| call.comma()).transpose()?;
        let kind = match function {
            "word" | "words" | "text" => call.pattern(function == "text")?,
            "string" | "grid" => {
                let width = self.whole_number(call.tokens)?;
                call.comma()?;
                Kind::Letters(Letters { width, alphabet: call.alphabet()?, once: Vec::new() })
            }
            _ => Kind::Number(self.numbers(call, function.starts_with("real"), has_count)?),
        };
        Ok((kind, count))
    }

    fn numbers(
        &mut self,
        call: &mut Call<'_, '_>,
        has_places: bool,
        is_list: bool,
    ) -> Result<Numbers, Slip> {
        (self.is_in_list, self.is_in_real_bounds) = (is_list, has_places);
        let (start, low) = (call.tokens.span(), self.amount(call.tokens)?);
        call.comma()?;
        let (high, span, mut places) = (self.amount(call.tokens)?, call.tokens.since(start), 0);
        (self.is_in_list, self.is_in_real_bounds) = (false, false);
        if has_places {
            call.comma()?;
            places = match (call.tokens.span(), call.tokens.take()) {
                (_, Token::Number(places, 0)) if places <= MOST_PLACES.into() => places as u32,
                (span, _) => return slip(span, "expected the number of decimal places, up to 18"),
            };
        }
        let (bounds, unit) = ([low.ceiling(places), high.floor(places)], 10i128.pow(places));
        let is_too_wide = |it: &Expr| matches!(*it, Expr::Constant(it) if it < i128::from(i64::MIN) * unit || it > i128::from(u64::MAX) * unit);
        match bounds {
            _ if bounds.iter().any(is_too_wide) => slip(
                span,
                "a bound must fit in 64 bits; for a longer number, use word(\"[1-9][0-9]{0,99}\")",
            ),
            [Expr::Constant(low), Expr::Constant(high)] if low > high => {
                slip(span, "no value is within these bounds")
            }
            _ => Ok(Numbers {
                vary: bounds.iter().any(|it| it.has(&Expr::Position)),
                places,
                is_real: has_places,
                ..Numbers::whole(bounds)
            }),
        }
    }

    fn add(
        &mut self,
        span: Span,
        name: Option<String>,
        (kind, count): (Kind, Option<Expr>),
        series: Series,
    ) -> Result<Parsed, Slip> {
        let id = self.description.items.len();
        if id == MOST_ITEMS {
            return slip(span, "a description may have at most 1,000 items");
        }
        if count.is_none() && series != Series::default() && self.loops.is_empty() {
            return slip(
                span,
                "for a single value, distinct and sorted hold across a repeat, and this is in none",
            );
        }
        let tracker =
            (count.is_none() && series != Series::default()).then(|| self.tracker()).flatten();
        let (loops, branches) = (self.loops.clone(), self.branches.clone());
        let mut item = Item {
            span,
            name,
            kind,
            count,
            series,
            tracker,
            source: None,
            is_followed: false,
            has_trailing_space: false,
            loops,
            branches,
            uses: Uses::default(),
        };
        self.note_needs(&item);
        item.uses.reach = Some(item.extent(&|leaf| self.description.reach_of_leaf(leaf)));
        self.outlooks.push(self.visible.clone());
        self.visible.extend(item.name.is_some().then_some(id));
        self.description.items.push(item);
        Ok(Parsed::Item(id))
    }

    fn note_needs(&mut self, item: &Item) {
        item.count.iter().for_each(|it| self.count_with(it, Role::Count));
        let rounds = item
            .tracker
            .and(item.loops.last())
            .map(|&it| self.description.loops[it].rounds[0].clone());
        let distinct = item.count.clone().or(rounds).filter(|_| item.series.is_distinct);
        let supply =
            match &item.kind {
                Kind::Number(Numbers { bounds: [low, high], is_prime, .. }) => {
                    let has_room = low.clone().at_most(high);
                    self.narrow_by(item.count.iter().fold(has_room, |it, count| {
                        it.with(Operator::Or, count.clone().at_most(0))
                    }));
                    match (low, high) {
                        (&Expr::Constant(low), &Expr::Constant(high))
                            if *is_prime && distinct.is_some() =>
                        {
                            primes::supply([low, high]).into()
                        }
                        _ => high.clone().minus(low).plus(1),
                    }
                }
                Kind::Letters(Letters { width, alphabet, once }) => {
                    self.count_with(width, Role::Count);
                    let cells = item.count.iter().fold(width.clone(), Expr::times);
                    self.narrow_by(Expr::Constant(once.len() as i128).at_most(cells));
                    Expr::Constant(alphabet.len() as i128)
                        .with(Operator::Power, width.clone().with(Operator::Min, 18))
                }
                Kind::Word { pattern, .. } => pattern.supply().into(),
                Kind::Literal(_) | Kind::Group(..) => return,
            };
        distinct.into_iter().for_each(|count| self.narrow_by(count.at_most(&supply)));
    }

    fn graph(
        &mut self,
        is_tree: bool,
        mut call: Call<'_, '_>,
        start: Span,
    ) -> Result<Parsed, Slip> {
        let vertices = self.whole_number(call.tokens)?;
        let edges = if is_tree {
            vertices.clone().minus(1)
        } else {
            call.comma().and_then(|()| self.whole_number(call.tokens))?
        };
        call.finish()?;
        let span = call.tokens.since(start);
        let rules = GraphRules {
            is_tree,
            is_directed: call.has("directed"),
            has_loops: call.has("loops"),
            has_repeats: call.has("multi"),
            is_acyclic: is_tree || call.has("acyclic"),
            is_connected: is_tree || call.has("connected") || call.has("rooted"),
            is_ordered: call.has("ordered"),
            is_rooted: call.has("rooted"),
        };
        if rules.is_acyclic && rules.has_loops {
            return slip(span, "a loop is a cycle, so a graph cannot have both loops and acyclic");
        }
        if rules.is_rooted && !is_tree && !rules.is_directed {
            return slip(span, "rooted is for a tree or a directed graph; say connected");
        }
        self.count_with(&vertices, Role::Vertices);
        self.count_with(&edges, Role::Edges);
        self.narrow_by(edges.clone().at_most(most_edges(&vertices, rules)));
        if rules.is_connected && !is_tree {
            self.narrow_by(vertices.clone().minus(1).at_most(&edges));
        }
        let id = self.enter(span, [edges.clone(), edges], false);
        Ok(Parsed::Graph(Graph { vertices, first: u32::from(!call.has("zero_based")), rules }, id))
    }
}

fn most_edges(vertices: &Expr, rules: GraphRules) -> Expr {
    let others = vertices.clone().minus(1).with(Operator::Max, 0);
    if rules.is_forest() {
        return others;
    }
    let pairs =
        others.times(vertices).with(Operator::Divide, if rules.goes_both_ways() { 1 } else { 2 });
    let places = if rules.has_loops { pairs.plus(vertices) } else { pairs };
    if rules.has_repeats { places.times(1 << 40) } else { places }
}
