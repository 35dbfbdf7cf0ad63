//! The rewrites of `common-code`.

crate::rewrites! { pub ALL:
    pub HOIST_ACCESS "hoist-common" Cse "A Load or Store with which both ways of a Cond begin moves before it.";
    pub SINK_VALUE "sink-common" Cse "A Phi of like computations becomes one computation on a Phi.";
    pub IDLE_PAD "idle-pad" Dead "A call whose landing pad only unwinds further needs none.";
    pub MERGE_PADS "merge-pads" Cse "Equal landing pads that lead to one block become one.";
}
