//! The rewrites of `control-flow`.

crate::rewrites! { pub ALL:
    pub CONSTANT_BRANCH "constant-branch" IfSimplification "A branch whose way is known becomes a jump.";
    pub USELESS_BRANCH "useless-branch" IfSimplification "A branch whose ways all do the same becomes a jump.";
    pub BRANCH_TO_MUX "branch-to-mux" IfSimplification "A branch that only chooses between values becomes a Mux.";
    pub THREAD_JUMP "thread-jump" IfSimplification "An edge that decides the branch after it goes straight on.";
    pub UNFOLD_CHOICE "unfold-choice" IfSimplification "A choice that decides the next branch becomes two edges.";
    pub DEAD_END "dead-end" IfSimplification "A way that leads straight to an Unreachable is removed.";
    pub JOIN_CASES "join-cases" IfSimplification "The ways of a Switch that lead to the same become one.";
    pub NARROW_SWITCH "narrow-switch" Algebraic "A Switch on an extended value tests the value itself.";
    pub SWITCH_TO_COND "switch-to-cond" IfSimplification "A Switch whose way one test tells becomes a Cond.";
    pub UNREACHABLE_CODE "unreachable-code" Dead "Blocks that cannot run, and edges that are never taken, are removed.";
    pub JOIN_BLOCKS "join-blocks" Straightening "A block that only one jump enters joins the block of that jump.";
    pub SKIP_BLOCK "skip-block" Straightening "Edges into a block that only jumps go to where it jumps.";
    pub PHI_CYCLE "phi-cycle" Phi "Phis that only pass one value among themselves are that value.";
    pub RELEASE "release-keep-alive" Dead "End stops keeping alive what no loop needs.";
}
