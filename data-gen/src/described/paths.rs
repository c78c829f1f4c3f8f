//! Which vertices a graph leads to, and making it lead to one.

use std::cell::{OnceCell, RefCell};

use foldhash::HashSet;

use super::adjacency::Adjacency;
use super::input::Edge;
use super::model::Graph;
use crate::dice::Dice;

/// So many vertices are tried as the start of a path that is wanted.
const MOST_STARTS: usize = 12;

pub(super) struct Paths {
    adjacency: Adjacency,
    /// The number of the first vertex.
    pub(super) first: u32,
    is_directed: bool,
    walks: RefCell<Walks>,
    /// For a graph with directions that is asked often.
    hubs: OnceCell<[Hub; 2]>,
}

/// A vertex through which many of the paths that are asked for may lead.
struct Hub {
    vertex: u32,
    /// By vertex: whether it reaches the hub, and whether the hub reaches it.
    reaching: Vec<bool>,
    reached: Vec<bool>,
}

/// Without directions a walk marks a component for good. With them, only the last walk tells anything.
#[derive(Default)]
struct Walks {
    /// By vertex: the last walk that came to it, from 1.
    marks: Vec<u32>,
    count: u32,
    /// The vertices of the last one, nearest first.
    last: Vec<u32>,
}

impl Paths {
    pub(super) fn new(graph: &Graph, vertices: usize, edges: &[Edge]) -> Self {
        let is_directed = graph.rules.is_directed || graph.rules.is_rooted;
        Self {
            adjacency: Adjacency::new(vertices, edges, !is_directed),
            first: graph.first,
            is_directed,
            walks: Walks { marks: vec![0; vertices], ..Walks::default() }.into(),
            hubs: OnceCell::new(),
        }
    }

    /// The vertex that has this number in the input, from 0.
    pub(super) fn vertex(&self, number: i128) -> Option<u32> {
        let vertex = u32::try_from(number.checked_sub(self.first.into())?).ok()?;
        ((vertex as usize) < self.walks.borrow().marks.len()).then_some(vertex)
    }

    /// Gives the steps that it took.
    fn walk_from(&self, start: u32) -> usize {
        let Walks { marks, count, last } = &mut *self.walks.borrow_mut();
        if last.first() == Some(&start) {
            return 0;
        }
        *count += 1;
        (marks[start as usize], *last) = (*count, vec![start]);
        let mut steps = 0;
        self.adjacency.spread(vec![start], |[_, to], _| {
            let is_new = std::mem::replace(&mut marks[to as usize], *count) != *count;
            last.extend(is_new.then_some(to));
            steps += 1;
            is_new
        });
        steps
    }

    fn hubs_at(&self, ends: Edge) -> [Hub; 2] {
        let vertices = self.walks.borrow().marks.len();
        let entering = |from: u32| self.adjacency.at(from).iter().map(move |edge| [edge[0], from]);
        let backwards = Adjacency::new(
            vertices,
            &Vec::from_iter((0..vertices as u32).flat_map(entering)),
            false,
        );
        ends.map(|vertex| Hub {
            vertex,
            reaching: backwards.reached_from(vertex),
            reached: self.adjacency.reached_from(vertex),
        })
    }

    /// Whether there is a path, and the steps that it took to tell.
    pub(super) fn reaches(&self, [from, to]: Edge) -> (bool, usize) {
        if self.is_directed && self.walks.borrow().count >= 2 {
            for hub in self.hubs.get_or_init(|| self.hubs_at([from, to])) {
                let is_through = hub.reaching[from as usize] && hub.reached[to as usize];
                if is_through || hub.vertex == from || hub.vertex == to {
                    return (is_through, 0);
                }
            }
        }
        let is_known = !self.is_directed && self.walks.borrow().marks[from as usize] != 0;
        let steps = if is_known { 0 } else { self.walk_from(from) };
        let marks = &self.walks.borrow().marks;
        (marks[from as usize] == marks[to as usize], steps)
    }

    /// Where a few steps from a vertex lead, with `salt` choosing among its edges.
    pub(super) fn stroll(&self, from: u32, salt: u64) -> u32 {
        let mut dice = Dice::new(salt);
        (0..=dice.below(8)).fold(from, |at, _| match self.adjacency.at(at) {
            [] => at,
            edges => dice.pick(edges)[0],
        })
    }
}

impl Graph {
    /// Makes a path between each of the `wanted` ends, or none, as its truth says. It renames vertices, which
    /// keeps the graph's shape, or else moves edges. What it cannot bring about is left as it is.
    pub(super) fn lead(
        &self,
        vertices: usize,
        edges: &mut [Edge],
        wanted: &[(Edge, bool)],
        dice: &mut Dice,
    ) {
        for (at, &([from, to], is_wanted)) in wanted.iter().enumerate() {
            let holds = |edges: &[Edge]| {
                let paths = Paths::new(self, vertices, edges);
                wanted[..=at].iter().all(|&(ends, is_wanted)| paths.reaches(ends).0 == is_wanted)
                    && self.check(vertices, edges, true).is_ok()
            };
            if edges.is_empty() || from == to || holds(edges) {
                continue;
            }
            let paths = Paths::new(self, vertices, edges);
            let renamed = |dice: &mut Dice| {
                let start = dice.pick(edges)[0];
                paths.walk_from(start);
                let far = paths.walks.borrow().last.last().copied().filter(|&far| far != start);
                let apart = || (0..vertices as u32).find(|&other| !paths.reaches([start, other]).0);
                let end = if is_wanted { far } else { apart() }?;
                let end = swapped(end, [start, from]);
                let rename = |vertex| swapped(swapped(vertex, [start, from]), [end, to]);
                Some(Vec::from_iter(edges.iter().map(|edge| self.in_its_order(edge.map(rename)))))
            };
            // The new edge starts far from `from`, so that the path is a long one.
            let moved = |dice: &mut Dice| {
                paths.walk_from(from);
                let near = paths.walks.borrow().last.clone();
                let last = near.into_iter().rfind(|&own| own < to || !self.rules.is_ordered);
                let mut edges = edges.to_vec();
                let (at, start) =
                    (dice.below(edges.len() as u64) as usize, dice.pick(&[last?, last?, from]));
                edges[at] = self.in_its_order([start, to]);
                Some(edges)
            };
            let attempt = |number: usize| match number.checked_sub(MOST_STARTS / 2) {
                None => renamed(dice),
                Some(_) if is_wanted => moved(dice),
                // The side of `to` gets smaller, which leaves more room for edges.
                Some(later) => {
                    self.cut(vertices, edges, [from, to], vertices >> (4 * later + 1), dice)
                }
            };
            if let Some(better) = (0..MOST_STARTS).filter_map(attempt).find(|edges| holds(edges)) {
                edges.copy_from_slice(&better);
            }
        }
    }

    /// The edges, with others in place of all that enter a random set of `to` and up to so many `more` vertices.
    fn cut(
        &self,
        vertices: usize,
        edges: &[Edge],
        [from, to]: Edge,
        more: usize,
        dice: &mut Dice,
    ) -> Option<Vec<Edge>> {
        let (rules, mut is_beyond) = (self.rules, vec![false; vertices]);
        (0..more).for_each(|_| is_beyond[dice.below(vertices as u64) as usize] = true);
        (is_beyond[from as usize], is_beyond[to as usize]) = (false, true);
        let enters = |[a, b]: Edge| {
            is_beyond[a as usize] != is_beyond[b as usize]
                && (is_beyond[b as usize] || !rules.is_directed)
        };
        let key = |[a, b]: Edge| if rules.is_directed { [a, b] } else { [a.min(b), a.max(b)] };
        let mut seen = HashSet::from_iter(edges.iter().map(|&edge| key(edge)));
        let mut any = || {
            let ends = [(); 2].map(|()| dice.below(vertices as u64) as u32);
            if rules.is_ordered { [ends[0].min(ends[1]), ends[0].max(ends[1])] } else { ends }
        };
        let mut others = (0..20 * edges.len() + 100).map(|_| any()).filter(|&edge| {
            edge[0] != edge[1] && !enters(edge) && (rules.has_repeats || seen.insert(key(edge)))
        });
        edges.iter().map(|&edge| if enters(edge) { others.next() } else { Some(edge) }).collect()
    }

    fn in_its_order(&self, [a, b]: Edge) -> Edge {
        if self.rules.is_ordered && !self.rules.is_directed { [a.min(b), a.max(b)] } else { [a, b] }
    }
}

fn swapped(vertex: u32, [a, b]: Edge) -> u32 {
    if vertex == a {
        b
    } else if vertex == b {
        a
    } else {
        vertex
    }
}
