//! The values that events carry.

use crate::ir::{Entity, Node, Position, View};

/// A kind of walk through [`Edit`](crate::ir::Edit).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Walk {
    /// Over all nodes, along operands or users.
    Graph,
    /// Over all nodes, block by block.
    BlockWise,
    /// Over the blocks alone.
    Blocks,
}

/// A stretch of work: a pass, or a part of one.
#[derive(Clone, Copy)]
pub struct Phase<'a> {
    /// Its name.
    pub name: &'static str,
    /// It is a whole pass, or the reading of a function.
    pub is_pass: bool,
    /// It directly follows another outermost phase of the same [`Edit`](crate::ir::Edit).
    pub follows: bool,
    /// The function that it works on; `None` for work on the whole program.
    pub graph: Option<View<'a>>,
}

/// A call that the inliner has considered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallSite {
    /// The Call node.
    pub call: Node,
    /// The function called, if it is known.
    pub callee: Option<Entity>,
    /// The caller's operations before this call is inlined.
    pub caller_size: usize,
    /// The callee's operations; 0 if it has no body.
    pub callee_size: usize,
    /// The bytes that the caller's frame would have with this callee in it; 0 unless that is why it is refused.
    pub frame_bytes: u64,
    /// The most operations that the policy allows a callee at this call.
    pub budget: usize,
    /// Where the call stands in the source code.
    pub position: Option<Position>,
}

impl CallSite {
    /// A call of which nothing more is known yet.
    pub fn new(call: Node, position: Option<Position>) -> CallSite {
        CallSite { call, callee: None, caller_size: 0, callee_size: 0, frame_bytes: 0, budget: 0, position }
    }
}

/// Something that only a pass knows, for [`Edit::announce`](crate::ir::Edit::announce).
#[derive(Clone, Copy, Debug)]
pub enum Fact {
    /// The inliner takes this Call up. Exactly one of the next two facts follows for it.
    CallConsidered(Node),
    /// The call is about to be replaced by the callee's body.
    CallInlined(CallSite),
    /// The call stays, for this reason.
    CallRefused(CallSite, &'static str),
    /// This Call is about to become a jump.
    TailRecursionRemoved(Node),
    /// This node is about to become an induction variable.
    StrengthReduced(Node),
    /// This Mul, Div, Mod or DivMod by a constant is about to be replaced.
    ConstantOperationReplaced(Node),
    /// The pipeline takes the function up, or skips it for this reason.
    FunctionAttempted(Option<&'static str>),
    /// The pipeline is done with the function.
    FunctionFinished,
}

/// A node of some function, of which another is a copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Original {
    /// The function whose graph has the node.
    pub function: Entity,
    /// The node, by its handle in that graph at the time of copying.
    pub node: Node,
}
