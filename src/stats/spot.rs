//! A node as a remark names it: a loop, a call of something, a local, and where that stands in the source.

use super::report::{Key, call_of};
use crate::analysis::{Loop, Loops};
use crate::ir::{Context, Entity, Graph, Name, Node, Op, Position, Text};

/// What a node is to the author of the program.
#[derive(Clone, PartialEq)]
pub(super) enum Role {
    Function,
    Loop,
    Block,
    Branch,
    Call(Option<Entity>),
    /// The address of a local of this name, which may be empty.
    Local(Text),
    /// The name of a builtin, or of any other op.
    Other(Key),
}

/// What is needed to name a node after it has changed or gone. Taking one allocates nothing.
#[derive(Clone)]
pub(super) struct Spot {
    pub role: Role,
    pub position: Option<Position>,
}

impl Spot {
    /// The function as a whole.
    pub const FUNCTION: Spot = Spot { role: Role::Function, position: None };

    pub fn of(g: &Graph, n: Node) -> Spot {
        let role = match g.op(n) {
            Op::Start | Op::End => return Spot::FUNCTION,
            Op::Block if g.is_loop_header(n) => Role::Loop,
            Op::Block => Role::Block,
            Op::Cond => Role::Branch,
            Op::Call => Role::Call(g.callee(n)),
            _ if let Some(slot) = g.slot(n) => Role::Local(g.local(slot).name),
            _ if let Some(builtin) = g.builtin(n) => Role::Other(builtin.name().into()),
            _ => Role::Other(g.info(n).name.clone()),
        };
        let position = match role {
            Role::Loop | Role::Block => position_of_block(g, n),
            Role::Local(_) => g.position(n).or_else(|| earliest_position(g, g.users(n))),
            _ => g.position(n),
        };
        Spot { role, position }
    }

    /// Such as `loop` or `call of f`. `name_of` gives the linker's name of a callee.
    pub fn subject(&self, cx: &Context, name_of: impl Fn(Entity) -> String) -> String {
        match &self.role {
            Role::Function => "function".to_owned(),
            Role::Loop => "loop".to_owned(),
            Role::Block => "block".to_owned(),
            Role::Branch => "branch".to_owned(),
            Role::Call(callee) => call_of(&callee.map(name_of).unwrap_or_default()),
            Role::Local(Text::EMPTY) => "local".to_owned(),
            Role::Local(name) => format!("local {}", Name::from(&cx[*name])),
            Role::Other(op) => op.to_string(),
        }
    }

    /// The [`subject`](Self::subject) with its position.
    pub fn describe(&self, cx: &Context, name_of: impl Fn(Entity) -> String) -> String {
        let subject = self.subject(cx, name_of);
        match self.position {
            Some(position) => format!("{subject} at {}", position.describe(cx)),
            None => subject,
        }
    }
}

/// The most nodes that are asked for a position.
const MOST_ASKED: usize = 32;

/// The first in the source among the positions of some nodes. What was inlined comes after the function's own code.
fn earliest_position(g: &Graph, nodes: impl Iterator<Item = Node>) -> Option<Position> {
    let positions = nodes.take(MOST_ASKED).filter_map(|n| g.position(n)).filter(|position| position.line > 0);
    positions.min_by_key(|position| (position.chain(g.context()).count(), position.line))
}

/// That of the block's branch, or else of something in it. The Block itself may have that of what was read before.
fn position_of_block(g: &Graph, block: Node) -> Option<Position> {
    g.members_backwards(block).take(MOST_ASKED).filter(|&n| g.op(n) != Op::Phi).find_map(|n| g.position(n))
}

/// Where a loop begins in the source. Its test is in its header or, after rotation, at its jump back.
pub(super) fn position_of_loop(g: &Graph, loops: &Loops, around: Loop) -> Option<Position> {
    let jumps = g.inputs(around.header).iter().map(|&edge| g.producer(edge));
    let jumps_back = jumps.filter(|&jump| loops.contains(around, g.block(jump)));
    earliest_position(g, jumps_back.chain(g.terminator(around.header))).or_else(|| position_of_block(g, around.header))
}
