//! One try at an input: the statements in turn, with each round tried again until it keeps the rules.

use std::ops::Range;

use super::agenda::Agenda;
use super::chooser::{Chooser, Lean, Snag};
use super::expr::{Expr, ItemId};
use super::fault::Span;
use super::graphs::graph;
use super::input::{Block, Edge, Node, Value};
use super::model::{Graph, GraphRules, Kind, MOST_VALUES, Order, Role, Statement};
use super::past::Pool;
use super::plan::{Sizes, Skeleton, Style};
use super::scope::{Scope, TOO_LARGE, TOO_LONG};

/// The work that may go to waste, which takes well under a second.
pub(super) const PATIENCE: usize = 4_000_000;
/// What a failed try costs at least.
const CHEAPEST_TRY: usize = 20;
/// What each round that is kept adds to the patience.
const REWARD: usize = 400;

/// How often a short line, and a whole input with no lean, is tried again.
const LINE_TRIES: usize = 60;
const CHANCES: usize = 60;

type Blocked = (Span, Snag);

pub(super) struct Maker<'d> {
    pub(super) chooser: Chooser<'d>,
    pub(super) wasted: usize,
    /// Patience that the input at hand has earned by its progress.
    pub(super) earned: usize,
    /// The first that made a try fail.
    pub(super) broken_rule: Option<Span>,
}

impl<'d> Maker<'d> {
    /// Counts the work since `before` as wasted, up to `most`, and says whether there is patience left.
    pub(super) fn charge(&mut self, before: usize, most: usize) -> bool {
        let least =
            CHEAPEST_TRY * if self.chooser.scope.description.has_cell_rules { 16 } else { 1 };
        let cost = (self.chooser.work.get() - before).clamp(least, most);
        let covered = cost.min(self.earned);
        (self.earned, self.wasted) = (self.earned - covered, self.wasted + cost - covered);
        self.wasted < PATIENCE
    }

    /// One try, with each lean in turn if conditions are met cell by cell.
    pub(super) fn whole_input(&mut self) -> Result<Block, Blocked> {
        let (description, wasted, attempt) =
            (self.chooser.scope.description, self.wasted, self.chooser.attempt);
        let start = self.chooser.work.get();
        let once = |own: &mut Self, lean, skips_pairs| {
            let chooser = &mut own.chooser;
            (chooser.scope, chooser.agenda, chooser.lean) =
                (Scope::new(description), Agenda::default(), lean);
            (chooser.has_strayed, chooser.attempt) = (false, attempt);
            chooser.agenda.skips_pairs = skips_pairs;
            chooser.spoken.clear();
            chooser.vocabularies = description.items.iter().map(|_| Pool::default()).collect();
            (own.earned, own.wasted) = (0, wasted);
            own.block(&description.statements)
        };
        let with = |own: &mut Self, lean| once(own, lean, false);
        let first = match once(self, Lean::None, true) {
            Err((_, Snag::Stuck(_))) if self.chooser.agenda.has_skipped_pairs => {
                with(self, Lean::None)
            }
            made => made,
        };
        match first {
            Err(first @ (_, Snag::Stuck(_))) if description.has_cell_rules => {
                // A lean gives much the same input each time, so chance goes first while it is cheap.
                for _ in 0..if wasted == 0 { CHANCES } else { 0 } {
                    if self.chooser.work.get() - start > PATIENCE / 20 {
                        break;
                    } else if let Ok(block) = with(self, Lean::None) {
                        return Ok(block);
                    }
                }
                [Lean::Rising, Lean::Falling, Lean::Lowest]
                    .into_iter()
                    .find_map(|lean| with(self, lean).ok())
                    .ok_or(first)
            }
            made => made,
        }
    }

    fn block(&mut self, statements: &'d [Statement]) -> Result<Block, Blocked> {
        let Chooser { agenda, scope, .. } = &mut self.chooser;
        for statement in statements.iter().filter(|_| scope.description.has_cell_rules) {
            match statement {
                Statement::Require(condition, span) => {
                    agenda.open(condition, span, scope.loops.len())
                }
                Statement::Edges(.., id) => scope.paths[*id] = None,
                _ => {}
            }
        }
        let mut block = Vec::with_capacity(statements.len());
        for statement in statements {
            block.push(match statement {
                Statement::Line(items) => Node::Line(self.settled_line(items)?),
                Statement::Edges(graph, items, id) => self.edges(graph, items, *id)?,
                Statement::Repeat(id, body) => {
                    let count = self
                        .count_of_rounds(*id)
                        .map_err(|snag| (self.chooser.scope.description.loops[*id].span, snag))?;
                    Node::Rounds(self.rounds(*id, count, |maker, _| maker.block(body))?)
                }
                Statement::OneOf(branches) => {
                    let at = self.chooser.dice.below(branches.len() as u64) as usize;
                    Node::Chosen(at, self.block(&branches[at])?)
                }
                Statement::Require(condition, span) => {
                    self.chooser.scope.require(condition).map_err(|why| (*span, snag_of(why)))?;
                    Node::Nothing
                }
            });
        }
        Ok(block)
    }

    /// A short line that is in no loop is tried again by itself, as a round would be.
    fn settled_line(&mut self, items: &Range<ItemId>) -> Result<Vec<Value>, Blocked> {
        let own = &self.chooser.scope.description.items[items.clone()];
        let is_short = own.iter().all(|it| {
            it.count.is_none() && it.loops.is_empty() && !matches!(it.kind, Kind::Letters(_))
        });
        if !is_short || !own.iter().any(|it| it.uses.is_watched) {
            return self.line(items);
        }
        let (checkpoint, bookmark, attempt) =
            (self.chooser.scope.checkpoint(), self.chooser.agenda.bookmark(), self.chooser.attempt);
        let mut made = self.line(items);
        for _ in 0..LINE_TRIES {
            if !matches!(made, Err((_, Snag::Stuck(_)))) {
                break;
            }
            self.chooser.scope.go_back(&checkpoint);
            self.chooser.agenda.go_back(&bookmark);
            // Values stray from the plan's shape, and counts only if they must.
            self.chooser.attempt = if own.iter().all(|it| it.uses.role == Role::Value) {
                attempt.max(2)
            } else {
                attempt
            };
            made = self.line(items);
        }
        self.chooser.attempt = attempt;
        made
    }

    fn line(&mut self, items: &Range<ItemId>) -> Result<Vec<Value>, Blocked> {
        let (description, mut values) =
            (self.chooser.scope.description, Vec::with_capacity(items.len()));
        for id in description.outer_items(items) {
            let (item, span) = (&description.items[id], description.items[id].span);
            if let Kind::Group(rounds, end) = item.kind {
                let count = self.count_of_rounds(rounds).map_err(|snag| (span, snag))?;
                values.push(Value::Rounds(
                    self.rounds(rounds, count, |maker, _| maker.line(&(id + 1..end)))?,
                ));
                continue;
            }
            let drawn = self.chooser.value(id).and_then(|value| self.chooser.related(id, value));
            let mut value = drawn.map_err(|snag| (span, snag))?;
            if item.uses.is_watched {
                self.chooser.unmet = None;
                value = self
                    .chooser
                    .settled(id, value)
                    .map_err(|snag| (self.chooser.unmet.unwrap_or(span), snag))?;
            }
            self.chooser.scope.admit(id, &value).map_err(|it| (span, snag_of(it.cause)))?;
            values.push(value);
        }
        Ok(values)
    }

    fn count_of_rounds(&mut self, id: usize) -> Result<usize, Snag> {
        let (own, chooser) = (&self.chooser.scope.description.loops[id], &mut self.chooser);
        let least = chooser.count(&own.rounds[0])? as i128;
        if !own.is_open {
            return Ok(least as usize);
        }
        let (most, cap) = (
            chooser.scope.value(&own.rounds[1])?,
            chooser.cap_for(if own.has_cases { Role::Cases } else { Role::Count }),
        );
        let count = chooser.size(least, most.min(cap).min(MOST_VALUES as i128));
        chooser.scope.largest_count = chooser.scope.largest_count.max(count as usize);
        if most < least {
            Err(format!("it must repeat {least} times, but may repeat only {most}").into())
        } else {
            Ok(count as usize)
        }
    }

    /// What `make` gives for each round, by its number.
    fn rounds<T>(
        &mut self,
        id: usize,
        count: usize,
        mut make: impl FnMut(&mut Self, usize) -> Result<T, Blocked>,
    ) -> Result<Vec<T>, Blocked> {
        let (own, outer) = (&self.chooser.scope.description.loops[id], self.chooser.attempt);
        let (start, mut rounds) = (self.chooser.scope.volume, Vec::new());
        self.chooser.make_room(count).map_err(|snag| (own.span, snag))?;
        self.chooser.scope.enter(id, count);
        own.trackers.iter().for_each(|&it| self.chooser.scope.trackers[it].seen.reserve(count));
        while rounds.len() < count {
            // The last of many distinct tuples take many tries.
            let tries = 30 + if own.trackers.is_empty() { 0 } else { 10 * rounds.len() };
            let (checkpoint, mut attempt) = (self.chooser.scope.checkpoint(), 0);
            let bookmark = self.chooser.agenda.bookmark();
            rounds.push(loop {
                let before = self.chooser.work.get();
                self.chooser.attempt = outer + attempt.min(1 << 20) as u32;
                self.chooser.is_retrying = attempt > 0;
                match make(self, rounds.len()) {
                    Ok(round) => break round,
                    Err((span, Snag::Stuck(_)))
                        if attempt < tries && self.charge(before, PATIENCE / 16) =>
                    {
                        self.broken_rule.get_or_insert(span);
                        self.chooser.agenda.go_back(&bookmark);
                        self.chooser.scope.go_back(&checkpoint)
                    }
                    Err(blocked) => return Err(blocked),
                }
                attempt += 1;
            });
            self.chooser.agenda.keep(&bookmark);
            self.earned += REWARD;
            self.chooser.scope.end_round().map_err(|_| (own.span, Snag::TooLarge))?;
            // Rounds are alike, so the first few show whether all will fit.
            let (used, room) =
                (self.chooser.scope.volume - start, self.chooser.plan.volume.saturating_sub(start));
            if used > room / 64
                && (used / rounds.len()).saturating_mul(count) > room
                && self.chooser.plan.sizes == Sizes::Largest
            {
                return Err((own.span, Snag::TooLarge));
            }
        }
        self.chooser.attempt = outer;
        self.chooser.scope.leave();
        Ok(rounds)
    }

    fn edges(&mut self, own: &Graph, items: &Range<ItemId>, id: usize) -> Result<Node, Blocked> {
        let (span, chooser) = (self.chooser.scope.description.loops[id].span, &mut self.chooser);
        let size @ [vertices, count] =
            chooser.scope.graph_size(own, id).map_err(|why| (span, snag_of(why)))?;
        chooser.make_room(count).map_err(|snag| (span, snag))?;
        chooser.work.set(chooser.work.get() + vertices);
        let unfit =
            || (span, format!("no such graph has {vertices} vertices and {count} edges").into());
        let (rules, style) =
            joined_up(chooser, own.rules, id, size).unwrap_or((own.rules, chooser.plan.style));
        let mut edges = graph(rules, size, style, &mut chooser.dice).ok_or_else(unfit)?;
        own.lead(
            vertices,
            &mut edges,
            &wanted_paths(&chooser.scope, own, (id, vertices), items.start),
            &mut chooser.dice,
        );
        own.check(vertices, &edges, true).map_err(|it| (span, it.cause.into()))?;
        chooser.scope.admit_graph(id, own, vertices, &edges);
        self.rounds(id, count, |maker, at| Ok((edges[at], maker.line(items)?))).map(Node::Edges)
    }
}

/// Chance seldom gives a path for each of a range, so with a lean such a graph is built in one piece: around a
/// ring if it can have one, and else around a path that rises or falls.
fn joined_up(
    chooser: &Chooser<'_>,
    rules: GraphRules,
    id: usize,
    [vertices, edges]: [usize; 2],
) -> Option<(GraphRules, Style)> {
    let has_paths = |part: &&Expr| matches!(**part, Expr::Reaches(own, _) if own == id);
    let ranges =
        chooser.scope.description.conditions.iter().filter(|it| matches!(it, Expr::Over(_)));
    ranges
        .flat_map(Expr::parts)
        .find(has_paths)
        .filter(|_| chooser.lean != Lean::None && edges + 1 >= vertices)?;
    let style = match (chooser.plan.style, chooser.lean) {
        (style, _) if !rules.is_directed => style,
        (style, _) if rules.goes_both_ways() && edges >= vertices && vertices > 1 => {
            Style { skeleton: Skeleton::Ring, ..style }
        }
        (style, Lean::Falling) => Style::new(style.values, Order::Descending, Skeleton::Path),
        (style, _) => Style::new(style.values, Order::Ascending, Skeleton::Path),
    };
    Some((GraphRules { is_connected: true, ..rules }, style))
}

/// The paths that the conditions ask of a graph, or forbid, between vertices that are named before `item`.
fn wanted_paths(
    scope: &Scope<'_>,
    graph: &Graph,
    (id, vertices): (usize, usize),
    item: ItemId,
) -> Vec<(Edge, bool)> {
    let vertex = |end: &Expr| {
        end.items().iter().all(|&own| own < item).then_some(())?;
        u32::try_from(scope.value(end).ok()? - i128::from(graph.first))
            .ok()
            .filter(|&it| (it as usize) < vertices)
    };
    let wanted = |condition: &Expr| {
        let (Expr::Reaches(own, ends), is_wanted) = condition.without_not() else { return None };
        (*own == id).then(|| Some(([vertex(&ends[0])?, vertex(&ends[1])?], is_wanted)))?
    };
    scope.description.conditions.iter().filter_map(wanted).collect()
}

fn snag_of(cause: String) -> Snag {
    if cause == TOO_LARGE || cause == TOO_LONG { Snag::TooLarge } else { Snag::Stuck(cause) }
}
