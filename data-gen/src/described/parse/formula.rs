//! Parsing bounds, counts and conditions.

use super::amount::Amount;
use super::state::Parser;
use super::token::{MOST_PLACES, Slip, Token, Tokens, slip, unescaped};
use crate::described::expr::{Aspect, Expr, ItemId, Operand, Operator, Place};
use crate::described::fault::Span;
use crate::described::model::{Kind, Sum};

/// A divisor is written out several times, so quotients within quotients grow quickly.
const MOST_PARTS_OF_A_QUOTIENT: usize = 20_000;

#[derive(Clone)]
pub(super) enum Term {
    Number(Amount),
    Truth(Expr),
    Word(Operand),
    List(ItemId),
    /// That of a round.
    ListAt(Place),
}

type Parse<'t> = fn(&mut Parser, &mut Tokens<'t>) -> Result<Term, Slip>;

impl Term {
    fn number(self, span: Span) -> Result<Amount, Slip> {
        match self {
            Self::Number(amount) => Ok(amount),
            Self::Truth(_) => slip(span, "expected a number, but this is a condition"),
            Self::Word(_) => {
                slip(span, "expected a number, but this is a word; len(...) gives its length")
            }
            Self::List(_) | Self::ListAt(_) => slip(
                span,
                "expected a number, but this is a list; use a[1], len, min, max or total",
            ),
        }
    }

    fn truth(self, span: Span) -> Result<Expr, Slip> {
        if let Self::Truth(condition) = self {
            Ok(condition)
        } else {
            slip(span, "expected a condition, such as a <= b")
        }
    }
}

fn short_enough(amount: Amount, span: Span) -> Result<Amount, Slip> {
    if amount.divisor.is_some() && amount.parts().len() > MOST_PARTS_OF_A_QUOTIENT {
        return slip(span, "this has too many divisions within each other; multiply them out");
    }
    Ok(amount)
}

impl Parser {
    pub(super) fn amount(&mut self, tokens: &mut Tokens<'_>) -> Result<Amount, Slip> {
        self.number_by(Self::sum_of_terms, tokens)
    }

    pub(super) fn whole_number(&mut self, tokens: &mut Tokens<'_>) -> Result<Expr, Slip> {
        let (start, amount) =
            (tokens.span(), self.outside_real_bounds(Self::sum_of_terms, tokens)?);
        amount.as_whole().map_or_else(|| slip(tokens.since(start), "expected a whole number"), Ok)
    }

    /// A place or an exponent is whole even within the bounds of a real, so `/` rounds down in it.
    fn outside_real_bounds<'t>(
        &mut self,
        parse: Parse<'t>,
        tokens: &mut Tokens<'t>,
    ) -> Result<Amount, Slip> {
        let was_inside = std::mem::take(&mut self.is_in_real_bounds);
        let amount = self.number_by(parse, tokens);
        self.is_in_real_bounds = was_inside;
        amount
    }

    pub(super) fn condition(&mut self, tokens: &mut Tokens<'_>) -> Result<Expr, Slip> {
        self.truth_by(Self::any_of, tokens)
    }

    /// A formula of constants has been worked out by now, unless that failed.
    fn number_by<'t>(&mut self, parse: Parse<'t>, tokens: &mut Tokens<'t>) -> Result<Amount, Slip> {
        let start = tokens.span();
        let amount = parse(self, tokens)?.number(tokens.since(start))?;
        for part in amount.parts() {
            if let Expr::Binary(operator, pair) = part
                && let [Expr::Constant(a), Expr::Constant(b)] = **pair
            {
                operator.apply(a, b).map_err(|why| (tokens.since(start), why.to_owned()))?;
            }
        }
        Ok(amount)
    }

    fn truth_by<'t>(&mut self, parse: Parse<'t>, tokens: &mut Tokens<'t>) -> Result<Expr, Slip> {
        let start = tokens.span();
        parse(self, tokens)?.truth(tokens.since(start))
    }

    fn any_of(&mut self, tokens: &mut Tokens<'_>) -> Result<Term, Slip> {
        self.joined(("or", Operator::Or), Self::all_of, tokens)
    }

    fn all_of(&mut self, tokens: &mut Tokens<'_>) -> Result<Term, Slip> {
        self.joined(("and", Operator::And), Self::comparison, tokens)
    }

    fn joined<'t>(
        &mut self,
        (word, operator): (&str, Operator),
        part: Parse<'t>,
        tokens: &mut Tokens<'t>,
    ) -> Result<Term, Slip> {
        let (start, mut term) = (tokens.span(), part(self, tokens)?);
        while let (span, true) = (tokens.since(start), tokens.skip(word)) {
            term = Term::Truth(term.truth(span)?.with(operator, self.truth_by(part, tokens)?));
        }
        Ok(term)
    }

    /// Comparisons may be chained, as in `1 <= a < b`.
    fn comparison(&mut self, tokens: &mut Tokens<'_>) -> Result<Term, Slip> {
        if tokens.skip("not") {
            return Ok(Term::Truth(self.truth_by(Self::comparison, tokens)?.opposite()));
        }
        let (mut start, mut left, mut all) =
            (tokens.span(), self.sum_of_terms(tokens)?, None::<Expr>);
        while let Token::Sign(sign @ ("==" | "!=" | "<" | "<=" | ">" | ">=" | "=")) = tokens.peek(0)
        {
            if sign == "=" {
                return slip(tokens.span(), "to compare, write ==");
            }
            let left_span = tokens.since(start);
            tokens.take();
            start = tokens.span();
            let right = self.sum_of_terms(tokens)?;
            let holds = match (left, right.clone()) {
                (Term::Word(a), Term::Word(b)) if matches!(sign, "==" | "!=") => {
                    Expr::Same([a, b].into())
                }
                (Term::Word(a), Term::Word(b)) => {
                    Expr::InOrder(if matches!(sign, "<=" | ">") { [a, b] } else { [b, a] }.into())
                }
                (a, b) => match (sign, a.number(left_span)?, b.number(tokens.since(start))?) {
                    ("==" | "!=", a, b) => a.with(Operator::Equal, b).steps,
                    ("<=" | ">", a, b) | (_, b, a) => a.with(Operator::AtMost, b).steps,
                },
            };
            let holds = if matches!(sign, "!=" | "<" | ">") { holds.opposite() } else { holds };
            all = Some(match all {
                Some(earlier) => earlier.with(Operator::And, holds),
                None => holds,
            });
            left = right;
        }
        Ok(all.map_or(left, Term::Truth))
    }

    fn sum_of_terms(&mut self, tokens: &mut Tokens<'_>) -> Result<Term, Slip> {
        let (start, mut term) = (tokens.span(), self.product(tokens)?);
        while let Token::Sign(sign @ ("+" | "-")) = tokens.peek(0) {
            let left = term.number(tokens.since(start))?;
            tokens.take();
            let operator = if sign == "+" { Operator::Add } else { Operator::Subtract };
            term = Term::Number(left.with(operator, self.number_by(Self::product, tokens)?));
        }
        Ok(term)
    }

    fn product(&mut self, tokens: &mut Tokens<'_>) -> Result<Term, Slip> {
        let (start, mut term) = (tokens.span(), self.power(tokens)?);
        while let Token::Sign(sign @ ("*" | "/" | "%")) = tokens.peek(0) {
            let left = term.number(tokens.since(start))?;
            tokens.take();
            let right = self.number_by(Self::power, tokens)?;
            term = Term::Number(match sign {
                "/" if self.is_in_real_bounds || left.is_real || right.is_real => {
                    short_enough(left.over(right), tokens.since(start))?
                }
                "/" => Amount::whole(left.with(Operator::Divide, right).steps),
                "%" => left.with(Operator::Remainder, right),
                _ if left.places + right.places > MOST_PLACES => {
                    return slip(tokens.since(start), "this has over 18 decimal places");
                }
                _ => left.times(right),
            });
        }
        Ok(term)
    }

    /// `-10^9` is the negative of a power.
    fn power(&mut self, tokens: &mut Tokens<'_>) -> Result<Term, Slip> {
        if tokens.skip("-") {
            let amount = self.number_by(Self::power, tokens)?;
            return Ok(Term::Number(amount.negated()));
        }
        let (start, term) = (tokens.span(), self.atom(tokens)?);
        let span = tokens.since(start);
        if !tokens.skip("^") {
            return Ok(term);
        }
        let (base, exponent) = (term.number(span)?, self.outside_real_bounds(Self::power, tokens)?);
        match exponent.as_whole().and_then(|it| base.raised_to(&it)) {
            Some(power) => short_enough(power, tokens.since(start)).map(Term::Number),
            None => {
                slip(tokens.since(start), "a power takes whole numbers; for a square, write x * x")
            }
        }
    }

    fn atom(&mut self, tokens: &mut Tokens<'_>) -> Result<Term, Slip> {
        let span = tokens.span();
        match tokens.take() {
            Token::Number(steps, places) => Ok(Term::Number(Amount::decimal(steps.into(), places))),
            Token::Text(text) => Ok(Term::Word(Operand::Text(unescaped(text, span)?))),
            Token::Sign("(") => {
                self.any_of(tokens).and_then(|term| tokens.expect(")").map(|()| term))
            }
            Token::Name(name) if tokens.skip("(") => {
                self.call(name, span, tokens).and_then(|term| tokens.expect(")").map(|()| term))
            }
            Token::Name(name) if self.is_in_sum && self.variables.iter().any(|it| it == name) => {
                slip(
                    span,
                    format!(
                        "a sum goes through the whole input, so it cannot use {name}; total(...) adds up one list"
                    ),
                )
            }
            Token::Name(name) if self.variables.iter().any(|it| it == name) => {
                let level = self.variables.iter().position(|it| it == name).unwrap_or_default();
                Ok(Term::Number(Amount::whole(Expr::Variable(level))))
            }
            Token::Name("index") if self.visible_named("index").is_none() => {
                match (self.is_in_list, self.loops.is_empty()) {
                    _ if self.is_in_sum => slip(span, "a sum cannot use index"),
                    (false, true) => slip(
                        span,
                        "index has a value only in the bounds of a list, or within a repeat",
                    ),
                    (is_in_list, _) => Ok(Term::Number(Amount::whole(if is_in_list {
                        Expr::Position
                    } else {
                        Expr::Round
                    }))),
                }
            }
            Token::Name(name) if tokens.peek(0) == Token::Sign("[") => {
                self.reference(name, span, tokens)
            }
            Token::Name(name) => self.find(name, span).map(|id| self.term_of(id)),
            _ => slip(span, "expected a number or a name"),
        }
    }

    pub(super) fn places_of(&self, id: ItemId) -> Option<u32> {
        if let Kind::Number(numbers) = &self.description.items[id].kind {
            Some(numbers.places)
        } else {
            None
        }
    }

    /// A number with the item's places.
    pub(super) fn about(&self, id: ItemId, steps: Expr) -> Term {
        let is_real = matches!(&self.description.items[id].kind, Kind::Number(it) if it.is_real);
        Term::Number(Amount { is_real, ..Amount::decimal(steps, self.places_of(id).unwrap_or(0)) })
    }

    fn term_of(&self, id: ItemId) -> Term {
        let item = &self.description.items[id];
        match &item.kind {
            _ if item.count.is_some() => Term::List(id),
            Kind::Number(_) => self.about(id, Expr::Of(id, Aspect::Value)),
            Kind::Literal(text) => Term::Word(Operand::Text(text.clone())),
            _ => Term::Word(Operand::Word(id)),
        }
    }

    fn call(&mut self, name: &str, span: Span, tokens: &mut Tokens<'_>) -> Result<Term, Slip> {
        match name {
            "sum" => return self.sum(span, tokens),
            "all" => return self.ranges(true, tokens).map(Term::Truth),
            "count" => return self.ranges(false, tokens).map(|it| Term::Number(Amount::whole(it))),
            "reaches" => return self.reaches(tokens).map(Term::Truth),
            "subset" => return self.subset(tokens).map(Term::Truth),
            "rounds" => return self.rounds(tokens).map(|it| Term::Number(Amount::whole(it))),
            _ => {}
        }
        if !["min", "max", "abs", "len", "total", "distinct", "gcd"].contains(&name) {
            return slip(
                span,
                format!(
                    "unknown function {name}: there are min, max, abs, gcd, len, sum, total, distinct, all, count, rounds, subset and reaches"
                ),
            );
        }
        let mut arguments = Vec::new();
        while arguments.is_empty() || tokens.skip(",") {
            let (start, term) = (tokens.span(), self.sum_of_terms(tokens)?);
            arguments.push((term, tokens.since(start)));
        }
        let length = |id: ItemId, aspect| Ok(Term::Number(Amount::whole(Expr::Of(id, aspect))));
        let aspect = match name {
            "min" => Aspect::Least,
            "max" => Aspect::Most,
            _ => Aspect::Total,
        };
        match (name, &arguments[..]) {
            ("distinct", _) => self.distinct(arguments, span),
            // So `sum(len(w))` adds up the lengths of all words, as it does for single ones.
            ("len", &[(Term::List(id), _)]) if self.is_in_sum && self.places_of(id).is_none() => {
                length(id, Aspect::Total)
            }
            ("len", &[(Term::List(id) | Term::Word(Operand::Word(id)), _)]) => {
                length(id, Aspect::Length)
            }
            ("len", [(Term::ListAt(place) | Term::Word(Operand::At(place)), _)]) => {
                Ok(Term::Number(Amount::whole(Expr::At(place.clone(), Aspect::Length))))
            }
            ("min" | "max" | "total", [(Term::ListAt(place), _)])
                if self.places_of(place.item).is_some() =>
            {
                Ok(self.about(place.item, Expr::At(place.clone(), aspect)))
            }
            ("gcd", [_, _, ..]) => {
                let whole = |(term, span): &(Term, Span)| {
                    term.clone()
                        .number(*span)?
                        .as_whole()
                        .map_or_else(|| slip(*span, "expected a whole number"), Ok)
                };
                let numbers = arguments.iter().map(whole).collect::<Result<Vec<_>, _>>()?;
                Ok(Term::Number(Amount::whole(
                    numbers
                        .into_iter()
                        .reduce(|a, b| a.with(Operator::Gcd, b))
                        .expect("there are two"),
                )))
            }
            ("gcd", _) => slip(span, "gcd takes two whole numbers or more"),
            ("len", _) => slip(span, "len takes the name of a word or a list"),
            ("min" | "max" | "total", &[(Term::List(id), _)]) if self.places_of(id).is_some() => {
                Ok(self.about(id, Expr::Of(id, aspect)))
            }
            ("abs", [(term, span)]) => {
                // The formula is there twice, so nesting doubles it.
                let amount = term.clone().number(*span)?;
                if amount.steps.parts().len() > 200 {
                    return slip(*span, "this is too long for abs");
                }
                Ok(Term::Number(Amount {
                    steps: amount
                        .steps
                        .clone()
                        .negated()
                        .with(Operator::Max, amount.steps)
                        .with(Operator::Max, 0),
                    ..amount
                }))
            }
            ("min" | "max", [_, _, ..]) => {
                let amounts = arguments
                    .into_iter()
                    .map(|it| it.0.number(it.1))
                    .collect::<Result<Vec<_>, _>>()?;
                let operator = if name == "min" { Operator::Min } else { Operator::Max };
                Ok(Term::Number(
                    amounts.into_iter().reduce(|a, b| a.with(operator, b)).expect("there are two"),
                ))
            }
            ("abs", _) => slip(span, "abs takes one number"),
            ("total", _) => slip(span, "total takes the name of a list of numbers"),
            _ => slip(
                span,
                format!("{name} takes two numbers or more, or the name of a list of numbers"),
            ),
        }
    }

    fn distinct(&mut self, arguments: Vec<(Term, Span)>, span: Span) -> Result<Term, Slip> {
        if !self.variables.is_empty() {
            return slip(
                span,
                "distinct(...) compares the rounds of a repeat, so it cannot be within all or count",
            );
        }
        let operand = |(term, span): (Term, Span)| match term {
            Term::Word(word) => Ok(word),
            Term::List(_) | Term::ListAt(_) => slip(
                span,
                "for a list, put distinct after its arguments, as in ints(n, 1, 9, distinct)",
            ),
            other => other.number(span).map(|it| Operand::Number(it.in_fixed_steps().steps)),
        };
        let operands = arguments.into_iter().map(operand).collect::<Result<_, _>>()?;
        match self.tracker() {
            Some(tracker) => Ok(Term::Truth(Expr::Distinct(tracker, operands))),
            None => slip(
                span,
                "distinct(...) compares the rounds of a repeat, so it must be within one; for two values, write a != b",
            ),
        }
    }

    fn sum(&mut self, span: Span, tokens: &mut Tokens<'_>) -> Result<Term, Slip> {
        if std::mem::replace(&mut self.is_in_sum, true) {
            return slip(span, "a sum cannot be within a sum");
        }
        let namesakes = match (tokens.peek(0), tokens.peek(1)) {
            (Token::Name(name), Token::Sign(")")) if self.visible_named(name).is_none() => {
                self.all_named(name)
            }
            _ => Vec::new(),
        };
        let start = tokens.span();
        let mut terms = vec![self.sum_of_terms(tokens)?];
        // Several lines of `one of` may use the same name.
        if namesakes.len() > 50 {
            return slip(start, "over 50 items have this name");
        }
        for &id in namesakes.iter().rev().skip(1) {
            self.description.items[id].uses.mentions += 1;
            terms.push(self.term_of(id));
        }
        self.is_in_sum = false;
        let sums = terms
            .into_iter()
            .map(|it| self.add_up(it, tokens.since(start)))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(Term::Number(
            sums.into_iter().reduce(|a, b| a.with(Operator::Add, b)).expect("there is one"),
        ))
    }

    fn add_up(&mut self, term: Term, span: Span) -> Result<Amount, Slip> {
        let term = match term {
            Term::List(id) if self.places_of(id).is_some() => {
                self.about(id, Expr::Of(id, Aspect::Total))
            }
            other => other,
        };
        let amount = term.number(span)?.in_fixed_steps();
        let (term, places) = (amount.steps, amount.divisor.is_none().then_some(amount.places));
        let names = term.items();
        let Some(&trigger) = names.iter().max() else {
            return slip(span, "a sum needs a name to add up");
        };
        if names.iter().any(|id| *id != trigger && !self.outlooks[trigger].contains(id)) {
            return slip(span, "these names never have their values at the same time");
        }
        self.description.items[trigger].uses.sums.push(self.description.sums.len());
        self.description.sums.push(Sum { term, trigger, places });
        Ok(Amount { steps: Expr::Sum(self.description.sums.len() - 1), ..amount })
    }
}
