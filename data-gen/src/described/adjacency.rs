//! Walking through a graph.

use super::input::Edge;

/// The edges at each vertex.
pub(super) struct Adjacency {
    starts: Vec<u32>,
    /// The other end of each, and its place among the edges.
    entries: Vec<[u32; 2]>,
}

impl Adjacency {
    pub(super) fn new(vertices: usize, edges: &[Edge], both_ways: bool) -> Self {
        let arcs = || {
            (0..).zip(edges).flat_map(|(at, &[a, b])| {
                [[a, b, at], [b, a, at]].into_iter().take(1 + usize::from(both_ways))
            })
        };
        let mut starts = vec![0u32; vertices + 2];
        arcs().for_each(|[from, ..]| starts[from as usize + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut entries = vec![[0; 2]; starts[vertices + 1] as usize];
        for [from, to, at] in arcs() {
            let next = &mut starts[from as usize + 1];
            entries[*next as usize] = [to, at];
            *next += 1;
        }
        Self { starts, entries }
    }

    pub(super) fn at(&self, vertex: u32) -> &[[u32; 2]] {
        &self.entries
            [self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// By vertex: whether a path leads to it from the `start`.
    pub(super) fn reached_from(&self, start: u32) -> Vec<bool> {
        let mut is_reached = vec![false; self.starts.len() - 2];
        is_reached[start as usize] = true;
        self.spread(vec![start], |[_, to], _| {
            !std::mem::replace(&mut is_reached[to as usize], true)
        });
        is_reached
    }

    /// Goes out from some vertices, nearest first. `goes_on` is shown each step, and the edge's place.
    pub(super) fn spread(&self, mut queue: Vec<u32>, mut goes_on: impl FnMut(Edge, usize) -> bool) {
        let mut next = 0;
        while let Some(&from) = queue.get(next) {
            queue.extend(
                self.at(from)
                    .iter()
                    .filter(|it| goes_on([from, it[0]], it[1] as usize))
                    .map(|it| it[0]),
            );
            next += 1;
        }
    }
}
