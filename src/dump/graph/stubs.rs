//! Cutting the long edges of a large drawing.
//!
//! Graphviz lays an edge out as one hidden node for each rank that it passes, and its time grows faster than the
//! square of those. Nobody could follow such an edge either. So a far operand is repeated beside its user, as a faint
//! stub with the same label. Only control edges still lead from one block to another.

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
    let figures = drawing.clusters.iter().flat_map(|cluster| &cluster.figures);
    let first_id = figures.map(|figure| figure.id + 1).max().unwrap_or(0);
    let mut stubs = Map::<Neighbourhood, usize>::default();
    for arrow in &mut drawing.arrows {
        let Some([user, operand]) = places.ends(arrow) else { continue };
        let is_short = match arrow.kind {
            EdgeKind::Control => places.length(arrow) <= longest_control_edge,
            _ => arrow.is_in_one_block && places.length(arrow) <= LONGEST_EDGE,
        };
        if is_short {
            continue;
        }
        let original = &mut drawing.clusters[operand.cluster].figures[operand.index];
        let lines = original.lines.iter().take(1).cloned().collect();
        if arrow.kind == EdgeKind::Control {
            original.lines.push(format!("to n{}", arrow.from));
        }
        let neighbourhood = Neighbourhood { operand: arrow.to, cluster: user.cluster, band: user.rank / LONGEST_EDGE };
        let new_id = first_id + stubs.len();
        arrow.to = *stubs.entry(neighbourhood).or_insert(new_id);
        arrow.leads_back = false;
        if arrow.to == new_id {
            let stub = Figure { id: new_id, lines, is_faint: true, ..Figure::default() };
            drawing.clusters[user.cluster].figures.push(stub);
        }
    }
    remove_lone_figures(drawing);
}

/// A constant whose every user has a stub of it would only make the start block very wide.
fn remove_lone_figures(drawing: &mut Drawing) {
    let arrows = drawing.arrows.iter().chain(&drawing.guides);
    let connected: Set<usize> = arrows.flat_map(|arrow| [arrow.from, arrow.to]).collect();
    for cluster in &mut drawing.clusters {
        cluster.figures.retain(|figure| connected.contains(&figure.id));
    }
}
