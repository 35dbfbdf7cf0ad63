//! Who calls whom.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, EdgeFiltered, EdgeRef};
use rayon::prelude::*;
use slotmap::SecondaryMap;

use super::dominators::Dominators;
use crate::ir::{Entity, Graph, Node, Op, Program};

/// The direct calls between the defined functions of a program.
#[derive(Debug)]
pub struct CallGraph {
    graph: DiGraph<Entity, u32>,
    vertices: SecondaryMap<Entity, NodeIndex>,
    components: Vec<Vec<Entity>>,
    component_of: SecondaryMap<Entity, usize>,
}

impl CallGraph {
    /// The call graph of a program as it is now.
    pub fn of(program: &Program) -> CallGraph {
        let graphs: Vec<_> = program.graphs().collect();
        let callees = |g: &Graph| g.nodes_of(Op::Call).into_iter().filter_map(|call| g.callee(call)).collect();
        CallGraph::from_calls(graphs.par_iter().map(|g| (g.entity(), callees(g))).collect())
    }

    /// The call graph of these functions, each with the callee of each of its direct calls.
    pub fn from_calls(functions: Vec<(Entity, Vec<Entity>)>) -> CallGraph {
        let mut graph = DiGraph::new();
        let mut vertices = SecondaryMap::new();
        for &(function, _) in &functions {
            vertices.insert(function, graph.add_node(function));
        }
        for (caller, mut callees) in functions {
            callees.sort_unstable();
            for calls in callees.chunk_by(PartialEq::eq) {
                if let Some(&callee) = vertices.get(calls[0]) {
                    graph.add_edge(vertices[caller], callee, calls.len() as u32);
                }
            }
        }
        let mut components = Vec::new();
        let mut component_of = SecondaryMap::new();
        // Kosaraju's algorithm is the one of petgraph's two that does not recurse.
        for component in petgraph::algo::kosaraju_scc(&graph) {
            let members: Vec<Entity> = component.into_iter().map(|vertex| graph[vertex]).collect();
            for &member in &members {
                component_of.insert(member, components.len());
            }
            components.push(members);
        }
        CallGraph { graph, vertices, components, component_of }
    }

    /// The graph itself, for petgraph's algorithms. An edge's weight is its number of calls.
    pub fn petgraph(&self) -> &DiGraph<Entity, u32> {
        &self.graph
    }

    /// The defined functions that a function calls directly, each once.
    pub fn callees(&self, function: Entity) -> impl Iterator<Item = Entity> + '_ {
        let neighbours = self.vertices.get(function).into_iter().flat_map(|&vertex| self.graph.neighbors(vertex));
        neighbours.map(|vertex| self.graph[vertex])
    }

    /// The strongly connected components, callees before callers.
    pub fn components(&self) -> &[Vec<Entity>] {
        &self.components
    }

    /// Does the function call itself by way of another?
    pub fn is_mutually_recursive(&self, function: Entity) -> bool {
        self.component_of.get(function).is_some_and(|&component| self.components[component].len() > 1)
    }

    /// The functions in groups, such that none calls another of its group. Each is in a later group than its callees,
    /// except on cycles. Those are cut first at the calls of functions that `may_wait`.
    pub fn bottom_up(&self, may_wait: impl Fn(Entity) -> bool) -> Vec<Vec<Entity>> {
        let component = |vertex: NodeIndex| self.component_of[self.graph[vertex]];
        let uncut = EdgeFiltered::from_fn(&self.graph, |call| {
            component(call.source()) != component(call.target()) || !may_wait(self.graph[call.target()])
        });
        // Whole components come in order, and in each the functions that should not wait come first.
        let mut roots = self.components.concat();
        roots.sort_by_cached_key(|&function| (self.component_of[function], may_wait(function), function));

        let mut levels = vec![None::<usize>; self.graph.node_count()];
        let mut search = DfsPostOrder::empty(&self.graph);
        let mut groups: Vec<Vec<Entity>> = Vec::new();
        for root in roots {
            search.move_to(self.vertices[root]);
            while let Some(vertex) = search.next(&uncut) {
                // A callee without a level is on a cycle with this function, and will come later.
                let neighbours = self.graph.neighbors_undirected(vertex);
                let highest = neighbours.filter_map(|other| levels[other.index()]).max();
                let level = highest.map_or(0, |level| level + 1);
                levels[vertex.index()] = Some(level);
                if level == groups.len() {
                    groups.push(Vec::new());
                }
                groups[level].push(self.graph[vertex]);
            }
        }
        groups
    }
}

/// The calls of one function, and libFirm's flags on them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CallProfile {
    /// The callee of each Call that names one with an Address.
    pub direct: Vec<Entity>,
    /// The number of the other Calls.
    pub indirect: usize,
    /// It calls itself directly.
    pub recursive: bool,
    /// It calls, but not itself, and the block of every Call dominates the end block.
    pub chain_call: bool,
}

impl CallProfile {
    /// The profile of a graph, given its Calls.
    pub fn of(g: &Graph, calls: &[Node]) -> CallProfile {
        let direct: Vec<Entity> = calls.iter().filter_map(|&call| g.callee(call)).collect();
        let recursive = direct.contains(&g.entity());
        let chain_call = !calls.is_empty() && !recursive && are_on_every_path(g, calls);
        CallProfile { indirect: calls.len() - direct.len(), direct, recursive, chain_call }
    }
}

fn are_on_every_path(g: &Graph, nodes: &[Node]) -> bool {
    let dom = g.analysis::<Dominators>();
    nodes.iter().all(|&n| dom.dominates(g.block(n), g.end_block()))
}
