//! The rewrites of `loop-memory`.

crate::rewrites! { pub ALL:
    pub HOIST_LOAD "hoist-load" ReadAfterRead "A Load of a place that its loop does not write runs once, before the loop.";
    pub CARRY_PLACE "carry-place" ReadAfterWrite "The Loads of a place that a loop updates get the value that was stored last. The Stores stay.";
    pub PROMOTE_PLACE "promote-place" ScalarReplacement "A place that a loop updates is an SSA value in the loop, and is stored as the loop ends.";
    pub HOIST_CALL "hoist-call" Cse "A Call that only reads what its loop does not write runs once, before the loop.";
}
