//! Cutting the long edges of a large drawing.
//!
//! Graphviz lays an edge out as one hidden node for each rank that it passes, and its time grows faster than the
//! square of those. Nobody could follow such an edge either. So a far operand is repeated beside its user, as a faint
//! stub with the same label. Only control edges still lead from one block to another. Every node is still drawn once in
//! full: a constant that no short edge reaches takes the place of its first stub.

use super::drawing::{Arrow, Drawing, Figure};
use crate::ir::{EdgeKind, Map, Set};

/// An edge inside a block is cut if it passes more ranks than this.
const LONGEST_EDGE: usize = 6;

/// The ranks that all control edges together may pass. The longest are cut until the rest fit.
const CONTROL_BUDGET: usize = 4000;

/// Where a figure will roughly be drawn.
#[derive(Clone, Copy)]
struct Place {
    cluster: usize,
    /// Its place among the figures of that cluster.
    index: usize,
    /// The longest path of control edges, and of edges inside blocks, that leads to it.
    rank: usize,
}

/// The places by the ids of the figures.
struct Places(Map<usize, Place>);

impl Places {
    /// The arrows of an operand come before those of its users, and a block's first arrows are those of its Block.
    fn of(drawing: &Drawing) -> Places {
        let mut places = Map::default();
        for (cluster, members) in drawing.clusters.iter().enumerate() {
            for (index, figure) in members.figures.iter().enumerate() {
                places.insert(figure.id, Place { cluster, index, rank: 0 });
            }
        }
        let mut tops = vec![0; drawing.clusters.len()];
        let mut bottoms = tops.clone();
        for arrow in drawing.arrows.iter().filter(|arrow| !arrow.leads_back) {
            let Some(&operand) = places.get(&arrow.to) else { continue };
            let Some(user) = places.get_mut(&arrow.from) else { continue };
            if arrow.is_in_one_block {
                user.rank = user.rank.max(operand.rank + 1);
            } else if arrow.kind == EdgeKind::Control {
                tops[user.cluster] = tops[user.cluster].max(bottoms[operand.cluster] + 2);
            }
            user.rank = user.rank.max(tops[user.cluster]);
            bottoms[user.cluster] = bottoms[user.cluster].max(user.rank);
        }
        for place in places.values_mut() {
            place.rank = place.rank.max(tops[place.cluster]);
        }
        Places(places)
    }

    /// The places of the user and the operand, unless one of them is in no cluster.
    fn ends(&self, arrow: &Arrow) -> Option<[Place; 2]> {
        let Places(places) = self;
        Some([*places.get(&arrow.from)?, *places.get(&arrow.to)?])
    }

    fn length(&self, arrow: &Arrow) -> usize {
        self.ends(arrow).map_or(0, |[user, operand]| user.rank.abs_diff(operand.rank))
    }

    /// The length up to which all control edges fit into their budget.
    fn longest_control_edge(&self, arrows: &[Arrow]) -> usize {
        let control = arrows.iter().filter(|arrow| arrow.kind == EdgeKind::Control);
        let mut lengths: Vec<usize> = control.map(|arrow| self.length(arrow)).collect();
        lengths.sort_unstable();
        let mut sum = 0;
        for length in lengths.into_iter().filter(|&length| length > LONGEST_EDGE) {
            sum += length;
            if sum > CONTROL_BUDGET {
                return length - 1;
            }
        }
        usize::MAX
    }
}

/// Users that are this close to each other share a stub.
#[derive(PartialEq, Eq, Hash)]
struct Neighbourhood {
    operand: usize,
    cluster: usize,
    band: usize,
}

pub(super) fn cut_long_edges(drawing: &mut Drawing) {
    let places = Places::of(drawing);
    let longest_control_edge = places.longest_control_edge(&drawing.arrows);
    let is_short = |arrow: &Arrow| match arrow.kind {
        EdgeKind::Control => places.length(arrow) <= longest_control_edge,
        _ => arrow.is_in_one_block && places.length(arrow) <= LONGEST_EDGE,
    };
    let mut anchored: Set<usize> = drawing.arrows.iter().map(|arrow| arrow.from).collect();
    for arrow in drawing.arrows.iter().filter(|arrow| is_short(arrow)).chain(&drawing.guides) {
        anchored.extend([arrow.from, arrow.to]);
    }

    let figures = drawing.clusters.iter().flat_map(|cluster| &cluster.figures);
    drawing.first_stub = figures.map(|figure| figure.id + 1).max().unwrap_or(0);
    let mut stubs = Map::<Neighbourhood, usize>::default();
    let mut moved = Map::<usize, usize>::default();
    for arrow in drawing.arrows.iter_mut().filter(|arrow| !is_short(arrow)) {
        let Some([user, operand]) = places.ends(arrow) else { continue };
        let original = &mut drawing.clusters[operand.cluster].figures[operand.index];
        let lines = original.lines.iter().take(1).cloned().collect();
        if arrow.kind == EdgeKind::Control {
            original.lines.push(format!("to n{}", arrow.from));
        }
        arrow.leads_back = false;
        let neighbourhood = Neighbourhood { operand: arrow.to, cluster: user.cluster, band: user.rank / LONGEST_EDGE };
        if let Some(&stub) = stubs.get(&neighbourhood) {
            arrow.to = stub;
            continue;
        }
        if anchored.insert(arrow.to) {
            moved.insert(arrow.to, user.cluster);
        } else {
            arrow.to = drawing.first_stub + stubs.len();
            let stub = Figure { id: arrow.to, lines, is_faint: true, ..Figure::default() };
            drawing.clusters[user.cluster].figures.push(stub);
        }
        stubs.insert(neighbourhood, arrow.to);
    }
    move_figures(drawing, &moved);
}

/// Puts some figures, by their ids, into other clusters.
fn move_figures(drawing: &mut Drawing, new_clusters: &Map<usize, usize>) {
    let mut leaving = Vec::new();
    for cluster in &mut drawing.clusters {
        leaving.extend(cluster.figures.extract_if(.., |figure| new_clusters.contains_key(&figure.id)));
    }
    for figure in leaving {
        drawing.clusters[new_clusters[&figure.id]].figures.push(figure);
    }
}
