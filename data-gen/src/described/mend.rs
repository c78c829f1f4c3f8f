//! Making an edited input legal again: lists follow their counts, vertices and indices are renumbered,
//! and values move within their bounds.

use std::ops::Range;

use foldhash::HashSet;

use super::adjacency::Adjacency;
use super::expr::{Aspect, Expr, ItemId};
use super::input::{Block, Edge, Input, Node, Value};
use super::model::{Description, Graph, GraphRules, Kind, Numbers, Role, Statement};
use super::primes;
use super::scope::Scope;

/// Lowers one count, and says what goes of the things that it counts.
#[derive(Clone)]
pub(super) struct Cut {
    /// Its place among the input's counts.
    pub(super) count: usize,
    /// From 0, in ascending order.
    pub(super) places: Vec<usize>,
    /// Whether a vertex gives its edges to a neighbour. Otherwise they go with it.
    pub(super) contracts: bool,
}

/// One of the counts of an input.
#[derive(Clone)]
pub(super) struct Count {
    pub(super) value: usize,
    /// For a number of vertices: those without an edge, but for the first and the last.
    pub(super) idle_vertices: Option<Vec<usize>>,
}

#[derive(Clone)]
pub(super) struct Mended<'d> {
    pub(super) input: Input<'d>,
    pub(super) counts: Vec<Count>,
    /// Its numbers and characters.
    pub(super) size: usize,
}

/// The legal input that is nearest to the edited `block`, if one is found.
pub(super) fn mend<'d>(
    description: &'d Description,
    block: &Block,
    cut: Option<&Cut>,
) -> Option<Mended<'d>> {
    let mut recounts = Vec::new();
    loop {
        let sources = vec![usize::MAX; description.items.len()];
        let mut mender = Mender {
            scope: Scope::new(description),
            cut,
            recounts,
            counts: Vec::new(),
            sources,
            size: 0,
        };
        let known = mender.recounts.len();
        if let Some(block) = mender.block(&description.statements, block) {
            let input = Input::new(description, block, mender.scope.largest_count);
            return Some(Mended { input, counts: mender.counts, size: mender.size });
        }
        recounts = Some(mender.recounts).filter(|it| it.len() > known)?;
    }
}

struct Mender<'d, 'c> {
    scope: Scope<'d>,
    cut: Option<&'c Cut>,
    /// Counts of edges, which are known only once their graph has been cut. Then all starts again.
    recounts: Vec<(usize, i128)>,
    counts: Vec<Count>,
    /// By item: the place among the counts of its present value.
    sources: Vec<usize>,
    size: usize,
}

impl<'c> Mender<'_, 'c> {
    /// The cut, if the formula reads the count that it lowers.
    fn cut_in(&self, formula: &Expr) -> Option<&'c Cut> {
        self.cut.filter(|cut| formula.items().iter().any(|&id| self.sources[id] == cut.count))
    }

    /// The places that stay of a list whose count is now that of the formula.
    fn kept(&mut self, length: usize, formula: &Expr) -> Option<Vec<usize>> {
        let count = self.scope.count(formula).ok()?;
        Some(staying(length, length.checked_sub(count)?, self.cut_in(formula)))
    }

    /// A count, after the cut and any recount.
    fn count(&mut self, value: i128) -> i128 {
        let at = self.counts.len();
        let recounted = self.recounts.iter().find(|it| it.0 == at).map_or(value, |it| it.1);
        recounted - self.cut.filter(|it| it.count == at).map_or(0, |it| it.places.len() as i128)
    }

    fn note_count(&mut self, value: i128) -> usize {
        self.counts.push(Count { value: value.try_into().unwrap_or(0), idle_vertices: None });
        self.counts.len() - 1
    }

    fn block(&mut self, statements: &[Statement], block: &Block) -> Option<Block> {
        let node = |pair: (&Statement, &Node)| match pair {
            (Statement::Line(items), Node::Line(values)) => {
                self.line(items, values).map(Node::Line)
            }
            (Statement::Edges(graph, items, id), Node::Edges(edges)) => {
                self.edges(graph, items, *id, edges)
            }
            (Statement::Repeat(id, body), Node::Rounds(rounds)) => self.rounds(*id, body, rounds),
            (Statement::OneOf(branches), Node::Chosen(at, block)) => {
                Some(Node::Chosen(*at, self.block(&branches[*at], block)?))
            }
            (Statement::Require(condition, _), _) => {
                self.scope.require(condition).ok().map(|()| Node::Nothing)
            }
            _ => None,
        };
        statements.iter().zip(block).map(node).collect()
    }

    fn rounds(&mut self, id: usize, body: &[Statement], rounds: &[Block]) -> Option<Node> {
        let own = &self.scope.description.loops[id];
        let kept = if own.is_open {
            let [least, most] = own.rounds.each_ref().map(|it| self.scope.value(it).ok());
            let count = Some(self.count(rounds.len() as i128).min(most?))
                .filter(|&it| Some(it) >= least.max(Some(0)) && least.is_some())?;
            let at = self.note_count(count);
            staying(
                rounds.len(),
                rounds.len() - count as usize,
                self.cut.filter(|it| it.count == at),
            )
        } else {
            self.kept(rounds.len(), &own.rounds[0])?
        };
        self.scope.enter(id, kept.len());
        let round =
            |at: usize| self.block(body, &rounds[at]).filter(|_| self.scope.end_round().is_ok());
        let rounds = kept.into_iter().map(round).collect::<Option<_>>()?;
        self.scope.leave();
        Some(Node::Rounds(rounds))
    }

    fn line(&mut self, items: &Range<ItemId>, values: &[Value]) -> Option<Vec<Value>> {
        let description = self.scope.description;
        let mend = |(id, value): (ItemId, &Value)| {
            let value = self.value(id, value)?;
            self.size += value.numbers().len() + value.words().iter().map(Vec::len).sum::<usize>();
            self.scope.admit(id, &value).ok().map(|()| value)
        };
        description.outer_items(items).zip(values).map(mend).collect()
    }

    fn group(&mut self, id: usize, items: &Range<ItemId>, rounds: &[Vec<Value>]) -> Option<Value> {
        let kept = self.kept(rounds.len(), &self.scope.description.loops[id].rounds[0])?;
        self.scope.enter(id, kept.len());
        let round =
            |at: usize| self.line(items, &rounds[at]).filter(|_| self.scope.end_round().is_ok());
        let rounds = kept.into_iter().map(round).collect::<Option<_>>()?;
        self.scope.leave();
        Some(Value::Rounds(rounds))
    }

    /// It keeps its value if that is still there, and else its place, as the value there has been edited.
    fn picked(&mut self, source: ItemId, at: usize, value: &Value) -> Option<Value> {
        let pool = self.scope.pool(source);
        pool.pick(pool.place_of(value).unwrap_or(at.min(pool.len().checked_sub(1)?)))
    }

    fn value(&mut self, id: ItemId, value: &Value) -> Option<Value> {
        let item = &self.scope.description.items[id];
        match (value, &item.kind, item.source) {
            (Value::Rounds(rounds), &Kind::Group(own, end), _) => {
                return self.group(own, &(id + 1..end), rounds);
            }
            (Value::Picked(at, own), _, Some(source)) => return self.picked(source, *at, own),
            _ => {}
        }
        let mut value = match (value, &item.count) {
            (Value::Numbers(all), Some(count)) => {
                Value::Numbers(self.kept(all.len(), count)?.into_iter().map(|at| all[at]).collect())
            }
            (Value::Words(all), Some(count)) => Value::Words(
                self.kept(all.len(), count)?.into_iter().map(|at| all[at].clone()).collect(),
            ),
            (Value::Number(count), _) if item.uses.role != Role::Value => {
                Value::Number(self.count(*count))
            }
            _ => value.clone(),
        };
        match &item.kind {
            Kind::Number(rules) if !value.numbers().is_empty() => {
                self.numbers(id, rules, value.numbers_mut())?
            }
            Kind::Letters(letters) if !value.words().is_empty() => {
                let columns = self.kept(value.words()[0].len(), &letters.width)?;
                value
                    .words_mut()
                    .iter_mut()
                    .for_each(|row| *row = columns.iter().map(|&at| row[at]).collect());
            }
            _ => {}
        }
        item.series.order.arrange(value.numbers_mut());
        item.series.order.arrange(value.words_mut());
        self.scope.mend_subsets(id, &mut value);
        if let (Value::Number(count), false) = (&value, item.uses.role == Role::Value) {
            self.sources[id] = self.note_count(*count);
        }
        Some(value)
    }

    fn numbers(&mut self, id: ItemId, rules: &Numbers, numbers: &mut [i128]) -> Option<()> {
        let item = &self.scope.description.items[id];
        self.scope.position = 0;
        let mut bounds @ [low, high] = self.scope.bounds(rules).ok()?;
        if item.series.is_distinct
            && item.count.is_some()
            && high - low + 1 == numbers.len() as i128
            && !rules.vary
        {
            // A permutation keeps its order.
            let mut order = Vec::from_iter(0..numbers.len());
            order.sort_by_key(|&at| numbers[at]);
            order.into_iter().zip(low..).for_each(|(at, rank)| numbers[at] = rank);
            return Some(());
        }
        // A number that is bounded by the count names one of the things counted, as does a parent.
        let parents = item
            .count
            .as_ref()
            .filter(|_| rules.vary)
            .and_then(|it| Some((self.cut_in(it)?, low + 1)));
        let indices = self
            .cut_in(&rules.bounds[1])
            .map(|cut| (cut, high + 1 - self.counts[cut.count].value as i128));
        if let Some((cut, first)) = parents
            .or(indices.filter(|it| matches!(it.1, 0 | 1)))
            .filter(|_| item.uses.role == Role::Value)
        {
            numbers.iter_mut().for_each(|it| {
                *it -= cut.places.partition_point(|&place| place as i128 + first <= *it) as i128
            });
        }
        for (position, number) in numbers.iter_mut().enumerate() {
            if rules.vary {
                self.scope.position = position;
                bounds = self.scope.bounds(rules).ok()?;
            }
            *number = (*number).min(bounds[1]).max(bounds[0]);
            match item.uses.role {
                _ if !rules.is_prime => {}
                Role::Value => *number = primes::at_or_above(*number, bounds),
                _ => *number = primes::at_or_below(*number, bounds),
            }
        }
        if rules.is_prime && item.series.is_distinct && !rules.vary {
            primes::make_distinct(numbers, bounds);
        }
        Some(())
    }

    fn edges(
        &mut self,
        graph: &Graph,
        items: &Range<ItemId>,
        id: usize,
        old: &[(Edge, Vec<Value>)],
    ) -> Option<Node> {
        let formula = &self.scope.description.loops[id].rounds[0];
        let [vertices, count] = self.scope.graph_size(graph, id).ok()?;
        let mut edges = Vec::from_iter(old.iter().map(|it| it.0).zip(0..));
        let mut cut = self.cut_in(formula);
        if let Some(of_vertices) = self.cut_in(&graph.vertices) {
            (edges, cut) = (without_vertices(graph.rules, vertices, &edges, of_vertices)?, None);
        }
        if edges.len() < count {
            let Expr::Of(counter, Aspect::Value) = *formula else { return None };
            let at = Some(self.sources[counter])
                .filter(|at| !self.recounts.iter().any(|it| it.0 == *at))?;
            self.recounts.push((at, edges.len() as i128));
            return None;
        }
        let edges = Vec::from_iter(
            staying(edges.len(), edges.len() - count, cut).into_iter().map(|at| edges[at]),
        );
        let ends = Vec::from_iter(edges.iter().map(|it| it.0));
        ends.iter().flatten().all(|&it| (it as usize) < vertices).then_some(())?;
        graph.check(vertices, &ends, true).ok()?;
        self.scope.admit_graph(id, graph, vertices, &ends);
        if let Some(counter) =
            graph.vertices.items().first().and_then(|&it| self.counts.get_mut(self.sources[it]))
        {
            let mut is_used = vec![false; vertices];
            ends.iter().flatten().for_each(|&it| is_used[it as usize] = true);
            counter.idle_vertices =
                Some((1..vertices.saturating_sub(1)).filter(|&it| !is_used[it]).collect());
        }
        self.size += 2 * count;
        self.scope.enter(id, count);
        let edge = |(ends, at): (Edge, usize)| {
            Some((ends, self.line(items, &old[at].1).filter(|_| self.scope.end_round().is_ok())?))
        };
        let edges = edges.into_iter().map(edge).collect::<Option<_>>()?;
        self.scope.leave();
        Some(Node::Edges(edges))
    }
}

/// The places that stay when so many go: those of the cut if it has as many, else a stretch near
/// them, and with no cut the last.
fn staying(length: usize, going: usize, cut: Option<&Cut>) -> Vec<usize> {
    let places = cut.map_or(&[][..], |it| &it.places);
    if places.len() == going && places.last() < Some(&length) {
        return (0..length).filter(|it| places.binary_search(it).is_err()).collect();
    }
    let start =
        places.first().map_or(length, |first| first * going / places.len()).min(length - going);
    (0..start).chain(start + going..length).collect()
}

/// The edges that are left among `vertices` once the cut's have gone, each with its old place.
fn without_vertices(
    rules: GraphRules,
    vertices: usize,
    edges: &[(Edge, usize)],
    cut: &Cut,
) -> Option<Vec<(Edge, usize)>> {
    let (before, ends) = (vertices + cut.places.len(), Vec::from_iter(edges.iter().map(|it| it.0)));
    ends.iter().flatten().all(|&it| (it as usize) < before).then_some(())?;
    let (stay, mut names) = (staying(before, cut.places.len(), Some(cut)), vec![None; before]);
    stay.iter().zip(0u32..).for_each(|(&old, new)| names[old] = Some(new));
    if cut.contracts || rules.is_tree {
        Adjacency::new(before, &ends, true).spread(
            stay.iter().map(|&it| it as u32).collect(),
            |[from, to], _| {
                let is_new = names[to as usize].is_none();
                names[to as usize] = names[to as usize].or(names[from as usize]);
                is_new
            },
        );
    }
    let mut seen = HashSet::default();
    let renamed = |&(old, at): &(Edge, usize)| {
        let [a, b] = [names[old[0] as usize]?, names[old[1] as usize]?];
        let (sorted, is_lost) = ([a.min(b), a.max(b)], a == b && old[0] != old[1]);
        let is_new =
            seen.insert(if rules.is_directed && !rules.is_ordered { [a, b] } else { sorted })
                || rules.has_repeats;
        (is_new && !is_lost).then_some((if rules.is_ordered { sorted } else { [a, b] }, at))
    };
    let mut edges = Vec::from_iter(edges.iter().filter_map(renamed));
    if rules.is_tree && rules.is_rooted && vertices > 0 {
        let (ends, mut is_turned) =
            (Vec::from_iter(edges.iter().map(|it| it.0)), vec![false; edges.len()]);
        Adjacency::new(vertices, &ends, true).spread(vec![0], |step, at| {
            let is_new = !std::mem::replace(&mut is_turned[at], true);
            edges[at].0 = if is_new { step } else { edges[at].0 };
            is_new
        });
    }
    Some(edges)
}
