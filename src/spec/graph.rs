//! Holds a list of edges to the kind of graph that it must be.

use std::collections::{HashMap, HashSet};

use super::layout::GraphKind;

pub type Edge = (i128, i128);

pub struct Graph {
    kind: GraphKind,
    first_vertex: i128,
    vertices: i128,
    edges: HashSet<Edge>,
    parts: Parts,
    /// In a directed graph that must be acyclic, where the edges from each vertex lead.
    successors: HashMap<i128, Vec<i128>>,
    entering: HashMap<i128, usize>,
}

/// Disjoint sets of vertices. Only those that were joined take memory.
#[derive(Default)]
pub struct Parts {
    /// Each vertex that is no root, with one that is nearer to its root.
    parents: HashMap<i128, i128>,
}

impl Parts {
    pub fn root(&mut self, mut vertex: i128) -> i128 {
        while let Some(&parent) = self.parents.get(&vertex) {
            let Some(&above) = self.parents.get(&parent) else { return parent };
            self.parents.insert(vertex, above);
            vertex = above;
        }
        vertex
    }

    /// The smaller root stays. Returns the other, if they differ.
    pub fn join(&mut self, (from, to): Edge) -> Option<i128> {
        let (one, other) = (self.root(from), self.root(to));
        if one == other {
            return None;
        }
        self.parents.insert(one.max(other), one.min(other));
        Some(one.max(other))
    }
}

impl GraphKind {
    pub fn is_forest(self) -> bool {
        self.is_tree || (self.is_acyclic && !self.is_directed)
    }

    /// The edge as it is compared with others.
    pub fn key(self, (from, to): Edge) -> Edge {
        if self.is_directed { (from, to) } else { (from.min(to), from.max(to)) }
    }

    /// The fewest edges that it can have, and the most.
    pub fn edge_counts(self, vertices: i128) -> (i128, i128) {
        let pairs = vertices.saturating_mul(vertices - 1);
        let most = match self {
            _ if self.is_forest() => (vertices - 1).max(0),
            Self { is_simple: true, is_directed: true, is_acyclic: false, .. } => pairs,
            Self { is_simple: true, .. } => pairs / 2,
            _ if vertices < 1 + i128::from(self.is_acyclic) => 0,
            _ => i128::MAX,
        };
        (if self.is_connected { (vertices - 1).max(0) } else { 0 }, most)
    }
}

impl Graph {
    pub fn new(kind: GraphKind, (first_vertex, last_vertex): (i128, i128)) -> Self {
        Self {
            kind,
            first_vertex,
            vertices: last_vertex - first_vertex + 1,
            edges: HashSet::new(),
            parts: Parts::default(),
            successors: HashMap::new(),
            entering: HashMap::new(),
        }
    }

    /// Why the edge cannot be added.
    pub fn objection(&mut self, edge @ (from, to): Edge) -> Option<&'static str> {
        let kind = self.kind;
        if from == to && (kind.is_simple || kind.is_acyclic) {
            Some("joins a vertex to itself")
        } else if self.edges.contains(&kind.key(edge)) {
            Some("is there already")
        } else if kind.is_forest() && self.parts.root(from) == self.parts.root(to) {
            Some("closes a cycle")
        } else if kind.is_tree && (to == self.first_vertex || self.entering.contains_key(&to)) {
            kind.is_directed.then_some("leads towards the root, which is the first vertex")
        } else {
            None
        }
    }

    pub fn add(&mut self, edge @ (from, to): Edge) {
        let kind = self.kind;
        if kind.is_simple && !kind.is_forest() {
            self.edges.insert(kind.key(edge));
        }
        if kind.is_connected || kind.is_forest() {
            self.parts.join(edge);
        }
        if kind.is_acyclic && kind.is_directed {
            self.successors.entry(from).or_default().push(to);
            *self.entering.entry(to).or_default() += 1;
        }
    }

    /// What is wrong with the whole.
    pub fn flaw(mut self) -> Option<String> {
        let parts = self.vertices - self.parts.parents.len() as i128;
        if self.kind.is_connected && parts > 1 {
            let first = self.first_vertex;
            let apart = (first..).find(|&vertex| self.parts.root(vertex) != first)?;
            return Some(format!("no path joins the vertices {first} and {apart}"));
        }
        let sources = self.successors.keys().filter(|vertex| !self.entering.contains_key(vertex));
        let mut free: Vec<i128> = sources.copied().collect();
        while let Some(vertex) = free.pop() {
            for next in self.successors.remove(&vertex).unwrap_or_default() {
                let entering = self.entering.entry(next).or_default();
                *entering -= 1;
                free.extend((*entering == 0).then_some(next));
            }
        }
        (!self.successors.is_empty()).then(|| "the edges make a cycle".to_owned())
    }
}
