//! The rewrites of the pass `calls`.

use crate::rewrites;

rewrites! { pub ALL:
    pub NO_UNWIND "call-cannot-unwind" Dead "A call that cannot unwind loses its edge to a landing pad.";
    pub NO_RETURN "call-cannot-return" Dead "Control ends at a call that never returns.";
    pub DEAD_CODE "code-after-call" Dead "The code that only such a call led to is removed.";
    pub UNUSED_CALL "unused-call" Dead "A call without effects whose result nothing needs is removed.";
    pub UNUSED_ALLOCATION "unused-allocation" Dead "An object that is allocated, but never read, is removed.";
    pub FREE_OF_NULL "free-of-null" Dead "A call that frees a null pointer is removed.";
    pub CONSTANT_CALL "constant-library-call" ConstantEvaluation "A call of the library on constants is computed.";
    pub EXPAND_CALL "expand-library-call" Algebraic "A call of the library becomes a few loads, operations or a copy.";
}
