//! The toolkit, as methods of an [`Edit`].

use super::edges::{self, Ways};
use super::point::Point;
use super::region::{self, Link, RegionCopy};
use super::{effects, function, loops, memory, ssa};
use crate::analysis::{Loop, Region};
use crate::ir::{Edit, Entity, Graph, Node};

/// Changes of control flow and of memory that leave a valid graph: Phis, memory and keep-alives are repaired for you.
///
/// Call them inside a [`rewrite`](Edit::rewrite). They leave the current block as it is. A method that says so goes
/// through the whole function; the others take time only for what they change.
pub trait Toolkit<'g> {
    /// Gives `edge` a block of its own, which runs just when the edge is taken and ends in a Jmp.
    ///
    /// An unwind edge gets a copy of its LandingPad. `None` for an edge that leaves the function, for an IJmp, and for
    /// an `asm goto` whose label another jump needs too.
    fn split_edge(&mut self, edge: Node) -> Option<Node>;

    /// Gives some of the `edges` into `block` a common block of their own, which ends in a Jmp.
    ///
    /// The label of `block` moves with the edges that go by it. `None` if only some of those are among `edges`.
    /// For several edges into the header of a loop, it goes through the whole function.
    fn gather_edges(&mut self, block: Node, edges: &[Node]) -> Option<Node>;

    /// Moves what comes after `point` to a new block, and gives that. The old block jumps to it.
    fn split_block(&mut self, point: Point) -> Node;

    /// Puts a branch on `edge`. Both of its ways lead to where the edge did, ready to be redirected or given effects.
    /// `None` where [`split_edge`](Self::split_edge) says so.
    fn branch_on_edge(&mut self, edge: Node, condition: Node) -> Option<Ways>;

    /// Leads `edge` to `target`. `operand` gets each Phi of a value there, and gives what that is on the edge.
    ///
    /// A value that no longer dominates its uses is yours to repair, with [`repair_ssa`](Self::repair_ssa). It goes
    /// through the whole function, unless the edge only skips a join that has no effects.
    fn redirect_edge(&mut self, edge: Node, target: Node, operand: impl FnMut(&mut Edit<'g>, Node) -> Node);

    /// Makes an effect happen at `point`. `make` gets the memory there, and gives the memory after the nodes that it
    /// has made. It must not change control flow, and need not be called for code that cannot run.
    ///
    /// It goes through the whole function, unless the point is next to another effect, on an edge, or at either end of
    /// a block that jumps or branches. For many points there is [`insert_effects`](Self::insert_effects).
    fn insert_effect(&mut self, point: Point, make: impl FnOnce(&mut Edit<'g>, Node) -> Node);

    /// Like [`insert_effect`](Self::insert_effect) for each of `points`, in one go through the function. `make` gets
    /// the index of the point too. Effects at the same moment happen in the order of their points.
    fn insert_effects(&mut self, points: &[Point], make: impl FnMut(&mut Edit<'g>, usize, Node) -> Node);

    /// Calls a function of the program as it is declared, and gives the memory after the call. The Call is the
    /// [`producer`](Graph::producer) of that memory.
    fn call_function(&mut self, memory: Node, function: Entity, arguments: &[Node]) -> Node;

    /// Gives each effect the memory after the one that runs before it, with Phis where paths join, and makes End keep
    /// just what the loops need. Call it after you have changed control flow by hand.
    ///
    /// Inside a block, the operands still decide the order. Each node that yields memory joins the chain, even if
    /// nothing used that memory. It goes through the whole function.
    fn repair_memory(&mut self);

    /// Takes `values`, each in a block of its own, for the definitions of one variable. Each use of one of them in
    /// another block gets the definition that reaches it, by way of new Phis.
    fn repair_ssa(&mut self, values: &[Node]);

    /// Why a region cannot be copied, as a reason for [`decline`](Edit::decline): it holds the start or the end block,
    /// or a call that must not be duplicated.
    fn obstacle_to_copy(&self, region: &(impl Region + ?Sized)) -> Option<&'static str>;

    /// Copies a loop or some blocks, and tells the observer where each new node comes from. Connect the copy next,
    /// with one of the four methods below.
    ///
    /// It fails the pass if there is an [`obstacle_to_copy`](Self::obstacle_to_copy).
    fn copy_region(&mut self, region: &(impl Region + ?Sized)) -> RegionCopy;

    /// Runs the first round of a loop in its copy. This peels the loop.
    fn enter_through(&mut self, copy: &RegionCopy, around: &Loop);

    /// Runs every second round of a loop in its copy. This unrolls the loop, with all its tests.
    fn alternate_with(&mut self, copy: &RegionCopy, around: &Loop);

    /// Leads some of the `edges` into a region to its copy. This duplicates a tail, or makes a version of a loop.
    fn enter_copy(&mut self, copy: &RegionCopy, edges: &[Node]);

    /// Connects a copy in any way: `enters_copy` decides on each edge into a block of the region, and on the copy of
    /// each inner edge. The copy leaves to where the region does. Whatever is decided, the program does what it did.
    ///
    /// An edge that goes by a label always enters the original. Blocks that nothing enters any more are cut off.
    fn connect_copy(&mut self, copy: &RegionCopy, enters_copy: impl Fn(Link) -> bool);

    /// Fills this function, which has no code yet, with a copy of `source`. The two have the same results. There is
    /// an argument for each parameter of `source`: a parameter of this function, or any other node of its start block.
    ///
    /// It fails the pass if `source` is only [carried](Graph::unmodelled), or has a block whose address is taken.
    fn copy_function(&mut self, source: &Graph, arguments: &[Node]);

    /// The block whose Jmp is the only way into a loop; it is made if there is none. `None` if unwinding enters the
    /// header, or if jumps by its label come both from outside and from inside.
    ///
    /// A [`Loop`] needs the loops of the graph as it is now, and a [`LoopBody`](super::LoopBody) needs no analysis.
    fn make_preheader(&mut self, around: &(impl Region + ?Sized)) -> Option<Node>;

    /// Computes in the preheader how often a loop will jump back: one less than its trip count, which may not fit.
    /// `None` unless the loop's only exit tests an integer that counts by one towards a bound, with `<`, `>` or `!=`.
    fn compute_repeats(&mut self, around: &Loop) -> Option<Node>;
}

/// Runs `work`, and then lets new nodes go to the block to which they went before.
pub(super) fn in_place<'g, T>(g: &mut Edit<'g>, work: impl FnOnce(&mut Edit<'g>) -> T) -> T {
    let block = g.current_block();
    let result = work(g);
    g.in_block(g.resolve(block).unwrap_or(block));
    result
}

impl<'g> Toolkit<'g> for Edit<'g> {
    fn split_edge(&mut self, edge: Node) -> Option<Node> {
        in_place(self, |g| edges::split(g, edge))
    }

    fn gather_edges(&mut self, block: Node, edges: &[Node]) -> Option<Node> {
        in_place(self, |g| edges::gather(g, block, edges))
    }

    fn split_block(&mut self, point: Point) -> Node {
        in_place(self, |g| effects::split_block(g, point))
    }

    fn branch_on_edge(&mut self, edge: Node, condition: Node) -> Option<Ways> {
        in_place(self, |g| edges::branch_on(g, edge, condition))
    }

    fn redirect_edge(&mut self, edge: Node, target: Node, mut operand: impl FnMut(&mut Edit<'g>, Node) -> Node) {
        in_place(self, |g| edges::redirect(g, edge, target, &mut operand));
    }

    fn insert_effect(&mut self, point: Point, make: impl FnOnce(&mut Edit<'g>, Node) -> Node) {
        in_place(self, |g| effects::insert(g, point, make));
    }

    fn insert_effects(&mut self, points: &[Point], mut make: impl FnMut(&mut Edit<'g>, usize, Node) -> Node) {
        in_place(self, |g| effects::insert_all(g, points, &mut make));
    }

    fn call_function(&mut self, memory: Node, function: Entity, arguments: &[Node]) -> Node {
        effects::call_function(self, memory, function, arguments)
    }

    fn repair_memory(&mut self) {
        in_place(self, memory::repair);
    }

    fn repair_ssa(&mut self, values: &[Node]) {
        ssa::repair(self, values);
    }

    fn obstacle_to_copy(&self, region: &(impl Region + ?Sized)) -> Option<&'static str> {
        region::obstacle(self.view(), &region.blocks_in(self))
    }

    fn copy_region(&mut self, region: &(impl Region + ?Sized)) -> RegionCopy {
        let blocks = region.blocks_in(self);
        in_place(self, |g| region::copy(g, blocks))
    }

    fn enter_through(&mut self, copy: &RegionCopy, around: &Loop) {
        self.connect_copy(copy, |link| if link.target == around.header { !link.is_inner } else { link.is_copy });
        region::release_header(self, copy, around.header);
    }

    fn alternate_with(&mut self, copy: &RegionCopy, around: &Loop) {
        self.connect_copy(copy, |link| {
            if link.target == around.header { link.is_inner && !link.is_copy } else { link.is_copy }
        });
        region::release_header(self, copy, around.header);
    }

    fn enter_copy(&mut self, copy: &RegionCopy, edges: &[Node]) {
        self.connect_copy(copy, |link| link.is_copy || edges.contains(&link.edge));
    }

    fn connect_copy(&mut self, copy: &RegionCopy, enters_copy: impl Fn(Link) -> bool) {
        in_place(self, |g| region::connect(g, copy, &enters_copy));
    }

    fn copy_function(&mut self, source: &Graph, arguments: &[Node]) {
        in_place(self, |g| function::copy(g, source, arguments));
    }

    fn make_preheader(&mut self, around: &(impl Region + ?Sized)) -> Option<Node> {
        in_place(self, |g| loops::make_preheader(g, &around.entries_in(g)))
    }

    fn compute_repeats(&mut self, around: &Loop) -> Option<Node> {
        in_place(self, |g| loops::compute_repeats(g, around))
    }
}
