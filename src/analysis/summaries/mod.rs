//! What functions do, as their callers see it: known for the libraries, and inferred for definitions.
//!
//! The answers are [`Summary`](crate::ir::Summary)s, which the program keeps beside its entities.

mod body;
mod infer;
mod library;
mod mentions;
mod pointers;
mod tail;

pub use infer::infer_summaries;
pub use library::{allocates, frees, library_call, library_summary};
pub use mentions::{Caller, Mention, Mentions, Usage, Usages};
pub use pointers::{PointerUse, for_each_pointer_use};
pub use tail::{REQUIRED_TAIL, has_required_tail_call};
