//! The sparse solver, after Wegman and Zadeck, "Constant Propagation with Conditional Branches", with the widening and
//! narrowing of Cousot and Cousot, "Abstract Interpretation".
//!
//! It first assumes that nothing runs, and lets the facts *grow* until each follows from the others. They are then true
//! of every run, by induction over its steps. Widening makes them larger than they need be, so a few *sweeps* follow,
//! which compute each fact again. What follows from true facts is true, so the sweeps may stop at any time.

use std::cell::RefCell;

use smallvec::SmallVec;

use super::conditions::{Bound, can_refine};
use super::domain::Domain;
use super::facts::Facts;
use super::plan::{Cell, Guard, Task};
use super::worklist::Worklist;
use crate::ir::{Comparison, Graph, Node, Op, ops};

/// A loop's Phi is widened after so many changes.
const CHANGES_BEFORE_WIDENING: u8 = 2;
/// After so many, it gets the fact that always holds.
const MOST_CHANGES: u8 = 16;
/// Growing may take so many steps for each node and operand of the function.
const STEPS_PER_OPERAND: usize = 32;
const SWEEPS: usize = 2;

pub(super) fn solve<D: Domain>(g: &Graph) -> Facts<D> {
    let facts = Facts::none(g);
    let mut solver = Solver {
        g,
        worklist: Worklist::new(facts.plan.tasks.len()),
        readers: vec![SmallVec::new(); facts.cells.len()],
        read: RefCell::default(),
        changes: vec![0; facts.cells.len()],
        has_widened: false,
        facts,
    };
    let has_settled = solver.grow();
    if !has_settled {
        solver.assume_the_worst();
    }
    if solver.has_widened || !has_settled {
        for _ in 0..SWEEPS {
            solver.sweep();
        }
    }
    solver.facts
}

struct Solver<'g, D> {
    g: &'g Graph,
    facts: Facts<D>,
    worklist: Worklist,
    /// For each cell, the tasks that have read it since it last changed.
    readers: Vec<SmallVec<[usize; 2]>>,
    /// The cells that the running task has read. Noting them lets a transfer function look at any node.
    read: RefCell<Vec<Cell>>,
    /// For the cell of a Phi, how often it has grown around a loop.
    changes: Vec<u8>,
    has_widened: bool,
}

impl<D: Domain> Solver<'_, D> {
    /// Runs tasks until no fact changes; says whether that happened within the budget.
    fn grow(&mut self) -> bool {
        let g = self.g;
        let size: usize = g.nodes().map(|n| 1 + g.inputs(n).len()).sum();
        let mut steps = 0;
        self.enter(g.start_block());
        while let Some(task) = self.worklist.pop() {
            steps += match self.facts.plan.tasks[task] {
                Task::Value { node, cell } => self.grow_value(task, node, cell),
                Task::Edge(edge) => self.grow_edge(task, edge),
            };
            if steps > STEPS_PER_OPERAND * size {
                return false;
            }
        }
        true
    }

    /// Returns the number of steps that it took, as does the next function.
    fn grow_value(&mut self, task: usize, n: Node, cell: Cell) -> usize {
        let fact = match self.facts.cells[cell].clone() {
            Some(old) if self.g.op(n) == Op::Phi => Some(self.grow_phi(n, cell, old)),
            _ => self.compute(n),
        };
        self.subscribe(task);
        if let Some(fact) = fact {
            self.update(cell, fact);
        }
        1 + self.g.inputs(n).len()
    }

    fn grow_edge(&mut self, task: usize, edge: Node) -> usize {
        let g = self.g;
        let is_possible = self.follow(edge);
        self.subscribe(task);
        if is_possible && self.facts.live.insert(edge) {
            // An IJmp enters several blocks.
            for block in g.users(edge).filter(|&user| g.op(user) == Op::Block) {
                self.enter(block);
            }
        }
        1 + self.facts.plan.guards_of(edge).len()
    }

    /// Lists the tasks that one more way into `block` concerns: all of them at first, and later only its Phis.
    fn enter(&mut self, block: Node) {
        let is_first_way = self.facts.live.insert(block);
        for task in self.facts.plan.tasks_of(block) {
            let is_phi = matches!(self.facts.plan.tasks[task], Task::Value { node, .. } if self.g.op(node) == Op::Phi);
            if !is_first_way && !is_phi {
                break;
            }
            self.worklist.push(task);
        }
    }

    /// The next fact about a Phi. Every cycle of facts passes a Phi over an edge that leads back, so it is enough to
    /// cut short what grows there. What an outer loop sends into an inner one is then not widened a second time.
    fn grow_phi(&mut self, phi: Node, cell: Cell, old: D) -> D {
        let block = self.g.block(phi);
        let leads_back = |edge| !self.facts.plan.comes_before(self.g.block(edge), block);
        let entering = self.arriving(phi, |edge| !leads_back(edge)).fold(old, D::join);
        let larger = self.arriving(phi, leads_back).fold(entering.clone(), D::join);
        if larger == entering {
            return larger;
        }
        self.changes[cell] = self.changes[cell].saturating_add(1);
        if self.changes[cell] <= CHANGES_BEFORE_WIDENING {
            return larger;
        }
        self.has_widened = true;
        if self.changes[cell] <= MOST_CHANGES { entering.widen(larger) } else { D::any(self.g.mode(phi)) }
    }

    /// The facts that come to a Phi over those of the `wanted` edges that can be taken.
    fn arriving(&self, phi: Node, wanted: impl Fn(Node) -> bool) -> impl Iterator<Item = D> {
        let g = self.g;
        let ways = g.inputs(phi).iter().zip(g.inputs(g.block(phi)));
        let taken = ways.filter(move |&(_, &edge)| self.facts.can_run(edge) && wanted(edge));
        taken.filter_map(move |(&value, &edge)| self.read(self.facts.plan.cell_on_edge(g, value, edge)))
    }

    /// Lets `task` run again when a cell changes that it has just read.
    fn subscribe(&mut self, task: usize) {
        for cell in self.read.get_mut().drain(..) {
            if self.readers[cell].last() != Some(&task) {
                self.readers[cell].push(task);
            }
        }
    }

    fn update(&mut self, cell: Cell, fact: D) {
        if self.facts.cells[cell].as_ref() != Some(&fact) {
            self.facts.cells[cell] = Some(fact);
            for reader in self.readers[cell].drain(..) {
                self.worklist.push(reader);
            }
        }
    }

    /// Replaces facts that have not settled by those that are always true.
    fn assume_the_worst(&mut self) {
        let Facts { plan, cells, live } = &mut self.facts;
        for (fact, &subject) in cells.iter_mut().zip(&plan.subjects) {
            *fact = Some(D::any(self.g.mode(subject)));
        }
        for task in &plan.tasks {
            if let Task::Edge(edge) = task {
                live.insert(*edge);
            }
        }
    }

    /// Computes each fact once more from the others.
    fn sweep(&mut self) {
        let g = self.g;
        let dom = self.facts.plan.dom.clone();
        for &block in dom.preorder() {
            let runs =
                block == g.start_block() || self.facts.plan.entries(g, block).any(|edge| self.facts.can_run(edge));
            self.set_live(block, runs);
            for task in self.facts.plan.tasks_of(block) {
                match self.facts.plan.tasks[task] {
                    Task::Value { node, cell } => self.facts.cells[cell] = if runs { self.compute(node) } else { None },
                    Task::Edge(edge) => {
                        let is_possible = runs && self.follow(edge);
                        self.set_live(edge, is_possible);
                    }
                }
            }
            self.read.get_mut().clear();
        }
    }

    fn set_live(&mut self, block_or_edge: Node, is_live: bool) {
        if is_live {
            self.facts.live.insert(block_or_edge);
        } else {
            self.facts.live.remove(block_or_edge);
        }
    }

    fn read(&self, cell: Option<Cell>) -> Option<D> {
        let cell = cell?;
        self.read.borrow_mut().push(cell);
        self.facts.cells[cell].clone()
    }

    /// What is known so far about `n` in `block`.
    fn known(&self, n: Node, block: Node) -> D {
        self.read(self.facts.plan.cell_in(n, block)).unwrap_or_else(|| D::any(self.g.mode(n)))
    }

    /// The fact about `n` that follows from the others; `None` for a Phi that no value reaches.
    fn compute(&self, n: Node) -> Option<D> {
        let g = self.g;
        let block = g.block(n);
        match g.op(n) {
            Op::Phi => self.arriving(n, |_| true).reduce(D::join),
            Op::Confirm => Some(self.confirm(g.unpack(n), block)),
            _ => Some(D::transfer(g, n, |operand| self.known(operand, block))),
        }
    }

    fn confirm(&self, confirm: ops::Confirm, block: Node) -> D {
        let ops::Confirm { value, bound, comparison } = confirm;
        let fact = self.known(value, block);
        if self.g.mode(bound) != self.g.mode(value) || !can_refine(self.g, self.g.mode(value)) {
            return fact;
        }
        fact.clone().refine(comparison, self.known(bound, block)).unwrap_or(fact)
    }

    /// Renews the facts of an edge's guards, and says whether control can take it.
    fn follow(&mut self, edge: Node) -> bool {
        if self.switches_elsewhere(edge) {
            return false;
        }
        for index in 0..self.facts.plan.guards_of(edge).len() {
            let guard = self.facts.plan.guards_of(edge)[index];
            let Some(refined) = self.refine(guard, self.g.block(edge)) else { return false };
            self.update(guard.after, refined);
        }
        true
    }

    /// Does the edge leave a Switch whose selector is a constant that takes another one?
    fn switches_elsewhere(&self, edge: Node) -> bool {
        let g = self.g;
        let switch = g.producer(edge);
        let Some(ops::Switch { selector, table }) = g.parts(switch) else { return false };
        let Some(value) = self.known(selector, g.block(switch)).constant() else { return false };
        g.proj_number(edge) != Some(g.context()[table].lookup(value))
    }

    /// What is known beyond a guard on an edge out of `block`; `None` if its condition cannot hold.
    fn refine(&self, guard: Guard, block: Node) -> Option<D> {
        let fact = self.read(Some(guard.before))?;
        let comparison = guard.condition.comparison;
        let bound = match guard.condition.bound {
            Bound::Node(bound) => self.known(bound, block),
            Bound::Constant(bound) if comparison == Comparison::EQ && !fact.clone().admits(bound) => return None,
            Bound::Constant(bound) => D::exactly(bound),
        };
        fact.refine(comparison, bound)
    }
}
