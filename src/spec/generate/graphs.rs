//! The edges of a graph or a tree, in the shapes that programs get wrong.

use std::collections::HashSet;

use super::Slant;
use crate::model::units::count;
use crate::random::Random;
use crate::spec::graph::Edge;
use crate::spec::layout::GraphKind;

pub struct Edges {
    pub list: Vec<Edge>,
    /// The one whose first end was just given.
    pub current: Edge,
}

/// Between vertices that are numbered from 0, in an order that every acyclic edge follows.
type Pair = (usize, usize);

/// The error says why there is no such graph.
pub fn plan(
    kind: GraphKind,
    (first, last): (i128, i128),
    edges: usize,
    slant: Option<Slant>,
    random: &mut Random,
) -> Result<Edges, String> {
    let all_vertices = last - first + 1;
    let (least, most) = kind.edge_counts(all_vertices);
    if !(least..=most).contains(&(edges as i128)) {
        let (edges, vertices) = (count(edges, "edge"), all_vertices);
        let rule = if kind.is_tree { ", as a tree has one fewer: `repeat n-1:`" } else { "" };
        return Err(format!("no such graph on {vertices} vertices has {edges}{rule}"));
    }
    // No more can have an edge.
    let vertices = all_vertices.min(2 * edges as i128) as usize;
    let mut pairs = if kind.is_connected || kind.is_forest() || slant.is_some() || random.one_in(2)
    {
        tree(vertices, slant, random)
    } else {
        Vec::new()
    };
    if pairs.len() > edges {
        if random.one_in(2) {
            random.shuffle(&mut pairs);
        }
        pairs.truncate(edges);
    }
    let may_turn = !(kind.is_directed && kind.is_acyclic);
    let is_tidy = slant == Some(Slant::Rising);
    if may_turn && !is_tidy && random.one_in(2) {
        pairs.iter_mut().for_each(|pair| *pair = turned(*pair, random));
    }
    add_pairs(kind, &mut pairs, vertices, edges, random);
    if !is_tidy && !random.one_in(4) {
        random.shuffle(&mut pairs);
    }
    let mut labels = labels((first, last), vertices, random);
    let root = usize::from((kind.is_tree && kind.is_directed) || random.one_in(3));
    match if is_tidy { 0 } else { random.below(6) } {
        0 | 1 => {}
        2 => labels[root..].reverse(),
        _ => random.shuffle(&mut labels[root..]),
    }
    Ok(Edges {
        list: pairs.into_iter().map(|(from, to)| (labels[from], labels[to])).collect(),
        current: (first, first),
    })
}

/// Each vertex after the first, with its parent.
fn tree(vertices: usize, slant: Option<Slant>, random: &mut Random) -> Vec<Pair> {
    let shape = match slant {
        Some(Slant::High | Slant::Rising) => 0,
        Some(Slant::Falling) => 2,
        Some(Slant::Zero) => 5,
        None => random.below(10),
    };
    let half = vertices.div_ceil(2);
    let parent = |vertex: usize| match shape {
        // A path, a star, a binary tree, a broom, a caterpillar, and a deep one.
        0 | 1 => vertex - 1,
        2 | 3 => 0,
        4 => (vertex - 1) / 2,
        5 => (vertex - 1).min(half - 1),
        6 if vertex < half => vertex - 1,
        6 => random.below(half),
        7 => vertex - 1 - random.below(vertex.min(3)),
        _ => random.below(vertex),
    };
    (1..vertices).map(parent).zip(1..).collect()
}

fn turned((from, to): Pair, random: &mut Random) -> Pair {
    if random.one_in(2) { (to, from) } else { (from, to) }
}

fn add_pairs(
    kind: GraphKind,
    pairs: &mut Vec<Pair>,
    vertices: usize,
    edges: usize,
    random: &mut Random,
) {
    let is_ordered = kind.is_directed && !kind.is_acyclic;
    let key = |(from, to): Pair| if is_ordered { (from, to) } else { (from.min(to), from.max(to)) };
    let oriented = |pair: Pair, random: &mut Random| {
        if kind.is_directed { key(pair) } else { turned(pair, random) }
    };
    let mut taken: HashSet<Pair> = HashSet::new();
    if kind.is_simple && pairs.len() < edges {
        taken.extend(pairs.iter().copied().map(key));
        // Drawing would mostly find pairs that are taken.
        if vertices * vertices <= 8 * edges {
            let all = (0..vertices).flat_map(|from| (0..vertices).map(move |to| (from, to)));
            let mut free: Vec<_> = all
                .filter(|&pair| pair.0 != pair.1 && key(pair) == pair && !taken.contains(&pair))
                .collect();
            random.shuffle(&mut free);
            let wanted = edges - pairs.len();
            pairs.extend(free.into_iter().take(wanted).map(|pair| oriented(pair, random)));
        }
    }
    let likes_repeats = !kind.is_simple && random.one_in(3);
    while pairs.len() < edges {
        let mut pair = (random.below(vertices), random.below(vertices));
        if likes_repeats && !pairs.is_empty() {
            pair = random.pick(&[pair, pair, (pair.0, pair.0), pairs[pair.1 % pairs.len()]]);
        }
        let is_loop = pair.0 == pair.1 && (kind.is_simple || kind.is_acyclic);
        if !is_loop && (!kind.is_simple || taken.insert(key(pair))) {
            pairs.push(oriented(pair, random));
        }
    }
}

/// The numbers that the vertices have in the input, in order.
fn labels((first, last): (i128, i128), vertices: usize, random: &mut Random) -> Vec<i128> {
    let unused = last - first + 1 - vertices as i128;
    let mut skipped: Vec<_> = (0..vertices).map(|_| random.between(0, unused)).collect();
    skipped.sort_unstable();
    (first..).zip(skipped).map(|(label, skipped)| label + skipped).collect()
}
