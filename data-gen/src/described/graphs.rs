//! Random trees and graphs. They are built with each parent before its children, and numbered last.

use foldhash::{HashSet, HashSetExt};

use super::input::Edge;
use super::model::{GraphRules, Order};
use super::plan::{Skeleton, Style};
use crate::dice::Dice;

/// There is none if the rules leave no room for that many edges, or need more.
pub(super) fn graph(
    rules: GraphRules,
    [vertices, count]: [usize; 2],
    style: Style,
    dice: &mut Dice,
) -> Option<Vec<Edge>> {
    let (size, spanning) = (vertices as u64, vertices.saturating_sub(1));
    let pairs = size * spanning as u64 / if rules.goes_both_ways() { 1 } else { 2 }
        + if rules.has_loops { size } else { 0 };
    let room = match rules.is_forest() {
        true => spanning as u64,
        false if rules.has_repeats && pairs > 0 => u64::MAX,
        false => pairs,
    };
    if count as u64 > room || rules.is_connected && count < spanning {
        return None;
    }
    let has_skeleton =
        rules.is_connected || rules.is_forest() || style.skeleton != Skeleton::Random;
    let length = if has_skeleton { spanning.min(count) } else { 0 };
    let mut edges = Vec::with_capacity(count);
    edges.extend(
        (1..=length as u32)
            .map(|child| [parent(style.skeleton, child, length as u32, dice), child]),
    );
    if rules.goes_both_ways() && !rules.is_rooted && style.skeleton == Skeleton::Random {
        edges.iter_mut().for_each(|it| it.rotate_left(dice.below(2) as usize));
    }
    edges.extend((style.skeleton == Skeleton::Ring).then_some([length as u32, 0]));
    if edges.len() < count {
        let is_narrow = matches!(style.skeleton, Skeleton::Path | Skeleton::Deep);
        fill(&mut edges, (rules, vertices as u32, pairs), (count, is_narrow), dice);
    }
    number(&mut edges, rules, vertices as u32, style.order, dice);
    Some(edges)
}

fn parent(skeleton: Skeleton, child: u32, last: u32, dice: &mut Dice) -> u32 {
    match skeleton {
        Skeleton::Random => dice.below(child.into()) as u32,
        Skeleton::Path | Skeleton::Ring => child - 1,
        Skeleton::Star => 0,
        Skeleton::Caterpillar if child <= last / 2 => child - 1,
        Skeleton::Caterpillar => child - last / 2 - 1,
        Skeleton::Binary => (child - 1) / 2,
        Skeleton::Deep => child - 1 - dice.below(child.min(3).into()) as u32,
    }
}

/// Adds edges until there are `count`. Where it `is_narrow`, most join near neighbours, so that a
/// long path stays long.
fn fill(
    edges: &mut Vec<Edge>,
    (rules, vertices, pairs): (GraphRules, u32, u64),
    (count, is_narrow): (usize, bool),
    dice: &mut Dice,
) {
    let key = |[a, b]: Edge| u64::from(a) << 32 | u64::from(b);
    let is_dense = !rules.has_repeats && pairs < 2 * count as u64;
    let mut seen = HashSet::with_capacity(if rules.has_repeats {
        0
    } else if is_dense {
        edges.len()
    } else {
        count
    });
    seen.extend(edges.iter().filter(|_| !rules.has_repeats).map(|&it| key(it)));
    if is_dense {
        let all = (0..vertices).flat_map(|a| {
            (if rules.goes_both_ways() { 0 } else { a }..vertices).map(move |b| [a, b])
        });
        let mut free = Vec::from_iter(
            all.filter(|&[a, b]| (a != b || rules.has_loops) && !seen.contains(&key([a, b]))),
        );
        let lacking = count - edges.len();
        dice.shuffle_first(lacking, &mut free);
        return edges.extend(&free[..lacking]);
    }
    let (window, mut has_missed) = (2 * count as u64 / u64::from(vertices) + 2, false);
    while edges.len() < count {
        let a = dice.below(vertices.into());
        let b = if is_narrow && !has_missed {
            a + dice.below(window + 1)
        } else {
            dice.below(vertices.into())
        };
        let ends = if rules.goes_both_ways() && dice.below(2) == 0 {
            [a.max(b), a.min(b)]
        } else {
            [a.min(b), a.max(b)]
        };
        let edge = ends.map(|it| it as u32);
        has_missed = b >= vertices.into()
            || a == b && !rules.has_loops
            || !rules.has_repeats && !seen.insert(key(edge));
        edges.extend((!has_missed).then_some(edge));
    }
}

/// Gives the vertices their numbers, and the edges their order.
fn number(edges: &mut [Edge], rules: GraphRules, vertices: u32, order: Order, dice: &mut Dice) {
    let kept = if rules.is_ordered && (rules.is_directed || rules.is_rooted) {
        vertices
    } else {
        u32::from(rules.is_rooted).min(vertices)
    };
    let mut names = Vec::from_iter(0..vertices);
    match order {
        Order::Ascending => {}
        Order::Descending => {
            names[kept as usize..].reverse();
        }
        Order::Any => {
            dice.shuffle(&mut names[kept as usize..]);
            dice.shuffle(edges);
        }
    }
    for edge in edges {
        *edge = edge.map(|it| names[it as usize]);
        if rules.is_ordered {
            edge.sort_unstable();
        } else if order == Order::Any && !rules.is_directed && !rules.is_rooted {
            edge.rotate_left(dice.below(2) as usize);
        }
    }
}
