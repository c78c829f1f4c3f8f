//! Whether some edges make the graph that is asked for.

use foldhash::{HashSet, HashSetExt};

use super::adjacency::Adjacency;
use super::input::Edge;
use super::model::{Graph, MOST_VALUES};
use super::scope::{Breach, Scope, TOO_LARGE};

impl Scope<'_> {
    /// The numbers of a graph's vertices and of its edges, which are the rounds of this loop.
    pub(super) fn graph_size(&mut self, graph: &Graph, id: usize) -> Result<[usize; 2], String> {
        match self.count(&graph.vertices)? {
            0 if graph.rules.is_tree => Err("a tree needs a vertex".into()),
            vertices if vertices > MOST_VALUES => Err(TOO_LARGE.into()),
            vertices => Ok([vertices, self.count(&self.description.loops[id].rounds[0])?]),
        }
    }
}

/// Which vertices have been joined.
struct Components(Vec<u32>);

impl Components {
    fn root(&mut self, mut vertex: u32) -> u32 {
        while self.0[vertex as usize] != vertex {
            self.0[vertex as usize] = self.0[self.0[vertex as usize] as usize];
            vertex = self.0[vertex as usize];
        }
        vertex
    }

    /// Says whether they were apart.
    fn join(&mut self, ends: Edge) -> bool {
        let [a, b] = ends.map(|it| self.root(it));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }
}

impl Graph {
    /// Checks edges whose ends are among the vertices. Unless they `are_all`, more are to come.
    pub(super) fn check(
        &self,
        vertices: usize,
        edges: &[Edge],
        are_all: bool,
    ) -> Result<(), Breach> {
        let (rules, name) = (self.rules, |vertex: u32| vertex + self.first);
        let has_set = !rules.has_repeats && !rules.is_forest();
        let mut seen = HashSet::with_capacity(if has_set { edges.len() } else { 0 });
        let mut components = Components(if rules.is_forest() || rules.is_connected {
            (0..vertices as u32).collect()
        } else {
            Vec::new()
        });
        let mut has_parent =
            vec![false; if rules.is_tree && rules.is_rooted { vertices } else { 0 }];
        let breach = |at: usize, flaw: &str| Breach {
            at,
            cause: format!("the edge {} {} {flaw}", name(edges[at][0]), name(edges[at][1])),
        };
        for (at, &[a, b]) in edges.iter().enumerate() {
            let key = if rules.is_directed { [a, b] } else { [a.min(b), a.max(b)] };
            let flaw = match () {
                () if a == b && !rules.has_loops => "is a loop",
                () if a > b && rules.is_ordered => "must have its smaller end first",
                () if has_set && !seen.insert(u64::from(key[0]) << 32 | u64::from(key[1])) => {
                    "repeats an earlier one"
                }
                () if !components.0.is_empty() && !components.join([a, b]) && rules.is_forest() => {
                    "closes a cycle"
                }
                () if has_parent
                    .get_mut(b as usize)
                    .is_some_and(|it| std::mem::replace(it, true) || b == 0) =>
                {
                    "must have the parent first"
                }
                () => continue,
            };
            return Err(breach(at, flaw));
        }
        if rules.is_acyclic
            && rules.is_directed
            && let Some(at) = edge_of_a_cycle(vertices, edges)
        {
            return Err(breach(at, "closes a cycle"));
        }
        let stranded = match are_all && vertices > 0 {
            true if rules.is_rooted && rules.is_directed => {
                let is_reached = Adjacency::new(vertices, edges, false).reached_from(0);
                is_reached.iter().position(|it| !it).map(|it| it as u32)
            }
            true if rules.is_connected => (0..vertices as u32).find(|&it| components.root(it) != 0),
            _ => None,
        };
        stranded.map_or(Ok(()), |vertex| {
            let cause = format!(
                "the graph is not connected: there is no path from vertex {} to {}",
                name(0),
                name(vertex)
            );
            Err(Breach { at: edges.len().saturating_sub(1), cause })
        })
    }
}

/// The last edge of some cycle.
fn edge_of_a_cycle(vertices: usize, edges: &[Edge]) -> Option<usize> {
    let mut entering = vec![0u32; vertices];
    edges.iter().for_each(|it| entering[it[1] as usize] += 1);
    let sources = (0..vertices as u32).filter(|&it| entering[it as usize] == 0).collect();
    Adjacency::new(vertices, edges, false).spread(sources, |[_, to], _| {
        entering[to as usize] -= 1;
        entering[to as usize] == 0
    });
    // Each vertex that is left has an edge from another such, so going back along those ends in a cycle.
    let mut vertex = entering.iter().position(|&it| it > 0)?;
    let mut back = vec![0; vertices];
    edges
        .iter()
        .enumerate()
        .filter(|it| entering[it.1[0] as usize] > 0)
        .for_each(|(at, edge)| back[edge[1] as usize] = at);
    (0..vertices).for_each(|_| vertex = edges[back[vertex]][0] as usize);
    let steps = std::iter::successors(Some(back[vertex]), |&at| {
        Some(edges[at][0] as usize).filter(|&it| it != vertex).map(|it| back[it])
    });
    steps.max()
}
