//! The values of one input, in the shape of its description, and their text.

use std::ops::Range;

use super::expr::ItemId;
use super::fault::Span;
use super::model::{Description, Item, Kind, Statement};

/// One node for each statement.
pub(super) type Block = Vec<Node>;

#[derive(Clone, Debug)]
pub(super) enum Node {
    Line(Vec<Value>),
    /// Each edge's ends, counted from 0, and the values after them.
    Edges(Vec<(Edge, Vec<Value>)>),
    Rounds(Vec<Block>),
    Chosen(usize, Block),
    Nothing,
}

pub(super) type Edge = [u32; 2];

#[derive(Clone, Debug, Default)]
pub(super) enum Value {
    /// A literal's.
    #[default]
    Given,
    Number(i128),
    Numbers(Vec<i128>),
    Word(Vec<u8>),
    /// Or the rows of a grid.
    Words(Vec<Vec<u8>>),
    /// The rounds of a group.
    Rounds(Vec<Vec<Value>>),
    /// A number or a word, with its place among those that it was picked from. It cannot be edited.
    Picked(usize, Box<Value>),
}

impl Value {
    pub(super) fn numbers(&self) -> &[i128] {
        match self {
            Self::Number(one) => std::slice::from_ref(one),
            Self::Numbers(all) => all,
            Self::Picked(_, value) => value.numbers(),
            _ => &[],
        }
    }

    pub(super) fn numbers_mut(&mut self) -> &mut [i128] {
        match self {
            Self::Number(one) => std::slice::from_mut(one),
            Self::Numbers(all) => all,
            _ => &mut [],
        }
    }

    pub(super) fn words(&self) -> &[Vec<u8>] {
        match self {
            Self::Word(one) => std::slice::from_ref(one),
            Self::Words(all) => all,
            Self::Picked(_, value) => value.words(),
            _ => &[],
        }
    }

    pub(super) fn rounds(&self) -> &[Vec<Self>] {
        if let Self::Rounds(rounds) = self { rounds } else { &[] }
    }

    pub(super) fn words_mut(&mut self) -> &mut [Vec<u8>] {
        match self {
            Self::Word(one) => std::slice::from_mut(one),
            Self::Words(all) => all,
            _ => &mut [],
        }
    }
}

/// An input that its description allows.
#[derive(Clone, Debug)]
pub struct Input<'d> {
    pub(super) description: &'d Description,
    pub(super) block: Block,
    pub(super) largest_count: usize,
    /// Why it is smaller than was planned.
    pub(super) hindrance: Option<Hindrance>,
}

/// Why an input is smaller than its plan asked for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Hindrance {
    /// It may have only so many values.
    Volume(usize),
    /// Larger ones would take too many steps to check.
    Steps,
    /// Larger ones kept breaking this rule.
    Rule(Span),
}

impl<'d> Input<'d> {
    pub(super) fn new(description: &'d Description, block: Block, largest_count: usize) -> Self {
        Self { description, block, largest_count, hindrance: None }
    }

    /// The input as a judge writes it.
    pub fn to_vec(&self) -> Vec<u8> {
        let mut text = Vec::new();
        self.description.print(&self.description.statements, &self.block, &mut text);
        text
    }

    /// The length of its longest list, string or loop, or the vertices of its largest graph.
    pub fn largest_count(&self) -> usize {
        self.largest_count
    }
}

impl Description {
    fn print(&self, statements: &[Statement], block: &Block, out: &mut Vec<u8>) {
        for pair in statements.iter().zip(block) {
            match pair {
                (Statement::Line(items), Node::Line(values))
                    if self.items[items.start].is_grid() =>
                {
                    values[0].words().iter().for_each(|row| out.extend(row.iter().chain(b"\n")));
                }
                (Statement::Line(items), Node::Line(values)) => {
                    self.print_line(items, values, out.len(), out)
                }
                (Statement::Edges(graph, items, _), Node::Edges(edges)) => {
                    for (ends, values) in edges {
                        let start = out.len();
                        for end in ends {
                            push_number(out, (end + graph.first).into(), 0, 0);
                            out.push(b' ');
                        }
                        self.print_line(items, values, start, out);
                    }
                }
                (Statement::Repeat(_, body), Node::Rounds(rounds)) => {
                    rounds.iter().for_each(|it| self.print(body, it, out))
                }
                (Statement::OneOf(branches), Node::Chosen(at, block)) => {
                    self.print(&branches[*at], block, out)
                }
                _ => {}
            }
        }
    }

    /// Each word is followed by a space, until the line that began at `start` ends.
    fn print_line(&self, items: &Range<ItemId>, values: &[Value], start: usize, out: &mut Vec<u8>) {
        self.print_values(items, values, out);
        out.truncate(start.max(out.len().saturating_sub(1)));
        out.push(b'\n');
    }

    fn print_values(&self, items: &Range<ItemId>, values: &[Value], out: &mut Vec<u8>) {
        for (id, value) in self.outer_items(items).zip(values) {
            match &self.items[id].kind {
                &Kind::Group(_, end) => value
                    .rounds()
                    .iter()
                    .for_each(|round| self.print_values(&(id + 1..end), round, out)),
                Kind::Literal(text) if text.is_empty() => {}
                Kind::Literal(text) => out.extend(text.iter().chain(b" ")),
                Kind::Number(numbers) => {
                    for &number in value.numbers() {
                        let zeros = (1..=numbers.places)
                            .take_while(|&it| numbers.may_be_short && number % 10i128.pow(it) == 0)
                            .count() as u32;
                        push_number(
                            out,
                            if zeros == 0 { number } else { number / 10i128.pow(zeros) },
                            numbers.places - zeros,
                            numbers.width,
                        );
                        out.push(b' ');
                    }
                }
                _ => value
                    .words()
                    .iter()
                    .filter(|it| !it.is_empty())
                    .for_each(|word| out.extend(word.iter().chain(b" "))),
            }
        }
    }

    fn visit_values<'b>(
        &self,
        items: &Range<ItemId>,
        values: &'b mut [Value],
        visit: &mut impl FnMut(&Item, &'b mut Value),
    ) {
        for (id, value) in self.outer_items(items).zip(values) {
            match (&self.items[id], value) {
                (Item { kind: Kind::Group(_, end), .. }, Value::Rounds(rounds)) => rounds
                    .iter_mut()
                    .for_each(|round| self.visit_values(&(id + 1..*end), round, visit)),
                (_, Value::Picked(..)) => {}
                (item, value) => visit(item, value),
            }
        }
    }

    /// Shows `visit` every item's value but for the picked ones, in the order of the text.
    pub(super) fn visit<'b>(
        &self,
        statements: &[Statement],
        block: &'b mut Block,
        visit: &mut impl FnMut(&Item, &'b mut Value),
    ) {
        for pair in statements.iter().zip(block) {
            let mut line = |items: &Range<ItemId>, values: &'b mut Vec<Value>| {
                self.visit_values(items, values, visit)
            };
            match pair {
                (Statement::Line(items), Node::Line(values)) => line(items, values),
                (Statement::Edges(_, items, _), Node::Edges(edges)) => {
                    edges.iter_mut().for_each(|it| line(items, &mut it.1))
                }
                (Statement::Repeat(_, body), Node::Rounds(rounds)) => {
                    rounds.iter_mut().for_each(|it| self.visit(body, it, visit))
                }
                (Statement::OneOf(branches), Node::Chosen(at, block)) => {
                    self.visit(&branches[*at], block, visit)
                }
                _ => {}
            }
        }
    }
}

/// `steps` are those of the last of the `places`.
fn push_number(out: &mut Vec<u8>, steps: i128, places: u32, width: usize) {
    let (mut buffer, places) = (itoa::Buffer::new(), places as usize);
    let digits = match u64::try_from(steps.unsigned_abs()) {
        Ok(small) => buffer.format(small),
        Err(_) => buffer.format(steps.unsigned_abs()),
    };
    out.extend((steps < 0).then_some(b'-'));
    out.extend(std::iter::repeat_n(b'0', (places + width.max(1)).saturating_sub(digits.len())));
    out.extend_from_slice(digits.as_bytes());
    if places > 0 {
        out.insert(out.len() - places, b'.');
    }
}

pub(super) fn shown_number(steps: i128, places: u32) -> String {
    let mut text = Vec::new();
    push_number(&mut text, steps, places, 0);
    String::from_utf8_lossy(&text).into()
}
