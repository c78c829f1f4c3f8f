//! Reading an input by its description, to the byte.

use std::borrow::Cow;
use std::ops::Range;

use super::expr::{Aspect, Expr, ItemId};
use super::fault::{Fault, Span, quoted};
use super::input::{Block, Edge, Input, Node, Value, shown_number};
use super::model::{Description, Graph, Kind, Numbers, Statement};
use super::scope::{Breach, Scope};

impl Description {
    /// Takes an input apart.
    ///
    /// # Errors
    ///
    /// The first line that the description does not allow.
    pub fn read(&self, text: &[u8]) -> Result<Input<'_>, Fault> {
        let mut reader =
            Reader { scope: Scope::new(self), cursor: Cursor { rest: text, words: None, line: 0 } };
        let block = reader.block(&self.statements).map_err(|it| it.told(self))?;
        match reader.cursor.rest.split_inclusive(|&it| it == b'\n').next() {
            Some(more) => Err(Fault::new(
                Some(reader.cursor.line + 1),
                format!("expected the end of the input, found {}", quoted(more)),
            )),
            None => Ok(Input::new(self, block, reader.scope.largest_count)),
        }
    }
}

/// A fault, and how far the reading had come.
struct Stumble {
    line: usize,
    /// Of the description, unless the fault is in the layout.
    span: Option<Span>,
    cause: String,
    /// The bytes of the line that were left.
    unread: usize,
}

impl Stumble {
    fn told(self, description: &Description) -> Fault {
        let by = self.span.map(|it| {
            format!(", by `{}` on line {} of the description", description.text_at(it), it.line)
        });
        Fault::new(Some(self.line), self.cause + &by.unwrap_or_default())
    }
}

#[derive(Clone, Copy)]
struct Cursor<'t> {
    /// The lines that are still to come.
    rest: &'t [u8],
    /// What is left of the line at hand, unless all has been taken.
    words: Option<&'t [u8]>,
    line: usize,
}

impl<'t> Cursor<'t> {
    fn stumble(&self, span: impl Into<Option<Span>>, cause: impl Into<String>) -> Stumble {
        Stumble {
            line: self.line.max(1),
            span: span.into(),
            cause: cause.into(),
            unread: self.words.map_or(0, <[u8]>::len),
        }
    }

    fn next_line(&mut self, span: Span) -> Result<&'t [u8], Stumble> {
        self.line += 1;
        let end = memchr::memchr(b'\n', self.rest);
        let line = &self.rest[..end.unwrap_or(self.rest.len())];
        let flaw = match line {
            _ if self.rest.is_empty() => {
                return Err(self.stumble(span, "the input ends, but another line is expected"));
            }
            [0xEF, 0xBB, 0xBF, ..] => "a byte-order mark is not allowed",
            _ if !line.iter().fold(true, |all, it| all & (b' '..=b'~').contains(it)) => {
                match line.iter().find(|it| !(b' '..=b'~').contains(it)) {
                    Some(b'\r') => "lines must end in LF alone, found a carriage return (CR)",
                    Some(b'\t') => "values must be one space apart, found a tab",
                    _ => "only printable ASCII characters are allowed",
                }
            }
            _ if end.is_none() => "the last line must end in a newline (LF)",
            _ => {
                (self.rest, self.words) =
                    (&self.rest[line.len() + 1..], Some(line).filter(|it| !it.is_empty()));
                return Ok(line);
            }
        };
        Err(self.stumble(None, format!("{flaw}: {}", quoted(line))))
    }

    /// `at` is its place in its list, from 0.
    fn word(&mut self, span: Span, at: usize) -> Result<&'t [u8], Stumble> {
        let lacking = || {
            if at == 0 {
                "the line ends, but a value is expected".into()
            } else {
                format!("the line ends, but value {} is expected", at + 1)
            }
        };
        let words = self.words.ok_or_else(|| self.stumble(span, lacking()))?;
        let end = words.iter().position(|&it| it == b' ').unwrap_or(words.len());
        if end == 0 {
            return Err(self.stumble(None, "there is a space too many; values are one space apart, with none at either end of a line"));
        }
        self.words = words.get(end + 1..);
        Ok(&words[..end])
    }

    fn end_line(&mut self, span: Span) -> Result<(), Stumble> {
        match self.words {
            None => Ok(()),
            Some(more) if more.trim_ascii().is_empty() => {
                Err(self.stumble(None, "a line may not end with a space"))
            }
            Some(more) => {
                Err(self
                    .stumble(span, format!("expected the end of the line, found {}", quoted(more))))
            }
        }
    }
}

struct Reader<'d, 't> {
    scope: Scope<'d>,
    cursor: Cursor<'t>,
}

impl Reader<'_, '_> {
    fn block(&mut self, statements: &[Statement]) -> Result<Block, Stumble> {
        let mut block = Vec::with_capacity(statements.len());
        for statement in statements {
            block.push(match statement {
                Statement::Line(items) => Node::Line(self.line(items)?),
                Statement::Edges(graph, items, id) => self.edges(graph, items, *id)?,
                Statement::Repeat(id, body) => self.rounds(*id, body)?,
                Statement::OneOf(branches) => self.one_of(branches)?,
                Statement::Require(condition, span) => {
                    self.scope.require(condition).map_err(|why| {
                        self.cursor.stumble(*span, why + &self.values_in(condition))
                    })?;
                    Node::Nothing
                }
            });
        }
        Ok(block)
    }

    /// The numbers that a condition has read, for a message.
    fn values_in(&self, condition: &Expr) -> String {
        let description = self.scope.description;
        let told = |part: &Expr| {
            let (name, places) = match *part {
                Expr::Of(id, Aspect::Value) => {
                    let item = &description.items[id];
                    (
                        item.name.clone()?,
                        if let Kind::Number(it) = &item.kind { it.places } else { 0 },
                    )
                }
                Expr::Sum(at) => ("a sum".into(), description.sums[at].places?),
                _ => return None,
            };
            Some(format!("{name} is {}", shown_number(self.scope.value(part).ok()?, places)))
        };
        let mut values = Vec::from_iter(condition.parts().into_iter().filter_map(told));
        values.sort();
        values.dedup();
        // Each range is left at the first value that fails, for the one within it.
        let mut broken = condition.conjuncts().into_iter().find(|it| self.scope.value(it) != Ok(1));
        let mut variables = Vec::new();
        while let Some(Expr::Over(over)) =
            broken.filter(|it| matches!(it, Expr::Over(over) if over.is_all))
        {
            variables.push(format!("{} is {}", over.name, self.scope.variables[over.level].get()));
            broken = Some(&over.body);
        }
        values.extend(variables.into_iter().filter(|_| self.scope.spend(0).is_ok()));
        if values.is_empty() { String::new() } else { format!(" ({})", values.join(", ")) }
    }

    fn line(&mut self, items: &Range<ItemId>) -> Result<Vec<Value>, Stumble> {
        let first = &self.scope.description.items[items.start];
        let Some(count) = first.count.as_ref().filter(|_| first.is_grid()) else {
            if self.cursor.next_line(first.span)? == b" "
                && first.has_trailing_space
                && first.may_be_empty()
            {
                self.cursor.words = None;
            }
            return self.values(items, first.span);
        };
        let (count, start) = (
            self.scope.count(count).map_err(|why| self.cursor.stumble(first.span, why))?,
            self.cursor.line,
        );
        let rows = (0..count).map(|_| self.cursor.next_line(first.span).map(<[u8]>::to_vec));
        let grid = Value::Words(rows.collect::<Result<_, _>>()?);
        self.scope
            .admit(items.start, &grid)
            .map_err(|it| self.on_its_line(it, start, first.span))?;
        Ok(vec![grid])
    }

    /// For a breach in one of the lines after line `start`.
    fn on_its_line(&self, breach: Breach, start: usize, span: Span) -> Stumble {
        Stumble {
            line: (start + 1 + breach.at).min(self.cursor.line).max(1),
            ..self.cursor.stumble(span, breach.cause)
        }
    }

    /// The rest of the line.
    fn values(&mut self, items: &Range<ItemId>, span: Span) -> Result<Vec<Value>, Stumble> {
        let (description, values) = (self.scope.description, self.some_values(items)?);
        let last =
            description.outer_items(items).last().map_or(span, |id| description.items[id].span);
        self.cursor.end_line(last).map(|()| values)
    }

    fn some_values(&mut self, items: &Range<ItemId>) -> Result<Vec<Value>, Stumble> {
        let (description, mut values) = (self.scope.description, Vec::with_capacity(items.len()));
        for id in description.outer_items(items) {
            let (item, mut value) = (&description.items[id], self.value(id)?);
            self.scope.admit(id, &value).map_err(|it| self.cursor.stumble(item.span, it.cause))?;
            if let Some(at) =
                item.source.and_then(|source| self.scope.pool(source).place_of(&value))
            {
                value = Value::Picked(at, value.into());
            }
            values.push(value);
        }
        Ok(values)
    }

    fn group(&mut self, id: usize, items: &Range<ItemId>) -> Result<Value, Stumble> {
        let (own, mut rounds) = (&self.scope.description.loops[id], Vec::new());
        let count =
            self.scope.count(&own.rounds[0]).map_err(|why| self.cursor.stumble(own.span, why))?;
        self.scope.enter(id, count);
        for _ in 0..count {
            rounds.push(self.some_values(items)?);
            self.scope.end_round().map_err(|why| self.cursor.stumble(own.span, why))?;
        }
        self.scope.leave();
        Ok(Value::Rounds(rounds))
    }

    fn value(&mut self, id: ItemId) -> Result<Value, Stumble> {
        let (item, cursor) = (&self.scope.description.items[id], &mut self.cursor);
        let mut count =
            |formula| self.scope.count(formula).map_err(|why| cursor.stumble(item.span, why));
        let is_empty = matches!(&item.kind, Kind::Letters(it) if count(&it.width)? == 0);
        let count = item.count.as_ref().map(count).transpose()?;
        Ok(match (&item.kind, count) {
            (&Kind::Group(rounds, end), _) => self.group(rounds, &(id + 1..end))?,
            (Kind::Literal(text), _) => {
                for expected in text.split(|&it| it == b' ').filter(|it| !it.is_empty()) {
                    let (before, found) = (*cursor, cursor.word(item.span, 0)?);
                    if found != expected {
                        return Err(before.stumble(
                            item.span,
                            format!("expected {}, found {}", quoted(expected), quoted(found)),
                        ));
                    }
                }
                Value::Given
            }
            (Kind::Number(rules), None) => Value::Number(number(cursor, rules, item.span, 0)?),
            (Kind::Number(rules), Some(count)) => Value::Numbers(
                (0..count)
                    .map(|at| number(cursor, rules, item.span, at))
                    .collect::<Result<_, _>>()?,
            ),
            (Kind::Word { .. }, None)
                if item.has_trailing_space && item.may_be_empty() && cursor.words == Some(b"") =>
            {
                cursor.words = None;
                Value::Word(Vec::new())
            }
            (Kind::Word { has_spaces: true, .. }, _) => {
                Value::Word(cursor.words.take().unwrap_or_default().into())
            }
            (Kind::Word { pattern, .. }, None) if item.may_be_empty() => {
                let next = cursor.words.and_then(|it| it.split(|&it| it == b' ').next());
                let is_there = next.is_some_and(|it| !item.is_followed || pattern.matches(it));
                Value::Word(if is_there { cursor.word(item.span, 0)?.into() } else { Vec::new() })
            }
            (_, None) => {
                Value::Word(if is_empty { Vec::new() } else { cursor.word(item.span, 0)?.into() })
            }
            (_, Some(count)) => Value::Words(
                (0..count)
                    .map(|at| cursor.word(item.span, at).map(Vec::from))
                    .collect::<Result<_, _>>()?,
            ),
        })
    }

    fn edges(&mut self, graph: &Graph, items: &Range<ItemId>, id: usize) -> Result<Node, Stumble> {
        let (span, start) = (self.scope.description.loops[id].span, self.cursor.line);
        let [vertices, count] =
            self.scope.graph_size(graph, id).map_err(|why| self.cursor.stumble(span, why))?;
        let mut edges = Vec::new();
        self.scope.enter(id, count);
        let read = (0..count).try_for_each(|_| {
            self.cursor.next_line(span)?;
            let ends: Edge =
                [self.vertex(graph, vertices, span)?, self.vertex(graph, vertices, span)?];
            edges.push((ends, self.values(items, span)?));
            self.scope.end_round().map_err(|why| self.cursor.stumble(span, why))
        });
        // A flaw in the edges so far comes before the line that could not be read.
        let ends = Vec::from_iter(edges.iter().map(|it| it.0));
        graph
            .check(vertices, &ends, read.is_ok())
            .map_err(|it| self.on_its_line(it, start, span))?;
        read?;
        self.scope.leave();
        self.scope.admit_graph(id, graph, vertices, &ends);
        Ok(Node::Edges(edges))
    }

    fn vertex(&mut self, graph: &Graph, vertices: usize, span: Span) -> Result<u32, Stumble> {
        let word = self.cursor.word(span, 0)?;
        let (first, number) = (
            i128::from(graph.first),
            steps(word, 0, false).map_err(|why| self.cursor.stumble(span, why))?,
        );
        let last = first + vertices as i128 - 1;
        let is_one = (first..=last).contains(&number).then_some((number - first) as u32);
        is_one.ok_or_else(|| {
            self.cursor
                .stumble(span, format!("a vertex must be from {first} to {last}, found {number}"))
        })
    }

    fn rounds(&mut self, id: usize, body: &[Statement]) -> Result<Node, Stumble> {
        let own = &self.scope.description.loops[id];
        let [least, most] = own
            .rounds
            .each_ref()
            .map(|it| self.scope.value(it).map_err(|why| self.cursor.stumble(own.span, why)));
        let (least, most, mut rounds) = (least?, most?, Vec::new());
        if most < least.max(0) {
            return Err(self.cursor.stumble(own.span, format!("its count is {most}")));
        }
        self.scope.enter(id, 0);
        let is_closed = |rest: &[u8]| {
            rest.is_empty() || own.closing_line.as_ref().is_some_and(|it| rest == *it)
        };
        while (rounds.len() as i128) < least || own.is_open && !is_closed(self.cursor.rest) {
            if rounds.len() as i128 == most {
                self.cursor.line += 1;
                return Err(self.cursor.stumble(
                    own.span,
                    format!("the input goes on, but may repeat at most {most} times"),
                ));
            }
            rounds.push(self.block(body)?);
            self.scope.end_round().map_err(|why| self.cursor.stumble(own.span, why))?;
        }
        self.scope.leave();
        Ok(Node::Rounds(rounds))
    }

    /// The first branch that fits, or else the fault of the one that came furthest.
    fn one_of(&mut self, branches: &[Vec<Statement>]) -> Result<Node, Stumble> {
        let (cursor, checkpoint, mut stumbles) = (self.cursor, self.scope.checkpoint(), Vec::new());
        for (at, branch) in branches.iter().enumerate() {
            match self.block(branch) {
                Ok(block) => return Ok(Node::Chosen(at, block)),
                Err(stumble) => stumbles.push(stumble),
            }
            self.cursor = cursor;
            self.scope.go_back(&checkpoint);
        }
        let mut best = stumbles
            .into_iter()
            .min_by_key(|it| (std::cmp::Reverse(it.line), it.unread))
            .expect("`one of` has a branch");
        if best.span.is_some() && branches.len() > 1 {
            best.cause.insert_str(0, "no line of `one of` fits; in the nearest, ");
        }
        Err(best)
    }
}

fn number(
    cursor: &mut Cursor<'_>,
    rules: &Numbers,
    span: Span,
    at: usize,
) -> Result<i128, Stumble> {
    let mut word = Cow::from(cursor.word(span, at)?);
    if rules.width > 0 {
        let sign = usize::from(word[0] == b'-');
        let digits = word[sign..].iter().take_while(|it| it.is_ascii_digit()).count();
        if digits < rules.width {
            let cause = format!(
                "expected {} digits, with zeros in front if need be, found {}",
                rules.width,
                quoted(&word)
            );
            return Err(cursor.stumble(span, cause));
        }
        let zeros = word[sign..sign + digits - 1]
            .iter()
            .take_while(|&&it| it == b'0' && digits == rules.width)
            .count();
        word.to_mut().drain(sign..sign + zeros);
    }
    if let [b'-', b'0', rest @ ..] = &*word
        && rules.has_minus_zero
        && rest.iter().all(|it| b"0.".contains(it))
    {
        word.to_mut().remove(0);
    }
    steps(&word, rules.places, rules.may_be_short).map_err(|why| cursor.stumble(span, why))
}

/// A number as the steps of its last place.
pub(super) fn steps(word: &[u8], places: u32, may_be_short: bool) -> Result<i128, String> {
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let (whole, rest) =
        unsigned.split_at(unsigned.iter().take_while(|it| it.is_ascii_digit()).count());
    let fraction = rest
        .strip_prefix(b".")
        .filter(|it| !it.is_empty() && it.iter().all(u8::is_ascii_digit))
        .unwrap_or_default();
    let has_its_places =
        fraction.len() == places as usize || may_be_short && fraction.len() < places as usize;
    let is_negative = unsigned.len() < word.len();
    let expected = match whole {
        _ if whole.is_empty() || fraction.is_empty() != rest.is_empty() || !has_its_places => {
            match places {
                0 => "a whole number".into(),
                _ => format!(
                    "a number with {} {places} decimal place{}",
                    if may_be_short { "at most" } else { "exactly" },
                    if places == 1 { "" } else { "s" }
                ),
            }
        }
        [b'0', _, ..] => "a number with no leading zero".into(),
        _ if whole.len() > 20 => "a number of at most 64 bits".into(),
        _ => {
            let digits = whole
                .iter()
                .chain(fraction)
                .fold(0, |sum: i128, digit| 10 * sum + i128::from(digit - b'0'));
            let size = (fraction.len()..places as usize).fold(digits, |it, _| 10 * it);
            if size > 0 || !is_negative {
                return Ok(if is_negative { -size } else { size });
            }
            "zero without a sign".into()
        }
    };
    Err(format!("expected {expected}, found {}", quoted(word)))
}
