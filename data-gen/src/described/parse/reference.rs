//! Parsing what reaches beyond present values: `x[i]`, the ranges of `all` and `count`, `subset`, `rounds` and `reaches`.

use super::formula::Term;
use super::state::Parser;
use super::token::{Slip, Token, Tokens, slip};
use crate::described::expr::{Aspect, Expr, ItemId, MOST_VARIABLES, Operand, Over, Place};
use crate::described::fault::Span;
use crate::described::model::Kind;

impl Parser {
    /// A name that brackets follow. They are first for its loops that have ended, and then for its parts.
    pub(super) fn reference(
        &mut self,
        name: &str,
        span: Span,
        tokens: &mut Tokens<'_>,
    ) -> Result<Term, Slip> {
        let (id, mut ended) = self.find_in_rounds(name, span)?;
        let item = &self.description.items[id];
        let (is_a_number, is_a_list) = (self.places_of(id).is_some(), item.count.is_some());
        let most_parts = usize::from(is_a_list) + usize::from(!is_a_number);
        if matches!(item.kind, Kind::Literal(_))
            || ended + most_parts == 0 && (item.loops.is_empty() || self.is_in_sum)
        {
            return slip(span, format!("{name} is no list, no word, and no name within a repeat"));
        }
        // A number has no parts, so even within its own block it can only mean a round.
        if ended + most_parts == 0 {
            ended = 1;
            self.recall(id, span)?;
        }
        let mut rounds = Vec::new();
        while tokens.skip("[") {
            rounds.push(self.whole_number(tokens)?);
            tokens.expect("]")?;
        }
        if rounds.len() < ended || rounds.len() > ended + most_parts {
            let cause = match rounds.len() < ended {
                true => format!(
                    "{name} is within {ended} blocks that have ended, so it needs a round for each"
                ),
                false => format!(
                    "here, {name} takes at most {} in brackets",
                    ["one number", "two numbers", "a few numbers"][(ended + most_parts).min(3) - 1]
                ),
            };
            return slip(tokens.since(span), cause);
        }
        let mut parts = rounds.split_off(ended);
        if is_a_number && rounds.is_empty() {
            return Ok(self.about(id, Expr::Element(id, parts.remove(0).into())));
        }
        let place = Place { item: id, rounds, parts };
        Ok(match is_a_number {
            _ if is_a_list && place.parts.is_empty() => Term::ListAt(place),
            true => self.about(id, Expr::At(place, Aspect::Value)),
            false => Term::Word(Operand::At(place)),
        })
    }

    /// What is within the brackets of `all` or `count`, from some range on.
    pub(super) fn ranges(&mut self, is_all: bool, tokens: &mut Tokens<'_>) -> Result<Expr, Slip> {
        let (span, level) = (tokens.span(), self.variables.len());
        let (Token::Name(name), Token::Name("in")) = (tokens.take(), tokens.take()) else {
            return slip(span, "expected a range and a condition, as in i in 1..n: a[i] != i");
        };
        if self.visible_named(name).is_some() || self.variables.iter().any(|it| it == name) {
            return slip(span, format!("the name {name} is taken"));
        }
        if level == MOST_VARIABLES {
            return slip(span, "at most 6 ranges may be within each other");
        }
        let first = self.whole_number(tokens)?;
        tokens.expect("..")?;
        let range = [first, self.whole_number(tokens)?];
        self.variables.push(name.into());
        let body = match tokens.skip(",") {
            true => self.ranges(is_all, tokens)?,
            false => tokens.expect(":").and_then(|()| self.condition(tokens))?,
        };
        self.variables.pop();
        Ok(Expr::Over(Over { is_all, name: name.into(), level, range, body }.into()))
    }

    /// A name that stands for all its values, and how many of its loops have ended.
    fn whole_name(
        &mut self,
        usage: &str,
        tokens: &mut Tokens<'_>,
    ) -> Result<(ItemId, usize), Slip> {
        match (tokens.span(), tokens.take()) {
            (span, _) if self.is_in_sum => slip(span, format!("a sum cannot use {usage}")),
            (span, Token::Name(name)) => self.find_in_rounds(name, span),
            (span, _) => slip(span, format!("expected a name, as in {usage}")),
        }
    }

    pub(super) fn subset(&mut self, tokens: &mut Tokens<'_>) -> Result<Expr, Slip> {
        let (start, usage) = (tokens.span(), "subset(chosen, names)");
        let part = self.whole_name(usage, tokens)?.0;
        tokens.expect(",")?;
        let whole = self.whole_name(usage, tokens)?.0;
        let is_drawn = |id: ItemId| {
            !matches!(self.description.items[id].kind, Kind::Literal(_) | Kind::Group(..))
        };
        if part == whole
            || !is_drawn(part)
            || !is_drawn(whole)
            || self.places_of(part) != self.places_of(whole)
        {
            return slip(
                tokens.since(start),
                "subset takes two names of words, or two of numbers with as many places",
            );
        }
        Ok(Expr::Subset([part, whole]))
    }

    pub(super) fn rounds(&mut self, tokens: &mut Tokens<'_>) -> Result<Expr, Slip> {
        match (tokens.span(), self.whole_name("rounds(x)", tokens)?) {
            (span, (_, 0)) => slip(span, "rounds takes a name within a repeat that has ended"),
            (_, (id, ended)) => {
                Ok(Expr::Rounds(id, self.description.items[id].loops.len() - ended))
            }
        }
    }

    pub(super) fn reaches(&mut self, tokens: &mut Tokens<'_>) -> Result<Expr, Slip> {
        let (span, name) = (tokens.span(), tokens.take());
        let is_meant = |graph: &&(String, usize)| {
            name == Token::Name(&graph.0) && !self.loops.contains(&graph.1)
        };
        let Some(&(_, id)) = self.graphs.iter().rfind(is_meant).filter(|_| !self.is_in_sum) else {
            return slip(span, "expected the name of an earlier graph, as in `g = graph(n, m)`");
        };
        self.description.loops[id].has_paths = true;
        let mut end = || tokens.expect(",").and_then(|()| self.whole_number(tokens));
        Ok(Expr::Reaches(id, [end()?, end()?].into()))
    }
}
