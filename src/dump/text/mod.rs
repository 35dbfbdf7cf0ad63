//! The dumpers of aligned text.

mod diff;
mod explain;
mod findings;
mod headline;
mod hot;
mod line;
mod lives;
mod shapes;
mod simple;
mod table;
mod times;

pub use diff::Diff;
pub use explain::{Explain, Question};
pub use lives::Explanation;
pub use simple::Simple;
