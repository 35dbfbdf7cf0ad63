//! What the sparse solver has to do in a function, whatever the domain.
//!
//! Each scalar node has a *cell* for its fact. Each condition on a control edge is a *guard*, which has a cell of its
//! own for what is known about its value beyond that edge. The blocks that can only be reached over the edge read the
//! guard's cell in place of the node's. This does what the σ-nodes of extended SSA form do (Bodík, Gupta and Sarkar,
//! "ABCD"), without changing the graph.

use std::ops::Range;
use std::sync::Arc;

use super::conditions::{Condition, Ways};
use crate::analysis::{Analyses, Dominators};
use crate::ir::{Graph, Node, NodeMap, Op};

/// The place of one fact.
pub(super) type Cell = usize;

/// One thing to compute.
#[derive(Clone, Copy, Debug)]
pub(super) enum Task {
    /// The fact about a scalar node.
    Value { node: Node, cell: Cell },
    /// Whether a control edge can be taken, and the facts of its guards.
    Edge(Node),
}

/// A condition on an edge, which refines the fact in the cell `before` to the one in `after`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Guard {
    pub condition: Condition,
    pub before: Cell,
    pub after: Cell,
}

/// From this place in the preorder of the blocks on, and until the next such change, a node is read from `cell`.
#[derive(Clone, Copy, Debug)]
struct Change {
    from: usize,
    cell: Cell,
}

/// A guard that holds up to the block at the place `end`.
struct OpenGuard {
    guard: Guard,
    end: usize,
}

#[derive(Debug)]
pub(super) struct Plan {
    pub dom: Arc<Dominators>,
    /// Block by block in the preorder of the dominator tree, each task after those that it needs, except around a loop.
    pub tasks: Vec<Task>,
    /// For each cell, the node that it is about.
    pub subjects: Vec<Node>,
    cells: NodeMap<Option<Cell>>,
    guards: Vec<Guard>,
    /// For a Block the places of its tasks, and for a control edge those of its guards.
    spans: NodeMap<Range<usize>>,
    /// For each node that has guards, in ascending order.
    changes: NodeMap<Vec<Change>>,
}

impl Plan {
    pub fn of(g: &Graph) -> Plan {
        let dom = g.dominators();
        let schedule = g.schedule();
        let mut plan = Plan {
            dom: Arc::clone(&dom),
            tasks: Vec::new(),
            subjects: Vec::new(),
            cells: NodeMap::new(g),
            guards: Vec::new(),
            spans: NodeMap::new(g),
            changes: NodeMap::new(g),
        };
        let mut open = Vec::new();
        for (place, &block) in dom.preorder().iter().enumerate() {
            plan.close_guards(place, &mut open);
            plan.open_guards(g, block, &mut open);
            plan.add_tasks(g, block, schedule.of(block));
        }
        plan
    }

    /// Ends the guards that no longer hold in the block at `place`.
    fn close_guards(&mut self, place: usize, open: &mut Vec<OpenGuard>) {
        while let Some(OpenGuard { guard, .. }) = open.pop_if(|last| last.end <= place) {
            self.changes[guard.condition.value].push(Change { from: place, cell: guard.before });
        }
    }

    /// Lets the guards of the edge into `block` hold in all that it dominates, if there is no way around that edge.
    fn open_guards(&mut self, g: &Graph, block: Node, open: &mut Vec<OpenGuard>) {
        let mut entries = self.entries(g, block);
        let (Some(edge), None) = (entries.next(), entries.next()) else { return };
        drop(entries);
        let dominated = self.dom.subtree(block);
        for &guard in &self.guards[self.spans[edge].clone()] {
            self.changes[guard.condition.value].push(Change { from: dominated.start, cell: guard.after });
            open.push(OpenGuard { guard, end: dominated.end });
        }
    }

    fn add_tasks(&mut self, g: &Graph, block: Node, members: &[Node]) {
        let first = self.tasks.len();
        for &node in members.iter().filter(|&&node| g.mode(node).is_scalar()) {
            let cell = self.new_cell(node);
            self.cells[node] = Some(cell);
            self.tasks.push(Task::Value { node, cell });
        }
        let ways = Ways::out_of(g, block);
        let cfg = Arc::clone(self.dom.cfg());
        for successor in cfg.successors(block) {
            self.add_guards(g, successor.edge, &ways.conditions(g, successor.edge));
            self.tasks.push(Task::Edge(successor.edge));
        }
        self.spans[block] = first..self.tasks.len();
    }

    fn add_guards(&mut self, g: &Graph, edge: Node, conditions: &[Condition]) {
        self.spans[edge] = self.guards.len()..self.guards.len();
        for &condition in conditions {
            let Some(before) = self.cell_on_edge(g, condition.value, edge) else { continue };
            let after = self.new_cell(condition.value);
            self.guards.push(Guard { condition, before, after });
            self.spans[edge].end += 1;
        }
    }

    fn new_cell(&mut self, subject: Node) -> Cell {
        self.subjects.push(subject);
        self.subjects.len() - 1
    }

    /// The edges over which control can first come to a block: all but those from the blocks that it dominates.
    pub fn entries(&self, g: &Graph, block: Node) -> impl Iterator<Item = Node> {
        g.inputs(block).iter().copied().filter(move |&edge| {
            let source = g.block(edge);
            g.op(edge) != Op::Bad && self.dom.cfg().is_reachable(source) && !self.dom.dominates(block, source)
        })
    }

    /// Do the tasks of the block `a` come before those of `b`?
    pub fn comes_before(&self, a: Node, b: Node) -> bool {
        self.dom.subtree(a).start < self.dom.subtree(b).start
    }

    /// The places of a block's tasks.
    pub fn tasks_of(&self, block: Node) -> Range<usize> {
        self.spans[block].clone()
    }

    pub fn guards_of(&self, edge: Node) -> &[Guard] {
        &self.guards[self.spans[edge].clone()]
    }

    /// The node's own cell, if it is a scalar in a block that the start block reaches.
    pub fn cell(&self, n: Node) -> Option<Cell> {
        self.cells[n]
    }

    /// The cell with all that is known about `n` in `block`.
    pub fn cell_in(&self, n: Node, block: Node) -> Option<Cell> {
        let changes = &self.changes[n];
        if changes.is_empty() {
            return self.cells[n];
        }
        let place = self.dom.subtree(block).start;
        let earlier = &changes[..changes.partition_point(|change| change.from <= place)];
        earlier.last().map_or(self.cells[n], |change| Some(change.cell))
    }

    /// The cell with all that is known about `n` once control has taken `edge`.
    pub fn cell_on_edge(&self, g: &Graph, n: Node, edge: Node) -> Option<Cell> {
        match self.guards_of(edge).iter().rfind(|guard| guard.condition.value == n) {
            Some(guard) => Some(guard.after),
            None => self.cell_in(n, g.block(edge)),
        }
    }
}
