//! What each kind of node is: its row in the op table, its attribute, and its rules on modes.

mod attr;
mod table;
mod typing;

pub use attr::{Access, Attr, Case, Comparison, Conversion, Copying, Effect, Opaque, SwitchTable, proj};
pub use table::{AttrKind, CustomEval, Op, OpFlags, OpInfo};
pub(super) use typing::Checked;
